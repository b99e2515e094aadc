"""Loads images from any renderer into one format: rows of RGB or RGBA, as uint8, or as float32 where 1 is white."""

from __future__ import annotations

import io
import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shaderproof.diagnostics import ShaderproofError
from shaderproof.frame import Image, get_white_level
from shaderproof.sandbox import check_regular_file
from shaderproof.util.git_contents import LFS_POINTER_PREFIX

MAX_IMAGE_FILE_BYTES = 2 << 30  # twice the float pixels of the largest image
_NUMPY_MAGIC = b"\x93NUMPY"
_CHANNEL_EXPANSIONS = {1: [0, 0, 0], 2: [0, 0, 0, 1]}  # gray, and gray with alpha
_COLOR_CHUNKS = {"gamma": "a gamma value (gAMA)", "icc_profile": "a color profile"}


class LoadedImage(NamedTuple):
    image: Image
    notes: tuple[str, ...] = ()


def read_image(path: str | os.PathLike[str]) -> Image:
    return load_image(path).image


def decode_image(data: bytes, name: str) -> Image:
    """Returns the image decoded from the file contents `data`. `name` identifies the file in error messages."""
    return _decode_bytes(data, name).image


def load_image(source: str | os.PathLike[str] | ArrayLike) -> LoadedImage:
    if not isinstance(source, str | os.PathLike):
        if hasattr(source, "getbands"):  # converting a Pillow image to an array may return palette indices
            return _convert_pillow_image(source, "the image")
        try:
            return LoadedImage(_convert_array(np.asarray(source), "the array"))
        except ValueError:
            raise ShaderproofError("the array has rows of unequal length") from None
    try:
        check_regular_file(source, MAX_IMAGE_FILE_BYTES)
        return _decode_bytes(Path(source).read_bytes(), str(source))
    except OSError as error:
        raise ShaderproofError(f"cannot read {source}: {error.strerror}") from None


def _decode_bytes(data: bytes, name: str) -> LoadedImage:
    import PIL.Image

    if data.startswith(LFS_POINTER_PREFIX):
        raise ShaderproofError(f"{name} is a Git LFS pointer, not an image; run `git lfs pull`")
    try:
        if data.startswith(_NUMPY_MAGIC):
            return LoadedImage(_convert_array(np.load(io.BytesIO(data), allow_pickle=False), name))
        with PIL.Image.open(io.BytesIO(data)) as pillow_image:
            return _convert_pillow_image(pillow_image, name)
    except PIL.UnidentifiedImageError:
        raise ShaderproofError(f"{name} is not an image in a known format") from None
    except ShaderproofError:
        raise
    except Exception as error:  # decoders raise many exception types for corrupt files
        raise ShaderproofError(f"cannot decode {name}: {error}") from None


def _convert_pillow_image(pillow_image: Any, name: str) -> LoadedImage:
    if pillow_image.mode.startswith("I"):  # converting 16-bit gray would clip it to white
        array = np.asarray(pillow_image).clip(0, 65535).astype(np.uint16)
    elif pillow_image.mode == "F":
        array = np.asarray(pillow_image)
    else:
        array = np.asarray(pillow_image.convert("RGBA" if pillow_image.has_transparency_data else "RGB"))
    notes = tuple(
        f"{name} has {chunk}, which a viewer may apply; the stored values were compared"
        for key, chunk in _COLOR_CHUNKS.items()
        if pillow_image.info.get(key)
    )
    return LoadedImage(_convert_array(array, name), notes)


def _convert_array(array: Image, name: str) -> Image:
    if array.ndim == 2:
        array = array[..., np.newaxis]
    if array.ndim != 3 or array.size == 0 or array.shape[2] > 4:
        raise ShaderproofError(
            f"{name} has the shape {array.shape}, but an image has rows, columns and 1 to 4 channels"
        )
    array = array[..., _CHANNEL_EXPANSIONS.get(array.shape[2], slice(None))]
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind == "f":
        with np.errstate(over="ignore"):
            return array.astype(np.float32, copy=False)
    if kind == "b":
        return array * np.uint8(255)
    if (kind, size) == ("u", 2):
        return array / np.float32(65535)
    if (kind, size) == ("u", 1) or (kind in "iu" and array.min() >= 0 and array.max() <= 255):
        return array.astype(np.uint8, copy=False)
    raise ShaderproofError(f"{name} has the dtype {array.dtype}; expected uint8, uint16, or floats where 1 is white")


def convert_to_common_format(first: Image, second: Image) -> tuple[Image, Image]:
    """Converts the images `first` and `second` losslessly to the same dtype and channel count.

    A missing alpha channel is opaque.
    """
    pair = [first, second]
    if first.dtype != second.dtype:
        pair = [image / np.float32(get_white_level(image)) for image in pair]
    if first.shape[2] != second.shape[2]:
        if all((image[..., 3:] == get_white_level(image)).all() for image in pair):
            pair = [image[..., :3] for image in pair]
        else:
            pair = [
                np.pad(image, [(0, 0), (0, 0), (0, 4 - image.shape[2])], constant_values=get_white_level(image))
                for image in pair
            ]
    return make_image_contiguous(pair[0]), make_image_contiguous(pair[1])


def make_image_contiguous(image: Image) -> Image:
    """Returns `image` as a contiguous array.

    A view that omits channels is copied one channel at a time, because NumPy's own copy of such a view is slower.
    """
    if image.strides[1] == image.shape[2] * image.itemsize:
        return np.ascontiguousarray(image)
    result = np.empty(image.shape, image.dtype)
    for channel in range(image.shape[2]):
        result[..., channel] = image[..., channel]
    return result


def is_blank(image: Image) -> bool:
    """Returns whether all pixels of `image` have the same color."""
    return np.array_equal(image[1:], image[:-1], equal_nan=True) and np.array_equal(
        image[0, 1:], image[0, :-1], equal_nan=True
    )
