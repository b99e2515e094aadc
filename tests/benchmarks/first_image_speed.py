"""Times the first image of shaders: python tests/benchmarks/first_image_speed.py ASSET... [--baseline PYTHON]

An asset is a shader, a material or a case file. Each is rendered by `shaderproof.render` in a new process with an empty
disk cache, on one thread. Times are CPU seconds: of the call, and of the whole process, which includes the imports.
`--baseline` is the interpreter of another installation, which renders each asset in alternation with this one.
The default sphere of 0.1.0 has other vertices, so that release's images are comparable only with another `mesh`.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

RENDER_SCRIPT = """
import hashlib, json, sys, time
import shaderproof
render = shaderproof.render
start = time.process_time()
image = render(sys.argv[1], **json.loads(sys.argv[2]))
end = time.process_time()
print(json.dumps([end - start, end, hashlib.sha256(image).hexdigest()]))
"""


class Measurement(NamedTuple):
    call_seconds: float
    process_seconds: float
    image_digest: str


def measure_first_image(python, asset, case_keys):
    with tempfile.TemporaryDirectory() as cache_directory:
        environment = os.environ | {"SHADERPROOF_CACHE": cache_directory, "SHADERPROOF_THREADS": "1"}
        command = [python, "-W", "ignore", "-c", RENDER_SCRIPT, asset, json.dumps(case_keys)]
        output = subprocess.check_output(command, cwd=asset.parent, env=environment)
    return Measurement(*json.loads(output))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", nargs="+", type=Path)
    parser.add_argument("--baseline", type=os.path.abspath, help="the Python interpreter of another installation")
    parser.add_argument("--keys", type=json.loads, default={}, help="case keys, as a JSON object")
    parser.add_argument("--rounds", type=int, default=1, help="the runs of each side, of which the fastest counts")
    arguments = parser.parse_args()
    interpreters = [sys.executable, *filter(None, [arguments.baseline])]
    headings = ["Call", "Process"] + ["Baseline call", "Baseline process", "Same image"] * bool(arguments.baseline)
    print(f"| Asset | {' | '.join(headings)} |\n|---{'|--:' * len(headings)}|")
    speedups = []
    for asset in arguments.assets:
        rounds = [
            [measure_first_image(python, asset.resolve(), arguments.keys) for python in interpreters]
            for _ in range(arguments.rounds)
        ]
        current, *baselines = map(min, zip(*rounds, strict=True))
        cells = [asset.name, f"{current.call_seconds:.2f}", f"{current.process_seconds:.2f}"]
        for baseline in baselines:
            call_speedup = baseline.call_seconds / current.call_seconds
            process_speedup = baseline.process_seconds / current.process_seconds
            speedups.append((call_speedup, process_speedup))
            cells += [
                f"{baseline.call_seconds:.2f}, {call_speedup:.1f}x",
                f"{baseline.process_seconds:.2f}, {process_speedup:.1f}x",
                "yes" if baseline.image_digest == current.image_digest else "no",
            ]
        print(f"| {' | '.join(cells)} |", flush=True)
    if speedups:
        call_mean, process_mean = map(statistics.geometric_mean, zip(*speedups, strict=True))
        print(f"\nGeometric mean of the speedups: {call_mean:.1f}x for the call, {process_mean:.1f}x for the process")


if __name__ == "__main__":
    main()
