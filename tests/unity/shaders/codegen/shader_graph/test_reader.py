"""Tests reading both graph formats, and the errors for invalid files."""

import json
import random

import pytest

from shader_graphs import GraphBuilder, Port, SlotSpec
from shaderproof.diagnostics import ShaderproofError, Source
from shaderproof.unity.shaders.catalog import load_shader
from shaderproof.unity.shaders.codegen.shader_graph import reader


def build_graph():
    graph = GraphBuilder()
    tint = graph.read_property(graph.add_property("Color", "_Tint", (1, 0.5, 0, 1)))
    product = graph.add_node("Add", {0: tint, 1: (0.5, 0.25, 1, 1)})
    graph.add_node("UnlitMaster", {0: SlotSpec("ColorRGB", product[2], "Color"), 7: SlotSpec("Vector1", 1.0)})
    return graph


def parse_text(text):
    return reader.parse_graph(Source("Test.shadergraph", text))


def get_error(text):
    with pytest.raises(ShaderproofError) as error:
        parse_text(text)
    return error.value.diagnostics[0]


FORMATS = pytest.mark.parametrize("format_graph", [GraphBuilder.format_text, GraphBuilder.format_single_json])


@FORMATS
def test_format_is_read_with_the_location_of_each_object(format_graph):
    graph = parse_text(format_graph(build_graph()))
    source, add, master = graph.nodes.values()
    assert [(edge.source.node_id, edge.target) for edge in graph.edges] == [
        (source.id, (add.id, 0)),
        (add.id, (master.id, 0)),
    ]
    assert add.slots[1].value == (0.5, 0.25, 1, 1)
    [tint] = graph.properties.values()
    assert tint.reference_name == "_Tint"
    for item in (tint, source, add, master):
        assert item.type in item.span.line_text


def test_property_without_stored_name_has_the_name_that_unity_derives_from_its_guid():
    graph = GraphBuilder()
    graph.add_property("Color", "", m_Guid={"m_GuidSerialized": "98a672ba-9f07-421c-a7b1-076b75d22df1"})
    [color] = parse_text(graph.format_single_json()).properties.values()
    assert color.reference_name == "Color_4E41578"


@FORMATS
def test_merge_conflict_is_reported_at_its_marker(format_graph):
    lines = format_graph(build_graph()).splitlines()
    error = get_error("\n".join([*lines[:4], "<<<<<<< HEAD", lines[4], "=======", ">>>>>>> topic", *lines[5:]]))
    assert (error.message, error.span.line) == ("the graph has an unresolved merge conflict", 5)


@FORMATS
def test_truncated_file_is_reported(format_graph):
    text = format_graph(build_graph()).rstrip()
    for length in random.Random(0).sample(range(1, len(text)), 200):
        assert "truncated" in get_error(text[:length]).message, length


@FORMATS
@pytest.mark.parametrize(("node_id", "expected"), [("missing", "no node with the ID"), (None, "no slot with the ID")])
def test_dangling_edge_is_reported(format_graph, node_id, expected):
    graph = build_graph()
    output = graph.add_node("Time")[0]
    graph.add_edge(output, Port(node_id or output.node_id, 77))
    message = get_error(format_graph(graph)).message
    assert "dangling" in message
    assert "'Time'" in message
    assert expected in message


@pytest.mark.parametrize(
    ("text", "expected"),
    [("", "empty"), ("{}", "not a graph"), ("[]", "expected a JSON object"), ("{,}", "invalid JSON")],
)
def test_file_without_graph_is_reported(text, expected):
    assert expected in get_error(text).message


def test_deeply_nested_json_is_reported():
    assert get_error('{"a":' * 500_000).span.line == 1


def test_line_breaks_in_titles_become_spaces():
    graph = GraphBuilder()
    graph.add_property("Vector1", "_Gain", m_Name="Rim\r\ngain")
    graph.add_node("Add", {0: SlotSpec("Vector1", 1.0, "In\nA")}, m_Name="My\nnode")
    parsed = parse_text(graph.format_text())
    [node], [item] = parsed.nodes.values(), parsed.properties.values()
    assert (item.name, node.name, node.slots[0].name) == ("Rim gain", "My node", "In A")


def test_node_count_is_limited(monkeypatch):
    monkeypatch.setattr(reader, "MAX_NODES", 2)
    assert get_error(build_graph().format_text()).message == "the graph has 3 nodes, and the limit is 2"


def test_field_of_any_type_loads_or_raises_a_located_error(tmp_path):
    graph = GraphBuilder()
    gain = graph.read_property(graph.add_property("Vector1", "_Gain", 1.0, m_FloatType=2))
    graph.add_property("Texture2D", "_Map", {"m_SerializedTexture": ""}, m_DefaultType=3)
    graph.add_keyword("_MODE", ("A", "B"))
    graph.add_block("SurfaceDescription.Alpha", graph.add_node("Add", {0: gain, 1: 0.5})[2])
    graph.add_target("Universal", "UniversalUnlit", m_SurfaceType=1, m_AlphaMode=0, m_ZTestMode=4)
    lines, generator = graph.format_text(indent=None).split("\n\n"), random.Random(0)
    values = [None, True, -1, 99, 1e999, "", '"\n', [], [1], [{}], {}, {"m_Id": 1}]
    for index in range(300):
        objects = list(map(json.loads, lines))
        fields = generator.choice(objects)
        fields[generator.choice(list(fields))] = generator.choice(values)
        path = tmp_path / f"{index}.shadergraph"
        path.write_text("\n".join(map(json.dumps, objects)))
        try:
            is_handled = bool(load_shader(str(path)).subshaders)
        except ShaderproofError as error:
            is_handled = error.diagnostics[0].apply_source_map().span.source.name == str(path)
        assert is_handled, fields
