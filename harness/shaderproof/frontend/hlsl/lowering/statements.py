"""Lowers statements. An error aborts only the innermost statement, so one compilation reports many errors."""

from __future__ import annotations

from functools import partial, reduce

from shaderproof import ir
from shaderproof.diagnostics import ShaderproofError
from shaderproof.frontend.hlsl import limits, syntax, types
from shaderproof.frontend.hlsl.lowering.calls import has_output_parameters
from shaderproof.frontend.hlsl.lowering.context import Handlers, JumpTargets, LoweringContext
from shaderproof.frontend.hlsl.lowering.conversions import ZERO
from shaderproof.frontend.hlsl.lowering.declarations import lower_declaration_statement
from shaderproof.frontend.hlsl.lowering.storage import LValue, get_int_constant
from shaderproof.frontend.hlsl.tokens import create_error, create_note
from shaderproof.ir import Op

_TRUE = ir.make_constant(ir.Type.BOOL, True)
_MAX_NESTED_BRANCHES = 4  # a longer chain of `else if` is flattened, to bound the nesting depth


def _lower_in_new_scope(context: LoweringContext, *statements: syntax.Statement | None) -> None:
    scopes = context.frame.scopes
    scopes.append({})
    for statement in statements:
        if statement:
            context.lower_statement(statement)
    scopes.pop()


def _spill_used_variables(context: LoweringContext, uses: list[syntax.VariableUse]) -> None:
    """Spills the variables in `uses` that a statement may modify or index dynamically."""
    for use in dict.fromkeys(uses):
        local, callee = context.find_local(use.name), use.callee
        if local and isinstance(local.binding, LValue) and (storage := local.binding.storage).variables is None:
            if callee == syntax.INDEXED:
                if not isinstance(storage.type, types.Numeric) and not storage.is_constant:
                    context.spill_storage(storage)
            elif not storage.is_const and (callee is None or has_output_parameters(context, callee)):
                context.spill_storage(storage)


def _lower_condition(context: LoweringContext, node: syntax.Expression) -> ir.Value:
    """Lowers the branch condition `node` and returns its BOOL value.

    After an error the result is a non-constant value, so that both branches are still type-checked.
    """
    context.set_source_location(node.token)
    depth, frame_count = context.depth, len(context.frames)
    try:
        context.instrumenter.record_branch(
            node, [condition_value := context.lower_scalar(node, types.BOOL, "a condition")]
        )
        return condition_value
    except ShaderproofError as exception:
        context.recover_from_error(exception, depth, frame_count)
        return context.builder.read_uniform(ir.Uniform("", ir.Type.BOOL))


def _lower_if_statement(context: LoweringContext, node: syntax.IfStatement) -> None:
    _spill_used_variables(context, node.uses)
    divergence = context.instrumenter.capture_divergence(node.is_dynamic)
    if len(node.branches) <= _MAX_NESTED_BRANCHES:
        _lower_nested_branches(context, node, 0, divergence)
    else:
        _lower_flattened_branches(context, node, divergence)
    context.instrumenter.record_divergence(divergence)  # some lanes may have returned


def _lower_branch(context: LoweringContext, statement: syntax.Statement | None, divergence: ir.Value | None) -> None:
    context.instrumenter.record_divergence(divergence)
    if statement:
        _lower_in_new_scope(context, statement)


def _lower_nested_branches(
    context: LoweringContext, node: syntax.IfStatement, index: int, divergence: ir.Value | None
) -> None:
    """Lowers the branches of `node` from `index` on, each inside the `else` of the previous one."""
    if index == len(node.branches):
        _lower_branch(context, node.else_branch, divergence)
        return
    condition, then = node.branches[index]
    with context.enter_divergent_region(condition_value := _lower_condition(context, condition)):
        context.builder.build_if(
            condition_value,
            partial(_lower_branch, context, then, divergence),
            partial(_lower_nested_branches, context, node, index + 1, divergence),
        )


def _lower_flattened_branches(context: LoweringContext, node: syntax.IfStatement, divergence: ir.Value | None) -> None:
    def lower_branch_and_exit(statement: syntax.Statement) -> None:
        _lower_branch(context, statement, divergence)
        context.builder.exit_region(chain)

    with context.enter_divergent_region(), context.builder.enter_region() as chain:
        for condition, then in node.branches:
            context.builder.build_if(_lower_condition(context, condition), partial(lower_branch_and_exit, then))
        _lower_branch(context, node.else_branch, divergence)


def _lower_loop(context: LoweringContext, node: syntax.Loop) -> None:
    if type(node.initializer) is syntax.DeclarationStatement:
        lower_declaration_statement(context, node.initializer, in_loop_header=True)
    elif node.initializer:
        context.lower_statement(node.initializer)
    context.set_source_location(node.token)
    builder, remaining_iterations = context.builder, None
    if (
        node.max_iterations
        and (max_iterations := context.evaluate_constant(node.max_iterations, "the count of [unroll]")) > 0
    ):
        builder.store_variable(
            remaining_iterations := ir.Variable("remaining iterations", ir.Type.INT), get_int_constant(max_iterations)
        )
    _spill_used_variables(context, node.uses)
    with context.enter_divergent_region():
        context.loops.append(node)
        if node in context.fixpoint.unrolled:
            _unroll_loop(context, node, remaining_iterations)
        else:
            divergence = context.instrumenter.capture_divergence(node.is_dynamic)
            with builder.enter_loop() as break_region:
                # A loop without an attribute is dynamic only if its own condition diverges.
                _lower_iteration(
                    context,
                    node,
                    break_region,
                    remaining_iterations,
                    divergence or context.instrumenter.capture_divergence(node.is_dynamic is None),
                )
        context.loops.pop()


def _unroll_loop(context: LoweringContext, node: syntax.Loop, remaining: ir.Variable | None) -> None:
    with context.builder.enter_region() as break_region:
        for _ in range(limits.MAX_UNROLLED_ITERATIONS + 2):
            if context.errors or not context.builder.reachable:
                return
            _lower_iteration(context, node, break_region, remaining)
    message = "this loop selects a texture or an offset, so it must be unrolled, but it is not known to end within"
    context.report_error(create_error(node.token, f"{message} {limits.MAX_UNROLLED_ITERATIONS} iterations"))


def _lower_iteration(
    context: LoweringContext,
    node: syntax.Loop,
    break_region: ir.ControlRegion,
    remaining: ir.Variable | None,
    divergence: ir.Value | None = None,
) -> None:
    builder, jump_targets = context.builder, context.frame.jump_targets

    def emit_loop_test(condition: ir.Value) -> None:
        builder.build_if(builder.build_op(Op.NOT, condition), lambda: builder.exit_region(break_region))

    if node.condition and node.is_pretest:
        emit_loop_test(_lower_condition(context, node.condition))
    if not builder.reachable and node in context.fixpoint.unrolled:
        return
    context.instrumenter.record_divergence(divergence)
    with builder.enter_region() as iteration:
        jump_targets.append(JumpTargets(break_region, iteration))
        _lower_in_new_scope(context, node.body)
        jump_targets.pop()
    if node.step:
        context.lower_statement(syntax.ExpressionStatement(node.step.token, node.step))
    if node.condition and not node.is_pretest:
        emit_loop_test(_lower_condition(context, node.condition))
    if remaining:
        builder.store_variable(
            remaining, count := builder.build_op(Op.SUB, builder.load_variable(remaining), get_int_constant(1))
        )
        emit_loop_test(builder.build_convert(count, ir.Type.BOOL))


def _lower_switch_statement(context: LoweringContext, node: syntax.Switch) -> None:
    builder, frame = context.builder, context.frame
    selector = context.lower_scalar(node.selector, types.INT, "the value of a switch")
    labels: dict[int | None, syntax.SwitchCase] = {}
    for case in node.cases:
        label = context.evaluate_constant(case.label, "the value of a case") if case.label else None
        if (first := labels.setdefault(label, case)) is not case:
            raise create_error(
                case.token, "the switch already has this case", create_note(first.token, "the first one is here")
            )
    matches = {
        case: builder.build_op(Op.EQ, selector, get_int_constant(label))
        for label, case in labels.items()
        if label is not None
    }
    no_match = builder.build_op(Op.NOT, reduce(partial(builder.build_op, Op.OR), matches.values(), ZERO[ir.Type.BOOL]))
    for case in node.cases:
        context.instrumenter.record_branch(case, [matches.get(case, no_match)])
    _spill_used_variables(context, node.uses)
    with context.enter_divergent_region(), builder.enter_region() as break_region:
        frame.jump_targets.append(JumpTargets(break_region, None))
        frame.scopes.append({})
        entered = ZERO[ir.Type.BOOL]  # true if an earlier case falls through to the current case
        for case in node.cases:
            entered = builder.build_op(Op.OR, entered, matches.get(case, no_match))
            builder.build_if(entered, partial(_lower_case, context, case))
            if case.statements and (type(last := case.statements[-1]) is syntax.Return or last.token.text == "break"):
                entered = ZERO[ir.Type.BOOL]
        frame.scopes.pop()
        frame.jump_targets.pop()


def _lower_case(context: LoweringContext, case: syntax.SwitchCase) -> None:
    """Lowers the statements of `case`, then spills the variables of the scope that all cases of the switch share."""
    scope = context.frame.scopes[-1]
    context.charge_budget(len(scope), case.token)
    for statement in case.statements:
        context.lower_statement(statement)
    for storage in (local.binding.storage for local in scope.values() if isinstance(local.binding, LValue)):
        if not (storage.is_const and storage.is_constant):
            context.spill_storage(storage)


def _lower_jump_statement(context: LoweringContext, node: syntax.Jump) -> None:
    keyword = node.token.text
    if keyword == "discard":
        context.builder.build_discard(_TRUE)
        return
    regions = [
        targets.break_region if keyword == "break" else targets.continue_region
        for targets in context.frame.jump_targets
    ]
    if not (region := next(filter(None, reversed(regions)), None)):
        raise create_error(node.token, f"'{keyword}' must be inside a loop{' or a switch' * (keyword == 'break')}")
    context.builder.exit_region(region)


def _lower_return_statement(context: LoweringContext, node: syntax.Return) -> None:
    frame = context.frame
    assert frame.result
    if node.value:
        value = context.lower_rvalue(node.value)
        if frame.result.type is types.VOID and value.type is not types.VOID:
            raise create_error(node.token, f"'{frame.declaration.name}' is void, so it cannot return a value")
        context.instrumenter.record_value(node, context.lower_store(frame.result.lvalue, value, node.value.token))
    elif frame.result.type is not types.VOID:
        raise create_error(node.token, f"'{frame.declaration.name}' must return a value")
    if frame.region:
        context.builder.exit_region(frame.region)


HANDLERS: Handlers = {
    syntax.Block: lambda context, node: _lower_in_new_scope(context, *node.statements),
    syntax.ExpressionStatement: lambda context, node: context.lower_node(node.expression),
    syntax.DeclarationStatement: lower_declaration_statement,
    syntax.IfStatement: _lower_if_statement,
    syntax.Loop: _lower_loop,
    syntax.Switch: _lower_switch_statement,
    syntax.Jump: _lower_jump_statement,
    syntax.Return: _lower_return_statement,
}
