"""Rasterizes a draw's triangles, in order, into one tile row, and shades and merges the covered blocks."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from functools import reduce
from operator import add, and_, ge, or_
from typing import NamedTuple

from shaderproof.backends.cpu.output_merger import (
    DepthStencilState,
    load_sample_masks,
    run_depth_test,
    run_stencil_test,
)
from shaderproof.backends.cpu.records import (
    BLOCK_SIZE,
    DEPTH_PLANE,
    DRAW,
    FLOATS,
    INTS,
    LANE_INDICES,
    LANE_X,
    LANE_Y,
    LANES,
    PASS,
    STENCIL_PLANE,
    TILE_SIZE,
    TRIANGLE_SETUP,
    create_packet_struct,
    get_vertex_offset,
)
from shaderproof.backends.cpu.triangle_setup import SUBPIXELS, is_top_left_edge, load_index
from shaderproof.frame.multisampling import SAMPLE_GRID_SIZE, SAMPLE_OFFSETS
from shaderproof.jit import (
    BOOL,
    F32,
    F64,
    I32,
    U8,
    U32,
    LocalVariable,
    Operand,
    Pointer,
    PointerTo,
    Record,
    Value,
    allocate_local,
    define_routine,
    iterate_lanes,
    iterate_range,
    select,
    trace_block,
    trace_if,
    vector_math,
)

_MAX_EDGE_VALUE = 1 << 30  # an edge function of larger magnitude cannot change sign within a tile
_PACKETS_PER_FLUSH = 16


class RasterizerKey(NamedTuple):
    """The state that a rasterizer routine is specialized for.

    Each routine takes about 0.1 s to compile, so color formats and blending are in a separate one, `merge_colors`.
    """

    depth_stencil: DepthStencilState | None
    color_output_count: int
    sample_count: int
    runs_shader: bool
    has_late_tests: bool
    has_late_depth_write: bool
    writes_depth: bool
    has_centroid: bool


class _Sample(NamedTuple):
    """One sample of each pixel of a block: the lanes that cover it, and their depths."""

    mask: Value
    depth: Value


class _SampleOffset(NamedTuple):
    """The change of a triangle's integer edge functions, weights and depth from a pixel's center to one sample."""

    edges: list[Value]
    weights: list[Value]
    depth: Value


@define_routine(PointerTo(DRAW), I32, PointerTo(PointerTo(U8)), PointerTo(PASS))
def rasterize_draw(draws: Pointer, tile_row: Value, planes: Pointer, passes: Pointer, *, key: RasterizerKey) -> None:
    draw, min_x, max_x = draws[0], passes[0].min_x, passes[0].max_x
    min_y, max_y = tile_row * TILE_SIZE, tile_row * TILE_SIZE + (TILE_SIZE - 1)
    group_setup = allocate_local(TRIANGLE_SETUP, 2)
    fan_setup = group_setup + 1
    queue = _PacketQueue(draw, planes, passes[0].padded_width, key)

    def find_overlapping_lanes(index: Value) -> Value:
        overlaps: Value = (draw.row_bounds[index * 2] <= max_y) & (draw.row_bounds[index * 2 + 1] >= min_y)
        return overlaps

    with iterate_range(0, draw.group_count, LANES) as first_group:
        is_group = first_group + I32(LANE_INDICES) < draw.group_count
        with iterate_lanes(is_group & find_overlapping_lanes(draw.group_count + first_group // LANES)) as group_lane:
            group = first_group + group_lane
            draw.state.set_up_triangles.call_routine(draws, group, group_setup)
            with iterate_lanes(find_overlapping_lanes(group)) as lane:
                triangle = group * LANES + lane
                is_clipped = group_setup[0].needs_clipping[lane] != 0
                setup_lanes = LocalVariable(U32(1) << U32(lane))
                with trace_if(is_clipped):
                    draw.state.clip_triangle.call_routine(draws, triangle, fan_setup)
                    setup_lanes.value = (fan_setup[0].top.load_vector(LANES) >= min_y).to_bitmask()
                setup = group_setup[group_setup[0].needs_clipping[lane]]
                with iterate_lanes(setup_lanes.value) as setup_lane:
                    rasterizer = _TriangleRasterizer(draw, triangle, setup, setup_lane, is_clipped, queue)
                    rasterizer.traverse_tiles(min_y, min_x, max_x)
    queue.flush_packets()


class _PacketQueue:
    """A queue of fragment packets to shade and merge.

    Separate short loops pipeline better on the CPU than one long loop.
    """

    def __init__(self, draw: Record, planes: Pointer, block_count: Value, key: RasterizerKey) -> None:
        self._draw, self._planes, self._block_count, self.key = draw, planes, block_count, key
        self._depth_plane = planes[DEPTH_PLANE].cast_to(FLOATS)
        self._stencil_plane = planes[STENCIL_PLANE].cast_to(U8.with_lanes(LANES))
        self._packet_struct = create_packet_struct(key.color_output_count, key.sample_count)
        self._packets = allocate_local(self._packet_struct, _PACKETS_PER_FLUSH + LANES)
        self._packet_count = LocalVariable(I32(0))

    def add_block(
        self, block_index: Value, samples: Sequence[_Sample], is_front: Value, fill_packet: Callable[[Record], None]
    ) -> None:
        """Runs the early fragment tests on block `block_index`, and queues it if one of `samples` needs shading."""
        if not self.key.has_late_tests:
            samples = self._run_fragment_tests(block_index, samples, is_front)
        if not self.key.has_late_depth_write:
            self._write_depth(block_index, samples)
        if self.key.runs_shader:
            mask = reduce(or_, (sample.mask for sample in samples))
            with trace_if(mask.any()):
                packet = self._packets[self._packet_count.value]
                packet.block_index, packet.is_front = block_index, is_front
                _store_coverage(packet, samples, mask)
                if self.key.sample_count > 1 and self.key.has_late_depth_write:
                    for index, sample in enumerate(samples):
                        packet.sample_depths[index] = sample.depth
                fill_packet(packet)
                self._packet_count.value += 1

    def flush_packets_if_required(self) -> None:
        """Flushes the packet queue if it is full or has pending depth writes.

        Call this method between two packets of the same block.
        """
        with trace_if(self._packet_count.value >= (1 if self.key.has_late_depth_write else _PACKETS_PER_FLUSH)):
            self.flush_packets()

    def flush_packets(self) -> None:
        if not self.key.runs_shader:
            return
        packet_count, packet_size = self._packet_count.value, I32(ctypes.sizeof(self._packet_struct.c_type))
        self._draw.fragment_shader.call_routine(self._draw, self._packets, packet_count, packet_size)
        if self.key.has_late_depth_write:
            with iterate_range(0, packet_count) as index:
                self._run_late_stage(self._packets[index])
        self._draw.state.merge_colors.call_routine(self._packets, packet_count, self._planes, self._block_count)
        self._packet_count.value = 0

    def _run_late_stage(self, packet: Record) -> None:
        """Runs any late fragment tests on the shaded `packet`, updates its coverage, and writes its depth."""
        block_index, samples = packet.block_index, self._load_samples(packet)
        if self.key.has_late_tests:
            samples = self._run_fragment_tests(block_index, samples, packet.is_front)
            _store_coverage(packet, samples, reduce(or_, (sample.mask for sample in samples)))
        self._write_depth(block_index, samples)

    def _load_samples(self, packet: Record) -> Sequence[_Sample]:
        """Returns the samples that the shaded `packet` covers."""
        has_one_depth = self.key.sample_count == 1 or self.key.writes_depth
        return [
            _Sample(mask, packet.depth if has_one_depth else packet.sample_depths[index])
            for index, mask in enumerate(load_sample_masks(packet, self.key.sample_count))
        ]

    def _run_fragment_tests(self, block_index: Value, samples: Sequence[_Sample], is_front: Value) -> Sequence[_Sample]:
        if not (state := self.key.depth_stencil):
            return samples
        results = []
        for index, (mask, depth) in enumerate(samples):
            offset = self._block_count * index + block_index
            passed = run_depth_test(state, self._depth_plane + offset, depth)
            if state.stencil_faces:
                stencil = self._stencil_plane + offset
                passed &= run_stencil_test(state.stencil_faces, self._draw.state, stencil, BOOL(is_front), mask, passed)
            results.append(_Sample(mask & passed, depth))
        return results

    def _write_depth(self, block_index: Value, samples: Sequence[_Sample]) -> None:
        if self.key.depth_stencil and self.key.depth_stencil.depth_write:
            for index, (mask, depth) in enumerate(samples):
                self._depth_plane.store_masked(self._block_count * index + block_index, depth, mask)


def _store_coverage(packet: Record, samples: Sequence[_Sample], pixel_mask: Value) -> None:
    """Stores the masks of `samples`, and their union `pixel_mask`, in `packet`."""
    packet.coverage = pixel_mask.to_words()
    if len(samples) > 1:
        bits = (select(sample.mask, INTS(1 << index), 0) for index, sample in enumerate(samples))
        packet.sample_mask = reduce(or_, bits)


class _TriangleRasterizer:
    """A rasterizer for the triangle in `lane` of `setup`.

    That triangle is `triangle` itself or, if `is_clipped`, one triangle of its clipped fan.
    """

    def __init__(
        self, draw: Record, triangle: Value, setup: Record, lane: Value, is_clipped: Value, queue: _PacketQueue
    ) -> None:
        self._setup, self._lane, self._is_clipped, self._queue = setup, lane, is_clipped, queue
        self._primitive = U32(load_index(draw, triangle, 3))
        self._vertices = [
            draw.vertices + get_vertex_offset(load_index(draw, triangle, corner), draw.state.slot_count)
            for corner in range(3)
        ]
        self._a, self._b, self._c, fractions, self._q, self._z = (
            [getattr(setup, f"{name}{edge}")[lane] for edge in range(3)]
            for name in ("a", "b", "c", "fraction", "q", "z")
        )
        self._steps = [a * I32(LANE_X) + b * I32(LANE_Y) for a, b in zip(self._a, self._b, strict=True)]
        self._weight_steps = [F32(step) + fraction for step, fraction in zip(self._steps, fractions, strict=True)]
        self._stores_depth_and_w = (draw.state.reads_depth_or_w != 0) | queue.key.has_late_depth_write
        self._is_front = setup.is_front[lane]
        offsets = SAMPLE_OFFSETS[queue.key.sample_count] if queue.key.sample_count > 1 else ()
        self._sample_offsets = [self._compute_sample_offset(fractions, x, y) for x, y in offsets]

    def _compute_sample_offset(self, fractions: Sequence[Value], x: int, y: int) -> _SampleOffset:
        """Returns the offsets for the sample at (`x`, `y`) on the sample grid. The edge offsets are exact."""
        edges, weights = [], []
        for a, b, fraction in zip(self._a, self._b, fractions, strict=True):
            remainder = I32(fraction * SUBPIXELS) - I32(~is_top_left_edge(a, b))  # in subpixels, from 0 to 255
            step = a * x + b * y
            edges.append(((remainder >> 4) + step) >> 4)
            weights.append(F32(step) * (1 / SAMPLE_GRID_SIZE))
        return _SampleOffset(edges, weights, weights[1] * self._z[1] + weights[2] * self._z[2])

    def traverse_tiles(self, min_y: Value, min_x: Value, max_x: Value) -> None:
        """Rasterizes the triangle into the tile row that starts at pixel row `min_y`, from `min_x` to `max_x`.

        A coarse test, with one lane per block, skips the blocks that the triangle does not overlap. A tile that is
        inside all edges requires no further edge test.
        """
        left, right, bottom, top = (
            getattr(self._setup, name)[self._lane] for name in ("left", "right", "bottom", "top")
        )
        left, right = vector_math.maximum(left, min_x), vector_math.minimum(right, max_x)
        block_x, block_y = I32(LANE_X) * BLOCK_SIZE, I32(LANE_Y) * BLOCK_SIZE + min_y
        overlaps_rows = (block_y + BLOCK_SIZE > bottom) & (block_y <= top)
        first_tile_edges = [c + F64(b) * F64(min_y) for b, c in zip(self._b, self._c, strict=True)]
        max_increments = self._compute_extreme_increments(vector_math.maximum, BLOCK_SIZE)
        min_increments = self._compute_extreme_increments(vector_math.minimum, TILE_SIZE)
        interior_origins = [F64(-increment) for increment in min_increments]
        integer_edges, float_edges = allocate_local(I32, 3 * LANES), allocate_local(F32, 3 * LANES)
        with iterate_range(left & -TILE_SIZE, right + 1, TILE_SIZE) as x:
            overlaps = overlaps_rows & (block_x + x + BLOCK_SIZE > left) & (block_x + x <= right)
            origins = [start + F64(a) * F64(x) for start, a in zip(first_tile_edges, self._a, strict=True)]
            edges = self._compute_block_edges(origins, float_edges)
            with trace_block() as done:
                with trace_if(reduce(and_, map(ge, origins, interior_origins))):
                    with iterate_lanes(overlaps) as lane:
                        masks = [BOOL.with_lanes(LANES)(True)] * self._queue.key.sample_count
                        self._rasterize_block(x + lane, min_y, masks, float_edges + lane)
                    done.emit_jump()
                for edge, (values, increment) in enumerate(zip(edges, max_increments, strict=True)):
                    integer_edges[edge * LANES] = values
                    overlaps &= values + increment >= 0
                with iterate_lanes(overlaps) as lane:
                    self._rasterize_block(x + lane, min_y, self._test_edges(integer_edges + lane), float_edges + lane)
            self._queue.flush_packets_if_required()

    def _compute_extreme_increments(self, extremum: Callable[[Value, Operand], Value], size: int) -> list[Value]:
        """Returns each edge function's `extremum` at the samples of `size` x `size` pixels, minus its first value."""
        increments = [(extremum(a, 0) + extremum(b, 0)) * (size - 1) for a, b in zip(self._a, self._b, strict=True)]
        if not self._sample_offsets:
            return increments
        sample_edges = zip(*(offset.edges for offset in self._sample_offsets), strict=True)
        return [
            increment + reduce(extremum, offsets) for increment, offsets in zip(increments, sample_edges, strict=True)
        ]

    def _compute_block_edges(self, origins: Sequence[Value], float_edges: Pointer) -> list[Value]:
        """Returns each edge function at the first pixel of each block, from its value in `origins` for the tile.

        The results are clamped integers. The unclamped values are stored to `float_edges`.
        """
        steps, edges = [step * BLOCK_SIZE for step in self._steps], []
        for edge, (origin, step) in enumerate(zip(origins, steps, strict=True)):
            edges.append(I32(vector_math.clamp(origin, -_MAX_EDGE_VALUE, _MAX_EDGE_VALUE)) + step)
            float_edges[edge * LANES] = F32(edges[-1])
        with trace_if(reduce(vector_math.maximum, map(abs, origins)) > _MAX_EDGE_VALUE):
            for edge, (origin, step) in enumerate(zip(origins, steps, strict=True)):
                float_edges[edge * LANES] = F32(origin + F64(step))
        return edges

    def _test_edges(self, integer_edges: Pointer) -> list[Value]:
        """Returns, for each sample, the covered lanes of the block whose first pixel has `integer_edges`."""
        centers = [integer_edges[edge * LANES] + step for edge, step in enumerate(self._steps)]
        samples = [list(map(add, centers, offset.edges)) for offset in self._sample_offsets] or [centers]
        return [reduce(or_, edges) >= 0 for edges in samples]

    def _rasterize_block(self, block_index: Value, min_y: Value, masks: Sequence[Value], float_edges: Pointer) -> None:
        weights = [float_edges[edge * LANES] + step for edge, step in enumerate(self._weight_steps)]
        unclamped_depth = self._z[0] + (weights[1] * self._z[1] + weights[2] * self._z[2])
        depth = vector_math.clamp(unclamped_depth, 0, 1)
        depths = [vector_math.clamp(unclamped_depth + offset.depth, 0, 1) for offset in self._sample_offsets] or [depth]
        samples = list(map(_Sample, masks, depths))

        def fill_packet(packet: Record) -> None:
            packet.min_y, packet.primitive = min_y, self._primitive
            for corner, vertex in enumerate(self._vertices):
                packet.vertices[corner] = vertex
            w, packet.barycentric1, packet.barycentric2 = self._compute_barycentrics(weights)
            with trace_if(self._stores_depth_and_w):
                packet.depth, packet.w = depth, w
            if self._queue.key.has_centroid:
                _, packet.centroid1, packet.centroid2 = self._compute_barycentrics(
                    self._move_to_centroid(weights, samples)
                )

        self._queue.add_block(block_index, samples, self._is_front, fill_packet)

    def _move_to_centroid(self, weights: list[Value], samples: Sequence[_Sample]) -> list[Value]:
        """Returns `weights` at the first covered sample in each partly covered pixel, as Direct3D specifies."""
        is_partial = reduce(or_, (~sample.mask for sample in samples))
        moved = weights
        for sample, offset in reversed([*zip(samples, self._sample_offsets, strict=False)]):
            moved = [
                select(is_partial & sample.mask, center + step, other)
                for center, step, other in zip(weights, offset.weights, moved, strict=True)
            ]
        return moved

    def _compute_barycentrics(self, weights: list[Value]) -> tuple[Value, Value, Value]:
        """Returns w and the perspective-correct coordinates of vertices 1 and 2 for the screen-space `weights`."""
        over_w = [weight * q for weight, q in zip(weights, self._q, strict=True)]
        w = 1 / (over_w[0] + over_w[1] + over_w[2])
        u, v = over_w[1] * w, over_w[2] * w
        coordinates = LocalVariable(u), LocalVariable(v)
        with trace_if(self._is_clipped):  # converts from the fan triangle's vertices to the original triangle's
            for coordinate, offset in zip(coordinates, (0, LANES), strict=True):
                polygon = self._setup.barycentrics + offset
                first, second, third = polygon[0], polygon[self._lane + 1], polygon[self._lane + 2]
                coordinate.value = first + ((second - first) * u + (third - first) * v)
        return w, coordinates[0].value, coordinates[1].value
