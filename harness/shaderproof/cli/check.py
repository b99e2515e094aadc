"""`shaderproof check`: compares cases with their goldens. Modules that only one option requires are imported lazily."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from shaderproof import report
from shaderproof.cli.assets import run_tasks_with_progress
from shaderproof.cli.options import add_selection_options, coverage_limit_option, json_option
from shaderproof.cli.terminal import create_console, exit_with_result, format_for_terminal, print_error, show_progress
from shaderproof.code_guard.checking import review_code_changes
from shaderproof.config.settings import Project, find_project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.runner.analyses import Analyses
from shaderproof.runner.baseline.checker import AssetChecker
from shaderproof.runner.baseline.summary import summarize_assets
from shaderproof.runner.baseline.tasks import AssetResult, AssetTask
from shaderproof.runner.discovery import CaseEntry
from shaderproof.runner.results import Run
from shaderproof.runner.suite_runner import Selection, SuiteRunner, record_causes
from shaderproof.runner.workers import can_occupy_all_workers
from shaderproof.util.paths import format_path, relativize_paths

if TYPE_CHECKING:
    from shaderproof.runner.changes import Changes
    from shaderproof.runner.sharding import Shard


def _parse_shard(_context: click.Context, _option: click.Parameter, text: str | None) -> Shard | None:
    if text is None:
        return None
    from shaderproof.runner.sharding import Shard

    match = re.fullmatch(r"(\d{1,4})/(\d{1,4})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter(f"'{text}' is not I/N with I from 1 to N, as in 2/4")
    return Shard(int(match[1]), int(match[2]))


@click.command("check")
@add_selection_options
@click.option(
    "--changed",
    is_flag=False,
    flag_value="HEAD",
    metavar="[REF]",
    help="Run only the cases that the changes since REF (default: HEAD) may affect.",
)
@click.option(
    "--shard", metavar="I/N", callback=_parse_shard, help="Run only shard I of N; `merge` combines the shards."
)
@click.option("--watch", is_flag=True, help="Keep running, and recheck the cases that a saved file affects.")
@click.option("--sanitize", is_flag=True, help="Also fail where NaN or another undefined value reaches an image.")
@click.option("--coverage", is_flag=True, help="Measure which lines, branches and variants of your shaders run.")
@click.option("--cost", is_flag=True, help="Add each case's cost, and heat maps of cost and overdraw, to the report.")
@coverage_limit_option
@json_option
def check_cases(
    selection: Selection,
    changed: str | None,
    shard: Shard | None,
    watch: bool,
    sanitize: bool,
    coverage: bool,
    cost: bool,
    fail_under: float | None,
    as_json: bool,
) -> None:
    """Compare each case with its golden, build every shader, and write the reports.

    Each case is rendered on the CPU and, if OpenGL is available, on the GPU. A PATH is a case file, a case id, an
    asset, a directory of these, or one variant, as in toon.case.toml::time=1. With a baseline, an asset that is new or
    changed and has no case also fails. Neither goldens nor the baseline are written.
    """
    if watch and (shard or as_json or changed is not None):
        raise click.UsageError("--watch cannot be combined with --changed, --shard or --json")
    if fail_under is not None and (shard or watch or changed is not None):
        raise click.UsageError(
            "--fail-under cannot be combined with --changed, --shard or --watch; for shards, pass it to `merge`"
        )
    project = report.find_project_and_remove_reports(
        (*report.REPORT_NAMES, shard.file_name) if shard else report.REPORT_NAMES
    )
    checks_budgets = watch or bool(project.measured_limits)  # the settings may change while they are watched
    analyses = Analyses(coverage or fail_under is not None, sanitize, cost, checks_budgets)
    selection = replace(selection, analyses=analyses)
    if watch:
        _watch_cases(project, selection)
    run = run_check(project, selection, changed, shard)
    run.fail_under = fail_under
    publish_results(run, project, as_json)
    exit_with_result(run.passed)


def run_check(project: Project, selection: Selection, changed: str | None = None, shard: Shard | None = None) -> Run:
    checker = AssetChecker(project, selection)
    selected, orphans = checker.select_cases()
    entries = selected
    if shard:
        from shaderproof.runner.sharding import write_shard
        from shaderproof.runner.snapshot import create_snapshot

        entries, snapshot = shard.select_items(selected), create_snapshot(project, selected)
    # Counting the builds requires their plan, which can wait if they would not increase the number of workers.
    is_plan_deferred = can_occupy_all_workers(len(entries), selection.jobs)
    build_count = 0 if is_plan_deferred else checker.count_builds() // (shard.total if shard else 1)
    with SuiteRunner(project, selection, entries, build_count=build_count) as runner:
        changes = None if changed is None else _find_changes(project, changed)
        if changes:
            entries = _select_affected_cases(runner, entries, changes)
        with checker.plan_in_background() if is_plan_deferred else nullcontext():
            _run_cases(runner, entries)
        asset_results = _check_assets(checker, runner, entries, changes, shard)
    run = runner.summarize_run(is_complete=selection.is_complete and len(entries) == len(selected))
    run.orphans, run.deselected_count = orphans, len(selected) - len(entries)
    run.assets = summarize_assets(asset_results, run, has_baseline=checker.has_baseline)
    if shard:
        is_complete = selection.is_complete and changed is None
        write_shard(run, shard, selected, snapshot, project, asset_results, is_complete=is_complete)
    record_causes(project, run)
    return run


def _find_changes(project: Project, ref: str) -> Changes | None:
    """Returns the changes since `ref`, or None if they may affect every case."""
    from shaderproof.runner.changes import NoProofError, find_changes

    try:
        return find_changes(project, ref)
    except NoProofError as error:
        click.echo(
            f"Every case runs, because {format_for_terminal(relativize_paths(str(error), project.root))}.", err=True
        )
        return None


def _select_affected_cases(runner: SuiteRunner, entries: Sequence[CaseEntry], changes: Changes) -> list[CaseEntry]:
    from shaderproof.runner.changes import is_affected

    affected = []
    with show_progress("Tracing changes", len(entries)) as advance:
        for entry, outcome in runner.executor.map(partial(is_affected, runner.project, changes), entries):
            if outcome is not False:  # a crash counts as affected
                affected.append(entry)
            advance(True)
    return affected


def _check_assets(
    checker: AssetChecker,
    runner: SuiteRunner,
    entries: Sequence[CaseEntry],
    changes: Changes | None,
    shard: Shard | None,
) -> list[AssetResult]:
    """Runs the asset tasks that belong to `shard` and that `changes` affect, after `entries` have run."""

    def run_tasks(tasks: Sequence[AssetTask]) -> list[AssetResult]:
        if changes:
            from shaderproof.runner.baseline.affected_builds import skip_unaffected_builds

            tasks = skip_unaffected_builds(checker, changes, tasks)
        if shard and checker.selection.is_complete:  # otherwise, each shard has the tasks that its cases reach
            tasks = shard.select_items(sorted(tasks, key=lambda task: not task.builds))
        return run_tasks_with_progress(runner.project, runner.executor, tasks)

    results = checker.check_assets(runner.list_read_files(entries), run_tasks)
    return review_code_changes(checker, runner.executor, results, runner.results)


def _run_cases(runner: SuiteRunner, entries: Sequence[CaseEntry]) -> None:
    failed_ids = set()
    with show_progress("Checking", len(entries)) as advance:
        for result in runner.run_entries(entries):
            runner.results.add_result(result)
            advance(result.passed)
            if not result.passed:
                failed_ids.add(result.id)
    runner.trace_failures(entry for entry in entries if entry.id in failed_ids)


def _watch_cases(project: Project, selection: Selection) -> None:
    from shaderproof.runner.watch import Watcher

    watcher, checker = Watcher(project), AssetChecker(project, selection)
    entries, _ = checker.select_cases()
    with SuiteRunner(project, selection, entries, build_count=checker.count_builds(), isolate=True) as runner:
        published_state = None
        while True:
            try:
                runner.start_next_run(find_project())
                watcher.project = runner.project
                with watcher.watch_dependencies():
                    checker = AssetChecker(runner.project, selection)
                    entries, orphans = checker.select_cases()
                stale_entries = watcher.select_stale_entries(runner.executor, entries)
                runner.results.retain_ids(ids := {entry.id for entry in entries})
                if stale_entries or not published_state or ids != published_state[0]:
                    click.secho(f"Checking {len(stale_entries):,} of {len(entries):,}", bold=True)
                    _run_cases(runner, stale_entries)
                asset_results = watcher.check_assets(checker, runner.executor, runner.list_read_files(entries))
                asset_results = review_code_changes(checker, runner.executor, asset_results, runner.results)
                run = runner.summarize_run(is_complete=selection.is_complete)
                run.orphans = orphans
                run.assets = summarize_assets(asset_results, run, has_baseline=checker.has_baseline)
                if not stale_entries and (ids, run.assets) == published_state:
                    watcher.wait_for_change()
                    continue
                record_causes(runner.project, run)
                publish_results(run, runner.project, as_json=False)
                published_state = ids, run.assets
            except ShaderproofError as error:
                published_state = None
                print_error(error)
            click.secho("Watching for changes; Ctrl-C stops.\n", dim=True)
            watcher.wait_for_change()


def publish_results(run: Run, project: Project, as_json: bool) -> None:
    """Writes the reports of `run` and prints its results. The results are printed even if the write fails."""
    page_path = None
    try:
        page_path = Path(format_path(report.write_reports(run, project.reports), Path.cwd()))
    finally:
        if as_json:
            click.echo(report.format_results_json(run).encode())
        elif sys.stdout.isatty() or os.environ.get("FORCE_COLOR"):
            report.print_summary(run, create_console(), page_path)
        else:  # importing rich takes as long as checking a case
            click.echo(report.format_summary(run, page_path))
        report.publish_github_report(run)
