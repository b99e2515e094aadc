"""The cost changes of a diff in the text reports."""

from report.samples import MARKUP, create_run
from shaderproof.analysis.cost.results import CostChange, Metric
from shaderproof.report import format_summary
from shaderproof.report.cost_changes import summarize_cost_changes
from shaderproof.report.markdown import format_markdown_summary
from shaderproof.runner.results import DiffSummary


def create_change(old, new, **fields):
    defaults = {"file": "a.shader", "pass_name": "Lit", "stage": "fragment", "metric": Metric.ARITHMETIC}
    return CostChange(old=old, new=new, **defaults | fields)


def test_rows_omit_repetitions_and_start_with_the_largest_increase():
    rows = summarize_cost_changes(
        [
            create_change(10, 5),
            create_change(10, 5, statistic="max", case="x"),
            create_change(10, 5, statistic="mean", case="x", pass_name=None, stage=None),
            create_change(100, 90, statistic="mean", case="x"),
            create_change(100, 25, statistic="mean", case="y"),
            create_change(2, 64, file="b.shader", metric=Metric.VARIANTS, pass_name=None, stage=None),
            create_change(None, 7, file="b.shader"),
            create_change(None, 1, file="b.shader", metric=Metric.SAMPLERS),
        ]
    )
    assert [(row.file, row.subject, row.quantity, row.change, row.case) for row in rows] == [
        ("b.shader", "all passes", "variants", "32x", None),
        ("b.shader", "Lit, fragment", "arithmetic operations", "added", None),
        ("a.shader", "Lit, fragment", "arithmetic operations", "-50%", None),
        ("a.shader", "Lit, fragment", "arithmetic operations, measured mean", "-75%", "y"),
    ]


def test_terminal_and_markdown_list_changes_that_fail_nothing():
    changes = [create_change(8, 9, file=f"```{MARKUP}\x1b")]
    run = create_run(diff=DiffSummary(base="main", commit="0"), cost_changes=changes)
    assert run.passed
    for text in (format_summary(run), format_markdown_summary(run)):
        assert "Lit, fragment  arithmetic operations  8 -> 9  +12.5%" in text
        assert "not a GPU's instructions or cycles" in text and "\x1b" not in text
    assert f"````text\n```{MARKUP}" in format_markdown_summary(run)


def test_pixel_change_is_listed_when_another_file_has_an_equal_fragment_change():
    pixel_change = create_change(10, 5, file="b.toml", statistic="mean", case="b", pass_name=None, stage=None)
    assert [row.file for row in summarize_cost_changes([create_change(10, 5), pixel_change])] == ["a.shader", "b.toml"]
