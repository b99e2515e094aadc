"""Measures how time and memory scale with a scene's renderer count: python tests/benchmarks/scene_scaling.py

Each scene has lit, shadow-casting cubes, half of which are prefab instances. A new process imports, plans and renders
it at 1920x1080, with a warm shader cache. Requires Linux.
"""

import argparse
import math
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from timing import measure_process

from unity_projects import UnityProjectBuilder, format_builtin_reference, format_reference
from unity_scenes import CUBE, SceneBuilder

MATERIAL_COUNT = 20
STANDARD_SHADER = format_builtin_reference(46)


def write_scene(project, renderer_count):
    materials = []
    for index in range(MATERIAL_COUNT):
        name, color = f"Assets/{index}.mat", (index / MATERIAL_COUNT, 0.5, 1 - index / MATERIAL_COUNT, 1)
        project.write_material(STANDARD_SHADER, name, colors={"_Color": color})
        materials.append(format_reference(name, 2100000))
    side = math.isqrt(renderer_count - 1) + 1
    scale = (1.2 / side,) * 3
    prefab = SceneBuilder(project, f"Assets/{renderer_count}.prefab")
    root = prefab.add_object("Cube", rotation=(0.2, 0.3, 0, 0.9), scale=scale)
    renderer = prefab.add_renderer(root.game_object, materials[0], mesh=CUBE)
    prefab.write_file()
    scene = SceneBuilder(project, f"Assets/{renderer_count}.unity")
    scene.add_camera()
    sun = scene.add_object("Sun", rotation=(0.4, -0.2, 0.1, 0.9))
    scene.add_component(sun.game_object, "Light", m_Type=1, m_Shadows={"m_Type": 2})
    for index in range(renderer_count):
        x, y = (2 * (cell + 0.5) / side - 1 for cell in divmod(index, side))
        material = materials[index % MATERIAL_COUNT]
        if index % 2:
            position = [(root.transform, "m_LocalPosition.x", x), (root.transform, "m_LocalPosition.y", y)]
            scene.add_instance(prefab.name, [*position, (renderer, "m_Materials.Array.data[0]", material)])
        else:
            scene.add_renderer(
                scene.add_object(f"Cube {index}", (x, y, 0), scale=scale).game_object, material, mesh=CUBE
            )
    return scene.write_file()


def measure_render(path, backend):
    """Return the CPU seconds and the peak resident MiB of a process that renders the scene at `path`."""
    code = f"import shaderproof; shaderproof.render({str(path)!r}, size=(1920, 1080), backend={backend!r})"
    usage = measure_process([sys.executable, "-c", code])
    return usage.cpu_seconds, usage.mebibytes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[1000, 10_000])
    parser.add_argument("--backend", default="cpu")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        project = UnityProjectBuilder(Path(directory))
        measure_render(write_scene(project, 2), options.backend)  # fills the shader cache
        results = [measure_render(write_scene(project, count), options.backend) for count in options.counts]
    for count, (seconds, mebibytes) in zip(options.counts, results, strict=True):
        growth = f"{seconds / results[0][0]:5.1f}x time {mebibytes / results[0][1]:5.1f}x memory"
        print(f"{count:7,} renderers {seconds:7.2f} CPU s {mebibytes:7.0f} MiB {growth}")


if __name__ == "__main__":
    main()
