"""The terminal summary of a run. User text is never interpreted as markup or escape codes."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

from shaderproof.report.assets import (
    format_asset_failure,
    get_failure_title,
    list_coverage_lines,
    list_resolving_commands,
)
from shaderproof.report.causes import list_affected_names, list_cause_lines, list_cause_titles
from shaderproof.report.cost_changes import format_cost_headline, generate_cost_table, summarize_cost_changes
from shaderproof.report.coverage import format_coverage_table
from shaderproof.report.messages import (
    FAILURE_TEXTS,
    VERDICT_TEXTS,
    escape_control_characters,
    format_count,
    format_headline,
    format_names,
    get_driver_names,
    get_verdict_label,
    get_verdict_summary,
    get_verdict_texts,
    list_notices,
    list_verdict_details,
)
from shaderproof.report.summary import summarize_run
from shaderproof.runner.results import AssetFailure, AssetFailureKind, CaseResult, Message, Run, Verdict

if TYPE_CHECKING:
    from rich.console import Console

type Line = list[tuple[str, str]]
"""Text segments, each with a `rich` style."""

MAX_DESCRIBED_CAUSES = 5
MAX_LISTED_CAUSES = 15
MAX_REPEATED_CAUSES = 3
MAX_LINES_PER_CAUSE = 12
MAX_EXPLANATIONS = 10
MAX_LISTED_FAILURES = 50
MAX_CASES_PER_EXPLANATION = 5
MAX_WARNINGS = 10
MAX_OMISSION_TEXTS = 5
MAX_COMMANDS = 3

_BRIEF_VERDICTS = (Verdict.CHANGED, Verdict.FIXED, Verdict.ADDED, Verdict.REMOVED)
_DIFF_STYLES = {"-": "red", "+": "green", "@": "cyan"}


def print_summary(run: Run, console: Console, page_path: Path | None = None) -> None:
    from rich.text import Text

    lines = (
        Text.assemble(*((escape_control_characters(text), style) for text, style in line))
        for line in _generate_summary_lines(run, page_path)
    )
    console.print(Text("\n").join(lines), soft_wrap=True)


def format_summary(run: Run, page_path: Path | None = None) -> str:
    return escape_control_characters(
        "\n".join("".join(text for text, _ in line) for line in _generate_summary_lines(run, page_path))
    )


def _generate_summary_lines(run: Run, page_path: Path | None) -> Iterator[Line]:
    counts, failures, warnings, omissions = summarize_run(run)
    yield from () if run.diff else _generate_omission_lines(omissions)
    yield from _generate_warning_lines(warnings)
    yield from generate_cause_lines(run)
    yield from _generate_difference_lines(failures) if run.diff else _generate_failure_lines(failures, is_diff=False)
    yield from _generate_asset_failure_lines(run.assets.failures, is_diff=run.diff is not None)
    yield from _generate_cost_lines(run)
    if run.coverage:
        yield from ([(line, "")] for line in [*format_coverage_table(run.coverage), ""])
    if run.diff and omissions:
        yield [(f"Partly not rendered as in Unity (see the report): {format_names(list(omissions))}", "dim")]
    for notice in list_notices(run):
        yield [(notice, "yellow")]
    yield from ([(line, "dim")] for line in list_coverage_lines(run.assets))
    for backend, driver in get_driver_names(run).items():
        yield [(f"{backend}: {driver}", "dim")]

    line = [(format_headline(run), "bold green" if run.passed else "bold red"), (f" in {run.seconds:.1f} s", "")]
    if len(counts) > 1:
        for index, (verdict, count) in enumerate(counts.items()):
            count_text = f"{count:,} {get_verdict_label(verdict, count, is_diff=run.diff is not None)}"
            line += [(", " if index else ": ", ""), (count_text, VERDICT_TEXTS[verdict].tone)]
    yield line
    if len(failures) + len(run.assets.failures) > MAX_REPEATED_CAUSES:  # the causes have scrolled out of view
        yield from ([(f"  {title}", "")] for title in list_cause_titles(run.causes)[:MAX_REPEATED_CAUSES])
        if (remaining_count := len(run.causes) - MAX_REPEATED_CAUSES) > 0:
            yield [(f"  and {format_count(remaining_count, 'more cause')}", "dim")]

    if page_path:
        yield [("Report: ", ""), (str(page_path), "underline")]
    for action, command in list_resolving_commands(run.assets.failures):
        yield [(f"{action}: ", ""), (command, "bold")]
    if debug := next((case.debug_command for case in failures if case.debug_command), None):
        yield [("Trace the worst pixel: ", ""), (debug, "bold")]
    acceptable = [case for case in failures if case.accept_command]
    # Only pytest can run the cases that are Python tests.
    if any(not case.file.endswith(".py") for case in acceptable):
        yield [("Review the new images: ", ""), ("shaderproof review", "bold")]
    for case in acceptable if len(acceptable) <= MAX_COMMANDS else ():
        yield [("Accept without review: ", ""), (str(case.accept_command), "bold")]


def _generate_cost_lines(run: Run) -> Iterator[Line]:
    if rows := summarize_cost_changes(run.cost_changes):
        yield [(f"{format_cost_headline(rows)}:", "bold")]
        for text, row in generate_cost_table(rows):
            yield [(f"  {text}", "" if row is None else "red" if row.is_increase else "green")]
        yield []


def _generate_omission_lines(omissions: dict[str, str]) -> Iterator[Line]:
    """Yields each distinct text of `omissions` once, because all cases share those of the render settings."""
    ids_by_text: dict[str, list[str]] = {}
    for case_id, text in omissions.items():
        ids_by_text.setdefault(text, []).append(case_id)
    groups = list(ids_by_text.items())
    for text, (case_id, *other_ids) in groups[:MAX_OMISSION_TEXTS]:
        others = f" and {format_count(len(other_ids), 'more case')}" if other_ids else ""
        yield [(f"{case_id}{others}: ", "bold"), (text, "dim")]
    if remaining_count := sum(len(ids) for _, ids in groups[MAX_OMISSION_TEXTS:]):
        yield [(f"and {format_count(remaining_count, 'more case')} with such objects; the report lists them", "dim")]
    if omissions:
        yield []


def _generate_warning_lines(warnings: dict[Message, str]) -> Iterator[Line]:
    for message, case_id in list(warnings.items())[:MAX_WARNINGS]:
        yield [("" if message.line else f"{case_id}: ", "bold"), (message.printed, "yellow")]
    if len(warnings) > MAX_WARNINGS:
        yield [(f"and {format_count(len(warnings) - MAX_WARNINGS, 'more warning')}", "dim")]
    if warnings:
        yield []


def generate_cause_lines(run: Run) -> Iterator[Line]:
    """Yields the title of each cause of `run`. The first ones also have their changes, and what those affect."""
    for index, title in enumerate(list_cause_titles(run.causes)[:MAX_LISTED_CAUSES]):
        yield [("CAUSE ", "bold yellow"), (title, "bold")]
        if index < MAX_DESCRIBED_CAUSES:
            for text in list_cause_lines(run.causes[index], MAX_LINES_PER_CAUSE):
                yield [("  ", ""), (text, _DIFF_STYLES.get(text[0], ""))]
            yield [(f"  Affects {format_names(list_affected_names(run.causes[index], run))}", "dim")]
            yield []
    if len(run.causes) > MAX_LISTED_CAUSES:
        yield [(f"and {format_count(len(run.causes) - MAX_LISTED_CAUSES, 'more cause')}", "dim")]
    if len(run.causes) > MAX_DESCRIBED_CAUSES:
        yield []


def _format_failure_heading(title: str, label: str, tone: str, *, is_diff: bool) -> Line:
    """Returns the line that names a failure. A difference is not a failure, so its label is the prefix."""
    if is_diff:
        return [(f"{label.upper()} ", f"bold {tone}"), (title, "bold")]
    return [("FAILED ", "bold red"), (title, "bold"), (f" ({label})", tone)]


def _generate_difference_lines(differences: list[CaseResult]) -> Iterator[Line]:
    """Yields one line for each of `differences` that is not an error, and then the others with their explanations."""
    brief_cases = [case for case in differences if case.verdict in _BRIEF_VERDICTS]
    for case in brief_cases[:MAX_LISTED_FAILURES]:
        label, tone, _ = get_verdict_texts(is_diff=True)[case.verdict]
        details = [reason.partition("\n")[0] for reason in case.reasons]
        details += [f"mostly on {item.name}" for item in case.changed_objects[:1]]
        heading = _format_failure_heading(case.id, label, tone, is_diff=True)
        yield [*heading, (f": {'; '.join(details)}" if details else "", "dim")]
    if len(brief_cases) > MAX_LISTED_FAILURES:
        yield [(f"and {format_count(len(brief_cases) - MAX_LISTED_FAILURES, 'more difference')}", "dim")]
    if brief_cases:
        yield []
    yield from _generate_failure_lines(
        [case for case in differences if case.verdict not in _BRIEF_VERDICTS], is_diff=True
    )


def _generate_failure_lines(failures: list[CaseResult], *, is_diff: bool) -> Iterator[Line]:
    """Yields the failures grouped by explanation, so that an error in a shared file is printed once."""
    by_explanation: dict[str, list[CaseResult]] = {}
    for case in failures:
        by_explanation.setdefault("\n".join([get_verdict_summary(case), *list_verdict_details(case)]), []).append(case)

    listed_count, remaining_count = 0, len(failures)
    for index, (explanation, cases) in enumerate(by_explanation.items()):
        if listed_count >= MAX_LISTED_FAILURES:
            break
        listed_cases = cases[:MAX_CASES_PER_EXPLANATION]
        listed_count += len(listed_cases)
        remaining_count -= len(cases)
        for case in listed_cases:
            label, tone, _ = get_verdict_texts(is_diff=is_diff)[case.verdict]
            yield _format_failure_heading(case.id, label, tone, is_diff=is_diff)
        if len(cases) > len(listed_cases):
            yield [
                (
                    f"and {len(cases) - len(listed_cases):,} more with the same {'result' if is_diff else 'failure'}",
                    "dim",
                )
            ]
        if index < MAX_EXPLANATIONS:
            yield [(indent(explanation, "  "), "")]
            yield []
    if remaining_count:
        yield [(f"and {format_count(remaining_count, 'more difference' if is_diff else 'more failure')}", "dim")]
    if len(by_explanation) > MAX_EXPLANATIONS:
        yield []


def _generate_asset_failure_lines(failures: list[AssetFailure], *, is_diff: bool) -> Iterator[Line]:
    for index, failure in enumerate(failures[:MAX_LISTED_FAILURES]):
        label = FAILURE_TEXTS[failure.kind].label
        tone = "green" if failure.kind is AssetFailureKind.FIXED_BUILD else "red"
        yield _format_failure_heading(get_failure_title(failure), label, tone, is_diff=is_diff)
        if index < MAX_EXPLANATIONS:
            yield [(indent(format_asset_failure(failure), "  "), "")]
            yield []
    if len(failures) > MAX_LISTED_FAILURES:
        yield [(f"and {format_count(len(failures) - MAX_LISTED_FAILURES, 'more failure')}", "dim")]
    if len(failures) > MAX_EXPLANATIONS:
        yield []
