"""Translates a program to GLSL and the names of its inputs, through the disk cache."""

from __future__ import annotations

from typing import Any, NamedTuple

from numpy.typing import NDArray

from shaderproof.backends.opengl.memory_access import list_buffers
from shaderproof.backends.opengl.texture_access import BindingAliases
from shaderproof.backends.opengl.uniform_texture import is_uniform_texture_preferred
from shaderproof.ir import Memory, Program, ShaderStage, TextureBinding, TextureSize, Uniform
from shaderproof.util.disk_cache import CacheEntry


class StageSource(NamedTuple):
    """The GLSL of one stage, and the resources that it uses."""

    glsl: str
    texture_count: int
    uniforms: list[Uniform | TextureSize]
    block_name: str
    block_bytes: int


class Translation(NamedTuple):
    stages: dict[ShaderStage, StageSource]
    attributes: dict[str, str]
    samplers: dict[TextureBinding, str]
    constants: dict[str, NDArray[Any]]  # the values of the uniforms that the passes added
    buffers: list[Memory]  # by binding point


def translate_program(program: Program, aliases: BindingAliases, driver_description: str) -> Translation:
    key = f"GLSL {[shader.digest for shader in program.shaders]} {aliases} {driver_description}"
    return CacheEntry(key).get_or_create_object(lambda: _generate_translation(program, aliases, driver_description))


def _generate_translation(program: Program, aliases: BindingAliases, driver_description: str) -> Translation:
    from shaderproof.backends.opengl import interfaces, passes, writer

    program, constants = passes.legalize_program(program, aliases, driver_description)
    sources = writer.write_glsl(program, has_uniform_texture=is_uniform_texture_preferred(program, driver_description))
    stages = {
        shader.stage: StageSource(
            sources[shader.stage],
            len({access.binding for access, _ in shader.texture_accesses}),  # a size is a uniform, and needs no unit
            list(shader.uniform_layout),
            writer.get_block_name(shader.stage),
            16 * writer.count_block_vectors(shader),
        )
        for shader in program.shaders
    }
    attributes = interfaces.get_attribute_names(program.vertex) if ShaderStage.VERTEX in program else {}
    return Translation(stages, attributes, interfaces.get_sampler_names(program), constants, list_buffers(program))
