"""Lowers calls. User functions are inlined, with copy-in, copy-out argument passing."""

from __future__ import annotations

from shaderproof.frontend.hlsl import syntax, types
from shaderproof.frontend.hlsl.lowering import buffers, objects, overloads, semantics
from shaderproof.frontend.hlsl.lowering.context import CallFrame, Handlers, LocalSymbol, LoweringContext
from shaderproof.frontend.hlsl.lowering.conversions import Operand, convert_operand, create_zero_operand
from shaderproof.frontend.hlsl.lowering.declarations import (
    Signature,
    construct_value,
    create_undeclared_error,
    find_named_type,
    lower_initializer,
)
from shaderproof.frontend.hlsl.lowering.expressions import apply_cast
from shaderproof.frontend.hlsl.lowering.intrinsics import (
    INTRINSIC_SPECS,
    INTRINSICS,
    UNSUPPORTED_INTRINSICS,
    CallResults,
)
from shaderproof.frontend.hlsl.lowering.storage import LValue, Storage
from shaderproof.frontend.hlsl.lowering.templates import inline_call
from shaderproof.frontend.hlsl.parser.statements import parse_body
from shaderproof.frontend.hlsl.tokens import Token, create_error, create_note, create_unsupported_error, create_warning
from shaderproof.frontend.hlsl.types import Field, Struct
from shaderproof.ir import Value

_BUILT_IN = INTRINSICS | objects.TEXTURE_INTRINSICS | buffers.BARRIER_INTRINSICS


def has_output_parameters(context: LoweringContext, name: str) -> bool:
    """Returns whether a call to the function `name` may modify an argument."""
    if name in buffers.ATOMIC_OPS or (name in INTRINSIC_SPECS and "o" in INTRINSIC_SPECS[name].parameters):
        return True
    functions = _find_visible_overloads(context, name)
    return any(
        not parameter.modifiers.isdisjoint(("out", "inout"))
        for function in functions
        for parameter in function.parameters
    )


def _find_this(context: LoweringContext) -> LValue | None:
    this = context.frame.scopes[0].get("this")
    return this.binding if this and isinstance(this.binding, LValue) else None


def _find_visible_overloads(context: LoweringContext, name: str) -> list[syntax.FunctionDeclaration]:
    if (this := _find_this(context)) and (methods := _find_methods(context, this.type, name)):
        return methods
    for qualified_name in context.list_qualified_names(name):
        if functions := [
            function for function in context.symbols.functions.get(qualified_name, ()) if context.is_visible(function)
        ]:
            return context.sort_by_origin(functions) if len(functions) > 1 else functions
    return []


def _find_methods(context: LoweringContext, owner: types.Type, name: str) -> list[syntax.FunctionDeclaration]:
    inheritance_chain = owner.inheritance_chain if isinstance(owner, Struct) else ()
    return next(
        filter(None, (context.symbols.functions.get(f"{struct.name}::{name}") for struct in inheritance_chain)), []
    )


class _Arguments:
    """The values and lvalues of a call's arguments, evaluated left to right. Output parameters store to `lvalues`."""

    def __init__(self, context: LoweringContext, nodes: list[syntax.Expression]) -> None:
        self.context, self.nodes = context, nodes
        self.lvalues: list[Operand | LValue] = []
        self.values: list[Operand] = []
        for node in nodes:
            inner = node.operand if type(node) is syntax.Cast else node
            self.lvalues.append(lvalue := context.lower_node(inner))
            value = context.load_operand(lvalue, node.token)
            self.values.append(apply_cast(context, node, value) if type(node) is syntax.Cast else value)

    @property
    def types(self) -> list[types.Type]:
        return [value.type for value in self.values]

    def store_output_argument(self, index: int, value: Operand) -> None:
        token = self.nodes[index].token
        if not isinstance(self.lvalues[index], LValue):
            raise create_error(token, "the argument for an output must be a variable")
        value = convert_operand(self.context.builder, value, self.values[index].type, token)
        self.context.instrumenter.record_value(
            self.nodes[index], self.context.lower_store(self.lvalues[index], value, token)
        )

    def complete_call(self, results: CallResults) -> Operand:
        for index, value in enumerate(results[1:], len(self.nodes) + 1 - len(results)):
            self.store_output_argument(index, value)
        return results[0]


def _lower_call(context: LoweringContext, node: syntax.Call) -> Operand:
    token, functions, built_in = node.token, _find_visible_overloads(context, node.name), _BUILT_IN.get(node.name)
    if not functions and node.name in buffers.ATOMIC_OPS:
        arguments = _Arguments(context, node.arguments)
        context.set_source_location(token)
        return arguments.complete_call(buffers.lower_atomic(context, token, arguments.lvalues, arguments.values))
    if not functions and not built_in:
        return _lower_typedef_constructor(context, node)
    arguments = _Arguments(context, node.arguments)
    context.set_source_location(token)
    available = [function for function in functions if context.symbols.is_available(function, token)]
    candidates = overloads.rank_overloads(context, available, arguments.types) if available else []
    if built_in and candidates:  # a user overload without truncation is preferred, and may call the intrinsic
        context.impure_access_count += any(_is_on_call_stack(context, callee) for _, callee in candidates)
        viable = (candidate for candidate in candidates if candidate[0] < overloads.TRUNCATION)
        candidates = [candidate for candidate in viable if not _is_on_call_stack(context, candidate[1])]
    if candidates:
        return _lower_user_call(
            context,
            token,
            overloads.resolve_overload(token, candidates, arguments.types),
            arguments,
            _find_this(context),
        )
    if not built_in:
        if viable_in_other_versions := overloads.rank_overloads(context, functions, arguments.types):
            context.symbols.check_available([callee.declaration for _, callee in viable_in_other_versions], token)
        raise overloads.create_no_match_error(context, token, available or functions, arguments.types)
    result = arguments.complete_call(built_in(context, token, arguments.values))
    return (
        context.instrumenter.instrument_result(node.name, token, result, arguments.values)
        if node.name in INTRINSICS
        else result
    )


def _lower_typedef_constructor(context: LoweringContext, node: syntax.Call) -> Operand:
    """Lowers the call `node` as the constructor of a numeric typedef, and returns the constructed value.

    Raises an error if `node.name` is not a numeric type.
    """
    token, name = node.token, node.name
    if isinstance(type_ := find_named_type(context, name, token), types.Numeric):
        return construct_value(context, list(map(context.lower_rvalue, node.arguments)), type_, token)
    if name in UNSUPPORTED_INTRINSICS:
        raise create_unsupported_error(token, f"{UNSUPPORTED_INTRINSICS[name]} ({name})")
    raise create_undeclared_error(
        context, token, name, "function", [*context.symbols.functions, *_BUILT_IN, *buffers.ATOMIC_OPS, *types.BUILT_IN]
    )


def _is_on_call_stack(context: LoweringContext, function: Signature) -> bool:
    return any(frame.declaration is function.declaration for frame in context.frames)


def _lower_method_call(context: LoweringContext, node: syntax.MethodCall) -> Operand:
    token, owner = node.token, context.lower_node(node.owner)
    arguments = _Arguments(context, node.arguments)
    context.set_source_location(token)
    if not (methods := _find_methods(context, owner.type, token.text)):
        is_buffer = isinstance(owner.type, types.Object) and owner.type.kind is types.ObjectKind.BUFFER
        lower_method = buffers.lower_method if is_buffer else objects.lower_object_method
        return arguments.complete_call(
            lower_method(context, token, context.load_operand(owner, token), arguments.values)
        )
    if not (candidates := overloads.rank_overloads(context, methods, arguments.types)):
        raise overloads.create_no_match_error(context, token, methods, arguments.types)
    return _lower_user_call(
        context, token, overloads.resolve_overload(token, candidates, arguments.types), arguments, owner
    )


def _lower_user_call(
    context: LoweringContext, token: Token, callee: Signature, arguments: _Arguments, owner: Operand | LValue | None
) -> Operand:
    context.charge_budget(callee.return_type.size, token)
    if not context.builder.reachable:
        return create_zero_operand(callee.return_type)
    function = overloads.find_definition(context, callee, token)
    if _is_on_call_stack(context, function):
        definition_note = create_note(function.declaration.token, "it is defined here")
        raise create_error(token, f"'{function.name}' is recursive, which HLSL forbids", definition_note)
    values = []
    for index, parameter in enumerate(function.parameters):
        if index < len(arguments.values):
            values.append(_convert_argument(context, arguments.values[index], parameter, arguments.nodes[index].token))
        else:
            with context.enter_declaration(callee.declaration):
                values.append(lower_initializer(context, callee.declaration.parameters[index]))
    is_method = context.symbols.is_member(function.declaration) and "static" not in callee.declaration.modifiers
    this = (
        Storage("this", context.load_operand(owner, token), context.divergence_depth) if owner and is_method else None
    )
    output_indices = [index for index, parameter in enumerate(function.parameters) if "in" not in parameter.modifiers]

    def inline_body(operands: list[Operand]) -> list[Operand]:
        result, parameters = inline_function(context, function, operands, this)
        return [result, *[parameters[index].emit_load(context.builder) for index in output_indices]]

    result, *outputs = inline_body(values) if this else inline_call(context, function, values, inline_body)
    for index, output in zip(output_indices, outputs, strict=True):
        if index < len(arguments.values):
            arguments.store_output_argument(index, output)
    if this and isinstance(owner, LValue) and not owner.storage.is_const:
        updated_this = this.lvalue.emit_load(context.builder)
        # An unchanged `this` is not stored, so that a read-only uniform remains a uniform.
        if updated_this.scalars != owner.emit_load(context.builder).scalars:
            context.lower_store(owner, updated_this, token)
    return result


def _convert_argument(context: LoweringContext, value: Operand, parameter: Field, token: Token) -> Operand:
    parameter_type = parameter.type
    if isinstance(parameter_type, Struct) and parameter_type.is_interface:
        return value  # inlining lets each call keep the concrete struct type
    if "out" in parameter.modifiers and value.type.size != parameter_type.size:
        return create_zero_operand(parameter_type)
    return context.load_operand(convert_operand(context.builder, value, parameter_type, token), token)


def inline_function(
    context: LoweringContext, function: Signature, values: list[Operand], this: Storage | None = None
) -> tuple[Operand, list[LValue]]:
    """Inlines the body of `function` with the arguments `values`. Returns the result and the parameters' lvalues."""
    declaration, builder, span = function.declaration, context.builder, context.builder.span
    body = parse_body(declaration, context.symbols.types, context.depth)
    with context.enter_declaration(declaration) as frame:
        if this:
            _bind_fields(context, frame, this)
        frame.scopes.append({})
        parameters = []
        context.instrumenter.record_execution(declaration)
        for variable, parameter, value in zip(declaration.parameters, function.parameters, values, strict=True):
            if "out" in parameter.modifiers:
                value = context.instrumenter.instrument_uninitialized_value(variable, value)
            else:
                context.instrumenter.record_value(variable, value)
            storage = Storage(variable.name, value, context.divergence_depth, is_const="const" in variable.modifiers)
            parameters.append(storage.lvalue)
            frame.scopes[-1][variable.name] = LocalSymbol(parameters[-1], variable.token, may_be_redeclared=True)
        frame.result = Storage(
            "return",
            context.instrumenter.instrument_uninitialized_value(declaration, create_zero_operand(function.return_type)),
            context.divergence_depth,
        )
        if body.has_early_return:
            pairs = zip(parameters, function.parameters, strict=True)
            for storage in (
                frame.result,
                *(lvalue.storage for lvalue, parameter in pairs if "in" not in parameter.modifiers),
            ):
                context.spill_storage(storage)
            with context.enter_divergent_region(), builder.enter_region() as frame.region:
                _lower_body(context, function, body)
        else:
            _lower_body(context, function, body)
    builder.span = span
    return frame.result.lvalue.emit_load(builder), parameters


def inline_entry_point(
    context: LoweringContext, entry: Signature, arguments: list[Operand]
) -> tuple[list[semantics.InterfaceVariable], list[Value]]:
    """Inlines `entry` with `arguments`, and returns the variables and the values of its outputs."""
    result, parameters = inline_function(context, entry, arguments)
    semantic = entry.declaration.semantic.text if entry.declaration.semantic else None
    returned = Field(f"{entry.name}()", entry.return_type, semantic, entry.declaration.modifiers, entry.span)
    variables, values = semantics.list_interface_variables(returned), result.scalars
    for parameter, lvalue in zip(entry.parameters, parameters, strict=True):
        if "in" not in parameter.modifiers and not parameter.is_uniform:
            variables += semantics.list_interface_variables(parameter)
            values += lvalue.emit_load(context.builder).scalars
    return variables, values


def _bind_fields(context: LoweringContext, frame: CallFrame, this: Storage) -> None:
    assert isinstance(this.type, Struct)
    context.operation_count += len(this.type.fields)
    context.spill_storage(this)  # the body may call a method that modifies `this`
    lvalues = {name: this.lvalue.select_subobject(*member) for name, member in this.type.members.items()} | {
        "this": this.lvalue
    }
    frame.scopes[-1].update((name, LocalSymbol(lvalue, frame.declaration.token)) for name, lvalue in lvalues.items())


def _lower_body(context: LoweringContext, function: Signature, body: syntax.Body) -> None:
    is_called = context.builder.reachable
    for statement in body.statements:
        context.lower_statement(statement)
    if function.return_type is types.VOID or not is_called:
        return
    token = function.declaration.token
    if not body.return_count:
        context.report_error(create_error(token, f"'{function.name}' must return a value"))
    elif context.builder.reachable and not isinstance(body.statements[-1], syntax.Return | syntax.Loop | syntax.Switch):
        context.warnings.append(create_warning(token, f"not every path through '{function.name}' returns a value"))


HANDLERS: Handlers = {syntax.Call: _lower_call, syntax.MethodCall: _lower_method_call}
