"""Finds the uniforms that act as switches, and a value for each of their positions.

A switch is a scalar uniform that alone decides a comparison, as in `if (_Mode == 2)` or `step(0.5, _Invert)`. Its
comparisons are evaluated for the values around their constants, and values with the same outcomes are equivalent.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from shaderproof import ir
from shaderproof.ir.folding import OPERATIONS, bitcast_scalar, convert_number, narrow_to_type
from shaderproof.ir.nodes import COMPARISONS

_MAX_EXPRESSION_SIZE = 400  # operations that depend on one uniform
_MAX_CONSTANT = 1000  # larger constants are bit masks and overflow limits, not values of a property
_MIN_CONSTANT = 0.01  # smaller constants only make a test for 0 robust

type Outcomes = tuple[bool, ...]


class Switch:
    """The operations of some shader stages that depend on one scalar uniform, and on nothing else."""

    def __init__(self, operations: Sequence[ir.Value]) -> None:
        self._operations = operations

    @property
    def constants(self) -> list[float]:
        """The constant operands of the comparisons, in ascending order."""
        operands = (operand for value in self._operations if value.op in COMPARISONS for operand in value.args)
        numbers = {float(f"{operand.data:.4g}") for operand in operands if operand.op is ir.Op.CONSTANT}
        return sorted(number for number in numbers if not number or _MIN_CONSTANT <= abs(number) <= _MAX_CONSTANT)

    def evaluate_comparisons(self, uniform_value: float) -> Outcomes:
        """Returns the outcome of each comparison if the uniform equals `uniform_value`."""
        uniform, results = float(uniform_value), dict[ir.Value, ir.Number]()
        for value in self._operations:
            operands = [item.data if item.op is ir.Op.CONSTANT else results[item] for item in value.args]
            is_uniform = value.op is ir.Op.UNIFORM
            results[value] = convert_number(uniform, value.type) if is_uniform else evaluate_operation(value, operands)
        return tuple(bool(result) for value, result in results.items() if _is_decision(value))

    def list_distinct_values(
        self, current: float, preferred: Iterable[float], limits: tuple[float, float]
    ) -> list[float]:
        """Returns one value within `limits` for each set of outcomes other than that of `current`.

        The `preferred` values are tried first, then whole numbers, then the fractions next to each constant.
        """
        constants = self.constants
        whole_numbers = {
            round_(number) + step for number in (0, *constants) for round_ in (math.floor, math.ceil) for step in (0, 1)
        }
        bounds = sorted({*constants, *filter(math.isfinite, limits)})
        midpoints = (float(f"{(low + high) / 2:.3g}") for low, high in pairwise(bounds))
        below = (math.floor(number) - 1 for number in constants[:1] if number < 0 or math.isfinite(limits[0]))
        values = {self.evaluate_comparisons(current): current}
        for value in (*preferred, *sorted(whole_numbers), *midpoints, *constants, *below):
            if limits[0] <= value <= limits[1]:
                values.setdefault(self.evaluate_comparisons(value), value)
        return list(values.values())[1:]


def _is_decision(value: ir.Value) -> bool:
    return value.op in COMPARISONS or (value.type is ir.Type.BOOL and value.op in (ir.Op.UNIFORM, ir.Op.CONVERT))


def evaluate_operation(value: ir.Value, operands: Sequence[ir.Number]) -> ir.Number:
    match value.op:
        case ir.Op.CONVERT:
            return convert_number(operands[0], value.type)
        case ir.Op.BITCAST:
            return bitcast_scalar(operands[0], value.args[0].type, value.type)
        case ir.Op.SELECT:
            return operands[1] if operands[0] else operands[2]
    return narrow_to_type(value.type, OPERATIONS[value.args[0].type][value.op](*operands))


def can_evaluate(value: ir.Value) -> bool:
    is_special = value.op in (ir.Op.CONVERT, ir.Op.BITCAST, ir.Op.SELECT)
    return bool(value.args) and (is_special or value.op in OPERATIONS[value.args[0].type])


@lru_cache(64)
def _group_operations(stage: ir.ShaderModule) -> dict[str, list[ir.Value]]:
    """Returns the operations of `stage` that depend on exactly one scalar uniform, by the uniform's name."""
    names: dict[ir.Value, str] = {}
    operations = defaultdict[str, list[ir.Value]](list)
    for value in stage.statements:
        if type(value) is not ir.Value:
            continue
        name = None
        if value.op is ir.Op.UNIFORM and value.data.length == 1:
            name = value.data.name
        elif can_evaluate(value):
            sources = {names.get(operand) for operand in value.args if operand.op is not ir.Op.CONSTANT}
            name = sources.pop() if len(sources) == 1 else None
        if name and len(operations[name]) < _MAX_EXPRESSION_SIZE:
            names[value] = name
            operations[name].append(value)
    return operations


def find_switches(stages: Iterable[ir.ShaderModule]) -> Iterator[tuple[str, Switch]]:
    """Yields the name of each uniform that acts as a switch in `stages`, with its operations."""
    operations = defaultdict[str, list[ir.Value]](list)
    for stage in dict.fromkeys(stages):
        for name, values in _group_operations(stage).items():
            operations[name] += values
    yield from ((name, Switch(values)) for name, values in operations.items() if any(map(_is_decision, values)))
