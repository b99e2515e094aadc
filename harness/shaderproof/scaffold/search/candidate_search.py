"""Searches for the scenes that meet the goals that a shader's existing cases do not.

The first phase is systematic. Each scene combines one untried choice of every dimension, so the number of scenes is
that of the largest dimension, and not the product. The second phase renders the variants that still have unreached
branches. The third is that of `exploration`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from shaderproof.scaffold.search.choices import Choice, Role, get_material_keys
from shaderproof.scaffold.search.exploration import Explorer
from shaderproof.scaffold.search.goals import Candidate, GoalTracker
from shaderproof.scaffold.search.profile import list_asset_origins
from shaderproof.scaffold.search.scenes import RenderedScene, SceneRenderer, create_score_test, is_visible
from shaderproof.scaffold.search.space import SearchSpace
from shaderproof.scaffold.search.value_choices import list_value_choices

_MAX_SYSTEMATIC_SCENES = 32
_MAX_DIRECTED_SCENES = 6
_MAX_BATCH_SIZE = 20  # choices that are new to a scene, other than values
_MAX_BISECTION_ATTEMPTS = 12
_MAX_INCIDENTAL_ATTEMPTS = 15
_MAX_SWITCH_ATTEMPTS = 3
_MAX_PORTABILITY_ATTEMPTS = 7
_FEATURE_ROLES = (Role.REQUIRED, Role.ENABLING)
_SCHEDULED_ROLES = (*_FEATURE_ROLES, Role.DISABLING)

type _ChoiceKey = tuple[str, str]


def _get_key(choice: Choice) -> _ChoiceKey:
    return choice.dimension, choice.name


def _select_one_per_dimension(choices: Iterable[Choice]) -> list[Choice]:
    selected: dict[str, Choice] = {}
    for choice in choices:
        selected.setdefault(choice.dimension, choice)
    return list(selected.values())


class CandidateSearch:
    """A search in `space` for the goals of `tracker`."""

    def __init__(self, space: SearchSpace[Any], tracker: GoalTracker) -> None:
        self._space, self._tracker = space, tracker
        self._renderer: SceneRenderer = space.renderer
        _, self._budget, self._start, self._choices, self._fixed_properties = space
        self._candidates: list[Candidate] = []
        self._pending = [
            item for item in space.choices if item.role in _SCHEDULED_ROLES and item not in tracker.met_goals
        ]
        # Each pending value of a switch, with the keyword choices of a variant that reads the switch.
        self._pending_values: dict[_ChoiceKey, tuple[Choice, list[Choice]]] = {}
        self._seen_values: set[_ChoiceKey] = set()
        self._deferred: list[tuple[Choice, list[Choice]]] = []  # rejected in combination; each with its context
        self._enabled: list[Choice] = []  # the enabling material choices of the previous scene
        self._tried_variants = set[frozenset[Choice]]()
        self._renderer.register_choices(space.choices)

    @property
    def _is_finished(self) -> bool:
        return self._budget.is_exhausted or self._tracker.is_complete

    def find_candidates(self) -> list[Candidate]:
        self._list_values(self._start)
        for _ in range(_MAX_SYSTEMATIC_SCENES):
            if not self._tracker.has_unmet_goals:
                self._pending = [choice for choice in self._pending if choice.role is Role.REQUIRED]
                self._deferred = [item for item in self._deferred if item[0].role is Role.REQUIRED]
                self._pending_values.clear()
            if self._is_finished or not (self._pending or self._pending_values or self._deferred):
                break
            scene = (
                self._build_combined_scene() if self._pending or self._pending_values else self._build_deferred_scene()
            )
            if scene:
                self._evaluate_systematic_scene(scene)
        self._tried_variants.add(frozenset())  # the systematic scenes have varied the switches of the first variant
        self.try_unreached_variants()
        if not self._is_finished:
            self._tracker.exclude_equivalent_mutants()
            self._candidates = Explorer(self._space, self._tracker).extend_candidates(self._candidates)
        if not self._tracker.is_complete:
            self._add_unanalyzed_scenes()
        return self._candidates

    def _build_combined_scene(self) -> RenderedScene | None:
        """Returns a scene with one pending choice of each dimension, or None if it accepts none of them."""
        pending = [*self._pending, *(choice for choice, _ in self._pending_values.values())]
        eligible = [choice for choice in pending if choice.role is not Role.DISABLING] or pending
        plain_choices = [choice for choice in eligible if choice.is_material or choice.role is not Role.REQUIRED]
        if any(choice.is_material for choice in eligible) and self._tracker.prefers_plain_scenes:
            eligible = plain_choices  # the required choices multiply the variants and the time of a render
        eligible_keys = set(map(_get_key, eligible))
        batch = _select_one_per_dimension(choice for choice in eligible if choice in self._pending)[:_MAX_BATCH_SIZE]
        if batch:
            context = [choice for choice in self._enabled if choice in self._choices]
        else:
            _, context = self._pending_values[_get_key(eligible[0])]
        is_acceptable = create_score_test(self._start)
        choices = _select_one_per_dimension([*batch, *context])
        scene = self._renderer.add_choices(self._start, choices, is_acceptable, _MAX_BISECTION_ATTEMPTS)

        values = self._list_values(scene)
        new_keys = self._pending_values.keys() - set(map(_get_key, pending))  # only this scene's variants read them
        value_batch = _select_one_per_dimension(
            choice
            for choice in values
            if _get_key(choice) in eligible_keys or (_get_key(choice) in new_keys and choice.role is Role.ENABLING)
        )
        enabled_keys = set(map(_get_key, self._enabled))
        choices = _select_one_per_dimension(
            [*value_batch, *(item for item in values if _get_key(item) in enabled_keys)]
        )
        scene = self._renderer.add_choices(scene, choices, is_acceptable, _MAX_BISECTION_ATTEMPTS)

        attempted = [*batch, *value_batch] or eligible[:1]
        if accepted := [choice for choice in attempted if choice in scene.choices]:
            self._remove_pending_choices(accepted)
            self._enabled = [item for item in scene.choices if item.is_material and item.role in _FEATURE_ROLES]
            return self._add_incidental_choices(scene, values)
        self._remove_pending_choices(attempted)
        self._deferred += [(choice, list(scene.choices)) for choice in attempted]
        return None

    def _remove_pending_choices(self, choices: Sequence[Choice]) -> None:
        self._pending = [choice for choice in self._pending if choice not in choices]
        for choice in choices:
            self._pending_values.pop(_get_key(choice), None)

    def _build_deferred_scene(self) -> RenderedScene | None:
        """Returns a scene for the next deferred choice, in which the asset only has to be visible."""
        choice, context = self._deferred.pop(0)
        for choices in ([*context, choice], [choice]) if context else ([choice],):
            if (scene := self._renderer.render_choices(choices)) and is_visible(scene):
                return self._add_incidental_choices(scene, self._list_values(scene))
        return None

    def try_unreached_variants(self) -> None:
        """Evaluates the variants that have the most unreached code, such as that under `#if A && !B`."""
        for _ in range(_MAX_DIRECTED_SCENES):
            counts = Counter[frozenset[str]]() if self._is_finished else self._tracker.count_unreached_code()
            groups = (self._select_keyword_choices(keywords) for keywords, _ in counts.most_common())
            choices = next((group for group in groups if frozenset(group) not in self._tried_variants), None)
            if choices is None:
                return
            self._tried_variants.add(frozenset(choices))
            if (scene := self._renderer.render_choices(choices)) and is_visible(scene):
                values = self._list_values(scene)
                switches = _select_one_per_dimension(item for item in values if item.role is Role.ENABLING)
                scene = self._renderer.add_choices(scene, switches, create_score_test(scene), _MAX_SWITCH_ATTEMPTS)
                self._evaluate_systematic_scene(self._add_incidental_choices(scene, values))

    def _select_keyword_choices(self, keywords: frozenset[str]) -> list[Choice]:
        """Returns the choices that enable `keywords`, and disable the material's other keywords."""
        return [
            choice
            for choice in self._choices
            if choice.keyword in keywords
            or (choice.is_material and choice.role is Role.DISABLING and keywords.isdisjoint(choice.dimension.split()))
        ]

    def _add_incidental_choices(self, scene: RenderedScene, values: Sequence[Choice]) -> RenderedScene:
        """Returns `scene` with the first incidental choice of each dimension, or the second if that is rejected."""
        untried = [item for item in (*self._choices, *values) if item.role is Role.INCIDENTAL]
        is_acceptable = create_score_test(scene)
        for _ in range(2):
            dimensions = {choice.dimension for choice in scene.choices}
            choices = _select_one_per_dimension(item for item in untried if item.dimension not in dimensions)
            scene = self._renderer.add_choices(scene, choices, is_acceptable, _MAX_INCIDENTAL_ATTEMPTS)
            untried = [item for item in untried if item not in choices]
        return scene

    def _list_values(self, scene: RenderedScene) -> list[Choice]:
        """Returns the choices of values for the inputs of `scene`, and schedules the new values of switches."""
        origins = list_asset_origins(scene.plan)
        properties = get_material_keys(scene.keys).get("properties", {})
        choices = list_value_choices(
            origins, properties, self._fixed_properties, crosses_thresholds=self._tracker.has_unreached_branches
        )
        values = list(choices)
        self._renderer.register_choices(values)
        context = [
            choice
            for choice in scene.choices
            if choice in self._choices and choice.role is not Role.INCIDENTAL and choice.is_material
        ]
        for choice in values:
            if choice.role in _SCHEDULED_ROLES and (key := _get_key(choice)) not in self._seen_values:
                self._seen_values.add(key)
                self._pending_values[key] = choice, context
        return values

    def _evaluate_systematic_scene(self, scene: RenderedScene) -> None:
        """Adds `scene` to the candidates if it meets a new goal, without the choices that make it ill-conditioned."""
        if self._add_candidate(scene):
            return

        def is_acceptable(subset: RenderedScene) -> bool:
            return is_visible(subset) and self._renderer.is_portable(subset)

        choices = [choice for choice in scene.choices if choice.role is not Role.INCIDENTAL]
        portable = self._renderer.add_choices(self._start, choices, is_acceptable, _MAX_PORTABILITY_ATTEMPTS)
        if len(choices) > 1:
            lost_choices = (choice for choice in choices if choice not in portable.choices)
            self._deferred += [(choice, []) for choice in lost_choices if choice.role is Role.REQUIRED]
        if portable is not self._start:
            self._add_candidate(portable)

    def _add_unanalyzed_scenes(self) -> None:
        """Adds a scene for each isolated choice, and one for the required choices that the budget did not reach.

        Each preferably has the keywords and values of the first candidate.
        """
        first_choices = self._candidates[0].scene.choices if self._candidates else ()
        features = [choice for choice in first_choices if choice.is_material and choice.role is not Role.DISABLING]
        unmet_choices = [choice for choice in self._choices if choice not in self._tracker.met_goals]
        required = (item for item in self._pending if item.role is Role.REQUIRED and not item.is_material)
        isolated_groups = ([choice] for choice in unmet_choices if choice.role is Role.ISOLATED)
        for group in filter(None, [_select_one_per_dimension(required), *isolated_groups]):
            for choices in ([*features, *group], group) if features else (group,):
                scene = self._renderer.render_choices(choices)
                if scene and is_visible(scene) and self._renderer.is_portable(scene):
                    self._candidates.append(Candidate(scene, frozenset(group)))
                    break

    def _add_candidate(self, scene: RenderedScene) -> bool:
        """Adds `scene` to the candidates if it meets a new goal. Returns False if it does, but is not portable."""
        goals = self._tracker.measure_scene(scene, self._tracker.survivors)
        if not goals <= self._tracker.met_goals:
            if not self._renderer.is_portable(scene):
                return False
            self._tracker.met_goals |= goals
            self._candidates.append(Candidate(scene, goals))
        return True
