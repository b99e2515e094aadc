"""Measures the operations that a frame executes, for each pass and for each pixel."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Hashable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from shaderproof import ir
from shaderproof.analysis.cost.counting import OperationCounter, compute_mean, format_source_name
from shaderproof.analysis.cost.instrumentation import (
    MAXIMA,
    PIXEL_LAYOUT,
    PIXEL_METRICS,
    PIXELS,
    STAGE_INDICES,
    CountedBlock,
    add_counters,
)
from shaderproof.analysis.cost.pass_names import format_pass_name, format_shader_name
from shaderproof.analysis.cost.results import (
    OPERATION_METRICS,
    CaseCost,
    MeasuredPass,
    MeasuredStage,
    Metric,
    PixelCost,
)
from shaderproof.analysis.object_visibility import map_viewport
from shaderproof.backends.cpu import CpuRenderer
from shaderproof.backends.cpu.buffers import BufferContents
from shaderproof.frame import Buffer, Dispatch, Draw, RenderPass, Texture, Viewport
from shaderproof.frontend import hlsl
from shaderproof.ir import ShaderStage
from shaderproof.ir.passes.mark_blocks import BasicBlock
from shaderproof.unity.pipelines.frame_state import DrawOrigin
from shaderproof.unity.planner import Plan
from shaderproof.unity.shaders.pragmas import INSTANCE_ARRAYS_KEYWORD

COMPILER_OPTIONS = hlsl.Options(marks_blocks=True)

_NO_PIXELS = Buffer(np.zeros((0, PIXELS.stride), np.uint32))


class Measurement(NamedTuple):
    cost: CaseCost
    heat_maps: dict[Metric, NDArray[np.uint32]]  # the sum over each pixel's fragments, with the top row first


def measure_plan(plan: Plan, root: Path) -> Measurement:
    """Renders `plan`, which was compiled with `COMPILER_OPTIONS`, and returns its cost."""
    return _FrameProfiler(plan, root).measure_frame()


@lru_cache(maxsize=128)
def _instrument_program(program: ir.Program, profile_key: Hashable) -> ir.Program:
    return program.map_shaders(lambda shader: add_counters(shader, profile_key) if shader.tracepoints else shader)


class _PassProfile:
    """The accumulated counts of one variant of a pass. `stage_names` has the name of each stage to report."""

    def __init__(self, description: MeasuredPass, stage_names: dict[ShaderStage, str]) -> None:
        self._description, self._stage_names = description, stage_names
        self.executions = defaultdict[ShaderStage, Counter[BasicBlock]](Counter)
        self.is_in_image = False
        self.maxima = Buffer(np.zeros((len(STAGE_INDICES), MAXIMA.stride), np.uint32))

    def summarize_counts(self, maxima: NDArray[np.uint32], pixels: PixelCost | None, root: Path) -> MeasuredPass:
        stages, pixel_contribution = [], {}
        for stage, name in self._stage_names.items():
            operations, executions = OperationCounter(), self.executions[stage]
            if not (invocation_count := sum(count for block, count in executions.items() if block.is_entry)):
                continue
            for block, count in executions.items():
                operations.add_statements(block.statements, count)
            totals = operations.compute_totals()
            if stage is ShaderStage.FRAGMENT and self.is_in_image and pixels:
                sums = totals | {Metric.OVERDRAW: invocation_count}
                pixel_contribution = {metric: compute_mean(total, pixels.pixel_count) for metric, total in sums.items()}
            stages.append(
                MeasuredStage(
                    stage=name,
                    invocations=invocation_count,
                    mean={metric: compute_mean(total, invocation_count) for metric, total in totals.items()},
                    max=dict(zip(OPERATION_METRICS, maxima[STAGE_INDICES[stage]].tolist(), strict=True)),
                    lines=operations.list_costliest_lines(root, invocation_count),
                )
            )
        return replace(self._description, stages=stages, pixel_contribution=pixel_contribution)


class _FrameProfiler:
    def __init__(self, plan: Plan, root: Path) -> None:
        self._plan, self._root = plan, root
        self._camera_colors = {camera.color for camera in plan.camera_targets}
        self._profiles: dict[Hashable, _PassProfile] = {}
        self._pixel_buffers: dict[Texture, Buffer] = {}

    def measure_frame(self) -> Measurement:
        frame = self._plan.frame.map_draws(self._instrument_draw)
        commands = [self._instrument_dispatch(item) if type(item) is Dispatch else item for item in frame.commands]
        renderer = CpuRenderer(replace(frame, commands=commands), thread_count=1)
        for data, count in renderer.count_tracepoint_hits().items():
            if type(data) is CountedBlock:
                self._profiles[data.owner].executions[data.stage][data.block] += count
        heat_maps = self._compose_heat_maps(renderer.buffer_contents)
        pixels = _summarize_pixels(heat_maps)
        passes = (
            profile.summarize_counts(renderer.buffer_contents.get_words(profile.maxima), pixels, self._root)
            for profile in self._profiles.values()
        )
        cost = CaseCost(passes=[item for item in passes if item.stages], pixels=pixels)
        return Measurement(cost, heat_maps if pixels else {})

    def _instrument_dispatch(self, dispatch: Dispatch) -> Dispatch:
        if not (origin := self._plan.dispatch_origins.get(dispatch)):
            return dispatch
        key = origin.kernel, origin.variant.keywords
        if key not in self._profiles:
            file = format_source_name(origin.shader.source, self._root)
            description = MeasuredPass(
                shader=file,
                is_bundled=False,
                name=origin.kernel.name,
                file=file,
                line=origin.kernel.span.line,
                keywords=tuple(sorted(origin.variant.keywords)),
                stages=[],
            )
            self._profiles[key] = _PassProfile(description, _name_stages([ShaderStage.COMPUTE]))
        buffers = {**dispatch.buffers, MAXIMA.name: self._profiles[key].maxima}
        return replace(dispatch, program=_instrument_program(dispatch.program, key), buffers=buffers)

    def _instrument_draw(self, draw: Draw, render_pass: RenderPass) -> Draw:
        if not _is_measured(origin := self._plan.origins[draw]):
            return draw
        key = origin.material.shader, origin.shader_pass, origin.variant.keywords
        if key not in self._profiles:
            self._profiles[key] = self._create_pass_profile(origin)
        profile = self._profiles[key]
        x, y, _, _ = render_pass.viewport or (0, 0, 0, 0)
        width = render_pass.size[0]
        pixels = self._get_pixel_buffer(render_pass.color_texture, origin)
        profile.is_in_image |= pixels is not _NO_PIXELS
        return replace(
            draw,
            program=_instrument_program(draw.program, key),
            uniforms={**draw.uniforms, PIXEL_LAYOUT.name: (y * width + x, width)},
            buffers={**draw.buffers, MAXIMA.name: profile.maxima, PIXELS.name: pixels},
        )

    def _create_pass_profile(self, origin: DrawOrigin) -> _PassProfile:
        shader, shader_pass = origin.material.shader, origin.shader_pass
        span = shader_pass.definition.span.apply_source_map()
        description = MeasuredPass(
            shader=format_shader_name(shader, self._root),
            is_bundled=shader_pass.is_bundled,
            name=format_pass_name(shader, shader_pass),
            file=format_source_name(span.source, self._root),
            line=span.line,
            keywords=tuple(sorted(origin.variant.keywords - {INSTANCE_ARRAYS_KEYWORD})),
            stages=[],
        )
        return _PassProfile(description, _name_stages(shader_pass.pragmas.entry_points))

    def _get_pixel_buffer(self, target: Texture | None, origin: DrawOrigin) -> Buffer:
        """Returns the sums of the pixels of `target`, if it has a camera's image or that of a full-screen effect."""
        if target is None or (origin.location and target not in self._camera_colors):
            return _NO_PIXELS
        if target not in self._pixel_buffers:
            self._pixel_buffers[target] = Buffer(np.zeros((target.width * target.height, PIXELS.stride), np.uint32))
        return self._pixel_buffers[target]

    def _compose_heat_maps(self, contents: BufferContents) -> dict[Metric, NDArray[np.uint32]]:
        """Returns the sums of all targets at each pixel of the output. An effect's target spans the whole output."""
        width, height = self._plan.frame.output.size[:2]
        sums = np.zeros((width * height, PIXELS.stride), np.uint32)
        for target, buffer in self._pixel_buffers.items():
            words = contents.get_words(buffer).reshape(target.height, target.width, -1)
            viewports = {camera.viewport for camera in self._plan.camera_targets if camera.color is target}
            for viewport in viewports or {Viewport(0, 0, width, height)}:
                pixels, (rows, columns) = map_viewport(target, viewport, width, height)
                sums[pixels] += words[rows, columns]
        return dict(zip(PIXEL_METRICS, sums.T.reshape(-1, height, width), strict=True))


def _is_measured(origin: DrawOrigin) -> bool:
    """Returns whether a draw is an object's or has a user's shader, unlike the pipeline's blits and post-processing."""
    return origin.location is not None or not origin.shader_pass.is_bundled


def _name_stages(declared: Container[ShaderStage]) -> dict[ShaderStage, str]:
    """Returns the name of each stage of a linked program that is `declared`.

    With tessellation, the vertex shader runs the vertex, hull and domain shaders for each generated vertex.
    """
    names = {stage: str(stage) for stage in ShaderStage if stage in declared}
    if names.pop(ShaderStage.HULL, None):
        names[ShaderStage.VERTEX] = names.pop(ShaderStage.DOMAIN)
    return names


def _summarize_pixels(heat_maps: dict[Metric, NDArray[np.uint32]]) -> PixelCost | None:
    if not (pixel_count := int(np.count_nonzero(heat_maps[Metric.OVERDRAW]))):
        return None
    return PixelCost(
        pixel_count=pixel_count,
        mean={metric: compute_mean(int(sums.sum(dtype=np.int64)), pixel_count) for metric, sums in heat_maps.items()},
        max={metric: int(sums.max()) for metric, sums in heat_maps.items()},
    )
