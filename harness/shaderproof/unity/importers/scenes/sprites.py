"""Generates the mesh of a SpriteRenderer in its simple, sliced and tiled draw modes."""

from __future__ import annotations

import math
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from shaderproof.diagnostics import UnsupportedError
from shaderproof.unity.importers.models.model import Model
from shaderproof.unity.importers.sprites import Sprite

MAX_TILES = 16_384  # Unity also limits a sprite's mesh to 65,535 vertices

type DrawMode = Literal["simple", "sliced", "tiled", "adaptive"]


class SpriteShape(NamedTuple):
    """The draw mode and flips of a SpriteRenderer. The simple mode ignores `size`."""

    mode: DrawMode
    size: tuple[float, ...]
    flips: tuple[bool, bool]
    stretch_threshold: float  # the fraction by which an adaptive tile stretches before a tile is added


class _Segment(NamedTuple):
    """One column or row of quads, as a range of positions and a range of texels."""

    start: float
    end: float
    first_texel: float
    last_texel: float


@lru_cache(256)
def create_sprite_model(sprite: Sprite, shape: SpriteShape) -> Model:
    """Returns the quads that draw `sprite` with `shape`, in the xy plane with the sprite's pivot at the origin."""
    columns, rows = (_split_axis(sprite, shape, axis) for axis in range(2))
    if len(columns) * len(rows) > MAX_TILES:
        raise UnsupportedError(f"a tiled sprite may have at most {MAX_TILES:,} tiles")
    corners = np.array(
        [
            (x, y, u, v)
            for row, column in product(rows, columns)
            for y, v in ((row.start, row.first_texel), (row.end, row.last_texel))
            for x, u in ((column.start, column.first_texel), (column.end, column.last_texel))
        ]
    )
    positions = np.zeros((len(corners), 3))
    signs, corner_xy = np.where(shape.flips, -1, 1), corners[:, :2]
    positions[:, :2] = corner_xy * signs
    normals = np.tile([0.0, 0.0, -1.0], (len(corners), 1))
    triangles = np.arange(0, len(corners), 4)[:, np.newaxis] + [0, 3, 1, 3, 0, 2]
    return Model(positions, normals, corners[:, 2:] / sprite.texture_size, [triangles])


def _split_axis(sprite: Sprite, shape: SpriteShape, axis: int) -> list[_Segment]:
    """Returns the segments of `sprite` along `axis`: its leading border, its center or tiles, and its other border."""
    first, texel_count, density = sprite.rect[axis], sprite.rect[axis + 2], sprite.pixels_per_unit
    last, length = first + texel_count, texel_count / density if shape.mode == "simple" else abs(shape.size[axis])
    start = -sprite.pivot[axis] * length
    if shape.mode == "simple":
        return [_Segment(start, start + length, first, last)]
    leading, trailing = sprite.border[axis], sprite.border[axis + 2]
    border_scale = min(1 / density, length / (leading + trailing)) if leading + trailing > 0 else 0.0
    inner_start, inner_end = start + leading * border_scale, start + length - trailing * border_scale
    center = _Segment(inner_start, inner_end, first + leading, last - trailing)
    segments = [
        _Segment(start, inner_start, first, center.first_texel),
        *([center] if shape.mode == "sliced" else _tile_segment(center, density, shape)),
        _Segment(inner_end, start + length, center.last_texel, last),
    ]
    segments = [segment for segment in segments if segment.end > segment.start] or [center]
    if shape.size[axis] < 0:
        return [segment._replace(start=-segment.start, end=-segment.end) for segment in segments]
    return segments


def _tile_segment(segment: _Segment, pixels_per_unit: float, shape: SpriteShape) -> list[_Segment]:
    """Returns repetitions of `segment` that fill its length. The last is cropped, unless the tiles are adaptive."""
    start, end, first, last = segment
    tile_length = (last - first) / pixels_per_unit
    if tile_length <= 0:
        return [segment]
    count = min((end - start) / tile_length, MAX_TILES + 1)
    if shape.mode == "adaptive":
        count = max(math.ceil(count - shape.stretch_threshold), 1)
        tile_length = (end - start) / count
    fractions = (min(count - index, 1) for index in range(math.ceil(count - 1e-6)))
    return [
        _Segment(
            start + index * tile_length,
            start + (index + fraction) * tile_length,
            first,
            first + (last - first) * fraction,
        )
        for index, fraction in enumerate(fractions)
    ]
