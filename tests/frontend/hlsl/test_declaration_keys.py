"""A function's key changes whenever the result of its type check may change."""

import itertools

import pytest

from compiling import parse_source
from shaderproof.diagnostics import Source
from shaderproof.frontend import hlsl
from shaderproof.frontend.hlsl.declaration_keys import DeclarationKeys

PROGRAM = """
static const int COUNT = 2;
typedef float2 Pair;
struct Inner { float values[COUNT]; };
struct Outer { Inner inner; float unused; };
struct Listed { float first; };
Pair _Offset;
float Scale(float x) { return x * 2; }
float Read(Outer outer) { return Scale(outer.inner.values[1]) + _Offset.y; }
float Create() { Listed listed = { 1 }; return 0; }
"""


def compute_key(text, name):
    module = parse_source(text)
    return module.declaration_keys.compute_key(module.symbols.functions[name][0])


@pytest.mark.parametrize(
    ("name", "old", "new", "is_affected"),
    [
        ("Read", "COUNT = 2", "COUNT = 1", True),
        ("Read", "typedef float2", "typedef float", True),
        ("Read", "Inner inner;", "Inner renamed;", True),
        ("Read", "Pair _Offset;", "", True),
        ("Read", "Scale(float x)", "Scale(float x, float y)", True),
        ("Read", "float Create", "float Read(Outer outer) { return 0; } float Create", True),
        ("Create", "float first;", "float first, second;", True),
        ("Read", "x * 2", "x * 3", False),
        ("Read", "float unused;", "", False),
        ("Read", "struct Outer", "// A comment.\nfloat _Other;\nstruct   Outer", False),
    ],
)
def test_key_depends_on_exactly_what_a_function_uses(name, old, new, is_affected):
    assert (compute_key(PROGRAM.replace(old, new), name) != compute_key(PROGRAM, name)) == is_affected


@pytest.mark.parametrize(
    ("old", "new", "is_affected"),
    [("x * 2", "x * 3", True), ("float unused;", "", True), ("return 0;", "return 1;", False), ("first", "a", False)],
)
def test_closure_key_depends_on_the_bodies_and_layouts_that_a_function_reaches(old, new, is_affected):
    modules = map(parse_source, (PROGRAM, PROGRAM.replace(old, new)))
    first, second = (item.declaration_keys.compute_closure_key(item.symbols.functions["Read"][0]) for item in modules)
    assert (first != second) == is_affected


def test_key_depends_on_the_order_of_a_declaration_and_its_use():
    variable, function = "float _Value;", "float Read() { return _Value; }"
    assert compute_key(variable + function, "Read") != compute_key(function + variable, "Read")


def test_variants_share_the_declarations_that_no_directive_changes():
    text = "struct S { float x; };\nfloat Same() { return 1; }\nfloat Other() {\n#if A\nreturn 1;\n#endif\nreturn 2; }"
    span = Source("main.hlsl", text).full_span
    first, second = (hlsl.parse_module([span], {"A": value}).symbols.functions for value in "01")
    assert first["Same"] == second["Same"] and first["Other"] != second["Other"]


VARIANTS = """
#if A
static const int COUNT = 2;
#else
static const int COUNT = 3;
#endif
typedef float Values[COUNT];
#if B
struct Inner { Values values; };
#else
struct Inner { Values values; float extra; };
#endif
#if C
float _Late;
#endif
float Read(Inner inner) { return inner.values[1] + _Late; }
float Call(Inner inner) { return Read(inner); }
float Create() { Inner inner = { 1, 2 }; return 0; }
#if !C
float _Late;
#endif
"""


def test_inherited_keys_equal_computed_keys():
    def compute_keys(spans, names, previous=None):
        module = hlsl.parse_module(spans, dict.fromkeys(names, "1"))
        keys = DeclarationKeys(module.symbols, "")
        if previous:
            keys.inherit_keys(previous)
        return keys, list(map(keys.compute_key, module.user_declarations))

    spans = [Source("test.hlsl", VARIANTS).full_span]
    for first, second in itertools.permutations(["", "A", "B", "C", "AB", "ABC"], 2):
        previous, _ = compute_keys(spans, first)
        assert compute_keys(spans, second, previous)[1] == compute_keys(spans, second)[1]
