"""Compares two versions of a Shader Graph. The layout, the notes and the unconnected nodes are ignored."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from shaderproof.analysis.digests.graphs import (
    compute_nodes_digest,
    compute_settings_digest,
    describe_nodes,
    select_functional_fields,
)
from shaderproof.diagnostics import Source
from shaderproof.runner.causes.formats.asset_names import AssetId, AssetNames
from shaderproof.runner.causes.formats.values import (
    Value,
    Values,
    compare_values,
    format_enum,
    format_field_name,
    format_number,
    format_vector,
    locate_texts,
)
from shaderproof.runner.causes.results import OBJECT_ADDED, OBJECT_REMOVED, ValueChange
from shaderproof.unity.shaders.codegen.shader_graph.model import Fields, Graph, Keyword, Node, Property, SlotReference
from shaderproof.unity.shaders.codegen.shader_graph.reader import parse_graph
from shaderproof.unity.shaders.codegen.shader_graph.slots import parse_asset_reference, parse_components
from shaderproof.unity.shaders.codegen.shader_graph.structure import get_node_title, is_output_node

# The fields that identify an object or repeat its name, and those that the editor derives from others.
_SKIPPED_FIELDS = frozenset(
    (
        "m_Type",
        "m_Id",
        "m_SlotType",
        "m_DefaultValue",
        "m_ShaderOutputName",
        "m_StageCapability",
        "m_PropertyGuids",
        "m_RangeValues",
    )
)
_EMPTY_CONTENTS = ("0", "false", "", AssetId("", 0))
_MAX_DEPTH = 8


def compare_graphs(old_source: Source, new_source: Source, names: AssetNames) -> Iterator[ValueChange]:
    old, new = parse_graph(old_source), parse_graph(new_source)
    # A newer version of Shader Graph may save the same graph with other object IDs.
    if all(digest(old) == digest(new) for digest in (compute_settings_digest, compute_nodes_digest)):
        return
    old_objects, new_objects = _read_objects(old), _read_objects(new)
    for key in {**new_objects, **old_objects}:
        old_values, new_values = old_objects.get(key), new_objects.get(key)
        if old_values is None:
            header = new_objects[key][""]
            span = header.locate() if header.locate else None
            yield ValueChange(header.owner, header.name, None, OBJECT_ADDED, span.line if span else None)
        elif new_values is None:
            yield ValueChange(old_values[""].owner, old_values[""].name, OBJECT_REMOVED, None)
        else:
            yield from compare_values(_fill_values(old_values, new_values), _fill_values(new_values, old_values), names)


def _fill_values(values: Values, others: Values) -> Values:
    """Returns `values` with the empty ones among `others` that it is missing, which a newer version adds."""
    return {**{key: value for key, value in others.items() if value.content in _EMPTY_CONTENTS}, **values}


def _read_objects(graph: Graph) -> dict[str, Values]:
    """Returns the values of each target, blackboard item and connected node by ID. The key "" has its kind."""
    precision = Value("Graph", "Precision", str(graph.precision or "switchable"))
    objects: dict[str, Values] = {"": {"": precision}}
    for target in graph.targets:
        owner = format_field_name(target.type)
        values = _read_fields(graph, owner, "Target", target.fields, is_located=False)
        values["material"] = Value(owner, "Material", format_field_name(target.sub_target.removesuffix("SubTarget")))
        objects[target.type] = values
    items: list[Property | Keyword] = [*graph.properties.values(), *graph.keywords.values()]
    for item in items:
        kind = "Property" if isinstance(item, Property) else "Keyword"
        values = _read_fields(graph, item.name, kind, item.fields)
        values["reference"] = Value(item.name, "Reference", item.reference_name, values[""].locate)
        objects[item.id] = values
    for dropdown in graph.dropdowns.values():
        entries = ", ".join(entry.name for entry in dropdown.entries)
        objects[dropdown.id] = {
            "": Value(dropdown.name, "Dropdown", entries),
            "default": Value(dropdown.name, "Default", str(dropdown.default_index)),
        }
    for node, _, inputs in describe_nodes(graph):
        objects[node.id] = _read_node(graph, node, dict(inputs))
    return objects


def _format_node(graph: Graph, node: Node) -> str:
    title, group = get_node_title(graph, node), graph.group_titles.get(node.group_id)
    return f"{group}/{title}" if group else title


def _read_node(graph: Graph, node: Node, inputs: dict[int, SlotReference]) -> Values:
    owner = _format_node(graph, node)
    values = _read_fields(graph, owner, "Output" if is_output_node(node) else "Node", node.fields)
    for slot_id, slot in node.slots.items():
        name = "Input" if slot.name == owner else slot.name
        if connection := inputs.get(slot_id):
            source = graph.nodes[connection.node_id]
            output = source.slots[connection.slot_id].name
            title = _format_node(graph, source)
            text = title if output in ("Out", title) else f"{title}.{output}"
            locate = partial(locate_texts, graph.source, "Edges", connection.node_id)
            values[slot_id] = Value(owner, name, text, locate, connection)
        elif not slot.is_output:
            slot_values = _read_fields(graph, owner, "", slot.fields)
            del slot_values[""]
            if default := slot_values.pop("m_Value", None) or next(iter(slot_values.values()), None):
                # A dynamic slot stores a matrix, of which a vector uses the first row.
                content = format_vector(slot.value[:4]) if slot.type == "Dynamic" else default.content
                values[slot_id] = Value(owner, name, content, default.locate)
            for key, value in slot_values.items():
                if value is not default:
                    values[slot_id, key] = value._replace(name=f"{name} {value.name}")
    return values


def _read_fields(
    graph: Graph, owner: str, kind: str, fields: Fields, *, is_located: bool = True
) -> dict[Hashable, Value]:
    """Returns the values in `fields` by path. If `is_located`, their lines follow the line of the object's ID."""
    object_id = fields.get("m_ObjectId") or fields.get("m_GuidSerialized")
    id_text = f'"m_ObjectId": "{object_id}"' if "m_ObjectId" in fields else str(object_id)
    locate = partial(locate_texts, graph.source, id_text if is_located else "")
    values: dict[Hashable, Value] = {"": Value(owner, kind, kind, locate)}
    for field, value in select_functional_fields(fields).items():
        if field not in _SKIPPED_FIELDS and "Version" not in field:
            label = "Default" if field == "m_Value" and kind in ("Property", "Keyword") else format_field_name(field)
            for suffix, content in _flatten_json(field, value, 0):
                values[field + suffix] = Value(owner, label + suffix, content, partial(locate, f'"{field}"'))
    return values


def _flatten_json(field: str, value: Any, depth: int) -> Iterator[tuple[str, str | AssetId]]:
    """Yields the path and content of each scalar, vector and asset reference in `value`."""
    if isinstance(value, dict) and value.keys() & {"x", "r", "e00"}:
        yield "", format_vector(parse_components(value))
    elif isinstance(value, dict | list) and depth < _MAX_DEPTH:
        for key, item in select_functional_fields(value).items() if isinstance(value, dict) else enumerate(value):
            part = f"[{key}]" if isinstance(key, int) else f".{format_field_name(key)}"
            for suffix, content in _flatten_json(str(key), item, depth + 1):
                yield ("" if str(key).startswith("m_Serialized") else part) + suffix, content
    elif isinstance(value, str):
        yield "", _parse_string(field, value)
    else:
        yield "", format_enum(field, format_number(value) if isinstance(value, float) else json.dumps(value))


def _parse_string(field: str, text: str) -> str | AssetId:
    if field == "m_FunctionSource":
        return AssetId(text, 0)
    if field.startswith("m_Serialized"):
        with suppress(ValueError):
            guid, file_id = parse_asset_reference(text)
            return AssetId(guid, file_id) if guid else AssetId("", 0)
    return text.replace("\r\n", "\n")
