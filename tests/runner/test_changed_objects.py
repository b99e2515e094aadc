"""Tests the objects and materials that a failure lists. The expected counts are the areas of rectangles."""

import numpy as np
import pytest

from shaderproof import comparison
from shaderproof.backends.registry import REFERENCE_BACKEND
from shaderproof.config.case import load_case
from shaderproof.config.overrides import Layer
from shaderproof.config.settings import find_project
from shaderproof.report.json_report import create_case_record
from shaderproof.report.messages import format_failure
from shaderproof.runner import golden_format
from shaderproof.runner.analyses import trace_pixel
from shaderproof.runner.case_runner import run_entry
from shaderproof.runner.changed_objects import find_changed_objects
from shaderproof.runner.discovery import discover_entries
from shaderproof.runner.rendering import plan_case, render_plan
from unity_projects import UnityProjectBuilder
from unity_scenes import SceneBuilder, write_color_material

SIZE = 16  # the cameras see from -1 to 1, so a unit is 8 pixels
CAMERA = {"orthographic_size": 1}
SHADER = """Shader "Layer" {
    Properties { _Color ("", Color) = (1, 1, 1, 1) _Source ("", Float) = 1 _Destination ("", Float) = 0 }
    SubShader { Tags { "Queue" = "Transparent" } Pass { Blend [_Source] [_Destination] ZWrite Off
        CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        float4 _Color;
        float4 vert(float4 position : POSITION) : SV_Position { return UnityObjectToClipPos(position); }
        float4 frag() : SV_Target { clip(_Color.a); return _Color; }
        ENDCG
} } }"""
ALPHA_BLEND, ADDITIVE = {"_Source": 5, "_Destination": 10}, {"_Source": 1, "_Destination": 1}


@pytest.fixture
def unity(tmp_path):
    (tmp_path / "layer.shader").write_text(SHADER, "utf-8")
    return UnityProjectBuilder(tmp_path)


def create_quad(depth, color=(1, 1, 1, 1), blend=ALPHA_BLEND, *, x=0, width=1):
    properties = {"_Color": list(color)} | blend
    keys = {"position": [x, 0, depth], "scale": [width, 1, 1], "properties": properties}
    return {"shader": "layer.shader", "mesh": "quad"} | keys


def count_changed_pixels(unity, keys, changed=np.s_[:, :]):
    """Returns the changed and visible pixel counts by object name, if the pixels at the index `changed` differ."""
    case = load_case([Layer({"size": [SIZE, SIZE]} | keys, unity.root)])
    golden = np.zeros((SIZE, SIZE, 3), np.uint8)
    image = golden.copy()
    image[changed] = 255
    difference = comparison.compare_with_golden(golden, image, case.config.compare)
    objects, _ = find_changed_objects(case, plan_case(case), difference, unity.root)
    return {item.name: (item.pixels, item.visible_pixels) for item in objects}


@pytest.mark.parametrize(
    ("color", "blend", "expected"),
    [
        ((1, 1, 1, 1), ALPHA_BLEND, {"objects[1]"}),
        ((1, 1, 1, 0.5), ALPHA_BLEND, {"objects[0]", "objects[1]"}),
        ((1, 1, 1, 0), ALPHA_BLEND, {"objects[0]"}),
        ((1, 1, 1, -1), ADDITIVE, {"objects[0]"}),
        ((1, 0, 0, 1), ADDITIVE, {"objects[0]", "objects[1]"}),
        ((0, 0, 0, 1), ADDITIVE, {"objects[0]"}),
    ],
)
def test_pixel_counts_for_each_object_that_contributes_to_its_color(unity, color, blend, expected):
    keys = {"camera": CAMERA, "objects": [create_quad(1), create_quad(0, color, blend)]}
    assert count_changed_pixels(unity, keys, np.s_[4:12, 4:12]) == dict.fromkeys(expected, (64, 64))


@pytest.mark.parametrize(("layer_count", "retained_count"), [(10, 10), (25, 11), (60, 7)])
def test_top_layers_of_a_deep_stack_are_exact(unity, layer_count, retained_count):
    objects = [create_quad(index / 100, (1, 1, 1, 0.5)) for index in range(layer_count)]
    counts = count_changed_pixels(unity, {"camera": CAMERA, "objects": objects}, np.s_[4:12, 4:12])
    counts.pop("(background)", None)
    assert counts == {f"objects[{index}]": (64, 64) for index in range(retained_count)}


def test_multisampled_edge_counts_for_both_sides_through_an_effect(unity):
    effect = {"shader": "layer.shader", "properties": {"_Color": [1, 0, 0, 0.5]} | ALPHA_BLEND}
    objects = [create_quad(1), create_quad(0, x=-0.25, width=0.625)]  # from the middle of column 3 to that of column 8
    keys = {"camera": CAMERA, "objects": objects, "msaa": 4, "effects": [effect]}
    counts = count_changed_pixels(unity, keys, np.s_[4:12, 8:10])
    assert counts == {"objects[0]": (16, 32), "objects[1]": (8, 48)}


@pytest.mark.parametrize(("clear_flags", "expected"), [(2, {"(background)": (48, 48)}), (3, {"Floor": (48, 240)})])
def test_later_camera_covers_its_viewport(unity, clear_flags, expected):
    material, builder = write_color_material(unity, "Red", (1, 0, 0, 1)), SceneBuilder(unity)
    for layer, (name, scale) in enumerate({"Floor": 2, "Icon": 1}.items()):
        builder.add_renderer(builder.add_object(name, scale=(scale,) * 3, m_Layer=layer).game_object, material)
    builder.add_camera(m_CullingMask={"m_Bits": 1})
    overlay = {"m_CullingMask": {"m_Bits": 2}, "m_Depth": 1, "m_ClearFlags": clear_flags}
    builder.add_camera("Map", tag="Untagged", viewport=(0.5, 0.5, 0.5, 0.5), **overlay)
    counts = count_changed_pixels(unity, {"scene": str(builder.write_file())}, np.s_[:8, 8:])
    assert counts.pop("Icon") == (16, 16)
    assert counts == expected


def test_failure_names_objects_and_materials_with_their_locations(unity):
    red, blue = (write_color_material(unity, name, (1, 1, 1, 1)) for name in ("Red", "Blue"))
    builder = SceneBuilder(unity)
    room = builder.add_object("Room")
    for name, x, height, material in (("Door", -0.75, 1, red), ("Wall", 0, 2, red), ("Floor", 0.75, 2, blue)):
        child = builder.add_object(name, (x, 0, 0), scale=(0.5, height, 1), parent=room.transform)
        builder.add_renderer(child.game_object, material)
    builder.add_camera()
    builder.write_file()
    for directory in ("cases", "golden"):
        (unity.root / directory).mkdir()
    (unity.root / "shaderproof.toml").write_text('cases = "cases"\ngolden = "golden"\n', "utf-8")
    (unity.root / "cases/room.case.toml").write_text('scene = "../Assets/Main.unity"\nsize = [16, 16]\n', "utf-8")
    project = find_project(unity.root)
    [entry] = discover_entries(project)
    case = load_case([Layer({"scene": "Assets/Main.unity", "size": [SIZE, SIZE]}, unity.root)])
    (unity.root / entry.golden).write_bytes(golden_format.encode_golden(render_plan(plan_case(case), "cpu")))
    assert run_entry(project, entry, [REFERENCE_BACKEND]).changed_objects == []

    write_color_material(unity, "Red", (1, 0, 0, 1))
    result = run_entry(project, entry, [REFERENCE_BACKEND])
    wall, door = create_case_record(result)["changed_objects"]
    assert (wall.name, wall.pixels, door.name, door.pixels) == ("Room/Wall", 64, "Room/Door", 32)
    assert (wall.file, wall.materials) == ("Assets/Main.unity", ("Assets/Red.mat",))
    assert "MeshRenderer" in builder.format_text().splitlines()[wall.line - 1]
    text = format_failure(result)
    assert f"  Room/Wall (Assets/Main.unity:{wall.line}): 64 of 64 pixels\n" in text
    assert "Materials under the changed pixels:\n  Assets/Red.mat: 96 of 96 pixels\n" in text
    draw = trace_pixel(case, unity.root, (8, 8)).events[-1]
    assert draw.title == f"Unlit/Color, Room/Wall at Assets/Main.unity:{wall.line}"


@pytest.mark.parametrize("changed", [np.s_[2:6, 2:6], np.s_[10:14, 2:6], np.s_[10:14, 10:14]])
def test_pixel_in_a_tile_of_the_buffers_effect_counts_for_the_object_that_it_shows(unity, changed):
    keys = {"camera": CAMERA, "objects": [create_quad(1), create_quad(0)]}
    keys |= {"effects": [{"shader": "builtin:shaderproof/Buffers"}]}
    assert count_changed_pixels(unity, keys, changed) == {"objects[1]": (64, 64)}
