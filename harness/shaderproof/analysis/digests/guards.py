"""What the goldens guard in a file, as coverage and mutation analysis measured it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from shaderproof.diagnostics import Span

NOT_EXECUTED = "no golden executes this code"


class FileGuard(Struct):
    """The evidence for one file. A position is a source offset, or a line in a graph."""

    executed: list[int] = []  # the sorted positions of the statements and conditions that a golden executes
    removable: list[int] = []  # the sorted positions of the statements whose removal no golden detects
    mutated: set[int] = set()  # the positions of all other mutants
    survivors: dict[int, str] = {}  # the description of a mutant that no golden detects, by position
    argument_writers: frozenset[str] = frozenset()  # the functions and macros that may write an argument


class Gap(NamedTuple):
    """A location that no golden guards, and why."""

    span: Span
    reason: str

    @classmethod
    def from_survivor(cls, span: Span, description: str) -> Gap:
        return cls(span, f"no golden detects the mutant '{description}'")


class Dataflow(NamedTuple):
    """The digest of a function or a graph without its guarded arithmetic, and the `gaps` in its guard."""

    digest: str
    gaps: list[Gap]


def has_position_in_range(positions: Sequence[int], first: int, last: int) -> bool:
    """Returns whether one of the sorted `positions` is between `first` and `last`, inclusive."""
    index = bisect_left(positions, first)
    return index < len(positions) and positions[index] <= last
