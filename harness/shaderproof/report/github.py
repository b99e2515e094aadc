"""Annotations and the job summary, for a run inside GitHub Actions."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from shaderproof.diagnostics import ShaderproofError
from shaderproof.report.assets import format_asset_failure
from shaderproof.report.causes import (
    MAX_DESCRIBED_FILES,
    list_affected_names,
    list_cause_titles,
    list_change_lines,
    list_latest_changes,
)
from shaderproof.report.markdown import format_markdown_summary
from shaderproof.report.messages import (
    FAILURE_TEXTS,
    escape_control_characters,
    format_failure,
    format_names,
    get_verdict_texts,
)
from shaderproof.report.summary import summarize_run
from shaderproof.runner.results import AssetFailure, AssetFailureKind, CaseResult, Message, Run, Verdict
from shaderproof.util.paths import format_path

MAX_ANNOTATIONS_PER_LEVEL = 10  # GitHub shows no more for one step
MAX_CAUSE_ANNOTATIONS = 6  # which leaves some for the errors
MAX_LINES_PER_CAUSE = 10

_VERDICT_LEVELS = {
    Verdict.ERROR: "error",
    Verdict.CRASHED: "error",
    Verdict.UNSUPPORTED: "error",
    Verdict.NOT_COMPARED: "warning",
}

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


class Annotation(NamedTuple):
    text: str
    title: str
    file: str | None
    line: int | None = None
    column: int | None = None


def publish_github_report(run: Run) -> None:
    """Prints annotations and appends to the job summary, if the process runs in GitHub Actions.

    The workflow commands go to stderr, which the Actions runner also reads, so that stdout can contain JSON.
    """
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return
    for command in generate_workflow_commands(run, Path(os.environ.get("GITHUB_WORKSPACE", run.root))):
        print(command, file=sys.stderr)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(summary).open("a", encoding="utf-8") as file:
                file.write(format_markdown_summary(run) + "\n")
        except OSError as error:
            raise ShaderproofError(f"cannot write {summary}: {error.strerror}") from None


def generate_workflow_commands(run: Run, repository: Path) -> Iterator[str]:
    _, failures, warnings, _ = summarize_run(run)
    levels: dict[str, list[Annotation]] = {
        "error": [],
        "warning": [_create_annotation(message, "shaderproof") for message in warnings if message.line],
        "notice": [],
    }
    # In a diff, a changed image may be what the author intends.
    change_level = "notice" if run.diff else "error"
    levels[change_level] += islice(_generate_cause_annotations(run), MAX_CAUSE_ANNOTATIONS)
    for case in failures:
        levels[_VERDICT_LEVELS.get(case.verdict, change_level)] += _create_error_annotations(case)
    for failure in run.assets.failures:
        level = "notice" if failure.kind is AssetFailureKind.FIXED_BUILD else "error"
        levels[level].append(_create_asset_annotation(failure))
    for level, level_annotations in levels.items():
        for text, title, file, line, column in islice(dict.fromkeys(level_annotations), MAX_ANNOTATIONS_PER_LEVEL):
            path = file and format_path(Path(run.root, file), repository)
            properties = {"file": path, "line": line, "col": column, "title": title}
            property_list = ",".join(
                f"{name}={escape_control_characters(str(value)).translate(_PROPERTY_ESCAPES)}"
                for name, value in properties.items()
                if value
            )
            yield f"::{level} {property_list}::{escape_control_characters(text).translate(_MESSAGE_ESCAPES)}"


def _generate_cause_annotations(run: Run) -> Iterator[Annotation]:
    """Yields an annotation at the first changed line of each file that changed an image. An error has its own."""
    annotated_paths = set[str]()
    for cause, title in zip(run.causes, list_cause_titles(run.causes), strict=True):
        affected = f"Affects {format_names(list_affected_names(cause, run))}"
        for change in list_latest_changes(cause)[:MAX_DESCRIBED_FILES] if cause.image_count else ():
            if change.path not in annotated_paths:
                annotated_paths.add(change.path)
                text = "\n".join([*list_change_lines(change, MAX_LINES_PER_CAUSE), affected])
                yield Annotation(text, title, change.path, change.line)


def _create_error_annotations(case: CaseResult) -> list[Annotation]:
    """Returns the annotations of a failed `case`.

    A located diagnostic omits the case id, so that an error in a shared file produces only one annotation.
    """
    label = get_verdict_texts(is_diff=case.is_diff)[case.verdict].label
    located = [message for message in case.messages if message.severity == "error" and message.line]
    case_annotation = Annotation(format_failure(case), f"{case.id}: {label}", case.file)
    return [_create_annotation(message, f"shaderproof: {label}") for message in located] or [case_annotation]


def _create_asset_annotation(failure: AssetFailure) -> Annotation:
    message, title = failure.message, f"shaderproof: {FAILURE_TEXTS[failure.kind].label}"
    file = message.file or failure.assets[0]
    return Annotation(format_asset_failure(failure), title, file, message.line, message.column)


def _create_annotation(message: Message, title: str) -> Annotation:
    return Annotation(message.printed, title, message.file, message.line, message.column)
