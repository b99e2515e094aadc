"""The solver finds the inputs for a condition from the IR, without rendering."""

import math

import pytest

from planning import format_pass, write_shader
from shaderproof.config.case import load_case
from shaderproof.config.overrides import Layer
from shaderproof.frontend import hlsl
from shaderproof.ir.instrumentation import CoverageEvent
from shaderproof.runner.rendering import plan_case
from shaderproof.scaffold.search.choices import apply_choices
from shaderproof.scaffold.search.solver import ConditionSolver

PROPERTIES = """
_A ("", Float) = 1  _B ("", Range(0, 5)) = 1  _V ("", Vector) = (1, 1, 1, 1)  _Tint ("", Color) = (0.1, 0.1, 0.1, 1)
"""
CONDITIONS = {
    "_A == 2 && _B > 3 && _V.z < -7": lambda inputs: (
        inputs["_A"] == 2 and 3 < inputs["_B"] <= 5 and inputs["_V"][2] < -7
    ),
    "_A * 8 + _V.y == 37": lambda inputs: inputs["_A"] * 8 + inputs["_V"][1] == 37,
    "(int)_V.w == 6 && uv.x > 0.5": lambda inputs: int(inputs["_V"][3]) == 6,
    "floor(_Time.y / 3600) > 0": lambda inputs: inputs["time"] >= 3600,
    "_Tint.g > 0.5": lambda inputs: ((inputs["_Tint"][1] + 0.055) / 1.055) ** 2.4 > 0.5,
}
IMPOSSIBLE_CONDITIONS = ["_B > 6", "_V.x > 2 && _V.x < 1", "uv.y > 2"]
BRANCHES = "\n".join(f"if ({item}) sum += {index};" for index, item in enumerate([*CONDITIONS, *IMPOSSIBLE_CONDITIONS]))
CODE = f"""float _A, _B; float4 _V, _Tint;
float shade(float2 uv) {{ float sum = min(_SinTime.w, -0.5);
{BRANCHES}
return sum; }}"""


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """The keys of a case, and its plan with tracepoints."""
    directory = tmp_path_factory.mktemp("solver")
    shader = write_shader(directory, format_pass("shade(i.uv)", CODE), properties=PROPERTIES)
    keys = {"shader": shader, "mesh": "quad", "time": 1, "color_space": "linear"}
    options = hlsl.Options(instrumentation=hlsl.Instrumentation.LINES)
    return keys, plan_case(load_case([Layer(keys, directory)]), options)


def list_inputs(keys, solutions):
    defaults = {"_A": 1, "_B": 1, "_V": [1] * 4, "_Tint": [0.1] * 4}
    solved_keys = (apply_choices(keys, choices) for choices in solutions)
    return [defaults | item.get("properties", {}) | {"time": item["time"]} for item in solved_keys]


def solve_conditions(scene, conditions):
    def is_target(site):
        line = site.span.source.text.splitlines()[site.span.line - 1]
        return site.event is CoverageEvent.TRUE and any(condition in line for condition in conditions)

    keys, plan = scene
    return list_inputs(keys, ConditionSolver(()).solve_tracepoints(plan, keys, is_target))


@pytest.mark.parametrize("condition", CONDITIONS)
def test_solution_satisfies_the_condition(scene, condition):
    [inputs] = solve_conditions(scene, [condition])
    assert CONDITIONS[condition](inputs)


def test_independent_conditions_share_a_solution(scene):
    solutions = solve_conditions(scene, CONDITIONS)
    assert len(solutions) <= 2
    assert all(any(is_satisfied(inputs) for inputs in solutions) for is_satisfied in CONDITIONS.values())


def test_condition_that_no_input_satisfies_has_no_solution(scene):
    assert solve_conditions(scene, IMPOSSIBLE_CONDITIONS) == []


def test_inverted_decision_selects_the_other_operand_of_a_minimum(scene):
    keys, plan = scene
    solutions = list_inputs(keys, ConditionSolver(()).invert_decisions(plan, keys))
    assert any(math.sin(inputs["time"]) < -0.5 for inputs in solutions)
