"""Tests of loading machine code."""

import ctypes

from shaderproof.jit import machine

FILL = """
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
define void @fill_by_the_library(ptr %data, i64 %count) nounwind {
  call void @llvm.memset.p0.i64(ptr %data, i8 7, i64 %count, i1 false)
  ret void
}
"""


def test_loaded_code_can_call_the_c_library():
    # Checks external calls, which on Windows every routine with more than a page of stack makes.
    loaded_object = machine.LoadedObject(machine.compile_module(FILL, fast_compile=False))
    address = loaded_object.get_function_address("fill_by_the_library")
    data = ctypes.create_string_buffer(4)
    ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int64)(address)(data, 3)
    assert data.raw == b"\7\7\7\0"
