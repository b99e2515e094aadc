"""Converts between stored texels and floating-point channels."""

from __future__ import annotations

import math
from collections.abc import Sequence

from shaderproof.backends.cpu import srgb
from shaderproof.backends.cpu.operations import canonicalize_nan
from shaderproof.frame import UNORM8_FORMATS, TextureFormat
from shaderproof.jit import F32, I32, U32, Type, Value, select, vector_math

_MAX_HALF = 65504.0
_INTEGER_BIAS = 2.0**23  # adding this rounds a byte's value, whose bits then have only 0x4B000000 above them


def _decode_unorm8(word: Value, format_: TextureFormat) -> list[Value]:
    *color, alpha = (I32((word >> shift) & 255) for shift in (0, 8, 16, 24))
    if format_ is TextureFormat.SRGB8:
        linear = srgb.get_decoding_table()
        return [*(linear[byte] for byte in color), F32(alpha) * (1 / 255)]
    return [F32(byte) * (1 / 255) for byte in (*color, alpha)]


def _encode_unorm8(channels: Sequence[Value], format_: TextureFormat, *, is_clamped: bool) -> Value:
    """Clamps and rounds `channels`, and packs them into one word. NaN becomes 0."""
    word = U32(0)
    for index, channel in enumerate(channels):
        if format_ is TextureFormat.SRGB8 and index < 3:
            byte = U32(srgb.encode_channel(channel))
        else:
            byte = ((channel if is_clamped else vector_math.clamp(channel, 0, 1)) * 255 + _INTEGER_BIAS).view(U32)
            byte = byte if index else byte & 255  # the shift removes the bias of the other channels
        word += byte << (8 * index)
    return word


def _encode_half(channel: Value) -> Value:
    """Rounds `channel` to half precision. As in Direct3D, a finite value does not overflow to infinity."""
    clamped = vector_math.minimum(_MAX_HALF, vector_math.maximum(-_MAX_HALF, channel))  # this order preserves NaN
    return vector_math.round_to_half(select(abs(channel) < math.inf, clamped, channel))


def get_word_layout(format_: TextureFormat) -> tuple[Type, int]:
    """Returns the type and the number of the words that a color render target of `format_` stores for a sample."""
    return (U32, 1) if format_ in UNORM8_FORMATS else (F32, 4)


def decode_color(words: Sequence[Value], format_: TextureFormat) -> list[Value]:
    """Returns the linear channels of the `words` of a render target of `format_`."""
    return _decode_unorm8(words[0], format_) if format_ in UNORM8_FORMATS else list(words)


def encode_color(channels: Sequence[Value], format_: TextureFormat, *, is_clamped: bool = False) -> list[Value]:
    """Returns the words that a render target of `format_` stores for `channels`.

    With `is_clamped`, the channels of an 8-bit format must be from 0 to 1, apart from rounding errors.
    """
    if format_ in UNORM8_FORMATS:
        return [_encode_unorm8(channels, format_, is_clamped=is_clamped)]
    return [
        canonicalize_nan(_encode_half(channel) if format_ is TextureFormat.RGBA16F else channel) for channel in channels
    ]
