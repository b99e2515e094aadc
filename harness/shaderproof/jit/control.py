"""Control flow in traced code, and the mutable local variables that preserve values across basic blocks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from shaderproof.jit.function import Label
from shaderproof.jit.memory import Pointer, allocate_stack_memory
from shaderproof.jit.values import BOOL, I32, Operand, Value, WordMask, call_intrinsic, unify_operands


class LocalVariable:
    """A mutable local variable in traced code, with the type of `initial_value`."""

    def __init__(self, initial_value: Value) -> None:
        self.type = initial_value.type
        self._stored_type = I32.with_lanes(self.type.lanes) if self.type.is_word_mask else self.type
        address = allocate_stack_memory(self._stored_type.name, self._stored_type.byte_count)
        self._pointer = Pointer(address, self._stored_type)
        self.value = initial_value

    @property
    def value(self) -> Value:
        stored: Value = self._pointer[0]
        return stored if self._stored_type is self.type else WordMask(stored)

    @value.setter
    def value(self, new: Operand) -> None:
        stored = unify_operands(self.type(0), new)[1]
        self._pointer[0] = stored if self._stored_type is self.type else stored.to_words()


@contextmanager
def trace_block() -> Iterator[Label]:
    """Traces a block and yields the label of its end."""
    end = Label()
    yield end
    end.begin_block()


@contextmanager
def trace_if(condition: Value) -> Iterator[None]:
    """Traces a block that runs only if the scalar `condition` is true."""
    with trace_block() as end:
        end.emit_jump(~condition)
        yield


@contextmanager
def trace_loop() -> Iterator[Label]:
    """Traces an infinite loop and yields its exit label."""
    start = Label()
    start.begin_block()
    with trace_block() as end:
        yield end
        start.emit_jump()


@contextmanager
def iterate_range(start: Operand, stop: Operand, step: Operand = 1) -> Iterator[Value]:
    """Traces a loop from `start` up to `stop` and yields its I32 index."""
    counter = LocalVariable(I32(start))
    with trace_loop() as end:
        index = counter.value
        end.emit_jump(index >= stop)
        yield index
        counter.value = index + step


@contextmanager
def iterate_lanes(mask: Value) -> Iterator[Value]:
    """Traces a loop that yields, in ascending order, the index of each true lane or set U32 bit of `mask`."""
    remaining = LocalVariable(mask.to_bitmask() if mask.type.kind == "b" else mask)
    with trace_loop() as end:
        bits = remaining.value
        end.emit_jump(bits == 0)
        yield I32(call_intrinsic("cttz", bits, BOOL(True)))
        remaining.value = bits & (bits - 1)
