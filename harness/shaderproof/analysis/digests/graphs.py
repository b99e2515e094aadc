"""Digests of a graph that ignore its layout, notes, previews, object IDs and unconnected nodes."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from graphlib import TopologicalSorter
from typing import NamedTuple

from shaderproof.analysis.digests.guards import NOT_EXECUTED, Dataflow, FileGuard, Gap
from shaderproof.analysis.digests.hashing import hash_texts
from shaderproof.analysis.digests.tokens import tokenize_span
from shaderproof.analysis.digests.values import Value, apply_operation, pin_value
from shaderproof.diagnostics import Source
from shaderproof.unity.shaders.codegen.shader_graph.model import Fields, Graph, Keyword, Node, Property, SlotReference
from shaderproof.unity.shaders.codegen.shader_graph.nodes.blackboard import get_item_id
from shaderproof.unity.shaders.codegen.shader_graph.structure import (
    REDIRECT_TYPE,
    find_upstream_ids,
    is_output_node,
    list_computing_nodes,
)

_EDITOR_FIELDS = """
    m_DrawState m_Group m_GroupGuidSerialized m_PreviewExpanded m_PreviewMode m_CustomColors m_DismissedVersion synonyms
    m_Name m_DisplayName m_Labels m_RefNameGeneratedByDisplayName m_DefaultRefNameVersion m_UseCustomSlotLabel
    m_CustomSlotLabel m_Hidden m_MaterialNeedsUpdateHash inspectorFoldoutMask m_customAttributes
"""
_IDENTITY_FIELDS = """
    m_ObjectId m_GuidSerialized m_Guid m_Slots m_SerializableSlots m_Property m_PropertyGuidSerialized m_Keyword
    m_KeywordGuidSerialized m_Dropdown m_ActiveSubTarget m_Datas m_OverrideReferenceName m_DefaultReferenceName
"""
_ARITHMETIC_NODES = frozenset(
    f"{name}Node" for name in ("Add", "Subtract", "Multiply", "Divide", "Negate", "OneMinus", "Power", "Lerp")
)
_IGNORED_FIELDS = frozenset(f"{_EDITOR_FIELDS} {_IDENTITY_FIELDS}".split())


class NodeDescription(NamedTuple):
    """A node, the digest of its own settings, and the output slot that is connected to each of its input slots."""

    node: Node
    digest: str
    inputs: list[tuple[int, SlotReference]]


def compute_settings_digest(graph: Graph) -> str:
    """Returns the digest of the targets, the precision and the blackboard of `graph`."""
    targets = (f"{target.type} {target.sub_target} {_format_fields(target.fields)}" for target in graph.targets)
    return hash_texts([str(graph.precision), *sorted(targets), *sorted(_describe_blackboard(graph).values())])


def compute_nodes_digest(graph: Graph) -> str:
    """Returns the digest of the nodes that reach an output of `graph`. Raises ValueError if they form a cycle."""
    digests: dict[str, str] = {}
    for node, digest, inputs in describe_nodes(graph):
        operands = (f"{slot_id} {digests[source.node_id]} {source.slot_id}" for slot_id, source in inputs)
        digests[node.id] = hash_texts([digest, *operands])
    return hash_texts(sorted(digests[node.id] for node in graph.nodes.values() if is_output_node(node)))


def analyze_node_dataflow(graph: Graph, guard: FileGuard) -> Dataflow:
    """Returns the dataflow of the nodes that reach an output of `graph`."""
    values, gaps, executed_lines = dict[str, Value](), list[Gap](), set(guard.executed)
    computing_nodes = set(list_computing_nodes(graph))
    for node, digest, inputs in describe_nodes(graph):
        span, gap = node.span or graph.source.full_span, None
        if node in computing_nodes and span.line not in executed_lines:
            gap = Gap(span, NOT_EXECUTED)
        elif span.line in guard.survivors:
            gap = Gap.from_survivor(span, guard.survivors[span.line])
        is_guarded = node.type in _ARITHMETIC_NODES and span.line in guard.mutated
        operands = [_read_output(graph, source, values) for _, source in inputs]
        name = " ".join([digest, *(str(slot_id) for slot_id, _ in inputs)])
        value = apply_operation(name, operands, is_guarded=is_guarded)
        values[node.id] = pin_value(value) if gap else value
        gaps += filter(None, [gap])
    outputs = (values[node.id].summary for node in graph.nodes.values() if is_output_node(node))
    return Dataflow(hash_texts(sorted(outputs)), gaps)


def _read_output(graph: Graph, output: SlotReference, values: Mapping[str, Value]) -> Value:
    is_only_output = graph.nodes[output.node_id].type in _ARITHMETIC_NODES
    value = values[output.node_id]
    return value if is_only_output else apply_operation(f"slot {output.slot_id}", [value])


def describe_nodes(graph: Graph) -> Iterator[NodeDescription]:
    """Yields the nodes that reach an output of `graph` in topological order, without the redirects."""
    blackboard = _describe_blackboard(graph)
    used_ids = find_upstream_ids(graph, filter(is_output_node, graph.nodes.values()))
    inputs: dict[str, dict[int, SlotReference]] = {node_id: {} for node_id in graph.nodes if node_id in used_ids}
    for source, target in graph.edges:
        if target.node_id in used_ids:
            inputs[target.node_id][target.slot_id] = source
    redirects: dict[str, SlotReference] = {}
    predecessors = {node_id: [source.node_id for source in slots.values()] for node_id, slots in inputs.items()}
    for node_id in TopologicalSorter(predecessors).static_order():
        node = graph.nodes[node_id]
        sources = {slot_id: redirects.get(source.node_id, source) for slot_id, source in inputs[node_id].items()}
        if node.type == REDIRECT_TYPE and sources:
            redirects[node_id] = next(iter(sources.values()))
        else:
            yield NodeDescription(node, _hash_node(graph, node, sources, blackboard), sorted(sources.items()))


def _describe_blackboard(graph: Graph) -> dict[str, str]:
    """Returns the normalized text of each property, keyword and dropdown, by ID."""
    items: list[Property | Keyword] = [*graph.properties.values(), *graph.keywords.values()]
    return {item.id: f"{item.reference_name} {_format_fields(item.fields)}" for item in items} | {
        item.id: json.dumps([item.reference_name, item.entries, item.default_index])
        for item in graph.dropdowns.values()
    }


def _hash_node(graph: Graph, node: Node, sources: Mapping[int, SlotReference], blackboard: Mapping[str, str]) -> str:
    words = [node.type, _format_fields(node.fields)]
    if (kind := node.type.removesuffix("Node")) in ("Property", "Keyword", "Dropdown"):
        words.append(blackboard.get(get_item_id(node, kind), ""))
    if node.type.endswith("MasterNode"):
        words.append(str(graph.fields.get("m_ActiveOutputNodeGuidSerialized") == node.id))
    for slot_id, slot in sorted(node.slots.items()):
        if not slot.is_output and slot_id not in sources:
            fields = {name: slot.fields[name] for name in slot.fields.keys() - {"m_DefaultValue", "m_ShaderOutputName"}}
            words.append(_format_fields(fields))
        if node.type in ("CustomFunctionNode", "SubGraphOutputNode"):  # the user declares their slots
            words.append(f"{list(node.slots).index(slot_id)} {slot.identifier} {slot.fields.get('m_Type')}")
    return hash_texts(words)


def select_functional_fields(fields: Fields) -> Fields:
    """Returns `fields` without those that only identify the object, or that only the editor reads."""
    return {name: value for name, value in fields.items() if name not in _IGNORED_FIELDS}


def _format_fields(fields: Fields) -> str:
    """Returns the functional `fields` as text. A newer Unity adds fields, most of which are false, zero or empty."""
    functional = {name: value for name, value in select_functional_fields(fields).items() if value}
    if isinstance(body := functional.get("m_FunctionBody"), str):
        source = Source("", body.replace("\r\n", "\n"))
        functional["m_FunctionBody"] = [token.text for token in tokenize_span(source.full_span, {})]
    # Versions of Unity differ in the last digits that they write for the same single-precision value.
    return json.dumps(json.loads(json.dumps(functional), parse_float=_round_number), sort_keys=True)


def _round_number(text: str) -> float:
    return float(f"{float(text):.6g}")
