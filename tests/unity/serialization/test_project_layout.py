"""Tests project and package discovery, GUID lookup and project settings."""

import json

import pytest
from pytest import approx

import shaderproof
from planning import plan_scene
from shaderproof import ShaderproofError
from shaderproof.unity.serialization import asset_database
from unity_projects import UnityProjectBuilder

GRAY = {"_Color": (0.5, 0.5, 0.5, 1)}


def test_color_space_defaults_to_project_setting(tmp_path, monkeypatch):
    unity = UnityProjectBuilder(tmp_path, linear=True)
    unity.write_material(unity.write_shader(), colors=GRAY)
    assert unity.render_color()[0] == approx(0.2140, abs=1e-4)
    assert unity.render_color(color_space="gamma")[0] == 0.5
    monkeypatch.chdir(tmp_path)
    assert shaderproof.render("builtin:Unlit/Color", properties=GRAY, format="float")[128, 128, 0] == approx(
        0.214, 1e-3
    )
    unity.write_settings("ProjectSettings", "m_ActiveColorSpace: 0")
    assert unity.render_color()[0] == 0.5


@pytest.mark.parametrize(("flag", "expected"), [(0, 1.0), (1, 2 * 0.21404)])
def test_light_intensity_depends_on_linear_intensity_setting(tmp_path, flag, expected):
    unity = UnityProjectBuilder(tmp_path, linear=True)
    unity.write_settings("GraphicsSettings", f"m_LightsUseLinearIntensity: {flag}")
    unity.write_shader(color="_LightColor0", code="float4 _LightColor0;", state='Tags { "LightMode" = "ForwardBase" }')
    lights = [{"color": [0.5] * 3, "intensity": 2}]
    assert unity.render_color("Assets/Test.shader", lights=lights)[0] == approx(expected, 1e-4)


@pytest.mark.parametrize("directory", ["Packages/any name", "../Shared/water"], ids=["embedded", "local"])
def test_guids_includes_and_shader_names_are_resolved_in_packages(unity, directory, monkeypatch):
    monkeypatch.setenv("SHADERPROOF_ALLOW_PATHS", str(unity.root.parent))
    unity.write_package(directory, "com.test.water")
    unity.write_file(
        "Packages/manifest.json", json.dumps({"dependencies": {"com.test.water": "file:../../Shared/water"}})
    )
    unity.write_file(f"{directory}/Library/water.hlsl", "#define DEPTH 0.25")
    code = '#include "Packages/com.test.water/Library/water.hlsl"'
    unity.write_material(unity.write_shader(f"{directory}/Water.shader", "DEPTH", code=code, state='Name "SEA"'))
    assert unity.render_color()[0] == 0.25
    unity.write_shader("Assets/Own.shader", "2 * DEPTH", code=code)
    assert unity.render_color("Assets/Own.shader")[0] == 0.5
    unity.write_shader("Assets/Consumer.shader", subshader=f'UsePass "{directory}/Water.shader/SEA"')
    assert unity.render_color("Assets/Consumer.shader")[0] == 0.25
    assert {"manifest.json", "package.json"} <= {
        file.name for file in plan_scene(material=str(unity.root / "Assets/Test.mat")).files
    }


def test_standalone_package_resolves_sample_assets(tmp_path):
    package = UnityProjectBuilder(tmp_path, is_project=False)
    package.write_package(".", "com.test.water")
    texture = package.write_texture("Samples~/Lake/green.png", [[[0, 255, 0, 255]]])
    package.write_material(
        package.write_shader("Runtime/Water.shader"), "Samples~/Lake/Lake.mat", textures={"_MainTex": texture}
    )
    assert package.render_color("Samples~/Lake/Lake.mat") == [0, 1, 0, 1]


def test_asset_root_outside_a_project_is_inferred_from_meta_files(tmp_path):
    loose = UnityProjectBuilder(tmp_path, is_project=False)
    loose.write_file("Materials.meta", "")
    loose.write_material(loose.write_shader("Shaders/Test.shader"), "Materials/Test.mat", colors=GRAY)
    assert loose.render_color("Materials/Test.mat")[0] == 0.5


@pytest.mark.parametrize("directory", ["Library/PackageCache/com.test.a@1", "Assets/Old~", "Assets/.backup"])
def test_hidden_directories_and_package_cache_are_not_searched(unity, directory):
    unity.write_material(unity.write_shader(f"{directory}/Test.shader"))
    with pytest.raises(ShaderproofError, match="is not in the project"):
        unity.render_color()


def test_moved_asset_is_resolved_by_guid(unity):
    unity.write_material(unity.write_shader(), colors=GRAY)
    assert unity.render_color()[0] == 0.5
    for suffix in ("", ".meta"):
        (unity.root / f"Assets/Test.shader{suffix}").rename(unity.root / f"Assets/Moved.SHADER{suffix}")
    assert unity.render_color()[0] == 0.5


def test_symlinks_are_followed_without_cycles(unity, monkeypatch):
    monkeypatch.setenv("SHADERPROOF_ALLOW_PATHS", str(unity.root.parent))
    unity.write_material(unity.write_shader("../Elsewhere/Test.shader"), colors=GRAY)
    for name, target in (
        ("Assets/Linked", "../Elsewhere"),
        ("Assets/Loop", "."),
        ("../Elsewhere/Loop", "../Elsewhere"),
    ):
        (unity.root / name).symlink_to(unity.root / target, target_is_directory=True)
    assert unity.render_color()[0] == 0.5


def test_only_meta_files_of_requested_suffix_are_read(unity, monkeypatch):
    for index in range(20):
        unity.write_asset(f"Assets/{index}.cs", "")
        unity.write_asset(f"Assets/{index}.png", "")
    unity.write_material(unity.write_shader())
    read, read_guids = [], asset_database._read_guids
    monkeypatch.setattr(asset_database, "_read_guids", lambda asset: read.append(asset) or read_guids(asset))
    unity.render_color()
    assert set(read) == {str(unity.root / "Assets/Test.shader")}


def test_invalid_manifest_error_includes_path(unity):
    unity.write_file("Packages/manifest.json", '{"dependencies": {')
    unity.write_shader()
    with pytest.raises(ShaderproofError, match=r"cannot read .*manifest\.json"):
        unity.render_color("Assets/Test.shader")


def test_assets_directory_that_was_opened_as_a_project_still_belongs_to_its_project(tmp_path):
    unity = UnityProjectBuilder(tmp_path, linear=True)
    UnityProjectBuilder(tmp_path / "Assets")
    unity.write_material(unity.write_shader("Assets/Shaders/Test.shader"), colors=GRAY)
    assert unity.render_color()[0] == approx(0.2140, abs=1e-4)
