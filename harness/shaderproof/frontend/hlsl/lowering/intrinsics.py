"""The table of HLSL intrinsic functions, except those that access textures."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from shaderproof.frontend.hlsl import types
from shaderproof.frontend.hlsl.lowering import expansions as f
from shaderproof.frontend.hlsl.lowering.context import LoweringContext
from shaderproof.frontend.hlsl.lowering.conversions import (
    VOID_OPERAND,
    Operand,
    get_common_scalar_type,
    get_common_type,
    require_numeric_type,
)
from shaderproof.frontend.hlsl.lowering.operators import OperandDomain, create_result_operand, lower_binary
from shaderproof.frontend.hlsl.tokens import Token, create_error
from shaderproof.frontend.hlsl.types import get_numeric_type
from shaderproof.ir import Op, Type
from shaderproof.ir.vector import Vector

CallResults = tuple[Operand, ...]
"""The results of a call: its return value, followed by the values of its trailing output arguments."""


class IntrinsicSpec(NamedTuple):
    """The signature and implementation of an intrinsic.

    `parameters` has one letter per parameter:

    - `T`: the common shape of all such arguments; `V`: the same, but not a matrix; `M`: a square matrix;
    - `1` to `4`: a vector of that length;
    - `o`: an output of the common shape. `compute` then returns the result or None, followed by the outputs.

    A result with as many scalars as the common shape has that shape.
    """

    parameters: str
    domain: OperandDomain
    compute: Callable[..., Any]


_FLOAT, _NUMBER, _ANY = OperandDomain.FLOAT, OperandDomain.NUMBER, OperandDomain.ANY

INTRINSIC_SPECS = {
    "abs": IntrinsicSpec("T", _NUMBER, abs),
    "acos": IntrinsicSpec("T", _FLOAT, lambda x: f.atan2(f.sqrt_one_minus_square(x), x)),
    "all": IntrinsicSpec("T", OperandDomain.BOOL, lambda x: x.reduce_with(Op.AND)),
    "any": IntrinsicSpec("T", OperandDomain.BOOL, lambda x: x.reduce_with(Op.OR)),
    "asfloat": IntrinsicSpec("T", _ANY, lambda x: f.reinterpret_bits(x, Type.FLOAT)),
    "asin": IntrinsicSpec("T", _FLOAT, lambda x: f.atan2(x, f.sqrt_one_minus_square(x))),
    "asint": IntrinsicSpec("T", _ANY, lambda x: f.reinterpret_bits(x, Type.INT)),
    "asuint": IntrinsicSpec("T", _ANY, lambda x: f.reinterpret_bits(x, Type.UINT)),
    "atan": IntrinsicSpec("T", _FLOAT, lambda x: f.atan2(x, x.coerce_term(1))),
    "atan2": IntrinsicSpec("TT", _FLOAT, f.atan2),
    "ceil": IntrinsicSpec("T", _FLOAT, lambda x: -(-x).floor()),
    "clamp": IntrinsicSpec("TTT", _NUMBER, f.clamp),
    "clip": IntrinsicSpec("T", _FLOAT, lambda x: x.builder.build_discard((x < 0).reduce_with(Op.OR).values[0])),
    "cos": IntrinsicSpec("T", _FLOAT, Vector.cos),
    "cosh": IntrinsicSpec("T", _FLOAT, f.cosh),
    "countbits": IntrinsicSpec("T", OperandDomain.UINT, f.count_bits),
    "cross": IntrinsicSpec("33", _FLOAT, f.cross),
    "D3DCOLORtoUBYTE4": IntrinsicSpec(
        "4", _FLOAT, lambda color: (color.swizzle(2, 1, 0, 3) * 255.001953).convert_to(Type.INT)
    ),
    **dict.fromkeys(("ddx", "ddx_coarse", "ddx_fine"), IntrinsicSpec("T", _FLOAT, Vector.ddx)),
    **dict.fromkeys(("ddy", "ddy_coarse", "ddy_fine"), IntrinsicSpec("T", _FLOAT, Vector.ddy)),
    "degrees": IntrinsicSpec("T", _FLOAT, lambda x: x * math.degrees(1)),
    "determinant": IntrinsicSpec("M", _FLOAT, f.determinant),
    "distance": IntrinsicSpec("VV", _FLOAT, lambda a, b: f.length(a - b)),
    "dot": IntrinsicSpec("VV", _NUMBER, f.dot),
    "dst": IntrinsicSpec("44", _NUMBER, lambda a, b: a.coerce_term(1).append_components(a[1] * b[1], a[2], b[3])),
    "EvaluateAttributeCentroid": IntrinsicSpec("T", _ANY, lambda x: x),  # a pixel has one sample, at its center
    "exp": IntrinsicSpec("T", _FLOAT, f.exp),
    "exp2": IntrinsicSpec("T", _FLOAT, Vector.exp2),
    "f16tof32": IntrinsicSpec("T", OperandDomain.UINT, f.convert_half_to_float),
    "f32tof16": IntrinsicSpec("T", OperandDomain.SINGLE, f.convert_float_to_half),
    "faceforward": IntrinsicSpec(
        "VVV", _FLOAT, lambda normal, incident, true: normal.select_where(f.dot(incident, true) < 0, -normal)
    ),
    "firstbithigh": IntrinsicSpec("T", OperandDomain.INTEGER, f.find_first_bit_high),
    "firstbitlow": IntrinsicSpec("T", OperandDomain.INTEGER, f.find_first_bit_low),
    "floor": IntrinsicSpec("T", _FLOAT, Vector.floor),
    "fmod": IntrinsicSpec("TT", _FLOAT, f.fmod),
    "frac": IntrinsicSpec("T", _FLOAT, lambda x: x - x.floor()),
    "frexp": IntrinsicSpec("To", _FLOAT, f.frexp),
    "fwidth": IntrinsicSpec("T", _FLOAT, lambda x: abs(x.ddx()) + abs(x.ddy())),
    "isfinite": IntrinsicSpec("T", _FLOAT, lambda x: f.compare_to_infinity(x) < 0),
    "isinf": IntrinsicSpec("T", _FLOAT, lambda x: f.compare_to_infinity(x).equals(0)),
    "isnan": IntrinsicSpec("T", _FLOAT, lambda x: f.compare_to_infinity(x) > 0),
    "ldexp": IntrinsicSpec("TT", _FLOAT, lambda x, exponent: x * exponent.exp2()),
    "length": IntrinsicSpec("V", _FLOAT, f.length),
    "lerp": IntrinsicSpec("TTT", _FLOAT, f.lerp),
    "lit": IntrinsicSpec("111", _FLOAT, f.lit),
    "log": IntrinsicSpec("T", _FLOAT, lambda x: x.log2() * math.log(2)),
    "log10": IntrinsicSpec("T", _FLOAT, lambda x: x.log2() * math.log10(2)),
    "log2": IntrinsicSpec("T", _FLOAT, Vector.log2),
    "mad": IntrinsicSpec("TTT", _NUMBER, lambda a, b, c: a * b + c),
    "max": IntrinsicSpec("TT", _NUMBER, Vector.max),
    "min": IntrinsicSpec("TT", _NUMBER, Vector.min),
    "modf": IntrinsicSpec("To", _FLOAT, lambda x: (x - f.trunc(x), f.trunc(x))),
    "msad4": IntrinsicSpec("124", OperandDomain.UINT, f.msad4),
    "normalize": IntrinsicSpec("V", _FLOAT, lambda x: x * (1 / f.length(x))),
    "pow": IntrinsicSpec("TT", _FLOAT, f.pow),
    "radians": IntrinsicSpec("T", _FLOAT, lambda x: x * math.radians(1)),
    "rcp": IntrinsicSpec("T", _FLOAT, lambda x: 1 / x),
    "reflect": IntrinsicSpec("VV", _FLOAT, lambda incident, normal: incident - 2 * f.dot(incident, normal) * normal),
    "refract": IntrinsicSpec("VV1", _FLOAT, f.refract),
    "reversebits": IntrinsicSpec("T", OperandDomain.UINT, f.reverse_bits),
    "round": IntrinsicSpec("T", _FLOAT, Vector.round),
    "rsqrt": IntrinsicSpec("T", _FLOAT, lambda x: 1 / x.sqrt()),
    "saturate": IntrinsicSpec("T", _FLOAT, f.saturate),
    "sign": IntrinsicSpec("T", _NUMBER, f.sign),
    "sin": IntrinsicSpec("T", _FLOAT, Vector.sin),
    "sincos": IntrinsicSpec("Too", _FLOAT, lambda x: (None, x.sin(), x.cos())),
    "sinh": IntrinsicSpec("T", _FLOAT, f.sinh),
    "smoothstep": IntrinsicSpec("TTT", _FLOAT, f.smoothstep),
    "sqrt": IntrinsicSpec("T", _FLOAT, Vector.sqrt),
    "step": IntrinsicSpec("TT", _FLOAT, lambda edge, x: (x >= edge).convert_to(Type.FLOAT)),
    "tan": IntrinsicSpec("T", _FLOAT, lambda x: x.sin() / x.cos()),
    "tanh": IntrinsicSpec("T", _FLOAT, f.tanh),
    "trunc": IntrinsicSpec("T", _FLOAT, f.trunc),
}


def check_argument_count(token: Token, arguments: list[Operand], *counts: int) -> None:
    if len(arguments) not in counts:
        expected = " or ".join(map(str, counts))
        raise create_error(
            token, f"'{token.text}' accepts {expected} argument{'s' * (counts != (1,))}, not {len(arguments)}"
        )


class _Overload(NamedTuple):
    """An intrinsic's types for given argument types. A result with `common_size` scalars has the shape of `result`."""

    parameters: list[types.Numeric]  # of the inputs, which precede the outputs
    result: types.Numeric
    common_size: int | None


_overloads: dict[tuple[object, ...], _Overload] = {}  # by name and numeric argument types


def _resolve_overload(token: Token, arguments: list[Operand]) -> _Overload:
    letters, domain, _ = INTRINSIC_SPECS[token.text]
    check_argument_count(token, arguments, len(letters))
    inputs = [(letter, argument) for letter, argument in zip(letters, arguments, strict=True) if letter != "o"]
    common = get_common_type([argument for letter, argument in inputs if letter.isalpha()] or arguments[:1], token)
    base, shape = common.base, common.shape
    for letter, argument in inputs:
        if letter.isdigit():
            base = get_common_scalar_type(base, require_numeric_type(argument, token).base)
    if letters[0] == "V" and common.size > max(shape, default=1):
        raise create_error(token, f"'{token.text}' requires a vector, not '{common}'")
    if letters[0] == "M":
        if len(shape) == 1:
            raise create_error(token, f"'{token.text}' requires a matrix, not '{common}'")
        shape = (min(shape, default=1),) * 2
    base = domain.promote_type(base, token)
    result = get_numeric_type(base, shape)
    parameters = [types.get_vector_type(base, int(letter)) if letter.isdigit() else result for letter, _ in inputs]
    return _Overload(parameters, result, common.size if letters[0] in "TV" else None)


def _lower_intrinsic(context: LoweringContext, token: Token, arguments: list[Operand]) -> CallResults:
    key = token.text, *[argument.type for argument in arguments]
    overload = _overloads.get(key) or _overloads.setdefault(key, _resolve_overload(token, arguments))
    pairs, base = zip(arguments, overload.parameters, strict=False), overload.result.base
    vectors = [context.convert_to_vector(argument, type_, token) for argument, type_ in pairs]
    results = INTRINSIC_SPECS[token.text].compute(*vectors)

    def create_result(result: Vector | None) -> Operand:
        if result is None:
            return VOID_OPERAND
        length = len(result.values)
        type_ = overload.result if length == overload.common_size else types.get_vector_type(base, length)
        return create_result_operand(result, type_)

    return tuple(map(create_result, results)) if isinstance(results, tuple) else (create_result(results),)


def _lower_mul(context: LoweringContext, token: Token, arguments: list[Operand]) -> CallResults:
    """Lowers a call to the `mul` intrinsic, and returns the matrix product of its two `arguments`.

    A left vector is a row and a right vector is a column. Unequal inner dimensions are truncated to the smaller one.
    """
    check_argument_count(token, arguments, 2)
    left, right = (require_numeric_type(argument, token) for argument in arguments)
    if not left.shape or not right.shape:
        return (lower_binary(context, "*", token, *arguments),)
    base = OperandDomain.NUMBER.promote_type(get_common_scalar_type(left.base, right.base), token)
    a, b = (
        context.convert_to_vector(x, get_numeric_type(base, type_.shape), token)
        for x, type_ in zip(arguments, (left, right), strict=True)
    )
    (rows, width), (height, columns) = (1, *left.shape)[-2:], (*right.shape, 1)[:2]
    inner = min(width, height)
    products = [
        f.dot(a[row * width : row * width + inner], b[column : inner * columns : columns]).values[0]
        for row in range(rows)
        for column in range(columns)
    ]
    return (Operand(get_numeric_type(base, left.shape[:-1] + right.shape[1:]), products),)


def _lower_transpose(context: LoweringContext, token: Token, arguments: list[Operand]) -> CallResults:
    check_argument_count(token, arguments, 1)
    type_, scalars = require_numeric_type(arguments[0], token), arguments[0].scalars
    if len(type_.shape) == 1:
        raise create_error(token, f"'transpose' requires a matrix, not '{type_}'")
    transposed = [scalar for column in range(type_.columns) for scalar in scalars[column :: type_.columns]]
    return (Operand(get_numeric_type(type_.base, type_.shape[::-1]), transposed),)


Intrinsic = Callable[[LoweringContext, Token, list[Operand]], CallResults]
INTRINSICS: dict[str, Intrinsic] = {
    **dict.fromkeys(INTRINSIC_SPECS, _lower_intrinsic),
    "mul": _lower_mul,
    "transpose": _lower_transpose,
}

_UNSUPPORTED_BY_FEATURE = {
    "the intrinsics that process tessellation factors": "ProcessIsolineTessFactors "
    + " ".join(
        f"Process{kind}TessFactors{mode}" for kind in ("Tri", "Quad", "2DQuad") for mode in ("Avg", "Min", "Max")
    ),
    "doubles": "asdouble fma",
    "multisampled targets": "EvaluateAttributeAtSample EvaluateAttributeSnapped GetRenderTargetSampleCount "
    "GetRenderTargetSamplePosition",
    "debugging intrinsics": "abort errorf printf",
}
UNSUPPORTED_INTRINSICS = {name: feature for feature, names in _UNSUPPORTED_BY_FEATURE.items() for name in names.split()}
