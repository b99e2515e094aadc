"""Resolves the BASE argument of `diff` to a commit, as `git diff` does."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from shaderproof.diagnostics import ShaderproofError, format_suggestion
from shaderproof.runner.access import find_repository
from shaderproof.runner.git import WorkTree
from shaderproof.util.paths import replace_surrogates

DEFAULT_BASE = "HEAD"

_MERGE_BASE_SUFFIXES = ("...", "...HEAD")
_SHALLOW_HINT = "This clone is shallow. To download its history: git fetch --unshallow"


class Revision(NamedTuple):
    argument: str  # selects it on the command line
    label: str
    commit: str = ""  # empty if the branch has no commit
    subject: str = ""
    notices: tuple[str, ...] = ()


def open_work_tree(directory: Path) -> WorkTree:
    """Returns the work tree that contains `directory`, with no access to the network."""
    if not (find_repository(directory) or "GIT_DIR" in os.environ):
        raise ShaderproofError(
            f"{directory} is not in a Git repository, so it has no revision to compare with\n"
            "Without Git, `shaderproof init` records the present images, and `shaderproof check` compares with them."
        )
    return WorkTree.find_containing_tree(directory)._replace(can_fetch=False)


def split_arguments(work_tree: WorkTree, arguments: Sequence[str]) -> tuple[str, Sequence[str]]:
    """Returns the base and the paths among `arguments`. The first is a path if it exists and names no commit."""
    if not arguments:
        return DEFAULT_BASE, arguments
    # Windows ignores the trailing dots of a file name.
    is_path = os.path.lexists(arguments[0]) and not arguments[0].endswith(_MERGE_BASE_SUFFIXES)
    if is_path and not work_tree.find_commit(arguments[0]):
        return DEFAULT_BASE, arguments
    return arguments[0], arguments[1:]


def resolve_revision(work_tree: WorkTree, argument: str, *, uses_merge_base: bool) -> Revision:
    """Returns the commit `argument`, or its merge base with HEAD if `uses_merge_base` or if it ends in `...`."""
    name = argument
    if argument.endswith(_MERGE_BASE_SUFFIXES):
        name, uses_merge_base = argument.rpartition("...")[0] or DEFAULT_BASE, True
    if name == DEFAULT_BASE and not work_tree.find_commit(name):
        return Revision(name, "the empty repository")
    commit, notices = _find_commit(work_tree, name), list[str]()
    merge_base = commit if name == DEFAULT_BASE else _find_merge_base(work_tree, commit)
    label = name[:10] if commit == name else name
    if uses_merge_base:
        if not merge_base:
            hint = f"\n{_SHALLOW_HINT}" if _is_shallow(work_tree) else ""
            raise ShaderproofError(f"HEAD and '{name}' have no common ancestor{hint}")
        label = label if merge_base == commit else f"the merge base with {label}"
        argument, commit = f"{name}...", merge_base
    elif merge_base and merge_base != commit:
        notices.append(
            f"{label} has commits that HEAD does not contain, and their changes appear reversed. "
            f"For only this branch's changes: shaderproof diff {label}..."
        )
    message = work_tree.run_git("cat-file", "commit", commit).partition(b"\n\n")[2].decode(errors="replace")
    subject = message.partition("\n")[0].strip()
    return Revision(replace_surrogates(argument), replace_surrogates(label), commit, subject, tuple(notices))


def _find_commit(work_tree: WorkTree, name: str) -> str:
    if commit := work_tree.find_commit(name):
        return commit
    if ".." in name and not name.startswith(".."):
        raise ShaderproofError(
            f"'{name}' is a range, but one side of a diff is always the work tree\n"
            f"Check out the second revision, and run: shaderproof diff {name.partition('..')[0]}"
        )
    references = work_tree.run_git("for-each-ref", "--format=%(refname:short)").decode(errors="replace").split()
    remote_name = next((reference for reference in references if reference.partition("/")[2] == name), None)
    hint = f"; did you mean '{remote_name}'?" if remote_name else format_suggestion(name, references)
    if not hint and _is_shallow(work_tree):
        hint = f"\n{_SHALLOW_HINT}"
    raise ShaderproofError(f"'{name}' is neither a revision of this repository nor a path{hint}")


def _find_merge_base(work_tree: WorkTree, commit: str) -> str | None:
    try:
        return work_tree.find_merge_base(commit)
    except ShaderproofError:
        return None


def _is_shallow(work_tree: WorkTree) -> bool:
    return work_tree.run_git("rev-parse", "--is-shallow-repository").strip() == b"true"
