"""Compares two versions of source code, line by line."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from shaderproof.analysis.digests.tokens import tokenize_span
from shaderproof.diagnostics import Source
from shaderproof.runner.causes.results import Hunk

CONTEXT_LINES = 3
MAX_LINE_LENGTH = 400

_WINDOW_LINES = 1000  # that are matched at once, because the time of `SequenceMatcher` is cubic at worst


class _Edit(NamedTuple):
    """A replacement of the lines with the indices `old` by those with the indices `new`."""

    old: range
    new: range


class _Version:
    """The lines and tokens of one version of a file."""

    def __init__(self, source: Source) -> None:
        tokens = tokenize_span(source.full_span, {})
        self.lines = source.text.removesuffix("\n").split("\n") if source.text else []
        self.tokens = [token.text for token in tokens]
        self._line_indices = [token.span.line - 1 for token in tokens]

    def get_tokens(self, start: int, stop: int) -> list[str]:
        """Returns the tokens in the lines from `start` to `stop`, after the previous one, which may extend to them."""
        return self.tokens[max(bisect_left(self._line_indices, start) - 1, 0) : bisect_left(self._line_indices, stop)]

    def format_lines(self, prefix: str, start: int, stop: int) -> list[str]:
        lines = self.lines[max(start, 0) : stop]
        return [prefix + line[:MAX_LINE_LENGTH] + "..." * (len(line) > MAX_LINE_LENGTH) for line in lines]


def compare_source_code(old_source: Source, new_source: Source) -> Iterator[tuple[Hunk, int]]:
    """Yields each hunk that changes more than comments and formatting, with the new line number of that change."""
    old, new = _Version(old_source), _Version(new_source)
    if old.tokens == new.tokens:
        return

    def has_changed_tokens(first: _Edit, last: _Edit, margin: int) -> bool:
        old_tokens = old.get_tokens(first.old.start, last.old.stop + margin)
        return old_tokens != new.get_tokens(first.new.start, last.new.stop + margin)

    for edits in _group_edits(_find_edits(old.lines, new.lines)):
        # An edit that opens a comment removes the tokens of the lines after it.
        if has_changed_tokens(edits[0], edits[-1], CONTEXT_LINES):
            first = next((edit for edit in edits if has_changed_tokens(edit, edit, 0)), edits[0])
            has_new_tokens = (index for index in first.new if new.get_tokens(index, index + 1)[1:])
            yield _create_hunk(old, new, edits), max(min(next(has_new_tokens, first.new.start) + 1, len(new.lines)), 1)


def _find_edits(old_lines: Sequence[str], new_lines: Sequence[str]) -> Iterator[_Edit]:
    """Yields the edits from `old_lines` to `new_lines` in order. Indentation and trailing spaces are ignored."""
    old, new = [line.strip() for line in old_lines], [line.strip() for line in new_lines]
    old_start = new_start = 0
    while old_start < len(old) or new_start < len(new):
        old_window, new_window = old[old_start:][:_WINDOW_LINES], new[new_start:][:_WINDOW_LINES]
        opcodes = SequenceMatcher(None, old_window, new_window).get_opcodes()
        is_last_window = max(len(old) - old_start, len(new) - new_start) <= _WINDOW_LINES
        if len(opcodes) > 1 and not is_last_window and opcodes[-1][0] != "equal":
            opcodes.pop()  # its lines may match those of the next window
        for tag, old_first, old_end, new_first, new_end in opcodes:
            if tag != "equal":
                old_range = range(old_start + old_first, old_start + old_end)
                yield _Edit(old_range, range(new_start + new_first, new_start + new_end))
        old_start, new_start = old_start + opcodes[-1][2], new_start + opcodes[-1][4]


def _group_edits(edits: Iterator[_Edit]) -> Iterator[list[_Edit]]:
    """Yields the sequences of `edits` whose context lines touch."""
    group: list[_Edit] = []
    for edit in edits:
        if group and edit.new.start - group[-1].new.stop > 2 * CONTEXT_LINES:
            yield group
            group = []
        group.append(edit)
    if group:
        yield group


def _create_hunk(old: _Version, new: _Version, edits: Sequence[_Edit]) -> Hunk:
    context_count = min(edits[0].new.start, CONTEXT_LINES)
    lines, position = list[str](), edits[0].new.start - context_count
    for edit in edits:
        lines += new.format_lines(" ", position, edit.new.start)
        lines += old.format_lines("-", edit.old.start, edit.old.stop)
        lines += new.format_lines("+", edit.new.start, position := edit.new.stop)
    lines += new.format_lines(" ", position, position + CONTEXT_LINES)
    return Hunk(edits[0].old.start - context_count + 1, edits[0].new.start - context_count + 1, tuple(lines))
