"""The messages about the causes of failures that all reports share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from msgspec.structs import asdict

from shaderproof.report.messages import format_count, format_names
from shaderproof.runner.causes.results import Cause, ChangeStatus, FileChange, Hunk, ValueChange
from shaderproof.runner.results import Run

MAX_TITLE_NAMES = 3
MAX_DESCRIBED_FILES = 3  # of one cause
MAX_INLINE_VALUE_LENGTH = 120

_EDIT_HEADER_PREFIX = "@@"
_STATUS_TEXTS = {
    ChangeStatus.ADDED: "added",
    ChangeStatus.DELETED: "deleted",
    ChangeStatus.UNKNOWN: "Git does not have the old version",
}


def list_cause_titles(causes: Sequence[Cause]) -> list[str]:
    """Returns a title for each of `causes`, such as "Lighting.hlsl changed 23 images".

    A file appears by its name, or by its path if another file of `causes` has that name.
    """
    paths = {change.path for cause in causes for change in cause.changes}
    name_counts = Counter(PurePosixPath(path).name for path in paths)
    names = {path: name if name_counts[name := PurePosixPath(path).name] == 1 else path for path in paths}
    return [
        f"{_format_subject(cause, names)} {_format_effect(cause)}{' (inferred)' * cause.is_inferred}"
        for cause in causes
    ]


def _format_subject(cause: Cause, names: dict[str, str]) -> str:
    files = list(dict.fromkeys(names[change.path] for change in cause.changes))
    if cause.is_ambiguous:
        return f"One of {', '.join(files) if len(files) <= MAX_TITLE_NAMES else format_count(len(files), 'file')}"
    subject, change = files[0] if len(files) == 1 else format_count(len(files), "file"), cause.changes[0]
    if change.status in (ChangeStatus.ADDED, ChangeStatus.DELETED):
        return f"{'Adding' if change.status is ChangeStatus.ADDED else 'Deleting'} {subject}"
    parts = list(dict.fromkeys(value.owner or value.name for value in change.values))
    is_short = 0 < len(parts) <= MAX_TITLE_NAMES and change.lists_all_properties
    return f"{subject} ({', '.join(parts)})" if is_short else subject


def _format_effect(cause: Cause) -> str:
    effects = [f"changed {format_count(cause.image_count, 'image')}"] if cause.image_count else []
    if other_count := len(cause.cases) - cause.image_count:
        effects.append(f"failed {format_count(other_count, 'case')}")
    if cause.asset_failures:
        effects.append(f"added {format_count(len(cause.asset_failures), 'build finding')}")
    return " and ".join(effects)


def list_latest_changes(cause: Cause) -> list[FileChange]:
    """Returns the first change of `cause` to each file."""
    changes: dict[str, FileChange] = {}
    for change in cause.changes:
        changes.setdefault(change.path, change)
    return list(changes.values())


def list_cause_lines(cause: Cause, max_lines: int) -> list[str]:
    """Returns the changes of `cause` as the lines of a unified diff, with about `max_lines` lines of changes in all."""
    all_changes = list_latest_changes(cause)
    if cause.is_inferred:
        paths = format_names([change.path for change in all_changes])
        return [f"{paths} ({_STATUS_TEXTS[ChangeStatus.UNKNOWN]})"]
    changes, lines = all_changes[:MAX_DESCRIBED_FILES], list[str]()
    for change in changes:
        lines += list_change_lines(change, max_lines // len(changes))
    if others := [change.path for change in all_changes[MAX_DESCRIBED_FILES:]]:
        lines.append(f"and {format_count(len(others), 'more file')}: {format_names(others)}")
    return lines


def list_change_lines(change: FileChange, max_lines: int) -> list[str]:
    """Returns the location of `change`, and up to `max_lines` of its changed lines or values."""
    notes = [f"moved from {change.old_path}"] if change.old_path else []
    notes += [_STATUS_TEXTS[change.status]] if change.status in _STATUS_TEXTS else []
    heading = f"{change.path}{f':{change.line}' if change.line else ''}{''.join(f' ({note})' for note in notes)}"
    lines = [*_list_edited_lines(change.hunks), *(f"  {_format_value_change(value)}" for value in change.values)]
    is_truncated, lines = len(lines) > max_lines or change.is_truncated, lines[:max_lines]
    if lines and lines[-1].startswith(_EDIT_HEADER_PREFIX):
        lines.pop()
    return [heading, *lines, *(["  ..."] if is_truncated else [])]


def _list_edited_lines(hunks: Sequence[Hunk]) -> list[str]:
    """Returns the removed and added lines of `hunks`, with the line number before each edit after the first.

    Context lines would displace the changed ones.
    """
    lines = list[str]()
    for hunk in hunks:
        line_number = hunk.new_line
        for is_context, group in groupby(hunk.lines, key=lambda line: line.startswith(" ")):
            group_lines = list(group)
            if not is_context:
                lines += [f"{_EDIT_HEADER_PREFIX} line {line_number}"] if lines else []
                lines += _dedent_lines(group_lines)
            line_number += sum(not line.startswith("-") for line in group_lines)
    return lines


def _dedent_lines(lines: Sequence[str]) -> list[str]:
    """Returns the `lines` of a diff with one space in place of their common indentation."""
    indent = min((len(line) - len(line[1:].lstrip()) for line in lines if line[1:].strip()), default=1)
    return [f"{line[0]} {line[indent:]}".rstrip() for line in lines]


def _format_value_change(value: ValueChange) -> str:
    old, new = ("(none)" if text is None else _shorten_text(" ".join(text.split())) for text in (value.old, value.new))
    name = " ".join(f"{value.owner}: {value.name}".split()) if value.owner else value.name
    if value.is_whole_object:
        return f"{name} {value.old or value.new}"
    return f"{name}: {old} -> {new}"


def _shorten_text(text: str) -> str:
    return text if len(text) <= MAX_INLINE_VALUE_LENGTH else f"{text[:MAX_INLINE_VALUE_LENGTH]}..."


def list_affected_names(cause: Cause, run: Run) -> list[str]:
    """Returns the ids of the cases of `cause`, and then the shaders of its build findings."""
    shaders = (asset for index in cause.asset_failures for asset in run.assets.failures[index].assets)
    return list(dict.fromkeys([*cause.cases, *shaders]))


def create_cause_records(causes: Sequence[Cause]) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Returns the JSON records of `causes`, and those of their distinct changes, to which the former refer by index."""
    changes = list(dict.fromkeys(change for cause in causes for change in cause.changes))
    indices = {change: index for index, change in enumerate(changes)}
    records = [
        {
            "title": title,
            **asdict(cause),
            "is_inferred": cause.is_inferred,
            "changes": [indices[change] for change in cause.changes],
        }
        for cause, title in zip(causes, list_cause_titles(causes), strict=True)
    ]
    return records, [
        {name: value for name, value in asdict(change).items() if not name.endswith("_thumbnail")} for change in changes
    ]
