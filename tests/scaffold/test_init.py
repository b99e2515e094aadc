"""Tests `shaderproof init` on small projects."""

import json
import tomllib

import pytest
from click.testing import CliRunner

from planning import format_pass
from projects import RAMP, read_files
from shaderproof.cli import main
from unity_projects import (
    BINARY,
    TEXTURED,
    UnityProjectBuilder,
    compute_guid,
    format_builtin_reference,
    format_reference,
)
from urp_shaders import format_include

OVERLAY = "ZTest Always ZWrite Off Cull Off"
LAMBERT = """CGPROGRAM
#pragma surface surf Lambert
struct Input { float2 uv_MainTex; };
sampler2D _MainTex, _BumpMap;
void surf(Input IN, inout SurfaceOutput o) {
    o.Albedo = tex2D(_MainTex, IN.uv_MainTex);
    o.Normal = UnpackNormal(tex2D(_BumpMap, IN.uv_MainTex));
}
ENDCG"""


def run_cli(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def run_init(*arguments):
    return json.loads(run_cli("init", "--json", "--backend", "cpu", *arguments).stdout)


def list_failing_cases():
    cases = json.loads(run_cli("check", "--json", "--backend", "cpu").stdout)["cases"]
    return {case["id"] for case in cases if not case["passed"]}


def read_case(unity, name="Test.shader"):
    return tomllib.loads((unity.root / f"cases/{name}.case.toml").read_text("utf-8"))


def test_include_change_fails_only_dependent_cases(unity):
    unity.write_file("Assets/shared.cginc", "#define TONE 0.9")
    shared = unity.write_shader("Assets/A/Shared.shader", f"{TEXTURED} * TONE", code='#include "../shared.cginc"')
    unity.write_material(shared, "Assets/Mät 水.mat")
    unity.write_material(unity.write_shader(), "Assets/Other.mat")
    assets = read_files(unity.root / "Assets")
    assert "Covered 2 of 2 materials and 2 of 2 shaders" in run_cli("init", "--backend", "cpu").output
    assert read_files(unity.root / "Assets") == assets
    assert list_failing_cases() == set()
    unity.write_file("Assets/shared.cginc", "#define TONE 0.8")
    assert list_failing_cases() == {"A/Shared.shader", "Mät 水.mat"}


@pytest.mark.gpu
def test_init_and_check_pass_with_worker_processes(tmp_path, monkeypatch):
    unity = UnityProjectBuilder(tmp_path, linear=True)
    unity.write_material(unity.write_shader())
    monkeypatch.chdir(tmp_path / "Assets")
    assert run_cli("init").exit_code == run_cli("check", "--backend", "both").exit_code == 0
    assert {path.name for path in tmp_path.iterdir()} >= {"shaderproof.toml", "cases", "golden"}


@pytest.mark.parametrize(
    ("parts", "before", "after"),
    [
        ({"color": "tex2D(_MainTex, i.uv.xy)"}, "uv.xy)", "uv.yx)"),
        ({"color": "i.uv.xyxy * _Color"}, "* _Color", ""),
        ({"color": "i.uv.xyxy + sin(_Time.y) * 0.3"}, "_Time.y", "_Time.z"),
        ({"color": "i.uv.xyxy + _Lift", "code": "float _Lift;", "properties": '_Lift ("", Range(0, 1)) = 0'}, "+", "-"),
        ({"color": "i.uv.xyxy * _FromScript", "code": "float4 _FromScript;"}, "xyxy", "yxyx"),
        ({"color": "i.uv.xyxy * _Cutoff * radius", "code": "float _Cutoff, radius;"}, "xyxy", "yxyx"),
        ({"color": "tex2D(_Global, i.uv.xy)", "code": "sampler2D _Global;"}, "uv.xy)", "uv.yx)"),
        ({"state": "Blend SrcAlpha OneMinusSrcAlpha"}, "OneMinusSrcAlpha", "One"),
        (
            {"color": "cut(tex2D(_MainTex, i.uv))", "code": "float4 cut(float4 c) { clip(c.a - 0.5); return c; }"},
            "0.5",
            "0.4",
        ),
        ({"state": "Stencil { Ref 2 Comp Equal }"}, "Equal", "Always"),
        ({"state": "ColorMask 0 ZWrite Off Stencil { Ref 2 Pass Replace }"}, "Replace", "Keep"),
        ({"state": "ColorMask 0"}, "ColorMask 0", "ColorMask 0 ZWrite Off"),
    ],
    ids=[
        "slot",
        "tint",
        "time",
        "zero",
        "script",
        "common-name",
        "global",
        "blend",
        "alpha",
        "stencil-test",
        "stencil",
        "depth-mask",
    ],
)
def test_generated_case_detects_shader_change(unity, parts, before, after):
    unity.write_shader(**parts)
    run_init()
    assert list_failing_cases() == set()
    path = unity.root / "Assets/Test.shader"
    path.write_text(path.read_text("utf-8").replace(before, after))
    assert list_failing_cases() == {"Test.shader"}
    assert json.loads((unity.root / "reports/results.json").read_bytes())["cases"][0]["verdict"] == "changed"


def test_init_sets_vertex_colors_key_if_shader_reads_vertex_colors(unity):
    vertex_color_shader = RAMP.replace("float2 uv : TEXCOORD0) {", "float4 color : COLOR) {").replace(
        "), uv }", "), color.rg }"
    )
    unity.write_asset("Assets/Test.shader", vertex_color_shader)
    unity.write_shader("Assets/Plain.shader")
    run_init()
    assert "vertex_colors" not in read_case(unity, "Plain.shader")
    unity.write_file("Assets/Test.shader", vertex_color_shader.replace("color.rg", "color.gr"))
    assert list_failing_cases() == {"Test.shader"}


def test_init_reports_golden_with_low_change_sensitivity(unity):
    unity.write_shader("Assets/Copy.shader", "tex2D(_MainTex, i.uv.xy)", state=OVERLAY)
    unity.write_shader("Assets/Darken.shader", f"{TEXTURED} * 0.5", state=OVERLAY)
    unity.write_shader("Assets/Flat.shader", "1")
    unity.write_shader("Assets/Rich.shader")
    insensitive_assets = {
        item["asset"] for item in run_init()["created"] if any("detects few changes" in note for note in item["notes"])
    }
    assert insensitive_assets == {"Assets/Copy.shader", "Assets/Flat.shader"}


def test_skybox_with_depth_write_uses_skybox_template(unity):
    tags = 'Tags { "Queue" = "Background" "RenderType" = "Background" }'
    unity.write_shader(subshader=tags + format_pass("i.uv.xyxy * 0.1"))
    assert [item["scene"] for item in run_init()["created"]] == ["skybox"]


def test_full_screen_pass_uses_image_effect_template_even_without_sampling_its_input(unity):
    code = format_include("Core") + format_include("core/Runtime/Utilities/Blit")
    code += "#pragma vertex Vert\n#pragma fragment frag\nfloat _Later;\nfloat4 frag(Varyings i) : SV_Target"
    factors = ("1", "_Later")
    unity.write_shader(
        subshader="".join(
            f"Pass {{ HLSLPROGRAM\n{code} {{ return i.texcoord.xyxy * {k}; }}\nENDHLSL }}" for k in factors
        )
    )
    assert [(item["scene"], len(item["goldens"])) for item in run_init()["created"]] == [("image effect", 2)]


def test_debug_accepts_generated_case_ids(unity):
    unity.write_material(unity.write_shader(), "Assets/Toon.mat")
    run_init()
    assert [run_cli("debug", name, "--pixel", "9,9").exit_code for name in ("Test.shader", "Toon.mat")] == [0, 0]


def test_scene_template_depends_on_shader_behavior_not_name(unity):
    unity.write_shader("Assets/Skybox.shader", state=OVERLAY)
    unity.write_shader("Assets/ImageEffect.shader")
    unity.write_shader("Assets/Sprite.shader", subshader=LAMBERT, properties='_BumpMap ("", 2D) = "bump" {}')
    sky = 'Tags { "Queue" = "Background" }' + format_pass("i.pos.xyxy / 256", state="Cull Off ZWrite Off")
    unity.write_shader("Assets/Lit.shader", subshader=sky)
    glass = format_pass("1 - tex2D(_GrabTexture, i.pos.xy / 256)", "sampler2D _GrabTexture;")
    unity.write_shader("Assets/Opaque.shader", subshader='Tags { "Queue" = "Transparent" } GrabPass {}' + glass)
    scenes = {item["asset"][7:-7]: item["scene"] for item in run_init()["created"]}
    assert scenes == {
        "Skybox": "image effect",
        "ImageEffect": "quad",
        "Sprite": "sphere",
        "Lit": "skybox",
        "Opaque": "sphere",
    }
    lit, glass = read_case(unity, "Sprite.shader"), read_case(unity, "Opaque.shader")
    assert lit["properties"] == {"_MainTex": "builtin:uv-grid", "_BumpMap": "builtin:normal"}
    assert [(light["type"], light.get("shadows")) for light in lit["lights"]] == [
        ("directional", "hard"),
        ("point", None),
    ]
    assert glass["objects"]
    assert "properties" not in glass


def test_init_writes_a_golden_for_each_non_blank_image_effect_pass(unity):
    colors = ("tex2D(_MainTex, i.uv).bgra", "0", "1 - tex2D(_MainTex, i.uv)")
    unity.write_shader(subshader=OVERLAY + "".join(format_pass(color, "sampler2D _MainTex;") for color in colors))
    [created] = run_init()["created"]
    assert [name[-5] for name in created["goldens"]] == ["0", "2"]
    assert created["notes"] == ["pass 1 is omitted, because it renders a blank image"]
    assert list_failing_cases() == set()


def test_init_preserves_material_values_and_substitutes_missing_textures(unity):
    unity.write_material(unity.write_shader(), "Assets/Plain.mat")
    unity.write_material(unity.write_shader(), textures={"_MainTex": format_reference("gone", 2800000)})
    run_init()
    assert "properties" not in read_case(unity, "Plain.mat")
    assert read_case(unity, "Test.mat")["properties"] == {"_MainTex": "builtin:noise"}


def test_assets_without_generated_cases_are_listed_with_reasons(unity):
    unity.write_shader()
    unity.write_shader("Assets/Typo.shader", "_Colr")
    unity.write_shader("Assets/Rays.shader", code="#pragma raytracing hs")
    unity.write_shader("Assets/Nothing.shader", state="Blend Zero One ZWrite Off")
    unity.write_asset("Assets/Binary.mat", BINARY)
    unity.write_asset("Assets/Water.shadergraph", "{}")
    unity.write_material(format_builtin_reference(14001), "Assets/Tree.mat")
    unity.write_asset("Assets/big.png", "version https://git-lfs.github.com/spec/v1\n")
    unity.write_material(
        unity.write_shader(), "Assets/Pointer.mat", textures={"_MainTex": format_reference("Assets/big.png", 2800000)}
    )
    failures = {item["asset"][7:]: f"{item['kind']}: {item['reason']}" for item in run_init()["not_covered"]}
    expected = {
        "Binary.mat": "Force Text",
        "Rays.shader": "unsupported: ray tracing",
        "Nothing.shader": "invisible",
        "Pointer.mat": "git lfs pull",
        "Tree.mat": "SpeedTree Billboard",
        "Typo.shader": "'_Colr'",
        "Water.shadergraph": "error: this is not a graph",
    }
    assert {name: expected.get(name, "?") in reason for name, reason in failures.items()} == dict.fromkeys(
        expected, True
    )
    assert list_failing_cases() == set()
    result = run_cli("init", "--backend", "cpu")
    assert result.exit_code == 0
    assert "has no list of nodes (line 1)\n  Assets/Water.shadergraph" in result.output


def test_case_that_fails_on_gpu_is_not_written(unity, monkeypatch):
    from shaderproof.backends import cpu, opengl

    monkeypatch.setattr(opengl, "query_driver_name", lambda: "in negative")
    monkeypatch.setattr(opengl, "render_frame", lambda frame: 255 - cpu.render_frame(frame))
    unity.write_shader()
    result = run_cli("init", "--json")
    assert result.exit_code == 0
    assert [gap["kind"] for gap in json.loads(result.stdout)["not_covered"]] == ["not_portable"]


def test_second_init_run_adds_only_new_cases(unity):
    for name in ("Edited", "Moved", "Broken"):
        unity.write_shader(f"Assets/{name}.shader")
    run_init()
    unity.write_file("cases/Edited.shader.case.toml", 'shader = "../Assets/Edited.shader"\ntime = 9\n')
    unity.write_file("cases/Broken.shader.case.toml", "shader = ")
    (unity.root / "cases/Moved.shader.case.toml").rename(unity.root / "cases/mine.case.toml")
    unity.write_file("shaderproof.toml", 'exclude = ["Assets/Plugins"] # mine\n')
    unity.write_shader("Assets/New.shader")
    unity.write_shader("Assets/Plugins/Theirs.shader")
    before = read_files(unity.root)
    del before["cases/shaderproof-baseline.toml"]
    run_init()
    after = read_files(unity.root)
    del after["cases/shaderproof-baseline.toml"]
    assert before.items() <= after.items()
    assert after.keys() - before.keys() == {"cases/New.shader.case.toml", "golden/New.shader.png"}


def test_path_arguments_restrict_init_to_matching_assets(unity):
    unity.write_shader("Assets/A/One.shader")
    unity.write_shader("Assets/B/Two.shader")
    assert [item["case"] for item in run_init("Assets/B")["created"]] == ["cases/B/Two.shader.case.toml"]


def test_init_writes_package_cases_to_hidden_directory(unity, monkeypatch, tmp_path_factory):
    package = UnityProjectBuilder(tmp_path_factory.mktemp("package"), is_project=False)
    package.write_package(".", "com.test.water")
    package.write_file("package.json.meta", f"guid: {compute_guid('package')}")
    package.write_shader("Runtime/Water.shader")
    monkeypatch.chdir(package.root)
    before = read_files(package.root)
    run_init()
    added = read_files(package.root).keys() - before.keys()
    assert {name.split("/")[0] for name in added} == {"shaderproof.toml", "shaderproof.toml.meta", "ShaderTests~"}
    assert list_failing_cases() == set()


def test_init_generates_cases_for_project_and_local_package(unity, monkeypatch, tmp_path_factory):
    game = UnityProjectBuilder(tmp_path_factory.mktemp("repository") / "Game", linear=True)
    game.write_package("../water", "com.test.water")
    game.write_file("Packages/manifest.json", '{"dependencies": {"com.test.water": "file:../../water"}}')
    game.write_material(game.write_shader(), "../water/Sea.mat")
    game.write_shader("Library/PackageCache/com.unity.other/Theirs.shader")
    monkeypatch.chdir(game.root.parent)
    created = [item["case"] for item in run_init()["created"]]
    assert created == ["cases/Test.shader.case.toml", "cases/Packages/com.test.water/Sea.mat.case.toml"]
    assert list_failing_cases() == set()


def test_unreadable_project_settings_prevent_case_generation(unity):
    unity.write_file("ProjectSettings/ProjectSettings.asset", BINARY)
    unity.write_shader()
    [gap] = json.loads(run_cli("init", "--json", "--backend", "cpu").stdout)["not_covered"]
    assert "set `color_space`" in gap["reason"]


def test_fallback_or_replacement_subshader_is_not_reported_as_covered(unity):
    unity.write_file("shaderproof.toml", "[defaults]\nlod = 100")
    metal = "SubShader { Pass { CGPROGRAM\n#pragma only_renderers metal\nENDCG } }"
    unity.write_file("Assets/Metal.shader", f'Shader "Metal" {{ {metal} SubShader {{ Pass {{ }} }} }}')
    unity.write_file("Assets/Lod.shader", 'Shader "Lod" { SubShader { LOD 200 Pass { } } FallBack "Unlit/Color" }')
    lod_gap, metal_gap = json.loads(run_cli("init", "--json", "--backend", "cpu").stdout)["not_covered"]
    assert "only the FallBack" in lod_gap["reason"]
    assert "requires a renderer other than glcore" in metal_gap["reason"]


def test_project_without_shaders_is_not_modified(unity):
    before = read_files(unity.root)
    result = run_cli("init")
    assert (result.exit_code, read_files(unity.root)) == (2, before)
    assert "no shader, material, prefab or build scene" in result.output
