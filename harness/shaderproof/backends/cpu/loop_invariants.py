"""Finds the values of a loop that are equal in every iteration, so that they can be computed before the loop."""

from __future__ import annotations

from collections.abc import Container, Iterator

from shaderproof import ir
from shaderproof.backends.cpu.operations import OPERATIONS, TRANSCENDENTAL
from shaderproof.ir import Op

_PURE_OPS = {*OPERATIONS, *TRANSCENDENTAL, Op.CONSTANT, Op.UNIFORM, Op.TEXTURE_SIZE, Op.CONVERT, Op.BITCAST}


def find_loop_invariants(body: ir.Block, variables: Container[ir.Variable]) -> list[ir.Value]:
    """Returns the invariant values of a loop's `body` in program order, except those in the branches of an `If`.

    They load only those of `variables` that the loop does not store.
    """
    statements = list(ir.walk_statements(body))
    stored = {statement.variable for statement in statements if type(statement) is ir.Store}
    variants, invariants = set(statements), []
    for value in _iterate_unconditional_values(body):
        is_pure = value.op in _PURE_OPS or (
            value.op is Op.LOAD and value.data in variables and value.data not in stored
        )
        if is_pure and variants.isdisjoint(value.args):
            variants.remove(value)
            invariants.append(value)
    return invariants


def _iterate_unconditional_values(block: ir.Block) -> Iterator[ir.Value]:
    for statement in block:
        if type(statement) is ir.Value:
            yield statement
        elif type(statement) is ir.ControlRegion:
            yield from _iterate_unconditional_values(statement.body)
