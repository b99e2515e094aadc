"""The output merger: the stencil test, the depth test and blending, for one block of fragments."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from shaderproof.backends.cpu import formats
from shaderproof.backends.cpu.planes import Plane, create_color_layout
from shaderproof.backends.cpu.records import FIRST_COLOR_PLANE, LANES, create_packet_struct
from shaderproof.frame import (
    UNORM8_FORMATS,
    BlendComponent,
    BlendFactor,
    BlendOperation,
    CompareFunction,
    StencilFace,
    StencilOperation,
    TextureFormat,
)
from shaderproof.jit import (
    BOOL,
    F32,
    I32,
    U8,
    Pointer,
    PointerTo,
    Record,
    Value,
    define_routine,
    iterate_range,
    select,
    trace_if,
    vector_math,
)

_COMPARE_FUNCTIONS: dict[CompareFunction, Callable[..., Value]] = {
    CompareFunction.NEVER: lambda *_: BOOL(False),
    CompareFunction.LESS: operator.lt,
    CompareFunction.EQUAL: operator.eq,
    CompareFunction.LESS_EQUAL: operator.le,
    CompareFunction.GREATER: operator.gt,
    CompareFunction.NOT_EQUAL: operator.ne,
    CompareFunction.GREATER_EQUAL: operator.ge,
    CompareFunction.ALWAYS: lambda *_: BOOL(True),
}
_STENCIL_OPS: dict[StencilOperation, Callable[[Value, Value], Value]] = {
    StencilOperation.KEEP: lambda old, _: old,
    StencilOperation.ZERO: lambda old, _: old & 0,
    StencilOperation.REPLACE: lambda _, reference: reference,
    StencilOperation.INCREMENT: lambda old, _: vector_math.minimum(old, 254) + 1,
    StencilOperation.DECREMENT: lambda old, _: vector_math.maximum(old, 1) - 1,
    StencilOperation.INVERT: lambda old, _: ~old,
    StencilOperation.INCREMENT_WRAP: lambda old, _: old + 1,
    StencilOperation.DECREMENT_WRAP: lambda old, _: old - 1,
}
_BLEND_FACTORS: dict[BlendFactor, Callable[[Sequence[Value], Sequence[Value], int], Value]] = {
    BlendFactor.SRC_COLOR: lambda source, _, channel: source[channel],
    BlendFactor.SRC_ALPHA: lambda source, *_: source[3],
    BlendFactor.DST_COLOR: lambda _, stored, channel: stored[channel],
    BlendFactor.DST_ALPHA: lambda _, stored, channel: stored[3],
    BlendFactor.ONE_MINUS_SRC_COLOR: lambda source, _, channel: 1 - source[channel],
    BlendFactor.ONE_MINUS_SRC_ALPHA: lambda source, *_: 1 - source[3],
    BlendFactor.ONE_MINUS_DST_COLOR: lambda _, stored, channel: 1 - stored[channel],
    BlendFactor.ONE_MINUS_DST_ALPHA: lambda _, stored, channel: 1 - stored[3],
    BlendFactor.SRC_ALPHA_SATURATE: lambda source, stored, channel: (
        F32(1) if channel == 3 else vector_math.minimum(source[3], 1 - stored[3])
    ),
}
_BLEND_OPS: dict[BlendOperation, Callable[[Value, Value], Value]] = {
    BlendOperation.ADD: operator.add,
    BlendOperation.SUBTRACT: operator.sub,
    BlendOperation.REVERSE_SUBTRACT: lambda source, stored: stored - source,
    BlendOperation.MIN: vector_math.minimum,
    BlendOperation.MAX: vector_math.maximum,
}


class DepthStencilState(NamedTuple):
    compare: CompareFunction
    depth_write: bool
    stencil_faces: tuple[StencilFace, StencilFace] | None  # front and back


class ColorTargetState(NamedTuple):
    format: TextureFormat
    blends: tuple[BlendComponent | None, ...]  # for each channel; None where it is not written


def run_depth_test(state: DepthStencilState, block: Pointer, depth: Value) -> Value:
    return _COMPARE_FUNCTIONS[state.compare](depth, block[0])


def run_stencil_test(
    faces: tuple[StencilFace, StencilFace],
    state: Record,
    block: Pointer,
    is_front: Value,
    coverage: Value,
    depth_passed: Value,
) -> Value:
    """Updates the stencil of the pixels in `coverage`, and returns the lanes that pass the stencil test."""
    old, reference, read_mask = block[0], state.stencil_reference, state.stencil_read_mask

    def evaluate_face(face: StencilFace) -> tuple[Value, Value]:
        passed = _COMPARE_FUNCTIONS[face.compare](reference & read_mask, old & read_mask).broadcast_to(LANES)
        on_pass, on_depth_fail, on_fail = (
            _STENCIL_OPS[op](old, reference) for op in (face.pass_op, face.depth_fail_op, face.fail_op)
        )
        return passed, select(passed, select(depth_passed, on_pass, on_depth_fail), on_fail)

    passed, new = (select(is_front, *pair) for pair in zip(*map(evaluate_face, faces), strict=True))
    block[0] = select(coverage, old ^ ((old ^ new) & state.stencil_write_mask), old)
    return passed


def _blend_channel(blend: BlendComponent, source: Sequence[Value], destination: Sequence[Value], channel: int) -> Value:
    def apply_factor(color: Value, factor: BlendFactor) -> Value:
        if factor is BlendFactor.ONE or blend.op in (BlendOperation.MIN, BlendOperation.MAX):
            return color
        return F32(0) if factor is BlendFactor.ZERO else color * _BLEND_FACTORS[factor](source, destination, channel)

    if blend == BlendComponent():
        return source[channel]
    return _BLEND_OPS[blend.op](
        apply_factor(source[channel], blend.source), apply_factor(destination[channel], blend.destination)
    )


def _preserves_unit_range(blend: BlendComponent | None) -> bool:
    """Returns whether the result of `blend` is from 0 to 1 if the source and the destination are."""
    if blend is None:
        return True
    factors = {blend.source, blend.destination}
    is_interpolation = factors == {BlendFactor.SRC_ALPHA, BlendFactor.ONE_MINUS_SRC_ALPHA}
    return blend.op is BlendOperation.ADD and (is_interpolation or BlendFactor.ZERO in factors)


def load_sample_masks(packet: Record, sample_count: int) -> list[Value]:
    """Returns the lanes of `packet` that cover each sample."""
    if sample_count == 1:
        return [packet.coverage < 0]
    bits = packet.sample_mask & packet.coverage
    return [(bits & (1 << index)) != 0 for index in range(sample_count)]


@define_routine(PointerTo(U8), I32, PointerTo(PointerTo(U8)), I32)
def merge_colors(
    packets: Pointer,
    packet_count: Value,
    planes: Pointer,
    block_count: Value,
    *,
    targets: tuple[ColorTargetState, ...],
    color_output_count: int,
    sample_count: int,
) -> None:
    """Blends the covered samples of `packets`, in order, into the color `planes` of a tile row."""
    packets = packets.cast_to(create_packet_struct(color_output_count, sample_count))
    color_planes = [
        Plane(planes[index], create_color_layout(state.format, sample_count), block_count)
        for index, state in enumerate(targets, FIRST_COLOR_PLANE)
    ]
    with iterate_range(0, packet_count) as index:
        packet = packets[index]
        for output, (state, plane) in enumerate(zip(targets, color_planes, strict=True)):
            _write_color(state, plane, packet, [packet.colors[4 * output + channel] for channel in range(4)])


def _write_color(state: ColorTargetState, plane: Plane, packet: Record, source: Sequence[Value]) -> None:
    """Blends `source` into the samples of `plane` that `packet` covers."""
    has_blending = any(blend != BlendComponent() for blend in state.blends)
    words = [] if has_blending else formats.encode_color(source, state.format)
    if has_blending and state.format in UNORM8_FORMATS:
        source = [vector_math.clamp(channel, 0, 1) for channel in source]
    with _iterate_written_samples(plane, packet, is_overwritten=not has_blending) as (block, mask):
        if has_blending:
            destination = formats.decode_color([block[word] for word in range(plane.layout.word_count)], state.format)
            blended = [
                _blend_channel(blend, source, destination, channel) if blend else destination[channel]
                for channel, blend in enumerate(state.blends)
            ]
            words = formats.encode_color(
                blended, state.format, is_clamped=all(map(_preserves_unit_range, state.blends))
            )
        for index, word in enumerate(words):
            block.store_masked(index, word, mask)


@contextmanager
def _iterate_written_samples(plane: Plane, packet: Record, *, is_overwritten: bool) -> Iterator[tuple[Pointer, Value]]:
    """Emits a loop over the stored samples of the block of `packet`, and yields their address and covered lanes.

    The block stays compressed if no pixel is partly covered, and becomes compressed if it `is_overwritten` entirely.
    """
    block_index, sample_count = packet.block_index, plane.layout.sample_count
    if sample_count == 1:
        yield plane.get_block(block_index), packet.coverage < 0
        return
    all_samples = (1 << sample_count) - 1
    bits = packet.sample_mask & packet.coverage
    is_covered = bits == all_samples
    if is_overwritten:
        plane.compression_flags[block_index] |= U8(is_covered.all())
    with trace_if(~(is_covered | (bits == 0)).all()):
        plane.decompress_block(block_index)
    with iterate_range(0, select(plane.compression_flags[block_index] == 0, I32(sample_count), 1)) as sample:
        yield plane.get_block(block_index, sample), (bits << (31 - sample)) < 0
