"""Reads from Git the state in which each golden was last written, and compares the work tree with it.

Each query is one Git command for all files and commits, so their number does not depend on the number of failures.
"""

from __future__ import annotations

import hashlib
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from shaderproof.diagnostics import MAX_ASSET_BYTES, ShaderproofError
from shaderproof.runner.causes.descriptions import ChangedFile, read_version
from shaderproof.runner.git import WorkTree
from shaderproof.sandbox import is_readable
from shaderproof.util.git_contents import has_same_contents
from shaderproof.util.paths import format_path

_MAX_BATCH_BYTES = 64 << 20  # of the old versions that are in memory at once
_SHA1_DIGITS = 40


class Version(NamedTuple):
    """The file `path`, as the results name it, in `commit`."""

    commit: str
    path: str


class _Blob(NamedTuple):
    tree: WorkTree
    object_id: str


class History:
    """The history of the repository that contains the project at `root`. Raises ShaderproofError if there is none."""

    def __init__(self, root: Path) -> None:
        self._root, self._tree = root, WorkTree.find_containing_tree(root)
        if not (head := self._tree.find_commit("HEAD")):
            raise ShaderproofError("the branch has no commit")
        self.head = head
        self._names: dict[str, str | None] = {}
        self._submodules: dict[str, str | None] = {"": None}
        self._entries: dict[tuple[str, str], _Blob | None] = {}  # by commit and name
        self._old_paths: dict[Version, str] = {}

    def _get_name(self, path: str) -> str | None:
        """Returns the name of `path` in the repository, or None if it is outside that or outside the sandbox."""
        if path not in self._names:
            file = os.path.join(self._root, path)
            name = format_path(os.path.realpath(file), self._tree.root) if is_readable(file) else None
            self._names[path] = name if name and not Path(name).is_absolute() and "\n" not in name else None
        return self._names[path]

    def find_last_commits(self, paths: Collection[str]) -> dict[str, str]:
        """Returns the commit that wrote the current content of each of `paths`. An uncommitted one is omitted."""
        blobs = self._find_blobs([Version(self.head, path) for path in paths])
        modified_paths = {file.path for _, file in self._compare_blobs(blobs)}
        pending = {
            (self._get_name(path), blob.object_id): path
            for (_, path), blob in blobs.items()
            if blob.tree == self._tree and path not in modified_paths
        }
        commits = {}
        if pending:
            directory = posixpath.commonpath([name for name, _ in pending if name])
            for commit, name, object_id in self._list_writes(directory or "."):
                if path := pending.pop((name, object_id), None):
                    commits[path] = commit
        return commits

    def _list_writes(self, directory: str) -> Iterator[tuple[str, str, str]]:
        """Yields the commit, name and new object ID of each change under `directory`, newest first."""
        pathspec = ("--", f":(literal){directory}")
        commits = self._tree.run_git("rev-list", "--date-order", self.head, *pathspec)
        options = ("--stdin", "-r", "-c", "--raw", "--root", "-z")  # -c lists the files that a merge itself wrote
        records, commit = iter(self._tree.read_records("diff-tree", *options, *pathspec, stdin=commits)), ""
        for record in records:
            if record.startswith(":"):  # the modes, the object IDs and the status
                yield commit, next(records), record.split()[-2]
            else:
                commit = record

    def find_moves_and_deletions(self, commit: str, new_paths: Iterable[str]) -> list[ChangedFile]:
        """Returns the files that are absent since `commit`, and records which of `new_paths` they were moved to.

        Only a `.meta` file has its old content, because a reference names an asset by the GUID in that.
        """
        options = ("--cached", "--name-status", "--find-renames", "--diff-filter=DR", "-z")
        records = iter(self._tree.read_records("diff-index", *options, commit, "--"))
        deleted_paths, moves = list(self._unstaged_deletions), dict[str, str]()
        for status in records:
            deleted_paths.append(self._get_path(next(records)))
            if status.startswith("R"):
                moves[self._get_path(next(records))] = deleted_paths[-1]
        deleted_paths = list(filter(self._get_name, deleted_paths))
        # Git finds a move only once it is staged.
        paths_by_file_name = {posixpath.basename(path): path for path in deleted_paths}
        for path in new_paths:
            if old_path := moves.get(path) or paths_by_file_name.get(posixpath.basename(path)):
                self._old_paths[Version(commit, path)] = old_path
        meta_versions = [Version(commit, path) for path in deleted_paths if path.endswith(".meta")]
        meta_files = {file.path: file for _, file in self.compare_versions(meta_versions)}
        return [meta_files.get(path) or ChangedFile(path, b"", None) for path in deleted_paths]

    @cached_property
    def _unstaged_deletions(self) -> list[str]:
        return list(map(self._get_path, self._tree.read_records("ls-files", "--deleted", "-z")))

    def _get_path(self, name: str) -> str:
        return format_path(self._tree.root / name, self._root.resolve())

    def list_absent_versions(self, versions: Collection[Version]) -> set[Version]:
        """Returns those of `versions` that their commit does not have."""
        return set(versions) - self._find_blobs(versions).keys()

    def list_unversioned_paths(self, paths: Collection[str]) -> set[str]:
        """Returns those of `paths` that Git ignores, or that are outside the repository."""
        names = {path: self._get_name(path) for path in paths}
        queries = [name for name in names.values() if name and not self._find_submodule(posixpath.dirname(name))]
        ignored_names: list[str] = []
        with suppress(ShaderproofError):  # the exit status is 1 if no path is ignored
            request = os.fsencode("".join(f"./{name}\0" for name in queries))
            ignored_names = self._tree.read_records("check-ignore", "--stdin", "-z", stdin=request)
        versioned_names = set(queries).difference(name.removeprefix("./") for name in ignored_names)
        return {path for path, name in names.items() if name not in versioned_names}

    def compare_versions(self, versions: Collection[Version]) -> Iterator[tuple[list[Version], ChangedFile]]:
        """Yields each distinct change from one of `versions` to the work tree, with the versions that it applies to."""
        return self._compare_blobs(self._find_blobs(versions))

    def _find_blobs(self, versions: Collection[Version]) -> dict[Version, _Blob]:
        names = {version: self._get_name(self._old_paths.get(version, version.path)) for version in versions}
        keys = {version: (version.commit, name) for version, name in names.items() if name}
        self._read_entries(keys.values())
        return {version: blob for version, key in keys.items() if (blob := self._entries[key])}

    def _read_entries(self, keys: Iterable[tuple[str, str]]) -> None:
        """Adds `keys`, each a commit and a name in it, to `_entries`.

        Git would read a directory again for each of its files, so this requests the directories.
        """
        submodules = {key: self._find_submodule(posixpath.dirname(key[1])) for key in keys if key not in self._entries}
        if gitlink_keys := {(commit, submodule) for (commit, _), submodule in submodules.items() if submodule}:
            self._read_entries(gitlink_keys)
        requests = defaultdict[WorkTree, defaultdict[str, list[tuple[str, str]]]](lambda: defaultdict(list))
        for (commit, name), submodule in submodules.items():
            self._entries[commit, name], directory = None, posixpath.dirname(name)
            if not submodule:
                requests[self._tree][f"{commit}:{directory}"].append((commit, name))
            elif gitlink := self._entries[commit, submodule]:
                revision = f"{gitlink.object_id}:{directory[len(submodule) + 1 :]}"
                requests[WorkTree(self._tree.root / submodule)][revision].append((commit, name))
        for tree, keys_by_revision in requests.items():
            keys_by_id = defaultdict[str, list[tuple[str, str]]](list)
            for revision, (object_id, _) in _find_objects(tree, keys_by_revision, "tree").items():
                keys_by_id[object_id] += keys_by_revision[revision]
            for object_id, data in zip(keys_by_id, tree.read_blobs(list(keys_by_id)), strict=True):
                entries = _parse_tree(data, len(object_id) // 2)
                for key in keys_by_id[object_id]:
                    if entry_id := entries.get(os.fsencode(posixpath.basename(key[1]))):
                        self._entries[key] = _Blob(tree, entry_id.hex())

    def _find_submodule(self, directory: str) -> str | None:
        """Returns the innermost submodule that is or contains `directory`."""
        if directory not in self._submodules:
            is_submodule = (self._tree.root / directory / ".git").exists()
            self._submodules[directory] = (
                directory if is_submodule else self._find_submodule(posixpath.dirname(directory))
            )
        return self._submodules[directory]

    def _compare_blobs(self, blobs: dict[Version, _Blob]) -> Iterator[tuple[list[Version], ChangedFile]]:
        compute_object_id = cache(lambda path, id_length: _compute_object_id(self._root / path, id_length))
        mismatches = defaultdict[WorkTree, dict[str, dict[str, list[Version]]]](dict)  # by object ID and path
        for version, (tree, object_id) in blobs.items():
            if compute_object_id(version.path, len(object_id)) != object_id:
                mismatches[tree].setdefault(object_id, {}).setdefault(version.path, []).append(version)
        for tree, versions_by_id in mismatches.items():
            for object_id, old in _read_blobs(tree, versions_by_id):
                for path, versions in versions_by_id[object_id].items():
                    new = read_version(self._root / path)
                    if new is None or not has_same_contents(old, new):
                        yield versions, ChangedFile(path, old, new, self._old_paths.get(versions[0]))


def _find_objects(tree: WorkTree, revisions: Collection[str], object_type: str) -> dict[str, tuple[str, int]]:
    """Returns the ID and size of the object that each of `revisions` names in `tree`, if it has `object_type`."""
    request = os.fsencode("".join(f"{revision}\n" for revision in revisions))
    lines = os.fsdecode(tree.run_git("cat-file", "--batch-check", stdin=request)).split("\n")
    pattern = re.compile(rf"([0-9a-f]+) {object_type} (\d+)")
    matches = zip(revisions, map(pattern.fullmatch, lines), strict=False)
    return {revision: (match[1], int(match[2])) for revision, match in matches if match}


def _parse_tree(data: bytes, id_length: int) -> dict[bytes, bytes]:
    """Returns the binary object ID of each regular file and submodule in the tree object `data`, by name."""
    entries = re.findall(rb"(\d+) ([^\0]+)\0(.{%d})" % id_length, data, re.DOTALL)
    return {name: object_id for mode, name, object_id in entries if mode.startswith((b"100", b"160"))}


def _read_blobs(tree: WorkTree, object_ids: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """Yields the ID and content of each of `object_ids` that is within the size limit, in batches of bounded size."""
    batches, byte_count = [list[str]()], 0
    for object_id, size in _find_objects(tree, object_ids, "blob").values():
        if size <= MAX_ASSET_BYTES:
            if (byte_count := byte_count + size) > _MAX_BATCH_BYTES:
                batches.append([])
                byte_count = size
            batches[-1].append(object_id)
    for batch in filter(None, batches):
        yield from zip(batch, tree.read_blobs(batch), strict=True)


def _compute_object_id(path: Path, id_length: int) -> str | None:
    """Returns the ID of `id_length` digits that Git gives to the content of `path`, or None if that is unreadable."""
    if (data := read_version(path)) is None:
        return None
    algorithm = "sha1" if id_length == _SHA1_DIGITS else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data)).hexdigest()
