"""Generates Unity's primitive meshes, with their lightmap UVs. The plane and the quad have only one UV set."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shaderproof.unity.geometry import Array, cross, deduplicate_rows, dot, normalize, round_to_float32, sine_and_cosine
from shaderproof.unity.importers.models.model import Model
from shaderproof.unity.importers.models.subdivision import subdivide_cube
from shaderproof.util.disk_cache import CacheEntry

X, Y, Z = np.eye(3)
PRIMITIVE_NAMES_BY_FILE_ID = {
    10202: "cube",
    10206: "cylinder",
    10207: "sphere",
    10208: "capsule",
    10209: "plane",
    10210: "quad",
}


class Patch(NamedTuple):
    positions: Array
    normals: Array
    uvs: Array
    triangles: NDArray[Any]


class _Chart(NamedTuple):
    """The placement of one face of a cube in a lightmap."""

    center: tuple[float, float]
    u_axis: Array
    v_axis: Array

    def project_points(self, points: Array, size: tuple[float, float]) -> Array:
        """Returns the lightmap UVs of `points`, if a unit square on the face has `size` in the lightmap."""
        offsets = np.stack([dot(points, self.u_axis), dot(points, self.v_axis)], axis=-1)
        return np.asarray(offsets * size + self.center)


# Each face's normal and its directions of u and v, which also determine the diagonal that splits each quad.
_CUBE_FACES = ((Z, -X, Y), (Y, -X, -Z), (-Z, -X, -Y), (-Y, -X, Z), (-X, -Z, Y), (X, Z, Y))
_SPHERE_FACES = ((Z, -X, Y), (Y, Z, -X), (-Z, X, Y), (-Y, -X, Z), (-X, -Z, Y), (X, Z, Y))
# In the order of the faces.
_CUBE_CHARTS = (
    _Chart((0.8438, 0.5), -X, Y),
    _Chart((0.1569, 0.5), X, Z),
    _Chart((0.5, 0.5), -X, -Y),
    _Chart((0.5, 0.1569), -X, Z),
    _Chart((0.8431, 0.1569), Y, Z),
    _Chart((0.1569, 0.1569), -Y, Z),
)
_SPHERE_CHARTS = (
    _Chart((1 / 2, 2 / 13), Y, X),
    _Chart((11 / 13, 2 / 13), -X, -Z),
    _Chart((11 / 13, 1 / 2), Y, -X),
    _Chart((1 / 2, 1 / 2), -X, Z),
    _Chart((2 / 13, 1 / 2), Y, Z),
    _Chart((2 / 13, 2 / 13), Y, -Z),
)
_CAPSULE_CHARTS = (
    _Chart((1 / 9, 0.261), X, -Y),
    _Chart((1 / 9, 0.678), -X, -Z),
    _Chart((0.369, 0.262), -X, -Y),
    _Chart((0.367, 0.678), -X, Z),
    _Chart((0.63, 0.262), Z, -Y),
    _Chart((0.888, 0.262), -Z, -Y),
)
_SUBDIVISION_LEVELS = 3
_CELL_COUNT = 2**_SUBDIVISION_LEVELS  # along an edge of the subdivided cube
# The sphere's v coordinates are stretched around each pole. For each square ring of vertices from the pole outward,
# these are the offsets along the ring's sides and at its corners.
_NORTH_V_OFFSETS = ((0.156, 0.156), (0.091, 0.066), (0.024, 0.0), (0.0, 0.0), (0.0, 0.0))
_SOUTH_V_OFFSETS = ((-0.164, -0.164), (-0.088, -0.06), (-0.034, -0.017), (-0.0055, 0.007), (0.0, 0.0))
_CYLINDER_SEGMENT_COUNT = 20


def _triangulate_grid(row_count: int, column_count: int) -> NDArray[np.intp]:
    """Returns the triangles of a grid of vertices in row-major order, whose rows run right as seen from the front."""
    index = np.arange(row_count * column_count).reshape(row_count, column_count)
    bottom_left, bottom_right, top_left, top_right = index[:-1, :-1], index[:-1, 1:], index[1:, :-1], index[1:, 1:]
    corners = [bottom_left, top_right, bottom_right, top_right, bottom_left, top_left]
    return np.stack(corners, axis=-1).reshape(-1, 3)


def _list_corners(grid: Array) -> Array:
    """Returns the vectors in `grid`, which is indexed by row and column, by triangle and corner."""
    row_count, column_count, size = grid.shape
    return grid.reshape(-1, size)[_triangulate_grid(row_count, column_count)]


def _weld_corners(positions: Array, normals: Array, uvs: Array, lightmap_uvs: Array) -> Model:
    """Returns the model with the specified attributes, which are indexed by triangle and corner."""
    rows = np.concatenate([positions, normals, uvs, lightmap_uvs], axis=-1).reshape(-1, 10)
    vertices, indices = deduplicate_rows(rows)
    positions, normals, uvs, lightmap_uvs = np.hsplit(vertices, [3, 6, 8])
    return Model(positions, normals, uvs, [indices], extra_uvs=[lightmap_uvs])


def create_rectangle(center: Array, u_edge: Array, v_edge: Array, cell_count: int = 1) -> Patch:
    steps = np.arange(cell_count + 1) / cell_count
    uvs = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    positions = center + (uvs[:, :1] - 0.5) * u_edge + (uvs[:, 1:] - 0.5) * v_edge
    normals = np.broadcast_to(np.sign(cross(v_edge, u_edge)), positions.shape)
    return Patch(positions, normals, uvs, _triangulate_grid(len(steps), len(steps)))


def merge_patches(patches: Sequence[Patch], *, as_submeshes: bool = False, extra_uvs: Sequence[Array] = ()) -> Model:
    starts = np.cumsum([0] + [len(patch.positions) for patch in patches])
    triangles = [patch.triangles + start for patch, start in zip(patches, starts, strict=False)]
    positions, normals, uvs = (np.concatenate([patch[part] for patch in patches]) for part in range(3))
    submeshes = triangles if as_submeshes else [np.concatenate(triangles)]
    return Model(positions, normals, uvs, submeshes, extra_uvs=extra_uvs)


def _create_cube() -> Model:
    patches = [create_rectangle(normal / 2, u_edge, v_edge) for normal, u_edge, v_edge in _CUBE_FACES]
    charts = zip(_CUBE_CHARTS, patches, strict=True)
    lightmap_uvs = [chart.project_points(patch.positions, (0.3056, 0.3056)) for chart, patch in charts]
    return merge_patches(patches, extra_uvs=[np.concatenate(lightmap_uvs)])


def _create_cube_sphere() -> tuple[Array, Array]:
    """Returns a grid of points on each face of the unit cube, and their directions after Catmull-Clark subdivision."""
    faces = [create_rectangle(normal / 2, u_edge, v_edge).positions for normal, u_edge, v_edge in _SPHERE_FACES]
    cube_points, smoothed_points = subdivide_cube(np.reshape(faces, (-1, 2, 2, 3)), _SUBDIVISION_LEVELS)
    return cube_points, round_to_float32(normalize(smoothed_points))


def _compute_longitudes(directions: Array, pole_sector_count: int) -> Array:
    """Returns the angle from +x toward +z, in turns from 0 to 1, of each triangle corner in `directions`.

    A corner on the seam is on its triangle's side. One at a pole is at the center of its triangle's sector.
    """
    x, z = directions[..., 0], directions[..., 2]
    turns = round_to_float32(np.arctan2(z, x) / (2 * np.pi)) % 1
    is_pole = (x == 0) & (z == 0)
    last_turn = np.where(is_pole, 0, turns).max(axis=1, keepdims=True)
    turns = np.where((turns == 0) & (last_turn > 0.5), 1, turns)
    last_turn = np.where(is_pole, 0, turns).max(axis=1, keepdims=True)
    sector_centers = (np.ceil(last_turn * pole_sector_count) - 0.5) / pole_sector_count
    return np.where(is_pole, sector_centers, turns)


def _create_sphere() -> Model:
    """Returns a subdivided cube that is projected onto a sphere, with a cylindrical UV projection."""
    grids, direction_grids = _create_cube_sphere()
    faces = [_list_corners(grid) for grid in grids]
    charts = zip(_SPHERE_CHARTS, faces, strict=True)
    lightmap_uvs = np.concatenate([chart.project_points(face, (4 / 13, 4 / 13)) for chart, face in charts])
    cube_points, directions = np.concatenate(faces), np.concatenate([_list_corners(grid) for grid in direction_grids])
    heights = directions[..., 1]

    cells = np.abs(cube_points[..., ::2] * _CELL_COUNT).astype(np.intp)
    rings, is_corner = cells.max(axis=-1), cells[..., 0] == cells[..., 1]
    offset_table = np.array([_SOUTH_V_OFFSETS, _NORTH_V_OFFSETS])
    v_offsets = offset_table[(heights > 0).astype(np.intp), rings, is_corner.astype(np.intp)]
    u = 0.99925 * _compute_longitudes(-directions, pole_sector_count=4) - 0.0009
    uvs = np.stack([u, 0.5009 + 0.3165 * heights + v_offsets], axis=-1)

    # The hemispheres differ slightly in size. The axes and half of the equator, evenly spaced, are on the exact sphere.
    positions = np.where(heights[..., np.newaxis] >= 0, 0.50028 * directions - 0.0009 * Y, 0.49853 * directions)
    is_on_axis, is_evenly_spaced = np.abs(directions).max(axis=-1) == 1, (heights == 0) & (directions[..., 2] > 0)
    positions[is_on_axis] = directions[is_on_axis] / 2
    circle = _create_circle(4 * _CELL_COUNT)
    nearest = dot(directions[is_evenly_spaced, np.newaxis], circle).argmax(axis=1)
    positions[is_evenly_spaced] = circle[nearest] / 2
    return _weld_corners(positions, normalize(positions), uvs, lightmap_uvs)


def _create_capsule() -> Model:
    """Returns the subdivided cube of the sphere, split at its equator, with a cylindrical UV projection."""
    half = _CELL_COUNT // 2
    faces, lightmap_uvs = [], []
    for chart, grid, directions in zip(_CAPSULE_CHARTS, *_create_cube_sphere(), strict=True):
        is_side = grid[0, 0, 1] != grid[-1, 0, 1]
        rows = [*range(half + 1), *range(half, _CELL_COUNT + 1)] if is_side else list(range(_CELL_COUNT + 1))
        hemispheres = np.sign(grid[rows, :, 1:2])
        if is_side:
            hemispheres[half], hemispheres[half + 1] = -1, 1
        faces.append(_list_corners(np.concatenate([directions[rows], hemispheres * Y], axis=-1)))
        lightmap_uvs.append(_list_corners(chart.project_points(grid[rows] + 0.65 * hemispheres * Y, (2 / 9, 0.2266))))
    directions, axis_points = np.split(np.concatenate(faces), 2, axis=-1)
    positions = (directions + axis_points) / 2
    is_equator, is_pole = directions[..., 1:2] == 0, np.abs(directions[..., 1]) == 1
    normals = normalize(directions + 0.047 * is_equator * axis_points)  # averaged with the adjacent faces
    v = 0.5 + positions[..., 1] * np.where(is_pole, 0.499, 0.4926)
    uvs = np.stack([_compute_longitudes(directions, pole_sector_count=2), v], axis=-1)
    return _weld_corners(positions, normals, uvs, np.concatenate(lightmap_uvs))


def _create_circle(segment_count: int) -> Array:
    """Returns the directions from -x through -z, +x and +z to -x again that bound `segment_count` equal segments."""
    angles = (360 * segment / segment_count - 180 for segment in range(segment_count + 1))
    return np.array([(cosine, 0, sine) for sine, cosine in map(sine_and_cosine, angles)])


def _create_cylinder() -> Model:
    """Returns a cylinder whose u coordinate runs from 0 to 1 on each half of its side."""
    segment_count, parts = _CYLINDER_SEGMENT_COUNT, []
    circle = _create_circle(segment_count)
    cell = _list_corners(np.stack(np.meshgrid([0.0, 1.0], [0.0, 1.0]), axis=-1))
    across, along = cell[..., :1], cell[..., 1:]
    for segment in range(segment_count):
        normals = np.where(across, circle[segment + 1], circle[segment])
        u = (segment % (segment_count // 2) + across) / (segment_count // 2)
        lightmap_turns = ((segment - 1) % segment_count + across) / segment_count
        lightmap_uvs = np.concatenate([0.0083 + 0.9889 * lightmap_turns, 0.0026 + 0.6321 * along], axis=-1)
        parts.append((normals / 2 + (2 * along - 1) * Y, normals, np.concatenate([u, along], axis=-1), lightmap_uvs))
    fan = np.stack([np.zeros((segment_count, 3)), circle[:-1], circle[1:]], axis=1) / 2
    for side, lightmap_center in ((-1, (0.5536, 0.8274)), (1, (0.1748, 0.8274))):
        points = fan[:, ::-side]
        uvs = _Chart((0.5, 0.5), -side * X, -Z).project_points(points, (0.992, 0.992))
        lightmap_uvs = _Chart(lightmap_center, -side * X, -Z).project_points(points, (0.341, 0.341))
        parts.append((points + side * Y, np.broadcast_to(side * Y, points.shape), uvs, lightmap_uvs))
    return _weld_corners(*(np.concatenate(attribute) for attribute in zip(*parts, strict=True)))


_GENERATORS: dict[str, Callable[[], Model]] = {
    "quad": lambda: merge_patches([create_rectangle(np.zeros(3), X, Y)]),
    "plane": lambda: merge_patches([create_rectangle(np.zeros(3), -10 * X, -10 * Z, cell_count=10)]),
    "cube": _create_cube,
    "sphere": _create_sphere,
    "capsule": _create_capsule,
    "cylinder": _create_cylinder,
}


@cache
def create_primitive(name: str) -> Model:
    return CacheEntry(f"primitive {name}").get_or_create_object(_GENERATORS[name])
