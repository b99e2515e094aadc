"""Times `check` against another installation: python tests/benchmarks/check_speed.py CASES --baseline PYTHON

CASES is a directory of cases and their assets that both installations support. Each installation checks its own copy on
both backends, against goldens that it rendered itself. Cold is with shaderproof's and the driver's caches empty; warm
is the fastest of the next runs. CPU time includes the worker processes.
"""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from suite_speed import time_command


def measure_check(python, directory):
    """Returns the elapsed seconds and the CPU seconds of one `check` of `directory`."""
    before = os.times()
    elapsed = time_command([python, "-m", "shaderproof", "check", "--backend", "both"], directory, directory / ".cache")
    after = os.times()
    return elapsed, after.children_user + after.children_system - before.children_user - before.children_system


def print_row(title, current, baseline):
    cells = [
        f"{ours:.1f} | {theirs:.1f} | {theirs / ours:.1f}x" for ours, theirs in zip(current, baseline, strict=True)
    ]
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--baseline", type=os.path.abspath, required=True, help="the other Python interpreter")
    parser.add_argument("--rounds", type=int, default=3, help="the number of warm runs")
    options = parser.parse_args()
    print("| Caches | Elapsed, s | Baseline | Speedup | CPU, s | Baseline | Speedup |\n|---" + "|--:" * 6 + "|")
    with tempfile.TemporaryDirectory() as name:
        sides = [(sys.executable, Path(name, "current")), (options.baseline, Path(name, "baseline"))]
        for python, directory in sides:
            shutil.copytree(options.cases, directory / "cases")
            time_command([python, "-m", "shaderproof", "update", "--backend", "cpu"], directory, Path(name, "setup"))
        print_row("Cold", *(measure_check(*side) for side in sides))
        rounds = [[measure_check(*side) for side in sides] for _ in range(options.rounds)]
        print_row("Warm", *map(min, zip(*rounds, strict=True)))


if __name__ == "__main__":
    main()
