"""Tests of HLSL semantics by computed value. `u` is a uniform with the value (0, 1, 2, 3)."""

import pytest

from compiling import evaluate_body, lower_source, parse_source
from shaderproof import ir
from shaderproof.diagnostics import ShaderproofError
from shaderproof.frontend import hlsl

EXPRESSIONS = {
    "precedence": ("float4(1 + 2 * 3, 7 - 2 - 1, 1 << 1 + 1, 1 | 2 & 0)", [7, 4, 4, 1]),
    "integer division": ("float4(7 / 2, -7 / (int)u.z, -7 % (int)u.z, 7 / u.z)", [3, -3, -1, 3.5]),
    "float remainder": ("float4(7.5, -7.5, 7.5, 6) % (float4(2, 2, -2, 3) * u.y)", [1.5, -1.5, 1.5, 0]),
    "promotion to unsigned": ("float4(-1 < 1u, (int)-u.y >> 1, (uint)u.y - 2 > 0, -4 >> 1u)", [0, -1, 1, -2]),
    "literals": ("float4(0x1F, 017, 1e2h, 'A')", [31, 15, 100, 65]),
    "large literals": ("float4(4294967295, 4294967295u, 0x80000000, -2147483648)", [-1, 2**32, 2**31, -(2**31)]),
    "bools are numbers": ("float4(true + true, -true, (u.y > 0) * 3, true & false)", [2, -1, 3, 0]),
    "conversion to int and bool": ("float4((int)-1.9, (int)(u.y * 1.9), (bool)0.1, (uint)2.5)", [-1, 1, 1, 2]),
    "scalar broadcast": ("u.z", [2, 2, 2, 2]),
    "vector truncation": ("float4(u + float2(10, 20), (float2)u.wzyx)", [10, 21, 3, 2]),
    "swizzles": ("float4(u.wz.y, 5.xx, u.a.r)", [2, 5, 5, 3]),
    "component-wise conditional": ("u > 1 ? u : -1", [-1, -1, 2, 3]),
    "component-wise logic": ("(u && float4(1, 1, 0, 1)) + 2 * !u", [2, 1, 0, 1]),
    "not inverts a comparison": ("float4(!(u.x / u.x < 1), !(u.y < 1), !(u.y <= 1), !(u.x / u.x == 1))", [0, 1, 0, 1]),
    "comma": ("(1, 2, u.w)", [3, 3, 3, 3]),
    "row-major constructor": ("float4(float2x2(u)[1], float2x2(u)._12_21)", [2, 3, 1, 2]),
    "matrix truncation": ("(float2x2)float3x3(u, u + 4, 8)", [0, 1, 3, 4]),
    "component-wise matrix product": ("float2x2(u) * float2x2(u)", [0, 1, 4, 9]),
    "templates": ("vector<float, 4>(matrix<int, 1, 2>(1.5, 2.5), (vector<half, 2>)u.w)", [1, 2, 3, 3]),
    "indexing an rvalue": ("float4(u[u.z], (u * 2)[u.w], float2x2(u)[u.y][u.x], u[(int)u.y + 1])", [2, 6, 2, 2]),
}


@pytest.mark.parametrize(("expression", "expected"), EXPRESSIONS.values(), ids=EXPRESSIONS)
def test_expression_evaluates_to_expected_value(expression, expected):
    assert evaluate_body(f"return {expression};") == expected


BODIES = {
    "no short circuit": ("int a = 0, b = 0; false && a++; u.y ? b++ : a++; return float4(a, b, 0, 0);", [2, 1, 0, 0]),
    "increments": ("float a = 1; return float4(a++, ++a, a--, --a);", [1, 3, 3, 1]),
    "compound assignment": ("int a = 5; a *= 1.5; a <<= 1; float3 v = 1; v += u; return float4(a, v);", [14, 1, 2, 3]),
    "swizzled targets": ("float4 v = u; v.wx = v.xw; v.zy.x = 9; return v;", [3, 1, 9, 0]),
    "matrix targets": ("float2x2 m = 0; m._m01_m10 = u.yz; m[1].y = 7; return m;", [0, 1, 2, 7]),
    "dynamic component index": ("float4 v = 5; v[u.z] = 7; v.wx[u.y] += 1; return v;", [6, 5, 7, 5]),
    "dynamic matrix indices": ("float2x2 m = 1; m[u.y][u.x] = 5; m[u.x] *= 2; return m;", [2, 2, 5, 1]),
    "dynamic array index": ("float a[4] = {5, 6, 7, 8}; a[u.y] = a[u.w]; return float4(a);", [5, 8, 7, 8]),
    "arrays of arrays": (
        "int a[2][3] = {1, 2, 3, {4, 5, 6}}; a[u.y][u.z]++; return float4(a[1], a[u.x][u.y]);",
        [4, 5, 7, 2],
    ),
    "non-constant array": ("float2 a[] = {u, u * 2}; return float4(a[u.z], a[u.y].y, a.Length);", [0, 2, 3, 4]),
    "arrays in structs in arrays": (
        "struct S { float a; int b[2]; float2 c; }; S s[2] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};"
        "s[u.y].b[u.x] = 70; s[u.x].c[u.y] = 50; return float4(s[u.y].b[0], s[1].b[u.y], s[0].c);",
        [70, 8, 4, 50],
    ),
    "struct casts": (
        "struct S { float2 a; int b; }; S s = (S)1.5; S t = (S)u.wzyx; return float4(s.a.x, s.b, t.a.x, t.b);",
        [1.5, 1, 3, 1],
    ),
    "conditional on structs": ("struct S { float a; }; S x = {1}, y = {2}; return (u.x ? x : y).a;", [2, 2, 2, 2]),
    "shadowing": (
        "float a = 1; { float a = a + 1; u.x = a; } float length = length(3); return float4(a, u.x, length, 0);",
        [1, 2, 3, 0],
    ),
    "modifiers as names": (
        "float sample = 1, point = 2; float2 linear = 3; return float4(sample, point, linear);",
        [1, 2, 3, 3],
    ),
    "a typedef in a cast": (
        "typedef int T; float x = 4; return float4((T) - 1.5, (x) - 1.5, T(2.5), (T)(x));",
        [-1, 2.5, 2, 4],
    ),
    "a loop variable outlives its loop": (
        "for (int i = 0; i < u.w; i++); int a = i; for (int i = 9; i < 5;); return float4(a, i, 0, 0);",
        [3, 9, 0, 0],
    ),
    "break and continue": (
        "float4 s = 0; for (int i = 0; ; i++) { if (i == u.y) continue; if (i > u.w) break; s.x += i; "
        "s.y++; } return s;",
        [5, 3, 0, 0],
    ),
    "continue in a do loop": (
        "int i = 0, n = 0; do { if (++i == 3) continue; n++; } while (i < u.w); return float4(i, n, 0, 0);",
        [3, 2, 0, 0],
    ),
    "a variable in a loop is reinitialized": (
        "float s = 0; while (s < u.w * 2) { float t = 0; if (u.y) t += 2; s += t; } return s;",
        [6, 6, 6, 6],
    ),
    "unroll count limits iterations": ("int i; [unroll(2)] for (i = 0; i < u.w * 9; i++); return i;", [2, 2, 2, 2]),
    "a switch": (
        "float4 r = 0; for (int i = 0; i < 4; i++) { switch (i + (int)u.x) { case 0: case 1: r[i] = 5; break;"
        "default: r[i] = 9; continue; case 1 + 2: { int k = 7; r[i] = k; } break; } r[i]++; } return r;",
        [6, 6, 9, 8],
    ),
    "a long chain of else if": (
        "float r = 0;"
        + " else ".join(f"if (u.w * 100 <= {n}) r = {n};" for n in range(0, 1000, 2))
        + " else r = -1; return r;",
        [300] * 4,
    ),
    "a long sum": ("return " + " + ".join(["u.y"] * 2000) + ";", [2000] * 4),
    "a uniform can be assigned": (
        "float s = 0; for (int i = 0; i < 3; i++) { s += u.w; u.w = 10; } return s;",
        [23] * 4,
    ),
}


@pytest.mark.parametrize(("body", "expected"), BODIES.values(), ids=BODIES)
def test_function_body_returns_expected_value(body, expected):
    assert evaluate_body(body) == expected


PROGRAMS = {
    "arguments are copies": (
        "void f(float a, inout float b, out float c) { a++; b += a; c = b; }",
        "float4 v = 1; f(v.x, v.y, v.z); return v;",
        [1, 3, 3, 1],
    ),
    "outputs are converted": ("void f(out float2 a) { a = 2.5; }", "int4 v = 0; f(v.wx); return v;", [2, 0, 0, 2]),
    "outputs in a branch": (
        "void f(out float a) { a = 5; }",
        "float4 v = 1; if (u.y) f(v.x); if (u.x) f(v.y); return v;",
        [5, 1, 1, 1],
    ),
    "early returns": (
        "float f(float x, inout float n) { n++; if (x < 1) return 10; n++; for (;;) if (++x > 2) return x; }",
        "float a = 0, b = 0; return float4(f(u.x, a), f(u.y, b), a, b);",
        [10, 3, 1, 2],
    ),
    "defaults and prototypes": (
        "float f(float a, float2 b = {2, 3}); float g() { return f(1); } float f(float x, "
        "float2 y) { return x + y.y; }",
        "return float4(g(), f(1, 5), 0, 0);",
        [4, 6, 0, 0],
    ),
    "overloads by type": (
        "int f(float x) { return 1; } int f(half x) { return 2; } int f(int x) { return 3; "
        "} int f(uint x) { return 4; }",
        "return float4(f(1.0), f((half)u.x * 2.0), f(1), f(1u + 1));",
        [1, 2, 3, 4],
    ),
    "overloads by size": (
        "int f(float3 x) { return 3; } int f(int2 x) { return 2; }",
        "return float4(f(1.0), f(1), f((int3)1), f(u.xy));",
        [3, 2, 3, 2],
    ),
    "a later overload is not in scope": (
        "int f(float x) { return 1; } int g() { return f(1); } int f(int x) { return 2; }",
        "return float4(g(), f(1), 0, 0);",
        [1, 2, 0, 0],
    ),
    "an intrinsic can be overloaded": (
        "float abs(float x) { return abs(x) + 10; }",
        "return float4(abs(-1), abs(-u.yzw));",
        [11, 1, 2, 3],
    ),
    "statics": (
        "static float count = u.z; static const float first = count * 2; void bump() { count++; }",
        "for (int i = 0; i < u.w; i++) bump(); return float4(count, first, 0, 0);",
        [5, 4, 0, 0],
    ),
    "globals that are read, then assigned in branches": (
        "static float a = 3, b; float4 v;",
        "float old = a + v.y; if (u.x) a = 9; else b = a; if (u.y) ++v.y += u.w; return float4(old, a, b, v.y);",
        [3, 3, 3, 4],
    ),
    "a static whose initializer reads an assigned static": (
        "static float a = 3; float get() { return a; } static float b = get();",
        "a = 5; return float4(a, b, 0, 0);",
        [5, 3, 0, 0],
    ),
    "a static first used in a branch": (
        "static float s = u.z * 4;",
        "float a = 0; if (u.x) a = s; return a + s;",
        [8] * 4,
    ),
    "computed statics that are first used in a loop, then assigned": (
        "static float a = u.z * 4; float get() { if (u.y) return a; return 0; } static float b = get() + 1;",
        "float sum = 0; for (int i = 0; i < u.w; i++) sum += b; if (u.y) a += 1; return float4(sum, a, b, 0);",
        [27, 9, 9, 0],
    ),
    "a static first used in dead code": (
        "float f() { return 7; } static float s = f();",
        "if (false) return s; return s;",
        [7] * 4,
    ),
    "a local static": (
        "int next() { static int n = 5; return n++; }",
        "if (u.x) next(); return float4(next(), next(), next(), 0);",
        [5, 6, 7, 0],
    ),
    "a constant array": (
        "static const int N = 2; static const float2 T[N * 2] = {1, 2, 3, 4, 5, 6, 7, 8};",
        "return float4(T[u.w], T[N]);",
        [7, 8, 5, 6],
    ),
    "methods": (
        "struct Counter { float n; float twice() { add(n); return n; } void add(float x) { this.n += x; }"
        "static Counter at(float x) { Counter c = {x}; return c; } };",
        "Counter c = Counter::at(u.y); for (int i = 0; i < u.z; i++) c.add(1); return float4(c.twice(), "
        "c.n, Counter::at(2).twice(), 0);",
        [6, 6, 4, 0],
    ),
    "interfaces and inheritance": (
        "interface Shape { float area(); }; class Square : Shape { float side; float area(); };"
        "float Square::area() { return side * side; } class Tile : Square { float depth; };"
        "float doubled(Shape shape) { return shape.area() * 2; }",
        "Tile t = {3, 5}; Square s = t; return float4(doubled(t), doubled(s), t.depth, t.side);",
        [18, 18, 5, 3],
    ),
    "unnamed structs from one macro": (
        "#define BOX(name, x) static struct { float v; float get() { return v; } } name = {x};\nBOX(a, 1) BOX(b, 2)",
        "return float4(a.v, b.v, a.get(), b.get());",
        [1, 2, 1, 2],
    ),
    "namespaces": (
        "static float k = 1; namespace A { static float k = 2; struct S { float x; }; "
        "namespace B { float f() { return k; } } }",
        "A::S s = (A::S)4; return float4(k, A::k, A::B::f(), s.x);",
        [1, 2, 2, 4],
    ),
    "unreachable code is not checked": (
        "float broken() { return this is no HLSL; } StructuredBuffer<float> b; RWTexture2D<float4> w : register(u1);",
        "if (false) w[int2(0, 0)] = b[0]; return 1;",
        [1] * 4,
    ),
}


@pytest.mark.parametrize(("declarations", "body", "expected"), PROGRAMS.values(), ids=PROGRAMS)
def test_program_returns_expected_value(declarations, body, expected):
    assert evaluate_body(body, declarations) == expected


def test_matrix_array_and_struct_uniforms_are_indexed_correctly():
    declarations = """
        cbuffer Block : register(b0) { float2x3 m : packoffset(c0); int3 list[2]; };
        struct Light { float2 color; bool on; }; uniform Light lights[2];"""
    uniforms = {
        "m": [[1, 2, 3], [4, 5, 6]],
        "list": [[1, 2, 3], [4, 5, 6]],
        "lights.color": [[1, 2], [3, 4]],
        "lights.on": [[0], [1]],
    }
    body = "return float4(m[u.y].x, list[u.y].z, lights[u.y].color.x, lights[1].on);"
    assert evaluate_body(body, declarations, uniforms=uniforms) == [4, 6, 3, 1]


def test_uniform_initializer_is_ignored():
    assert evaluate_body("return scale;", "const float scale = 2;") == [0] * 4


def test_straight_line_code_lowers_without_ir_variables():
    shader = lower_source(
        "float4 u; float4 f(float4 a) { a.x += 1; return a; } float4 main() : COLOR { float4 v = f(u); "
        "v *= 2; return v; }"
    )
    assert not shader.variables


def test_redeclarable_variable_uses_first_declaration():
    dialect = hlsl.Dialect(rewrites=(("old", "new"),), redeclarable=frozenset({"new"}))
    shader = lower_source("float4 new; float3 old; float4 main() : COLOR { return old; }", dialect=dialect)
    assert list(shader.uniforms) == [ir.Uniform("new", ir.Type.FLOAT, columns=4)]


@pytest.mark.parametrize("library_first", [True, False])
def test_user_declaration_overrides_bundled_declaration_only_in_user_code(tmp_path, library_first):
    (tmp_path / "library").write_text("""
        struct S { float a; }; static float k = 1; float f(float x) { return 10; }
        float g() { S s = {k}; return f(0) + s.a; }""")
    user_code = "struct S { float b, c; }; static float k = 2; float f(float y) { return 20; }"
    text = "\n".join(['#include "library"', user_code][:: 1 if library_first else -1])
    text += "\nfloat4 main() : COLOR { S s = {3, 4}; return float4(g(), f(0), k, s.c); }"
    search = hlsl.IncludeSearch(bundled=tmp_path)
    module = parse_source(text, search=search, dialect=hlsl.Dialect(replaceable=True))
    shader, warnings = module.lower_entry_point("main", ir.ShaderStage.FRAGMENT)
    assert [value.data for value in shader.body[-1].outputs.values()] == [11, 20, 2, 4]
    assert [warning.message for warning in (*module.warnings, *warnings)] == [
        f"the library also defines '{name}'; this one is used outside the library" for name in "Skf"
    ]
    with pytest.raises(ShaderproofError, match="redefinition of 'S'"):
        parse_source(text, search=search)


def test_ir_source_location_is_innermost_user_line(tmp_path):
    (tmp_path / "library").write_text("#define WAVE(x) sin(x)\nfloat bundled(float x) { return cos(x); }")
    text = """
        #include "library"
        float u;
        float own(float x) { return sqrt(x); }
        float4 main() : COLOR {
            return float4(own(u),
                WAVE(u),
                bundled(u), 1);
        }"""
    shader = lower_source(text, search=hlsl.IncludeSearch(bundled=tmp_path))
    lines = {value.op: value.span.line for value in shader.body[:-1] if value.op is not ir.Op.UNIFORM}
    assert lines == {ir.Op.SQRT: 3, ir.Op.SIN: 6, ir.Op.COS: 7}


def test_module_exposes_its_declarations():
    module = parse_source("""
        #define N 2
        struct Input { float2 uv; nointerpolation half4 color[N] : Color; };
        float4 tint;
        void surf(Input IN, in out float3 o);
        void surf(Input IN, in out float3 o) {}""")
    fields = module.find_struct("Input").fields
    assert [(declaration.name, str(declaration.type), declaration.semantic) for declaration in fields] == [
        ("uv", "float2", None),
        ("color", "half4[2]", "Color"),
    ]
    assert [str(declaration) for declaration in module.find_overloads("surf")] == ["void surf(Input, inout float3)"]
    assert (set(module.variables), "N" in module.macros, module.find_struct("tint")) == ({"tint"}, True, None)
    assert [module.has_declaration(name) for name in ("Input", "tint", "surf", "N")] == [True, True, True, False]


def test_lowered_function_has_only_live_inputs_and_modified_outputs():
    module = parse_source("""
        struct Input { float2 uv; float3 unused; };
        struct Output { float3 albedo; float3 normal; float alpha; };
        float surf(Input IN, inout Output o) {
            float3 dead = IN.unused;
            for (int i = 0; i < IN.uv.x; i++) o.albedo.g += 1;
            if (IN.uv.y > 0) return 1;
            o.alpha = 1;
            return 0;
        }""")
    shader = module.lower_function(module.find_overloads("surf")[0])
    assert {shader_input.slot.semantic for shader_input in shader.inputs} == {"IN.uv", "o.albedo", "o.alpha"}
    assert set(shader.outputs) == {("return", 0), ("o.albedo", 1), ("o.alpha", 0)}
