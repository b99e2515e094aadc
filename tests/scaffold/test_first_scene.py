"""The first scene of an asset shows the shader as it is used."""

import pytest

from pipeline_assets import write_quality_levels
from planning import format_pass
from shaderproof.config.settings import find_project
from shaderproof.runner.asset_discovery import find_assets
from shaderproof.runner.rendering import plan_case, render_plan
from shaderproof.scaffold.case_generator import generate_case
from shaderproof.scaffold.search.shader_search import load_template_cases

HULL = """Pass { Cull Front CGPROGRAM
#pragma vertex vert
#pragma fragment frag
#include "UnityCG.cginc"
float4 vert(appdata_base v) : SV_POSITION { return UnityObjectToClipPos(v.vertex + 0.05 * v.normal); }
float4 frag() : SV_Target { return 0; }
ENDCG }"""


def generate_last_case():
    project = find_project()
    return generate_case(project, ("cpu",), find_assets(project)[-1])


def test_shader_that_only_casts_a_shadow_gets_no_case(unity):
    unity.write_shader(subshader=format_pass(state="Blend Zero One ZWrite Off") + format_pass(mode="ShadowCaster"))
    assert generate_last_case().kind == "invisible"


@pytest.mark.parametrize("properties", ["", '_Src ("", Float) = 0 _Dst ("", Float) = 0'])
def test_blend_factors_that_a_script_sets_get_values(unity, properties):
    shader_pass = format_pass("float4(i.uv, 0, 0.5)", state="Blend [_Src] [_Dst] ColorMask [_Mask]")
    unity.write_shader(subshader='Tags { "Queue" = "Transparent" }' + shader_pass, properties=properties)
    assert generate_last_case().template.keys["properties"] == {"_Src": 5, "_Dst": 10, "_Mask": 15}


def test_inverted_hull_surrounds_a_sphere(unity):
    unity.write_shader(subshader=HULL)
    keys = generate_last_case().template.keys
    assert [keys["mesh"], *(item["mesh"] for item in keys["objects"])] == ["sphere", "sphere"]


def test_material_gets_goldens_for_its_hdr_color_and_for_stereo(unity):
    unity.write_manifest({"com.unity.xr.management": "4.4.0"})
    unity.write_material(unity.write_shader(), "Assets/Zinc.mat", colors={"_Color": (4, 4, 4, 1)})
    assert list(generate_last_case().goldens) == [f"golden/Zinc.mat/{name}.png" for name in ("plain", "hdr", "stereo")]


@pytest.mark.parametrize(("drawer", "expected"), [("ThryToggle(GLOW)", 1), ("SubToggle(Group, GLOW)", 1), ("Main", 0)])
def test_custom_toggle_drawer_enables_the_keyword_that_it_names(unity, drawer, expected):
    code = "#pragma shader_feature GLOW\n#ifndef GLOW\n#define GLOW 0\n#endif"
    unity.write_shader(color="GLOW", code=code, properties=f'[{drawer}] _Glow ("", Float) = 1')
    assert unity.render_color("Assets/Test.shader")[0] == expected


def test_case_disables_the_msaa_of_the_project(unity):
    write_quality_levels(unity, 0, {"name": "High", "antiAliasing": 8})
    unity.write_shader()
    assert generate_last_case().template.keys["msaa"] == 1


def test_two_pass_canvas_shader_draws_both_passes_in_a_urp_project(unity):
    unity.write_file("shaderproof.toml", '[defaults]\npipeline = "urp"')
    pragma = "#pragma multi_compile_local _ UNITY_UI_CLIP_RECT"
    unity.write_shader(subshader=format_pass(code=pragma, state="ColorMask 0") + format_pass("i.uv.xyxy", pragma))
    template = generate_last_case().template
    assert (template.name, template.keys["pipeline"]) == ("ui", "built-in")


def test_custom_render_texture_shader_updates_the_whole_image_from_a_test_pattern(unity):
    shader_pass = """Pass { CGPROGRAM
#include "UnityCustomRenderTexture.cginc"
#pragma vertex CustomRenderTextureVertexShader
#pragma fragment frag
float4 frag(v2f_customrendertexture i) : SV_Target {
    return float4(tex2D(_SelfTexture2D, i.globalTexcoord.xy).rg, 1, 1);
}
ENDCG }"""
    unity.write_shader(subshader=shader_pass)
    case = generate_last_case()
    image = render_plan(plan_case(load_template_cases(find_project(), case.template)[0]), "cpu")
    [note] = case.notes
    assert case.template.name == "custom render texture"
    assert note.startswith("a test pattern replaces _SelfTexture2D")
    assert (image[..., 2] == 255).all()


def test_animation_that_is_blank_at_the_default_time_gets_another_time(unity):
    unity.write_shader(subshader=format_pass("i.uv.xyxy * (_Time.y < 0.25)"))
    assert generate_last_case().template.keys["time"] < 0.25


def test_small_default_that_makes_the_output_faint_is_amplified(unity):
    shader_pass = format_pass("i.uv.xyxy * _Gain", "float _Gain;")
    unity.write_shader(subshader=shader_pass, properties='_Gain ("", Float) = 0.05')
    assert generate_last_case().template.keys["properties"] == {"_Gain": 0.5}


@pytest.mark.parametrize(("alpha", "expected"), [(0.8, "quad"), (0.1, "quad, on a dark backdrop")])
def test_faint_transparent_shader_gets_a_dark_backdrop(unity, alpha, expected):
    shader_pass = format_pass(
        "float4(i.uv, 0.5, _Alpha * i.uv.x * i.uv.y)", "float _Alpha;", state="Blend SrcAlpha OneMinusSrcAlpha"
    )
    subshader = 'Tags { "Queue" = "Transparent" }' + shader_pass
    unity.write_shader(subshader=subshader, properties=f'_Alpha ("", Float) = {alpha}')
    unity.write_settings("ProjectSettings", "m_ActiveColorSpace: 1")
    assert generate_last_case().template.name == expected
