"""Loads the initial contents of buffers and writable textures as NumPy arrays."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from shaderproof.diagnostics import ShaderproofError, format_suggestion
from shaderproof.frame.buffer_arrays import (
    AXIS_NAMES,
    WORD_DTYPES,
    Array,
    convert_scalars,
    count_channels,
    decode_channels,
    get_element_dtype,
)
from shaderproof.frame.dispatch_limits import check_buffer_size
from shaderproof.ir import ElementType, Memory, MemoryKind, TextureDimension, Type
from shaderproof.overlay import redirect_path
from shaderproof.unity.importers.files import check_asset
from shaderproof.unity.importers.textures.loader import load_texture
from shaderproof.unity.scene import TextureReference
from shaderproof.unity.scene.compute import ResourceDescription

NPY_SUFFIX = ".npy"
_CHANNEL_DTYPES = {"8": np.uint8, "16f": np.float16, "32f": np.float32}


def read_npy_file(path: Path) -> Array:
    """Returns the array in the `.npy` file at `path`. Pickled objects are rejected."""
    check_asset(path)
    try:
        # A memory map validates the header before any data is allocated.
        mapped = np.lib.format.open_memmap(redirect_path(path), mode="r")
    except (OSError, ValueError, OverflowError, SyntaxError, TokenError) as error:
        raise ShaderproofError(f"cannot read {path} as a .npy file of numbers: {error}") from None
    check_buffer_size(path.name, mapped.nbytes // 4)
    return np.array(mapped)


def load_buffer_array(description: ResourceDescription, memory: Memory, default_length: int) -> Array:
    """Returns the elements of the buffer `memory`, padded with zeros to the length of `description`."""
    if description.file is not None:
        array = read_npy_file(Path(description.file))
    elif description.values:
        array = _convert_values(memory, description.values)
    else:
        array = np.zeros(0, get_element_dtype(memory.element))
    if description.size is None and (description.file is not None or description.values is not None):
        return array
    [length] = description.size or [default_length]
    check_buffer_size(memory.name, length * memory.stride)
    if not array.ndim or len(array) > length:
        raise ShaderproofError(
            f"the 'length' of '{memory.name}' is {length:,}, but its data has the shape {array.shape}"
        )
    padded = np.zeros((length, *array.shape[1:]), array.dtype)
    padded[: len(array)] = array
    return padded


def _convert_values(memory: Memory, values: Sequence[Any]) -> Array:
    """Returns the TOML `values` as an array. A struct is a table of fields, or a row with all of its numbers."""
    element = memory.element
    if element.fields and all(isinstance(value, Mapping) for value in values):
        array = np.zeros(len(values), get_element_dtype(element))
        for index, value in enumerate(values):
            _assign_value(f"{memory.name}[{index}]", element, array[index, ...], value)
        return array
    numbers = _convert_numbers(memory.name, values)
    if memory.kind is MemoryKind.BYTE_ADDRESS and numbers.dtype.kind == "f":
        return numbers.astype(np.float32)
    if element.scalar:
        return convert_scalars(memory.name, element.scalar, numbers)
    if numbers.shape[1:] != (memory.stride,):
        raise ShaderproofError(f"each element of '{memory.name}' requires a table, or a row of {memory.stride} numbers")
    from numpy.lib.recfunctions import unstructured_to_structured

    return unstructured_to_structured(numbers, get_element_dtype(element))


def _convert_numbers(path: str, value: Any) -> Array:
    try:
        array = np.array(value)
    except ValueError:
        raise ShaderproofError(f"the rows of '{path}' differ in length") from None
    if array.dtype.kind not in "fiub":
        raise ShaderproofError(f"'{path}' accepts numbers")
    return array


def _assign_value(path: str, element: ElementType, target: Array, value: Any) -> None:
    """Stores `value` in `target`, which has the type `element`. A field that a table omits stays 0."""
    if element.scalar:
        numbers = convert_scalars(path, element.scalar, _convert_numbers(path, value))
        if numbers.shape not in ((), target.shape):
            raise ShaderproofError(f"'{path}' requires the shape {target.shape}, not {numbers.shape}")
        target[...] = numbers
    elif target.ndim:
        if not isinstance(value, list | tuple) or len(value) != len(target):
            raise ShaderproofError(f"'{path}' requires an array of {len(target)} elements")
        for index, item in enumerate(value):
            _assign_value(f"{path}[{index}]", element, target[index, ...], item)
    elif isinstance(value, Mapping):
        fields = {field.name: field for field in element.fields}
        for name, item in value.items():
            if name not in fields:
                raise ShaderproofError(f"'{path}' has no field '{name}'{format_suggestion(name, fields)}")
            _assign_value(f"{path}.{name}", fields[name], target[name], item)
    else:
        raise ShaderproofError(f"'{path}' is a struct, so it requires a table")


def load_texel_array(description: ResourceDescription, memory: Memory, default_size: tuple[int, ...]) -> Array:
    """Returns the texels of the writable texture `memory`, top row first, in the format of `description`."""
    axis_names, scalar = AXIS_NAMES[memory.class_name], memory.element.scalar or Type.UINT
    channel_count = memory.stride
    dtype: np.dtype[Any] = np.dtype(WORD_DTYPES[scalar])
    if match := re.fullmatch(r"([rgba]+)(.+)", description.format or ""):
        channel_count, dtype = len(match[1]), np.dtype(_CHANNEL_DTYPES[match[2]])
    if description.file is None:
        size = description.size or default_size[: len(axis_names)]
        if len(size) != len(axis_names):
            raise ShaderproofError(f"the 'size' of a {memory.class_name} is [{', '.join(reversed(axis_names))}]")
        check_buffer_size(memory.name, math.prod(size) * channel_count)
        return np.zeros((*reversed(size), channel_count), dtype)
    array = _read_texel_file(description.file)
    stored_count = count_channels(memory.name, array, axis_names)
    if description.format is None and description.file.lower().endswith(NPY_SUFFIX):
        return array
    channels = decode_channels(memory.name, scalar, array).reshape(*array.shape[: len(axis_names)], stored_count)
    texels = np.tile(np.array([0, 0, 0, 1], channels.dtype), (*channels.shape[:-1], 1))
    texels[..., :stored_count] = channels
    if scalar is Type.FLOAT and dtype == np.uint8:
        texels = np.rint(np.nan_to_num(texels).clip(0, 1) * 255)
    with np.errstate(over="ignore"):
        return texels[..., :channel_count].astype(dtype)


def _read_texel_file(name: str) -> Array:
    if name.lower().endswith(NPY_SUFFIX):
        return read_npy_file(Path(name))
    texture = load_texture(TextureReference((name,), mipmaps=False), TextureDimension.D2, linear=False).image
    return texture.levels[0][0, ::-1]
