"""Renders one tile row of a render pass: loads or clears the attachments, rasterizes every draw, and stores the result.

The tile row is in its thread's scratch memory, which stays in the processor's cache. It is stored block by block, so a
draw loads or stores a block with one vector per word and sample. A pass whose result is only output or resolved stores
only that image, so if the pass also starts with a clear, its attachments are never allocated.

Each operation on a plane is a separate routine, so a new combination of attachments rarely compiles anything.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import accumulate
from typing import Any, NamedTuple

from shaderproof.backends.cpu import formats
from shaderproof.backends.cpu.planes import Plane, PlaneLayout, create_color_layout
from shaderproof.backends.cpu.records import (
    BLOCK_SIZE,
    DEPTH_PLANE,
    FIRST_COLOR_PLANE,
    LANES,
    MAX_PLANES,
    OUTPUT_PLANE,
    PASS,
    PASS_PROGRAM,
    PLANE,
    PLANE_OPERATION,
    STENCIL_PLANE,
    TILE_SIZE,
)
from shaderproof.frame import TextureFormat
from shaderproof.jit import (
    I32,
    I64,
    U8,
    U32,
    Operand,
    Pointer,
    PointerTo,
    Record,
    Value,
    allocate_local,
    concatenate_vectors,
    define_routine,
    iterate_range,
    select,
    trace_if,
    vector_math,
)

_define_plane_operation = define_routine(PointerTo(PLANE), PointerTo(U8), I32, I32)


class FramebufferLayout(NamedTuple):
    """The formats of a render pass's attachments."""

    color_formats: tuple[TextureFormat, ...]
    has_depth: bool
    has_stencil: bool
    sample_count: int = 1

    @property
    def planes(self) -> dict[int, PlaneLayout]:
        """The layout of each plane, by plane index, in the order of the scratch memory: color first."""
        colors = [create_color_layout(format_, self.sample_count) for format_ in self.color_formats]
        planes = dict(enumerate(colors, FIRST_COLOR_PLANE))
        if self.has_depth:
            planes[DEPTH_PLANE] = PlaneLayout(U32, 1, self.sample_count)  # shares the routines of 8-bit color
        if self.has_stencil:
            planes[STENCIL_PLANE] = PlaneLayout(U8, 1, self.sample_count)
        return planes


@cache
def get_pass_program(
    layout: FramebufferLayout, cleared_planes: tuple[int, ...], output_channel_count: int, stores_attachments: bool
) -> Any:
    """Returns the PASS_PROGRAM record that clears `cleared_planes` of `layout`, and loads its other planes.

    If `output_channel_count` is not 0, color plane 0 is resolved and stored to OUTPUT_PLANE.
    """
    planes, sample_count = layout.planes, layout.sample_count
    *offsets, bytes_per_pixel = accumulate((plane.bytes_per_pixel for plane in planes.values()), initial=0)
    loads, stores = [], []
    for (index, plane), offset in zip(planes.items(), offsets, strict=True):
        create_operation = partial(PLANE_OPERATION, plane_index=index, scratch_offset=offset)
        if index in cleared_planes:
            color_format = layout.color_formats[index - FIRST_COLOR_PLANE] if index >= FIRST_COLOR_PLANE else None
            loads.append(create_operation(routine=_clear_plane(layout=plane, color_format=color_format)))
        else:
            loads.append(create_operation(routine=_load_plane(layout=plane)))
        if stores_attachments:
            stores.append(create_operation(routine=_store_plane(layout=plane, channel_count=4)))
    if output_channel_count:
        plane = planes[FIRST_COLOR_PLANE]
        create_operation = partial(PLANE_OPERATION, plane_index=OUTPUT_PLANE, scratch_offset=0)
        if sample_count > 1:
            stores.append(create_operation(routine=_resolve_plane(layout=plane, color_format=layout.color_formats[0])))
        resolved = create_color_layout(layout.color_formats[0], 1)
        stores.append(create_operation(routine=_store_plane(layout=resolved, channel_count=output_channel_count)))
    return PASS_PROGRAM(
        operations=PLANE_OPERATION.create_array(loads + stores),
        load_count=len(loads),
        operation_count=len(loads + stores),
        bytes_per_pixel=bytes_per_pixel,
    )


@define_routine(PointerTo(PASS), I32, I32)
def render_tile_row(passes: Pointer, job: Value, thread: Value) -> None:
    """Renders tile row `first_tile_row + job` of the render pass `passes[0]` in the scratch memory of `thread`."""
    render_pass, plane_pointers = passes[0], allocate_local(PointerTo(U8), MAX_PLANES)
    tile_row = render_pass.first_tile_row + job
    program, width = render_pass.program[0], render_pass.padded_width
    pixel_count = I64(width * TILE_SIZE)
    scratch = render_pass.scratch.align_to_cache_line() + I64(thread * program.bytes_per_pixel) * pixel_count

    def run_operations(start: Operand, stop: Operand) -> None:
        with iterate_range(start, stop) as index:
            operation = program.operations[index]
            plane_pointers[operation.plane_index] = memory = scratch + I64(operation.scratch_offset) * pixel_count
            operation.routine.call_routine(render_pass.planes + operation.plane_index, memory, width, tile_row)

    run_operations(0, program.load_count)
    with iterate_range(0, render_pass.draw_count) as draw_index:
        draw = render_pass.draws[draw_index]
        draw[0].state.rasterize.call_routine(draw, tile_row, plane_pointers, passes)
    run_operations(program.load_count, program.operation_count)


@_define_plane_operation
def _clear_plane(
    planes: Pointer,
    memory: Pointer,
    width: Value,
    _tile_row: Value,
    *,
    layout: PlaneLayout,
    color_format: TextureFormat | None,
) -> None:
    """Fills a plane with its clear value. `color_format` is None for depth and stencil."""
    clear_value = planes[0].clear_value
    if color_format:
        words = formats.encode_color([clear_value[channel] for channel in range(4)], color_format)
    else:
        words = [U8(0) if layout.word_type is U8 else clear_value[0]]
    _TiledPlane(memory, layout, width).fill_words([word.view(layout.word_type).broadcast_to(LANES) for word in words])


@_define_plane_operation
def _load_plane(planes: Pointer, memory: Pointer, width: Value, tile_row: Value, *, layout: PlaneLayout) -> None:
    _TiledPlane(memory, layout, width).load_rows(planes[0], tile_row)


@_define_plane_operation
def _store_plane(
    planes: Pointer, memory: Pointer, width: Value, tile_row: Value, *, layout: PlaneLayout, channel_count: int
) -> None:
    _TiledPlane(memory, layout, width).store_rows(planes[0], tile_row, channel_count)


@_define_plane_operation
def _resolve_plane(
    _planes: Pointer,
    memory: Pointer,
    width: Value,
    _tile_row: Value,
    *,
    layout: PlaneLayout,
    color_format: TextureFormat,
) -> None:
    _TiledPlane(memory, layout, width).resolve_samples(color_format)


class _TiledPlane(Plane):
    """The operations on a whole plane of a tile row, whose `block_count` equals its padded width."""

    def fill_words(self, words: Sequence[Value]) -> None:
        sample_count = 1 if self.layout.has_compression else self.layout.sample_count
        with iterate_range(0, self.block_count * sample_count, BLOCK_SIZE) as first_block:
            blocks = self.get_block(first_block)
            for index, word in enumerate([*words] * BLOCK_SIZE):
                blocks[index] = word
        self._fill_compression_flags(1)

    def _fill_compression_flags(self, flag: int) -> None:
        if self.layout.has_compression:
            with iterate_range(0, self.block_count, LANES) as first_block:
                self.compression_flags[first_block] = U8.with_lanes(LANES)(flag)

    def load_rows(self, plane: Record, tile_row: Value) -> None:
        """Loads `tile_row` from the PLANE record `plane`."""
        word_type, word_count = self.layout.word_type, self.layout.word_count
        self._fill_compression_flags(0)
        with self._iterate_block_rows(plane, tile_row) as (blocks, rows, x, _):
            spans = [row.cast_to(word_type).load_vector(LANES * word_count, x * word_count) for row in rows]
            for word in range(word_count):
                lanes = range(word, LANES * word_count, word_count)
                for index, vector in enumerate(_transpose_blocks([span.shuffle_lanes(lanes) for span in spans])):
                    blocks[index * word_count + word] = vector

    def store_rows(self, plane: Record, tile_row: Value, channel_count: int) -> None:
        """Stores `tile_row` to the PLANE record `plane`."""
        word_count = self.layout.word_count
        if self.layout.has_compression:
            with iterate_range(0, self.block_count) as block_index:
                self.decompress_block(block_index)
        pixel_size = self.layout.word_type.bits // 8 * word_count * channel_count // 4
        span_size, width, height = LANES * pixel_size, plane.width, plane.height
        clipped_spans = allocate_local(U8, BLOCK_SIZE * span_size)
        with self._iterate_block_rows(plane, tile_row) as (blocks, rows, x, y):
            is_clipped = (x + TILE_SIZE > width) | (y + BLOCK_SIZE > height)
            words = [
                _transpose_blocks([blocks[index * word_count + word] for index in range(BLOCK_SIZE)])
                for word in range(word_count)
            ]
            interleaved_lanes = [word * LANES + lane for lane in range(LANES) for word in range(word_count)]
            for index, (row, parts) in enumerate(zip(rows, zip(*words, strict=True), strict=True)):
                span = concatenate_vectors(parts).shuffle_lanes(interleaved_lanes)
                if channel_count < 4:
                    span = span.view(U8) if word_count == 1 else span
                    span = span.shuffle_lanes([lane for lane in range(4 * LANES) if lane % 4 < channel_count])
                address = select(
                    is_clipped, (clipped_spans + index * span_size).address, (row + x * pixel_size).address
                )
                Pointer(address, span.type)[0] = span
            with trace_if(is_clipped), iterate_range(0, vector_math.minimum(height - y, BLOCK_SIZE)) as row_index:
                destination = rows[0] + I64(row_index) * plane.bytes_per_row + x * pixel_size
                with iterate_range(0, vector_math.minimum(width - x, TILE_SIZE) * pixel_size) as offset:
                    destination[offset] = clipped_spans[row_index * span_size + offset]

    def resolve_samples(self, format_: TextureFormat) -> None:
        """Overwrites sample 0 of this color plane with the mean of its samples."""
        _, word_count, sample_count, _ = self.layout
        with iterate_range(0, self.block_count) as block_index, trace_if(self.compression_flags[block_index] == 0):
            blocks = [self.get_block(block_index, sample) for sample in range(sample_count)]
            colors = [formats.decode_color([block[word] for word in range(word_count)], format_) for block in blocks]
            mean = [_sum_pairwise(samples) * (1 / sample_count) for samples in zip(*colors, strict=True)]
            for index, word in enumerate(formats.encode_color(mean, format_)):
                blocks[0][index] = word

    @contextmanager
    def _iterate_block_rows(
        self, plane: Record, tile_row: Value
    ) -> Iterator[tuple[Pointer, list[Pointer], Value, Value]]:
        """Emits a loop over each sample of each row of four blocks in a tile.

        Yields the first block's address, the addresses of its pixel rows in `plane`, and its first column and row.
        """
        bytes_per_row = plane.bytes_per_row
        with iterate_range(0, self.layout.sample_count) as sample, iterate_range(0, TILE_SIZE, BLOCK_SIZE) as y:
            texels = plane.texels + I64(sample) * plane.bytes_per_sample
            rows = [texels + I64(tile_row * TILE_SIZE + y + row) * bytes_per_row for row in range(BLOCK_SIZE)]
            with iterate_range(0, self.block_count, TILE_SIZE) as x:
                yield self.get_block(x + y, sample), rows, x, tile_row * TILE_SIZE + y


def _sum_pairwise(values: Sequence[Value]) -> Value:
    """Returns the sum of a power of two of `values`, which is exact if they are equal."""
    half = len(values) // 2
    return _sum_pairwise(values[:half]) + _sum_pairwise(values[half:]) if half else values[0]


def _transpose_blocks(vectors: Sequence[Value]) -> list[Value]:
    """Converts `vectors` from four adjacent blocks to four rows of pixels. The conversion is its own inverse."""

    def select_quarters(pair: Sequence[Value], quarters: Sequence[int]) -> Value:
        lanes = [quarter * BLOCK_SIZE + lane for quarter in quarters for lane in range(BLOCK_SIZE)]
        return pair[0].shuffle_lanes(lanes, pair[1])

    halves = [
        [select_quarters(vectors[start:], quarters) for start in (0, 2)] for quarters in ((0, 1, 4, 5), (2, 3, 6, 7))
    ]
    return [select_quarters(pair, quarters) for pair in halves for quarters in ((0, 2, 4, 6), (1, 3, 5, 7))]
