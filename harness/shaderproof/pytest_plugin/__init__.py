"""The pytest plugin. Every pytest run loads this module, so the other modules are imported only if a case runs."""

from __future__ import annotations

import os
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from shaderproof.pytest_plugin.options import ALLOW_PATH_OPTION, REPORT_OPTION, export_allowed_paths, validate_options
from shaderproof.pytest_plugin.state import PENDING_MESSAGES, is_running_tests

if TYPE_CHECKING:
    from _pytest.terminal import TerminalReporter

    from shaderproof.pytest_plugin.fixture import ShaderGolden
    from shaderproof.pytest_plugin.result_collector import ResultCollector
    from shaderproof.pytest_plugin.session import PluginSession

_PLUGIN_SESSION = pytest.StashKey["PluginSession"]()
_VISITED_FILES = pytest.StashKey[set[Path]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("shaderproof")
    group.addoption(
        "--shaderproof-update", action="store_true", help="write the goldens that are missing or no longer pass"
    )
    group.addoption(
        "--shaderproof-backend",
        choices=("cpu", "gpu", "both"),  # importing the backend registry would slow down every pytest run
        help="the backends that must render each case (default: both, but outside CI the GPU may be missing)",
    )
    group.addoption(
        "--shaderproof-cost", action="store_true", help="add each case's cost and its heat maps to the report"
    )
    group.addoption(
        REPORT_OPTION,
        nargs="?",
        metavar="DIR",
        help="where to write the HTML, JSON and JUnit reports (default: the project's reports directory)",
    )
    group.addoption(
        ALLOW_PATH_OPTION,
        action="append",
        default=[],
        metavar="DIR",
        help="let cases, shaders and settings use this directory outside the repository (not valid in addopts)",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "shaderproof: a case from a *.case.toml file")
    if not hasattr(config, "workerinput"):  # pytest-xdist's workers send their results to the controller
        validate_options(config)
        config.pluginmanager.register(_ControllerHooks(config))
    export_allowed_paths(config)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not file_path.name.lower().endswith(".case.toml") or file_path.name.startswith("."):
        return None
    from shaderproof.pytest_plugin.items import CaseFile

    parent.config.stash.setdefault(_VISITED_FILES, set()).add(file_path)
    return CaseFile.from_parent(parent, path=file_path, plugin_session=_get_plugin_session(parent.config))


@pytest.hookimpl(tryfirst=True)  # before the hooks that deselect items
def pytest_collection_modifyitems(session: pytest.Session, config: pytest.Config, items: list[pytest.Item]) -> None:
    start = config.invocation_params.dir
    is_explicit = config.args_source is pytest.Config.ArgsSource.ARGS
    paths = (Path(os.path.abspath(start / argument)) for argument in config.args) if is_explicit else [start]
    directories = list(filter(os.path.isdir, paths))
    if session.testsfailed or not directories:
        return
    if not (
        _PLUGIN_SESSION in config.stash
        or (any(map(_has_case_file, directories)) if is_explicit else _has_project(start))
    ):
        return
    from shaderproof.diagnostics import ShaderproofError
    from shaderproof.pytest_plugin.collection import collect_skipped_cases

    try:
        items += collect_skipped_cases(
            session, _get_plugin_session(config), directories, config.stash.get(_VISITED_FILES, set())
        )
    except (ShaderproofError, pytest.fail.Exception) as error:
        raise pytest.UsageError(str(error)) from None


def _has_project(start: Path) -> bool:
    """Returns whether settings or case files exist for `start`, without importing the modules that parse them."""
    for directory in (start, *start.parents):
        with suppress(OSError):
            if (directory / "shaderproof.toml").is_file():
                return True
            if b"tool.shaderproof" in (directory / "pyproject.toml").read_bytes():
                return True
    return _has_case_file(start / "cases")


def _has_case_file(directory: Path) -> bool:
    return any(directory.rglob("*.case.toml", case_sensitive=False))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if messages := item.stash.get(PENDING_MESSAGES, None):
        vars(report)["shaderproof"] = messages  # pytest-xdist transfers a report's attributes, even between machines
        del item.stash[PENDING_MESSAGES]
    return report


@pytest.fixture
def shader_golden(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> ShaderGolden:
    """Compares a shader, a case file or an array with a golden that is named after the test.

    `shader_golden("toon.shader", time=1.5)` accepts the case keys as keyword arguments, and returns None.
    """
    from shaderproof.pytest_plugin.fixture import ShaderGolden

    return ShaderGolden(request.node, _get_plugin_session(request.config), tmp_path_factory.getbasetemp())


def _get_plugin_session(config: pytest.Config) -> PluginSession:
    if _PLUGIN_SESSION not in config.stash:
        from shaderproof.pytest_plugin.session import PluginSession

        config.stash[_PLUGIN_SESSION] = PluginSession(config)
    return config.stash[_PLUGIN_SESSION]


class _ControllerHooks:
    """The hooks of pytest's main process. Registers the result collector when the first case starts."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._collector: ResultCollector | None = None
        self._has_checked_nothing = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        messages = vars(report).pop("shaderproof", ())  # pytest keeps every report, so remove the images
        if messages or self._collector:
            self._start_collector().add_messages(report, messages)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        """Checks the assets after the tests. In a project with only a baseline, no test starts the collector."""
        result = yield
        if is_running_tests(self._config) and (self._collector or self._has_only_baseline()):
            self._start_collector().check_assets(session, _get_plugin_session(self._config))
        return result

    def _has_only_baseline(self) -> bool:
        config = self._config
        if config.args_source is pytest.Config.ArgsSource.ARGS or not _has_project(config.invocation_params.dir):
            return False
        from shaderproof.pytest_plugin.asset_check import has_only_baseline

        return has_only_baseline(_get_plugin_session(config))

    def _start_collector(self) -> ResultCollector:
        if self._collector is None:
            from shaderproof.pytest_plugin.result_collector import ResultCollector

            self._collector = ResultCollector(self._config)
            self._config.pluginmanager.register(self._collector)
        return self._collector

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """Fails a run that checked no image despite a `--shaderproof-` option on its command line.

        An option in `addopts` is ignored, because it also applies to runs of unrelated tests.
        """
        config = self._config
        has_option = any(str(argument).startswith("--shaderproof-") for argument in config.invocation_params.args)
        has_checked = self._collector and self._collector.result_count
        if has_option and is_running_tests(config) and not has_checked and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus, self._has_checked_nothing = pytest.ExitCode.NO_TESTS_COLLECTED, True

    def pytest_terminal_summary(self, terminalreporter: TerminalReporter) -> None:
        if self._has_checked_nothing:
            message = "a --shaderproof option was given, but no image was checked"
            terminalreporter.line(f"error: {message}", red=True)
