"""Semantic analysis of declarations: types, function signatures, and local and global variables."""

from __future__ import annotations

import re
from contextlib import nullcontext
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from shaderproof import ir
from shaderproof.diagnostics import ShaderproofError, Span, format_suggestion
from shaderproof.frontend.hlsl import limits, syntax, types
from shaderproof.frontend.hlsl.lowering.context import LocalSymbol, LoweringContext
from shaderproof.frontend.hlsl.lowering.conversions import Operand, convert_operand, create_zero_operand
from shaderproof.frontend.hlsl.lowering.storage import LValue, MemoryStorage, Storage, UniformStorage
from shaderproof.frontend.hlsl.symbols import diagnose_redefinition
from shaderproof.frontend.hlsl.tokens import Token, create_error, create_note, create_unsupported_error, create_warning
from shaderproof.frontend.hlsl.types import Array, Field, Numeric, Object, Struct, Type

_SHADER_MODEL_6 = re.compile(
    r"(u?int|float)(16|32|64)_t[1-4x]*|u?int8_t4_packed|(un)?pack_(clamp_)?[su]8\w*"
    r"|Wave(Active|Prefix|Get|Read|Is)\w+|QuadRead\w+"
)
_GLSL_NAMES = {
    **{f"{prefix}vec{n}": f"{base}{n}" for prefix, base in (("", "float"), ("i", "int"), ("b", "bool")) for n in "234"},
    **{f"mat{n}": f"float{n}x{n}" for n in "234"},
    "mix": "lerp",
    "fract": "frac",
    "dFdx": "ddx",
    "dFdy": "ddy",
    "inversesqrt": "rsqrt",
}


class Signature(msgspec.Struct, frozen=True, eq=False):
    """A resolved function signature. Each parameter has exactly one of the modifiers `in`, `out` and `inout`."""

    name: str
    return_type: Type
    parameters: tuple[Field, ...]
    parameter_types: tuple[Type, ...]
    span: Span
    declaration: syntax.FunctionDeclaration

    def __str__(self) -> str:
        parameters = (
            f"{'' if 'in' in parameter.modifiers else get_direction(parameter) + ' '}{parameter.type}"
            for parameter in self.parameters
        )
        return f"{self.return_type} {self.name}({', '.join(parameters)})"


def get_direction(parameter: Field) -> str:
    return next(
        direction_keyword for direction_keyword in ("in", "out", "inout") if direction_keyword in parameter.modifiers
    )


def create_undeclared_error(
    context: LoweringContext, token: Token, name: str, description: str, candidates: list[str]
) -> ShaderproofError:
    symbols = context.symbols
    symbols.check_macro_available(token)
    declaration = (
        symbols.variables.get(name) or symbols.types.get(name) or next(iter(symbols.functions.get(name, ())), None)
    )
    if declaration and not context.is_visible(declaration):
        return create_error(
            token, f"'{name}' is used before its declaration", create_note(declaration.token, "it is declared here")
        )
    if declaration or name in types.BUILT_IN:
        return create_error(
            token,
            f"'{name}' is not a {description}",
            *([create_note(declaration.token, "it is declared here")] if declaration else []),
        )
    if _SHADER_MODEL_6.fullmatch(name):
        return create_unsupported_error(token, f"the features of shader model 6 ({name})")
    hint = (
        f"; that is GLSL, and HLSL has '{_GLSL_NAMES[name]}'"
        if name in _GLSL_NAMES
        else format_suggestion(name, candidates)
    )
    return create_error(token, f"undeclared {description} '{name}'{hint}")


# Types


def resolve_type(context: LoweringContext, type_syntax: syntax.TypeSyntax) -> Type:
    if not isinstance(type_syntax, syntax.Node):
        return type_syntax
    match type_syntax:
        case syntax.NamedType():
            if (named_type := find_named_type(context, type_syntax.name, type_syntax.token)) is None:
                candidates = [*context.symbols.types, *types.BUILT_IN]
                raise create_undeclared_error(context, type_syntax.token, type_syntax.name, "type", candidates)
            return _get_unsigned_type(named_type, type_syntax.token) if type_syntax.unsigned else named_type
        case syntax.TemplateType():
            return _resolve_template_type(context, type_syntax)
        case syntax.ArrayType():
            if type_syntax.length is None:
                raise create_error(type_syntax.token, "this array requires a length")
            length = context.evaluate_constant(type_syntax.length, "the length of an array")
            return _create_array_type(resolve_type(context, type_syntax.element), length, type_syntax.token)
    return resolve_declared_type(context, type_syntax)


def find_named_type(context: LoweringContext, name: str, token: Token) -> Type | None:
    if (local := context.find_local(name)) and not isinstance(local.binding, LValue | None):
        return local.binding
    if declaration := context.find_global(context.symbols.types, name):
        context.symbols.check_available([declaration], token)
        return resolve_declared_type(context, declaration)
    return types.BUILT_IN.get(name) or types.CASE_INSENSITIVE_TYPES.get(name.lower())


def resolve_declared_type(context: LoweringContext, declaration: syntax.StructType | syntax.Typedef) -> Type:
    resolved = context.symbols.resolved
    if declaration not in resolved:
        if declaration in context.symbols.order:
            with context.enter_declaration(declaration):
                resolved[declaration] = _build_declared_type(context, declaration)
        else:
            resolved[declaration] = _build_declared_type(context, declaration)
    type_: Type = resolved[declaration]
    return type_


def _build_declared_type(context: LoweringContext, declaration: syntax.StructType | syntax.Typedef) -> Type:
    if isinstance(declaration, syntax.Typedef):
        return resolve_type(context, declaration.type)
    bases = []
    for type_syntax in declaration.bases:
        if not isinstance(base := resolve_type(context, type_syntax), Struct):
            raise create_error(type_syntax.token, f"a struct cannot derive from '{base}'")
        bases.append(base)
    field_tokens: dict[str, Token] = {}
    for member in declaration.fields:
        if (first := field_tokens.setdefault(member.name, member.token)) is not member.token:
            raise ShaderproofError(diagnose_redefinition(member.token, first))
    if sum(len(base.fields) for base in bases) > limits.MAX_TYPE_SIZE:  # empty fields have no scalars to count
        raise create_error(declaration.token, f"a struct may inherit at most {limits.MAX_TYPE_SIZE:,} fields")
    field_types = tuple([resolve_type(context, member.type) for member in declaration.fields])
    return _check_type_limits(_intern_struct(declaration, tuple(bases), field_types), declaration.token)


@lru_cache(maxsize=256)
def _intern_struct(declaration: syntax.StructType, bases: tuple[Struct, ...], field_types: tuple[Type, ...]) -> Struct:
    """Returns the type of `declaration`. Variants share it, and so its layout and the signatures that use it."""
    inherited = (field for base in bases for field in base.fields)
    fields = (*inherited, *map(_create_field, declaration.fields, field_types))
    return Struct(declaration.name, fields, bases, declaration.is_interface)


def _create_field(variable: syntax.VariableDeclaration, type_: Type) -> Field:
    semantic = variable.semantic.text if variable.semantic else None
    return Field(variable.token.text, type_, semantic, variable.modifiers, variable.token.expansion_root.span)


def _create_array_type(element: Type, length: int, token: Token) -> Array:
    if not 1 <= length <= limits.MAX_TYPE_SIZE:
        raise create_error(token, f"the length of an array must be from 1 to {limits.MAX_TYPE_SIZE:,}, not {length:,}")
    return _check_type_limits(Array(element, length), token)


def _check_type_limits[T: (types.Array, types.Struct)](type_: T, token: Token) -> T:
    if type_.size > limits.MAX_TYPE_SIZE:
        raise create_error(token, f"'{type_}' has {type_.size:,} scalars, and the limit is {limits.MAX_TYPE_SIZE:,}")
    if type_.depth > limits.MAX_TYPE_DEPTH:
        raise create_error(token, f"arrays and structs are nested more than {limits.MAX_TYPE_DEPTH} deep")
    return type_


def _get_unsigned_type(type_: Type, token: Token) -> Type:
    if not isinstance(type_, Numeric) or type_.base is not types.INT:
        raise create_error(token, f"'{type_}' cannot be unsigned")
    return types.get_numeric_type(types.UINT, type_.shape)


def _resolve_template_type(context: LoweringContext, type_syntax: syntax.TemplateType) -> Type:
    template, element = types.BUILT_IN[type_syntax.token.text], resolve_type(context, type_syntax.element)
    if isinstance(template, Object) and template.name not in types.PATCH_TEMPLATES:
        return replace(template, element=element)
    shape = tuple(context.evaluate_constant(size, "a size") for size in type_syntax.sizes)
    if isinstance(template, Object):
        if len(shape) != 1 or not 1 <= shape[0] <= types.MAX_CONTROL_POINTS:
            raise create_error(type_syntax.token, f"expected '{template}<type, 1 to {types.MAX_CONTROL_POINTS}>'")
        return _create_array_type(element, shape[0], type_syntax.token)
    is_valid = len(shape) == {"vector": 1, "matrix": 2}.get(type_syntax.token.text) and all(1 <= n <= 4 for n in shape)
    if not is_valid or not isinstance(element, Numeric) or element.shape:
        raise create_error(
            type_syntax.token, "expected 'vector<scalar type, 1 to 4>' or 'matrix<scalar type, 1 to 4, 1 to 4>'"
        )
    return types.get_numeric_type(element.base, shape)


def resolve_signature(context: LoweringContext, function: syntax.FunctionDeclaration) -> Signature:
    resolved = context.symbols.resolved
    if function not in resolved:
        with context.enter_declaration(function):
            parameter_types = tuple([resolve_type(context, parameter.type) for parameter in function.parameters])
            return_type = resolve_type(context, function.return_type)
        resolved[function] = _intern_signature(function, parameter_types, return_type)
    result: Signature = resolved[function]
    return result


@lru_cache(maxsize=2048)
def _intern_signature(
    function: syntax.FunctionDeclaration, parameter_types: tuple[Type, ...], return_type: Type
) -> Signature:
    parameters = tuple(map(_normalize_direction, map(_create_field, function.parameters, parameter_types)))
    return Signature(function.name, return_type, parameters, parameter_types, function.token.span, function)


def _normalize_direction(parameter: Field) -> Field:
    modifiers = parameter.modifiers
    direction_keyword = (
        "inout" if "inout" in modifiers or {"in", "out"} <= modifiers else "out" if "out" in modifiers else "in"
    )
    return Field(
        parameter.name,
        parameter.type,
        parameter.semantic,
        modifiers - {"in", "out"} | {direction_keyword},
        parameter.span,
    )


# Variables


def lower_initializer(context: LoweringContext, variable: syntax.VariableDeclaration) -> Operand:
    """Lowers the initializer of `variable` and returns its value, or zero if `variable` has no initializer."""
    type_syntax, initializer = variable.type, variable.initializer
    is_unsized = isinstance(type_syntax, syntax.ArrayType) and type_syntax.length is None
    if not initializer or not (is_unsized or isinstance(initializer, syntax.InitializerList)):
        type_ = _resolve_variable_type(context, type_syntax, variable.token)
        context.charge_budget(type_.size, variable.token)
        return context.lower_as_type(initializer, type_) if initializer else create_zero_operand(type_)
    items = list(
        map(
            context.lower_rvalue,
            initializer.items if isinstance(initializer, syntax.InitializerList) else [initializer],
        )
    )
    if is_unsized and isinstance(type_syntax, syntax.ArrayType):
        element = _resolve_variable_type(context, type_syntax.element, variable.token)
        type_ = _create_array_type(
            element, -(-sum(item.type.size for item in items) // max(element.size, 1)), type_syntax.token
        )
    else:
        type_ = _resolve_variable_type(context, type_syntax, variable.token)
    return construct_value(context, items, type_, initializer.token)


def _resolve_variable_type(context: LoweringContext, type_syntax: syntax.TypeSyntax, token: Token) -> Type:
    type_ = resolve_type(context, type_syntax)
    if type_ is types.VOID:
        raise create_error(token, f"variable '{token.text}' cannot be void")
    if isinstance(type_, Numeric) and type_.base is types.DOUBLE:
        raise create_unsupported_error(token, "doubles")
    return type_


def construct_value(context: LoweringContext, items: list[Operand], type_: Type, token: Token) -> Operand:
    """Returns an operand of `type_` built from the concatenated scalars of `items`."""
    scalars = [scalar for item in items for scalar in item.scalars]
    if len(scalars) != type_.size:
        hint = f"; to repeat a scalar, cast it: ({type_})x" if len(scalars) == 1 else ""
        raise create_error(
            token, f"'{type_}' requires {type_.size} component{'s' * (type_.size != 1)}, not {len(scalars)}{hint}"
        )
    if isinstance(type_, Numeric) and all(type(scalar) is ir.Value for scalar in scalars):
        return Operand(type_, [context.builder.build_convert(scalar, type_.base.ir_type) for scalar in scalars])
    fields = tuple(Field("", item.type, None, frozenset(), token.span) for item in items)
    list_type = Struct("{" + ", ".join(str(item.type) for item in items) + "}", fields)
    return convert_operand(context.builder, Operand(list_type, scalars), type_, token, explicit=True)


def lower_declaration_statement(
    context: LoweringContext, node: syntax.DeclarationStatement, *, in_loop_header: bool = False
) -> None:
    """Lowers the local declarations in `node` and adds them to the innermost scope.

    With `in_loop_header`, a variable remains in scope after the loop, and may redeclare another variable's name.
    """
    scope = context.frame.scopes[-1]
    for declaration in node.declarations:
        name, token = declaration.name, declaration.token
        if isinstance(declaration, syntax.FunctionDeclaration) or "::" in name:
            raise create_unsupported_error(token, "functions and static members that are declared inside a function")
        if (earlier := scope.get(name)) and not earlier.may_be_redeclared and not in_loop_header:
            raise ShaderproofError(diagnose_redefinition(token, earlier.token))
        depth, frame_count = context.depth, len(context.frames)
        binding: LValue | Type | None = None
        try:
            if isinstance(declaration, syntax.VariableDeclaration):
                binding = _lower_local_variable(context, declaration)
            else:
                binding = resolve_declared_type(context, declaration)
        except ShaderproofError as exception:
            context.recover_from_error(exception, depth, frame_count)
        scope[name] = LocalSymbol(binding, token, in_loop_header)


def _lower_local_variable(context: LoweringContext, variable: syntax.VariableDeclaration) -> LValue:
    is_const = "const" in variable.modifiers
    if "static" in variable.modifiers and not is_const:
        return _lower_local_static(context, variable)
    if (
        variable.is_self_referential
        and not context.find_local(variable.name)
        and variable.name not in context.symbols.variables
    ):
        zero_storage = Storage(
            variable.name, create_zero_operand(resolve_type(context, variable.type)), context.divergence_depth
        )
        context.frame.scopes[-1][variable.name] = LocalSymbol(zero_storage.lvalue, variable.token)
    value = lower_initializer(context, variable)
    if variable.initializer:
        context.instrumenter.record_value(variable, value)
    else:
        value = context.instrumenter.instrument_uninitialized_value(variable, value)
    storage = Storage(variable.name, value, context.divergence_depth, is_const=is_const)
    if variable.initializer is None and isinstance(storage.type, Array):
        # Zeroing is skipped even in a loop: the contents are undefined, and zeroing is slow.
        storage.spill_to_variables(context.builder, is_zeroed=True)
    return storage.lvalue


def _lower_local_static(context: LoweringContext, variable: syntax.VariableDeclaration) -> LValue:
    """Lowers the static local `variable` and returns its lvalue, which all calls share.

    The initializer runs when the declaration is first executed.
    """
    builder = context.builder
    context.impure_access_count += 1
    if variable not in context.local_statics:
        with builder.enter_dead_code():
            storage = Storage(variable.name, create_zero_operand(lower_initializer(context, variable).type))
        storage.spill_to_variables(builder, is_zeroed=True)
        context.local_statics[variable] = storage.lvalue, ir.Variable(f"{variable.name} is set", ir.Type.BOOL)
    lvalue, is_set = context.local_statics[variable]

    def emit_initializer() -> None:
        lvalue.emit_store(builder, lower_initializer(context, variable).scalars)
        builder.store_variable(is_set, ir.make_constant(ir.Type.BOOL, True))

    with context.enter_divergent_region():
        builder.build_if(builder.build_op(ir.Op.NOT, builder.load_variable(is_set)), emit_initializer)
    return lvalue


def get_global_lvalue(context: LoweringContext, variable: syntax.VariableDeclaration) -> LValue:
    """Returns the lvalue of the global `variable`, lowering its initializer into the prologue on first use.

    An initializer that uses mutable state must be lowered before any code that may change that state, so it is added to
    `context.fixpoint.hoisted`.
    """
    if variable not in context.globals:
        builder, span, impure_access_count = context.builder, context.builder.span, context.impure_access_count
        with context.enter_declaration(variable), builder.enter_prologue() if variable.initializer else nullcontext():
            storage = _create_global_storage(context, variable)
        builder.span = span
        storage.declaration = variable
        if variable in context.fixpoint.written:
            context.spill_global(storage)
        elif context.impure_access_count > impure_access_count:
            context.fixpoint.hoisted.add(variable)
        context.globals[variable] = storage.lvalue
    lvalue = context.globals[variable]
    context.impure_access_count += lvalue.storage.variables is not None
    return lvalue


def check_memory_type(type_: Type, token: Token) -> Type:
    """Returns `type_`, or raises an error at `token` unless a buffer or a `groupshared` variable can store it."""
    leaves = set(type_.leaves)
    if not leaves or any(isinstance(leaf, Object) for leaf in leaves):
        raise create_error(token, f"'{type_}' cannot be stored in memory: it must consist of numbers")
    if types.DOUBLE in leaves:
        raise create_unsupported_error(token, "doubles")
    return type_


def _create_global_storage(context: LoweringContext, variable: syntax.VariableDeclaration) -> Storage:
    is_const = "const" in variable.modifiers
    if "groupshared" in variable.modifiers:
        type_ = check_memory_type(_resolve_variable_type(context, variable.type, variable.token), variable.token)
        return MemoryStorage(ir.Memory(variable.name, ir.MemoryKind.SHARED, 1, True, type_.size), type_)
    if "static" in variable.modifiers or context.symbols.is_member(variable):
        context.set_source_location(variable.token)
        return Storage(variable.name, lower_initializer(context, variable), is_const=is_const)
    if not variable.initializer:
        return UniformStorage(
            variable.name, _resolve_variable_type(context, variable.type, variable.token), is_const=is_const
        )
    message = f"'{variable.name}' is a uniform, so its initial value is ignored; declare it 'static' to keep the value"
    context.warnings.append(create_warning(variable.token, message))
    return UniformStorage(variable.name, lower_initializer(context, variable).type, is_const=is_const)
