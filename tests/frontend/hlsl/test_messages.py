"""Tests of diagnostics: the full text of each diagnostic format, then the message and source location of the rest."""

from textwrap import dedent

import pytest

from compiling import lower_source, parse_source
from shaderproof.diagnostics import ShaderproofError, UnsupportedError
from shaderproof.frontend import hlsl
from shaderproof.ir import ShaderStage


def get_compile_error(text, *arguments, **options):
    with pytest.raises(ShaderproofError) as raised:
        lower_source(text, *arguments, **options)
    return raised.value


def format_compile_error(text, *arguments, **options):
    return str(get_compile_error(text, *arguments, **options))


def test_each_undeclared_name_is_reported_with_a_suggestion():
    text = """
        float4 _Color;
        float4 main(float2 uv : TEXCOORD0) : COLOR {
            float3 tint = _Colr.rgb;
            flaot k = 2;
            return saturat(tint.x * k);
        }"""
    assert format_compile_error(text) == dedent("""\
        test.hlsl:3:19: error: undeclared variable '_Colr'; did you mean '_Color'?
            3 |     float3 tint = _Colr.rgb;
              |                   ^~~~~
        test.hlsl:4:5: error: undeclared type 'flaot'; did you mean 'float'?
            4 |     flaot k = 2;
              |     ^~~~~
        test.hlsl:5:12: error: undeclared function 'saturat'; did you mean 'saturate'?
            5 |     return saturat(tint.x * k);
              |            ^~~~~~~""")


def test_parser_recovers_and_reports_multiple_syntax_errors():
    text = """
        float4 main(float2 uv : TEXCOORD0) : COLOR {
            float a = 1
            float b = 2;
            if (a > ) { b++; }
            return a;
        }"""
    assert format_compile_error(text) == dedent("""\
        test.hlsl:2:16: error: expected ';' after the declaration
            2 |     float a = 1
              |                ^
        test.hlsl:4:13: error: expected an expression, found ')'
            4 |     if (a > ) { b++; }
              |             ^""")


def test_error_in_macro_has_expansion_notes():
    text = """
        #define INNER(v) v.z
        #define OUTER(v) (INNER(v) + 1)
        float4 main(float2 uv : TEXCOORD0) : COLOR {
            return OUTER(uv);
        }"""
    assert format_compile_error(text) == dedent("""\
        test.hlsl:4:12: error: 'z' is not a swizzle of 'float2'
            4 |     return OUTER(uv);
              |            ^~~~~
        test.hlsl:2:19: note: expanded from macro 'OUTER'
            2 | #define OUTER(v) (INNER(v) + 1)
              |                   ^~~~~
        test.hlsl:1:20: note: expanded from macro 'INNER'
            1 | #define INNER(v) v.z
              |                    ^""")


def test_no_match_error_explains_each_rejected_overload():
    text = """
        float f(float3 p) { return 0; }
        float f(float a, out float b) { return b = a; }
        float4 main(float2 uv : TEXCOORD0) : COLOR {
            return f(uv);
        }"""
    assert format_compile_error(text) == dedent("""\
        test.hlsl:4:12: error: no function matches the call 'f(float2)'
            4 |     return f(uv);
              |            ^
        test.hlsl:1:7: note: 'float f(float3)' does not accept 'float2' for 'p'
            1 | float f(float3 p) { return 0; }
              |       ^
        test.hlsl:2:7: note: 'float f(float, out float)' accepts 2 arguments
            2 | float f(float a, out float b) { return b = a; }
              |       ^""")


def test_ambiguous_call_error_lists_candidates():
    text = """
        float f(float2 p) { return 2; }
        float f(float3 p) { return 3; }
        float4 main(float2 uv : TEXCOORD0) : COLOR {
            return f(uv.xyxy);
        }"""
    assert format_compile_error(text) == dedent("""\
        test.hlsl:4:12: error: the call 'f(float4)' is ambiguous
            4 |     return f(uv.xyxy);
              |            ^
        test.hlsl:1:7: note: it could be 'float f(float2)'
            1 | float f(float2 p) { return 2; }
              |       ^
        test.hlsl:2:7: note: it could be 'float f(float3)'
            2 | float f(float3 p) { return 3; }
              |       ^""")


def test_dash_comment_is_diagnosed():
    text = """
        float4 main(float2 uv : TEXCOORD0) : COLOR {
            float a = 1; --Unity内置变量
            a++; -- a plain comment
            return --a;
        }"""
    assert format_compile_error(text) == dedent("""\
        test.hlsl:2:18: error: '--' does not start a comment in HLSL; use '//'
            2 |     float a = 1; --Unity内置变量
              |                  ^~
        test.hlsl:3:10: error: '--' does not start a comment in HLSL; use '//'
            3 |     a++; -- a plain comment
              |          ^~""")


def test_curly_quote_is_diagnosed():
    text = """
        #include “Lighting.cginc” --引用"""
    assert format_compile_error(text) == dedent("""\
        test.hlsl:1:10: error: curly quote “ instead of a straight one; replace it with "
            1 | #include “Lighting.cginc” --引用
              |          ^~~~~~~~~~~~~~~~~~~~~~~""")


def test_missing_semicolon_after_struct_is_diagnosed():
    text = """
        struct v2f { float4 p : POSITION; }
        v2f main() {}"""
    assert format_compile_error(text) == dedent("""\
        test.hlsl:1:36: error: expected ';' after the struct
            1 | struct v2f { float4 p : POSITION; }
              |                                    ^""")


def test_use_before_declaration_is_rejected():
    text = """
        float4 main(float2 uv : TEXCOORD0) : COLOR {
            return later();
        }
        float later() { return 1; }"""
    assert format_compile_error(text) == dedent("""\
        test.hlsl:2:12: error: 'later' is used before its declaration
            2 |     return later();
              |            ^~~~~
        test.hlsl:4:7: note: it is declared here
            4 | float later() { return 1; }
              |       ^~~~~""")


def test_redefinition_error_references_earlier_definition():
    text = """
        float4 _Color;
        half4 _Color;"""
    assert format_compile_error(text) == dedent("""\
        test.hlsl:2:7: error: redefinition of '_Color'
            2 | half4 _Color;
              |       ^~~~~~
        test.hlsl:1:8: note: the earlier definition is here
            1 | float4 _Color;
              |        ^~~~~~""")


def test_recursive_call_is_rejected():
    text = """
        float f();
        float g() { return f(); }
        float f() { return g(); }
        float4 main(float2 uv : TEXCOORD0) : COLOR {
            return f();
        }"""
    assert format_compile_error(text) == dedent("""\
        test.hlsl:2:20: error: 'f' is recursive, which HLSL forbids
            2 | float g() { return f(); }
              |                    ^
        test.hlsl:3:7: note: it is defined here
            3 | float f() { return g(); }
              |       ^""")


def test_duplicate_output_semantic_is_rejected():
    text = """
        struct Out { float4 a : COLOR; float4 b : SV_Target0; };
        Out main() { return (Out)0; }"""
    assert format_compile_error(text) == dedent("""\
        test.hlsl:1:39: error: two outputs have the semantic SV_TARGET0
            1 | struct Out { float4 a : COLOR; float4 b : SV_Target0; };
              |                                       ^
        test.hlsl:1:21: note: 'a' has it too
            1 | struct Out { float4 a : COLOR; float4 b : SV_Target0; };
              |                     ^""")


def test_error_in_included_file_has_include_chain_notes(tmp_path):
    (tmp_path / "outer.hlsl").write_text('\n#include "inner.hlsl"')
    (tmp_path / "inner.hlsl").write_text("float f() { return x; }")
    text = '#include "outer.hlsl"\nfloat4 main() : COLOR { return f(); }'
    actual = format_compile_error(text, search=hlsl.IncludeSearch(dirs=(tmp_path,)))
    assert actual.replace(str(tmp_path / "x")[:-1], "") == dedent("""\
        inner.hlsl:1:20: error: undeclared variable 'x'
            1 | float f() { return x; }
              |                    ^
        outer.hlsl:2:10: note: in the file included here
            2 | #include "inner.hlsl"
              |          ^~~~~~~~~~~~
        test.hlsl:1:10: note: in the file included here
            1 | #include "outer.hlsl"
              |          ^~~~~~~~~~~~""")


def test_error_in_library_is_located_at_user_call_site(tmp_path):
    (tmp_path / "lib").write_text("Texture2DMS<float> b;\nfloat f() { return b[0]; }")
    actual = format_compile_error(
        '#include "lib"\nfloat4 main() : COLOR { return f(); }', search=hlsl.IncludeSearch(bundled=tmp_path)
    )
    assert actual.replace(str(tmp_path / "x")[:-1], "") == dedent("""\
        test.hlsl:2:32: error: multisampled textures (Texture2DMS) are not supported
            2 | float4 main() : COLOR { return f(); }
              |                                ^
        lib:2:21: note: that leads to this line of the library
            2 | float f() { return b[0]; }
              |                     ^""")


def test_missing_include_error_suggests_closest_file_name(tmp_path):
    (tmp_path / "Lighting.cginc").write_text("")
    actual = (
        get_compile_error('#include "Lightning.cginc"', search=hlsl.IncludeSearch(bundled=tmp_path))
        .diagnostics[0]
        .message
    )
    assert actual == "cannot find the include file 'Lightning.cginc'; did you mean 'Lighting.cginc'?"


def test_error_in_function_called_twice_is_reported_once():
    assert (
        len(get_compile_error("float f() { return x; } float4 main() : COLOR { return f() + f(); }").diagnostics) == 1
    )


def get_single_error(marked, stage=ShaderStage.FRAGMENT):
    """Returns the type and message of the only error in `marked`, whose source location must be at the `@`."""
    error = get_compile_error(marked.replace("@", ""), stage)
    (diagnostic,) = error.diagnostics
    assert diagnostic.span.start == marked.index("@")
    return type(error), diagnostic.message


def wrap_in_main(body):
    objects = "Texture2D t, other; SamplerState s; sampler2D cg; float4 u; struct S { float field; };"
    return f"{objects} float4 main() : COLOR {{ {body} return 0; }}"


BODY_ERRORS = {
    "float4 a = u.@xyz;": "cannot convert 'float3' to 'float4': it has 3 components, and 4 are required",
    "S a = @0;": "cannot convert 'int' to 'S' without a cast",
    "@float3(1);": "'float3' requires 3 components, not 1; to repeat a scalar, cast it: (float3)x",
    "float a[2] = @{1, 2, 3};": "'float[2]' requires 2 components, not 3",
    "float a[u.@x];": "the length of an array must be a constant; a global one must be 'static const'",
    "float a[2]; a[@2];": "index 2 is out of range for 'float[2]'",
    "u.x@[0];": "'float' cannot be indexed",
    "S a; a.@feild;": "'S' has no member 'feild'; did you mean 'field'?",
    "u.@xg;": "'xg' is not a swizzle of 'float4'",
    "float2 a; a.xx @= 1;": "cannot assign to a swizzle that repeats a component",
    "const int a = 1; a@++;": "cannot assign to 'a', which is const",
    "u + 1 @= 1;": "cannot assign to this expression, which is not an lvalue",
    "float a; sincos(1, a, @2);": "the argument for an output must be a variable",
    "u @& 1;": "'&' requires integers, not 'float'",
    "u.xyz @* (float3x3)1;": "'*' cannot combine 'float3' with 'float3x3'",
    "t @+ 1;": "'+' requires a scalar, vector or matrix, not 'Texture2D'",
    "if (u @> 0) discard;": "a condition must be a scalar, not 'bool4'; use any() or all()",
    "@lerp(1, 2);": "'lerp' accepts 3 arguments, not 2",
    "@mix(1, 2, 3);": "undeclared function 'mix'; that is GLSL, and HLSL has 'lerp'",
    "@vec3 a;": "undeclared type 'vec3'; that is GLSL, and HLSL has 'float3'",
    "@u(1);": "'u' is not a function",
    "@continue;": "'continue' must be inside a loop",
    "switch (1) { case 1: @case 1: break; }": "the switch already has this case",
    "@return;": "'main' must return a value",
    "@texCUBE(cg, 0);": "'texCUBE' requires a 'samplerCUBE', and 'cg' is a 'sampler2D'",
    "@tex2D(t, 0);": "'tex2D' requires a sampler, not 'Texture2D'",
    "t.@sample(s, 0);": "'Texture2D' has no method 'sample'; did you mean 'Sample'?",
    "t.@Sample(s, 0, u.xy);": "the texel offset must be known when the shader is compiled",
    "t.@Sample(s, 0, 8);": "the texel offset must be from -8 to 7",
    "u.x @? t : other;": "the condition that selects an object must be known when the shader is compiled",
    "Texture2D a = t; if (u.x) a @= other;": "the object that 'a' refers to must be known when the shader is compiled",
    "@12abc;": "'12abc' is not a valid number",
    "u@\uff1b;": "unexpected character U+FF1B (fullwidth semicolon) outside a comment; replace it with ';'",
}


@pytest.mark.parametrize("body", BODY_ERRORS, ids=str)
def test_function_body_error_has_expected_message_and_location(body):
    assert get_single_error(wrap_in_main(body)) == (ShaderproofError, BODY_ERRORS[body])


PROGRAM_ERRORS = {
    "@/* a": "this comment is never closed",
    "void main() @{ {}": "this '{' is never closed",
    'string s = @"a;': "this string has no closing quote",
    "#@ifdef A": "this #ifdef has no #endif",
    "@BUFFER_START(a) float x;": "'BUFFER_START' is not a defined macro; is an #include or a return type missing?",
    "#@endif": "#endif without #if",
    "#if 1\n#else\n#@elif 1\n#endif": "#elif after #else",
    "#if 0\n#if 1\n#else\n#@else\n#endif\n#endif": "#else after #else",
    "#if @F(1)\n#endif": "'F' is not a function-like macro",
    "#if 1 @/ 0\n#endif": "division by zero in a preprocessor condition",
    "#if @defined(\n#endif": "expected 'defined(NAME)' or 'defined NAME'",
    "#@inclde <a>": "unknown directive '#inclde'; did you mean 'include'?",
    "#@error needs   target 3.0": "#error needs target 3.0",
    "#define @1": "expected the name of a macro after #define",
    "#define F(a) a\n@F(1, 2)": "macro 'F' accepts 1 argument, not 2",
    "#define F(a) a\n@F(1": "the arguments of macro 'F' are never closed",
    "float f(); float4 main() : COLOR { return @f(); }": "'float f()' is declared, but never defined",
    "void f() {} void @f() {} float4 main() : COLOR { f(); return 0; }": "redefinition of 'f'",
    "float4 @main() : COLOR {}": "'main' must return a value",
    "float4 main(float2 @uv) : COLOR { return 0; }": (
        "'uv' passes between stages, so it requires a semantic such as ': TEXCOORD0'"
    ),
    "float4 @main() : TEXCOORD { return 0; }": "a fragment shader cannot write TEXCOORD0; use SV_Target or SV_Depth",
}


@pytest.mark.parametrize("text", PROGRAM_ERRORS, ids=str)
def test_top_level_error_has_expected_message_and_location(text):
    assert get_single_error(text) == (ShaderproofError, PROGRAM_ERRORS[text])


@pytest.mark.parametrize(
    ("stage", "text", "message"),
    [
        (
            "vertex",
            "sampler2D t; float4 main() : POSITION { return @tex2D(t, 0); }",
            "a vertex shader cannot select a mip level; use tex2Dlod or SampleLevel",
        ),
        ("vertex", "float4 main(float p : P) : POSITION { return @ddx(p); }", "a vertex shader has no derivatives"),
        ("vertex", "float4 main() : POSITION { @discard; return 0; }", "a vertex shader cannot discard"),
        (
            "geometry",
            "void @main() {}",
            "a geometry shader requires a stream, such as 'inout TriangleStream<v2f> stream'",
        ),
        (
            "geometry",
            "void @main(inout PointStream<float4> s : P) {}",
            "a geometry shader requires the attribute [maxvertexcount(N)]",
        ),
    ],
)
def test_stage_restriction_error_has_expected_message_and_location(stage, text, message):
    assert get_single_error(text, ShaderStage(stage)) == (ShaderproofError, message)


@pytest.mark.parametrize(
    ("stage", "text", "feature"),
    [
        (
            "fragment",
            wrap_in_main("RasterizerOrderedBuffer<float> w; w@[0] = 1;"),
            "rasterizer-ordered views (RasterizerOrderedBuffer)",
        ),
        ("fragment", wrap_in_main("Texture1DArray c; c.@Sample(s, u);"), "1D texture arrays (Texture1DArray)"),
        ("fragment", wrap_in_main("@uint16_t4 a;"), "the features of shader model 6 (uint16_t4)"),
        ("fragment", wrap_in_main("@uint8_t4_packed a;"), "the features of shader model 6 (uint8_t4_packed)"),
        ("fragment", wrap_in_main("double @d = 1;"), "doubles"),
        ("vertex", "float @main() : SV_ClipDistance { return 0; }", "clip distances (SV_ClipDistance)"),
        (
            "geometry",
            "void main(lineadj float @p[4] : P, inout LineStream<float> s : P) {}",
            "primitives with adjacency (lineadj)",
        ),
    ],
)
def test_unsupported_feature_error_contains_the_feature_name(stage, text, feature):
    assert get_single_error(text, ShaderStage(stage)) == (UnsupportedError, f"{feature} are not supported")


def test_compile_error_takes_precedence_over_unsupported_feature():
    assert type(get_compile_error(wrap_in_main("double d; nothing;"))) is ShaderproofError


def test_missing_entry_point_error_suggests_closest_name():
    actual = format_compile_error("void fragment() {}", name="fragmnt")
    assert actual == "there is no function 'fragmnt' to be the fragment shader; did you mean 'fragment'?"


def test_warnings_have_expected_messages_and_locations():
    module = parse_source("""
        #define A 1
        #define A  1
        #define A 2
        #warning take care
        const float scale = 2;
        float4 main() : COLOR { if (scale) return 1; }""")
    warnings = *module.warnings, *module.lower_entry_point("main", ShaderStage.FRAGMENT)[1]
    assert [str(warning).partition("\n")[0] for warning in warnings] == [
        "test.hlsl:3:9: warning: macro 'A' is redefined",
        "test.hlsl:4:2: warning: #warning take care",
        "test.hlsl:5:13: warning: 'scale' is a uniform, so its initial value is ignored; "
        "declare it 'static' to keep the value",
        "test.hlsl:6:8: warning: not every path through 'main' returns a value",
    ]
