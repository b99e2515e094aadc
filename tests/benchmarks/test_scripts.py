"""Smoke tests for the benchmarks. No timing is asserted."""

import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.gpu
@pytest.mark.skipif(sys.platform != "linux", reason="the baselines require EGL")
@pytest.mark.parametrize(
    ("script", "arguments", "expected"),
    [
        ("slowest.py", [".", "cases/basics/solid.case.toml", "--top", "1"], "(median)"),
        (
            "rendering_speed.py",
            ["trivial", "--kinds", "first", "--sizes", "32", "--seconds", "0"],
            "first: geometric mean",
        ),
        ("scene_speed.py", ["builtin:Unlit/Color", "--size", "16", "16", "--seconds", "0"], "geometric mean"),
        ("build_speed.py", ["cases/basics/solid.shader"], "| solid | 1 | 7 |"),
        ("first_image_speed.py", ["cases/basics/solid.shader"], "| solid.shader |"),
        ("compute_speed.py", ["--sizes", "16", "--seconds", "0", "--runs", "1"], "| Jacobi | 16x16 |"),
    ],
)
def test_benchmark_prints_its_summary(script, arguments, expected):
    process = subprocess.run(
        [sys.executable, HERE / script, *arguments], cwd=HERE.parents[1], capture_output=True, text=True
    )
    assert expected in process.stdout, process.stdout + process.stderr
