"""The digest of a source ignores its comments, formatting and local names, and nothing else."""

import random
import re

import pytest

from shader_graphs import GraphBuilder
from shaderproof.analysis.digests.parts import MAX_FUNCTION_COUNT, Refactoring, combine_parts, split_parts
from shaderproof.diagnostics import Source

# Tokens are separated by spaces. `@name` is a local variable or a macro parameter.
PROGRAM = """
#pragma multi_compile _ _DETAIL
#include "UnityCG.cginc"
#define SCALE( @x , @y ) ( @x * @y + 2.0 )
CBUFFER_START ( Material ) float4 _Color ; half _Gain ; CBUFFER_END
struct Varyings { float4 pos : SV_POSITION ; float2 uv : TEXCOORD0 ; UNITY_FOG_COORDS ( 1 ) } ;
#if defined _DETAIL && SHADER_TARGET > 30
inline half3 Blend ( half3 @base , TEXTURE2D_PARAM ( @map , @sampler ) , inout float @weight ) {
#else
inline half3 Blend ( half3 @base , inout float @weight ) {
#endif
    @weight *= 0.25 ;
    return @base * @weight ;
}
float4 Shade ( Varyings @input
#if _DETAIL
    , bool @face : SV_IsFrontFace
#endif
) : SV_Target {
    float @sum = 1.0 , @taps [ 2 ] = { 0.5 , 3 } ;
#if UNITY_REVERSED_Z
    float @depth = 1.0 - @input . pos . z ;
#else
    float @depth = @input . pos . z ;
#endif
    [ unroll ] for ( int @index = 0 ; @index < 2 ; @index ++ ) @sum += @taps [ @index ] * ( @depth - _Gain ) ;
    if ( @sum > 0.75 ) if ( @face ) discard ; else @sum = - @sum ;
    UNITY_LIGHT_ATTENUATION ( @attenuation , @input , @input . pos )
    return SCALE ( _Color , @sum ) * @attenuation / ( float ) @index ;
}
"""
LOCALS = sorted(set(re.findall(r"@\w+", PROGRAM)))
SEPARATORS = [" ", "  ", "\t", "/* } */", " /* a\nb */ ", " \\\n"]
FLOAT_SPELLINGS = ["{}", "{}f", "{}0", "{}00F", "{}e0"]


def compute_digest(text, name="test.hlsl"):
    return combine_parts(split_parts(Source(name, text), Refactoring()))


def reformat_program(generator):
    names = {name: f"n{number}" for name, number in zip(LOCALS, generator.sample(range(99), len(LOCALS)), strict=True)}
    lines = []
    for line in PROGRAM.strip().split("\n"):
        separators = SEPARATORS if line.startswith("#") else [*SEPARATORS, "\n", " // ;\n"]
        words = [
            generator.choice(FLOAT_SPELLINGS).format(word) if re.fullmatch(r"\d+\.\d+", word) else names.get(word, word)
            for word in line.split()
        ]
        lines.append("".join(f"{word} {generator.choice(separators)}" for word in words) + " // end")
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(20))
def test_random_formatting_and_local_names_keep_the_digest(seed):
    assert compute_digest(reformat_program(random.Random(seed))) == compute_digest(PROGRAM.replace("@", ""))


def test_replacing_any_token_changes_the_digest():
    original, unchanged = compute_digest(PROGRAM.replace("@", "")), []
    for match in re.finditer(r"\S+", PROGRAM):
        replacement = (
            "7"
            if match[0][0].isdigit()
            else "%"
            if match[0][0] not in "@#" and not match[0].isidentifier()
            else "other"
        )
        if (
            compute_digest((PROGRAM[: match.start()] + replacement + PROGRAM[match.end() :]).replace("@", ""))
            == original
        ):
            unchanged.append(match[0])
    assert unchanged == ["@map", "@sampler"]  # parameters that nothing reads


@pytest.mark.parametrize("seed", range(20))
def test_malformed_text_has_a_digest(seed):
    generator = random.Random(seed)
    words = [*re.findall(r"#.*\n|\S+", PROGRAM), '"', "/*", "\0", "é", "\\", "CGPROGRAM", "ENDCG", "Properties {"]
    text = " ".join(generator.choices(words, k=300))
    for name in ("test.hlsl", "test.shader", "test.shadergraph"):
        assert re.fullmatch("[0-9a-f]{12}", compute_digest(text, name))


@pytest.mark.parametrize(
    ("first", "second", "is_equal"),
    [
        ("if (a) b++; else if (b) a++;", "if (a) { b++; } else { if (b) { a++; } }", True),
        ("if (a) if (b) a++; else b++;", "if (a) { if (b) a++; } else b++;", False),
        ("if (a) a++; b++;", "if (a) { a++; b++; }", False),
        ("if (a); b++;", "if (a) b++;", False),
        ("do a++; while (b); b++;;", "do { a++; } while (b); b++;", True),
        ("UNITY_FOG(a) b++;", "UNITY_FOG(a); b++;", True),
        ("return ((a * b) + (a));", "return a * b + a;", True),
        ("return (a + b) * a;", "return a + b * a;", False),
        ("return a - (b - a);", "return a - b - a;", False),
        ("return (a ? b : a) ? b : a;", "return a ? b : a ? b : a;", False),
        ("return (-a).x;", "return -a.x;", False),
        ("return (int)(a * b);", "return (int)a * b;", False),
        ("return SQUARE((a + b));", "return SQUARE(a + b);", False),
        ("return (OFFSET) * a;", "return OFFSET * a;", False),
        ("return .5f + 0x10 + 1.;", "return 0.50 + 16 + 1.0;", True),
        ("return 1 / 2;", "return 1.0 / 2;", False),
        ("return 1.0h;", "return 1.0;", False),
        ("{ float a = 1; b += a; } return a;", "{ float c = 1; b += c; } return a;", True),
        ("{ float a = 1; b += a; }", "{ float c = 1; b += a; }", False),
        ("float _Gain = 1; return _Gain;", "float gain = 1; return _Gain;", False),
        ("S x; return x.x;", "S y; return y.y;", False),
        ("S v; return v.x;", "S w; return w.x;", True),
        ("S v; TRANSFER_SHADOW(a)", "S w; TRANSFER_SHADOW(a)", False),
        ("\n#define READ k\nfloat k = a; return READ;", "\n#define READ k\nfloat j = a; return READ;", False),
        ("\n#ifndef A\na++;\n#endif // A\n", "\n#  if !defined(A)\na++;\n#endif\n", True),
        ("\n#if (A || defined(B))\na++;\n#endif\n", "\n#if A || defined B\na++;\n#endif\n", True),
        ("\n#if (A || B) && (C)\na++;\n#endif\n", "\n#if A || B) && (C\na++;\n#endif\n", False),
        ("\n#ifdef A\na++;\n#endif\n", "\n#if A\na++;\n#endif\n", False),
        ("\n#if A\na++;\n#endif\nb++;", "\n#if A\na++;\nb++;\n#endif\n", False),
        ("\n#if 0\nit's { invalid\n#elif A\na++;\n#endif\n", "\n#if A\na++;\n#endif\n", True),
        ("\n#if 0\n#if A\n#else\nb++;\n#endif\n#else\na++;\n#endif\n", "a++;", True),
        ("\n#define F(x) x\n", "\n#define F (x) x\n", False),
    ],
)
def test_function_bodies_have_equal_digests_only_if_equivalent(first, second, is_equal):
    digests = {compute_digest(f"float F(float a, float b) {{ {body} }}") for body in (first, second)}
    assert (len(digests) == 1) == is_equal


@pytest.mark.parametrize(
    ("first", "second", "is_equal"),
    [
        ("void F() {} void G() {}", "void G() {}; void F() {}", True),
        ("#if A\nvoid F() {}\n#endif\n", "#if A\n#endif\nvoid F() {}", False),
        ("#define A 1\nint F() { return A; }", "int F() { return A; }\n#define A 1", False),
        ("#ifndef A\n#define A\nint x;\n#endif", "#ifndef B\n#define B\nint x;\n#endif", True),
        ("#ifndef A\n#define B\nint x;\n#endif", "#ifndef A\n#define A\nint x;\n#endif", False),
        (
            "struct S { int a : Color0; }; int F() : SV_Target {}",
            "struct S { int a : COLOR0; }; int F() : SV_TARGET {}",
            True,
        ),
        ("float a; TEXTURE2D(t); struct S { int m; };", "struct S { int m; }; TEXTURE2D(t) float a;", True),
        ("struct S { int m; int n; };", "struct S { int n; int m; };", False),
        ("static int a[] = { 1 }, b = 2; int c;", "int c; static int a[] = { 1 }, b = 2;", True),
        ("TEXTURE2D(a) : register(t0); TEXTURE2D(b);", "TEXTURE2D(b) : register(t0); TEXTURE2D(a);", False),
        *(
            (f"CBUFFER_START({name}) int a; int b; CBUFFER_END int c;", f"CBUFFER_START({name}) {rest}", is_equal)
            for name, rest, is_equal in [
                ("UnityPerMaterial", "int b; int a; CBUFFER_END int c;", True),
                ("UnityPerMaterial", "int a; int c; CBUFFER_END int b;", False),
                ("Lights", "int b; int a; CBUFFER_END int c;", False),
            ]
        ),
        ("cbuffer B { int a; int b; }", "cbuffer B { int b; int a; }", False),
        (
            "#pragma vertex V\n#pragma multi_compile A B\nint a;",
            "int a;\n#pragma multi_compile A B\n#pragma vertex V",
            True,
        ),
        ("#pragma kernel A\n#pragma kernel B", "#pragma kernel B\n#pragma kernel A", False),
        ("#pragma pack_matrix(row_major)\nfloat4x4 a;", "float4x4 a;\n#pragma pack_matrix(row_major)", False),
        ("#define A 1\n#define B 2", "#define B 2\n#define A 1", True),
        ("#define A 1\n#define A 2", "#define A 2\n#define A 1", False),
        ("#define real half\nreal a;", "real a;\n#define real half", False),
        ('#define A 1\n#include "B"', '#include "B"\n#define A 1', False),
        ("int a;\n#if A\nint b;\n#endif", "int b;\n#if A\nint a;\n#endif", False),
        ("int F(uniform int _A) { return _A; }", "int F(uniform int _B) { return _B; }", False),
    ],
)
def test_files_have_equal_digests_only_if_equivalent(first, second, is_equal):
    assert (compute_digest(first) == compute_digest(second)) == is_equal


SHADER = """Shader "A" {
    Properties { [Toggle(_ON)] _On ("On", Float) = 0 _Map ("Map", 2D) = "white" {} _Gain ("Gain", Range(0, 1)) = .5 }
    SubShader { Tags { "Queue" = "Geometry" "DisableBatching" = "True" } Pass { Stencil { Ref 1 } Offset -1, -1
        CGPROGRAM
        int x;
        ENDCG
    } }
    FallBack "Diffuse"
}"""


@pytest.mark.parametrize(
    ("old", "new", "changed_parts"),
    [
        ("SubShader { Tags", "SUBSHADER // comment\n{ tags", []),
        ('"Queue" = "Geometry" "DisableBatching" = "True"', '"DisableBatching"="true" "Queue"="Geometry"', []),
        ('_Map ("Map", 2D) = "white" {}', '[Header(Maps)] [Space] _Map("Albedo (RGB)", 2d) = "white"', []),
        ("= .5", "= 0.50", []),
        ("= .5", "= 0.6", ["(properties)"]),
        ("Range(0, 1)", "Range(0, 2)", ["(properties)"]),
        ('"white"', '"black"', ["(properties)"]),
        ("Toggle(_ON)", "Toggle(_on)", ["(properties)"]),
        ("_Map", "[Normal] _Map", ["(properties)"]),
        ("_Map", "_map", ["(properties)"]),
        ("Ref 1", "Ref 2", ["(commands)"]),
        ("Offset -1", "Offset 1", ["(commands)"]),
        ('"Diffuse"', "Off", ["(commands)"]),
        ("int x;", "#pragma target 4.5\nint x;", ["(declarations)"]),
    ],
)
def test_shaderlab_edit_changes_only_its_part(old, new, changed_parts):
    before, after = (
        split_parts(Source("a.shader", text), Refactoring()) for text in (SHADER, SHADER.replace(old, new))
    )
    assert old in SHADER
    assert [name for name in before if before[name].digest != after[name].digest] == changed_parts


@pytest.mark.parametrize(
    ("first", "second", "is_equal"),
    [
        ('Tags { "A" = "B" } Cull Off LOD 2 Pass {}', 'LOD 2 Cull Off Tags { "A" = "B" } Pass {}', True),
        (
            "Pass { ZWrite Off Fog { Mode Off } CGPROGRAM ENDCG }",
            "Pass { Fog { Mode Off } CGPROGRAM ENDCG ZWrite Off }",
            True,
        ),
        ("Pass { Stencil { Ref 1 Pass Zero } Cull Off }", "Pass { Cull Off Stencil { Pass Zero Ref 1 } }", True),
        ("Pass { Stencil { Fail Keep Pass Zero } }", "Pass { Stencil { Fail Zero Pass Keep } }", False),
        ("Pass { Cull Off Cull Front }", "Pass { Cull Front Cull Off }", False),
        ("Cull Off Pass {}", "Pass {} Cull Off", False),
        ("Cull Off CGPROGRAM ENDCG", "CGPROGRAM ENDCG Cull Off", False),
        ("Pass { Cull Off } Pass {}", "Pass {} Pass { Cull Off }", False),
        ("Pass { SetTexture [_A] {} SetTexture [_B] {} }", "Pass { SetTexture [_B] {} SetTexture [_A] {} }", False),
    ],
)
def test_order_of_commands_changes_the_digest_only_if_it_has_an_effect(first, second, is_equal):
    digests = {compute_digest(f'Shader "A" {{ SubShader {{ {body} }} }}', "a.shader") for body in (first, second)}
    assert (len(digests) == 1) == is_equal


def test_digests_are_those_that_baselines_of_version_1_store():
    assert compute_digest(PROGRAM.replace("@", "")) == "298b0a6f4b02"
    assert compute_digest(SHADER, "a.shader") == "f07d208729ed"


def test_file_with_many_functions_has_one_part_for_them():
    text = "".join(f"int F{index}() {{ return 1; }}" for index in range(MAX_FUNCTION_COUNT + 1))
    assert list(split_parts(Source("a.hlsl", text), Refactoring())) == ["(functions)"]
    assert compute_digest(text) != compute_digest(text.replace("1;", "2;", 1))


def format_graph(*, constant=2.0, default=0.5, is_swapped=False, alpha_clip=False, has_clutter=False, body="Out = In;"):
    graph = GraphBuilder()
    if has_clutter:  # which also shifts every object ID
        graph.add_object("StickyNoteData", m_Content="A note")
        graph.add_node("Sine", {0: 1.0})
    new_fields = {"m_AddPrecomputedVelocity": False, "m_CustomEditorGUI": ""} if has_clutter else {}
    graph.add_target("Universal", "UniversalUnlit", m_AlphaClip=alpha_clip, **new_fields)
    gain = graph.read_property(graph.add_property("Vector1", "_Gain", default, m_Name=f"Gain {has_clutter}"))
    if has_clutter:
        gain = graph.add_node("Redirect", {0: gain}, class_name="RedirectNodeData")[1]
    layout = {"m_DrawState": {"m_Position": {"x": 9.0 * has_clutter}}, "m_PreviewExpanded": has_clutter}
    difference = graph.add_node("Subtract", {int(is_swapped): gain, int(not is_swapped): constant}, **layout)
    function = graph.add_custom_function("F", [difference[2]], [None], body=body)
    graph.add_block("SurfaceDescription.Alpha", function[1])
    return graph.format_text()


@pytest.mark.parametrize(
    ("options", "changed_parts"),
    [
        ({"has_clutter": True}, []),
        ({"body": "// A comment.\r\nOut=In;"}, []),
        ({"body": "Out = -In;"}, ["(nodes)"]),
        ({"constant": 2.0000000000000004}, []),
        ({"constant": 3.0}, ["(nodes)"]),
        ({"constant": 0.0}, ["(nodes)"]),
        ({"is_swapped": True}, ["(nodes)"]),
        ({"default": 1.0}, ["(settings)", "(nodes)"]),
        ({"alpha_clip": True}, ["(settings)"]),
    ],
    ids=str,
)
def test_graph_edit_changes_only_its_part(options, changed_parts):
    texts = format_graph(), format_graph(**options)
    before, after = (split_parts(Source("a.shadergraph", text), Refactoring()) for text in texts)
    assert list(before) == ["(settings)", "(nodes)"]
    assert [name for name in before if before[name].digest != after[name].digest] == changed_parts
