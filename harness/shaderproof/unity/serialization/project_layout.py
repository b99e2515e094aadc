"""Finds the directories of a Unity project and its packages, of a standalone package, or of loose assets."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source, Span
from shaderproof.lookups import LookupCache
from shaderproof.overlay import get_overlay, is_directory, is_link, list_subdirectories, walk_directory
from shaderproof.sandbox import (
    OUTSIDE_REASON,
    get_denial_reason,
    get_sandbox,
    has_file,
    is_hidden_by_sandbox,
    is_readable,
)
from shaderproof.unity.dependencies import cache_with_dependencies, record_file_dependency, watch_path
from shaderproof.unity.serialization.unity_yaml import get_meta_path, read_text
from shaderproof.util.directories import walk_directories

_LOCAL_PACKAGE_PREFIX = "file:"
_SAMPLES = "Samples~"
_EDITOR_DIRECTORY_NAMES = ("Assets", "Library", "Temp")
_MAX_PROJECT_DEPTH = 3  # below the repository's root, for a project that uses a package outside itself


class UnityProject(NamedTuple):
    root: Path
    asset_directories: tuple[Path, ...]
    packages: tuple[tuple[str, Path], ...] = ()  # the name and directory of each package


class _Manifest(msgspec.Struct):
    """The fields of a project's `manifest.json` or a package's `package.json` that identify packages."""

    name: str = ""
    version: str = ""
    dependencies: dict[str, str] = {}


class _LockedPackage(msgspec.Struct):
    version: str = ""


class _LockFile(msgspec.Struct):
    """The direct and indirect dependencies in a project's `packages-lock.json`."""

    dependencies: dict[str, _LockedPackage] = {}


_asset_roots = LookupCache[Path | None](256)


def _has_project_directories(directory: Path) -> bool:
    has_directories = all(is_directory(directory / name) for name in ("Assets", "ProjectSettings"))
    # A project's `Assets` directory has these too after someone opens it in the editor by mistake.
    return has_directories and not (directory.name == "Assets" and is_directory(directory.parent / "ProjectSettings"))


def is_project_root(directory: Path) -> bool:
    return _has_project_directories(directory) and is_readable(directory)


def is_package_root(directory: Path) -> bool:
    """Returns whether `directory` is a Unity package, whose `package.json` has a reverse-domain name.

    The name distinguishes a Unity package from most npm packages.
    """
    manifest = directory / "package.json"
    if is_project_root(directory) or not has_file(manifest):
        return False
    return re.search(r'"name"\s*:\s*"[\w-]+\.', Source.read_file(manifest).text) is not None


def _is_hidden(name: str) -> bool:
    """Returns whether Unity skips `name` on import. `Samples~` is not hidden, as users can import its samples."""
    return name.startswith(".") or (name.endswith("~") and name != _SAMPLES)


def find_asset_root(directory: Path) -> Path | None:
    """Returns the root of the Unity project, or else the package, or else the loose assets containing `directory`."""
    path = os.path.abspath(directory)  # does not resolve symbolic links
    if get_overlay():
        return _search_asset_root(Path(path))
    return _asset_roots.get_or_compute((path, get_sandbox()), lambda: _search_asset_root(Path(path)))


def _search_asset_root(directory: Path) -> Path | None:
    ancestors = [directory, *directory.parents]
    roots = (
        *filter(is_project_root, ancestors),
        *filter(is_package_root, ancestors),
        *(ancestor.parent for ancestor in ancestors if ancestor.name == "Assets"),
        *(ancestor.parent for ancestor in reversed(ancestors[:-1]) if has_file(get_meta_path(ancestor))),
    )
    return next(filter(is_readable, roots), None)


def find_project(file: Path) -> UnityProject | None:
    """Returns the project, package or loose assets that contain `file`, if any.

    An enclosing project outside the sandbox is an error, because its settings and assets would apply to `file`.
    """
    root = find_asset_root(file.parent)
    if not (root and is_project_root(root)) and is_readable(file):
        for ancestor in filter(_has_project_directories, Path(os.path.abspath(file)).parents):
            raise ShaderproofError(
                f"cannot read the Unity project {ancestor}, which contains {file.name}: {OUTSIDE_REASON}; "
                "or, to ignore that project, set `unity_project` to a directory in the repository"
            )
    if root is None and has_file(get_meta_path(file)):
        root = Path(os.path.abspath(file.parent))
    return open_project(root) if root else None


def open_project(root: Path) -> UnityProject:
    """Returns the project at `root`.

    Registry and Git packages are omitted, so that a working copy renders the same images as a fresh clone.
    """
    if is_package_root(root):
        return UnityProject(root, (root,), tuple(_read_package_names(root)))
    if not is_directory(root / "Assets"):
        return UnityProject(root, (root,))
    watch_path(root / "Packages")
    embedded = list_subdirectories(root / "Packages") if is_readable(root / "Packages") else []
    local = _list_local_packages(root)
    # A package outside the sandbox is listed unread, so that a lookup that it could affect reports the denial.
    packages = {name: path for name, path in local.items() if is_hidden_by_sandbox(path) and is_directory(path)}
    packages.update(_read_package_names(*local.values(), *embedded))  # embedded ones override local ones
    return UnityProject(root, (root / "Assets", *packages.values()), tuple(packages.items()))


def _list_local_packages(root: Path) -> dict[str, Path]:
    """Returns the directories of the `file:` dependencies of the project at `root`, by package name."""
    return {
        name: Path(os.path.normpath(root / "Packages" / version.removeprefix(_LOCAL_PACKAGE_PREFIX).replace("\\", "/")))
        for name, version in _read_manifest(root / "Packages/manifest.json").dependencies.items()
        if version.startswith(_LOCAL_PACKAGE_PREFIX)
    }


def has_manifest(project: UnityProject) -> bool:
    path = project.root / "Packages/manifest.json"
    watch_path(path)
    return has_file(path)


def list_locked_packages(project: UnityProject) -> dict[str, str]:
    """Returns the version, URL or path of each package in the `packages-lock.json` of `project`."""
    lock_file = _read_json(project.root / "Packages/packages-lock.json", _LockFile)
    return {name: package.version for name, package in lock_file.dependencies.items()}


def list_package_versions(project: UnityProject) -> dict[str, str]:
    """Returns the version, URL or path of each direct and indirect package dependency of `project`.

    An embedded or local package has its own version. For any other, the lock file takes precedence over the project's
    manifest, and that over the requirements of packages.
    """
    manifests = {name: _read_manifest(directory / "package.json") for name, directory in project.packages}
    return (
        {name: version for manifest in manifests.values() for name, version in manifest.dependencies.items()}
        | _read_manifest(project.root / "Packages/manifest.json").dependencies
        | list_locked_packages(project)
        | {name: manifest.version for name, manifest in manifests.items()}
    )


def find_dependent_projects(package: UnityProject) -> list[UnityProject]:
    """Returns the projects in the same repository that use `package` as a `file:` dependency."""
    if not is_package_root(package.root):
        return []
    return [open_project(root) for root in _find_dependent_roots(package.root)]


@cache_with_dependencies(32)
def _find_dependent_roots(package_root: Path) -> list[Path]:
    """Returns the roots of the projects that depend on the package at `package_root`.

    The search covers the Git repository or, without one, the directory two levels above the package.
    """
    ancestors = [package_root, *package_root.parents]
    repository = next((directory for directory in ancestors if os.path.lexists(directory / ".git")), None)
    roots: list[Path] = []
    directories = [repository or ancestors[:3][-1]]
    for _ in range(_MAX_PROJECT_DEPTH if repository else _MAX_PROJECT_DEPTH - 1):
        for directory in directories:
            watch_path(directory)
        children = [child for directory in directories for child in _list_project_candidates(directory)]
        roots += filter(is_project_root, children)
        directories = [child for child in children if child not in roots]
    resolved = package_root.resolve()
    return [root for root in roots if resolved in map(Path.resolve, _list_local_packages(root).values())]


def find_nested_projects(root: Path) -> list[Path]:
    """Returns the Unity projects below `root`, including those in directories that Unity does not import."""
    roots: list[Path] = []
    directories = [root]
    for _ in range(_MAX_PROJECT_DEPTH):
        children = [child for directory in directories for child in _list_project_candidates(directory)]
        roots += filter(is_project_root, children)
        directories = [child for child in children if child not in roots and child.name not in _EDITOR_DIRECTORY_NAMES]
    return roots


def _list_project_candidates(directory: Path) -> list[Path]:
    """Returns the subdirectories of `directory` that may contain a project.

    Symbolic links, hidden directories, asset directories and `node_modules` are omitted.
    """
    if not is_readable(directory):
        return []
    _, names, file_names = next(walk_directory(directory), ("", [], []))
    excluded = {"node_modules", *(name.removesuffix(".meta") for name in file_names)}
    children = (directory / name for name in sorted(names) if not name.startswith(".") and name not in excluded)
    return [child for child in children if not is_link(child)]


def filter_imported_assets(candidates: Iterable[Path], referrer: Path) -> list[Path]:
    """Returns the `candidates` that Unity would import together with the file `referrer`.

    `candidates` are assets with the same GUID or name. A file under `Samples~` is a template for a copy under `Assets`,
    so it conflicts only with files of its own sample.
    """
    paths = list(candidates)
    if len(paths) < 2:
        return paths
    paths = sorted({path.resolve(): path for path in reversed(paths)}.values())  # a linked file counts once
    own_sample = _get_sample_directory(Path(os.path.abspath(referrer)))
    groups = ([path for path in paths if _get_sample_directory(path) == sample] for sample in (own_sample, None))
    return next(filter(None, groups), paths)


def _get_sample_directory(path: Path) -> Path | None:
    return next((directory for directory in path.parents if directory.parent.name == _SAMPLES), None) or next(
        (directory for directory in path.parents if directory.name == _SAMPLES), None
    )


def _read_package_names(*directories: Path) -> Iterator[tuple[str, Path]]:
    return ((name, directory) for directory in directories if (name := _read_manifest(directory / "package.json").name))


def _read_manifest(path: Path) -> _Manifest:
    return _read_json(path, _Manifest)


@cache_with_dependencies(256)
def _read_json[T](path: Path, schema: type[T]) -> T:
    """Decodes the JSON file at `path` as `schema`. A missing file decodes to the schema's defaults."""
    (record_file_dependency if has_file(path) else watch_path)(path)
    try:
        return msgspec.json.decode(read_text(path).text if has_file(path) else "{}", type=schema)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ShaderproofError(f"cannot read {path}: {error}") from None


def walk_assets(*roots: Path, on_denied: Callable[[str], None]) -> Iterator[tuple[str, list[str]]]:
    """Yields each asset directory under `roots`, with the names of the files that Unity would import.

    A directory that the sandbox denies is passed to `on_denied` and skipped.
    """

    def handle_error(error: OSError) -> None:
        if not is_readable(error.filename):
            on_denied(error.filename)

    for directory, files in walk_directories(roots, _filter_asset_directories, handle_error):
        yield directory, [name for name in files if not _is_hidden(name)]


def reject_incomplete_search(denied_paths: Iterable[str], target: str, span: Span | None = None) -> None:
    """Raises ShaderproofError at `span` if the search for `target` skipped any `denied_paths`.

    A skipped path might contain `target`, so the search result would be unreliable.
    """
    for path in denied_paths:
        raise ShaderproofError(Diagnostic(f"cannot search {path} for {target}: {get_denial_reason(path)}", span))


def _filter_asset_directories(directory: str, subdirectories: list[str], files: list[str]) -> list[str]:
    if "Assets" in subdirectories and _has_project_directories(Path(directory)):  # the editor generates the rest
        return [name for name in ("Assets", "Packages") if name in subdirectories]
    if "pyvenv.cfg" in files:  # a virtual environment may contain the bundled shaders
        return []
    return [name for name in subdirectories if not _is_hidden(name) and name != "node_modules"]
