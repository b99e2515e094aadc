"""Lowers unary, binary and conditional operators. All operators are component-wise, and none short-circuits."""

from __future__ import annotations

import operator
from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from shaderproof import ir
from shaderproof.frontend.hlsl import types
from shaderproof.frontend.hlsl.lowering import expansions
from shaderproof.frontend.hlsl.lowering.context import LoweringContext
from shaderproof.frontend.hlsl.lowering.conversions import (
    Operand,
    convert_operand,
    get_common_type,
    require_numeric_type,
)
from shaderproof.frontend.hlsl.tokens import Token, create_error
from shaderproof.frontend.hlsl.types import Numeric, ScalarType, Type, get_numeric_type
from shaderproof.ir.vector import Vector

_INT_MIN = -(2**31)


class OperandDomain(Enum):
    """The scalar types that an operation accepts. Operands of other types are converted."""

    ANY = auto()
    NUMBER = auto()
    FLOAT = auto()
    SINGLE = auto()  # 32-bit floats
    INTEGER = auto()
    BITS = auto()  # integers and bool
    UINT = auto()
    BOOL = auto()

    def promote_type(self, operand_type: ScalarType, token: Token) -> ScalarType:
        is_float = operand_type.ir_type is ir.Type.FLOAT
        if self is OperandDomain.FLOAT or self is OperandDomain.SINGLE:
            return operand_type if is_float and self is OperandDomain.FLOAT else types.FLOAT
        if self is OperandDomain.BOOL or self is OperandDomain.UINT:
            return types.BOOL if self is OperandDomain.BOOL else types.UINT
        if is_float and (self is OperandDomain.INTEGER or self is OperandDomain.BITS):
            raise create_error(token, f"'{token.text}' requires integers, not '{operand_type.name}'")
        return (
            types.INT
            if operand_type is types.BOOL and self is not OperandDomain.ANY and self is not OperandDomain.BITS
            else operand_type
        )


def _emit_remainder(a: Vector, b: Vector) -> Vector:
    return expansions.fmod(a, b) if a.type is ir.Type.FLOAT else a.remainder(b)


def _emit_logical_not(a: Vector) -> Vector:
    """Returns the logical negation of `a`. As in FXC, `!(x < y)` becomes `x >= y`, which is false for NaN."""
    opposites, op = {ir.Op.LT: ir.Op.LE, ir.Op.LE: ir.Op.LT}, a.builder.build_op
    values = [op(opposites[v.op], *v.args[::-1]) if v.op in opposites else op(ir.Op.NOT, v) for v in a.values]
    return Vector(a.builder, values)


_UNARY: dict[str, tuple[OperandDomain, Callable[[Vector], Vector]]] = {
    "+": (OperandDomain.NUMBER, lambda a: a),
    "-": (OperandDomain.NUMBER, operator.neg),
    "~": (OperandDomain.INTEGER, operator.invert),
    "!": (OperandDomain.BOOL, _emit_logical_not),
}
_BINARY: dict[str, tuple[OperandDomain, Callable[[Vector, Vector], Vector]]] = {
    "+": (OperandDomain.NUMBER, operator.add),
    "-": (OperandDomain.NUMBER, operator.sub),
    "*": (OperandDomain.NUMBER, operator.mul),
    "/": (OperandDomain.NUMBER, operator.truediv),
    "%": (OperandDomain.NUMBER, _emit_remainder),
    "<<": (OperandDomain.INTEGER, operator.lshift),
    ">>": (OperandDomain.INTEGER, operator.rshift),
    "&": (OperandDomain.BITS, operator.and_),
    "|": (OperandDomain.BITS, operator.or_),
    "^": (OperandDomain.BITS, operator.xor),
    "&&": (OperandDomain.BOOL, operator.and_),
    "||": (OperandDomain.BOOL, operator.or_),
    "<": (OperandDomain.NUMBER, operator.lt),
    ">": (OperandDomain.NUMBER, operator.gt),
    "<=": (OperandDomain.NUMBER, operator.le),
    ">=": (OperandDomain.NUMBER, operator.ge),
    "==": (OperandDomain.ANY, Vector.equals),
    "!=": (OperandDomain.ANY, Vector.differs),
}
_operand_types: dict[tuple[str, Type, Type], Numeric] = {}  # by binary operator and the types of its operands


def create_result_operand(result: Vector, type_: Numeric) -> Operand:
    """Returns `result` as an operand of `type_`.

    If `type_` does not match the IR type of `result`, the default scalar type for that IR type is used.
    """
    values = result.values
    if (ir_type := values[0].type) is not type_.base.ir_type:
        type_ = get_numeric_type(types.SCALAR_TYPE_BY_IR_TYPE[ir_type], type_.shape)
    return Operand(type_, values)


def lower_unary(context: LoweringContext, token: Token, operand: Operand) -> Operand:
    (domain, compute), operand_type = _UNARY[token.text], require_numeric_type(operand, token)
    type_ = get_numeric_type(domain.promote_type(operand_type.base, token), operand_type.shape)
    return Operand(type_, compute(context.convert_to_vector(operand, type_, token)).values)


def _resolve_operand_type(symbol: str, token: Token, left: Operand, right: Operand) -> Numeric:
    """Returns the type that the binary operator `symbol` converts `left` and `right` to."""
    domain, common = _BINARY[symbol][0], get_common_type((left, right), token)
    base = domain.promote_type(common.base, token)
    if symbol in ("<<", ">>"):
        base = domain.promote_type(require_numeric_type(left, token).base, token)
    return get_numeric_type(base, common.shape)


def lower_binary(context: LoweringContext, symbol: str, token: Token, left: Operand, right: Operand) -> Operand:
    key = symbol, left.type, right.type
    type_ = _operand_types.get(key) or _operand_types.setdefault(key, _resolve_operand_type(symbol, token, left, right))
    base, compute = type_.base, _BINARY[symbol][1]
    context.set_source_location(token)
    a, b = context.convert_to_vector(left, type_, token), context.convert_to_vector(right, type_, token)
    if base is types.LITERAL_INT and symbol in "+-*" and _has_literal_overflow(compute, a, b):
        return Operand(type_, a.coerce_term(_INT_MIN).values * type_.size)
    result = create_result_operand(compute(a, b), type_)
    return context.instrumenter.instrument_result(symbol, token, result, (left, right))


def _has_literal_overflow(compute: Callable[[Any, Any], Any], a: Vector, b: Vector) -> bool:
    """Returns whether `compute` overflows on the unsuffixed integer literals `a` and `b`.

    In FXC, such an overflow produces INT_MIN.
    """
    left, right = a.get_constants(), b.get_constants()
    return bool(left and right and not _INT_MIN <= compute(left[0], right[0]) < -_INT_MIN)


def lower_select(
    context: LoweringContext, token: Token, condition: Operand, if_true: Operand, if_false: Operand
) -> Operand:
    builder, condition_type = context.builder, require_numeric_type(condition, token)
    if isinstance(if_true.type, Numeric):
        type_ = get_common_type((if_true, if_false), token)
        if condition_type.size > 1:
            type_ = get_numeric_type(type_.base, get_common_type((Operand(type_, []), condition), token).shape)
        mask = context.convert_to_vector(condition, get_numeric_type(types.BOOL, type_.shape), token)
        return Operand(
            type_,
            context.convert_to_vector(if_true, type_, token)
            .select_where(mask, context.convert_to_vector(if_false, type_, token))
            .values,
        )
    test = convert_operand(builder, condition, get_numeric_type(types.BOOL), token).scalars[0]
    scalars = []
    for a, b in zip(if_true.scalars, convert_operand(builder, if_false, if_true.type, token).scalars, strict=True):
        if type(a) is not ir.Value and a != b and test.op is not ir.Op.CONSTANT:
            raise context.create_non_constant_error(token, "the condition that selects an object")
        scalars.append(builder.build_select(test, a, b) if type(a) is ir.Value else a if test.data else b)
    return Operand(if_true.type, scalars)
