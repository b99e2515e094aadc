"""The search derives its choices from a shader's code, without rendering."""

import tomllib
from pathlib import Path

import msgspec
import pytest

from planning import format_pass, plan_scene, write_shader
from shaderproof.config.scene_schema import SceneConfig
from shaderproof.config.settings import find_project
from shaderproof.runner.asset_discovery import CaseAsset
from shaderproof.scaffold.file_templates import format_case_file
from shaderproof.scaffold.requirements import infer_requirements
from shaderproof.scaffold.scene_templates import SceneTemplate
from shaderproof.scaffold.search.choices import Choice, Role, apply_choices, create_material_transform, is_applied
from shaderproof.scaffold.search.keyword_choices import list_keyword_choices
from shaderproof.scaffold.search.profile import create_profile, list_asset_origins
from shaderproof.scaffold.search.scene_choices import PASSES, list_scene_choices
from shaderproof.scaffold.search.sources import StructureHasher
from shaderproof.scaffold.search.value_choices import list_value_choices

PROPERTIES = """
_Mode ("", Float) = 0  _Cut ("", Range(-1, 1)) = 0.5  _Gain ("", Range(2, 4)) = 3  _Unread ("", Float) = 0
[Toggle] _Invert ("", Float) = 1  [Enum(Off, 0, Low, 2, High, 7)] _Level ("", Float) = 2
[Toggle(RIM)] _Rim ("", Float) = 1  [ThryToggle(GLOW)] _Glow ("", Float) = 0  [KeywordEnum(A, B)] _Map ("", Float) = 0
"""
CODE = """
#pragma shader_feature RIM
#pragma shader_feature GLOW
#pragma shader_feature _MAP_A _MAP_B
#pragma multi_compile _ SCRIPTED
#pragma multi_compile _ LIBRARY_ONLY
#pragma multi_compile_fog
#if RIM || GLOW || _MAP_B || SCRIPTED
#endif
float _Mode, _Cut, _Gain, _Invert, _Level;
"""
COLOR = "float4((int)_Mode == 3 ? 1 : step(6.5, _Mode), _Cut < -0.25, _Gain * _Invert, _Level)"


@pytest.fixture(scope="module")
def origins(tmp_path_factory):
    path = write_shader(tmp_path_factory.mktemp("choices"), format_pass(COLOR, CODE), properties=PROPERTIES)
    return list_asset_origins(plan_scene(shader=path))


def list_values(origins, name, *roles):
    choices = list_value_choices(origins, {}, (), crosses_thresholds=True)
    selected = (choice for choice in choices if choice.dimension == f"properties.{name}" and choice.role in roles)
    return [choice.transform({"shader": ""})["properties"][name] for choice in selected]


def test_each_keyword_is_selected_through_its_drawer_if_it_has_one(origins):
    profile = create_profile(origins, [origins[0].material.shader.source])
    assert {
        choice.name: (choice.role, choice.transform({"shader": ""})) for choice in list_keyword_choices(profile)
    } == {
        "no RIM": (Role.DISABLING, {"shader": "", "properties": {"_Rim": 0}}),
        "GLOW": (Role.ENABLING, {"shader": "", "properties": {"_Glow": 1}}),
        "_MAP_B": (Role.ENABLING, {"shader": "", "properties": {"_Map": 1}}),
        "SCRIPTED": (Role.ENABLING, {"shader": "", "keywords": ["SCRIPTED"]}),
        "LIBRARY_ONLY": (Role.REQUIRED, {"shader": "", "keywords": ["LIBRARY_ONLY"]}),
    }


@pytest.mark.parametrize(
    ("name", "expected"), [("_Mode", [3, 7]), ("_Cut", [-1]), ("_Invert", [0]), ("_Level", [0, 7]), ("_Gain", [])]
)
def test_switch_takes_one_value_for_each_other_outcome(origins, name, expected):
    assert list_values(origins, name, Role.ENABLING, Role.DISABLING) == expected


def test_continuous_property_varies_over_its_range_only_if_it_is_read(origins):
    values = list_values(origins, "_Gain", Role.INCIDENTAL, Role.EXPLORATORY)
    assert (min(values), max(values), 3 in values) == (2, 4, False)
    assert list_values(origins, "_Unread", *Role) == []


def test_generated_data_fills_every_field_of_a_structured_buffer(tmp_path):
    code = "struct Item { float3 position; uint id; float2x2 basis; float weights[2]; }; StructuredBuffer<Item> _Items;"
    shader = write_shader(tmp_path, format_pass("_Items[1].position.x", code))
    [choice] = list_value_choices(list_asset_origins(plan_scene(shader=shader)), {}, ())
    [draw] = plan_scene(
        **tomllib.loads(format_case_file(choice.transform({"shader": shader}), tmp_path, ()))
    ).frame.draws
    assert draw.buffers["_Items"].words.shape == (6, 10)
    assert draw.buffers["_Items"].words.any(axis=0).all()


def test_edited_case_still_has_the_choice_that_it_was_generated_with():
    start = {"effects": [{"shader": "a"}], "lights": [{"type": "point"}]}
    keyword = Choice("a", "", "", Role.REQUIRED, create_material_transform({}, ["A"]))
    light = Choice("b", "", "", Role.REQUIRED, lambda keys: keys | {"lights": [*keys["lights"], {"type": "spot"}]})
    edited = {"effects": [{"shader": "a", "keywords": ["B", "A"]}], "lights": [{"type": "spot", "range": 2}]}
    for choice in (keyword, light):
        assert is_applied(choice, start, apply_choices(start, [keyword, light]))
        assert is_applied(choice, start, edited)
        assert not is_applied(choice, start, start)


@pytest.mark.parametrize(
    ("old", "new", "has_grown"),
    [
        ("float a = 1;", "float  renamed = 2.5; /* if; for */", False),
        ("\n", "\r\n\t", False),
        ("return a;", "a *= 2; return a;", True),
        ("return a;", "return a > 0 ? a : 0;", True),
        ("_ ONE", "_ ONE TWO", True),
        ("#ifdef ONE", "#ifdef TWO", True),
    ],
)
def test_structure_digest_changes_only_if_an_included_file_grows(tmp_path, old, new, has_grown):
    code = "#pragma multi_compile _ ONE\n#ifdef ONE\nfloat f() { float a = 1; return a; }\n#endif\n"
    asset = CaseAsset(Path(write_shader(tmp_path, format_pass(code='#include "code.cginc"'))), tmp_path / "case")
    digests = set()
    for text in (code, code.replace(old, new)):
        (tmp_path / "code.cginc").write_bytes(text.encode())
        digests.add(StructureHasher(find_project(tmp_path)).compute_digest(asset))
    assert len(digests) == 1 + has_grown


@pytest.mark.parametrize(("state", "expected"), [("", [[0], [1]]), ("Blend One One", [])])
def test_each_pass_gets_a_blit_if_the_passes_overwrite_each_other(tmp_path, state, expected):
    shader_pass = format_pass("i.uv.xyxy", state=state)
    keys = {"shader": write_shader(tmp_path, shader_pass * 2), "mesh": "quad"}
    profile = create_profile(list_asset_origins(plan_scene(**keys)), [])
    requirements = infer_requirements(msgspec.convert(keys, SceneConfig))
    choices = list_scene_choices(profile, SceneTemplate("quad", keys), requirements)
    assert [choice.transform(keys) for choice in choices if choice.dimension == PASSES] == [
        {"effects": [{"shader": keys["shader"], "passes": passes}]} for passes in expected
    ]
