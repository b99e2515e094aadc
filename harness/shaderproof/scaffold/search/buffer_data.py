"""Generates test data for the buffers that a shader reads. An unbound buffer reads as 0, which hides its uses."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import Any

import numpy as np

from shaderproof import ir
from shaderproof.scaffold.search.choices import Choice, Role
from shaderproof.unity.pipelines.frame_state import DrawOrigin
from shaderproof.util.validation import Table

_MAX_WORD_COUNT = 64  # of a buffer with more than `_MIN_LENGTH` elements, which keeps a case file readable
_MIN_LENGTH, _MAX_LENGTH = 3, 12
_MAX_INTEGER = 2  # an integer may be an index into a buffer
_DATA_KINDS = (ir.MemoryKind.STRUCTURED, ir.MemoryKind.TYPED)


def list_buffer_choices(origins: Sequence[DrawOrigin], seed: int = 0) -> Iterator[Choice]:
    """Yields a choice of data for each read-only buffer of the draws `origins`. Each `seed` gives other data."""
    memories = {item.name: item for origin in origins for shader in origin.variant.shaders for item in shader.buffers}
    for name, memory in memories.items():
        if memory.kind in _DATA_KINDS and not memory.is_writable and memory.stride <= _MAX_WORD_COUNT:
            generator = Random(f"{seed} {name}")
            length = min(max(_MAX_WORD_COUNT // memory.stride, _MIN_LENGTH), _MAX_LENGTH)
            elements = [_generate_value(memory.element, memory.element.shape, generator) for _ in range(length)]
            transform = partial(_add_buffer, name, elements)
            yield Choice(f"buffers.{name}", "", f"test data in {name}", Role.INCIDENTAL, transform)


def _add_buffer(name: str, elements: list[Any], keys: Table) -> Table:
    """Returns `keys` with `elements` in the buffer `name`, unless they have that buffer or a kernel may write it."""
    return keys if "dispatches" in keys else keys | {"buffers": {name: elements} | keys.get("buffers", {})}


def _generate_value(element: ir.ElementType, shape: tuple[int, ...], generator: Random) -> Any:
    """Returns an array of `shape` with the scalars or the fields of `element`."""
    if element.fields and shape:
        return [_generate_value(element, shape[1:], generator) for _ in range(shape[0])]
    if element.fields:
        return {field.name: _generate_value(field, field.shape, generator) for field in element.fields}
    fractions = np.reshape([generator.random() for _ in range(math.prod(shape))], shape)
    if element.scalar is not ir.Type.FLOAT:
        return (1 + _MAX_INTEGER * fractions).astype(int).tolist()
    if len(shape) > 1:  # a transform that keeps the object in view
        values = np.eye(shape[-2], shape[-1]) + 0.2 * fractions - 0.1
    elif shape in ((2,), (3,)) and "col" not in element.name.lower():  # a position in view, or a direction
        values = 0.8 * fractions - 0.4
    else:
        values = 0.2 + 0.7 * fractions
    return np.round(values, 2).tolist()
