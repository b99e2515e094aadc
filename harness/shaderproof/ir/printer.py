"""Formats IR as text. Shaders with equal text are equivalent, so the text also serves as a cache key."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count

from shaderproof.ir.nodes import (
    Block,
    ControlRegion,
    Discard,
    Emit,
    EndPrimitive,
    Exit,
    If,
    Memory,
    Op,
    Store,
    Tracepoint,
    Value,
    Variable,
)


class _Names(dict[Value | Variable | ControlRegion, str]):
    """The text of each operand. That of a constant is created at its first use."""

    def __missing__(self, constant: Value) -> str:
        assert constant.op is Op.CONSTANT
        return self.setdefault(constant, f"{constant.type}({constant.data})")


def format_body(body: Block, variables: Iterable[Variable]) -> list[str]:
    """Returns the lines that declare `variables`, followed by one line for each statement of `body`."""
    lines = []
    names = _Names()
    for index, variable in enumerate(variables):
        names[variable] = f"v{index}"
        lines.append(f"v{index}: {variable.type}[{variable.length}] {variable.table or ''}".strip())

    format_operand = names.__getitem__
    next_indices = count(len(names))

    def format_block(block: Block, indent: str) -> None:
        for statement in block:
            if type(statement) is Value:
                names[statement] = name = f"%{next(next_indices)}"
                words = [indent + name, "=", statement.type, statement.op]
                if statement.data is not None and statement.op is not Op.ANNOTATE:
                    words.append(names[statement.data] if statement.op is Op.LOAD else _format_data(statement.data))
                words += map(format_operand, statement.args)
                lines.append(" ".join(words))
                continue
            match statement:
                case Store():
                    element = f"{names[statement.variable]}[{format_operand(statement.index)}]"
                    lines.append(f"{indent}{element} = {format_operand(statement.value)}")
                case If():
                    lines.append(f"{indent}if {format_operand(statement.condition)}")
                    format_block(statement.then, indent + "  ")
                    if statement.otherwise:
                        lines.append(f"{indent}else")
                        format_block(statement.otherwise, indent + "  ")
                case ControlRegion():
                    names[statement] = f"r{next(next_indices)}"
                    lines.append(f"{indent}{'loop' if statement.is_loop else 'region'} {names[statement]}")
                    format_block(statement.body, indent + "  ")
                case Exit():
                    lines.append(f"{indent}exit {names[statement.region]}")
                case Discard():
                    lines.append(f"{indent}discard if {format_operand(statement.condition)}")
                case Emit():
                    outputs = (
                        f"{_format_data(slot)}={format_operand(value)}" for slot, value in statement.outputs.items()
                    )
                    lines.append(f"{indent}emit {' '.join(outputs)}")
                case EndPrimitive():
                    lines.append(f"{indent}cut")
                case Tracepoint():
                    lines.append(
                        f"{indent}probe {' '.join(map(format_operand, (statement.condition, *statement.values)))}"
                    )

    format_block(body, "")
    return lines


def _format_data(data: object) -> str:
    if type(data) is Memory:  # without its declaration, which does not affect the results
        data = (data.name, data.kind, data.stride, data.is_writable, data.length)
    return f"({' '.join(map(_format_data, data))})" if isinstance(data, tuple) else str(data)
