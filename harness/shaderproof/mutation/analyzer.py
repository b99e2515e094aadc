"""Measures what a case detects in its shaders: the branches that it reaches and the mutants that it kills.

A case is rendered once with tracepoints, which count coverage and show the mutants that change a value. Each of those
is then rendered from a schema, so a variant is compiled twice however many mutants it has.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from shaderproof import unity
from shaderproof.analysis.coverage import build_coverage, count_tracepoint_hits, is_measured_source
from shaderproof.analysis.reachability import (
    find_site_keywords,
    list_reachable_programs,
    survey_plan,
    survey_program,
)
from shaderproof.analysis.results import Coverage
from shaderproof.config.case import Case
from shaderproof.diagnostics import Span
from shaderproof.frame import Image
from shaderproof.frontend.hlsl.mutant_schema import MutationSite
from shaderproof.ir.instrumentation import CoverageEvent, CoverageSite
from shaderproof.mutation.equivalence import EquivalenceProver
from shaderproof.mutation.graph_operators import NodeChange
from shaderproof.mutation.inventory import AnyMutation, Candidate, list_candidates, sample_candidates
from shaderproof.mutation.preview import PreviewRenderer, create_preview
from shaderproof.mutation.rendering import MutantRenderer
from shaderproof.mutation.results import Mutant, MutantStatus
from shaderproof.mutation.schema import get_schema_set
from shaderproof.mutation.state_operators import StateChange
from shaderproof.runner.rendering import plan_case
from shaderproof.util.paths import format_path

DEFAULT_MAX_MUTANTS = 400

_OUTCOMES = {
    **dict.fromkeys((CoverageEvent.TRUE, CoverageEvent.DIRECTIVE_TRUE), "true"),
    **dict.fromkeys((CoverageEvent.FALSE, CoverageEvent.DIRECTIVE_FALSE), "false"),
}
_STATEMENT_EVENTS = (CoverageEvent.STATEMENT, CoverageEvent.FUNCTION, CoverageEvent.TRUE, CoverageEvent.FALSE)


class Branch(NamedTuple):
    """One outcome of a condition, a directive or a graph's node. `inner` tells apart the conditions of one macro."""

    file: str
    line: int
    column: int
    inner: int
    outcome: str


class Statement(NamedTuple):
    """The start of a statement, condition or function. A graph's node has column 0."""

    file: str
    line: int
    column: int


class Inventory(NamedTuple):
    """What some scene can reach in a case's shaders. `mutants` omits `unsampled_count` of them."""

    branches: frozenset[Branch]
    statements: frozenset[Statement]
    mutants: dict[AnyMutation, Mutant]
    spans: dict[AnyMutation, Span]
    unsampled_count: int
    unsurveyed_count: int  # the statements that have no mutants, because their variants are too large to lower


class CaseAnalysis(NamedTuple):
    """The branches and statements that a case reaches, and the results for the mutants that were passed.

    A `compiled` mutant is in a variant that the case draws. It is `infected` if it changes a value there, or is in a
    node or pass that runs. Only those are rendered: one is `killed` if the case fails, `changed` if its image differs
    within the thresholds, and `invalid` if it does not compile.
    """

    branches: frozenset[Branch]
    statements: frozenset[Statement]
    compiled: frozenset[AnyMutation]
    infected: frozenset[AnyMutation]
    tracepoint_data: frozenset[object]  # of the tracepoints that were hit
    killed: frozenset[AnyMutation] = frozenset()
    changed: frozenset[AnyMutation] = frozenset()
    invalid: frozenset[AnyMutation] = frozenset()

    def add_statuses(self, statuses: Mapping[AnyMutation, MutantStatus]) -> CaseAnalysis:
        """Returns this analysis with the `statuses` of the infected mutants that were rendered."""
        killed, changed, invalid = (
            frozenset(mutation for mutation, actual in statuses.items() if actual is status)
            for status in (MutantStatus.KILLED, MutantStatus.SURVIVED, MutantStatus.INVALID)
        )
        return self._replace(infected=frozenset(statuses), killed=killed, changed=changed, invalid=invalid)


class MutationAnalyzer:
    """An analyzer of the cases that draw the shaders of `case`. File names are relative to `root`.

    It samples `max_mutants` mutants with `seed`, among those that satisfy `is_included`. `plan` is that of `case`, if
    it is known.
    """

    def __init__(
        self,
        case: Case,
        root: Path,
        *,
        plan: unity.Plan | None = None,
        max_mutants: int | None = DEFAULT_MAX_MUTANTS,
        seed: int = 0,
        is_included: Callable[[Mutant, Span], bool] = lambda *_: True,
    ) -> None:
        self._case, self._root, self._plan = case, root, plan or plan_case(case)
        candidates = list_candidates(self._plan, root)
        included = [item for item in candidates if is_included(item.mutant, item.span)]
        self._candidates = {item.mutation: item for item in sample_candidates(included, max_mutants, seed)}
        self._unsampled_count = len(included) - len(self._candidates)
        # A small shader has the same schema with any filter, so that its machine code is found in the cache.
        compiled = candidates if len(candidates) <= DEFAULT_MAX_MUTANTS else self._candidates.values()
        selectable = (
            change.mutation
            for *_, change in compiled
            if isinstance(change, MutationSite) or (isinstance(change, NodeChange) and change.is_selectable)
        )
        self._schema_set = get_schema_set(tuple(selectable))

    @property
    def mutants(self) -> dict[AnyMutation, Mutant]:
        return {mutation: item.mutant for mutation, item in self._candidates.items()}

    @cached_property
    def inventory(self) -> Inventory:
        plan = self.plan_trace(self._case)
        coverage = self._build_coverage(plan, Counter())
        skipped = (survey_program(program).skipped_sites for program in list_reachable_programs(plan))
        surveyed = self._locate_statements(chain.from_iterable(survey_plan(plan).values()))
        unsurveyed = self._locate_statements(chain.from_iterable(skipped)) - surveyed
        return Inventory(
            frozenset(_count_branch_hits(coverage)),
            surveyed.union(unsurveyed, _count_node_hits(coverage)),
            self.mutants,
            {mutation: item.span for mutation, item in self._candidates.items()},
            self._unsampled_count,
            len(unsurveyed),
        )

    def find_keywords(self, branches: Iterable[Branch]) -> dict[Branch, frozenset[str]]:
        """Returns for each of `branches` in HLSL the keywords of the smallest surveyed variant that contains it."""
        keywords: dict[Branch, frozenset[str]] = {}
        expected = set(branches)
        lines = {branch.line for branch in expected}
        for site, site_keywords in find_site_keywords(self._plan).items():
            if site.event in _OUTCOMES and site.span.line in lines:
                file = format_path(site.span.source.name, self._root)
                branch = Branch(file, site.span.line, site.span.column, site.macro_index, _OUTCOMES[site.event])
                if branch in expected:
                    keywords.setdefault(branch, site_keywords)
        return keywords

    def plan_trace(self, case: Case) -> unity.Plan:
        """Returns the plan of `case` with a tracepoint for each statement, branch outcome and mutant."""
        return self._schema_set.tracer.plan_case(case)

    def trace_case(self, case: Case) -> CaseAnalysis:
        """Renders `case` once, and returns what it reaches and all the mutants that it infects."""
        plan = self.plan_trace(case)
        hits = count_tracepoint_hits(plan)
        coverage = self._build_coverage(plan, hits)
        node_hits = _count_node_hits(coverage)
        origins = [plan.origins[draw] for draw in plan.frame.draws]
        pass_spans = {origin.shader_pass.definition.span for origin in origins}
        shader_sources = {origin.material.shader.source for origin in origins}
        sites = [site for site in hits if isinstance(site, MutationSite)]
        infected_code = {site.mutation for site in sites if hits[site] or site.is_global}

        def is_infected(candidate: Candidate) -> bool:
            match candidate.change:
                case StateChange(requires_draw=True) as change:
                    return change.span in pass_spans
                case StateChange():
                    return candidate.span.source in shader_sources
                case NodeChange():  # an output node has no count
                    return bool(node_hits.get(Statement(candidate.mutant.file, candidate.mutant.line, 0), 1))
            return candidate.mutation in infected_code

        infected = frozenset(mutation for mutation, candidate in self._candidates.items() if is_infected(candidate))
        return CaseAnalysis(
            frozenset(branch for branch, count in _count_branch_hits(coverage).items() if count),
            self._locate_statements(+hits) | {node for node, count in node_hits.items() if count},
            infected.union(site.mutation for site in sites),
            infected,
            frozenset(+hits),
        )

    def analyze_case(self, case: Case, alive: Iterable[AnyMutation] = ()) -> CaseAnalysis:
        """Returns what `case` reaches, and its results for the `alive` mutants.

        A mutant is rendered at full resolution only if the preview of `case` does not kill it.
        """
        analysis, preview = self.trace_case(case), create_preview(case)
        infected = analysis.infected.intersection(alive)
        statuses = {} if preview is case else self.preview_mutants(preview, infected)
        decided = {key for key, status in statuses.items() if status in (MutantStatus.KILLED, MutantStatus.INVALID)}
        return analysis.add_statuses(statuses | self.run_mutants(case, infected - decided))

    def run_mutants(
        self, case: Case, mutations: Iterable[AnyMutation], golden: Image | None = None
    ) -> dict[AnyMutation, MutantStatus]:
        """Renders `case` with each of `mutations`. A status is EQUIVALENT if the image is the same as without it."""
        return self._render_mutants(MutantRenderer(case, self._schema_set.schemas, golden), mutations)

    def preview_mutants(
        self, preview: Case, mutations: Iterable[AnyMutation], plan: unity.Plan | None = None
    ) -> dict[AnyMutation, MutantStatus]:
        """Renders `preview`, which has `plan`, with each of `mutations`. The whole case may still kill a survivor."""
        return self._render_mutants(PreviewRenderer(preview, self._schema_set.schemas, plan=plan), mutations)

    def _render_mutants(
        self, renderer: MutantRenderer, mutations: Iterable[AnyMutation]
    ) -> dict[AnyMutation, MutantStatus]:
        selected = set(mutations)
        return {mutation: renderer.run_mutant(mutation) for mutation in self._candidates if mutation in selected}

    def classify_survivors(self, mutations: Iterable[AnyMutation]) -> dict[AnyMutation, MutantStatus]:
        """Returns for each of `mutations` whether it is proven EQUIVALENT or INVALID, or else SURVIVED."""
        return {mutation: self._prover.classify_mutant(mutation) for mutation in mutations}

    def find_equivalent(self, mutations: Iterable[AnyMutation]) -> set[AnyMutation]:
        """Returns those of `mutations` that do not count in a score, because they are equivalent or invalid."""
        return {
            key for key, status in self.classify_survivors(mutations).items() if status is not MutantStatus.SURVIVED
        }

    @cached_property
    def _prover(self) -> EquivalenceProver:
        return EquivalenceProver(self._plan, self._schema_set)

    def _build_coverage(self, plan: unity.Plan, hits: Counter[Any]) -> Coverage:
        return build_coverage(plan, hits, lambda source: format_path(source.name, self._root))

    def _locate_statements(self, data: Iterable[object]) -> frozenset[Statement]:
        spans = {site.span for site in data if isinstance(site, CoverageSite) and site.event in _STATEMENT_EVENTS}
        sources = filter(is_measured_source, {span.source for span in spans})
        names = {source: format_path(source.name, self._root) for source in sources}
        return frozenset(
            Statement(names[span.source], span.line, span.column) for span in spans if span.source in names
        )


def _count_branch_hits(coverage: Coverage) -> dict[Branch, int]:
    hits = {}
    for name, file in coverage.files.items():
        for item in file.branches:
            hits[Branch(name, item.line, item.column, item.macro_index, "true")] = item.true
            hits[Branch(name, item.line, item.column, item.macro_index, "false")] = item.false
        for node in file.nodes:
            hits |= {Branch(name, node.line, 0, 0, outcome): count for outcome, count in node.outcomes.items()}
    return hits


def _count_node_hits(coverage: Coverage) -> dict[Statement, int]:
    graphs = {name: file for name, file in coverage.files.items() if file.nodes}
    return {Statement(name, line, 0): count for name, file in graphs.items() for line, count in file.lines.items()}
