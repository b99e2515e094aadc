"""The steps that build shaders and write the baseline, which `check`, `update` and `init` share."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from textwrap import indent
from typing import TYPE_CHECKING

import click
import msgspec

from shaderproof.cli.terminal import format_for_terminal, print_diagnostic, show_progress
from shaderproof.config.settings import Project
from shaderproof.report.assets import format_asset_failure, get_failure_title
from shaderproof.report.messages import FAILURE_TEXTS, format_count
from shaderproof.runner.baseline.checker import run_asset_tasks
from shaderproof.runner.baseline.file import get_baseline_path
from shaderproof.runner.baseline.summary import get_message_key
from shaderproof.runner.baseline.tasks import AssetResult, AssetTask
from shaderproof.runner.workers import Executor
from shaderproof.util.paths import format_path

if TYPE_CHECKING:
    from shaderproof.runner.baseline.recording import BaselineChange, Recording

_MAX_PRINTED_FINDINGS = 20
_MAX_PRINTED_CHANGES = 10  # of each action
_ACTION_COLORS = {"listed": "yellow", "updated": "yellow", "fixed": "green", "moved": None, "removed": "magenta"}


def run_tasks_with_progress(project: Project, executor: Executor, tasks: Sequence[AssetTask]) -> list[AssetResult]:
    results = []
    with show_progress("Building", len(tasks)) as advance:
        for result in run_asset_tasks(project, executor, tasks):
            results.append(result)
            advance(not result.failures)
    return results


def create_recording_record(project: Project, recording: Recording) -> dict[str, object]:
    """Returns the JSON record of `recording`."""
    return {
        "file": format_path(get_baseline_path(project), project.root),
        "changes": [msgspec.to_builtins(change._asdict()) for change in recording.changes],
        "failures": msgspec.to_builtins(recording.failures),
    }


def print_recording(project: Project, recording: Recording, reported_files: Sequence[str] = ()) -> None:
    """Prints the changes to the baseline and the failures that remain.

    The caller has already printed why the `reported_files` are listed.
    """
    reported = set(reported_files)
    changes_by_action: dict[str, list[BaselineChange]] = defaultdict(list)
    for change in recording.changes:
        if not change.finding and not (change.action == "listed" and change.file in reported):
            changes_by_action[change.action].append(change)
    for action, changes in changes_by_action.items():
        _print_changes(action, changes)
    _print_accepted_findings([change for change in recording.changes if change.finding])
    for failure in recording.failures:
        title = format_for_terminal(get_failure_title(failure))
        click.echo(f"{click.style('FAILED', 'red', bold=True)} {title} ({FAILURE_TEXTS[failure.kind].label})")
        print_diagnostic(indent(format_asset_failure(failure), "  "))
    if recording.changes:
        distinct_changes = {
            (change.action, get_message_key(change.finding) if change.finding else (change.file, change.detail)): None
            for change in recording.changes
        }
        counts = Counter(action for action, _ in distinct_changes)
        summary = ", ".join(f"{count:,} {action}" for action, count in counts.items())
        click.echo(f"{format_for_terminal(get_baseline_path(project))}: {summary}")


def _print_changes(action: str, changes: Sequence[BaselineChange]) -> None:
    """Prints the first of `changes`, which all have `action`, and the number of the others."""
    prefix = f"baseline: {click.style(action, _ACTION_COLORS[action])}"
    for change in changes[:_MAX_PRINTED_CHANGES]:
        click.echo(f"{prefix} {format_for_terminal(change.file + (change.detail and f' ({change.detail})'))}")
    if other_files := {change.file for change in changes[_MAX_PRINTED_CHANGES:]}:
        click.echo(f"{prefix} {format_count(len(other_files), 'more file')}")


def _print_accepted_findings(changes: list[BaselineChange]) -> None:
    """Prints each distinct error of `changes` in full, and the shaders that have each kind of warning."""
    files_by_error: dict[str, list[str]] = defaultdict(list)
    files_by_warning: dict[str, list[str]] = defaultdict(list)
    for change in changes:
        if change.finding and change.finding.severity == "error":
            files_by_error[change.finding.printed].append(change.file)
        else:
            files_by_warning[change.detail].append(change.file)

    def print_heading(finding: str, color: str, files: list[str]) -> None:
        subject = files[0] if len(files) == 1 else format_count(len(files), "shader")
        click.echo(f"baseline: {click.style('accepted', color)} {format_for_terminal(f'{finding} of {subject}')}")

    for key, files in list(files_by_warning.items())[:_MAX_PRINTED_FINDINGS]:
        print_heading(f"the warning '{key}'", "yellow", files)
    for printed, files in list(files_by_error.items())[:_MAX_PRINTED_FINDINGS]:
        print_heading("a build finding", "red", files)
        print_diagnostic(indent(printed, "  "))
    if max(len(files_by_error), len(files_by_warning)) > _MAX_PRINTED_FINDINGS:
        click.echo("baseline: accepted more findings, which the report of `shaderproof check` lists")
