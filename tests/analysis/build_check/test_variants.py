"""The variants, passes and platforms that the build check compiles, and how it reports their errors."""

from pathlib import Path

import pytest

from build_rules import format_fragment_code, format_program
from planning import format_pass, write_shader
from shaderproof.analysis.build_check.assets import build_asset
from shaderproof.analysis.build_check.results import COMPILE_RULE, BuildOptions
from shaderproof.unity.installation import parse_unity_version

MANY_KEYWORDS = "".join(f"#pragma multi_compile _ K{index}\n" for index in range(40))
TESTED_KEYWORDS = "".join(f"#if K{index}\nfloat _Value{index};\n#endif\n" for index in range(40))


def build_code(directory, declarations, body="return 1;", platforms=("d3d11",)):
    path = write_shader(directory, format_program(format_fragment_code(declarations, body), state="ZWrite Off"))
    return build_asset(Path(path), BuildOptions(platforms=platforms))


def list_errors(path, **options):
    findings = build_asset(Path(path), BuildOptions(**options)).findings
    return [finding for finding in findings if finding.rule == COMPILE_RULE]


@pytest.mark.parametrize(
    ("body", "keywords"),
    [
        ("#if K3 && !K4 && K17 && !K18 && K30 && K39\nbad;\n#endif", "K17 K3 K30 K39"),
        ("#if K1\n#define LEVEL 2\n#endif\n#if LEVEL + K9 + K20 == 4\nbad;\n#endif", "K1 K20 K9"),
        ("#if !K5 || K6 || K7\nfloat local;\n#endif\n#if K8\nlocal = 1;\n#endif", "K5 K8"),
        ("#if K10 && !K11\nfloat twice;\n#endif\n#if K12 && !K13\nfloat twice;\n#endif", "K10 K12"),
        ("#if K2 && !K3\nfloat2 v;\n#else\nfloat3 v;\n#endif\n#if K21 && !K22\nv.z = 1;\n#endif", "K2 K21"),
    ],
    ids=["deep branch", "derived macro", "missing declaration", "two declarations", "other type"],
)
def test_error_among_a_trillion_variants_names_the_smallest(tmp_path, body, keywords):
    result = build_code(tmp_path, MANY_KEYWORDS + TESTED_KEYWORDS, f"{body}\nreturn 1;")
    [finding] = result.findings
    assert (finding.keywords, finding.is_error, finding.key) == (tuple(keywords.split()), True, "compile frag")
    assert result.coverage.total_variant_count >= 2**40 and result.coverage.variant_count < 10


def test_coverage_counts_reached_and_unreachable_branches(tmp_path):
    branches = "#if A && B\nbad;\n#elif A\n#elif defined(SHADER_API_PSSL)\n#if B\nbad;\n#endif\n#else\n#endif"
    result = build_code(tmp_path, "#pragma multi_compile _ A B\n#pragma skip_variants UNUSED", f"{branches}\nreturn 1;")
    coverage = result.coverage
    assert not result.findings
    assert (coverage.branch_count, coverage.reached_branch_count, coverage.unreachable_branch_count) == (5, 2, 3)


@pytest.mark.parametrize(
    ("pragma", "condition", "platforms"),
    [
        ("", "defined(SHADER_API_METAL)", ["metal, metal (iOS)"]),
        ("", "defined(SHADER_API_MOBILE) && SHADER_STAGE_VERTEX", ["metal (iOS)"]),
        ("#pragma exclude_renderers metal", "defined(SHADER_API_METAL)", []),
        ("#pragma multi_compile _ A\n#pragma skip_variants A", "A", []),
        ("#pragma multi_compile_vertex _ A", "A && SHADER_STAGE_FRAGMENT", []),
        ("#pragma multi_compile_fwdadd_fullshadows", "SPOT && SHADOWS_CUBE", []),
        ("#pragma multi_compile_fwdbase", "DIRLIGHTMAP_COMBINED && !LIGHTMAP_ON && !DYNAMICLIGHTMAP_ON", []),
        ("#pragma multi_compile_fwdbase", "DYNAMICLIGHTMAP_ON && SHADER_API_D3D11", ["d3d11"]),
        ("#pragma multi_compile_instancing", "SHADER_TARGET > 30 && SHADER_API_D3D11", ["d3d11"]),
    ],
)
def test_only_variants_that_unity_builds_are_compiled(tmp_path, pragma, condition, platforms):
    declarations = f"{pragma}\n#if {condition}\nfloat Uncalled() {{ return bad; }}\n#endif"
    findings = build_code(tmp_path, declarations, platforms=("d3d11", "metal")).findings
    assert [", ".join(finding.platforms) for finding in findings if finding.rule == COMPILE_RULE] == platforms


@pytest.mark.parametrize(
    ("body", "is_error"),
    [
        ("#if A && B\nbad;\n#endif", True),
        ("#if !A\nfloat x;\n#endif\nx = 1;", True),
        ("#if A\nfloat x;\n#endif\n#if B\nx = 1;\n#endif", False),
        ("#if A\nfloat x;\n#endif\n#if B\nfloat x;\n#endif", False),
        ("#if A && B\n#error select one\n#endif", False),
    ],
)
def test_invalid_combination_of_valid_features_is_a_warning(tmp_path, body, is_error):
    [finding] = build_code(
        tmp_path, "#pragma shader_feature A\n#pragma shader_feature B", f"{body}\nreturn 1;"
    ).findings
    assert finding.is_error == is_error


@pytest.mark.parametrize(
    ("body", "is_error"),
    [
        ("#if A && B\nbad;\n#endif", False),
        ("#ifdef OTHER_SHADER\nfloat x;\n#endif\n#if A\nx = 1;\n#endif", False),
        ("#ifdef OTHER_SHADER\nfloat x;\n#endif\nx = 1;", True),
        ("#if A\nbad;\n#endif", True),
    ],
)
def test_error_that_a_custom_editor_may_prevent_is_a_warning(tmp_path, body, is_error):
    code = format_fragment_code("#pragma shader_feature A\n#pragma shader_feature B", f"{body}\nreturn 1;")
    [finding] = list_errors(write_shader(tmp_path, format_program(code), after='CustomEditor "Inspector"'))
    assert (finding.is_error, finding.is_editor_dependent) == (is_error, not is_error)


@pytest.mark.parametrize(("version", "error_count"), [(None, 0), ("2019.4", 1), ("2020.2", 0)])
def test_keyword_in_a_false_branch_is_built_only_for_an_old_version(tmp_path, version, error_count):
    code = format_fragment_code("#if 0\n#pragma multi_compile _ A\n#endif", "#if A\nbad;\n#endif\nreturn 1;")
    path = write_shader(tmp_path, format_program(code))
    assert len(list_errors(path, unity_version=version and parse_unity_version(version))) == error_count


def test_stage_that_is_too_large_to_lower_is_listed(tmp_path):
    functions = "".join(f"float F{index + 1}() {{ return F{index}() + F{index}(); }}\n" for index in range(16))
    result = build_code(tmp_path, f"float F0() {{ return 1; }}\n{functions}", "return F16();")
    [diagnostic] = result.unchecked
    assert diagnostic.message.startswith("the fragment code of pass 1 is too large to check samplers")


def test_absent_package_is_listed_and_hides_no_other_error(tmp_path):
    include = '#if K0\n#include "Packages/com.example.optional/Lights.hlsl"\n#endif'
    result = build_code(tmp_path, MANY_KEYWORDS + include, "#if K1 && K2\nbad;\n#endif\nreturn 1;")
    assert [finding.keywords for finding in result.findings] == [("K1", "K2")]
    assert ["com.example.optional" in item.message for item in result.unchecked] == [True]


@pytest.mark.parametrize(("name", "is_error"), [("Test/MISSING", True), ("Nature/SpeedTree8/META", False)])
def test_missing_use_pass_is_an_error_unless_its_shader_is_one_of_unitys(tmp_path, name, is_error):
    result = build_asset(Path(write_shader(tmp_path, f'UsePass "{name}"')), BuildOptions())
    assert (result.passed, bool(result.unchecked)) == (not is_error, not is_error)


def test_urp_declares_what_its_instancing_and_forward_plus_variants_have(tmp_path):
    declarations = """#pragma multi_compile_instancing
        #pragma multi_compile _ _FORWARD_PLUS
        #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
        #ifdef UNITY_INSTANCING_ENABLED
        #define unity_ObjectToWorld UNITY_MATRIX_M
        #endif"""
    body = "#if _FORWARD_PLUS\nreturn urp_ReflProbes_BoxMin[0];\n#endif\n"
    body += "return UNITY_MATRIX_M[0] + unity_ObjectToWorld[1];"
    assert build_code(tmp_path, declarations, body).passed


def test_many_syntax_errors_are_findings(tmp_path):
    result = build_code(tmp_path, "float a b;\n" * 30)
    assert not result.passed and not result.unchecked


def test_undrawn_passes_and_later_subshaders_are_compiled(tmp_path):
    passes = [format_pass(f"bad{mode}", mode=mode) for mode in ("Meta", "Deferred", "MotionVectors")]
    skipped = format_pass("bad", state='PackageRequirements { "unity": "[1.0,2.0]" }')
    path = write_shader(tmp_path, format_pass() + passes[0] + skipped, passes[1] + passes[2])
    errors = list_errors(path, platforms=("d3d11",), unity_version=parse_unity_version("2022.3"))
    assert [(error.pass_name, error.key) for error in errors] == [
        ("the Meta pass of SubShader 1", "compile frag"),
        ("the Deferred pass of SubShader 2", "compile frag #2"),
        ("the MotionVectors pass of SubShader 2", "compile frag #3"),
    ]


@pytest.mark.parametrize("macro", ["UNITY_PASS_META", "UNITY_PASS_FORWARDADD"])
def test_surface_shader_is_compiled_for_each_generated_pass(tmp_path, macro):
    function = f"void surf(Input IN, inout SurfaceOutput o) {{\n#ifdef {macro}\nbad;\n#endif\n}}"
    program = f"CGPROGRAM\n#pragma surface surf Lambert\nstruct Input {{ float3 worldPos; }};\n{function}\nENDCG"
    [error] = list_errors(write_shader(tmp_path, program), platforms=("d3d11",))
    assert error.diagnostic.span.line_text == "bad;"


def test_library_macro_is_compiled_for_stereo_only_if_the_shader_supports_it(tmp_path):
    code = "float Setup(appdata_img ignored, float4 v) { UNITY_SETUP_INSTANCE_ID(v); return 0; }"
    assert not list_errors(write_shader(tmp_path, format_pass(code=code)), platforms=("d3d11",))
    code += "struct Output { float x; UNITY_VERTEX_OUTPUT_STEREO };"
    [error] = list_errors(write_shader(tmp_path, format_pass(code=code)), platforms=("d3d11",))
    assert error.keywords == ("STEREO_INSTANCING_ON",)
