"""Rasterizes the draws of a render pass, whose vertices are already shaded.

Each thread renders whole tile rows. A pixel belongs to one tile row, so the result does not depend on thread order.
"""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import Any

import numpy as np
from msgspec import Struct

from shaderproof import ir, jit
from shaderproof.backends.cpu.attachments import PlaneBinder, list_cleared_planes
from shaderproof.backends.cpu.compiled_shader import CompiledShader
from shaderproof.backends.cpu.pipelines import has_stencil_test
from shaderproof.backends.cpu.records import OUTPUT_PLANE, PASS, TILE_SIZE
from shaderproof.backends.cpu.render_targets import RenderTargets, get_padded_shape
from shaderproof.backends.cpu.tile_rows import FramebufferLayout, get_pass_program, render_tile_row
from shaderproof.backends.cpu.vertex_processing import ChunkedJob
from shaderproof.frame import Draw, Image, RenderPass, Viewport

COST_PER_THREAD = 1_500_000  # pixels times operations; less work takes about as long as waking a thread
_INTERRUPTIBLE_COST = 1 << 32  # about 0.1 s on one thread
_PIXEL_COST = 20  # of loading and storing a pixel
_GROUP_COST = 50_000  # of setting up 16 triangles


class BoundDraw(Struct):
    """A `draw`, its program before and after specialization, and the fields of RESOURCES for each stage."""

    draw: Draw
    generic_program: ir.Program
    program: ir.Program
    resources: dict[ir.ShaderStage, dict[str, Any]]

    @property
    def samples_render_target(self) -> bool:
        return any(bound.image.is_render_target for bound in self.draw.textures.values())


class DrawBatch:
    """A queue of the draws of `render_pass`, which are rasterized together after the load operations.

    With `is_continuation`, an earlier batch has started the pass, so this one loads the attachments.
    """

    def __init__(self, render_pass: RenderPass, *, is_continuation: bool = False) -> None:
        has_depth = bool(render_pass.depth_attachment)
        has_stencil = has_depth and any(has_stencil_test(draw.state) for draw in render_pass.draws)
        color_formats = tuple([color.texture.descriptor.format for color in render_pass.color_attachments])
        self.layout = FramebufferLayout(color_formats, has_depth, has_stencil, render_pass.sample_count)
        self.viewport_size = width, height = render_pass.viewport_size
        self.pixel_count = width * height
        self.byte_count = 0  # of shaded vertices and scratch memory
        self.reusable_draws: list[BoundDraw] = []  # those that `process_vertices` can repeat
        self._is_continuation = is_continuation
        self._cost = _PIXEL_COST * self.pixel_count * render_pass.sample_count
        self._draws: list[Any] = []
        self._vertex_jobs: list[ChunkedJob] = []
        self._shader_costs: dict[CompiledShader, int] = {}
        self._pass_records: dict[tuple[object, ...], Any] = {}

    def add_draw(
        self, record: Any, fragment_shader: CompiledShader, vertex_jobs: Iterable[ChunkedJob], byte_count: int
    ) -> None:
        """Queues the DRAW `record`, whose `byte_count` bytes of vertex data `vertex_jobs` have written."""
        self._draws.append(record)
        self._vertex_jobs += vertex_jobs
        self._cost += (shading_cost := fragment_shader.cost * self.pixel_count) + record.group_count * _GROUP_COST
        self._shader_costs[fragment_shader] = self._shader_costs.get(fragment_shader, 0) + shading_cost
        self.byte_count += byte_count

    def process_vertices(self, thread_count: int) -> None:
        """Runs the vertex jobs of the queued draws again."""
        for job in self._vertex_jobs:
            job.run_chunks(thread_count)

    def execute_draws(
        self,
        render_pass: RenderPass,
        targets: RenderTargets,
        thread_count: int,
        output: Image | None = None,
        *,
        is_stored: bool = True,
        scissor: Viewport | None = None,
    ) -> None:
        """Rasterizes the queued draws, and stores the attachments in `targets` if `is_stored`.

        Color attachment 0 is also resolved to `output`, which has its bottom row first. Only the tiles of `scissor`
        are rasterized, if it is given.
        """
        if self._is_continuation:
            render_pass = render_pass.create_continuation_pass(())
        x, y, width, height = scissor or (0, 0, *self.viewport_size)
        tile_row_count = -(-height // TILE_SIZE)
        thread_count = max(min(thread_count, self._cost // COST_PER_THREAD, tile_row_count), 1)
        key = list_cleared_planes(render_pass), 0 if output is None else output.shape[2], is_stored, thread_count
        record = self._pass_records.get(key) or self._pass_records.setdefault(key, self._create_pass_record(*key))
        record.first_tile_row, record.min_x, record.max_x = y // TILE_SIZE, x, x + width - 1
        binder = PlaneBinder(render_pass, record.planes)
        binder.bind_attachments(targets, has_stencil=self.layout.has_stencil, is_stored=is_stored)
        if output is not None:
            binder.bind_plane(OUTPUT_PLANE, output)
        self._render_tile_rows(record, tile_row_count, thread_count)
        binder.copy_staging_arrays()

    def _create_pass_record(
        self, cleared_planes: tuple[int, ...], output_channel_count: int, is_stored: bool, thread_count: int
    ) -> Any:
        program = get_pass_program(self.layout, cleared_planes, output_channel_count, is_stored)
        _, padded_width = get_padded_shape(*self.viewport_size)
        scratch = np.empty(thread_count * padded_width * TILE_SIZE * program.bytes_per_pixel + 64, np.uint8)
        self.byte_count += scratch.nbytes
        draws = jit.create_pointer_array(self._draws)
        return PASS(program=program, draws=draws, draw_count=len(draws), padded_width=padded_width, scratch=scratch)

    def _render_tile_rows(self, record: Any, tile_row_count: int, thread_count: int) -> None:
        interruptible, stack_size = self._cost > _INTERRUPTIBLE_COST, 0
        for shader in self._shader_costs:
            interruptible, stack_size = interruptible or shader.has_loops, max(stack_size, shader.stack_size)
        start, cpu_start, compilation_count = time.perf_counter(), time.process_time(), jit.get_compilation_count()
        jit.run_parallel_jobs(
            render_tile_row(), record, tile_row_count, thread_count, interruptible=interruptible, stack_size=stack_size
        )
        seconds = min(time.perf_counter() - start, time.process_time() - cpu_start)  # excludes waiting for a core
        if jit.get_compilation_count() == compilation_count:  # otherwise `seconds` includes a hot routine's compilation
            for shader, cost in self._shader_costs.items():
                shader.record_run_time(seconds * cost / self._cost)
