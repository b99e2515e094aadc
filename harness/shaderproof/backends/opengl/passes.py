"""The IR passes that run between `loop_budget` and GLSL generation."""

from __future__ import annotations

from typing import Any

from numpy.typing import NDArray

from shaderproof.backends.opengl import constant_arrays, flattening, quirks, texture_access
from shaderproof.ir import Program
from shaderproof.ir.passes.expand_comparisons import expand_comparisons


def legalize_program(
    program: Program, aliases: texture_access.BindingAliases, driver_description: str
) -> tuple[Program, dict[str, NDArray[Any]]]:
    """Returns `program` rewritten for GLSL generation, and the values of the uniforms that the passes added."""
    constants: dict[str, NDArray[Any]] = {}
    program = program.map_shaders(expand_comparisons).map_shaders(
        lambda shader: flattening.flatten_control_flow(
            constant_arrays.convert_to_uniforms(texture_access.rewrite_texture_accesses(shader, aliases), constants)
        )
    )
    if "llvmpipe" in driver_description:
        program = program.map_shaders(quirks.apply_llvmpipe_workarounds)
    elif "softpipe" in driver_description:
        program = quirks.apply_softpipe_workarounds(program)
    return program, constants
