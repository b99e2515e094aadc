"""A call that is copied from a template has the IR, source locations and errors of one that is inlined.

An `Interceptor` disables templates.
"""

import pytest

from compiling import parse_source
from shaderproof import ir
from shaderproof.diagnostics import ShaderproofError, Source
from shaderproof.frontend import hlsl
from shaderproof.frontend.hlsl import limits
from shaderproof.frontend.hlsl.lowering import calls
from shaderproof.frontend.hlsl.options import Instrumentation, Interceptor

INSTRUMENTED = Instrumentation.LINES | Instrumentation.VALUES | Instrumentation.UNINITIALIZED_VALUES
FUNCTIONS = {
    "control flow": """float f(float x) {
        float a[3];
        for (int i = 0; i < x; i++) { if (i == 4) continue; if (x > 9) return 1; a[i] = x; }
        switch (x) { case 1: discard; break; default: x += a[x]; }
        return x; }""",
    "a store in dead code": "float f(float x) { float y = 0; if (false) y = 1; return sin(y + 1) * x; }",
    "outputs": "void g(inout float x, out float y) { y = x; if (x > 0) x = 2; } "
    "float f(float x) { float y; g(x, y); return x + y; }",
    "a constant table": "static const float table[3] = {1, 2, 4}; float f(float x) { return table[x]; }",
    "a negated comparison": "bool g(bool b) { return !b; } float f(float x) { return g(x < 1) + g(x == 1); }",
    "a bitcast": "float g(uint n) { return asfloat(n); } float f(float x) { return g(asuint(x)) + g(x); }",
    "equal arguments": "float g(float a, float b, float c) { return a > 0 ? b : c; } "
    "float f(float x) { return g(x, x, x) + g(x, x + 1, x); }",
    "textures": "sampler2D a, b; float g(sampler2D s, float x) { return tex2D(s, x).g; } "
    "float f(float x) { return g(a, x) + g(b, x); }",
    "memory": "RWBuffer<uint> m; float f(float x) { m[x] += 1; InterlockedAdd(m[0], 1); return m[x]; }",
    "a written static": "static float s; float f(float x) { return s += x; }",
    "a static that the caller writes": "static float late = 2; float f(float x) { return late * x; }",
    "a local static": "float f(float x) { static float s = 1; return s *= x; }",
}
MAIN = """float4 main(float4 v : TEXCOORD0) : SV_Target {
    float sum = f(v.x) + f(v.y) + f(v.z) + f(v.x) + f(1) + f(1) + f(1);
    #ifdef WRITES_LATE
    late = v.w;
    #endif
    for (int i = 0; i < v.w; i++) sum += f(sum) + f(sum * 2) + f(sum * 3);
    if (sum > 0) sum += f(v.w);
    return sum + f(v.w); }"""


def describe_shader(module, options):
    shader, warnings = module.lower_entry_point("main", ir.ShaderStage.FRAGMENT, options=options)
    spans = [statement.span for statement in shader.statements]
    return shader.format_text(), spans, [tracepoint.data for tracepoint in shader.tracepoints], warnings


@pytest.mark.parametrize("instrumentation", [Instrumentation.NONE, INSTRUMENTED], ids=["plain", "instrumented"])
@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_templates_give_the_same_ir_as_inlining(function, instrumentation):
    module = parse_source(f"{function}\n{MAIN}", defines={"WRITES_LATE": ""} if "late" in function else {})
    expected = describe_shader(module, hlsl.Options(instrumentation=instrumentation, substitute=Interceptor()))
    assert describe_shader(module, hlsl.Options(instrumentation=instrumentation)) == expected


SHARED_PROGRAM = """
#if A
static const float k = 2;
#else
static const float k = 3;
#endif
float uniform_value;
static float computed = uniform_value * 2, counter = 1, sum = 0;
float scale(float x) { if (x > 0) return x * k; }
float read(float x) { return x + counter; }
float use(float x) { return x * computed; }
void accumulate(float x) { for (int i = 0; i < x; i++) sum += x; }
float4 main(float4 v : TEXCOORD0) : SV_Target {
#if B
    counter = v.w;
#endif
    accumulate(v.x);
    return float4(scale(v.x), read(v.y), use(v.z), sum); }"""


def test_templates_of_other_variants_give_the_same_ir_as_inlining():
    spans = [Source("test.hlsl", SHARED_PROGRAM).full_span]
    for names in ["", "", "", "A", "B", "AB", "A", "A", ""]:
        module = hlsl.parse_module(spans, dict.fromkeys(names, "1"))
        assert describe_shader(module, hlsl.Options(shares_templates=True)) == describe_shader(module, hlsl.Options())


def test_function_is_lowered_twice_for_any_number_of_equivalent_calls(monkeypatch):
    names, inline_function = [], calls.inline_function

    def record_call(context, function, *arguments):
        names.append(function.name)
        return inline_function(context, function, *arguments)

    monkeypatch.setattr(calls, "inline_function", record_call)
    body = "x = f(x);" * 10
    text = f"float f(float x) {{ return sin(x); }} float4 main(float x : TEXCOORD0) : SV_Target {{ {body} return x; }}"
    parse_source(text).lower_entry_point("main", ir.ShaderStage.FRAGMENT)
    assert names == ["main", "f", "f"]


@pytest.mark.parametrize(("limit", "value"), [("MAX_NESTING", 40), ("MAX_OPERATIONS", 2000)])
def test_limits_count_the_code_of_templates(monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    functions = [f"float f{n + 1}(float x) {{ return f{n}(x) * f{n}(x + 1); }}" for n in range(9)]
    body = "".join(f"x = f{n}(x);" for n in range(10))
    module = parse_source(
        "\n".join(["float f0(float x) { return sin(x); }", *functions])
        + f"float4 main(float x : TEXCOORD0) : SV_Target {{ {body} return x; }}"
    )
    with pytest.raises(ShaderproofError, match=f"more than {value:,}"):
        describe_shader(module, hlsl.Options())
