"""Traces a Python function into a separate LLVM function, which is called instead of being inlined."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from functools import cache, wraps
from typing import NamedTuple, cast

from shaderproof.jit.function import FunctionBuilder, get_current_function, trace_into_function
from shaderproof.jit.memory import Parameter, Pointer, PointerTo, create_parameter_values, wrap_parameter_values
from shaderproof.jit.values import Type, Value, emit_value, format_arguments


class _OutlinedFunction(NamedTuple):
    call_template: str
    return_type: Type
    definitions: dict[str, str]


@cache
def _trace_outlined_function(body: Callable[..., Value], *parameters: Parameter) -> _OutlinedFunction:
    values = create_parameter_values(parameters)
    function = FunctionBuilder(values)
    with trace_into_function(function):
        result = body(*wrap_parameter_values(values, parameters))
    # The interpreter shares a call's handler between routines, so the name must identify the code.
    name = f"outlined_{hashlib.sha256(function.format_definition('', result).encode()).hexdigest()[:32]}"
    definitions = function.definitions | {name: function.format_definition(name, result, "internal")}
    return _OutlinedFunction(f"call {{type}} @{name}({format_arguments(len(parameters))})", result.type, definitions)


def call_outlined_function(body: Callable[..., Value], *arguments: Value | Pointer) -> Value:
    """Emits a call to `body` with `arguments`, and returns its result.

    `body` is traced once for each combination of argument types. It must have no side effects.
    """
    parameters = [
        argument.type if isinstance(argument, Value) else PointerTo(argument.element) for argument in arguments
    ]
    template, return_type, definitions = _trace_outlined_function(body, *parameters)
    get_current_function().definitions |= definitions
    values = [argument if isinstance(argument, Value) else argument.address for argument in arguments]
    return emit_value(return_type, template, *values)


def outline_if_interpreted[Body: Callable[..., Value]](body: Body) -> Body:
    """Decorates `body` so that it is one instruction in the interpreter, and inlined in machine code."""

    @wraps(body)
    def call_body(*arguments: Value | Pointer) -> Value:
        return call_outlined_function(body, *arguments) if get_current_function().is_interpreted else body(*arguments)

    return cast(Body, call_body)
