"""Removes the statements that cannot affect an output."""

from __future__ import annotations

from collections import defaultdict

from shaderproof.ir.nodes import (
    SIDE_EFFECT_OPS,
    Block,
    ControlRegion,
    Discard,
    Emit,
    EndPrimitive,
    Exit,
    If,
    Op,
    Statement,
    Store,
    Tracepoint,
    Value,
    Variable,
    get_operands,
)


def remove_dead_code(body: Block) -> Block:
    """Returns a copy of `body` without dead statements. The copy shares values and stores with `body`."""
    return _copy_live_statements(body, _find_live_statements(body), {})


def _find_live_statements(body: Block) -> set[Statement]:
    """Returns the statements of `body` that have side effects, and their transitive dependencies.

    A statement depends on its operands and its parent, a load on the variable's stores, and a region on its exits. A
    value without a side effect is used only inside its parent, so it need not depend on it.
    """
    parents: dict[Statement, Statement | None] = {}
    dependencies: defaultdict[Variable | ControlRegion, list[Statement]] = defaultdict(list)
    pending: list[Statement] = []

    def collect_dependencies(block: Block, parent: Statement | None) -> None:
        overwritten: defaultdict[Variable, set[Value]] = defaultdict(set)  # later in this basic block
        for statement in reversed(block):
            if type(statement) is Value:
                if statement.data is None:
                    continue
                if statement.op is Op.LOAD:
                    overwritten.pop(statement.data, None)
                elif statement.op in SIDE_EFFECT_OPS:
                    pending.extend(filter(None, (statement, parent)))
                continue
            parents[statement] = parent
            if type(statement) is Store:
                if statement.index not in (indices := overwritten[statement.variable]):
                    indices.add(statement.index)
                    dependencies[statement.variable].append(statement)
            elif type(statement) is If:
                overwritten.clear()
                collect_dependencies(statement.then, statement)
                collect_dependencies(statement.otherwise, statement)
            elif type(statement) is ControlRegion:
                overwritten.clear()
                collect_dependencies(statement.body, statement)
            elif type(statement) is Exit:
                dependencies[statement.region].append(statement)
            elif isinstance(statement, Emit | Discard | EndPrimitive | Tracepoint):
                pending.append(statement)

    collect_dependencies(body, None)
    live: set[Statement] = set()
    while pending:
        statement = pending.pop()
        if statement in live:
            continue
        live.add(statement)
        if type(statement) is Value:
            pending += statement.args
            if type(statement.data) is Variable:
                pending += dependencies.pop(statement.data, ())
            continue
        if parent := parents[statement]:
            pending.append(parent)
        if type(statement) is ControlRegion:
            pending += dependencies.pop(statement, ())
        else:
            pending += get_operands(statement)
    return live


def _copy_live_statements(block: Block, live: set[Statement], regions: dict[ControlRegion, ControlRegion]) -> Block:
    result: Block = []
    for statement in filter(live.__contains__, block):
        if type(statement) is Value:
            pass
        elif type(statement) is If:
            then, otherwise = (
                _copy_live_statements(statement.then, live, regions),
                _copy_live_statements(statement.otherwise, live, regions),
            )
            statement = If(statement.condition, then, otherwise, statement.span)
        elif type(statement) is ControlRegion:
            region = regions[statement] = ControlRegion(statement.is_loop, span=statement.span)
            region.body = _copy_live_statements(statement.body, live, regions)
            statement = region
        elif type(statement) is Exit:
            statement = Exit(regions[statement.region], statement.span)
        result.append(statement)
    return result
