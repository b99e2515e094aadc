"""Times scenes on the CPU backend against the GPU backend: python tests/benchmarks/scene_speed.py SCENE...

Each scene is rendered through `shaderproof.render` with its own post-processing, after a first call that compiles its
shaders. A ratio above 1 means that the CPU backend is faster. Run it where the OpenGL driver is llvmpipe.
"""

import argparse
import warnings
from functools import partial
from pathlib import Path

from timing import add_timer_arguments, create_timer, summarize_ratios

import shaderproof
from shaderproof.backends import cpu, opengl


def measure_scene(path, timer, **keys):
    """Return the time of a frame of the scene at `path` on the CPU backend, and on the GPU backend."""
    renders = [partial(shaderproof.render, path, backend=backend, **keys) for backend in ("cpu", "gpu")]
    for render in renders:
        render()
    return timer.measure_best_times([lambda render=render: render for render in renders])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenes", nargs="+", type=Path, help=".unity files or case files")
    parser.add_argument("--size", nargs=2, type=int, default=[1920, 1080])
    parser.add_argument("--msaa", type=int, default=4)
    add_timer_arguments(parser)
    options = parser.parse_args()
    timer, ratios = create_timer(options), []
    warnings.simplefilter("ignore", shaderproof.ShaderproofWarning)
    print(f"{cpu.query_driver_name()} against {opengl.query_driver_name()}")
    print(f"{'':48}{'CPU ms':>10}{'GPU ms':>10}{'ratio':>7}")
    for path in options.scenes:
        cpu_time, gpu_time = measure_scene(path, timer, size=options.size, msaa=options.msaa)
        ratios.append(gpu_time / cpu_time)
        print(f"{path.stem:48}{cpu_time * 1e3:10.1f}{gpu_time * 1e3:10.1f}{ratios[-1]:7.2f}", flush=True)
    print(summarize_ratios(ratios))


if __name__ == "__main__":
    main()
