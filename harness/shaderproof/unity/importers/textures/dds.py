"""Reads the mip levels of the 2D texture, cube map, array or volume in a DDS file."""

from __future__ import annotations

import struct
from pathlib import Path
from typing import NamedTuple

from shaderproof.diagnostics import ShaderproofError, UnsupportedError
from shaderproof.frame import Image
from shaderproof.overlay import redirect_path
from shaderproof.unity.importers.files import check_asset
from shaderproof.unity.importers.textures.decoding import check_image_size, check_texture_size
from shaderproof.unity.importers.textures.pixel_formats import (
    B4G4R4A4,
    B5G6R5,
    R10G10B10A2,
    R11G11B10,
    RGB9E5,
    ArrayFormat,
    BlockFormat,
    PackedFormat,
    PixelFormat,
)

_HEADER = struct.Struct("<4s8x2I4x2I48xI4sI4I4xI12x")
_DX10_HEADER = struct.Struct("<4I4x")
_ALPHA_FLAGS, _FOURCC_FLAG, _YUV_FLAG, _SIGNED_FLAG = 0x3, 0x4, 0x200, 0x80000
_CUBE_MAP_CAP, _ALL_FACES_CAPS, _VOLUME_CAP = 0x200, 0xFC00, 0x200000
_DX10_CUBE_MAP_FLAG, _DX10_VOLUME_DIMENSION = 0x4, 4

_DXGI_FORMATS: dict[int, PixelFormat] = {
    2: ArrayFormat("<f4", "rgba"),
    6: ArrayFormat("<f4", "rgb"),
    10: ArrayFormat("<f2", "rgba"),
    11: ArrayFormat("<u2", "rgba"),
    13: ArrayFormat("<i2", "rgba"),
    16: ArrayFormat("<f4", "rg"),
    24: R10G10B10A2,
    26: R11G11B10,
    **dict.fromkeys((27, 28, 29), ArrayFormat("u1", "rgba")),
    31: ArrayFormat("i1", "rgba"),
    34: ArrayFormat("<f2", "rg"),
    35: ArrayFormat("<u2", "rg"),
    37: ArrayFormat("<i2", "rg"),
    41: ArrayFormat("<f4", "r"),
    49: ArrayFormat("u1", "rg"),
    51: ArrayFormat("i1", "rg"),
    54: ArrayFormat("<f2", "r"),
    56: ArrayFormat("<u2", "r"),
    58: ArrayFormat("<i2", "r"),
    61: ArrayFormat("u1", "r"),
    63: ArrayFormat("i1", "r"),
    65: ArrayFormat("u1", "a"),
    67: RGB9E5,
    **dict.fromkeys((70, 71, 72), BlockFormat(1)),
    **dict.fromkeys((73, 74, 75), BlockFormat(2)),
    **dict.fromkeys((76, 77, 78), BlockFormat(3)),
    **dict.fromkeys((79, 80), BlockFormat(4)),
    **dict.fromkeys((82, 83), BlockFormat(5)),
    85: B5G6R5,
    86: PackedFormat(2, (0x7C00, 0x3E0, 0x1F, 0x8000)),
    **dict.fromkeys((87, 90, 91), ArrayFormat("u1", "bgra")),
    **dict.fromkeys((88, 92, 93), PackedFormat(4, (0xFF0000, 0xFF00, 0xFF))),
    **dict.fromkeys((94, 95), BlockFormat(6)),
    96: BlockFormat(6, is_signed=True),
    **dict.fromkeys((97, 98, 99), BlockFormat(7)),
    115: B4G4R4A4,
    191: PackedFormat(2, (0xF000, 0xF00, 0xF0, 0xF)),
}
_FOURCC_FORMATS = {
    b"DXT1": 71,
    b"DXT2": 74,
    b"DXT3": 74,
    b"DXT4": 77,
    b"DXT5": 77,
    b"ATI1": 80,
    b"BC4U": 80,
    b"ATI2": 83,
    b"BC5U": 83,
    b"A2XY": 83,
    **{
        direct3d_9_format.to_bytes(4, "little"): dxgi_format
        for direct3d_9_format, dxgi_format in {
            36: 11,
            110: 13,
            111: 54,
            112: 34,
            113: 10,
            114: 41,
            115: 16,
            116: 2,
        }.items()
    },
}
"""The DXGI_FORMAT of each FourCC code."""

_SIGNED_FORMATS = {(16, 0xFF): 51, (32, 0xFF): 31, (32, 0xFFFF): 37}
"""The DXGI_FORMAT of each Direct3D 9 bump format, by its bits per pixel and red mask."""


class DdsImage(NamedTuple):
    levels: list[list[Image]]  # the layers of each mip level, with the top row first
    format: PixelFormat
    is_cube: bool


def read_dds(path: Path) -> DdsImage:
    check_asset(path)
    with redirect_path(path).open("rb") as file:
        header = file.read(_HEADER.size)
        if len(header) < _HEADER.size or not header.startswith(b"DDS "):
            raise ShaderproofError(f"cannot read the image {path}: it has no DDS header")
        _, height, width, depth, level_count, flags, fourcc, bit_count, *masks, caps = _HEADER.unpack(header)
        is_cube, is_volume, array_size = bool(caps & _CUBE_MAP_CAP), bool(caps & _VOLUME_CAP), 1
        if fourcc == b"DX10":
            extension = file.read(_DX10_HEADER.size).ljust(_DX10_HEADER.size, b"\0")
            dxgi_format, dimension, options, array_size = _DX10_HEADER.unpack(extension)
            is_cube, is_volume = bool(options & _DX10_CUBE_MAP_FLAG), dimension == _DX10_VOLUME_DIMENSION
            format_, description = _DXGI_FORMATS.get(dxgi_format), f"DXGI_FORMAT {dxgi_format}"
        elif is_cube and caps & _ALL_FACES_CAPS != _ALL_FACES_CAPS:
            raise UnsupportedError(f"{path} is a cube map with fewer than 6 faces, which is not supported")
        else:
            format_, description = _identify_legacy_format(flags, fourcc, bit_count, masks)
        if format_ is None:
            raise UnsupportedError(f"{path} has the DDS pixel format {description}, which is not supported")
        surface_count, depth = max(array_size, 1) * (6 if is_cube else 1), max(depth, 1) if is_volume else 1
        check_image_size(path, width, height)
        check_texture_size(str(path), width, height, surface_count * depth)
        level_count = min(max(level_count, 1), max(width, height, depth).bit_length())
        levels: list[list[Image]] = [[] for _ in range(level_count)]
        for _ in range(surface_count):  # each array element or face has its own mip chain
            for index, level in enumerate(levels):
                level_width, level_height, level_depth = (max(size >> index, 1) for size in (width, height, depth))
                byte_count = format_.count_bytes(level_width, level_height)
                for _ in range(level_depth):
                    if len(data := file.read(byte_count)) < byte_count:
                        raise ShaderproofError(f"cannot read the image {path}: it is truncated in mip level {index}")
                    level.append(format_.decode_pixels(data, level_width, level_height))
    return DdsImage(levels, format_, is_cube)


def _identify_legacy_format(
    flags: int, fourcc: bytes, bit_count: int, masks: list[int]
) -> tuple[PixelFormat | None, str]:
    """Returns the format of a header without the DX10 extension, or None if it is unsupported, and its description."""
    if flags & _FOURCC_FLAG or fourcc in _FOURCC_FORMATS:
        description = fourcc.decode() if fourcc.isalnum() else f"D3DFORMAT {int.from_bytes(fourcc, 'little')}"
        return _DXGI_FORMATS.get(_FOURCC_FORMATS.get(fourcc, 0)), description
    description = f"with {bit_count} bits per pixel and the flags {flags:#x}"
    if flags & _SIGNED_FLAG:
        return _DXGI_FORMATS.get(_SIGNED_FORMATS.get((bit_count, masks[0]), 0)), description
    red, green, blue, alpha = (mask & ((1 << min(bit_count, 32)) - 1) for mask in masks)
    alpha = alpha if flags & _ALPHA_FLAGS else 0
    if flags & _YUV_FLAG or bit_count not in (8, 16, 24, 32) or not red | green | blue | alpha:
        return None, description
    if green == R10G10B10A2.masks[1]:  # Direct3D 9's tools write this format with the red and blue masks swapped
        red, blue = blue, red
    return PackedFormat(bit_count // 8, (red, green, blue, alpha)), description
