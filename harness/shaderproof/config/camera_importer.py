"""Applies the camera keys of a case to a scene's camera or to the default camera."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from shaderproof.config.scene_schema import (
    DEFAULT_BACKGROUND,
    DEFAULT_CAMERA_POSITION,
    DEFAULT_FAR,
    DEFAULT_FOV,
    DEFAULT_NEAR,
    CameraConfig,
    ColorValue,
)
from shaderproof.unity import geometry
from shaderproof.unity.color import parse_color
from shaderproof.unity.pipelines.renderers import load_renderer_model
from shaderproof.unity.scene import Camera, Location, MeshRenderer, create_transform

DEFAULT_CAMERA = Camera(
    transform=create_transform(DEFAULT_CAMERA_POSITION, np.eye(3)),
    fov=DEFAULT_FOV,
    orthographic_size=None,
    near=DEFAULT_NEAR,
    far=DEFAULT_FAR,
    hdr=None,
    background_color=DEFAULT_BACKGROUND,
)

_FRAMING_ROTATION = (20.0, -20.0, 0.0)  # shows three sides of a box, under the default light
_FRAMING_MARGIN = 1.1
_CORNER_SIGNS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])


@lru_cache(64)  # equal cameras are then identical, which lets the pipelines cache their matrices
def override_camera(base: Camera, config: CameraConfig, background: ColorValue | None, *, has_skybox: bool) -> Camera:
    """Returns `base` with the keys that `config` sets. `has_skybox` is whether the case sets the key `skybox`."""
    position = base.transform.position if config.position is None else np.array(config.position)
    if config.look_at:
        rotation = geometry.create_look_rotation(config.look_at - position)
    else:
        rotation = base.transform.axes if config.rotation is None else geometry.create_rotation(config.rotation)
    camera = replace(
        base,
        transform=create_transform(position, rotation),
        fov=config.fov or base.fov,
        lens=None if config.fov or config.orthographic_size else base.lens,
        orthographic_size=config.orthographic_size or (None if config.fov else base.orthographic_size),
        near=base.near if config.near is None else config.near,
        far=base.far if config.far is None else config.far,
        hdr=base.hdr if config.hdr is None else config.hdr,
        has_depth_texture=base.has_depth_texture if config.depth_texture is None else config.depth_texture,
        has_opaque_texture=base.has_opaque_texture if config.opaque_texture is None else config.opaque_texture,
        background_color=base.background_color if background is None else parse_color(background),
        clear_flags="skybox" if has_skybox else base.clear_flags if background is None else "color",
        skybox=None if has_skybox else base.skybox,
    )
    if camera.far <= camera.near or (camera.near <= 0 and not camera.is_orthographic):
        message = f"the scene's camera cannot have its clipping planes at {camera.near:g} and {camera.far:g}"
        raise Location(("camera",)).create_error(f"{message}; set both 'near' and 'far'")
    return camera


def frame_renderers(renderers: Sequence[MeshRenderer], config: CameraConfig, size: tuple[int, int]) -> Camera:
    """Returns a camera whose view contains the bounds of `renderers`, with the direction and lens of `config`.

    Objects that are flat in z, such as sprites, are seen from the front by default.
    """
    if not renderers or config.position is not None:
        return DEFAULT_CAMERA
    models = map(load_renderer_model, renderers)
    boxes = (
        item.transform.compute_bounds(model.center, model.extents)
        for item, model in zip(renderers, models, strict=True)
    )
    corners = np.concatenate([center + _CORNER_SIGNS * extents for center, extents in boxes])
    low, high = corners.min(axis=0), corners.max(axis=0)
    center = np.array(config.look_at) if config.look_at else (low + high) / 2
    is_flat = high[2] - low[2] <= 1e-3 * (high - low).max()
    axes = geometry.create_rotation(config.rotation or ((0.0, 0.0, 0.0) if is_flat else _FRAMING_ROTATION))
    x, y, z = geometry.dot(axes.T[:, np.newaxis], corners - center)
    half_height = geometry.tangent((config.fov or DEFAULT_FOV) / 2) / _FRAMING_MARGIN
    distances = np.maximum(np.abs(x) * size[1] / size[0], np.abs(y)) / half_height - z
    radius = max(math.sqrt((x * x + y * y + z * z).max()), 1e-3)
    distance = max(float(distances.max()), radius * 0.05 - float(z.min()))
    forward = axes[:, 2]
    position = center - forward * distance
    transform = create_transform(position, axes)
    return replace(DEFAULT_CAMERA, transform=transform, near=radius * 0.02, far=max(distance + radius * 4, DEFAULT_FAR))
