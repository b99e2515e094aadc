"""HLSL tokens, the tokenizer, and diagnostics located at a token."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, islice, repeat
from typing import Any

from msgspec import Struct, field

from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source, Span, UnsupportedError

# A token's kind is the number of its pattern.
NAME, NUMBER, PUNCTUATOR, STRING, INVALID, END = range(1, 7)

_TOKEN_PATTERNS = (
    r"[A-Za-z_]\w*+",
    # `1.xxx` is a swizzle of 1.
    r"(?:\d+\.(?!(?:[xyzw]+|[rgba]+)\b)\d*|\.?\d+)(?:[eE][+-]\d+|#INF)?\w*|'(?:\\.|[^'\\\n])'",
    r"<<=|>>=|\.\.\.|\+\+|--|&&|\|\||<<|>>|::|##|[-+*/%&|^<>=!]=?|[][(){},;:?.~#]",
    r'"(?:\\.|[^"\\\n])*"',
    r'".*|[^\s\ufeff]',
)
_TOKEN = re.compile("|".join(f"({pattern})" for pattern in _TOKEN_PATTERNS), re.ASCII)
_WHITESPACE = " \t\n\r\f\v\ufeff"
_DELIMITER = r"[][(){},;]"  # the most frequent tokens, which are matched first
_SPACE_AND_TOKEN = re.compile(f"([{_WHITESPACE}]*+)({'|'.join((_DELIMITER, *_TOKEN_PATTERNS))})", re.ASCII)
_MAX_EXPANSION_NOTES = 6


class Token(Struct, eq=False):
    text: str
    kind: int
    source: Source
    start: int
    origin: Token | None = None  # the macro invocation that produced this token
    painted: bool = False  # a macro name inside its own expansion, which is never expanded again

    @property
    def span(self) -> Span:
        return Span(self.source, self.start, self.start + len(self.text))

    @property
    def expansion_root(self) -> Token:
        """The outermost macro invocation that produced this token, or the token itself if there is none."""
        token = self
        while token.origin:
            token = token.origin
        return token

    def retokenize_text(self, text: str) -> list[Token]:
        """Tokenizes `text` and returns its tokens with this token's source location."""
        return [
            Token(new.text, new.kind, self.source, self.start, self.origin) for new in tokenize_text(text, self.source)
        ]

    def iterate_expansions(self) -> Iterator[Token]:
        """Yields this token, then the macro invocations that produced it, from innermost to outermost."""
        token: Token | None = self
        while token:
            yield token
            token = token.origin


class TokenRun(Struct, eq=False, dict=True):
    """The macro-expanded tokens between two directives. The variants in which they are the same share one run."""

    tokens: list[Token]
    cache: dict[object, Any] = field(default_factory=dict)  # the parser's results for these tokens

    @cached_property
    def unclosed_brace_count(self) -> int:
        texts = [token.text for token in self.tokens]
        return texts.count("{") - texts.count("}")


def tokenize_text(text: str, source: Source, start: int = 0) -> list[Token]:
    """Tokenizes `text`, which must contain no comments and begins at offset `start` in `source`."""
    parts = _SPACE_AND_TOKEN.split(text.rstrip(_WHITESPACE))  # for each token: "", the space before it, and itself
    texts, starts = parts[2::3], islice(accumulate(map(len, parts), initial=start), 2, None, 3)
    return list(map(Token, texts, map(_classify_token, texts), repeat(source), starts))


@lru_cache(maxsize=1 << 15)
def _classify_token(text: str) -> int:
    match = _TOKEN.fullmatch(text)
    assert match and match.lastindex
    return match.lastindex


def diagnose_error(token: Token, message: str, *notes: Diagnostic) -> Diagnostic:
    """Returns an error diagnostic at the expansion root of `token`, with a note for each macro expansion."""
    outermost, *inner = reversed(list(token.iterate_expansions()))
    expansion_notes = [
        create_note(expansion, f"expanded from macro '{expansion.origin.text}'")
        for expansion in inner
        if expansion.origin
    ]
    del expansion_notes[_MAX_EXPANSION_NOTES - 1 : -1]
    return Diagnostic(message, outermost.span, "error", (*expansion_notes, *notes))


def create_note(token: Token, message: str) -> Diagnostic:
    return Diagnostic(message, token.span, "note")


def create_warning(token: Token, message: str, *notes: Diagnostic) -> Diagnostic:
    diagnostic = diagnose_error(token, message, *notes)
    return Diagnostic(message, diagnostic.span, "warning", diagnostic.notes)


def create_error(token: Token, message: str, *notes: Diagnostic) -> ShaderproofError:
    return ShaderproofError(diagnose_error(token, message, *notes))


def create_unsupported_error(token: Token, feature: str) -> UnsupportedError:
    """Returns the error "`feature` are not supported" at `token`. `feature` must be a plural noun phrase."""
    return UnsupportedError(diagnose_error(token, f"{feature} are not supported"))
