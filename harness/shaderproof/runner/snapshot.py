"""Identifies the inputs of a run, so that `merge` can reject shards of different versions of a project."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from shaderproof.config.settings import Project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.runner.baseline.file import BASELINE_NAME
from shaderproof.runner.case_runner import load_entry
from shaderproof.runner.discovery import CaseEntry
from shaderproof.runner.git import WorkTree
from shaderproof.runner.inputs import LAYOUT_FILE_NAMES
from shaderproof.sandbox import is_readable
from shaderproof.unity.serialization.project_layout import find_asset_root
from shaderproof.unity.shaders.shader_files import SHADER_SOURCE_SUFFIXES, VFX_SUFFIXES
from shaderproof.util.directories import walk_directories
from shaderproof.util.paths import get_relative_name, make_path_absolute

# Text files that can change a result by their presence alone, such as an include that shadows another.
_SOURCE_SUFFIXES = (
    *SHADER_SOURCE_SUFFIXES,
    *VFX_SUFFIXES,
    BASELINE_NAME,
    ".mat",
    ".meta",
    ".asset",
    ".case.toml",
    *LAYOUT_FILE_NAMES,
)
_EDITOR_DIRECTORY_NAMES = ("Library", "Temp", "Logs", "obj", "UserSettings")


class Snapshot(Struct, frozen=True):
    commit: str | None  # None without Git
    digests: dict[str, bytes]  # of each file that `commit` does not determine, by its path from the project root


def create_snapshot(project: Project, entries: Collection[CaseEntry]) -> Snapshot:
    """Returns a snapshot with the hashes of the files of `project`, except those that Git reports as unmodified."""
    commit, unmodified_files, paths = None, set[str](), set[Path]()
    with suppress(ShaderproofError):  # Git is not installed, or the project is not in a repository
        work_tree = WorkTree.find_containing_tree(project.root)
        if commit := work_tree.find_commit("HEAD"):
            root = make_path_absolute(project.root / os.path.relpath(work_tree.root, project.root.resolve()))
            changed_names = work_tree.list_changed_paths(commit)
            unmodified_files = {str(root / name) for name in work_tree.list_tree(commit).keys() - changed_names}
            paths = {root / name for name in changed_names}
    paths.update(path for path in _walk_inputs(project, entries) if str(path) not in unmodified_files)
    return Snapshot(commit, {get_relative_name(path, project.root): _hash_file(path) for path in paths})


def find_difference(first: Snapshot, second: Snapshot, read_files: Collection[str]) -> str | None:
    """Returns a description of one difference between the snapshots `first` and `second`, or None.

    A file is ignored unless it is in `read_files` or has one of `_SOURCE_SUFFIXES`.
    """
    if first.commit != second.commit:
        return f"their commits are {first.commit or 'unknown'} and {second.commit or 'unknown'}"
    names = sorted({name for name, _ in first.digests.items() ^ second.digests.items()})
    inputs = (name for name in names if name in read_files or name.lower().endswith(_SOURCE_SUFFIXES))
    return next((f"{name} differs" for name in inputs), None)


def _walk_inputs(project: Project, entries: Collection[CaseEntry]) -> Iterator[Path]:
    """Yields the files under the root of `project`, and under the external directories that `entries` name."""
    directories = {project.root, project.cases, project.golden}
    for entry in entries:
        with suppress(ShaderproofError):
            config = load_entry(project, entry).config
            directories.update(
                map(make_path_absolute, filter(None, (*config.include_dirs, *config.shader_dirs, config.unity_project)))
            )
            directories.update(make_path_absolute(file.parent) for file in config.list_material_files())
    directories = {
        directory if directory.is_relative_to(project.root) else find_asset_root(directory) or directory
        for directory in directories
    }
    roots = sorted(directory for directory in directories if directories.isdisjoint(directory.parents))
    for directory, names in walk_directories(roots, _filter_directories):
        yield from (Path(directory, name) for name in names)


def _filter_directories(_directory: str, names: list[str], file_names: list[str]) -> list[str]:
    if "pyvenv.cfg" in file_names:
        return []
    generated_names = ("node_modules", *(_EDITOR_DIRECTORY_NAMES if "Assets" in names else ()))
    return [name for name in names if not name.startswith(".") and name not in generated_names]


def _hash_file(path: Path) -> bytes:
    """Returns the SHA-256 digest of `path`, ignoring line endings in sources, or empty bytes if it is unreadable."""
    with suppress(OSError):
        if is_readable(path) and path.is_file():
            with path.open("rb") as file:
                if not path.name.lower().endswith((*_SOURCE_SUFFIXES, ".toml", ".obj")):
                    return hashlib.file_digest(file, "sha256").digest()
                digest = hashlib.sha256()
                while chunk := file.read(1 << 20):
                    digest.update(chunk.replace(b"\r", b""))
                return digest.digest()
    return b""
