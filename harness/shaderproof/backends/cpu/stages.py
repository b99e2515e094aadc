"""The entry point of each shader stage's routine, which loads its inputs and stores its outputs."""

from __future__ import annotations

from collections.abc import Callable

from shaderproof import ir
from shaderproof.backends.cpu.codegen import CodeGenerator
from shaderproof.backends.cpu.kernels import generate_compute_routine
from shaderproof.backends.cpu.operations import bitcast_from_word, bitcast_to_word, reduce_quad_or
from shaderproof.backends.cpu.records import (
    BLOCK_SIZE,
    FLOATS,
    GROUPS_PER_CHUNK,
    INTS,
    LANE_INDICES,
    LANE_X,
    LANE_Y,
    LANES,
    get_vertex_offset,
)
from shaderproof.jit import (
    BOOL,
    F32,
    I32,
    U8,
    U32,
    LocalVariable,
    Pointer,
    Record,
    Value,
    iterate_lanes,
    iterate_range,
    outline_if_interpreted,
    select,
    vector_math,
)


def _index_varyings(consumer: ir.ShaderModule) -> dict[ir.Slot, int]:
    return {slot: index for index, slot in enumerate(ir.get_varyings(consumer))}


def generate_vertex_routine(
    shader: ir.ShaderModule, consumer: ir.ShaderModule, jobs: Pointer, chunk: Value, _thread: Value
) -> None:
    job = jobs[0]
    with iterate_range(
        chunk * GROUPS_PER_CHUNK, vector_math.minimum((chunk + 1) * GROUPS_PER_CHUNK, job.group_count)
    ) as group:
        _VertexGenerator(shader, job, group, _index_varyings(consumer)).emit_shader(BOOL.with_lanes(LANES)(True))


def generate_geometry_routine(
    shader: ir.ShaderModule, consumer: ir.ShaderModule, jobs: Pointer, chunk: Value, _thread: Value
) -> None:
    job = jobs[0]
    with iterate_range(
        chunk * GROUPS_PER_CHUNK * LANES,
        vector_math.minimum((chunk + 1) * GROUPS_PER_CHUNK * LANES, job.triangle_count),
        LANES,
    ) as first:
        _GeometryGenerator(shader, job, first, _index_varyings(consumer)).emit_shader(
            first + I32(LANE_INDICES) < job.triangle_count
        )


def generate_fragment_routine(
    shader: ir.ShaderModule, _consumer: None, draws: Pointer, packets: Pointer, packet_count: Value, packet_size: Value
) -> None:
    generator = _FragmentGenerator(shader, draws[0])
    generator.hoist_invariants(shader.body)
    with iterate_range(0, packet_count * packet_size, packet_size) as offset:
        generator.emit_packet((packets.cast_to(U8) + offset).cast_to(packets.element)[0])


ROUTINE_GENERATORS: dict[ir.ShaderStage, Callable[..., None]] = {
    ir.ShaderStage.VERTEX: generate_vertex_routine,
    ir.ShaderStage.GEOMETRY: generate_geometry_routine,
    ir.ShaderStage.FRAGMENT: generate_fragment_routine,
    ir.ShaderStage.COMPUTE: generate_compute_routine,
}


class _VertexGenerator(CodeGenerator):
    def __init__(self, shader: ir.ShaderModule, job: Record, group: Value, slots: dict[ir.Slot, int]) -> None:
        super().__init__(shader, job)
        self._job, self._group, self._slots = job, group, slots

    def load_input(self, input_: ir.Input, type_: ir.Type) -> Value:
        semantic, component = input_.slot
        if semantic == ir.VERTEX_ID:
            return U32(self._job.vertex_ids[self._group])
        if semantic == ir.INSTANCE_ID:
            return U32(self._job.instance)
        attribute = self._job.attributes[self.shader.attributes.index(semantic)]
        return FLOATS(attribute.cast_to(FLOATS)[self._group * 4 + component])

    def store_outputs(self, outputs: dict[ir.Slot, Value]) -> None:
        group = self._job.output.cast_to(FLOATS) + self._group * len(self._slots)
        for slot, value in outputs.items():
            group[self._slots[slot]] = bitcast_to_word(value)

    def get_non_helper_lanes(self) -> Value:
        return self.mask.value & (self._group * LANES + I32(LANE_INDICES) <= I32(self._job.last_vertex))


class _GeometryGenerator(CodeGenerator):
    def __init__(self, shader: ir.ShaderModule, job: Record, first_triangle: Value, slots: dict[ir.Slot, int]) -> None:
        super().__init__(shader, job)
        self._job, self._first_triangle, self._slots = job, first_triangle, slots
        self._input_slots = _index_varyings(shader)
        self._vertex_count, self._strip_length = LocalVariable(INTS(0)), LocalVariable(INTS(0))

    def load_input(self, input_: ir.Input, type_: ir.Type) -> Value:
        if input_.slot.semantic == ir.PRIMITIVE_ID:
            return U32(self._first_triangle + I32(LANE_INDICES))
        vertex = self._job.indices[self._first_triangle // LANES * 4 + input_.vertex]
        word = get_vertex_offset(vertex, len(self._input_slots)) + self._input_slots[input_.slot] * LANES
        return bitcast_from_word(self._job.vertices[word], type_)

    def store_outputs(self, outputs: dict[ir.Slot, Value]) -> None:
        assert self.shader.output_stream
        max_vertices, count = self.shader.output_stream.max_vertices, self._vertex_count.value
        is_emitting = self.mask.value & (count < max_vertices)
        self._vertex_count.value = count + I32(is_emitting)
        self._strip_length.value = strip_length = self._strip_length.value + I32(is_emitting)
        words = {self._slots[slot] * LANES: bitcast_to_word(value) for slot, value in outputs.items()}
        with iterate_lanes(is_emitting) as lane:
            vertex = (self._first_triangle + lane) * max_vertices + count[lane]
            self._job.strip_lengths[vertex] = strip_length[lane]
            output = self._job.output + get_vertex_offset(vertex, len(self._slots))
            for offset, word in words.items():
                output[offset] = word[lane]

    def emit_side_effect(self, statement: ir.Discard | ir.EndPrimitive) -> None:
        self._strip_length.value = select(self.mask.value, 0, self._strip_length.value)


@outline_if_interpreted
def _interpolate_varying(first: Value, second: Value, third: Value, second_weight: Value, third_weight: Value) -> Value:
    """Returns the weighted mean of the scalars of a triangle's three vertices."""
    a, b, c = map(FLOATS, (first, second, third))
    return a + ((b - a) * second_weight + (c - a) * third_weight)


class _FragmentGenerator(CodeGenerator):
    def __init__(self, shader: ir.ShaderModule, draw: Record) -> None:
        super().__init__(shader, draw)
        self._draw, self._slots = draw, _index_varyings(shader)

    def emit_packet(self, packet: Record) -> None:
        """Emits the shader's body for the quads that `packet` covers."""
        self._packet, self._vertices = packet, [packet.vertices[corner] for corner in range(3)]
        interpolations = dict.fromkeys(input_.interpolation for input_ in self.shader.inputs)
        self._weights = {interpolation: self._load_weights(interpolation) for interpolation in interpolations}
        self.emit_shader(reduce_quad_or(packet.coverage) < 0)

    def _load_weights(self, interpolation: ir.Interpolation) -> list[Value]:
        """Returns the weights of vertices 1 and 2 under `interpolation`."""
        packet = self._packet
        if interpolation.is_centroid:
            weights = [packet.centroid1, packet.centroid2]
        else:
            weights = [packet.barycentric1, packet.barycentric2]
        if not interpolation.is_screen_linear:
            return weights
        w0, w1, w2 = (vertex[3 * LANES] for vertex in self._vertices)
        w = w0 + ((w1 - w0) * weights[0] + (w2 - w0) * weights[1]) if interpolation.is_centroid else packet.w
        return [weights[0] * w1 / w, weights[1] * w2 / w]

    def _compute_pixel_coordinates(self) -> tuple[Value, Value]:
        """Returns the column and the row of each lane."""
        block_index = self._packet.block_index
        x = (block_index & -LANES) + (block_index & (BLOCK_SIZE - 1)) * BLOCK_SIZE
        y = self._packet.min_y + (block_index & (LANES - BLOCK_SIZE))
        return I32(LANE_X) + x, I32(LANE_Y) + y

    def load_input(self, input_: ir.Input, type_: ir.Type) -> Value:
        packet = self._packet
        match input_.slot:
            case ir.POSITION, (0 | 1) as axis:
                return F32(self._compute_pixel_coordinates()[axis]) + 0.5
            case ir.POSITION, axis:
                return FLOATS(packet.depth if axis == 2 else packet.w)
            case ir.FRONT_FACE, _:
                return BOOL(packet.is_front)
            case ir.PRIMITIVE_ID, _:
                return U32(packet.primitive)
            case ir.COVERAGE, _:
                return U32(INTS(packet.sample_mask))
            case ir.SAMPLE_COUNT, _:
                return U32(self._draw.state.sample_count)
        word = self._slots[input_.slot] * LANES
        if input_.interpolation is ir.Interpolation.FLAT:
            return bitcast_from_word(self._vertices[2 - input_.vertex][word], type_)
        return _interpolate_varying(*(vertex[word] for vertex in self._vertices), *self._weights[input_.interpolation])

    def store_outputs(self, outputs: dict[ir.Slot, Value]) -> None:
        for (semantic, channel), value in outputs.items():
            if semantic == ir.DEPTH:
                self._packet.depth = vector_math.clamp(value, 0, 1)
            elif semantic == ir.COVERAGE:
                self._packet.sample_mask &= I32(value)
            else:
                self._packet.colors[4 * ir.TARGETS.index(semantic) + channel] = value

    def get_non_helper_lanes(self) -> Value:
        """Returns the covered lanes inside the viewport. The rasterizer also covers the padding around the viewport."""
        packet, state = self._packet, self._draw.state
        x, y = self._compute_pixel_coordinates()
        return self.mask.value & (INTS(packet.coverage) < 0) & (x < I32(state.width)) & (y < I32(state.height))

    def emit_side_effect(self, statement: ir.Discard | ir.EndPrimitive) -> None:
        assert type(statement) is ir.Discard
        coverage = select(self.mask.value & self.get_value(statement.condition), 0, self._packet.coverage)
        self._packet.coverage = coverage
        self.end.emit_jump((coverage >= 0).all())
