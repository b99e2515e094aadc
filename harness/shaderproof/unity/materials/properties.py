"""Converts property values to the uniforms and textures that a shader reads."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any

import numpy as np

from shaderproof.diagnostics import ShaderproofError
from shaderproof.frontend.shaderlab.model import Property, PropertyType, Shader
from shaderproof.ir import TextureDimension
from shaderproof.unity.color import HEX_COLOR, convert_color, convert_to_linear, parse_color, reject_byte_color
from shaderproof.unity.importers.textures.loader import DEFAULT_TEXTURES, DIMENSIONS, get_default_texture, load_texture
from shaderproof.unity.materials.asset import ResolvedMaterialAsset, TextureAssetLoader, find_texture_asset
from shaderproof.unity.materials.material import TextureSource
from shaderproof.unity.scene import BUILTIN, PropertyValue, TextureReference

SCALAR_TYPES = (PropertyType.FLOAT, PropertyType.INTEGER)
EXPECTED_TEXTURE_MESSAGE = 'is a texture: expected a file, "builtin:NAME" or a table'

_IDENTITY_SCALE_OFFSET = (1.0, 1.0, 0.0, 0.0)
_LAYOUT_DIMENSIONS = {"file": TextureDimension.D2, "faces": TextureDimension.CUBE, "layers": TextureDimension.ARRAY}


class PropertyBlock:
    """The mutable uniforms and textures of a material, initialized from the defaults of `shader` and from `asset`.

    `loader` loads the textures that either refers to by GUID.
    """

    def __init__(
        self, shader: Shader, asset: ResolvedMaterialAsset | None, loader: TextureAssetLoader, linear: bool
    ) -> None:
        self._shader, self._asset, self._loader, self._linear = shader, asset, loader, linear
        default_uniforms, default_textures = _compute_defaults(shader, linear)
        self.uniforms, self.textures = dict(default_uniforms), dict(default_textures)
        self.uniform_overrides: dict[str, Any] = {}
        for declared in shader.properties.values():
            if declared.default_asset:
                self._set_texture(declared.name, TextureReference())
        if asset:
            for declared, value in asset.iterate_values():
                self.uniforms[declared.name] = _convert_color_space(value, declared, linear)
            for declared in asset.iterate_texture_properties():
                slot = asset.material.texture_slots[declared.name]
                self._set_texture(declared.name, TextureReference(tiling=slot.tiling, offset=slot.offset))

    def set_property(self, name: str, value: PropertyValue) -> None:
        """Sets the property `name` to `value`. If `name` is undeclared, sets a uniform or texture instead."""
        declared = self._shader.properties.get(name)
        if declared and declared.type is not PropertyType.TEXTURE:
            self.uniforms[name] = _convert_color_space(_validate_value(value, declared), declared, self._linear)
        elif isinstance(value, TextureReference):
            self._set_texture(name, value)
        elif declared:
            raise ShaderproofError(f"this property {EXPECTED_TEXTURE_MESSAGE}")
        else:
            self.uniform_overrides[name] = convert_uniform(value, self._linear)

    def _set_texture(self, name: str, texture: TextureReference) -> None:
        declared = self._shader.properties.get(name)
        previous = self.uniforms.get(f"{name}_ST", _IDENTITY_SCALE_OFFSET)
        self.uniforms[f"{name}_ST"] = (*(texture.tiling or previous[:2]), *(texture.offset or previous[2:]))
        if declared and not texture.files and (reference := find_texture_asset(declared, self._asset)):
            self.textures[name] = partial(
                self._loader.load_property_texture, declared, reference, texture, self._linear
            )
        else:
            self.textures[name] = create_property_source(texture, declared, self._linear)
            if not texture.files:
                return
        self.uniforms.pop(f"{name}_TexelSize", None)  # the draw derives it from the image


@lru_cache(256)
def _compute_defaults(shader: Shader, linear: bool) -> tuple[Mapping[str, Any], Mapping[str, TextureSource]]:
    uniforms: dict[str, Any] = {}
    textures: dict[str, TextureSource] = {}
    for name, declared in shader.properties.items():
        if isinstance(declared.default, str):
            textures[name] = partial(get_default_texture, declared.default, linear=linear)
            uniforms |= {f"{name}_ST": _IDENTITY_SCALE_OFFSET, f"{name}_TexelSize": (1.0, 1.0, 1.0, 1.0)}
        else:
            uniforms[name] = _convert_color_space(declared.default, declared, linear)
    return uniforms, textures


def _get_default_texture_name(texture: TextureReference) -> str | None:
    """Returns NAME if `texture` is `builtin:NAME` for a key of `DEFAULT_TEXTURES`, otherwise None."""
    name = (texture.file or "").removeprefix(BUILTIN)
    return name if name != texture.file and name in DEFAULT_TEXTURES else None


def create_property_source(texture: TextureReference, declared: Property | None, linear: bool) -> TextureSource:
    default = str(declared.default) if declared else ""
    if (name := _get_default_texture_name(texture)) or not texture.files:
        return partial(get_default_texture, name or default, linear=linear)
    is_normal_map = default == "bump" or bool(declared and declared.has_attribute("normal"))
    source = partial(load_texture, texture, linear=linear, is_color=not is_normal_map)
    dimension = _LAYOUT_DIMENSIONS[texture.layout]
    source(DIMENSIONS.get(declared.dimension, dimension) if declared else dimension)  # validates the file eagerly
    return source


def _validate_value(value: PropertyValue, declared: Property) -> Any:
    """Returns `value` as a scalar or a 4-vector, or raises an error if it does not match the type of `declared`."""
    if declared.type in SCALAR_TYPES:
        if not isinstance(value, int | float):
            raise ShaderproofError(f"the property '{declared.name}' accepts a number")
        return value
    is_color = declared.type is PropertyType.COLOR
    if isinstance(value, str) and re.fullmatch(HEX_COLOR, value):
        return parse_color(value)
    components = [item for item in value if not isinstance(item, tuple)] if isinstance(value, tuple) else []
    if tuple(components) == value and (3 if is_color else 2) <= len(components) <= 4:
        if is_color and not declared.has_attribute("hdr"):
            reject_byte_color(value)
        return parse_color(components) if is_color else (*components, 0.0, 0.0)[:4]
    expected = 'a color: [r, g, b], [r, g, b, a] or "#rrggbb"' if is_color else "2 to 4 numbers"
    raise ShaderproofError(f"the property '{declared.name}' accepts {expected}")


def _convert_color_space(value: Any, declared: Property, linear: bool) -> Any:
    """Returns `value` in linear space if `linear` is set and `declared` is a non-HDR color or has [Gamma]."""
    is_gamma = declared.has_attribute("gamma") or (
        declared.type is PropertyType.COLOR and not declared.has_attribute("hdr")
    )
    if not (linear and is_gamma):
        return value
    return convert_color(value, linear) if isinstance(value, tuple) else float(convert_to_linear(value))


def convert_uniform(value: PropertyValue, linear: bool) -> Any:
    """Returns `value`, which has no declared property, as an RGBA color or a float64 array of any shape.

    A string must be a hexadecimal color, and is converted to linear space if `linear` is set.
    """
    if isinstance(value, str):
        if not re.fullmatch(HEX_COLOR, value):
            raise ShaderproofError('expected a color as "#rrggbb" or "#rrggbbaa"')
        return convert_color(value, linear)
    try:
        array = np.array(value, np.float64)
    except (ValueError, OverflowError):
        raise ShaderproofError("expected numbers, in rows of one length") from None
    if not array.size:
        raise ShaderproofError("expected at least one number")
    return array
