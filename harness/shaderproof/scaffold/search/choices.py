"""Defines `Choice`, one independent change to a scene, and the functions that apply choices to case keys."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import partial
from typing import Any

from msgspec import Struct

from shaderproof.util.validation import Table

MATERIAL_KEYS = ("shader", "keywords", "properties")
OBJECT_KEYS = (*MATERIAL_KEYS, "mesh", "vertex_colors", "position", "rotation", "scale")

type KeysTransform = Callable[[Table], Table]


class Role(Enum):
    """The way in which the search schedules a choice."""

    REQUIRED = auto()  # the code depends on it, so that rendering it counts as coverage
    ISOLATED = auto()  # it is required, but has a scene of its own, which is too costly to analyze
    ENABLING = auto()  # it selects code, and may be a precondition of other choices
    DISABLING = auto()  # it deselects code, so that it is tried after the other choices
    INCIDENTAL = auto()  # it is added to one scene that is kept for another reason
    EXPLORATORY = auto()  # it is tried only against surviving mutants


class Choice(Struct, frozen=True, eq=False):
    """One value of a `dimension`. A scene has at most one choice of each dimension."""

    dimension: str
    name: str  # for file names; empty if the choice is too minor to name a case
    purpose: str  # a noun phrase for the case's comment; empty for the same reason
    role: Role
    transform: KeysTransform
    is_material: bool = False  # it changes only material keys, so that objects in one image can differ in it
    keyword: str = ""  # the shader keyword that it enables, if any


def apply_choices(keys: Table, choices: Iterable[Choice]) -> Table:
    for choice in choices:
        keys = choice.transform(keys)
    return keys


def get_material_keys(keys: Table) -> Table:
    """Returns the table of the generated case `keys` that has the asset: the effect, the skybox or `keys` itself."""
    if "shader" in keys:
        return keys
    table: Table = keys["effects"][0] if "effects" in keys else keys["skybox"]
    return table


def select_environment_keys(keys: Table) -> Table:
    """Returns `keys` without those of the top-level object."""
    return {name: value for name, value in keys.items() if name not in OBJECT_KEYS}


def replace_material_keys(keys: Table, changes: Table) -> Table:
    """Returns `keys` with `changes` applied to the table that `get_material_keys` returns."""
    if "shader" in keys:
        return keys | changes
    if "effects" in keys:
        return keys | {"effects": [keys["effects"][0] | changes, *keys["effects"][1:]]}
    return keys | {"skybox": keys["skybox"] | changes}


def update_material(keys: Table, *, properties: Table, keywords: Iterable[str] = ()) -> Table:
    """Returns `keys` with `properties` and `keywords` added to those of the asset."""
    material = get_material_keys(keys)
    changes = {
        "keywords": list(dict.fromkeys([*material.get("keywords", ()), *keywords])),
        "properties": material.get("properties", {}) | properties,
    }
    return replace_material_keys(keys, {name: value for name, value in changes.items() if value})


def create_material_transform(properties: Table, keywords: Iterable[str] = ()) -> KeysTransform:
    return partial(update_material, properties=properties, keywords=tuple(keywords))


def create_scene_transform(**changes: Any) -> KeysTransform:
    """Returns a transform that replaces the top-level keys `changes`."""
    return lambda keys: keys | changes


def is_applied(choice: Choice, start_keys: Table, keys: Table) -> bool:
    """Returns whether `keys` has every value that `choice` adds to `start_keys`."""

    def has_changes(before: Any, after: Any, actual: Any) -> bool:
        if isinstance(after, dict) and isinstance(actual, dict):
            before = before if isinstance(before, dict) else {}
            changed_names = (name for name in after if after[name] != before.get(name))
            return all(has_changes(before.get(name), after[name], actual.get(name)) for name in changed_names)
        if isinstance(after, list) and isinstance(actual, list) and any(isinstance(item, dict) for item in after):
            added_items = (item for item in after if item not in (before or ()))
            return all(any(has_changes(None, item, other) for other in actual) for item in added_items)
        if isinstance(after, list) and isinstance(actual, list) and all(isinstance(item, str) for item in after):
            return set(after) <= set(actual)
        return bool(after == actual)

    return has_changes(start_keys, choice.transform(start_keys), keys)
