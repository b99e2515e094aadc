"""Creates the tasks that check the files of a project, from its assets, its cases and its baseline."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from shaderproof.analysis.build_check.results import BuildOptions
from shaderproof.config.case_schema import CaseConfig, validate_config
from shaderproof.config.settings import Project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.runner.asset_discovery import Inventory, find_build_scenes, is_tracked, list_inventory, requires_case
from shaderproof.runner.baseline.file import Baseline, BaselineEntry
from shaderproof.runner.baseline.references import ReferenceGraph, is_shader_source
from shaderproof.runner.baseline.tasks import AssetTask, Role, is_expected_to_fail
from shaderproof.runner.build_options import create_build_options
from shaderproof.runner.case_runner import load_entry
from shaderproof.runner.discovery import CaseEntry
from shaderproof.unity.serialization.asset_database import read_guid
from shaderproof.unity.shaders.shader_files import (
    COMPILED_SUFFIXES,
    INCLUDE_SUFFIXES,
    RAY_TRACING_SUFFIX,
    SUB_GRAPH_SUFFIX,
    VFX_SUFFIXES,
)
from shaderproof.util.file_names import fold_file_name
from shaderproof.util.paths import get_relative_name, make_path_absolute

UNRENDERABLE_REASONS = {
    **dict.fromkeys(INCLUDE_SUFFIXES, "no shader includes it"),
    **dict.fromkeys(VFX_SUFFIXES, "Visual Effect Graph is not supported"),
    SUB_GRAPH_SUFFIX: "no graph uses it",
    RAY_TRACING_SUFFIX: "ray tracing shaders are not supported",
}
_LIBRARY_SUFFIXES = (*INCLUDE_SUFFIXES, SUB_GRAPH_SUFFIX)


class AssetPlan:
    """The `tasks` for all files of `project`, by absolute path. `entries` must be all of its cases.

    With `accepts_new_assets`, the plan treats each asset without a case as if `baseline` listed it.
    """

    def __init__(
        self,
        project: Project,
        baseline: Baseline | None,
        entries: Sequence[CaseEntry],
        *,
        accepts_new_assets: bool = False,
        named_paths: Sequence[Path] = (),
    ) -> None:
        self._project, self._baseline = project, baseline
        self._default_options = create_build_options(project, validate_config(project.layers))
        self.error: ShaderproofError | None = None  # if set, only the shaders that cases name have tasks
        try:
            self._inventory = list_inventory(project)
        except ShaderproofError as error:
            self._inventory, self.error = Inventory([], {}), error
        self._previous_names: dict[Path, str] = {}
        self._deleted_names = set[str]()
        self._users: dict[Path, Path] = {}  # of each deleted file that is still in use
        self._names_by_folded_name = {fold_file_name(name): name for name in baseline or {}}
        self._missing_entries = {
            name: entry for name, entry in (baseline or {}).items() if not os.path.lexists(project.root / name)
        }
        self.files_by_case: dict[Path, set[Path]] = defaultdict(set)  # the assets that each case file names
        configs = list(self._load_configs(entries))
        include_directories = [*self._default_options.include_dirs, *(d for c in configs for d in c.include_dirs)]
        self.references = ReferenceGraph(dict.fromkeys(include_directories), self._inventory.host_projects)
        self._named_files = set[Path]().union(*self.files_by_case.values())
        self._builds = self._assign_builds(configs)
        self._roles = self._assign_roles(named_paths)
        if baseline is not None:
            self._add_deleted_files(self._add_dependencies(accepts_new_assets))
        self.tasks = {path: self._create_task(path) for path in sorted(self._roles) if is_tracked(project, path)}

    def select_tasks(self, paths: Iterable[Path]) -> list[AssetTask]:
        """Returns the tasks for the files that are, or are under, the absolute `paths`, and for their dependencies."""
        paths = set(paths)
        files = [path for path in self.tasks if _is_under(path, paths)]
        selected = {dependency for file in files for dependency in self.find_dependencies(file)}
        return [task for path, task in self.tasks.items() if path in selected or self._users.get(path) in selected]

    def select_dependent_builds(self, paths: Iterable[Path]) -> list[AssetTask]:
        """Returns the tasks for the shaders that use a file that is, or is under, one of the absolute `paths`."""
        paths = set(paths)
        builds = {path: task for path, task in self.tasks.items() if task.builds and paths}
        return [task for path, task in builds.items() if any(_is_under(f, paths) for f in self.find_dependencies(path))]

    def find_dependencies(self, path: Path, boundary: frozenset[Path] = frozenset()) -> list[Path]:
        """Returns `path` and the files that it uses, without entering the files in `boundary`."""
        return self.references.find_dependencies(path, self._inventory.host_projects.get(path), boundary)

    def _load_configs(self, entries: Sequence[CaseEntry]) -> Iterator[CaseConfig]:
        for entry in entries:
            with suppress(ShaderproofError):  # the case reports its error
                config = load_entry(self._project, entry).config
                files = map(make_path_absolute, config.list_material_files())
                self.files_by_case[self._project.root / entry.file].update(files)
                yield config

    def _assign_builds(self, configs: Sequence[CaseConfig]) -> dict[Path, tuple[BuildOptions, ...]]:
        """Returns the options with which to build each shader: those of the cases that use it, or the project's.

        A shader that a case expects to fail has none.
        """
        options_by_file: dict[Path, dict[BuildOptions, None]] = defaultdict(dict)
        failing_files = set[Path]()
        for config in configs:
            options, expects_failure = create_build_options(self._project, config), is_expected_to_fail(config)
            files = list(map(make_path_absolute, config.list_material_files()))
            if expects_failure or options != self._default_options:  # the shader of a material is affected too
                files = [dependency for file in files for dependency in self.find_dependencies(file)]
            failing_files.update(files if expects_failure else ())
            for file in files:
                options_by_file[file][options] = None
        for file, host_project in self._inventory.host_projects.items():
            unity_project = str(host_project) if host_project else self._default_options.unity_project
            options_by_file.setdefault(file, {replace(self._default_options, unity_project=unity_project): None})
        return {
            file: () if file in failing_files else tuple(options)
            for file, options in options_by_file.items()
            if file.suffix.lower() in COMPILED_SUFFIXES and os.path.lexists(file)
        }

    def _assign_roles(self, named_paths: Sequence[Path]) -> dict[Path, tuple[Role, str]]:
        """Returns the role of each asset and shader source, and the reason why no golden guards it."""
        roles = dict.fromkeys(self._builds, (Role.GUARDED, ""))
        named_files = {path.resolve() for path in self._named_files}
        scenes = {*find_build_scenes(self._project, self._inventory.assets)[0], *named_paths}
        for asset in self._inventory.assets:
            if (
                asset.path in self._named_files
                or asset.path.resolve() in named_files
                or os.path.lexists(asset.case_path)
            ):
                roles[asset.path] = Role.GUARDED, ""
            elif self._is_listed(asset.path) or requires_case(asset, scenes):
                roles[asset.path] = Role.UNCOVERED, "it has no case"
        if self._baseline is None:
            return roles

        others = [path for path in self._inventory.host_projects if path.suffix.lower() in UNRENDERABLE_REASONS]
        programs = [*self._builds, *(path for path in others if path.suffix.lower() not in _LIBRARY_SUFFIXES)]
        used_files = {file for path in programs for file in self.find_dependencies(path)[1:]}
        libraries = {file for file in used_files if is_shader_source(file) and file not in roles}.difference(programs)
        roles |= {path: (Role.UNRENDERABLE, UNRENDERABLE_REASONS[path.suffix.lower()]) for path in others}
        return roles | dict.fromkeys(libraries, (Role.GUARDED, ""))

    def _add_dependencies(self, accepts_new_assets: bool) -> list[Path]:
        """Assigns a role to each file that an unguarded asset uses, and returns those assets and files."""
        assets = frozenset(asset.path for asset in self._inventory.assets if asset.path in self._roles)
        unguarded_files = []
        for asset, (role, _) in sorted(self._roles.items()):
            if role is Role.UNRENDERABLE or (role is Role.UNCOVERED and (accepts_new_assets or self._is_listed(asset))):
                unguarded_files += (files := self.find_dependencies(asset, assets))
                for file in files[1:]:
                    if self._roles.get(file, (Role.GUARDED,))[0] is Role.GUARDED:
                        user = get_relative_name(asset, self._project.root)
                        self._roles[file] = Role.DEPENDENCY, f"{user} uses it, and has no case"
        return unguarded_files

    def _add_deleted_files(self, unguarded_files: Sequence[Path]) -> None:
        """Assigns a role to each deleted file that one of `unguarded_files` refers to, or that an `#include` named.

        Such an `#include` may now resolve to another file, so that the build passes.
        """
        if not self._missing_entries:
            return
        for path in self._roles:
            self._find_entry(path)  # claims the entries of moved files
        guid_users = self.references.find_guid_users(unguarded_files)
        includers = {fold_file_name(os.path.normpath(path)): file for path, file in self.references.includers.items()}
        new_paths = {name: path for path, name in self._previous_names.items()}
        for name, entry in self._missing_entries.items():
            path, new_path = make_path_absolute(self._project.root / name), new_paths.get(name)
            if new_path and self._roles.get(new_path, (None,))[0] is not Role.UNRENDERABLE:
                continue
            guid_user = guid_users.get(entry.guid) if entry.digest and not new_path else None
            if user := includers.get(fold_file_name(path)) or guid_user:
                self._previous_names.pop(new_path or path, None)
                self._deleted_names.add(name)
                self._users[path] = user
                self._roles[path] = Role.DELETED, f"{get_relative_name(user, self._project.root)} refers to it"

    def _is_listed(self, path: Path) -> bool:
        return bool(self._find_entry(path).digest)

    def _find_entry(self, path: Path) -> BaselineEntry:
        """Returns the entry of `path`, or that of the file before it was moved or renamed."""
        baseline, name = self._baseline or {}, get_relative_name(path, self._project.root)
        if name not in baseline and path not in self._previous_names and (previous := self._find_previous_name(path)):
            self._previous_names[path] = previous
        return baseline.get(self._previous_names.get(path, name), BaselineEntry())

    def _find_previous_name(self, path: Path) -> str | None:
        """Returns the name of `path` in the baseline, if the file has moved.

        That is its name in another letter case, or a missing file with its GUID or, without one, with its file name.
        """
        root = self._project.root
        if name := self._names_by_folded_name.get(fold_file_name(get_relative_name(path, root))):
            with suppress(OSError):
                if name in self._missing_entries or path.samefile(root / name):
                    return name
        guid = read_guid(path) if self._missing_entries else ""
        for name, entry in self._missing_entries.items():
            is_match = entry.guid == guid if entry.guid else PurePosixPath(name).name == path.name
            if is_match and name not in self._previous_names.values() and name not in self._deleted_names:
                return name
        return None

    def _create_task(self, path: Path) -> AssetTask:
        role, reason = self._roles[path]
        entry = None if self._baseline is None else self._find_entry(path)
        return AssetTask(
            get_relative_name(path, self._project.root),
            role,
            reason,
            self._builds.get(path, ()),
            entry,
            self._previous_names.get(path),
            is_shader_source(path),
            get_relative_name(self._users[path], self._project.root) if path in self._users else None,
        )


def _is_under(path: Path, roots: set[Path]) -> bool:
    return path in roots or not roots.isdisjoint(path.parents)
