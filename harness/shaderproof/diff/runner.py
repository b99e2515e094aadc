"""Runs a diff: reads the base, selects what the changes reach, compares that in workers, and returns a `Run`."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from shaderproof.config.settings import Project, find_project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.diff.asset_outcome import AssetOutcome
from shaderproof.diff.base_files import BaseFiles
from shaderproof.diff.builds import compare_builds
from shaderproof.diff.changed_files import find_moves
from shaderproof.diff.code_edits import CodeEdit
from shaderproof.diff.collector import ResultCollector
from shaderproof.diff.context import DiffContext, Side
from shaderproof.diff.edit_coverage import StatementLocation
from shaderproof.diff.edit_search import search_asset
from shaderproof.diff.lfs_pointers import find_uncompared_changes
from shaderproof.diff.revision import Revision
from shaderproof.diff.scene_comparison import create_result
from shaderproof.diff.selection import AssetChange, CaseChange, Selector
from shaderproof.diff.tasks import compare_asset, compare_case, compare_file
from shaderproof.overlay import activate_overlay
from shaderproof.runner.case_runner import describe_crash
from shaderproof.runner.drivers import extend_timeout
from shaderproof.runner.git import WorkTree
from shaderproof.runner.results import Run, Verdict
from shaderproof.runner.workers import Crash, Executor, Progress
from shaderproof.runner.workers.pool import start_workers
from shaderproof.scaffold.suite_generator import SEARCH_TIMEOUT_FACTOR
from shaderproof.unity.importers.files import is_lfs_pointer
from shaderproof.unity.serialization.project_settings import reject_lfs_settings

_CALLS_PER_ASSET = 2  # the costs of comparisons, which determine the number of workers
_CALLS_PER_SHADER = 4
_REIMPORTED_POINTER_REASON = "its import settings changed, and it is a Git LFS pointer; run: git lfs pull"


class DiffOptions(NamedTuple):
    revision: Revision
    paths: Sequence[Path]  # absolute
    jobs: int | None
    show_progress: Progress


class DiffResult(NamedTuple):
    run: Run
    missing_content: list[str]  # a message for each file that a comparison required, and that is not in the clone


def run_diff(project: Project, work_tree: WorkTree, options: DiffOptions) -> DiffResult:
    with TemporaryDirectory(prefix="shaderproof-", ignore_cleanup_errors=True) as directory:
        return _DiffRunner(project, work_tree, options, Path(directory)).compare_revisions()


def _load_base_project(project: Project, files: BaseFiles) -> Project:
    """Returns the settings of the base, or `project` if the base has no valid ones at the same root."""
    with activate_overlay(files.overlay), suppress(ShaderproofError):
        if (base := find_project(project.root)).root == project.root and (base.file or not project.file):
            return base
    return project


def _call_task[Item, T](function: Callable[[DiffContext, Item], T], context: DiffContext, item: Item) -> T | Crash:
    try:
        return function(context, item)
    except ShaderproofError as error:
        return Crash(str(error))
    except Exception as error:
        return Crash(describe_crash(error))


def _select_searches(outcomes: Sequence[AssetOutcome]) -> tuple[list[AssetOutcome], list[AssetOutcome]]:
    """Returns those of `outcomes` that are complete, and those that require a search.

    A shader that already differs is searched only for a statement that no other shader executes or is searched for.
    """
    handled = set[StatementLocation]().union(*(item.coverage.executed for item in outcomes))
    finished, searches = list[AssetOutcome](), list[AssetOutcome]()
    for item in sorted(outcomes, key=lambda item: (bool(item.differences), item.change.asset.path)):
        if item.requires_search and not (item.differences and item.coverage.missed <= handled):
            searches.append(item)
            handled |= item.coverage.missed
        else:
            finished.append(item)
    return finished, searches


class _DiffRunner:
    def __init__(self, project: Project, work_tree: WorkTree, options: DiffOptions, directory: Path) -> None:
        self._start_time = time.perf_counter()
        self._project, self._options = project, options
        self._files = files = BaseFiles(
            work_tree, options.revision.commit, directory / "base", (project.reports, project.golden)
        )
        for path in options.paths:
            if not (os.path.lexists(path) or any(item.is_relative_to(path) for item in files.old_paths)):
                raise ShaderproofError(f"{path} is neither in the work tree nor in {options.revision.label}")
        moves = find_moves(files.old_paths - files.new_paths, files.new_paths - files.old_paths, files.overlay)
        base = Side(_load_base_project(project, files), files.overlay, moves)
        work = Side(project, None, {old_path: path for path, old_path in moves.items()})
        self._selector = Selector(files, base, work, options.paths)
        self._context = DiffContext(base, work, options.revision.argument, self._selector.changed_paths, directory)
        self._collector = ResultCollector(self._context, files, self._selector)
        self._missing_content: dict[Path, str] = {}

    def compare_revisions(self) -> DiffResult:
        selector, project = self._selector, self._project
        call_count = _CALLS_PER_ASSET * selector.asset_count + _CALLS_PER_SHADER * selector.shader_count
        if call_count := call_count + selector.case_count:
            reject_lfs_settings(project.root)  # both sides would have that error, which would hide every other
            with closing(start_workers(call_count, self._options.jobs, project.timeout)) as executor:
                self._run_comparisons(executor)
        run = self._collector.summarize_run(self._options.revision)
        reasons = find_uncompared_changes(self._context, run.cases) | self._missing_content
        missing = [f"cannot compare {path}: {reason}" for path, reason in sorted(reasons.items())]
        run.seconds = time.perf_counter() - self._start_time
        return DiffResult(run, missing)

    def _map_tasks[Item, T](
        self, executor: Executor, label: str, function: Callable[[DiffContext, Item], T], items: Sequence[Item]
    ) -> Iterator[tuple[Item, T | Crash]]:
        with self._options.show_progress(label, len(items)) as advance:
            for item, outcome in executor.map(partial(_call_task, function, self._context), items):
                yield item, outcome
                advance(True)

    def _run_comparisons(self, executor: Executor) -> None:
        self._context.store_state()
        equivalent_paths, edits = set[Path](), dict[Path, CodeEdit]()
        for path, edit in self._map_tasks(executor, "Reading", compare_file, self._selector.list_modified_files()):
            if edit is None:
                equivalent_paths.add(path)
            else:
                edits[path] = CodeEdit() if isinstance(edit, Crash) else edit
        assets, cases = self._selector.select_changes(equivalent_paths, edits)
        self._context.store_state()  # the selection has removed the files that changed only in form
        self._collector.add_edits(assets, edits.keys())
        self._collector.add_unsupported_assets()
        assets, cases = self._reject_missing_content(assets, cases)
        self._compare_builds(executor, [item for item in assets if item.new and item.is_compiled])
        shown_assets = self._compare_cases(executor, cases)
        assets = [item for item in assets if self._requires_generated_scenes(item, shown_assets)]
        self._compare_assets(executor, assets)

    def _reject_missing_content(
        self, assets: Sequence[AssetChange], cases: Sequence[CaseChange]
    ) -> tuple[list[AssetChange], list[CaseChange]]:
        """Returns `assets` and `cases` without those that use a changed file whose contents are not in the clone."""
        reimported_paths = filter(is_lfs_pointer, self._selector.changed_paths - self._files.changed_paths)
        reasons = dict.fromkeys(reimported_paths, _REIMPORTED_POINTER_REASON) | self._files.unavailable
        users = self._selector.find_users(reasons.keys() & self._selector.changed_paths)

        def is_available(case_id: str, path: Path) -> bool:
            if origin := users.get(path):
                reason = self._missing_content[origin] = reasons[origin]
                file = self._context.format_path(path)
                result = create_result(self._context, case_id, file, Verdict.NOT_COMPARED, f"{origin}: {reason}")
                self._context.add_dependencies(result, [origin])
                self._collector.add_result(result)
            return not origin

        root, format_path = self._project.root, self._context.format_path
        return (
            [item for item in assets if not item.old or is_available(format_path(item.asset.path), item.asset.path)],
            [item for item in cases if is_available(item.entry.id, root / item.entry.file)],
        )

    def _compare_builds(self, executor: Executor, changes: Sequence[AssetChange]) -> None:
        for change, outcome in self._map_tasks(executor, "Building", compare_builds, changes):
            self._collector.add_build(change, outcome)

    def _compare_cases(self, executor: Executor, cases: Sequence[CaseChange]) -> set[Path]:
        """Compares the user's `cases`, and returns the assets for which one of them shows a difference."""
        shown_assets = set[Path]()
        for case, result in self._map_tasks(executor, "Comparing cases", compare_case, cases):
            if isinstance(result, Crash):
                entry, reason = case.entry, result.reason.strip()
                self._collector.add_result(create_result(self._context, entry.id, entry.file, Verdict.CRASHED, reason))
            elif result:
                self._collector.add_result(result)
                shown_assets.update(() if result.passed else case.assets)
        return shown_assets

    def _requires_generated_scenes(self, change: AssetChange, shown_assets: set[Path]) -> bool:
        if change.is_equivalent:
            return False
        if not (change.cases and change.new):
            return True
        is_edited = change.is_modified or bool(change.edits) or not change.old
        return is_edited and change.asset.path.resolve() not in shown_assets

    def _compare_assets(self, executor: Executor, changes: Sequence[AssetChange]) -> None:
        unfinished, executed = list[AssetOutcome](), set[StatementLocation]()
        for change, outcome in self._map_tasks(executor, "Comparing assets", compare_asset, changes):
            if isinstance(outcome, Crash):
                self._collector.add_asset_result(change, Verdict.CRASHED, outcome.reason.strip())
            elif change.edits:
                # No scene can execute a statement that does not compile.
                outcome.coverage.reachable -= self._collector.list_error_locations(change)
                unfinished.append(outcome)
            else:
                self._collector.add_outcome(outcome, ())
        finished, searches = _select_searches(unfinished)
        with extend_timeout(executor, SEARCH_TIMEOUT_FACTOR * self._project.timeout):
            for previous, outcome in self._map_tasks(executor, "Searching for scenes", search_asset, searches):
                if isinstance(outcome, Crash) and not previous.differences:
                    reason = f"the search for further scenes failed: {outcome.reason.strip()}"
                    self._collector.add_asset_result(previous.change, Verdict.NOT_COMPARED, reason)
                else:
                    finished.append(previous if isinstance(outcome, Crash) else outcome)
        executed.update(*(item.coverage.executed for item in finished))
        for item in finished:
            self._collector.add_outcome(item, sorted(item.coverage.missed - executed))
