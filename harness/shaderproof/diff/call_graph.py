"""Finds the functions that a shader may call, from the names in its text. No macro is expanded."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from shaderproof.analysis.digests.parts import GRAPH_SUFFIXES, Refactoring, split_parts
from shaderproof.analysis.digests.tokens import Token, tokenize_span
from shaderproof.diagnostics import MAX_ASSET_BYTES, ShaderproofError, Source
from shaderproof.unity.dependencies import cache_with_dependencies, record_file_dependency

_NAME = re.compile(r"[A-Za-z_]\w*")
# Generated code calls a surface shader's lighting model and a graph's custom function by a longer name.
_GENERATED_AFFIXES = re.compile(r"^Lighting|_(?:float|half|GI|Deferred|PrePass)$")


class _Mentions(NamedTuple):
    outside_functions: set[str]
    by_function: dict[str, set[str]]


def find_used_names(sources: Iterable[Path]) -> set[str]:
    """Returns the names that `sources` mention outside of functions, or in a function with one of those names."""
    files = list(map(_read_mentions, sources))
    functions = defaultdict[str, list[str]](list)  # by each name that refers to them
    for name in {name for file in files for name in file.by_function}:
        for alias in {name, _GENERATED_AFFIXES.sub("", name)}:
            functions[alias].append(name)
    names = set[str]().union(*(file.outside_functions for file in files))
    pending = list(names)
    while pending:
        for function in functions.pop(pending.pop(), ()):
            new_names = {function}.union(*(file.by_function.get(function, ()) for file in files)) - names
            names |= new_names
            pending += new_names
    return names


@cache_with_dependencies(256)
def _read_mentions(path: Path) -> _Mentions:
    record_file_dependency(path)
    with suppress(ShaderproofError):  # the file is absent on this side
        source = Source.read_file(path, max_bytes=MAX_ASSET_BYTES)
        if path.suffix.lower() in GRAPH_SUFFIXES:
            return _Mentions(set(_NAME.findall(source.text.replace("\\n", " "))), {})
        function_tokens = {
            name: [token for function in part.functions for token in function.definition.tokens]
            for name, part in split_parts(source, Refactoring()).items()
            if part.functions
        }
        offsets = {token.start for tokens in function_tokens.values() for token in tokens}
        other_tokens = (token for token in tokenize_span(source.full_span, {}) if token.start not in offsets)
        by_function = {name: _collect_names(tokens) for name, tokens in function_tokens.items()}
        return _Mentions(_collect_names(other_tokens), by_function)
    return _Mentions(set(), {})


def _collect_names(tokens: Iterable[Token]) -> set[str]:
    return set(_NAME.findall(" ".join({token.text for token in tokens})))
