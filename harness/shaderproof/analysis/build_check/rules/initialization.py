"""The rule for values that are used although no path has assigned them (FXC's errors X4000 and X4580).

FXC only warns about a value that some path assigns, and about one that is copied to an ordinary output.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from shaderproof import ir
from shaderproof.analysis.build_check.rules.reachability import Function, StageCode
from shaderproof.analysis.build_check.rules.violation import Rule, Violation, create_error, create_warning
from shaderproof.diagnostics import Span
from shaderproof.frontend.hlsl import syntax
from shaderproof.ir import Op
from shaderproof.ir.instrumentation import UninitializedValue
from shaderproof.ir.nodes import get_operands

_STATEMENT_STARTS = (";", "{", "}", ")", " else")
_COPY_OPS = frozenset({Op.ANNOTATE, Op.SELECT, Op.CONVERT, Op.BITCAST, Op.MEMORY_STORE})


def may_read_uninitialized_local(function: Function) -> bool:
    """Returns whether `function` may read a local variable, or a field of one, before any statement assigns it."""
    if not (names := {variable.name for variable in function.locals if not variable.initializer}):
        return False
    conditions = (
        condition for node in function.nodes if type(node) is syntax.IfStatement for condition, _ in node.branches
    )
    if any(type(condition) is syntax.Literal for condition in conditions):  # it may eliminate an assignment
        return True
    return any(_is_read_before_assignment(function.text, name) for name in names)


def _is_read_before_assignment(text: str, name: str) -> bool:
    """Returns whether the space-separated tokens in `text` read the variable `name` before they assign it.

    The first occurrence must be its declaration, so a second declaration counts as a read.
    """
    assigned_at: dict[str | None, int] = {}  # the end of the first assignment to each field, or with None to all
    occurrences = re.finditer(rf" {re.escape(name)}(?<!\. {re.escape(name)})(?: \. (\w+))?(?= (= )?)", text)
    for match in islice(occurrences, 1, None):
        if match[2] and text.endswith(_STATEMENT_STARTS, 0, match.start()):
            assigned_at.setdefault(match[1], text.find(";", match.end()))
        elif all(assigned_at.get(part, len(text)) > match.start() for part in (match[1], None)):
            return True
    return False


def check_initialization(code: StageCode, shader: ir.ShaderModule) -> Iterator[Violation]:
    """Yields a violation for each variable whose uninitialized value `shader` computes with."""
    origins, reported = _find_uninitialized_values(shader), set[Span | None]()
    for statement in shader.statements if origins else ():
        if type(statement) is ir.Emit:
            operands = tuple(value for slot, value in statement.outputs.items() if slot.semantic == ir.POSITION)
        elif type(statement) is ir.Store or (type(statement) is ir.Value and statement.op in _COPY_OPS):
            continue
        else:
            operands = get_operands(statement)
        origin = next(filter(None, map(origins.get, operands)), None)
        if origin and origin.span not in reported:
            reported.add(origin.span)
            yield _create_violation(code, origin, statement.span)


def _create_violation(code: StageCode, origin: UninitializedValue, span: Span | None) -> Violation:
    """Returns an error, or a warning if the use is in the bundled library, because Unity's may not read the value."""
    assert origin.span
    declared_at, name = origin.span, span.source.text[span.start : span.end] if span else ""
    if name in code.module.macros or any(item.is_bundled and item.name == name for item in code.functions):
        message = f"'{origin.name}' is not initialized, and '{name}' reads it; the result is undefined or an error"
        return create_warning(Rule.UNINITIALIZED, f"an argument of {name}", message, span)
    owners = (item.name for item in code.user_functions if item.has_location(declared_at))
    subject = f"a variable in {next(owners, code.entry.name)}"
    message = f"'{origin.name}' is used without having been initialized"
    return create_error(Rule.UNINITIALIZED, subject, message, span or declared_at)


def _find_uninitialized_values(shader: ir.ShaderModule) -> dict[ir.Value, UninitializedValue]:
    """Returns the values of `shader` that are uninitialized on every path, each with its origin."""
    stores: dict[ir.Variable, list[ir.Value]] = {}
    for statement in shader.statements:
        if type(statement) is ir.Store:
            stores.setdefault(statement.variable, []).append(statement.value)
    origins: dict[ir.Value, UninitializedValue] = {}
    for value in shader.statements:
        if type(value) is not ir.Value:
            continue
        if value.op is Op.ANNOTATE:
            origins[value] = value.data
        elif value.op is Op.LOAD and value.data.length == 1:
            stored = stores.get(value.data, [])
            if stored and all(item in origins for item in stored):
                origins[value] = origins[stored[0]]
    return origins
