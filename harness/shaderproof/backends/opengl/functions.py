"""The OpenGL functions that moderngl does not wrap, called through the context's loader.

moderngl has no stencil test, mirrored wrapping, mip levels of cube, 3D or array textures, cube face attachments or
program binaries. Textures, samplers, framebuffers and programs are therefore created with these functions.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from ctypes import c_float, c_int, c_ubyte, c_uint, c_void_p
from typing import Any

BLEND = 0x0BE2
CULL_FACE = 0x0B44
DEPTH_CLAMP = 0x864F
DEPTH_TEST = 0x0B71
FRAMEBUFFER_SRGB = 0x8DB9
SCISSOR_TEST = 0x0C11
STENCIL_TEST = 0x0B90
DITHER = 0x0BD0

NONE = 0
FIRST_TEXTURE_UNIT = 0x84C0
FRONT = 0x0404
BACK = 0x0405
RGBA = 0x1908
FLOAT = 0x1406
UNSIGNED_BYTE = 0x1401
UNSIGNED_INT = 0x1405
NEAREST = 0x2600
LINEAR = 0x2601

_FUNCTION = getattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE)
_TYPES: dict[str, Any] = {"e": c_uint, "i": c_int, "f": c_float, "b": c_ubyte, "p": c_void_p}


class Functions:
    """The OpenGL entry points that moderngl does not wrap.

    In a signature, `e` is an enum or name, `i` an int, `f` a float, `b` a bool and `p` a pointer.
    """

    def __init__(self, get_proc_address: Callable[[str], int]) -> None:
        def load_function(name: str, parameters: str, result: Any = None) -> Callable[..., Any]:
            loaded: Callable[..., Any] = _FUNCTION(result, *(_TYPES[code] for code in parameters))(
                get_proc_address(name)
            )
            return loaded

        self.active_texture = load_function("glActiveTexture", "e")
        self.attach_shader = load_function("glAttachShader", "ee")
        self.bind_buffer = load_function("glBindBuffer", "ee")
        self.bind_framebuffer = load_function("glBindFramebuffer", "ee")
        self.bind_sampler = load_function("glBindSampler", "ee")
        self.bind_texture = load_function("glBindTexture", "ee")
        self.bind_vertex_array = load_function("glBindVertexArray", "e")
        self.blit_framebuffer = load_function("glBlitFramebuffer", "iiiiiiiiee")
        self.check_framebuffer_status = load_function("glCheckFramebufferStatus", "e", c_uint)
        self.clear_buffer_fi = load_function("glClearBufferfi", "eifi")
        self.clear_buffer_fv = load_function("glClearBufferfv", "eip")
        self.color_mask = load_function("glColorMask", "bbbb")
        self.compile_shader = load_function("glCompileShader", "e")
        self.create_program = load_function("glCreateProgram", "", c_uint)
        self.create_shader = load_function("glCreateShader", "e", c_uint)
        self.delete_program = load_function("glDeleteProgram", "e")
        self.delete_shader = load_function("glDeleteShader", "e")
        self.delete_textures = load_function("glDeleteTextures", "ip")
        self.delete_vertex_arrays = load_function("glDeleteVertexArrays", "ip")
        self.depth_func = load_function("glDepthFunc", "e")
        self.depth_mask = load_function("glDepthMask", "b")
        self.dispatch_compute = load_function("glDispatchCompute", "eee")
        self.draw_buffers = load_function("glDrawBuffers", "ip")
        self.draw_elements_instanced = load_function("glDrawElementsInstanced", "eiepi")
        self.enable_vertex_attrib_array = load_function("glEnableVertexAttribArray", "e")
        self.framebuffer_texture_2d = load_function("glFramebufferTexture2D", "eeeei")
        self.framebuffer_texture_layer = load_function("glFramebufferTextureLayer", "eeeii")
        self.gen_framebuffers = load_function("glGenFramebuffers", "ip")
        self.gen_samplers = load_function("glGenSamplers", "ip")
        self.gen_textures = load_function("glGenTextures", "ip")
        self.gen_vertex_arrays = load_function("glGenVertexArrays", "ip")
        self.get_attrib_location = load_function("glGetAttribLocation", "ep", c_int)
        self.get_integer = load_function("glGetIntegerv", "ep")
        self.get_program = load_function("glGetProgramiv", "eep")
        self.get_program_binary = load_function("glGetProgramBinary", "eippp")
        self.get_program_info_log = load_function("glGetProgramInfoLog", "eipp")
        self.get_shader = load_function("glGetShaderiv", "eep")
        self.get_shader_info_log = load_function("glGetShaderInfoLog", "eipp")
        self.get_uniform_block_index = load_function("glGetUniformBlockIndex", "ep", c_int)
        self.get_uniform_location = load_function("glGetUniformLocation", "ep", c_int)
        self.hint = load_function("glHint", "ee")
        self.link_program = load_function("glLinkProgram", "e")
        self.program_binary = load_function("glProgramBinary", "eepi")
        self.program_parameter = load_function("glProgramParameteri", "eei")
        self.read_buffer = load_function("glReadBuffer", "e")
        self.read_pixels = load_function("glReadPixels", "iiiieep")
        self.sampler_parameter = load_function("glSamplerParameteri", "eei")
        self.scissor = load_function("glScissor", "iiii")
        self.shader_source = load_function("glShaderSource", "eipp")
        self.stencil_func_separate = load_function("glStencilFuncSeparate", "eeie")
        self.stencil_mask = load_function("glStencilMask", "e")
        self.stencil_op_separate = load_function("glStencilOpSeparate", "eeee")
        self.tex_buffer = load_function("glTexBuffer", "eee")
        self.tex_image_2d = load_function("glTexImage2D", "eiiiiieep")
        self.tex_image_2d_multisample = load_function("glTexImage2DMultisample", "eieiib")
        self.tex_image_3d = load_function("glTexImage3D", "eiiiiiieep")
        self.tex_parameter = load_function("glTexParameteri", "eei")
        self.uniform_1i = load_function("glUniform1i", "ii")
        self.uniform_block_binding = load_function("glUniformBlockBinding", "eee")
        self.use_program = load_function("glUseProgram", "e")
        self.vertex_attrib_pointer = load_function("glVertexAttribPointer", "eiebip")
        self.viewport = load_function("glViewport", "iiii")


def generate_name(function: Callable[..., Any]) -> int:
    """Returns one new object name from `function`, which is a `glGen...` function."""
    name = c_uint()
    function(1, ctypes.byref(name))
    return name.value
