"""The `shader_golden` fixture, which compares a Python test's images with their goldens."""

from __future__ import annotations

import os
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import pytest
from numpy.typing import ArrayLike

from shaderproof.backends.registry import REFERENCE_BACKEND
from shaderproof.comparison.images import load_image as load_image
from shaderproof.config.case import split_variant_name
from shaderproof.pytest_plugin.session import PluginSession
from shaderproof.runner.calls import FixtureCall, run_fixture_call
from shaderproof.runner.discovery import CaseEntry, get_golden_path
from shaderproof.util.file_names import fold_file_name
from shaderproof.util.paths import format_command_line, format_path
from shaderproof.util.validation import normalize_value

_TESTS_BY_NAME = pytest.StashKey[dict[str, list[pytest.Item]]]()


class ShaderGolden:
    """The callable that the `shader_golden` fixture returns. It names each golden after the calling test.

    The goldens of `test_toon` in `tests/test_lit.py` are `golden/tests/test_lit.py/test_toon.png`, then `.2.png`.
    """

    def __init__(self, item: pytest.Item, plugin_session: PluginSession, temporary_directory: Path) -> None:
        self._item, self._plugin_session = item, plugin_session
        self._temporary_directory = temporary_directory
        self._unnamed_call_count = 0
        self._names: set[str] = set()
        plugin_session.send_result(item)

    def __call__(
        self, source: str | os.PathLike[str] | ArrayLike | None = None, *, name: str | None = None, **case_keys: Any
    ) -> None:
        """Fails the test unless the image of `source` matches its golden. `name` distinguishes a test's goldens."""
        __tracebackhide__ = True
        plugin_session, entry = self._plugin_session, self._create_entry(name)
        if source is None or isinstance(source, str | os.PathLike):
            path, image, backends = (
                None if source is None else os.fspath(source),
                None,
                plugin_session.drivers.requested,
            )
        else:
            path, image, backends = None, load_image(source).image, (REFERENCE_BACKEND,)
        call = self._create_call(path, case_keys)
        result = plugin_session.run_case(
            entry,
            backends,
            partial(run_fixture_call, plugin_session.project, entry, call, image, plugin_session.analyses),
        )
        result.command = format_command_line("pytest", "::".join([entry.file, *_list_node_names(self._item)]))
        result.accept_command = result.accept_command and f"{result.command} --shaderproof-update"
        plugin_session.report_result(self._item, result)

    def _create_call(self, path: str | None, case_keys: dict[str, Any]) -> FixtureCall:
        directories = self._item.path.parent, Path.cwd(), self._plugin_session.project.root
        file = split_variant_name(path or "")[0]
        directory = next((directory for directory in directories if (directory / file).exists()), directories[0])
        # The worker cannot import the test's own classes, such as an enum.
        serializable_keys = msgspec.to_builtins(normalize_value(case_keys), enc_hook=repr)
        return FixtureCall(path, serializable_keys, directory, self._temporary_directory)

    def _create_entry(self, name: str | None) -> CaseEntry:
        __tracebackhide__ = True
        item, project = self._item, self._plugin_session.project
        if name is None:
            self._unnamed_call_count += 1
            name = str(self._unnamed_call_count) if self._unnamed_call_count > 1 else ""
        if fold_file_name(name) in self._names:
            pytest.fail(f"this test already has a golden named '{name}'")
        self._names.add(fold_file_name(name))
        if colliding_item := next(
            (other for other in self._group_tests_by_name()[_fold_test_name(item)] if other.nodeid != item.nodeid), None
        ):
            message = (
                f"{item.nodeid} would share its golden with {colliding_item.nodeid} on Windows and macOS; rename one"
            )
            pytest.fail(message, pytrace=False)
        if not item.path.is_relative_to(project.root):
            pytest.fail(f"{item.path} is outside the project at {project.root}, so it has no golden", pytrace=False)
        file = format_path(item.path, project.root)
        stem = ".".join(filter(None, [*_list_node_names(item), name]))
        return CaseEntry(f"{file}/{stem}", file, get_golden_path(project, [*file.split("/"), stem]))

    def _group_tests_by_name(self) -> dict[str, list[pytest.Item]]:
        session = self._item.session
        if _TESTS_BY_NAME not in session.stash:
            tests: dict[str, list[pytest.Item]] = defaultdict(list)
            session.stash[_TESTS_BY_NAME] = tests
            for item in session.items:
                if "shader_golden" in getattr(item, "fixturenames", ()):
                    tests[_fold_test_name(item)].append(item)
        return session.stash[_TESTS_BY_NAME]


def _list_node_names(item: pytest.Item) -> list[str]:
    """Returns the names of the classes that enclose `item`, followed by its own name with its parameters."""
    return [node.name for node in item.listchain() if isinstance(node, pytest.Class | pytest.Item)]


def _fold_test_name(item: pytest.Item) -> str:
    return fold_file_name((item.path, _list_node_names(item)))
