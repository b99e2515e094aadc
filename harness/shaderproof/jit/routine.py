"""Traces Python functions into routines that Python, and other routines, can call.

Most routines run for much less time than LLVM takes to compile them, so a routine is first interpreted. Callers reach
it through a ROUTINE record, whose entry point is replaced when the routine is compiled.
"""

from __future__ import annotations

import ctypes
import pickle
import threading
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import lru_cache, partial
from typing import Any
from weakref import WeakSet

from shaderproof.jit import machine
from shaderproof.jit.bytecode import assemble_bytecode
from shaderproof.jit.function import FunctionBuilder, trace_into_function
from shaderproof.jit.handlers import ROUTINE
from shaderproof.jit.interpreter import link_bytecode, profiler
from shaderproof.jit.memory import Parameter, create_parameter_values, get_address, get_c_type, wrap_parameter_values
from shaderproof.jit.values import ADDRESS, Value
from shaderproof.util.disk_cache import CacheEntry


class Tier(IntEnum):
    """A form of a routine. A higher tier takes longer to create, and runs faster with the same results."""

    INTERPRETED = 0
    QUICK = 1  # LLVM's -O0
    OPTIMIZED = 2


# Interpreting an instruction this many times takes about as long as compiling it.
_HOT_EXECUTION_COUNTS = {Tier.QUICK: 6000, Tier.OPTIMIZED: 12_000}
_MODULE_OVERHEAD = 1000  # the fixed cost of a compilation, in bytes of bytecode
_HOT_FRAME_COUNT = 8  # a routine that this many frames have used is likely to be used by many more

_lock = threading.RLock()
_interpreted_routines: WeakSet[Routine] = WeakSet()


class Routine:
    """A void function that runs without the GIL. Its code is freed with this object.

    A routine accepts integers, and for a pointer parameter also a contiguous NumPy array or a ctypes object.
    """

    def __init__(
        self,
        parameters: Sequence[Parameter],
        key: str,
        body: Callable[..., None],
        first_tier: Tier = Tier.INTERPRETED,
        hot_tier: Tier = Tier.OPTIMIZED,
    ) -> None:
        """Loads the highest tier that is cached under `key`, or traces `body` if that is below `first_tier`.

        `key` must identify everything outside shaderproof that `body` depends on. An interpreted routine is compiled to
        `hot_tier` once it is hot, before the next call of any routine from Python.
        """
        self._parameters, self._key, self._body, self._hot_tier = parameters, key, body, hot_tier
        self._prototype = ctypes.CFUNCTYPE(None, ctypes.c_void_p, *map(get_c_type, parameters))
        self._loaded_objects: list[machine.LoadedObject] = []  # another thread may still be running a lower tier
        self.record = ROUTINE()
        self._load_tier(first_tier)
        self.address = get_address(self.record)

    def raise_tier(self, tier: Tier) -> None:
        """Compiles the routine to `tier`, unless it has already reached it."""
        with _lock:
            if self.tier < tier:
                self._load_tier(tier)
                _interpreted_routines.discard(self)

    def compile_if_hot(self) -> None:
        if self.record.budget < 0:
            self.raise_tier(self._hot_tier)

    def _load_tier(self, min_tier: Tier) -> None:
        for tier in reversed(Tier):
            entry = CacheEntry(f"{machine.get_target_id()} {tier.name} {self._key}")
            if (contents := entry.read_contents()) or tier is min_tier:
                break
        name = f"routine_{entry.name}"
        if not contents:
            with entry.lock_creation():  # the workers of a run require the same routines at the same time
                contents = entry.get_or_create_contents(lambda: self._generate_code(tier, name))
        if tier is Tier.INTERPRETED:
            bytecode = pickle.loads(contents)
            self.record = link_bytecode(bytecode, self._parameters)
            self.record.budget = (len(bytecode.code) + _MODULE_OVERHEAD) * _HOT_EXECUTION_COUNTS[self._hot_tier]
            self.record.frame_cost = self.record.budget // _HOT_FRAME_COUNT
            with _lock:
                _interpreted_routines.add(self)
        else:
            self._loaded_objects.append(machine.LoadedObject(contents))
            self.record.entry_point = self._loaded_objects[-1].get_function_address(name)
        self.tier, self._function = tier, self._prototype(self.record.entry_point)

    def _generate_code(self, tier: Tier, name: str) -> bytes:
        if tier is Tier.INTERPRETED:
            return pickle.dumps(assemble_bytecode(_trace_function(self._parameters, self._body, is_interpreted=True)))
        return machine.compile_module(trace_module(self._parameters, self._body, name), tier is Tier.QUICK)

    def __call__(self, *args: Any) -> None:
        if profiler.has_hot_routine:
            _compile_hot_routines()
        self.execute_code(*args)

    def execute_code(self, *args: Any) -> None:
        """Calls the routine without first compiling hot routines, which takes time and may be interrupted."""
        self._function(self.address, *[arg if type(arg) is int else get_address(arg) for arg in args])


def _compile_hot_routines() -> None:
    with _lock:
        profiler.has_hot_routine = 0
        for routine in list(_interpreted_routines):
            routine.compile_if_hot()


def _trace_function(
    parameters: Sequence[Parameter], body: Callable[..., None], *, is_interpreted: bool
) -> FunctionBuilder:
    """Traces `body`, called with a `Value` or `Pointer` for each of `parameters`."""
    values = create_parameter_values(parameters)
    function = FunctionBuilder(values, is_interpreted=is_interpreted)
    with trace_into_function(function):
        body(*wrap_parameter_values(values, parameters))
    return function


def trace_module(parameters: Sequence[Parameter], body: Callable[..., None], name: str = "routine") -> str:
    """Traces `body` and returns an LLVM module with the entry point `name`."""
    function = _trace_function(parameters, body, is_interpreted=False)
    function.parameters = [Value(ADDRESS, "%routine"), *function.parameters]
    return "\n".join([*function.definitions.values(), function.format_definition(name)])


def end_frame() -> None:
    """Marks the end of a rendered frame. A routine also becomes hot by running in many frames."""
    profiler.frame_index += 1


def define_routine(
    *parameters: Parameter, first_tier: Tier = Tier.INTERPRETED
) -> Callable[[Callable[..., None]], Callable[..., Routine]]:
    """Returns a decorator that converts a function to a factory of routines with the parameter types `parameters`.

    The factory accepts the function's keyword-only arguments, which select a specialization. They must be hashable and
    have a repr that identifies them completely. The cache key contains the function's name but not its source, so
    source changes are detected only inside shaderproof.
    """

    def create_factory(body: Callable[..., None]) -> Callable[..., Routine]:
        @lru_cache(maxsize=512)
        def specialize_routine(**specialization: Any) -> Routine:
            key = f"{body.__module__} {body.__name__} {specialization}"
            return Routine(parameters, key, partial(body, **specialization), first_tier)

        return specialize_routine

    return create_factory
