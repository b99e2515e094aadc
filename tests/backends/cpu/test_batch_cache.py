"""A repeated frame reuses its draw batches, and still renders every change."""

import weakref
from unittest.mock import Mock

import numpy as np
import pytest
from msgspec.structs import replace

from compiling import lower_source
from frames import (
    VARYING,
    build_shader,
    create_draw,
    create_framebuffer,
    create_rectangle,
    create_render_pass,
    pass_vertex_through,
)
from shaderproof import ir
from shaderproof.backends import cpu
from shaderproof.backends.cpu import renderer
from shaderproof.diagnostics import ShaderproofError
from shaderproof.frame import Frame, PipelineState, SampledTexture


def link_fragment_shader(source):
    return ir.link_program(build_shader(ir.ShaderStage.VERTEX, pass_vertex_through), lower_source(source))


def create_frame(*draws):
    targets = create_framebuffer()
    return Frame([create_render_pass(targets, *draws)], targets.color)


def fill_batch_cache(frame):
    for _ in range(2):
        cpu.render_frame(frame)


def replace_in_draws(frame, **fields):
    return frame.map_draws(lambda draw, _: replace(draw, **fields))


def test_reused_batch_renders_new_uniforms_and_clear_values(monkeypatch):
    frame = create_frame(create_draw(mesh_=create_rectangle(right=0)))
    fill_batch_cache(frame)
    monkeypatch.setattr(renderer, "DrawBatch", Mock(side_effect=AssertionError))
    [render_pass] = replace_in_draws(frame, uniforms={"color": (1, 2, 3, 4)}).commands
    attachment = render_pass.color_attachments[0]._replace(clear_value=(5, 6, 7, 8))

    image = cpu.render_frame(replace(frame, commands=[replace(render_pass, color_attachments=(attachment,))]))

    assert image[0, [0, -1]].tolist() == [[1, 2, 3, 4], [5, 6, 7, 8]]
    assert cpu.render_frame(frame)[0, [0, -1]].tolist() == [[1, 1, 1, 1], [0, 0, 0, 0]]


@pytest.mark.parametrize(
    "fields",
    [
        {"program": VARYING},
        {"mesh": create_rectangle(right=0)},
        {"state": PipelineState(color_mask=(True, False, False, True))},
        {"instance_count": 0},
    ],
    ids=lambda fields: next(iter(fields)),
)
def test_changed_draw_renders_as_in_a_new_frame(fields):
    frame = create_frame(create_draw())
    fill_batch_cache(frame)
    changed = replace_in_draws(frame, **fields)

    np.testing.assert_array_equal(cpu.render_frame(changed), cpu.render_frame(create_frame(*changed.draws)))


def test_reused_batch_samples_the_render_target_of_the_current_frame():
    program = link_fragment_shader("sampler2D image; float4 main() : SV_Target { return tex2D(image, 0.5) * 2; }")
    source, [binding] = create_framebuffer(), program.fragment.bindings
    frame = create_frame(create_draw(program, textures={binding: SampledTexture(source.color)}))

    for value in range(4):
        commands = [create_render_pass(source, clear=(value,) * 4), *frame.commands]
        assert (cpu.render_frame(replace(frame, commands=commands)) == 2 * value).all()


def test_reused_batch_reports_an_infinite_loop():
    source = "float step; float4 main() : SV_Target { float x = 0; while (x < 1) x += step; return x; }"
    frame = create_frame(create_draw(link_fragment_shader(source), uniforms={"step": 1}))
    fill_batch_cache(frame)

    with pytest.raises(ShaderproofError, match="this loop does not end"):
        cpu.render_frame(replace_in_draws(frame, uniforms={"step": 0}))

    assert (cpu.render_frame(frame) == 1).all()


def test_batches_are_freed_with_their_frame():
    frame = create_frame(create_draw(mesh_=create_rectangle()))
    fill_batch_cache(frame)
    mesh = weakref.ref(frame.draws[0].mesh)

    del frame

    assert mesh() is None
