"""Finds the functions and macros that may write an argument, from the source text alone."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain

from shaderproof.frontend.shaderlab.lexer import COMMENT
from shaderproof.unity.dependencies import DATA_DIRECTORY

_INTRINSICS = frozenset({"frexp", "modf"})  # the others with an output parameter return no value
_FUNCTION = re.compile(r"\b(\w++)\s*+\((?:[^(){};]|\([^()]*+\))*?\b(?:in)?out\s")
_MACRO = re.compile(r"#\s*define\s+(\w+)\([^()]*\)((?:\\\s*\n|.)*)")
_ASSIGNMENT = re.compile(r"(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--")


def find_argument_writers(texts: Iterable[str]) -> frozenset[str]:
    """Returns the names that may write an argument, of the source `texts`, the include library and the intrinsics."""
    parsed = list(map(_parse_source, texts))
    functions = _find_library_functions().union(*(names for names, _ in parsed))
    macros = chain.from_iterable(macros for _, macros in parsed)
    return functions.union(
        name for name, body in macros if _ASSIGNMENT.search(body) or not functions.isdisjoint(re.findall(r"\w+", body))
    )


@lru_cache(256)
def _parse_source(text: str) -> tuple[list[str], list[tuple[str, str]]]:
    """Returns the functions in `text` that have an output parameter, and the name and body of each macro."""
    code = re.sub(COMMENT, " ", text)
    return _FUNCTION.findall(code), _MACRO.findall(code)


@cache
def _find_library_functions() -> frozenset[str]:
    files = (file for suffix in ("cginc", "hlsl") for file in (DATA_DIRECTORY / "include").rglob(f"*.{suffix}"))
    texts = (text for file in files if "out " in (text := file.read_text("utf-8")))
    return _INTRINSICS.union(*(_FUNCTION.findall(re.sub(COMMENT, " ", text)) for text in texts))
