"""Lowers a function to a shader module: a pipeline stage, or a wrapper with one slot per parameter scalar."""

from __future__ import annotations

from collections.abc import Callable, Set
from copy import copy
from functools import partial

from msgspec.structs import replace

from shaderproof import ir
from shaderproof.diagnostics import Diagnostic, ShaderproofError, UnsupportedError
from shaderproof.frontend.hlsl import limits, syntax
from shaderproof.frontend.hlsl.declaration_keys import DeclarationKeys
from shaderproof.frontend.hlsl.lowering import calls, expressions, kernels, overloads, patches, semantics, statements
from shaderproof.frontend.hlsl.lowering.context import FixpointState, LoweringContext
from shaderproof.frontend.hlsl.lowering.conversions import Operand, Resource, convert_operand, create_zero_operand
from shaderproof.frontend.hlsl.lowering.declarations import (
    Signature,
    get_global_lvalue,
    lower_initializer,
    resolve_signature,
)
from shaderproof.frontend.hlsl.lowering.storage import UniformStorage, get_layout
from shaderproof.frontend.hlsl.options import Instrumentation, Options
from shaderproof.frontend.hlsl.symbols import SymbolTable
from shaderproof.frontend.hlsl.tokens import Token, create_error, create_unsupported_error
from shaderproof.frontend.hlsl.types import Array, Field, Object, ObjectKind, Type
from shaderproof.ir import Op, ShaderStage

HANDLERS = expressions.HANDLERS | calls.HANDLERS | statements.HANDLERS
_TOPOLOGIES = {
    "PointStream": ir.Topology.POINTS,
    "LineStream": ir.Topology.LINES,
    "TriangleStream": ir.Topology.TRIANGLES,
}
_PRIMITIVES = {"point": 1, "line": 2, "triangle": 3, "lineadj": 4, "triangleadj": 6}
_MAX_VERTICES, _MAX_INSTANCES = 1024, 32  # Direct3D's limits


def _lower_by_type(context: LoweringContext, node: syntax.Node) -> object:
    return HANDLERS[type(node)](context, node)


def run_to_fixpoint[T](
    symbols: SymbolTable, action: Callable[[LoweringContext], T], options: Options = Options()
) -> tuple[T, list[Diagnostic]]:
    """Calls `action` with a new `LoweringContext` until the `FixpointState` is stable.

    Returns the last result of `action` and the warnings, or raises one exception with all errors of the last pass.
    """
    fixpoint, handlers = FixpointState(), HANDLERS
    if substitute := options.substitute:
        handlers = dict.fromkeys(HANDLERS, partial(substitute.lower_node, lower=_lower_by_type))
        symbols = copy(symbols)
        symbols.resolved = {}  # a substitution may change an array length, so the shared cache is not used
    while True:
        context, fact_count = LoweringContext(symbols, handlers, fixpoint, options), len(fixpoint)
        try:
            try:
                for variable in sorted(fixpoint.hoisted | fixpoint.written, key=symbols.order.__getitem__):
                    get_global_lvalue(context, variable)
                result = action(context)
            except ShaderproofError as exception:
                context.recover_from_error(exception, 0, 0)
        except limits.LimitError as exception:
            error_type = ShaderproofError if context.errors else type(exception)
            raise error_type(*context.errors, *exception.diagnostics) from None
        fixpoint.operation_count = context.operation_count
        if len(fixpoint) > fact_count:
            continue
        if context.errors:
            raise (UnsupportedError if context.is_unsupported else ShaderproofError)(*context.errors)
        return result, list(dict.fromkeys(context.warnings))


def lower_stage(
    symbols: SymbolTable,
    function: syntax.FunctionDeclaration,
    stage: ShaderStage,
    options: Options,
    keys: DeclarationKeys | None,
) -> tuple[ir.ShaderModule, list[Diagnostic]]:
    """Returns the IR of the entry point `function`, and its warnings. With `keys`, templates are shared."""

    def lower_entry_point(context: LoweringContext) -> Callable[[], ir.ShaderModule]:
        context.declaration_keys = keys
        entry = overloads.find_definition(context, resolve_signature(context, function), function.token)
        context.set_source_location(function.token)
        charge_parameters(context, entry)
        has_early_tests = stage is ShaderStage.FRAGMENT and "earlydepthstencil" in entry.declaration.attributes
        finish = partial(ir.finish_shader, context.builder, stage, has_early_tests=has_early_tests)
        match stage:
            case ShaderStage.COMPUTE:
                return partial(finish, workgroup_size=kernels.lower_kernel(context, entry))
            case ShaderStage.HULL:
                return partial(finish, tessellator=patches.lower_hull_shader(context, entry))
            case ShaderStage.GEOMETRY:
                return partial(finish, _lower_geometry_shader(context, entry, stage))
            case ShaderStage.DOMAIN:
                patches.lower_domain_shader(context, entry)
            case _:
                _lower_vertex_or_fragment_shader(context, entry, stage)
        return finish

    finish_shader, warnings = run_to_fixpoint(symbols, lower_entry_point, options)
    shader = finish_shader()
    kernels.check_workgroup_features(shader)
    has_tracepoints = options.instrumentation & ~Instrumentation.UNINITIALIZED_VALUES
    if not ir.STAGES[stage].has_quads and not has_tracepoints:  # tracepoints keep dead code live
        _reject_fragment_operations(shader)
    return shader, warnings


def charge_parameters(context: LoweringContext, entry: Signature) -> None:
    context.charge_budget(
        entry.return_type.size + sum(parameter.type.size for parameter in entry.parameters), entry.declaration.token
    )


def _load_entry_argument(context: LoweringContext, parameter: Field, stage: ShaderStage, instance: int = 0) -> Operand:
    type_ = parameter.type
    if parameter.is_uniform:
        return UniformStorage(parameter.name, type_).lvalue.emit_load(context.builder)
    if "out" in parameter.modifiers:
        return create_zero_operand(type_)
    if ir.STAGES[stage].input_vertex_count and isinstance(type_, Array):
        variables = semantics.list_interface_variables(replace(parameter, type=type_.element))
        vertices = (
            semantics.load_inputs(context.builder, stage, variables, vertex=vertex) for vertex in range(type_.length)
        )
        return Operand(type_, [scalar for vertex in vertices for scalar in vertex])
    return Operand(
        type_,
        semantics.load_inputs(context.builder, stage, semantics.list_interface_variables(parameter), instance=instance),
    )


def _lower_vertex_or_fragment_shader(context: LoweringContext, entry: Signature, stage: ShaderStage) -> None:
    arguments = [_load_entry_argument(context, parameter, stage) for parameter in entry.parameters]
    variables, values = calls.inline_entry_point(context, entry, arguments)
    context.builder.emit_outputs(semantics.collect_outputs(context.builder, stage, variables, values))


def _lower_geometry_shader(context: LoweringContext, entry: Signature, stage: ShaderStage) -> ir.OutputStream:
    """Lowers `entry` as a geometry shader, and returns the topology and vertex limit of its output stream.

    As on Direct3D, a point or line input receives a triangle's first vertices.
    """
    builder, token = context.builder, entry.declaration.token
    streams = [
        parameter
        for parameter in entry.parameters
        if isinstance(parameter.type, Object) and parameter.type.kind is ObjectKind.STREAM
    ]
    if len(streams) > 1:
        raise create_unsupported_error(token, "geometry shaders with several streams")
    stream = streams[0].type if streams else None
    if not isinstance(stream, Object) or not (element := stream.element):
        raise create_error(token, "a geometry shader requires a stream, such as 'inout TriangleStream<v2f> stream'")
    _check_primitive(entry)
    variables = semantics.list_interface_variables(replace(streams[0], type=element))

    def append_vertex(value: Operand, call_token: Token) -> None:
        scalars = convert_operand(builder, value, element, call_token).scalars
        builder.emit_outputs(semantics.collect_outputs(builder, stage, variables, scalars))

    context.append_vertex = append_vertex
    max_vertex_count = _evaluate_attribute(context, entry, "maxvertexcount", _MAX_VERTICES)
    if max_vertex_count is None:
        raise create_error(token, "a geometry shader requires the attribute [maxvertexcount(N)]")
    instance_count = _evaluate_attribute(context, entry, "instance", _MAX_INSTANCES) or 1
    for instance in range(instance_count):
        if instance:
            builder.end_primitive()
            charge_parameters(context, entry)
        calls.inline_function(
            context,
            entry,
            [_load_entry_argument(context, parameter, stage, instance) for parameter in entry.parameters],
        )
    return ir.OutputStream(_TOPOLOGIES[stream.name], max_vertex_count * instance_count)


def _check_primitive(entry: Signature) -> None:
    for parameter in entry.parameters:
        if isinstance(parameter.type, Array) and not parameter.is_uniform:
            primitive = next((primitive for primitive in _PRIMITIVES if primitive in parameter.modifiers), "triangle")
            if primitive.endswith("adj"):
                raise UnsupportedError(
                    Diagnostic(f"primitives with adjacency ({primitive}) are not supported", parameter.span)
                )
            if parameter.type.length != _PRIMITIVES[primitive]:
                expected, actual = _PRIMITIVES[primitive], parameter.type.length
                message = f"the input of a {primitive} must be an array of {expected}, not {actual}"
                raise ShaderproofError(Diagnostic(message, parameter.span))


def _evaluate_attribute(context: LoweringContext, entry: Signature, name: str, maximum: int) -> int | None:
    if not (arguments := entry.declaration.attributes.get(name)):
        return None
    with context.enter_declaration(entry.declaration):
        value = context.evaluate_constant(arguments[0], name)
    if not 1 <= value <= maximum:
        raise create_error(arguments[0].token, f"{name} must be from 1 to {maximum}")
    return value


def _reject_fragment_operations(shader: ir.ShaderModule) -> None:
    """Raises an error if `shader` discards or uses derivatives, which only a fragment shader may do.

    As in FXC, operations that were removed as dead code are allowed.
    """
    errors = {}
    for statement in ir.walk_statements(shader.body):
        if type(statement) is ir.Discard:
            errors[statement.span] = f"a {shader.stage} shader cannot discard"
        elif type(statement) is ir.Value and ir.uses_derivatives(statement):
            is_sample = statement.op is Op.SAMPLE
            cause = "cannot select a mip level; use tex2Dlod or SampleLevel" if is_sample else "has no derivatives"
            errors[statement.span] = f"a {shader.stage} shader {cause}"
    if errors:
        raise ShaderproofError(*(Diagnostic(message, span) for span, message in errors.items()))


def lower_function(symbols: SymbolTable, function: Signature, options: Options, defaulted: Set[str]) -> ir.ShaderModule:
    def lower_wrapper(context: LoweringContext) -> ir.Builder:
        builder, entry = context.builder, overloads.find_definition(context, function, function.declaration.token)
        context.set_source_location(entry.declaration.token)
        values = []
        for parameter, declaration in zip(entry.parameters, function.declaration.parameters, strict=True):
            if parameter.name in defaulted:
                with context.enter_declaration(function.declaration):
                    values.append(lower_initializer(context, declaration))
            else:
                values.append(
                    create_zero_operand(parameter.type)
                    if "out" in parameter.modifiers
                    else _load_input_slots(builder, parameter)
                )
        result, parameters = calls.inline_function(context, entry, values)
        outputs = dict(zip(_list_slots("return", result.type), result.scalars, strict=True))
        for parameter, lvalue in zip(entry.parameters, parameters, strict=True):
            if "in" not in parameter.modifiers:
                outputs |= zip(_list_slots(parameter.name, lvalue.type), lvalue.emit_load(builder).scalars, strict=True)
        builder.emit_outputs({slot: value for slot, value in outputs.items() if type(value) is ir.Value})
        return builder

    return _UnchangedOutputRemover().rewrite_shader(
        ir.finish_shader(run_to_fixpoint(symbols, lower_wrapper, options)[0], ShaderStage.FRAGMENT)
    )


def _list_slots(name: str, type_: Type) -> list[ir.Slot]:
    partitions, cells = get_layout(type_)
    return [
        ir.Slot(
            name + partitions[partition].path, index * partitions[partition].type.size + partitions[partition].component
        )
        for partition, index in cells
    ]


def _load_input_slots(builder: ir.Builder, parameter: Field) -> Operand:
    pairs = zip(_list_slots(parameter.name, parameter.type), parameter.type.leaves, strict=True)
    scalars = [
        Resource(slot.semantic, leaf) if isinstance(leaf, Object) else builder.read_input(ir.Input(slot), leaf.ir_type)
        for slot, leaf in pairs
    ]
    return Operand(parameter.type, scalars)


class _UnchangedOutputRemover(ir.Rewriter):
    def rewrite_outputs(self, outputs: dict[ir.Slot, ir.Value]) -> dict[ir.Slot, ir.Value]:
        return {slot: value for slot, value in outputs.items() if value.op is not Op.INPUT or value.data.slot != slot}
