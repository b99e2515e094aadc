"""Decides which of the changed files that a failure depends on is its cause, and groups the failures by cause."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from msgspec import Struct, field

from shaderproof.runner.causes.descriptions import ChangeDescriber, ChangedFile
from shaderproof.runner.causes.failures import Failure, collect_outcomes
from shaderproof.runner.causes.results import Cause, ChangeStatus, FileChange
from shaderproof.runner.results import Message, Run

type Candidates = tuple[FileChange, ...]

MAX_SHARED_PROPERTIES = 3  # in the edits to several files that are one cause


class _Group(Struct):
    """The failures of one cause, while they are collected."""

    changes: dict[FileChange, None] = field(default_factory=dict)  # an ordered set
    failures: list[Failure] = field(default_factory=list)
    is_ambiguous: bool = False

    def add_failures(self, changes: Iterable[FileChange], failures: Iterable[Failure]) -> None:
        self.changes.update(dict.fromkeys(changes))
        self.failures += failures


def find_causes(run: Run, changed_files: Iterable[ChangedFile]) -> list[Cause]:
    """Returns the causes of the failures of `run` among `changed_files`, most failures first.

    A file is a candidate for each case that has its path in `dependencies`, so list a deleted file there too.
    """
    files = {file.path: file for file in changed_files}
    failures, passing_counts = collect_outcomes(run)
    describe_file = cache(ChangeDescriber(Path(run.root), files.values()).describe_file)
    candidates = {
        failure: tuple(filter(None, (describe_file(files[path]) for path in failure.dependencies if path in files)))
        for failure in failures
    }
    return sort_causes(attribute_failures(candidates, passing_counts))


def attribute_failures(candidates: Mapping[Failure, Candidates], passing_counts: Mapping[str, int]) -> list[Cause]:
    """Returns the causes of the failures that have `candidates`. `passing_counts` has the passing cases by path."""
    failures_by_candidates = defaultdict[Candidates, list[Failure]](list)
    for failure, changes in candidates.items():
        if changes:
            failures_by_candidates[_remove_meta_files(_select_direct_changes(failure, changes))].append(failure)
    certain_paths = {changes[0].path for changes in failures_by_candidates if len(changes) == 1}
    failing_counts = Counter(change.path for changes in candidates.values() for change in changes)

    def filter_candidates(changes: Candidates, failure_count: int) -> Candidates:
        """Removes each file that explains no failure by itself, and most of whose other cases pass."""
        remaining_changes = (
            change
            for change in changes
            if change.path in certain_paths
            or passing_counts.get(change.path, 0) <= failing_counts[change.path] - failure_count
        )
        return tuple(remaining_changes) or changes

    # A file has several changes if goldens were written with different versions of it.
    groups_by_paths = defaultdict[tuple[str, ...], _Group](_Group)
    for changes, failures in failures_by_candidates.items():
        remaining_changes = filter_candidates(changes, len(failures))
        groups_by_paths[tuple(change.path for change in remaining_changes)].add_failures(remaining_changes, failures)
    groups = defaultdict[Hashable, _Group](_Group)
    for paths, group in groups_by_paths.items():
        merged_group = groups[paths if len(paths) > 1 else _get_edit_key(group.changes) or paths]
        merged_group.add_failures(group.changes, group.failures)
        merged_group.is_ambiguous = len(paths) > 1
    image_changes = {
        change for failure, changes in candidates.items() if failure.has_changed_image for change in changes
    }
    rank_change = partial(_rank_change, image_changes)
    return [
        create_cause(tuple(sorted(group.changes, key=rank_change)), group.failures, is_ambiguous=group.is_ambiguous)
        for group in groups.values()
    ]


def _select_direct_changes(failure: Failure, changes: Candidates) -> Candidates:
    """Returns those of `changes` that contain an error of `failure`, or else those that did not add a file.

    An added file affects a case only through a change to the file that refers to it.
    """
    located = tuple(change for change in changes if any(_contains_message(change, error) for error in failure.errors))
    return located or tuple(change for change in changes if change.status is not ChangeStatus.ADDED) or changes


def _remove_meta_files(changes: Candidates) -> Candidates:
    """Returns `changes` without each `.meta` file that was added or deleted together with its asset."""
    statuses = (ChangeStatus.ADDED, ChangeStatus.DELETED)
    meta_changes = {(f"{change.path}.meta", change.status) for change in changes if change.status in statuses}
    return tuple(change for change in changes if (change.path, change.status) not in meta_changes)


def _contains_message(change: FileChange, message: Message) -> bool:
    if message.file != change.path or message.severity == "note":
        return False
    return not (change.hunks and message.line) or any(
        0 <= message.line - hunk.new_line < sum(not line.startswith("-") for line in hunk.lines)
        for hunk in change.hunks
    )


def _get_edit_key(changes: Collection[FileChange]) -> Hashable:
    """Returns a key that is equal for edits to the same few properties in files of one type, or else None."""
    names = frozenset((value.owner, value.name) for change in changes for value in change.values)
    if len(names) > MAX_SHARED_PROPERTIES or not all(change.lists_all_properties for change in changes):
        return None
    return frozenset(Path(change.path).suffix.lower() for change in changes), names


def _rank_change(image_changes: Collection[FileChange], change: FileChange) -> tuple[str, bool, int]:
    """Returns the sort key of `change`. A file's smallest one in `image_changes` is first: it has the latest base."""
    size = len(change.values) + sum(line[0] != " " for hunk in change.hunks for line in hunk.lines)
    return change.path, change not in image_changes, size


def create_cause(changes: Candidates, failures: Sequence[Failure], *, is_ambiguous: bool) -> Cause:
    return Cause(
        changes=changes,
        cases=tuple(sorted(failure.key for failure in failures if isinstance(failure.key, str))),
        image_count=sum(failure.has_changed_image for failure in failures),
        asset_failures=tuple(sorted(failure.key for failure in failures if isinstance(failure.key, int))),
        is_ambiguous=is_ambiguous,
    )


def sort_causes(causes: Iterable[Cause]) -> list[Cause]:
    """Returns `causes` with the most failures first, and the inferred ones last."""
    return sorted(
        causes,
        key=lambda cause: (
            cause.is_inferred,
            -len(cause.cases) - len(cause.asset_failures),
            [change.path for change in cause.changes],
        ),
    )
