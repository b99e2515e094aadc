"""Converts between linear values and the bytes of sRGB color channels."""

from __future__ import annotations

from functools import cache

import numpy as np

from shaderproof.jit import (
    F32,
    I32,
    LocalVariable,
    Pointer,
    Value,
    call_outlined_function,
    create_constant_table,
    has_avx512,
    select,
    trace_if,
    vector_math,
)

_MIN_TABLE_VALUE = 2.0**-13  # encodes as 0
_BUCKET_BITS = 16  # a bucket of this many low mantissa bits contains at most one threshold between two bytes
_FRACTION_BITS = _BUCKET_BITS + 1
_MAX_THRESHOLD_ERROR = 16  # in floats, between the exact curve and `evaluate_curve`


def _decode_value(encoded: float) -> float:
    return encoded / 12.92 if encoded <= 0.04045 else ((encoded + 0.055) / 1.055) ** 2.4


def get_decoding_table() -> Pointer:
    """Returns the linear value of each byte of a color channel, followed by that of each byte of alpha."""
    alpha = np.arange(256, dtype=np.float32) * np.float32(1 / 255)
    return create_constant_table(F32, [_decode_value(byte / 255) for byte in range(256)] + alpha.tolist())


def evaluate_curve(linear: Value) -> Value:
    """Returns the sRGB byte of `linear`, which is from 0 to 1, as an F32."""
    curve = 1.055 * vector_math.exp2_in_range(vector_math.log2_of_normal(linear) * (1 / 2.4)) - 0.055
    return vector_math.round_even(select(linear <= 0.0031308, linear * 12.92, curve) * 255)


def encode_channel(channel: Value) -> Value:
    """Clamps the linear `channel` and returns its sRGB byte as an I32. NaN becomes 0.

    Without AVX-512, a table is twice as fast as the curve, which then decides only the values next to a threshold.
    """
    linear = vector_math.clamp(channel, _MIN_TABLE_VALUE, 1)
    if has_avx512():
        return I32(evaluate_curve(linear))
    bits = linear.view(I32)
    first_bucket, entries = _create_encoding_table()
    table = create_constant_table(I32, entries) + -first_bucket
    position = table[bits >> _BUCKET_BITS] + (bits & ((1 << _BUCKET_BITS) - 1))
    byte = LocalVariable(I32(position >> _FRACTION_BITS))
    with trace_if(((position & ((1 << _FRACTION_BITS) - 1)) <= 2 * _MAX_THRESHOLD_ERROR).any()):
        byte.value = I32(call_outlined_function(evaluate_curve, linear))
    return byte.value


@cache
def _create_encoding_table() -> tuple[int, list[int]]:
    """Returns the index of the first bucket, and each bucket's byte in fixed point.

    Adding a value's offset in its bucket carries into the byte `_MAX_THRESHOLD_ERROR` floats before a threshold.
    """
    thresholds = np.array([*(_decode_value((byte + 0.5) / 255) for byte in range(255)), 2], np.float32)
    carries = thresholds.view(np.int32) - _MAX_THRESHOLD_ERROR
    first_bucket, last_bucket = np.array([_MIN_TABLE_VALUE, 1], np.float32).view(np.int32) >> _BUCKET_BITS
    starts = np.arange(first_bucket, last_bucket + 1) << _BUCKET_BITS
    lower_bytes = np.searchsorted(carries, starts - 2 * _MAX_THRESHOLD_ERROR)
    distances = np.minimum(carries[lower_bytes] - starts, 1 << _BUCKET_BITS)
    entries = ((lower_bytes + 1) << _FRACTION_BITS) - distances
    return int(first_bucket), entries.tolist()
