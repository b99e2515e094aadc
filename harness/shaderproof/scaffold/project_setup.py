"""Writes a project's settings and its generated cases, without overwriting any file that a user may have edited."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from shaderproof.config.settings import Project, find_project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.runner.asset_discovery import CaseAsset, find_assets, find_build_scenes, is_selected, list_inventory
from shaderproof.runner.goldens import write_golden
from shaderproof.scaffold.file_templates import build_settings_files, select_project_root
from shaderproof.scaffold.generated_case import GeneratedCase
from shaderproof.unity.serialization.project_settings import reject_lfs_settings
from shaderproof.util.atomic_files import (
    check_inside_directory,
    check_write_access,
    remove_temporary_files,
    write_file_atomically,
)
from shaderproof.util.paths import make_path_absolute


def initialize_project(paths: Sequence[Path]) -> tuple[Project, list[CaseAsset], list[str]]:
    """Returns the project, its assets under `paths` and notes about them, after writing settings if none exist."""
    project = find_project()
    if project.file is None:
        project = find_project(select_project_root(project.root))
    reject_lfs_settings(project.root)  # the baseline would accept that error for every shader
    assets, notes = _select_assets(project, paths)
    if not assets and not _has_shader_sources(project, paths):
        locations = ", ".join(map(str, paths)) or project.root
        raise ShaderproofError(
            f"no shader, material, prefab or build scene found in {locations}; run this in a Unity project or package"
        )
    if project.file is None:
        for path, text in build_settings_files(project.root).items():
            _write_file_if_missing(path, text)
        project = find_project(project.root)
        assets, notes = _select_assets(project, paths)
    for directory, recursive in ((project.root, False), (project.cases, True), (project.golden, True)):
        remove_temporary_files(directory, recursive=recursive)
    return project, assets, notes


def _select_assets(project: Project, paths: Sequence[Path]) -> tuple[list[CaseAsset], list[str]]:
    """Returns the assets under `paths`, and a note for each unreadable build settings file.

    A scene is selected only if it is enabled in its project's build settings, or is itself one of `paths`.
    """
    assets = find_assets(project, paths)
    scenes, notes = find_build_scenes(project, assets)
    scenes.update(map(make_path_absolute, paths))
    return [asset for asset in assets if asset.key != "scene" or asset.path in scenes], notes


def _has_shader_sources(project: Project, paths: Sequence[Path]) -> bool:
    """Returns whether `paths` contain a file that the baseline can list and no case can name, such as an include."""
    files = (file for file in list_inventory(project, paths).host_projects if file.suffix.lower() != ".unity")
    return any(is_selected(project, file, paths) for file in files)


def _write_file_if_missing(path: Path, text: str) -> None:
    check_write_access(path.parent)
    if not os.path.lexists(path):
        write_file_atomically(path, text.encode(errors="replace"))


def write_generated_case(project: Project, asset: CaseAsset, generated: GeneratedCase) -> None:
    """Writes the goldens of `generated` and then its case file, so an interrupt leaves no case without goldens."""
    check_inside_directory(asset.case_path, project.cases, "cases")
    for name, data in generated.goldens.items():
        write_golden(project, name, data)
    _write_file_if_missing(asset.case_path, generated.text)
