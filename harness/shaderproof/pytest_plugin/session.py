"""The state that case items and the fixture share in a test process: the project, the drivers and a worker."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

import msgspec
import pytest

from shaderproof import report
from shaderproof.backends.registry import BACKEND_NAMES, REFERENCE_BACKEND, BackendName
from shaderproof.config.settings import Project, find_project
from shaderproof.diagnostics import BackendUnavailableError, ShaderproofError
from shaderproof.pytest_plugin.options import REPORT_OPTION, get_user_arguments, is_user_option
from shaderproof.pytest_plugin.state import PENDING_MESSAGES, is_running_tests
from shaderproof.runner import goldens
from shaderproof.runner.access import add_named_paths, create_sandbox, find_repository
from shaderproof.runner.analyses import Analyses, find_worst_pixel
from shaderproof.runner.case_runner import add_trace, create_result, record_missing_trace, run_entry
from shaderproof.runner.discovery import CaseEntry, find_collision_candidates, reject_collisions
from shaderproof.runner.drivers import Drivers, extend_timeout, try_start_backend
from shaderproof.runner.results import CaseResult, Verdict
from shaderproof.runner.suite_runner import MAX_TRACED_FAILURES, create_crash_result
from shaderproof.runner.workers import Crash
from shaderproof.runner.workers.worker import Worker
from shaderproof.sandbox import Sandbox, activate_sandbox
from shaderproof.util.paths import make_path_absolute

type RunFunction = Callable[[tuple[BackendName, ...]], CaseResult]


class ResultMessage(msgspec.Struct):
    """The message that a test sends to the process that writes the goldens and reports."""

    drivers: dict[BackendName, str]
    skipped: dict[BackendName, str]
    result: CaseResult | None = None


def find_session_project(config: pytest.Config) -> tuple[Project, Sandbox]:
    """Returns the project and sandbox of the pytest session `config`.

    The search starts at the working directory, then at the first argument, then at pytest's root directory.
    """
    working_directory, user_arguments = config.invocation_params.dir, get_user_arguments(config)
    named_paths = [working_directory / path.partition("::")[0] for path in config.args if path in user_arguments]
    reports_directory = get_reports_option(config)
    is_allowed = is_user_option(config, REPORT_OPTION, config.getoption(REPORT_OPTION))
    allowed_paths = [reports_directory] if reports_directory and is_allowed else []

    def load_project(start: Path, sandbox_start: Path) -> tuple[Project, Sandbox]:
        sandbox = add_named_paths(create_sandbox(sandbox_start, allowed_paths), named_paths)
        with activate_sandbox(sandbox):
            try:
                return find_project(start), sandbox
            except ShaderproofError as error:
                if is_running_tests(config):  # no result collector will start to remove the stale reports
                    if reports_directory:
                        report.remove_reports(reports_directory)
                    else:
                        report.remove_likely_reports(start)
                raise pytest.fail.Exception(str(error), pytrace=False) from None

    project, sandbox = load_project(working_directory, working_directory)
    if project.file or project.cases.is_dir():
        return project, sandbox
    repository = find_repository(working_directory)
    if config.args:  # which may come from `testpaths` or `addopts`, or be a checked-in link
        start = make_path_absolute(working_directory / config.args[0].partition("::")[0])
        is_trusted = config.args[0] in user_arguments and not (repository and start.is_relative_to(repository))
        project, sandbox = load_project(start, start if is_trusted else repository or config.rootpath)
        if project.file:
            return project, sandbox
    start = repository if repository and repository.is_relative_to(config.rootpath) else config.rootpath
    return load_project(start, start)


def get_reports_option(config: pytest.Config) -> Path | None:
    directory = config.getoption("shaderproof_report")
    return make_path_absolute(config.invocation_params.dir / directory) if directory else None


class PluginSession:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.project, self.sandbox = find_session_project(config)
        self.is_updating: bool = config.getoption("shaderproof_update")
        self.drivers = Drivers(config.getoption("shaderproof_backend"))
        self.analyses = Analyses(cost=config.getoption("shaderproof_cost"), budgets=not self.is_updating)
        self.entries: dict[tuple[str, str], CaseEntry] = {}  # all that were collected, by file and variant
        self._start_errors: dict[BackendName, str] = {}
        self._traced_count = 0
        self.worker = Worker(self.project.timeout)
        config.add_cleanup(self.worker.close)

    @cached_property
    def _validated_entries(self) -> dict[tuple[str, str], CaseEntry]:
        entries = list(self.entries.values())
        with activate_sandbox(self.sandbox):
            others = find_collision_candidates(self.project, entries) if self.is_updating else ()
        return dict(zip(self.entries, reject_collisions(entries, others), strict=True))

    def get_validated_entry(self, entry: CaseEntry) -> CaseEntry:
        """Returns `entry`, with an error attached if its golden path collides with another case's."""
        return self._validated_entries[entry.file, entry.variant]

    def is_skipped(self, backend: BackendName) -> bool:
        """Returns whether `backend` is skipped as unavailable. The first call starts the backend."""
        if not any(backend in known for known in (self.drivers.ready, self.drivers.skipped, self._start_errors)):
            try:
                with extend_timeout(self.worker):
                    self.drivers.record_status(backend, self.worker.call_function(try_start_backend, backend))
            except BackendUnavailableError as error:
                self._start_errors[backend] = str(error)
        return backend in self.drivers.skipped

    def run_case(
        self, entry: CaseEntry, requested_backends: tuple[BackendName, ...], run_function: RunFunction | None = None
    ) -> CaseResult:
        """Runs `entry` on `requested_backends` in the worker process, and returns its result.

        `run_function` replaces the default, which runs a case file. It must be picklable.
        """
        # Only the reference backend renders goldens.
        required_backends = {*requested_backends, REFERENCE_BACKEND} if self.is_updating else requested_backends
        backends = tuple(
            backend for backend in BACKEND_NAMES if backend in required_backends and not self.is_skipped(backend)
        )
        if reasons := [self._start_errors[backend] for backend in backends if backend in self._start_errors]:
            return msgspec.structs.replace(create_result(entry, backends, Verdict.ERROR), reasons=reasons)
        result = self._call_worker(
            run_function or partial(run_entry, self.project, entry, analyses=self.analyses), backends
        )
        if isinstance(result, Crash):
            return create_crash_result(entry, backends, result)
        if (
            not (run_function or self.is_updating)
            and self._traced_count < MAX_TRACED_FAILURES
            and find_worst_pixel(result)
        ):
            self._traced_count += 1
            traced = self._call_worker(add_trace, self.project, (entry, result))
            return (
                record_missing_trace(self.project, (entry, result), traced.reason)
                if isinstance(traced, Crash)
                else traced
            )
        return result

    def _call_worker[T](self, function: Callable[..., T], *arguments: object) -> T | Crash:
        with activate_sandbox(self.sandbox):
            return self.worker.call_function(function, *arguments)

    def send_result(self, item: pytest.Item, result: CaseResult | None = None) -> None:
        """Queues `result` for the result collector. A message without a result signals that the run has started."""
        message = ResultMessage(self.drivers.ready, self.drivers.skipped, result)
        item.stash.setdefault(PENDING_MESSAGES, []).append(msgspec.msgpack.encode(message))

    def report_result(self, item: pytest.Item, result: CaseResult) -> None:
        """Sends `result` to the result collector, and fails the test unless the case passed."""
        __tracebackhide__ = True
        self.send_result(item, result)
        if self.is_updating and result.accept_command:
            result = goldens.create_accepted_result(result)
        if not result.passed:
            pytest.fail(report.format_failure(result), pytrace=False)
