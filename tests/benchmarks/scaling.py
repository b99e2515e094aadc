"""Measures how time and memory scale: python tests/benchmarks/scaling.py

It varies the thread count, and multiplies the pixels, triangles, shader length and cases by ten. Requires Linux.
"""

import argparse
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

from rendering_speed import Workload, create_workloads, write_torus
from suite_speed import SHADERPROOF, write_suite
from timing import Timer, measure_process

import shaderproof
from shaderproof import jit
from shaderproof.backends import cpu

LONG_SHADER = """Shader "Long" { SubShader { Pass { CGPROGRAM
#pragma vertex vert_img
#pragma fragment frag
#include "UnityCG.cginc"
float4 frag(v2f_img i) : SV_Target { float2 p = i.uv; %s return p.xyxy; }
ENDCG } } }"""


def write_long_shader(path, line_count, seed=0):
    """Write a shader whose lines each have a branch. Shaders with different `seed` share no cached code."""
    factors = (1 + random.Random(f"{seed} {line}").random() for line in range(line_count))
    body = (f"p = frac(p.yx * {factor:.4f} + sin(p)); if (p.x > 0.9) p *= 0.5;\n" for factor in factors)
    path.write_text(LONG_SHADER % "".join(body), "utf-8")


def measure_steady_state(frame, threads=None):
    return Timer(0.5).measure_best_times([lambda: lambda: cpu.render_frame(frame, thread_count=threads)])[0]


def print_growth(label, small, large):
    print(f"{label:34}{small * 1e3:10.1f}{large * 1e3:10.1f} ms{large / small:7.1f}x", flush=True)


def benchmark_threads(directory):
    counts = [count for count in (1, 2, 4, 8, 16) if count <= jit.get_thread_count()]
    print(f"{'2048 square, threads':22}{'ms':>8}" + "".join(f"{count:>7}" for count in counts[1:]))
    for workload in create_workloads(directory):
        frame = workload.plan_frame(2048, directory)
        single_threaded, *others = (measure_steady_state(frame, count) for count in counts)
        print(
            f"{workload.name:22}{single_threaded * 1e3:8.1f}"
            + "".join(f"{single_threaded / other:6.1f}x" for other in others)
        )


def benchmark_growth(directory):
    pbr = next(workload for workload in create_workloads(directory) if workload.name == "pbr")
    print_growth(
        "pixels, 512 and 1619 square",
        *(measure_steady_state(pbr.plan_frame(image_size, directory), 1) for image_size in (512, 1619)),
    )

    def measure_torus(around):
        mesh = write_torus(directory / f"{around}.obj", around)
        return measure_steady_state(
            Workload("dense", [{"mesh": str(mesh), "rotation": [-50, 0, 0]}]).plan_frame(512, directory), 1
        )

    print_growth("triangles, 100,000 and a million", measure_torus(400), measure_torus(4000))

    def measure_first_render(lines):
        path = directory / f"long{lines}.shader"
        write_long_shader(path, lines)
        start = time.perf_counter()
        shaderproof.render(path, mesh="screen")
        return time.perf_counter() - start

    measure_first_render(1)
    print_growth("shader lines, 100 and 1,000", measure_first_render(100), measure_first_render(1000))


def measure_check(root):
    """Run `check` in `root`, and return its duration in seconds and the peak memory in MB of its largest process."""
    usage = measure_process([*SHADERPROOF, "check", "--backend", "both"], root)
    return usage.seconds, usage.mebibytes


def benchmark_cases(directory, count):
    for case_count in (count // 10, count):
        write_suite(directory / f"suite{case_count}", case_count)
        os.environ["SHADERPROOF_CACHE"] = str(directory / f"cache{case_count}")
        print(
            "{:6,} distinct cases, cold: {:.1f} s, {:.0f} MB".format(
                case_count, *measure_check(directory / f"suite{case_count}")
            )
        )
    (directory / "large/cases").mkdir(parents=True)
    (directory / "large/cases/large.case.toml").write_text('shader = "builtin:Standard"\nsize = [4096, 4096]')
    subprocess.run([*SHADERPROOF, "update"], cwd=directory / "large", check=True, capture_output=True)
    print("one case of 4096 square: {:.1f} s, {:.0f} MB".format(*measure_check(directory / "large")))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["threads", "growth", "cases"])
    parser.add_argument("--cases", type=int, default=10_000)
    options = parser.parse_args()
    print(cpu.query_driver_name())
    with tempfile.TemporaryDirectory() as name:
        os.environ["SHADERPROOF_CACHE"] = name
        parts = {
            "threads": benchmark_threads,
            "growth": benchmark_growth,
            "cases": lambda directory: benchmark_cases(directory, options.cases),
        }
        for part in options.names:
            parts[part](Path(name))


if __name__ == "__main__":
    main()
