"""The instructions of one traced function, and their LLVM IR text. Traced code appends to the current builder."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, NamedTuple, Protocol

# Stack probes keep a large frame from skipping the guard page. On Windows, LLVM always emits them.
_ATTRIBUTES = "nounwind" if sys.platform == "win32" else 'nounwind "probe-stack"="inline-asm"'
_MAX_BLOCK_LENGTH = 1000  # in instructions; LLVM's instruction selection takes quadratic time in a block's length
SPLIT_BLOCK_PREFIX = "%split"  # of the label of a block that continues a block of that length
TABLES_NAME = "%tables"  # the address of a function's `tables`


class SsaValue(Protocol):
    """An operand or a result. `values.Value` implements it."""

    type: Any
    text: str
    data: bytes | None


class Instruction:
    """One or more lines of LLVM IR, of which the last computes `result`.

    `template` is a format string for `operands`. In it, `{type}` is the result's type, and `{name}` is a unique prefix
    for the names of intermediate values. `result` has the type VOID if the last line has no value.
    """

    __slots__ = ("has_side_effects", "operands", "result", "template")

    def __init__(self, template: str, operands: tuple[SsaValue, ...], result: SsaValue, has_side_effects: bool) -> None:
        self.template, self.operands, self.result, self.has_side_effects = template, operands, result, has_side_effects

    def __str__(self) -> str:
        template = _add_assignment(self.template) if self.result.type.bits else self.template
        return template.format(*self.operands, name=self.result.text, type=self.result.type.name)


@cache
def _add_assignment(template: str) -> str:
    lines, separator, last_line = template.rpartition("\n")
    return f"{lines}{separator}{{name}} = {last_line}"


class Label:
    """A branch target in traced code."""

    def __init__(self) -> None:
        self.index = 0  # in the function's instructions

    def begin_block(self) -> None:
        """Starts the basic block of this label at the current insertion point."""
        instructions = get_current_function().instructions
        self.index = len(instructions)
        instructions.append(self)

    def emit_jump(self, condition: SsaValue | None = None) -> None:
        """Emits a branch to this label, which is conditional if the scalar `condition` is not None."""
        instructions = get_current_function().instructions
        instructions.append(Jump(self, () if condition is None else (condition,), len(instructions)))

    def __str__(self) -> str:
        return f"br label %b{self.index}\nb{self.index}:"


class Jump(NamedTuple):
    target: Label
    operands: tuple[SsaValue, ...]  # the condition, if there is one
    source_index: int

    def __str__(self) -> str:
        target, fallthrough = f"label %b{self.target.index}", f"b{self.source_index}"
        targets = f"{self.operands[0]}, {target}, label %{fallthrough}" if self.operands else target
        return f"br {targets}\n{fallthrough}:"


class Allocation(NamedTuple):
    """Stack memory that lasts until the function returns."""

    address: SsaValue
    type_name: str
    byte_count: int


class FunctionBuilder:
    """A function that is being traced. If it `is_interpreted`, tracing prefers fewer and larger instructions."""

    def __init__(self, parameters: Sequence[SsaValue], *, is_interpreted: bool = False) -> None:
        self.parameters, self.is_interpreted = parameters, is_interpreted
        self.definitions: dict[str, str] = {}  # the text of each function that the module calls, by name
        self.allocations: list[Allocation] = []
        self.instructions: list[Instruction | Label | Jump] = []
        self.tables = bytearray()

    def format_definition(self, name: str, return_value: SsaValue | None = None, linkage: str = "") -> str:
        """Returns the LLVM IR of the function, which is called `name` and ends by returning `return_value`."""
        return_type = "void" if return_value is None else return_value.type.name
        lines = [f"define {linkage} {return_type} @{name}({', '.join(map(str, self.parameters))}) {_ATTRIBUTES} {{"]
        if self.tables:
            escaped = self.tables.hex("\\")
            lines.insert(0, f'@{name}.tables = private constant [{len(self.tables)} x i8] c"\\{escaped}", align 64')
        lines += [f"{address.text} = alloca {type_name}" for address, type_name, _ in self.allocations]
        lines += self._format_instructions()
        lines += ["ret void" if return_value is None else f"ret {return_value}", "}"]
        return "\n".join(lines).replace(TABLES_NAME, f"@{name}.tables")

    def _format_instructions(self) -> Iterator[str]:
        """Yields the text of each instruction, and starts a new basic block after `_MAX_BLOCK_LENGTH` of them."""
        block_length = 0
        for index, instruction in enumerate(self.instructions):
            block_length = block_length + 1 if type(instruction) is Instruction else 0
            if block_length > _MAX_BLOCK_LENGTH:
                yield f"br label {SPLIT_BLOCK_PREFIX}{index}\n{SPLIT_BLOCK_PREFIX[1:]}{index}:"
                block_length = 1
            yield str(instruction)


_current: ContextVar[FunctionBuilder] = ContextVar("function")
get_current_function = _current.get


@contextmanager
def trace_into_function(function: FunctionBuilder) -> Iterator[None]:
    token = _current.set(function)
    try:
        yield
    finally:
        _current.reset(token)
