"""Resolves the shader of a `.mat` file. A texture's GUID is resolved only when a program reads the texture."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from shaderproof.diagnostics import Diagnostic, UnsupportedError
from shaderproof.frame import SampledTexture
from shaderproof.frontend.shaderlab.model import GrabPass, Property, PropertyType, Shader
from shaderproof.ir import TextureDimension
from shaderproof.overlay import has_entry
from shaderproof.unity.importers.files import ToleratedPointerError
from shaderproof.unity.importers.material import MaterialAsset, read_material
from shaderproof.unity.importers.references import UnavailableTextureError, resolve_shader, resolve_texture
from shaderproof.unity.importers.textures.decoding import IMAGE_SUFFIXES
from shaderproof.unity.importers.textures.loader import get_default_texture, load_texture
from shaderproof.unity.importers.textures.render_textures import RENDER_TEXTURE_CLASSES
from shaderproof.unity.importers.textures.serialized import find_texture_object, read_serialized_texture
from shaderproof.unity.pipeline_descriptor import ALWAYS
from shaderproof.unity.scene import AssetReference, TextureReference
from shaderproof.unity.serialization.asset_database import (
    NOT_FOUND_MESSAGE,
    MissingAssetError,
    find_meta_owner,
    list_encrypted_assets,
)
from shaderproof.unity.serialization.project_layout import (
    UnityProject,
    find_project,
    is_project_root,
    list_package_versions,
)
from shaderproof.unity.serialization.unity_yaml import BinaryAssetError, Reference
from shaderproof.unity.shaders.catalog import load_shader
from shaderproof.unity.shaders.programs import ProgramPass
from shaderproof.unity.shaders.subshader_selection import SelectedSubShader


class ResolvedMaterialAsset(NamedTuple):
    material: MaterialAsset
    shader: Shader
    project: UnityProject | None  # the project in which the material's GUIDs are resolved

    def iterate_values(self) -> Iterator[tuple[Property, Any]]:
        """Yields each scalar or vector property of the shader that the material stores, with its value."""
        for name, declared in self.shader.properties.items():
            is_vector = declared.type in (PropertyType.COLOR, PropertyType.VECTOR)
            table: Mapping[str, Any] = self.material.vectors if is_vector else self.material.scalars
            if declared.type is PropertyType.INTEGER and name in self.material.integers:
                table = self.material.integers
            if declared.type is not PropertyType.TEXTURE and name in table:
                yield declared, table[name]

    def iterate_texture_properties(self) -> Iterator[Property]:
        """Yields the shader's texture properties for which the material stores a slot."""
        textures = (item for item in self.shader.properties.values() if item.type is PropertyType.TEXTURE)
        return (declared for declared in textures if declared.name in self.material.texture_slots)

    def apply_to_subshader(self, selected: SelectedSubShader) -> SelectedSubShader:
        """Returns `selected` with the material's override tags, and without its disabled passes."""
        passes = tuple(item for item in selected.passes if not self._is_pass_disabled(item))
        subshader = replace(selected.subshader, tags={**selected.subshader.tags, **self.material.tags})
        return replace(selected, subshader=subshader, passes=passes)

    def _is_pass_disabled(self, item: ProgramPass | GrabPass) -> bool:
        """Returns whether the material disables `item`. Disabling Always leaves a pass without a LightMode enabled."""
        tags = item.tags if isinstance(item, GrabPass) else item.definition.tags
        return item.light_mode in self.material.disabled_passes and (item.light_mode != ALWAYS or "lightmode" in tags)

    def find_unavailable_textures(self) -> Iterator[tuple[Property, str]]:
        """Yields each texture property whose texture is missing or unsupported, with a description of why."""
        for declared in self.iterate_texture_properties():
            if not (reference := self.material.texture_slots[declared.name].texture).file_id:
                continue
            try:
                if (file := resolve_texture(reference, self.project)) is None:
                    yield declared, "missing from the project"
                elif _is_render_texture(file):
                    yield declared, "a render texture"
                else:
                    read_serialized_texture(file)
            except UnavailableTextureError as error:
                yield declared, str(error)
            except BinaryAssetError:
                yield declared, "in Unity's binary format"
            except ToleratedPointerError:
                yield declared, "a Git LFS pointer"
            except UnsupportedError:
                yield declared, "stored in an unsupported format"


def find_texture_asset(declared: Property, asset: ResolvedMaterialAsset | None) -> Reference | None:
    """Returns the texture that the material `asset` assigns to `declared`, or if it has no such slot, the graph's."""
    slot = asset.material.texture_slots.get(declared.name) if asset else None
    default = declared.default_asset
    if default and not (slot and default.is_modifiable):
        return Reference(default.file_id, default.guid, declared.span)
    return slot.texture if slot and slot.texture.file_id else None


class TextureAssetLoader(NamedTuple):
    """A loader of the textures that a material or a graph refers to by GUID in `project`."""

    project: UnityProject | None
    warnings: list[Diagnostic]  # about the textures that have been loaded so far

    def load_property_texture(
        self,
        declared: Property,
        reference: Reference,
        overrides: TextureReference,
        linear: bool,
        dimension: TextureDimension,
    ) -> SampledTexture:
        """Loads the texture `reference` for the property `declared`, with the settings in `overrides`."""
        name = declared.name
        try:
            file = resolve_texture(reference, self.project)
        except UnavailableTextureError as error:
            message = f"{name} is {error}, which is not supported; assign it an image under [properties]"
            raise UnsupportedError(Diagnostic(message, reference.span)) from None
        if file is None:
            description = f"the texture of {name}, with the GUID {reference.guid},"
            _require_deleted_asset(reference, self.project, description, f"set {name} under [properties]")
            message = f"{description} is not in the project, so the property has its default texture, as in Unity"
            if self.project and (packages := _list_unread_packages(self.project)):
                message += f" unless it is in {' or '.join(packages)}; embed that package, or set {name} in the case"
            self.warnings.append(Diagnostic(message, reference.span, "warning"))
            return get_default_texture(str(declared.default), dimension, linear=linear)
        if _is_render_texture(file):
            message = f"{name} is a render texture, and nothing renders into it; assign it an image under [properties]"
            self.warnings.append(Diagnostic(message, reference.span, "warning"))
        return load_texture(replace(overrides, files=(file,)), dimension, linear=linear)


def _is_render_texture(location: str) -> bool:
    node = find_texture_object(location)
    return node is not None and node.key in RENDER_TEXTURE_CLASSES


def _require_deleted_asset(reference: Reference, project: UnityProject | None, description: str, remedy: str) -> None:
    """Raises an error if the project may have the asset `reference`, although no texture was found for it.

    The message starts with `description`, and ends with `remedy`.
    """
    if project and (owner := find_meta_owner(project, reference)):
        if has_entry(owner):
            message = f"{description} is {owner}, whose format is not supported; {remedy}"
            raise UnsupportedError(Diagnostic(message, reference.span))
        message = f"{description} is {owner}, of which only the .meta file exists; restore it, or {remedy}"
    elif not (project and is_project_root(project.root)):
        message = f"{description} {NOT_FOUND_MESSAGE}; restore it, or {remedy}"
    elif list_encrypted_assets(project, IMAGE_SUFFIXES):
        message = f"{description} cannot be found, because the Tuanjie editor has encrypted the GUIDs; {remedy}"
        raise UnsupportedError(Diagnostic(message, reference.span))
    else:
        return
    raise MissingAssetError(Diagnostic(message, reference.span))


def _list_unread_packages(project: UnityProject) -> list[str]:
    """Returns the Git and registry packages of `project` that Unity does not publish, whose assets are unknown."""
    names = list_package_versions(project).keys() - dict(project.packages).keys()
    return sorted(name for name in names if not name.startswith("com.unity."))


def resolve_material_asset(reference: AssetReference, project: UnityProject | None) -> ResolvedMaterialAsset:
    """Reads the `.mat` file or built-in material `reference`, and returns the material with its loaded shader.

    GUIDs are resolved in `project` or, for a file outside `project`, in the project that contains the file.
    """
    with reference.location.attribute_errors():
        path = reference.path
        directories = project.asset_directories if project else ()
        if path and not any(path.resolve().is_relative_to(directory.resolve()) for directory in directories):
            project = find_project(path) or project
        material = read_material(reference.name, project)
        return ResolvedMaterialAsset(material, load_shader(resolve_shader(material.shader, project)), project)
