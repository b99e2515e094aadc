"""Locates the statements that differ between two revisions of a shader source."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from shaderproof.analysis.digests.parts import Part, Refactoring, split_parts
from shaderproof.analysis.digests.tokens import Token
from shaderproof.diagnostics import MAX_ASSET_BYTES, ShaderproofError, Source
from shaderproof.overlay import Overlay, activate_overlay

_CONDITION_KEYWORDS = ("if", "while")
_EFFECT_TOKENS = ("=", "+=", "-=", "*=", "/=", "return", "discard", "clip")
_KEYWORD_RANGE = 4  # an attribute such as [branch] may precede the keyword


class EditedStatement(NamedTuple):
    """The line numbers of a statement that only one revision has, and its function."""

    lines: range
    function_lines: range
    function_name: str
    is_conditional: bool  # whether it is a complete statement under an `#if` in its function
    token_offsets: Sequence[int]


class CodeEdit(NamedTuple):
    """The difference between two revisions of a shader, an include or a graph."""

    old_statements: Sequence[EditedStatement] = ()  # those that were deleted, and not replaced
    new_statements: Sequence[EditedStatement] = ()
    has_other_changes: bool = True  # to declarations, macros, properties, render state or nodes


class _Statement(NamedTuple):
    texts: tuple[str, ...]
    location: EditedStatement


def find_code_edit(old_path: Path, new_path: Path, overlay: Overlay) -> CodeEdit:
    try:
        new_parts = _read_parts(new_path)
        with activate_overlay(overlay):
            old_parts = _read_parts(old_path)
    except ShaderproofError:
        return CodeEdit()
    old_statements, new_statements, has_other_changes = list[EditedStatement](), list[EditedStatement](), False
    for name in sorted(old_parts.keys() | new_parts.keys()):
        old_part, new_part = old_parts.get(name), new_parts.get(name)
        if old_part and new_part and old_part.digest == new_part.digest:
            continue
        old, new = list(_split_statements(old_part)), list(_split_statements(new_part))
        matcher = SequenceMatcher(None, [item.texts for item in old], [item.texts for item in new], autojunk=False)
        opcodes = [opcode for opcode in matcher.get_opcodes() if opcode[0] != "equal"]
        has_other_changes |= not opcodes
        for _, old_start, old_end, new_start, new_end in opcodes:
            replaced_end = old_start + new_end - new_start
            old_statements += (item.location for item in old[replaced_end:old_end])
            new_statements += (item.location for item in new[new_start:new_end])
    return CodeEdit(old_statements, new_statements, has_other_changes)


def _read_parts(path: Path) -> Mapping[str, Part]:
    return split_parts(Source.read_file(path, max_bytes=MAX_ASSET_BYTES), Refactoring())


def _split_statements(part: Part | None) -> Iterator[_Statement]:
    """Yields the token sequences in the functions of `part` that end in `;`, a brace, a directive or a condition."""
    for function in part.functions if part else ():
        tokens, start, depth = function.definition.tokens, 0, 0
        directive_depth = 0
        function_lines = _get_lines(tokens)
        for index, token in enumerate(tokens):
            depth += (token.text == "(") - (token.text == ")")
            directive_depth += token.text.startswith("#if") - (token.text == "#endif")
            has_keyword = any(item.text in _CONDITION_KEYWORDS for item in tokens[start : start + _KEYWORD_RANGE])
            ends_condition = token.text == ")" and depth == 0 and has_keyword
            if token.text in (";", "{", "}", "else") or token.text.startswith("#") or ends_condition:
                statement, start = tokens[start : index + 1], index + 1
                has_effect = any(item.text in _EFFECT_TOKENS for item in statement) and statement[0].text != "static"
                is_conditional = directive_depth > 0 and depth == 0 and token.text == ";" and has_effect
                name = function.definition.name.text
                offsets = [item.start for item in statement]
                location = EditedStatement(_get_lines(statement), function_lines, name, is_conditional, offsets)
                yield _Statement(tuple(item.text for item in statement), location)


def _get_lines(tokens: Sequence[Token]) -> range:
    return range(tokens[0].span.line, tokens[-1].span.line + 1)
