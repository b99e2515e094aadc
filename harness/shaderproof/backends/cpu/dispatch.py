"""Runs a compute dispatch on several threads, with the result that one thread would produce.

Each thread records the elements of the written buffers that it reads and writes. If no element is written by one thread
and accessed by another, the order of the threads had no effect. Otherwise the buffers are restored, and the dispatch
runs again on one thread. A kernel with an atomic operation on a buffer always runs on one thread.
"""

from __future__ import annotations

import math
import time
from functools import lru_cache
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from shaderproof import ir, jit
from shaderproof.backends.cpu import kernels
from shaderproof.backends.cpu.buffers import BufferContents
from shaderproof.backends.cpu.compiled_shader import CompiledShader, get_compiled_shader
from shaderproof.backends.cpu.draw_batch import COST_PER_THREAD
from shaderproof.backends.cpu.records import COMPUTE_JOB, CONFLICT_SEARCH, LANES, WRITE_FLAG
from shaderproof.frame import Buffer, Dispatch
from shaderproof.jit import I32, I64, U8, LocalVariable, Pointer, PointerTo, Value, define_routine, iterate_range

_INVOCATIONS_PER_CHUNK = 4096
_FLAGS_PER_VECTOR = 64
_FLAGS_PER_CHUNK = 1 << 14

_conflicting_shaders: WeakSet[ir.ShaderModule] = WeakSet()  # a later dispatch would probably conflict too


class DispatchRunner:
    """A runner of `dispatch` on the `contents` of its buffers."""

    def __init__(self, dispatch: Dispatch, contents: BufferContents, thread_count: int) -> None:
        self._dispatch, self._contents = dispatch, contents
        self._shader = shader = dispatch.program[ir.ShaderStage.COMPUTE]
        assert shader.workgroup_size
        self._compiled = _get_compiled_kernel(shader)
        counts = dispatch.workgroup_counts
        self._threads = [count * length for count, length in zip(counts, shader.workgroup_size, strict=True)]
        is_ordered = shader.tracepoints or any(ir.Op.ATOMIC in shader.memories[memory] for memory in shader.buffers)
        useful_count = math.prod(self._threads) * self._compiled.cost // COST_PER_THREAD
        self._thread_count = (
            1 if is_ordered or shader in _conflicting_shaders else max(min(thread_count, useful_count), 1)
        )
        written = {dispatch.buffers[memory.name] for memory in shader.written_buffers}
        self._saved_words = {buffer: contents.save_words(buffer) for buffer in written if self._thread_count > 1}

    def run_kernel(self, resources: dict[str, Any]) -> None:
        """Runs the kernel with `resources`, the fields of RESOURCES."""
        flags = {buffer: self._allocate_flags(buffer) for buffer in self._saved_words}
        self._bind_flags(resources, flags)
        self._run_chunks(resources, self._thread_count)
        if any(_has_conflict(buffer_flags, self._thread_count) for buffer_flags in flags.values()):
            _conflicting_shaders.add(self._shader)
            for buffer, words in self._saved_words.items():
                self._contents.get_writable_words(buffer)[...] = words
            if infinite_loop := resources.get("infinite_loop"):
                infinite_loop.value = 0
            self._bind_flags(resources, {})
            self._run_chunks(resources, 1)

    def _allocate_flags(self, buffer: Buffer) -> NDArray[np.uint8]:
        length = len(buffer.words)
        return np.zeros((self._thread_count, length + -length % _FLAGS_PER_VECTOR), np.uint8)

    def _bind_flags(self, resources: dict[str, Any], flags: dict[Buffer, NDArray[np.uint8]]) -> None:
        for descriptor, memory in zip(resources.get("buffers", ()), self._shader.buffers, strict=True):
            array = flags.get(self._dispatch.buffers[memory.name])
            descriptor.flags, descriptor.flags_per_thread = (
                (0, 0) if array is None else (array.ctypes.data, array.shape[1])
            )

    def _run_chunks(self, resources: dict[str, Any], thread_count: int) -> None:
        shader, compiled, (width, height, depth) = self._shader, self._compiled, self._threads
        by_workgroup = kernels.runs_by_workgroup(shader)
        units = self._dispatch.workgroup_counts if by_workgroup else (-(-width // LANES), height, depth)
        vectors_per_unit = kernels.count_workgroup_vectors(shader) if by_workgroup else 1
        unit_count = math.prod(units)
        max_units = _INVOCATIONS_PER_CHUNK // (vectors_per_unit * LANES)
        units_per_chunk = max(min(max_units, unit_count // (4 * thread_count)), 1)
        job = COMPUTE_JOB(
            threads_per_row=width,
            units_per_row=units[0],
            row_count=units[1],
            unit_count=unit_count,
            units_per_chunk=units_per_chunk,
            state=np.empty((thread_count, vectors_per_unit, kernels.count_state_vectors(shader) + 1, LANES), np.uint32),
            **resources,
        )
        routine = compiled.get_routine(width * height * depth)
        start, compilation_count = time.perf_counter(), jit.get_compilation_count()
        jit.run_parallel_jobs(
            routine,
            job,
            -(-unit_count // units_per_chunk),
            thread_count,
            interruptible=compiled.has_loops,
            stack_size=compiled.stack_size,
        )
        if jit.get_compilation_count() == compilation_count:
            compiled.record_run_time(time.perf_counter() - start)


@lru_cache(maxsize=64)
def _get_compiled_kernel(shader: ir.ShaderModule) -> CompiledShader:
    """Returns the compiled form of `shader`, and keeps it loaded for later dispatches."""
    return get_compiled_shader(shader)


def _has_conflict(flags: NDArray[np.uint8], thread_count: int) -> bool:
    """Returns whether `flags`, which has a row for each thread, has an element that threads raced for."""
    search = CONFLICT_SEARCH(flags=flags, flags_per_thread=flags.shape[1], thread_count=thread_count)
    jit.run_parallel_jobs(_search_conflicts(), search, -(-flags.shape[1] // _FLAGS_PER_CHUNK), thread_count)
    return bool(search.is_found)


@define_routine(PointerTo(CONFLICT_SEARCH), I32, I32)
def _search_conflicts(searches: Pointer, chunk: Value, _thread: Value) -> None:
    search, first = searches[0], chunk * _FLAGS_PER_CHUNK
    end = jit.vector_math.minimum(first + _FLAGS_PER_CHUNK, I32(search.flags_per_thread))
    with iterate_range(first, end, _FLAGS_PER_VECTOR) as index:
        earlier = LocalVariable(U8.with_lanes(_FLAGS_PER_VECTOR)(0))
        with iterate_range(0, search.thread_count) as thread:
            flags = search.flags.load_vector(_FLAGS_PER_VECTOR, I64(thread) * search.flags_per_thread + I64(index))
            is_shared = (earlier.value != 0) & (flags != 0)
            earlier.value |= flags
            with jit.trace_if((is_shared & ((earlier.value & WRITE_FLAG) != 0)).any()):
                search.is_found = 1
