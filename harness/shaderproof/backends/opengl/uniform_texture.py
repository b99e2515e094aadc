"""Makes a fragment shader's uniform block readable as a buffer texture, which some drivers compile faster.

In a fragment shader, llvmpipe of Mesa 22 gathers each word of a uniform block separately for each lane, which takes a
quarter of its compile time. One texel fetch reads four words with about as much code. A dynamically indexed word is
still read from the block, which is faster in a loop.
"""

from __future__ import annotations

import re

import moderngl

from shaderproof.backends.opengl import functions as gl
from shaderproof.ir import Program, ShaderStage

SAMPLER_NAME = "uniform_texture"

_SLOW_DRIVERS = re.compile(r"llvmpipe.* Mesa 2[0-2]\.")
_MAX_BINDINGS = 31  # llvmpipe has 32 texture units for each stage
_TEXTURE_BUFFER, _RGBA32UI = 0x8C2A, 0x8D70


def is_uniform_texture_preferred(program: Program, driver_description: str) -> bool:
    """Returns whether the fragment shader of `program`, if it has one, should read its uniforms from a texture."""
    has_free_unit = ShaderStage.FRAGMENT in program and len(program.fragment.bindings) <= _MAX_BINDINGS
    return has_free_unit and bool(_SLOW_DRIVERS.search(driver_description))


class UniformTexture:
    """A buffer texture whose texels are the vectors of a uniform block."""

    def __init__(self, functions: gl.Functions) -> None:
        self._gl = functions
        self._name = gl.generate_name(functions.gen_textures)

    def bind_buffer(self, block: moderngl.Buffer, unit: int) -> None:
        """Makes the contents of `block` readable at texture `unit`."""
        self._gl.active_texture(gl.FIRST_TEXTURE_UNIT + unit)
        self._gl.bind_texture(_TEXTURE_BUFFER, self._name)
        self._gl.tex_buffer(_TEXTURE_BUFFER, _RGBA32UI, block.glo)
