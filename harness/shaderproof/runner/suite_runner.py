"""Runs the cases that a command selects."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from typing import Self

from msgspec import Struct

from shaderproof.backends.registry import BackendName, get_backend
from shaderproof.config.case import CASE_SUFFIX
from shaderproof.config.settings import Project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.runner import goldens
from shaderproof.runner.analyses import Analyses, find_worst_pixel
from shaderproof.runner.case_runner import (
    add_trace,
    create_result,
    load_entry,
    record_missing_analyses,
    record_missing_trace,
    run_entry,
)
from shaderproof.runner.ci import is_ci
from shaderproof.runner.discovery import (
    CaseEntry,
    discover_entries,
    find_collision_candidates,
    get_golden_path,
    reject_collisions,
)
from shaderproof.runner.drivers import Drivers, preload_drivers, requires_driver
from shaderproof.runner.keyword_expression import compile_matcher
from shaderproof.runner.rendering import plan_case
from shaderproof.runner.results import CaseResult, Run, Verdict
from shaderproof.runner.selection import PathPredicate, get_id_prefixes, select_entries
from shaderproof.runner.spool import Spool
from shaderproof.runner.workers import Crash, Executor
from shaderproof.runner.workers.in_process import InProcessExecutor, create_executor
from shaderproof.util.paths import format_path

MAX_TRACED_FAILURES = 20  # failures; each costs about as much as checking it with a new shader
_MAX_SERIAL_BUILDS = 11  # that are too few for a second worker
_TRACE_COST_FACTOR = 20  # an upper estimate of a trace's time, relative to the case's time or to 1 second
_CASE_MODULES = (  # that are imported lazily, and that most cases require
    "PIL.PngImagePlugin",
    "shaderproof.unity.importers.models.formats",
    "shaderproof.unity.pipelines.builtin.pipeline",
    "shaderproof.unity.pipelines.universal.pipeline",
)


class Selection(Struct, frozen=True):
    """The command-line options that select cases, backends and analyses."""

    paths: tuple[str, ...] = ()
    expression: str | None = None
    backend: str | None = None
    jobs: int | None = None
    analyses: Analyses = Analyses()
    writes_goldens: bool = False  # goldens may be written

    @property
    def is_complete(self) -> bool:
        """Whether every case is selected."""
        return not (self.paths or self.expression)


def resolve_selection(
    project: Project, selection: Selection, has_checks: PathPredicate = lambda _: False
) -> tuple[list[CaseEntry], list[str]]:
    """Returns the selected entries, and the orphans if `selection` has no paths.

    There is at least one entry, unless `has_checks` returns true for each path or, without paths, for the project root.
    """
    declared = select_entries(project, selection.paths, selection.jobs, has_checks)
    if not (declared or selection.paths or has_checks(project.root)):
        raise ShaderproofError(
            f"no case found in {project.cases}\n"
            f'A case is a file such as {project.cases / "toon"}{CASE_SUFFIX} that contains: shader = "toon.shader"\n'
            "In a Unity project, `shaderproof init` writes one for each shader and material."
        )
    is_match = compile_matcher(selection.expression or "")
    selected = [entry for entry in declared if is_match(entry.id)]
    if selection.expression and not selected:
        raise ShaderproofError(f"no case matches -k '{selection.expression}', among {len(declared)}")
    if selection.paths and selection.writes_goldens:
        selected = reject_collisions(selected, find_collision_candidates(project, selected))
    return selected, [] if selection.paths else goldens.find_orphans(project, declared)


def select_orphans(project: Project, selection: Selection, orphans: list[str]) -> list[str]:
    """Returns the orphaned goldens that the paths and `-k` expression of `selection` match.

    With paths, `orphans` is recomputed from all cases, because unselected cases still own their goldens.
    """
    if selection.paths:
        stems = [prefix for path in selection.paths for prefix in get_id_prefixes(project, path)]
        prefixes = tuple(get_golden_path(project, stem.split("/")).removesuffix(".png") for stem in stems)
        orphans = [
            name
            for name in goldens.find_orphans(project, discover_entries(project))
            if "." in stems
            or any(name == f"{golden_prefix}.png" or name.startswith(f"{golden_prefix}/") for golden_prefix in prefixes)
        ]
    is_match = compile_matcher(selection.expression or "")
    return [name for name in orphans if is_match(format_path(project.root / name, project.golden).removesuffix(".png"))]


def create_crash_result(entry: CaseEntry, backends: Sequence[BackendName], crash: Crash) -> CaseResult:
    """Returns the result of an `entry` whose process crashed or timed out."""
    result = create_result(entry, backends, Verdict.CRASHED)
    result.reasons = [crash.reason.strip()]
    result.dependencies = [entry.file, entry.golden]
    return result


def record_causes(project: Project, run: Run) -> None:
    """Sets the causes of the failures of `run`, which is otherwise complete."""
    if run.failed or run.assets.failures:
        from shaderproof.runner.causes.checking import find_check_causes

        run.causes = find_check_causes(project, run)


def _plan_during_driver_load(project: Project, backends: Sequence[BackendName], entry: CaseEntry) -> None:
    """Plans `entry` while the drivers of `backends` load, to fill the caches. An error recurs when the case runs."""
    preload_drivers(backends)
    with suppress(Exception):
        plan_case(load_entry(project, entry))


class SuiteRunner:
    """A runner of cases that accumulates their results.

    `entries`, or a greater `build_count`, determines the number of worker processes. With `isolate`, even a single case
    runs in a worker.
    """

    def __init__(
        self,
        project: Project,
        selection: Selection,
        entries: Sequence[CaseEntry],
        *,
        build_count: int = 0,
        isolate: bool = False,
    ) -> None:
        self.project, self.start_time = project, time.perf_counter()
        self.results, self.analyses = Spool(), selection.analyses
        self.drivers, self._entries = Drivers(selection.backend), entries
        isolate |= is_ci()  # a worker adds start-up time, but CI requires a report even after a crash
        isolate |= any(self.analyses)  # an analysis that times out must not end the run
        names = [entry.id for entry in entries]
        if build_count > _MAX_SERIAL_BUILDS or selection.jobs:
            names += ["the build"] * (build_count - len(entries))
        modules = [*_CASE_MODULES, *(f"{get_backend(name).package}.renderer" for name in self.drivers.requested)]
        self.executor = create_executor(names, selection.jobs, project.timeout, isolate=isolate, shared_modules=modules)

    def __enter__(self) -> Self:
        try:
            driver_backends = tuple(filter(requires_driver, self.drivers.requested))
            if driver_backends and isinstance(self.executor, InProcessExecutor):
                list(self.executor.map(partial(_plan_during_driver_load, self.project, driver_backends), self._entries))
            self.drivers.start_backends(self.executor)
        except BaseException:
            self.executor.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.executor.close()

    def start_next_run(self, project: Project) -> None:
        """Prepares for another run with `project`, whose settings may have changed."""
        self.project, self.start_time = project, time.perf_counter()
        self.executor.timeout = project.timeout

    def run_entries(self, entries: Sequence[CaseEntry]) -> Iterator[CaseResult]:
        """Runs `entries` and yields their results in completion order."""
        backends = tuple(self.drivers.ready)
        run_case, crashes = partial(run_entry, self.project, backends=backends), dict[str, str]()
        for entry, result in self.executor.map(partial(run_case, analyses=self.analyses), entries):
            if not isinstance(result, Crash):
                yield result
            elif any(self.analyses):
                crashes[entry.id] = result.reason
            else:
                yield create_crash_result(entry, backends, result)
        # The analyses may be the cause, so these cases get their verdict from a run without them.
        for entry, result in self.executor.map(run_case, [entry for entry in entries if entry.id in crashes]):
            if isinstance(result, Crash):
                yield create_crash_result(entry, backends, result)
            else:
                yield record_missing_analyses(self.project, result, self.analyses, crashes[entry.id])

    def trace_failures(self, failures: Iterable[CaseEntry]) -> None:
        """Adds the trace of the worst pixel to the first `MAX_TRACED_FAILURES` of `failures`."""
        tasks = (
            (entry, result)
            for entry in failures
            if (result := self.results.get_result(entry.id)) and find_worst_pixel(result)
        )
        if isinstance(self.executor, InProcessExecutor):
            task_list = list(tasks)
            if any(_TRACE_COST_FACTOR * max(result.seconds, 1) > self.project.timeout for _, result in task_list):
                # A timeout in this process would discard the verdict.
                with closing(create_executor(task_list, 1, self.project.timeout)) as worker:
                    self._add_traces(worker, task_list)
            else:
                self._add_traces(self.executor, task_list)
        else:
            self._add_traces(self.executor, islice(tasks, MAX_TRACED_FAILURES))

    def _add_traces(self, executor: Executor, tasks: Iterable[tuple[CaseEntry, CaseResult]]) -> None:
        for task, traced in executor.map(partial(add_trace, self.project), tasks):
            self.results.add_result(
                record_missing_trace(self.project, task, traced.reason) if isinstance(traced, Crash) else traced
            )

    def list_read_files(self, entries: Iterable[CaseEntry]) -> Iterator[tuple[CaseEntry, list[str]]]:
        """Yields each of `entries` that has a result, with the files that it read."""
        for entry in entries:
            if result := self.results.get_result(entry.id):
                yield entry, result.dependencies

    def summarize_run(self, *, is_complete: bool = False) -> Run:
        """Returns a `Run` of the current results.

        With `is_complete`, coverage also lists the shaders without a case.
        """
        seconds = time.perf_counter() - self.start_time
        run = self.results.create_run(self.project.root, self.drivers.ready, self.drivers.skipped, seconds)
        if self.analyses.coverage:
            from shaderproof.runner.unguarded import list_shaders, sum_coverage

            shaders = list_shaders(self.project) if is_complete else []
            run.coverage = sum_coverage(run.cases, self.project.root, shaders)
        return run
