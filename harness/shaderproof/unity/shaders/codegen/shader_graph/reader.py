"""Reads a `.shadergraph` or `.shadersubgraph` file in either format.

Multi-JSON, from Shader Graph 10, is a sequence of JSON objects that refer to each other by `m_ObjectId`. Single JSON is
one object, in which each node, slot, edge and property is a string of JSON.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source, Span
from shaderproof.unity.shaders.codegen.shader_graph.blackboard import (
    get_object,
    get_version,
    list_objects,
    parse_dropdown,
    parse_keyword,
    parse_property,
)
from shaderproof.unity.shaders.codegen.shader_graph.model import (
    Edge,
    Fields,
    Graph,
    Node,
    Precision,
    SlotReference,
    Target,
)
from shaderproof.unity.shaders.codegen.shader_graph.slots import get_field, get_title, parse_slot

MAX_NODES = 10_000  # in one file

_DECODER = json.JSONDecoder(strict=False)
_WHITESPACE = re.compile(r"\s*")
_TYPE_FIELD = re.compile(r'"(?:m_Type|fullName)": *"[^"\n]*"')
_GRAPH_PRECISIONS = {0: Precision.FLOAT, 1: None, 2: Precision.HALF}


class _Object(NamedTuple):
    """A serialized object. `type` is its class name without the namespace, and `span` is the location of that name."""

    type: str
    fields: Fields
    span: Span


def parse_graph(source: Source) -> Graph:
    """Returns the graph in `source`. Raises ShaderproofError, with the location, if the file is invalid."""
    objects = list(_decode_objects(source))
    if not objects:
        raise ShaderproofError(Diagnostic("the graph file is empty", source.full_span))
    root = objects[0]
    with report_invalid_fields(root.span):
        if root.type == "GraphData":
            return _MultiJsonReader(objects).read_graph()
        if "m_SerializableNodes" in root.fields:
            return _SingleJsonReader(root).read_graph()
    raise ShaderproofError(Diagnostic("this is not a graph: its first JSON object has no list of nodes", root.span))


@contextmanager
def report_invalid_fields(span: Span | None) -> Iterator[None]:
    """Converts the error for a malformed field in the `with` block to a ShaderproofError at `span`."""
    try:
        yield
    except (ValueError, OverflowError, RecursionError) as error:
        raise ShaderproofError(Diagnostic(f"this object is malformed: {error}", span)) from None


def _decode_objects(source: Source) -> Iterator[_Object]:
    text, start = source.text, 0
    while (whitespace := _WHITESPACE.match(text, start)) and (start := whitespace.end()) < len(text):
        first_character = Span(source, start, start + 1)
        with report_invalid_fields(first_character):
            try:
                fields, end = _DECODER.raw_decode(text, start)
            except json.JSONDecodeError as error:
                raise ShaderproofError(_diagnose_syntax_error(source, error)) from None
            if not isinstance(fields, dict):
                raise ValueError("expected a JSON object")
            class_name = get_field(fields, "m_Type", "")
        match = _TYPE_FIELD.search(text, start, end) if class_name else None
        yield _Object(class_name.rpartition(".")[2], fields, Span(source, *match.span()) if match else first_character)
        start = end


def _diagnose_syntax_error(source: Source, error: json.JSONDecodeError) -> Diagnostic:
    if marker := source.find_conflict_marker():
        return Diagnostic("the graph has an unresolved merge conflict", marker)
    length = len(source.text.rstrip())
    if error.msg.startswith("Unterminated") or re.fullmatch(r"[\w.+\\-]*", source.text[error.pos : length]):
        return Diagnostic("the graph is truncated: its JSON ends unexpectedly", Span(source, length - 1, length))
    return Diagnostic(f"the graph has invalid JSON: {error.msg}", Span(source, error.pos, error.pos + 1))


def _parse_each[T](objects: list[_Object], parse: Callable[[_Object], T]) -> list[T]:
    results = []
    for item in objects:
        with report_invalid_fields(item.span):
            results.append(parse(item))
    return results


class _Reader:
    """The part of reading a graph that both formats share. A subclass locates the objects."""

    id_field: str
    slots_field: str
    nodes_field: str
    properties_field: str
    keywords_field: str

    def __init__(self, root: _Object) -> None:
        self._root, self._source = root, root.span.source

    def list_children(self, parent: _Object, name: str) -> list[_Object]:
        """Returns the objects in the list field `name` of `parent`."""
        raise NotImplementedError

    def list_edges(self) -> list[Edge]:
        raise NotImplementedError

    def list_groups(self) -> list[Fields]:
        raise NotImplementedError

    def list_targets(self) -> list[Target]:
        return []

    def read_graph(self) -> Graph:
        root = self._root
        node_objects = self.list_children(root, self.nodes_field)
        if len(node_objects) > MAX_NODES:
            message = f"the graph has {len(node_objects):,} nodes, and the limit is {MAX_NODES:,}"
            raise ShaderproofError(Diagnostic(message, root.span))
        nodes = {node.id: node for node in _parse_each(node_objects, self._parse_node)}
        properties = _parse_each(self.list_children(root, self.properties_field), lambda item: parse_property(*item))
        keywords = _parse_each(
            self.list_children(root, self.keywords_field), lambda item: parse_keyword(item.fields, item.span)
        )
        dropdowns = _parse_each(
            self.list_children(root, "m_Dropdowns"), lambda item: parse_dropdown(item.fields, item.span)
        )
        edges = tuple(self.list_edges())
        for edge in edges:
            self._check_edge(edge, nodes)
        return Graph(
            source=self._source,
            nodes=nodes,
            edges=edges,
            properties={item.id: item for item in properties},
            keywords={item.id: item for item in keywords},
            dropdowns={item.id: item for item in dropdowns},
            precision=self._parse_precision(),
            targets=tuple(self.list_targets()),
            group_titles={
                get_field(group, self.id_field, ""): get_title(group, "m_Title") for group in self.list_groups()
            },
            fields=root.fields,
        )

    def _parse_node(self, item: _Object) -> Node:
        slots = _parse_each(self.list_children(item, self.slots_field), lambda slot: parse_slot(slot.type, slot.fields))
        rectangle = get_object(get_object(item.fields, "m_DrawState"), "m_Position")
        return Node(
            id=get_field(item.fields, self.id_field, ""),
            type=item.type,
            name=get_title(item.fields, "m_Name"),
            slots={slot.id: slot for slot in slots},
            version=get_version(item.fields),
            position=(get_field(rectangle, "x", 0.0), get_field(rectangle, "y", 0.0)),
            group_id=get_field(get_object(item.fields, "m_Group"), "m_Id", "")
            or get_field(item.fields, "m_GroupGuidSerialized", ""),
            fields=item.fields,
            span=item.span,
        )

    def _parse_precision(self) -> Precision | None:
        fields = self._root.fields
        if "m_GraphPrecision" in fields:
            return _GRAPH_PRECISIONS.get(get_field(fields, "m_GraphPrecision", 0), Precision.FLOAT)
        return Precision.HALF if get_field(fields, "m_ConcretePrecision", 0) == 1 else Precision.FLOAT

    def _check_edge(self, edge: Edge, nodes: Mapping[str, Node]) -> None:
        for end, other_end in (edge, edge[::-1]):
            if end.node_id not in nodes:
                other = nodes.get(other_end.node_id)
                subject = f"an edge of the node '{other.name}'" if other else "an edge"
                if other and other_end.slot_id in other.slots:
                    subject = f"the edge at the slot '{other.slots[other_end.slot_id].name}' of the node '{other.name}'"
                message = f"{subject} is dangling: the graph has no node with the ID '{end.node_id}'"
                raise ShaderproofError(Diagnostic(message, self._locate_text(end.node_id)))
            if end.slot_id not in (node := nodes[end.node_id]).slots:
                message = f"an edge is dangling: the node '{node.name}' has no slot with the ID {end.slot_id}"
                raise ShaderproofError(Diagnostic(message, node.span))

    def _locate_text(self, text: str) -> Span:
        start = self._source.text.find(text)
        return Span(self._source, start, start + len(text)) if start > 0 else self._root.span


class _MultiJsonReader(_Reader):
    id_field, slots_field, nodes_field = "m_ObjectId", "m_Slots", "m_Nodes"
    properties_field, keywords_field = "m_Properties", "m_Keywords"

    def __init__(self, objects: list[_Object]) -> None:
        super().__init__(objects[0])
        self._objects = dict(_parse_each(objects, lambda item: (get_field(item.fields, "m_ObjectId", ""), item)))

    def list_children(self, parent: _Object, name: str) -> list[_Object]:
        return [self._resolve_object(reference) for reference in list_objects(parent.fields, name)]

    def list_edges(self) -> list[Edge]:
        def parse_end(end: Fields) -> SlotReference:
            return SlotReference(get_field(get_object(end, "m_Node"), "m_Id", ""), get_field(end, "m_SlotId", 0))

        return [
            Edge(parse_end(get_object(edge, "m_OutputSlot")), parse_end(get_object(edge, "m_InputSlot")))
            for edge in list_objects(self._root.fields, "m_Edges")
        ]

    def list_groups(self) -> list[Fields]:
        return [item.fields for item in self._objects.values() if item.type == "GroupData"]

    def list_targets(self) -> list[Target]:
        return _parse_each(self.list_children(self._root, "m_ActiveTargets"), self._parse_target)

    def _parse_target(self, item: _Object) -> Target:
        if not (reference := get_object(item.fields, "m_ActiveSubTarget")):
            return Target(item.type, "", item.span, fields=item.fields)
        sub_target = self._resolve_object(reference)
        data_objects = [*self.list_children(item, "m_Datas"), *self.list_children(self._root, "m_SubDatas")]
        kind = sub_target.type.removeprefix(item.type.removesuffix("Target")).removesuffix("SubTarget")
        owners = [item, sub_target, *(data for data in data_objects if data.type == f"{kind}Data")]
        fields = {name: value for owner in owners for name, value in owner.fields.items()}
        return Target(item.type, sub_target.type, item.span, get_version(sub_target.fields), fields)

    def _resolve_object(self, reference: Fields) -> _Object:
        object_id = get_field(reference, "m_Id", "")
        if object_id not in self._objects:
            message = f"the graph has no object with the ID '{object_id}'; the file is truncated or incorrectly merged"
            raise ShaderproofError(Diagnostic(message, self._locate_text(object_id)))
        return self._objects[object_id]


class _SingleJsonReader(_Reader):
    id_field, slots_field, nodes_field = "m_GuidSerialized", "m_SerializableSlots", "m_SerializableNodes"
    properties_field, keywords_field = "m_SerializedProperties", "m_SerializedKeywords"

    def list_children(self, parent: _Object, name: str) -> list[_Object]:
        # Only the root's children have locations: the others are inside a string.
        text, children = self._source.text, []
        matches = _TYPE_FIELD.finditer(text, text.find(f'"{name}"')) if parent is self._root else iter(())
        for element in list_objects(parent.fields, name):
            span = Span(self._source, *match.span()) if (match := next(matches, None)) else parent.span
            with report_invalid_fields(span):
                class_name = get_field(get_object(element, "typeInfo"), "fullName", "")
                fields = _DECODER.decode(get_field(element, "JSONnodeData", ""))
                if not isinstance(fields, dict):
                    raise ValueError("expected a JSON object in JSONnodeData")
            children.append(_Object(class_name.rpartition(".")[2], fields, span))
        return children

    def list_groups(self) -> list[Fields]:
        return list_objects(self._root.fields, "m_Groups")

    def list_edges(self) -> list[Edge]:
        def parse_end(edge: _Object, name: str) -> SlotReference:
            end = get_object(edge.fields, name)
            return SlotReference(get_field(end, "m_NodeGUIDSerialized", ""), get_field(end, "m_SlotId", 0))

        return _parse_each(
            self.list_children(self._root, "m_SerializableEdges"),
            lambda edge: Edge(parse_end(edge, "m_OutputSlot"), parse_end(edge, "m_InputSlot")),
        )
