"""A small tracing JIT compiler. A Python function runs once, and its overloaded operators emit LLVM IR.

    @define_routine(PointerTo(F32), I32)
    def scale(data, count, *, factor):
        with iterate_range(0, count, 16) as i:
            data[i] = data.load_vector(16, i) * factor

    scale(factor=2.0)(array, array.size)

Python's own `if` and `for` run while tracing, so they specialize and unroll; `trace_if`, `trace_loop` and
`iterate_range` run in the routine. A routine is interpreted until it is hot, and then compiled to machine code. Both
forms are cached on disk, and return the same results on every processor.
"""

from shaderproof.jit import vector_math
from shaderproof.jit.control import (
    LocalVariable,
    iterate_lanes,
    iterate_range,
    trace_block,
    trace_if,
    trace_loop,
)
from shaderproof.jit.function import Label
from shaderproof.jit.machine import get_compilation_count, get_processor, has_avx512
from shaderproof.jit.memory import (
    CODE,
    InlineArray,
    Pointer,
    PointerTo,
    Record,
    RecordType,
    allocate_local,
    create_constant_table,
    create_pointer_array,
    has_fast_gathers,
    spill_vector,
)
from shaderproof.jit.outlining import call_outlined_function, outline_if_interpreted
from shaderproof.jit.routine import Routine, Tier, define_routine, end_frame
from shaderproof.jit.threads import get_thread_count, run_parallel_jobs, set_standby_threads
from shaderproof.jit.values import (
    BOOL,
    F32,
    F64,
    I32,
    I64,
    U8,
    U32,
    U64,
    Operand,
    Type,
    Value,
    call_intrinsic,
    concatenate_vectors,
    create_vector,
    reduce_lanes,
    select,
)

__all__ = [
    "BOOL",
    "CODE",
    "F32",
    "F64",
    "I32",
    "I64",
    "U8",
    "U32",
    "U64",
    "InlineArray",
    "Label",
    "LocalVariable",
    "Operand",
    "Pointer",
    "PointerTo",
    "Record",
    "RecordType",
    "Routine",
    "Tier",
    "Type",
    "Value",
    "allocate_local",
    "call_intrinsic",
    "call_outlined_function",
    "concatenate_vectors",
    "create_constant_table",
    "create_pointer_array",
    "create_vector",
    "define_routine",
    "end_frame",
    "get_compilation_count",
    "get_processor",
    "get_thread_count",
    "has_avx512",
    "has_fast_gathers",
    "iterate_lanes",
    "iterate_range",
    "outline_if_interpreted",
    "reduce_lanes",
    "run_parallel_jobs",
    "select",
    "set_standby_threads",
    "spill_vector",
    "trace_block",
    "trace_if",
    "trace_loop",
    "vector_math",
]
