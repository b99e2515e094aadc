"""Triangulates polygons: convex ones as fans, and concave ones by ear clipping."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import deque
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shaderproof.diagnostics import UnsupportedError
from shaderproof.unity.geometry import Array, cross, dot, normalize
from shaderproof.unity.importers.chunks import split_rows

MAX_CONCAVE_CORNERS = 50_000  # ear clipping takes quadratic time in the worst case

_COLLINEAR_SINE = 1e-6


def triangulate_polygons(points: Array, corner_points: NDArray[Any], sizes: NDArray[Any]) -> NDArray[np.int32]:
    """Returns the corner indices of the triangles of the polygons, which have `sizes` consecutive corners each.

    A polygon of n corners produces n - 2 consecutive triangles with its winding.
    """
    first_corners, triangle_counts = np.cumsum(sizes) - sizes, sizes.clip(min=2) - 2
    first_triangles = np.cumsum(triangle_counts) - triangle_counts
    triangles = np.empty((triangle_counts.sum(), 3), np.int32)
    has_area = sizes > 2
    valid_sizes = sizes[has_area]
    for size in np.unique(valid_sizes).tolist():
        polygons = np.flatnonzero(sizes == size)
        fan = np.column_stack([np.zeros(size - 2, int), np.arange(1, size - 1), np.arange(2, size)])
        for rows in split_rows(len(polygons), size):
            starts = first_corners[polygons[rows], np.newaxis]
            offsets = np.tile(fan, (len(starts), 1, 1))
            if size > 3:
                _triangulate_concave_polygons(points[corner_points[starts + np.arange(size)]], offsets)
            destinations = first_triangles[polygons[rows], np.newaxis] + np.arange(size - 2)
            triangles[destinations] = offsets + starts[..., np.newaxis]
    return triangles


def _triangulate_concave_polygons(polygons: Array, triangles: NDArray[Any]) -> None:
    """Replaces the fan in `triangles` for each concave polygon. `polygons` is indexed by polygon, corner and axis."""
    polygons = polygons - polygons[:, :1]
    successors = np.roll(polygons, -1, axis=1)
    normals = normalize(cross(polygons, successors).cumsum(axis=1)[:, -1])
    directions = normalize(successors - polygons)
    turns = dot(cross(np.roll(directions, 1, axis=1), directions), normals[:, np.newaxis])
    is_reflex = turns < -_COLLINEAR_SINE
    if polygons.shape[1] == 4:  # the fan starts at the reflex corner
        triangles[:] = (triangles + is_reflex.argmax(axis=1).reshape(-1, 1, 1)) % 4
        return
    for index in np.flatnonzero(is_reflex.any(axis=1)):
        axis = int(np.abs(normals[index]).argmax())
        x, y = polygons[index, :, axis - 2], polygons[index, :, axis - 1]
        triangles[index] = _clip_ears(x, y * np.sign(normals[index, axis]))


class _CornerIndex:
    """The corners with the coordinates `x` and `y`, sorted by `x` so that a query examines only a range of them."""

    def __init__(self, x: Array, y: Array) -> None:
        self._x, self._y = x.tolist(), y.tolist()
        self._order = np.argsort(x, kind="stable")
        self._sorted_x, self._sorted_y = x[self._order].tolist(), y[self._order]

    def find_in_bounds(self, *corners: int) -> NDArray[np.intp]:
        """Returns the corners in the bounding rectangle of `corners`."""
        xs, ys = [self._x[corner] for corner in corners], [self._y[corner] for corner in corners]
        columns = slice(bisect_left(self._sorted_x, min(xs)), bisect_right(self._sorted_x, max(xs)))
        heights = self._sorted_y[columns]
        is_inside: NDArray[np.bool_] = (heights >= min(ys)) & (heights <= max(ys))
        return np.compress(is_inside, self._order[columns])


def _clip_ears(x: Array, y: Array) -> list[tuple[int, int, int]]:
    """Triangulates the counterclockwise polygon with the coordinates `x` and `y`.

    If the polygon intersects itself and no ear is left, the remainder becomes a fan.
    """

    def compute_sides(start: int, end: int, corners: int | NDArray[np.intp]) -> Any:
        """Returns a value for each of `corners` that is positive left of the line from `start` to `end`."""
        across, along = y[corners] - y[start], x[corners] - x[start]
        return (x[end] - x[start]) * across - (y[end] - y[start]) * along

    def is_ear(a: int, b: int, c: int) -> bool:
        if (side := compute_sides(a, b, c)) <= 0:
            return bool(side == 0 and (locations[b] == locations[a] or locations[b] == locations[c]))
        corners = index.find_in_bounds(a, b, c)
        corners = corners[is_remaining[corners]]
        for start, end in ((c, a), (a, b), (b, c)):
            if len(corners) <= 3 and set(corners.tolist()) <= {a, b, c}:
                return True
            corners = corners[compute_sides(start, end, corners) >= 0]
        return set(locations[corners].tolist()) <= {locations[a], locations[b], locations[c]}

    if (corner_count := len(x)) > MAX_CONCAVE_CORNERS:
        raise UnsupportedError(
            f"a concave polygon has {corner_count:,} corners, and the limit is {MAX_CONCAVE_CORNERS:,}"
        )
    locations = x + 1j * y  # a polygon with a hole visits some locations twice
    index = _CornerIndex(x, y)
    is_remaining = np.ones(corner_count, bool)
    predecessors, successors = (np.roll(np.arange(corner_count), shift).tolist() for shift in (1, -1))
    triangles: list[tuple[int, int, int]] = []
    candidates = deque(range(corner_count))  # clipping an ear changes only whether its neighbors are ears
    while candidates and len(triangles) < corner_count - 3:
        corner = candidates.popleft()
        before, after = predecessors[corner], successors[corner]
        if is_remaining[corner] and is_ear(before, corner, after):
            triangles.append((before, corner, after))
            is_remaining[corner], successors[before], predecessors[after] = False, after, before
            candidates += (before, after)
    first, *others = np.flatnonzero(is_remaining).tolist()
    return triangles + [(first, second, third) for second, third in pairwise(others)]
