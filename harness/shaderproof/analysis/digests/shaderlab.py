"""Normalizes the ShaderLab of a `.shader` file, and finds its programs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shaderproof.analysis.digests.ordering import sort_commands
from shaderproof.diagnostics import Source, Span
from shaderproof.frontend.shaderlab.lexer import Token, TokenKind, TokenStream

# The attributes that only lay out the material inspector.
_COSMETIC_ATTRIBUTES = frozenset(
    {"header", "space", "tooltip", "hideininspector", "noscaleoffset", "powerslider", "helpbox", "title"}
)


class ShaderLabOutline(NamedTuple):
    """The normalized tokens of a shader. `commands` has everything but the properties and the text of the programs."""

    properties: list[str]  # sorted, with one string for each property
    properties_span: Span | None
    commands: list[str]
    commands_span: Span
    programs: list[Span]  # the bodies of the program and include blocks


def outline_shaderlab(source: Source) -> ShaderLabOutline:
    """Returns the outline of `source`. Raises ShaderproofError for a lexical error."""
    tokens = TokenStream(source).all[:-1]
    properties, commands, programs = list[str](), list[str](), list[Span]()
    properties_span = subshader_span = None
    index = 0
    while index < len(tokens):
        token, index = tokens[index], index + 1
        keyword = token.text if token.kind is TokenKind.WORD else ""
        if keyword in ("properties", "tags") and index < len(tokens) and tokens[index].spelling == "{":
            end = _find_block_end(tokens, index)
            body, index = tokens[index + 1 : end], end + 1
            if keyword == "properties":
                properties += _normalize_properties(body)
                properties_span = properties_span or token.span
            else:
                commands += ["tags", " ".join(_normalize_tags(body))]
            continue
        if token.kind in (TokenKind.PROGRAM, TokenKind.INCLUDE):
            programs.append(token.body)
            commands.append(token.kind)
        elif keyword == "subshader":
            subshader_span = subshader_span or token.span
        commands.append(_normalize_token(token))
    commands_span = subshader_span or source.full_span
    return ShaderLabOutline(sorted(properties), properties_span, sort_commands(commands), commands_span, programs)


def _find_block_end(tokens: Sequence[Token], opening: int) -> int:
    depth = len(tokens[opening].scope)
    return next((index for index in range(opening, len(tokens)) if len(tokens[index].scope) < depth), len(tokens))


def _normalize_token(token: Token) -> str:
    if token.kind is TokenKind.NUMBER:
        return repr(float(token.text.rstrip("f")))
    if token.kind is TokenKind.BRACKETED:
        return f"[{''.join(token.text.split())}]"
    return f'"{token.text}"' if token.kind is TokenKind.STRING else token.text


def _normalize_tags(tokens: Sequence[Token]) -> list[str]:
    """Returns the tags in `tokens`, sorted by name. The order remains among tags with the same name."""
    texts = ["".join(token.text.lower().split()) for token in tokens]
    tags = [texts[index : index + 3] for index in range(0, len(texts), 3)]
    return ["".join(tag) for tag in sorted(tags, key=lambda tag: tag[0])]


def _normalize_properties(tokens: Sequence[Token]) -> Iterator[str]:
    """Yields each property in `tokens`, without its display name and its cosmetic attributes."""
    words: list[str] = []
    has_name = False
    for index, token in enumerate(tokens):
        following = [item.kind for item in tokens[index + 1 : index + 3]]
        is_name = token.kind is TokenKind.WORD and following == [TokenKind.SYMBOL, TokenKind.STRING]
        if has_name and (is_name or token.kind is TokenKind.BRACKETED):
            yield " ".join(words)
            words, has_name = [], False
        if is_name:
            words, has_name = [*sorted(words), token.spelling], True
        elif token.kind is TokenKind.BRACKETED:
            name, _, arguments = "".join(token.text.split()).partition("(")
            if name.lower() not in _COSMETIC_ATTRIBUTES:
                words.append(f"[{name.lower()}({arguments.removesuffix(')')})]")
        elif token.kind is TokenKind.STRING:
            words += [] if words[-1:] == ["("] else [token.text.lower()]
        elif token.text not in ("{", "}"):
            words.append(_normalize_token(token))
    if words:
        yield " ".join(words)
