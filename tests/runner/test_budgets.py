"""Budgets fail `check` and pytest. The expected counts are derived by hand from the shaders."""

import pytest

from projects import RAMP
from shaderproof.analysis.build_check.results import BuildOptions
from shaderproof.config.settings import find_project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.frontend.hlsl import limits
from shaderproof.runner.budgets import check_shader_budgets

# By default, the fragment shader has 2 multiplications. WAVES adds a sine and a multiplication on line 13.
WAVES = RAMP.replace("float4 _Color;", "float4 _Color;\n#pragma shader_feature WAVES").replace(
    "{ return _Color * float4(i.uv, 1, 1); }",
    "{\n#if WAVES\ni.uv.x = sin(i.uv.x * 9);\n#endif\nreturn _Color * float4(i.uv, 1, 1); }",
)
# Every variant has the same code, and SLOW runs the loop 8 times instead of once.
STEPS = RAMP.replace(
    "float4 _Color;", "#pragma shader_feature SLOW\n#if SLOW\n#define STEPS 8\n#else\n#define STEPS 1\n#endif"
).replace("return _Color * float4(i.uv, 1, 1);", "for (int k = 0; k < STEPS; k++) i.uv.x = sin(i.uv.x); return i.uv.x;")


@pytest.fixture
def check_budgets(workspace):
    def check_with_settings(settings, shader=WAVES):
        workspace.write_file("cases/ramp.shader", shader)
        workspace.write_case("a")
        workspace.write_file("shaderproof.toml", settings)
        assert workspace.run_command("update", "--backend", "cpu").exit_code == 0
        return workspace.run_check()

    return check_with_settings


def test_static_budget_covers_a_keyword_that_is_off_by_default(workspace, check_budgets):
    assert check_budgets("[budgets]\nfragment.arithmetic = 4\nvariants = 2").exit_code == 0
    result = check_budgets("[budgets]\nfragment.arithmetic = 3\nvariants = 1")
    assert result.exit_code == 1
    assert "cases/ramp.shader has 2 variants, and the budget is 1" in result.output
    [_, failure] = workspace.read_report()["assets"]["failures"]
    assert failure["kind"] == "budget"
    assert failure["message"]["printed"].splitlines()[:6] == [
        "cases/ramp.shader:3: error: the fragment shader of pass 1 in cases/ramp.shader has 4 arithmetic operations, "
        "and the budget is 3",
        "note: in the variant with WAVES, on glcore",
        "note: shaderproof.toml:2 sets budgets.fragment.arithmetic",
        "note: the largest contributions are:",
        "  2  cases/ramp.shader:13  i.uv.x = sin(i.uv.x * 9);",
        "  2  cases/ramp.shader:15  return _Color * float4(i.uv, 1, 1); }",
    ]


def test_variant_that_is_too_large_to_count_is_reported_as_unchecked(workspace, monkeypatch):
    monkeypatch.setattr(limits, "MAX_OPERATIONS", 1000)
    workspace.write_file("shaderproof.toml", "[budgets]\nfragment.arithmetic = 4")
    workspace.write_file("large.shader", WAVES.replace("i.uv.x = sin(i.uv.x * 9);", "i.uv.x = sin(i.uv.x);" * 500))
    project = find_project()
    failures, [unchecked] = check_shader_budgets(project, project.root / "large.shader", BuildOptions())
    assert not failures
    assert unchecked.text.startswith("the budgets are not fully checked")
    assert (unchecked.file, unchecked.line) == ("large.shader", 13)


def test_later_path_pattern_overrides_a_limit_for_its_files(workspace, check_budgets):
    workspace.write_file("UI/panel.shader", WAVES)
    check_budgets("""
        [budgets]
        fragment.arithmetic = 1
        [budgets.paths."*.shader"]
        fragment.arithmetic = 4
        [budgets.paths.UI]
        fragment.arithmetic = 3
    """)
    assert [item["assets"] for item in workspace.read_report()["assets"]["failures"]] == [["UI/panel.shader"]]


def test_measured_budget_covers_a_keyword_that_no_case_enables(workspace, check_budgets):
    assert check_budgets("budgets.fragment.max.branches = 9", STEPS).exit_code == 0
    result = check_budgets("budgets.fragment.max.branches = 8", STEPS)
    assert workspace.read_verdicts() == {"a": "over_budget"}
    assert "executes 9 branches for its costliest fragment, and the budget is 8" in result.output
    assert "in the variant with SLOW" in result.output


def test_pixel_budget_fails_pytest_but_not_an_update(pytester, check_budgets):
    def run_pytest(*arguments):
        return pytester.runpytest_inprocess("-p", "no:hypothesispytest", "--shaderproof-backend=cpu", *arguments)

    check_budgets("[budgets.paths.'cases/a.case.toml']\npixel.mean.overdraw = 0.5")
    result = run_pytest()
    result.assert_outcomes(failed=1)
    assert "the average pixel takes 1 fragment, and the budget is 0.5" in result.stdout.str()
    run_pytest("--shaderproof-update").assert_outcomes(passed=1)


def test_cost_is_measured_only_with_a_budget_or_the_option(workspace, check_budgets):
    check_budgets("")
    assert workspace.read_results()["a"]["cost"] is None
    workspace.run_check("--cost")
    assert workspace.read_results()["a"]["cost"]["pixels"]["max"]["arithmetic"] == 2


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("fragment.arithmetics = 1", "did you mean 'arithmetic'"),
        ("fragment.max.samplers = 1", "unknown key 'budgets.fragment.max.samplers'"),
        ("arithmetic = 1", "unknown key 'budgets.arithmetic'"),
        ("variants = -1", "'budgets.variants' must be"),
        ("pixel.max.overdraw = nan", "'budgets.pixel.max.overdraw' must be"),
        ("paths.'UI/*'.vertex.branches = 'few'", "must be"),
    ],
)
def test_invalid_budget_is_an_error_at_its_line(workspace, line, expected):
    workspace.write_file("shaderproof.toml", f"[budgets]\n\n{line}")
    with pytest.raises(ShaderproofError, match=expected) as error:
        find_project()
    assert error.value.diagnostics[0].span.line == 3
