"""Selects the assets and the user's cases that the changed files reach."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from shaderproof.config.case_schema import validate_config
from shaderproof.diagnostics import ShaderproofError
from shaderproof.diff.base_files import BaseFiles
from shaderproof.diff.changed_files import (
    RENDER_SETTINGS_NAMES,
    get_asset_path,
    has_same_import_settings,
    has_same_settings,
    is_project_file,
    list_changed_packages,
)
from shaderproof.diff.code_edits import CodeEdit
from shaderproof.diff.context import Side
from shaderproof.diff.references import NAMING_MODEL_SUFFIXES, ReferenceIndex
from shaderproof.overlay import is_directory, is_link
from shaderproof.runner.asset_discovery import (
    CaseAsset,
    Inventory,
    has_rendering_object,
    is_asset,
    is_selected,
    list_inventory,
)
from shaderproof.runner.baseline.references import ReferenceGraph, is_shader_source
from shaderproof.runner.case_runner import load_entry
from shaderproof.runner.discovery import CaseEntry, is_case_file, read_entries
from shaderproof.sandbox import has_file
from shaderproof.unity.importers.textures.decoding import IMAGE_SUFFIXES
from shaderproof.unity.importers.textures.serialized import SERIALIZED_TEXTURE_SUFFIXES
from shaderproof.unity.serialization.project_layout import find_nested_projects, open_project, walk_assets
from shaderproof.unity.shaders.shader_files import (
    COMPILED_SUFFIXES,
    COMPUTE_SUFFIX,
    INCLUDE_SUFFIXES,
    RAY_TRACING_SUFFIX,
    VFX_SUFFIXES,
)
from shaderproof.util.paths import make_path_absolute

_PATH_DEPENDENT_SUFFIXES = (".shader", COMPUTE_SUFFIX, ".toml", *INCLUDE_SUFFIXES, *NAMING_MODEL_SUFFIXES)
_TEXTURE_SUFFIXES = (*IMAGE_SUFFIXES, *SERIALIZED_TEXTURE_SUFFIXES)
_UNSUPPORTED_SUFFIXES = (*VFX_SUFFIXES, RAY_TRACING_SUFFIX)


class CaseChange(NamedTuple):
    """A variant of a user's case. `old_entry` is None if the base does not have it."""

    entry: CaseEntry
    old_entry: CaseEntry | None
    assets: frozenset[Path]  # resolved; the shaders, materials, prefabs and scenes that it names
    is_certain: bool  # whether it is known to use a changed file


class AssetChange(NamedTuple):
    """An asset that a change reaches. `old` or `new` is None if that side does not have it."""

    old: CaseAsset | None
    new: CaseAsset | None
    origin: Path  # a changed file that it may use
    is_modified: bool = False  # whether its own file changed
    is_equivalent: bool = False  # whether its files changed only in form, so that it is only built
    has_changed_texture: bool = False  # whether it is a shader or a material that may use one
    edits: Mapping[Path, CodeEdit] = {}  # of the sources of a shader
    sources: Collection[Path] = ()  # of a shader with `edits`, on either side
    cases: Sequence[CaseChange] = ()  # the user's cases that name it

    @property
    def asset(self) -> CaseAsset:
        asset = self.new or self.old
        assert asset
        return asset

    @property
    def is_compiled(self) -> bool:
        return _is_shader(self.asset.path)


class Selector:
    """A selector of what the changes in `files` reach, among the assets and cases under `paths`, or all."""

    def __init__(self, files: BaseFiles, base: Side, work: Side, paths: Sequence[Path]) -> None:
        self._files, self._base, self._work, self._paths = files, base, work, paths
        self._index = ReferenceIndex(files.all_paths, files.link_paths, files.overlay)
        self._resolve_directory = cache(Path.resolve)
        self.changed_paths = {get_asset_path(path) for path in files.changed_paths if not is_project_file(path)}
        only_meta_changed = self.changed_paths - files.changed_paths
        self.changed_paths -= {
            path for path in only_meta_changed if has_same_import_settings(path, path, files.overlay)
        }
        self.settings_paths = set[Path]()  # the changed files that reach every asset of a project
        self._reconfigured_roots: dict[Path, Path] = {}  # all of whose assets are affected, with the changed file
        self._direct_users: dict[Path, Path] = {}  # of a changed package or a moved file, with the changed file
        self._moved_paths = set[Path]()  # both paths of each file that only moved
        self._compare_settings()
        self._expand_links()
        self._candidates = self.find_users(self.changed_paths)
        self._sources_without_case = set[Path]()  # such as includes, and visual effects
        self._old_assets, self._new_assets = self._list_assets(base), self._list_assets(work)
        self._graphs = {
            side: ReferenceGraph(validate_config(side.project.layers).include_dirs) for side in (base, work)
        }
        self._sources = {
            path: self.find_dependencies(asset) for path, asset in self._new_assets.items() if _is_shader(path)
        }

    @property
    def asset_count(self) -> int:
        """An upper bound of the number of assets and sources to compare."""
        return len(self._sources_without_case.union(self._old_assets, self._new_assets))

    @property
    def case_count(self) -> int:
        return sum(is_case_file(path.name) for path in self._candidates)

    @property
    def shader_count(self) -> int:
        return len(self._sources)

    @property
    def unsearched_paths(self) -> set[Path]:
        """The Git LFS pointers that may use a changed file."""
        return self._index.unsearched_paths

    def list_modified_files(self) -> list[Path]:
        """Returns the changed files that both sides have, and that may affect rendering."""
        return [
            path
            for path in sorted(self.changed_paths & self._files.new_paths)
            if self._base.translate_path(path) in self._files.old_paths
            if self.is_relevant(path)
        ]

    def is_relevant(self, path: Path) -> bool:
        """Returns whether the file `path` is a shader source or an asset, or whether one may use it."""
        return path in self._new_assets or path in self._sources_without_case or len(self._index.find_users([path])) > 1

    def list_skipped_assets(self) -> list[Path]:
        """Returns the changed assets of the project that Unity does not import, or that the settings exclude."""
        paths = (self.changed_paths & self._files.new_paths) - self._new_assets.keys()
        root = self._work.project.root
        return sorted(
            path for path in paths if is_asset(path) and path.is_relative_to(root) and self.is_under_paths(path)
        )

    def list_unused_sources(self) -> list[Path]:
        """Returns the selected includes and sub graphs that were added or removed, and that nothing uses."""
        paths = self._sources_without_case & (self._files.old_paths ^ self._files.new_paths)
        paths -= {*self._base.renames, *self._work.renames}
        return [path for path in paths if self.is_under_paths(path) and len(self._index.find_users([path])) == 1]

    def list_unsupported_assets(self) -> dict[Path, Path]:
        """Returns the selected assets of an unsupported type that a change reaches, each with the changed file."""
        users = self.find_users(self.changed_paths)
        paths = (path for path in self._sources_without_case if path.suffix.lower() in _UNSUPPORTED_SUFFIXES)
        return {path: users[path] for path in paths if path in users and self.is_under_paths(path)}

    def _compare_settings(self) -> None:
        """Finds the projects whose settings changed, and the shaders that mention a package that did."""
        base, work, overlay = self._base.project, self._work.project, self._files.overlay
        old_keys, new_keys = ([layer.table for layer in project.layers] for project in (base, work))
        if work.file and (old_keys != new_keys or base.platforms != work.platforms):
            self.changed_paths.add(work.file)
            self._reconfigured_roots[work.root] = work.file
        for path in sorted(filter(is_project_file, self._files.changed_paths)):
            roots = [path.parent.parent]
            if path.name == "package.json":
                roots = [path.parent, work.root, *find_nested_projects(work.root)]
            for root in roots:
                if not has_same_settings(root, overlay):
                    self.changed_paths.add(path)
                    self._reconfigured_roots.setdefault(root, path)
                elif users := self._index.find_package_users(list_changed_packages(root, overlay)):
                    self.changed_paths.add(path)
                    self._direct_users |= dict.fromkeys(users, path)

    def _expand_links(self) -> None:
        """Adds the files behind each changed link to a directory to the changed files."""
        for side in (self._base, self._work):
            with side.activate():
                for link in list(filter(is_link, self.changed_paths)):
                    for directory, names in walk_assets(link, on_denied=lambda _: None) if is_directory(link) else ():
                        self.changed_paths.update(self._resolve_path(Path(directory, name)) for name in names)

    def find_users(self, paths: Collection[Path], excluded: Collection[Path] = ()) -> dict[Path, Path]:
        """Returns `paths` and every file that may use one, each with the changed file that it may use."""
        files = [path for path in paths if not (is_project_file(path) or path in self._moved_paths)]
        files += (user for user, origin in self._direct_users.items() if origin in paths)
        users = self._index.find_users(files, excluded=excluded)
        users = {path: self._direct_users.get(origin, origin) for path, origin in users.items()}
        roots = {root: origin for root, origin in self._reconfigured_roots.items() if origin in paths}
        for path, origin in users.items():
            if path.name in RENDER_SETTINGS_NAMES and path.parent.name == "ProjectSettings":
                roots.setdefault(path.parent.parent, origin)
            elif path == self._work.project.file and path != origin:
                roots.setdefault(self._work.project.root, origin)
        self.settings_paths.update(roots.values())
        for root, origin in roots.items():
            directories = [root]
            with suppress(ShaderproofError):
                directories += open_project(root).asset_directories
            prefixes = tuple(f"{directory}{os.sep}" for directory in directories)
            users = {Path(path): origin for path in self._files.all_paths if path.startswith(prefixes)} | users
        return users

    def _resolve_path(self, path: Path) -> Path:
        return path.resolve() if path.is_symlink() else self._resolve_directory(path.parent) / path.name

    def _list_assets(self, side: Side) -> dict[Path, CaseAsset]:
        """Returns the assets of `side` among the candidates, by resolved path."""
        # The other assets of the base are where the work tree has them.
        names = {
            path.name for path in (self._files.old_paths - self._files.new_paths if side.is_base else self._candidates)
        }
        with side.activate():
            assets, files = list_inventory(self._work.project, file_names=names) if names else Inventory([], {})
        other_files = (file for file in files.keys() - {asset.path for asset in assets} if file in self._candidates)
        self._sources_without_case.update(file for file in other_files if is_selected(self._work.project, file, ()))
        paths = ((path, asset) for asset in assets for path in (self._resolve_path(asset.path), asset.path))
        return {path: asset for path, asset in paths if path in self._candidates}

    def find_dependencies(self, asset: CaseAsset) -> set[Path]:
        """Returns the files that `asset` includes or refers to by GUID, directly or not, on either side."""
        files = set[Path]()
        for side in (self._work, self._base):
            with side.activate():
                files.update(self._graphs[side].find_dependencies(side.translate_path(asset.path), asset.host_project))
        return {self._work.translate_path(self._resolve_path(file)) for file in files} | files

    def select_changes(
        self, equivalent_paths: Collection[Path], edits: Mapping[Path, CodeEdit]
    ) -> tuple[list[AssetChange], list[CaseChange]]:
        """Returns what to compare. `equivalent_paths` changed only in form, and `edits` are those of the sources."""
        touched_paths = set(self.changed_paths)
        self._remove_equivalent_files(equivalent_paths)
        # An `#include` with the file name of a changed file may denote another file.
        unaffected = {path for path, sources in self._sources.items() if sources.isdisjoint(self.changed_paths)}
        users = self.find_users(self.changed_paths, unaffected - self._direct_users.keys())
        selected = self._apply_paths(users)
        textures = [path for path in self.changed_paths if path.suffix.lower() in _TEXTURE_SUFFIXES]
        texture_users = self._index.find_users(textures)
        # An include that was added or removed may shadow another.
        unpaired_paths = (self._files.old_paths ^ self._files.new_paths) - {*self._base.renames, *self._work.renames}
        changes, edited_paths = [], edits.keys() | unpaired_paths
        for path, asset in self._new_assets.items():
            sources = self._sources.get(path, set())
            old_asset = self._find_old_asset(path, asset)
            edited_sources = set(filter(is_shader_source, sources & edited_paths)) if old_asset else set()
            if self._is_selected(path, asset, selected) and (path in users or not sources.isdisjoint(touched_paths)):
                change = AssetChange(
                    old_asset,
                    asset,
                    users.get(path, path),
                    is_modified=path in self.changed_paths and path not in equivalent_paths,
                    is_equivalent=path not in users,
                    has_changed_texture=path in texture_users and asset.key in ("shader", "material"),
                    edits={source: edits.get(source, CodeEdit()) for source in edited_sources},
                    sources=list(filter(is_shader_source, sources)) if edited_sources else (),
                )
                changes.append(change)
        for path, asset in self._old_assets.items():
            is_removed = path not in self._work.renames and path in self._files.old_paths - self._files.new_paths
            if is_removed and self._is_selected(path, asset, selected):
                changes.append(AssetChange(asset, None, path))
        cases = self._select_cases(users, selected)
        cases_by_asset = defaultdict[Path, list[CaseChange]](list)
        for case in cases:
            for path in case.assets:
                cases_by_asset[path].append(case)
        changes = [item._replace(cases=cases_by_asset[self._resolve_path(item.asset.path)]) for item in changes]
        return list({item.asset.path: item for item in changes if self._can_render(item)}.values()), cases

    def _remove_equivalent_files(self, equivalent_paths: Collection[Path]) -> None:
        """Removes those of `equivalent_paths` that keep their import settings from the changed files.

        A moved one still reaches the files that name it. One that has paths of its own to resolve remains a change.
        """
        for path in equivalent_paths:
            old_path = self._base.translate_path(path)
            if not has_same_import_settings(old_path, path, self._files.overlay):
                continue
            if old_path == path:
                self.changed_paths.remove(path)
            elif path.suffix.lower() not in _PATH_DEPENDENT_SUFFIXES:
                self._moved_paths |= {old_path, path}
        self._direct_users |= self._index.find_name_users(self._moved_paths)

    def _find_old_asset(self, path: Path, asset: CaseAsset) -> CaseAsset | None:
        if old_path := self._base.renames.get(path):
            return self._old_assets.get(old_path, asset._replace(path=old_path))
        with self._base.activate():
            return asset if has_file(asset.path) else None

    def _can_render(self, change: AssetChange) -> bool:
        """Returns whether the asset of `change` has, on either side, something that Unity renders."""
        for side, asset in ((self._work, change.new), (self._base, change.old)):
            with side.activate():
                if asset and (asset.key not in ("prefab", "scene") or has_rendering_object(asset.path)):
                    return True
        return False

    def _apply_paths(self, users: Mapping[Path, Path]) -> set[Path]:
        """Returns the users of the changed files under the paths that are not assets themselves, such as includes."""
        assets = self._old_assets.keys() | self._new_assets.keys()
        inputs = [path for path in self.changed_paths - assets if self._paths and self.is_under_paths(path)]
        return self.find_users(inputs).keys() & users.keys() if inputs else set()

    def is_under_paths(self, path: Path) -> bool:
        return not self._paths or any(map(path.is_relative_to, self._paths))

    def _is_selected(self, path: Path, asset: CaseAsset, selected: Collection[Path]) -> bool:
        return path in selected or any(map(self.is_under_paths, (path, asset.path, self._base.translate_path(path))))

    def _select_cases(self, users: Mapping[Path, Path], selected: Collection[Path]) -> list[CaseChange]:
        project = self._work.project
        cases_directory = project.cases.resolve()
        files = sorted(path for path in users if is_case_file(path.name) and path.is_relative_to(cases_directory))
        changes = []
        for path in filter(has_file, files):
            file = project.cases / path.relative_to(cases_directory)
            with self._base.activate():
                old_file = self._base.translate_path(file)
                old_entries = read_entries(self._base.project, old_file) if has_file(old_file) else []
            old_entries_by_variant = {entry.variant: entry for entry in old_entries}
            for entry in read_entries(project, file):
                assets = set[Path]()
                with suppress(ShaderproofError):  # the comparison reports the error
                    files_of_case = load_entry(project, entry).config.list_material_files()
                    assets.update(self._resolve_path(make_path_absolute(item)) for item in files_of_case)
                old_entry = old_entries_by_variant.get(entry.variant)
                is_certain = any(asset in users for asset in assets) or (path in self.changed_paths and bool(old_entry))
                if path in selected or any(map(self.is_under_paths, (file, *assets))):
                    changes.append(CaseChange(entry, old_entry, frozenset(assets), is_certain))
        return changes


def _is_shader(path: Path) -> bool:
    return path.suffix.lower() in COMPILED_SUFFIXES
