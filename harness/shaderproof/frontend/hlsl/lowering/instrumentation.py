"""Emits the IR instrumentation for coverage, the sanitizer and the debugger, as `Options.instrumentation` selects."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import islice

from shaderproof import ir
from shaderproof.diagnostics import Span
from shaderproof.frontend.hlsl import syntax
from shaderproof.frontend.hlsl.lowering.conversions import Operand
from shaderproof.frontend.hlsl.options import Instrumentation
from shaderproof.frontend.hlsl.tokens import Token
from shaderproof.frontend.hlsl.types import Array, Numeric, Struct, Type
from shaderproof.ir import Op, instrumentation
from shaderproof.ir.instrumentation import CoverageEvent, CoverageSite, UninitializedValue

_MAX_RECORDED_MEMBERS = 32  # the maximum number of members logged for one struct or array
_OVERFLOW_ONLY_OPERATIONS = frozenset({"+", "-", "*", "dot", "cross", "lerp", "mad", "mul", "reflect"})
_FINITE_PRESERVING_OPERATIONS = frozenset(
    {"abs", "min", "max", "clamp", "saturate", "step", "floor", "ceil", "round", "transpose"}
)
"""The operations whose result is finite whenever their operands are."""


class Instrumenter:
    def __init__(self, builder: ir.Builder, enabled: Instrumentation) -> None:
        self._builder = builder
        self._records_lines, self._records_values, self._tracks_undefined_values = (
            kind in enabled
            for kind in (Instrumentation.LINES, Instrumentation.VALUES, Instrumentation.UNDEFINED_VALUES)
        )
        self._tracks_uninitialized_values = bool(
            enabled & (Instrumentation.UNDEFINED_VALUES | Instrumentation.UNINITIALIZED_VALUES)
        )

    def record_execution(self, node: syntax.Node) -> None:
        """Emits a coverage tracepoint at the start of the statement or function `node`."""
        if self._records_lines and (site := _get_execution_site(node)):
            self._builder.add_tracepoint(site)

    def record_branch(self, node: syntax.Node, conditions: Sequence[ir.Value]) -> None:
        """Emits coverage tracepoints for the true and false outcomes of the branch `node`.

        An outcome is counted if any of `conditions` has that outcome, so a vector condition may count both.
        """
        if self._records_lines:
            builder = self._builder
            for site in _get_branch_sites(node):
                outcomes = (builder.build_convert(condition, ir.Type.BOOL) for condition in conditions)
                outcomes = (
                    outcome if site.event is CoverageEvent.TRUE else builder.build_op(Op.NOT, outcome)
                    for outcome in outcomes
                )
                builder.add_tracepoint(site, reduce(lambda a, b: builder.build_op(Op.OR, a, b), outcomes))

    def record_value(self, target: syntax.Node, value: Operand) -> None:
        """Emits tracepoints that log `value`. `target` is a variable, a `return` or the target of an assignment."""
        if self._records_values and (span := _get_user_span(target.token)):
            for name, start, type_ in islice(
                _iterate_numeric_members(_format_lvalue(target), value.type), _MAX_RECORDED_MEMBERS
            ):
                self._builder.add_tracepoint(
                    instrumentation.NamedValue(name, span), values=value.scalars[start : start + type_.size]
                )

    def instrument_result(self, name: str, token: Token, result: Operand, operands: Sequence[Operand]) -> Operand:
        """Returns `result` annotated so that the sanitizer can attribute a NaN or infinity to the operation `name`.

        Sums and products in bundled code are not annotated: they are the majority of operations, and rarely overflow.
        """
        if (
            not self._tracks_undefined_values
            or name in _FINITE_PRESERVING_OPERATIONS
            or (name in _OVERFLOW_ONLY_OPERATIONS and not _is_user_code(token.span))
        ):
            return result
        annotation = instrumentation.OperationResult(
            name, self._builder.span or token.span, tuple(operand.type.size for operand in operands)
        )
        scalars = [scalar for operand in operands for scalar in operand.scalars]

        def annotate_scalar(value: ir.Value) -> ir.Value:
            is_untainted = value.type is not ir.Type.FLOAT or (value.op is Op.CONSTANT and math.isfinite(value.data))
            return value if is_untainted else self._builder.annotate_value(annotation, value, *scalars)

        return Operand(result.type, list(map(annotate_scalar, result.scalars)))

    def instrument_index(self, node: syntax.Index, index: ir.Value, length: int) -> ir.Value:
        if not self._tracks_undefined_values or (index.op is Op.CONSTANT and 0 <= index.data < length):
            return index
        span = _get_user_span(node.token) or self._builder.span or node.token.span
        return self._builder.annotate_value(instrumentation.ArrayIndex(_format_lvalue(node.owner), span, length), index)

    def capture_divergence(self, is_dynamic: bool | None) -> ir.Value | None:
        """Returns the current quad divergence if `is_dynamic` and undefined values are tracked, or else None.

        `is_dynamic` means that Unity's compiler may not flatten the control flow that follows.
        """
        return self._builder.test_quad_divergence() if self._tracks_undefined_values and is_dynamic else None

    def record_divergence(self, before: ir.Value | None) -> None:
        """Emits a tracepoint for the quads that have diverged since `capture_divergence` returned `before`.

        Emits nothing if `before` is None.
        """
        if before:
            builder = self._builder
            builder.add_tracepoint(
                instrumentation.QuadDivergence(),
                builder.build_op(Op.AND, builder.test_quad_divergence(), builder.build_op(Op.NOT, before)),
                [before],
            )

    def instrument_uninitialized_value(
        self, declaration: syntax.VariableDeclaration | syntax.FunctionDeclaration, zeros: Operand
    ) -> Operand:
        """Returns `zeros` annotated as the uninitialized value of `declaration`.

        `declaration` is a variable, an output parameter, or a function whose return value is annotated.
        """
        if not self._tracks_uninitialized_values or not (span := _get_user_span(declaration.token)):
            return zeros
        root_name = declaration.name + "()" * isinstance(declaration, syntax.FunctionDeclaration)
        scalars = zeros.scalars.copy()
        for position, annotation in _list_uninitialized_values(root_name, zeros.type, span):
            scalars[position] = self._builder.annotate_value(annotation, scalars[position])
        return Operand(zeros.type, scalars)


@lru_cache(maxsize=1024)
def _list_uninitialized_values(name: str, type_: Type, span: Span) -> list[tuple[int, UninitializedValue]]:
    """Returns the position and the annotation of each numeric scalar of the variable `name` of `type_`."""
    values = []
    for path, start, member in _iterate_numeric_members(name, type_, by_element=False):
        for index in range(member.size):
            swizzle = f".{'xyzw'[index]}" if len(member.shape) == 1 and member.size > 1 else ""
            values.append((start + index, UninitializedValue(path + swizzle, span)))
    return values


def iterate_coverage_sites(function: syntax.FunctionDeclaration, body: syntax.Body) -> Iterator[CoverageSite]:
    """Yields every site that `record_execution` and `record_branch` can count in `function`, even if uncalled."""
    yield from filter(None, [_get_execution_site(function)])
    for node in syntax.walk_nodes(body.statements):
        yield from filter(None, [_get_execution_site(node)])
        for decision in _get_branch_conditions(node):
            yield from _get_branch_sites(decision)


def _get_branch_conditions(node: syntax.Node) -> Iterable[syntax.Node]:
    match node:
        case syntax.IfStatement():
            return (condition for condition, _ in node.branches)
        case syntax.Loop() | syntax.Conditional():
            return filter(None, [node.condition])
        case syntax.SwitchCase():
            return [node]
    return ()


def _is_user_code(span: Span) -> bool:
    """Returns whether `span` is in a user's file, or was generated from a node of a graph."""
    return origin.is_instrumented if (origin := span.origin) else not span.source.bundled


def _get_user_span(token: Token) -> Span | None:
    span = token.expansion_root.span
    return span if _is_user_code(span) else None


def _get_execution_site(node: syntax.Node) -> CoverageSite | None:
    match node:
        case syntax.FunctionDeclaration():
            span = _get_user_span(node.token)
            return span and CoverageSite(CoverageEvent.FUNCTION, span, function=node.name)
        case syntax.DeclarationStatement() if not any(
            getattr(declaration, "initializer", None) for declaration in node.declarations
        ):
            return None
        case (
            syntax.DeclarationStatement()
            | syntax.ExpressionStatement()
            | syntax.Jump()
            | syntax.Return()
            | syntax.Switch()
        ):
            span = _get_user_span(node.token)
            return span and CoverageSite(CoverageEvent.STATEMENT, span)
    return None


def _get_branch_sites(decision: syntax.Node) -> tuple[CoverageSite, ...]:
    """Returns the coverage sites for the true and false outcomes of the condition `decision`.

    The result is empty for a literal, as in `while (true)`, and for a condition in bundled code.
    """
    token = decision.token
    if type(decision) is syntax.Literal or not _is_user_code(token.span) or not (span := _get_user_span(token)):
        return ()
    return CoverageSite(CoverageEvent.TRUE, span, token.start), CoverageSite(CoverageEvent.FALSE, span, token.start)


def _format_lvalue(node: syntax.Node) -> str:
    match node:
        case syntax.Member():
            return f"{_format_lvalue(node.owner)}.{node.token.text}"
        case syntax.Index():
            return f"{_format_lvalue(node.owner)}[{_format_lvalue(node.index)}]"
        case syntax.Name() | syntax.Literal() | syntax.VariableDeclaration() | syntax.Return():
            return node.token.text
    return "..."


def _iterate_numeric_members(
    name: str, type_: Type, start: int = 0, *, by_element: bool = True
) -> Iterator[tuple[str, int, Numeric]]:
    """Yields the name, scalar offset and type of each scalar, vector and matrix in `type_`."""
    if isinstance(type_, Numeric):
        yield name, start, type_
    elif isinstance(type_, Struct):
        for member, (inner, offset) in type_.members.items():
            yield from _iterate_numeric_members(f"{name}.{member}", inner, start + offset, by_element=by_element)
    elif isinstance(type_, Array):
        for index in range(type_.length):
            element = f"{name}[{index if by_element else '...'}]"
            yield from _iterate_numeric_members(
                element, type_.element, start + index * type_.element.size, by_element=by_element
            )
