"""Behavior specific to the CPU backend: tracepoints, padding pixels and stack size."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from frames import build_program, create_draw, create_framebuffer, create_rectangle, create_render_pass, render_draws
from shaderproof import ir
from shaderproof.backends import cpu
from shaderproof.frame import Frame
from shaderproof.ir import Op

OVERSIZED_RECTANGLE = create_rectangle(right=3, top=3)


@pytest.mark.parametrize("size", [(1, 1), (5, 3), (8, 8), (18, 21)])
def test_tracepoint_counts_exclude_padding_pixels(size):
    def build_fragment(builder):
        builder.add_tracepoint("here")
        return builder.read_uniform_vector("color")

    targets = create_framebuffer(size)
    frame = Frame(
        [create_render_pass(targets, create_draw(build_program(build_fragment), OVERSIZED_RECTANGLE))], targets.color
    )
    [[log]] = cpu.CpuRenderer(frame).observe_frame()
    [(_, count)] = log.counts
    assert count == size[0] * size[1]


def test_infinite_loop_in_padding_pixels_is_ignored():
    def build_fragment(builder):
        counter = ir.Variable("counter", ir.Type.INT)
        builder.store_variable(counter, builder.read_pixel_coordinates()[0])
        with builder.enter_loop() as loop:
            builder.exit_region_if(builder.build_op(Op.EQ, builder.load_variable(counter), 4), loop)
            builder.increment_variable(counter, 1)
        return [builder.load_variable(counter)]

    assert (
        render_draws("cpu", create_draw(build_program(build_fragment), OVERSIZED_RECTANGLE), size=(5, 5))[..., 0] == 4
    ).all()


def build_long_reduction(builder, count):
    """Builds `count` terms that are all live until the end, so that each is spilled to the stack."""
    terms = [
        builder.build_op(Op.MUL, builder.read_semantic("TEXCOORD0")[0], float(factor)) for factor in range(2, count + 2)
    ]
    total = terms.pop()
    for term in reversed(terms):
        total = builder.build_op(Op.MAX, total, term)
    return total


def draw_long_shaders():
    def build_vertex(builder):
        return {ir.POSITION: builder.read_semantic("POSITION0"), "TEXCOORD0": [build_long_reduction(builder, 1999)]}

    image = render_draws(
        "cpu",
        create_draw(build_program(lambda builder: [build_long_reduction(builder, 1999)], build_vertex)),
        size=(2, 64),
    )
    np.testing.assert_allclose(image[..., 0], [[0.25 * 2000**2, 0.75 * 2000**2]] * 64, rtol=1e-5)


def test_long_shader_does_not_overflow_a_small_caller_stack():
    # A 96 KB stack and a lower threshold simulate a much longer shader on a default stack.
    script = """if True:
        import concurrent.futures, threading, test_renderer
        from shaderproof.backends.cpu import compiled_shader
        compiled_shader._MAX_DEFAULT_STACK_STATEMENTS //= 10
        threading.stack_size(96 << 10)
        concurrent.futures.ThreadPoolExecutor().submit(test_renderer.draw_long_shaders).result()
    """
    directories = [str(directory) for directory in (Path(__file__).parent, Path(__file__).parents[2])]
    subprocess.run([sys.executable, "-c", f"import sys; sys.path += {directories}\n{script}"], check=True)
