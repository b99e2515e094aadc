"""Creates the image descriptors through which sampling routines read textures and render targets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from shaderproof.backends.cpu.cube_borders import fill_cube_borders
from shaderproof.backends.cpu.records import IMAGE_DESCRIPTOR
from shaderproof.backends.cpu.render_targets import RenderTargets, get_padded_shape
from shaderproof.backends.cpu.sampler import SamplingKey, fetch_texel, sample_compare, sample_constant, sample_texture
from shaderproof.backends.cpu.texels import WINDOW_SIZE
from shaderproof.frame import UNORM8_FORMATS, SampledTexture, Texture
from shaderproof.ir import DepthComparison, TexelFetch, TextureAccess, TextureDimension
from shaderproof.jit import Routine

_MAX_CONSTANT_BYTES = 4096

_packed_textures: WeakKeyDictionary[Texture, tuple[NDArray[Any], tuple[int, ...], dict[object, Any]]] = (
    WeakKeyDictionary()
)


def get_image_descriptor(access: TextureAccess, is_biased: bool, bound: SampledTexture, targets: RenderTargets) -> Any:
    texture = bound.image
    if texture.is_render_target:
        return _create_descriptor(
            access,
            is_biased,
            bound,
            targets.get_texels(texture).ctypes.data,  # a cached batch must not keep the array alive
            (0,),
            get_padded_shape(texture.width, texture.height)[::-1],
        )
    if texture not in _packed_textures:
        _packed_textures[texture] = *_pack_mip_levels(texture.levels, texture.dimension), {}
    texels, level_offsets, descriptors = _packed_textures[texture]
    if (key := (access, is_biased, bound.sampler)) not in descriptors:
        descriptors[key] = _create_descriptor(access, is_biased, bound, texels, level_offsets, texture.size[:2])
    return descriptors[key]


def _create_descriptor(
    access: TextureAccess,
    is_biased: bool,
    bound: SampledTexture,
    texels: NDArray[Any] | int,
    level_offsets: tuple[int, ...],
    pitch: tuple[int, int],
) -> Any:
    image = bound.image
    width, height, layer_count, level_count = image.size
    return IMAGE_DESCRIPTOR(
        routine=_get_routine(access, is_biased, bound),
        texels=texels,
        width=width,
        height=height,
        layer_count=layer_count,
        last_level=level_count - 1,
        row_pitch=pitch[0],
        rows_per_layer=pitch[1],
        level_offsets=level_offsets,
    )


def _get_routine(access: TextureAccess, is_biased: bool, bound: SampledTexture) -> Routine:
    image = bound.image
    sampling = SamplingKey(image.format, image.dimension, bound.sampler)
    if isinstance(access, TexelFetch):
        return fetch_texel(key=sampling)
    if isinstance(access, DepthComparison):
        return sample_compare(key=sampling, is_reversed=access.is_reversed)
    if _has_one_color(image):  # such as the default of a texture property
        return sample_constant(format_=image.format)
    lod_mode = access.lod_mode if image.size[3] > 1 else None
    return sample_texture(
        key=SamplingKey(image.format, image.dimension, bound.sampler, lod_mode, is_biased, access.offset)
    )


def _has_one_color(image: Texture) -> bool:
    """Returns whether `image` is a small uploaded 8-bit texture whose texels are all equal."""
    if image.is_render_target or image.format not in UNORM8_FORMATS or image.levels[0].size > _MAX_CONSTANT_BYTES:
        return False
    return all((level == image.levels[0][0, 0, 0]).all() for level in image.levels)


def _pack_mip_levels(
    levels: Sequence[NDArray[Any]], dimension: TextureDimension
) -> tuple[NDArray[Any], tuple[int, ...]]:
    """Returns the texels of all `levels` in one array, and the offset of each level."""
    if dimension.is_cube:
        levels = [np.pad(level, ((0, 0), (1, 1), (1, 1), (0, 0))) for level in levels]
        for level in levels:
            for faces in np.split(level, len(level) // 6):
                fill_cube_borders(faces)
    flattened = [level.reshape(-1, level.shape[-1]) for level in levels]
    level_offsets = np.cumsum([0, *map(len, flattened[:-1])])
    padding = np.zeros((WINDOW_SIZE * (levels[0].shape[2] + 1), flattened[0].shape[1]), flattened[0].dtype)
    return np.ascontiguousarray(np.concatenate([*flattened, padding])), tuple(level_offsets.tolist())
