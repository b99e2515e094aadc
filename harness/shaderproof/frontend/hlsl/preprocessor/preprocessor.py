"""Executes preprocessor directives and caches the expansion of each file.

An expansion is cached as a `TranslationUnit`, with the macros that it consulted and the files that it included. Any
shader in which those macros and files are unchanged reuses the unit and its parsed declarations.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, islice

from msgspec import Struct, field

from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source, Span, format_suggestion
from shaderproof.frontend.hlsl import limits
from shaderproof.frontend.hlsl.preprocessor import conditions
from shaderproof.frontend.hlsl.preprocessor.dialect import Dialect, apply_rewrites
from shaderproof.frontend.hlsl.preprocessor.includes import IncludeRequest, IncludeResolver, IncludeSearch
from shaderproof.frontend.hlsl.preprocessor.macros import (
    PREDEFINED,
    PREDEFINED_SOURCE_NAME,
    Macro,
    MacroExpander,
    create_unclosed_arguments_error,
)
from shaderproof.frontend.hlsl.preprocessor.segments import CONDITIONAL_KEYWORDS, Directive, Segment, split_segments
from shaderproof.frontend.hlsl.tokens import NAME, Token, TokenRun, create_error, create_note, create_warning

_MAX_CACHED_VARIANTS = 32
_NO_NAMES: frozenset[str] = frozenset()
_MACRO_NAME = re.compile(r"\s*([A-Za-z_]\w*)", re.ASCII)


class TranslationUnit(Struct, eq=False, weakref=True):
    """The preprocessed tokens of a program or an included file."""

    parts: list[TokenRun | TranslationUnit] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    # The direct and indirect includes, each with the operand of its directive.
    included: dict[IncludeRequest, tuple[Source, Token]] = field(default_factory=dict)
    consulted: list[set[str]] = field(default_factory=list)  # its own names, and those of each include
    assumed_macros: dict[str, Macro] = field(default_factory=dict)  # the consulted names that were already defined
    defined_macros: dict[str, Macro] = field(default_factory=dict)
    undefined_names: set[str] = field(default_factory=set)  # once it is complete, those that it leaves undefined
    token_cost: int = 0  # the token count charged toward MAX_TOKENS
    conditions: list[tuple[Directive, bool]] = field(default_factory=list)  # the evaluated ones in user code

    def find_consulted_macros(self, macros: dict[str, Macro]) -> set[str]:
        return set[str]().union(*(macros.keys() & names for names in self.consulted))

    def iterate_conditions(self) -> Iterator[tuple[Directive, bool]]:
        """Yields each evaluated conditional directive in user code, including that of included files, and its value."""
        yield from self.conditions
        for part in self.parts:
            if isinstance(part, TranslationUnit):
                yield from part.iterate_conditions()

    def iterate_runs(self) -> Iterator[TokenRun]:
        for part in self.parts:
            yield from part.iterate_runs() if isinstance(part, TranslationUnit) else (part,)

    def iterate_tokens(self) -> Iterator[Token]:
        return (token for run in self.iterate_runs() for token in run.tokens)

    def add_include_chain(self, diagnostic: Diagnostic) -> Diagnostic:
        """Returns `diagnostic` with a note for each `#include` in user code in the include chain of its file."""
        sites = dict(reversed(self.included.values()))
        notes, source = [], diagnostic.span and diagnostic.span.source
        while source and (site := sites.pop(source, None)):
            source = site.source
            if not source.bundled:
                notes.append(create_note(site, "in the file included here"))
        return Diagnostic(diagnostic.message, diagnostic.span, diagnostic.severity, (*diagnostic.notes, *notes))


class _Conditional(Struct):
    opening: Token
    taken: bool  # an earlier branch was taken, or the enclosing branch is inactive
    is_active: bool = False
    has_else: bool = False


def preprocess_source(
    spans: Sequence[Span], defines: Mapping[str, str], search: IncludeSearch | IncludeResolver, dialect: Dialect
) -> tuple[TranslationUnit, dict[str, Macro]]:
    """Preprocesses `spans` and returns the translation unit and the macros that are defined at its end.

    With a resolver as `search`, the variants of a program read each included file only once.
    """
    resolver = search if isinstance(search, IncludeResolver) else IncludeResolver(search, spans)
    preprocessor = Preprocessor(defines, resolver, dialect)
    try:
        return preprocessor.get_unit(tuple(spans)), preprocessor.macros
    except ShaderproofError as exception:
        included = {
            request: inclusion for unit in preprocessor.open_units for request, inclusion in unit.included.items()
        }
        raise type(exception)(
            *map(TranslationUnit(included=included).add_include_chain, exception.diagnostics)
        ) from None


@lru_cache(maxsize=4096)
def create_predefined_macro(name: str, value: str) -> Macro:
    source = Source(PREDEFINED_SOURCE_NAME, f"{name} {value}", bundled=True)
    return Macro(Segment(source.text, source, 0))


@lru_cache(maxsize=1 << 14)
def intern_macro(definition: Segment) -> Macro:
    return Macro(definition)


@cache
def _intern_dialect(dialect: Dialect) -> Dialect:
    """Returns the first dialect that was equal to `dialect`, so that expansions can compare theirs by identity."""
    return dialect


@lru_cache(maxsize=256)
def _get_cached_variants(_spans: tuple[Span, ...], _dialect: Dialect) -> deque[TranslationUnit]:
    return deque(maxlen=_MAX_CACHED_VARIANTS)


def clear_token_caches() -> None:
    """Releases the tokens of every file that was preprocessed."""
    for function in (split_segments, apply_rewrites, _get_cached_variants):
        function.cache_clear()


class Preprocessor:
    """The state of one program's preprocessing, starting with the predefined macros `defines`."""

    def __init__(self, defines: Mapping[str, str], resolver: IncludeResolver, dialect: Dialect) -> None:
        self.open_units: list[TranslationUnit] = []
        self.macros = {
            name: create_predefined_macro(name, value)
            for name, value in (*defines.items(), *((name, "") for name in PREDEFINED))
        }
        self._expander = MacroExpander(self.macros, dialect.library.absent_macros if dialect.library else _NO_NAMES)
        self._resolver = resolver
        self._dialect = _intern_dialect(dialect)

    def get_unit(self, spans: tuple[Span, ...]) -> TranslationUnit:
        variants = _get_cached_variants(spans, self._dialect)
        for unit in tuple(variants):
            if self._is_reusable(unit):
                self._expander.token_budget -= unit.token_cost
                self.macros.update(unit.defined_macros)
                for name in unit.undefined_names:
                    self.macros.pop(name, None)
                return unit
        variants.appendleft(unit := self._build_unit(spans))
        return unit

    def _is_reusable(self, unit: TranslationUnit) -> bool:
        return (
            unit.assumed_macros.items() <= self.macros.items()
            and len(unit.find_consulted_macros(self.macros)) == len(unit.assumed_macros)
            and all(self._resolver.resolve_include(request) is source for request, (source, _) in unit.included.items())
        )

    def _build_unit(self, spans: tuple[Span, ...]) -> TranslationUnit:
        unit, expander, initial_macros = TranslationUnit(), self._expander, self.macros.copy()
        self.open_units.append(unit)
        outer_consulted, expander.consulted, budget = expander.consulted, set(), expander.token_budget
        unit.consulted.append(expander.consulted)
        conditionals: list[_Conditional] = []
        is_active, segments = True, chain.from_iterable(map(split_segments, spans))
        for segment in segments:
            expander.token_budget -= 1  # directives also count toward MAX_TOKENS
            if type(segment) is not Directive:
                if is_active:
                    self._process_code(segment, unit)
            elif segment.keyword.text in CONDITIONAL_KEYWORDS:
                self._process_conditional(segment, conditionals, is_active)
                is_active = not conditionals or conditionals[-1].is_active
                if not is_active and (length := segment.branch_length):
                    next(islice(segments, length, length), None)  # skips the branch
                    expander.token_budget -= length
            elif is_active:
                self._process_directive(segment, unit)
        if conditionals:
            raise create_error(conditionals[-1].opening, f"this #{conditionals[-1].opening.text} has no #endif")
        if expander.pending_invocation:
            raise create_unclosed_arguments_error(expander.pending_invocation[0])
        expander.consulted = outer_consulted
        if len(self.open_units) > 1 and len(unit.consulted) > 1:  # an include is tested against far more macros
            unit.consulted = [set[str]().union(*unit.consulted)]
        unit.assumed_macros = {name: initial_macros[name] for name in unit.find_consulted_macros(initial_macros)}
        unit.undefined_names = unit.undefined_names.difference(self.macros)
        unit.token_cost = budget - expander.token_budget
        return self.open_units.pop()

    def _process_code(self, code: Segment, unit: TranslationUnit) -> None:
        expander = self._expander
        context = expander.private_names if code.source.bundled else self._dialect  # the library is never rewritten
        run = expander.memoize_expansion(code, context, self._expand_code)
        if run.tokens:
            expander.charge_budget(len(run.tokens), run.tokens[0])
            unit.parts.append(run)

    def _expand_code(self, code: Segment) -> TokenRun:
        return self._expander.expand_segment(self._dialect.rewrite_segment(code))

    def _process_conditional(self, directive: Directive, conditionals: list[_Conditional], is_active: bool) -> None:
        keyword = directive.keyword
        if keyword.text.startswith("if"):
            conditionals.append(_Conditional(keyword, taken=not is_active))
        elif not conditionals:
            raise create_error(keyword, f"#{keyword.text} without #if")
        current = conditionals[-1]
        if keyword.text == "endif":
            conditionals.pop()
            return
        if current.has_else:
            raise create_error(
                keyword, f"#{keyword.text} after #else", create_note(current.opening, "the conditional starts here")
            )
        current.has_else = keyword.text == "else"
        current.is_active = not current.taken and (current.has_else or self._evaluate_condition(directive))
        if not (current.taken or current.has_else or directive.source.bundled):
            self.open_units[-1].conditions.append((directive, current.is_active))
        current.taken |= current.is_active

    def _evaluate_condition(self, directive: Directive) -> bool:
        keyword, expander = directive.keyword, self._expander
        if keyword.text in ("if", "elif"):
            return expander.memoize_expansion(directive, expander.private_names, self._evaluate_expression)
        return expander.is_defined(parse_macro_name(directive), directive.source) == (keyword.text == "ifdef")

    def _evaluate_expression(self, directive: Directive) -> bool:
        tokens = self._expander.expand_directive(directive, is_condition=True)
        return conditions.evaluate_condition(tokens, directive.keyword)

    def _process_directive(self, directive: Directive, unit: TranslationUnit) -> None:
        keyword = directive.keyword
        match keyword.text:
            case "define":
                self._process_define(directive, unit)
            case "undef":
                self.macros.pop(name := parse_macro_name(directive), None)
                unit.undefined_names.add(name)
            case "include" | "include_with_pragmas":
                self._process_include(directive, unit)
            case "pragma":
                if directive.text.split() == ["once"]:
                    guard_name = _get_once_guard_name(directive.source)
                    self.macros[guard_name] = unit.defined_macros[guard_name] = intern_macro(directive)
            case "error":
                raise create_error(keyword, f"#error {' '.join(directive.text.split())}")
            case "warning":
                unit.warnings.append(create_warning(keyword, f"#warning {' '.join(directive.text.split())}"))
            case "line" | "":
                pass  # diagnostics report physical source locations
            case "define_for_platform_compiler":
                parse_macro_name(directive)  # the program itself cannot use the macro
            case unknown:
                known_directives = (
                    "define",
                    "undef",
                    "include",
                    "pragma",
                    "error",
                    "if",
                    "ifdef",
                    "ifndef",
                    "elif",
                    "else",
                    "endif",
                )
                raise create_error(
                    keyword, f"unknown directive '#{unknown}'{format_suggestion(unknown, known_directives)}"
                )

    def _process_define(self, directive: Directive, unit: TranslationUnit) -> None:
        name, new = parse_macro_name(directive), intern_macro(self._dialect.rewrite_segment(directive))
        expander, source = self._expander, directive.source
        if source.bundled:
            if name in expander.private_names and expander.is_defined(name, source) and not expander.is_private(name):
                return  # in this version, only the program defines the macro
        elif expander.is_defined(name, source) and (old := self.macros[name]).spelling != new.spelling:
            earlier = create_note(old.name, "the earlier definition is here")
            unit.warnings.append(create_warning(new.name, f"macro '{name}' is redefined", earlier))
        self.macros[name] = unit.defined_macros[name] = new

    def _report_missing_include(self, operand: Token) -> None:
        raise self._resolver.create_not_found_error(operand)

    def _process_include(self, directive: Directive, unit: TranslationUnit) -> None:
        operand = directive.operand
        if _MACRO_NAME.match(directive.text):
            name = self._expander.join_tokens(self._expander.expand_directive(directive, is_condition=False), operand)
            operand = Token(name, NAME, operand.source, operand.start)
        request = IncludeRequest.from_operand(operand)
        if not (source := self._resolver.resolve_include(request)):
            self._report_missing_include(operand)
            return
        library = self._dialect.library if source.bundled and not directive.source.bundled else None
        if library and (absence := library.describe_absent_file(source)):
            raise create_error(operand, f"the include file '{request.name}' {absence}")
        unit.included.setdefault(request, (source, operand))
        if self._expander.is_defined(_get_once_guard_name(source), directive.source):
            return
        if len(self.open_units) > limits.MAX_INCLUDE_DEPTH:
            hint = "a file that includes itself, even indirectly, requires a guard or '#pragma once'"
            raise create_error(operand, f"includes are nested more than {limits.MAX_INCLUDE_DEPTH} deep; {hint}")
        if self._expander.pending_invocation:
            raise create_unclosed_arguments_error(self._expander.pending_invocation[0])
        inner = self.get_unit((source.full_span,))
        self._expander.charge_budget(limits.MAX_TOKENS // limits.MAX_INCLUDES, operand)
        unit.parts.append(inner)
        unit.warnings += inner.warnings
        unit.consulted += inner.consulted
        unit.defined_macros |= inner.defined_macros
        unit.undefined_names |= inner.undefined_names
        unit.included = unit.included | inner.included | unit.included  # the first inclusion has priority


def parse_macro_name(directive: Directive) -> str:
    if not (match := _MACRO_NAME.match(directive.text)):
        raise create_error(directive.operand, f"expected the name of a macro after #{directive.keyword.text}")
    return match[1]


def _get_once_guard_name(source: Source) -> str:
    """Returns the name of the include guard macro that implements `#pragma once` for `source`.

    The name is not a valid identifier, so no code can refer to it.
    """
    return f"once {source.name}"
