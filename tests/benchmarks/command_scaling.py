"""Measures how the CPU time and memory of commands scale: python tests/benchmarks/command_scaling.py [NAME...]

Each workload runs in a new process with inputs of size 1, N and 10 N. The shaders are compiled cold, and the
fixed-function routines are cached. The cost at size 1 is mostly start-up. Requires Linux.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from scaling import write_long_shader
from scene_scaling import write_scene
from suite_speed import SHADERPROOF
from timing import measure_process

from shader_graphs import GraphBuilder
from unity_projects import UnityProjectBuilder, format_builtin_reference
from unity_scenes import SceneBuilder

KERNELS = Path(__file__).parent / "workloads" / "kernels.compute"
CHECK = [*SHADERPROOF, "check", "--backend", "cpu", "-j", "1"]
MUTATE = [*SHADERPROOF, "mutate", "-j", "1"]
STATS = [*SHADERPROOF, "stats", "-j", "1"]


def write_cases(root, *, lines=10, case_count=1, shader_count=1):
    (root / "cases").mkdir()
    for shader in range(shader_count):
        write_long_shader(root / f"cases/{shader}.shader", lines, seed=f"{root.name} {shader}")
        for index in range(case_count):
            keys = f'shader = "{shader}.shader"\nsize = [64, 64]\nrotation = [0, {index}, 0]'
            (root / f"cases/{shader}-{index}.case.toml").write_text(keys, "utf-8")
    subprocess.run([*SHADERPROOF, "update", "-j", "1"], cwd=root, check=True, capture_output=True)


def run_on_cases(command, dimension):
    """Return a workload that runs `command` on cases, whose size is the argument `dimension` of `write_cases`."""

    def prepare_cases(root, size):
        write_cases(root, **{dimension: size})
        return command

    return prepare_cases


def run_on_scene(command):
    def prepare_scene(root, size):
        project = UnityProjectBuilder(root)
        project.write_file("cases/a.case.toml", f'scene = "{write_scene(project, size).as_posix()}"\nsize = [480, 270]')
        subprocess.run([*SHADERPROOF, "update"], cwd=root, check=True, capture_output=True)
        return command

    return prepare_scene


def prepare_graph(root, size):
    """Write a graph whose `size` nodes form a chain, in which every tenth reads a property."""
    graph = GraphBuilder()
    graph.add_target("Universal", "UniversalUnlit")
    value = graph.add_node("UV")[0]
    for index in range(size):
        operand = index if index % 10 else graph.read_property(graph.add_property("Vector1", f"_Value{index}"))
        value = graph.add_node("Add" if index % 2 else "Multiply", {0: value, 1: operand})[2]
    graph.add_block("SurfaceDescription.BaseColor", value)
    (root / "a.shadergraph").write_text(graph.format_text(), "utf-8")
    return [*SHADERPROOF, "compile", "a.shadergraph"]


def create_import_command(path):
    code = (
        "from shaderproof.config.case import load_single_case; from shaderproof.config.settings import find_project;"
        "from shaderproof.config.scene_importer import import_scene;"
        f"import_scene(load_single_case({str(path)!r}, [], find_project()).config)"
    )
    return [sys.executable, "-c", code]


def prepare_flat_scene(root, size):
    return create_import_command(write_scene(UnityProjectBuilder(root), size))


def prepare_overridden_prefab(root, size):
    """Write a scene with one instance of a prefab of `size` objects in a binary tree, each with an override."""
    project = UnityProjectBuilder(root)
    prefab, transforms = SceneBuilder(project, "Assets/Tree.prefab"), []
    for index in range(size):
        item = prefab.add_object(f"Node {index}", parent=transforms[(index - 1) // 2] if index else 0)
        prefab.add_renderer(item.game_object, format_builtin_reference(10303))
        transforms.append(item.transform)
    prefab.write_file()
    scene = SceneBuilder(project)
    scene.add_camera()
    scene.add_instance(prefab.name, [(transform, "m_LocalPosition.x", 0.01) for transform in transforms])
    return create_import_command(scene.write_file())


def create_dispatch_command(statement):
    code = f"import numpy, shaderproof; kernels = shaderproof.load({str(KERNELS)!r}, backend='cpu')\n{statement}"
    return [sys.executable, "-c", code]


def prepare_large_dispatch(_root, size):
    keys = f"numpy.arange({256 * size}, dtype='u4')[::-1]"
    return create_dispatch_command(f"kernels.dispatch('SortBlocks', {size}, Keys={keys})")


def prepare_many_dispatches(_root, size):
    call = "kernels.dispatch('SortBlocks', 1, Keys=numpy.arange(256, dtype='u4'))"
    return create_dispatch_command(f"for _ in range({size}): {call}")


WORKLOADS = {  # each with the unit of its size, and N
    "mutate-lines": (run_on_cases(MUTATE, "lines"), "lines", 10),
    "mutate-cases": (run_on_cases(MUTATE, "case_count"), "cases", 5),
    "coverage-lines": (run_on_cases([*CHECK, "--coverage"], "lines"), "lines", 100),
    "coverage-cases": (run_on_cases([*CHECK, "--coverage"], "case_count"), "cases", 20),
    "coverage-scene": (run_on_scene([*CHECK, "--coverage"]), "renderers", 200),
    "graph": (prepare_graph, "nodes", 400),
    "scene": (prepare_flat_scene, "renderers", 1000),
    "prefab": (prepare_overridden_prefab, "objects", 1000),
    "dispatch-threads": (prepare_large_dispatch, "groups", 4000),
    "dispatch-calls": (prepare_many_dispatches, "calls", 1000),
    "stats-lines": (run_on_cases(STATS, "lines"), "lines", 100),
    "stats-shaders": (run_on_cases(STATS, "shader_count"), "shaders", 4),
    "cost-scene": (run_on_scene([*CHECK, "--cost"]), "renderers", 200),
}


def measure_workload(directory, prepare, size):
    root = Path(tempfile.mkdtemp(dir=directory))
    return measure_process(prepare(root, size), root)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(WORKLOADS))
    parser.add_argument("--scale", type=float, default=1, help="the factor of each N")
    options = parser.parse_args()
    print("| Workload | Size | CPU s | Peak MiB | Time for 10x |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as directory:
        os.environ |= {"SHADERPROOF_CACHE": f"{directory}/cache", "SHADERPROOF_THREADS": "1"}
        for name in options.names or WORKLOADS:
            prepare, unit, size = WORKLOADS[name]
            size = max(round(size * options.scale), 2)
            _, base, small, large = (measure_workload(directory, prepare, count) for count in (1, 1, size, 10 * size))
            print(
                f"| `{name}` | 1, {size:,}, {10 * size:,} {unit} "
                f"| {base.cpu_seconds:.1f}, {small.cpu_seconds:.1f}, {large.cpu_seconds:.1f} "
                f"| {base.mebibytes:.0f}, {small.mebibytes:.0f}, {large.mebibytes:.0f} "
                f"| {large.cpu_seconds / small.cpu_seconds:.1f}x |",
                flush=True,
            )


if __name__ == "__main__":
    main()
