"""`shaderproof update`: writes the goldens that are missing or no longer pass, and updates the baseline."""

from __future__ import annotations

from collections import Counter
from functools import partial
from textwrap import indent
from typing import NamedTuple

import click
from msgspec.structs import replace

from shaderproof.backends.registry import REFERENCE_BACKEND
from shaderproof.cli.assets import create_recording_record, print_recording, run_tasks_with_progress
from shaderproof.cli.options import ALL_BACKENDS, add_selection_options, json_option
from shaderproof.cli.terminal import exit_with_result, format_for_terminal, print_diagnostic, print_json, show_progress
from shaderproof.config.settings import Project, find_project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.report.messages import list_verdict_details
from shaderproof.runner import goldens
from shaderproof.runner.baseline.checker import AssetChecker
from shaderproof.runner.omissions import format_omissions
from shaderproof.runner.results import AssetFailureKind, CaseResult, Verdict
from shaderproof.runner.suite_runner import Selection, SuiteRunner, select_orphans
from shaderproof.util.atomic_files import remove_temporary_files

_ACTIONS = {  # the color, and the label in a dry run
    "created": ("green", "to create"),
    "updated": ("yellow", "to update"),
    "removed": ("magenta", "to remove"),
    "unchanged": (None, "unchanged"),
    "failed": ("red", "failed"),
}


class GoldenChange(NamedTuple):
    id: str | None  # None for an orphan
    golden: str | None
    action: str
    reasons: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


@click.command("update")
@add_selection_options
@click.option(
    "--baseline", "accepts_all", is_flag=True, help="Also accept new build findings, and new assets without a case."
)
@click.option("--prune", is_flag=True, help="Also remove orphaned goldens, which belong to no case.")
@click.option("--dry-run", is_flag=True, help="Only list what would change.")
@json_option
def update_goldens(selection: Selection, accepts_all: bool, prune: bool, dry_run: bool, as_json: bool) -> None:
    """Write the goldens that are missing or no longer pass, and accept unguarded changes.

    Goldens are rendered by the CPU reference. A passing golden is not rewritten, and an image that fails a probe is
    rejected. With --backend both or gpu, the GPU image must also match each golden. If the project has a baseline, it
    gets the digests of changed assets that have no case. A new build finding is accepted only with --baseline.
    """
    project = find_project()
    backend = REFERENCE_BACKEND if selection.backend in (None, REFERENCE_BACKEND) else ALL_BACKENDS
    selection = replace(selection, backend=backend, writes_goldens=True)
    checker = AssetChecker(project, selection, accepts_new_assets=accepts_all)
    entries, orphans = checker.select_cases()
    if not dry_run:
        remove_temporary_files(project.golden)
    changes, files_by_id, recording = [], {}, None
    has_baseline = checker.has_baseline or accepts_all
    with SuiteRunner(project, selection, entries, build_count=checker.count_builds() if has_baseline else 0) as runner:
        with show_progress("Updating", len(entries)) as advance:
            for result in runner.run_entries(entries):
                changes.append(_update_golden(project, result, dry_run))
                files_by_id[result.id] = result.dependencies
                advance(changes[-1].action != "failed")
        if has_baseline:
            from shaderproof.code_guard.recording import update_baseline

            files_by_entry = [(entry, files_by_id[entry.id]) for entry in entries]
            run_tasks = partial(run_tasks_with_progress, project, runner.executor)
            recording = update_baseline(checker, runner.executor, files_by_entry, run_tasks, dry_run=dry_run)
    changes.sort(key=lambda change: change.id or "")
    if prune:
        changes += [_remove_orphan(project, name, dry_run) for name in select_orphans(project, selection, orphans)]
        orphans = []

    if as_json:
        cases = [change._asdict() for change in changes]
        baseline = recording and create_recording_record(project, recording)
        print_json({"dry_run": dry_run, "goldens": cases, "orphans": orphans, "baseline": baseline})
    else:
        if recording:
            print_recording(project, recording)
        _print_changes(changes, orphans, dry_run)
    has_findings = recording and any(failure.kind is AssetFailureKind.BUILD for failure in recording.failures)
    exit_with_result(all(change.action != "failed" for change in changes) and not has_findings)


def _update_golden(project: Project, result: CaseResult, dry_run: bool) -> GoldenChange:
    omissions = (format_omissions(result.omissions),) if result.omissions else ()
    change = GoldenChange(result.id, result.golden_path, "unchanged", warnings=result.warnings + omissions)
    if result.accept_command:
        try:
            goldens.accept_image(project, result, dry_run=dry_run)
        except ShaderproofError as error:
            return change._replace(action="failed", reasons=(str(error),))
        change = change._replace(action="created" if result.verdict is Verdict.MISSING else "updated")
        result = goldens.create_accepted_result(result)
    if result.passed or result.verdict is Verdict.UNEXPECTED_PASS:
        return change
    return change._replace(action="failed", reasons=tuple(list_verdict_details(result)), warnings=())


def _remove_orphan(project: Project, name: str, dry_run: bool) -> GoldenChange:
    try:
        if not dry_run:
            goldens.remove_golden(project, name)
    except ShaderproofError as error:
        return GoldenChange(None, name, "failed", (str(error),))
    return GoldenChange(None, name, "removed")


def _print_changes(changes: list[GoldenChange], orphans: list[str], dry_run: bool) -> None:
    def format_action(action: str) -> str:
        color, dry_run_label = _ACTIONS[action]
        return click.style(dry_run_label if dry_run else action, color)

    printed: set[str] = set()
    for change in sorted(changes, key=lambda change: change.action == "failed"):
        if change.action != "unchanged":
            name = change.id if change.action == "failed" and change.id else change.golden
            click.echo(f"{format_action(change.action)} {format_for_terminal(name)}")
            for text in (*change.reasons, *change.warnings):
                # A diagnostic in a shared file is printed with its source excerpt only once.
                heading = text.partition("\n")[0]
                summary = f"{heading} see above" if heading.endswith(":") else heading
                print_diagnostic(indent(summary if text in printed else text, "  "))
                printed.add(text)
    for name in orphans:
        click.echo(f"{click.style('orphan', 'yellow')} {format_for_terminal(name)}")
    if orphans:
        click.echo("Orphaned goldens belong to no case. To remove them: shaderproof update --prune")
    if counts := Counter(change.action for change in changes):
        click.echo(", ".join(f"{counts[action]:,} {format_action(action)}" for action in _ACTIONS if counts[action]))
