"""Lowers a function once for all its calls that have the same constant arguments.

The first such call is inlined from the syntax tree, which reports its errors and shows whether it is pure: whether its
IR depends only on its arguments. The second call lowers it to a template, and every further call copies that, which
gives the same IR several times faster.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable

from shaderproof import ir
from shaderproof.frontend.hlsl import limits
from shaderproof.frontend.hlsl.lowering.context import CallTemplate, LoweringContext
from shaderproof.frontend.hlsl.lowering.conversions import Operand
from shaderproof.frontend.hlsl.lowering.declarations import Signature
from shaderproof.frontend.hlsl.lowering.shared_templates import export_template, import_template
from shaderproof.ir import Op, Value
from shaderproof.ir.passes.instantiate import instantiate_template

type Inliner = Callable[[list[Operand]], list[Operand]]
"""A function that inlines a call with the given arguments, and returns its result and its output arguments."""

_INSPECTED_OPS = frozenset({Op.LT, Op.LE, Op.BITCAST})  # `!` and a bitcast simplify an operand with one of these


def inline_call(
    context: LoweringContext, function: Signature, arguments: list[Operand], inline: Inliner
) -> list[Operand]:
    """Returns the results of `inline` for the call of `function` with `arguments`, from a template if possible."""
    if not context.can_use_templates or context.errors:
        return inline(arguments)
    key = _create_key(context, function, arguments)
    if key not in context.templates:
        import_template(context, function.declaration, key)
    if key not in context.templates:
        impure_access_count = context.impure_access_count
        results = inline(arguments)
        if context.impure_access_count == impure_access_count:
            context.templates[key] = None
            export_template(context, function.declaration, key)
        return results
    if not (template := context.templates[key]):
        template = context.templates[key] = _lower_template(context, arguments, inline)
        export_template(context, function.declaration, key)
    depth, operation_count = context.depth + template.depth, context.operation_count + template.operation_count
    total_count = operation_count + context.builder.statement_count + template.statement_count
    if depth > limits.MAX_NESTING or total_count > limits.MAX_OPERATIONS:
        return inline(arguments)  # locates the error
    context.max_depth, context.operation_count = max(context.max_depth, depth), operation_count
    context.warnings += template.warnings
    scalars = (scalar for argument in arguments for scalar in argument.scalars)
    replacements = {
        placeholder: scalar for placeholder, scalar in zip(template.parameters, scalars, strict=True) if placeholder
    }
    copies = instantiate_template(context.builder, template.body, replacements)
    return [Operand(result.type, list(map(copies.get, result.scalars, result.scalars))) for result in template.results]


def _is_variable(scalar: object) -> bool:
    """Returns whether a template has a placeholder for the argument `scalar`, as opposed to depending on its value."""
    return type(scalar) is Value and scalar.op is not Op.CONSTANT and scalar.op not in _INSPECTED_OPS


def _create_key(context: LoweringContext, function: Signature, arguments: list[Operand]) -> Hashable:
    return (
        function,
        bool(context.loops),
        context.builder.is_in_opaque_loop,
        *[argument.type for argument in arguments],
        *[None if _is_variable(scalar) else scalar for argument in arguments for scalar in argument.scalars],
    )


def _lower_template(context: LoweringContext, arguments: list[Operand], inline: Inliner) -> CallTemplate:
    parameters: list[Value | None] = []
    operands = []
    for argument in arguments:
        placeholders = [Value(Op.INPUT, scalar.type) if _is_variable(scalar) else None for scalar in argument.scalars]
        parameters += placeholders
        pairs = zip(placeholders, argument.scalars, strict=True)
        operands.append(Operand(argument.type, [placeholder or scalar for placeholder, scalar in pairs]))
    builder, body, first_warning = context.builder, list[ir.Statement](), len(context.warnings)
    state = builder.span, builder.statement_count, context.operation_count, context.max_depth
    builder.span, builder.statement_count, context.operation_count, context.max_depth = None, 0, 0, context.depth
    with builder.enter_detached_block(body):
        results = inline(operands)
    depth, warnings = context.max_depth - context.depth, list(dict.fromkeys(context.warnings[first_warning:]))
    template = CallTemplate(
        parameters, body, results, warnings, depth, context.operation_count, builder.statement_count
    )
    builder.span, builder.statement_count, context.operation_count, context.max_depth = state
    return template
