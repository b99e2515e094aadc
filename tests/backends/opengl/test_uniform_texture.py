"""The uniform texture has the same words as the uniform block, and only slow drivers use it."""

import numpy as np
import pytest

from frames import SOLID, build_program, create_draw, render_draws
from shaderproof.backends.opengl.uniform_texture import is_uniform_texture_preferred
from shaderproof.ir import Type, Uniform, make_constant

TABLE, INDEX = Uniform("table", Type.FLOAT, elements=9), Uniform("index", Type.INT)


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("llvmpipe (LLVM 15.0.6, 256 bits), OpenGL 4.5 (Core Profile) Mesa 22.3.6", True),
        ("llvmpipe (LLVM 23.1.1, 256 bits), OpenGL 4.6 (Core Profile) Mesa 26.2.3", False),
        ("softpipe, OpenGL 3.3 (Core Profile) Mesa 22.3.6", False),
    ],
)
def test_only_old_llvmpipe_prefers_the_texture(description, expected):
    assert is_uniform_texture_preferred(SOLID, description) == expected


@pytest.mark.gpu
def test_constant_and_dynamic_indices_read_the_values_of_each_draw():
    def build_fragment(builder):
        indices = make_constant(Type.INT, 0), make_constant(Type.INT, 8), builder.read_uniform(INDEX)
        return [builder.read_uniform(TABLE, index) for index in indices]

    program = build_program(build_fragment)
    for index in (1, 6):
        table = np.arange(9) + 10 * index
        image = render_draws("gpu", create_draw(program, uniforms={"table": table, "index": index}))
        assert image[0, 0, :3].tolist() == table[[0, 8, index]].tolist()
