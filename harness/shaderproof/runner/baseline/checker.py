"""Selects and runs the asset tasks of a command."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import copy_context
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from shaderproof.analysis.build_check.results import BuildOptions
from shaderproof.config.settings import Project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.runner.asset_discovery import is_tracked
from shaderproof.runner.baseline.asset_runner import add_crash, check_asset, trace_asset
from shaderproof.runner.baseline.file import BaselineEntry, read_baseline
from shaderproof.runner.baseline.tasks import AssetResult, AssetTask, is_expected_to_fail
from shaderproof.runner.build_options import create_build_options
from shaderproof.runner.case_runner import create_message, load_entry
from shaderproof.runner.discovery import CaseEntry, discover_entries
from shaderproof.runner.drivers import extend_timeout
from shaderproof.runner.keyword_expression import compile_matcher
from shaderproof.runner.results import AssetFailure, AssetFailureKind
from shaderproof.runner.selection import list_asset_paths
from shaderproof.runner.suite_runner import Selection, resolve_selection
from shaderproof.runner.workers import Crash, Executor
from shaderproof.unity.shaders.shader_files import COMPILED_SUFFIXES, SHADER_SOURCE_SUFFIXES
from shaderproof.util.paths import get_relative_name, make_path_absolute

if TYPE_CHECKING:
    from shaderproof.runner.baseline.planning import AssetPlan

BUILD_TIMEOUT_FACTOR = 5  # a build compiles many variants, and a case few

type FilesByEntry = Iterable[tuple[CaseEntry, Sequence[str]]]
"""Cases that have run, each with the files that it read."""

type TaskRunner = Callable[[Sequence[AssetTask]], list[AssetResult]]


class AssetChecker:
    """The asset tasks of `project` that `selection` reaches.

    With `accepts_new_assets`, they are the tasks for a baseline that lists every asset without a case. Unless
    `is_complete`, a `selection` of everything reaches only the files that the cases read.
    """

    def __init__(
        self, project: Project, selection: Selection, *, accepts_new_assets: bool = False, is_complete: bool = True
    ) -> None:
        self.project, self.selection, self.accepts_new_assets = project, selection, accepts_new_assets
        self.is_complete = is_complete and selection.is_complete
        self.baseline = read_baseline(project)
        self._all_entries: list[CaseEntry] | None = None

    @cached_property
    def plan(self) -> AssetPlan:
        from shaderproof.runner.baseline.planning import AssetPlan

        return AssetPlan(
            self.project,
            {} if self.baseline is None and self.accepts_new_assets else self.baseline,
            discover_entries(self.project) if self._all_entries is None else self._all_entries,
            accepts_new_assets=self.accepts_new_assets,
            named_paths=self._asset_paths,
        )

    @cached_property
    def _asset_paths(self) -> list[Path]:
        return list_asset_paths(self.project, self.selection.paths)

    @property
    def has_baseline(self) -> bool:
        return self.baseline is not None

    def select_cases(self) -> tuple[list[CaseEntry], list[str]]:
        """Returns the selected entries and the orphans. With a baseline, a path may select assets and no case."""
        entries, orphans = resolve_selection(self.project, self.selection, self._has_tasks)
        self._all_entries = entries if self.is_complete else None
        return entries, orphans

    def _has_tasks(self, path: Path) -> bool:
        if self.baseline is None and not self.accepts_new_assets:
            return False
        return path == self.project.root or bool(
            self.plan.select_tasks([path]) or self.plan.select_dependent_builds([path])
        )

    def select_tasks(self, files_by_entry: FilesByEntry = ()) -> list[AssetTask]:
        """Returns the tasks for the selected assets and the files in `files_by_entry`, and for what they reach.

        That includes the shaders that use a selected file, and the includes of a shader that no selected case reads.
        """
        if self.is_complete:
            return list(self.plan.tasks.values())
        read_files = self._list_read_files(files_by_entry)
        reached_tasks = self.plan.select_tasks(path for path in read_files if path.suffix.lower() in COMPILED_SUFFIXES)
        reached_tasks += self._filter_tasks(self.plan.select_dependent_builds)
        files = self._select_files(read_files).union(task.file for task in reached_tasks)
        return [task for task in self.plan.tasks.values() if task.file in files]

    def select_recorded_tasks(self, files_by_entry: FilesByEntry = ()) -> list[AssetTask]:
        """Returns the tasks whose results a command records. A first baseline has all, so that `check` passes."""
        return self.select_tasks(files_by_entry) if self.has_baseline else list(self.plan.tasks.values())

    def select_accepted_files(self, files_by_entry: FilesByEntry = ()) -> set[str]:
        """Returns the files whose changes a command may accept: the selected assets and cases, and what they use.

        That excludes the other files of a case that is selected only because it reads a selected asset.
        """
        if self.is_complete or not self.has_baseline:
            return {task.file for task in self.plan.tasks.values()}
        if self._asset_paths and len(self._asset_paths) == len(self.selection.paths) and not self.selection.expression:
            files_by_entry = [
                (entry, files)
                for entry, files in files_by_entry
                if any((self.project.root / entry.file).is_relative_to(path) for path in self._asset_paths)
            ]
        return self._select_files(self._list_read_files(files_by_entry))

    def _select_files(self, read_files: Iterable[Path]) -> set[str]:
        read_tasks = filter(None, map(self.plan.tasks.get, read_files))
        return {task.file for task in (*self._filter_tasks(self.plan.select_tasks), *read_tasks)}

    def _filter_tasks(self, select_by_path: Callable[[Iterable[Path]], list[AssetTask]]) -> list[AssetTask]:
        """Returns the tasks that `select_by_path` returns for the selected paths, if they match the `-k` expression."""
        is_match = compile_matcher(self.selection.expression or "")
        return [task for task in select_by_path(self._asset_paths) if is_match(task.file)]

    def _list_read_files(self, files_by_entry: FilesByEntry) -> set[Path]:
        names = {name for _, files in files_by_entry for name in files}
        return {make_path_absolute(self.project.root / name) for name in names}

    def count_builds(self) -> int:
        """Returns the number of shaders to build, as far as it is known before the cases have run."""
        is_planned = self.is_complete or self._asset_paths
        return sum(bool(task.builds) for task in self.select_tasks()) if is_planned else 0

    @contextmanager
    def plan_in_background(self) -> Iterator[None]:
        """Plans the tasks on another thread within the context. An error recurs when they are selected."""
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as executor:
            executor.submit(copy_context().run, self.count_builds)
            yield

    def check_assets(self, files_by_entry: FilesByEntry, run_tasks: TaskRunner) -> list[AssetResult]:
        """Passes the selected tasks to `run_tasks`, and returns their results.

        Listing the project's assets and cases takes longer than checking a case. For a selection of cases, they can
        only excuse a failure, as when a shader has moved, so they are listed only after one.
        """
        if not (self.is_complete or self._asset_paths):
            files_by_entry = list(files_by_entry)
            quick_results = run_tasks(list(self._generate_reached_tasks(files_by_entry)))
            included_files = {file for result in quick_results for file in result.included_files}
            unread_files = included_files.difference(result.file for result in quick_results)
            quick_results += run_tasks(list(self._generate_source_tasks({file: {} for file in unread_files})))
            if not any(result.failures for result in quick_results):
                return quick_results
        return run_tasks(self.select_tasks(files_by_entry)) + self._list_project_results()

    def _list_project_results(self) -> list[AssetResult]:
        """Returns the result for the error that prevented a complete selection from listing the assets, if any."""
        if not (self.is_complete and self.baseline is not None and self.plan.error):
            return []
        message = create_message(self.plan.error.diagnostics[0], self.project.root)
        return [AssetResult(file=".", failures=[AssetFailure(AssetFailureKind.ERROR, (".",), message)])]

    def _generate_reached_tasks(self, files_by_entry: FilesByEntry) -> Iterator[AssetTask]:
        builds: dict[str, dict[BuildOptions, None]] = defaultdict(dict)
        for entry, files in files_by_entry:
            with suppress(ShaderproofError):
                config = load_entry(self.project, entry).config
                for file in files:
                    is_built = file.lower().endswith(COMPILED_SUFFIXES) and not is_expected_to_fail(config)
                    builds[file] |= {create_build_options(self.project, config): None} if is_built else {}
        return self._generate_source_tasks(builds)

    def _generate_source_tasks(self, builds: Mapping[str, Iterable[BuildOptions]]) -> Iterator[AssetTask]:
        """Yields a task for each file in `builds` that has the suffix of a shader source or a record of its code."""
        for file, options in sorted(builds.items()):
            path = make_path_absolute(self.project.root / file)
            name = get_relative_name(path, self.project.root)
            baseline_entry = None if self.baseline is None else self.baseline.get(name, BaselineEntry())
            is_source = name.lower().endswith(SHADER_SOURCE_SUFFIXES) or (baseline_entry and baseline_entry.code)
            if is_source and is_tracked(self.project, path) and os.path.lexists(path):
                yield AssetTask(name, builds=tuple(options), entry=baseline_entry)


def run_asset_tasks(
    project: Project, executor: Executor, tasks: Iterable[AssetTask], *, is_traced: bool = False
) -> Iterator[AssetResult]:
    """Runs `tasks` on `executor`, and yields their results in completion order."""
    run_task, crashes = partial(trace_asset if is_traced else check_asset, project), list[tuple[AssetTask, Crash]]()
    remote_tasks = []
    for task in tasks:
        if task.requires_worker:
            remote_tasks.append(task)
        else:
            yield run_task(task)
    with extend_timeout(executor, BUILD_TIMEOUT_FACTOR * project.timeout):
        for task, result in executor.map(run_task, remote_tasks):
            if isinstance(result, Crash):
                crashes.append((task, result))
            else:
                yield result
    for task, crash in crashes:  # the digest is still required
        [(_, result)] = executor.map(run_task, [replace(task, builds=())])
        result = AssetResult(file=task.file) if isinstance(result, Crash) else result
        add_crash(project, task, result, crash)
        yield result
