"""Finds the smallest variant that has an issue, and the platforms on which it does."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from shaderproof.analysis.build_check.variant_checker import Issue, VariantChecker
from shaderproof.analysis.build_check.variant_space import FIRST_GROUP_VARIABLE, PLATFORM_VARIABLE, Values, VariantSpace
from shaderproof.util.decision_diagrams import Condition

MAX_PROBES = 128  # the variants that are compiled to minimize one program's issues
_MAX_WITNESS_PROBES = 3


class Minimizer:
    """A minimizer for the issues of one program. It compiles only the variants that `space` has on construction."""

    def __init__(self, space: VariantSpace, checker: VariantChecker) -> None:
        self._space, self._checker, self._possible = space, checker, space.possible
        self._probed: set[Values] = set()

    def find_issue(self, issue: Issue, values: Values) -> Issue | None:
        """Returns the occurrence of `issue` in the variant `values`, or None if it has none or is not compiled."""
        return next(
            (item for item in self._probe_variant(issue, values) or () if item.identity == issue.identity), None
        )

    def _probe_variant(self, issue: Issue, values: Values) -> list[Issue] | None:
        if not self._space.diagrams.is_satisfied(self._possible, values):
            return None
        if values not in self._probed and len(self._probed) >= MAX_PROBES:
            return None
        self._probed.add(values)
        return self._checker.check_variant(self._space.create_variant(values), issue.declaration_name)

    def minimize_variant(
        self, issue: Issue, values: Values, presence: Condition, max_feature_count: int
    ) -> Values | None:
        """Returns `values` with only the keywords that `issue` requires. Each is found by binary search.

        No variant outside `presence` has `issue`. Returns None if the keywords include more than `max_feature_count` of
        `shader_feature` groups.
        """

        def keep_variables(variables: list[int]) -> Values:
            kept = {PLATFORM_VARIABLE, *variables}
            return tuple(value if variable in kept else 0 for variable, value in enumerate(values))

        def has_issue(variables: list[int]) -> bool:
            subset = keep_variables(variables)
            return self._space.diagrams.is_satisfied(presence, subset) and bool(self.find_issue(issue, subset))

        required: list[int] = []
        candidates = [variable for variable in self._space.groups if values[variable]]
        tested = sorted(self._space.diagrams.find_variables([presence]).intersection(candidates))
        if has_issue(tested):  # most errors require only the keywords that include their line
            candidates = tested
        while candidates and not has_issue(required):
            low, high = 0, len(candidates)
            while high - low > 1:
                middle = (low + high) // 2
                is_enough = has_issue(required + candidates[:middle])
                low, high = (low, middle) if is_enough else (middle, high)
            *candidates, last = candidates[:high]
            required.append(last)
            if self._space.count_feature_keywords(keep_variables(required)) > max_feature_count:
                return None
        return keep_variables(required)

    def list_platforms(self, issue: Issue, values: Values) -> list[int]:
        """Returns the indices of the platforms on which the keywords of `values`, which has `issue`, cause it."""
        return [
            index
            for index in range(len(self._space.platforms))
            if index == values[PLATFORM_VARIABLE] or self.find_issue(issue, (0, index, *values[FIRST_GROUP_VARIABLE:]))
        ]

    def is_feature_combination(
        self, issue: Issue, smallest: Values, presence: Condition, others: Iterable[Values]
    ) -> bool:
        """Returns whether `issue` results from how `smallest` combines `shader_feature` keywords.

        That is so if its line, which has the condition `presence`, compiles with the features of one of `others`. A
        single feature must remain enabled, so that the issue is one of a feature that requires another.
        """
        space = self._space
        if not (feature_count := space.count_feature_keywords(smallest)):
            return False
        features = {variable for variable, group in space.groups.items() if group.is_feature}
        replaced = {variable for variable in features if feature_count > 1 or not smallest[variable]}
        valid = (
            other for other in others if space.diagrams.is_satisfied(presence, other) and self._is_free(issue, other)
        )
        hybrids = (
            tuple(other[variable] if variable in replaced else value for variable, value in enumerate(smallest))
            for other in valid
        )
        present = (hybrid for hybrid in hybrids if space.diagrams.is_satisfied(presence, hybrid))
        return any(self._is_free(issue, hybrid) for hybrid in islice(present, _MAX_WITNESS_PROBES))

    def _is_free(self, issue: Issue, values: Values) -> bool:
        """Returns whether the variant `values` was type-checked, and does not have `issue`."""
        issues = self._probe_variant(issue, values)
        return issues is not None and not any(item.is_fatal or item.identity == issue.identity for item in issues)
