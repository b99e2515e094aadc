"""Finds the pairs of conditional regions that interact, because one uses a name that the other declares.

Three kinds of variant can fail: one with a use and no declaration, one with two declarations, and one with a use and a
declaration of another type than it expects. The analysis is lexical, on unexpanded text. It errs toward more
pairs, which only adds variants.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, islice
from typing import NamedTuple

from shaderproof.analysis.build_check.programs import is_user_code
from shaderproof.frontend.hlsl.preprocessor.segments import Segment
from shaderproof.frontend.hlsl.preprocessor.symbolic import SymbolicUnit
from shaderproof.frontend.hlsl.types import BUILT_IN
from shaderproof.util.decision_diagrams import FALSE, TRUE, Condition, DecisionDiagrams

MAX_REGIONS = 20_000  # the conditions of uses, above which no further macro is expanded
_MAX_DECLARATION_PAIRS = 256  # of one name

_IDENTIFIER = re.compile(r"\b[A-Za-z_]\w*")
_DECLARATOR = re.compile(r"\b(?!return\b|else\b)([A-Za-z_]\w*+)[\s>]++([A-Za-z_]\w*+)\s*+(?=([(\[{])|[;=,:)]|$)")
_MACRO_ARGUMENTS = re.compile(r"\b([A-Z][A-Z0-9_]++)\s*+\(([^()]*+)\)")  # such as those of TEXTURE2D
_FUNCTION_START = re.compile(r"\([^(){};]*+\)\s*+(?::\s*+\w++\s*+)?\{|[{}]")
_GLOBAL_SCOPE = 0


class _Names(NamedTuple):
    used: frozenset[str]
    declared: frozenset[tuple[str, str | None]]  # each with its type, or None if that is unknown


class _Nesting(NamedTuple):
    depth: int = 0  # of braces
    is_in_function: bool = False


class _BraceChange(NamedTuple):
    """A segment whose braces are unbalanced."""

    nesting: _Nesting  # at its start
    depth_change: int
    condition: Condition


class _Scan(NamedTuple):
    """The names of a segment. The locals of a function that starts and ends inside it are omitted."""

    global_names: _Names
    first_function: _Names  # the rest of the function in which the segment starts
    last_function: _Names | None  # the start of the function in which it ends, unless that is the same one
    nesting: _Nesting  # at its end


def _scan_names(text: str, *, is_global: bool) -> _Names:
    # The parameters, length or fields after a bracket are not parsed, so that type is unknown.
    declared = [(name, None if bracket else type_) for type_, name, bracket in _DECLARATOR.findall(text)]
    for macro, arguments in _MACRO_ARGUMENTS.findall(text) if is_global else ():
        declared += [(name, macro) for name in _IDENTIFIER.findall(arguments)]
    return _Names(frozenset(_IDENTIFIER.findall(text)), frozenset(item for item in declared if item[0] not in BUILT_IN))


@lru_cache(maxsize=1 << 14)
def _scan_segment(text: str, nesting: _Nesting) -> _Scan:
    depth, is_in_function = nesting
    global_texts, first_text, start = [], "", 0
    is_first = is_in_function
    for match in _FUNCTION_START.finditer(text):
        if match[0] == "}":
            depth = max(depth - 1, 0)
            if is_in_function and not depth:
                first_text = text[: match.end()] if is_first else first_text
                is_in_function, is_first, start = False, False, match.end()
        else:
            if not depth and len(match[0]) > 1 and not text.endswith("register", 0, match.start()):
                global_texts.append(text[start : match.start()] + "(")
                is_in_function, start = True, match.start()
            depth += 1
    last_function = None
    if is_first:
        first_text = text
    elif is_in_function:
        last_function = _scan_names(text[start:], is_global=False)
    else:
        global_texts.append(text[start:])
    declared = _scan_names(";".join(global_texts), is_global=True).declared
    return _Scan(
        _Names(frozenset(_IDENTIFIER.findall(text)), declared),
        _scan_names(first_text, is_global=False),
        last_function,
        _Nesting(depth, is_in_function),
    )


@lru_cache(maxsize=1 << 12)
def _scan_definition(definition: Segment) -> _Names:
    return _scan_names(definition.text, is_global=False)


class _NameIndex:
    """The conditions under which each name of each scope is used by user code, and is declared."""

    def __init__(self, unit: SymbolicUnit, diagrams: DecisionDiagrams) -> None:
        self._definitions, self._diagrams = unit.definitions, diagrams
        self.used_names: dict[tuple[int, Condition], set[str]] = {}
        self.direct_uses: dict[tuple[int, Condition], set[str]] = {}  # without the conditions of macros' invocations
        self.declarations: dict[tuple[int, str], dict[Condition, object]] = {}  # the conditional ones, with their types
        self._pending: deque[tuple[int, str, Condition]] = deque()  # the uses of macros
        self._add_segments(unit.segments)
        self._expand_macros()

    def _add_segments(self, segments: list[tuple[Segment, Condition]]) -> None:
        nesting, scope = _Nesting(), _GLOBAL_SCOPE
        previous = _BraceChange(nesting, 0, TRUE)
        for segment, condition in segments:
            scan = _scan_segment(segment.text, nesting)
            if depth_change := scan.nesting.depth - nesting.depth:
                if depth_change == previous.depth_change and not self._diagrams.conjoin(condition, previous.condition):
                    nesting = previous.nesting  # the branches of a conditional have the same brace
                    scan = _scan_segment(segment.text, nesting)
                previous = _BraceChange(nesting, depth_change, condition)
            is_user_segment = is_user_code(segment.source)
            if is_user_segment or condition != TRUE:
                self._add_names(_GLOBAL_SCOPE, scan.global_names, condition, condition if is_user_segment else FALSE)
            if is_user_segment and nesting.is_in_function:
                self._add_names(scope, scan.first_function, condition, condition)
            if is_user_segment and scan.last_function:
                scope += 1
                self._add_names(scope, scan.last_function, condition, condition)
            nesting = scan.nesting

    def _add_names(self, scope: int, names: _Names, condition: Condition, direct_condition: Condition) -> None:
        """Adds the `names` of code with `condition`. The uses are omitted if `direct_condition` is FALSE."""
        for name, type_ in names.declared if condition != TRUE else ():
            types = self.declarations.setdefault((scope, name), {})
            types[condition] = type_ if types.get(condition, type_) == type_ else None
        if direct_condition:
            self.direct_uses.setdefault((scope, direct_condition), set()).update(names.used)
            used_names = self.used_names.setdefault((scope, condition), set())
            new_names = names.used - used_names
            used_names |= new_names
            self._pending += [(scope, name, condition) for name in sorted(self._definitions.keys() & new_names)]

    def _expand_macros(self) -> None:
        """Adds the names in each definition of each used macro, under the conditions of both the use and definition."""
        while self._pending and len(self.used_names) < MAX_REGIONS:
            scope, name, condition = self._pending.popleft()
            for macro, defined in self._definitions[name]:
                if defined != TRUE:
                    self.declarations.setdefault((scope, name), {})[defined] = tuple(macro.spelling)
                if both := self._diagrams.conjoin(condition, defined):
                    self._add_names(scope, _scan_definition(macro.definition), both, defined)


def find_interactions(unit: SymbolicUnit, diagrams: DecisionDiagrams) -> Iterator[Condition]:
    """Yields the conditions that combine the uses in user code with the presence and absence of their declarations."""
    index = _NameIndex(unit, diagrams)
    presences = {key: diagrams.disjoin_all(types) for key, types in index.declarations.items()}
    for (scope, use), names in index.used_names.items():
        yield from (diagrams.subtract(use, presences[scope, name]) for name in names if (scope, name) in presences)
    alternatives = {key: _merge_equal_types(types, diagrams) for key, types in index.declarations.items()}
    for (scope, use), names in index.direct_uses.items():
        conditions = {declared for name in names for declared in alternatives.get((scope, name), ())}
        yield from (diagrams.conjoin(use, declared) for declared in conditions)
    for (_, name), types in index.declarations.items():
        pairs = () if name in unit.definitions else combinations(sorted(types, key=diagrams.compute_digest), 2)
        yield from (diagrams.conjoin(*pair) for pair in islice(pairs, _MAX_DECLARATION_PAIRS))


def has_excluded_declaration(unit: SymbolicUnit, name: str) -> bool:
    """Returns whether user code that no variant of `unit` includes declares `name`."""
    texts = (segment.text for segment in unit.excluded if is_user_code(segment.source) and name in segment.text)
    return any(declared == name for text in texts for declared, _ in _scan_names(text, is_global=True).declared)


def _merge_equal_types(types: dict[Condition, object], diagrams: DecisionDiagrams) -> list[Condition]:
    """Returns the condition of each type that a name is declared with."""
    conditions: dict[object, Condition] = {}
    for condition, type_ in types.items():
        key = type_ or condition  # an unknown type may differ from every other
        conditions[key] = diagrams.disjoin(conditions.get(key, FALSE), condition)
    return list(conditions.values())
