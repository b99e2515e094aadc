"""Tests of the JSON, JUnit, Markdown and terminal reports, and of GitHub annotations."""

import io
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec.structs import replace
from rich.console import Console

from report import samples
from report.samples import MARKUP, create_case, create_error_case, create_mixed_run, create_run
from shaderproof import ShaderproofError, report
from shaderproof.report.github import generate_workflow_commands
from shaderproof.report.junit import generate_junit_chunks
from shaderproof.report.markdown import format_markdown_summary
from shaderproof.report.messages import VERDICT_TEXTS, format_headline
from shaderproof.runner.results import DiffSummary, OmissionGroup, OmittedObject, Verdict

SPECIAL_TEXT = st.lists(
    st.sampled_from(["\0", "\x1b[2J", "\r", "\n\n", "\ufffe", "```", "</details>", "]]>", "@all", "::", "渲染", "é"])
    | st.text(max_size=3),
    max_size=6,
).map("".join)
QUICK_SETTINGS = settings(derandomize=True, max_examples=40, deadline=None)


def format_junit_xml(run):
    return "".join(generate_junit_chunks(run))


def create_run_with_text(text):
    failure = create_case(
        f"a{text}", Verdict.ERROR, reasons=[text], messages=[samples.create_message(text, file=f"b{text}")]
    )
    return create_run(failure, drivers={"cpu": text}, orphans=[text], skipped={"gpu": text})


def create_failing_run(count):
    return create_run(
        *(create_error_case(f"case/{index:04}", f"error {index} " + "x" * 2000) for index in range(count))
    )


def test_write_reports_creates_only_the_report_files(tmp_path):
    index = report.write_reports(create_mixed_run(), tmp_path / "new")
    assert {path.name for path in index.parent.iterdir()} == {"index.html", "results.json", "junit.xml", "summary.md"}


def test_write_error_contains_the_directory_path(tmp_path):
    (tmp_path / "reports").write_text("a file")
    with pytest.raises(ShaderproofError, match=r"cannot write .*reports"):
        report.write_reports(create_mixed_run(), tmp_path / "reports")


def test_every_verdict_has_unique_summary():
    assert set(VERDICT_TEXTS) == set(Verdict)
    assert len({verdict_text.summary for verdict_text in VERDICT_TEXTS.values()}) == len(Verdict)


def test_headline_contains_passed_failed_and_deselected_case_counts():
    passing = create_case("a", Verdict.PASSED)
    assert [
        format_headline(run)
        for run in (create_run(), create_run(passing), create_run(passing, deselected_count=1200), create_mixed_run())
    ] == [
        "No cases ran",
        "1 case passed",
        "1 case passed (1,200 deselected)",
        "6 of 9 cases failed",
    ]


def test_json_report_has_documented_structure():
    results = json.loads(report.format_results_json(create_mixed_run()))
    assert (results["version"], results["passed"], results["total"], results["failed"]) == (1, False, 9, 6)
    cases = {record["id"]: record for record in results["cases"]}
    assert list(cases) == sorted(cases)
    changed = cases["lit/changed"]
    assert (changed["passed"], changed["verdict"]) == (False, "changed")
    cpu, gpu = changed["backends"]["cpu"], changed["backends"]["gpu"]
    assert (cpu["passed"], gpu["passed"], gpu["ssim"], gpu["against"]) == (False, True, 1, "cpu")
    assert 0.9 < cpu["ssim"] < 1
    assert cpu["regions"] == [{"x": 40, "y": 20, "width": 3, "height": 2, "pixels": 6}]
    assert not {"golden", "sources", "image", "marks", "ssim_map"} & {*changed, *cpu}
    assert cases["new"]["backends"]["cpu"]["ssim"] is None
    assert cases["probed"]["backends"]["cpu"]["passed"] is False
    assert cases["known"]["passed"] is True
    assert cases["error"]["messages"][0]["line"] == 22


def test_json_report_of_an_empty_run_sets_passed_to_false():
    results = json.loads(report.format_results_json(create_run()))
    assert (results["passed"], results["cases"]) == (False, [])


def test_junit_distinguishes_failures_errors_and_expected_failures():
    suite = ElementTree.fromstring(format_junit_xml(create_mixed_run())).find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["9", "5", "1", "1"]
    cases = {element.get("name"): element for element in suite.iter("testcase")}
    assert cases["lit/changed"].get("classname") == "shaderproof.lit"
    assert "Reproduce: shaderproof check cases/lit/changed.case.toml" in cases["lit/changed"].findtext("failure")
    assert "toon.shader:22:48: error" in cases["error"].findtext("error")
    assert "needs tessellation" in cases["known"].findtext("skipped")
    assert "implicit truncation" in cases["a/warns"].findtext("system-out")
    assert len(cases["a/passes"]) == 0


def test_junit_escapes_characters_invalid_in_xml():
    element = ElementTree.fromstring(format_junit_xml(create_run_with_text("\0\x1b\uffff 渲染 <&>")).encode()).find(
        ".//testcase"
    )
    assert element.get("name") == r"a\x00\x1b\uffff 渲染 <&>"


@QUICK_SETTINGS
@given(SPECIAL_TEXT)
def test_junit_and_json_are_well_formed_for_any_text(text):
    assert ElementTree.fromstring(format_junit_xml(create_run_with_text(text)).encode()).get("errors") == "1"
    assert json.loads(report.format_results_json(create_run_with_text(text)))["cases"][0]["reasons"] == [text]


def test_markdown_summary_matches_expected_text():
    assert format_markdown_summary(
        create_run(samples.create_missing_case("new"), create_case("old", Verdict.PASSED))
    ) == (
        "### ❌ shaderproof: 1 of 2 cases failed\n\n"
        "**1** no golden · **1** passed\n\n"
        "<details open><summary><code>new</code>: no golden</summary>\n\n"
        "```text\n"
        "The case has no golden to compare its image with.\n"
        "Reproduce: shaderproof check cases/new.case.toml\n"
        "Accept the new image: shaderproof update cases/new.case.toml\n"
        "```\n\n"
        "</details>\n\n"
        "<p><sub>shaderproof 1.2.3 · 1.2 s · CPU: Reference · GPU: Test GL 3.3</sub></p>\n"
    )


@QUICK_SETTINGS
@given(SPECIAL_TEXT | st.just(MARKUP))
def test_user_text_does_not_change_markdown_structure(text):
    def parse_structure(run):
        tokens = MarkdownIt().parse(format_markdown_summary(run))
        return [
            (token.type, token.type == "html_block" and token.content.replace("<br>", "").count("<"))
            for token in tokens
        ]

    assert parse_structure(create_run_with_text(text)) == parse_structure(create_run_with_text("plain"))


def test_markdown_is_within_github_comment_limit():
    text = format_markdown_summary(create_failing_run(300))
    assert len(text) < 65_536
    assert f"has {300 - text.count('<details')} more failures" in text


def test_terminal_summary_lists_failures_and_suggested_commands():
    run = create_run(
        samples.create_missing_case("new"),
        create_case("old", Verdict.PASSED),
        skipped={"gpu": "install Mesa"},
        orphans=["g.png"],
    )
    assert report.format_summary(run, Path("index.html")).splitlines() == [
        "FAILED new (no golden)",
        "  The case has no golden to compare its image with.",
        "",
        "The GPU backend was skipped: install Mesa",
        "1 orphaned golden: g.png. To remove: shaderproof update --prune",
        "CPU: Reference",
        "GPU: Test GL 3.3",
        "1 of 2 cases failed in 1.2 s: 1 no golden, 1 passed",
        "Report: index.html",
        "Review the new images: shaderproof review",
        "Accept without review: shaderproof update cases/new.case.toml",
    ]


def test_terminal_summary_deduplicates_errors_and_warnings():
    warned = create_case("w", Verdict.PASSED, messages=[samples.create_message("implicit truncation", "warning")])
    text = report.format_summary(
        create_run(*(create_error_case(f"c{n}") for n in range(300)), warned, replace(warned, id="x"))
    )
    assert (text.count("unknown name"), text.count("implicit truncation"), text.count("FAILED")) == (1, 1, 5)
    assert "and 295 more with the same failure" in text


def test_terminal_summary_length_is_bounded():
    text = report.format_summary(create_failing_run(300))
    assert text.count("\n") < 120
    assert "and 250 more failures" in text


def test_terminal_summary_escapes_markup_and_control_characters():
    run = create_run_with_text("[bold]x[/] :smile: \x1b[2J")
    plain, colored = (Console(file=io.StringIO(), color_system=system) for system in (None, "standard"))
    report.print_summary(run, plain)
    report.print_summary(run, colored)
    assert r"FAILED a[bold]x[/] :smile: \x1b[2J" in plain.file.getvalue()
    assert "\x1b[1;31mFAILED" in colored.file.getvalue()
    assert "\x1b[2J" not in colored.file.getvalue()


def test_annotation_paths_are_relative_to_repository(tmp_path):
    run = create_run(
        create_error_case("one", "100% wrong"),
        create_error_case("two", "100% wrong"),
        samples.create_missing_case("a,b"),
        root=str(tmp_path / "game"),
    )
    error, missing = generate_workflow_commands(run, tmp_path)
    assert error.startswith(
        "::error file=game/cases/toon.shader,line=22,col=48,title=shaderproof%3A error::"
        "cases/toon.shader:22:48: error: 100%25 wrong%0A"
    )
    assert missing.startswith(
        "::error file=game/cases/a%2Cb.case.toml,title=a%2Cb%3A no golden::The case has no golden"
    )


@QUICK_SETTINGS
@given(SPECIAL_TEXT)
def test_annotation_is_one_line_for_any_text(text):
    (command,) = generate_workflow_commands(create_run_with_text(text), Path("/project"))
    assert not set(command) & set("\r\n\0")
    assert command.split("::")[1].count(",") == 3


def test_annotations_are_published_only_in_github_actions(tmp_path, monkeypatch, capsys):
    summary = tmp_path / "step.md"
    summary.write_text("Earlier\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    report.publish_github_report(create_mixed_run())
    assert capsys.readouterr() == ("", "")

    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    report.publish_github_report(create_mixed_run())
    output = capsys.readouterr()
    assert [line.split()[0] for line in output.err.splitlines()] == ["::error"] * 6 + ["::warning"]
    assert output.out == ""
    assert summary.read_text("utf-8").startswith("Earlier\n### ❌ shaderproof: 6 of 9 cases failed")


def test_markdown_heading_escapes_the_name_of_the_base():
    run = create_run(diff=DiffSummary(base="__fix__/<img>`a`", commit="0"))
    heading = format_markdown_summary(run).splitlines()[0]
    assert heading.endswith(r"Nothing differs from \_\_fix\_\_/\<img\>\`a\`")


def test_omission_that_several_cases_share_is_printed_once():
    omissions = [OmissionGroup("renderer feature", "Outline.cs", (OmittedObject("Outline", "Renderer.asset", 26),))]
    summary = report.format_summary(
        create_run(*(create_case(name, Verdict.PASSED, omissions=omissions) for name in "abc"))
    )
    assert summary.count("renderer feature") == 1
    assert "a and 2 more cases: not rendered as in Unity:" in summary


def test_headline_claims_no_difference_if_nothing_was_compared():
    cases = create_case("a", Verdict.NOT_COMPARED), create_case("b", Verdict.PASSED)
    run = create_run(*cases, diff=DiffSummary(base="HEAD", commit="0"))
    assert format_headline(run) == "1 asset could not be compared with HEAD"
