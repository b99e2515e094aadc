"""Loads and interpolates the texels of a texture sample."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from shaderproof.backends.cpu import srgb
from shaderproof.backends.cpu.records import FLOATS, INTS, LANE_INDICES, LANES
from shaderproof.frame import TextureFormat
from shaderproof.jit import (
    F32,
    I32,
    U8,
    U32,
    U64,
    LocalVariable,
    Pointer,
    Value,
    concatenate_vectors,
    create_vector,
    has_avx512,
    has_fast_gathers,
    iterate_lanes,
    iterate_range,
    outline_if_interpreted,
    spill_vector,
    trace_block,
    trace_if,
    vector_math,
)

WINDOW_SIZE = 8
"""The number of rows, and of texels, that `load_words` may read past the end of an image."""

_WORDS = U32.with_lanes(LANES)


class Interior(NamedTuple):
    """The `lanes` whose 2x2 texels are neither clamped nor wrapped, and the first `row` and `column` in those lanes."""

    lanes: Value
    row: Value
    column: Value


class TexelSet(NamedTuple):
    """The texels of each lane: one or two along each axis."""

    layer_starts: Sequence[Value]  # in texels
    stride: Value
    rows: Sequence[Value]
    columns: Sequence[Value]
    weights: Sequence[Value] = ()  # of the second texel, for each axis that has two: columns, rows and then layers
    interior: Interior | None = None  # None if there is one row and one column


def interpolate_texels(
    texels: Pointer, format_: TextureFormat, texel_set: TexelSet, channel_mask: Value, channels: Pointer
) -> None:
    """Stores the interpolated value of at least the channels in `channel_mask` to the vectors at `channels`."""
    if format_ in (TextureFormat.RGBA16F, TextureFormat.RGBA32F):
        for index, value in enumerate(_interpolate_float_texels(texels, texel_set)):
            channels[index] = value
        return
    words, weights = load_words(texels, texel_set), texel_set.weights
    if format_ is TextureFormat.RGBA8:
        for index in range(4):
            with trace_if(channel_mask & (1 << index) != 0):
                channels[index] = _interpolate_unorm_channel(words, index, weights)
    elif format_ is TextureFormat.SRGB8:
        spilled_words = [spill_vector(word) for word in words]
        with iterate_lanes(channel_mask) as channel:
            values = [_decode_srgb_channel(word, channel) for word in spilled_words]
            channels[channel] = interpolate_values(values, weights)
    else:
        channels[0] = interpolate_values([word.view(F32) for word in words], weights)
        with trace_if(channel_mask > 1):
            for index in (1, 2, 3):
                channels[index] = FLOATS(index // 3)


def interpolate_values(values: Sequence[Value], weights: Sequence[Value]) -> Value:
    """Interpolates each consecutive pair of `values` by the first of `weights`, the results by the next, and so on."""
    for weight in weights:
        values = [vector_math.lerp(a, b, weight) for a, b in zip(values[::2], values[1::2], strict=True)]
    [value] = values
    return value


def _interpolate_unorm_channel(words: Sequence[Value], channel: int, weights: Sequence[Value]) -> Value:
    """Returns the interpolated `channel` of the RGBA8 `words`.

    A color byte is masked but not shifted. That multiplies it by a power of two, which changes no rounding.
    """
    maximum = 255 if channel == 3 else 255 << 8 * channel
    values = [F32(I32(word >> 24 if channel == 3 else word & maximum)) for word in words]
    return interpolate_values(values, weights) * (1 / maximum)


def _decode_srgb_channel(words: Pointer, channel: Value) -> Value:
    """Returns the linear value of one `channel` of the vector at `words`."""
    table = srgb.get_decoding_table() + I32(channel == 3) * 256
    if has_fast_gathers():
        return F32(table[I32((words.load_vector(LANES) >> U32(channel * 8)) & 255)])
    channel_bytes = words.cast_to(U8) + channel
    return create_vector([table[channel_bytes.load_volatile(4 * lane)] for lane in LANE_INDICES])


def _interpolate_float_texels(texels: Pointer, texel_set: TexelSet) -> list[Value]:
    """Returns the four interpolated channels of floating-point texels.

    Each texel is one load. A vector holds four whole texels, so only the interpolated result is transposed.
    """
    layer_starts, stride, rows, columns, weights, _ = texel_set
    texel_indices = [start + row * stride + column for start, row, column in product(layer_starts, rows, columns)]
    halves, taps = texels.cast_to(U64), [spill_vector(INTS(index) * 2) for index in texel_indices]
    results = []
    for first_lane in range(4):
        values = [_load_float_texels(halves, tap + first_lane) for tap in taps]
        lanes = [lane & ~3 | first_lane for lane in LANE_INDICES]
        results.append(interpolate_values(values, [weight.shuffle_lanes(lanes) for weight in weights]))
    (red_blue, green_alpha), (later_red_blue, later_green_alpha) = (
        _deinterleave_words(*pair) for pair in (results[:2], results[2:])
    )
    red, blue = _deinterleave_words(red_blue, later_red_blue)
    green, alpha = _deinterleave_words(green_alpha, later_green_alpha)
    return [red, green, blue, alpha]


@outline_if_interpreted
def _load_float_texels(halves: Pointer, indices: Pointer) -> Value:
    """Returns a vector of four whole texels, which start at every fourth of the `indices` into `halves`."""
    texels = [(halves + indices.load_volatile(lane)).cast_to(F32).load_vector(4) for lane in range(0, LANES, 4)]
    return concatenate_vectors(texels)


def _deinterleave_words(first: Value, second: Value) -> list[Value]:
    """Returns the even and the odd lanes. Each four result lanes have two of `first`, and then two of `second`."""
    even_lanes = [(lane & ~3) + (0, 2, LANES, LANES + 2)[lane % 4] for lane in LANE_INDICES]
    return [first.shuffle_lanes([lane + parity for lane in even_lanes], second) for parity in (0, 1)]


def load_words(texels: Pointer, texel_set: TexelSet) -> list[Value]:
    """Returns a vector for each one-word texel of `texel_set`."""
    return [word for start in texel_set.layer_starts for word in _load_layer_words(texels, texel_set, start)]


def _load_layer_words(texels: Pointer, texel_set: TexelSet, start: Value) -> list[Value]:
    """Returns the texels of `texel_set` in the layer at `start`, in row order."""
    _, stride, rows, columns, _, interior = texel_set
    words = [LocalVariable(_WORDS(0)) for _ in product(rows, columns)]
    with trace_block() as done:

        def return_words(values: Iterable[Value]) -> None:
            for word, value in zip(words, values, strict=True):
                word.value = value
            done.emit_jump()

        if has_avx512():
            _load_from_window(texels, texel_set, start, return_words)
        if interior is None:
            return_words([texels[start + rows[0] * stride + columns[0]]])
        else:
            with trace_if(interior.lanes.all()):
                index = interior.row * stride + interior.column
                origin, index = (texels + start, index) if start.type.lanes == 1 else (texels, start + index)
                return_words(_gather_squares(origin, index, stride))
            return_words(
                _gather_words(texels, [start + row * stride + column for row, column in product(rows, columns)])
            )
    return [word.value for word in words]


def _load_from_window(
    texels: Pointer, texel_set: TexelSet, start: Value, return_words: Callable[[Iterable[Value]], None]
) -> None:
    """Calls `return_words` with the texels of the layer at `start`, if they fit in a window that needs no gather."""
    _, stride, rows, columns, *_ = texel_set
    bottom, left = (vector_math.maximum((axis[0][0] + axis[0][LANES - 1] >> 1) - 3, 0) for axis in (rows, columns))
    row_offsets, column_offsets = [row - bottom for row in rows], [column - left for column in columns]
    extent = row_offsets[0] | row_offsets[-1] | column_offsets[0] | column_offsets[-1]
    with trace_if(((U32(extent) < WINDOW_SIZE) & (start == start[0])).all()):
        first, step = texels + (start[0] + bottom * stride[0] + left), stride[0]
        window = [
            concatenate_vectors([first.load_vector(WINDOW_SIZE, step * row) for row in (even_row, even_row + 1)])
            for even_row in (0, 2, 4, 6)
        ]
        return_words(
            vector_math.permute_table(window, row_offset * WINDOW_SIZE + column_offset)
            for row_offset, column_offset in product(row_offsets, column_offsets)
        )


def _gather_squares(texels: Pointer, indices: Value, stride: Value) -> list[Value]:
    """Returns the 2x2 words at `indices` in row order. One load fetches two adjacent words."""
    rows = texels, texels + stride
    if has_fast_gathers():
        pairs = [(row + indices).cast_to(U64)[0].view(U32) for row in rows]
        return [row.shuffle_lanes(range(parity, 2 * LANES, 2)) for row in pairs for parity in (0, 1)]
    spilled = spill_vector(indices)

    def load_pairs(lane: int) -> list[Value]:
        index = spilled.load_volatile(lane)
        return [(row + index).cast_to(U64)[0] for row in rows]

    halves = [zip(*(load_pairs(lane) for lane in LANE_INDICES if lane & 2 == half), strict=True) for half in (0, 2)]
    return [
        word
        for first, second in zip(*halves, strict=True)
        for word in _deinterleave_words(create_vector(first).view(U32), create_vector(second).view(U32))
    ]


def _gather_words(texels: Pointer, indices: Sequence[Value]) -> list[Value]:
    """Returns the words at each vector of `indices`."""
    if has_fast_gathers():
        return [texels[index] for index in indices]
    spilled = [spill_vector(index) for index in indices]
    with iterate_range(0, LANES) as lane:
        for vector in spilled:
            vector[lane] = I32(texels[vector[lane]])
    return [U32(vector.load_vector(LANES)) for vector in spilled]
