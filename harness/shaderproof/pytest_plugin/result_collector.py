"""Collects all test results in pytest's main process, the only process that writes goldens and reports."""

from __future__ import annotations

import time
from collections.abc import Iterable

import msgspec
import pytest
from _pytest.terminal import TerminalReporter  # public only from pytest 8.4

from shaderproof import report as reports
from shaderproof.backends.registry import BackendName
from shaderproof.diagnostics import ShaderproofError
from shaderproof.pytest_plugin.asset_check import check_assets, report_failure
from shaderproof.pytest_plugin.session import PluginSession, ResultMessage, find_session_project, get_reports_option
from shaderproof.report.assets import list_coverage_lines
from shaderproof.report.messages import (
    escape_control_characters,
    format_count,
    format_headline,
    get_driver_names,
    list_notices,
)
from shaderproof.report.terminal import generate_cause_lines
from shaderproof.runner import goldens
from shaderproof.runner.case_runner import create_message
from shaderproof.runner.discovery import discover_entries
from shaderproof.runner.results import AssetFailure, AssetFailureKind, AssetSummary, CaseResult, Run
from shaderproof.runner.spool import Spool
from shaderproof.runner.suite_runner import record_causes
from shaderproof.sandbox import activate_sandbox
from shaderproof.util.atomic_files import remove_temporary_files
from shaderproof.util.paths import format_path

_ABORTED_EXIT_CODES = (pytest.ExitCode.INTERRUPTED, pytest.ExitCode.INTERNAL_ERROR)


class ResultCollector:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._project, self._sandbox = find_session_project(config)
        self._start_time = time.perf_counter()
        self._results = Spool()
        self._assets = AssetSummary()
        self._drivers: dict[BackendName, str] = {}
        self._skipped: dict[BackendName, str] = {}
        self._written_goldens: dict[str, tuple[str, ...]] = {}  # the warnings for each golden
        self._summary_lines: list[str] = []
        self._reports_directory = get_reports_option(config) or self._project.reports
        with activate_sandbox(self._sandbox):
            reports.remove_reports(self._reports_directory)
            if config.getoption("shaderproof_update"):
                remove_temporary_files(self._project.golden)

    @property
    def result_count(self) -> int:
        return len(self._results) + self._assets.checked_count

    def add_messages(self, report: pytest.TestReport, messages: Iterable[bytes]) -> None:
        for data in messages:
            message = msgspec.msgpack.decode(data, type=ResultMessage)
            self._drivers |= message.drivers
            self._skipped |= message.skipped
            if result := message.result:
                if result.accept_command and self._config.getoption("shaderproof_update"):
                    result = self._write_golden(result, report)
                previous = self._results.get_result(result.id)
                if previous is None or _get_precedence(result) >= _get_precedence(previous):
                    self._results.add_result(result)

    def _write_golden(self, result: CaseResult, report: pytest.TestReport) -> CaseResult:
        name = result.golden_path or ""
        try:
            if name not in self._written_goldens:
                with activate_sandbox(self._sandbox):
                    goldens.accept_image(self._project, result)
                self._written_goldens[name] = result.warnings
        except ShaderproofError as error:
            report.outcome, report.longrepr = "failed", str(error)
            result.reasons.append(str(error))
            return result
        return goldens.create_accepted_result(result)

    def check_assets(self, session: pytest.Session, plugin_session: PluginSession) -> None:
        """Builds the shaders and compares the baseline, and reports each failure as a test of `session`."""
        try:
            with activate_sandbox(self._sandbox):
                self._assets = check_assets(plugin_session, self._create_run())
        except ShaderproofError as error:
            message = create_message(error.diagnostics[0], self._project.root)
            self._assets = AssetSummary(
                failures=[AssetFailure(AssetFailureKind.ERROR, (message.file or ".",), message)]
            )
        session.testscollected += len(self._assets.failures)
        for failure in self._assets.failures:
            report_failure(session, failure)

    def _create_run(self) -> Run:
        ready, seconds = dict(sorted(self._drivers.items())), time.perf_counter() - self._start_time
        run = self._results.create_run(self._project.root, ready, self._skipped, seconds)
        run.assets = self._assets
        return run

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        project, working_directory, run = self._project, self._config.invocation_params.dir, self._create_run()
        if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and run.assets.checked_count:
            session.exitstatus = pytest.ExitCode.OK
        for name, warnings in sorted(self._written_goldens.items()):
            self._summary_lines += [f"wrote {name}", *warnings]
        if (session.exitstatus in _ABORTED_EXIT_CODES or session.shouldfail) and not (
            run.failed or run.assets.failures
        ):
            self._summary_lines.append("The run was interrupted, so there is no report.")
            return
        try:
            with activate_sandbox(self._sandbox):
                if self._config.args_source is not pytest.Config.ArgsSource.ARGS:
                    run.orphans = goldens.find_orphans(project, discover_entries(project))
                record_causes(project, run)
                page_path = reports.write_reports(run, self._reports_directory)
        except ShaderproofError as error:
            self._summary_lines.append(f"error: {error}")
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
            return
        written = f", {format_count(len(self._written_goldens), 'golden')} written" if self._written_goldens else ""
        self._summary_lines += [
            *("".join(text for text, _ in line) for line in generate_cause_lines(run)),
            *list_notices(run),
            *list_coverage_lines(run.assets),
            *(f"{name}: {driver}" for name, driver in get_driver_names(run).items()),
            format_headline(run) + written,
            f"Report: {format_path(page_path, working_directory)}",
        ]

    def pytest_terminal_summary(self, terminalreporter: TerminalReporter) -> None:
        terminalreporter.section("shaderproof")
        for line in self._summary_lines:
            terminalreporter.line(escape_control_characters(line))


def _get_precedence(result: CaseResult) -> tuple[bool, int]:
    """Returns the precedence of `result` among the results of its case: failures first, then more backends.

    The items of a case may finish in any order.
    """
    return not result.passed, len(result.backends)
