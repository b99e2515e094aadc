"""Describes the difference between two versions of a file, in the terms of its format."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from shaderproof.diagnostics import MAX_ASSET_BYTES, MAX_SOURCE_BYTES, ShaderproofError, Source
from shaderproof.overlay import redirect_path
from shaderproof.runner.causes.formats import binary
from shaderproof.runner.causes.formats.asset_names import AssetNames
from shaderproof.runner.causes.formats.graphs import compare_graphs
from shaderproof.runner.causes.formats.materials import compare_materials
from shaderproof.runner.causes.formats.scenes import compare_object_files
from shaderproof.runner.causes.formats.serialized import compare_import_settings
from shaderproof.runner.causes.formats.source_code import compare_source_code
from shaderproof.runner.causes.formats.toml_keys import compare_toml_keys
from shaderproof.runner.causes.results import ChangeStatus, FileChange, Hunk, ValueChange
from shaderproof.sandbox import check_read_access, check_regular_file
from shaderproof.unity.importers.scenes.assets import MODEL_SUFFIXES
from shaderproof.unity.importers.textures.decoding import IMAGE_SUFFIXES
from shaderproof.unity.shaders.shader_files import GRAPH_SUFFIX, SUB_GRAPH_SUFFIX
from shaderproof.util.git_contents import has_same_contents, parse_lfs_pointer

MAX_DIFF_LINES = 200  # of one file
MAX_VALUES = 100  # of one file
MAX_DIFF_BYTES = 4 << 20  # of a file that is compared line by line
MAX_RANKED_VALUES = 2000  # from which those are selected
MAX_PREVIEWED_FILES = 10  # decoding a large texture takes half a second

type Comparator = Callable[[Source, Source, AssetNames], Iterator[ValueChange]]

_COMPARATORS: dict[str, Comparator] = {
    ".mat": compare_materials,
    ".meta": compare_import_settings,
    ".toml": compare_toml_keys,
    GRAPH_SUFFIX: compare_graphs,
    SUB_GRAPH_SUFFIX: compare_graphs,
}
_GUID = re.compile(rb"^guid: *([0-9a-f]{32})", re.MULTILINE)


class ChangedFile(Struct, frozen=True, eq=False):
    """Two versions of the file at `path`, which is formatted like `CaseResult.dependencies`. An absent one is None."""

    path: str
    old: bytes | None
    new: bytes | None
    old_path: str | None = None  # if the file was moved


def read_version(path: Path) -> bytes | None:
    """Returns the contents of `path` in the active revision, or None if it is absent, unreadable or too large."""
    with suppress(OSError):
        check_read_access(path)
        check_regular_file(path, MAX_ASSET_BYTES)
        return redirect_path(path).read_bytes()
    return None


class ChangeDescriber:
    """A converter of changed files under `root` to `FileChange`s. `files` name the assets that were deleted."""

    def __init__(self, root: Path, files: Iterable[ChangedFile]) -> None:
        self._root, self._preview_count = root, 0
        self.deleted_paths = {
            match[1].decode(): file.path.removesuffix(".meta")
            for file in files
            if file.new is None and file.path.endswith(".meta") and (match := _GUID.search(file.old or b""))
        }

    def describe_file(self, file: ChangedFile) -> FileChange | None:
        """Returns the change to `file`, or None if that cannot affect an image."""
        if file.old is None or file.new is None:
            return FileChange(file.path, ChangeStatus.ADDED if file.old is None else ChangeStatus.DELETED)
        if has_same_contents(file.old, file.new):
            return None
        change, suffix = FileChange(file.path, old_path=file.old_path), Path(file.path).suffix.lower()
        size = max(len(file.old), len(file.new))
        is_text = not any(b"\0" in data or parse_lfs_pointer(data) for data in (file.old, file.new))
        if is_text and size <= MAX_SOURCE_BYTES and suffix not in (*IMAGE_SUFFIXES, *MODEL_SUFFIXES):
            old, new = (self._decode_source(file.path, data) for data in (file.old, file.new))
            comparator = _COMPARATORS.get(suffix, compare_object_files if new.text.startswith("%YAML") else None)
            if comparator and not (old.find_conflict_marker() or new.find_conflict_marker()):
                # A version that is invalid is compared as text.
                with suppress(ShaderproofError, ValueError, OverflowError, RecursionError):
                    names = AssetNames(self._root, self._root / file.path, self.deleted_paths)
                    return _add_values(change, comparator(old, new, names))
            if size <= MAX_DIFF_BYTES:
                return _add_hunks(change, compare_source_code(old, new))
        return self._describe_binary_file(change, file.old, file.new)

    def _decode_source(self, path: str, data: bytes) -> Source:
        return Source(str(self._root / path), re.sub(r"\r\n?", "\n", data.decode("utf-8-sig", "replace")))

    def _describe_binary_file(self, change: FileChange, old: bytes, new: bytes) -> FileChange:
        old_preview = new_preview = None
        if change.path.lower().endswith(tuple(IMAGE_SUFFIXES)) and self._preview_count < MAX_PREVIEWED_FILES:
            self._preview_count += 1
            old_preview, new_preview = binary.create_preview(old), binary.create_preview(new)
        return replace(
            change,
            values=tuple(binary.compare_binary_files(old, new, old_preview, new_preview)),
            old_thumbnail=old_preview.thumbnail if old_preview else None,
            new_thumbnail=new_preview.thumbnail if new_preview else None,
        )


def _add_values(change: FileChange, changes: Iterator[ValueChange]) -> FileChange | None:
    if not (values := sorted(islice(changes, MAX_RANKED_VALUES), key=_rank_value)):
        return None
    line = next((value.line for value in values if value.line), None)
    return replace(change, line=line, values=tuple(values[:MAX_VALUES]), is_truncated=len(values) > MAX_VALUES)


def _rank_value(value: ValueChange) -> tuple[bool, bool]:
    """Returns the sort key of `value`. Added and removed fields are last, because upgrades of Unity cause most."""
    return None in (value.old, value.new), not value.is_whole_object


def _add_hunks(change: FileChange, located_hunks: Iterator[tuple[Hunk, int]]) -> FileChange | None:
    hunks, first_line, remaining_count = list[Hunk](), None, MAX_DIFF_LINES
    for hunk, line in located_hunks:
        if remaining_count:
            hunks.append(replace(hunk, lines=hunk.lines[:remaining_count]))
        first_line, remaining_count = first_line or line, remaining_count - len(hunk.lines)
        if remaining_count < 0:
            break
    return replace(change, line=first_line, hunks=tuple(hunks), is_truncated=remaining_count < 0) if hunks else None
