"""The ShaderLab lexer. A whole program block is one token, as is any text in square brackets."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import StrEnum
from itertools import islice, pairwise
from typing import NoReturn

from msgspec import Struct

from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source, Span, format_suggestion
from shaderproof.frontend.shaderlab.model import PropertyReference

MAX_DEPTH = 32
MAX_TOKENS = 500_000  # a program block counts as one token
_MAX_LEXICAL_ERRORS = 1000
COMMENT = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"


class TokenKind(StrEnum):
    WORD = "word"
    NUMBER = "number"
    STRING = "string"
    BRACKETED = "bracketed"
    SYMBOL = "symbol"
    PROGRAM = "program"
    INCLUDE = "include"
    END = "end"


class Token(Struct, frozen=True):
    """A ShaderLab token.

    `text` is in lower case for a word, and is the language for a program or include block. `body` is the span between
    the keywords of such a block, and equals `span` for other tokens.
    """

    kind: TokenKind
    text: str
    span: Span
    body: Span
    scope: tuple[int, ...]  # the source offset of each enclosing '{'

    @property
    def spelling(self) -> str:
        return self.span.source.text[self.span.start : self.span.end]


_TOKEN = re.compile(
    rf"""(?:[\s\ufeff]++|{COMMENT}|\#(?:warning|line)\b[^\n]*)*+  # old editors wrote these into the file
    (?: (?P<symbol>[*{{}}(),=:]|\+-?|-(?!-))
    | (?P<block>(?P<language>CG|HLSL|GLSL)(?P<role>PROGRAM|INCLUDE)\b)
    | (?P<number>(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]++)?f?(?!\w))
    | (?P<word>\w+)
    | (?P<string>"[^"]*")
    | (?P<bracketed>\[(?:[^][(]++|\((?:[^()\n]|\([^()\n]*+\)){{0,4096}}+\)|[^][])*+\])
    | (?P<curly>[\u201c\u201d\u201e][^\n"\u201c\u201d]*["\u201c\u201d]?)
    | (?P<dashes>--[^\n]*)
    | (?P<invalid>.))""",
    re.VERBOSE | re.IGNORECASE,
)
_TOKEN_KINDS = {kind.value: kind for kind in TokenKind}
_KEYWORD_KINDS = (TokenKind.WORD, TokenKind.SYMBOL)
_END_KEYWORD = r"\b(?i:END(?:CG|HLSL|GLSL))\b"
_BLOCK_BODY = re.compile(rf'(?:[^/"Ee]++|{COMMENT}|"[^"\n]*"|(?!{_END_KEYWORD}).)*+(?P<end>{_END_KEYWORD})')
_LEXICAL_ERRORS = {
    "curly": 'curly quotes, as a word processor or a web page makes them, do not delimit a string; write "',
    "dashes": "'--' does not start a comment in ShaderLab; write '//'",
    '"': "this string has no closing quote",
    "[": "this '[' has no matching ']'",
    ";": "unexpected ';'; ShaderLab's commands do not end with one",
    "\ufffd": "this is not UTF-8 text; save the file as UTF-8",
    "#": "unexpected '#'; directives belong between CGPROGRAM and ENDCG",
}


def _tokenize_source(source: Source, errors: list[Diagnostic]) -> Iterator[Token]:
    """Yields the tokens of `source` and appends lexical errors to `errors`."""
    text, position = source.text, 0
    scope: tuple[int, ...] = ()
    reported = set[str]()  # each kind of lexical error is reported once
    error_count = 0
    while match := _TOKEN.match(text, position):
        group, position = str(match.lastgroup), match.end()
        spelling, span = match[group], Span(source, match.start(group), position)
        if group in ("curly", "dashes", "invalid"):
            message = _LEXICAL_ERRORS.get(group) or _LEXICAL_ERRORS.get(spelling, f"unexpected character {spelling!r}")
            if group not in reported:
                reported.add(group)
                errors.append(Diagnostic(message, span))
            error_count += 1
            if spelling in '"[' or error_count >= _MAX_LEXICAL_ERRORS:  # the rest of the file cannot be tokenized
                return
        elif group == "block":
            language = match["language"].upper()
            if not (body := _BLOCK_BODY.match(text, position)):
                errors.append(Diagnostic(f"{spelling} has no matching END{language}", span))
                return
            body_span, position = Span(source, position, body.start("end")), body.end()
            yield Token(TokenKind(match["role"].lower()), language, span, body_span, scope)
        elif group in ("string", "bracketed"):
            yield Token(_TOKEN_KINDS[group], spelling[1:-1], span, span, scope)
        else:
            scope = (*scope, span.start) if spelling == "{" else scope[:-1] if spelling == "}" else scope
            if len(scope) > MAX_DEPTH:
                errors.append(Diagnostic(f"blocks are nested more than {MAX_DEPTH} deep", span))
                return
            yield Token(_TOKEN_KINDS[group], spelling.lower(), span, span, scope)
    end_of_file = Span(source, len(text.rstrip()), len(text.rstrip()))
    yield Token(TokenKind.END, "", end_of_file, end_of_file, scope)


def scan_shader_name(source: Source) -> str | None:
    """Returns the name that `source` declares, if any. Tokenization stops at the name, and errors are ignored."""
    for keyword, name in pairwise(islice(_tokenize_source(source, []), MAX_TOKENS)):
        if keyword.kind is TokenKind.WORD and keyword.text == "shader":
            return name.text if name.kind is TokenKind.STRING else name.spelling
    return None


class TokenStream:
    """A cursor over the tokens of a file, with the parsing primitives that all commands share."""

    def __init__(self, source: Source) -> None:
        errors: list[Diagnostic] = []
        self.all = list(islice(_tokenize_source(source, errors), MAX_TOKENS + 1))
        if len(self.all) > MAX_TOKENS:
            errors.append(Diagnostic(f"a shader may have at most {MAX_TOKENS:,} tokens", self.all[-1].span))
        if errors:
            raise ShaderproofError(*errors)
        self._remaining = iter(self.all)
        self.current_token = next(self._remaining)

    def consume_token(self) -> Token:
        token = self.current_token
        self.current_token = next(self._remaining, token)
        return token

    def is_at(self, *texts: str) -> bool:
        return self.current_token.text in texts and self.current_token.kind in _KEYWORD_KINDS

    def accept_token(self, *texts: str) -> Token | None:
        return self.consume_token() if self.is_at(*texts) else None

    def expect_token(self, text: str) -> Token:
        return self.accept_token(text.lower()) or self.raise_syntax_error(f"'{text}'")

    def expect_kind(self, kind: TokenKind, expected: str) -> Token:
        return self.consume_token() if self.current_token.kind is kind else self.raise_syntax_error(expected)

    def raise_syntax_error(self, expected: str, candidates: Iterable[str] = ()) -> NoReturn:
        """Raises an "expected `expected`" error at the current token, suggesting the closest of `candidates`."""
        token = self.current_token
        actual = "the end of the file" if token.kind is TokenKind.END else f"'{token.spelling[:40]}'"
        hint = format_suggestion(token.text, candidates) if token.kind is TokenKind.WORD else ""
        raise ShaderproofError(Diagnostic(f"expected {expected}, found {actual}{hint}", token.span))

    def iterate_block(self) -> Iterator[Token]:
        """Parses `'{' item* '}'`, yielding the first token of each item. The caller must consume the item."""
        opening = self.expect_token("{")
        while not self.accept_token("}"):
            if self.current_token.kind is TokenKind.END:
                raise ShaderproofError(Diagnostic("this '{' has no matching '}'", opening.span))
            yield self.current_token

    def parse_choice[T](self, choices: Mapping[str, T], expected: str) -> T:
        """Parses one key of `choices`, in any letter case, and returns its value."""
        text = self.current_token.text
        keyword = next((keyword for keyword in choices if keyword.lower() == text and self.accept_token(text)), None)
        return choices[keyword or self.raise_syntax_error(expected, choices)]

    def parse_string(self) -> str:
        """Parses a quoted string or one unquoted identifier, and returns its text without quotes."""
        if self.current_token.kind is TokenKind.WORD:
            return self.consume_token().spelling
        return self.expect_kind(TokenKind.STRING, "a quoted string").text

    def parse_number(self) -> float:
        sign = self.accept_token("-", "+")
        value = float(self.expect_kind(TokenKind.NUMBER, "a number").text.rstrip("f"))
        return -value if sign and sign.text == "-" else value

    def parse_vector[T](
        self, parse_component: Callable[[TokenStream], T]
    ) -> tuple[T | float, T | float, T | float, T | float]:
        """Parses a vector literal with `parse_component`, and returns four components. The fourth defaults to 1.

        '(' number ',' number ',' number [',' number] ')'
        """
        opening = self.expect_token("(")
        components: list[T | float] = [parse_component(self)]
        while self.accept_token(","):
            components.append(parse_component(self))
        self.expect_token(")")
        if len(components) not in (3, 4):
            raise ShaderproofError(Diagnostic(f"expected 3 or 4 numbers, found {len(components)}", opening.span))
        x, y, z, w = [*components, 1.0][:4]
        return x, y, z, w

    def parse_reference(self) -> PropertyReference | None:
        """Parses a property reference such as `[_Name]`, or returns None if the next token is not a reference."""
        if self.current_token.kind is not TokenKind.BRACKETED:
            return None
        token = self.consume_token()
        return PropertyReference(token.text.strip(), token.span)
