"""Varies the scenes of the systematic search, to meet the goals that they do not.

It first tries the inputs that `solver` derives from conditions, and then seeded random variations. A variation that
meets a new goal can itself be varied.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any

from shaderproof.scaffold.search.choices import Choice, Role, get_material_keys
from shaderproof.scaffold.search.goals import Candidate, GoalTracker
from shaderproof.scaffold.search.profile import list_asset_origins
from shaderproof.scaffold.search.scene_choices import PASSES
from shaderproof.scaffold.search.scenes import RenderedScene, SceneRenderer, create_score_test, is_visible
from shaderproof.scaffold.search.solver import ConditionSolver
from shaderproof.scaffold.search.space import SearchSpace
from shaderproof.scaffold.search.value_choices import list_value_choices
from shaderproof.scaffold.variations import OUTPUT

_MAX_SOLVED_SCENES = 32
_MAX_INVERTED_SCENES = 8
_MAX_RANDOM_SCENES = 32
_MAX_PHASE_WORK = 1200
_MANY_SURVIVORS_FRACTION = 0.1
_MAX_RETESTED_MUTANTS = 100
_MAX_BISECTION_ATTEMPTS = 5
_MAX_VARIED_INPUTS = 20
_OPTIONAL_ROLES = (Role.INCIDENTAL, Role.EXPLORATORY)
_KEYWORD_INTERVAL = 3  # of random scenes

# The probabilities with which a random scene varies a dimension.
_UNTRIED_SCENE_PROBABILITY, _SCENE_PROBABILITY, _KEYWORD_PROBABILITY = 0.6, 0.25, 0.5
_VALUE_PROBABILITIES, _SWITCH_PROBABILITY = (0.7, 0.3), 0.25


class Explorer:
    """An explorer of variations of the first scene of `space`, and of other candidates."""

    def __init__(self, space: SearchSpace[Any], tracker: GoalTracker) -> None:
        self._renderer: SceneRenderer = space.renderer
        _, self._budget, start, self._choices, self._fixed_properties = space
        self._tracker = tracker
        self._start, self._candidates = Candidate(start, frozenset(tracker.initial_goals)), list[Candidate]()
        self._random = Random(0)
        self._parent_use_counts, self._choice_use_counts = Counter[int](), Counter[Choice]()

    def extend_candidates(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Returns `candidates`, followed by the variations that meet further goals. These may not be portable."""
        self._candidates = list(candidates)
        tracker, solver = self._tracker, ConditionSolver(self._fixed_properties)
        self._try_each_pass()
        self._try_solutions(
            lambda scene: solver.solve_tracepoints(tracker.plan_trace(scene), scene.keys, tracker.is_unmet_tracepoint),
            _MAX_SOLVED_SCENES,
        )
        self._try_solutions(lambda scene: solver.invert_decisions(scene.plan, scene.keys), _MAX_INVERTED_SCENES)
        max_work = self._budget.work + _MAX_PHASE_WORK
        self._try_random_scenes(max_work)
        self._try_unused_choices(max_work)
        return self._candidates

    def _try_each_pass(self) -> None:
        """Tries each pass of an effect alone and with all its outputs shown, as a later pass may overwrite it."""
        max_work = self._budget.work + _MAX_PHASE_WORK
        features = [choice for item in self._candidates[:1] for choice in item.scene.choices if choice.is_material]
        outputs = [choice for choice in self._choices if choice.dimension == OUTPUT]
        for choice in (choice for choice in self._choices if choice.dimension == PASSES):
            if self._is_finished(max_work):
                return
            if (scene := self._renderer.render_choices([*features, *outputs, choice])) and is_visible(scene):
                self._add_candidate(scene)

    def _try_solutions(self, solve: Callable[[RenderedScene], Iterable[list[Choice]]], max_count: int) -> None:
        """Tries up to `max_count` of the variations that `solve` returns for the scenes so far."""
        max_work = self._budget.work + _MAX_PHASE_WORK
        if self._is_finished(max_work):
            return
        iterators = [(parent, solve(parent)) for parent, _ in (self._start, *self._candidates)]
        solutions = ((parent, choices) for parent, iterator in iterators for choices in iterator)
        for _ in range(max_count):
            if self._is_finished(max_work) or not (solution := next(solutions, None)):
                return
            parent, choices = solution
            self._renderer.register_choices(choices)
            scene = self._renderer.add_choices(parent, choices, is_visible, _MAX_BISECTION_ATTEMPTS)
            if scene is not parent:
                self._add_candidate(scene)

    def _try_random_scenes(self, max_work: int) -> None:
        rejection_count = 0
        for index in range(_MAX_RANDOM_SCENES):
            if rejection_count >= self._tracker.max_rejection_count or self._is_finished(max_work):
                return
            parent = self._select_parent()
            scene = self._build_random_scene(parent, index)
            rejection_count = 0 if scene is not parent and self._add_candidate(scene) else rejection_count + 1

    def _try_unused_choices(self, max_work: int) -> None:
        """Tries each exploratory choice that no random scene selected, while many mutants survive."""
        unused = [item for item in self._choices if item.role is Role.EXPLORATORY and not self._choice_use_counts[item]]
        for choice in (item for item in unused if item.dimension != PASSES):
            if self._tracker.survivor_fraction <= _MANY_SURVIVORS_FRACTION or self._is_finished(max_work):
                return
            if (scene := self._renderer.render_choices([*self._select_parent().choices, choice])) and is_visible(scene):
                self._add_candidate(scene)

    def _is_finished(self, max_work: int) -> bool:
        return self._budget.is_exhausted or self._budget.work >= max_work or not self._tracker.has_unmet_goals

    def _add_candidate(self, scene: RenderedScene) -> bool:
        """Adds `scene` to the candidates if it meets a new goal, and returns whether it did."""
        tracker = self._tracker
        goals = tracker.measure_scene(scene, tracker.survivors)
        if goals <= tracker.met_goals:
            return False
        # The scene can replace another only if it is known to kill the same mutants. The rarest kills matter most.
        kill_counts = Counter(goal for candidate in self._candidates for goal in candidate.goals)
        killed = sorted(tracker.list_mutations(kill_counts), key=kill_counts.__getitem__)
        goals |= tracker.find_killed_mutants(scene.preview, scene.plan, killed[:_MAX_RETESTED_MUTANTS])
        tracker.met_goals |= goals
        self._candidates.append(Candidate(scene, goals))
        return True

    def _select_parent(self) -> RenderedScene:
        """Returns the scene with the highest weight, for each time that it was selected."""
        parents = [self._start, *self._candidates]
        weights = self._tracker.compute_weights(parents)
        selected = max(range(len(parents)), key=lambda index: weights[index] / (1 + self._parent_use_counts[index]))
        self._parent_use_counts[selected] += 1
        return parents[selected].scene

    def _build_random_scene(self, parent: RenderedScene, index: int) -> RenderedScene:
        """Returns variation `index` of `parent`: another environment and values, and at times other keywords."""
        scene, scene_choices = parent, self._select_scene_choices()
        if index % _KEYWORD_INTERVAL == _KEYWORD_INTERVAL - 1:  # which changes the inputs that the scene reads
            keywords = self._sample_choices(
                (item for item in self._choices if item.is_material and item.name), _KEYWORD_PROBABILITY
            )
            scene = self._renderer.add_choices(parent, keywords, is_visible, _MAX_BISECTION_ATTEMPTS)
        origins, properties = list_asset_origins(scene.plan), dict[str, Any]()
        for keys in (scene.keys, self._start.scene.keys):  # the first scene's values keep the variations moderate
            properties |= get_material_keys(keys).get("properties", {})
        values = list(list_value_choices(origins, properties, self._fixed_properties, seed=1 + index))
        self._renderer.register_choices(values)
        # Among many extreme values, one would hide the asset.
        fraction = min(1, _MAX_VARIED_INPUTS / max(len(_group_by_dimension(values)), 1))
        value_probability = fraction * _VALUE_PROBABILITIES[index % len(_VALUE_PROBABILITIES)]
        choices = self._sample_choices((item for item in values if not item.name), value_probability)
        choices += self._sample_choices((item for item in values if item.name), _SWITCH_PROBABILITY)
        return self._renderer.add_choices(
            scene, scene_choices + choices, create_score_test(scene), _MAX_BISECTION_ATTEMPTS
        )

    def _select_scene_choices(self) -> list[Choice]:
        """Returns the least used optional choice of each of some random dimensions."""
        selected = []
        eligible = (item for item in self._choices if item.role in _OPTIONAL_ROLES or item.dimension == OUTPUT)
        for group in _group_by_dimension(eligible):
            choice = min(group, key=self._choice_use_counts.__getitem__)
            probability = _SCENE_PROBABILITY if self._choice_use_counts[choice] else _UNTRIED_SCENE_PROBABILITY
            if self._random.random() < probability:
                selected.append(choice)
        self._choice_use_counts.update(selected)
        return selected

    def _sample_choices(self, choices: Iterable[Choice], probability: float) -> list[Choice]:
        """Returns a random one of `choices` for each dimension that is selected with `probability`."""
        draw = self._random.random  # the only method whose results are the same in every Python version
        return [group[int(draw() * len(group))] for group in _group_by_dimension(choices) if draw() < probability]


def _group_by_dimension(choices: Iterable[Choice]) -> list[list[Choice]]:
    groups = defaultdict[str, list[Choice]](list)
    for choice in choices:
        groups[choice.dimension].append(choice)
    return list(groups.values())
