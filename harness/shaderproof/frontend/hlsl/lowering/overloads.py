"""Overload resolution for function calls."""

from __future__ import annotations

from functools import cache, lru_cache
from operator import itemgetter

from shaderproof import ir
from shaderproof.diagnostics import Diagnostic, ShaderproofError
from shaderproof.frontend.hlsl import limits, syntax, types
from shaderproof.frontend.hlsl.lowering.context import LoweringContext
from shaderproof.frontend.hlsl.lowering.conversions import get_conversion_indices
from shaderproof.frontend.hlsl.lowering.declarations import Signature, resolve_signature
from shaderproof.frontend.hlsl.symbols import diagnose_redefinition, is_bundled
from shaderproof.frontend.hlsl.tokens import Token, create_error
from shaderproof.frontend.hlsl.types import Field, Numeric, ScalarType, Type

# Conversion costs, ascending. Any number of conversions of one rank cost less than a single one of the next rank.
_TIE_BREAK, _BROADCAST, _PROMOTION, _SIGN, _WIDENING, _NARROWING, TRUNCATION = (1 << 8 * n for n in range(7))


def rank_overloads(
    context: LoweringContext, functions: list[syntax.FunctionDeclaration], argument_types: list[Type]
) -> list[tuple[int, Signature]]:
    """Returns the viable `functions` with their conversion costs, cheapest first.

    Of several functions with the same parameter types, only the first is included.
    """
    viable: dict[tuple[Type, ...], tuple[int, Signature]] = {}
    context.operation_count += len(functions)
    for function in functions:
        if _accepts_argument_count(function, len(argument_types)):
            candidate = resolve_signature(context, function)
            if (cost := _compute_call_cost(candidate, *argument_types)) is not None:
                viable.setdefault(candidate.parameter_types, (cost, candidate))
    return sorted(viable.values(), key=itemgetter(0))


@lru_cache(maxsize=4096)
def _compute_call_cost(candidate: Signature, *argument_types: Type) -> int | None:
    """Returns the cost of converting `argument_types` to the parameters of `candidate`, or None if one cannot be."""
    costs = list(map(_get_conversion_cost, argument_types, candidate.parameters))
    return None if None in costs else sum(filter(None, costs))


def resolve_overload(token: Token, candidates: list[tuple[int, Signature]], argument_types: list[Type]) -> Signature:
    tied = [candidate for cost, candidate in candidates if cost == candidates[0][0]]
    if len(tied) > 1:
        notes = (
            Diagnostic(f"it could be '{candidate}'", candidate.span, "note") for candidate in tied[: limits.MAX_ERRORS]
        )
        raise create_error(token, f"the call '{_format_call(token, argument_types)}' is ambiguous", *notes)
    return tied[0]


def create_no_match_error(
    context: LoweringContext, token: Token, functions: list[syntax.FunctionDeclaration], argument_types: list[Type]
) -> ShaderproofError:
    notes = []
    for candidate in (resolve_signature(context, function) for function in functions[: limits.MAX_ERRORS]):
        count = len(candidate.parameters)
        reason = f"accepts {count} argument{'s' * (count != 1)}"
        if _accepts_argument_count(candidate.declaration, len(argument_types)):
            pairs = zip(argument_types, candidate.parameters, strict=False)
            argument, parameter = next(pair for pair in pairs if _get_conversion_cost(*pair) is None)
            reason = f"does not accept '{argument}' for '{parameter.name}'"
        notes.append(Diagnostic(f"'{candidate}' {reason}", candidate.span, "note"))
    return create_error(token, f"no function matches the call '{_format_call(token, argument_types)}'", *notes)


def find_definition(context: LoweringContext, callee: Signature, token: Token) -> Signature:
    """Returns the signature of the definition of `callee`, which may follow the prototype that the call resolved to."""
    parameter_types = callee.parameter_types
    defined = [
        candidate
        for function in context.symbols.functions[callee.name]
        if function.tokens
        and len(function.parameters) == len(parameter_types)
        and (candidate := resolve_signature(context, function)).parameter_types == parameter_types
    ]
    if not defined:
        raise create_error(
            token, f"'{callee}' is declared, but never defined", Diagnostic("it is declared here", callee.span, "note")
        )
    if len(defined) == 2:
        user_definition, bundled = sorted(defined, key=lambda candidate: is_bundled(candidate.declaration))
        if context.symbols.can_replace(user_definition.declaration, bundled.declaration):
            context.warnings += context.symbols.diagnose_replacement(user_definition.declaration, bundled.declaration)
            return bundled if is_bundled(callee.declaration) else user_definition
    if len(defined) > 1:
        raise ShaderproofError(diagnose_redefinition(defined[1].declaration.token, defined[0].declaration.token))
    return defined[0]


def _format_call(token: Token, argument_types: list[Type]) -> str:
    return f"{token.text}({', '.join(map(str, argument_types))})"


def _accepts_argument_count(function: syntax.FunctionDeclaration, count: int) -> bool:
    parameters = function.parameters
    if count >= len(parameters):
        return count == len(parameters)
    return all(parameter.initializer for parameter in parameters[count:])


def _get_conversion_cost(argument: Type, parameter: Field) -> int | None:
    parameter_type = parameter.type
    if argument is parameter_type:
        return 0
    source, target = (parameter_type, argument) if "out" in parameter.modifiers else (argument, parameter_type)
    if get_conversion_indices(source, target) is None:
        return None
    if not isinstance(source, Numeric) or not isinstance(target, Numeric):
        return 0 if source == target else _WIDENING
    shape = TRUNCATION if source.size > target.size else _BROADCAST if source.size < target.size else 0
    return (
        shape
        + _get_scalar_conversion_cost(source.base, target.base)
        + _TIE_BREAK * (len(source.shape) != len(target.shape))
    )


@cache
def _get_scalar_conversion_cost(source: ScalarType, target: ScalarType) -> int:
    if source.name == target.name:
        return 0
    tie_break = _TIE_BREAK * (target not in (types.FLOAT, types.INT))
    if source.ir_type is target.ir_type and target.rank > source.rank:
        return _PROMOTION + tie_break
    if {source.ir_type, target.ir_type} == {ir.Type.INT, ir.Type.UINT}:
        return _SIGN + tie_break
    if source.ir_type is target.ir_type:
        return _WIDENING + tie_break
    return (_WIDENING + _PROMOTION if target.rank > source.rank else _NARROWING) + tie_break
