"""Flattens Unity's YAML to named values, and compares the import settings in two versions of a `.meta` file."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator

from shaderproof.diagnostics import Source
from shaderproof.runner.baseline.file_digests import IGNORED_FIELDS
from shaderproof.runner.causes.formats.asset_names import AssetId, AssetNames
from shaderproof.runner.causes.formats.values import (
    Value,
    Values,
    compare_values,
    format_enum,
    format_field_name,
    format_number,
)
from shaderproof.runner.causes.results import ValueChange
from shaderproof.unity.serialization.unity_yaml import YamlNode, parse_yaml

_IGNORED_FIELDS = frozenset(
    (
        *IGNORED_FIELDS,
        *("fileFormatVersion", "timeCreated", "licenseType", "labels", "userData", "spriteID", "AssetOrigin"),
        *("assetBundleName", "assetBundleVariant", "fileIDToRecycleName", "m_IndirectSpecularColor"),
    )
)
_COMPONENT_NAMES = frozenset("xyzwrgba")
_DECIMAL = re.compile(r"-?\d{1,40}\.\d+(?:e[+-]?\d+)?|-?\d{1,40}e[+-]\d+|-0")
# A newer version of Unity adds its new fields, most of which have one of these values.
_EMPTY_CONTENTS = ("", "0", "(0, 0)", "(0, 0, 0)", "(0, 0, 0, 0)", AssetId("", 0))

type LocalNamer = Callable[[int], str]
"""Returns the name of the object with a file ID in the same file."""


def compare_import_settings(old: Source, new: Source, names: AssetNames) -> Iterator[ValueChange]:
    return compare_serialized_values(_read_import_settings(old), _read_import_settings(new), names)


def _read_import_settings(source: Source) -> Values:
    root = parse_yaml(source.full_span)
    fields = [field for node in root for field in (node if node.key.endswith("Importer") else [node])]
    return flatten_fields("", fields, str)


def compare_serialized_values(old: Values, new: Values, names: AssetNames) -> Iterator[ValueChange]:
    """Yields the changes from `old` to `new`, except the addition or removal of an empty field."""

    def remove_empty_values(values: Values, others: Values) -> Values:
        return {key: value for key, value in values.items() if key in others or value.content not in _EMPTY_CONTENTS}

    return compare_values(remove_empty_values(old, new), remove_empty_values(new, old), names)


def flatten_fields(owner: str, fields: Iterable[YamlNode], get_local_name: LocalNamer) -> Values:
    """Returns the scalars, vectors and references in `fields`, by their path."""
    values: dict[Hashable, Value] = {}

    def visit_node(node: YamlNode, name: str) -> None:
        if node.key in _IGNORED_FIELDS:
            return
        if node["fileID"]:
            file_id, guid, _ = node.to_reference()
            content = get_local_name(file_id) if file_id and not guid else AssetId(guid, file_id)
            values[name] = Value(owner, name, content, lambda: node.span, AssetId(guid, file_id))
        elif not node.children:
            values[name] = Value(owner, name, format_enum(node.key, format_scalar(node.text)), lambda: node.span)
        elif all(child.key in _COMPONENT_NAMES and not child.children for child in node):
            components = ", ".join(format_scalar(child.text) for child in node)
            values[name] = Value(owner, name, f"({components})", lambda: node.span)
        else:
            for index, child in enumerate(node):
                visit_node(child, name + _format_path_part(child, index))

    for field in fields:
        visit_node(field, format_field_name(field.key))
    return values


def _format_path_part(node: YamlNode, index: int) -> str:
    """Returns the part of a value's path for `node`. An element that has a name does not depend on its `index`."""
    if node.key:
        return f".{format_field_name(node.key)}"
    is_shader_property = len(node.children) == 1 and node.children[0].key.startswith("_")
    return "" if is_shader_property else f"[{node['buildTarget'].text or index}]"


def format_scalar(text: str) -> str:
    return format_number(float(text)) if _DECIMAL.fullmatch(text) else text
