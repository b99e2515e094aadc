"""A cursor over a token list, with error recovery and syntax errors that name their likely cause."""

from __future__ import annotations

import unicodedata

from shaderproof.diagnostics import Diagnostic, ShaderproofError
from shaderproof.frontend.hlsl import limits
from shaderproof.frontend.hlsl.tokens import END, INVALID, NAME, Token, create_error, diagnose_error

_LOOKAHEAD = 4
_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_CURLY_QUOTES = "\u2018\u2019\u201c\u201d"


def describe_invalid_character(character: str) -> str:
    if character in _CURLY_QUOTES:
        return f'curly quote {character} instead of a straight one; replace it with "'
    if character == '"':
        return "this string has no closing quote"
    if character == "\ufffd":
        return "this is not UTF-8 text; save the file as UTF-8"
    if character.isascii() and character.isprintable():
        return f"unexpected character '{character}'"
    name = unicodedata.name(character, "no name").lower()
    normalized = unicodedata.normalize("NFKC", character)
    hint = f"; replace it with '{normalized}'" if normalized != character and normalized.isascii() else ""
    return f"unexpected character U+{ord(character):04X} ({name}) outside a comment{hint}"


class TokenStream:
    def __init__(self, tokens: list[Token]) -> None:
        last = tokens[-1]
        self.tokens = tokens + [Token("", END, last.source, last.start + len(last.text), last.origin)] * _LOOKAHEAD
        self.texts = [token.text for token in self.tokens]
        self.position = 0
        self.depth = 0
        self.errors: list[Diagnostic] = []

    def consume_token(self) -> Token:
        token = self.tokens[self.position]
        self.position += token.kind != END
        return token

    def accept_token(self, text: str) -> bool:
        if self.texts[self.position] != text:
            return False
        self.position += 1
        return True

    def expect_token(self, text: str, context: str = "") -> None:
        if self.texts[self.position] != text:
            raise self.create_syntax_error(f"'{text}' {context}".strip(), after=text == ";")
        self.position += 1

    def expect_name(self, description: str = "a name") -> Token:
        if (token := self.tokens[self.position]).kind != NAME:
            raise self.create_syntax_error(description)
        self.position += 1
        return token

    def create_syntax_error(self, description: str, *, after: bool = False) -> ShaderproofError:
        """Returns an "expected `description`" error at the current token.

        With `after`, the error is located at the end of the previous token, which may be on an earlier line.
        """
        token = self.tokens[self.position]
        if token.kind == INVALID:
            return create_error(token, describe_invalid_character(token.text[0]))
        if after and self.position and not (last := self.tokens[self.position - 1]).origin:
            return create_error(Token("", END, last.source, last.span.end), f"expected {description}")
        return create_error(
            token, f"expected {description}" + (f", found '{token.text}'" if token.text else " before the end")
        )

    def increase_depth(self) -> None:
        """Increments `depth` and checks the nesting limit. The caller must decrement `depth` afterward."""
        self.depth += 1
        if self.depth > limits.MAX_NESTING:
            raise limits.create_nesting_error(self.tokens[self.position])

    def skip_brackets(self) -> None:
        """Advances the cursor from an opening bracket to the token after the matching closing bracket."""
        opening, texts = self.tokens[self.position], self.texts
        closing, index, unclosed = _CLOSING_BRACKETS[opening.text], self.position + 1, 1
        while unclosed:
            try:
                end = texts.index(closing, index)
            except ValueError:
                self.position = len(texts) - _LOOKAHEAD
                raise create_error(opening, f"this '{opening.text}' is never closed") from None
            unclosed += texts[index:end].count(opening.text) - 1
            index = end + 1
        self.position = index

    def recover_from_error(self, exception: ShaderproofError, start: int, depth: int) -> None:
        """Records `exception` and skips the statement or declaration that begins at token index `start`."""
        if isinstance(exception, limits.LimitError):
            raise exception
        self.depth = depth
        if (dashes := self._find_dash_comment(start)) is not None:
            self.errors.append(diagnose_error(self.tokens[dashes], "'--' does not start a comment in HLSL; use '//'"))
            self._skip_line(dashes)
        else:
            self.errors += exception.diagnostics
            self._skip_statement(start)
        if len(self.errors) >= limits.MAX_ERRORS:
            raise limits.ErrorCountError(*self.errors)

    def _find_dash_comment(self, start: int) -> int | None:
        """Returns the index of a `--` token that was probably intended as a comment, or None.

        The search runs from token index `start` to the cursor. The `--` must be at `start` or follow `,` or `(`. It
        must also be the token that failed to parse, precede whitespace, or share its line with a name or invalid token
        that failed to parse.
        """
        error_token = self.tokens[self.position]
        for index in range(start, self.position + 1):
            if self.texts[index] == "--" and (index == start or self.texts[index - 1] in (",", "(")):
                dashes = self.tokens[index].span
                is_comment_text = error_token.kind in (NAME, INVALID) and error_token.span.line == dashes.line
                if is_comment_text or index == self.position or self.tokens[index + 1].start > dashes.end:
                    return index
        return None

    def _skip_line(self, start: int) -> None:
        first = self.tokens[start].expansion_root
        end = first.start + len(first.span.line_text) - first.span.column
        self.position = start + 1
        while (token := self.tokens[self.position]).kind != END and first.start <= token.expansion_root.start <= end:
            self.position += 1

    def _skip_statement(self, start: int) -> None:
        error_index, self.position, braces, parentheses = self.position, start, 0, 0
        while text := self.texts[self.position]:
            if text == "}" and not braces and self.position > start:
                return
            braces += (text == "{") - (text == "}")
            parentheses += (text == "(") - (text == ")")
            self.position += 1
            in_loop_header = self.texts[start] == "for" and parentheses > 0
            is_terminator = text == "}" or (text == ";" and not in_loop_header)
            if is_terminator and braces <= 0 and self.position > error_index and self.texts[self.position] != "else":
                return
