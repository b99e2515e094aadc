"""Selects a few variants that together satisfy each of many conditions."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator

from shaderproof.analysis.build_check.interactions import find_interactions
from shaderproof.analysis.build_check.programs import is_user_code
from shaderproof.analysis.build_check.variant_space import PLATFORM_VARIABLE, Values, VariantSpace
from shaderproof.frontend.hlsl.preprocessor.symbolic import SymbolicUnit
from shaderproof.util.decision_diagrams import FALSE, Condition

MAX_TESTED_COMBINATIONS = 32  # of the keywords that user code tests; above this, only branches and pairs are covered

type _Domains = dict[int, int]  # the bit mask of each restricted variable's values


class CoveringSet:
    """A greedy generator of variants that cover a program's branches, interactions, keywords and platforms.

    It covers every keyword combination if there are at most `max_combinations`. The first variant has the default
    keywords, and the second has as many `multi_compile` keywords as possible.
    """

    def __init__(self, space: VariantSpace, unit: SymbolicUnit, max_combinations: int) -> None:
        self._space, self._diagrams = space, space.diagrams
        diagrams = space.diagrams
        self._seeds = [dict.fromkeys((PLATFORM_VARIABLE, *space.groups), 1), self._select_largest_variant()]
        targets = set(map(diagrams.eliminate_first_variable, self._iterate_targets(unit, max_combinations))) - {FALSE}
        # The rarest are first. The order depends on no name, so renaming a variable cannot change the variants.
        self._uncovered = sorted(
            targets, key=lambda item: (diagrams.count_solutions(item), diagrams.compute_digest(item))
        )

    def _iterate_targets(self, unit: SymbolicUnit, max_combinations: int) -> Iterator[Condition]:
        diagrams, groups = self._diagrams, self._space.groups
        branches = [branch.condition for branch in unit.branches if is_user_code(branch.directive.source)]
        yield from branches
        yield from find_interactions(unit, diagrams)
        yield from self._iterate_combinations(self._space.declared_groups, max_combinations)
        tested_groups = diagrams.find_variables(branches) & groups.keys()
        yield from self._iterate_combinations(tested_groups, MAX_TESTED_COMBINATIONS)
        for variable in {PLATFORM_VARIABLE, *diagrams.find_variables(item.condition for item in unit.branches)}:
            yield from (diagrams.select_values(variable, (value,)) for value in range(diagrams.sizes[variable]))

    def _iterate_combinations(self, variables: Iterable[int], max_count: int) -> Iterator[Condition]:
        variables = sorted(variables)
        sizes = [self._diagrams.sizes[variable] for variable in variables]
        for values in itertools.product(*map(range, sizes)) if math.prod(sizes) <= max_count else ():
            yield self._diagrams.select_assignment(dict(zip(variables, values, strict=True)))

    def _select_largest_variant(self) -> _Domains:
        domains: _Domains = {}
        for variable, group in self._space.groups.items():
            for value in () if group.is_feature else reversed(range(len(group.keywords))):
                if self._is_possible(domains | {variable: 1 << value}):
                    domains[variable] = 1 << value
                    break
        return domains

    def _is_possible(self, domains: _Domains) -> bool:
        return self._diagrams.restrict_domains(self._space.possible, domains) is not None

    def select_next_variant(self) -> Values | None:
        """Returns a possible variant that satisfies as many uncovered conditions as fit, or None if none remains."""
        diagrams = self._diagrams
        if (domains := self._select_initial_domains()) is None:
            return None
        for target in self._uncovered:
            if (changes := diagrams.restrict_domains(target, domains)) and self._is_possible(domains | changes):
                domains |= changes
        domains |= diagrams.restrict_domains(self._space.possible, domains) or {}
        return self._space.select_lowest_values(domains)

    def _select_initial_domains(self) -> _Domains | None:
        while self._seeds:
            if self._is_possible(seed := self._seeds.pop(0)):
                return seed
        diagrams = self._diagrams
        for index, target in enumerate(self._uncovered):
            domains = diagrams.restrict_domains(target, {})
            if domains is None or not self._is_possible(domains):
                domains = diagrams.restrict_domains(diagrams.conjoin(target, self._space.possible), {})
            if domains is not None:
                del self._uncovered[:index]
                return domains
        return None

    def mark_covered(self, values: Values) -> None:
        self._uncovered = [target for target in self._uncovered if not self._diagrams.is_satisfied(target, values)]
