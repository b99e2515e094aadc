"""The rules for shaders that Unity accepts, and that misbehave with a project's settings."""

import pytest

from build_rules import build_findings, format_program
from pipeline_assets import write_pipeline, write_renderer
from planning import write_shader
from unity_projects import UnityProjectBuilder

LIBRARY = "Packages/com.unity.render-pipelines.universal/ShaderLibrary"
PROPERTIES = '_Color ("", Color) = (1, 1, 1, 1) _Gain ("", Float) = 1 _Map ("", 2D) = "" {}'
SHADOWS = "GetMainLight(TransformWorldToShadowCoord(0)).shadowAttenuation"
LIGHT_COUNT = "GetAdditionalLightsCount()"


@pytest.fixture
def project(tmp_path):
    project = UnityProjectBuilder(tmp_path)
    write_pipeline(project)
    return project


def format_urp_pass(code="", color="1", mode="UniversalForward", library="Core"):
    stages = f"""#include "{LIBRARY}/{library}.hlsl"
{code}
float4 vert(float3 p : POSITION) : SV_Position {{ return TransformObjectToHClip(p); }}
float4 frag() : SV_Target {{ return {color}; }}"""
    return format_program(stages, mode=mode)


def format_buffer(members):
    return f"CBUFFER_START(UnityPerMaterial) {members} CBUFFER_END "


def list_subjects(directory, rule, passes, **parts):
    findings = build_findings(write_shader(directory, passes, **parts))
    assert not any(finding.is_error for finding in findings)
    return sorted(finding.key.removeprefix(f"{rule} ") for finding in findings if finding.rule == rule)


@pytest.mark.parametrize(
    ("code", "color", "expected"),
    [
        (format_buffer("float4 _Color, _Map_ST;") + "float _Gain, _Global;", "_Color * _Map_ST * _Global", []),
        (format_buffer("float4 _Color;") + "float _Gain; float4 _Map_ST;", "_Gain * _Map_ST", ["misplaced property"]),
        (format_buffer("float _Global;"), "_Global", ["not a property"]),
        ("float4 _Color; float _Gain;", "_Color * _Gain", ["no UnityPerMaterial"]),
        (
            "#pragma shader_feature GAIN\n" + format_buffer("float4 _Color;\n#ifdef GAIN\nfloat _Gain;\n#endif\n"),
            "_Color",
            ["layout"],
        ),
    ],
)
def test_material_properties_must_be_in_material_buffer(project, code, color, expected):
    passes = format_urp_pass(code, color)
    assert list_subjects(project.root / "Assets", "srp-batcher", passes, properties=PROPERTIES) == expected


def test_properties_outside_material_buffer_are_one_finding(project):
    names = [f"_P{index}" for index in range(7)]
    passes = format_urp_pass(f"{format_buffer('float _Gain;')} float {', '.join(names)};", " + ".join(names))
    properties = "".join(f'{name} ("", Float) = 0 ' for name in names)
    findings = build_findings(write_shader(project.root / "Assets", passes, properties=properties))
    [message] = [finding.diagnostic.message for finding in findings if finding.rule == "srp-batcher"]
    assert message.endswith("move '_P0', '_P1', '_P2', '_P3', '_P4' and 2 more into UnityPerMaterial")


@pytest.mark.parametrize(
    ("members", "uses_batcher", "expected"),
    [
        ("half4 _Color; float _Gain;", 1, []),
        ("float _Gain; float4 _Color;", 1, ["member order"]),
        ("float _Gain;", 0, []),
    ],
)
def test_passes_must_have_same_material_buffer(project, members, uses_batcher, expected):
    write_pipeline(project, m_UseSRPBatcher=uses_batcher)
    passes = format_urp_pass(format_buffer("float4 _Color; float _Gain;"), "_Color")
    passes += format_urp_pass(format_buffer(members), "_Gain", "ShadowCaster")
    assert list_subjects(project.root / "Assets", "srp-batcher", passes, properties=PROPERTIES) == expected


@pytest.mark.parametrize(
    ("fields", "keywords", "expected"),
    [
        ({"m_MainLightShadowsSupported": 0}, "UNRELATED", []),
        ({}, "_MAIN_LIGHT_SHADOWS", []),
        ({}, "_MAIN_LIGHT_SHADOWS_CASCADE", ["_MAIN_LIGHT_SHADOWS"]),
        (
            {"m_ShadowCascadeCount": 4, "m_SoftShadowsSupported": 1},
            "_MAIN_LIGHT_SHADOWS",
            ["_MAIN_LIGHT_SHADOWS_CASCADE", "_SHADOWS_SOFT"],
        ),
    ],
)
def test_pass_must_declare_keywords_that_settings_enable(project, fields, keywords, expected):
    write_pipeline(project, **fields)
    passes = format_urp_pass(f"#pragma multi_compile _ {keywords}", SHADOWS, library="Lighting")
    subjects = list_subjects(project.root / "Assets", "missing-keyword", passes)
    assert subjects == [f"{keyword} in universalforward" for keyword in expected]


@pytest.mark.parametrize(
    ("keyword", "expected"), [("UNRELATED", "_FORWARD_PLUS"), ("_FORWARD_PLUS", "LIGHT_LOOP_BEGIN")]
)
def test_forward_plus_requires_keyword_and_light_loop(project, keyword, expected):
    write_pipeline(project, write_renderer(project, m_RenderingMode=2))
    passes = format_urp_pass(f"#pragma multi_compile _ {keyword}", LIGHT_COUNT, library="Lighting")
    assert list_subjects(project.root / "Assets", "missing-keyword", passes) == [f"{expected} in universalforward"]


def test_pass_must_declare_material_keywords_that_it_tests(project):
    color = "1\n#if defined(CLIP) || defined(_TINT_ON) || defined(UNKNOWN) // COMMENTED\n* 2\n#endif\n"
    passes = format_urp_pass("#pragma shader_feature CLIP\n#pragma shader_feature COMMENTED", color)
    passes += format_urp_pass("", color, "DepthOnly")
    subjects = list_subjects(
        project.root / "Assets", "missing-keyword", passes, properties='[Toggle] _Tint ("", Int) = 0'
    )
    assert subjects == ["CLIP in depthonly", "_TINT_ON in depthonly", "_TINT_ON in universalforward"]


@pytest.mark.parametrize(
    ("directory", "tags", "fallback", "expected"),
    [
        ("Assets", "", "", ["ShadowCaster"]),
        ("Assets", 'Tags { "Queue" = "Transparent" }', "", []),
        ("Assets", "", 'FallBack "Universal Render Pipeline/Lit"', []),
        ("Packages/com.example.toon", "", "", ["DepthNormals", "DepthOnly", "ShadowCaster"]),
    ],
)
def test_opaque_shader_must_have_passes_that_settings_require(project, directory, tags, fallback, expected):
    project.write_package("Packages/com.example.toon", "com.example.toon")
    assert list_subjects(project.root / directory, "missing-pass", tags + format_urp_pass(), after=fallback) == expected


@pytest.mark.parametrize(
    ("omitted", "expected"),
    [
        ("nothing", []),
        ("UNITY_SETUP_INSTANCE_ID(v);", ["instancing always", "stereo always"]),
        ("UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);", ["stereo always"]),
        ("#pragma multi_compile_fog", ["missing-keyword FOG_LINEAR in always"]),
    ],
)
def test_built_in_pass_must_have_macros_and_keywords_of_its_variants(tmp_path, omitted, expected):
    code = """#pragma multi_compile_instancing
#pragma multi_compile_fog
#include "UnityCG.cginc"
struct Varyings { float4 position : SV_Position; UNITY_FOG_COORDS(0) UNITY_VERTEX_OUTPUT_STEREO };
Varyings vert(appdata_base v) {
    Varyings o = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(v);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);
    o.position = UnityObjectToClipPos(v.vertex);
    return o;
}
float4 frag(Varyings i) : SV_Target { float4 color = 1; UNITY_APPLY_FOG(i.fogCoord, color); return color; }"""
    program = format_program(code.replace(omitted, ""), state="ZWrite Off", language="CG")
    assert sorted(finding.key for finding in build_findings(write_shader(tmp_path, program))) == expected
