"""Compares the keys in two versions of a case file or a settings file."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from shaderproof.diagnostics import Source
from shaderproof.runner.causes.formats.asset_names import AssetNames
from shaderproof.runner.causes.formats.values import Value, Values, compare_values
from shaderproof.runner.causes.results import ValueChange
from shaderproof.util.validation import KeyPath, format_key_path, locate_key, parse_toml


def compare_toml_keys(old: Source, new: Source, names: AssetNames) -> Iterator[ValueChange]:
    return compare_values(_read_values(old), _read_values(new), names)


def _read_values(source: Source) -> Values:
    prefix = ("tool", "shaderproof") if Path(source.name).name == "pyproject.toml" else ()
    values: dict[Hashable, Value] = {}
    for key, value in _flatten_tables((), parse_toml(source)):
        if key[: len(prefix)] == prefix:
            text = json.dumps(value, ensure_ascii=False, default=str)
            identity = json.dumps(json.loads(text, parse_int=float))  # 1 equals 1.0
            name = format_key_path(key[len(prefix) :])
            values[key] = Value("", name, text, partial(locate_key, source, key), identity)
    return values


def _flatten_tables(key: KeyPath, value: Any) -> Iterator[tuple[KeyPath, Any]]:
    if isinstance(value, dict) and (value or not key):
        for name, item in value.items():
            yield from _flatten_tables((*key, name), item)
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        for index, item in enumerate(value):
            yield from _flatten_tables((*key, index), item)
    else:
        yield key, value
