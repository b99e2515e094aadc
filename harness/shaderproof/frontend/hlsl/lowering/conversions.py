"""Operands and type conversion rules, following FXC in its backward-compatibility mode."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import msgspec

from shaderproof import ir
from shaderproof.frontend.hlsl import types
from shaderproof.frontend.hlsl.tokens import Token, create_error, create_unsupported_error
from shaderproof.frontend.hlsl.types import Numeric, Object, ScalarType, Shape, Struct, Type

ZERO = {ir_type: ir.make_constant(ir_type, 0) for ir_type in ir.Type}


class Resource(msgspec.Struct, frozen=True):
    """The compile-time value of a texture, sampler or other HLSL object: its global `name` and its `type`."""

    name: str
    type: Object


class Operand(msgspec.Struct, eq=False):
    """An rvalue, flattened to the leaves of its `type`.

    Each of `scalars` is an IR value, a `Resource`, or None for an unassigned object.
    """

    type: Type
    scalars: list[Any]


VOID_OPERAND = Operand(types.VOID, [])


def create_zero_operand(type_: Type) -> Operand:
    return Operand(type_, _list_zeros(type_).copy())


@lru_cache(maxsize=256)
def _list_zeros(type_: Type) -> list[ir.Value | None]:
    return [ZERO[leaf.ir_type] if isinstance(leaf, ScalarType) else None for leaf in type_.leaves]


def convert_operand(
    builder: ir.Builder, operand: Operand, target: Type, token: Token, *, explicit: bool = False
) -> Operand:
    source, scalars = operand.type, operand.scalars
    if source is target:
        return operand
    positions = get_conversion_indices(source, target, explicit=explicit)
    if positions is None:
        raise create_error(
            token, f"cannot convert '{source}' to '{target}'{_format_conversion_hint(source, target, explicit)}"
        )
    if type(target) is Numeric:
        if target.base is types.DOUBLE:
            raise create_unsupported_error(token, "doubles")
        if type(source) is Numeric and source.base.ir_type is target.base.ir_type:
            return Operand(target, [scalars[position] for position in positions])
        return Operand(target, [builder.build_convert(scalars[index], target.base.ir_type) for index in positions])
    pairs = zip(positions, target.leaves, strict=True)
    return Operand(
        target,
        [
            builder.build_convert(scalars[position], leaf.ir_type)
            if isinstance(leaf, ScalarType)
            else scalars[position]
            for position, leaf in pairs
        ],
    )


def _format_conversion_hint(source: Type, target: Type, explicit: bool) -> str:
    if isinstance(source, Numeric) and isinstance(target, Numeric) and source.size < target.size:
        return f": it has {source.size} components, and {target.size} are required"
    return (
        " without a cast" if not explicit and get_conversion_indices(source, target, explicit=True) is not None else ""
    )


def get_conversion_indices(source: Type, target: Type, *, explicit: bool = False) -> Sequence[int] | None:
    """Returns the index in `source` of each scalar of `target`, or None if there is no such conversion."""
    if type(source) is Numeric and type(target) is Numeric:
        return _get_reshape_indices(source, target)
    if types.VOID in (source, target):
        return () if explicit and target is types.VOID else None
    if explicit and isinstance(source, Numeric) and source.size == 1:
        return [0] * target.size if all(isinstance(leaf, ScalarType) for leaf in target.leaves) else None
    is_slice = explicit or (isinstance(source, Struct) and target in source.inheritance_chain)
    if source.size < target.size or not (is_slice or source.size == target.size):
        return None
    if not explicit and Numeric in (type(source), type(target)):
        return None
    is_compatible = all(_can_convert_leaf(a, b, explicit) for a, b in zip(source.leaves, target.leaves, strict=False))
    return range(target.size) if is_compatible else None


def _can_convert_leaf(source: types.Leaf, target: types.Leaf, explicit: bool) -> bool:
    if isinstance(source, Object) and isinstance(target, Object):
        dimensions = {source.dimension, target.dimension} - {None}
        return source.kind is target.kind and len(dimensions) < 2
    return (
        isinstance(source, ScalarType)
        and isinstance(target, ScalarType)
        and (explicit or source.ir_type is target.ir_type)
    )


@cache
def _get_reshape_indices(source_type: Numeric, target_type: Numeric) -> Sequence[int] | None:
    source, source_size, target, size = source_type.shape, source_type.size, target_type.shape, target_type.size
    if source_size == 1 or size == 1:
        return [0] * size
    if len(source) == len(target) == 2:
        is_compatible = source[0] >= target[0] and source[1] >= target[1]
        return (
            [row * source[1] + column for row in range(target[0]) for column in range(target[1])]
            if is_compatible
            else None
        )
    are_vectors = max(source) == source_size and max(target) == size
    return range(size) if source_size == size or (are_vectors and source_size > size) else None


def get_common_scalar_type(a: ScalarType, b: ScalarType) -> ScalarType:
    higher, lower = (a, b) if a.rank >= b.rank else (b, a)
    is_literal_result = lower in (types.LITERAL_FLOAT, types.LITERAL_INT)
    return types.FLOAT if higher is types.LITERAL_FLOAT and not is_literal_result else higher


def get_common_shape(a: Numeric, b: Numeric) -> Shape | None:
    """Returns the result shape for operands of types `a` and `b`, or None if their shapes are incompatible.

    A scalar is broadcast. Otherwise the larger operand is truncated.
    """
    if a.size == 1 and b.size == 1:
        return a.shape or b.shape
    if a.size == 1 or b.size == 1:
        return b.shape if a.size == 1 else a.shape
    if len(a.shape) == len(b.shape) == 2:
        return tuple(map(min, a.shape, b.shape))
    smaller, larger = (a, b) if a.size <= b.size else (b, a)
    return smaller.shape if get_conversion_indices(larger, smaller) is not None else None


def get_common_type(operands: Sequence[Operand], token: Token) -> Numeric:
    result = require_numeric_type(operands[0], token)
    for operand in operands[1:]:
        if operand.type is not result:
            other = require_numeric_type(operand, token)
            if (shape := get_common_shape(result, other)) is None:
                raise create_error(token, f"'{token.text}' cannot combine '{result}' with '{other}'")
            result = types.get_numeric_type(get_common_scalar_type(result.base, other.base), shape)
    return result


def require_numeric_type(operand: Operand, token: Token) -> Numeric:
    if not isinstance(operand.type, Numeric):
        raise create_error(token, f"'{token.text}' requires a scalar, vector or matrix, not '{operand.type}'")
    return operand.type
