"""Loads the texture that a case configures, and creates Unity's default textures for empty slots."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Literal

import numpy as np

from shaderproof.diagnostics import ShaderproofError
from shaderproof.frame import (
    FilterMode,
    Image,
    SampledTexture,
    Sampler,
    Texture,
    TextureFormat,
    WrapMode,
    create_texture,
)
from shaderproof.ir import TextureDimension
from shaderproof.unity.color import convert_to_gamma, convert_to_linear
from shaderproof.unity.dependencies import ByteBudget, cache_with_dependencies
from shaderproof.unity.importers.chunks import split_rows
from shaderproof.unity.importers.textures.convolution import convolve_cube_map
from shaderproof.unity.importers.textures.cube_maps import extract_faces
from shaderproof.unity.importers.textures.decoding import check_texture_size
from shaderproof.unity.importers.textures.mipmaps import decode_texels, generate_mipmaps
from shaderproof.unity.importers.textures.processing import import_texture
from shaderproof.unity.scene import BUILTIN, TextureReference

DIMENSIONS = {
    "2d": TextureDimension.D2,
    "cube": TextureDimension.CUBE,
    "3d": TextureDimension.VOLUME,
    "2darray": TextureDimension.ARRAY,
    "cubearray": TextureDimension.CUBE_ARRAY,
}
_LAYOUT_DIMENSIONS = {
    "faces": (TextureDimension.CUBE,),
    "layers": (TextureDimension.VOLUME, TextureDimension.ARRAY, TextureDimension.CUBE_ARRAY),
}
_MAX_CACHED_BYTES = 512 << 20  # a scene with more textures imports them again for each frame
CLAMP_SAMPLER = Sampler(FilterMode.BILINEAR, (WrapMode.CLAMP,) * 3)

DEFAULT_TEXTURES = {
    "": ((128, 128, 128, 128), True),
    "white": ((255, 255, 255, 255), True),
    "black": ((0, 0, 0, 0), True),
    "gray": ((127, 127, 127, 127), True),
    "grey": ((127, 127, 127, 127), True),
    "red": ((255, 0, 0, 0), True),
    "linearGray": ((127, 127, 127, 127), False),
    "linearGrey": ((127, 127, 127, 127), False),
    "bump": ((127, 127, 255, 255), False),
}
"""The RGBA bytes of each default texture and whether they are sRGB, by name."""


def get_default_texture(name: str, dimension: TextureDimension, *, linear: bool) -> SampledTexture:
    """Returns Unity's default texture `name` for `dimension`. Only 2D textures have named defaults.

    If `linear` is set, a color texture has an sRGB format.
    """
    name = name if name in DEFAULT_TEXTURES and dimension is TextureDimension.D2 else ""
    color, srgb = DEFAULT_TEXTURES[name]
    size = 1 if dimension is not TextureDimension.D2 else 4 if name else 16
    return create_solid_texture(color, dimension, size, TextureFormat.SRGB8 if srgb and linear else TextureFormat.RGBA8)


@cache
def create_solid_texture(
    color: tuple[int, ...], dimension: TextureDimension, size: int = 1, format_: TextureFormat = TextureFormat.RGBA8
) -> SampledTexture:
    texels = np.full((6 if dimension.is_cube else 1, size, size, 4), color, np.uint8)
    return SampledTexture(create_texture((texels,), format_, dimension))


def load_texture(
    reference: TextureReference, dimension: TextureDimension, *, linear: bool, is_color: bool = True
) -> SampledTexture:
    """Returns the texture and sampler that `reference` describes.

    `is_color` is whether the image is sRGB when neither `reference` nor a `.meta` file specifies it.
    """
    if dimension not in _LAYOUT_DIMENSIONS.get(reference.layout, (dimension,)):
        raise ShaderproofError(f"a {dimension} texture cannot be created from '{reference.layout}'")
    if not reference.files:
        raise ShaderproofError("this texture requires a 'file'")
    is_color = is_color and reference.file != f"{BUILTIN}normal"
    texture, sampler = _build_texture(reference.files, dimension, linear, reference.srgb, reference.mipmaps, is_color)
    if reference.filter is not None:
        sampler = sampler._replace(filter=reference.filter)
    if reference.wrap:
        u, v = reference.wrap
        sampler = sampler._replace(wrap=(u, v, u))
    return SampledTexture(texture, sampler)


def _count_bytes(imported: tuple[Texture, Sampler]) -> int:
    return sum(level.nbytes for level in imported[0].levels)


@cache_with_dependencies(256, ByteBudget(_MAX_CACHED_BYTES, _count_bytes))
def _build_texture(
    files: tuple[str, ...],
    dimension: TextureDimension,
    linear: bool,
    srgb: bool | None,
    mipmaps: bool | None,
    is_color: bool,
) -> tuple[Texture, Sampler]:
    """Imports `files` as the layers of one texture of `dimension`, and returns it with its sampler.

    The sampling settings of the first file apply to the whole texture, unless `srgb` or `mipmaps` overrides them.
    """
    if dimension is TextureDimension.CUBE_ARRAY:
        cube_maps = (_build_texture((file,), TextureDimension.CUBE, linear, srgb, mipmaps, is_color) for file in files)
        return _stack_cube_maps(files, cube_maps)
    is_cube = dimension is TextureDimension.CUBE
    shape: Literal["layers", "cube", "face"] = "layers" if not is_cube else "cube" if len(files) == 1 else "face"
    images, sampling, is_hdr, stored_levels, block_encoding = import_texture(files[0], shape)
    height, width, _ = images[0].shape
    repeat_count = 6 if dimension is TextureDimension.CUBE and len(images) == 1 and width == height else len(files)
    check_texture_size(files[0], width, height, len(images) * repeat_count)
    for file in files[1:]:
        images += import_texture(file, shape).layers
        if images[-1].shape != images[0].shape:
            raise ShaderproofError(f"{file} must have the size of the first image, {width}x{height}")
        check_texture_size(file, width, height, len(images))
    srgb = next(choice for choice in (srgb, sampling.srgb, is_color) if choice is not None)
    format_ = TextureFormat.SRGB8 if srgb and linear else TextureFormat.RGBA8
    if any(image.dtype != np.uint8 for image in images):
        format_ = TextureFormat.RGBA32F
        images = [decode_texels(image, TextureFormat.RGBA8) if image.dtype == np.uint8 else image for image in images]
    has_mipmaps = sampling.mipmaps if mipmaps is None else mipmaps
    levels = [_stack_layers(images, dimension)]
    del images  # frees a copy of the texels before the mip levels are allocated
    if has_mipmaps and len(files) == 1:
        for layers in stored_levels:
            layer_count = max(len(levels[-1]) // 2, 1) if dimension is TextureDimension.VOLUME else len(levels[-1])
            if len(level := _stack_layers(layers, dimension)) != layer_count:
                raise ShaderproofError(f"the mip levels of {files[0]} are not those of a {dimension} texture")
            levels.append(level)
    if is_cube and has_mipmaps and sampling.is_convolved and len(levels) == 1:
        is_encoded = srgb and not is_hdr
        texels = decode_texels(levels[0], TextureFormat.RGBA8) if levels[0].dtype == np.uint8 else levels[0]
        colors = convert_to_linear(texels).astype(np.float32) if is_encoded else texels
        cube_map = create_texture((colors,), TextureFormat.RGBA32F, dimension)
        return convolve_cube_map(cube_map, converts_to_gamma=srgb and not linear), sampling.sampler
    if srgb and format_ is TextureFormat.RGBA32F and linear != is_hdr:
        for texels in levels:
            for rows in split_rows(texels.shape[1], texels.shape[0] * texels.shape[2]):
                texels[:, rows, :, :3] = (convert_to_linear if linear else convert_to_gamma)(texels[:, rows, :, :3])
    texture = create_texture(tuple(levels), format_, dimension)
    if has_mipmaps and len(levels) == 1:
        texture = generate_mipmaps(texture, sampling.mipmap_options)
    if block_encoding and format_ is not TextureFormat.RGBA32F:
        from shaderproof.unity.importers.textures.compression import apply_block_compression

        decoded_levels = tuple(apply_block_compression(level, block_encoding) for level in texture.levels)
        texture = create_texture(decoded_levels, format_, dimension)
    return texture, sampling.sampler


def _stack_cube_maps(files: tuple[str, ...], cube_maps: Iterator[tuple[Texture, Sampler]]) -> tuple[Texture, Sampler]:
    """Returns the array of `cube_maps`, which are imported from `files`, with the sampler of the first."""
    first, sampler = next(cube_maps)
    check_texture_size(files[0], first.width, first.height, 6 * len(files))
    mip_chains = [first.levels]
    for file, (cube_map, _) in zip(files[1:], cube_maps, strict=True):
        if cube_map.descriptor != first.descriptor:
            raise ShaderproofError(f"{file} must have the face size, format and mip levels of {files[0]}")
        mip_chains.append(cube_map.levels)
    levels = tuple(map(np.concatenate, zip(*mip_chains, strict=True)))
    return create_texture(levels, first.format, TextureDimension.CUBE_ARRAY), sampler


def _stack_layers(images: list[Image], dimension: TextureDimension) -> Image:
    height, width, _ = images[0].shape
    if dimension is not TextureDimension.CUBE:
        return np.stack([image[::-1] for image in (images[:1] if dimension is TextureDimension.D2 else images)])
    if len(images) == 1:
        return np.ascontiguousarray(extract_faces(images[0]))
    if len(images) != 6 or width != height:
        raise ShaderproofError(f"a cube map requires 6 square faces, not {len(images)} of {width}x{height}")
    return np.stack(images)
