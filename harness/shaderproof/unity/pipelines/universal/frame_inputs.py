"""The uniforms and textures that URP sets for a whole frame, excluding light inputs."""

from __future__ import annotations

import numpy as np

from shaderproof.unity.materials.material import TextureSource
from shaderproof.unity.pipelines.context import RenderContext
from shaderproof.unity.pipelines.shader_inputs import ShaderInputs, get_white_texture
from shaderproof.unity.pipelines.time_inputs import create_universal_time_uniforms


def reinterpret_mask(mask: int) -> np.float32:
    """Returns the float with the bits of `mask`, as URP passes rendering layers."""
    return np.uint32(mask).view(np.float32)


_CONSTANT_UNIFORMS = {
    **dict.fromkeys(("unity_SpriteColor", "_RTHandleScale"), (1.0, 1.0, 1.0, 1.0)),
    "unity_SpriteProps": (1.0, 1.0, 0.0, 0.0),
    "unity_RenderingLayer": (reinterpret_mask(1), 0.0, 0.0, 0.0),
    "_MainLightLayerMask": 1,
    "_MainLightPosition": (0.0, 0.0, 1.0, 0.0),
    "_MainLightCookieTextureFormat": -1.0,
    "_GlobalMipBias": (0.0, 1.0),
    "_GlossyEnvironmentCubeMap_HDR": (1.0, 1.0, 0.0, 0.0),
}
_PLACEHOLDER_TEXTURES: dict[str, TextureSource] = dict.fromkeys(
    ("_ScreenSpaceOcclusionTexture", "_ScreenSpaceShadowmapTexture", "_MainLightShadowmapTexture"), get_white_texture
)


def create_universal_inputs(context: RenderContext, common_inputs: ShaderInputs) -> ShaderInputs:
    """Returns URP's per-frame shader inputs for `context`, derived in part from `common_inputs`."""
    width, height = context.size
    uniforms = {
        "_ScaledScreenParams": (width, height, 1 + 1 / width, 1 + 1 / height),
        "_ScreenSize": (width, height, 1 / width, 1 / height),
        "_ScaleBiasRt": (-1.0, 1.0, -1.0, 1.0) if context.clip_space.y_sign < 0 else (1.0, 0.0, 1.0, 1.0),
        **create_universal_time_uniforms(context.scene.time),
        "unity_MatrixInvP": context.camera_view.compute_clip_to_view,
        "unity_MatrixInvVP": context.camera_view.compute_clip_to_world,
    }
    textures = _PLACEHOLDER_TEXTURES | {"_GlossyEnvironmentCubeMap": common_inputs.textures["unity_SpecCube0"]}
    return ShaderInputs(_CONSTANT_UNIFORMS | uniforms, textures)
