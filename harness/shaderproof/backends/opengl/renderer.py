"""Executes a frame's commands on an OpenGL driver."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache

import moderngl
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from shaderproof.backends.opengl import limits, loop_budget
from shaderproof.backends.opengl.buffers import StorageBuffers
from shaderproof.backends.opengl.context import Driver
from shaderproof.backends.opengl.framebuffers import Framebuffers
from shaderproof.backends.opengl.functions import Functions
from shaderproof.backends.opengl.programs import MAX_CACHED_PROGRAMS, Programs
from shaderproof.backends.opengl.state import StateTracker
from shaderproof.backends.opengl.textures import Textures
from shaderproof.backends.opengl.viewport import subtract_viewport_origin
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
    PipelineState,
    RenderPass,
    Texture,
    TextureFormat,
    create_render_target,
)
from shaderproof.frame.schedule import Step, schedule_frame
from shaderproof.ir import LOOP_BUDGET, ControlRegion, ShaderStage
from shaderproof.ir.passes.sample_count import specialize_program

_instrument_loops = lru_cache(MAX_CACHED_PROGRAMS)(loop_budget.instrument_loops)
_instrument_kernel = lru_cache(MAX_CACHED_PROGRAMS)(loop_budget.instrument_kernel)


@lru_cache(8)
def _get_scratch_target(width: int, height: int) -> Texture:
    """Returns a render target of `width` by `height` pixels.

    It is cached, so that all loop checks of one size share its storage.
    """
    return create_render_target(width, height, TextureFormat.RGBA8)


@cache
def get_renderer(driver: Driver) -> OpenGLRenderer:
    return OpenGLRenderer(driver)


class OpenGLRenderer:
    """A renderer that executes frames on `driver`, whose context must be current."""

    def __init__(self, driver: Driver) -> None:
        functions = Functions(driver.get_proc_address)
        self._driver = driver
        self._loop_budget = loop_budget.SOFTWARE_BUDGET if driver.is_software else LOOP_BUDGET
        self._state_tracker = StateTracker(driver.context, functions)
        self._textures = Textures(driver, functions)
        self._buffers = StorageBuffers(driver, functions)
        self._programs = Programs(driver, functions, self._textures, self._buffers)
        self._framebuffers = Framebuffers(driver, functions, self._textures, self._state_tracker)

    def render_frame(self, frame: Frame) -> Image:
        with self._execute_steps(schedule_frame(frame)):
            pixels = self._framebuffers.read_rows(frame.output, range(frame.output.height))
        if frame.keeps_alpha:
            return np.ascontiguousarray(pixels[::-1])
        return np.stack([pixels[::-1, :, channel] for channel in range(3)], axis=2)  # faster than copying a slice

    def execute_commands(self, commands: Sequence[Command], buffers: Sequence[Buffer]) -> list[NDArray[np.uint32]]:
        with self._execute_steps(map(Step, commands)):
            return list(map(self._buffers.read_words, buffers))

    @contextmanager
    def _execute_steps(self, steps: Iterable[Step]) -> Iterator[None]:
        """Executes `steps`, and keeps their results readable within the context."""
        try:
            for command, expired_textures in steps:
                match command:
                    case RenderPass():
                        self._execute_render_pass(command)
                    case Dispatch():
                        self._execute_dispatch(command)
                    case Copy():
                        self._framebuffers.copy_texture(command)
                    case BufferCopy():
                        texels = command.convert_to_texels(self._buffers.read_words(command.source))
                        self._textures.write_texels(command.destination, texels)
                self._textures.release_render_targets(expired_textures)
            yield
            limits.raise_pending_error(self._driver, "drawing")
        finally:
            self._framebuffers.end_frame()
            self._textures.end_frame()
            self._buffers.end_frame()
            self._programs.trim_caches()

    def _execute_dispatch(self, dispatch: Dispatch) -> None:
        program = _instrument_kernel(dispatch.program, self._loop_budget)
        if program is dispatch.program:
            self._programs.run_dispatch(dispatch)
            return
        status = Buffer(np.zeros((1, 1), np.uint32))
        uniforms = {**dispatch.uniforms, loop_budget.get_budget_uniform(ShaderStage.COMPUTE).name: self._loop_budget}
        buffers = {**dispatch.buffers, loop_budget.STATUS.name: status}
        self._programs.run_dispatch(replace(dispatch, program=program, uniforms=uniforms, buffers=buffers))
        if failing_loop := self._buffers.read_words(status).item():
            raise self._create_loop_error(dispatch.program[ShaderStage.COMPUTE].loops[failing_loop - 1])

    def _execute_render_pass(self, render_pass: RenderPass) -> None:
        self._framebuffers.begin_render_pass(render_pass)
        for draw in render_pass.draws:
            if len(draw.mesh.triangles) and draw.instance_count:
                self._execute_draw(draw, render_pass)

    def _execute_draw(self, draw: Draw, render_pass: RenderPass) -> None:
        if draw.program.depends_on_samples:
            draw = replace(draw, program=specialize_program(draw.program, render_pass.sample_count))
        program, checks = _instrument_loops(draw.program, self._loop_budget)
        for check in checks:
            budget = {
                loop_budget.get_budget_uniform(check.stage).name: self._find_loop_budget(
                    draw, check, *render_pass.viewport_size
                )
            }
            draw = replace(draw, program=program, uniforms={**draw.uniforms, **budget})
        if render_pass.viewport:
            draw = subtract_viewport_origin(draw, render_pass.viewport)
        self._framebuffers.bind_attachments(render_pass)
        self._state_tracker.apply_state(draw.state)
        self._programs.draw_triangles(draw, range(len(draw.mesh.triangles)))
        if "softpipe" in self._driver.name:  # it rounds and clamps pixels only when it flushes them
            self._driver.context.finish()

    def _find_loop_budget(self, draw: Draw, check: loop_budget.LoopCheck, width: int, height: int) -> int:
        """Returns an iteration budget with which every invocation of the stage of `check` finishes its loops."""
        is_fragment, triangles = check.stage is ShaderStage.FRAGMENT, range(len(draw.mesh.triangles))
        scratch = _get_scratch_target(width, height) if is_fragment else _get_scratch_target(1, 1)
        scratch_pass = RenderPass((ColorAttachment(scratch),))
        state = PipelineState(draw.state.cull, draw.state.front_is_clockwise, depth_clip=draw.state.depth_clip)
        mode = moderngl.POINTS if check.stage is ShaderStage.VERTEX else moderngl.TRIANGLES

        def run_check(units: range, budget: int) -> int:
            uniforms = {**draw.uniforms, loop_budget.get_budget_uniform(check.stage).name: budget}
            rows = units if is_fragment else range(1)
            with self._framebuffers.scissor_rows(scratch_pass, rows):
                self._framebuffers.begin_render_pass(scratch_pass)
                self._state_tracker.apply_state(state)
                check_draw = replace(draw, program=check.program, uniforms=uniforms)
                self._programs.draw_triangles(check_draw, triangles if is_fragment else units, mode)
            return int(self._framebuffers.read_rows(scratch, rows).view(np.dtype("<u4")).max())

        units, invocations_per_unit = (range(height), width) if is_fragment else (triangles, 3 * draw.instance_count)
        try:
            return loop_budget.find_sufficient_budget(run_check, units, invocations_per_unit, self._loop_budget)
        except loop_budget.BudgetExhaustedError as error:
            raise self._create_loop_error(check.loops[error.failing_loop - 1]) from None

    def _create_loop_error(self, loop: ControlRegion) -> ShaderproofError:
        message = f"this loop did not end within {self._loop_budget:,} iterations"
        if self._loop_budget < LOOP_BUDGET:
            message += f", which is the limit on {self._driver.name}"
        return ShaderproofError(Diagnostic(message, loop.span))
