"""Solves the conditions of the branches that no scene reaches, and of the mutants that none infects, for the inputs.

It also inverts the decisions that hide a term without a branch. It minimizes the branch distance by changing one
component at a time, as the alternating variable method of search-based testing does.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

from shaderproof import ir, unity
from shaderproof.frame import Draw
from shaderproof.frontend.shaderlab.model import PropertyType
from shaderproof.scaffold.material_inputs import is_user_material
from shaderproof.scaffold.search.choices import Choice, Role, create_scene_transform, get_material_keys
from shaderproof.scaffold.search.conditions import (
    TIME,
    VERTEX_COLOR,
    Component,
    Condition,
    ConditionEvaluator,
    Distance,
    get_target_key,
    list_tracepoint_conditions,
)
from shaderproof.scaffold.search.value_choices import create_value_choice, get_value_limits, is_integer_property
from shaderproof.unity.color import parse_color
from shaderproof.unity.pipelines.frame_state import DrawOrigin
from shaderproof.util.validation import Table

_MAX_OPERATION_COUNT = 400_000  # evaluated for one shader
_MAX_ROUNDS = 3
_MAX_CONSTANTS = 8
_MAX_MAGNITUDE = 100_000  # of a value
_INITIAL_VERTEX_COLOR = (0.7, 0.8, 0.6, 0.9)
_COMMON_VALUES = (0, 1, 0.5, 2, -1, 0.002, 0.04, 7.6, 83.7, 754.3, 5025.4, 45296.6)


type _Path = tuple[object, Sequence[Condition]]  # the identity of a target, and its conditions


class _Input(NamedTuple):
    values: Sequence[float]  # in the scene
    limits: tuple[float, float]
    is_integer: bool = False
    is_scalar: bool = False


class _Target(NamedTuple):
    """The `conditions` for a tracepoint with `data`, and the `components` and `constants` that they read."""

    data: object
    evaluator: ConditionEvaluator
    conditions: Sequence[Condition]
    components: Sequence[Component]
    constants: Sequence[float]


class ConditionSolver:
    """A solver for the scenes of one shader, which does not vary the properties `excluded_names`."""

    def __init__(self, excluded_names: Collection[str]) -> None:
        self._excluded_names = excluded_names
        self._evaluators: list[ConditionEvaluator] = []
        self._solved_keys: set[Hashable] = set()
        self._previous_values: dict[Component, list[float]] = {}  # scenes that share a time can share an image

    def solve_tracepoints(
        self, plan: unity.Plan, keys: Table, is_target: Callable[[object], bool]
    ) -> Iterator[list[Choice]]:
        """Returns choices with which the scene `keys` may hit the tracepoints of its `plan` whose data `is_target`.

        Each solution is for as many tracepoints as possible. `is_target` is evaluated again after each solution.
        """

        def list_paths(draw: Draw, _: ConditionEvaluator) -> Iterator[_Path]:
            return chain.from_iterable(list_tracepoint_conditions(shader.body) for shader in draw.program.shaders)

        return self._solve_paths(plan, keys, list_paths, is_target)

    def invert_decisions(self, plan: unity.Plan, keys: Table) -> Iterator[list[Choice]]:
        """Returns choices with which the decisions of the scene `keys` have outcomes that no `plan` so far had."""

        def list_paths(_: Draw, evaluator: ConditionEvaluator) -> Iterator[_Path]:
            for value, outcome in product(evaluator.list_decisions(), (True, False)):
                constants = tuple(item.data if item.op is ir.Op.CONSTANT else None for item in value.args)
                yield (
                    (value.span and (value.span.source.name, value.span.start), constants, outcome),
                    [Condition(value, outcome)],
                )

        return self._solve_paths(plan, keys, list_paths, lambda _: True)

    def _solve_paths(
        self,
        plan: unity.Plan,
        keys: Table,
        list_paths: Callable[[Draw, ConditionEvaluator], Iterable[_Path]],
        is_target: Callable[[object], bool],
    ) -> Iterator[list[Choice]]:
        """Records the paths that the scene `keys` satisfies, and returns an iterator of solutions for the others."""
        draws_by_variant = {plan.origins[draw].variant: draw for draw in plan.frame.draws}
        draws = [draw for draw in draws_by_variant.values() if is_user_material(plan.origins[draw].material)]
        inputs = dict(self._list_inputs(plan.origins[draws[0]], keys)) if draws else {}
        initial = {(name, index): value for name, item in inputs.items() for index, value in enumerate(item.values)}
        targets: list[_Target] = []
        for draw in draws:
            self._evaluators.append(
                evaluator := ConditionEvaluator(draw, initial, _list_gamma_names(plan.origins[draw]))
            )
            paths = (path for path in list_paths(draw, evaluator) if get_target_key(path[0]) not in self._solved_keys)
            targets += (_create_target(evaluator, data, conditions) for data, conditions in paths if is_target(data))
        targets = [target for target in targets if target.components]
        for data, evaluator, conditions, components, _ in targets:
            # A satisfied target that the scene misses depends on something else, or on the mesh's own vertex colors.
            reads_vertex_color = any(name == VERTEX_COLOR for name, _ in components)
            if not (reads_vertex_color or evaluator.measure_distance(conditions, initial).false_count):
                self._solved_keys.add(get_target_key(data))
        return self._generate_solutions(targets, inputs, initial, is_target)

    def _generate_solutions(
        self,
        targets: list[_Target],
        inputs: dict[str, _Input],
        initial: dict[Component, float],
        is_target: Callable[[object], bool],
    ) -> Iterator[list[Choice]]:
        def is_pending(target: _Target) -> bool:
            return get_target_key(target.data) not in self._solved_keys and is_target(target.data)

        while targets := list(filter(is_pending, targets)):
            solution, targets = self._solve_targets(targets, inputs, initial)
            for component, value in solution.items():
                self._previous_values.setdefault(component, []).insert(0, value)
            changed_names = {name for (name, _), _ in solution.items() - initial.items()}
            names = dict.fromkeys(name for name, _ in solution if name in changed_names or name == VERTEX_COLOR)
            if names:
                yield [_create_choice(name, inputs[name], solution) for name in names]

    def _list_inputs(self, origin: DrawOrigin, keys: Table) -> Iterator[tuple[str, _Input]]:
        yield TIME, _Input([keys.get("time", 0)], (0, math.inf), is_scalar=True)
        if "mesh" in keys:
            yield VERTEX_COLOR, _Input(_INITIAL_VERTEX_COLOR, (0, 1))
        declared, values = origin.material.shader.properties, get_material_keys(keys).get("properties", {})
        for name in (name for name in dict.fromkeys([*declared, *values]) if name not in self._excluded_names):
            property_ = declared.get(name)
            value = values.get(name, property_ and property_.default)
            if isinstance(value, int | float):
                yield name, _Input([value], get_value_limits(property_), is_integer_property(property_), True)
            elif property_ and property_.type is PropertyType.COLOR:
                yield name, _Input(parse_color(value), (0, 1))
            elif isinstance(value, list | tuple) and all(isinstance(item, int | float) for item in value):
                yield name, _Input(value, get_value_limits(None))

    def _solve_targets(
        self, targets: Sequence[_Target], inputs: dict[str, _Input], initial: dict[Component, float]
    ) -> tuple[dict[Component, float], list[_Target]]:
        """Returns values that satisfy some of `targets`, and the targets that these values conflict with."""
        solution: dict[Component, float] = {}
        conflicting = []
        for target in targets:
            if sum(evaluator.operation_count for evaluator in self._evaluators) > _MAX_OPERATION_COUNT:
                return solution, []
            free_components = [component for component in target.components if component not in solution]
            if values := self._minimize_distance(target, free_components, inputs, initial | solution):
                solution |= {component: values[component] for component in free_components}
                self._solved_keys.add(get_target_key(target.data))
            elif len(free_components) < len(target.components):
                conflicting.append(target)
        return solution, conflicting

    def _minimize_distance(
        self,
        target: _Target,
        components: Sequence[Component],
        inputs: dict[str, _Input],
        values: dict[Component, float],
    ) -> dict[Component, float] | None:
        """Returns `values` with `components` changed so that they satisfy `target`, or None if it finds none."""
        distance = target.evaluator.measure_distance(target.conditions, values)
        for _ in range(_MAX_ROUNDS):
            previous_distance = distance
            for component in components:
                if distance.false_count:
                    distance, values[component] = self._vary_component(target, component, inputs[component[0]], values)
            if distance == previous_distance:
                break
        return None if distance.false_count else values

    def _vary_component(
        self, target: _Target, component: Component, input_: _Input, values: dict[Component, float]
    ) -> tuple[Distance, float]:
        """Returns the lowest distance of `target` that a value of `component` gives, and the first such value."""
        current, (low, high) = values[component], input_.limits
        distances = {current: target.evaluator.measure_distance(target.conditions, values)}

        def try_value(value: float) -> bool:
            value = round(value) if input_.is_integer else float(f"{value:.6g}")
            if value not in distances and max(low, -_MAX_MAGNITUDE) <= value <= min(high, _MAX_MAGNITUDE):
                distances[value] = target.evaluator.measure_distance(target.conditions, values | {component: value})
                return not distances[value].false_count
            return False

        neighbors = (value for constant in target.constants for value in _list_neighbors(constant))
        limits = filter(math.isfinite, input_.limits)
        candidates = (*self._previous_values.get(component, ()), *neighbors, *_COMMON_VALUES, *limits)
        if not any(map(try_value, sorted(candidates, key=lambda value: value == 0))):  # a factor of 0 hides other terms
            any(map(try_value, _extrapolate_root(distances)))
        best_value = min(distances, key=distances.__getitem__)
        return distances[best_value], best_value


def _list_gamma_names(origin: DrawOrigin) -> frozenset[str]:
    properties = origin.material.shader.properties.values() if origin.is_linear else ()
    return frozenset(item.name for item in properties if item.type is PropertyType.COLOR)


def _create_target(evaluator: ConditionEvaluator, data: object, conditions: Sequence[Condition]) -> _Target:
    operations = evaluator.list_operations(conditions)
    constants = dict.fromkeys(float(value.data) for value in operations if value.op is ir.Op.CONSTANT)
    small_constants = [constant for constant in constants if abs(constant) <= _MAX_MAGNITUDE]
    return _Target(data, evaluator, conditions, evaluator.list_components(operations), small_constants[:_MAX_CONSTANTS])


def _list_neighbors(value: float) -> tuple[float, ...]:
    step = 0.25 * abs(value) if value % 1 else 1
    return value, value + step, value - step


def _extrapolate_root(distances: dict[float, Distance]) -> tuple[float, ...]:
    """Returns the values around the root of the secant through the two lowest of `distances`, if it has one."""
    if len(distances) < 2:
        return ()
    first, second, *_ = sorted(distances, key=distances.__getitem__)
    slope = (distances[second].difference - distances[first].difference) / (second - first)
    root = first - distances[first].difference / slope if slope else math.nan
    return _list_neighbors(root) if math.isfinite(root) else ()


def _create_choice(name: str, input_: _Input, solution: dict[Component, float]) -> Choice:
    values = [solution.get((name, index), value) for index, value in enumerate(input_.values)]
    values = [int(value) if value % 1 == 0 else value for value in values]
    if name == TIME:
        transform = create_scene_transform(time=values[0])
        return Choice("time", f"time {values[0]:g}", f"time = {values[0]}", Role.EXPLORATORY, transform)
    if name == VERTEX_COLOR:
        transform = create_scene_transform(vertex_colors=[values])
        return Choice("vertex_colors", "vertex color", "other vertex colors", Role.EXPLORATORY, transform)
    if input_.is_scalar:
        return create_value_choice(name, values[0], Role.EXPLORATORY, f"{name} {values[0]:g}")
    return create_value_choice(name, values, Role.EXPLORATORY, name)
