"""Creates pipelines: the routines and constants for one program, pipeline state and framebuffer layout."""

from __future__ import annotations

from functools import lru_cache
from itertools import zip_longest
from typing import Any, NamedTuple

from shaderproof import ir
from shaderproof.backends.cpu import triangle_setup
from shaderproof.backends.cpu.compiled_shader import CompiledShader, get_compiled_shader
from shaderproof.backends.cpu.output_merger import ColorTargetState, DepthStencilState, merge_colors
from shaderproof.backends.cpu.rasterizer import RasterizerKey, rasterize_draw
from shaderproof.backends.cpu.records import PIPELINE
from shaderproof.backends.cpu.tile_rows import FramebufferLayout
from shaderproof.frame import CullMode, PipelineState, StencilFace

_NO_STENCIL = StencilFace()


class Pipeline(NamedTuple):
    """The compiled `shaders` of a program in pipeline order, and its PIPELINE `record`."""

    shaders: dict[ir.ShaderStage, CompiledShader]
    record: Any


def has_stencil_test(state: PipelineState) -> bool:
    return not state.stencil.front == state.stencil.back == _NO_STENCIL


@lru_cache(maxsize=128)
def get_pipeline(
    program: ir.Program, state: PipelineState, layout: FramebufferLayout, viewport_size: tuple[int, int]
) -> Pipeline:
    if program.topology is not ir.Topology.TRIANGLES:
        state = state._replace(cull=CullMode.OFF, front_is_clockwise=False, offset=(0.0, 0.0))
    front_sign = -1 if state.front_is_clockwise else 1
    record = PIPELINE(
        set_up_triangles=triangle_setup.set_up_triangles(),
        clip_triangle=triangle_setup.clip_triangle(),
        **_get_fragment_routines(program, state, layout),
        slot_count=len(ir.get_varyings(program.fragment)),
        width=viewport_size[0],
        height=viewport_size[1],
        sample_count=layout.sample_count,
        reads_depth_or_w=any(map(_requires_depth_or_w, program.fragment.inputs)),
        guard_band=2 * triangle_setup.MAX_COORDINATE // triangle_setup.SUBPIXELS // max(viewport_size) - 1,
        depth_limit=1 if state.depth_clip else 2**40,
        front_sign=front_sign,
        culled_sign={CullMode.OFF: 0, CullMode.FRONT: front_sign, CullMode.BACK: -front_sign}[state.cull],
        slope_offset=state.offset[0],
        constant_offset=state.offset[1] * 2**-24,
        stencil_reference=state.stencil.reference,
        stencil_read_mask=state.stencil.read_mask,
        stencil_write_mask=state.stencil.write_mask,
    )
    pairs = zip_longest(program.shaders, program.shaders[1:])
    return Pipeline({shader.stage: get_compiled_shader(shader, consumer) for shader, consumer in pairs}, record)


def _requires_depth_or_w(input_: ir.Input) -> bool:
    return input_.interpolation.is_screen_linear or input_.slot in (ir.Slot(ir.POSITION, 2), ir.Slot(ir.POSITION, 3))


def _get_fragment_routines(program: ir.Program, state: PipelineState, layout: FramebufferLayout) -> dict[str, Any]:
    """Returns the routines of PIPELINE that rasterize, test and blend fragments."""
    fragment, output_count = program.fragment, len(program.color_outputs)
    components = [state.color_blend] * 3 + [state.alpha_blend]
    blends = tuple(blend if is_set else None for blend, is_set in zip(components, state.color_mask, strict=True))
    targets = tuple(ColorTargetState(format_, blends) for format_ in layout.color_formats if any(state.color_mask))
    stencil_faces = (state.stencil.front, state.stencil.back) if layout.has_depth and has_stencil_test(state) else None
    writes_depth = ir.Slot(ir.DEPTH) in fragment.outputs
    writes_memory = writes_depth or fragment.writes_resources
    # Like a shader that discards, one with tracepoints must run even if it writes no color.
    may_discard = not fragment.statement_types.isdisjoint((ir.Discard, ir.Tracepoint))
    has_effects = may_discard or ir.Slot(ir.COVERAGE) in fragment.outputs or writes_memory
    is_late = has_effects and not fragment.has_early_tests
    has_late_tests = is_late and (writes_memory or bool(stencil_faces))
    key = RasterizerKey(
        depth_stencil=DepthStencilState(state.depth_test, state.depth_write, stencil_faces)
        if layout.has_depth
        else None,
        color_output_count=output_count,
        sample_count=layout.sample_count,
        runs_shader=bool(targets) or has_effects,
        has_late_tests=has_late_tests,
        has_late_depth_write=has_late_tests or (is_late and layout.has_depth and state.depth_write),
        writes_depth=writes_depth,
        has_centroid=any(input_.interpolation.is_centroid for input_ in fragment.inputs),
    )
    return {
        "rasterize": rasterize_draw(key=key),
        "merge_colors": merge_colors(
            targets=targets, color_output_count=output_count, sample_count=layout.sample_count
        ),
    }
