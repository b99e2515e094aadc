"""Texture sampling as the OpenGL specification defines it, entirely in floating point."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from shaderproof.backends.cpu import formats
from shaderproof.backends.cpu.operations import compute_quad_difference
from shaderproof.backends.cpu.records import BLOCK_SIZE, FLOATS, IMAGE_DESCRIPTOR, INTS, LANES, MAX_MIP_LEVELS
from shaderproof.backends.cpu.texels import Interior, TexelSet, interpolate_texels, interpolate_values, load_words
from shaderproof.frame import FilterMode, Sampler, TextureFormat, WrapMode
from shaderproof.ir import LodMode, TextureDimension
from shaderproof.ir.textures import DEFAULT_CUBE_DIRECTION
from shaderproof.jit import (
    BOOL,
    F32,
    I32,
    U32,
    Pointer,
    PointerTo,
    Record,
    Value,
    allocate_local,
    define_routine,
    iterate_lanes,
    iterate_range,
    reduce_lanes,
    select,
    trace_block,
    trace_if,
    vector_math,
)


class SamplingKey(NamedTuple):
    """The state that a sampling routine is specialized for."""

    format: TextureFormat
    dimension: TextureDimension
    sampler: Sampler
    lod_mode: LodMode | None = None  # None: the image has one level
    is_biased: bool = False
    offset: tuple[int, ...] = ()


_QUAD_ORIGINS = (0, 2, 2 * BLOCK_SIZE, 2 * BLOCK_SIZE + 2)
_SHADOW_SAMPLER = Sampler(FilterMode.POINT, (WrapMode.CLAMP,) * 3)
_WRAP_FUNCTIONS: dict[WrapMode, Callable[[Value], Value]] = {  # each result is from 0 to 1, and is 0 for NaN
    WrapMode.REPEAT: lambda u: vector_math.maximum(u - vector_math.floor(u), 0),
    WrapMode.CLAMP: lambda u: vector_math.clamp(u, 0, 1),
    WrapMode.MIRROR: lambda u: vector_math.clamp(abs(u - 2 * vector_math.round_even(u * 0.5)), 0, 1),
    WrapMode.MIRROR_ONCE: lambda u: vector_math.clamp(abs(u), 0, 1),
}


_define_texture_access = define_routine(PointerTo(IMAGE_DESCRIPTOR), PointerTo(FLOATS), U32, PointerTo(FLOATS))


@_define_texture_access
def sample_constant(
    images: Pointer, _operands: Pointer, _channel_mask: Value, channels: Pointer, *, format_: TextureFormat
) -> None:
    """Executes an `ir.TextureSample` on `images[0]`, whose 8-bit texels are all equal."""
    for index, channel in enumerate(formats.decode_color([images[0].texels[0]], format_)):
        channels[index] = channel


@_define_texture_access
def sample_texture(
    images: Pointer, operands: Pointer, channel_mask: Value, channels: Pointer, *, key: SamplingKey
) -> None:
    """Executes an `ir.TextureSample` on `images[0]`, and stores the `channels` in `channel_mask`.

    The mip levels that the lanes require are filtered one at a time, so that a level's size and address are scalars.
    """
    image, dimension = images[0], key.dimension
    coordinate_count = dimension.coordinate_count
    point = [operands[axis] for axis in range(coordinate_count)]
    if dimension.is_cube:
        length = abs(point[0]) + abs(point[1]) + abs(point[2])
        is_valid = (length > 0) & (length < 1e38)
        point[:3] = (select(is_valid, *pair) for pair in zip(point, DEFAULT_CUBE_DIRECTION, strict=False))
    coordinates, layer, face = _select_layer(image, dimension, point)
    if key.lod_mode is None:
        texel_set = _select_texels(image, key, coordinates, layer, None)
        interpolate_texels(image.texels, key.format, texel_set, channel_mask, channels)
        return
    finer, weight = _select_levels(image, key, point[: dimension.axis_count], operands + coordinate_count, face)
    level_bits = (1 if weight is None else select(weight > 0, INTS(3), 1)) << finer
    levels = U32(reduce_lanes("or", level_bits))
    has_several_levels, level_channels = levels & (levels - 1) != 0, allocate_local(FLOATS, 4)
    destination = Pointer(select(has_several_levels, level_channels.address, channels.address), FLOATS)
    # The processor predicts these branches, so unlike with `iterate_lanes`, filtering need not wait for `levels`.
    with trace_block() as done, iterate_range(0, MAX_MIP_LEVELS) as level, trace_if((levels >> U32(level)) & 1 != 0):
        if not face:  # loading the coordinates again costs less than spilling them
            coordinates = [operands[axis] for axis in range(len(coordinates))]
        texel_set = _select_texels(image, key, coordinates, layer, level)
        interpolate_texels(image.texels, key.format, texel_set, channel_mask, destination)
        with trace_if(has_several_levels), iterate_lanes(channel_mask) as index:
            value, is_written = level_channels[index], _expand_quads(finer) == level
            if weight is not None:
                value = select(is_written, value, vector_math.lerp(channels[index], value, weight))
                is_written |= (finer == level - 1) & (weight > 0)
            channels.store_masked(index, value, is_written)
        done.emit_jump(levels >> U32(level) == 1)


def _select_levels(
    image: Record, key: SamplingKey, point: Sequence[Value], lod_operands: Pointer, face: _CubeFace | None
) -> tuple[Value, Value | None]:
    """Returns the mip level of each pixel or quad and, with trilinear filtering, the weight of the next level."""
    is_nearest_mip = key.sampler.filter is not FilterMode.TRILINEAR
    if key.lod_mode is LodMode.LEVEL:
        level = FLOATS(lod_operands[0])
    else:
        footprint = _compute_squared_footprint(image, key.lod_mode, point, lod_operands, face)
        if is_nearest_mip and not key.is_biased:  # the rounded logarithm depends only on the exponent
            return vector_math.clamp(((footprint.view(I32) >> 23) - 126) >> 1, 0, image.last_level), None
        level = _expand_quads(vector_math.log2(footprint) * 0.5) + (lod_operands[0] if key.is_biased else 0)
    level = vector_math.clamp(level, 0, F32(image.last_level))
    if is_nearest_mip:
        return -I32(vector_math.floor(0.5 - level)), None
    finer = I32(level)
    return finer, level - F32(finer)


@_define_texture_access
def sample_compare(
    images: Pointer, operands: Pointer, _channel_mask: Value, channels: Pointer, *, key: SamplingKey, is_reversed: bool
) -> None:
    """Executes an `ir.DepthComparison` on `images[0]`, and stores the result to `channels[0]`.

    The rounding is the same as that of `expand_comparisons`.
    """
    image, dimension = images[0], key.dimension
    *point, reference, offset_u, offset_v = (operands[index] for index in range(dimension.coordinate_count + 3))
    face = _CubeFace(point[:3]) if dimension.is_cube else None
    uv, sizes = face.coordinates if face else point[:2], (F32(image.width), F32(image.height))
    centers, weights = [], []
    for coordinate, size, offset in zip(uv, sizes, (offset_u, offset_v), strict=True):
        position = coordinate * size - 0.5
        corner = vector_math.floor(position)
        centers.append([corner + offset + center for center in (0.5, 1.5)])
        weights.append(position - corner)

    def sample_depth(u: Value, v: Value) -> Value:
        texel_point = [*(face.get_direction(u, v) if face else (u, v)), *point[dimension.axis_count :]]
        coordinates, layer, _ = _select_layer(image, dimension, texel_point)
        texel_set = _select_texels(image, key, coordinates, layer, None)
        interpolate_texels(image.texels, key.format, texel_set, U32(1), channels)
        return FLOATS(channels[0])

    if key.format is TextureFormat.DEPTH and key.sampler == _SHADOW_SAMPLER and not face:  # 2x2 texels
        columns, rows = (
            [I32(vector_math.clamp(center, 0, size - 1)) for center in pair]
            for pair, size in zip(centers, sizes, strict=True)
        )
        layer = _select_layer(image, dimension, point)[1]
        texel_set = _locate_texels(image, key, None, [I32(0) if layer is None else layer], rows, columns)
        interior = Interior((rows[0] + 1 == rows[1]) & (columns[0] + 1 == columns[1]), rows[0], columns[0])
        depths = [word.view(F32) for word in load_words(image.texels, texel_set._replace(interior=interior))]
    else:
        depths = [sample_depth(u / sizes[0], v / sizes[1]) for v in centers[1] for u in centers[0]]
    results = [select(reference >= depth if is_reversed else reference <= depth, FLOATS(1), 0) for depth in depths]
    channels[0] = interpolate_values(results, weights)


@_define_texture_access
def fetch_texel(
    images: Pointer, operands: Pointer, channel_mask: Value, channels: Pointer, *, key: SamplingKey
) -> None:
    """Executes an `ir.TexelFetch` on `images[0]`, and stores the `channels` in `channel_mask`."""
    image, dimension = images[0], key.dimension
    *coordinates, level = (operands[index].view(I32) for index in range(dimension.coordinate_count + 1))
    is_inside = U32(level) <= U32(image.last_level)
    level = select(is_inside, level, 0)
    for axis, (coordinate, size) in enumerate(
        zip(coordinates, (image.width, image.height, image.layer_count), strict=False)
    ):
        is_inside &= U32(coordinate) < U32(_get_level_size(size, level if axis < dimension.axis_count else None))
    column, row, *layers = (select(is_inside, coordinate, 0) for coordinate in coordinates)
    texel_set = _locate_texels(image, key, level, layers or [I32(0)], [row], [column])
    interpolate_texels(image.texels, key.format, texel_set, channel_mask, channels)
    with iterate_lanes(channel_mask) as index:
        channels[index] = select(is_inside, channels[index], 0)


def _select_layer(
    image: Record, dimension: TextureDimension, point: Sequence[Value]
) -> tuple[Sequence[Value], Value | None, _CubeFace | None]:
    """Returns the filtering coordinates, the index of the array layer or cube face, and the cube face for `point`."""
    if dimension.is_cube:
        face = _CubeFace(point[:3])
        if dimension.is_array:
            return face.coordinates, _round_array_index(point[3], F32(image.layer_count) / 6) * 6 + face.index, face
        return face.coordinates, face.index, face
    if dimension.is_array:
        return point[:2], _round_array_index(point[2], F32(image.layer_count)), None
    return point, None, None


def _round_array_index(coordinate: Value, array_length: Value) -> Value:
    return I32(vector_math.clamp(vector_math.floor(coordinate + 0.5), 0, array_length - 1))


class _CubeFace:
    """The cube map face that `direction` selects, and the coordinates on that face."""

    def __init__(self, direction: Sequence[Value]) -> None:
        x, y, z = map(abs, direction)
        self._is_z_major = (z >= x) & (z >= y)
        self._is_y_major = ~self._is_z_major & (y >= x)
        self._is_negative = self._select_by_major_axis(*direction) < 0
        self.index = self._select_by_major_axis(INTS(0), INTS(2), INTS(4)) + I32(self._is_negative)
        s, t, self._major = self._rotate_to_face(direction)
        self._position = [s / self._major, t / self._major]
        self.coordinates = [tangential * 0.5 + 0.5 for tangential in self._position]

    def project_derivative(self, derivative: Sequence[Value]) -> list[Value]:
        """Returns the derivative of the face coordinates from the `derivative` of the direction."""
        *tangential, major = self._rotate_to_face(derivative)
        return [
            (step - position * major) * 0.5 / self._major
            for step, position in zip(tangential, self._position, strict=True)
        ]

    def get_direction(self, u: Value, v: Value) -> list[Value]:
        """Returns a direction that points at the coordinates `u` and `v` in the plane of this face."""
        s, t, sign = u * 2 - 1, v * 2 - 1, select(self._is_negative, FLOATS(-1), 1)
        return [
            self._select_by_major_axis(sign, s, s * sign),
            self._select_by_major_axis(-t, sign, -t),
            self._select_by_major_axis(-s * sign, t * sign, sign),
        ]

    def _select_by_major_axis(self, x: Value, y: Value, z: Value) -> Value:
        return select(self._is_z_major, z, select(self._is_y_major, y, x))

    def _rotate_to_face(self, vector: Sequence[Value]) -> list[Value]:
        x, y, z = vector
        sign = select(self._is_negative, FLOATS(-1), 1)
        return [
            self._select_by_major_axis(-z * sign, x, x * sign),
            self._select_by_major_axis(-y, z * sign, -y),
            self._select_by_major_axis(x, y, z) * sign,
        ]


def _compute_squared_footprint(
    image: Record, lod_mode: LodMode | None, point: Sequence[Value], gradients: Pointer, face: _CubeFace | None
) -> Value:
    """Returns the squared length of a pixel's longer side, in level 0 texels of `image`.

    A NaN length is returned as infinity, as on GPUs. The result has a lane for each quad if its pixels share it.
    """
    if lod_mode is LodMode.GRADIENT:
        derivatives = [
            [gradients[screen_axis * len(point) + axis] for axis in range(len(point))] for screen_axis in range(2)
        ]
    elif not face:
        derivatives = [
            [
                axis.shuffle_lanes([lane + step for lane in _QUAD_ORIGINS]) - axis.shuffle_lanes(_QUAD_ORIGINS)
                for axis in point
            ]
            for step in (1, BLOCK_SIZE)
        ]
    else:
        derivatives = [
            [compute_quad_difference(axis, step, lane_mask=~(1 | BLOCK_SIZE)) for axis in point]
            for step in (1, BLOCK_SIZE)
        ]
    lengths = []
    for derivative in derivatives:
        sizes = (image.width, image.height, image.layer_count)
        texels = [
            step * F32(size)
            for step, size in zip(face.project_derivative(derivative) if face else derivative, sizes, strict=False)
        ]
        lengths.append(sum((step * step for step in texels[1:]), texels[0] * texels[0]))
    return vector_math.minimum(vector_math.maximum(*lengths), math.inf)


def _expand_quads(value: Value) -> Value:
    """Returns `value`, which has a lane for each quad or for each pixel, with a lane for each pixel."""
    if value.type.lanes == LANES:
        return value
    return value.shuffle_lanes([_QUAD_ORIGINS.index(lane & ~(1 | BLOCK_SIZE)) for lane in range(LANES)])


class _AxisTaps(NamedTuple):
    """The two texels that are filtered along an axis, and the `weight` of the second.

    In the lanes of `is_interior`, they are `first` and the next one, which takes fewer operations than `texels`.
    """

    texels: list[Value]
    weight: Value
    is_interior: Value
    first: Value


def _select_texels(
    image: Record, key: SamplingKey, coordinates: Sequence[Value], layer: Value | None, level: Value | None
) -> TexelSet:
    sizes = [_get_level_size(size, level) for size in (image.width, image.height, image.layer_count)]
    layers = [I32(0) if layer is None else layer]
    if key.sampler.filter is FilterMode.POINT:
        column, row, *slices = (_find_nearest_texel(key, axis, u, sizes[axis]) for axis, u in enumerate(coordinates))
        return _locate_texels(image, key, level, slices or layers, [row], [column])
    x, y, *z = axes = [_compute_axis_taps(key, axis, u, sizes[axis]) for axis, u in enumerate(coordinates)]
    texel_set = _locate_texels(image, key, level, z[0].texels if z else layers, y.texels, x.texels)
    interior = Interior(x.is_interior & y.is_interior, y.first, x.first)
    return texel_set._replace(weights=[taps.weight for taps in axes], interior=interior)


def _get_level_size(size: Value, level: Value | None) -> Value:
    return size if level is None else vector_math.maximum(size >> level, 1)


def _locate_texels(
    image: Record, key: SamplingKey, level: Value | None, layers: list[Value], rows: list[Value], columns: list[Value]
) -> TexelSet:
    border = 2 if key.dimension.is_cube else 0
    stride = _get_level_size(image.row_pitch, level) + border
    layer_stride = stride * (_get_level_size(image.rows_per_layer, level) + border)
    level_start = I32(0) if level is None else image.level_offsets[level]
    return TexelSet([level_start + layer * layer_stride for layer in layers], stride, rows, columns)


def _compute_texel_position(key: SamplingKey, axis: int, u: Value, size: Value) -> Value:
    """Returns the wrapped coordinate `u` in texels, from 0 to `size`."""
    if key.offset:
        u += key.offset[axis] / F32(size)
    return _WRAP_FUNCTIONS[WrapMode.CLAMP if key.dimension.is_cube else key.sampler.wrap[axis]](u) * F32(size)


def _find_nearest_texel(key: SamplingKey, axis: int, u: Value, size: Value) -> Value:
    return vector_math.minimum(I32(_compute_texel_position(key, axis, u, size)), size - 1) + key.dimension.is_cube


def _compute_axis_taps(key: SamplingKey, axis: int, u: Value, size: Value) -> _AxisTaps:
    position = _compute_texel_position(key, axis, u, size) - 0.5
    below = vector_math.floor(position)
    low, high, weight = I32(below), I32(below) + 1, position - below
    if key.dimension.is_cube:  # each face has a border of its neighbors' texels
        return _AxisTaps([high, high + 1], weight, BOOL(True), high)
    if key.sampler.wrap[axis] is WrapMode.REPEAT:
        texels = [select(low < 0, size - 1, low), select(high < size, high, 0)]
    else:
        texels = [vector_math.maximum(low, 0), vector_math.minimum(high, size - 1)]
    return _AxisTaps(texels, weight, (low | (size - 2 - low)) >= 0, low)
