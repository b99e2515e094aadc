"""Type-checks declarations one at a time, as dead code: no call is inlined, and no unsupported feature is reported."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from shaderproof.diagnostics import ShaderproofError
from shaderproof.frontend.hlsl import limits, syntax
from shaderproof.frontend.hlsl.declaration_keys import DeclarationKeys
from shaderproof.frontend.hlsl.lowering import calls, entry, overloads
from shaderproof.frontend.hlsl.lowering.check_context import CheckContext, create_unknown_operand
from shaderproof.frontend.hlsl.lowering.context import LoweringContext
from shaderproof.frontend.hlsl.lowering.conversions import Operand, create_zero_operand
from shaderproof.frontend.hlsl.lowering.declarations import get_global_lvalue, resolve_declared_type, resolve_signature
from shaderproof.frontend.hlsl.lowering.storage import Storage, UniformStorage
from shaderproof.frontend.hlsl.symbols import SymbolTable
from shaderproof.frontend.hlsl.types import Field, Object, Struct


def check_declarations(
    symbols: SymbolTable, keys: DeclarationKeys, declarations: Iterable[syntax.Declaration]
) -> Iterator[tuple[syntax.Declaration, ShaderproofError]]:
    """Yields each of `declarations` that is invalid, with its errors."""
    for declaration in declarations:
        context = CheckContext(symbols, None if "::" in declaration.name else keys)  # a key has no enclosing namespace
        error = _find_error(context, declaration)
        if context.has_unknown_constant:
            error = _find_error(CheckContext(symbols, None), declaration)
        if error:
            yield declaration, error


def _find_error(context: LoweringContext, declaration: syntax.Declaration) -> ShaderproofError | None:
    try:
        try:
            _check_declaration(context, declaration)
        except ShaderproofError as exception:
            context.recover_from_error(exception, 0, 0)
    except limits.LimitError as exception:
        if not context.errors:
            return exception
    return ShaderproofError(*context.errors) if context.errors else None


def _check_declaration(context: LoweringContext, declaration: syntax.Declaration) -> None:
    if isinstance(declaration, syntax.VariableDeclaration):
        get_global_lvalue(context, declaration)
    elif not isinstance(declaration, syntax.FunctionDeclaration):
        resolve_declared_type(context, declaration)
    elif declaration.tokens:
        _check_function(context, declaration)
    else:
        resolve_signature(context, declaration)


def _check_function(context: LoweringContext, function: syntax.FunctionDeclaration) -> None:
    signature = resolve_signature(context, function)
    if any(isinstance(parameter.type, Struct) and parameter.type.is_interface for parameter in signature.parameters):
        return  # an interface's methods depend on the concrete type of the argument
    overloads.find_definition(context, signature, function.token)  # reports a redefinition
    entry.charge_parameters(context, signature)
    owner = context.symbols.types.get(function.name.rpartition("::")[0])
    this = Storage("this", create_zero_operand(resolve_declared_type(context, owner)), 0) if owner else None
    values = [_create_argument(context, parameter) for parameter in signature.parameters]
    calls.inline_function(context, signature, values, this)


def _create_argument(context: LoweringContext, parameter: Field) -> Operand:
    if Object in map(type, parameter.type.leaves):
        return UniformStorage(parameter.name, parameter.type).lvalue.emit_load(context.builder)
    return create_unknown_operand(parameter.type)
