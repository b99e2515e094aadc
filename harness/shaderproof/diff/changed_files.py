"""Classifies the files that differ: which moved, which changed only in form, and which settings affect rendering."""

from __future__ import annotations

import filecmp
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from pathlib import Path

from shaderproof.diagnostics import ShaderproofError, Source
from shaderproof.frontend.shaderlab import scan_shader_name
from shaderproof.overlay import Overlay, activate_overlay, redirect_path
from shaderproof.runner.baseline.file_digests import UNREADABLE_DIGEST, compute_asset_digest
from shaderproof.sandbox import has_file, is_readable
from shaderproof.unity.build_targets import resolve_platforms
from shaderproof.unity.installation import SRP_PACKAGES
from shaderproof.unity.serialization.asset_database import read_guid
from shaderproof.unity.serialization.project_installation import resolve_installation
from shaderproof.unity.serialization.project_layout import open_project
from shaderproof.unity.serialization.project_settings import read_color_space, read_pipeline, read_sorting_layer_ids
from shaderproof.unity.serialization.unity_yaml import get_meta_path
from shaderproof.unity.shaders.shader_files import SHADER_SOURCE_SUFFIXES

META_SUFFIX = ".meta"
RENDER_SETTINGS_NAMES = ("GraphicsSettings.asset", "QualitySettings.asset")

_DIGESTED_SUFFIXES = (*SHADER_SOURCE_SUFFIXES, ".mat", ".prefab", ".unity", ".asset")
# Of these files, only a few values affect rendering, and the rest change often.
_PROJECT_FILES = {
    "ProjectSettings": ("ProjectSettings.asset", "TagManager.asset", "ProjectVersion.txt"),
    "Packages": ("manifest.json", "packages-lock.json"),
}


def get_asset_path(path: Path) -> Path:
    """Returns the asset whose import settings are in `path`, or else `path`."""
    return path.with_suffix("") if path.suffix == META_SUFFIX else path


def find_moves(deleted: Iterable[Path], added: Iterable[Path], overlay: Overlay) -> dict[Path, Path]:
    """Returns the previous path of each of `added` that is one of `deleted`, after a move or a rename.

    Two files are the same if no other has their GUID, or else their shader name, their contents or their file name.
    """
    old_paths, new_paths = ({path for path in paths if path.suffix != META_SUFFIX} for paths in (deleted, added))
    moves: dict[Path, Path] = {}
    for get_key in (read_guid, _read_shader_name, _compute_readable_digest, lambda path: path.name):
        suffixes = {path.suffix.lower() for path in old_paths} & {path.suffix.lower() for path in new_paths}
        with activate_overlay(overlay):
            old_groups = _group_paths((path for path in old_paths if path.suffix.lower() in suffixes), get_key)
        new_groups = _group_paths((path for path in new_paths if path.suffix.lower() in suffixes), get_key)
        for key in old_groups.keys() & new_groups.keys():
            if len(old_groups[key]) == len(new_groups[key]) == 1:
                moves[new_groups[key][0]] = old_groups[key][0]
        old_paths, new_paths = old_paths.difference(moves.values()), new_paths.difference(moves)
    return moves


def _group_paths(paths: Iterable[Path], get_key: Callable[[Path], str | None]) -> dict[Hashable, list[Path]]:
    groups = defaultdict[Hashable, list[Path]](list)
    for path in paths:
        if key := get_key(path):
            groups[path.suffix.lower(), key].append(path)
    return groups


def _read_shader_name(path: Path) -> str | None:
    with suppress(ShaderproofError):
        return scan_shader_name(Source.read_file(path)) if path.suffix.lower() == ".shader" else None
    return None


def _compute_readable_digest(path: Path) -> str | None:
    return None if (digest := compute_asset_digest(path)) == UNREADABLE_DIGEST else digest


def is_equivalent(old_path: Path, new_path: Path, overlay: Overlay) -> bool:
    """Returns whether a file differs only in comments, formatting, local names or the order of serialized data."""
    if new_path.suffix.lower() not in _DIGESTED_SUFFIXES:  # one that has moved may have the same bytes
        with activate_overlay(overlay):
            old_storage = redirect_path(old_path) if is_readable(old_path) else Path()
        return (
            is_readable(new_path)
            and new_path.is_file()
            and old_storage.is_file()
            and filecmp.cmp(old_storage, new_path, shallow=False)
        )
    with activate_overlay(overlay):
        old_digest = _compute_readable_digest(old_path)
    return old_digest is not None and old_digest == compute_asset_digest(new_path)


def has_same_import_settings(old_path: Path, new_path: Path, overlay: Overlay) -> bool:
    """Returns whether an asset has the same `.meta` file in both revisions, apart from a timestamp."""

    def read_lines(path: Path) -> list[str]:
        meta_path = get_meta_path(path)
        lines = Source.read_file(meta_path).text.splitlines() if has_file(meta_path) else []
        return [line.rstrip() for line in lines if not line.startswith(("timeCreated:", "licenseType:"))]

    with suppress(ShaderproofError):
        new_lines = read_lines(new_path)
        with activate_overlay(overlay):
            return read_lines(old_path) == new_lines
    return False


def is_project_file(path: Path) -> bool:
    """Returns whether `path` is one of the files of a Unity project or package that `has_same_settings` compares."""
    return path.name == "package.json" or path.name in _PROJECT_FILES.get(path.parent.name, ())


def has_same_settings(root: Path, overlay: Overlay) -> bool:
    """Returns whether the files for which `is_project_file` holds configure the project at `root` identically."""
    new_settings = _summarize_settings(root)
    with activate_overlay(overlay):
        return _summarize_settings(root) == new_settings


def _summarize_settings(root: Path) -> object:
    try:
        project = open_project(root)
        installation = resolve_installation(project)
        return (
            installation.version,
            installation.is_strict,
            [package for package in installation.packages if package[0] in SRP_PACKAGES],
            read_pipeline(project),
            read_color_space(project),
            read_sorting_layer_ids(project),
            resolve_platforms(None, project),
        )
    except ShaderproofError as error:
        return str(error)


def list_changed_packages(root: Path, overlay: Overlay) -> set[str]:
    """Returns the names of the packages whose version or directory differs in the project at `root`."""

    def list_packages() -> set[tuple[str, object]]:
        with suppress(ShaderproofError):
            project = open_project(root)
            return {*resolve_installation(project).packages, *project.packages}
        return set()

    new_packages = list_packages()
    with activate_overlay(overlay):
        return {name for name, _ in new_packages ^ list_packages()}
