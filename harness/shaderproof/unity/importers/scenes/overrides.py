"""Reads the property overrides of a prefab instance, and applies them to the fields of its objects."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from shaderproof.diagnostics import Span
from shaderproof.unity.serialization.documents import Document, find_field, list_file_ids, parse_flow_mapping
from shaderproof.unity.serialization.unity_yaml import MAX_DEPTH, YamlNode, parse_yaml

MAX_ARRAY_SIZE = 65_536

_ENTRY_START = "\n    - target: "
_ENTRY = re.compile(
    r"\n    - target: \{fileID: (-?\d{1,20})[^{}]*\}\n"
    r"      propertyPath: ([\w .\[\]]+)\n"
    r"      value: ?(-?\w[\w .()+-]*|)\n"
    r"      objectReference: \{([^{}]*)\}"
)
"""An entry of `m_Modifications` with plain scalars. Matching it is ten times faster than parsing YAML."""

_ELEMENT = re.compile(r"data\[(\d{1,9})\]")


class Override(NamedTuple):
    """A new `value` for the property at `path`, such as `m_Materials.Array.data[0]`, of the object `target_id`."""

    target_id: int
    path: str
    value: str
    reference: str  # the entries of the `objectReference` flow mapping
    span: Span

    @property
    def is_array_size(self) -> bool:
        return self.path.endswith(".Array.size")


class Modification(NamedTuple):
    """The `m_Modification` field of a prefab instance."""

    overrides: Sequence[Override]
    parent_id: int  # of a transform in the instance's file, or 0
    removed_ids: Sequence[int]  # of the prefab's components and GameObjects


def read_modification(instance: Document) -> Modification:
    """Returns the `m_Modification` field of `instance`. Overrides of array sizes precede the other overrides."""
    if (span := find_field(instance.span, "m_Modification")) is None:
        return Modification((), 0, ())
    entries = find_field(span, "m_Modifications", 4)
    parent_ids, component_ids, object_ids = (
        list_file_ids(find_field(span, name, 4))
        for name in ("m_TransformParent", "m_RemovedComponents", "m_RemovedGameObjects")
    )
    overrides = sorted(_parse_overrides(entries), key=lambda override: not override.is_array_size) if entries else ()
    return Modification(overrides, next(iter(parent_ids), 0), component_ids + object_ids)


def _parse_overrides(entries: Span) -> Iterator[Override]:
    source, end = entries.source, entries.end
    start = source.text.find(_ENTRY_START, entries.start, end)
    while 0 <= start < end:
        if (entry_end := source.text.find(_ENTRY_START, start + 1, end)) < 0:
            entry_end = end
        if match := _ENTRY.fullmatch(source.text, start, entry_end):
            yield Override(int(match[1]), match[2], match[3], match[4], Span(source, *match.span(2)))
        else:
            yield from map(_convert_entry, parse_yaml(Span(source, start, entry_end)))
        start = entry_end


def _convert_entry(entry: YamlNode) -> Override:
    path, reference = entry.get_required_child("propertyPath"), entry["objectReference"].to_reference()
    entries = f"fileID: {reference.file_id}, guid: {reference.guid}"
    return Override(entry["target"].to_reference().file_id, path.text, entry["value"].text, entries, path.span)


def apply_override(field: YamlNode, override: Override) -> YamlNode:
    """Returns a copy of the top-level `field` with `override` applied."""
    # The property's type is unknown, so the node is both the scalar and the reference.
    value = replace(parse_flow_mapping(override.reference, override.span), text=override.value)
    keys = override.path.split(".")[1:]
    if len(keys) > MAX_DEPTH:
        raise value.create_error(f"a property path may have at most {MAX_DEPTH} parts")
    return _replace_descendant(field, keys, value)


def _replace_descendant(node: YamlNode, keys: Sequence[str], value: YamlNode) -> YamlNode:
    """Returns a copy of `node` in which `value` is at the property path `keys`."""
    children = list(node)
    match keys:
        case []:
            return replace(value, key=node.key)
        case ["Array", "size"]:
            if not 0 <= (size := value.to_int()) <= MAX_ARRAY_SIZE:
                raise value.create_error(f"the size of an array must be from 0 to {MAX_ARRAY_SIZE:,}, not {size}")
            filler = children[-1] if children else YamlNode(value.span, is_present=False)
            children = (children + [filler] * size)[:size]
        case ["Array", element, *rest] if match := _ELEMENT.fullmatch(element):
            if (index := int(match[1])) < len(children):  # Unity ignores the override of a removed element
                children[index] = _replace_descendant(children[index], rest, value)
        case [key, *rest]:
            children = [child for child in children if child.key != key]
            children.append(_replace_descendant(node[key], rest, value))
    return replace(node, children=children, is_present=True)
