"""Compiler options that affect the generated IR."""

from __future__ import annotations

from collections.abc import Callable
from enum import Flag, auto
from typing import TYPE_CHECKING, Any

from msgspec import Struct

if TYPE_CHECKING:
    from shaderproof.frontend.hlsl.syntax import Node
    from shaderproof.ir import Value

type NodeLowerer = Callable[[Any, Node], Any]
"""A function that lowers a node in a `LoweringContext`."""

KEYWORD_DECLARED_SUFFIX = "_KEYWORD_DECLARED"
"""The suffix of a macro that declares a keyword, so that the disabled keyword is false in an ordinary `if`."""
KEYWORD_ENABLED_SUFFIX = "_KEYWORD_ENABLED"
"""The suffix of a macro that makes a declared keyword true in an ordinary `if`, without defining the keyword."""


class Instrumentation(Flag):
    """The kinds of instrumentation to emit into the IR. An instrumented program runs only on the CPU backend."""

    NONE = 0
    LINES = auto()  # a `CoverageSite` at each function, statement and condition in user code
    VALUES = auto()  # a `NamedValue` at each assignment in user code
    UNDEFINED_VALUES = auto()
    UNINITIALIZED_VALUES = auto()  # the part of UNDEFINED_VALUES that annotates variables; it adds no tracepoint


class Interceptor:
    """The base class of hooks into lowering, with which mutation testing changes a program."""

    def lower_node(self, context: Any, node: Node, lower: NodeLowerer) -> Any:
        """Lowers `node` in the `LoweringContext` `context`. `lower` is the ordinary lowering."""
        return lower(context, node)

    def resolve_constant(self, value: Value) -> Value:
        """Returns the value to use in place of `value` where HLSL requires a compile-time constant."""
        return value


class Options(Struct, frozen=True):
    """The options of one lowering pass. They are hashable because they are part of the program cache key.

    A disabled option adds no compile time and no IR.
    """

    half: bool = False  # `half` and the minimum-precision floats have 16 bits
    reversed_depth: bool = False  # a depth comparison passes if reference >= texel
    check_all_functions: bool = False  # also type-check the functions that no entry point calls
    instrumentation: Instrumentation = Instrumentation.NONE
    substitute: Interceptor | None = None
    shares_templates: bool = False  # with other programs, which may omit the warnings of global variables
    marks_blocks: bool = False  # after linking, `ir.passes.mark_blocks` is applied to the 32-bit variant
