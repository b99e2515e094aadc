"""Searches for the scenes that execute the edit of a shader, and that make it visible.

It varies a scene as `init` does, but renders no mutant. It compares each scene with the other side, unless their frames
are the same, and stops once an image differs and every edited statement has run.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cached_property, partial

from shaderproof import unity
from shaderproof.analysis.coverage import is_measured_source
from shaderproof.analysis.reachability import find_site_keywords, list_drawn_variants
from shaderproof.backends.registry import REFERENCE_BACKEND
from shaderproof.config.case import load_case
from shaderproof.config.overrides import Layer
from shaderproof.config.scene_importer import load_primary_material
from shaderproof.diagnostics import ShaderproofError
from shaderproof.diff.asset_outcome import AssetOutcome
from shaderproof.diff.context import DiffContext, Side
from shaderproof.diff.frame_comparison import is_same_frame
from shaderproof.diff.generated_scenes import GeneratedScene, create_loader, generate_first_case, remove_properties
from shaderproof.diff.selection import AssetChange
from shaderproof.frontend.hlsl.mutant_schema import MutationSite
from shaderproof.frontend.hlsl.mutation import Mutation, MutationKind
from shaderproof.ir.instrumentation import CoverageEvent, CoverageSite
from shaderproof.mutation.inventory import AnyMutation
from shaderproof.mutation.preview import create_preview
from shaderproof.mutation.schema import Mutator, create_tracer
from shaderproof.runner.asset_discovery import CaseAsset
from shaderproof.runner.rendering import plan_case, render_plan
from shaderproof.scaffold.generated_case import GeneratedCase
from shaderproof.scaffold.scoring import SUFFICIENT_SCORE, has_visible_difference
from shaderproof.scaffold.search.budget import Budget
from shaderproof.scaffold.search.candidate_search import CandidateSearch
from shaderproof.scaffold.search.descriptions import create_case_names
from shaderproof.scaffold.search.goals import Candidate, Goals, GoalTracker
from shaderproof.scaffold.search.profile import list_asset_origins
from shaderproof.scaffold.search.scenes import RenderedScene, SceneRenderer, SceneStart
from shaderproof.scaffold.search.space import SearchSpace, create_search_space
from shaderproof.unity.dependencies import tolerate_lfs_pointers
from shaderproof.util.validation import Table

_MAX_CONSECUTIVE_REJECTIONS = 24  # of random scenes, unless every scene so far had the same frame on both sides
_SAME_FRAME_WEIGHT = 0.2  # of a scene that is varied; other values rarely make its frames differ


@tolerate_lfs_pointers()
def search_asset(context: DiffContext, outcome: AssetOutcome) -> AssetOutcome:
    """Continues the comparison of a shader, in scenes that reach the rest of its code."""
    for side, asset in ((context.work, outcome.change.new), (context.base, outcome.change.old)):
        if asset and outcome.requires_search_on(side):
            generated = outcome.generated.get(side.is_base) or generate_first_case(side, asset)
            if isinstance(generated, GeneratedCase):
                with side.activate():
                    _search_side(context, outcome, side, asset, generated)
    return outcome


def _search_side(
    context: DiffContext, outcome: AssetOutcome, side: Side, asset: CaseAsset, generated: GeneratedCase
) -> None:
    template, requirements = generated.template, generated.requirements
    if not (template and requirements):
        return
    # A test value would hide a changed default, but a missed statement may require one.
    unset_names = set() if outcome.coverage.missed else _find_changed_defaults(context, outcome.change)
    template = template._replace(keys=remove_properties(template.keys, unset_names))
    create_renderer = partial(_PairRenderer, context.get_other_side(side), outcome, unset_names)
    if not (space := create_search_space(side.project, asset, template, requirements, create_renderer)):
        return
    tracker = _EditTracker(context, outcome, side, space)
    search = CandidateSearch(space._replace(fixed_properties=space.fixed_properties | unset_names), tracker)
    if outcome.coverage.has_missed_statements(side):
        search.try_unreached_variants()
    for scene, _ in search.find_candidates():  # the isolated scenes among them were not measured
        tracker.compare_scene(scene)


def _find_changed_defaults(context: DiffContext, change: AssetChange) -> set[str]:
    """Returns the properties that the shader of `change` declares on both sides, with different defaults."""
    defaults = []
    for side, asset in ((context.work, change.new), (context.base, change.old)):
        assert asset
        keys = {"shader": asset.path} | ({"unity_project": asset.host_project} if asset.host_project else {})
        try:
            with side.activate():
                material, _ = load_primary_material(load_case([*side.project.layers, Layer(keys, context.root)]).config)
        except ShaderproofError:
            return set()
        defaults.append({name: (item.default, item.default_asset) for name, item in material.shader.properties.items()})
    new, old = defaults
    return {name for name in new.keys() & old.keys() if new[name] != old[name]}


class _PairRenderer(SceneRenderer):
    """A renderer that also plans each scene on `other_side`, and that leaves the properties `unset_names` unset.

    While both sides have had the same frame in every scene, and no statement is missed, visibility does not matter.
    Those scenes are not compiled to machine code or rendered.
    """

    def __init__(
        self, other_side: Side, outcome: AssetOutcome, unset_names: set[str], start: SceneStart, budget: Budget
    ) -> None:
        super().__init__((), start, budget)
        self.has_different_frames = False  # in any scene so far
        self._other_side, self._outcome, self._unset_names = other_side, outcome, unset_names
        self._start_score: float | None = None
        self._same_scenes = set[str]()  # the text of their keys

    def has_same_frames(self, scene: RenderedScene) -> bool:
        return repr(scene.keys) in self._same_scenes

    def is_portable(self, scene: RenderedScene) -> bool:
        return True  # both images are the reference's

    def generate_input_values(self, plan: unity.Plan) -> Table:
        values = super().generate_input_values(plan)
        return {name: value for name, value in values.items() if name not in self._unset_names}

    def score_scene(self, keys: Table, plan: unity.Plan) -> float:
        """Returns the score of `plan`. If the previews of the two sides differ, it is sufficient in any case."""
        other_plan = self._plan_other_side(keys)
        if other_plan and is_same_frame(plan.frame, other_plan.frame):
            self._same_scenes.add(repr(keys))
            if self._start_score and not (self.has_different_frames or self._outcome.coverage.missed):
                return self._start_score
            other_plan = None
        else:
            self.has_different_frames = True
        image = render_plan(plan, REFERENCE_BACKEND)
        is_searching = self._start_score and not self._outcome.differences
        if is_searching and other_plan and has_visible_difference(image, render_plan(other_plan, REFERENCE_BACKEND)):
            return SUFFICIENT_SCORE
        score = self._score_preview(plan, image)
        self._start_score = self._start_score or score
        return score

    def _plan_other_side(self, keys: Table) -> unity.Plan | None:
        side = self._other_side
        with side.activate(), suppress(ShaderproofError):  # such as a property that only one side has
            case = load_case([*side.project.layers, side.translate_layer(Layer(keys, side.project.root))])
            return plan_case(create_preview(case, self.start.preview_divisor))
        return None


class _EditTracker(GoalTracker):
    """The goals of a search on `side`: to execute each edited statement, and to find an image that differs.

    A scene becomes a candidate if it executes a further statement, or if it has new variants and its frames differ.
    """

    def __init__(
        self, context: DiffContext, outcome: AssetOutcome, side: Side, space: SearchSpace[_PairRenderer]
    ) -> None:
        super().__init__(None, space.budget)
        self._context, self._outcome, self._side, self._space = context, outcome, side, space
        self._drawn_variants = set(list_drawn_variants(space.start.plan))

    @property
    def is_complete(self) -> bool:
        return not self._outcome.requires_search_on(self._side)

    @property
    def has_unmet_goals(self) -> bool:
        return not self.is_complete

    @property
    def has_unreached_branches(self) -> bool:
        return not self.is_complete

    @property
    def survivor_fraction(self) -> float:
        return 1  # the edit is the only mutant, and it survives for as long as the search runs

    @property
    def max_rejection_count(self) -> int:
        return _MAX_CONSECUTIVE_REJECTIONS if self._space.renderer.has_different_frames else super().max_rejection_count

    @property
    def prefers_plain_scenes(self) -> bool:
        """Whether no missed statement calls for another pass or platform. A plain scene is the easiest to review."""
        return not self._outcome.coverage.missed

    def measure_scene(self, scene: RenderedScene, mutations: Sequence[AnyMutation]) -> Goals:
        self._drawn_variants.update(list_drawn_variants(scene.plan))
        self.compare_scene(scene)
        goals = set[Hashable](self._outcome.coverage.executed)
        if not self._space.renderer.has_same_frames(scene):
            goals.update(origin.variant for origin in list_asset_origins(scene.plan))
        return super().measure_scene(scene, mutations) | goals

    def compare_scene(self, scene: RenderedScene) -> None:
        """Adds `scene` to the outcome if its images differ, and adds the statements that it executes."""
        outcome, has_same_frames = self._outcome, self._space.renderer.has_same_frames(scene)
        if self.is_complete or (text := repr(scene.keys)) in outcome.searched_scenes:
            return
        outcome.searched_scenes.add(text)
        if outcome.coverage.missed:
            self._budget.charge_trace(scene.case, scene.plan)
        [name] = create_case_names([scene.choices])
        generated = GeneratedScene(name, (Layer(scene.keys, self._side.project.root),))
        if has_same_frames:
            outcome.coverage.measure_scene(self._context, create_loader(generated))
        else:
            self._budget.charge_comparison(scene.case, scene.plan)
            outcome.compare_scenes(self._context, [generated], is_additional=True)

    def compute_weights(self, candidates: Sequence[Candidate]) -> list[float]:
        return [_SAME_FRAME_WEIGHT if self._space.renderer.has_same_frames(scene) else 1 for scene, _ in candidates]

    def count_unreached_code(self) -> Counter[frozenset[str]]:
        """Counts the missed sites, or else those in no drawn variant, by the keywords that select them."""
        keywords, coverage = find_site_keywords(self._space.start.plan), self._outcome.coverage
        if coverage.has_missed_statements(self._side):
            sites = coverage.select_missed_sites(self._context, self._side, keywords)
        else:
            drawn = (program.collect_sites(selection) for program, selection in self._drawn_variants)
            sites = {site for site in set(keywords).difference(*drawn) if is_measured_source(site.span.source)}
        return Counter(keywords[site] for site in keywords if site in sites)

    def plan_trace(self, scene: RenderedScene) -> unity.Plan:
        if self._outcome.coverage.missed or not self._space.renderer.has_same_frames(scene):
            with suppress(ShaderproofError):
                return self._tracer.plan_case(scene.preview)
        return scene.plan

    def is_unmet_tracepoint(self, data: object) -> bool:
        """Returns whether the tracepoint `data` is of a missed statement, or may unmask an edit that no image shows."""
        if isinstance(data, CoverageSite):
            is_branch = data.event in (CoverageEvent.TRUE, CoverageEvent.FALSE)
            if is_branch and not self._outcome.differences:
                return True
            return bool(self._outcome.coverage.select_missed_sites(self._context, self._side, [data]))
        return isinstance(data, MutationSite) and not self._outcome.differences

    @cached_property
    def _tracer(self) -> Mutator:
        """The tracer of the mutants of the edited statements. Inputs that infect one may also expose the edit."""
        return create_tracer(
            Mutation(str(self._side.translate_path(path)), offset, kind)
            for path, edit in self._outcome.change.edits.items()
            for statement in (edit.old_statements if self._side.is_base else edit.new_statements)
            for offset in statement.token_offsets
            for kind in MutationKind
        )
