"""Finds the properties, textures and uniforms that a material's draws read, and those that have no value."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from shaderproof import ir
from shaderproof.frame import Draw
from shaderproof.frontend.shaderlab.model import Property
from shaderproof.unity.dependencies import DATA_DIRECTORY
from shaderproof.unity.importers.textures.loader import get_default_texture
from shaderproof.unity.materials.material import Material

_TEXTURE_METADATA_UNIFORM = re.compile(r".*(#size|_ST|_TexelSize|_HDR)")


class MaterialInputs(NamedTuple):
    properties: Mapping[str, Property]  # those that the programs read
    empty_textures: Mapping[str, ir.TextureDimension]  # empty slots, and textures that only a script could set
    unset_uniforms: tuple[ir.Uniform, ...]  # those that only a script could set

    @property
    def names(self) -> set[str]:
        return {*self.properties, *self.empty_textures, *(uniform.name for uniform in self.unset_uniforms)}


def is_user_material(material: Material) -> bool:
    """Returns whether a case names `material` by a user's file, unlike a background object's or the pipeline's."""
    description = material.description
    source = description.asset or description.shader
    path = source.path if source and description.location.span is None else None
    return path is not None and not path.is_relative_to(DATA_DIRECTORY)


def find_material_inputs(draws: Sequence[Draw], material: Material) -> MaterialInputs:
    """Returns the inputs of `draws`, which draw `material`."""
    declared = material.shader.properties
    uniforms = {uniform.name: uniform for draw in draws for stage in draw.program.shaders for uniform in stage.uniforms}
    bound_uniforms = {name for draw in draws for name in draw.uniforms}
    bound_textures = {binding: sampled for draw in draws for binding, sampled in draw.textures.items()}
    texture_names = {binding.texture for binding in bound_textures}

    def is_empty(binding: ir.TextureBinding) -> bool:
        name, dimension = binding.texture, binding.dimension
        default = str(declared[name].default) if name in declared else ""
        defaults = (get_default_texture(default, dimension, linear=linear).image for linear in (False, True))
        is_blank = bound_textures[binding].image in defaults or name == "_CameraMotionVectorsTexture"  # static scene
        return is_blank and (name in declared or _is_set_by_script(name))

    return MaterialInputs(
        {name: item for name, item in declared.items() if name in uniforms or name in texture_names},
        {binding.texture: binding.dimension for binding in bound_textures if is_empty(binding)},
        tuple(item for name, item in uniforms.items() if name not in bound_uniforms and _is_set_by_script(name)),
    )


@cache
def _collect_engine_uniforms() -> frozenset[str]:
    """Returns the names in the include library that the engine sets, excluding material properties such as _Color."""

    def find_matches(pattern: str, directory: str, *suffixes: str) -> frozenset[str]:
        files = (file for suffix in suffixes for file in (DATA_DIRECTORY / directory).rglob(f"*.{suffix}"))
        files = (file for file in files if not file.name.startswith("TextCore"))  # a text component sets those
        return frozenset(match for file in files for match in re.findall(pattern, file.read_text("utf-8")))

    return find_matches(r"\b(?:sp)?_\w+", "include", "cginc", "hlsl") - find_matches(
        r'(\w+) \("', "builtin_shaders", "shader"
    )


def _is_set_by_script(name: str) -> bool:
    """Returns whether only a script or a Projector component would set the uniform `name`."""
    is_set_by_engine = (
        name.startswith(("unity_", "glstate_"))
        or _TEXTURE_METADATA_UNIFORM.fullmatch(name)
        or name in _collect_engine_uniforms()
    )
    return not is_set_by_engine or name.startswith("unity_Projector")
