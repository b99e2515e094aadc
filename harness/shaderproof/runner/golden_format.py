"""The golden file format, as specified in docs/goldens.md. Every later release must read what this module writes."""

from __future__ import annotations

import io
import struct
import zlib
from typing import NamedTuple

import msgspec
import numpy as np

from shaderproof import comparison
from shaderproof.diagnostics import ShaderproofError
from shaderproof.frame import Image
from shaderproof.util.git_contents import LFS_POINTER_PREFIX
from shaderproof.version import RENDERER_REVISION, VERSION

FORMAT_VERSION = 1

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_KEYWORD = b"shaderproof\0"
_FLOAT_CHUNK = b"spFl"  # ancillary, private and safe to copy


class GoldenMetadata(msgspec.Struct, frozen=True):
    """The renderer and format that produced a golden. Readers ignore unknown keys."""

    format: int
    renderer: int = 0
    pixels: str = ""  # the case's `format`
    version: str = ""


class Golden(NamedTuple):
    image: Image
    metadata: GoldenMetadata | None  # None if another program wrote the file, or stripped it


class CorruptGoldenError(ShaderproofError):
    """An error for a corrupt golden, which `update` may replace. A Git LFS pointer or a newer format is not corrupt."""


def get_pixel_format(image: Image) -> str:
    return "float" if image.dtype != np.uint8 else "rgba" if image.shape[2] == 4 else "rgb"


def convert_to_uint8(image: Image) -> Image:
    """Returns `image` as uint8, with float channels clamped to [0, 1] and rounded. NaN becomes 0."""
    if image.dtype == np.uint8:
        return image
    return np.floor(np.nan_to_num(image).clip(0, 1).astype(np.float64) * 255 + 0.5).astype(np.uint8)


def encode_png(image: Image, chunks: tuple[tuple[bytes, bytes], ...] = ()) -> bytes:
    """Encodes `image` as an 8-bit PNG file with the additional `chunks`, each a type and its data."""
    from PIL import Image as Pillow
    from PIL.PngImagePlugin import PngInfo

    info, file = PngInfo(), io.BytesIO()
    for chunk_type, data in chunks:
        info.add(chunk_type, data)
    Pillow.fromarray(np.ascontiguousarray(convert_to_uint8(image))).save(file, "PNG", pnginfo=info)
    return file.getvalue()


def encode_golden(image: Image) -> bytes:
    """Encodes `image` as a golden file, with metadata and the exact values of a float image."""
    metadata = GoldenMetadata(FORMAT_VERSION, RENDERER_REVISION, get_pixel_format(image), VERSION)
    chunks = [(b"tEXt", _KEYWORD + msgspec.json.encode(metadata))]
    if metadata.pixels == "float":
        if image.shape[2] == 3:  # from another renderer
            image = np.dstack([image, np.ones(image.shape[:2], image.dtype)])
        # Splitting the values into byte planes compresses far better.
        planes = np.ascontiguousarray(image, "<f4").view(np.uint8).reshape(-1, 16).T
        chunks.append((_FLOAT_CHUNK, zlib.compress(planes.tobytes())))
    return encode_png(image, tuple(chunks))


def decode_golden(data: bytes, name: str) -> Golden:
    """Decodes the golden file `data`. `name` is used in error messages."""
    metadata = read_metadata(data)
    if metadata and metadata.format > FORMAT_VERSION:
        raise ShaderproofError(
            f"{name} is in golden format {metadata.format}, and shaderproof {VERSION} reads up to {FORMAT_VERSION}; "
            "upgrade shaderproof"
        )
    try:
        image = comparison.decode_image(data, name)
    except ShaderproofError as error:
        raise (error if data.startswith(LFS_POINTER_PREFIX) else CorruptGoldenError(*error.diagnostics)) from None
    packed = _find_chunk(data, _FLOAT_CHUNK)
    if packed is None and metadata and metadata.pixels == "float":
        raise CorruptGoldenError(f"{name} is missing its float values; a PNG optimizer may have removed them")
    return Golden(image if packed is None else _unpack_floats(packed, image, name), metadata)


def has_metadata(data: bytes) -> bool:
    """Returns whether `data` contains shaderproof's PNG text chunk, even if `data` is truncated or corrupt."""
    return b"tEXt" + _KEYWORD in data


def read_metadata(data: bytes) -> GoldenMetadata | None:
    try:
        return msgspec.json.decode(_find_chunk(data, b"tEXt", _KEYWORD) or b"", type=GoldenMetadata)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def _find_chunk(data: bytes, chunk_type: bytes, prefix: bytes = b"") -> bytes | None:
    offset = len(_SIGNATURE) if data.startswith(_SIGNATURE) else len(data)
    while offset + 8 <= len(data):
        length, actual_type = struct.unpack_from(">I4s", data, offset)
        if actual_type == chunk_type and data.startswith(prefix, offset + 8):
            return data[offset + 8 + len(prefix) : offset + 8 + length]
        offset += length + 12
    return None


def _unpack_floats(packed: bytes, preview: Image, name: str) -> Image:
    height, width, channels = preview.shape
    try:
        planes = np.frombuffer(zlib.decompressobj().decompress(packed, height * width * 16 + 1), np.uint8)
        image = np.ascontiguousarray(planes.reshape(16, height * width).T).view("<f4").reshape(height, width, 4)
    except (zlib.error, ValueError):
        raise CorruptGoldenError(f"the float values in {name} are corrupt") from None
    if not np.array_equal(convert_to_uint8(image)[..., :channels], preview):
        raise CorruptGoldenError(f"the image in {name} does not match its float values; was it edited?")
    return image
