"""Lowers all expressions except function and method calls.

A handler returns an `LValue` for an expression that designates part of a variable, and an `Operand` otherwise.
"""

from __future__ import annotations

import re
from functools import lru_cache

from shaderproof import ir
from shaderproof.diagnostics import ShaderproofError, format_suggestion
from shaderproof.frontend.hlsl import syntax, types
from shaderproof.frontend.hlsl.lowering import buffers, objects, operators
from shaderproof.frontend.hlsl.lowering.context import Handlers, LoweringContext
from shaderproof.frontend.hlsl.lowering.conversions import Operand, convert_operand
from shaderproof.frontend.hlsl.lowering.declarations import (
    construct_value,
    create_undeclared_error,
    get_global_lvalue,
    resolve_type,
)
from shaderproof.frontend.hlsl.lowering.storage import LValue, Storage
from shaderproof.frontend.hlsl.options import KEYWORD_DECLARED_SUFFIX, KEYWORD_ENABLED_SUFFIX
from shaderproof.frontend.hlsl.tokens import create_error, create_unsupported_error
from shaderproof.frontend.hlsl.types import Array, Numeric, Object, Struct, Type

_ONE = Operand(types.get_numeric_type(types.LITERAL_INT), [ir.make_constant(ir.Type.INT, 1)])
_MATRIX_SWIZZLE = re.compile(r"(?:_m[0-3][0-3]){1,4}|(?:_[1-4][1-4]){1,4}")


def _lower_literal(context: LoweringContext, node: syntax.Literal) -> Operand:
    return _get_literal_operand(node.base, node.number)


@lru_cache(maxsize=4096)
def _get_literal_operand(base: types.ScalarType, number: float) -> Operand:
    return Operand(types.get_numeric_type(base), [ir.make_constant(base.ir_type, number)])


def _lower_identifier(context: LoweringContext, node: syntax.Name) -> Operand | LValue:
    if local := context.find_local(node.name):
        if isinstance(local.binding, LValue):
            return local.binding
        raise create_error(node.token, f"'{node.name}' is not a variable") if local.binding else ShaderproofError()
    if variable := context.find_global(context.symbols.variables, node.name):
        context.symbols.check_available([variable], node.token)
        return get_global_lvalue(context, variable)
    if node.name + KEYWORD_DECLARED_SUFFIX in context.symbols.macros:
        is_enabled = node.name + KEYWORD_ENABLED_SUFFIX in context.symbols.macros
        return Operand(types.get_numeric_type(types.BOOL), [ir.make_constant(ir.Type.BOOL, is_enabled)])
    candidates = [*context.symbols.variables, *(name for scope in context.frame.scopes for name in scope)]
    raise create_undeclared_error(context, node.token, node.name, "variable", candidates)


def _lower_binary_chain(context: LoweringContext, node: syntax.BinaryChain) -> Operand:
    result = context.lower_rvalue(node.first)
    for token, right in node.rest:
        value = context.lower_rvalue(right)
        result = value if token.text == "," else operators.lower_binary(context, token.text, token, result, value)
    return result


def _lower_assignment(context: LoweringContext, node: syntax.Assignment) -> Operand:
    value, token = context.lower_rvalue(node.value), node.token
    target = context.lower_node(node.target)
    if token.text != "=":
        value = operators.lower_binary(context, token.text[:-1], token, context.load_operand(target, token), value)
    context.instrumenter.record_value(node.target, stored := context.lower_store(target, value, token))
    return stored


def _lower_increment(context: LoweringContext, node: syntax.Increment) -> Operand | LValue:
    target, token = context.lower_node(node.operand), node.token
    old_value = context.load_operand(target, token)
    new_value = context.lower_store(
        target, operators.lower_binary(context, token.text[0], token, old_value, _ONE), token
    )
    context.instrumenter.record_value(node.operand, new_value)
    return old_value if node.is_postfix else target


def _lower_conditional(context: LoweringContext, node: syntax.Conditional) -> Operand:
    condition, if_true = context.lower_rvalue(node.condition), context.lower_rvalue(node.if_true)
    result = operators.lower_select(context, node.token, condition, if_true, context.lower_rvalue(node.if_false))
    context.instrumenter.record_branch(node.condition, condition.scalars)
    return result


def _lower_cast(context: LoweringContext, node: syntax.Cast) -> Operand:
    return apply_cast(context, node, context.lower_rvalue(node.operand))


def apply_cast(context: LoweringContext, node: syntax.Cast, value: Operand) -> Operand:
    type_ = resolve_type(context, node.type)
    context.charge_budget(type_.size, node.token)
    return context.load_operand(convert_operand(context.builder, value, type_, node.token, explicit=True), node.token)


def _lower_constructor_call(context: LoweringContext, node: syntax.ConstructorCall) -> Operand:
    return construct_value(
        context, list(map(context.lower_rvalue, node.arguments)), resolve_type(context, node.type), node.token
    )


def _lower_member_access(context: LoweringContext, node: syntax.Member) -> Operand | LValue:
    owner, name = context.lower_node(node.owner), node.token.text
    if type(owner.type) is Numeric:
        if not (swizzle := _resolve_swizzle(name, owner.type)):
            raise create_error(node.token, f"'{name}' is not a swizzle of '{owner.type}'")
        type_, components = swizzle
        if isinstance(owner, LValue):
            return owner.select_swizzle(type_, components)
        return Operand(type_, [owner.scalars[component] for component in components])
    members = owner.type.members if isinstance(owner.type, Struct) else {}
    if isinstance(owner.type, Struct) and name in members:
        context.symbols.check_field_available(owner.type.name, node.token)
        return _extract_subobject(owner, *members[name])
    if isinstance(owner.type, Array) and name == "Length":
        return Operand(types.get_numeric_type(types.UINT), [ir.make_constant(ir.Type.UINT, owner.type.length)])
    if isinstance(owner.type, Object) and owner.type.kind is types.ObjectKind.BUFFER and name == "Length":
        return buffers.lower_length(context, node.token, context.load_operand(owner, node.token))
    if isinstance(owner.type, Object) and owner.type.kind is types.ObjectKind.TEXTURE and name == "Length":
        return objects.lower_texture_length(context, node.token, context.load_operand(owner, node.token))
    if static := context.symbols.variables.get(f"{owner.type}::{name}"):
        return get_global_lvalue(context, static)
    if isinstance(owner.type, Object) and owner.type.kind is types.ObjectKind.UNSUPPORTED:
        raise create_unsupported_error(node.token, f"objects of type '{owner.type}'")
    raise create_error(node.token, f"'{owner.type}' has no member '{name}'{format_suggestion(name, members)}")


def _extract_subobject(owner: Operand | LValue, type_: Type, start: int) -> Operand | LValue:
    return (
        owner.select_subobject(type_, start)
        if isinstance(owner, LValue)
        else Operand(type_, owner.scalars[start : start + type_.size])
    )


@lru_cache(maxsize=2048)
def _resolve_swizzle(name: str, owner: Numeric) -> tuple[Numeric, list[int]] | None:
    """Returns the type and the components of the swizzle `name` of `owner`, or None if it has no such swizzle."""
    components = _parse_swizzle(name, owner.shape)
    return (types.get_vector_type(owner.base, len(components)), components) if components else None


def _parse_swizzle(name: str, shape: types.Shape) -> list[int] | None:
    if len(shape) < 2:
        letters = next(
            (
                component_names[: max(shape, default=1)]
                for component_names in ("xyzw", "rgba")
                if name[0] in component_names
            ),
            "",
        )
        return [letters.index(letter) for letter in name] if len(name) <= 4 and set(name) <= set(letters) else None
    if not _MATRIX_SWIZZLE.fullmatch(name):
        return None
    index_base = int("m" not in name)
    cells = [(int(cell[-2]) - index_base, int(cell[-1]) - index_base) for cell in name.split("_")[1:]]
    is_in_range = all(row < shape[0] and column < shape[1] for row, column in cells)
    return [row * shape[1] + column for row, column in cells] if is_in_range else None


def _lower_subscript(context: LoweringContext, node: syntax.Index) -> Operand | LValue:
    inner, token = node.owner, node.token
    if type(inner) is syntax.Index and type(mips := inner.owner) is syntax.Member and mips.token.text == "mips":
        with context.builder.enter_dead_code():
            is_texture = isinstance(context.lower_node(mips.owner).type, Object)
        if is_texture:
            texture, level = context.lower_rvalue(mips.owner), context.lower_rvalue(inner.index)
            return objects.lower_texture_subscript(context, token, texture, context.lower_rvalue(node.index), level)
    index_operand = context.lower_rvalue(node.index)  # evaluated before the owner, as in FXC
    owner = context.lower_node(inner)
    match owner.type:
        case Object(kind=types.ObjectKind.BUFFER):
            return buffers.lower_subscript(context, token, context.load_operand(owner, token), index_operand)
        case Object():
            return objects.lower_texture_subscript(
                context, token, context.load_operand(owner, token), index_operand, None
            )
        case Array(element=element, length=length):
            pass
        case Numeric(base=base, shape=shape) if shape:
            element, length = types.get_numeric_type(base, shape[1:]), shape[0]
        case _:
            raise create_error(token, f"'{owner.type}' cannot be indexed")
    if not isinstance(index_operand.type, Numeric) or index_operand.type.size > 1:
        raise create_error(node.index.token, f"an index must be a scalar, not '{index_operand.type}'")
    index = context.builder.build_convert(index_operand.scalars[0], ir.Type.INT)
    has_objects = not isinstance(element, Numeric) and any(isinstance(leaf, Object) for leaf in element.leaves)
    index = (
        context.resolve_constant(index) if has_objects else context.instrumenter.instrument_index(node, index, length)
    )
    if index.op is ir.Op.CONSTANT:
        # An index that is constant only after folding may be guarded by a bounds check, so it is clamped.
        if not 0 <= index.data < length and type(node.index) is syntax.Literal and context.builder.reachable:
            raise create_error(node.index.token, f"index {index.data} is out of range for '{owner.type}'")
        return _extract_subobject(owner, element, min(max(index.data, 0), length - 1) * element.size)
    if has_objects:
        raise context.create_non_constant_error(node.index.token, "an index into an array of objects")
    if isinstance(owner, LValue):
        return owner.select_element(context.builder, element, index)
    return Storage("temporary", owner).lvalue.select_element(context.builder, element, index).emit_load(context.builder)


HANDLERS: Handlers = {
    syntax.Literal: _lower_literal,
    syntax.String: lambda context, node: Operand(types.STRING, [None]),
    syntax.Name: _lower_identifier,
    syntax.Unary: lambda context, node: operators.lower_unary(context, node.token, context.lower_rvalue(node.operand)),
    syntax.Increment: _lower_increment,
    syntax.BinaryChain: _lower_binary_chain,
    syntax.Assignment: _lower_assignment,
    syntax.Conditional: _lower_conditional,
    syntax.Cast: _lower_cast,
    syntax.ConstructorCall: _lower_constructor_call,
    syntax.Member: _lower_member_access,
    syntax.Index: _lower_subscript,
}
