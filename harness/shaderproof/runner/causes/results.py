"""The causes of a run's failures, as plain data. Paths are formatted like those of `runner.results`."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

# The only value of an object or a node that one version does not have.
OBJECT_ADDED, OBJECT_REMOVED = "added", "removed"
BINARY_CONTENT = "Content"  # the name of the first value of a binary file


class ChangeStatus(StrEnum):
    """The kind of change to a file."""

    MODIFIED = "modified"
    ADDED = "added"
    DELETED = "deleted"
    UNKNOWN = "unknown"  # the old version is not available


class Hunk(Struct, frozen=True):
    """A hunk of a unified diff, from `old_line` and `new_line`. Each of `lines` starts with a space, `-` or `+`."""

    old_line: int
    new_line: int
    lines: tuple[str, ...]


class ValueChange(Struct, frozen=True):
    """A change to the value `name` of `owner`, which is a node or an object, or is empty for the file itself."""

    owner: str
    name: str
    old: str | None  # None if the value was added
    new: str | None  # None if the value was removed
    line: int | None = None  # in the new version

    @property
    def is_whole_object(self) -> bool:
        """Whether `owner` itself was added or removed. `name` is then its type."""
        return (self.old, self.new) in ((None, OBJECT_ADDED), (OBJECT_REMOVED, None))


class FileChange(Struct, frozen=True, eq=False):
    """The change to the file at `path`: `hunks` for source code, and `values` for the other formats."""

    path: str
    status: ChangeStatus = ChangeStatus.MODIFIED
    old_path: str | None = None  # if the file was moved
    line: int | None = None  # of the first change that can affect an image
    hunks: tuple[Hunk, ...] = ()
    values: tuple[ValueChange, ...] = ()
    is_truncated: bool = False  # whether it has more lines or values than the limit
    old_thumbnail: bytes | None = None  # of a texture, as a PNG file
    new_thumbnail: bytes | None = None

    @property
    def lists_all_properties(self) -> bool:
        """Whether `values` names everything that changed."""
        return bool(self.values) and not self.is_truncated and self.values[0].name != BINARY_CONTENT


class Cause(Struct, frozen=True, kw_only=True):
    """The `changes` that explain the failure of `cases`. No failure has two causes.

    If `is_ambiguous`, each failure depends on all the files, and any of them may be its cause. Otherwise, several files
    have edits to the same properties, and each failure depends on one of them. A file has a change for each of its old
    versions, the most relevant first.
    """

    changes: tuple[FileChange, ...]
    cases: tuple[str, ...] = ()  # ids
    image_count: int = 0  # the number of `cases` whose image changed
    asset_failures: tuple[int, ...] = ()  # indices into `Run.assets.failures`
    is_ambiguous: bool = False

    @property
    def is_inferred(self) -> bool:
        """Whether the cause was found without the old version of any file."""
        return all(change.status is ChangeStatus.UNKNOWN for change in self.changes)
