"""Scans a program's pragmas and includes before preprocessing.

The pragmas determine the program's predefined macros.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shaderproof.diagnostics import Source, Span
from shaderproof.frontend.hlsl import limits
from shaderproof.frontend.hlsl.preprocessor.includes import IncludeRequest, IncludeResolver, IncludeSearch
from shaderproof.frontend.hlsl.preprocessor.segments import OPENING_KEYWORDS, Directive, split_segments


class Pragma(NamedTuple):
    name: str
    arguments: tuple[str, ...]
    span: Span
    is_conditional: bool = False  # it is inside a conditional that was not evaluated, or that is false


def scan_includes(spans: Sequence[Span]) -> list[str]:
    """Returns the operand of each include directive in `spans`.

    Conditionals are ignored, and included files are not scanned.
    """
    directives = (segment for span in spans for segment in split_segments(span) if type(segment) is Directive)
    return [item.text.strip() for item in directives if item.keyword.text in ("include", "include_with_pragmas")]


def scan_pragmas(spans: Sequence[Span], search: IncludeSearch) -> list[Pragma]:
    """Returns the pragmas in `spans`, ignoring conditionals and following only `#include_with_pragmas`."""
    resolver = IncludeResolver(search, spans)
    visited: set[Source] = set()

    conditional_depth = 0

    def scan_span(span: Span, depth: int) -> Iterator[Pragma]:
        nonlocal conditional_depth
        for segment in split_segments(span):
            if type(segment) is not Directive:
                continue
            if segment.keyword.text in OPENING_KEYWORDS:
                conditional_depth += 1
            elif segment.keyword.text == "endif":
                conditional_depth -= 1
            elif pragma := parse_pragma(segment, is_conditional=conditional_depth > 0):
                yield pragma
            elif segment.keyword.text == "include_with_pragmas" and depth < limits.MAX_INCLUDE_DEPTH:
                # The preprocessor reports a missing file, because the directive may be in an inactive branch.
                source = resolver.resolve_include(IncludeRequest.from_operand(segment.operand))
                if source and source not in visited:
                    visited.add(source)
                    yield from scan_span(source.full_span, depth + 1)

    return [pragma for span in spans for pragma in scan_span(span, 0)]


def parse_pragma(directive: Directive, *, is_conditional: bool = False) -> Pragma | None:
    fields = directive.text.split() if directive.keyword.text == "pragma" else None
    return Pragma(fields[0], tuple(fields[1:]), directive.span, is_conditional) if fields else None
