"""A change passes only if it is a recognized refactoring, or if it is arithmetic that goldens guard.

The guard is simulated: no golden executes a line that ends with `//!`, and a token after `/*!*/` has a survivor.
"""

import re

import pytest

from shaderproof.analysis.digests.changes import Comparison
from shaderproof.analysis.digests.guards import FileGuard
from shaderproof.analysis.digests.output_parameters import find_argument_writers
from shaderproof.analysis.digests.parts import Refactoring, split_parts
from shaderproof.analysis.digests.records import FileRecord, PartRecord, analyze_part
from shaderproof.diagnostics import Source

INCLUDE = "struct Data { float3 normal; float2 uv; };\nfloat Luma(float3 c) { return dot(c, 0.333); }\n"
HELPER = "float Wrap(float x) { return x * 0.5 + 0.5; }"
SHADER = f"""Shader "A" {{ SubShader {{ Pass {{ CGPROGRAM
#pragma fragment frag
#include "Common.hlsl"
{HELPER}
float Unused() {{ return 1; }} //!
float4 frag(Data i) : SV_Target {{
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i);
    float3 n = i.normal / (length(i.normal) + /*!*/1e-5);
    float light = /*!*/saturate(dot(n, _Light.xyz));
    half4 c = tex2D(_Map, i.uv);
    float fade = 1;
    c.a *= 2;
#if MOBILE
    c.a += light; //!
#endif
    for (int k = 0; k < 4; k++) {{ fade *= 0.5; if (fade < _Min)
        break; //!
    }}
    if (light > 0) c.rgb = c.rgb * light * light;
    return c * Wrap(fade) * Luma(_Tint.rgb) / 255;
}}
ENDCG }} }} }}"""
FILES = {"A.shader": SHADER, "Common.hlsl": INCLUDE}


def simulate_guard(source):
    lines = [line for line in re.finditer(r".+", source.text) if not line[0].endswith("//!")]
    executed = [offset for line in lines for offset in range(*line.span())]
    survivors = {match.end(): "mutant" for match in re.finditer(r"/\*!\*/", source.text)}
    return FileGuard(executed, [], set(executed), survivors, find_argument_writers([source.text]))


def record_source(source):
    parts, guards = split_parts(source, Refactoring()), {source: simulate_guard(source)}
    records = {name: PartRecord(part.digest, analyze_part(part, guards, {}).digest) for name, part in parts.items()}
    struct_names = [name for part in parts.values() for name in part.struct_names]
    return FileRecord.parse_table(FileRecord(records, struct_names).format_table())


def list_changes(*replacements, files=FILES, new_files=None):
    """Apply each pair of `replacements` to all `files`, and return the changes that fail."""
    changed, unchanged = {Source(*item): FileRecord({}) for item in (new_files or {}).items()}, []
    for name, text in files.items():
        new_text = text
        for old, new in replacements:
            assert any(old in original for original in files.values())
            new_text = new_text.replace(old, new)
        if new_text == text:
            unchanged.append(Source(name, text))
        else:
            changed[Source(name, new_text)] = record_source(Source(name, text))
    guards = {source: simulate_guard(source) for source in changed}
    changes = Comparison(changed, unchanged, {}).find_unguarded_changes(changed, guards)
    return [f"{change.kind} {change.name or change.source.name}" for change in changes]


REFACTORINGS = {
    "temporary": [
        ("float3 n = i.normal / (length(i.normal)", "float size = length(i.normal); float3 n = i.normal / (size")
    ],
    "statement order": [("    float fade = 1;\n", ""), ("    float3 n =", "    float fade = 1; float3 n =")],
    "operand order": [("dot(n, _Light.xyz)", "dot(_Light.rgb, n)")],
    "guarded arithmetic": [("c.rgb * light * light", "pow(light, 2) * c.rgb"), ("x * 0.5 + 0.5", "(x + 1) / 2")],
    "extracted function": [
        ("/*!*/saturate(dot(n, _Light.xyz))", "Diffuse(n)"),
        (HELPER, HELPER + "float Diffuse(float3 v) { float d = dot(v, _Light.xyz); return /*!*/saturate(d); }"),
    ],
    "extracted procedure": [("c.a *= 2;", "Double(c);"), (HELPER, HELPER + "void Double(inout half4 v) { v.a *= 2; }")],
    "renamed functions": [
        ("Wrap", "Remap"),
        ("Luma", "Gray"),
        ("frag(", "Shade("),
        ("fragment frag", "fragment Shade"),
    ],
    "renamed struct and member": [("Data", "Varyings"), ("normal", "normalWS")],
    "function moved to an include": [(HELPER, ""), ("float Luma", HELPER + "float Luma")],
    "uncalled function": [("return 1;", "return 2;"), (HELPER, HELPER + "void Draft() {}")],
    "removed uncalled function": [("float Unused() { return 1; }", "")],
}
REGRESSIONS = {
    "removed saturate": [("/*!*/saturate(dot(n, _Light.xyz))", "dot(n, _Light.xyz)")],
    "added saturate": [("Wrap(fade)", "Wrap(/*!*/saturate(fade))")],
    "removed epsilon": [(" + /*!*/1e-5", "")],
    "other epsilon": [("1e-5", "1e-3")],
    "precision": [("half4 c", "float4 c")],
    "width": [("float light", "float3 light")],
    "removed macro": [("UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i);", "")],
    "other sampling function": [("tex2D(", "UNITY_SAMPLE_SCREENSPACE_TEXTURE(")],
    "sample in a branch": [("half4 c = tex2D(_Map, i.uv);", "half4 c = 0; if (light > 0) c = tex2D(_Map, i.uv);")],
    "other uniform": [("_Tint", "_Color")],
    "comparison": [("light > 0", "light >= 0")],
    "constant within the thresholds": [("255", "256")],
    "inactive statement": [("c.a += light", "c.a += fade")],
    "inactive condition": [("#if MOBILE", "#if CONSOLE")],
    "new inactive branch": [("    return c *", "    if (fade > 9)\n discard; //!\n return c *")],
    "statement across a directive": [("    c.a *= 2;\n", ""), ("#endif\n", "#endif\n c.a *= 2;")],
    "statement across a break": [
        ("fade *= 0.5; if (fade <", "if (fade * 0.5 <"),
        ("break; //!\n", "break; //!\nfade *= 0.5;"),
    ],
    "edit in an extracted function": [
        ("/*!*/saturate(dot(n, _Light.xyz))", "Diffuse(n)"),
        (HELPER, HELPER + "float Diffuse(float3 v) { return dot(v, _Light.xyz); }"),
    ],
    "syntax that is not analyzed": [("float fade = 1;", "float fade = 1; switch (1) { default: break; }")],
}


@pytest.mark.parametrize("name", REFACTORINGS)
def test_refactoring_passes(name):
    assert list_changes(*REFACTORINGS[name]) == []


@pytest.mark.parametrize("name", REGRESSIONS)
def test_unguarded_edit_fails(name):
    assert list_changes(*REGRESSIONS[name]) == ["changed frag"]


@pytest.mark.parametrize(
    ("callee", "definition", "expected"),
    [
        ("Next", "float Next(float step /* (s) */, inout float seed) { return seed += step; }", ["changed Shade"]),
        ("Next", "#define Next(step, seed) \\\n (seed += step)\n", ["changed Shade"]),
        ("modf", "", ["changed Shade"]),
        ("Next", "float Next(float step, float seed) { return seed + step; }", []),
    ],
)
def test_redirected_argument_fails_only_if_the_callee_may_write_it(callee, definition, expected):
    caller = f"float Shade(float a) {{ float b = a; float r = {callee}(_Step, a); return r + a + sin(b); }}"
    assert list_changes(("_Step, a)", "_Step, b)"), files={"A.hlsl": definition + caller}) == expected


def test_code_may_move_to_a_new_include():
    guarded = f"#ifndef WRAP\n#define WRAP\n{HELPER}\n#endif"
    replacement = HELPER, '#include "Library/Wrap.hlsl"'
    assert list_changes(replacement, new_files={"Wrap.hlsl": guarded}) == []
    assert list_changes(replacement, new_files={"Wrap.hlsl": guarded.replace("float x", "half x")}) == ["changed Wrap"]


def test_new_file_that_no_changed_file_includes_fails():
    assert list_changes(new_files={"UnityCG.cginc": HELPER, "B.shader": SHADER}) == [
        "added UnityCG.cginc",
        "added B.shader",
    ]


def test_new_overload_for_an_unchanged_caller_fails():
    assert list_changes((HELPER, HELPER + "float Luma(half3 c) { return 0; }")) == ["added Luma"]


def test_swapped_members_are_not_a_rename():
    assert list_changes(("normal; float2 uv", "uv; float2 normal")) == ["changed (declarations)"]


@pytest.mark.parametrize(
    "caller",
    ['[patchconstantfunc("Unused")] void Hull() {}', '#include "Packages/a/Shaders/Pass.hlsl"', "#define C(x) Un##x"],
)
def test_function_with_an_indirect_caller_is_not_dead_code(caller):
    files = FILES | {"A.shader": SHADER.replace("ENDCG", f"{caller}\nENDCG")}
    assert list_changes(("return 1;", "return 2;"), files=files) == ["changed Unused"]


def test_function_that_an_including_compute_shader_calls_is_not_dead_code():
    files = {"Common.compute": HELPER, "Main.compute": '#include "Common.compute"\nvoid Run() { Wrap(1); }'}
    assert list_changes(("float x", "half x"), files=files) == ["changed Wrap"]


def test_dataflow_digest_is_that_which_baselines_of_version_1_store():
    assert record_source(Source("A.shader", SHADER)).parts["frag"].dataflow == "d3ce4b2de1ac"
