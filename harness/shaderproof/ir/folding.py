"""Evaluates operations on Python numbers.

The builder uses this module to fold constants, and backends must compute the same results.
"""

from __future__ import annotations

import math
import operator
import struct
from collections.abc import Callable
from ctypes import c_float, c_int32
from typing import Any

import numpy as np

from shaderproof.ir.nodes import Number, Op, Type

type _Evaluators = dict[Op, Callable[..., Any]]
_RANGES = {Type.INT: (-(2**31), 2**31 - 1), Type.UINT: (0, 2**32 - 1)}
_STRUCT_CODES = {Type.FLOAT: "f", Type.INT: "i", Type.UINT: "I"}


def narrow_to_type(type_: Type, scalar: Number) -> Number:
    """Returns `scalar` narrowed to the 32-bit `type_`: floats round and integers wrap."""
    if type_ is Type.FLOAT:
        return c_float(scalar).value
    if type_ is Type.BOOL:
        return bool(scalar)
    return c_int32(int(scalar)).value if type_ is Type.INT else int(scalar) & 0xFFFFFFFF


def convert_number(scalar: Number, to: Type) -> Number:
    if isinstance(scalar, float) and to in _RANGES:
        low, high = _RANGES[to]
        return 0 if math.isnan(scalar) else int(max(low, min(high, scalar)))
    return narrow_to_type(to, scalar)


def bitcast_scalar(scalar: Number, source: Type, to: Type) -> Number:
    result: Number = struct.unpack(_STRUCT_CODES[to], struct.pack(_STRUCT_CODES[source], scalar))[0]
    return result


def _wrap_ufunc(function: Any) -> Callable[..., float]:
    """Returns a wrapper that calls the NumPy ufunc `function` without floating-point warnings.

    A ufunc returns infinity or NaN where Python's equivalent raises an exception.
    """

    def evaluate_ufunc(*scalars: float) -> float:
        with np.errstate(all="ignore"):
            return float(function(*scalars))

    return evaluate_ufunc


def _divide_integers(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if b else -1


_COMMON: _Evaluators = {
    Op.ADD: operator.add,
    Op.SUB: operator.sub,
    Op.MUL: operator.mul,
    Op.NEG: operator.neg,
    Op.ABS: abs,
    Op.EQ: operator.eq,
    Op.NE: operator.ne,
    Op.LT: operator.lt,
    Op.LE: operator.le,
}
_FLOAT: _Evaluators = {
    **_COMMON,
    Op.DIV: _wrap_ufunc(np.divide),
    Op.MIN: lambda a, b: a if a < b or math.isnan(b) else b,
    Op.MAX: lambda a, b: a if a > b or math.isnan(b) else b,
    Op.FLOOR: _wrap_ufunc(np.floor),
    Op.ROUND: _wrap_ufunc(np.rint),
    Op.SQRT: _wrap_ufunc(np.sqrt),
    Op.SIN: _wrap_ufunc(np.sin),
    Op.COS: _wrap_ufunc(np.cos),
    Op.EXP2: _wrap_ufunc(np.exp2),
    Op.LOG2: _wrap_ufunc(np.log2),
    Op.DDX: lambda _: 0.0,
    Op.DDY: lambda _: 0.0,
}
_INTEGER: _Evaluators = {
    **_COMMON,
    Op.DIV: _divide_integers,
    Op.REM: lambda a, b: a - b * _divide_integers(a, b) if b else -1,
    Op.MIN: min,
    Op.MAX: max,
    Op.AND: operator.and_,
    Op.OR: operator.or_,
    Op.XOR: operator.xor,
    Op.NOT: operator.invert,
    Op.SHL: lambda a, b: a << (b & 31),
    Op.SHR: lambda a, b: a >> (b & 31),
}
_BOOL: _Evaluators = {Op.NOT: operator.not_, **{op: _INTEGER[op] for op in (Op.AND, Op.OR, Op.XOR, Op.EQ, Op.NE)}}

OPERATIONS: dict[Type, _Evaluators] = {
    Type.FLOAT: _FLOAT,
    Type.INT: _INTEGER,
    Type.UINT: _INTEGER,
    Type.BOOL: _BOOL,
}
"""The evaluator of each operation, by operand type. Results must be narrowed with `narrow_to_type`."""

ARITHMETIC_OPS = frozenset(op for evaluators in OPERATIONS.values() for op in evaluators)
