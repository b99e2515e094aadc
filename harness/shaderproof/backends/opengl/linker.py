"""Compiles and links GLSL, and stores the driver's program binaries in the disk cache.

A driver's own cache is not sufficient: NVIDIA's gives each concurrent process separate files, so a worker finds only
the programs that one earlier worker compiled. moderngl cannot load a binary, so programs are plain OpenGL names.
"""

from __future__ import annotations

import ctypes
import pickle
from collections.abc import Callable, Mapping

from shaderproof.backends.opengl.context import Driver
from shaderproof.backends.opengl.functions import Functions
from shaderproof.diagnostics import ShaderproofError
from shaderproof.ir import ShaderStage
from shaderproof.util.disk_cache import CacheEntry

_SHADER_TYPES = {
    ShaderStage.VERTEX: 0x8B31,
    ShaderStage.GEOMETRY: 0x8DD9,
    ShaderStage.FRAGMENT: 0x8B30,
    ShaderStage.COMPUTE: 0x91B9,
}
_COMPILE_STATUS, _LINK_STATUS, _INFO_LOG_LENGTH = 0x8B81, 0x8B82, 0x8B84
_BINARY_RETRIEVABLE_HINT, _BINARY_LENGTH, _BINARY_FORMAT_COUNT = 0x8257, 0x8741, 0x87FE
_IF_EXTENSION = "#ifdef GL_"


class _CompileError(Exception):
    """A shader or a program that the driver rejects. The message is the driver's log."""


class Linker:
    """A factory of linked programs on `driver`."""

    def __init__(self, driver: Driver, functions: Functions) -> None:
        self._driver, self._gl = driver, functions
        format_count = ctypes.c_int()
        if "GL_ARB_get_program_binary" in driver.context.extensions:
            functions.get_integer(_BINARY_FORMAT_COUNT, ctypes.byref(format_count))
        self._has_binaries = bool(format_count)
        self._key_prefix = f"program binary {driver.description} {sorted(driver.context.extensions)}"

    def link_program(self, glsl: Mapping[ShaderStage, str]) -> int:
        """Returns the name of a new program with the stages `glsl`. Raises ShaderproofError if that is rejected."""
        if not self._has_binaries:
            return self._compile_with_retry(glsl)
        entry = CacheEntry(f"{self._key_prefix} {glsl}")
        if (contents := entry.read_contents()) and (program := self._load_binary(*pickle.loads(contents))):
            return program
        program = self._compile_with_retry(glsl)
        entry.write_contents(pickle.dumps(self._read_binary(program)))
        return program

    def _load_binary(self, format_: int, binary: bytes) -> int | None:
        """Returns a new program from `binary`, or None if the driver rejects it, as it may after an update."""
        program: int = self._gl.create_program()
        self._gl.program_binary(program, format_, binary, len(binary))
        if _query_parameter(self._gl.get_program, program, _LINK_STATUS):
            return program
        _ = self._driver.context.error  # clears the error for an unknown `format_`
        self._gl.delete_program(program)
        return None

    def _read_binary(self, program: int) -> tuple[int, bytes]:
        """Returns the format and the contents of the binary of `program`."""
        binary = ctypes.create_string_buffer(_query_parameter(self._gl.get_program, program, _BINARY_LENGTH))
        length, format_ = ctypes.c_int(), ctypes.c_uint()
        self._gl.get_program_binary(program, len(binary), ctypes.byref(length), ctypes.byref(format_), binary)
        return format_.value, binary.raw[: length.value]

    def _compile_with_retry(self, glsl: Mapping[ShaderStage, str]) -> int:
        """Compiles `glsl`, retrying without extensions: some compilers advertise extensions that require GLSL 400."""
        for directive in (_IF_EXTENSION, "#ifdef WITHOUT_"):
            try:
                return self._compile_program(
                    {stage: text.replace(_IF_EXTENSION, directive) for stage, text in glsl.items()}
                )
            except _CompileError as error:
                log = str(error)
        raise ShaderproofError(f"{self._driver.name} cannot compile this shader: {log}")

    def _compile_program(self, glsl: Mapping[ShaderStage, str]) -> int:
        gl = self._gl
        program: int = gl.create_program()
        try:
            for stage, text in glsl.items():
                shader = gl.create_shader(_SHADER_TYPES[stage])
                gl.attach_shader(program, shader)
                gl.delete_shader(shader)  # takes effect when the program is deleted
                gl.shader_source(shader, 1, ctypes.byref(ctypes.c_char_p(text.encode())), None)
                gl.compile_shader(shader)
                _check_status(gl.get_shader, gl.get_shader_info_log, shader, _COMPILE_STATUS)
            if self._has_binaries:
                gl.program_parameter(program, _BINARY_RETRIEVABLE_HINT, True)
            gl.link_program(program)
            _check_status(gl.get_program, gl.get_program_info_log, program, _LINK_STATUS)
        except _CompileError:
            gl.delete_program(program)
            raise
        return program


def _query_parameter(get_parameter: Callable[..., None], name: int, parameter: int) -> int:
    """Returns `parameter` of the shader or program `name`."""
    value = ctypes.c_int()
    get_parameter(name, parameter, ctypes.byref(value))
    return value.value


def _check_status(get_parameter: Callable[..., None], get_log: Callable[..., None], name: int, status: int) -> None:
    """Raises `_CompileError` unless the parameter `status` of the shader or program `name` is true."""
    if not _query_parameter(get_parameter, name, status):
        log = ctypes.create_string_buffer(_query_parameter(get_parameter, name, _INFO_LOG_LENGTH) + 1)
        get_log(name, len(log), None, log)
        raise _CompileError(log.value.decode(errors="replace").strip())
