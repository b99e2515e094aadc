"""Textures, the storage behind render targets, and samplers."""

from __future__ import annotations

import ctypes
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from shaderproof.backends.opengl import functions as gl
from shaderproof.backends.opengl import limits
from shaderproof.backends.opengl.cache import ObjectCache
from shaderproof.backends.opengl.context import Driver
from shaderproof.diagnostics import UnsupportedError
from shaderproof.frame import FilterMode, SampledTexture, Sampler, Texture, TextureDescriptor, TextureFormat, WrapMode
from shaderproof.ir import TextureDimension

FIRST_FACE = 0x8515
MULTISAMPLE_TARGET = 0x9100
TEXTURE_TARGETS = {
    TextureDimension.D2: 0x0DE1,
    TextureDimension.CUBE: 0x8513,
    TextureDimension.VOLUME: 0x806F,
    TextureDimension.ARRAY: 0x8C1A,
    TextureDimension.CUBE_ARRAY: 0x9009,
}

_MAX_LEVEL = 0x813D
_SIZE_LIMITS = {
    TextureDimension.CUBE: "GL_MAX_CUBE_MAP_TEXTURE_SIZE",
    TextureDimension.CUBE_ARRAY: "GL_MAX_CUBE_MAP_TEXTURE_SIZE",
    TextureDimension.VOLUME: "GL_MAX_3D_TEXTURE_SIZE",
}
_FORMATS = {  # the internal format, the pixel format and the pixel type
    TextureFormat.RGBA8: (0x8058, gl.RGBA, gl.UNSIGNED_BYTE),
    TextureFormat.SRGB8: (0x8C43, gl.RGBA, gl.UNSIGNED_BYTE),
    TextureFormat.RGBA16F: (0x881A, gl.RGBA, gl.FLOAT),
    TextureFormat.RGBA32F: (0x8814, gl.RGBA, gl.FLOAT),
    TextureFormat.DEPTH: (0x88F0, 0x84F9, 0x84FA),
}
_MAGNIFICATION, _MINIFICATION, _WRAP_AXES = 0x2800, 0x2801, (0x2802, 0x2803, 0x8072)
_FILTERS = {
    FilterMode.POINT: (gl.NEAREST, 0x2700),
    FilterMode.BILINEAR: (gl.LINEAR, 0x2701),
    FilterMode.TRILINEAR: (gl.LINEAR, 0x2703),
}
_WRAPS = {WrapMode.REPEAT: 0x2901, WrapMode.CLAMP: 0x812F, WrapMode.MIRROR: 0x8370, WrapMode.MIRROR_ONCE: 0x8743}
_MIRROR_ONCE = {"GL_ARB_texture_mirror_clamp_to_edge", "GL_EXT_texture_mirror_clamp", "GL_ATI_texture_mirror_once"}

type _PoolKey = tuple[TextureDescriptor, int]


class Textures:
    """The owner of the OpenGL textures.

    Render targets with equal descriptors and disjoint lifetimes share one texture.
    """

    def __init__(self, driver: Driver, functions: gl.Functions) -> None:
        self._driver = driver
        self._gl = functions
        self._names = ObjectCache[int](self._delete_texture, max_items=256, max_bytes=256 << 20)
        self._samplers: dict[Sampler, int] = {}  # there are only 192 different ones
        self._pool_keys: dict[Texture, _PoolKey] = {}  # of the live render targets
        self._released_keys: dict[TextureDescriptor, list[_PoolKey]] = {}
        self._allocation_counts: Counter[TextureDescriptor] = Counter()

    def get_name(self, texture: Texture) -> int:
        key = self._get_pool_key(texture) if texture.is_render_target else texture
        return self._names.get_or_create_item(key, lambda: self._create_texture(texture), texture.descriptor.byte_count)

    def release_render_targets(self, render_targets: Iterable[Texture]) -> None:
        """Makes the storage of `render_targets` available to later render targets of this frame."""
        for texture in render_targets:
            if key := self._pool_keys.pop(texture, None):
                self._released_keys.setdefault(texture.descriptor, []).append(key)

    def bind_units(self, units: Sequence[SampledTexture]) -> None:
        for unit, (image, sampler) in enumerate(units):
            self._gl.active_texture(gl.FIRST_TEXTURE_UNIT + unit)
            self._gl.bind_texture(TEXTURE_TARGETS[image.dimension], self.get_name(image))
            self._gl.bind_sampler(unit, self._samplers.get(sampler) or self._create_sampler(sampler))

    def write_texels(self, texture: Texture, texels: NDArray[np.float32]) -> None:
        """Overwrites all layers of the render target `texture` with `texels`."""
        self._gl.bind_texture(TEXTURE_TARGETS[texture.dimension], self.get_name(texture))
        self._upload_level(texture, 0, texels.shape[:3], [layer.ctypes.data for layer in texels])

    def end_frame(self) -> None:
        self._pool_keys.clear()
        self._released_keys.clear()
        self._allocation_counts.clear()
        self._names.evict_items()

    def _get_pool_key(self, texture: Texture) -> _PoolKey:
        """Returns the cache key for the storage of the render target `texture`.

        Before the pool grows, released storage is deleted.
        """
        if texture not in self._pool_keys:
            descriptor = texture.descriptor
            if not self._released_keys.get(descriptor):
                for key in chain.from_iterable(self._released_keys.values()):
                    self._names.remove_item(key)
                self._allocation_counts[descriptor] += 1
                self._released_keys = {descriptor: [(descriptor, self._allocation_counts[descriptor])]}
            self._pool_keys[texture] = self._released_keys[descriptor].pop()
        return self._pool_keys[texture]

    def _create_texture(self, image: Texture) -> int:
        width, height, layers, _ = image.size
        limit = _SIZE_LIMITS.get(image.dimension, "GL_MAX_TEXTURE_SIZE")
        limits.check_limit(self._driver, limit, max(width, height), "texels per side of a texture")
        limit = "GL_MAX_ARRAY_TEXTURE_LAYERS" if image.dimension.is_array else limit
        limits.check_limit(self._driver, limit, layers, "layers in a texture")
        name = gl.generate_name(self._gl.gen_textures)
        if image.sample_count > 1:
            self._allocate_samples(image, name)
        else:
            self._allocate_levels(image, name)
        try:
            limits.raise_pending_error(self._driver, f"creating a texture of {width}x{height} pixels")
        except Exception:
            self._delete_texture(name)
            raise
        return name

    def _allocate_samples(self, image: Texture, name: int) -> None:
        """Allocates the multisampled `image`. A driver that lacks its sample count uses the nearest that it has."""
        sample_count, internal = min(image.sample_count, self._driver.context.max_samples), _FORMATS[image.format][0]
        self._gl.bind_texture(MULTISAMPLE_TARGET, name)
        self._gl.tex_image_2d_multisample(MULTISAMPLE_TARGET, sample_count, internal, image.width, image.height, True)

    def _allocate_levels(self, image: Texture, name: int) -> None:
        (width, height, layers, levels), target = image.size, TEXTURE_TARGETS[image.dimension]
        self._gl.bind_texture(target, name)
        self._gl.tex_parameter(target, _MAX_LEVEL, levels - 1)
        if image.is_render_target:
            self._upload_level(image, 0, (layers, height, width), [None] * layers)
        for level, texels in enumerate(map(np.ascontiguousarray, image.levels)):
            self._upload_level(image, level, texels.shape[:3], [layer.ctypes.data for layer in texels])

    def _upload_level(self, image: Texture, level: int, shape: tuple[int, ...], layers: Sequence[int | None]) -> None:
        """Specifies mip `level` of `image`. `layers` contains the address of each layer's texels, or None."""
        (depth, height, width), (internal, layout, type_) = shape, _FORMATS[image.format]
        target = TEXTURE_TARGETS[image.dimension]
        if image.dimension is TextureDimension.VOLUME or image.dimension.is_array:
            self._gl.tex_image_3d(target, level, internal, width, height, depth, 0, layout, type_, layers[0])
            return
        for face, address in enumerate(layers, FIRST_FACE if image.dimension is TextureDimension.CUBE else target):
            self._gl.tex_image_2d(face, level, internal, width, height, 0, layout, type_, address)

    def _delete_texture(self, name: int) -> None:
        self._gl.delete_textures(1, ctypes.byref(ctypes.c_uint(name)))

    def _create_sampler(self, sampler: Sampler) -> int:
        if WrapMode.MIRROR_ONCE in sampler.wrap and _MIRROR_ONCE.isdisjoint(self._driver.context.extensions):
            raise UnsupportedError(f"{self._driver.name} does not support the mirror-once wrap mode")
        name = self._samplers[sampler] = gl.generate_name(self._gl.gen_samplers)
        settings = (*_FILTERS[sampler.filter], *(_WRAPS[wrap] for wrap in sampler.wrap))
        for parameter, setting in zip((_MAGNIFICATION, _MINIFICATION, *_WRAP_AXES), settings, strict=True):
            self._gl.sampler_parameter(name, parameter, setting)
        return name
