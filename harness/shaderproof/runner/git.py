"""Queries a Git work tree. No command here modifies the repository."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from shaderproof.diagnostics import ShaderproofError

DIRECTORY_MODE, SYMLINK_MODE, SUBMODULE_MODE = "040000", "120000", "160000"

_GLOBAL_OPTIONS = ("--no-optional-locks", "-c", "safe.bareRepository=explicit")
# The clean filter of Git LFS copies each file that Git compares into the repository.
_NO_LFS_OPTIONS = ("-c", "filter.lfs.process=", "-c", "filter.lfs.clean=", "-c", "filter.lfs.required=false")


class TreeEntry(NamedTuple):
    mode: str
    object_id: str


class WorkTree(NamedTuple):
    root: Path
    can_fetch: bool = True  # whether a partial clone downloads a missing object when it is read
    is_bare: bool = False  # whether `root` is a Git directory, of which only the objects can be read

    @classmethod
    def find_containing_tree(cls, directory: Path) -> WorkTree:
        """Returns the work tree that contains `directory`."""
        return cls(
            Path(os.fsdecode(cls(directory).run_git("rev-parse", "--show-toplevel")).removesuffix("\n")).resolve()
        )

    def find_commit(self, revision: str) -> str | None:
        """Returns the id of the commit that `revision` names, or None if the repository does not contain it."""
        try:
            return self.run_git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").decode().strip()
        except ShaderproofError:
            return None

    def find_merge_base(self, ref: str) -> str:
        try:
            return self.run_git("merge-base", "--end-of-options", ref, "HEAD").decode().strip()
        except ShaderproofError as error:
            raise ShaderproofError(
                f"cannot find the merge base of HEAD and '{ref}': {error}\n"
                "A shallow clone requires its history: git fetch --unshallow. Put paths before --changed."
            ) from None

    def list_tree(self, commit: str) -> dict[str, TreeEntry]:
        """Returns every file, directory and submodule of `commit`, by relative path."""
        records = (line.partition("\t") for line in self.read_records("ls-tree", "-r", "-t", "-z", commit))
        return {name: TreeEntry(*header.split()[::2]) for header, _, name in records}

    def list_changed_paths(self, commit: str, *, runs_lfs: bool = True) -> set[str]:
        """Returns the paths that may differ from `commit`, excluding ignored files and the contents of submodules.

        Without `runs_lfs`, the result also has each file in Git LFS whose modification time has changed.
        """
        # `git diff` would rewrite the index to refresh it.
        status = ("status", "--porcelain", "--untracked-files=all", "--no-renames", "--ignore-submodules=all", "-z")
        committed = ("diff-tree", "-r", "--name-only", "--no-renames", "--ignore-submodules=all", "-z", commit, "HEAD")
        return {
            *(record[3:] for record in self.read_records(*(() if runs_lfs else _NO_LFS_OPTIONS), *status)),
            *(self.read_records(*committed) if self.find_commit("HEAD") else ()),
            *self.list_unwatched_paths(),
        }

    def list_unwatched_paths(self) -> list[str]:
        """Returns the paths that Git does not compare, because they are marked assume-unchanged or skip-worktree."""
        return [line[2:] for line in self.read_records("ls-files", "-v", "-z") if line[0] not in "HM"]

    def read_config(self, name: str, *options: str) -> str:
        """Returns the value of the configuration variable `name`, or an empty string."""
        with suppress(ShaderproofError):
            return os.fsdecode(self.run_git("config", *options, "--get", name)).strip()
        return ""

    def read_blobs(self, object_ids: Sequence[str]) -> Iterator[bytes]:
        request = "".join(f"{object_id}\n" for object_id in object_ids).encode()
        output = BytesIO(self.run_git("cat-file", "--batch", stdin=request))
        for object_id in object_ids:
            if not (size := output.readline().split()[-1]).isdigit():
                raise ShaderproofError(f"git: the repository {self.root} is missing the object {object_id}")
            yield output.read(int(size) + 1)[:-1]

    def read_records(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        return os.fsdecode(self.run_git(*arguments, stdin=stdin)).split("\0")[:-1]

    def run_git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        # A project may contain a git.exe, or a bare repository whose configuration names programs to run.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
        # A Git hook sets these for the outer repository, and they must not apply to its submodules.
        hook_variables = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE") if (self.root / ".git").exists() else ()
        environment = {name: value for name, value in os.environ.items() if name not in hook_variables}
        if not self.can_fetch:  # the second variable is for the versions of Git that predate the first
            environment |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
        try:
            process = subprocess.run(
                ["git", *_GLOBAL_OPTIONS, *(("--git-dir=.", "--work-tree=.") if self.is_bare else ()), *arguments],
                cwd=self.root,
                env=environment,
                input=stdin,
                capture_output=True,
            )
        except OSError as error:
            raise ShaderproofError(f"cannot run git: {error.strerror}") from None
        if process.returncode:
            raise ShaderproofError(f"git: {process.stderr.decode(errors='replace').strip() or 'no common ancestor'}")
        return process.stdout
