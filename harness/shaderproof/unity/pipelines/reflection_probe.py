"""The reflection probe: a cube map whose mip levels are prefiltered for increasing roughness."""

from __future__ import annotations

import hashlib
import math
from functools import cache, lru_cache, partial
from typing import Literal

import numpy as np

from shaderproof.frame import FilterMode, SampledTexture, Sampler, Texture, TextureFormat, create_texture
from shaderproof.ir import TextureDimension
from shaderproof.unity.color import convert_color, convert_to_linear
from shaderproof.unity.geometry import Array
from shaderproof.unity.importers.textures.convolution import (
    add_alpha,
    compute_level_roughness,
    convolve_ggx,
    encode_probe_levels,
)
from shaderproof.unity.importers.textures.cube_maps import (
    compute_texel_directions,
    compute_texel_heights,
    sample_nearest_texels,
)
from shaderproof.unity.importers.textures.loader import CLAMP_SAMPLER, create_solid_texture, load_texture
from shaderproof.unity.importers.textures.mipmaps import decode_texels, generate_mipmaps
from shaderproof.unity.materials.material import TextureSource
from shaderproof.unity.pipelines.shader_inputs import create_texture_source
from shaderproof.unity.scene import TextureReference
from shaderproof.util.disk_cache import CacheEntry

_RESOLUTION = 128
_LEVELS = range(_RESOLUTION.bit_length())
PROBE_SAMPLER = Sampler(FilterMode.TRILINEAR, CLAMP_SAMPLER.wrap)


def load_probe_source(reflection: TextureReference | Literal["neutral", "none"], is_linear: bool) -> TextureSource:
    """Returns the reflection probe's texture source for `reflection`, in linear space if `is_linear`.

    A file is loaded eagerly, so that it is validated even if no shader samples it.
    """
    if reflection == "neutral":
        return lambda _: SampledTexture(_create_neutral_probe(is_linear), PROBE_SAMPLER)
    if reflection == "none":
        return lambda _: create_solid_texture((0, 0, 0, 0), TextureDimension.CUBE)
    with reflection.location.attribute_errors():
        cube_map = load_texture(reflection, TextureDimension.CUBE, linear=True).image
    return create_texture_source(SampledTexture(_prefilter_cube_map(cube_map, is_linear), PROBE_SAMPLER))


def compute_mean_color(probe: Texture) -> Array:
    """Returns the mean of the six faces of the last mip level of `probe`, with an alpha of 1."""
    return np.append(sum(decode_texels(probe.levels[-1], probe.format)[:, 0, 0, :3].astype(float)) / 6, 1.0)


def compute_decode_parameters(intensity: float, is_linear: bool) -> tuple[float, float, float, float]:
    """Returns the `_HDR` uniform of a probe with the gamma-space `intensity`."""
    return convert_color((intensity,) * 3, is_linear)[0], 1.0, 0.0, 0.0


@cache
def _create_neutral_probe(is_linear: bool) -> Texture:
    """Returns a cube map with a gray sky above a darker ground, in linear space if `is_linear`.

    The horizon gradient widens with each mip level's roughness, which approximates prefiltering.
    """
    levels = []
    for level in _LEVELS:
        horizon_width = 0.1 + 1.3 * math.sqrt(compute_level_roughness(level))
        elevation = (np.arange(-256, 257) / 256 / horizon_width).clip(-1, 1)
        gradient = 0.45 + 0.17 * elevation * (1.5 - 0.5 * elevation * elevation)
        indices = np.rint((compute_texel_heights(_RESOLUTION >> level)[..., np.newaxis] + 1) * 256).astype(np.intp)
        levels.append(add_alpha((convert_to_linear(gradient) if is_linear else gradient)[indices]))
    return create_texture(tuple(levels), TextureFormat.RGBA32F, TextureDimension.CUBE)


@lru_cache(8)
def _prefilter_cube_map(source: Texture, is_linear: bool) -> Texture:
    mip_chain = [decode_texels(level, source.format) for level in generate_mipmaps(source).levels]
    base_level = next(level for level in mip_chain if level.shape[1] <= _RESOLUTION)
    if base_level.shape[1] != _RESOLUTION:
        larger_level = mip_chain[max(len(mip_chain) - len(_LEVELS) - 1, 0)]
        base_level = sample_nearest_texels(larger_level, compute_texel_directions(_RESOLUTION))
    encode_levels = partial(encode_probe_levels, converts_to_gamma=not is_linear)
    colors = (convolve_ggx(mip_chain, _RESOLUTION >> level, compute_level_roughness(level)) for level in _LEVELS[1:])
    digest = hashlib.sha256(np.ascontiguousarray(source.levels[0])).hexdigest()
    entry = CacheEntry(f"prefiltered levels {digest} {source.descriptor} {is_linear}")
    rough_levels = entry.get_or_create_object(lambda: encode_levels(colors))
    levels = encode_levels([base_level[..., :3].astype(np.float64)]) + rough_levels
    return create_texture(levels, TextureFormat.RGBA32F, TextureDimension.CUBE)
