"""Limits an imported image to the channels, range and precision of the format in which Unity stores it.

A compressed format has the precision of its decoded texels. `compression` adds its error to the finished mip chain.
"""

from __future__ import annotations

from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from shaderproof.frame import Image, get_white_level
from shaderproof.unity.importers.chunks import map_rows

type BlockEncoding = Literal["color", "red_green"]  # BC1 and BC3; BC4 and BC5

BLOCK_SIZE = 4


class StorageFormat(NamedTuple):
    bit_counts: tuple[int, int, int, int]  # of each channel; 0 for a missing channel
    is_float: bool = False
    is_signed: bool = False
    can_be_srgb: bool = True
    block_encoding: BlockEncoding | None = None  # None if the format is lossless, or its error is not reproduced

    @property
    def is_8_bit(self) -> bool:
        """Whether a byte can represent each channel."""
        return max(self.bit_counts) <= 8


RGBA32 = StorageFormat((8, 8, 8, 8))
BC3 = RGBA32._replace(block_encoding="color")  # without alpha, it decodes to the same texels as BC1
BC4 = StorageFormat((8, 0, 0, 0), can_be_srgb=False, block_encoding="red_green")
RGBA64 = StorageFormat((16, 16, 16, 16))
RGBA_HALF = StorageFormat((16, 16, 16, 16), is_float=True, is_signed=True)
BC6H = StorageFormat((16, 16, 16, 0), is_float=True)

STORAGE_FORMATS = {
    1: StorageFormat((0, 0, 0, 8)),  # Alpha8
    **dict.fromkeys((2, 13), StorageFormat((4, 4, 4, 4))),  # ARGB16, RGBA16
    **dict.fromkeys((3, 28), StorageFormat((8, 8, 8, 0))),  # RGB24, DXT1Crunched
    **dict.fromkeys((30, 32, 34, 45, 64), StorageFormat((8, 8, 8, 0))),  # the RGB formats of PVRTC and ETC
    **dict.fromkeys((4, 5, 14, 25, 29), RGBA32),  # RGBA32, ARGB32, BGRA32, BC7, DXT5Crunched
    **dict.fromkeys((31, 33, 47, *range(48, 60), 65), RGBA32),  # the RGBA formats of PVRTC, ETC and ASTC
    7: StorageFormat((5, 6, 5, 0)),  # RGB16
    9: StorageFormat((16, 0, 0, 0), can_be_srgb=False),  # R16
    10: BC3._replace(bit_counts=(8, 8, 8, 0)),  # DXT1
    12: BC3,  # DXT5
    15: RGBA_HALF._replace(bit_counts=(16, 0, 0, 0)),  # RHalf
    16: RGBA_HALF._replace(bit_counts=(16, 16, 0, 0)),  # RGHalf
    17: RGBA_HALF,
    18: RGBA_HALF._replace(bit_counts=(32, 0, 0, 0)),  # RFloat
    19: RGBA_HALF._replace(bit_counts=(32, 32, 0, 0)),  # RGFloat
    20: RGBA_HALF._replace(bit_counts=(32, 32, 32, 32)),  # RGBAFloat
    **dict.fromkeys((22, 24), BC6H),  # RGB9E5, BC6H
    26: BC4,
    27: BC4._replace(bit_counts=(8, 8, 0, 0)),  # BC5
    41: StorageFormat((8, 0, 0, 0), can_be_srgb=False),  # EAC_R
    43: StorageFormat((8, 8, 0, 0), can_be_srgb=False),  # EAC_RG
    46: StorageFormat((8, 8, 8, 1)),  # ETC2_RGB4_PUNCHTHROUGH_ALPHA
    62: StorageFormat((8, 8, 0, 0)),  # RG16
    63: StorageFormat((8, 0, 0, 0)),  # R8
    **dict.fromkeys(range(66, 72), RGBA_HALF._replace(is_signed=False)),  # ASTC_HDR
    72: StorageFormat((16, 16, 0, 0), can_be_srgb=False),  # RG32
    73: StorageFormat((16, 16, 16, 0)),  # RGB48
    74: RGBA64,
}
"""The format of each TextureImporterFormat value."""


def select_automatic_format(image: Image, compressed_format: StorageFormat | None, *, is_hdr: bool) -> StorageFormat:
    """Returns the format that Unity selects for `image` on desktop platforms.

    `compressed_format` is the format of an image with a low dynamic range, or None if compression is disabled.
    """
    if is_hdr:
        return BC6H if compressed_format else RGBA_HALF
    if image.dtype != np.uint8 and image.max() > 1:  # a floating-point TIFF or PSD file
        return RGBA_HALF
    return compressed_format or RGBA64


def can_compress_size(width: int, height: int, *, has_mipmaps: bool) -> bool:
    """Returns whether Unity compresses a texture of `width` by `height` texels. Otherwise, it stores bytes."""
    if has_mipmaps:
        return width.bit_count() == height.bit_count() == 1 and min(width, height) >= BLOCK_SIZE
    return width % BLOCK_SIZE == height % BLOCK_SIZE == 0


def convert_to_storage(image: Image, format_: StorageFormat, *, is_hdr: bool) -> Image:
    """Returns `image` as a shader would sample it from `format_`.

    If `is_hdr` is set, the result has floats, because its linear values may later be encoded for the color space.
    """
    if image.dtype == np.uint8 and min(format_.bit_counts) >= 8:
        return image
    stores_bytes = image.dtype == np.uint8 or (format_.is_8_bit and not is_hdr)
    return map_rows(partial(_quantize_texels, format_, stores_bytes), image)


def _quantize_texels(format_: StorageFormat, stores_bytes: bool, texels: Image) -> Image:
    values: Image = texels / np.float32(get_white_level(texels))
    for index, bit_count in enumerate(format_.bit_counts):
        channel = values[..., index]
        if not bit_count:
            channel[...] = index == 3
        elif not format_.is_float:
            level_count = np.float32((1 << bit_count) - 1)
            channel[...] = np.rint(channel.clip(0, 1) * level_count) / level_count
        elif bit_count == 16:
            channel[...] = channel.astype(np.float16)
    if stores_bytes:
        levels = np.rint(values * 255)
        return np.asarray(levels, np.uint8)
    return values if format_.is_signed else np.maximum(values, 0)
