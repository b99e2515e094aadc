"""Removes the branches that a shader does not take with given values of its uniforms.

No value is replaced by a constant, because the builder's folding may change a result: it simplifies `x * 0`, and its
`sin` is not a backend's. Every remaining statement therefore computes exactly what it did before.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Callable
from typing import NamedTuple

from shaderproof.ir import folding
from shaderproof.ir.builder import make_constant
from shaderproof.ir.nodes import Block, ControlRegion, Exit, If, Op, Statement, Store, Type, Uniform, Value
from shaderproof.ir.passes.dead_code import remove_dead_code
from shaderproof.ir.passes.rewrite import Rewriter

type UniformReader = Callable[[Uniform], bytes | None]
"""A function that returns the 32-bit words of a uniform, or None if they are unknown."""

_INEXACT_OPS = {Op.SIN, Op.COS, Op.EXP2, Op.LOG2, Op.DDX, Op.DDY}
_EXACT_OPS = folding.ARITHMETIC_OPS - _INEXACT_OPS | {Op.CONVERT, Op.BITCAST}


class BranchDecisions(NamedTuple):
    """The `outcomes` of the reachable branches, with None for an undecided one, and the `uniforms` that decide them."""

    outcomes: dict[If, bool | None]
    uniforms: frozenset[Uniform]


class _KnownValue(NamedTuple):
    constant: Value
    uniforms: frozenset[Uniform] = frozenset()  # those that `constant` is computed from


def decide_branches(body: Block, read_uniform: UniformReader) -> BranchDecisions:
    """Evaluates the conditions in `body` that depend only on the uniforms that `read_uniform` returns."""
    evaluator = _BranchEvaluator(read_uniform)
    evaluator.rewrite_block(body)
    return BranchDecisions(evaluator.outcomes, frozenset(evaluator.deciding_uniforms))


def remove_decided_branches(body: Block, decisions: BranchDecisions) -> Block:
    """Returns a copy of `body` with each decided `If` replaced by its taken branch. It shares values and stores."""
    regions: dict[ControlRegion, ControlRegion] = {}

    def copy_block(block: Block) -> Block:
        result: Block = []
        for statement in block:
            if type(statement) is If:
                if statement not in decisions.outcomes:  # unreachable
                    break
                if (outcome := decisions.outcomes[statement]) is None:
                    branches = copy_block(statement.then), copy_block(statement.otherwise)
                    result.append(If(statement.condition, *branches, statement.span))
                else:
                    result += copy_block(statement.then if outcome else statement.otherwise)
                if result and type(result[-1]) is Exit:
                    break
            elif type(statement) is ControlRegion:
                region = regions[statement] = ControlRegion(statement.is_loop, span=statement.span)
                region.body = copy_block(statement.body)
                result.append(region)
            else:
                result.append(Exit(regions[statement.region], statement.span) if type(statement) is Exit else statement)
        return result

    return remove_dead_code(copy_block(body))


class _BranchEvaluator(Rewriter):
    """A traversal of the reachable statements. It uses the builder only to forward stored values to loads."""

    def __init__(self, read_uniform: UniformReader) -> None:
        super().__init__()
        self.outcomes: dict[If, bool | None] = {}
        self.deciding_uniforms: set[Uniform] = set()
        self._read_uniform = read_uniform
        self._known: dict[Value, _KnownValue] = {}

    def rewrite_statement(self, old: Statement) -> None:
        if type(old) is Value:
            if old.op is Op.LOAD:
                super().rewrite_statement(old)
            elif known := self._evaluate_value(old):
                self._known[old] = known
        elif type(old) is If:
            known = self._find_known_value(old.condition)
            self.outcomes[old] = known.constant.data if known else None
            if known:
                self.deciding_uniforms |= known.uniforms
                self.rewrite_block(old.then if known.constant.data else old.otherwise)
            else:
                super().rewrite_statement(old)
        elif isinstance(old, Store | ControlRegion | Exit):
            super().rewrite_statement(old)

    def _find_known_value(self, value: Value) -> _KnownValue | None:
        value = self.get_replacement(value)
        return _KnownValue(value) if value.op is Op.CONSTANT else self._known.get(value)

    def _evaluate_value(self, value: Value) -> _KnownValue | None:
        operands = list(map(self._find_known_value, value.args))
        if not (known_operands := list(filter(None, operands))):
            return None
        if value.op is Op.SELECT:
            condition, if_true, if_false = operands
            selected = condition and (if_true if condition.constant.data else if_false)
            return condition and selected and _KnownValue(selected.constant, condition.uniforms | selected.uniforms)
        if value.type is Type.BOOL and value.op in (Op.AND, Op.OR):
            for operand in known_operands:
                if operand.constant.data == (value.op is Op.OR):
                    return operand
        if len(known_operands) < len(operands):
            return None
        constants = [operand.constant for operand in known_operands]
        uniforms = known_operands[0].uniforms | known_operands[-1].uniforms
        if value.op is Op.UNIFORM:
            result, uniforms = self._read_element(value.data, constants[0].data), uniforms | {value.data}
        else:
            result = self.rewrite_value(value, constants) if _is_exact(value.op, constants) else None
        if result and result.op is Op.CONSTANT and not math.isnan(result.data):  # a constant has no NaN payload
            return _KnownValue(result, uniforms)
        return None

    def _read_element(self, uniform: Uniform, index: int) -> Value | None:
        if (words := self._read_uniform(uniform)) is None or not 0 <= index < uniform.length:
            return None
        (word,) = struct.unpack_from("I", words, 4 * index)
        scalar = word if uniform.type is Type.BOOL else folding.bitcast_scalar(word, Type.UINT, uniform.type)
        return make_constant(uniform.type, scalar)


def _is_exact(op: Op, constants: list[Value]) -> bool:
    """Returns whether folding `op` on `constants` gives the same bits as a backend."""
    if op in (Op.MIN, Op.MAX):  # either zero may be the extremum of 0 and -0
        return constants[0].data != constants[1].data or constants[0] is constants[1]
    return op in _EXACT_OPS
