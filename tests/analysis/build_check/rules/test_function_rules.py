"""The rules for functions and declarations. The verdicts are FXC's."""

import pytest

from build_rules import build_findings, format_fragment_code, format_program, list_keys
from planning import write_shader

SURFACE = "struct Surface { float3 albedo; float alpha; }; void Fill(out float value) { value = 1; }"
TEXTURE = "sampler2D _Map; float _Count; float4 _Offsets[8];"


@pytest.mark.parametrize(
    ("body", "is_valid"),
    [
        ("s = (Surface)0;", True),
        ("s.albedo.rg = 1; sincos(1, s.albedo.z, s.alpha);", True),
        ("s.albedo = 1; if (condition) Fill(s.alpha);", True),
        ("s.albedo = 1;", False),
        ("s.albedo.xy = 1; s.alpha = saturate(s.albedo.z);", False),
    ],
)
def test_output_parameter_must_be_assigned_completely(tmp_path, body, is_valid):
    declarations = f"{SURFACE} void Get(bool condition, out Surface s) {{ {body} }} void Unused(out float x) {{}}"
    code = format_fragment_code(declarations, "Surface s; Get(i.uv.x, s); return s.albedo.x;")
    assert list_keys(tmp_path, code) == ([] if is_valid else ["uninitialized parameter 2 of Get"])


def test_error_names_unassigned_fields_and_smallest_variant(tmp_path):
    function = "void Get(out Surface s) { s.albedo = 1;\n#ifndef CLEAR\ns.alpha = 1;\n#endif\n}"
    code = format_fragment_code(f"#pragma multi_compile _ CLEAR\n{SURFACE} {function}", "Surface s; Get(s); return 1;")
    [finding] = build_findings(write_shader(tmp_path, format_program(code, state="ZWrite Off")))
    assert "nothing assigns s.alpha;" in finding.diagnostic.message
    assert finding.keywords == ("CLEAR",)


@pytest.mark.parametrize(
    ("body", "is_valid"),
    [
        ("float4 c; c.rgb = 1; return c;", True),
        ("float c; if (i.uv.x) c = 1; return c * 2;", True),
        ("float c; float unused = c * 2; return 1;", True),
        ("float2 c; c.x = 1; Fill(c.y); return c.x + c.y;", True),
        ("float4 c; c += i.uv.x; return c;", False),
        ("float2 c; if (i.uv.x) c.x = 1; return c.x + c.y;", False),
    ],
)
def test_value_must_be_assigned_on_some_path(tmp_path, body, is_valid):
    expected = [] if is_valid else ["uninitialized a variable in frag"]
    assert list_keys(tmp_path, format_fragment_code(SURFACE, body)) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if (i.uv.x) return 1; else return 0;", []),
        ("if (true) return 1;", []),
        ("if (i.uv.x) return 1; else if (i.uv.y) return 0;", ["control-flow return of frag"]),
        ("switch ((int)i.uv.x) { case 0: case 1: return 1; default: break; } return 0;", []),
        ("switch ((int)i.uv.x) { case 0: discard; case 1: return 1; } return 0;", ["control-flow switch in frag"]),
    ],
)
def test_every_path_and_case_must_end_with_jump(tmp_path, body, expected):
    assert list_keys(tmp_path, format_fragment_code("", body)) == expected


@pytest.mark.parametrize(
    ("loop", "is_valid"),
    [
        ("while (t < tex2D(_Map, t).r) t += 0.1;", False),
        ("for (int n = 0; n < _Count; n++) { t += tex2D(_Map, t).r; if (t > 1) break; }", False),
        ("[unroll] for (int n = 0; n < _Count; n++) t *= t;", False),
        ("[loop] while (t < tex2D(_Map, t).r) t += 0.1;", True),
        ("[unroll(8)] while (t < tex2D(_Map, t).r) t += 0.1;", True),
        ("while (t < tex2Dlod(_Map, t).r) t += 0.1;", True),
        ("while (t < tex2D(_Map, i.uv).r) t += 0.1;", True),
        ("for (int n = 0; n < _Count; n++) t += tex2D(_Map, t).r;", True),
        ("for (int n = 0; n < min(_Count, 8); n++) { t += tex2D(_Map, t).r; if (t > 1) break; }", True),
        ("for (int n = 0; n < i.uv.y; n++) t += tex2D(_Map, t + _Offsets[n].xy).r;", True),
    ],
)
def test_loop_that_must_be_unrolled_requires_bound(tmp_path, loop, is_valid):
    code = format_fragment_code(TEXTURE, f"float t = i.uv.x; {loop} return t;")
    assert list_keys(tmp_path, code) == ([] if is_valid else ["loop-unrolling frag"])


@pytest.mark.parametrize(
    ("declarations", "body", "expected"),
    [
        ("", "float sample = 1; return sample;", None),
        ("", "float line = 1; return line;", "is a reserved word"),
        ("struct Hit { float3 point; };", "return 1;", "is a reserved word"),
        ("", "const float k; return 1;", "requires an initializer"),
        ("float Scale(float a = 1, float b) { return a; }", "return 1;", "follows a parameter with a default"),
        ("float _A; static float b = _A;", "return b;", None),
        ("float _A; float b = _A;", "return b;", "its initializer must be a constant"),
        ("float Power(float x) { return x > 1 ? Power(x - 1) : 1; }", "return Power(i.uv.x);", "is recursive"),
    ],
)
def test_invalid_declaration_is_rejected(tmp_path, declarations, body, expected):
    program = format_program(format_fragment_code(declarations, body), state="ZWrite Off")
    messages = [finding.diagnostic.message for finding in build_findings(write_shader(tmp_path, program))]
    assert [expected in message for message in messages] == ([True] if expected else [])


@pytest.mark.parametrize(("swizzle", "expected"), [(".rgba", []), (".r", ["typed-store Result"])])
def test_kernel_must_store_whole_texel(tmp_path, swizzle, expected):
    path = tmp_path / "Test.compute"
    kernel = f"[numthreads(1, 1, 1)] void Main(uint2 id : SV_DispatchThreadID) {{ Result[id]{swizzle} = 1; }}"
    path.write_text(f"#pragma kernel Main\nRWTexture2D<float4> Result;\n{kernel}")
    assert [finding.key for finding in build_findings(path)] == expected


@pytest.mark.parametrize(
    "statements",
    [
        "float x; x = x * 2; return x;",
        "float x; float y = x * 2; x = 1; return x + y;",
        "float2 v; v.x = 1; return v.y * i.uv.x;",
        "float x; if (0) x = 1; return x * i.uv.x;",
    ],
)
def test_uninitialized_read_is_found_in_a_later_variant(tmp_path, statements):
    code = format_fragment_code("#pragma multi_compile _ A", f"#if A\n{statements}\n#else\nreturn 1;\n#endif")
    assert list_keys(tmp_path, code) == ["uninitialized a variable in frag"]


def test_shared_sampler_is_checked_in_a_later_variant(tmp_path):
    declarations = "#pragma multi_compile _ A\nTexture2D _Main, _Other; SamplerState sampler_Main;"
    body = "float4 c = _Main.Sample(sampler_Main, i.uv);\n#if A\nc = 1;\n#endif\n"
    code = format_fragment_code(declarations, f"{body}return c * _Other.Sample(sampler_Main, i.uv);")
    assert list_keys(tmp_path, code) == ["sampler-name sampler_Main"]
