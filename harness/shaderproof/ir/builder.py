"""Builds IR, with simplification during construction.

The builder folds constants, reuses equal values and forwards stores to loads, so straight-line code leaves only dead
stores for `finish_shader` to remove. The values and the stores that are recorded inside a block are forgotten at its
end.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

from shaderproof.diagnostics import Span
from shaderproof.ir import folding
from shaderproof.ir.nodes import (
    COMPARISONS,
    Atomic,
    Block,
    ControlRegion,
    DepthComparison,
    Discard,
    Emit,
    EndPrimitive,
    Exit,
    If,
    Input,
    Memory,
    Number,
    Op,
    Slot,
    Store,
    TexelFetch,
    TextureBinding,
    TextureSample,
    TextureSize,
    Tracepoint,
    Type,
    Uniform,
    Value,
    Variable,
)

_COMMUTATIVE = frozenset({Op.ADD, Op.MUL, Op.AND, Op.OR, Op.XOR, Op.EQ, Op.NE})
_RIGHT_IDENTITY = {Op.ADD: 0, Op.SUB: 0, Op.MUL: 1, Op.DIV: 1, Op.OR: 0, Op.XOR: 0, Op.SHL: 0, Op.SHR: 0}
_CONSTANT, _BOOL = Op.CONSTANT, Type.BOOL  # a global is several times faster to read than a member of an enum

_constants: WeakValueDictionary[tuple[Type, Number, float], Value] = WeakValueDictionary()


def make_constant(type_: Type, scalar: Number) -> Value:
    """Returns the constant `scalar`, narrowed to `type_`. Equal constants are one object."""
    return _create_constant(type_, scalar, scalar == 0 and math.copysign(1, scalar))


@lru_cache(maxsize=1 << 14, typed=True)
def _create_constant(type_: Type, scalar: Number, _sign_of_zero: float) -> Value:
    scalar = folding.narrow_to_type(type_, scalar)
    if scalar != scalar:  # the sign of a generated NaN depends on the processor
        scalar = math.nan
    return _constants.setdefault((type_, scalar, math.copysign(1, scalar)), Value(Op.CONSTANT, type_, (), scalar))


def make_float(scalar: float) -> Value:
    return make_constant(Type.FLOAT, scalar)


def make_uint(scalar: int) -> Value:
    return make_constant(Type.UINT, scalar)


_INDEX_ZERO = make_constant(Type.INT, 0)
_TRUE = make_constant(Type.BOOL, True)
UNKNOWN_VALUES = {type_: Value(Op.UNIFORM, type_, (_INDEX_ZERO,), Uniform("", type_)) for type_ in Type}
"""The values of a `DiscardingBuilder`."""


type _Checkpoint = tuple[int, int]
"""The lengths of a builder's value table and undo log."""


class Builder:
    """An IR builder that appends statements to `block`, at the source location `span`."""

    def __init__(self) -> None:
        self.block: Block = []
        self.prologue: Block = []  # the statements that precede the outermost block
        self.span: Span | None = None
        self.reachable = True  # false after an Exit, and in a branch that is never taken
        self.statement_count = 0  # the statements built so far, including dead code
        self._values: dict[Any, Value] = {}
        self._known_elements: dict[Any, Value] = {}  # by variable and constant index
        self._undo_log: list[tuple[dict[Any, Value], Any, Value | None]] = []  # of `_known_elements`
        self._stores: list[tuple[Variable, int | None]] = []  # the index is None if it is dynamic
        self._assigned_variables: set[Variable] = set()
        self._opaque_loop_depth = 0
        self._exit_counts: dict[ControlRegion, int] = {}
        self._last_exit_checkpoint = self._create_checkpoint()

    @property
    def is_in_opaque_loop(self) -> bool:
        """Whether an enclosing loop may assign any variable."""
        return self._opaque_loop_depth > 0

    # Values

    def build_op(self, op: Op, *args: Value) -> Value:
        """Returns the value of `op` on `args`, with constant folding. `op` is any member of `Op` from ADD to LE."""
        a, b = args[0], args[-1]
        evaluate = folding.OPERATIONS[a.type].get(op)
        assert evaluate and a.type is b.type, f"{op} does not accept {a.type} and {b.type}"
        type_ = _BOOL if op in COMPARISONS else a.type
        if a.op is _CONSTANT:
            if b.op is _CONSTANT:
                return make_constant(type_, evaluate(*[arg.data for arg in args]))
            if op in _COMMUTATIVE:
                args = a, b = b, a
        if b.op is _CONSTANT:
            if _RIGHT_IDENTITY.get(op) == b.data or (b.data is True and op is Op.AND):
                return a
            if (not b.data and op in (Op.MUL, Op.AND)) or (b.data is True and op is Op.OR):
                return b  # as in FXC, even if the other factor may be infinite
        return self.intern_value(op, type_, args)

    def build_select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        assert condition.type is Type.BOOL and if_true.type is if_false.type
        if condition.op is Op.CONSTANT or if_true is if_false:
            return if_true if condition.data else if_false
        return self.intern_value(Op.SELECT, if_true.type, (condition, if_true, if_false))

    def build_convert(self, value: Value, to: Type) -> Value:
        if value.type is to:
            return value
        if value.op is Op.CONSTANT:
            return make_constant(to, folding.convert_number(value.data, to))
        return self.intern_value(Op.CONVERT, to, (value,))

    def build_bitcast(self, value: Value, to: Type) -> Value:
        if value.op is Op.BITCAST:
            value = value.args[0]
        if value.type is to:
            return value
        # A NaN is not folded, because a Python float does not preserve its bits.
        if value.op is Op.CONSTANT and not math.isnan(scalar := folding.bitcast_scalar(value.data, value.type, to)):
            return make_constant(to, scalar)
        return self.intern_value(Op.BITCAST, to, (value,))

    def read_input(self, input_: Input, type_: Type) -> Value:
        return self.intern_value(Op.INPUT, type_, (), input_)

    def read_uniform(self, uniform: Uniform, index: Value = _INDEX_ZERO) -> Value:
        return self.intern_value(Op.UNIFORM, uniform.type, (_clamp_index(index, uniform.length),), uniform)

    def sample_texture(self, access: TextureSample, args: Sequence[Value]) -> tuple[Value, ...]:
        """Builds the texture sample `access` with `args`, and returns its filtered RGBA channels."""
        return self._split_channels(self.intern_value(Op.SAMPLE, Type.FLOAT, tuple(args), access))

    def fetch_texel(self, binding: TextureBinding, args: Sequence[Value]) -> tuple[Value, ...]:
        """Builds a fetch of the texel of `binding` at `args`, and returns its RGBA channels."""
        return self._split_channels(self.intern_value(Op.FETCH, Type.FLOAT, tuple(args), TexelFetch(binding)))

    def sample_compare(self, comparison: DepthComparison, args: Sequence[Value]) -> Value:
        return self.intern_value(Op.SAMPLE_COMPARE, Type.FLOAT, tuple(args), comparison)

    def query_size(self, binding: TextureBinding, component: int) -> Value:
        return self.intern_value(
            Op.TEXTURE_SIZE, Type.FLOAT, (make_constant(Type.INT, component),), TextureSize(binding)
        )

    def annotate_value(self, annotation: Any, value: Value, *others: Value) -> Value:
        return self.intern_value(Op.ANNOTATE, value.type, (value, *others), annotation)

    def test_quad_divergence(self) -> Value:
        return self.append_value(Op.QUAD_DIVERGENT, Type.BOOL)

    # Memory

    def query_memory_size(self, memory: Memory) -> Value:
        return self.intern_value(Op.MEMORY_SIZE, Type.UINT, (), memory)

    def load_memory(self, memory: Memory, index: Value, offset: Value) -> Value:
        """Builds a load of the word at `offset` in element `index`. Only loads of read-only memory are reused."""
        build = self.append_value if memory.is_writable else self.intern_value
        return build(Op.MEMORY_LOAD, Type.UINT, (index, offset), memory)

    def store_memory(self, memory: Memory, index: Value, offset: Value, word: Value) -> Value:
        return self.append_value(Op.MEMORY_STORE, Type.BOOL, (index, offset, word), memory)

    def build_atomic(self, atomic: Atomic, index: Value, offset: Value, *operands: Value) -> Value:
        return self.append_value(Op.ATOMIC, Type.UINT, (index, offset, *operands), atomic)

    def build_barrier(self, waits_for_workgroup: bool) -> Value:
        return self.append_value(Op.BARRIER, Type.BOOL, (), waits_for_workgroup)

    # Variables

    def load_variable(self, variable: Variable, index: Value = _INDEX_ZERO) -> Value:
        index = _clamp_index(index, variable.length)
        if variable.table is None and variable not in self._assigned_variables and not self._opaque_loop_depth:
            return make_constant(variable.type, 0)
        if index.op is Op.CONSTANT:
            if variable.table is not None:
                return make_constant(variable.type, variable.table[index.data])
            if known := self._known_elements.get((variable, index.data)):
                return known
        value = Value(Op.LOAD, variable.type, (index,), variable, self.span)
        self._append_statement(value)
        if index.op is Op.CONSTANT:
            self._record_element((variable, index.data), value)
        return value

    def store_variable(self, variable: Variable, value: Value, index: Value = _INDEX_ZERO) -> None:
        assert value.type is variable.type and variable.table is None
        index = _clamp_index(index, variable.length)
        self._append_statement(Store(variable, index, value, self.span))
        self._assigned_variables.add(variable)
        if index.op is Op.CONSTANT:
            self._stores.append((variable, index.data))
            self._record_element((variable, index.data), value)
        else:
            self._stores.append((variable, None))
            self._invalidate_elements([(variable, None)])

    # Effects

    def build_discard(self, condition: Value) -> None:
        if condition.op is not Op.CONSTANT or condition.data:
            self._append_statement(Discard(condition, self.span))

    def emit_outputs(self, outputs: dict[Slot, Value]) -> None:
        self._append_statement(Emit(outputs, self.span))

    def end_primitive(self) -> None:
        self._append_statement(EndPrimitive(self.span))

    def add_tracepoint(self, data: Any, condition: Value = _TRUE, values: Sequence[Value] = ()) -> None:
        if condition.op is not Op.CONSTANT or condition.data:
            self._append_statement(Tracepoint(data, condition, tuple(values), self.span))

    # Control flow

    def build_if(self, condition: Value, then: Callable[[], Any], otherwise: Callable[[], Any] = lambda: None) -> None:
        """Builds an `If` on `condition`, whose branches the callbacks `then` and `otherwise` build.

        Both callbacks always run, so that a front end type-checks a dead branch.
        """
        assert condition.type is Type.BOOL
        if condition.op is Op.CONSTANT:
            for build_side, taken in ((then, condition.data), (otherwise, not condition.data)):
                if taken:
                    build_side()
                else:
                    with self.enter_dead_code():
                        build_side()
            return
        statement = If(condition, span=self.span)
        self._append_statement(statement)
        parent, reachable, falls_through = self.block, self.reachable, False
        changed = []
        for build_side, self.block in ((then, statement.then), (otherwise, statement.otherwise)):
            checkpoint, first_store, self.reachable = self._create_checkpoint(), len(self._stores), reachable
            build_side()
            self._restore_checkpoint(checkpoint)
            if self.reachable:
                falls_through = True
                changed += self._stores[first_store:]
        self.block, self.reachable = parent, falls_through
        self._invalidate_elements(changed)

    @contextmanager
    def enter_dead_code(self) -> Iterator[None]:
        """Discards the statements built in this context. Constants are still folded."""
        checkpoint, first_store = self._create_checkpoint(), len(self._stores)
        reachable, self.reachable = self.reachable, False
        try:
            yield
        finally:
            self._restore_checkpoint(checkpoint)
            del self._stores[first_store:]
            self.reachable = reachable

    @contextmanager
    def enter_detached_block(self, block: Block) -> Iterator[None]:
        """Builds reachable statements in `block`, which reuse no value of the enclosing code.

        Their stores are forwarded to all later loads, as if they had run before the enclosing code.
        """
        state = self.block, self.reachable, self._values, self._undo_log, self._stores
        last_exit_checkpoint = self._last_exit_checkpoint
        self.block, self.reachable, self._values, self._undo_log, self._stores = block, True, {}, [], []
        try:
            yield
        finally:
            self.block, self.reachable, self._values, self._undo_log, self._stores = state
            self._last_exit_checkpoint = last_exit_checkpoint

    @contextmanager
    def enter_prologue(self) -> Iterator[None]:
        """Builds a detached block and appends it to `prologue`, after any that is built inside this context."""
        block: Block = []
        with self.enter_detached_block(block):
            yield
        self.prologue += block

    @contextmanager
    def enter_region(self) -> Iterator[ControlRegion]:
        """Builds and yields a region for `exit_region`. A region with no exit before its end is inlined."""
        region = ControlRegion(is_loop=False, span=self.span)
        start, checkpoint, first_store = len(self.block), self._create_checkpoint(), len(self._stores)
        yield region
        exit_count = self._exit_counts.pop(region, 0)
        self.reachable |= exit_count > 0
        is_exited_at_end = exit_count and type(last := self.block[-1]) is Exit and last.region is region
        if is_exited_at_end:
            self.block.pop()
            exit_count -= 1
        if exit_count:
            self._wrap_in_region(region, start, checkpoint, first_store)
        elif is_exited_at_end:
            self._restore_checkpoint(self._last_exit_checkpoint)  # undoes the facts from dead code after the exit

    @contextmanager
    def enter_loop(self, assigned: Iterable[Variable] | None = None) -> Iterator[ControlRegion]:
        """Builds and yields a loop region, which repeats until `exit_region` exits it.

        Variables that are not in `assigned` retain their known values. If `assigned` is None, the loop may assign any
        variable.
        """
        region = ControlRegion(is_loop=True, span=self.span)
        start, checkpoint, first_store, outer_known_elements = (
            len(self.block),
            self._create_checkpoint(),
            len(self._stores),
            self._known_elements,
        )
        if assigned is None:
            self._known_elements = {}
        else:
            assigned = set(assigned)
            self._assigned_variables |= assigned
            self._invalidate_elements((variable, None) for variable in assigned)
        reachable = self.reachable
        self._opaque_loop_depth += assigned is None
        yield region
        self._opaque_loop_depth -= assigned is None
        self._known_elements = outer_known_elements
        self._exit_counts.pop(region, None)
        # The code after a loop with no exit is reachable: a backend ends the loop when LOOP_BUDGET is exhausted.
        self.reachable = reachable
        self._wrap_in_region(region, start, checkpoint, first_store)

    def exit_region(self, region: ControlRegion) -> None:
        if self.reachable:
            self._append_statement(Exit(region, self.span))
            self._exit_counts[region] = self._exit_counts.get(region, 0) + 1
            self.reachable, self._last_exit_checkpoint = False, self._create_checkpoint()

    # Value numbering and the undo log

    def intern_value(self, op: Op, type_: Type, args: tuple[Value, ...], data: Any = None) -> Value:
        """Returns the equal value that is in scope, or else builds the value. Nothing is folded."""
        key = (op, type_, args, data)
        value = self._values.get(key)
        if value is None:
            value = self._values[key] = Value(op, type_, args, data, self.span)
            self.statement_count += 1
            if self.reachable:
                self.block.append(value)
        return value

    def append_value(self, op: Op, type_: Type, args: tuple[Value, ...] = (), data: Any = None) -> Value:
        """Builds a value that is never reused, because it has a side effect or depends on when it runs."""
        self._append_statement(value := Value(op, type_, args, data, self.span))
        return value

    def _split_channels(self, texel: Value) -> tuple[Value, ...]:
        return tuple(self.intern_value(Op.CHANNEL, Type.FLOAT, (texel,), channel) for channel in range(4))

    def _append_statement(self, statement: Any) -> None:
        self.statement_count += 1
        if self.reachable:
            self.block.append(statement)

    def _wrap_in_region(self, region: ControlRegion, start: int, checkpoint: _Checkpoint, first_store: int) -> None:
        region.body = self.block[start:]
        del self.block[start:]
        self._append_statement(region)
        self._restore_checkpoint(checkpoint)
        self._invalidate_elements(self._stores[first_store:])

    def _record_element(self, key: tuple[Variable, int], value: Value) -> None:
        table = self._known_elements
        self._undo_log.append((table, key, table.get(key)))
        table[key] = value

    def _invalidate_elements(self, elements: Iterable[tuple[Variable, int | None]]) -> None:
        table = self._known_elements
        for element in set(elements):
            variable, index = element
            for key in [(variable, other) for other in range(variable.length)] if index is None else (element,):
                if key in table:
                    self._undo_log.append((table, key, table.pop(key)))

    def _create_checkpoint(self) -> _Checkpoint:
        return len(self._values), len(self._undo_log)

    def _restore_checkpoint(self, checkpoint: _Checkpoint) -> None:
        values, undo_log, (value_count, undo_count) = self._values, self._undo_log, checkpoint
        for _ in range(len(values) - value_count):
            values.popitem()
        for _ in range(len(undo_log) - undo_count):
            table, key, value = undo_log.pop()
            if value is None:
                table.pop(key, None)
            else:
                table[key] = value


class DiscardingBuilder(Builder):
    """A builder of dead code, for type checking. It folds constants, and all other values of a type are one object."""

    def __init__(self) -> None:
        super().__init__()
        self.reachable = False

    def erase_constants(self, scalars: list[Any]) -> list[Any]:
        """Returns `scalars` with each `Value` replaced by a value that is not a constant."""
        return [UNKNOWN_VALUES[scalar.type] if type(scalar) is Value else scalar for scalar in scalars]

    def intern_value(self, op: Op, type_: Type, args: tuple[Value, ...], data: Any = None) -> Value:
        return UNKNOWN_VALUES[type_]

    @contextmanager
    def enter_prologue(self) -> Iterator[None]:
        yield  # the code remains unreachable


def _clamp_index(index: Value, length: int) -> Value:
    assert index.type is Type.INT
    if length == 1:
        return _INDEX_ZERO
    if index.op is Op.CONSTANT and not 0 <= index.data < length:
        return make_constant(Type.INT, min(max(index.data, 0), length - 1))
    return index
