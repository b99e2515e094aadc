"""Executes a frame's commands. A render pass shades the vertices of all its draws, then rasterizes them together."""

from __future__ import annotations

import ctypes
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from shaderproof import ir, jit
from shaderproof.backends.cpu import pipelines, triangle_setup
from shaderproof.backends.cpu.batch_cache import BatchCache
from shaderproof.backends.cpu.buffers import BufferContents
from shaderproof.backends.cpu.draw_batch import COST_PER_THREAD, BoundDraw, DrawBatch
from shaderproof.backends.cpu.image_descriptors import get_image_descriptor
from shaderproof.backends.cpu.records import DRAW, IMAGE_DESCRIPTOR, LANES
from shaderproof.backends.cpu.render_targets import AttachmentValues, RenderTargets, get_channel_dtype
from shaderproof.backends.cpu.specialization import specialize_for_uniforms
from shaderproof.backends.cpu.trace_log import TraceLog
from shaderproof.backends.cpu.vertex_processing import PRIMITIVE_STAGES, ChunkedJob, create_vertex_job
from shaderproof.backends.uniforms import pack_uniform_block
from shaderproof.diagnostics import Diagnostic, ShaderproofError
from shaderproof.frame import (
    Buffer,
    BufferCopy,
    ColorAttachment,
    Command,
    Copy,
    Dispatch,
    Draw,
    Frame,
    Image,
    LoadOp,
    RenderPass,
    Texture,
    TextureFormat,
    Viewport,
    create_render_target,
)
from shaderproof.frame.schedule import Step, schedule_frame
from shaderproof.ir.passes.sample_count import specialize_program

_MIN_DRAW_COST = 50  # for each pixel
_MAX_QUEUED_VERTEX_BYTES = 64 << 20


def render_frame(frame: Frame, *, thread_count: int | None = None) -> Image:
    """Renders `frame` on up to `thread_count` threads, and returns the output image.

    `thread_count` defaults to `jit.get_thread_count()`.
    """
    thread_count, (width, height) = thread_count or jit.get_thread_count(), frame.output.descriptor[:2]
    command_count = sum([1 + len(command.draws) if type(command) is RenderPass else 1 for command in frame.commands])
    standby_count = min(thread_count, width * height * _MIN_DRAW_COST * command_count // COST_PER_THREAD)
    renderer = CpuRenderer(frame, thread_count)
    if standby_count <= 1:
        return renderer.render_frame()
    jit.set_standby_threads(standby_count)
    try:
        return renderer.render_frame()
    finally:
        jit.set_standby_threads(0)


def execute_commands(
    commands: Sequence[Command], buffers: Sequence[Buffer], *, thread_count: int | None = None
) -> list[NDArray[np.uint32]]:
    """Executes `commands` on up to `thread_count` threads, and returns the final words of each of `buffers`."""
    renderer = CpuRenderer(Frame(commands, create_render_target(1, 1, TextureFormat.RGBA8)), thread_count)
    for command in renderer.iterate_commands():
        renderer.execute_command(command)
    jit.end_frame()
    return list(map(renderer.buffer_contents.get_writable_words, buffers))


def _averages_samples(copy: Copy) -> bool:
    return copy.is_resolve and not copy.resolves_maximum and copy.source.format is not TextureFormat.DEPTH


def _can_fuse_resolve(render_pass: RenderPass, copy: Copy) -> bool:
    return _averages_samples(copy) and render_pass.color_texture is copy.source and not render_pass.viewport


def _has_same_specialization(bound: BoundDraw, draw: Draw) -> bool:
    """Returns whether the uniforms of `draw` select the program of `bound`."""
    return draw is bound.draw or specialize_for_uniforms(bound.generic_program, draw) is bound.program


class CpuRenderer:
    """The CPU renderer of one frame. The analyses use it to execute one command at a time."""

    def __init__(self, frame: Frame, thread_count: int | None = None, targets: RenderTargets | None = None) -> None:
        self._frame, self._targets = frame, targets or RenderTargets()
        self._thread_count = thread_count or jit.get_thread_count()
        self._loop_flags: list[tuple[ir.ShaderModule, ctypes.c_int32]] = []
        self._logs: dict[ir.ShaderStage, TraceLog] = {}
        self._frame_logs: dict[ir.ShaderModule, TraceLog] | None = None  # if set, all of a shader's draws share one
        self._batch_cache = BatchCache(frame.output)
        self.buffer_contents = BufferContents()

    def render_frame(self, scissor: Viewport | None = None) -> Image:
        """Executes every command of the frame and returns the output image.

        A final render pass that writes the whole output stores only the image, not its attachments. With
        `scissor`, a rectangle of whole tiles, it renders only those, and the rest of the image is undefined.
        """
        output, steps = self._frame.output, schedule_frame(self._frame)
        final_pass = steps[-1].command
        if type(final_pass) is RenderPass and final_pass.color_texture is output and not final_pass.viewport:
            steps.pop()
        else:
            final_pass = RenderPass((ColorAttachment(output, LoadOp.LOAD),))
        self._execute_steps(steps, final_pass)
        width, height = output.descriptor[:2]
        image = np.empty((height, width, 4 if self._frame.keeps_alpha else 3), get_channel_dtype(output))
        self._execute_render_pass(final_pass, image[::-1], is_stored=False, scissor=scissor)
        self._targets.end_frame()
        self._batch_cache.end_frame()
        jit.end_frame()
        return image

    def _execute_steps(self, steps: Sequence[Step], final_pass: RenderPass) -> None:
        """Executes `steps`, which precede `final_pass`.

        A resolve that follows its source's render pass is part of that pass, which then stores its samples only if a
        later command uses them.
        """
        commands, fused_index = [*(step.command for step in steps), final_pass], None
        for index, (command, expired_textures) in enumerate(steps):
            following = commands[index + 1]
            if type(following) is Copy and type(command) is RenderPass and _can_fuse_resolve(command, following):
                later_uses = (
                    texture
                    for later in commands[index + 2 :]
                    for texture in (*later.read_textures, *later.written_textures)
                )
                is_stored = not set(command.written_textures).isdisjoint(later_uses)
                self._execute_render_pass(command, self._targets.get_plane(following.destination), is_stored=is_stored)
                fused_index = index + 1
            elif index != fused_index:
                self.execute_command(command)
            self._targets.release_textures(expired_textures)

    def iterate_commands(self) -> Iterator[Command]:
        """Yields the frame's commands for the caller to execute, and releases render targets as they expire."""
        for command, expired_textures in schedule_frame(self._frame):
            yield command
            self._targets.release_textures(expired_textures)

    def execute_command(self, command: Command) -> None:
        if isinstance(command, RenderPass):
            self._execute_render_pass(command)
        elif isinstance(command, Dispatch):
            self._execute_dispatch(command)
        elif isinstance(command, BufferCopy):
            texels = command.convert_to_texels(self.buffer_contents.get_words(command.source))
            self._targets.write_texels(command.destination, texels)
        elif _averages_samples(command):
            load_pass = RenderPass((ColorAttachment(command.source, LoadOp.LOAD),))
            self._execute_render_pass(load_pass, self._targets.get_plane(command.destination), is_stored=False)
        else:
            self._targets.copy_texture(command)

    def observe_draw(self, draw: Draw, render_pass: RenderPass) -> dict[ir.ShaderStage, TraceLog]:
        """Executes `draw` on the attachments of `render_pass`, and returns each traced stage's log."""
        self._execute_render_pass(render_pass.create_continuation_pass([draw]))
        return self._logs

    def observe_dispatch(self, dispatch: Dispatch) -> TraceLog | None:
        """Executes `dispatch`, and returns its log, or None if it has no tracepoints."""
        self._execute_dispatch(dispatch)
        return self._logs.get(ir.ShaderStage.COMPUTE)

    def observe_frame(self) -> Iterator[Iterable[TraceLog]]:
        """Executes the frame one draw at a time, and yields the logs of each draw and dispatch."""
        for command in self.iterate_commands():
            if isinstance(command, RenderPass):
                self.execute_command(replace(command, draws=()))
                for draw in command.draws:
                    yield self.observe_draw(draw, command).values()
            else:
                self.execute_command(command)
                if isinstance(command, Dispatch):
                    yield self._logs.values()

    def count_tracepoint_hits(self) -> Counter[Any]:
        """Executes the frame, and returns the hit count for the data of each tracepoint.

        Unlike `observe_frame`, this rasterizes the draws of a pass together.
        """
        self._frame_logs, hits = {}, Counter[Any]()
        for command in self.iterate_commands():
            self.execute_command(command)
        for log in self._frame_logs.values():
            for tracepoint, count in log.counts:
                hits[tracepoint.data] += count
        return hits

    def read_pixel(self, render_pass: RenderPass, x: int, y: int) -> AttachmentValues:
        """Returns the contents of the attachments of `render_pass` at (`x`, `y`), from the bottom left."""
        return self._targets.read_pixel(render_pass, x, y)

    def read_samples(self, texture: Texture) -> NDArray[Any]:
        """Returns the 2D color target `texture`, with the axes row (from the bottom), column, sample and channel."""
        plane = self._targets.get_plane(texture)[: texture.height, : texture.width]
        return plane if texture.sample_count > 1 else plane[:, :, np.newaxis]

    def _execute_render_pass(
        self,
        render_pass: RenderPass,
        output: Image | None = None,
        *,
        is_stored: bool = True,
        scissor: Viewport | None = None,
    ) -> None:
        batch = self._batch_cache.take_batch(render_pass)
        if batch and all(map(_has_same_specialization, batch.reusable_draws, render_pass.draws)):
            self._logs = {}
            for bound, draw in zip(batch.reusable_draws, render_pass.draws, strict=True):
                self._update_resources(bound, draw)
            batch.process_vertices(self._thread_count)
        else:
            batch = DrawBatch(render_pass)
            for draw in render_pass.draws:
                batch = self._queue_draw(draw, render_pass, batch)
        batch.execute_draws(
            render_pass, self._targets, self._thread_count, output, is_stored=is_stored, scissor=scissor
        )
        self._raise_infinite_loop()
        self._batch_cache.store_batch(render_pass, batch)

    def _execute_dispatch(self, dispatch: Dispatch) -> None:
        from shaderproof.backends.cpu.barriers import make_resumable
        from shaderproof.backends.cpu.dispatch import DispatchRunner

        shader = dispatch.program[ir.ShaderStage.COMPUTE]
        self._open_logs([shader])
        runner = DispatchRunner(dispatch, self.buffer_contents, self._thread_count)
        resumable = make_resumable(shader)
        runner.run_kernel(self._bind_resources(dispatch, resumable.shader if resumable else shader))
        self._raise_infinite_loop()

    def _open_logs(self, shaders: Iterable[ir.ShaderModule]) -> None:
        """Selects the logs that `_bind_resources` binds to `shaders`."""
        logs, self._logs = {} if self._frame_logs is None else self._frame_logs, {}
        for shader in shaders:
            if shader.tracepoints:
                self._logs[shader.stage] = logs[shader] = logs.get(shader) or TraceLog(shader)

    def _raise_infinite_loop(self) -> None:
        """Raises an error if a shader that was bound since the last call exhausted its loop budget."""
        for shader, infinite_loop in self._loop_flags:
            if infinite_loop.value:
                unit = "thread" if shader.stage is ir.ShaderStage.COMPUTE else shader.stage
                message = f"this loop does not end: the shader's loops ran {ir.LOOP_BUDGET:,} times for one {unit}"
                raise ShaderproofError(Diagnostic(message, shader.loops[infinite_loop.value - 1].span))
        self._loop_flags = []

    def _queue_draw(self, draw: Draw, render_pass: RenderPass, batch: DrawBatch) -> DrawBatch:
        """Shades the vertices of `draw` and adds the draw to `batch`.

        Returns `batch`, or a new batch if `batch` became full and was executed.
        """
        generic_program, thread_count = specialize_program(draw.program, batch.layout.sample_count), self._thread_count
        self._open_logs(generic_program.shaders)
        if not len(draw.mesh.triangles):
            return batch
        program = specialize_for_uniforms(generic_program, draw)
        if is_ordered := draw.buffers and any(shader.writes_resources for shader in program.shaders):
            batch = self._flush_batch(batch, render_pass, thread_count)
            thread_count = 1  # fixes the order of the writes
        shaders, pipeline = pipelines.get_pipeline(program, draw.state, batch.layout, batch.viewport_size)
        resources = {shader.stage: self._bind_resources(draw, shader) for shader in program.shaders}
        vertex, *primitive_stages, fragment = shaders
        fragment_routine = shaders[fragment].get_routine(batch.pixel_count)
        if not (primitive_stages or draw.buffers or self._logs):
            batch.reusable_draws.append(BoundDraw(draw, generic_program, program, resources))
        for instance in range(draw.instance_count):
            vertex_job, primitives = create_vertex_job(draw, shaders[vertex], resources[vertex], instance)
            vertex_job.run_chunks(thread_count)
            for stage in primitive_stages:
                run_stage = PRIMITIVE_STAGES[stage]
                primitives = run_stage(
                    draw, shaders[stage], resources[stage], primitives, batch.viewport_size, thread_count
                )
            vertices, indices = primitives
            group_count = len(indices)
            row_bounds = np.empty((group_count + group_count // LANES + 1, 2, LANES), np.int32)
            record = DRAW(
                state=pipeline,
                fragment_shader=fragment_routine,
                vertices=vertices,
                indices=indices,
                group_count=group_count,
                row_bounds=row_bounds,
                **resources[fragment],
            )
            bounds_job = ChunkedJob(triangle_setup.compute_row_bounds(), record, group_count)
            bounds_job.run_chunks(thread_count)
            batch.add_draw(record, shaders[fragment], (vertex_job, bounds_job), vertices.nbytes + row_bounds.nbytes)
            if is_ordered or batch.byte_count > _MAX_QUEUED_VERTEX_BYTES:
                batch = self._flush_batch(batch, render_pass, thread_count)
        return batch

    def _flush_batch(self, batch: DrawBatch, render_pass: RenderPass, thread_count: int) -> DrawBatch:
        """Executes `batch`, and returns an empty batch that continues `render_pass`."""
        batch.execute_draws(render_pass, self._targets, thread_count)
        return DrawBatch(render_pass, is_continuation=True)

    def _bind_resources(self, draw: Draw | Dispatch, shader: ir.ShaderModule) -> dict[str, Any]:
        """Returns the fields of RESOURCES that `shader` uses."""
        resources: dict[str, Any] = {}
        if shader.uniform_layout:
            resources["uniforms"] = pack_uniform_block(draw, shader.uniform_layout)
        if shader.texture_accesses:
            resources["images"] = IMAGE_DESCRIPTOR.create_array(self._list_image_descriptors(draw, shader))
        if shader.memories:
            resources["buffers"] = self.buffer_contents.create_descriptors(shader, draw.buffers)
        if shader.tracepoints:
            resources["log"] = self._logs[shader.stage].record
        if shader.has_loops:
            resources["infinite_loop"] = infinite_loop = ctypes.c_int32()
            self._loop_flags.append((shader, infinite_loop))
        return resources

    def _update_resources(self, bound: BoundDraw, draw: Draw) -> None:
        """Overwrites the resources of `bound`, from an earlier frame, with those of `draw` in this frame."""
        for shader in bound.program.shaders:
            resources = bound.resources[shader.stage]
            if shader.uniform_layout and draw is not bound.draw:
                resources["uniforms"][:] = pack_uniform_block(draw, shader.uniform_layout)
            if shader.texture_accesses and bound.samples_render_target:
                resources["images"][:] = self._list_image_descriptors(draw, shader)
            if shader.has_loops:
                self._loop_flags.append((shader, resources["infinite_loop"]))
        bound.draw = draw

    def _list_image_descriptors(self, draw: Draw | Dispatch, shader: ir.ShaderModule) -> list[Any]:
        descriptors = []
        for access, is_biased in shader.texture_accesses:
            descriptors.append(get_image_descriptor(access, is_biased, draw.textures[access.binding], self._targets))
            if shader.has_loops and (access, is_biased) in shader.texture_accesses_in_loops:
                # A hot routine is compiled only between jobs, and a loop can make one job arbitrarily long.
                descriptors[-1].referents["routine"].raise_tier(jit.Tier.OPTIMIZED)
        return descriptors
