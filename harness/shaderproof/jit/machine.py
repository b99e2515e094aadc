"""Compiles LLVM IR text to machine code for the host processor, and loads the machine code."""

from __future__ import annotations

import itertools
import os
import sys
import threading
from functools import cache, lru_cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from shaderproof.diagnostics import ShaderproofError
from shaderproof.jit.function import SPLIT_BLOCK_PREFIX

_ISA_LEVELS = {"x86-64": ["sse2"], "x86-64-v3": ["sse4.1", "avx2"], "x86-64-v4": ["sse4.1", "avx2", "avx512vl"]}
_LOADS_PER_ENGINE = 32  # creating an engine is slower than a load, and it frees all its code at once
# An external call, such as Windows' stack probe, requires a slot in writable memory. LLVM does not reserve it, and
# then aborts, unless the code has writable data of its own.
_WRITABLE_DATA = """
@writable = private global i8 0
@llvm.compiler.used = appending global [1 x ptr] [ptr @writable], section "llvm.metadata"
"""
_lock = threading.Lock()
_loads = itertools.count()
_compilation_count = 0


class Processor(NamedTuple):
    triple: str
    name: str
    features: str

    def has_feature(self, feature: str) -> bool:
        return f"+{feature}" in self.features.split(",")

    def __str__(self) -> str:
        return f"LLVM {'.'.join(map(str, llvm.llvm_version_info))} for {self.name}"


@cache
def get_processor() -> Processor:
    """Returns the host processor, or the lower ISA level that SHADERPROOF_CPU names.

    Routines compute identical results at every ISA level.
    """
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    # LLVM's loader requires ELF on Windows.
    triple = llvm.get_process_triple() + ("-elf" if sys.platform == "win32" else "")
    host = Processor(triple, llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())
    if not (level := os.environ.get("SHADERPROOF_CPU")):
        return host
    usable = [name for name, features in _ISA_LEVELS.items() if all(map(host.has_feature, features))]
    if level not in usable:
        raise ShaderproofError(f"SHADERPROOF_CPU is '{level}', but this processor runs only: {', '.join(usable)}")
    return Processor(triple, level, ",".join(f"+{feature}" for feature in _ISA_LEVELS[level]))


@cache
def has_avx512() -> bool:
    """Returns whether the processor has mask registers, fast gathers and permutes across two vectors."""
    return get_processor().has_feature("avx512vl")


@cache
def get_target_id() -> str:
    """Returns a cache key that contains the LLVM version and the target's triple, CPU name and features."""
    return f"{get_processor()} {get_processor()!r}"


def _create_target_machine(optimization_level: int = 0, name: str = "", features: str = "") -> Any:
    """Returns an LLVM target machine for the CPU `name` with `features`, at `optimization_level`.

    A machine that only loads code omits `name` and `features`, because parsing them is slower than most loads.
    """
    return llvm.Target.from_triple(get_processor().triple).create_target_machine(
        name, features, opt=optimization_level, reloc="pic", codemodel="small", jit=True
    )


@cache
def _get_compiler(fast_compile: bool, *, merges_blocks: bool) -> tuple[Any, Any, Any]:
    machine = _create_target_machine(0 if fast_compile else 2, get_processor().name, get_processor().features)
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=1))
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.add_sroa_pass()
    if merges_blocks:
        passes.add_simplify_cfg_pass()
    return machine, builder, passes


def compile_module(text: str, fast_compile: bool) -> bytes:
    """Compiles the LLVM IR in `text` and returns the object file. `fast_compile` selects -O0 code generation.

    Traced code requires little optimization, so only three cheap passes run.
    """
    global _compilation_count
    merges_blocks = not fast_compile or SPLIT_BLOCK_PREFIX not in text
    with _lock, llvm.create_context() as context:
        _compilation_count += 1
        machine, builder, passes = _get_compiler(fast_compile, merges_blocks=merges_blocks)
        with llvm.parse_assembly(text + _WRITABLE_DATA, context) as module:
            module.triple, module.data_layout = get_processor().triple, str(machine.target_data)
            passes.run(module, builder)
            code: bytes = machine.emit_object(module)
    return code


def get_compilation_count() -> int:
    """Returns the number of modules that this process has compiled."""
    return _compilation_count


class LoadedObject:
    """The object file `code`, loaded until this object is freed. Its names must be unique among all loaded code."""

    def __init__(self, code: bytes) -> None:
        with _lock:
            self._engine = _get_engine(next(_loads) // _LOADS_PER_ENGINE)
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._engine.finalize_object()

    def get_function_address(self, name: str) -> int:
        with _lock:
            return int(self._engine.get_function_address(name))


@lru_cache(maxsize=1)
def _get_engine(_generation: int) -> Any:
    with llvm.parse_assembly("") as empty_module:
        engine = llvm.create_mcjit_compiler(empty_module, _create_target_machine(), use_lmm=True)
        engine.remove_module(empty_module)  # otherwise the engine would compile the empty module
    return engine
