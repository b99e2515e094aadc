"""Finds the conditions under which a draw reaches each tracepoint, and evaluates them for other inputs.

An input is a property, the time or a constant vertex color. An operation can be evaluated if it depends only on inputs,
other uniforms and constants, and so has the same value in every invocation.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from shaderproof import ir
from shaderproof.backends.uniforms import pack_uniform_block
from shaderproof.frame import Draw
from shaderproof.frame.buffer_arrays import WORD_DTYPES
from shaderproof.frontend.hlsl.mutant_schema import MutationSite
from shaderproof.ir.folding import convert_number
from shaderproof.ir.instrumentation import CoverageSite
from shaderproof.ir.nodes import COMPARISONS
from shaderproof.scaffold.requirements import TIME_UNIFORMS
from shaderproof.scaffold.search.switches import can_evaluate, evaluate_operation
from shaderproof.unity.color import convert_to_linear
from shaderproof.unity.pipelines.time_inputs import create_time_inputs, create_universal_time_uniforms

TIME, VERTEX_COLOR = "#time", "#color"  # the names of the inputs that are not properties

_MAX_DEPTH = 80  # of an expression

type Component = tuple[str, int]  # the name of an input, and an index into its scalars
type Assignment = Mapping[Component, float]


class Condition(NamedTuple):
    value: ir.Value
    outcome: bool


class Distance(NamedTuple):
    """How far conditions are from being true: the number of false comparisons, and the sum of their differences."""

    false_count: int = 0
    difference: float = 0


def get_target_key(data: object) -> Hashable:
    """Returns a key for the tracepoint `data` that is the same in every compilation, unlike the source of its span."""
    if isinstance(data, CoverageSite):
        return data.event, data.span.source.name, data.span.start, data.macro_index
    return data.mutation if isinstance(data, MutationSite) else data


def list_tracepoint_conditions(
    block: ir.Block, path: tuple[Condition, ...] = ()
) -> Iterator[tuple[object, Sequence[Condition]]]:
    """Yields the data of each tracepoint in `block`, with conditions that are necessary to hit it."""
    for statement in block:
        if type(statement) is ir.Tracepoint:
            yield statement.data, (*path, Condition(statement.condition, True))
        elif type(statement) is ir.ControlRegion:
            yield from list_tracepoint_conditions(statement.body, path)
        elif type(statement) is ir.If:
            sides = {True: statement.then, False: statement.otherwise}
            for outcome, side in sides.items():
                yield from list_tracepoint_conditions(side, (*path, Condition(statement.condition, outcome)))
            exits = (outcome for outcome, side in sides.items() if side and type(side[-1]) is ir.Exit)
            path += tuple(Condition(statement.condition, not outcome) for outcome in exits)


class ConditionEvaluator:
    """An evaluator of the conditions of `draw`, for other values of the inputs in `initial_values`.

    The properties `gamma_names` are converted to linear before the shader reads them.
    """

    def __init__(self, draw: Draw, initial_values: Assignment, gamma_names: frozenset[str]) -> None:
        self.operation_count = 0  # evaluated so far
        self._draw, self._inputs, self._gamma_names = draw, initial_values.keys(), gamma_names
        self._components: dict[ir.Value, frozenset[Component]] = {}  # of each value that can be evaluated
        self._depths: dict[ir.Value, int] = {}
        self._varyings: dict[ir.Value, ir.Value] = {}  # the output of the previous stage for each input
        outputs: Mapping[ir.Slot, ir.Value] = {}
        for shader in draw.program.shaders:
            for statement in shader.statements:
                if type(statement) is ir.Value:
                    self._add_value(statement, shader.stage, outputs)
            outputs = last.outputs if type(last := shader.body[-1]) is ir.Emit and not shader.output_stream else {}

    def _add_value(self, value: ir.Value, stage: ir.ShaderStage, previous_outputs: Mapping[ir.Slot, ir.Value]) -> None:
        operands = value.args
        if value.op is ir.Op.INPUT and stage is ir.ShaderStage.VERTEX:
            if value.data.slot.semantic == "COLOR0" and (component := _get_component(value)) in self._inputs:
                self._components[value] = frozenset([component])
            return
        if value.op is ir.Op.UNIFORM:
            if operands[0].op is ir.Op.CONSTANT:
                self._components[value] = frozenset(self._inputs & {_get_component(value)})
            return
        if value.op is ir.Op.INPUT and value.data.slot.semantic != ir.POSITION and value.data.slot in previous_outputs:
            self._varyings[value] = previous_outputs[value.data.slot]
            operands = (self._varyings[value],)
        elif not can_evaluate(value):
            return
        depth = 1 + max(self._depths.get(operand, 0) for operand in operands)
        if depth <= _MAX_DEPTH and all(map(self._is_known, operands)):
            self._depths[value] = depth
            self._components[value] = frozenset().union(*(self._components.get(item, ()) for item in operands))

    def list_decisions(self) -> Iterator[ir.Value]:
        """Yields the comparisons of inputs in the user's code, and one for each minimum or maximum of an input.

        They select between terms without a branch, as in `step` and `saturate`.
        """
        for value, components in list(self._components.items()):
            if components and value.span and value.op in COMPARISONS:
                yield value
            elif components and value.span and value.op in (ir.Op.MIN, ir.Op.MAX):
                comparison = ir.Value(ir.Op.LT, ir.Type.BOOL, value.args, span=value.span)
                self._components[comparison] = components
                yield comparison

    def _is_known(self, value: ir.Value) -> bool:
        return value.op is ir.Op.CONSTANT or value in self._components

    def list_operations(self, conditions: Sequence[Condition]) -> list[ir.Value]:
        """Returns the operations and constants that `measure_distance` evaluates for `conditions`."""
        pending, seen = [condition.value for condition in conditions], dict[ir.Value, None]()
        while pending:
            if (value := pending.pop()) not in seen and (self._is_known(value) or _is_logical(value)):
                seen[value] = None
                if value.op is not ir.Op.UNIFORM:
                    pending += [self._varyings[value]] if value in self._varyings else value.args
        self.operation_count += len(seen)
        return list(seen)

    def list_components(self, operations: Sequence[ir.Value]) -> list[Component]:
        return sorted(frozenset().union(*(self._components.get(value, ()) for value in operations)))

    def measure_distance(self, conditions: Sequence[Condition], values: Assignment) -> Distance:
        """Returns the distance of `conditions` with the inputs `values`, ignoring those that cannot be evaluated."""
        results: dict[ir.Value, ir.Number] = {}

        def evaluate_value(value: ir.Value) -> ir.Number:
            if value.op is ir.Op.CONSTANT:
                return value.data  # type: ignore[no-any-return]
            if value not in results:
                if value in self._varyings:
                    results[value] = evaluate_value(self._varyings[value])
                elif value.op in (ir.Op.UNIFORM, ir.Op.INPUT):
                    results[value] = convert_number(self._read_input(value, values), value.type)
                else:
                    results[value] = evaluate_operation(value, list(map(evaluate_value, value.args)))
            return results[value]

        @cache
        def measure_condition(value: ir.Value, outcome: bool, depth: int = 0) -> Distance | None:
            self.operation_count += 1
            if _is_logical(value) and depth < _MAX_DEPTH:
                operand_outcome = outcome != (value.op is ir.Op.NOT)
                operands = (measure_condition(item, operand_outcome, depth + 1) for item in value.args)
                distances = [distance for distance in operands if distance is not None]
                requires_all = (value.op is ir.Op.AND) == outcome
                return (_sum_distances(distances) if requires_all else min(distances)) if distances else None
            if not self._is_known(value):
                return None
            if evaluate_value(value) == outcome:
                return Distance()
            operands_difference = (
                evaluate_value(value.args[0]) - evaluate_value(value.args[1]) if value.op in COMPARISONS else 0
            )
            return Distance(1, abs(operands_difference) if math.isfinite(operands_difference) else math.inf)

        distances = [measure_condition(*condition) for condition in conditions]
        self.operation_count += len(results)
        return _sum_distances([distance for distance in distances if distance is not None])

    def _read_input(self, value: ir.Value, values: Assignment) -> ir.Number:
        """Returns the uniform or the vertex color `value` for the inputs `values`."""
        name, index = component = _get_component(value)
        if component not in values:
            block = pack_uniform_block(self._draw, [value.data])
            scalars: list[ir.Number] = np.frombuffer(block, WORD_DTYPES[value.type]).tolist()
            return scalars[min(index, len(scalars) - 1)]
        if name == TIME:
            return _compute_time_uniform(value.data.name, values[component])[int(value.args[0].data)]
        is_gamma = name in self._gamma_names and index < 3
        return float(convert_to_linear(values[component]) if is_gamma else values[component])


def _compute_time_uniform(name: str, time: float) -> list[float]:
    uniforms = {**create_time_inputs(time).uniforms, **create_universal_time_uniforms(time)}
    return list(uniforms[name])


def _get_component(value: ir.Value) -> Component:
    if value.op is ir.Op.INPUT:
        return VERTEX_COLOR, value.data.slot.component
    return (TIME, 0) if value.data.name in TIME_UNIFORMS else (value.data.name, value.args[0].data)


def _is_logical(value: ir.Value) -> bool:
    return value.type is ir.Type.BOOL and value.op in (ir.Op.AND, ir.Op.OR, ir.Op.NOT)


def _sum_distances(distances: Sequence[Distance]) -> Distance:
    return Distance(sum(item.false_count for item in distances), sum(item.difference for item in distances))
