"""Splits a shader, an include file or a graph into named parts, each with a digest."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from shaderproof.analysis.digests.hashing import combine_digests, hash_texts
from shaderproof.analysis.digests.local_names import MacroBodies, collect_macro_bodies, number_local_names
from shaderproof.analysis.digests.ordering import sort_declarations
from shaderproof.analysis.digests.outline import Definition, has_include_guard, list_struct_names, split_definitions
from shaderproof.analysis.digests.punctuation import (
    normalize_statements,
    remove_optional_semicolons,
    remove_redundant_parentheses,
)
from shaderproof.analysis.digests.record_keys import COMMANDS, DECLARATIONS, FUNCTIONS, NODES, PROPERTIES, SETTINGS
from shaderproof.analysis.digests.shaderlab import outline_shaderlab
from shaderproof.analysis.digests.tokens import Token, normalize_semantics, tokenize_span
from shaderproof.diagnostics import MAX_ASSET_BYTES, ShaderproofError, Source, Span
from shaderproof.unity.shaders.shader_files import GRAPH_SUFFIX, SUB_GRAPH_SUFFIX

if TYPE_CHECKING:
    from shaderproof.unity.shaders.codegen.shader_graph.model import Graph

GRAPH_SUFFIXES = (GRAPH_SUFFIX, SUB_GRAPH_SUFFIX)
MAX_FUNCTION_COUNT = 150  # above which the functions of a file are one part, to keep the baseline small
MAX_STRUCT_NAMES = 48  # above which the baseline lists none, and a renamed member is a change

_INCLUDE = re.compile(r'#include\w* "(?:.*[/\\])?(.+)"')


class Function(NamedTuple):
    """A function definition. `digest` omits its name, so that a renamed function can be recognized."""

    definition: Definition
    macros: MacroBodies
    context: Sequence[str]  # the enclosing conditions, and the macros that change after it
    digest: str


class Part(NamedTuple):
    """A part of a file. The definitions of one function name, in all passes and overloads, are one part."""

    digest: str
    span: Span
    functions: Sequence[Function] = ()
    graph: Graph | None = None  # of the part with its nodes
    struct_names: Sequence[str] = ()  # of the declarations

    @property
    def is_executable(self) -> bool:
        return bool(self.functions or self.graph)


class Refactoring(NamedTuple):
    """Changes to undo before the digests are computed."""

    renames: Mapping[str, str] = {}  # the previous name of each function
    includes: Mapping[str, Source] = {}  # the new include files to expand, by lowercase file name


def compute_file_digest(path: Path) -> str:
    """Returns the digest of the shader, include file or graph at `path`, without the files that it refers to."""
    return combine_parts(split_parts(Source.read_file(path, max_bytes=MAX_ASSET_BYTES), Refactoring()))


def is_function_name(part_name: str) -> bool:
    return part_name.isidentifier()


def combine_parts(parts: Mapping[str, Part]) -> str:
    return combine_digests({name: part.digest for name, part in parts.items()})


def split_parts(source: Source, refactoring: Refactoring) -> dict[str, Part]:
    """Returns the parts of `source` by name, with `refactoring` undone.

    A graph or a shader that cannot be read as one is split as HLSL.
    """
    suffix = Path(source.name).suffix.lower()
    with suppress(ShaderproofError, ValueError):
        if suffix in GRAPH_SUFFIXES:
            return _split_graph(source)
        if suffix == ".shader":
            return _split_shader(source, refactoring)
    return _split_programs([source.full_span], refactoring)


def _split_graph(source: Source) -> dict[str, Part]:
    from shaderproof.analysis.digests.graphs import compute_nodes_digest, compute_settings_digest
    from shaderproof.unity.shaders.codegen.shader_graph.reader import parse_graph

    graph = parse_graph(source)
    return {
        SETTINGS: Part(compute_settings_digest(graph), graph.targets[0].span if graph.targets else source.full_span),
        NODES: Part(compute_nodes_digest(graph), source.full_span, graph=graph),
    }


def _split_shader(source: Source, refactoring: Refactoring) -> dict[str, Part]:
    outline = outline_shaderlab(source)
    parts = {COMMANDS: Part(hash_texts(outline.commands), outline.commands_span)}
    if outline.properties_span and outline.properties:
        parts[PROPERTIES] = Part(hash_texts(outline.properties), outline.properties_span)
    return parts | _split_programs(outline.programs, refactoring)


def _split_programs(spans: Sequence[Span], refactoring: Refactoring) -> dict[str, Part]:
    programs = [_expand_includes(tokenize_span(span, refactoring.renames), refactoring, set()) for span in spans]
    macros = collect_macro_bodies(chain.from_iterable(programs))
    declarations: list[list[Token]] = []
    functions: dict[str, list[Function]] = {}
    digests: dict[tuple[str, ...], str] = {}  # generated shaders repeat their functions in each pass
    for tokens in programs:
        outline = split_definitions(tokens)
        if has_include_guard(tokens):  # whose name has no meaning
            outline.declarations[:2] = [token.replace_text("#guard") for token in outline.declarations[:2]]
        declarations.append(list(remove_optional_semicolons(normalize_semantics(outline.declarations))))
        last_indices = _index_macro_directives(outline.declarations)
        for definition in outline.definitions:
            texts = tuple(token.text for token in definition.tokens)
            if texts not in digests:
                normalized = normalize_definition(definition, macros)
                digests[texts] = hash_texts(token.text for token in normalized if token is not definition.name)
            context = [*definition.conditions, *_list_later_macros(definition, last_indices)]
            function = Function(definition, macros, context, hash_texts([digests[texts], *context]))
            functions.setdefault(definition.name.text, []).append(function)
    parts = {
        name: Part(combine_definitions(function.digest for function in group), group[0].definition.name.span, group)
        for name, group in functions.items()
    }
    if len(parts) > MAX_FUNCTION_COUNT:
        parts = {FUNCTIONS: Part(combine_parts(parts), next(iter(parts.values())).span)}
    if first := next(chain.from_iterable(declarations), None):
        words = [[token.text for token in tokens] for tokens in declarations]
        names = list_struct_names(list(chain.from_iterable(words)))
        digest = hash_texts(word for program in words for word in (*sort_declarations(program), ""))
        parts[DECLARATIONS] = Part(digest, first.span, struct_names=names if len(names) <= MAX_STRUCT_NAMES else ())
    return parts


def _expand_includes(tokens: list[Token], refactoring: Refactoring, expanded_names: set[str]) -> list[Token]:
    """Returns `tokens` with each include file of `refactoring` expanded once, without its include guard."""
    if not refactoring.includes:
        return tokens
    result = []
    for token in tokens:
        name = _get_included_name(token.text)
        if name not in refactoring.includes:
            result.append(token)
        elif name not in expanded_names:
            expanded_names.add(name)
            included = tokenize_span(refactoring.includes[name].full_span, refactoring.renames)
            included = included[2:-1] if has_include_guard(included) else included
            # Unity reads the pragmas of an include file only if the directive says so.
            if token.text.startswith("#include "):
                included = [item for item in included if not item.text.startswith("#pragma ")]
            result += _expand_includes(included, refactoring, expanded_names)
    return result


def _get_included_name(directive: str) -> str:
    """Returns the lowercase file name in the token `directive`, or an empty string if it is not an `#include`."""
    match = _INCLUDE.fullmatch(directive)
    return match[1].lower() if match else ""


def combine_definitions(digests: Iterable[str]) -> str:
    """Returns the digest of the definitions of one name. Identical copies in every pass equal one shared definition."""
    ordered = list(digests)
    return ordered[0] if len(set(ordered)) == 1 else hash_texts(ordered)


def _index_macro_directives(declarations: Sequence[Token]) -> dict[str, int]:
    """Returns the index in `declarations` of the last `#define` or `#undef` of each macro."""
    directives = (item for item in enumerate(declarations) if item[1].text.startswith(("#define ", "#undef ")))
    return {token.text.split(" ")[1]: index for index, token in directives}


def _list_later_macros(definition: Definition, last_indices: Mapping[str, int]) -> list[str]:
    """Returns the macros that `definition` mentions and that change after it, so that their order has a digest."""
    words = " ".join({token.text for token in definition.tokens}).split(" ")
    return sorted(name for name in last_indices.keys() & words if last_indices[name] >= definition.declaration_count)


def normalize_definition(definition: Definition, macros: MacroBodies) -> list[Token]:
    """Returns the tokens of `definition` with numbered local variables and canonical punctuation."""
    tokens = normalize_semantics(number_local_names(definition.tokens, macros))
    return remove_redundant_parentheses(normalize_statements(tokens), macros)
