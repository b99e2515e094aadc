"""Measures the suites that `init` generates: python tests/benchmarks/generated_suites.py PROJECT...

Each project is copied, and `init` runs on its shaders, graphs and compute files, or on a seeded sample of them. The
figures are those of `check --coverage` and `mutate` for these assets and their includes. Where a shader has more
mutants than `--max-mutants`, `mutate` samples them with another seed than the search. An asset for which `init` writes
no case has no branches or mutants, so it is counted separately.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

SUFFIXES = (".shader", ".shadergraph", ".compute")
SCORED_STATUSES = ("caught", "survived")


def run_command(directory, *arguments):
    """Return the JSON that a shaderproof command prints."""
    command = [sys.executable, "-m", "shaderproof", *map(str, arguments), "--json"]
    process = subprocess.run(command, cwd=directory, capture_output=True, check=False)
    if not process.stdout.startswith(b"{"):
        raise RuntimeError(f"{arguments[0]} failed: {process.stderr.decode(errors='replace')}")
    return json.loads(process.stdout)


def select_assets(directory, options):
    paths = (path.relative_to(directory) for path in directory.rglob("*") if path.suffix.lower() in SUFFIXES)
    names = sorted(path.as_posix() for path in paths if not any(part.endswith("~") for part in path.parts))
    return sorted(random.Random(options.seed).sample(names, min(options.sample or len(names), len(names))))


def read_cpu_seconds():
    return sum(os.times()[:4])


def measure_project(directory, options):
    """Run `init` in `directory`, and return the measurements of its suite."""
    jobs = ("-j", options.jobs) if options.jobs else ()
    assets, start_time, start_cpu_time = select_assets(directory, options), time.perf_counter(), read_cpu_seconds()
    generated = run_command(directory, "init", "--backend", "cpu", *jobs, *assets)
    record = {"seconds": time.perf_counter() - start_time, "cpu_seconds": read_cpu_seconds() - start_cpu_time}
    golden_counts = Counter()
    for case in generated["created"]:
        golden_counts[case["asset"]] += len(case["goldens"])
    record |= {"golden_counts": list(golden_counts.values()), "not_covered": generated["not_covered"]}
    if not golden_counts:
        return record | {"branches": {}, "mutants": [], "unsampled": 0, "failing_cases": {}}
    coverage = run_command(directory, "check", "--backend", "cpu", "--coverage", *jobs)["coverage"]
    mutation = run_command(directory, "mutate", "--seed", 1, "--max-mutants", options.max_mutants, *jobs)
    other_assets = coverage["unguarded"].keys() - assets  # which are outside the sample, and so have no case
    files = {name: file for name, file in coverage["files"].items() if name not in other_assets}
    return record | {
        "branches": {name: file["totals"]["branches"] for name, file in files.items()},
        "mutants": [mutant for mutant in mutation["mutants"] if mutant["fate"] in SCORED_STATUSES],
        "unsampled": mutation["unsampled"],
        "failing_cases": mutation["left_out"],
    }


def format_ratio(count, total):
    return f"{count:,}/{total:,} ({count / total:.1%})" if total else "-"


def format_score(mutants):
    return format_ratio(sum(mutant["fate"] == "caught" for mutant in mutants), len(mutants))


def format_row(name, records):
    golden_counts = [count for record in records for count in record["golden_counts"]] or [0]
    asset_count = sum(len(record["golden_counts"]) for record in records)
    branches = [item for record in records for item in record["branches"].values()]
    cells = [
        name,
        format_ratio(asset_count, asset_count + sum(len(record["not_covered"]) for record in records)),
        format_ratio(sum(item["covered"] for item in branches), sum(item["total"] for item in branches)),
        format_score([mutant for record in records for mutant in record["mutants"]]),
        f"{sum(record['unsampled'] for record in records):,}",
        f"{statistics.median(golden_counts):g}, {max(golden_counts)}",
        sum(len(record["failing_cases"]) for record in records),
        f"{sum(record['seconds'] for record in records):.0f}, {sum(record['cpu_seconds'] for record in records):.0f}",
    ]
    return f"| {' | '.join(map(str, cells))} |"


def print_breakdown(records):
    by_kind, by_file = defaultdict(list), defaultdict(list)
    for project, record in records.items():
        for mutant in record["mutants"]:
            by_kind[mutant["kind"]].append(mutant)
            by_file[project, mutant["file"]].append(mutant["fate"] == "caught")
    print(*(f"{kind}: {format_score(mutants)}" for kind, mutants in sorted(by_kind.items())), sep="\n")
    if by_file:
        print(f"median score of a file: {statistics.median(map(statistics.mean, by_file.values())):.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, help="the number of assets of each project")
    parser.add_argument("--seed", type=int, default=0, help="selects the assets")
    parser.add_argument("--max-mutants", type=int, default=400, help="for the shaders of one case")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--keep", type=Path, help="a new directory for the copies and for records.json")
    options, records = parser.parse_args(), {}
    print(
        "| Project | Assets with a case | Branches | Mutants killed | Not sampled | Goldens: median, max | "
        "Failing cases | init: seconds, CPU seconds |\n" + "|---" * 8 + "|"
    )
    for project in options.projects:
        with tempfile.TemporaryDirectory() as temporary:
            copy = (options.keep or Path(temporary)) / project.resolve().name
            shutil.copytree(project, copy, symlinks=True, ignore=shutil.ignore_patterns(".git", "Library"))
            try:
                records[copy.name] = measure_project(copy, options)
            except RuntimeError as error:
                print(f"{project}: {error}", file=sys.stderr)
                continue
        print(format_row(copy.name, [records[copy.name]]), flush=True)
        if options.keep:
            (options.keep / "records.json").write_text(json.dumps(records))
    print(format_row("Total", list(records.values())), end="\n\n")
    print_breakdown(records)
    return int(len(records) < len(options.projects))


if __name__ == "__main__":
    sys.exit(main())
