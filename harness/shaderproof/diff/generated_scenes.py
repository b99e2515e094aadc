"""The scenes that show an asset without a case. `scaffold` generates them on one side, and both sides render them."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cache
from typing import Any, NamedTuple

from shaderproof import unity
from shaderproof.config.case import Case, load_case
from shaderproof.config.matrix import expand_matrix
from shaderproof.config.overrides import Layer, merge_layers
from shaderproof.config.scene_importer import import_scene
from shaderproof.diagnostics import ShaderproofError
from shaderproof.diff.context import DiffContext, Side
from shaderproof.diff.scene_comparison import CaseLoader
from shaderproof.runner.asset_discovery import CaseAsset
from shaderproof.scaffold.case_generator import generate_case
from shaderproof.scaffold.generated_case import GeneratedCase, GenerationFailure
from shaderproof.util.validation import InvalidValueError, KeyPath, Table, get_matched_depth


class GeneratedScene(NamedTuple):
    name: str  # empty for the first scene of an asset
    layers: Sequence[Layer]


def create_loader(scene: GeneratedScene) -> CaseLoader:
    """Returns a loader of `scene` that omits the test values that a side's shader rejects, as for a new property."""

    @cache
    def load_scene(side: Side) -> Case:
        keys = merge_layers(list(map(side.translate_layer, scene.layers)))
        keys.pop("matrix", None)
        while True:
            case = load_case([*side.project.layers, Layer(keys, side.project.root)])
            if not (key := _find_rejected_key(case)) or not _delete_key(keys := deepcopy(keys), key):
                return case

    return load_scene


def _find_rejected_key(case: Case) -> KeyPath | None:
    """Returns the path of a property or a keyword list of `case` that prevents planning it."""
    if case.config.scene or case.config.prefab:
        return None
    try:
        unity.plan_frame(import_scene(case.config))
    except InvalidValueError as error:
        for name, length in (("properties", 2), ("keywords", 1)):
            if name in error.key:
                return error.key[: error.key.index(name) + length]
    except ShaderproofError:  # rendering reports it
        pass
    return None


def _delete_key(keys: Table, key: KeyPath) -> bool:
    """Deletes the value at the path `key` from `keys`, and returns whether there was one."""
    if get_matched_depth(keys, key) < len(key):
        return False
    table: Any = keys
    for part in key[:-1]:
        table = table[part]
    del table[key[-1]]
    return True


def generate_first_case(side: Side, asset: CaseAsset) -> GeneratedCase | GenerationFailure:
    """Returns the case that `init` would write in the project root, without testing whether a GPU reproduces it."""
    asset = asset._replace(case_path=side.project.root / asset.case_path.name)
    with side.activate():
        outcome = generate_case(side.project, (), asset)
    return outcome._replace(goldens={}) if isinstance(outcome, GeneratedCase) else outcome


def list_first_scenes(side: Side, generated: GeneratedCase) -> list[GeneratedScene]:
    """Returns the variants of `generated`."""
    return _expand_keys(side, "", tomllib.loads(generated.text))


def _expand_keys(side: Side, name: str, keys: Table) -> list[GeneratedScene]:
    layer = Layer(keys, side.project.root)
    return [
        GeneratedScene(", ".join(filter(None, (name, variant.name if index else ""))), (layer, *variant.layers))
        for index, variant in enumerate(expand_matrix([*side.project.layers, layer]))
    ]


def list_default_scenes(side: Side, generated: GeneratedCase) -> Iterator[GeneratedScene]:
    """Yields `generated` with the asset's own values, and then also its own textures, in place of the test values."""
    if not generated.requirements:
        return
    declared, previous_keys = generated.requirements.inputs.properties, (keys := tomllib.loads(generated.text))
    values = {name for name, item in declared.items() if not item.dimension}
    for scene_name, names in (("own values", values), ("own textures", set(declared))):
        if (keys := remove_properties(keys, names)) != previous_keys:
            yield from _expand_keys(side, scene_name, keys)
        previous_keys = keys


def remove_properties(keys: Table, names: set[str]) -> Table:
    """Returns the case `keys`, or a table in it, without the properties `names` of its object, skybox and effects."""
    keys = dict(keys)
    if "properties" in keys:
        keys["properties"] = {name: value for name, value in keys["properties"].items() if name not in names}
    if isinstance(keys.get("skybox"), dict):
        keys["skybox"] = remove_properties(keys["skybox"], names)
    if "effects" in keys:
        keys["effects"] = [remove_properties(effect, names) for effect in keys["effects"]]
    return keys


def pin_camera(context: DiffContext, scene: GeneratedScene) -> GeneratedScene:
    """Returns the `scene` of a prefab with one camera for both sides, if its size has changed.

    Otherwise each side would fit a camera to its own bounds, which hides a change of scale.
    """
    cameras = []
    for side in (context.base, context.work):
        with side.activate(), suppress(ShaderproofError):
            cameras.append(import_scene(create_loader(scene)(side).config).camera)
    if len({f"{camera.near:.4g}" for camera in cameras}) < 2:  # the near plane is proportional to the size
        return scene
    camera = max(cameras, key=lambda camera: camera.near)
    position, direction = camera.transform.position, camera.transform.axes[:, 2]
    keys = {"position": position.tolist(), "look_at": (position + direction).tolist()}
    keys |= {"near": camera.near, "far": camera.far}
    return scene._replace(layers=(*scene.layers, Layer({"camera": keys}, context.root)))
