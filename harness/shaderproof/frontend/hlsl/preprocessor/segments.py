"""Splits source text into directives and the code between them. Each segment is tokenized once, on first use."""

from __future__ import annotations

import re
from collections import deque
from functools import cached_property, lru_cache
from typing import Any

from msgspec import Struct

from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source, Span
from shaderproof.frontend.hlsl import limits
from shaderproof.frontend.hlsl.tokens import NAME, Token, tokenize_text

_IGNORED = re.compile(
    r"""
      "(?:\\.|[^"\\\n])*"? | '"'
    | //[^\n\ufffd]*+\ufffd[^\n]*+(?<=[^\0-\x7f]\\)  # in Shift-JIS, Big5 or GBK, that backslash is half a character
    | //[^\n]*(?:(?<=\\)\n[^\n]*)*
    | /\*(?:[\s\S]*?\*/|[\s\S]*(?P<unclosed>))
    | \\(?:(?<=\w\\)\n(?P<rest_of_word>\w+)|[ \t\r]*\n)
    """,
    re.VERBOSE,
)
_MAX_CACHED_EXPANSIONS = 12
_DIRECTIVE = re.compile(r"\n[ \t\ufeff]*+#[ \t]*+(\w*+)(.*)")  # a literal prefix is far faster to find than `^`
OPENING_KEYWORDS = frozenset(("if", "ifdef", "ifndef"))
CONDITIONAL_KEYWORDS = OPENING_KEYWORDS | {"elif", "else", "endif"}


class Segment(Struct, eq=False, dict=True):
    """Consecutive source lines without a directive, or the text after a directive's keyword.

    Comments in `text` are replaced by spaces. `start` is the offset of `text` in `source`.
    """

    text: str
    source: Source
    start: int

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenize_text(self.text, self.source, self.start)

    @cached_property
    def identifiers(self) -> frozenset[str]:
        return frozenset([token.text for token in self.tokens if token.kind == NAME])

    @cached_property
    def expansions(self) -> deque[Any]:
        """The cache of `MacroExpander.memoize_expansion`."""
        return deque(maxlen=_MAX_CACHED_EXPANSIONS)

    def has_location(self, span: Span) -> bool:
        return span.source is self.source and self.start <= span.start <= self.start + len(self.text)


class Directive(Segment):
    keyword: Token
    branch_length: int = 0  # the number of segments in the branch that a conditional directive starts, if known

    def has_location(self, span: Span) -> bool:
        return span.source is self.source and self.keyword.start <= span.start <= self.start + len(self.text)

    @property
    def span(self) -> Span:
        start = max(self.source.text.rfind("#", 0, self.keyword.start), 0)
        return Span(self.source, start, self.start + len(self.text.rstrip()))

    @property
    def operand(self) -> Token:
        """The text after the keyword as a single token, for use as a diagnostic location."""
        text = self.text.strip()
        return Token(text, NAME, self.source, self.start + self.text.index(text)) if text else self.keyword


@lru_cache(maxsize=512)
def split_segments(span: Span) -> list[Segment]:
    source, offset = span.source, span.start
    if span.end - offset > limits.MAX_CHARACTERS:
        message = f"a program or included file may have at most {limits.MAX_CHARACTERS:,} characters"
        raise limits.LimitError(Diagnostic(message, Span(source, offset, offset)))

    def replace_with_spaces(match: re.Match[str]) -> str:
        """Returns spaces of the same length as `match` if it is a comment or line continuation.

        Source offsets are therefore preserved. A string literal is returned unchanged.
        """
        if match["unclosed"] is not None:
            start = offset + match.start()
            raise ShaderproofError(Diagnostic("this comment is never closed", Span(source, start, start + 2)))
        return match[0] if match[0][0] in "\"'" else (match["rest_of_word"] or "").ljust(len(match[0]))

    text = "\n" + _IGNORED.sub(replace_with_spaces, source.text[span.start : span.end])
    parts: list[Segment] = []
    end, origin = 1, offset - 1  # `origin` is the source offset of `text`
    for match in _DIRECTIVE.finditer(text):
        if (code := text[end : match.start() + 1]) and not code.isspace():
            parts.append(Segment(code, source, origin + end))
        keyword = Token(match[1], NAME, source, origin + match.start(1))
        parts.append(Directive(match[2], source, origin + match.start(2), keyword))
        end = match.end()
    _measure_branches(parts)
    return [*parts, Segment(text[end:], source, origin + end)]


def _measure_branches(segments: list[Segment]) -> None:
    """Sets the `branch_length` of the directives in `segments`, up to the first that is an error even if inactive."""
    open_branches: list[tuple[int, Directive]] = []
    for index, segment in enumerate(segments):
        if type(segment) is Directive and (keyword := segment.keyword.text) in CONDITIONAL_KEYWORDS:
            if keyword not in OPENING_KEYWORDS and open_branches:
                start, directive = open_branches.pop()
                if directive.keyword.text == "else" and keyword != "endif":
                    return
                directive.branch_length = index - start - 1
            if keyword != "endif":
                open_branches.append((index, segment))
