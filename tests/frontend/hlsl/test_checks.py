"""A type check skips the statements that were valid in another variant, and still finds every error."""

import pytest

from compiling import parse_source
from shaderproof.frontend.hlsl.lowering import operators

# The declarations, the function's body, the replacement that makes them invalid, and a part of the error message.
EDITS = {
    "a local's type": ("", "float3 v = 0; v.z = 1;", ("float3", "float2"), "not a swizzle"),
    "a local's constness": ("", "float x = 0; x = 1;", ("float x", "const float x"), "which is const"),
    "a skipped constant": ("", "const float x = u; ;", ("u; ;", "u; x = 1;"), "which is const"),
    "a local's scope": ("", "float y; { float y = 1; }", ("{ float y = 1; }", "float y = 1;"), "redefinition"),
    "a global's type": ("float3 g;", "u = g.z;", ("float3", "float2"), "not a swizzle"),
    "a field": ("struct S { float a, b; };", "S s; s.b = 1;", ("a, b", "a"), "no member 'b'"),
    "a local struct": ("", "struct L { float a, b; }; L s; s.b = 1;", ("a, b", "a"), "no member 'b'"),
    "a layout": ("struct A { float a; }; struct B { float b; };", "A p; B q; p = q;", ("b;", "b, c;"), "convert"),
    "a signature": ("float g(float a);", "u = g(u);", ("float a", "float a, float b"), "no function matches"),
    "a length": ("", "int n = 2; n += 1; float a[n - 2];", ("n - 2", "n - 3"), "must be from 1"),
    "an offset": (
        "Texture2D t; SamplerState s;",
        "int2 o = 3; o *= 2; u = t.Sample(s, 0, o).x;",
        ("= 3", "= 4"),
        "from -8 to 7",
    ),
}


def list_errors(text):
    module = parse_source(text)
    return [str(error) for _, error in module.check_declarations(module.user_declarations)]


@pytest.mark.parametrize(("declarations", "body", "replacement", "message"), EDITS.values(), ids=EDITS)
def test_edit_invalidates_a_statement_that_was_valid(declarations, body, replacement, message):
    text = f"{declarations} void f(float u) {{ {body} }}"
    assert list_errors(text) == []
    assert list_errors(text) == []
    [error] = list_errors(text.replace(*replacement))
    assert message in error


def test_only_the_changed_statement_is_lowered_again(monkeypatch):
    text = "void f(float u) { float x = u * 2; x = x / u; x = x + 1; }"
    assert list_errors(text) == []
    symbols, lower_binary = [], operators.lower_binary

    def record_operator(context, symbol, *arguments):
        symbols.append(symbol)
        return lower_binary(context, symbol, *arguments)

    monkeypatch.setattr(operators, "lower_binary", record_operator)
    assert list_errors(text.replace("x + 1", "x - 1")) == []
    assert symbols == ["-"]
