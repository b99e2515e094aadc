"""Typed scalars and vectors whose operators emit LLVM instructions.

A Python number is converted to the type of the other operand, and a scalar is broadcast to match a vector. There are no
other implicit conversions. No instruction has a fast-math flag, so results follow IEEE 754 on every processor.
"""

from __future__ import annotations

import ctypes
import math
import struct
from array import array
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

from shaderproof.jit.function import Instruction, get_current_function
from shaderproof.jit.machine import has_avx512


class Type:
    """A scalar or vector type. `kind` is f, i, u, b, p or v, for float, signed, unsigned, boolean, pointer and void.

    `byte_count` is the size of a value in an interpreter's frame, where a boolean lane has four bytes.
    """

    __slots__ = ("bits", "byte_count", "kind", "lanes", "name")

    def __init__(self, kind: str, bits: int, lanes: int) -> None:
        self.kind, self.bits, self.lanes = kind, bits, lanes
        self.byte_count = lanes * (4 if kind == "b" else (bits + 7) // 8)
        scalar = {"f": {16: "half", 32: "float"}.get(bits, "double"), "p": "ptr", "v": "void"}.get(kind, f"i{bits}")
        self.name = scalar if lanes == 1 else f"<{lanes} x {scalar}>"

    def __reduce__(self) -> tuple[Callable[..., Type], tuple[str, int, int]]:
        return _intern_type, (self.kind, self.bits, self.lanes)

    def with_lanes(self, lanes: int) -> Type:
        """Returns the type with the same element type and `lanes` lanes."""
        return _intern_type(self.kind, self.bits, lanes)

    def to_unsigned(self) -> Type:
        """Returns the unsigned type for a signed integer type, and any other type unchanged."""
        return _intern_type("u", self.bits, self.lanes) if self.kind == "i" else self

    @property
    def suffix(self) -> str:
        """The type's mangled name in an overloaded LLVM intrinsic, such as `v16f32`."""
        scalar = {"f": f"f{self.bits}", "p": "p0"}.get(self.kind, f"i{self.bits}")
        return scalar if self.lanes == 1 else f"v{self.lanes}{scalar}"

    @property
    def is_word_mask(self) -> bool:
        """Whether this is a BOOL vector that is computed and stored as I32 lanes, for lack of mask registers.

        LLVM would otherwise pack it to bytes after each comparison, and unpack it for each select.
        """
        return self.kind == "b" and self.lanes > 1 and not has_avx512()

    def __call__(self, source: Operand | Sequence[float]) -> Value:
        """Creates a value of this type from `source`.

        A number or a sequence of lanes becomes a constant, and a `Value` is converted lane by lane like a C cast.
        """
        if isinstance(source, Value):
            return _convert_value(source, self.with_lanes(source.type.lanes)).broadcast_to(self.lanes)
        if isinstance(source, int | float):
            return _create_constant(self, source, math.copysign(1, source))
        return _create_vector_constant(self.with_lanes(len(source)), source)

    def encode_lanes(self, scalars: Sequence[float]) -> bytes:
        """Returns the bytes of `scalars` as lanes of this type's element type. A true BOOL is an I32 of -1."""
        if self.kind == "f":
            return array("f" if self.bits == 32 else "d", scalars).tobytes()
        if self.kind == "b":
            return I32.encode_lanes([-bool(scalar) for scalar in scalars])
        size = self.with_lanes(1).byte_count
        return b"".join([(int(scalar) % (1 << self.bits)).to_bytes(size, "little") for scalar in scalars])

    def _format_literal(self, scalar: float) -> str:
        if self.kind == "f":
            exact = ctypes.c_float(scalar).value if self.bits == 32 else scalar
            return f"0x{struct.pack('>d', exact).hex()}"
        assert isinstance(scalar, int), f"{scalar} is not an {self.name}"
        if self.kind == "b":
            return "true" if scalar else "false"
        half = 1 << (self.bits - 1)
        return str((scalar + half) % (2 * half) - half)

    def __repr__(self) -> str:
        return f"{self.kind}{self.bits}x{self.lanes}"


@lru_cache(maxsize=4096, typed=True)
def _create_constant(type_: Type, scalar: float, _sign_of_zero: float) -> Value:
    text, data = type_._format_literal(scalar), type_.encode_lanes([scalar]) * type_.lanes
    return Value(type_, text if type_.lanes == 1 else f"splat ({type_.with_lanes(1).name} {text})", scalar, data)


def _create_vector_constant(type_: Type, scalars: Sequence[float]) -> Value:
    lanes = ", ".join(f"{type_.with_lanes(1).name} {type_._format_literal(scalar)}" for scalar in scalars)
    return Value(type_, f"<{lanes}>", None, type_.encode_lanes(scalars))


@cache
def _intern_type(kind: str, bits: int, lanes: int) -> Type:
    return Type(kind, bits, lanes)


BOOL, ADDRESS, VOID = _intern_type("b", 1, 1), _intern_type("p", 64, 1), _intern_type("v", 0, 1)
F16, F32, F64 = (_intern_type("f", bits, 1) for bits in (16, 32, 64))
I32, I64 = _intern_type("i", 32, 1), _intern_type("i", 64, 1)
U8, U32, U64 = (_intern_type("u", bits, 1) for bits in (8, 32, 64))

type _Operator = Callable[["Value", "Operand"], "Value"]


def _define_arithmetic_operator(**instructions: str) -> tuple[_Operator, _Operator]:
    """Returns an operator method and its reflected form. `instructions` maps each type kind to its opcode."""
    templates = {kind: f"{opcode} {{0}}, {{1.text}}" for kind, opcode in instructions.items()}

    def emit_operation(left: Operand, right: Operand) -> Value:
        a, b = unify_operands(left, right)
        if a.type.kind == "b" and a.type.is_word_mask:
            return WordMask(emit_operation(a.to_words(), b.to_words()))
        return emit_value(a.type, templates[a.type.kind], a, b)

    return emit_operation, lambda right, left: emit_operation(left, right)


def _define_comparison_operator(**instructions: str) -> Any:
    templates = {kind: f"{opcode} {{0}}, {{1.text}}" for kind, opcode in instructions.items()}

    def emit_comparison(left: Operand, right: Operand) -> Value:
        a, b = unify_operands(left, right)
        return emit_value(BOOL.with_lanes(a.type.lanes), templates[a.type.kind], a, b)

    return emit_comparison


class Value:
    """An SSA value in traced code. Integers wrap, and `//` rounds toward zero.

    `number` is set for a constant whose lanes are all equal, and `data` has the bytes of any constant.
    """

    __slots__ = ("data", "number", "text", "type")

    def __init__(self, type_: Type, text: str, number: float | None = None, data: bytes | None = None) -> None:
        self.type, self.text, self.number, self.data = type_, text, number, data

    __add__, __radd__ = _define_arithmetic_operator(f="fadd", i="add", u="add")
    __sub__, __rsub__ = _define_arithmetic_operator(f="fsub", i="sub", u="sub")
    __mul__, __rmul__ = _define_arithmetic_operator(f="fmul", i="mul", u="mul")
    __truediv__, __rtruediv__ = _define_arithmetic_operator(f="fdiv")
    __floordiv__, __rfloordiv__ = _define_arithmetic_operator(i="sdiv", u="udiv")
    __mod__, __rmod__ = _define_arithmetic_operator(i="srem", u="urem")
    __and__, __rand__ = _define_arithmetic_operator(i="and", u="and", b="and")
    __or__, __ror__ = _define_arithmetic_operator(i="or", u="or", b="or")
    __xor__, __rxor__ = _define_arithmetic_operator(i="xor", u="xor", b="xor")
    __lshift__, __rlshift__ = _define_arithmetic_operator(i="shl", u="shl")
    __rshift__, __rrshift__ = _define_arithmetic_operator(i="ashr", u="lshr")
    __eq__ = _define_comparison_operator(f="fcmp oeq", i="icmp eq", u="icmp eq", b="icmp eq")
    __ne__ = _define_comparison_operator(f="fcmp une", i="icmp ne", u="icmp ne", b="icmp ne")
    __lt__: _Operator = _define_comparison_operator(f="fcmp olt", i="icmp slt", u="icmp ult")
    __le__: _Operator = _define_comparison_operator(f="fcmp ole", i="icmp sle", u="icmp ule")

    def __gt__(self, other: Operand) -> Value:
        return Value.__lt__(*unify_operands(other, self))

    def __ge__(self, other: Operand) -> Value:
        return Value.__le__(*unify_operands(other, self))

    def __neg__(self) -> Value:
        return emit_value(self.type, "fneg {0}", self) if self.type.kind == "f" else 0 - self

    def __invert__(self) -> Value:
        return self ^ -1

    def __abs__(self) -> Value:
        if self.type.kind == "u":
            return self
        return call_intrinsic("fabs", self) if self.type.kind == "f" else call_intrinsic("abs", self, BOOL(False))

    def __bool__(self) -> bool:
        raise TypeError("a traced value cannot be converted to a Python bool: use `trace_if` or `select`")

    def __str__(self) -> str:
        return f"{self.type.name} {self.text}"

    def __getitem__(self, lane: Operand) -> Value:
        """Extracts the lane at index `lane`, which must be in range. A scalar returns itself."""
        if self.type.lanes == 1:
            return self
        return emit_value(self.type.with_lanes(1), "extractelement {0}, {1}", self, I32(lane))

    def broadcast_to(self, lanes: int) -> Value:
        """Copies a scalar into `lanes` lanes. A vector is returned unchanged."""
        if lanes == 1 or self.type.lanes > 1:
            return self
        vector = self.type.with_lanes(lanes)
        if self.number is not None:
            return vector(self.number)
        return emit_value(vector, _get_broadcast_template(lanes), self)

    def view(self, element: Type) -> Value:
        """Returns the bits of this value reinterpreted as lanes of type `element`, like `numpy.ndarray.view`."""
        result = element.with_lanes(self.type.bits * self.type.lanes // element.bits)
        has_same_bytes = get_current_function().is_interpreted and self.type.kind != "b"  # a frame slot has no type
        if has_same_bytes or result.name == self.type.name:
            return Value(result, self.text, None, self.data)
        return emit_value(result, "bitcast {0} to {type}", self)

    def shuffle_lanes(self, lanes: Sequence[int], other: Value | None = None) -> Value:
        """Returns a vector of the lanes at the two or more constant indices `lanes`.

        The lanes of `other` are indexed after this value's.
        """
        operands = (self,) if other is None else (self, other)
        return emit_value(self.type.with_lanes(len(lanes)), _get_shuffle_template(len(operands), *lanes), *operands)

    def to_words(self) -> Value:
        """Converts BOOL lanes to I32 lanes that are -1 or 0."""
        return emit_value(I32.with_lanes(self.type.lanes), "sext {0} to {type}", self)

    def to_bitmask(self) -> Value:
        """Packs BOOL lanes into a U32, with lane 0 in the lowest bit."""
        return U32(self.view(_intern_type("u", self.type.lanes, 1)))

    def any(self) -> Value:
        mask, half = self, self.type.lanes // 2
        if self.type.is_word_mask and half > 1 and not get_current_function().is_interpreted:
            words = self.to_words()
            mask = (words.shuffle_lanes(range(half)) | words.shuffle_lanes(range(half, 2 * half))) < 0
        return mask if mask.type.lanes == 1 else mask.view(_intern_type("u", mask.type.lanes, 1)) != 0

    def all(self) -> Value:
        return ~(~self).any()


class WordMask(Value):
    """A BOOL vector whose lanes are also available as `words`, which must be -1 or 0."""

    __slots__ = ("_words",)

    def __init__(self, words: Value) -> None:
        mask = words < 0
        super().__init__(mask.type, mask.text)
        self._words = words

    def to_words(self) -> Value:
        return self._words


type Operand = Value | float


def emit_value(type_: Type, template: str, *operands: Value, has_side_effects: bool = False) -> Value:
    """Appends an `Instruction` to the current function, and returns its result, which has the type `type_`."""
    instructions = get_current_function().instructions
    result = Value(type_, f"%v{len(instructions)}")
    instructions.append(Instruction(template, operands, result, has_side_effects or type_ is VOID))
    return result


@cache
def _get_broadcast_template(lanes: int) -> str:
    return (
        "{name}.first = insertelement {type} poison, {0}, i32 0\n"
        f"shufflevector {{type}} {{name}}.first, {{type}} poison, <{lanes} x i32> zeroinitializer"
    )


@cache
def _get_shuffle_template(operand_count: int, *lanes: int) -> str:
    return f"shufflevector {{0}}, {'{1}' if operand_count > 1 else '{0.type.name} poison'}, {I32(lanes)}"


@cache
def _get_vector_template(lane_count: int) -> str:
    previous = ["poison", *(f"{{name}}.{lane}" for lane in range(lane_count - 1))]
    lines = [f"insertelement {{type}} {vector}, {{{lane}}}, i32 {lane}" for lane, vector in enumerate(previous)]
    return "\n".join([*map("{} = {}".format, previous[1:], lines), lines[-1]])


def format_arguments(count: int, first_index: int = 0) -> str:
    """Returns the template of an argument list of `count` operands, starting with operand `first_index`."""
    return ", ".join([f"{{{index}}}" for index in range(first_index, first_index + count)])


def unify_operands(left: Operand, right: Operand) -> tuple[Value, Value]:
    if not isinstance(left, Value):
        assert isinstance(right, Value), "one operand must have a type"
        return right.type(left), right
    if not isinstance(right, Value):
        return left, left.type(right)
    if left.type is not right.type:
        left, right = left.broadcast_to(right.type.lanes), right.broadcast_to(left.type.lanes)
        assert left.type is right.type, f"{left.type!r} does not match {right.type!r}"
    return left, right


def _convert_value(value: Value, target: Type) -> Value:
    source = value.type
    if target.kind == "b" and source is not target:
        return value != 0  # type: ignore[no-any-return]
    if source.name == target.name:
        return value if source is target else Value(target, value.text, None, value.data)
    if source.kind == "f":
        instruction = {"i": "fptosi", "u": "fptoui", "f": "fpext" if target.bits > source.bits else "fptrunc"}[
            target.kind
        ]
    elif target.kind == "f":
        instruction = "sitofp" if source.kind == "i" else "uitofp"
    else:
        instruction = "trunc" if target.bits < source.bits else "sext" if source.kind == "i" else "zext"
    return emit_value(target, instruction + " {0} to {type}", value)


def call_mangled_intrinsic(name: str, return_type: Type, args: Sequence[Value]) -> Value:
    """Calls the LLVM intrinsic with the fully mangled `name`. A BOOL constant is an immediate argument."""
    definitions = get_current_function().definitions
    if name not in definitions:
        definitions[name] = f"declare {return_type.name} @{name}({', '.join(arg.type.name for arg in args)})"
    texts = [str(arg) if arg.type is BOOL and arg.data else f"{{{index}}}" for index, arg in enumerate(args)]
    return emit_value(return_type, f"call {{type}} @{name}({', '.join(texts)})", *args)


def call_intrinsic(name: str, *args: Value) -> Value:
    """Calls `llvm.<name>`, which is overloaded on the type of its first argument and returns that type."""
    return call_mangled_intrinsic(f"llvm.{name}.{args[0].type.suffix}", args[0].type, args)


def select(condition: Value, if_true: Operand, if_false: Operand) -> Value:
    a, b = unify_operands(if_true, if_false)
    a, b = a.broadcast_to(condition.type.lanes), b.broadcast_to(condition.type.lanes)
    return emit_value(a.type, "select {0}, {1}, {2}", condition, a, b)


def create_vector(scalars: Sequence[Value]) -> Value:
    """Returns the vector whose lanes are `scalars`."""
    return emit_value(scalars[0].type.with_lanes(len(scalars)), _get_vector_template(len(scalars)), *scalars)


def concatenate_vectors(parts: Sequence[Value]) -> Value:
    """Concatenates vectors of one type. The number of `parts` must be a power of two."""
    if len(parts) == 1:
        return parts[0]
    first, second = concatenate_vectors(parts[: len(parts) // 2]), concatenate_vectors(parts[len(parts) // 2 :])
    return first.shuffle_lanes(range(2 * first.type.lanes), second)


def reduce_lanes(operation: str, vector: Value) -> Value:
    """Returns the scalar reduction of `vector` by `operation`.

    `operation` is add, or, smin, smax, umin or umax for integers, and fmin or fmax for floats.
    """
    return call_mangled_intrinsic(
        f"llvm.vector.reduce.{operation}.{vector.type.suffix}", vector.type.with_lanes(1), [vector]
    )
