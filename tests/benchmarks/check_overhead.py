"""Times a cold `check` against its rendering alone: python tests/benchmarks/check_overhead.py PROJECT...

Each project is copied, and `init` runs in the copy unless it has a baseline. Both commands are whole processes with
empty caches and the default backends, and run in alternation. Rendering alone is the same `check` without its asset
tasks: the builds, the digests and the baseline.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CACHE_VARIABLES = "SHADERPROOF_CACHE", "MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"
SHADERPROOF = [sys.executable, "-m", "shaderproof"]
WITHOUT_ASSET_TASKS = """
from shaderproof.runner.tuning import tune_process
tune_process()
from shaderproof.runner.baseline.checker import AssetChecker
AssetChecker.select_tasks = AssetChecker.check_assets = lambda *_: []
from shaderproof.__main__ import run
run()
"""


def measure_command(command, directory):
    """Return the wall and CPU seconds of `command` with empty caches."""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | dict.fromkeys(CACHE_VARIABLES, cache)
        start, cpu_start = time.perf_counter(), sum(os.times()[2:4])
        process = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)
        times = time.perf_counter() - start, sum(os.times()[2:4]) - cpu_start
    if process.returncode:
        print(f"exit status {process.returncode}:\n{process.stdout[-2000:]}{process.stderr[-2000:]}", file=sys.stderr)
    return times


def measure_project(directory, options):
    """Return the best wall and CPU seconds of the whole check, and those of its rendering."""
    jobs = ["-j", str(options.jobs)] if options.jobs else []
    if not any(directory.rglob("shaderproof-baseline.toml")):
        measure_command([*SHADERPROOF, "init", *jobs], directory)
    commands = [*SHADERPROOF, "check", *jobs], [sys.executable, "-c", WITHOUT_ASSET_TASKS, "check", *jobs]
    rounds = [[measure_command(command, directory) for command in commands] for _ in range(options.rounds)]
    return [min(times) for times in zip(*rounds, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    print("| Project | Check | Rendering | Ratio | Check, CPU | Rendering, CPU | Ratio |\n|---" + "|--:" * 6 + "|")
    for project in options.projects:
        with tempfile.TemporaryDirectory() as temporary:
            copy = Path(temporary) / project.resolve().name
            shutil.copytree(project, copy, symlinks=True, ignore=shutil.ignore_patterns(".git", "Library"))
            whole, rendering = measure_project(copy, options)
        cells = (f"{a:.1f} | {b:.1f} | {a / b:.2f}" for a, b in zip(whole, rendering, strict=True))
        print(f"| {copy.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
