"""Generates mipmaps with the filters and adjustments of Unity's texture importer."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shaderproof.frame import Texture, TextureFormat, create_texture, get_white_level
from shaderproof.ir import TextureDimension
from shaderproof.unity.color import convert_to_linear
from shaderproof.unity.importers.chunks import split_rows

_KAISER_RADIUS = 3  # in texels of the smaller level
_KAISER_ALPHA = 4


class MipmapOptions(NamedTuple):
    uses_kaiser_filter: bool = False
    replicates_border: bool = False
    coverage_cutoff: float | None = None  # every level has the same fraction of texels whose alpha exceeds this
    fade_range: tuple[int, int] | None = None  # the last level with no gray, and the first that is completely gray
    is_normal_map: bool = False


@cache
def _get_srgb_tables() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Returns the linear value of each sRGB byte, and the linear thresholds between consecutive bytes."""
    values = convert_to_linear(np.arange(511) / 510).astype(np.float32)
    return values[::2], values[1::2]


def decode_texels(texels: NDArray[Any], format_: TextureFormat) -> NDArray[np.float32]:
    """Returns `texels` of `format_` as the float values that a shader samples."""
    if format_ is TextureFormat.RGBA32F:
        return texels
    values = texels.astype(np.float32) / np.float32(255)
    if format_ is TextureFormat.SRGB8:
        decoding_table, encoded = _get_srgb_tables()[0], texels[..., :3]
        decoded = decoding_table[encoded]
        values[..., :3] = decoded
    return values


def _encode_texels(values: NDArray[np.float32], format_: TextureFormat) -> NDArray[Any]:
    if format_ is TextureFormat.RGBA32F:
        return np.ascontiguousarray(values)
    texels = np.ascontiguousarray(values * np.float32(255) + np.float32(0.5), np.uint8)
    if format_ is TextureFormat.SRGB8:
        texels[..., :3] = np.searchsorted(_get_srgb_tables()[1], values[..., :3])
    return texels


def _halve_axis(values: NDArray[np.float32], axis: int, size: int, start: int = 0) -> NDArray[np.float32]:
    """Returns `values` downsampled by 2 along `axis` with a box filter.

    The full axis has `size` texels. `values` may be a slice of the axis that begins at output index `start`.
    """
    rows, half = np.moveaxis(values, axis, 0), size // 2
    if size == 1:
        return values
    if size % 2 == 0:
        return np.moveaxis((rows[::2] + rows[1::2]) * np.float32(0.5), 0, axis)
    # Each output texel covers one input texel completely, and a fraction of both neighbors.
    index = np.arange(start, start + len(rows) // 2, dtype=np.float32).reshape(-1, 1, 1, 1)
    total: NDArray[np.float32] = rows[:-1:2] * (half - index) + rows[1::2] * np.float32(half) + rows[2::2] * (index + 1)
    return np.asarray(np.moveaxis(total / np.float32(size), 0, axis))


def _compute_kaiser_taps(size: int) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Returns the source indices and weights of each output texel, for halving an axis of `size` texels."""
    half = max(size // 2, 1)
    scale = size / half
    centers = (np.arange(half)[:, np.newaxis] + 0.5) * scale
    tap_radius = int(np.ceil(_KAISER_RADIUS * scale))
    indices = centers.astype(np.intp) + np.arange(-tap_radius, tap_radius + 1)
    distances = (indices + 0.5 - centers) / scale
    window_squared = 1 - (distances / _KAISER_RADIUS) ** 2
    window = np.i0(_KAISER_ALPHA * np.sqrt(window_squared.clip(0)))
    weights = np.where(window_squared > 0, np.sinc(distances) * window, 0)
    return indices.clip(0, size - 1), (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def _filter_axis(
    values: NDArray[np.float32], axis: int, indices: NDArray[np.intp], weights: NDArray[np.float32]
) -> NDArray[np.float32]:
    rows = np.moveaxis(values, axis, 0)
    total = np.zeros((len(indices), *rows.shape[1:]), np.float32)
    for tap_indices, tap_weights in zip(indices.T, weights.T, strict=True):
        total += rows[tap_indices] * tap_weights.reshape(-1, 1, 1, 1)
    return np.moveaxis(total, 0, axis)


def _downsample_level(
    source: NDArray[Any], texture: Texture, uses_kaiser_filter: bool
) -> tuple[NDArray[Any], NDArray[np.float32]]:
    """Returns the mip level of `texture` after `source`, both encoded and as unrounded linear values.

    `source` is level 0, or the unrounded linear values of the previous level.
    """
    depth, height, width, _ = source.shape
    is_volume = texture.dimension is TextureDimension.VOLUME
    shape = max(depth // 2, 1) if is_volume else depth, max(height // 2, 1), max(width // 2, 1), 4
    values = np.empty(shape, np.float32)
    level = values if texture.format is TextureFormat.RGBA32F else np.empty(shape, np.uint8)

    def read_rows(start: int, stop: int) -> NDArray[np.float32]:
        chunk = source[:, start:stop]
        chunk = decode_texels(chunk, texture.format) if chunk.dtype == np.uint8 else chunk
        return _halve_axis(chunk, 0, depth) if is_volume else chunk

    kaiser_taps = (_compute_kaiser_taps(height), _compute_kaiser_taps(width)) if uses_kaiser_filter else None
    for rows in split_rows(shape[1], 2 * depth * width):
        if kaiser_taps:
            (row_indices, row_weights), column_taps = kaiser_taps
            indices = row_indices[rows]
            chunk = read_rows(int(indices.min()), int(indices.max()) + 1)
            chunk = _filter_axis(_filter_axis(chunk, 1, indices - indices.min(), row_weights[rows]), 2, *column_taps)
            chunk = chunk.clip(0, None if texture.format is TextureFormat.RGBA32F else 1)
        else:
            chunk = read_rows(2 * rows.start, 2 * rows.stop + height % 2)
            chunk = _halve_axis(_halve_axis(chunk, 1, height, rows.start), 2, width)
        values[:, rows] = chunk
        level[:, rows] = _encode_texels(chunk, texture.format)
    return level, values


def _replicate_border(level: NDArray[Any], base: NDArray[Any]) -> None:
    """Overwrites the edge texels of `level` with the nearest edge texels of `base`, which is level 0."""
    layers, rows, columns = (
        (2 * np.arange(size) + 1) * base_size // (2 * size)
        for size, base_size in zip(level.shape[:3], base.shape[:3], strict=True)
    )
    for edge in (0, -1):
        level[:, edge] = base[:, edge][np.ix_(layers, columns)]
        level[:, :, edge] = base[:, :, edge][np.ix_(layers, rows)]


def _preserve_coverage(level: NDArray[Any], coverage: float, cutoff: float) -> None:
    """Scales the alpha of `level` so that it exceeds `cutoff` in about the fraction `coverage` of the texels."""
    white_level = get_white_level(level)
    alphas, counts = np.unique(level[..., 3], return_counts=True)
    bounds = np.concatenate([[0], alphas / white_level, [1]])
    thresholds = (bounds[:-1] + bounds[1:]) / 2  # one candidate between each pair of distinct alphas
    coverages = 1 - np.concatenate([[0], np.cumsum(counts)]) / counts.sum()
    best = np.argmin(np.where(thresholds > 0, np.abs(coverages - coverage), np.inf))
    if not bounds[best] <= cutoff < bounds[best + 1]:
        scale = cutoff / thresholds[best]
        unclamped = level[..., 3] * scale
        scaled = np.minimum(unclamped, white_level)
        level[..., 3] = np.rint(scaled) if level.dtype == np.uint8 else scaled


def _fade_to_gray(level: NDArray[Any], fraction: float, is_normal_map: bool) -> None:
    """Blends `level` toward gray by `fraction`. A normal map has x in alpha, and becomes flat."""
    channels = level[..., 1:] if is_normal_map and (level[..., 0] == get_white_level(level)).all() else level[..., :3]
    faded = channels * np.float32(1 - fraction) + np.float32(fraction * get_white_level(level) / 2)
    channels[...] = np.rint(faded) if level.dtype == np.uint8 else faded


def generate_mipmaps(texture: Texture, options: MipmapOptions | None = None) -> Texture:
    """Returns `texture` with a complete mip chain, which is box-filtered unless `options` specifies otherwise."""
    options = options or MipmapOptions()
    axes = (0, 1, 2) if texture.dimension is TextureDimension.VOLUME else (1, 2)
    levels, values = [texture.levels[0]], texture.levels[0]
    while any(values.shape[axis] > 1 for axis in axes):
        level, values = _downsample_level(values, texture, options.uses_kaiser_filter)
        levels.append(level)
    _adjust_levels(levels, options)
    return create_texture(tuple(levels), texture.format, texture.dimension)


def _adjust_levels(levels: list[NDArray[Any]], options: MipmapOptions) -> None:
    """Applies the border, coverage and fade of `options` in place, to every level except the first."""
    base, *smaller_levels = levels
    if options.replicates_border:
        for level in smaller_levels:
            _replicate_border(level, base)
    if cutoff := options.coverage_cutoff:
        coverage = float(np.mean(base[..., 3] > cutoff * get_white_level(base)))
        for level in smaller_levels:
            _preserve_coverage(level, coverage, cutoff)
    if options.fade_range:
        start, end = options.fade_range
        for index, level in enumerate(smaller_levels, 1):
            fraction = 1 if index >= end else max(index - start, 0) / max(end - start, 1)
            _fade_to_gray(level, fraction, options.is_normal_map)
