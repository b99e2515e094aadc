"""Searches the variants of a program for those with the highest static counts.

If the keywords and platforms that the code tests have few combinations, all are compiled. Otherwise, the search
compiles the build check's covering set, which includes every preprocessor branch, and then changes one keyword of the
costliest variant at a time, until no change raises the count.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from shaderproof.analysis.build_check.covering import CoveringSet
from shaderproof.analysis.build_check.program_builder import UNSUPPORTED_KEYWORDS
from shaderproof.analysis.build_check.programs import BuildProgram, is_user_code
from shaderproof.analysis.build_check.variant_space import PLATFORM_VARIABLE, STEREO_KEYWORDS, Values, VariantSpace
from shaderproof.analysis.cost.results import Objective
from shaderproof.analysis.cost.variant_counter import CountedVariant, count_variant
from shaderproof.diagnostics import ShaderproofError, Source
from shaderproof.frontend.hlsl.limits import is_resource_limit
from shaderproof.frontend.hlsl.preprocessor.symbolic import preprocess_symbolically
from shaderproof.unity.build_targets import Platform
from shaderproof.unity.shaders.pragmas import NO_KEYWORD, KeywordGroup

MAX_EXHAUSTIVE_VARIANTS = 64
MAX_VARIANTS = 256  # that are compiled for one program
MAX_STATEMENTS = 1_000_000  # in the variants that are compiled for one program


def count_program_variants(program: BuildProgram, platform: Platform) -> int:
    """Returns the number of combinations of the declared keywords of `program` that Unity builds for `platform`."""
    space = VariantSpace(program, [platform])
    implicit = dict.fromkeys(space.groups.keys() - space.declared_groups.keys(), 0)
    space.exclude_variants(space.diagrams.negate(space.diagrams.select_assignment(implicit)))
    return space.count_variants()


class VariantSearch:
    """A search of the variants of `program` on `platforms`. `is_truncated` is set if it reaches a limit."""

    def __init__(self, program: BuildProgram, platforms: Sequence[Platform]) -> None:
        self._program = program
        self._space = space = VariantSpace(_expand_dynamic_keywords(program), platforms)
        self._unit = preprocess_symbolically(
            program.common_parts, space.compute_predefined_macros(), program.resolver, program.dialect, space.diagrams
        )
        unused_keywords = () if program.installation.has_xr else STEREO_KEYWORDS
        space.exclude_variants(space.select_keywords([*UNSUPPORTED_KEYWORDS, *unused_keywords]))
        self._variables = self._find_tested_variables(lambda _: True)
        self._user_variables = self._find_tested_variables(is_user_code)
        self._ineffective_changes: set[tuple[int, int, Objective]] = set()  # each a variable, a value and an objective
        self._results: dict[Values, CountedVariant | None] = {}  # None if the variant does not compile
        self._statement_count = 0
        self.is_truncated = False
        self.limit_errors: list[ShaderproofError] = []  # of the variants that are too large to compile

    def _find_tested_variables(self, is_included: Callable[[Source], bool]) -> list[int]:
        """Returns the variables that the included sources test in a directive, or whose keywords their code names."""
        space, branches = self._space, self._unit.branches
        tested = space.diagrams.find_variables(
            item.condition for item in branches if is_included(item.directive.source)
        )
        segments = [segment for segment, _ in self._unit.segments]
        segments += [macro.definition for macros in self._unit.definitions.values() for macro, _ in macros]
        names = set[str]().union(*(segment.identifiers for segment in segments if is_included(segment.source)))
        tested.update(variable for variable, group in space.groups.items() if not names.isdisjoint(group.keywords))
        return sorted(tested & {PLATFORM_VARIABLE, *space.groups})

    def find_costliest_variants(self, objectives: Sequence[Objective]) -> dict[Objective, CountedVariant]:
        """Returns the variant that maximizes each of `objectives`. It is empty if no variant compiles."""
        sizes = [self._space.diagrams.sizes[variable] for variable in self._variables]
        is_exhaustive = math.prod(sizes) <= MAX_EXHAUSTIVE_VARIANTS
        for values in self._iterate_all_variants() if is_exhaustive else self._iterate_covering_variants():
            self._count_values(values)
        if not any(self._results.values()):
            return {}
        for objective in () if is_exhaustive else objectives:
            self._climb_to_maximum(objective)
        maxima = {objective: self._results[self._select_best_values(objective)] for objective in objectives}
        return {objective: result for objective, result in maxima.items() if result}

    def _iterate_all_variants(self) -> Iterator[Values]:
        sizes = self._space.diagrams.sizes
        for combination in itertools.product(*(range(sizes[variable]) for variable in self._variables)):
            if values := self._complete_assignment(dict(zip(self._variables, combination, strict=True))):
                yield values

    def _complete_assignment(self, assignment: dict[int, int]) -> Values | None:
        """Returns a possible variant with the values in `assignment`, and other values that are as low as possible."""
        diagrams, domains = self._space.diagrams, {variable: 1 << value for variable, value in assignment.items()}
        if (changes := diagrams.restrict_domains(self._space.possible, domains)) is None:
            return None
        return self._space.select_lowest_values(domains | changes)

    def _iterate_covering_variants(self) -> Iterator[Values]:
        covering_set = CoveringSet(self._space, self._unit, 1)
        while not self.is_truncated and (values := covering_set.select_next_variant()) is not None:
            covering_set.mark_covered(values)
            yield values
        if self._space.possible:  # the covering set does not combine the keywords that `if` statements test
            yield self._enable_all_keywords()

    def _enable_all_keywords(self) -> Values:
        """Returns a variant in which each group that the user's code tests has its last possible value."""
        assignment: dict[int, int] = {}
        for variable in sorted(self._space.groups.keys() & self._user_variables):
            values = reversed(range(self._space.diagrams.sizes[variable]))
            assignment[variable] = next(v for v in values if self._complete_assignment(assignment | {variable: v}))
        return self._complete_assignment(assignment) or ()

    def _climb_to_maximum(self, objective: Objective) -> None:
        best, start = self._select_best_values(objective), None
        while best != start:
            start = best
            for variable in self._variables:
                others = {other: best[other] for other in self._variables}
                for value in range(self._space.diagrams.sizes[variable]):
                    if value == best[variable] or (variable, value, objective) in self._ineffective_changes:
                        continue
                    if values := self._complete_assignment(others | {variable: value}):
                        self._count_values(values)
                        self._record_ineffective_change(variable, best, values)
                best = self._select_best_values(objective)

    def _record_ineffective_change(self, variable: int, old_values: Values, new_values: Values) -> None:
        """Records the objectives that a change of `variable` did not raise, if only the library tests it.

        The library's keywords enable independent features, so the change is not tried again for those objectives.
        """
        old, new = self._results[old_values], self._results.get(new_values)
        if variable in self._user_variables or not old:
            return
        for stage, (counts, _) in old.stages.items():
            for metric, count in counts.items():
                if not new or new.stages[stage].counts[metric] <= count:
                    self._ineffective_changes.add((variable, new_values[variable], (stage, metric)))

    def _select_best_values(self, objective: Objective) -> Values:
        """Returns the first of the compiled variants that maximizes `objective`."""
        stage, metric = objective
        counts = {values: item.stages[stage].counts.get(metric, 0) for values, item in self._results.items() if item}
        return max(counts, key=counts.__getitem__)

    def _count_values(self, values: Values) -> None:
        if values in self._results:
            return
        if len(self._results) >= MAX_VARIANTS or self._statement_count >= MAX_STATEMENTS:
            self.is_truncated = True
            return
        try:
            self._results[values] = result = count_variant(self._program, self._space.create_variant(values))
            self._statement_count += result.statement_count
        except ShaderproofError as error:  # the build check reports any other error
            self.limit_errors += [error] if is_resource_limit(error) else []
            self._results[values] = None
            self._statement_count += self._statement_count // len(self._results)


def _expand_dynamic_keywords(program: BuildProgram) -> BuildProgram:
    """Returns `program` with a group for each `dynamic_branch` keyword, because the compiler folds those too."""
    groups = []
    for group in program.pragmas.keyword_groups:
        switches = [KeywordGroup((NO_KEYWORD, keyword)) for keyword in group.keywords if keyword != NO_KEYWORD]
        groups += switches if group.is_dynamic else [group]
    return replace(program, pragmas=replace(program.pragmas, keyword_groups=groups))
