"""Tests the causes in the terminal summary, summary.md, the annotations and results.json."""

import json
from pathlib import Path

from report.samples import create_case, create_run
from shaderproof.report import format_results_json, format_summary
from shaderproof.report.causes import list_change_lines
from shaderproof.report.github import generate_workflow_commands
from shaderproof.report.markdown import format_markdown_summary
from shaderproof.runner.causes.results import Cause, FileChange, Hunk, ValueChange
from shaderproof.runner.results import Verdict

SOURCE_EDIT = FileChange("lib/Light.hlsl", line=8, hunks=(Hunk(7, 7, (" {", "-    return 1;", "+    return 2;")),))
VALUE_EDIT = FileChange("Red.mat", line=3, values=(ValueChange("", "_Gloss", "0.5", None),), new_thumbnail=b"PNG")


def create_caused_run(*changes):
    """Return a run with one changed case for each of `changes`, which is its cause."""
    cases = [create_case(f"case{index}", Verdict.CHANGED) for index in range(len(changes))]
    causes = [
        Cause(changes=(change,), cases=(case.id,), image_count=1) for case, change in zip(cases, changes, strict=True)
    ]
    return create_run(*cases, causes=causes)


def test_terminal_summary_starts_with_the_changes():
    assert format_summary(create_caused_run(SOURCE_EDIT, VALUE_EDIT)).partition("FAILED")[0].splitlines() == [
        "CAUSE Light.hlsl changed 1 image",
        "  lib/Light.hlsl:8",
        "  - return 1;",
        "  + return 2;",
        "  Affects case0",
        "",
        "CAUSE Red.mat (_Gloss) changed 1 image",
        "  Red.mat:3",
        "    _Gloss: 0.5 -> (none)",
        "  Affects case1",
        "",
    ]


def test_each_later_edit_starts_with_its_line_number_and_has_its_own_indentation():
    hunks = (Hunk(1, 1, ("-a", "+b", "+c", " d", "-    e", " f")), Hunk(30, 30, (" g", "+  h", "+    i")))
    change = FileChange("a.hlsl", line=1, hunks=hunks)
    expected = ["a.hlsl:1", "- a", "+ b", "+ c", "@@ line 4", "- e", "@@ line 31", "+ h", "+   i"]
    assert list_change_lines(change, 8) == expected
    assert list_change_lines(change, 4) == [*expected[:4], "  ..."]


def test_first_annotation_is_on_the_changed_line():
    command = next(generate_workflow_commands(create_caused_run(SOURCE_EDIT), Path("/project")))
    assert command.startswith("::error file=lib/Light.hlsl,line=8,title=Light.hlsl changed 1 image::")


def test_markup_and_escape_codes_in_a_change_stay_text():
    run = create_caused_run(FileChange("<b>.hlsl", hunks=(Hunk(1, 1, ("+```\x1b[2J",)),)))
    assert "<b>&lt;b&gt;.hlsl changed 1 image</b></summary>\n\n````diff\n" in format_markdown_summary(run)
    assert "\x1b" not in format_markdown_summary(run) + format_summary(run)


def test_markdown_with_many_long_changes_fits_in_a_comment():
    hunks = (Hunk(1, 1, ("+" + "x" * 400,) * 200),)
    summary = format_markdown_summary(create_caused_run(*(FileChange(f"{n}.hlsl", hunks=hunks) for n in range(100))))
    assert len(summary) < 65_536
    assert "more causes." in summary


def test_results_json_has_the_documented_keys():
    results = json.loads(format_results_json(create_caused_run(SOURCE_EDIT, VALUE_EDIT)))
    assert results["causes"][1] == {
        "title": "Red.mat (_Gloss) changed 1 image",
        "changes": [1],
        "cases": ["case1"],
        "image_count": 1,
        "asset_failures": [],
        "is_ambiguous": False,
        "is_inferred": False,
    }
    assert results["file_changes"][1] == {
        "path": "Red.mat",
        "status": "modified",
        "old_path": None,
        "line": 3,
        "hunks": [],
        "values": [{"owner": "", "name": "_Gloss", "old": "0.5", "new": None, "line": None}],
        "is_truncated": False,
    }
    assert results["file_changes"][0]["hunks"][0].keys() == {"old_line", "new_line", "lines"}
