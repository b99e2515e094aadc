"""Vectors of IR values with Python's operators, so that formulas can be written in mathematical notation."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from msgspec import Struct

from shaderproof.ir.builder import Builder, make_constant
from shaderproof.ir.nodes import Op, Type, Value

type Term = "Vector | float"


def _make_binary_operator(op: Op, *, swapped: bool = False) -> Callable[[Vector, Term], Vector]:
    def apply_operator(self: Vector, other: Term) -> Vector:
        left, right = self.broadcast_with(other)
        if swapped:
            left, right = right, left
        build = self.builder.build_op
        if len(left) == 1:
            return Vector(self.builder, [build(op, left[0], right[0])])
        return Vector(self.builder, [build(op, a, b) for a, b in zip(left, right, strict=True)])

    return apply_operator


def _make_unary_operator(op: Op) -> Callable[[Vector], Vector]:
    return lambda self: Vector(self.builder, [self.builder.build_op(op, value) for value in self.values])


class Vector(Struct, eq=False):
    """A vector of IR scalars of one type.

    Operators apply element-wise, and broadcast a single scalar or a Python number.
    """

    builder: Builder
    values: list[Value]

    __add__ = __radd__ = _make_binary_operator(Op.ADD)
    __mul__ = __rmul__ = _make_binary_operator(Op.MUL)
    __sub__, __rsub__ = _make_binary_operator(Op.SUB), _make_binary_operator(Op.SUB, swapped=True)
    __truediv__, __rtruediv__ = _make_binary_operator(Op.DIV), _make_binary_operator(Op.DIV, swapped=True)
    __and__, __or__, __xor__ = (
        _make_binary_operator(Op.AND),
        _make_binary_operator(Op.OR),
        _make_binary_operator(Op.XOR),
    )
    __lshift__, __rshift__ = _make_binary_operator(Op.SHL), _make_binary_operator(Op.SHR)
    __lt__, __gt__ = _make_binary_operator(Op.LT), _make_binary_operator(Op.LT, swapped=True)
    __le__, __ge__ = _make_binary_operator(Op.LE), _make_binary_operator(Op.LE, swapped=True)
    equals, differs, remainder = (
        _make_binary_operator(Op.EQ),
        _make_binary_operator(Op.NE),
        _make_binary_operator(Op.REM),
    )
    min, max = _make_binary_operator(Op.MIN), _make_binary_operator(Op.MAX)
    __neg__, __invert__, __abs__ = (
        _make_unary_operator(Op.NEG),
        _make_unary_operator(Op.NOT),
        _make_unary_operator(Op.ABS),
    )
    floor, round, sqrt = _make_unary_operator(Op.FLOOR), _make_unary_operator(Op.ROUND), _make_unary_operator(Op.SQRT)
    sin, cos, exp2, log2 = (
        _make_unary_operator(Op.SIN),
        _make_unary_operator(Op.COS),
        _make_unary_operator(Op.EXP2),
        _make_unary_operator(Op.LOG2),
    )
    ddx, ddy = _make_unary_operator(Op.DDX), _make_unary_operator(Op.DDY)

    @property
    def type(self) -> Type:
        return self.values[0].type

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Vector]:
        return (Vector(self.builder, [value]) for value in self.values)

    def __getitem__(self, index: int | slice) -> Vector:
        return Vector(self.builder, self.values[index] if isinstance(index, slice) else [self.values[index]])

    def swizzle(self, *indices: int) -> Vector:
        return Vector(self.builder, [self.values[index] for index in indices])

    def coerce_term(self, term: Term) -> Vector:
        """Returns `term` as a vector. A Python number is converted to the type of this vector."""
        return term if isinstance(term, Vector) else Vector(self.builder, [make_constant(self.type, term)])

    def broadcast_with(self, other: Term) -> tuple[list[Value], list[Value]]:
        left, right = self.values, other.values if isinstance(other, Vector) else [make_constant(self.type, other)]
        if len(left) == len(right):
            return left, right
        return (left * len(right), right) if len(left) == 1 else (left, right * len(left))

    def append_components(self, *others: Term) -> Vector:
        return Vector(
            self.builder, self.values + [value for other in others for value in self.coerce_term(other).values]
        )

    def select_where(self, condition: Vector, other: Term) -> Vector:
        """Returns the elements of this vector where `condition` is true, and the elements of `other` elsewhere."""
        columns = [condition.values, self.values, self.coerce_term(other).values]
        length = max(map(len, columns))
        rows = zip(*(column * (length // len(column)) for column in columns), strict=True)
        return Vector(self.builder, [self.builder.build_select(*row) for row in rows])

    def reduce_with(self, op: Op) -> Vector:
        return Vector(self.builder, [reduce(lambda a, b: self.builder.build_op(op, a, b), self.values)])

    def convert_to(self, type_: Type) -> Vector:
        return Vector(self.builder, [self.builder.build_convert(value, type_) for value in self.values])

    def bitcast_to(self, type_: Type) -> Vector:
        return Vector(self.builder, [self.builder.build_bitcast(value, type_) for value in self.values])

    def get_constants(self) -> list[float] | None:
        return [value.data for value in self.values] if all(v.op is Op.CONSTANT for v in self.values) else None


def concatenate_vectors(parts: Sequence[Vector]) -> Vector:
    return parts[0].append_components(*parts[1:])
