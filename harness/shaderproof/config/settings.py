"""Finds and loads the project settings: the root, the directories and the default case keys."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from shaderproof.config.budgets import Budgets, Limit, list_limits
from shaderproof.config.case_schema import CaseConfig, validate_config
from shaderproof.config.overrides import Layer, attribute_errors_to
from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source
from shaderproof.overlay import has_entry, is_directory
from shaderproof.sandbox import activate_sandbox, get_denial_reason, has_file, is_hidden_by_sandbox
from shaderproof.unity.build_targets import GraphicsApi
from shaderproof.unity.serialization.project_layout import is_project_root
from shaderproof.util.atomic_files import check_no_symlinks
from shaderproof.util.paths import make_path_absolute
from shaderproof.util.validation import InvalidValueError, Table, convert_value, locate_key, read_toml

SETTINGS_NAME = "shaderproof.toml"

_REPORTS_LINE = re.compile(r"""^[ \t]*reports[ \t]*=[ \t]*(["'])([^"'\x00-\x1f]+)\1""", re.MULTILINE)
_DirectoryPath = Annotated[str, Meta(pattern=r"^[^\x00-\x1f]+$", description="a directory path, with forward slashes")]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    cases: _DirectoryPath = "cases"
    """The directory that is searched for *.case.toml files."""
    golden: _DirectoryPath = "golden"
    """The directory of the goldens."""
    reports: _DirectoryPath = "reports"
    """The directory that reports are written to."""
    include_dirs: tuple[_DirectoryPath, ...] = ()
    """Directories that are searched for includes before the bundled library, such as your own Unity's CGIncludes."""
    shader_dirs: tuple[_DirectoryPath, ...] = ()
    """Directories in which FallBack and UsePass names are looked up."""
    timeout: Annotated[float, Meta(gt=0, le=86400)] = 120.0
    """The timeout of one case, in seconds."""
    exclude: tuple[str, ...] = ()
    """Glob patterns of the files that `shaderproof init`, the build and the baseline skip."""
    platforms: Annotated[tuple[GraphicsApi, ...], Meta(min_length=1)] | None = None
    """The graphics APIs that `shaderproof check` compiles for. The default is those of the Unity project's players."""
    budgets: Budgets | None = None
    """The limits of the cost of shaders, above which `shaderproof check` fails."""
    defaults: dict[str, Any] = {}
    """Default case keys for every case."""


class Project(Struct, frozen=True):
    root: Path
    cases: Path
    golden: Path
    reports: Path
    timeout: float  # seconds for one case
    layers: tuple[Layer, ...] = ()  # the lowest layers of every case
    file: Path | None = None
    exclude: tuple[str, ...] = ()  # patterns of the assets that `init`, the build and the baseline skip
    platforms: tuple[GraphicsApi, ...] | None = None  # None for those of each asset's Unity project
    limits: tuple[Limit, ...] = ()  # of the budgets

    @property
    def measured_limits(self) -> list[Limit]:
        return [limit for limit in self.limits if limit.count.statistic != "static"]


def find_project(start: Path | None = None) -> Project:
    """Loads the nearest settings at or above `start`, by default the working directory.

    If there are no settings, `start` is the project root.
    """
    start = make_path_absolute(start or Path.cwd())
    for file in _find_settings_files(start):
        source, table = read_toml(file)
        if file.name == SETTINGS_NAME:
            return _load_project(Layer(table, file.parent, source), file)
        if isinstance(tools := table.get("tool"), dict) and "shaderproof" in tools:
            if not isinstance(tools["shaderproof"], dict):
                message = "'tool.shaderproof' must be a table"
                raise ShaderproofError(Diagnostic(message, locate_key(source, ("tool", "shaderproof"))))
            return _load_project(Layer(tools["shaderproof"], file.parent, source, ("tool", "shaderproof")), file)
    return _create_project(start, Settings(), (), None)


def _find_settings_files(start: Path) -> Iterator[Path]:
    """Yields the candidate settings files at or above `start`, nearest first.

    Settings files outside the sandbox are included, so that reading them reports an error.
    """
    for directory in (start, *start.parents):
        settings_file, pyproject_file = directory / SETTINGS_NAME, directory / "pyproject.toml"
        if not (has_entry(settings_file) or has_entry(pyproject_file)):
            continue
        if is_hidden_by_sandbox(directory):
            yield from filter(_has_settings, (settings_file, pyproject_file))
            continue
        if has_file(settings_file):
            yield settings_file
        # A pyproject.toml that only configures other tools is not parsed, because it may be invalid.
        if has_file(pyproject_file) and "shaderproof" in Source.read_file(pyproject_file).text:
            yield pyproject_file


def _has_settings(file: Path) -> bool:
    with activate_sandbox(None):
        return has_file(file) and (file.name == SETTINGS_NAME or "tool.shaderproof" in Source.read_file(file).text)


def find_settings_directory(start: Path) -> Path | None:
    """Returns the directory of the nearest settings at or above `start`, without parsing them."""
    files = (directory / name for directory in (start, *start.parents) for name in (SETTINGS_NAME, "pyproject.toml"))
    return next((file.parent for file in files if _has_settings(file)), None)


def infer_reports_directory(start: Path) -> Path:
    """Returns the reports directory of the settings at or above `start`, without parsing them as TOML.

    This function is for settings that `find_project` rejects.
    """
    start = make_path_absolute(start)
    for file in _find_settings_files(start):
        match = _REPORTS_LINE.search(Source.read_file(file).text)
        return _create_project(file.parent, Settings(reports=match[2]) if match else Settings(), (), file).reports
    return _create_project(start, Settings(), (), None).reports


def _load_project(layer: Layer, file: Path) -> Project:
    with attribute_errors_to([layer]):
        _reject_case_keys(layer.table)
        settings = convert_value(layer.table, Settings)
    search_paths = {"include_dirs": list(settings.include_dirs), "shader_dirs": list(settings.shader_dirs)}
    layers = (
        layer._replace(table=search_paths),
        layer._replace(table=settings.defaults, key_prefix=(*layer.key_prefix, "defaults")),
    )
    config = validate_config(layers)
    for name in search_paths:
        for directory in getattr(config, name):
            if reason := get_denial_reason(directory):
                raise ShaderproofError(Diagnostic(f"cannot read {directory}: {reason}", layer.locate_key((name,))))
            if not is_directory(directory):
                raise ShaderproofError(Diagnostic(f"no such directory: {directory}", layer.locate_key((name,))))
    with attribute_errors_to([layer]):
        project = _create_project(layer.directory, settings, layers, file)
    return replace(project, limits=list_limits(settings.budgets, layer)) if settings.budgets else project


def _reject_case_keys(table: Table) -> None:
    for name in table:
        if name in CaseConfig.__struct_fields__ and name not in Settings.__struct_fields__:
            raise InvalidValueError(f"'{name}' is a case key; put it in the [defaults] table", (name,))
        if name == "tool":
            raise InvalidValueError("shaderproof.toml requires top-level keys, without [tool.shaderproof]", (name,))


def _create_project(root: Path, settings: Settings, layers: tuple[Layer, ...], file: Path | None) -> Project:
    cases, golden, reports = (
        make_path_absolute(root / name.replace("\\", "/"))
        for name in (settings.cases, settings.golden, settings.reports)
    )
    for name, directory in (("cases", cases), ("golden", golden), ("reports", reports)):
        if reason := get_denial_reason(directory):
            raise InvalidValueError(f"cannot use {directory} as the '{name}' directory: {reason}", (name,))
    check_no_symlinks(reports, root, "reports")
    if is_project_root(root):  # for cases with no file in the project, such as those of built-in shaders
        layers = (Layer({"unity_project": "."}, root), *layers)
    return Project(root, cases, golden, reports, settings.timeout, layers, file, settings.exclude, settings.platforms)
