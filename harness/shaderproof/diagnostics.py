"""Source locations, diagnostics, and the exceptions that contain diagnostics."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal, Protocol, final

from msgspec import Struct
from msgspec.structs import replace

from shaderproof.overlay import redirect_path
from shaderproof.sandbox import check_read_access, check_regular_file

MAX_SOURCE_BYTES = 32 << 20  # of a shader, an include or a manifest
MAX_ASSET_BYTES = 512 << 20  # of a text file that can contain a mesh or a texture

_LARGE_FILE_BYTES = 1 << 18  # above which a binary file is rejected before it is read
_HEADER_BYTES = 4096
_EXCERPT_RADIUS = 160  # characters that an excerpt shows on each side of the span's start
_CONFLICT_MARKER = re.compile(r"^(?:[<|>]{7}(?: .*)?|={7})$", re.MULTILINE)


class SourceKind(Enum):
    USER = auto()
    LIBRARY = auto()  # ships with shaderproof
    GENERATED = auto()


class Origin(Protocol):
    """The part of a user's file, such as a graph's node, that a line of code was generated from."""

    @property
    def span(self) -> Span: ...

    @property
    def description(self) -> str:
        """A noun phrase, such as "the slot 'A' of the node 'Add'"."""

    @property
    def is_instrumented(self) -> bool:
        """Whether the analyses treat the line as the user's code."""


class Source(Struct, frozen=True, eq=False, dict=True):
    """A named source text. `source_map` has the origin of each line of text that was generated from a graph."""

    name: str
    text: str
    bundled: bool = False  # whether it is library or generated code
    source_map: Sequence[Origin] = ()

    @classmethod
    def read_file(cls, path: Path, *, bundled: bool = False, max_bytes: int = MAX_SOURCE_BYTES) -> Source:
        """Reads `path` as UTF-8. Raises ShaderproofError if it is unreadable, binary or larger than `max_bytes`."""
        try:
            check_read_access(path)
            if check_regular_file(path, max_bytes) > _LARGE_FILE_BYTES:
                with redirect_path(path).open("rb") as file:
                    if b"\0\0\0" in file.read(_HEADER_BYTES):
                        raise ShaderproofError(f"cannot read {path}: it contains binary data, not UTF-8 text")
            return cls(str(path), redirect_path(path).read_text("utf-8-sig", "replace"), bundled)
        except OSError as error:
            raise ShaderproofError(f"cannot read {path}: {error.strerror}") from None

    @property
    def kind(self) -> SourceKind:
        if not self.bundled:
            return SourceKind.USER
        return SourceKind.GENERATED if self.source_map or self.name.startswith("<") else SourceKind.LIBRARY

    @property
    def full_span(self) -> Span:
        return Span(self, 0, len(self.text))

    def find_conflict_marker(self) -> Span | None:
        """Returns the first line that Git inserts for a merge conflict."""
        if not any(character * 7 in self.text for character in "<|=>"):  # far faster than the pattern
            return None
        return Span(self, *match.span()) if (match := _CONFLICT_MARKER.search(self.text)) else None

    @cached_property
    def line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.text)]


@final
class Span(Struct, frozen=True, order=True):
    """The character range [`start`, `end`) of a source. Line and column numbers are 1-based."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return bisect_left(self.source.line_ends, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def line_text(self) -> str:
        text = self.source.text
        end = text.find("\n", self.start)
        return text[self.start - self.column + 1 : end if end >= 0 else None]

    @property
    def origin(self) -> Origin | None:
        """The entry of the source map for this line, or None if the source has no map."""
        source_map = self.source.source_map
        return source_map[self.line - 1] if source_map else None

    def apply_source_map(self) -> Span:
        """Returns the span that this line was generated from, or this span if the source has no map."""
        return origin.span if (origin := self.origin) else self

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"


class Diagnostic(Struct, frozen=True):
    """An error, warning or note. Its `notes` add context, such as the include chain or overload candidates."""

    message: str
    span: Span | None = None
    severity: Literal["error", "warning", "note"] = "error"
    notes: tuple[Diagnostic, ...] = ()

    def apply_source_map(self) -> Diagnostic:
        """Returns this diagnostic at the origin of its generated code, which a note quotes. Others are unchanged."""
        if not (self.span and (origin := self.span.origin)):
            return self
        note = Diagnostic(f"the generated code is: {self.span.line_text.strip()}", severity="note")
        message = f"{origin.description}: {self.message}"
        return replace(self, message=message, span=origin.span, notes=(note, *self.notes))

    def __str__(self) -> str:
        if (mapped := self.apply_source_map()) is not self:
            return str(mapped)
        lines = [f"{self.severity}: {self.message}"]
        if span := self.span:
            excerpt, caret = _format_excerpt(span)
            line_number = f"{span.line:5}"
            lines = [f"{span}: {lines[0]}", f"{line_number} | {excerpt}", f"{' ' * len(line_number)} | {caret}"]
        return "\n".join([*lines, *map(str, self.notes)])


class IgnoredKeyWarning(Diagnostic, frozen=True):
    """A warning that the case key `key` has no effect on the image, so the image cannot become a golden."""

    severity: Literal["error", "warning", "note"] = "warning"
    key: tuple[str | int, ...] = ()


def _format_excerpt(span: Span) -> tuple[str, str]:
    """Returns the source line of `span` as a terminal displays it, and the caret line that underlines the span."""
    line, start = span.line_text, span.column - 1
    before, after = line[:start], line[start:]
    if len(before) > _EXCERPT_RADIUS:
        before = "..." + before[-_EXCERPT_RADIUS:]
    if len(after) > _EXCERPT_RADIUS:
        after = after[:_EXCERPT_RADIUS] + "..."
    indent, end = _count_columns(before), _count_columns(before + after[: span.end - span.start])
    return _replace_control_characters(before + after), " " * indent + "^".ljust(end - indent, "~")


def _replace_control_characters(text: str) -> str:
    return "".join(
        " " if unicodedata.category(character) in ("Cc", "Cf") else character for character in text.expandtabs(4)
    )


def _count_columns(text: str) -> int:
    """Returns the width of `text` in terminal columns."""
    return sum(
        0 if unicodedata.combining(character) else 2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in _replace_control_characters(text)
    )


class ShaderproofError(Exception):
    """An expected failure: invalid input, or a missing system dependency."""

    def __init__(self, *diagnostics: Diagnostic | str) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = tuple(Diagnostic(item) if isinstance(item, str) else item for item in diagnostics)

    def __str__(self) -> str:
        return "\n".join(str(item) if item.span or item.notes else item.message for item in self.diagnostics)


class UnsupportedError(ShaderproofError):
    """Valid input that requires an unsupported feature. The message names the feature."""


class MissingCapabilityError(UnsupportedError):
    """An error for a driver that lacks an optional feature. The CPU reference still has it."""


class BackendUnavailableError(ShaderproofError):
    """An error for a backend that cannot start on this machine. The message names what to install."""


def format_suggestion(name: str, known: Iterable[str]) -> str:
    """Returns a message suffix that suggests the closest match to `name` in `known`, or an empty string."""
    by_lower_case = {candidate.lower(): candidate for candidate in known if candidate != name}
    closest = _find_closest_match(name.lower(), frozenset(by_lower_case))
    return "" if closest is None else f"; did you mean '{by_lower_case[closest]}'?"


@lru_cache(maxsize=32)  # the variants of a shader repeat an error
def _find_closest_match(name: str, candidates: frozenset[str]) -> str | None:
    import difflib

    return next(iter(difflib.get_close_matches(name, candidates, n=1)), None)
