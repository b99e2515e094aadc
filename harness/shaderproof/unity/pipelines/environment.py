"""The inputs that every pass has in every pipeline: time, ambient colors, fog, reflections and lookup tables."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from shaderproof.frame import Color, FilterMode, SampledTexture, Sampler, TextureFormat, create_texture
from shaderproof.ir import TextureDimension
from shaderproof.unity import geometry
from shaderproof.unity.color import convert_color
from shaderproof.unity.importers.textures.loader import CLAMP_SAMPLER
from shaderproof.unity.materials.material import TextureSource
from shaderproof.unity.pipelines.reflection_probe import compute_mean_color, load_probe_source
from shaderproof.unity.pipelines.shader_inputs import ShaderInputs, get_white_texture
from shaderproof.unity.scene import AmbientGradient, Environment, Fog, SceneReflection

_LN_2 = 0.6931471805599453
_SQRT_LN_2 = 0.8325546111576977
_BLACK = (0.0, 0.0, 0.0)
_BAYER_MATRIX = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])

_CONSTANT_UNIFORMS = {
    "unity_LightmapST": (1.0, 1.0, 0.0, 0.0),
    "unity_ProbesOcclusion": (1.0, 1.0, 1.0, 1.0),
    "unity_DynamicLightmapST": (1.0, 1.0, 0.0, 0.0),
    "unity_OcclusionMaskSelector": (1.0, 0.0, 0.0, 0.0),
    "unity_SpecCube0_BoxMin": (-1e30, -1e30, -1e30, 1.0),  # w is the blend weight of the first probe
    "unity_SpecCube0_BoxMax": (1e30, 1e30, 1e30, 1.0),
    "unity_SpecCube1_BoxMin": (-1e30, -1e30, -1e30, 1.0),
    "unity_SpecCube1_BoxMax": (1e30, 1e30, 1e30, 1.0),
    "unity_ShadowColor": (0.42, 0.478, 0.627, 1.0),
    "unity_SHC": (0.0, 0.0, 0.0, 1.0),
    "unity_LightPosition": ((1.0, 0.0, 0.0, 0.0),) * 8,
    "unity_StereoScaleOffset": ((1.0, 1.0, 0.0, 0.0),) * 2,
}


@cache
def _create_dither_mask(dimension: TextureDimension) -> SampledTexture:
    """Returns the dither texture of `dimension`: sixteen 4x4 Bayer patterns of increasing coverage.

    The patterns are the slices of a 3D texture, or are stacked vertically in a 2D texture.
    """
    is_covered = np.array([(level + level // 15) > _BAYER_MATRIX for level in range(16)])
    texels = np.repeat(is_covered[..., np.newaxis] * np.uint8(255), 4, axis=-1)
    shape = (16, 4, 4, 4) if dimension is TextureDimension.VOLUME else (1, 64, 4, 4)
    return SampledTexture(
        create_texture((texels.reshape(shape),), TextureFormat.RGBA8, dimension), Sampler(FilterMode.POINT)
    )


@cache
def _create_specular_table(_: TextureDimension) -> SampledTexture:
    """Returns BRDF3's specular lookup texture, whose u coordinate is (R·L)⁴ and v coordinate is roughness.

    Each texel is the normalized Blinn-Phong term divided by 16.
    """
    fourth_power, roughness = np.meshgrid(np.arange(1024) / 1023, np.arange(64) / 63)
    exponent = np.maximum(2 / np.maximum(roughness**4, 1e-4) - 2, 1e-4)
    specular = geometry.round_to_float32((fourth_power ** (exponent / 16) * (exponent + 2) / 128).clip(0, 1))
    texels = np.repeat(specular.astype(np.float32)[np.newaxis, ..., np.newaxis], 4, axis=-1)
    return SampledTexture(create_texture((texels,), TextureFormat.RGBA32F), CLAMP_SAMPLER)


_CONSTANT_TEXTURES: dict[str, TextureSource] = {
    "_DitherMaskLOD": lambda _: _create_dither_mask(TextureDimension.VOLUME),
    "_DitherMaskLOD2D": lambda _: _create_dither_mask(TextureDimension.D2),
    "unity_NHxRoughness": _create_specular_table,
    "_ShadowMapTexture": get_white_texture,
}


def create_environment_inputs(environment: Environment, is_linear: bool) -> ShaderInputs:
    """Returns the ambient, fog and reflection inputs of `environment`, and the engine's constants."""
    # `IndirectLighting` supplies the reflection of a scene file.
    reflection = "none" if isinstance(environment.reflection, SceneReflection) else environment.reflection
    probe = load_probe_source(reflection, is_linear)
    uniforms = _CONSTANT_UNIFORMS | _create_ambient_uniforms(environment.ambient, is_linear)
    uniforms["unity_IndirectSpecColor"] = lambda: compute_mean_color(probe(TextureDimension.CUBE).image)
    textures = _CONSTANT_TEXTURES | {"unity_SpecCube0": probe, "unity_SpecCube1": probe}
    return ShaderInputs(uniforms, textures) | _create_fog_inputs(environment.fog, is_linear)


def _create_ambient_uniforms(ambient: Color | AmbientGradient, is_linear: bool) -> dict[str, Any]:
    colors = (
        (ambient.sky, ambient.equator, ambient.ground)
        if isinstance(ambient, AmbientGradient)
        else (ambient, _BLACK, _BLACK)
    )
    sky, equator, ground = (convert_color(color, is_linear) for color in colors)
    return {
        "unity_AmbientSky": sky,
        "unity_AmbientEquator": equator,
        "unity_AmbientGround": ground,
        "glstate_lightmodel_ambient": tuple(channel / 2 for channel in sky),
    }


def _create_fog_inputs(fog: Fog, is_linear: bool) -> ShaderInputs:
    uniforms = {
        "unity_FogColor": convert_color(fog.color, is_linear),
        "unity_FogStart": (fog.start,) * 4,
        "unity_FogEnd": (fog.end,) * 4,
        "unity_FogDensity": (fog.density,) * 4,
    }
    if fog.mode == "none":
        return ShaderInputs(uniforms)
    slope = 1 / (fog.end - fog.start) if fog.mode == "linear" else 0.0
    parameters = (fog.density / _SQRT_LN_2, fog.density / _LN_2, -slope, fog.end * slope)
    return ShaderInputs(uniforms | {"unity_FogParams": parameters}, keywords=frozenset({f"FOG_{fog.mode.upper()}"}))
