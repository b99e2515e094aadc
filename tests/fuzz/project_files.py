"""Fuzzing support for the text files of a Unity project: a mutator, and the code that plans a scene with a mutant."""

import os
import re

from fuzz.assets import mutate_bytes
from fuzz.structures import mutate_structure
from fuzz.targets import is_accepted
from planning import plan_scene
from sample_project import SCENE
from shaderproof.runner.causes.descriptions import ChangeDescriber, ChangedFile
from unity_projects import compute_guid

FILE_NAMES = (
    *("Assets/Tint.shadergraph", "Assets/Legacy.shadergraph", "Assets/Halve.shadersubgraph"),
    *(SCENE, "Assets/Base.prefab", "Assets/Variant.prefab", "Assets/Nested.prefab"),
    *("Assets/Pipeline.asset", "Assets/Renderer.asset", "Assets/Profile.asset"),
    "ProjectSettings/QualitySettings.asset",
)

_GUIDS = [compute_guid(name) for name in (*FILE_NAMES, "Assets/Test.mat", "Assets/Model.fbx", "Assets/Sprite.png")]
_VALUE = re.compile(rb'(?<=: )(?:\{[^{}\n]*\}|"(?:[^"\\\n]|\\.)*"|[\w.+-]+)')
_SPECIAL_VALUES = b'0 -1 2 7 1e-30 1e30 -1e30 1e999 NaN 99999999999999999999 true null [] {} "" "a" [1] {"a":1}'.split()


def mutate_text(data, rng):
    """Replace one value of the YAML or JSON `data`, delete or duplicate a line, or apply `mutate_bytes`."""
    kind = rng.randrange(8)
    if kind < 5:
        matches = list(_VALUE.finditer(data))
        start, end = rng.choice(matches).span()
        # Another value of the same length is often another ID, which creates cycles and duplicates.
        similar_values = [match[0] for match in matches if len(match[0]) == end - start]
        return data[:start] + rng.choice(similar_values if kind == 0 else _SPECIAL_VALUES) + data[end:]
    if kind == 5:
        lines = data.splitlines(keepends=True)
        index = rng.randrange(len(lines))
        lines[index] *= rng.choice((0, 2))
        return b"".join(lines)
    return mutate_bytes(data, rng)


def mutate_objects(data, rng):
    return mutate_structure(data.decode("utf-8-sig"), rng, _GUIDS).encode()


def read_mutant(root, name, data, revision):
    """Return whether the sample project at `root` is accepted with `data` as its file `name`, which is then restored.

    The change to the file is also described, as for the cause of a failure. That must not raise an error.

    `revision` becomes the modification time, so that no cache returns the previous contents.
    """
    valid = (root / name).read_bytes()
    (root / name).write_bytes(data)
    os.utime(root / name, (revision, revision))
    try:
        ChangeDescriber(root, []).describe_file(ChangedFile(name, valid, data))
        return is_accepted(lambda: plan_scene(scene=str(root / SCENE), size=[16, 16]))
    finally:
        (root / name).write_bytes(valid)
