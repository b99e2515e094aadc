"""Variable storage, and the lvalues that designate parts of a variable.

A variable starts as a list of SSA values, and an assignment emits no IR. A variable is spilled before a branch or loop
that may modify it: each partition (one scalar of the type, across all elements of its arrays) becomes an IR variable.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from shaderproof import ir
from shaderproof.frontend.hlsl import syntax
from shaderproof.frontend.hlsl.lowering.conversions import ZERO, Operand, Resource
from shaderproof.frontend.hlsl.types import Array, Numeric, Object, ScalarType, Struct, Type
from shaderproof.ir import Builder, Op, Value
from shaderproof.ir.builder import DiscardingBuilder


@lru_cache(maxsize=4096)
def get_int_constant(value: int) -> Value:
    return ir.make_constant(ir.Type.INT, value)


class Partition(NamedTuple):
    path: str  # the field path, such as `.light.color`
    type: Numeric | Object
    component: int
    length: int


class Layout(NamedTuple):
    partitions: list[Partition]
    cells: list[tuple[int, int]]  # for each scalar, its partition index and its element index


@lru_cache(maxsize=256)
def get_layout(type_: Type) -> Layout:
    if isinstance(type_, Array):
        partitions, cells = get_layout(type_.element)
        return Layout(
            [partition._replace(length=partition.length * type_.length) for partition in partitions],
            [
                (partition, element * partitions[partition].length + index)
                for element in range(type_.length)
                for partition, index in cells
            ],
        )
    if isinstance(type_, Struct):
        struct_layout = Layout([], [])
        for field in type_.fields:
            partitions, cells = get_layout(field.type)
            struct_layout.cells.extend(
                [(len(struct_layout.partitions) + partition, index) for partition, index in cells]
            )
            struct_layout.partitions.extend(
                partition._replace(path=f".{field.name}{partition.path}") for partition in partitions
            )
        return struct_layout
    return Layout(
        [Partition("", type_, component, 1) for component in range(type_.size)],
        [(component, 0) for component in range(type_.size)],
    )


@lru_cache(maxsize=256)
def _intern_constant_table(name: str, values: tuple[Value, ...]) -> ir.Variable:
    return ir.Variable(name, values[0].type, len(values), tuple(value.data for value in values))


def _emit_element_index(
    builder: Builder, cells: list[tuple[int, int]], position: int, indices: tuple[Subscript, ...]
) -> Value:
    """Returns the index in its partition of the scalar at `position` of `cells`, with the dynamic `indices`."""
    index = get_int_constant(first := cells[position][1])
    for value, element_size in indices:
        stride = get_int_constant(cells[position + element_size][1] - first)
        index = builder.build_op(Op.ADD, builder.build_op(Op.MUL, value, stride), index)
    return index


class Storage:
    """The storage of one variable.

    `depth` is the number of branches and loops around its declaration. `declaration` is set for a global.
    """

    def __init__(self, name: str, value: Operand, depth: int = 0, *, is_const: bool = False) -> None:
        self.name = name
        self.type = value.type
        self.scalars = value.scalars.copy()
        self.depth = depth
        self.is_const = is_const
        self.declaration: syntax.VariableDeclaration | None = None
        self.variables: dict[int, ir.Variable] | None = None  # by partition index; None until spilled
        self.has_conditional_object = False

    @property
    def lvalue(self) -> LValue:
        return LValue(self, self.type, range(self.type.size))

    @property
    def dynamic_access_cost(self) -> int:
        """The operations that an access with a dynamic index may take, which may copy the whole variable."""
        return self.type.size

    @property
    def is_constant(self) -> bool:
        return all(type(scalar) is not Value or scalar.op is Op.CONSTANT for scalar in self.scalars)

    def spill_to_variables(self, builder: Builder, *, is_zeroed: bool) -> None:
        """Creates an IR variable for each numeric partition and stores `scalars` in it, unless already spilled.

        `is_zeroed` means that the IR variables are still 0, as when the spill runs at most once, so zeros are not
        stored.
        """
        if self.variables is not None:
            return
        if isinstance(builder, DiscardingBuilder):
            self.scalars, self.variables = builder.erase_constants(self.scalars), {}
            return
        partitions, cells = get_layout(self.type)
        self.variables = {
            partition_index: ir.Variable(self.name + partition.path, partition.type.base.ir_type, partition.length)
            for partition_index, partition in enumerate(partitions)
            if isinstance(partition.type, Numeric)
        }
        for scalar, (partition, index) in zip(self.scalars, cells, strict=True):
            if partition in self.variables and not (is_zeroed and scalar is ZERO[scalar.type]):
                builder.store_variable(self.variables[partition], scalar, get_int_constant(index))

    def load_scalars(self, builder: Builder, positions: Sequence[int], indices: tuple[Subscript, ...]) -> list[Any]:
        if not (self.variables or indices):
            scalars = self.scalars
            if type(positions) is range:
                return scalars[positions.start : positions.stop]
            return [scalars[position] for position in positions]
        cells = get_layout(self.type).cells
        variables = self.variables
        if variables is None:
            variables = self._copy_partitions_to_variables(builder, {cells[position][0] for position in positions})
        return [
            builder.load_variable(variables[partition], _emit_element_index(builder, cells, position, indices))
            if (partition := cells[position][0]) in variables
            else self.scalars[position]
            for position in positions
        ]

    def store_scalars(
        self, builder: Builder, positions: Sequence[int], indices: tuple[Subscript, ...], scalars: list[Any]
    ) -> None:
        variables = self.variables
        if variables is None and type(positions) is range:
            self.scalars[positions.start : positions.stop] = scalars
            return
        cells = get_layout(self.type).cells
        for position, scalar in zip(positions, scalars, strict=True):
            if variables is None or type(scalar) is not Value:
                self.scalars[position] = scalar
            elif variables:
                index = _emit_element_index(builder, cells, position, indices)
                builder.store_variable(variables[cells[position][0]], scalar, index)

    def _copy_partitions_to_variables(self, builder: Builder, partition_indices: set[int]) -> dict[int, ir.Variable]:
        """Returns IR variables with copies of the unspilled partitions at `partition_indices`, for dynamic indexing.

        A partition whose values are all constant becomes a constant table.
        """
        partitions: dict[int, list[Value]] = {partition: [] for partition in sorted(partition_indices)}
        for scalar, (partition, _) in zip(self.scalars, get_layout(self.type).cells, strict=True):
            if partition in partition_indices:
                partitions[partition].append(scalar)
        variables = {}
        for partition, values in partitions.items():
            if all(value.op is Op.CONSTANT for value in values):
                variables[partition] = _intern_constant_table(self.name, tuple(values))
            else:
                variables[partition] = ir.Variable(self.name, values[0].type, len(values))
                for index, value in enumerate(values):
                    builder.store_variable(variables[partition], value, get_int_constant(index))
        return variables


class UniformStorage(Storage):
    """The storage of a uniform. Each field of a struct is a separate uniform."""

    def __init__(self, name: str, type_: Type, *, is_const: bool = False) -> None:
        super().__init__(name, Operand(type_, []), is_const=is_const)

    def spill_to_variables(self, builder: Builder, *, is_zeroed: bool) -> None:
        if self.variables is None:
            self.scalars = self.load_scalars(builder, range(self.type.size), ())
        super().spill_to_variables(builder, is_zeroed=is_zeroed)

    def load_scalars(self, builder: Builder, positions: Sequence[int], indices: tuple[Subscript, ...]) -> list[Any]:
        if self.variables is not None:  # the shader assigns to its copy of the uniform
            return super().load_scalars(builder, positions, indices)
        sources, cells = _list_partition_uniforms(self.name, self.type), get_layout(self.type).cells
        scalars: list[Any] = []
        for position in positions:
            partition, element = cells[position]
            source, component, size = sources[partition]
            if isinstance(source, Resource):
                scalars.append(replace(source, name=f"{source.name}[{element}]") if size > 1 else source)
            elif indices:
                start = builder.build_op(
                    Op.MUL, _emit_element_index(builder, cells, position, indices), get_int_constant(size)
                )
                scalars.append(
                    builder.read_uniform(source, builder.build_op(Op.ADD, start, get_int_constant(component)))
                )
            else:
                scalars.append(builder.read_uniform(source, get_int_constant(element * size + component)))
        return scalars


@lru_cache(maxsize=1024)
def _list_partition_uniforms(name: str, type_: Type) -> list[tuple[ir.Uniform | Resource, int, int]]:
    """Returns the uniform or resource that stores each partition of the global `name` of `type_`.

    An item is `(uniform, component, element size)` for a numeric partition, or else `(resource, 0, count)`.
    """
    return [
        (ir.Uniform(name + path, leaf.base.ir_type, length, leaf.rows, leaf.columns), component, leaf.size)
        if isinstance(leaf, Numeric)
        else (Resource(name + path, leaf), 0, length)
        for path, leaf, component, length in get_layout(type_).partitions
    ]


class MemoryStorage(Storage):
    """The storage of element `index` of `memory`, or of all of a `groupshared` variable if `index` is None."""

    def __init__(self, memory: ir.Memory, type_: Type, index: Value | None = None) -> None:
        super().__init__(memory.name, Operand(type_, []), is_const=not memory.is_writable)
        self.memory, self._index = memory, index
        self.variables = {}  # an assignment always emits IR, so there is nothing to spill

    @property
    def dynamic_access_cost(self) -> int:
        return 1

    def load_scalars(self, builder: Builder, positions: Sequence[int], indices: tuple[Subscript, ...]) -> list[Any]:
        leaves = self.type.leaves
        return [
            convert_from_word(
                builder, builder.load_memory(self.memory, *self.emit_address(builder, position, indices)), leaf
            )
            for position in positions
            if isinstance(leaf := leaves[position], ScalarType)
        ]

    def store_scalars(
        self, builder: Builder, positions: Sequence[int], indices: tuple[Subscript, ...], scalars: list[Any]
    ) -> None:
        for position, scalar in zip(positions, scalars, strict=True):
            address = self.emit_address(builder, position, indices)
            builder.store_memory(self.memory, *address, convert_to_word(builder, scalar))

    def emit_address(self, builder: Builder, position: int, indices: tuple[Subscript, ...]) -> tuple[Value, Value]:
        """Returns the element index and the word offset of the scalar at `position` with the dynamic `indices`."""
        offsets = _list_word_offsets(self.type)
        offset = ir.make_uint(offsets[position])
        for value, element_size in indices:
            stride = ir.make_uint(offsets[position + element_size] - offsets[position])
            step = builder.build_op(Op.MUL, builder.build_bitcast(value, ir.Type.UINT), stride)
            offset = builder.build_op(Op.ADD, step, offset)
        return (self._index, offset) if self._index else (offset, ZERO[ir.Type.UINT])


def convert_to_word(builder: Builder, scalar: Value) -> Value:
    """Returns the UINT that represents `scalar` in memory."""
    return (builder.build_convert if scalar.type is ir.Type.BOOL else builder.build_bitcast)(scalar, ir.Type.UINT)


def convert_from_word(builder: Builder, word: Value, base: ScalarType) -> Value:
    """Returns the scalar of the type `base` that `word` represents in memory."""
    return (builder.build_convert if base.ir_type is ir.Type.BOOL else builder.build_bitcast)(word, base.ir_type)


@lru_cache(maxsize=256)
def _list_word_offsets(type_: Type, is_row_major: bool = False) -> list[int]:
    """Returns the word offset in memory of each scalar of `type_`. There is no padding."""
    if isinstance(type_, Array):
        element_offsets = _list_word_offsets(type_.element, is_row_major)
        return [index * type_.element.size + offset for index in range(type_.length) for offset in element_offsets]
    if isinstance(type_, Struct):
        return [
            type_.members[field.name][1] + offset
            for field in type_.fields
            for offset in _list_word_offsets(field.type, "row_major" in field.modifiers)
        ]
    if isinstance(type_, Numeric) and not is_row_major:
        return [column * type_.rows + row for row in range(type_.rows) for column in range(type_.columns)]
    return list(range(type_.size))


class Subscript(NamedTuple):
    """A dynamic array index: its run-time `value`, and the scalar count of one array element."""

    value: Value
    element_size: int


class LValue(msgspec.Struct, eq=False):
    """An assignable part of a variable: the scalars at `positions` when every dynamic index is 0.

    A dynamic array index is added to `indices`. A dynamic vector or matrix index spans several partitions, so it adds
    `alternatives`: the positions to use instead when a condition is true.
    """

    storage: Storage
    type: Type
    positions: Sequence[int]
    indices: tuple[Subscript, ...] = ()
    alternatives: tuple[tuple[Value, Sequence[int]], ...] = ()

    def select_subobject(self, type_: Type, start: int) -> LValue:
        part = slice(start, start + type_.size)
        alternatives = self.alternatives and tuple(
            (condition, positions[part]) for condition, positions in self.alternatives
        )
        return LValue(self.storage, type_, self.positions[part], self.indices, alternatives)

    def select_swizzle(self, type_: Type, components: Sequence[int]) -> LValue:
        alternatives = self.alternatives and tuple(
            (inner_condition, [positions[component] for component in components])
            for inner_condition, positions in self.alternatives
        )
        return LValue(
            self.storage, type_, [self.positions[component] for component in components], self.indices, alternatives
        )

    def select_element(self, builder: Builder, type_: Type, index: Value) -> LValue:
        first, count = self.select_subobject(type_, 0), self.type.size // max(type_.size, 1)
        if isinstance(self.type, Array):
            first.indices += (Subscript(index, type_.size),) if count > 1 else ()
            return first
        for element_index in range(1, count):  # if several conditions are true, the last one applies
            other, is_selected = (
                self.select_subobject(type_, element_index * type_.size),
                builder.build_op(Op.EQ, index, get_int_constant(element_index)),
            )
            first.alternatives += (
                (is_selected, other.positions),
                *(
                    (builder.build_op(Op.AND, is_selected, inner_condition), positions)
                    for inner_condition, positions in other.alternatives
                ),
            )
        return first

    def emit_load(self, builder: Builder) -> Operand:
        scalars = self.storage.load_scalars(builder, self.positions, self.indices)
        for condition, positions in self.alternatives:
            others = self.storage.load_scalars(builder, positions, self.indices)
            scalars = [builder.build_select(condition, new, old) for new, old in zip(others, scalars, strict=True)]
        return Operand(self.type, scalars)

    def emit_store(self, builder: Builder, scalars: list[Any]) -> None:
        storage, indices = self.storage, self.indices
        if not self.alternatives:
            storage.store_scalars(builder, self.positions, indices, scalars)
            return
        is_unmatched = ir.make_constant(ir.Type.BOOL, True)
        for condition, positions in (*reversed(self.alternatives), (is_unmatched, self.positions)):
            is_selected = builder.build_op(Op.AND, is_unmatched, condition)
            for position, new, old in zip(
                positions, scalars, storage.load_scalars(builder, positions, indices), strict=True
            ):
                storage.store_scalars(builder, [position], indices, [builder.build_select(is_selected, new, old)])
            is_unmatched = builder.build_op(Op.AND, is_unmatched, builder.build_op(Op.NOT, condition))
