"""Compiles programs, and runs draws and dispatches with them."""

from __future__ import annotations

import ctypes
from typing import Any

import moderngl
import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from shaderproof.backends.opengl import functions as gl
from shaderproof.backends.opengl import limits, texture_access, uniform_texture
from shaderproof.backends.opengl.buffers import StorageBuffers
from shaderproof.backends.opengl.cache import ObjectCache
from shaderproof.backends.opengl.context import Driver
from shaderproof.backends.opengl.linker import Linker
from shaderproof.backends.opengl.memory_access import requires_storage
from shaderproof.backends.opengl.textures import Textures
from shaderproof.backends.opengl.translation import StageSource, Translation, translate_program
from shaderproof.backends.uniforms import pack_uniform_block
from shaderproof.frame import Dispatch, Draw
from shaderproof.ir import Memory, ShaderStage, TextureBinding

MAX_CACHED_PROGRAMS = 64

_ARRAY_BUFFER, _ELEMENT_ARRAY_BUFFER = 0x8892, 0x8893
_TRIANGLE_BYTES = 12
_STORAGE_EXTENSIONS = ("GL_ARB_compute_shader", "GL_ARB_shader_storage_buffer_object")
_TEXTURE_LIMITS = {
    ShaderStage.VERTEX: "GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS",
    ShaderStage.GEOMETRY: "GL_MAX_GEOMETRY_TEXTURE_IMAGE_UNITS",
    ShaderStage.FRAGMENT: "GL_MAX_TEXTURE_IMAGE_UNITS",
    ShaderStage.COMPUTE: "GL_MAX_TEXTURE_IMAGE_UNITS",
}


class _CompiledProgram(Struct, frozen=True):
    """A linked program and its active inputs.

    An index in `bindings` is a texture unit, and one in `blocks` is a binding point.
    """

    name: int
    attribute_locations: dict[str, int]  # by semantic
    bindings: list[TextureBinding]
    blocks: list[StageSource]
    has_uniform_texture: bool  # of the last of `blocks`, at the unit after those of `bindings`
    constants: dict[str, NDArray[Any]]
    buffers: list[Memory]


class Programs:
    def __init__(
        self, driver: Driver, functions: gl.Functions, textures: Textures, storage_buffers: StorageBuffers
    ) -> None:
        self._storage_buffers = storage_buffers
        self._driver, self._gl = driver, functions
        self._linker = Linker(driver, functions)
        self._textures = textures
        self._compiled = ObjectCache[_CompiledProgram](
            lambda compiled: functions.delete_program(compiled.name), max_items=MAX_CACHED_PROGRAMS
        )
        # An entry references its array, so that no other array can reuse its id.
        self._buffers = ObjectCache[tuple[moderngl.Buffer, NDArray[Any]]](
            lambda entry: entry[0].release(), max_items=256, max_bytes=64 << 20
        )
        self._blocks = [driver.context.buffer(reserve=16, dynamic=True) for _ in ShaderStage]
        self._uniform_texture = uniform_texture.UniformTexture(functions)

    def draw_triangles(self, draw: Draw, triangles: range, mode: int = moderngl.TRIANGLES) -> None:
        """Draws the index range `triangles` of the mesh of `draw` to the bound framebuffer, with the current state."""
        compiled = self._bind_program(draw)
        vertex_array = gl.generate_name(self._gl.gen_vertex_arrays)
        self._gl.bind_vertex_array(vertex_array)
        for semantic, location in compiled.attribute_locations.items():
            self._gl.bind_buffer(_ARRAY_BUFFER, self._get_buffer(draw.mesh.attributes[semantic], np.float32).glo)
            self._gl.vertex_attrib_pointer(location, 4, gl.FLOAT, False, 0, None)
            self._gl.enable_vertex_attrib_array(location)
        self._gl.bind_buffer(_ELEMENT_ARRAY_BUFFER, self._get_buffer(draw.mesh.triangles, np.uint32).glo)
        self._gl.draw_elements_instanced(
            mode, 3 * len(triangles), gl.UNSIGNED_INT, _TRIANGLE_BYTES * triangles.start, draw.instance_count
        )
        self._gl.delete_vertex_arrays(1, ctypes.byref(ctypes.c_uint(vertex_array)))

    def run_dispatch(self, dispatch: Dispatch) -> None:
        self._bind_program(dispatch)
        self._gl.dispatch_compute(*dispatch.workgroup_counts)

    def _bind_program(self, draw: Draw | Dispatch) -> _CompiledProgram:
        """Binds the program, uniforms, textures and buffers of `draw`, and returns the compiled program."""
        if uses_storage := requires_storage(draw.program):
            limits.check_extensions(self._driver, "compute shaders and buffers", _STORAGE_EXTENSIONS)
        key = draw.program, texture_access.find_binding_aliases(draw)
        compiled = self._compiled.get_or_create_item(
            key, lambda: self._compile_program(translate_program(*key, self._driver.description))
        )
        self._gl.use_program(compiled.name)
        if compiled.constants:
            draw = replace(draw, uniforms={**draw.uniforms, **compiled.constants})
        for binding_point, stage_source in enumerate(compiled.blocks):
            block = self._blocks[binding_point]
            block.orphan(stage_source.block_bytes)  # avoids waiting for the draws that still read the old storage
            block.write(pack_uniform_block(draw, stage_source.uniforms))
            block.bind_to_uniform_block(binding_point)
        if compiled.has_uniform_texture:
            self._uniform_texture.bind_buffer(self._blocks[len(compiled.blocks) - 1], len(compiled.bindings))
        self._textures.bind_units([draw.textures[binding] for binding in compiled.bindings])
        if uses_storage:
            self._storage_buffers.bind_buffers([draw.buffers[memory.name] for memory in compiled.buffers])
        return compiled

    def trim_caches(self) -> None:
        self._compiled.evict_items()
        self._buffers.evict_items()

    def _get_buffer(self, array: NDArray[Any], dtype: type) -> moderngl.Buffer:
        def upload_array() -> tuple[moderngl.Buffer, NDArray[Any]]:
            return self._driver.context.buffer(np.ascontiguousarray(array, dtype)), array

        return self._buffers.get_or_create_item(id(array), upload_array, array.nbytes)[0]

    def _compile_program(self, translation: Translation) -> _CompiledProgram:
        driver, (stage_sources, attributes, samplers, constants, buffers) = self._driver, translation
        limits.check_limit(driver, "GL_MAX_VERTEX_ATTRIBS", len(attributes), "vertex attributes")
        for stage, stage_source in stage_sources.items():
            limits.check_limit(
                driver, _TEXTURE_LIMITS[stage], stage_source.texture_count, f"textures in a {stage} shader"
            )
            limits.check_limit(
                driver, "GL_MAX_UNIFORM_BLOCK_SIZE", stage_source.block_bytes, f"bytes of uniforms in a {stage} shader"
            )
        name = self._linker.link_program({stage: stage_source.glsl for stage, stage_source in stage_sources.items()})
        locations = {
            semantic: location
            for semantic, attribute in attributes.items()
            if (location := self._gl.get_attrib_location(name, attribute.encode())) >= 0
        }
        self._gl.use_program(name)
        bindings: list[TextureBinding] = []
        for binding, sampler in samplers.items():
            if self._assign_texture_unit(name, sampler, len(bindings)):
                bindings.append(binding)
        has_uniform_texture = self._assign_texture_unit(name, uniform_texture.SAMPLER_NAME, len(bindings))
        blocks = [stage_source for stage_source in stage_sources.values() if stage_source.block_bytes]
        for binding_point, stage_source in enumerate(blocks):
            if (index := self._gl.get_uniform_block_index(name, stage_source.block_name.encode())) >= 0:
                self._gl.uniform_block_binding(name, index, binding_point)
        return _CompiledProgram(name, locations, bindings, blocks, has_uniform_texture, constants, buffers)

    def _assign_texture_unit(self, program: int, sampler: str, unit: int) -> bool:
        """Assigns `unit` to `sampler` if that is active in the current `program`, and returns whether it is."""
        location: int = self._gl.get_uniform_location(program, sampler.encode())
        if location >= 0:
            self._gl.uniform_1i(location, unit)
        return location >= 0
