"""Builds one program: compiles a covering set of its variants, and finds the smallest variant of each issue."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from shaderproof.analysis.build_check.covering import CoveringSet
from shaderproof.analysis.build_check.interactions import has_excluded_declaration
from shaderproof.analysis.build_check.minimization import Minimizer
from shaderproof.analysis.build_check.programs import BuildProgram
from shaderproof.analysis.build_check.results import COMPILE_RULE, BuildFinding, BuildOptions
from shaderproof.analysis.build_check.variant_checker import Issue, VariantChecker
from shaderproof.analysis.build_check.variant_space import (
    PLATFORM_VARIABLE,
    STEREO_KEYWORDS,
    Values,
    VariantSpace,
)
from shaderproof.diagnostics import Diagnostic, Span
from shaderproof.frontend.hlsl.preprocessor.segments import Segment
from shaderproof.frontend.hlsl.preprocessor.symbolic import SymbolicUnit, preprocess_symbolically
from shaderproof.unity.build_targets import Platform
from shaderproof.unity.shaders.pragmas import NO_KEYWORD
from shaderproof.util.decision_diagrams import TRUE, Condition

MAX_VARIANTS = 128  # of one program's covering set, in addition to `BuildOptions.max_variants`
MAX_FEATURE_KEYWORDS = 2  # a rule's violation that requires more is assumed to be in no material

UNSUPPORTED_KEYWORDS = frozenset(
    ("DOTS_INSTANCING_ON", "DEBUG_DISPLAY", "UNITY_SINGLE_PASS_STEREO", "STEREO_CUBEMAP_RENDER_ON")
)
"""The keywords whose declarations the bundled library does not have."""
_UNDECLARED_NAME = re.compile(r"(?:undeclared \w+|has no member) '(\w+)'")


class ProgramResult(Struct, kw_only=True):
    """The result of building one program. A branch is identified by its directive."""

    findings: list[BuildFinding] = []  # their keys are not yet unique
    unchecked: list[Diagnostic] = []
    variant_count: int = 0
    total_variant_count: int = 0
    combination_count: int = 0
    branches: set[Span] = set()
    reachable_branches: set[Span] = set()
    reached_branches: set[Span] = set()


class _Defect(NamedTuple):
    issue: Issue
    smallest: Values
    platform_indices: list[int]


class ProgramBuilder:
    def __init__(
        self, program: BuildProgram, platforms: Sequence[Platform], options: BuildOptions, checker: VariantChecker
    ) -> None:
        self._program, self._options, self._checker = program, options, checker
        self._space = space = VariantSpace(program, platforms)
        self._unit = preprocess_symbolically(
            program.common_parts, space.compute_predefined_macros(), program.resolver, program.dialect, space.diagrams
        )
        if not self._requires_stereo(self._unit):
            space.exclude_variants(space.select_keywords(STEREO_KEYWORDS))
        self._built_by_unity = space.possible
        self._result = ProgramResult(
            total_variant_count=space.count_variants(),
            combination_count=math.prod(len(group.keywords) for group in space.declared_groups.values()),
        )
        self._minimizer = Minimizer(space, checker)
        self._defects: dict[object, _Defect | None] = {}  # by issue identity; None if no material is likely to have it
        self._compiled: list[Values] = []

    def _requires_stereo(self, unit: SymbolicUnit) -> bool:
        """Returns whether the project has a headset package, or the program is written for stereo."""
        if self._program.installation.has_xr or not set(self._options.keywords).isdisjoint(STEREO_KEYWORDS):
            return True
        segments = [segment for segment, _ in unit.segments] + [branch.directive for branch in unit.branches]
        return any("STEREO" in segment.text for segment in segments if not segment.source.bundled)

    def build_program(self) -> ProgramResult:
        space, covering_set = self._space, CoveringSet(self._space, self._unit, self._options.max_variants)
        for _ in range(MAX_VARIANTS + self._options.max_variants):
            if (values := covering_set.select_next_variant()) is None:
                break
            issues = self._checker.check_variant(space.create_variant(values))
            self._result.variant_count += values not in self._compiled
            for issue in issues:
                if issue.identity not in self._defects:
                    self._defects[issue.identity] = self._minimize_issue(issue, values)
            if issues and issues[0].is_fatal:
                space.exclude_variants(self._select_failing_variants(issues[0], values))
            else:
                covering_set.mark_covered(values)
                self._compiled.append(values)
        else:
            message = f"{self._program.name} requires more than {MAX_VARIANTS} variants to cover all its interactions"
            self._result.unchecked.append(Diagnostic(message, self._program.block.span))
        for defect in filter(None, self._defects.values()):
            self._report_defect(defect)
        self._record_branches()
        return self._result

    def _minimize_issue(self, issue: Issue, values: Values) -> _Defect | None:
        max_feature_count = len(values) if issue.rule == COMPILE_RULE else MAX_FEATURE_KEYWORDS
        presence = self._find_presence(issue.diagnostic.span, [*self._unit.segments, *self._unit.failures])
        if not issue.is_identified_by_location or not self._space.diagrams.is_satisfied(presence, values):
            presence = TRUE
        if (smallest := self._minimizer.minimize_variant(issue, values, presence, max_feature_count)) is None:
            return None
        issue = self._minimizer.find_issue(issue, smallest) or issue
        return _Defect(issue, smallest, self._minimizer.list_platforms(issue, smallest))

    def _record_branches(self) -> None:
        diagrams, result = self._space.diagrams, self._result
        spans_by_condition: dict[Condition, list[Span]] = {}
        for directive, condition in self._unit.branches:
            if not directive.source.bundled and directive.keyword.text != "endif":
                spans_by_condition.setdefault(condition, []).append(directive.keyword.span)
        for condition, spans in spans_by_condition.items():
            result.branches.update(spans)
            if reachable := diagrams.conjoin(diagrams.eliminate_first_variable(condition), self._built_by_unity):
                result.reachable_branches.update(spans)
                if any(diagrams.is_satisfied(reachable, values) for values in self._compiled):
                    result.reached_branches.update(spans)

    def _find_presence(self, span: Span | None, items: Iterable[tuple[Segment, Condition]]) -> Condition:
        """Returns the variants that include the one of `items` that contains `span`."""
        diagrams = self._space.diagrams
        conditions = (condition for segment, condition in items if span and segment.has_location(span))
        return diagrams.eliminate_first_variable(diagrams.disjoin_all(conditions))

    def _select_failing_variants(self, issue: Issue, values: Values) -> Condition:
        """Returns the variants that presumably fail to parse as `values` does."""
        diagrams, defect = self._space.diagrams, self._defects[issue.identity]
        condition = self._find_presence(issue.diagnostic.span, self._unit.failures)
        if defect and not diagrams.is_satisfied(condition, values):
            keywords = {
                variable: defect.smallest[variable] for variable in self._space.groups if defect.smallest[variable]
            }
            platforms = diagrams.select_values(PLATFORM_VARIABLE, defect.platform_indices)
            condition = diagrams.conjoin(platforms, diagrams.select_assignment(keywords))
        return diagrams.disjoin(condition, diagrams.select_assignment(dict(enumerate(values[1:], 1))))

    def _report_defect(self, defect: _Defect) -> None:
        space, (issue, smallest, platform_indices) = self._space, defect
        presence = self._find_presence(issue.diagnostic.span, [*self._unit.segments, *self._unit.failures])
        tested = space.diagrams.find_variables([presence])
        keywords = {
            group.keywords[smallest[variable]]
            for variable, group in space.groups.items()
            if smallest[variable] or variable in tested or not group.is_feature
        }
        finding = BuildFinding(
            rule=issue.rule,
            key=self._format_key(issue),
            diagnostic=issue.diagnostic,
            pass_name=self._program.name,
            platforms=tuple(space.platforms[index].name for index in platform_indices),
            keywords=tuple(sorted(keywords - {NO_KEYWORD})),
        )
        if issue.is_unchecked or keywords & UNSUPPORTED_KEYWORDS or _is_in_generated_code(issue.diagnostic):
            self._result.unchecked.append(finding.annotated_diagnostic)
        else:
            is_stripped = issue.is_error and self._may_be_stripped(defect, presence)
            is_editor_dependent = is_stripped and self._program.has_custom_editor
            self._result.findings.append(
                replace(finding, is_error=issue.is_error and not is_stripped, is_editor_dependent=is_editor_dependent)
            )

    def _may_be_stripped(self, defect: _Defect, presence: Condition) -> bool:
        """Returns whether `defect` requires a combination of features that the material's inspector may prevent."""
        issue, feature_count = defect.issue, self._space.count_feature_keywords(defect.smallest)
        if issue.rule != COMPILE_RULE or self._find_presence(issue.diagnostic.span, self._unit.failures):
            return feature_count > 1
        if feature_count and self._program.has_custom_editor:
            # A declaration that this shader excludes belongs to a feature of other shaders with the same include.
            undeclared = _UNDECLARED_NAME.search(issue.diagnostic.message)
            if feature_count > 1 or (undeclared and has_excluded_declaration(self._unit, undeclared[1])):
                return True
        return self._minimizer.is_feature_combination(issue, defect.smallest, presence, self._compiled)

    def _format_key(self, issue: Issue) -> str:
        span = issue.diagnostic.span
        is_included = span and not span.source.bundled and span.source is not self._program.block.span.source
        file_name = Path(span.source.name).name if span and is_included and issue.rule == COMPILE_RULE else ""
        return " ".join(filter(None, (issue.rule, file_name, issue.subject)))


def _is_in_generated_code(diagnostic: Diagnostic) -> bool:
    """Returns whether `diagnostic` is in the code of a graph's target, which its author cannot affect."""
    origin = diagnostic.span and diagnostic.span.origin
    return bool(origin and not origin.is_instrumented)
