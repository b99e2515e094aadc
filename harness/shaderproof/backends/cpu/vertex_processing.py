"""Runs the stages before the rasterizer, a chunk of vertices or triangles at a time."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from shaderproof import ir, jit
from shaderproof.backends.cpu.compiled_shader import CompiledShader
from shaderproof.backends.cpu.primitives import Primitives, assemble_primitives, get_mesh_buffers
from shaderproof.backends.cpu.records import GEOMETRY_JOB, GROUPS_PER_CHUNK, LANES, VERTEX_JOB
from shaderproof.diagnostics import ShaderproofError
from shaderproof.frame import Draw

_MAX_GEOMETRY_WORDS = 1 << 28


class ChunkedJob(NamedTuple):
    """The calls of `routine` on `record` for each chunk of `group_count` groups of vertices or triangles."""

    routine: jit.Routine
    record: Any
    group_count: int
    interruptible: bool = False
    stack_size: int = 0

    def run_chunks(self, thread_count: int) -> None:
        routine, record, group_count, interruptible, stack_size = self
        if group_count <= GROUPS_PER_CHUNK and not stack_size:
            routine(record, 0, 0)
            return
        chunk_count = -(-group_count // GROUPS_PER_CHUNK)
        thread_count = max(min(thread_count, group_count // (2 * GROUPS_PER_CHUNK)), 1)
        jit.run_parallel_jobs(
            routine, record, chunk_count, thread_count, interruptible=interruptible, stack_size=stack_size
        )


def _create_shader_job(compiled: CompiledShader, record: Any, group_count: int) -> ChunkedJob:
    return ChunkedJob(compiled.get_routine(), record, group_count, compiled.has_loops, compiled.stack_size)


def create_vertex_job(
    draw: Draw, compiled: CompiledShader, resources: dict[str, Any], instance: int
) -> tuple[ChunkedJob, Primitives]:
    """Returns the job that shades the vertices of `instance`, and the primitives whose vertices it writes."""
    buffers = get_mesh_buffers(draw.mesh)
    output = np.empty((len(buffers.vertex_ids), compiled.output_slot_count, LANES), np.float32)
    record = VERTEX_JOB(
        attributes=buffers.get_attribute_pointers(draw.program.vertex.attributes),
        vertex_ids=buffers.vertex_ids,
        output=output,
        group_count=len(output),
        last_vertex=buffers.vertex_count - 1,
        instance=instance,
        **resources,
    )
    return _create_shader_job(compiled, record, len(output)), Primitives(output, buffers.indices)


def _shade_geometry(
    draw: Draw,
    compiled: CompiledShader,
    resources: dict[str, Any],
    primitives: Primitives,
    viewport_size: tuple[int, int],
    thread_count: int,
) -> Primitives:
    shader = draw.program[ir.ShaderStage.GEOMETRY]
    assert shader.output_stream
    shape = len(primitives.indices) * shader.output_stream.max_vertices, compiled.output_slot_count, LANES
    if math.prod(shape) > _MAX_GEOMETRY_WORDS:
        raise ShaderproofError("the geometry shader may write over 1 GB for this mesh: lower its maxvertexcount")
    output, strip_lengths = np.zeros(shape, np.float32), np.zeros(shape[0] * LANES, np.int32)
    record = GEOMETRY_JOB(
        vertices=primitives.vertices,
        indices=primitives.indices,
        triangle_count=len(draw.mesh.triangles),
        output=output,
        strip_lengths=strip_lengths,
        **resources,
    )
    _create_shader_job(compiled, record, len(primitives.indices)).run_chunks(thread_count)
    return assemble_primitives(output, strip_lengths, shader.output_stream, viewport_size)


PRIMITIVE_STAGES = {ir.ShaderStage.GEOMETRY: _shade_geometry}
"""For each stage between the vertex shader and the rasterizer, the function that maps primitives to primitives."""
