"""Math functions for traced code, with identical results on every processor.

Only addition, multiplication, division and square root use hardware instructions, as IEEE 754 specifies their results.
The transcendental functions accept F32, and are minimax polynomials accurate to about 2^-22.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from shaderproof.jit.function import get_current_function
from shaderproof.jit.machine import get_processor
from shaderproof.jit.outlining import outline_if_interpreted
from shaderproof.jit.values import (
    BOOL,
    F16,
    F32,
    I32,
    U32,
    Operand,
    Value,
    call_intrinsic,
    call_mangled_intrinsic,
    emit_value,
    select,
    unify_operands,
)

_ROUNDING_BIAS = 1.5 * 2**23  # adding this rounds a float to an integer, stored in the low mantissa bits
_PI_PARTS = (3.140625, 9.67502593994140625e-4, 1.509957990978376432e-7)  # products of the first two parts are exact
_SINE = (-0.166666597, 0.00833306462, -0.000198094393, 2.60539969e-06)  # (sin r - r) / r^3, in r^2
_EXP2 = (1.0, 0.693151295, 0.240164444, 0.0557999127, 0.00901702978, 0.00186713017)  # from 0 to 1
_LOG2 = (2.88539004, 0.961798847, 0.576713681, 0.431753546)  # log2((1 + t) / (1 - t)) / t, in t^2


def _select_extremum(a: Value, b: Value, comparison: str) -> Value:
    """Returns `a` where the LLVM `comparison` of `a` and `b` is true, and `b` elsewhere, with one instruction."""
    mask = f"{BOOL.with_lanes(a.type.lanes).name} {{name}}.is_first"
    return emit_value(a.type, f"{{name}}.is_first = {comparison} {{0}}, {{1.text}}\nselect {mask}, {{0}}, {{1}}", a, b)


def minimum(a: Operand, b: Operand) -> Value:
    """Returns the smaller of `a` and `b`, or `b` if either is NaN."""
    a, b = unify_operands(a, b)
    return _select_extremum(a, b, {"f": "fcmp olt", "i": "icmp slt", "u": "icmp ult"}[a.type.kind])


def maximum(a: Operand, b: Operand) -> Value:
    """Returns the larger of `a` and `b`, or `b` if either is NaN."""
    a, b = unify_operands(a, b)
    if b.number == 0 and b.type.kind == "f" and not get_current_function().is_interpreted:
        # LLVM would emit a comparison and an AND for a visible 0.
        b = call_intrinsic("arithmetic.fence", b)
    return _select_extremum(a, b, {"f": "fcmp ogt", "i": "icmp sgt", "u": "icmp ugt"}[a.type.kind])


def clamp(x: Value, low: Operand, high: Operand) -> Value:
    """Clamps `x` to the range from `low` to `high`. Returns `low` for NaN."""
    return minimum(maximum(x, low), high)


def is_nan(x: Value) -> Value:
    unordered: Value = x != x
    return unordered


@outline_if_interpreted
def lerp(a: Value, b: Value, weight: Value) -> Value:
    return a + (b - a) * weight


def sqrt(x: Value) -> Value:
    return call_intrinsic("sqrt", x)


def _has_round_instruction() -> bool:
    """Returns whether the processor has vector rounding. Before SSE4.1, LLVM would call libm for each lane."""
    return get_processor().has_feature("sse4.1") or not get_processor().triple.startswith("x86")


def round_even(x: Value) -> Value:
    if _has_round_instruction():
        return call_intrinsic("roundeven", x)
    integer_threshold = 2.0 ** (23 if x.type.bits == 32 else 52)
    return select(
        abs(x) < integer_threshold, call_intrinsic("copysign", abs(x) + integer_threshold - integer_threshold, x), x
    )


def floor(x: Value) -> Value:
    if _has_round_instruction():
        return call_intrinsic("floor", x)
    nearest = round_even(x)
    return select(nearest > x, nearest - 1, nearest)


def permute_table(vectors: Sequence[Value], index: Value) -> Value:
    """Returns the element at each of the 16 lanes of `index` from a table of 64 32-bit elements.

    The table is the concatenation of the four `vectors`. `has_avx512()` must be true.
    """
    low, high = (
        call_mangled_intrinsic(
            "llvm.x86.avx512.vpermi2var.d.512", vectors[0].type, [vectors[offset], index, vectors[offset + 1]]
        )
        for offset in (0, 2)
    )
    return select(index < 32, low, high)


def evaluate_polynomial(x: Value, coefficients: Sequence[float]) -> Value:
    """Evaluates a polynomial at `x` by Horner's method. `coefficients` starts with the constant term."""
    total = x * coefficients[-1]
    for coefficient in coefficients[-2:0:-1]:
        total = (total + coefficient) * x
    return total + coefficients[0]


def _evaluate_reduced_sine(x: Value, half_turns: Value, parity: Value) -> Value:
    """Returns sin(x - half_turns * pi), negated where the lowest bit of `parity` is set."""
    for part in _PI_PARTS:
        x = x - half_turns * part
    square = x * x
    # `minimum` and `maximum` return their second argument for NaN, so this argument order preserves NaN.
    sine = minimum(1, maximum(-1, x + x * square * evaluate_polynomial(square, _SINE)))
    return (sine.view(I32) ^ (parity.view(I32) << 31)).view(F32)


@outline_if_interpreted
def sin(x: Value) -> Value:
    rounded = x * (1 / math.pi) + _ROUNDING_BIAS
    return _evaluate_reduced_sine(x, rounded - _ROUNDING_BIAS, rounded)


@outline_if_interpreted
def cos(x: Value) -> Value:
    rounded = x * (1 / math.pi) + 0.5 + _ROUNDING_BIAS
    return _evaluate_reduced_sine(x, rounded - _ROUNDING_BIAS - 0.5, rounded)


@outline_if_interpreted
def exp2(x: Value) -> Value:
    """Returns 2 to the power `x`, flushing subnormal results to 0."""
    return exp2_in_range(minimum(128, maximum(-127, x)))


def exp2_in_range(x: Value) -> Value:
    """Returns 2 to the power `x`, which must be from -127 to 128."""
    integer_part = floor(x)
    return evaluate_polynomial(x - integer_part, _EXP2) * (
        (integer_part + (_ROUNDING_BIAS + 127)).view(I32) << 23
    ).view(F32)


@outline_if_interpreted
def log2(x: Value) -> Value:
    """Returns the base-2 logarithm of `x`, treating subnormal inputs as 0."""
    special = select(abs(x) < 2.0**-126, -math.inf, select(x > 0, x, math.nan))
    is_normal = x.view(U32) - 0x00800000 < 0x7F000000
    return select(is_normal, log2_of_normal(x), special)


def log2_of_normal(x: Value) -> Value:
    """Returns the base-2 logarithm of `x`, which must be a positive normal number."""
    bits = x.view(I32)
    exponent = (bits - F32(math.sqrt(0.5)).view(I32)) >> 23
    mantissa = (bits - (exponent << 23)).view(F32)
    t = (mantissa - 1) / (mantissa + 1)
    return F32(exponent) + t * evaluate_polynomial(t * t, _LOG2)


def round_to_half(x: Value) -> Value:
    """Rounds `x` to the nearest half-precision value and returns it as F32."""
    if get_processor().has_feature("f16c"):
        return F32(F16(x))
    magnitude = abs(x)
    bits = magnitude.view(U32)
    normal = ((bits + 0xFFF + ((bits >> 13) & 1)) & ~0x1FFF).view(F32)
    rounded = select(magnitude < 2.0**-14, magnitude + 0.5 - 0.5, select(magnitude >= 65520.0, math.inf, normal))
    return select(is_nan(x), x, call_intrinsic("copysign", rounded, x))
