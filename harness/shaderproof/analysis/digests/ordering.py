"""Sorts the global declarations and the ShaderLab commands whose order has no effect."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from shaderproof.analysis.digests.tokens import is_macro_name, is_name
from shaderproof.frontend.shaderlab.lexer import TokenKind

_POSITIONAL_PRAGMA = re.compile(r"#pragma (?:warning|pack_matrix|once|def)\b")
_KEYWORD_PRAGMA = re.compile(r"#pragma (?:multi_compile|shader_feature|dynamic_branch)")
_BLOCK_MACRO = re.compile(r"[A-Z_]+_(?:START|BEGIN|END)")
_MATERIAL_BUFFER = "UnityPerMaterial"  # Unity fills it by name, and the build compares its layouts

_SETTINGS = frozenset(
    {"tags", "name", "lod", "cull", "ztest", "zwrite", "zclip", "alphatomask", "conservative", "offset", "blend"}
    | {"blendop", "colormask", "stencil", "lighting", "separatespecular", "color", "colormaterial", "material"}
    | {"alphatest", "fog", "bindchannels", "settexture"}
)
_STENCIL_SETTINGS = frozenset(
    {"ref", "readmask", "writemask"}
    | {name + face for name in ("comp", "pass", "fail", "zfail") for face in ("", "front", "back")}
)
# The commands that no setting may cross, as each inherits only the settings that precede it.
_POSITIONAL_COMMANDS = frozenset(
    {"category", "subshader", "pass", "grabpass", "usepass", TokenKind.PROGRAM, TokenKind.INCLUDE}
)
_SORTABLE_COMMANDS = {
    "category": _SETTINGS,
    "subshader": _SETTINGS,
    "pass": _SETTINGS | {TokenKind.PROGRAM},
    "stencil": _STENCIL_SETTINGS,
}


class _Item(NamedTuple):
    """The token texts of a declaration or a command. Adjacent items of one `group` are sorted by `key`, stably."""

    texts: Sequence[str]
    group: str = ""
    key: str = ""


def _sort_items(items: Iterable[_Item]) -> list[str]:
    runs = (sorted(run, key=lambda item: item.key) for _, run in groupby(items, lambda item: item.group))
    return [text for item in chain.from_iterable(runs) for text in item.texts]


def sort_declarations(texts: Sequence[str]) -> list[str]:
    """Returns the token `texts` of a program's declarations, with each run of independent declarations sorted.

    Variables, structs and pragmas form one kind of run, and macro definitions another. The members of a struct keep
    their order, as do those of a constant buffer that a script may fill.
    """
    return _sort_items(_classify_declarations(texts))


def _classify_declarations(texts: Sequence[str]) -> Iterator[_Item]:
    has_fixed_layout = False
    for declaration in _split_declarations(texts):
        first = declaration[0]
        if first in ("CBUFFER_START", "CBUFFER_END"):
            has_fixed_layout = first == "CBUFFER_START" and _MATERIAL_BUFFER not in declaration
        if first.startswith("#define "):
            yield _Item(declaration, "macros", first.split(" ")[1])
        elif first.startswith("#pragma ") and not _POSITIONAL_PRAGMA.match(first):
            key = first if _KEYWORD_PRAGMA.match(first) else " ".join(first.split(" ")[:2])
            yield _Item(declaration, "declarations", key)
        elif has_fixed_layout or first[0] == "#" or any(map(_is_positional, declaration)):
            yield _Item(declaration)
        else:
            yield _Item(declaration, "declarations", " ".join(declaration))


def _is_positional(text: str) -> bool:
    return text.startswith(("#define", "#undef", "#include", "#pragma")) or bool(_BLOCK_MACRO.fullmatch(text))


def _split_declarations(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    """Yields each top-level declaration, macro invocation and directive of `texts`."""
    start = depth = 0
    for index, (text, following) in enumerate(zip(texts, [*texts[1:], "#"], strict=False)):
        depth = max(0, depth + (text in ("(", "{")) - (text in (")", "}")))
        is_invocation_end = is_macro_name(texts[start]) and (text == ")" or text == "CBUFFER_END")
        is_end = text == ";" or text[0] == "#" or ((text == "}" or is_invocation_end) and is_name(following))
        if depth == 0 and (is_end or following[0] == "#"):
            yield texts[start : index + 1]
            start = index + 1
    if start < len(texts):
        yield texts[start:]


def sort_commands(texts: Iterable[str]) -> list[str]:
    """Returns the normalized ShaderLab `texts`, with each run of settings sorted by name."""
    blocks: list[tuple[frozenset[str], list[list[str]]]] = [(frozenset(), [[""]])]  # sortable names, and commands

    def close_block() -> None:
        names, commands = blocks.pop()
        items = (
            _Item(command, "settings", command[0]) if command[0] in names else _Item(command) for command in commands
        )
        blocks[-1][1][-1] += _sort_items(items)

    for text in texts:
        names, commands = blocks[-1]
        if text == "{":
            blocks.append((_SORTABLE_COMMANDS.get(commands[-1][0], frozenset()), [[text]]))
        elif text == "}" and len(blocks) > 1:
            commands.append([text])
            close_block()
        elif text in names or text in _POSITIONAL_COMMANDS:
            commands.append([text])
        else:
            commands[-1].append(text)
    while len(blocks) > 1:
        close_block()
    return list(chain.from_iterable(blocks[0][1]))[1:]
