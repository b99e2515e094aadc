"""Builds the sandbox of a run: its repository, the allowed paths, and the paths that the user names."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from shaderproof.config.case import split_variant_name
from shaderproof.config.overrides import Layer
from shaderproof.config.paths import resolve_paths
from shaderproof.config.settings import Settings, find_settings_directory
from shaderproof.sandbox import Sandbox, StrPath, activate_sandbox, resolve_roots
from shaderproof.unity.importers.textures.decoding import IMAGE_SUFFIXES
from shaderproof.unity.serialization.project_layout import find_asset_root
from shaderproof.unity.serialization.unity_yaml import get_meta_path
from shaderproof.util.paths import make_path_absolute

_SELF_CONTAINED_SUFFIXES = (*IMAGE_SUFFIXES, ".npy", ".obj", ".fbx", ".glb")


def list_allowed_paths() -> list[str]:
    """Returns the paths in SHADERPROOF_ALLOW_PATHS."""
    return list(filter(None, os.environ.get("SHADERPROOF_ALLOW_PATHS", "").split(os.pathsep)))


def create_sandbox(start: Path, allowed_paths: Iterable[StrPath] = ()) -> Sandbox:
    """Returns the sandbox of a run in `start`, with `allowed_paths` and those in SHADERPROOF_ALLOW_PATHS."""
    start = make_path_absolute(start)
    return Sandbox(resolve_roots([_find_boundary(start) or start, *allowed_paths, *list_allowed_paths()]))


def add_named_paths(sandbox: Sandbox, paths: Iterable[StrPath]) -> Sandbox:
    """Returns `sandbox` with read access to the user-specified `paths` and to the files that they may reference.

    A path inside the sandbox adds nothing, because it may be a checked-in link.
    """
    for name in paths:
        if not sandbox.contains_path(path := make_path_absolute(split_variant_name(name)[0])) and "\0" not in str(path):
            roots = resolve_roots(_list_accessible_paths(path))
            sandbox = sandbox._replace(read_only=tuple(dict.fromkeys(sandbox.read_only + roots)))
    return sandbox


def list_layer_paths(layers: Iterable[Layer]) -> list[str]:
    """Returns the paths among the case keys of `layers`."""

    def walk_paths(value: object) -> Iterator[str]:
        if isinstance(value, Mapping | list):
            for item in value.values() if isinstance(value, Mapping) else value:
                yield from walk_paths(item)
        elif isinstance(value, str) and Path(value).is_absolute():
            yield value

    return [path for layer in layers for path in walk_paths(resolve_paths(layer.table, layer.directory))]


def find_repository(directory: Path) -> Path | None:
    """Returns the nearest Git work tree, submodule or linked worktree that contains `directory`.

    The `.git` entry is never read, so its contents cannot change the sandbox boundary. A repository of dotfiles in the
    home directory is ignored, because a project that is unpacked below the home directory does not belong to that
    repository.
    """
    for ancestor in (directory, *directory.parents)[:-1]:
        if os.path.lexists(ancestor / ".git"):
            return None if str(ancestor) == os.path.expanduser("~") else ancestor  # noqa: PTH111
    return None


def _find_boundary(directory: Path) -> Path | None:
    """Returns the repository that contains `directory`, or else the outermost of its settings and Unity roots."""
    if repository := find_repository(directory):
        return repository
    with activate_sandbox(None):
        roots = filter(None, (find_settings_directory(directory), find_asset_root(directory)))
        return min(roots, key=lambda root: len(root.parts), default=None)


def _list_accessible_paths(path: Path) -> list[Path]:
    is_directory = os.path.isdir(path)
    if path.suffix.lower() in _SELF_CONTAINED_SUFFIXES and not is_directory:
        return [path, *([] if os.path.islink(get_meta_path(path)) else [get_meta_path(path)])]
    directory = path if is_directory else path.parent
    if boundary := _find_boundary(directory):
        return [boundary]
    # Without settings, a project's root is the parent of its cases directory.
    roots = (ancestor.parent for ancestor in (directory, *directory.parents) if ancestor.name == Settings().cases)
    # `path` is listed only if it is a link. Otherwise each file would have its own sandbox, and share no cached assets.
    return [next(roots, directory), *([path] if os.path.islink(path) else [])]
