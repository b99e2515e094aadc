"""`shaderproof review`: serves the report in a browser, to accept or reject each changed image."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from threading import Thread

import click
from msgspec.structs import replace

from shaderproof import report
from shaderproof.cli.assets import print_recording, run_tasks_with_progress
from shaderproof.cli.check import run_check
from shaderproof.cli.options import add_selection_options
from shaderproof.cli.terminal import create_console, exit_with_result
from shaderproof.code_guard.recording import update_baseline
from shaderproof.config.settings import Project, find_project
from shaderproof.report.messages import escape_control_characters, format_count, format_failure_counts, format_headline
from shaderproof.report.review import Review
from shaderproof.report.server import ReviewServer
from shaderproof.runner.baseline.checker import AssetChecker
from shaderproof.runner.discovery import discover_entries
from shaderproof.runner.results import AssetFailure, AssetFailureKind, CaseResult, Run
from shaderproof.runner.suite_runner import Selection
from shaderproof.runner.workers.pool import start_workers


@click.command("review")
@add_selection_options
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The loopback port. By default, any free one.")
@click.option(
    "--open/--no-open", "open_browser", default=True, help="Open the page in a browser, or only print its URL."
)
def review_changes(selection: Selection, port: int, open_browser: bool) -> None:
    """Accept or reject changed images in the browser, singly or in groups.

    Checks the cases, then serves the report on loopback until you press Finish or Ctrl-C. Accepting a case immediately
    writes its CPU image as the golden.
    """
    project = find_project()
    run = run_check(project, replace(selection, writes_goldens=True))
    session = Review(project, run)
    if not session.cases:
        report.print_summary(run, create_console())
        click.echo("There is no new image to review.")
        exit_with_result(run.passed)

    with ReviewServer(run, session, port) as server, suppress(KeyboardInterrupt):
        click.echo(
            f"{format_headline(run)}. Review {format_count(len(session.cases), 'new image')} at\n\n  {server.url}\n"
        )
        click.echo("Press Finish there, or Ctrl-C here, when you are done.")
        if open_browser:
            # Some launchers wait for the browser to close.
            Thread(target=click.launch, args=(server.url,), daemon=True).start()
        server.serve_forever(poll_interval=0.1)
    session.close()

    state = session.get_state()
    accepted_cases = [session.cases[case_id] for case_id, decision in state.decisions if decision == "accepted"]
    for case in accepted_cases:
        click.echo(f"wrote {escape_control_characters(str(case.golden_path))}")
    rejected_count = len(state.decisions) - len(accepted_cases)
    decision_counts = f"{len(accepted_cases):,} accepted, {rejected_count:,} rejected"
    click.echo(f"{decision_counts}; {format_count(state.failed_count, 'case')} still failing")
    if failures := _update_baseline(project, run, accepted_cases, selection.jobs):
        click.echo(f"Also failing: {format_failure_counts(failures)}; `shaderproof check` prints the details")
    exit_with_result(not (state.failed_count or failures))


def _update_baseline(
    project: Project, run: Run, accepted_cases: Sequence[CaseResult], jobs: int | None
) -> list[AssetFailure]:
    """Accepts the changes to the files that `accepted_cases` read, and returns the asset failures that remain.

    A file is skipped if a case that still fails also reads it.
    """
    if not (accepted_cases and run.assets.has_baseline):
        return run.assets.failures
    accepted_ids = {case.id for case in accepted_cases}
    failing_cases = (case for case in run.cases if not case.passed and case.id not in accepted_ids)
    skipped_files = {file for case in failing_cases for file in case.dependencies}
    files_by_id = {case.id: sorted(set(case.dependencies) - skipped_files) for case in accepted_cases}
    files_by_entry = [(entry, files_by_id[entry.id]) for entry in discover_entries(project) if entry.id in files_by_id]
    checker = AssetChecker(project, Selection(), is_complete=False)
    with closing(start_workers(len(accepted_cases), jobs, project.timeout)) as workers:
        recording = update_baseline(
            checker, workers, files_by_entry, partial(run_tasks_with_progress, project, workers)
        )
    print_recording(project, recording._replace(failures=[]))
    accepted_files = set[str]().union(*files_by_id.values())
    return [
        failure
        for failure in run.assets.failures
        if failure.kind is not AssetFailureKind.CHANGED_ASSET or not accepted_files.issuperset(failure.assets)
    ]
