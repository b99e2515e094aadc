"""Generates the tileable test patterns that a case selects with `builtin:NAME`. Row 0 is the top row."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from shaderproof.unity.geometry import Array, normalize
from shaderproof.util.disk_cache import CacheEntry

SIZE = 256
CELL_SIZE = 32


def _get_texel_coordinates() -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Returns the x and y coordinate of each texel, with the origin at the bottom left."""
    x, y = np.meshgrid(np.arange(SIZE), np.arange(SIZE)[::-1])
    return x, y


def _generate_uv_grid() -> Array:
    """Returns the UV test pattern: a grid whose red channel increases with u and green channel with v.

    The blue channel alternates between cells, and a white dot marks each cell's origin.
    """
    x, y = _get_texel_coordinates()
    column, row, last = x // CELL_SIZE, y // CELL_SIZE, SIZE // CELL_SIZE - 1
    color = 0.15 + 0.8 * np.stack([column / last, row / last, (column + row) % 2 * 0.8], axis=-1)
    color[(x % CELL_SIZE // 6 == 1) & (y % CELL_SIZE // 6 == 1)] = 1.0
    color[((x + 1) % CELL_SIZE < 2) | ((y + 1) % CELL_SIZE < 2)] = 0.08
    return color


def _generate_checker() -> Array:
    x, y = _get_texel_coordinates()
    return np.stack([(x // CELL_SIZE + y // CELL_SIZE) % 2 * 1.0] * 3, axis=-1)


def _generate_noise() -> Array:
    """Returns four octaves of value noise, independent in each of the four channels."""
    total = np.zeros((SIZE, SIZE, 4))
    for cell_count, weight in ((4, 8), (8, 4), (16, 2), (32, 1)):
        bits = np.arange(cell_count * cell_count * 4, dtype=np.uint32) + np.uint32(cell_count << 16)
        for multiplier in (0x7FEB352D, 0x846CA68B, 0x9E3779B1):
            bits = (bits ^ bits >> 15) * np.uint32(multiplier)
        octave = (bits >> 8).reshape(cell_count, cell_count, 4) / 2**24
        cell, remainder = np.divmod(np.arange(SIZE), SIZE // cell_count)
        fraction = remainder[:, np.newaxis, np.newaxis] * cell_count / SIZE
        blend = fraction * fraction * (3 - 2 * fraction)
        for _ in range(2):
            octave = (octave[cell] * (1 - blend) + octave[(cell + 1) % cell_count] * blend).swapaxes(0, 1)
        total += weight * octave
    return (total / 15 - 0.5) * 1.6 + 0.5


def _generate_normal_map() -> Array:
    """Returns a tangent-space normal map with a round bump in each cell."""
    x, y = ((texel % CELL_SIZE + 0.5) / (CELL_SIZE / 2) - 1 for texel in _get_texel_coordinates())
    slope = 2.5 * np.maximum(1 - (x * x + y * y) / 0.8, 0)
    normals: Array = normalize(np.stack([x * slope, y * slope, np.ones_like(x)], axis=-1))
    return normals / 2 + 0.5


PATTERNS: dict[str, Callable[[], Array]] = {
    "uv-grid": _generate_uv_grid,
    "checker": _generate_checker,
    "noise": _generate_noise,
    "normal": _generate_normal_map,
}


def generate_pattern(name: str) -> NDArray[np.uint8]:
    return CacheEntry(f"pattern {name}").get_or_create_object(lambda: _encode_color(PATTERNS[name]()))


def _encode_color(color: Array) -> NDArray[np.uint8]:
    image = np.full((SIZE, SIZE, 4), 255, np.uint8)
    image[..., : color.shape[-1]] = np.rint(color.clip(0, 1) * 255)
    return image
