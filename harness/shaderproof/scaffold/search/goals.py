"""Tracks the goals of a search: branches and statements to reach, mutants to kill, and required choices to render."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from shaderproof import unity
from shaderproof.config.case import Case
from shaderproof.frontend.hlsl.mutant_schema import MutationSite
from shaderproof.ir.instrumentation import CoverageEvent, CoverageSite
from shaderproof.mutation.analyzer import CaseAnalysis, Inventory, MutationAnalyzer
from shaderproof.mutation.inventory import AnyMutation
from shaderproof.mutation.results import MutantStatus
from shaderproof.scaffold.search.budget import Budget
from shaderproof.scaffold.search.choices import Role
from shaderproof.scaffold.search.conditions import get_target_key
from shaderproof.scaffold.search.scenes import RenderedScene

_MAX_MUTANTS_IN_COSTLY_SCENE = 40
_MAX_CONSECUTIVE_REJECTIONS = 6  # half as many if few mutants survive
_FEW_SURVIVORS_FRACTION = 0.05

type Goals = frozenset[Hashable]


class Candidate(NamedTuple):
    """A scene, with the goals that it meets and the existing cases do not."""

    scene: RenderedScene
    goals: Goals


class GoalTracker:
    """The goals for the shader of `analyzer`, and those that the existing cases and the candidates meet.

    A shader that is too large to analyze has no `analyzer`, and only required choices as goals.
    """

    def __init__(self, analyzer: MutationAnalyzer | None, budget: Budget) -> None:
        self.inventory = analyzer.inventory if analyzer else Inventory(frozenset(), frozenset(), {}, {}, 0, 0)
        self.initial_goals: set[Hashable] = set()  # those that the existing cases meet
        self.met_goals: set[Hashable] = set()
        self.equivalent_mutations: set[Hashable] = set()
        self._analyzer, self._budget = analyzer, budget
        self._hit_keys: set[Hashable] = set()  # of tracepoints
        self._changing_mutations: set[AnyMutation] = set()  # those that changed a preview, but not enough

    @property
    def survivors(self) -> list[AnyMutation]:
        excluded = self.met_goals | self.equivalent_mutations
        return [mutation for mutation in self.inventory.mutants if mutation not in excluded]

    @property
    def survivor_fraction(self) -> float:
        return len(self.survivors) / max(len(self.inventory.mutants), 1)

    @property
    def max_rejection_count(self) -> int:
        """The number of consecutive random scenes that may meet no new goal before the search stops trying them."""
        return _MAX_CONSECUTIVE_REJECTIONS // (1 + (self.survivor_fraction <= _FEW_SURVIVORS_FRACTION))

    @property
    def prefers_plain_scenes(self) -> bool:
        """Whether to vary the material before the environment, in which each surviving mutant is costlier."""
        return len(self.survivors) > _MAX_MUTANTS_IN_COSTLY_SCENE

    @property
    def is_complete(self) -> bool:
        """Whether the search can stop before it has rendered the required choices."""
        return False

    @property
    def has_unmet_goals(self) -> bool:
        return self.has_unreached_branches or bool(self.survivors)

    @property
    def has_unreached_branches(self) -> bool:
        return not self.inventory.branches <= self.met_goals

    def add_initial_goals(self, goals: Iterable[Hashable]) -> None:
        self.initial_goals.update(goals)
        self.met_goals |= self.initial_goals

    def measure_scene(self, scene: RenderedScene, mutations: Sequence[AnyMutation]) -> Goals:
        """Returns the goals of `measure_preview` and the required choices of `scene`, without the initial goals."""
        required_choices = {choice for choice in scene.choices if choice.role is Role.REQUIRED}
        return (self.measure_preview(scene.preview, scene.plan, mutations) | required_choices) - self.initial_goals

    def measure_preview(self, preview: Case, plan: unity.Plan, mutations: Sequence[AnyMutation]) -> Goals:
        """Returns the branches and statements that `preview` reaches, and those of `mutations` that it kills."""
        if not self._analyzer:
            return frozenset()
        analysis = self._analyzer.trace_case(preview)
        self._hit_keys.update(map(get_target_key, analysis.tracepoint_data))
        self._budget.charge_trace(preview, plan)
        return self._select_code_goals(analysis) | self.find_killed_mutants(
            preview, plan, analysis.infected.intersection(mutations)
        )

    def find_killed_mutants(self, preview: Case, plan: unity.Plan, mutations: Collection[AnyMutation]) -> Goals:
        if not (self._analyzer and mutations):
            return frozenset()
        statuses = self._analyzer.preview_mutants(preview, mutations, plan)
        self._budget.charge_mutants(preview, plan, len(mutations))
        self._changing_mutations |= _select_mutations(statuses, MutantStatus.SURVIVED)
        return _select_mutations(statuses, MutantStatus.KILLED)

    def measure_at_full_resolution(self, case: Case) -> Goals:
        """Returns the unmet goals that `case` meets by too few pixels for its preview to show it."""
        goals: Goals = frozenset()
        if self._analyzer and self.has_unreached_branches:
            goals = self._select_code_goals(self._analyzer.trace_case(case))
        if self._analyzer and (mutations := self._changing_mutations.intersection(self.survivors)):
            goals |= _select_mutations(self._analyzer.run_mutants(case, mutations), MutantStatus.KILLED)
        return goals - self.met_goals

    def compute_weights(self, candidates: Sequence[Candidate]) -> list[float]:
        """Returns how often to vary each of `candidates`, which grows with the survivors on the lines that it runs."""
        mutants = map(self.inventory.mutants.__getitem__, self.survivors)
        survivor_counts = Counter((mutant.file, mutant.line) for mutant in mutants)
        line_sets = ({(item.file, item.line) for item in self.inventory.statements & goals} for _, goals in candidates)
        return [math.sqrt(0.5 + sum(survivor_counts[line] for line in lines)) for lines in line_sets]

    def retain_candidates(self, candidates: Sequence[Candidate]) -> None:
        """Restricts `met_goals` to what the existing cases and `candidates` meet."""
        previous_goals = self.met_goals
        self.met_goals = self.initial_goals.union(*(item.goals for item in candidates))
        for scene, _ in candidates:
            untested = self.list_mutations(previous_goals - self.met_goals)
            self.met_goals |= self.find_killed_mutants(scene.preview, scene.plan, untested)
            self.met_goals |= self.measure_at_full_resolution(scene.case)

    def _select_code_goals(self, analysis: CaseAnalysis) -> Goals:
        return (analysis.branches & self.inventory.branches) | (analysis.statements & self.inventory.statements)

    def plan_trace(self, scene: RenderedScene) -> unity.Plan:
        """Returns the plan of `scene` with tracepoints, if the shader is analyzed."""
        return self._analyzer.plan_trace(scene.preview) if self._analyzer else scene.plan

    def is_unmet_tracepoint(self, data: object) -> bool:
        """Returns whether the tracepoint `data` is of a branch outcome or a survivor, and no scene has hit it."""
        if get_target_key(data) in self._hit_keys:
            return False
        if isinstance(data, MutationSite):
            return data.mutation in self.inventory.mutants and data.mutation not in self.equivalent_mutations
        return isinstance(data, CoverageSite) and data.event in (CoverageEvent.TRUE, CoverageEvent.FALSE)

    def list_mutations(self, goals: Iterable[Hashable]) -> list[AnyMutation]:
        """Returns the mutations among `goals`, in the order of the inventory."""
        selected = set(goals)
        return [mutation for mutation in self.inventory.mutants if mutation in selected]

    def count_unreached_code(self) -> Counter[frozenset[str]]:
        """Returns the number of unreached branches by the keywords of the smallest variant that has each."""
        unreached = sorted(self.inventory.branches - self.met_goals)
        keywords = self._analyzer.find_keywords(unreached) if self._analyzer and unreached else {}
        return Counter(keywords[branch] for branch in unreached if branch in keywords)

    def exclude_equivalent_mutants(self) -> None:
        if self._analyzer:
            self.equivalent_mutations |= self._analyzer.find_equivalent(self.survivors)


def _select_mutations(statuses: Mapping[AnyMutation, MutantStatus], expected: MutantStatus) -> frozenset[AnyMutation]:
    return frozenset(mutation for mutation, status in statuses.items() if status is expected)
