"""Links bytecode to the handlers of its opcodes, which are compiled on demand.

All routines together use a few hundred opcodes, so after the first routines, a new one rarely requires LLVM.
"""

from __future__ import annotations

import ctypes
import hashlib
import pickle
import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

from shaderproof.jit import machine
from shaderproof.jit.bytecode import Bytecode, Opcode
from shaderproof.jit.handlers import ENTRY, PROFILER, ROUTINE, trace_handler
from shaderproof.jit.memory import Parameter, create_parameter_values
from shaderproof.jit.values import VOID
from shaderproof.util.disk_cache import CacheEntry

profiler = PROFILER(frame_index=1)


def link_bytecode(bytecode: Bytecode, parameters: Sequence[Parameter]) -> Any:
    """Returns a ROUTINE record that interprets `bytecode`. The caller must set its `budget`."""
    parameter_types = tuple(value.type for value in create_parameter_values(parameters))
    opcodes: list[Opcode] = [(ENTRY, VOID, parameter_types), *bytecode.opcodes]
    entry_point, *handlers = _library.get_addresses(list(map(_normalize_opcode, opcodes)), bytecode.definitions)
    return ROUTINE(
        entry_point=entry_point,
        code=bytearray(bytecode.code),
        handlers=(ctypes.c_void_p * len(handlers))(*handlers),
        constants=bytearray(bytecode.constants),
        tables=bytearray(bytecode.tables),
        constant_byte_count=len(bytecode.constants),
        variable_byte_count=bytecode.variable_byte_count,
        profiler=profiler,
    )


@cache
def _normalize_opcode(opcode: Opcode) -> Opcode:
    """Returns `opcode` with unsigned integer types, because LLVM's types have no sign."""
    template, result_type, operand_types = opcode
    return template, result_type.to_unsigned(), tuple(type_.to_unsigned() for type_ in operand_types)


class _HandlerLibrary:
    """The machine code of all handlers. One cache entry maps each opcode to its object file and function name."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._addresses: dict[Opcode, int] = {}
        self._symbols: dict[Opcode, tuple[bytes, str]] = {}  # an object file, and a function's name in it
        self._loaded_objects: dict[bytes, machine.LoadedObject] = {}

    def get_addresses(self, opcodes: Sequence[Opcode], definitions: dict[str, str]) -> list[int]:
        """Returns the address of the handler of each of `opcodes`, which may call the functions in `definitions`."""
        with self._lock:
            if not all(map(self._symbols.__contains__, opcodes)):
                self._add_handlers(opcodes, definitions)
            return [self._addresses.get(opcode) or self._load_handler(opcode) for opcode in opcodes]

    def _add_handlers(self, opcodes: Sequence[Opcode], definitions: dict[str, str]) -> None:
        entry = CacheEntry(f"{machine.get_target_id()} interpreter handlers")

        def read_missing_opcodes() -> list[Opcode]:
            if contents := entry.read_contents():
                self._symbols = pickle.loads(contents) | self._symbols
            return [opcode for opcode in dict.fromkeys(opcodes) if opcode not in self._symbols]

        if not read_missing_opcodes():
            return
        with entry.lock_creation():
            if missing := read_missing_opcodes():
                digest = hashlib.sha256(repr(missing).encode()).hexdigest()[:16]
                names = {opcode: f"handler_{digest}_{index}" for index, opcode in enumerate(missing)}
                functions = [trace_handler(opcode, name) for opcode, name in names.items()]
                code = machine.compile_module("\n".join([*definitions.values(), *functions]), fast_compile=True)
                self._symbols |= {opcode: (code, name) for opcode, name in names.items()}
                entry.write_contents(pickle.dumps(self._symbols))

    def _load_handler(self, opcode: Opcode) -> int:
        code, name = self._symbols[opcode]
        if code not in self._loaded_objects:
            self._loaded_objects[code] = machine.LoadedObject(code)
        return self._addresses.setdefault(opcode, self._loaded_objects[code].get_function_address(name))


_library = _HandlerLibrary()
