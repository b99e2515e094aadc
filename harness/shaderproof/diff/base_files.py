"""Reads from Git the files that differ between a commit and the work tree, and stores them in an overlay."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import batched
from pathlib import Path

from shaderproof.diagnostics import ShaderproofError
from shaderproof.overlay import Overlay
from shaderproof.runner.git import DIRECTORY_MODE, SUBMODULE_MODE, SYMLINK_MODE, TreeEntry, WorkTree
from shaderproof.sandbox import is_readable
from shaderproof.util.file_names import fold_file_name
from shaderproof.util.git_contents import has_same_contents, parse_lfs_pointer
from shaderproof.util.paths import format_command_line, format_path

# Large files that no image depends on. Any other file may be an include.
_IGNORED_SUFFIXES = (
    *(".wav", ".mp3", ".ogg", ".aif", ".aiff", ".flac", ".bank", ".mp4", ".mov", ".webm", ".avi", ".anim", ".pdf"),
    *(".dll", ".so", ".dylib", ".a", ".aar", ".jar", ".exe", ".pdb", ".zip", ".7z", ".unitypackage", ".apk"),
)
_EDITOR_DIRECTORY_NAMES = ("Library", "Temp", "Logs", "obj")
_BLOBS_PER_BATCH = 128  # which are in memory at once


class BaseFiles:
    """The difference between the work tree `work_tree` and `commit`, including submodules. Paths are absolute.

    The overlay, which presents `commit`, is stored in `directory`. The files in `excluded_directories`, and those
    that the Unity editor generates, are the same on both sides.
    """

    def __init__(self, work_tree: WorkTree, commit: str, directory: Path, excluded_directories: Sequence[Path]) -> None:
        ignores_case = work_tree.read_config("core.ignoreCase", "--bool") == "true"
        self.overlay = Overlay(directory, ignores_case=ignores_case)
        self.old_paths, self.new_paths = set[Path](), set[Path]()  # a modified file is in both
        self.unavailable: dict[Path, str] = {}  # for each changed file whose contents are missing, the reason
        self.all_paths: list[str] = []  # each file of either revision that Git does not ignore
        self.link_paths: list[Path] = []  # the symbolic links among those
        self._excluded_directories, self._ignores_case = excluded_directories, ignores_case
        self._index_directory = functools.cache(_index_directory)
        self._has_links = work_tree.read_config("core.symlinks", "--bool") != "false"
        self._add_repository(work_tree, work_tree.root, commit)

    @property
    def changed_paths(self) -> set[Path]:
        return self.old_paths | self.new_paths

    def _add_repository(self, repository: WorkTree, root: Path, commit: str) -> None:
        """Adds the differences between `commit` of `repository`, which may be empty, and the directory `root`."""
        try:
            tree = repository.list_tree(commit) if commit else {}
        except ShaderproofError:
            raise _create_missing_object_error(repository, commit) from None
        links = {name: entry.object_id for name, entry in tree.items() if entry.mode == SUBMODULE_MODE}
        files = {name: entry for name, entry in tree.items() if entry.mode not in (DIRECTORY_MODE, SUBMODULE_MODE)}
        if repository.root != root:  # a submodule that was removed
            names, new_links = set(files), dict[str, str]()
        else:
            names, new_links = _list_candidates(repository, commit), _list_submodules(repository)
        files = {self._match_work_tree_name(root, name): entry for name, entry in files.items()}
        names = {self._match_work_tree_name(root, name) for name in names}
        all_names = self._select_names(root, files.keys() | names)
        self.all_paths += (f"{root}{os.sep}{name.replace('/', os.sep)}" for name in all_names)
        self.link_paths += (root / name for name, entry in files.items() if entry.mode == SYMLINK_MODE)

        paths = {name: root / name for name in sorted(names & all_names) if ".." not in name.split("/")}
        for name, path in paths.items():
            if name not in files and _has_work_file(path):
                self.new_paths.add(path)
                self.overlay.hide_file(path)
        entries = {name: files[name] for name in paths if name in files}
        for name, contents in _read_contents(repository, commit, entries):
            self._add_old_file(repository, commit, paths[name], contents, entries[name])
        for name in sorted(links.keys() | new_links.keys()):
            self._add_submodule(repository, root / name, links.get(name, ""), new_links.get(name, ""))

    def _select_names(self, root: Path, names: set[str]) -> set[str]:
        """Returns those of `names`, which are relative to `root`, that an image may depend on."""
        parents = {name.rpartition("ProjectSettings/")[0] for name in names if "ProjectSettings/" in name}
        projects = (parent for parent in parents if parent[-1:] in "/" and "/Assets/" not in f"/{parent}")
        prefixes = (
            *(f"{project}{directory}/" for project in projects for directory in _EDITOR_DIRECTORY_NAMES),
            *(f"{format_path(directory, root)}/" for directory in self._excluded_directories if directory != root),
        )
        return {name for name in names if not (name.startswith(prefixes) or name.lower().endswith(_IGNORED_SUFFIXES))}

    def _match_work_tree_name(self, root: Path, name: str) -> str:
        """Returns `name` as it is spelled under `root`, if the file system ignores letter case and Unicode forms."""
        if not self._ignores_case:
            return name
        matched = ""
        for part in name.split("/"):
            matched += f"{self._index_directory(root, matched).get(fold_file_name(part), part)}/"
        return matched[:-1]

    def _add_old_file(self, repository: WorkTree, commit: str, path: Path, contents: bytes, entry: TreeEntry) -> None:
        exists = _has_work_file(path)
        if entry.mode == SYMLINK_MODE and self._has_links:
            if path.is_symlink() and os.fsencode(path.readlink()) == contents:
                return
            self.overlay.add_link(path, os.fsdecode(contents))
        else:
            new_contents = _read_work_file(path) if exists else None
            if new_contents is not None and has_same_contents(contents, new_contents):
                return
            if pointer := parse_lfs_pointer(contents):
                contents = _read_lfs_object(repository, pointer.object_id) or contents
            if parse_lfs_pointer(contents):
                command = _format_git_command(repository, "lfs", "fetch", _get_remote(repository), commit)
                self.unavailable[path] = f"the base's version is in Git LFS, and was not downloaded; run: {command}"
            elif parse_lfs_pointer(new_contents or b""):
                command = _format_git_command(repository, "lfs", "pull")
                self.unavailable[path] = f"the work tree has only its Git LFS pointer; run: {command}"
            self.overlay.add_file(path, contents)
        self.old_paths.add(path)
        self.new_paths.update([path] if exists else [])

    def _add_submodule(self, parent: WorkTree, root: Path, old_commit: str, new_commit: str) -> None:
        """Adds the submodule at `root`. `old_commit` or `new_commit` is empty if that revision does not have it."""
        repository: WorkTree | None = parent._replace(root=root)
        if not ((root / ".git").exists() and is_readable(root)):
            if old_commit == new_commit:  # neither side has its files
                return
            if new_commit:
                command = _format_git_command(parent, "submodule", "update", "--init", "--recursive")
                raise ShaderproofError(f"the submodule {root} has changed, and is not checked out; run: {command}")
            repository = _find_removed_submodule(parent, old_commit)
        if repository is None:
            raise ShaderproofError(
                f"the submodule {root} was removed, and this clone does not have its commit {old_commit[:10]}\n"
                "Check out the base once, and run: git submodule update --init"
            )
        if old_commit and not repository.find_commit(old_commit):
            command = _format_git_command(repository, "fetch", _get_remote(repository), old_commit)
            raise ShaderproofError(f"the submodule {root} does not have the commit of the base; run: {command}")
        self._add_repository(repository, root, old_commit)


def _list_candidates(repository: WorkTree, commit: str) -> set[str]:
    """Returns the names of the files that may differ from `commit`. Those outside a sparse checkout do not."""
    if not commit:
        return set(repository.read_records("ls-files", "--cached", "--others", "--exclude-standard", "-z"))
    absent_names = (name for name in repository.list_unwatched_paths() if not os.path.lexists(repository.root / name))
    return repository.list_changed_paths(commit, runs_lfs=False).difference(absent_names)


def _list_submodules(repository: WorkTree) -> dict[str, str]:
    """Returns the commit of each submodule in the index, by path."""
    records = (
        record for record in repository.read_records("ls-files", "--stage", "-z") if record[:6] == SUBMODULE_MODE
    )
    return {record.partition("\t")[2]: record.split()[1] for record in records}


def _find_removed_submodule(parent: WorkTree, commit: str) -> WorkTree | None:
    """Returns the repository with `commit` among those that `parent` retains after a submodule is removed."""
    for directory, subdirectories, names in _get_git_path(parent, "modules").walk():
        if "HEAD" in names:
            subdirectories[:] = [name for name in subdirectories if name == "modules"]
            if (repository := parent._replace(root=directory, is_bare=True)).find_commit(commit):
                return repository
    return None


def _read_contents(repository: WorkTree, commit: str, entries: dict[str, TreeEntry]) -> Iterator[tuple[str, bytes]]:
    """Yields the name of each of `entries` with its contents as a checkout would have them, apart from Git LFS."""
    filtered_names = _list_filtered_names(repository, list(entries))
    for names in batched(entries, _BLOBS_PER_BATCH):
        try:
            blobs = list(repository.read_blobs([entries[name].object_id for name in names]))
        except ShaderproofError:
            raise _create_missing_object_error(repository, commit) from None
        for name, blob in zip(names, blobs, strict=True):
            if name in filtered_names and entries[name].mode != SYMLINK_MODE:
                yield name, repository.run_git("cat-file", "--filters", f"--path={name}", entries[name].object_id)
            else:
                yield name, blob


def _list_filtered_names(repository: WorkTree, names: Sequence[str]) -> set[str]:
    """Returns those of `names` that a checkout converts, other than by Git LFS or in their line endings."""
    if not names or repository.is_bare:
        return set()
    request = os.fsencode("".join(f"{name}\0" for name in names))
    records = repository.read_records("check-attr", "--stdin", "-z", "filter", "working-tree-encoding", stdin=request)
    return {name for name, _, value in batched(records, 3) if value not in ("unspecified", "unset", "set", "lfs")}


def _create_missing_object_error(repository: WorkTree, commit: str) -> ShaderproofError:
    command = _format_git_command(repository, "diff", "--shortstat", commit)
    return ShaderproofError(
        f"the repository {repository.root} does not have all files of the commit {commit[:10]}\n"
        f"In a partial clone, this downloads them: {command}"
    )


def _index_directory(root: Path, name: str) -> dict[str, str]:
    """Returns the entry names of the directory `name` under `root`, by their folded form."""
    with suppress(OSError):
        return {fold_file_name(entry.name): entry.name for entry in (root / name).iterdir()}
    return {}


def _has_work_file(path: Path) -> bool:
    return path.is_symlink() or path.is_file()


def _read_work_file(path: Path) -> bytes | None:
    if is_readable(path) and not path.is_symlink():
        with suppress(OSError):
            return path.read_bytes()
    return None


def _read_lfs_object(repository: WorkTree, object_id: str) -> bytes | None:
    with suppress(OSError):
        return (_find_lfs_objects(repository) / object_id[:2] / object_id[2:4] / object_id).read_bytes()
    return None


@functools.cache
def _find_lfs_objects(repository: WorkTree) -> Path:
    return _get_git_path(repository, repository.read_config("lfs.storage", "--path") or "lfs") / "objects"


def _get_git_path(repository: WorkTree, name: str) -> Path:
    """Returns the path `name` in the Git directory that the worktrees of `repository` share."""
    return repository.root / os.fsdecode(repository.run_git("rev-parse", "--git-common-dir")).removesuffix("\n") / name


@functools.cache
def _get_remote(repository: WorkTree) -> str:
    remotes = os.fsdecode(repository.run_git("remote")).split()
    return "origin" if "origin" in remotes or not remotes else remotes[0]


def _format_git_command(repository: WorkTree, *arguments: str) -> str:
    """Returns the command line that runs Git with `arguments` in `repository`, from the working directory."""
    is_inside = Path.cwd().is_relative_to(repository.root)
    return format_command_line("git", *(() if is_inside else ("-C", os.path.relpath(repository.root))), *arguments)
