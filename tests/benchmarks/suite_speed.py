"""Times whole commands against baselines: python tests/benchmarks/suite_speed.py

- many: `shaderproof check` of distinct cases on both backends, with reports, against a typical script, which renders
  GLSL with moderngl, reads each golden with Pillow and compares with scikit-image. Cold is with shaderproof's
  and the driver's caches empty; warm is the next run.
- one: `check` of one case, against a process that only imports the libraries and opens a context.
- pytest: a project without cases, with and without the plugin.

A ratio is the baseline's time divided by shaderproof's. Both are whole processes with the same cores and driver.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rendering_speed import Workload
from timing import Timer

from shaderproof.backends import opengl

SHADERPROOF = [sys.executable, "-m", "shaderproof"]
BYTECODE = tempfile.TemporaryDirectory()
IMPORTS = "import numpy, PIL.Image, llvmlite.binding, moderngl; moderngl.create_standalone_context(backend='egl')"
BASELINE_SCRIPT = """
from pathlib import Path
import moderngl, numpy as np
from PIL import Image
from skimage.metrics import structural_similarity

context = moderngl.create_standalone_context(backend="egl")
target = context.simple_framebuffer((256, 256))
target.use()
tiles = Image.open("cases/tiles.png").convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM)
texture = context.texture(tiles.size, 4, tiles.tobytes())
texture.build_mipmaps()
texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
texture.use()
corners = np.float32([[0, 0], [1, 0], [0, 1], [1, 1]])
attributes = {
    "POSITION0": np.hstack([corners - 0.5, [[0, 1]] * 4]),
    "NORMAL0": [[0, 0, -1, 0]] * 4,
    "TEXCOORD0": np.hstack([corners, [[0, 1]] * 4]),
}
buffers = {name: context.buffer(np.float32(rows)) for name, rows in attributes.items()}
for path in sorted(Path("glsl").glob("*.vert")):
    program = context.program(path.read_text(), path.with_suffix(".frag").read_text())
    program["unity_ObjectToWorld"].write(np.eye(4, dtype="f4"))
    program["unity_MatrixVP"].write(np.diag(np.float32([2, 2, 0, 1])))
    array = context.vertex_array(program, [(buffers[name], "4f", name) for name in buffers if program.get(name, None)])
    target.clear()
    array.render(moderngl.TRIANGLE_STRIP)
    image = np.frombuffer(target.read(), np.uint8).reshape(256, 256, 3)[::-1]
    golden = np.asarray(Image.open(f"golden/{path.stem}.png"))
    assert structural_similarity(golden, image, channel_axis=2, data_range=255) > 0.95, path
    array.release()
    program.release()
"""
CASE = """shader = "{}.shader"
mesh = "quad"
camera.orthographic_size = 0.5
properties._MainTex = "tiles.png"
"""


def write_suite(root, count):
    """Write a project of `count` cases and its goldens. Each case has a distinct shader, from one of four workloads."""
    for directory in ("cases", "glsl"):
        (root / directory).mkdir(parents=True)
    (root / "cases/tiles.png").write_bytes((Path(__file__).parents[2] / "cases/assets/tiles.png").read_bytes())
    for index in range(count):
        name, workload = f"case{index:05}", Workload(("textured", "trivial", "pbr", "marched")[index % 4], [])
        paths = f"cases/{name}.shader", f"glsl/{name}.vert", f"glsl/{name}.frag", f"cases/{name}.case.toml"
        for path, text in zip(paths, [*workload.generate_sources(index), CASE.format(name)], strict=True):
            (root / path).write_text(text, "utf-8")
    time_command([*SHADERPROOF, "update"], root, root / "setup-cache")


def time_command(command, directory, cache):
    """Run `command` in `directory` with all shader caches in `cache`, and return its duration in seconds."""
    names = "SHADERPROOF_CACHE", "MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"
    cache.mkdir(exist_ok=True)
    environment = os.environ | dict.fromkeys(names, str(cache))
    environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": BYTECODE.name}  # as after an install
    start = time.perf_counter()
    process = subprocess.run(command, cwd=directory, env=environment, capture_output=True)
    assert process.returncode == 0, (process.stdout + process.stderr).decode()[-3000:]
    return time.perf_counter() - start


def print_row(name, shaderproof_time, baseline_time):
    print(f"{name:24}{shaderproof_time:9.3f}{baseline_time:9.3f}{baseline_time / shaderproof_time:7.2f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=["many", "one", "pytest"])
    parser.add_argument("--cases", type=int, default=1000)
    options = parser.parse_args()
    check = [*SHADERPROOF, "check", "--backend", "both"]
    print(f"{opengl.query_driver_name()}\n{'':24}{'ours, s':>9}{'baseline':>9}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)

        def compare_commands(title, directory, *commands):
            factories = [
                lambda command=command: lambda: time_command(command, directory, root / "cache") for command in commands
            ]
            print_row(title, *Timer(8).measure_best_times(factories))

        if "many" in options.names:
            write_suite(root / "many", options.cases)
            time_command(
                [sys.executable, "-c", BASELINE_SCRIPT.replace("*.vert", "none")], root / "many", root / "setup-cache"
            )
            for state in ("cold", "warm"):
                shaderproof_time = time_command(check, root / "many", root / "shaderproof-cache")
                baseline_time = time_command(
                    [sys.executable, "-c", BASELINE_SCRIPT], root / "many", root / "baseline-cache"
                )
                print_row(f"{options.cases} cases, {state}", shaderproof_time, baseline_time)
        if "one" in options.names:
            write_suite(root / "one", 1)
            compare_commands("one case", root / "one", check, [sys.executable, "-c", IMPORTS])
        if "pytest" in options.names:
            (root / "plain").mkdir()
            (root / "plain/test_plain.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n")
            pytest = [sys.executable, "-m", "pytest"]
            compare_commands("pytest, no cases", root / "plain", pytest, [*pytest, "-p", "no:shaderproof"])


if __name__ == "__main__":
    main()
