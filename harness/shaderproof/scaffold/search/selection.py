"""Reduces the candidates of a search to few goldens that meet the same goals."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, chain

from shaderproof.scaffold.search.choices import OBJECT_KEYS, Choice, select_environment_keys
from shaderproof.scaffold.search.goals import Candidate, Goals, GoalTracker
from shaderproof.scaffold.search.scenes import RenderedScene, SceneRenderer
from shaderproof.util.validation import Table

_TYPICAL_CASE_COUNT = 3  # in addition to the first case
_MAX_CASE_COUNT = 12
_MAX_LOST_MUTANT_FRACTION = 0.1  # of those that only the packed candidates kill
_MIN_KILLED_FRACTION = 0.01  # of all mutants, for a golden beyond the typical count that only kills mutants

_GRID_LAYOUTS = {2: (0.66, 0.5), 3: (0.42, 0.32)}  # the spacing and scale of objects, by the number of columns
_MAX_GRID_ATTEMPTS = 3  # with the environments of different members
_PIXELS_PER_COLUMN = 128


def select_candidates(
    candidates: Sequence[Candidate], renderer: SceneRenderer, tracker: GoalTracker
) -> list[Candidate]:
    """Returns a minimal subset of `candidates`, in which several materials may share an image."""
    selected = _find_portable_cover(candidates, renderer)
    if len(selected) > _TYPICAL_CASE_COUNT:
        selected = _find_cover(_pack_candidates(selected, renderer, tracker))
    while len(selected) > _TYPICAL_CASE_COUNT:
        unique_goals = [find_unique_goals([item], selected) for item in selected]
        values = [_compute_value(goals, tracker) for goals in unique_goals]
        if min(values) >= _MIN_KILLED_FRACTION and len(selected) <= _MAX_CASE_COUNT:
            break
        del selected[values.index(min(values))]
    return selected


def find_unique_goals(group: Sequence[Candidate], candidates: Sequence[Candidate]) -> Goals:
    """Returns the goals that `group` meets, and no other of `candidates` does."""
    others = (item.goals for item in candidates if all(item is not member for member in group))
    return frozenset().union(*(item.goals for item in group)).difference(*others)


def _compute_value(goals: Goals, tracker: GoalTracker) -> float:
    """Returns the fraction of all mutants that is among `goals`, plus a constant for each other goal."""
    mutant_count = len(tracker.list_mutations(goals))
    return mutant_count / max(len(tracker.inventory.mutants), 1) + _MIN_KILLED_FRACTION * (len(goals) - mutant_count)


def _find_portable_cover(candidates: Sequence[Candidate], renderer: SceneRenderer) -> list[Candidate]:
    """Returns the cover of the portable `candidates`. Only those that a cover selects are tested."""
    while True:
        selected = _find_cover(candidates)
        if not (rejected := next((item for item in selected if not renderer.is_portable(item.scene)), None)):
            return selected
        candidates = [item for item in candidates if item is not rejected]


def _find_cover(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Returns the subset of `candidates` that a greedy set cover selects, without redundant members, in order."""
    remaining, indices = frozenset().union(*(item.goals for item in candidates)), []
    while remaining:
        gains = [len(item.goals & remaining) for item in candidates]
        indices.append(gains.index(max(gains)))
        remaining -= candidates[indices[-1]].goals
    selected = [candidates[index] for index in sorted(indices)]
    for candidate in reversed(selected.copy()):
        if not find_unique_goals([candidate], selected):
            selected = [item for item in selected if item is not candidate]
    return selected


def _pack_candidates(candidates: list[Candidate], renderer: SceneRenderer, tracker: GoalTracker) -> list[Candidate]:
    """Returns `candidates`, in which each group that differs only in its objects is replaced with one grid of them."""
    pending = list(_group_candidates(candidates))
    while pending:
        group = pending.pop(0)
        goals, subgroups = find_unique_goals(group, candidates), _group_by_environment(group)
        bases = sorted((subgroup[0].scene for subgroup in subgroups), key=lambda scene: len(scene.keys))
        grids = (_create_grid(group, base, goals, renderer, tracker) for base in bases[:_MAX_GRID_ATTEMPTS])
        if packed := next(filter(None, grids), None):
            candidates = [*(item for item in candidates if all(item is not member for member in group)), packed]
        elif len(subgroups) > 1:
            pending += (subgroup for subgroup in subgroups if len(subgroup) > 1)
        elif len(group) > 3:
            pending += [group[: len(group) // 2], group[len(group) // 2 :]]
    return candidates


def _group_candidates(candidates: Sequence[Candidate]) -> Iterator[Sequence[Candidate]]:
    """Returns the groups of `candidates` that may share an image, without those that render the required scenes."""

    def select_scene_goals(goals: Goals) -> Goals:
        return frozenset(goal for goal in goals if isinstance(goal, Choice) and not goal.is_material)

    by_goal_count = sorted(candidates, key=lambda item: -len(item.goals))
    required = _find_cover([item._replace(goals=select_scene_goals(item.goals)) for item in by_goal_count])

    def can_pack(candidate: Candidate) -> bool:
        keys = candidate.scene.keys
        has_own_scene = any(candidate.scene is item.scene for item in required)
        is_object = "shader" in keys and "instances" not in keys
        return is_object and "position" not in keys.get("camera", {}) and not has_own_scene

    ordered = chain.from_iterable(_group_by_environment(filter(can_pack, candidates)))
    return (group for group in batched(ordered, max(_GRID_LAYOUTS) ** 2) if len(group) > 1)


def _group_by_environment(candidates: Iterable[Candidate]) -> list[list[Candidate]]:
    """Returns the groups of `candidates` that differ only in their object, the largest first."""
    groups = defaultdict[str, list[Candidate]](list)
    for candidate in candidates:
        groups[repr(sorted(select_environment_keys(candidate.scene.keys).items()))].append(candidate)
    return sorted(groups.values(), key=len, reverse=True)


def _create_grid(
    group: Sequence[Candidate], base: RenderedScene, unique_goals: Goals, renderer: SceneRenderer, tracker: GoalTracker
) -> Candidate | None:
    """Returns the environment of `base` with the object of each of `group`, if it meets nearly all `unique_goals`."""
    column_count = min(count for count in _GRID_LAYOUTS if count**2 >= len(group))
    objects = [_place_object(item.scene.keys, index, column_count) for index, item in enumerate(group)]
    keys = select_environment_keys(base.keys)
    keys |= {"size": [_PIXELS_PER_COLUMN * column_count] * 2, "objects": [*objects, *keys.get("objects", ())]}
    material_choices = (choice for item in group for choice in item.scene.choices if choice.is_material)
    choices = tuple(dict.fromkeys([*base.choices, *material_choices]))
    scene = renderer.render_keys(choices, keys, sets_new_inputs=False)
    if not scene:
        return None
    mutations = tracker.list_mutations(unique_goals)
    goals = tracker.measure_scene(scene, mutations)
    lost_goals = unique_goals - goals
    is_complete = lost_goals <= set(mutations) and len(lost_goals) <= _MAX_LOST_MUTANT_FRACTION * len(mutations)
    return Candidate(scene, goals) if is_complete and renderer.is_portable(scene) else None


def _place_object(keys: Table, index: int, column_count: int) -> Table:
    """Returns the object of the case `keys`, moved to the cell `index` of a grid, in reading order."""
    spacing, scale = _GRID_LAYOUTS[column_count]
    row, column = divmod(index, column_count)
    center = (column_count - 1) / 2
    return {name: keys[name] for name in OBJECT_KEYS if name in keys} | {
        "position": [round((column - center) * spacing, 2), round((center - row) * spacing, 2), 0],
        "scale": [round(factor * scale, 2) for factor in keys.get("scale", [1, 1, 1])],
    }
