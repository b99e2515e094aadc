"""Prefilters the mip levels of a cube map for increasing roughness."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from shaderproof.frame import Texture, TextureFormat, create_texture
from shaderproof.ir import TextureDimension
from shaderproof.unity import geometry
from shaderproof.unity.color import convert_to_gamma
from shaderproof.unity.geometry import Array
from shaderproof.unity.importers.textures.cube_maps import (
    add_face_borders,
    compute_texel_directions,
    sample_nearest_texels,
    sample_trilinearly,
)
from shaderproof.unity.importers.textures.mipmaps import decode_texels, generate_mipmaps

_ROUGHEST_LEVEL = 6
_SAMPLE_COUNTS = (21, 34, 55, 89)  # for mip level 1 and the following ones, as in Unity's core library
_BASE_LEVEL_VARIANCE = 2.2e-6  # in squared face widths; fitted to one of Unity's images
_GOLDEN_ANGLE = 137.50776  # in degrees


def compute_level_roughness(level: int) -> float:
    """Returns the roughness p² for which shaders sample the mip `level` of a reflection probe.

    The perceptual roughness p solves `level = 6 * p * (1.7 - 0.7 * p)`.
    """
    perceptual_roughness = (1.7 - math.sqrt(2.89 - 2.8 * min(level / _ROUGHEST_LEVEL, 1))) / 1.4
    return perceptual_roughness * perceptual_roughness


def add_alpha(rgb: Array) -> NDArray[np.float32]:
    texels = np.ones((*rgb.shape[:3], 4), np.float32)
    texels[..., :3] = rgb
    return texels


def _generate_lobe_samples(size: int, roughness: float, sample_count: int) -> Iterator[tuple[Array, float, float]]:
    """Yields the directions, weight and solid angle of each sample of a GGX lobe of `roughness`, on a fixed spiral.

    The directions are those for every texel of a cube map of `size`. Samples below the horizon are omitted.
    """
    normal = compute_texel_directions(size)
    tangent = geometry.normalize(geometry.cross(np.array([0.0, 1.0, 0.0]), normal), (1.0, 0.0, 0.0))
    bitangent = geometry.cross(normal, tangent)
    roughness_squared = roughness * roughness
    for index in range(sample_count):
        fraction = (index + 0.5) / sample_count
        n_dot_h_squared = (1 - fraction) / (1 + (roughness_squared - 1) * fraction)
        n_dot_l = 2 * n_dot_h_squared - 1
        if n_dot_l <= 0:
            return
        sine, cosine = geometry.sine_and_cosine(index * _GOLDEN_ANGLE)
        direction = normal * n_dot_l + (tangent * cosine + bitangent * sine) * math.sqrt(1 - n_dot_l * n_dot_l)
        denominator = n_dot_h_squared * (roughness_squared - 1) + 1
        yield direction, n_dot_l, 4 * math.pi * denominator * denominator / (roughness_squared * sample_count)


def convolve_ggx(mip_chain: list[NDArray[np.float32]], size: int, roughness: float) -> Array:
    """Returns cube map faces of `size` texels per side: `mip_chain` convolved with a GGX lobe of `roughness`.

    Each sample reads the nearest texel. A sample that covers a larger solid angle reads a smaller mip level.
    """
    radiance_sum, weight_sum = np.zeros((6, size, size, 3)), 0.0
    for direction, weight, solid_angle in _generate_lobe_samples(size, roughness, min(max(1024 // size, 16), 128)):
        texels = next((level for level in mip_chain if level.shape[1] ** 2 * solid_angle < 8), mip_chain[-1])
        radiance_sum += sample_nearest_texels(texels, direction)[..., :3].astype(np.float64) * weight
        weight_sum += weight
    return radiance_sum / weight_sum


def _prefilter_level(mip_chain: list[NDArray[np.float32]], target_level: int) -> Array:
    """Returns the faces of `target_level`, by filtered importance sampling of `mip_chain`, which has face borders.

    As in `IntegrateLD` of Unity's core library, the source mip level is biased by the roughness, which makes the
    roughest levels wider than the GGX lobe itself.
    """
    size, roughness = mip_chain[target_level].shape[1] - 2, compute_level_roughness(target_level)
    sample_count = _SAMPLE_COUNTS[min(target_level, len(_SAMPLE_COUNTS)) - 1]
    radiance_sum, weight_sum, last_level = np.zeros((6, size, size, 3)), 0.0, len(mip_chain) - 1
    texel_solid_angle = 4 * math.pi / (6 * (mip_chain[0].shape[1] - 2) ** 2)
    for direction, weight, solid_angle in _generate_lobe_samples(size, roughness, sample_count):
        lod = float(geometry.round_to_float32(math.log2(solid_angle / texel_solid_angle))) / 2 + roughness
        level, fraction = divmod(min(max(lod, 0), last_level), 1)
        levels = mip_chain[int(level)], mip_chain[min(int(level) + 1, last_level)]
        radiance_sum += sample_trilinearly(levels, fraction, direction) * weight
        weight_sum += weight
    return radiance_sum / weight_sum


def _blur_base_level(colors: Array) -> Array:
    """Returns the faces `colors` after the narrow blur that mip level 0 of Unity's convolved cube maps shows."""
    size = colors.shape[1]
    weight = min(_BASE_LEVEL_VARIANCE * size * size / 2, 1 / 4)
    previous, following = np.arange(-1, size - 1).clip(0, size - 1), np.arange(1, size + 1).clip(0, size - 1)
    for axis in (1, 2):
        neighbors = colors.take(previous, axis) + colors.take(following, axis)
        colors = colors + weight * (neighbors - 2 * colors)
    return colors


def convolve_cube_map(source: Texture, *, converts_to_gamma: bool) -> Texture:
    """Returns the linear cube map `source` with prefiltered mip levels, for glossy reflections."""
    mip_chain = [decode_texels(level, source.format) for level in generate_mipmaps(source).levels]
    levels = [_blur_base_level(mip_chain[0][..., :3].astype(np.float64))]
    bordered_chain = [add_face_borders(texels[..., :3]) for texels in mip_chain]
    levels += [_prefilter_level(bordered_chain, level) for level in range(1, len(mip_chain))]
    texels = encode_probe_levels(levels, converts_to_gamma=converts_to_gamma)
    return create_texture(texels, TextureFormat.RGBA32F, TextureDimension.CUBE)


def encode_probe_levels(levels: Iterable[Array], *, converts_to_gamma: bool) -> tuple[NDArray[np.float32], ...]:
    """Returns the opaque texels of the mip levels that have the linear colors `levels`."""
    return tuple(add_alpha(convert_to_gamma(rgb) if converts_to_gamma else rgb) for rgb in levels)
