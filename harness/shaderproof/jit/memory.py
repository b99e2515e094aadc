"""Pointers and structs with the same memory layout in traced code and in Python. There are no bounds checks."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from shaderproof.jit.function import TABLES_NAME, Allocation, get_current_function
from shaderproof.jit.machine import has_avx512
from shaderproof.jit.values import (
    ADDRESS,
    BOOL,
    I64,
    U8,
    VOID,
    Operand,
    Type,
    Value,
    create_vector,
    emit_value,
    format_arguments,
    select,
    unify_operands,
)


class PointerTo(NamedTuple):
    """The type of a pointer to `element`."""

    element: Element


class InlineArray(NamedTuple):
    """The type of an inline array field. Reading the field returns a pointer to its first element."""

    element: Element
    length: int


class RecordType:
    """The type of a struct with C layout."""

    def __init__(self, **fields: Element) -> None:
        self.fields = fields
        self._pointers = [name for name, element in fields.items() if type(element) is PointerTo]
        layout = [(name, get_c_type(element)) for name, element in fields.items()]
        self.c_type: Any = type("Struct", (ctypes.Structure,), {"_fields_": layout})

    def __call__(self, **values: Any) -> Any:
        """Returns a ctypes struct with the field `values`.

        A pointer field accepts an address, a NumPy array, a routine or a struct. The result references these objects to
        prevent their garbage collection.
        """
        referents = values.copy()
        for name in self._pointers:
            if name in values:
                values[name] = get_address(values[name])
        record = self.c_type(**values)
        record.referents = referents
        return record

    def create_array(self, records: Sequence[Any]) -> Any:
        array = (self.c_type * len(records))(*records)
        array.referents = records
        return array


type Element = Type | PointerTo | InlineArray | RecordType
type Parameter = Type | PointerTo
CODE = PointerTo(U8)  # the address of a `Routine`
_view_buffer: Any = (ctypes.c_char * 0).from_buffer


@cache
def get_c_type(element: Element) -> Any:
    match element:
        case RecordType():
            return element.c_type
        case InlineArray():
            return get_c_type(element.element) * element.length
        case Type(kind="f" | "i" | "u"):
            scalar = np.ctypeslib.as_ctypes_type(np.dtype(f"{element.kind}{element.bits // 8}"))
            return scalar if element.lanes == 1 else scalar * element.lanes
    return ctypes.c_void_p


def get_address(value: Any) -> Any:
    if type(value) is int:
        return value
    if isinstance(value, np.ndarray):
        try:
            # four times as fast as `ctypes.data`, but requires a writable array
            return ctypes.addressof(_view_buffer(value))
        except TypeError:
            assert value.flags.c_contiguous
            return value.ctypes.data
    if type(value) is bytearray:
        return ctypes.addressof(_view_buffer(value))
    return value.address if hasattr(value, "address") else ctypes.addressof(value)


def create_pointer_array(values: Sequence[Any]) -> Any:
    """Creates a ctypes array of pointers to `values`. The array does not prevent garbage collection of `values`."""
    return (ctypes.c_void_p * len(values))(*map(get_address, values))


@cache
def _get_offset_access_template(operation: str, operand_count: int) -> str:
    address = f"{{name}}.address = getelementptr i8, {format_arguments(2, operand_count)}"
    return f"{address}\n{operation}, ptr {{name}}.address, align 1"


def has_fast_gathers() -> bool:
    """Returns whether one gather is faster than a load for each lane, in the function that is being traced."""
    return has_avx512() or get_current_function().is_interpreted


class Pointer:
    """A typed pointer in traced code.

    `pointer[i]` loads an element, or gathers if `i` is a vector. Storing a vector fills consecutive elements.
    """

    def __init__(self, base: Value, element: Element, byte_offset: int = 0) -> None:
        self._base, self.element = base, element
        self._byte_offset = byte_offset  # added by the instruction that loads or stores

    @property
    def address(self) -> Value:
        if not self._byte_offset:
            return self._base
        return emit_value(self._base.type, "getelementptr i8, {0}, {1}", self._base, I64(self._byte_offset))

    def cast_to(self, element: Element) -> Pointer:
        return Pointer(self._base, element, self._byte_offset)

    def align_to_cache_line(self) -> Pointer:
        """Returns this pointer rounded up to a multiple of 64 bytes."""
        return (self.cast_to(U8) + (-self.to_integer() & 63)).cast_to(self.element)

    def to_integer(self) -> Value:
        return emit_value(I64, "ptrtoint {0} to {type}", self.address)

    def __add__(self, index: Operand) -> Pointer:
        """Offsets the pointer by `index` elements. An index of 2^31 or more must be computed in I64."""
        if not isinstance(index, Value):
            byte_offset = int(index) * ctypes.sizeof(get_c_type(self.element)) if index else 0
            return Pointer(self._base, self.element, self._byte_offset + byte_offset)
        template = f"getelementptr [{ctypes.sizeof(get_c_type(self.element))} x i8], {{0}}, {{1}}"
        index = I64(index) if index.type.kind == "u" else index
        base = emit_value(ADDRESS.with_lanes(index.type.lanes), template, self._base, index)
        return Pointer(base, self.element, self._byte_offset)

    def __getitem__(self, index: Operand) -> Any:
        if isinstance(index, Value) and index.type.lanes > 1 and not has_fast_gathers():
            # LLVM would expand the gather by extracting a 64-bit address from each lane.
            indices = spill_vector(index)
            return create_vector([self[indices.load_volatile(lane)] for lane in range(index.type.lanes)])
        pointer, element = self + index, self.element
        match element:
            case Type():
                return pointer._emit_load(element) if pointer._base.type.lanes == 1 else pointer._emit_gather(element)
            case RecordType():
                return Record(pointer)
            case InlineArray():
                return pointer.cast_to(element.element)
            case PointerTo():
                return Pointer(pointer._emit_load(ADDRESS), element.element)

    def __setitem__(self, index: Operand, value: Operand | Pointer) -> None:
        if isinstance(value, Pointer):
            value = value.address
        elif not isinstance(value, Value) or value.type is not self.element:
            assert isinstance(self.element, Type)
            value = unify_operands(self.element(0), value)[1]
        (self + index)._emit_access(VOID, "store {0}", value)

    def _emit_load(self, type_: Type) -> Value:
        return self._emit_access(type_, "load {type}")

    def _emit_access(self, type_: Type, operation: str, *operands: Value) -> Value:
        """Emits `operation`, which is the template of a load or a store up to its address."""
        if not self._byte_offset and not get_current_function().is_interpreted:
            return emit_value(type_, f"{operation}, {{{len(operands)}}}, align 1", *operands, self._base)
        template = _get_offset_access_template(operation, len(operands))
        return emit_value(type_, template, *operands, self._base, I64(self._byte_offset))

    def _emit_gather(self, element: Type) -> Value:
        address = self.address
        result, mask = element.with_lanes(address.type.lanes), BOOL.with_lanes(address.type.lanes)(True)
        name = f"llvm.masked.gather.{result.suffix}.{address.type.suffix}"
        parameters = f"{address.type.name}, i32, {mask.type.name}, {result.name}"
        get_current_function().definitions[name] = f"declare {result.name} @{name}({parameters})"
        arguments = f"{{0}}, i32 {element.byte_count}, {mask}, {{type}} poison"
        return emit_value(result, f"call {{type}} @{name}({arguments})", address)

    def load_vector(self, lanes: int, index: Operand = 0) -> Value:
        """Loads `lanes` consecutive elements, starting at `index`, as a vector."""
        assert isinstance(self.element, Type)
        vector: Value = (self + index).cast_to(self.element.with_lanes(lanes))[0]
        return vector

    def load_volatile(self, index: Operand = 0) -> Value:
        """Loads the element at `index` with an instruction that LLVM does not combine with the element's stores."""
        assert isinstance(self.element, Type)
        if get_current_function().is_interpreted:  # which combines no instructions
            return (self + index)._emit_load(self.element)
        return (self + index)._emit_access(self.element, "load volatile {type}")

    def store_masked(self, index: Operand, value: Value, mask: Value) -> None:
        """Stores the lanes of `value` that `mask` selects. No other thread may write the other lanes."""
        # LLVM would combine an ordinary load and the store into a masked store, which is slow on AMD before AVX-512.
        self[index] = select(mask, value, self[index] if has_avx512() else self.load_volatile(index))

    def fetch_add(self, amount: Value) -> Value:
        """Atomically adds `amount` to the value at this pointer, and returns the previous value."""
        return emit_value(amount.type, "atomicrmw add {0}, {1} monotonic", self.address, amount, has_side_effects=True)

    def load_acquire(self) -> Value:
        """Atomically loads and returns the value at this pointer, with acquire ordering."""
        assert isinstance(self.element, Type)
        template = f"load atomic {{type}}, {{0}} acquire, align {self.element.byte_count}"
        return emit_value(self.element, template, self.address, has_side_effects=True)

    def exchange_value(self, new: Value) -> Value:
        """Atomically stores `new` and returns the previous value."""
        return emit_value(new.type, "atomicrmw xchg {0}, {1} acq_rel", self.address, new, has_side_effects=True)

    def compare_exchange(self, expected: Value, new: Value) -> Value:
        """Atomically stores `new` if the current value is `expected`, and returns whether `new` was stored."""
        template = (
            "{name}.pair = cmpxchg {0}, {1}, {2} acq_rel acquire\nextractvalue {{{1.type.name}, i1}} {name}.pair, 1"
        )
        return emit_value(BOOL, template, self.address, expected, new, has_side_effects=True)

    def call_function(self, *args: Value | Pointer | Record) -> None:
        """Emits a call to the void C function at this address, with `args`."""
        values = [arg if isinstance(arg, Value) else arg.address for arg in args]
        emit_value(VOID, f"call void {{0.text}}({format_arguments(len(values), 1)})", self.address, *values)

    def call_routine(self, *args: Value | Pointer | Record) -> None:
        """Emits a call to the `Routine` at this address, with `args`."""
        self.cast_to(PointerTo(U8))[0].call_function(self, *args)


class Record:
    """A struct instance in traced code.

    Reading an attribute loads the field, and assigning to an attribute stores the field.
    """

    _pointer: Pointer

    def __init__(self, pointer: Pointer) -> None:
        self.__dict__.update(_pointer=pointer)

    @property
    def address(self) -> Value:
        return self._pointer.address

    def get_field_pointer(self, name: str) -> Pointer:
        struct = self._pointer.element
        assert isinstance(struct, RecordType)
        offset: int = getattr(struct.c_type, name).offset
        return (self._pointer.cast_to(U8) + offset).cast_to(struct.fields[name])

    def __getattr__(self, name: str) -> Any:
        return self.get_field_pointer(name)[0]

    def __setattr__(self, name: str, value: Operand | Pointer) -> None:
        self.get_field_pointer(name)[0] = value


def create_parameter_values(parameters: Sequence[Parameter]) -> list[Value]:
    """Returns the SSA value of each of a function's `parameters`."""
    types = [ADDRESS if isinstance(parameter, PointerTo) else parameter for parameter in parameters]
    return [Value(type_, f"%p{index}") for index, type_ in enumerate(types)]


def wrap_parameter_values(values: Sequence[Value], parameters: Sequence[Parameter]) -> list[Value | Pointer]:
    """Returns `values` with a `Pointer` for each of `parameters` that is a pointer."""
    pairs = zip(values, parameters, strict=True)
    return [Pointer(value, type_.element) if isinstance(type_, PointerTo) else value for value, type_ in pairs]


def allocate_stack_memory(type_name: str, byte_count: int) -> Value:
    """Returns the address of an uninitialized `type_name`, which lasts until the function returns."""
    allocations = get_current_function().allocations
    address = Value(ADDRESS, f"%a{len(allocations)}")
    allocations.append(Allocation(address, type_name, byte_count))
    return address


def allocate_local(element: Element, length: int = 1) -> Pointer:
    """Allocates `length` uninitialized values of type `element` on the stack, and returns a pointer to the first."""
    size = ctypes.sizeof(get_c_type(element)) * length
    return Pointer(allocate_stack_memory(f"[{size} x i8], align 64", size), element)


def spill_vector(vector: Value) -> Pointer:
    """Stores `vector` on the stack and returns its address. Loading a lane is faster than extracting it."""
    lanes = allocate_local(vector.type.with_lanes(1), vector.type.lanes)
    lanes[0] = vector
    return lanes


def create_constant_table(element: Type, constants: Sequence[float]) -> Pointer:
    """Compiles `constants` into the routine as a read-only array and returns a pointer to the array."""
    tables, data = get_current_function().tables, element.encode_lanes(constants)
    byte_offset = tables.find(data)
    if byte_offset < 0 or byte_offset % element.byte_count:
        tables += bytes(-len(tables) % 64)
        byte_offset = len(tables)
        tables += data
    return Pointer(Value(ADDRESS, TABLES_NAME), element, byte_offset)
