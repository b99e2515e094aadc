"""Times `shaderproof diff` for a one-material edit, in a project and in one ten times as large.

    python tests/benchmarks/diff_scaling.py [--materials 500] [--rounds 3]

For each material, a project has a prefab and a texture. It has a shader for every 10, and a scene for every 50. The
edited material reaches one prefab and one scene, which are the same in both projects. The code cache is warm.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from projects import run_git
from unity_projects import UnityProjectBuilder, format_reference
from unity_scenes import SceneBuilder

MATERIALS_PER_SHADER, MATERIALS_PER_SCENE, INSTANCES_PER_SCENE = 10, 50, 5


def write_project(root, material_count):
    project = UnityProjectBuilder(root)
    for index in range(material_count):
        stem = f"Assets/Group{index // MATERIALS_PER_SCENE}/Item{index}"
        if index % MATERIALS_PER_SHADER == 0:
            shader = project.write_shader(f"{stem}.shader")
        texture = project.write_texture(f"{stem}.png", [[[255, index % 256, 0, 255], [0, 255, 255, 255]]])
        project.write_material(shader, f"{stem}.mat", textures={"_MainTex": texture}, colors={"_Color": (1, 1, 1, 1)})
        prefab = SceneBuilder(project, f"{stem}.prefab")
        position = (0, 0, index % MATERIALS_PER_SCENE)
        prefab.add_renderer(prefab.add_object("Item", position)[0], format_reference(f"{stem}.mat", 2100000))
        prefab.write_file()
        if index % MATERIALS_PER_SCENE == 0:
            scene = SceneBuilder(project, f"{stem}.unity")
            scene.add_camera()
        if index % MATERIALS_PER_SCENE < INSTANCES_PER_SCENE:
            scene.add_instance(prefab.name)
            scene.write_file()
    for arguments in (["init"], ["add", "--all"], ["commit", "-m", "Add the assets"]):
        run_git("-C", root, "-c", "gc.auto=0", *arguments)
    material = root / "Assets/Group0/Item0.mat"
    material.write_text(material.read_text().replace("g: 1, b: 1", "g: 0.5, b: 1"))
    return sum(len(names) for _, _, names in os.walk(root / "Assets"))


def time_diff(root):
    start_time = time.perf_counter()
    process = subprocess.run([sys.executable, "-m", "shaderproof", "diff"], cwd=root, capture_output=True, text=True)
    assert re.search(r"^3 differences", process.stdout, re.MULTILINE), process.stdout + process.stderr
    return time.perf_counter() - start_time


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--materials", type=int, default=500, help="in the smaller project")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        roots = {count: Path(directory, str(count)) for count in (arguments.materials, 10 * arguments.materials)}
        file_counts = {count: write_project(root, count) for count, root in roots.items()}
        rounds = [[time_diff(root) for root in roots.values()] for _ in range(arguments.rounds + 1)]
    seconds = [min(times) for times in zip(*rounds[1:], strict=True)]
    print("| Materials | Files | Seconds |\n|---:|---:|---:|")
    for (count, file_count), duration in zip(file_counts.items(), seconds, strict=True):
        print(f"| {count:,} | {file_count:,} | {duration:.2f} |")
    print(f"\nTen times the project takes {seconds[1] / seconds[0]:.2f} times as long.")


if __name__ == "__main__":
    main()
