"""Applies the loss of BC1, BC3, BC4 and BC5 block compression to a texture, by encoding and decoding each block.

Unity's images show the errors of Intel's ISPC Texture Compressor, so the encoder makes the same choices, including
those that increase the error. It uses only exactly rounded operations, so its output is the same on every processor.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shaderproof.jit import (
    F32,
    I32,
    Pointer,
    PointerTo,
    Tier,
    Value,
    concatenate_vectors,
    define_routine,
    iterate_range,
    reduce_lanes,
    select,
    vector_math,
)
from shaderproof.unity.importers.chunks import split_rows
from shaderproof.unity.importers.textures.storage import BLOCK_SIZE, BlockEncoding

type _Color = list[Value]  # red, green and blue; each is a scalar, or a vector of a block's texels

_TEXEL_COUNT = BLOCK_SIZE**2
_ENDPOINT_BIT_COUNTS = (5, 6, 5)
_LAST_COLOR_INDEX, _LAST_SCALAR_INDEX = 3, 7
_POWER_ITERATION_COUNT = 4
_MIN_VARIANCE = 0.001  # gives a uniform block the gray axis


def apply_block_compression(level: NDArray[Any], encoding: BlockEncoding) -> NDArray[Any]:
    """Returns the texels that a GPU decodes after the mip level `level` is compressed with `encoding`.

    `level` has RGBA bytes in the shape (layer count, height, width, 4), and may be overwritten.
    """
    _, height, width, _ = level.shape
    if height % BLOCK_SIZE or width % BLOCK_SIZE:
        padded = np.pad(level, ((0, 0), (0, -height % BLOCK_SIZE), (0, -width % BLOCK_SIZE), (0, 0)), "wrap")
        return apply_block_compression(padded, encoding)[:, :height, :width].copy()
    block_rows = np.require(level, requirements=("C", "W")).reshape(-1, BLOCK_SIZE * width, 4)
    compress_rows = _compress_block_rows(encoding=encoding)
    for rows in split_rows(*block_rows.shape[:2]):
        compress_rows(block_rows[rows], width, rows.stop - rows.start)
    return block_rows.reshape(level.shape)


@define_routine(PointerTo(I32), I32, I32, first_tier=Tier.OPTIMIZED)
def _compress_block_rows(texels: Pointer, width: Value, row_count: Value, *, encoding: BlockEncoding) -> None:
    """Overwrites `row_count` rows of blocks, each `width` texels wide, with their decoded `encoding`."""
    with iterate_range(0, row_count) as block_row, iterate_range(0, width, BLOCK_SIZE) as x:
        rows = [texels + ((block_row * BLOCK_SIZE + y) * width + x) for y in range(BLOCK_SIZE)]
        block = concatenate_vectors([row.load_vector(BLOCK_SIZE) for row in rows])
        channels = [(block >> 8 * index) & 255 for index in range(4)]
        if encoding == "color":
            channels = [*_compress_colors(channels[:3]), _compress_scalars(channels[3])]
        else:
            channels[:2] = map(_compress_scalars, channels[:2])
        block = reduce(add, (channel << 8 * index for index, channel in enumerate(channels)))
        for y, row in enumerate(rows):
            row[0] = block.shuffle_lanes(range(y * BLOCK_SIZE, (y + 1) * BLOCK_SIZE))


def _compress_scalars(values: Value) -> Value:
    """Returns the nearest of eight evenly spaced levels between the minimum and the maximum of `values`."""
    low, high = reduce_lanes("smin", values), reduce_lanes("smax", values)
    scale = _LAST_SCALAR_INDEX / F32(vector_math.maximum(high - low, 1))
    return _interpolate_endpoints(low, high, I32(F32(values - low) * scale + 0.5), _LAST_SCALAR_INDEX)


def _compress_colors(colors: _Color) -> _Color:
    """Returns the nearest of four evenly spaced colors on a line that is fitted to `colors`."""
    means = [F32(reduce_lanes("add", channel)) / _TEXEL_COUNT for channel in colors]
    initial_indices = _select_indices(colors, *_find_extreme_endpoints(colors, means))
    first, second = _fit_endpoints(colors, means, initial_indices)
    indices = _select_indices(colors, first, second)
    return [_interpolate_endpoints(a, b, indices, _LAST_COLOR_INDEX) for a, b in zip(first, second, strict=True)]


def _interpolate_endpoints(first: Value, second: Value, indices: Value, last_index: int) -> Value:
    return (first * (last_index - indices) + second * indices + last_index // 2) // last_index


def _compute_dot_product(a: Iterable[Value], b: Iterable[Value]) -> Value:
    product: Value = reduce(add, (x * y for x, y in zip(a, b, strict=True)))
    return product


def _compute_principal_axis(colors: _Color, means: _Color) -> _Color:
    """Returns the unit direction of the greatest variance of `colors`, or zero if power iteration does not find it."""
    covariance = [
        [
            F32(reduce_lanes("add", colors[row] * colors[column]))
            - means[row] * means[column] * _TEXEL_COUNT
            + (_MIN_VARIANCE if row == column else 0)
            for column in range(3)
        ]
        for row in range(3)
    ]
    axis = [F32(1)] * 3
    for _ in range(_POWER_ITERATION_COUNT // 2):
        for _ in range(2):  # more iterations without normalization would overflow
            axis = [_compute_dot_product(row, axis) for row in covariance]
        scale = 1 / vector_math.sqrt(vector_math.maximum(_compute_dot_product(axis, axis), 1e-30))
        axis = [component * scale for component in axis]
    return axis


def _find_extreme_endpoints(colors: _Color, means: _Color) -> list[_Color]:
    """Returns the endpoints that enclose the projections of `colors` onto their principal axis."""
    axis = _compute_principal_axis(colors, means)
    offsets = _compute_dot_product((F32(channel) - mean for channel, mean in zip(colors, means, strict=True)), axis)
    low, high = reduce_lanes("fmin", offsets), reduce_lanes("fmax", offsets)
    margin = select(high - low < 1, F32(0.5), 0)
    first, second = (
        _quantize_endpoint([mean + offset * component for mean, component in zip(means, axis, strict=True)])
        for offset in (low - margin, high + margin)
    )
    return _sort_endpoints(first, second)


def _fit_endpoints(colors: _Color, means: _Color, indices: Value) -> list[_Color]:
    """Returns the endpoints of the least-squares regression of `colors` on `indices`."""
    index_sum = reduce_lanes("add", indices)
    deviations = indices * _TEXEL_COUNT - index_sum
    variance = F32(vector_math.maximum(reduce_lanes("add", deviations * indices), 1))
    slopes = [F32(reduce_lanes("add", deviations * channel)) / variance for channel in colors]
    mean_index = F32(index_sum) / _TEXEL_COUNT
    first, second = (
        _quantize_endpoint([mean + slope * (index - mean_index) for mean, slope in zip(means, slopes, strict=True)])
        for index in (0, _LAST_COLOR_INDEX)
    )
    return _sort_endpoints(first, second)


def _sort_endpoints(first: _Color, second: _Color) -> list[_Color]:
    """Returns `first` and `second` in the descending order of a block, which breaks ties between two indices."""
    first_key, second_key = ((red << 16) | (green << 8) | blue for red, green, blue in (first, second))
    is_sorted = first_key >= second_key
    return [
        [select(is_sorted, a, b) for a, b in zip(*pair, strict=True)] for pair in ((first, second), (second, first))
    ]


def _quantize_endpoint(color: _Color) -> _Color:
    """Returns `color` truncated to bytes, rounded to RGB565, and expanded to bytes again."""
    endpoint = []
    for channel, bit_count in zip(color, _ENDPOINT_BIT_COUNTS, strict=True):
        field = (I32(vector_math.clamp(channel, 0, 255)) * (2**bit_count - 1) + 127) // 255
        endpoint.append((field << (8 - bit_count)) | (field >> (2 * bit_count - 8)))
    return endpoint


def _select_indices(colors: _Color, first: _Color, second: _Color) -> Value:
    """Returns the index of the color between the endpoints `first` and `second` that is nearest to each of `colors`."""
    direction = [b - a for a, b in zip(first, second, strict=True)]
    squared_length = F32(vector_math.maximum(_compute_dot_product(direction, direction), 1))
    projections = _compute_dot_product(colors, direction) - _compute_dot_product(first, direction)
    positions = F32(projections * _LAST_COLOR_INDEX) / squared_length
    return I32(vector_math.clamp(positions + 0.5, 0, _LAST_COLOR_INDEX))
