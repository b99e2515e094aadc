"""Tests the description of a change to each file format."""

import hashlib
import io
import random

import PIL.Image
import pytest

from shader_graphs import GraphBuilder, SlotSpec, format_asset_reference
from shaderproof.runner.causes.descriptions import MAX_DIFF_LINES, MAX_VALUES, ChangeDescriber, ChangedFile
from shaderproof.runner.causes.results import ChangeStatus, Hunk
from unity_projects import (
    UnityProjectBuilder,
    compute_guid,
    encode_image,
    format_builtin_reference,
    format_material,
    format_reference,
)
from unity_scenes import NULL, SceneBuilder, format_script

STANDARD = format_builtin_reference(46)
LIGHTING = """\
// Diffuse lighting.
#define WRAP(x) \\
    ((x) * 0.5 \\
     + 0.5)

half Lambert(half3 n, half3 l)
{
    half d = dot(n, l);
    return max(d, 0.0);
}
"""


@pytest.fixture
def project(tmp_path):
    return UnityProjectBuilder(tmp_path)


@pytest.fixture
def describe(project):
    def describe_change(path, old, new, *other_files):
        old, new = (text.encode() if isinstance(text, str) else text for text in (old, new))
        return ChangeDescriber(project.root, other_files).describe_file(ChangedFile(path, old, new))

    return describe_change


def list_values(change):
    return [(value.owner, value.name, value.old, value.new) for value in change.values]


def get_line(text, line):
    return text.split("\n")[line - 1].strip()


def test_source_edit_has_a_hunk_and_the_line_of_the_edit(describe):
    change = describe("Lighting.hlsl", LIGHTING, LIGHTING.replace("0.0)", "0.1)"))
    context = (" half Lambert(half3 n, half3 l)", " {", "     half d = dot(n, l);")
    assert change.hunks == (Hunk(6, 6, (*context, "-    return max(d, 0.0);", "+    return max(d, 0.1);", " }")),)
    assert change.line == 9


@pytest.mark.parametrize(
    "new",
    [
        LIGHTING.replace("Diffuse lighting", "Lambert's law"),
        LIGHTING.replace("    ", "\t").replace("\n{", " {"),
        "\ufeff" + LIGHTING.replace("\n", "\r\n"),
        LIGHTING + "/*\nhalf Unused() { return 0; }\n*/",
    ],
)
def test_comments_and_formatting_are_no_change(describe, new):
    assert describe("Lighting.hlsl", LIGHTING, new) is None


def test_diff_omits_comment_hunks_and_keeps_edits_inside_a_macro(describe):
    old = "// first\n" + "\n" * 9 + LIGHTING + "\n" * 9 + "int last;\n"
    change = describe("a.hlsl", old, old.replace("first", "second").replace("+ 0.5", "+ 0.4").replace("int", "uint"))
    added_lines = [line for hunk in change.hunks for line in hunk.lines if line.startswith("+")]
    assert (added_lines, change.line) == (["+     + 0.4)", "+uint last;"], 14)


@pytest.mark.parametrize("seed", range(4))
def test_hunks_of_random_edits_turn_the_old_text_into_the_new(describe, seed):
    generator = random.Random(seed)
    old = [f"int v{generator.randrange(900)};" for _ in range(2500)]
    new = list(old)
    for index in range(8):
        start = generator.randrange(len(new))
        new[start : start + generator.randrange(4)] = [f"float f{index};"] * generator.randrange(4)
    patched = list(old)
    for hunk in reversed(describe("a.hlsl", "\n".join(old), "\n".join(new)).hunks):
        removed, added = ([line[1:] for line in hunk.lines if line[0] != prefix] for prefix in "+-")
        assert (old[hunk.old_line - 1 :][: len(removed)], new[hunk.new_line - 1 :][: len(added)]) == (removed, added)
        patched[hunk.old_line - 1 : hunk.old_line - 1 + len(removed)] = added
    assert patched == new


def test_long_changes_are_truncated(describe):
    source = describe("a.hlsl", "", "int a;\n" * 5000)
    assert (len(source.hunks[0].lines), source.is_truncated) == (MAX_DIFF_LINES, True)
    case = describe("a.case.toml", "", "".join(f"key{index} = 1\n" for index in range(MAX_VALUES + 1)))
    assert (len(case.values), case.is_truncated) == (MAX_VALUES, True)


def test_material_lists_values_keywords_and_references_by_path(project, describe):
    shader, bricks = project.write_shader(), project.write_texture("Assets/Bricks.png", [[[0, 0, 0]]])
    deleted_meta = ChangedFile("Assets/Wood.png.meta", f"guid: {compute_guid('wood')}\n".encode(), None)
    old_parts = {"textures": {"_MainTex": format_reference("wood", 2800000)}, "floats": {"_Gain": 1, "_Cutoff": 0.5}}
    new_parts = {"textures": {"_MainTex": (bricks, 2)}, "floats": {"_Gain": 1.25, "_Cutoff": 0.5}}
    new = format_material(shader, keys="m_ValidKeywords:\n- _FOG", **new_parts)
    change = describe("Assets/Wall.mat", format_material(STANDARD, **old_parts), new, deleted_meta)
    assert sorted(list_values(change)) == [
        ("", "Keyword _FOG", "off", "on"),
        ("", "Shader", "builtin:Standard", "Assets/Test.shader"),
        ("", "_Gain", "1", "1.25"),
        ("", "_MainTex", "Assets/Wood.png", "Assets/Bricks.png"),
        ("", "_MainTex tiling", "(1, 1)", "(2, 1)"),
    ]
    lines = {value.name: get_line(new, value.line) for value in change.values}
    assert (lines["_Gain"], lines["_MainTex tiling"]) == ("- _Gain: 1.25", "m_Scale: {x: 2, y: 1}")


def test_material_that_a_newer_unity_saved_is_no_change(describe):
    old = format_material(STANDARD, keys="m_ShaderKeywords: _A _B", floats={"_Gain": "0.300000012"})
    keywords = "m_ValidKeywords:\n- _B\nm_InvalidKeywords:\n- _A"
    new = format_material(STANDARD, keys=keywords, floats={"_Gain": 0.3}, textures={"_Bump": NULL}, version=8)
    assert describe("Assets/Wall.mat", old, new) is None


@pytest.mark.parametrize("path", ["a.mat", "a.shadergraph", "a.unity", "a.png.meta", "a.case.toml"])
def test_invalid_version_is_compared_as_text(describe, path):
    change = describe(f"Assets/{path}", "%YAML 1.1\n{", "%YAML 1.1\n[")
    assert change.hunks == (Hunk(1, 1, (" %YAML 1.1", "-{", "+[")),)


def test_import_settings_have_the_names_of_enum_values(describe):
    template = "guid: 1\ntimeCreated: {}\nTextureImporter:\n  textureSettings:\n    filterMode: {}\n{}"
    assert describe("Assets/a.png.meta", template.format(1, 1, ""), template.format(2, 1, "  newField: 0\n")) is None
    change = describe("Assets/a.png.meta", template.format(1, 1, ""), template.format(2, 0, ""))
    assert (list_values(change), change.line) == ([("", "Texture Settings.Filter Mode", "Bilinear", "Point")], 5)


def test_case_file_lists_its_keys(describe):
    old = "time = 1\n[[lights]]\nintensity = 1\ncolor = [1, 0, 0]\n"
    assert describe("a.case.toml", old, "# red\n" + old.replace("= 1\n", "=1.0\n")) is None
    change = describe("a.case.toml", old, old.replace("[1, 0", "[1, 1").replace("time = 1", 'mesh = "cube"'))
    assert list_values(change) == [
        ("", "lights[0].color", "[1, 0, 0]", "[1, 1, 0]"),
        ("", "mesh", None, '"cube"'),
        ("", "time", "1", None),
    ]
    assert [value.line for value in change.values] == [4, 1, None]


def test_pyproject_lists_only_the_settings(describe):
    old = '[project]\nversion = "1"\n[tool.shaderproof.defaults]\ntime = 1\n'
    assert describe("pyproject.toml", old, old.replace('"1"', '"2"')) is None
    assert list_values(describe("pyproject.toml", old, old + "msaa = 4\n")) == [("", "defaults.msaa", None, "4")]


def build_graph(*, gain=0.5, tint=(1, 0, 0, 1), x=0, surface=0, is_inverted=False, texture="", unused=1.0):
    graph = GraphBuilder()
    graph.add_target("Universal", "UniversalUnlit", m_SurfaceType=surface)
    tint_port = graph.read_property(graph.add_property("Color", "_Tint", tint, m_Name="Tint"))
    reference = {"m_SerializedTexture": format_asset_reference("texture", texture)}
    sample = graph.add_node(
        "SampleTexture2D", {1: SlotSpec("Texture2DInput", None, "Texture", {"m_Texture": reference})}
    )
    inputs = {0: SlotSpec("DynamicVector", tint_port, "A"), 1: SlotSpec("DynamicVector", gain, "B")}
    product = graph.add_node("Multiply", inputs, m_DrawState={"m_Position": {"x": x, "y": 0}})
    graph.add_node("Add", {0: unused})
    graph.add_block("SurfaceDescription.Alpha", sample[7])
    block, output = graph.add_block("SurfaceDescription.BaseColor"), product[2]
    if is_inverted:
        output = graph.add_node("OneMinus", {0: output}, m_Name="One Minus")[1]
    graph.add_edge(output, block[0])
    return graph.format_text()


def test_moved_and_unconnected_nodes_are_no_change(describe):
    assert describe("Assets/a.shadergraph", build_graph(), build_graph(x=300, unused=2.0)) is None


def test_graph_lists_slots_properties_targets_and_edges_by_title(project, describe):
    project.write_texture("Assets/Noise.png", [[[0, 0, 0]]])
    texture = compute_guid("Assets/Noise.png")
    new = build_graph(gain=0.75, tint=(0, 1, 0, 1), surface=1, is_inverted=True, texture=texture)
    change = describe("Assets/a.shadergraph", build_graph(), new)
    assert set(list_values(change)) == {
        ("Universal Target", "Surface Type", "Opaque", "Transparent"),
        ("Tint", "Default", "(1, 0, 0, 1)", "(0, 1, 0, 1)"),
        ("SampleTexture2D", "Texture", "None", "Assets/Noise.png"),
        ("Multiply", "B", "0.5", "0.75"),
        ("One Minus", "Node", None, "added"),
        ("BaseColor", "Input", "Multiply", "One Minus"),
    }
    assert [get_line(new, value.line) for value in change.values if value.name == "B"] == ['"m_Value": 0.75']


def build_scene(project, *, intensity=1, material=NULL, scale=1, has_probe=False):
    door = SceneBuilder(project, "Assets/Door.prefab")
    handle = door.add_object("Handle", parent=door.add_object("Door").transform)
    door.write_file()
    scene = SceneBuilder(project)
    room = scene.add_object("Room")
    lamp = scene.add_object("Lamp", parent=room.transform)
    scene.add_component(lamp.game_object, "Light", m_Intensity=intensity)
    scene.add_renderer(room.game_object, material)
    scene.add_instance(door.name, [(handle.transform, "m_LocalScale.x", scale)], parent=room.transform)
    if has_probe:
        scene.add_component(lamp.game_object, "MonoBehaviour", m_Script=format_script("Assets/Flicker.cs"))
        scene.add_component(lamp.game_object, "ReflectionProbe")
        scene.add_object("Probe", parent=lamp.transform)
    return scene.format_text()


def test_scene_lists_objects_and_overrides_by_hierarchy_path(project, describe):
    project.write_material(STANDARD, "Assets/Wall.mat")
    old = build_scene(project)
    new = build_scene(project, intensity=2.5, material=format_reference("Assets/Wall.mat", 1), scale=3, has_probe=True)
    change = describe("Assets/Main.unity", old, new)
    assert list_values(change) == [
        ("Room/Lamp (Light)", "Intensity", "1", "2.5"),
        ("Room (Mesh Renderer)", "Materials[0]", "None", "Assets/Wall.mat"),
        ("Room/Door/Handle (Transform)", "Local Scale.x", "1", "3"),
        ("Room/Lamp", "Reflection Probe", None, "added"),
        ("Room/Lamp/Probe", "Game Object", None, "added"),
    ]
    assert [get_line(new, change.values[index].line) for index in (0, 2)] == ["m_Intensity: 2.5", "value: 3"]
    assert list_values(describe("Assets/Main.unity", new, old))[-1] == (
        "Room/Lamp/Probe",
        "Game Object",
        "removed",
        None,
    )


def test_scene_with_only_new_empty_fields_is_no_change(project, describe):
    old = build_scene(project)
    assert describe("Assets/Main.unity", old, old.replace("  m_Enabled:", "  m_New: 0\n  m_Enabled:")) is None


def test_texture_has_dimensions_and_thumbnails(describe):
    change = describe("Assets/a.png", encode_image([[[255, 0, 0]]]), encode_image([[[0, 0, 255]] * 2]))
    assert list_values(change)[1] == ("", "Dimensions", "1x1", "2x1")
    thumbnails = (PIL.Image.open(io.BytesIO(data)) for data in (change.old_thumbnail, change.new_thumbnail))
    assert [image.getpixel((0, 0)) for image in thumbnails] == [(255, 0, 0, 255), (0, 0, 255, 255)]


def test_lfs_pointer_stands_for_its_content(describe):
    digest = hashlib.sha256(b"v 0 0 0").hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 7\n"
    assert describe("Assets/a.obj", pointer, "v 0 0 0") is None
    assert describe("Assets/a.obj", pointer, "v 0 0 1").values[0].old == f"7 bytes, SHA-256 {digest[:8]}"


def test_absent_version_makes_an_addition_or_a_deletion(describe):
    assert describe("a.hlsl", None, LIGHTING).status is ChangeStatus.ADDED
    assert describe("a.hlsl", LIGHTING, None).status is ChangeStatus.DELETED


def test_material_variant_overrides_its_parent_with_an_empty_slot_and_a_queue_flag(describe):
    parent = f"m_Parent: {format_reference('parent', 2100000)}"
    old = format_material(STANDARD, keys=parent)
    new = format_material(STANDARD, keys=f"{parent}\nm_ModifiedSerializedProperties: 16", textures={"_Map": NULL})
    values = list_values(describe("Assets/A.mat", old, new))
    assert {("", "_Map", None, "None"), ("", "Render Queue", "Inherited", "From Shader")} <= set(values)
