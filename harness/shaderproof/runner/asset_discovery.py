"""Finds the shaders, materials, prefabs and scenes that have no case yet, and assigns a case file path to each."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence, Set
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from shaderproof.config.case import CASE_SUFFIX
from shaderproof.config.settings import SETTINGS_NAME, Project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.sandbox import has_file, is_external_path, is_hidden_by_sandbox
from shaderproof.unity.dependencies import DATA_DIRECTORY, watch_path
from shaderproof.unity.serialization.project_layout import (
    find_asset_root,
    find_nested_projects,
    is_project_root,
    open_project,
    reject_incomplete_search,
    walk_assets,
)
from shaderproof.unity.serialization.project_settings import list_build_scenes
from shaderproof.unity.serialization.unity_yaml import read_text
from shaderproof.unity.shaders.shader_files import SHADER_SOURCE_SUFFIXES, VFX_SUFFIXES
from shaderproof.util.file_names import append_checksum, escape_file_name, fold_file_name
from shaderproof.util.paths import (
    format_path,
    is_pattern_match,
    make_path_absolute,
    relativize_paths,
    replace_surrogates,
)

_CASE_KEYS_BY_SUFFIX = {
    ".shader": "shader",
    ".shadergraph": "shader",
    ".compute": "compute shader",
    ".mat": "material",
    ".prefab": "prefab",
    ".unity": "scene",
}
_LISTED_SUFFIXES = (*_CASE_KEYS_BY_SUFFIX, *SHADER_SOURCE_SUFFIXES, *VFX_SUFFIXES)
_RENDERING_OBJECT = re.compile(r"--- !u!.*\n(?:\w*Renderer|PrefabInstance|Terrain|Projector|VisualEffect):")


class CaseAsset(NamedTuple):
    """A shader, compute shader, material, prefab or scene, and the path of its case file."""

    path: Path
    case_path: Path
    # the Unity project that uses its package, if the package is outside that project
    host_project: Path | None = None

    @property
    def key(self) -> str:
        return _CASE_KEYS_BY_SUFFIX[self.path.suffix.lower()]


class Inventory(NamedTuple):
    """The files of a project that affect rendering."""

    assets: list[CaseAsset]  # those that a case can name
    host_projects: dict[Path, Path | None]  # of every file, including the includes and the excluded files


def _walk_asset_files(roots: Sequence[Path], denied_paths: list[str], file_names: Set[str] | None) -> Iterator[Path]:
    for directory, names in walk_assets(*roots, on_denied=denied_paths.append):
        watch_path(Path(directory))
        selected_names = names if file_names is None else filter(file_names.__contains__, names)
        yield from (Path(directory, name) for name in selected_names if name.lower().endswith(_LISTED_SUFFIXES))


def is_asset(path: Path) -> bool:
    """Returns whether a case can name a file of the type of `path`."""
    return path.suffix.lower() in _CASE_KEYS_BY_SUFFIX


def find_assets(project: Project, paths: Sequence[Path] = ()) -> list[CaseAsset]:
    """Returns the assets of `project` that are under `paths`, or all if `paths` is empty."""
    return list_inventory(project, paths).assets


def list_inventory(project: Project, paths: Sequence[Path] = (), *, file_names: Set[str] | None = None) -> Inventory:
    """Returns the files of `project` and of the Unity projects below it. `paths` restricts only the `assets`.

    A case's path mirrors its asset's path in Unity's Project window, without `Assets`. With `file_names`, the
    result has only the accessible files with those names.
    """
    denied_paths: list[str] = []
    nested_roots = [root for root in find_nested_projects(project.root) if not has_file(root / SETTINGS_NAME)]
    assets = list(dict.fromkeys(_walk_asset_files([project.root, *nested_roots], denied_paths, file_names)))
    assets = [asset for asset in assets if not asset.is_relative_to(DATA_DIRECTORY)]
    unity_roots = {directory: find_asset_root(directory) for directory in {asset.parent for asset in assets}}
    known_roots = [project.root] if file_names is None else [project.root, *nested_roots]
    roots = sorted(filter(is_project_root, {*known_roots, *filter(None, unity_roots.values())}))
    locations: dict[Path, tuple[Path, Path | None]] = {
        asset: (asset.relative_to(project.root), None) for asset in assets
    }
    for root in roots:
        prefix = root.relative_to(project.root) if len(roots) > 1 and root.is_relative_to(project.root) else Path()
        # The settings of a Unity project make it the default project of every case.
        nested_root = root if root != project.root and project.root in roots else None
        for asset in assets:
            if asset.is_relative_to(root / "Assets"):
                locations[asset] = prefix / asset.relative_to(root / "Assets"), nested_root
        for package, directory in open_project(root).packages:
            host_project = nested_root if directory.is_relative_to(root) else root
            for asset in _walk_asset_files([directory], denied_paths, file_names):
                locations[asset] = prefix / "Packages" / package / asset.relative_to(directory), host_project
    selected_paths = (path for path in denied_paths if file_names is None and is_selected(project, Path(path), paths))
    reject_incomplete_search(selected_paths, "assets (the `exclude` setting can skip it)")

    assets_by_case: dict[str, CaseAsset] = {}
    for asset, (name, host_project) in sorted(locations.items()):
        if not is_asset(asset):
            continue
        *directories, stem = (escape_file_name(replace_surrogates(part)) for part in name.parts)
        case = project.cases.joinpath(*directories, stem + CASE_SUFFIX)
        if fold_file_name(case) in assets_by_case:
            case = case.with_name(append_checksum(stem, format_path(asset, project.root)) + CASE_SUFFIX)
        assets_by_case[fold_file_name(case)] = CaseAsset(asset, case, host_project)
    selected_assets = [item for item in assets_by_case.values() if is_selected(project, item.path, paths)]
    return Inventory(selected_assets, {file: host_project for file, (_, host_project) in locations.items()})


def is_tracked(project: Project, path: Path) -> bool:
    """Returns whether the build and the baseline apply to the file `path`: it is the user's, and is not excluded."""
    is_external = is_hidden_by_sandbox(path) or is_external_path(path, project.cases)
    return is_selected(project, path, ()) and not is_external


def find_build_scenes(project: Project, assets: Sequence[CaseAsset]) -> tuple[set[Path], list[str]]:
    """Returns the scenes in the build settings of the projects of `assets`, and a note for each unreadable file."""
    scenes, notes = set[Path](), []
    roots = {find_asset_root(directory) for directory in {item.path.parent for item in assets if item.key == "scene"}}
    for root in sorted(filter(None, roots)):
        try:
            scenes.update(list_build_scenes(open_project(root)))
        except ShaderproofError as error:
            diagnostic = error.diagnostics[0]
            cause = f"{diagnostic.span}: {diagnostic.message}" if diagnostic.span else diagnostic.message
            notes.append(relativize_paths(f"the scenes in the build settings were skipped: {cause}", project.root))
    return scenes, notes


def requires_case(asset: CaseAsset, scenes: Collection[Path]) -> bool:
    """Returns whether `asset` must be guarded. A scene must be in `scenes`, and a prefab must be able to render."""
    if asset.key == "prefab":
        return has_rendering_object(asset.path)
    return asset.key != "scene" or asset.path in scenes


def has_rendering_object(path: Path) -> bool:
    """Returns whether the prefab or scene at `path` has an object that Unity may render, or is unreadable."""
    watch_path(path)
    with suppress(ShaderproofError):
        return _RENDERING_OBJECT.search(read_text(path).text) is not None
    return True


def is_selected(project: Project, asset: Path, paths: Sequence[Path]) -> bool:
    name = format_path(asset, project.root)
    if any(is_pattern_match(name, pattern) for pattern in project.exclude):
        return False
    return not paths or any(asset.is_relative_to(make_path_absolute(path)) for path in paths)
