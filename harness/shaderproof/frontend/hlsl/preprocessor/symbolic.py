"""Executes a program's directives for all its variants at once.

Each macro has a condition for each of its definitions, so each branch and segment gets its presence condition: the
variants that include it. Code is not expanded. An invalid directive is ignored, because a variant that reaches it
reports it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct, field

from shaderproof.diagnostics import ShaderproofError, Source, Span
from shaderproof.frontend.hlsl import limits, syntax
from shaderproof.frontend.hlsl.parser.expressions import ExpressionParser
from shaderproof.frontend.hlsl.preprocessor.conditions import UNARY_OPERATORS, apply_binary_operator
from shaderproof.frontend.hlsl.preprocessor.dialect import Dialect
from shaderproof.frontend.hlsl.preprocessor.includes import IncludeRequest, IncludeResolver
from shaderproof.frontend.hlsl.preprocessor.macros import PREDEFINED_SOURCE_NAME, Macro, MacroExpander
from shaderproof.frontend.hlsl.preprocessor.preprocessor import create_predefined_macro, intern_macro, parse_macro_name
from shaderproof.frontend.hlsl.preprocessor.segments import OPENING_KEYWORDS, Directive, Segment, split_segments
from shaderproof.frontend.hlsl.tokens import NAME, Token
from shaderproof.util.decision_diagrams import FALSE, TRUE, Condition, DecisionDiagrams

type _Values = dict[int, Condition]  # the disjoint conditions under which an expression has each value

_DEFINED_PREFIX = "defined "
_DEFINED_OPERATOR = re.compile(r"\bdefined\b[\s(]*\w+")
_INTEGER_DEFINITION = re.compile(r"\s*\w+\s+(0|[1-9][0-9]{0,17})\s*")
_MAX_PARSED_CONDITIONS = 1 << 14
_parsed_conditions: dict[tuple[str, ...], syntax.Expression] = {}


class Branch(NamedTuple):
    """A branch of a conditional. A conditional without `#else` has an empty last branch at its `#endif`."""

    directive: Directive
    condition: Condition


class SymbolicUnit(Struct):
    """The presence conditions of a program and its includes, in source order."""

    branches: list[Branch] = field(default_factory=list)
    segments: list[tuple[Segment, Condition]] = field(default_factory=list)
    definitions: dict[str, list[tuple[Macro, Condition]]] = field(default_factory=dict)  # those of `#define`
    failures: list[Branch] = field(default_factory=list)  # each `#error`, and each `#include` of a missing file
    excluded: list[Segment] = field(default_factory=list)  # the code that no variant includes


class _Conditional(Struct):
    outer: Condition
    remaining: Condition  # the variants that have taken no branch yet
    has_else: bool = False


def preprocess_symbolically(
    spans: Sequence[Span],
    defines: Mapping[tuple[str, str], Condition],
    resolver: IncludeResolver,
    dialect: Dialect,
    diagrams: DecisionDiagrams,
) -> SymbolicUnit:
    """Returns the presence conditions of `spans`. `defines` has the condition of each predefined name and value."""
    preprocessor = _SymbolicPreprocessor(resolver, dialect, diagrams)
    for (name, value), condition in defines.items():
        preprocessor.set_macro(name, create_predefined_macro(name, value), condition)
    preprocessor.process_spans(spans, TRUE, 0)
    return preprocessor.unit


class _ConditionExpander(MacroExpander):
    """An expander that converts `defined NAME` to one name, so that it can be evaluated symbolically."""

    def _create_defined_token(self, keyword: Token, name: Token) -> Token:
        return Token(_DEFINED_PREFIX + name.text, NAME, name.source, name.start)


class _SymbolicPreprocessor:
    def __init__(self, resolver: IncludeResolver, dialect: Dialect, diagrams: DecisionDiagrams) -> None:
        self.unit = SymbolicUnit()
        self._resolver, self._diagrams = resolver, diagrams
        self._private_names = dialect.library.absent_macros if dialect.library else frozenset()
        self._macros: dict[str, dict[Macro, Condition]] = {}
        self._once_conditions: dict[Source, Condition] = {}  # the variants that have passed a file's `#pragma once`
        self._include_count = self._expansion_count = 0

    def set_macro(self, name: str, macro: Macro | None, condition: Condition) -> None:
        """Defines `name` as `macro`, or undefines it if that is None, in the variants of `condition`."""
        if macro and condition and name not in self._macros:
            self._macros[name] = {macro: condition}
            return
        diagrams = self._diagrams
        definitions = {
            old: remaining
            for old, old_condition in self._macros.get(name, {}).items()
            if (remaining := diagrams.subtract(old_condition, condition))
        }
        if macro and condition:
            definitions[macro] = diagrams.disjoin(definitions[macro], condition) if macro in definitions else condition
        self._macros[name] = definitions

    def process_spans(self, spans: Sequence[Span], condition: Condition, depth: int) -> None:
        conditionals: list[_Conditional] = []
        for segment in (segment for span in spans for segment in split_segments(span)):
            if type(segment) is not Directive:
                if condition:
                    self.unit.segments.append((segment, condition))
                else:
                    self.unit.excluded.append(segment)
            elif (keyword := segment.keyword.text) in OPENING_KEYWORDS:
                conditionals.append(_Conditional(condition, condition))
                condition = self._enter_branch(segment, conditionals[-1])
            elif keyword in ("elif", "else") and conditionals:
                condition = self._enter_branch(segment, conditionals[-1])
            elif keyword == "endif" and conditionals:
                if not (conditional := conditionals.pop()).has_else:
                    self.unit.branches.append(Branch(segment, conditional.remaining))
                condition = conditional.outer
            elif condition:
                try:
                    self._process_directive(segment, condition, depth)
                except ShaderproofError as error:
                    _raise_if_limit(error)

    def _enter_branch(self, directive: Directive, conditional: _Conditional) -> Condition:
        conditional.has_else = directive.keyword.text == "else"
        condition = conditional.remaining
        if condition and not conditional.has_else:
            try:
                condition = self._evaluate_directive(directive, condition)
            except ShaderproofError as error:
                _raise_if_limit(error)
                condition = FALSE
        conditional.remaining = self._diagrams.subtract(conditional.remaining, condition)
        self.unit.branches.append(Branch(directive, condition))
        return condition

    def _process_directive(self, directive: Directive, condition: Condition, depth: int) -> None:
        match directive.keyword.text:
            case "define":
                name, macro = parse_macro_name(directive), intern_macro(directive)
                self.set_macro(name, macro, condition)
                self.unit.definitions.setdefault(name, []).append((macro, condition))
            case "undef":
                self.set_macro(parse_macro_name(directive), None, condition)
            case "error":
                self.unit.failures.append(Branch(directive, condition))
            case "pragma" if directive.text.split() == ["once"]:
                earlier = self._once_conditions.get(directive.source, FALSE)
                self._once_conditions[directive.source] = self._diagrams.disjoin(earlier, condition)
            case "include" | "include_with_pragmas" if depth < limits.MAX_INCLUDE_DEPTH:
                for operand, case in self._expand_include(directive, condition):
                    self._process_include(directive, operand, case, depth)

    def _expand_include(self, directive: Directive, condition: Condition) -> Iterator[tuple[Token, Condition]]:
        operand = directive.operand
        if operand.text.startswith(('"', "<")):
            yield operand, condition
            return
        for expander, case in self._split_by_definitions(directive, condition):
            name = expander.join_tokens(expander.expand_directive(directive, is_condition=False), operand)
            yield Token(name, NAME, operand.source, operand.start), case

    def _process_include(self, directive: Directive, operand: Token, condition: Condition, depth: int) -> None:
        self._include_count += 1
        source = self._resolver.resolve_include(IncludeRequest.from_operand(operand))
        if not source:
            self.unit.failures.append(Branch(directive, condition))
            return
        condition = self._diagrams.subtract(condition, self._once_conditions.get(source, FALSE))
        if condition and self._include_count <= limits.MAX_INCLUDES:
            self.process_spans([source.full_span], condition, depth + 1)

    # Conditions

    def _get_definitions(self, name: str, source: Source) -> dict[Macro, Condition]:
        """Returns the definitions of `name` that the code in `source` can refer to."""
        definitions = self._macros.get(name, {})
        if source.bundled or name not in self._private_names:
            return definitions
        return {
            macro: condition
            for macro, condition in definitions.items()
            if not macro.definition.source.bundled or macro.definition.source.name == PREDEFINED_SOURCE_NAME
        }

    def _evaluate_directive(self, directive: Directive, condition: Condition) -> Condition:
        """Returns the variants of `condition` in which the `#if`, `#ifdef`, `#ifndef` or `#elif` holds."""
        diagrams, keyword = self._diagrams, directive.keyword.text
        if keyword in ("ifdef", "ifndef"):
            defined = diagrams.disjoin_all(
                self._get_definitions(parse_macro_name(directive), directive.source).values()
            )
            return diagrams.conjoin(condition, defined) if keyword == "ifdef" else diagrams.subtract(condition, defined)
        result = FALSE
        for expander, case in self._split_by_definitions(directive, condition):
            try:
                if tokens := expander.expand_directive(directive, is_condition=True):
                    truth = self._evaluate_truth(_parse_condition(tokens), directive.source)
                    result = diagrams.disjoin(result, diagrams.conjoin(case, truth))
            except ShaderproofError as error:
                _raise_if_limit(error)
        return result

    def _split_by_definitions(
        self, directive: Directive, condition: Condition
    ) -> Iterator[tuple[MacroExpander, Condition]]:
        """Partitions `condition` so that `directive` has one expansion in each part, and yields its expander.

        A macro whose definitions are all integers is not expanded, because it is evaluated symbolically.
        """
        diagrams = self._diagrams
        while condition and self._expansion_count < limits.MAX_SYMBOLIC_EXPANSIONS:
            self._expansion_count += 1
            case, macros = condition, dict[str, Macro]()
            pending = list(_list_expandable_names(directive))
            while pending:
                definitions = self._get_definitions(name := pending.pop(), directive.source)
                if name in macros or None not in map(_parse_integer_definition, definitions):
                    continue
                for macro, defined in definitions.items():
                    if narrowed := diagrams.conjoin(case, defined):
                        case, macros[name] = narrowed, macro
                        pending += _list_expandable_names(macro.definition)
                        break
            yield _ConditionExpander(macros, frozenset()), case
            condition = diagrams.subtract(condition, case)

    def _evaluate_truth(self, node: syntax.Expression, source: Source) -> Condition:
        return self._diagrams.negate(self._evaluate_values(node, source).get(0, FALSE))

    def _evaluate_values(self, node: syntax.Expression, source: Source) -> _Values:
        diagrams = self._diagrams
        match node:
            case syntax.Literal(number=int(number)):
                return {int(number): TRUE}
            case syntax.Name() if node.name.startswith(_DEFINED_PREFIX):
                definitions = self._get_definitions(node.name.removeprefix(_DEFINED_PREFIX), source)
                return self._create_boolean(diagrams.disjoin_all(definitions.values()))
            case syntax.Name():
                definitions = self._get_definitions(node.name, source)
                cases = [(_parse_integer_definition(macro) or 0, defined) for macro, defined in definitions.items()]
                return self._merge_cases([*cases, (0, diagrams.negate(diagrams.disjoin_all(definitions.values())))])
            case syntax.Unary():
                operator, operand = UNARY_OPERATORS[node.token.text], self._evaluate_values(node.operand, source)
                return self._merge_cases([(int(operator(value)), case) for value, case in operand.items()])
            case syntax.Conditional():
                truth = self._evaluate_truth(node.condition, source)
                arms = (node.if_true, truth), (node.if_false, diagrams.negate(truth))
                return self._merge_cases(
                    [
                        (value, diagrams.conjoin(case, selected))
                        for arm, selected in arms
                        for value, case in self._evaluate_values(arm, source).items()
                    ]
                )
            case syntax.BinaryChain():
                values = self._evaluate_values(node.first, source)
                for token, right in node.rest:
                    values = self._apply_operator(token.text, values, self._evaluate_values(right, source))
                return values
        return {0: TRUE}

    def _apply_operator(self, operator: str, left: _Values, right: _Values) -> _Values:
        diagrams = self._diagrams
        if operator in ("&&", "||"):
            combine = diagrams.disjoin if operator == "&&" else diagrams.conjoin
            return self._create_boolean(diagrams.negate(combine(left.get(0, FALSE), right.get(0, FALSE))))
        return self._merge_cases(
            [
                (0 if operator in ("/", "%") and not b else apply_binary_operator(operator, a, b), case)
                for a, left_case in left.items()
                for b, right_case in right.items()
                if (case := diagrams.conjoin(left_case, right_case))
            ]
        )

    def _create_boolean(self, truth: Condition) -> _Values:
        return {1: truth, 0: self._diagrams.negate(truth)}

    def _merge_cases(self, cases: list[tuple[int, Condition]]) -> _Values:
        values: _Values = {}
        for value, case in cases:
            if case:
                values[value] = self._diagrams.disjoin(values[value], case) if value in values else case
        return values


def _raise_if_limit(error: ShaderproofError) -> None:
    if isinstance(error, limits.LimitError):
        raise error


@lru_cache(maxsize=1 << 14)
def _list_expandable_names(segment: Segment) -> list[str]:
    """Returns the identifiers of `segment` that are not operands of `defined`."""
    return re.findall(r"\b[A-Za-z_]\w*", _DEFINED_OPERATOR.sub(" ", segment.text))


@lru_cache(maxsize=1 << 14)
def _parse_integer_definition(macro: Macro) -> int | None:
    match = _INTEGER_DEFINITION.fullmatch(macro.definition.text)
    return int(match[1]) if match else None


def _parse_condition(tokens: list[Token]) -> syntax.Expression:
    texts = tuple([token.text for token in tokens])
    if texts not in _parsed_conditions:
        if len(_parsed_conditions) > _MAX_PARSED_CONDITIONS:
            _parsed_conditions.clear()
        _parsed_conditions[texts] = ExpressionParser(tokens).parse_expression()
    return _parsed_conditions[texts]
