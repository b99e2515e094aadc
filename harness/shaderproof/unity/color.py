"""Parses colors, and converts between Unity's gamma and linear color spaces."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from shaderproof.diagnostics import ShaderproofError
from shaderproof.frontend.shaderlab.model import Vector
from shaderproof.unity.geometry import Array, round_to_float32

HEX_COLOR = "#([0-9a-fA-F]{2}){3,4}"


def reject_byte_color(color: object) -> None:
    """Raises ShaderproofError if `color` is a tuple of integers whose maximum is from 101 to 255.

    HDR channels may exceed 1, but such values indicate that the color was written in the range 0 to 255.
    """
    if isinstance(color, tuple) and 100 < max(color) <= 255 and all(channel % 1 == 0 for channel in color):
        raise ShaderproofError(f'colors range from 0 to 1; for these bytes, write "#{bytes(map(int, color)).hex()}"')


def parse_color(color: str | Sequence[float]) -> Vector:
    """Returns `color` ("#rrggbb", "#rrggbbaa" or a sequence of channels) as RGBA. Alpha defaults to 1."""
    channels = [byte / 255 for byte in bytes.fromhex(color[1:])] if isinstance(color, str) else color
    red, green, blue, alpha = [*channels, 1.0][:4]
    return red, green, blue, alpha


def convert_to_linear(values: ArrayLike) -> Array:
    """Decodes `values` with the sRGB transfer function, which Unity extends with a power of 2.2 from 1 upward."""
    gamma = np.asarray(values, np.float64)
    base = gamma.clip(0, 1e17)
    curve = np.where(gamma < 1, ((base + 0.055) / 1.055) ** 2.4, base**2.2)
    return round_to_float32(np.where(gamma <= 0.04045, gamma.clip(-1e38) / 12.92, curve))


def convert_to_gamma(values: ArrayLike) -> Array:
    """Encodes `values` with the inverse of `convert_to_linear`. Negative values become 0."""
    array = np.asarray(values, np.float64)
    linear = np.maximum(array, 0)
    curve = np.where(linear < 1, 1.055 * linear ** (1 / 2.4) - 0.055, linear ** (1 / 2.2))
    return round_to_float32(np.where(linear <= 0.0031308, linear * 12.92, curve))


@lru_cache(1024)
def convert_color(color: str | tuple[float, ...], linear: bool) -> Vector:
    """Returns the gamma-space `color` as RGBA, in linear space if `linear` is set. Alpha is never converted."""
    *rgb, alpha = parse_color(color)
    red, green, blue = convert_to_linear(rgb).tolist() if linear else rgb
    return red, green, blue, alpha
