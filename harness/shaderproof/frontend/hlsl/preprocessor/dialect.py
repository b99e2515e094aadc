"""HLSL dialects: token rewrites and relaxed declaration rules that a host, such as Unity, applies to user code."""

from __future__ import annotations

from functools import cached_property, lru_cache

from msgspec import Struct

from shaderproof.diagnostics import Source
from shaderproof.frontend.hlsl.library import LibraryRelease
from shaderproof.frontend.hlsl.preprocessor.segments import Segment
from shaderproof.frontend.hlsl.tokens import NAME, Token, tokenize_text


class Dialect(Struct, frozen=True, dict=True, cache_hash=True):
    """A host's deviations from standard HLSL.

    `rewrites` maps token sequences, each starting with an identifier, to their replacements in user code. A second
    declaration of a global variable in `redeclarable` is ignored. With `replaceable`, a user's global declaration may
    have the same name as a bundled declaration: bundled code still uses the bundled declaration, and a warning is
    reported. With `library`, user code has only the bundled names of that release, and may declare the others itself.
    """

    rewrites: tuple[tuple[str, str], ...] = ()
    redeclarable: frozenset[str] = frozenset()
    replaceable: bool = False
    library: LibraryRelease | None = None

    @cached_property
    def _rules_by_first_token(self) -> dict[str, list[tuple[list[str], str]]]:
        rules: dict[str, list[tuple[list[str], str]]] = {}
        for old, new in self.rewrites:
            pattern = [token.text for token in tokenize_text(old, Source("", old))]
            rules.setdefault(pattern[0], []).append((pattern, new))
        return rules

    def rewrite_segment(self, code: Segment) -> Segment:
        if code.source.bundled or not self.rewrites or self._rules_by_first_token.keys().isdisjoint(code.identifiers):
            return code
        return apply_rewrites(self, code)


@lru_cache(maxsize=1 << 13)
def apply_rewrites(dialect: Dialect, code: Segment) -> Segment:
    tokens, texts, index = code.tokens, [token.text for token in code.tokens], 0
    output: list[Token] = []
    while index < len(tokens):
        for pattern, new in dialect._rules_by_first_token.get(texts[index], ()):
            if texts[index : index + len(pattern)] == pattern:
                output += tokens[index].retokenize_text(new)
                index += len(pattern)
                break
        else:
            output.append(tokens[index])
            index += 1
    result = Segment(code.text, code.source, code.start)
    result.tokens, result.identifiers = output, frozenset(token.text for token in output if token.kind == NAME)
    return result
