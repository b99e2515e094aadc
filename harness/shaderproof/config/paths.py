"""Resolves the relative paths among case keys."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from shaderproof.overlay import is_link
from shaderproof.unity.scene import BUILTIN, MESH_NAMES

_PATH_KEYS = {"shader", "material", "file", "faces", "layers", "cookie", "image", "include_dirs", "shader_dirs"}
_PATH_KEYS |= {"unity_project", "scene", "prefab", "indices", "compute", "lightmap"}
_RESERVED_VALUES = {"mesh": MESH_NAMES, "reflection": ("none",)}  # any other value of these keys is a path


def resolve_paths(table: Mapping[str, Any], directory: Path) -> dict[str, Any]:
    """Returns a copy of the unvalidated case keys in `table`, with each relative path joined to `directory`."""

    def resolve_value(value: Any, key: str, is_property: bool = False) -> Any:
        if key == "bindings" and not is_property:
            return value
        if isinstance(value, Mapping):
            has_properties = key in ("properties", "buffers", "vertices") and not is_property
            return {name: resolve_value(item, name, has_properties) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return [resolve_value(item, key) for item in value]
        is_path = is_property or key in _PATH_KEYS or key in _RESERVED_VALUES
        if isinstance(value, Path) or (
            isinstance(value, str)
            and is_path
            and not value.startswith((BUILTIN, "#"))
            and value not in _RESERVED_VALUES.get(key, ())
        ):
            return _join_path(directory, str(value).replace("\\", "/"))
        return value

    return {name: resolve_value(item, name) for name, item in table.items()}


def _join_path(directory: Path, name: str) -> str:
    """Joins `name` to `directory`. A leading `..` is collapsed to shorten messages, except after a symbolic link."""
    while name.startswith("../") and directory.name not in ("", "..") and not is_link(directory):
        directory, name = directory.parent, name[3:].lstrip("/")
    return str(directory / name)
