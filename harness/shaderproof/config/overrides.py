"""Merges the layers of a case: the project's defaults, the file, a variant, and `--set` or Python keyword arguments.

Later layers take precedence. Tables merge key by key, and a list is replaced unless it is indexed, as in
`lights.0.color`. Each layer has its source, so that an error in the merged keys can report its line.
"""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from shaderproof.config.paths import resolve_paths
from shaderproof.config.scene_schema import SceneConfig
from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source, Span
from shaderproof.overlay import redirect_path
from shaderproof.sandbox import is_readable
from shaderproof.util.validation import (
    MAX_DEPTH,
    InvalidValueError,
    KeyPath,
    Table,
    format_key_path,
    format_misplaced_key_hint,
    get_matched_depth,
    locate_key,
)

_SEARCH_PATHS = ("include_dirs", "shader_dirs")
# Setting a camera key removes the key that it maps to.
_EXCLUSIVE_CAMERA_KEYS = {"rotation": "look_at", "look_at": "rotation", "fov": "orthographic_size"}


class Layer(NamedTuple):
    table: Table
    directory: Path  # the base of its relative paths
    source: Source | None = None
    key_prefix: KeyPath = ()  # the key path of `table` in `source`

    def locate_key(self, key: KeyPath) -> Span | None:
        return locate_key(self.source, self.key_prefix + key) if self.source else None


def split_key(key: str) -> tuple[str, ...]:
    """Returns the components of the dotted TOML `key`. An index may also be written as `lights[0]`."""
    try:
        table: Any = tomllib.loads(re.sub(r"\[(\d+)\]", r".\1", key) + " = 0")
    except tomllib.TOMLDecodeError:
        table = {}
    parts: list[str] = []
    while isinstance(table, dict):
        if len(table) != 1 or len(parts) == MAX_DEPTH:
            raise InvalidValueError(f"'{key}' is not a key; write one like camera.fov or lights.0.color")
        [(name, table)] = table.items()
        parts.append(name)
    return tuple(parts)


def nest_value(parts: Sequence[str], value: Any) -> Table:
    """Returns nested tables that contain `value` at the key path `parts`."""
    return {parts[0]: nest_value(parts[1:], value) if parts[1:] else value}


def merge_layers(layers: Sequence[Layer]) -> Table:
    """Returns the merged keys of `layers`, with absolute paths."""
    merged: Table = {}
    for layer in layers:
        _validate_strings(layer.table, ())
        merged = _merge_value(merged, resolve_paths(layer.table, layer.directory), ())
    return merged


def _merge_value(base: Any, override: Any, key: KeyPath) -> Any:
    if len(key) == 1 and key[0] in _SEARCH_PATHS and isinstance(base, list) and isinstance(override, list):
        return override + base
    if not isinstance(override, dict):
        return override
    if override and all(map(str.isdecimal, override)) and not isinstance(base, dict):
        items = list(base) if isinstance(base, list) else []
        for name, item in override.items():
            if (index := int(name)) > len(items):
                raise InvalidValueError(
                    f"'{format_key_path(key)}' has no item {index}; its length is {len(items)}", (*key, index)
                )
            items[index : index + 1] = [_merge_value(items[index] if items[index:] else None, item, (*key, index))]
        return items
    if isinstance(base, str) and key[-2:-1] == ("properties",) and not override.keys() & {"faces", "layers"}:
        base = {"file": base}  # a texture's file name becomes a table, to receive settings
    merged = dict(base) if isinstance(base, dict) else {}
    if key == ("camera",):
        for name in override.keys() & _EXCLUSIVE_CAMERA_KEYS:
            merged.pop(_EXCLUSIVE_CAMERA_KEYS[name], None)
    return merged | {name: _merge_value(merged.get(name), item, (*key, name)) for name, item in override.items()}


def _validate_strings(value: Any, key: KeyPath) -> None:
    """Raises InvalidValueError for a string in `value` that is empty, undecodable or has a control character.

    A control character results when TOML reads the backslash of a Windows path as an escape.
    """
    if isinstance(value, str) and key[0] != "expect_failure" and re.search(r"[\x00-\x1f]", value):
        message = f"'{format_key_path(key)}' contains a control character; write paths with forward slashes"
        raise InvalidValueError(message, key)
    if isinstance(value, str) and key[0] != "expect_failure" and "\ufffd" in value:
        raise InvalidValueError(
            f"'{format_key_path(key)}' contains a character that cannot be decoded; save the file as UTF-8", key
        )
    if value == "" and key[0] not in ("properties", "matrix"):
        raise InvalidValueError(f"'{format_key_path(key)}' is empty; set a value, or remove the key", key)
    if isinstance(value, dict | list):
        for part, item in value.items() if isinstance(value, dict) else enumerate(value):
            _validate_strings(item, (*key, part))


def find_defining_layer(layers: Sequence[Layer], key: KeyPath) -> Layer:
    """Returns the last of the `layers` that define the longest prefix of `key`."""
    return max(reversed(layers), key=lambda layer: get_matched_depth(layer.table, key))


@contextmanager
def attribute_errors_to(layers: Sequence[Layer]) -> Iterator[None]:
    """Attributes each `InvalidValueError` in the block to the line of the last of `layers` that defines its key."""
    try:
        yield
    except InvalidValueError as error:
        key = error.key
        layer = find_defining_layer(layers, key)
        hint = format_misplaced_key_hint(key[-1], SceneConfig) if key[-2:-1] == ("properties",) and layer.source else ""
        raise ShaderproofError(
            Diagnostic(f"{error}{hint or _format_path_hint(layer, key)}", layer.locate_key(key))
        ) from None


def _format_path_hint(layer: Layer, key: KeyPath) -> str:
    """Returns a hint if the path at `key` is relative to an ancestor directory, such as the Unity project root."""
    value: Any = layer.table
    for part in key[: get_matched_depth(layer.table, key)]:
        value = value[str(part) if isinstance(value, dict) else part]
    if layer.source and isinstance(value, str):
        for depth, directory in enumerate((layer.directory, *layer.directory.parents)):
            if is_readable(directory / value) and os.path.isfile(redirect_path(directory / value)):
                return f'; paths start at this file\'s directory, so write "{"../" * depth}{value}"' if depth else ""
    return ""
