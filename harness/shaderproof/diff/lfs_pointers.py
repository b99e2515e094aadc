"""Decides what a comparison shows if it read Git LFS pointers, and names the content that is not in the clone."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from shaderproof.diff.context import DiffContext
from shaderproof.runner.results import CaseResult, Verdict
from shaderproof.unity.importers.files import is_lfs_pointer
from shaderproof.unity.importers.textures.decoding import can_substitute_pointer

_MAX_NAMED_POINTERS = 3


def record_pointers(context: DiffContext, result: CaseResult, files: Iterable[Path]) -> None:
    """Adds the pointers among `files`, which were read for `result`, to its `lfs_pointers`."""
    result.lfs_pointers = sorted({*result.lfs_pointers, *map(context.format_path, filter(is_lfs_pointer, files))})


def describe_omitted_pointers(result: CaseResult) -> str | None:
    """Returns a reason that names the pointers of `result` that no test pattern replaces, or None if it has none."""
    if not (names := [name for name in result.lfs_pointers if not can_substitute_pointer(name)]):
        return None
    other_count = len(names) - _MAX_NAMED_POINTERS
    listed = ", ".join(names[:_MAX_NAMED_POINTERS]) + (f" and {other_count:,} more" if other_count > 0 else "")
    return f"the clone has only the Git LFS pointer{'s' * (len(names) > 1)} of {listed}; run: git lfs pull"


def find_uncompared_changes(context: DiffContext, results: Iterable[CaseResult]) -> dict[Path, str]:
    """Returns each changed file that only results without their Git LFS content depend on, with the reason."""
    reasons, compared_names = dict[str, str](), set[str]()
    for result in results:
        if result.verdict is not Verdict.NOT_COMPARED:
            compared_names.update(result.dependencies)
        elif reason := describe_omitted_pointers(result):
            reasons |= dict.fromkeys(result.dependencies, reason)
    paths = ((context.root / name, reason) for name, reason in reasons.items() if name not in compared_names)
    return {path: reason for path, reason in paths if path in context.changed_paths}
