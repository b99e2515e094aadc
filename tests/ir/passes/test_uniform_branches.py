"""A branch is decided only if every backend would take the same side in every invocation."""

import numpy as np
import pytest

from compiling import lower_source
from shaderproof import ir
from shaderproof.ir.passes.uniform_branches import decide_branches, remove_decided_branches

UNIFORMS = {"zero": 0.0, "one": 1.0, "minus_zero": -0.0, "nan": np.nan, "table": [3.0, 4.0]}
DECLARATIONS = """float zero, one, minus_zero, nan, unknown, table[2];
    float Choose(float x) { if (x > 0) return 5; return 6; }"""


def decide_source(statements):
    text = f"{DECLARATIONS} float4 main(float x : TEXCOORD0) : SV_Target {{ {statements} return 0; }}"
    shader = lower_source(text)
    words = {name: np.float32(value).tobytes() for name, value in UNIFORMS.items()}
    return shader, decide_branches(shader.body, lambda uniform: words.get(uniform.name))


@pytest.mark.parametrize(
    ("statements", "condition", "expected"),
    [
        ("", "one / 3 * 3 == one", True),
        ("", "(int)(one * 2.5) == 3", False),
        ("", "table[(int)one] == 4", True),
        ("", "zero > 0 && x > 0", False),
        ("", "x > 0 || one > 0", True),
        ("", "(zero > 0 ? x : one) > 0", True),
        ("", "Choose(one) == 5", True),
        ("float y = x; if (one > 0) y = zero;", "y > 0", False),
        ("", "one > 0 && x > 0", None),
        ("", "unknown > 0", None),
        ("", "x * zero == 0", None),  # `x` may be infinite
        ("", "sin(one) > 0", None),
        ("", "1 / min(zero, minus_zero) > 0", None),
        ("", "asuint(nan) == 0", None),
        ("", "table[(int)one + 1] == 4", None),
        ("float y = zero; if (x > 0) y = one;", "y > 0", None),
        ("float y = zero; for (int i = 0; i < 2; i++) y += one;", "y > 0", None),
    ],
)
def test_condition_is_decided_only_from_exact_values(statements, condition, expected):
    _, decisions = decide_source(f"{statements} if ({condition}) discard;")
    assert list(decisions.outcomes.values())[-1] is expected


def test_only_the_uniforms_of_decided_conditions_are_reported():
    _, decisions = decide_source("if (x * zero > 1) discard; if (one > 0) return x; if (table[0] > 0) discard;")
    assert {uniform.name for uniform in decisions.uniforms} == {"one"}


def test_removal_drops_untaken_branches_their_operands_and_the_code_after_a_taken_exit():
    shader, decisions = decide_source("float y = sin(x); if (zero > 0) return y; if (one > 0) return x; return cos(x);")
    statements = shader.replace_body(remove_decided_branches(shader.body, decisions)).statements
    assert not any(type(statement) is ir.If for statement in statements)
    assert {statement.op for statement in statements if type(statement) is ir.Value} == {ir.Op.INPUT, ir.Op.LOAD}
