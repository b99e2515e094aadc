"""Clipping and triangle setup: converts clip-space vertices to edge functions, 16 triangles at a time.

Vertices snap to 1/256 of a pixel, after which the arithmetic is exact: the edge functions are integers below 2^53,
stored in F64. A pixel is covered if its center is inside, or on a left or bottom edge, which is the top-left rule with
row 0 at the bottom. The same rule applies to each sample. A triangle is clipped only if it crosses the near or far
plane or the guard band, within which its coordinates fit 24 bits.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_, or_

from shaderproof import jit
from shaderproof.backends.cpu.records import (
    DRAW,
    FLOATS,
    GROUPS_PER_CHUNK,
    LANE_INDICES,
    LANES,
    TRIANGLE_SETUP,
    get_vertex_offset,
)
from shaderproof.jit import (
    F32,
    F64,
    I32,
    LocalVariable,
    Pointer,
    PointerTo,
    Record,
    Value,
    allocate_local,
    define_routine,
    iterate_lanes,
    iterate_range,
    select,
    trace_if,
    vector_math,
)

SUBPIXELS = 256
MAX_COORDINATE = 2**23  # subpixels from the origin
_MIN_W = 2.0**-60
_CLIP_VERTEX = F64.with_lanes(8)  # a clipped vertex: x, y, z, w, and the barycentric coordinates of vertices 1 and 2

Position = Sequence[Value]


def _compute_plane_distances(draw: Record, position: Position) -> list[Value]:
    """Returns the signed distance of `position` from each clipping plane, positive inside."""
    x, y, z, w = position
    side, depth = w * w.type(draw.state.guard_band), w * w.type(draw.state.depth_limit)
    return [w - _MIN_W, depth + z, depth - z, side + x, side - x, side + y, side - y]


def _load_positions(draw: Record, vertices: Sequence[Value]) -> list[Position]:
    words = [get_vertex_offset(vertex, draw.state.slot_count) for vertex in vertices]
    return [[(draw.vertices + axis * LANES)[word] for axis in range(4)] for word in words]


def _classify_triangles(draw: Record, positions: Sequence[Position]) -> tuple[Value, Value]:
    """Returns the lanes whose triangles at `positions` may be visible, and the subset that requires clipping."""
    distances = [_compute_plane_distances(draw, position) for position in positions]
    outside = [[distance < 0 for distance in plane] for plane in zip(*distances, strict=True)]
    is_finite = reduce(and_, (abs(axis) < math.inf for position in positions for axis in position))
    is_visible = is_finite & ~reduce(or_, (reduce(and_, plane) for plane in outside))
    return is_visible, is_visible & reduce(or_, (reduce(or_, plane) for plane in outside))


def is_top_left_edge(a: Value, b: Value) -> Value:
    """Returns whether the edge with the coefficients `a` and `b` includes the points that are exactly on it."""
    is_horizontal: Value = a == 0
    return (a > 0) | (is_horizontal & (b > 0))


def _compute_setup(
    draw: Record, positions: Sequence[Position], mask: Value, out: Record, *, bounds_only: bool = False
) -> None:
    """Writes the setup of the triangles in `mask`, which require no further clipping, to `out`."""
    inverse_w = [1 / position[3] for position in positions]
    snapped, bounds = [], []
    margin = select(draw.state.sample_count > 1, I32(SUBPIXELS // 2), 0)  # a sample's maximum offset from the center
    for axis, size in enumerate((draw.state.width, draw.state.height)):
        half = F32(size * (SUBPIXELS // 2))
        coordinates = [
            I32(
                vector_math.round_even(
                    vector_math.clamp(position[axis] * q * half + half, -MAX_COORDINATE, MAX_COORDINATE)
                )
            )
            - SUBPIXELS // 2
            for position, q in zip(positions, inverse_w, strict=True)
        ]  # from the center of pixel 0
        snapped.append(coordinates)
        low, high = reduce(vector_math.minimum, coordinates) - margin, reduce(vector_math.maximum, coordinates) + margin
        bounds += [vector_math.maximum((low + SUBPIXELS - 1) >> 8, 0), vector_math.minimum(high >> 8, size - 1)]
    (x, y), (left, right, bottom, top) = snapped, bounds

    area = F64(x[1] - x[0]) * F64(y[2] - y[0]) - F64(x[2] - x[0]) * F64(y[1] - y[0])
    is_drawn = mask & (area != 0) & (area * draw.state.culled_sign <= 0) & (left <= right) & (bottom <= top)
    out.left[0], out.right[0], out.bottom[0], out.top[0] = left, right, bottom, select(is_drawn, top, -1)
    if bounds_only:
        return
    out.is_front[0] = I32(area * draw.state.front_sign > 0)

    scale = F32(SUBPIXELS / abs(area))
    depth = [position[2] * q * 0.5 + 0.5 for position, q in zip(positions, inverse_w, strict=True)]
    slope_x = slope_y = F32(0)
    for edge in range(3):
        start, end = (edge + 1) % 3, (edge + 2) % 3
        a, b = (select(area < 0, -step, step) for step in (y[start] - y[end], x[end] - x[start]))
        exact = -(F64(a) * F64(x[start]) + F64(b) * F64(y[start]))
        c = vector_math.floor(select(is_top_left_edge(a, b), exact, exact - 1) * (1 / SUBPIXELS))
        depth_delta = (depth[edge] - depth[0]) * scale
        slope_x, slope_y = slope_x + depth_delta * F32(a), slope_y + depth_delta * F32(b)
        fields = {
            "a": a,
            "b": b,
            "c": c,
            "fraction": F32(exact * (1 / SUBPIXELS) - c),
            "q": inverse_w[edge] * scale,
            "z": depth_delta,
        }
        for name, value in fields.items():
            getattr(out, f"{name}{edge}")[0] = value
    out.z0[0] = depth[0] + (
        vector_math.maximum(abs(slope_x), abs(slope_y)) * draw.state.slope_offset + draw.state.constant_offset
    )


def _set_up_group(draw: Record, group: Value, out: Record, *, bounds_only: bool = False) -> Value:
    """Sets up the unclipped triangles of `group`, and returns the lanes that require `clip_triangle`."""
    positions = _load_positions(draw, [draw.indices[group * 4 + corner] for corner in range(3)])
    is_visible, needs_clipping = _classify_triangles(draw, positions)
    _compute_setup(draw, positions, is_visible & ~needs_clipping, out, bounds_only=bounds_only)
    return needs_clipping


@define_routine(PointerTo(DRAW), I32, PointerTo(TRIANGLE_SETUP))
def set_up_triangles(draws: Pointer, group: Value, out: Pointer) -> None:
    out[0].needs_clipping[0] = I32(_set_up_group(draws[0], group, out[0]))


def load_index(draw: Record, triangle: Value, corner: int) -> Value:
    """Loads the index of vertex `corner` of `triangle`, or its primitive ID if `corner` is 3."""
    return I32(draw.indices.cast_to(I32)[get_vertex_offset(triangle, 4) + corner * LANES])


@define_routine(PointerTo(DRAW), I32, PointerTo(TRIANGLE_SETUP))
def clip_triangle(draws: Pointer, triangle: Value, out: Pointer) -> None:
    """Clips `triangle` with the Sutherland-Hodgman algorithm, and sets up the resulting fan in `out`."""
    draw = draws[0]
    polygon, scratch = allocate_local(_CLIP_VERTEX, LANES + 2), allocate_local(_CLIP_VERTEX, LANES)
    for index, position in enumerate(
        _load_positions(draw, [load_index(draw, triangle, corner) for corner in range(3)])
    ):
        polygon[index] = F64([0, 0, 0, 0, index == 1, index == 2, 0, 0])
        for axis, value in enumerate(position):
            (polygon + index).cast_to(F64)[axis] = F64(value)

    count, distances = LocalVariable(I32(3)), allocate_local(F64, 7)
    with iterate_range(0, 7) as plane:

        def compute_distance(vertex: Value) -> Value:
            for index, value in enumerate(_compute_plane_distances(draw, [vertex[axis] for axis in range(4)])):
                distances[index] = value
            return F64(distances[plane])

        _clip_polygon(polygon, scratch, count, compute_distance)

    last = vector_math.maximum(count.value - 1, 0)
    # The polygon is transposed and padded with its last vertex in a loop, because gathers are slow to compile.
    components = [allocate_local(F32, LANES + 2) for _ in range(6)]
    with iterate_range(0, LANES + 2) as vertex_index:
        vertex = (polygon + vector_math.minimum(vertex_index, last)).cast_to(F64)
        for axis, component in enumerate(components):
            component[vertex_index] = F32(vertex[axis])

    fan = [[FLOATS(component[0]) for component in components[:4]]]
    fan += [[component.load_vector(LANES, corner) for component in components[:4]] for corner in (1, 2)]
    _compute_setup(draw, fan, I32(LANE_INDICES) + 2 <= last, out[0])
    out[0].barycentrics[0], out[0].barycentrics[LANES] = (component.load_vector(LANES) for component in components[4:])


def _clip_polygon(
    polygon: Pointer, scratch: Pointer, count: LocalVariable, compute_distance: Callable[[Value], Value]
) -> None:
    output_count = LocalVariable(I32(0))

    def append_vertex(vertex: Value) -> None:
        scratch[output_count.value] = vertex
        output_count.value = vector_math.minimum(
            output_count.value + 1, LANES - 1
        )  # rounding could make the polygon concave

    polygon[count.value] = polygon[0]
    with iterate_range(0, count.value) as index:
        start, end = polygon[index], polygon[index + 1]
        start_distance, end_distance = compute_distance(start), compute_distance(end)
        with trace_if(start_distance >= 0):
            append_vertex(start)
        with trace_if((start_distance >= 0) != (end_distance >= 0)):
            # Symmetric in its endpoints, so both triangles that share the edge get the same vertex.
            append_vertex(
                (start * abs(end_distance) + end * abs(start_distance)) / (abs(start_distance) + abs(end_distance))
            )
    count.value = output_count.value
    with iterate_range(0, count.value) as index:
        polygon[index] = scratch[index]


@define_routine(PointerTo(DRAW), I32, I32)
def compute_row_bounds(draws: Pointer, chunk: Value, _thread: Value) -> None:
    """Writes the `row_bounds` of the triangles in `chunk`, so that a tile row can skip triangles outside its rows."""
    draw, out = draws[0], allocate_local(TRIANGLE_SETUP)[0]
    with iterate_range(
        chunk * GROUPS_PER_CHUNK, vector_math.minimum((chunk + 1) * GROUPS_PER_CHUNK, draw.group_count)
    ) as group:
        needs_clipping = _set_up_group(draw, group, out, bounds_only=True)
        rows = (draw.row_bounds + group * 2).cast_to(I32)
        rows[0], rows[LANES] = out.bottom.load_vector(LANES), out.top.load_vector(LANES)
        with iterate_lanes(needs_clipping) as lane:
            draw.state.clip_triangle.call_routine(draws, group * LANES + lane, out)
            _store_bounds_union(rows + lane, out.bottom.load_vector(LANES), out.top.load_vector(LANES))
        group_rows = (draw.row_bounds + draw.group_count * 2).cast_to(I32) + get_vertex_offset(group, 2)
        _store_bounds_union(group_rows, rows.load_vector(LANES), rows.load_vector(LANES, LANES))


def _store_bounds_union(rows: Pointer, bottom: Value, top: Value) -> None:
    """Stores the union of the row ranges from `bottom` to `top` to the lane of `row_bounds` at `rows`."""
    rows[0] = jit.reduce_lanes("smin", select(top < 0, MAX_COORDINATE, bottom))
    rows[LANES] = jit.reduce_lanes("smax", top)
