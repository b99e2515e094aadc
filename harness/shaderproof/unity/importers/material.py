"""Imports text `.mat` files from Unity 4 and later, and merges material variants with their parents."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source, format_suggestion
from shaderproof.frontend.shaderlab.model import Vector
from shaderproof.unity.dependencies import cache_with_dependencies
from shaderproof.unity.importers.builtin_materials import BUILTIN_MATERIALS
from shaderproof.unity.importers.references import create_builtin_reference, resolve_material
from shaderproof.unity.scene import BUILTIN
from shaderproof.unity.serialization.asset_database import NOT_FOUND_MESSAGE, MissingAssetError
from shaderproof.unity.serialization.builtin_ids import BUILTIN_SHADERS, PACKAGE_SHADERS, TEXTURE_NAMES
from shaderproof.unity.serialization.project_layout import UnityProject
from shaderproof.unity.serialization.unity_yaml import Reference, YamlNode, parse_objects, read_objects, read_text

MAX_VARIANT_DEPTH = 32

_TRANSPARENT_QUEUE = 3000
_EMBEDDED_LOCATION = re.compile(r"(.+)#(-?\d{1,20})")
_MAIN_OBJECT_FILE_ID = 2100000
_OVERRIDES_QUEUE_FLAG = 1 << 4  # a bit of m_ModifiedSerializedProperties


class TextureSlot(NamedTuple):
    texture: Reference
    tiling: tuple[float, float]
    offset: tuple[float, float]


class MaterialAsset(Struct, frozen=True, eq=False):
    """The contents of a `.mat` file, which may include stale values and keywords of a previous shader."""

    shader: Reference
    parent: Reference
    keywords: frozenset[str]
    queue: int | None
    disabled_passes: frozenset[str]  # light modes, in lower case
    tags: Mapping[str, str]  # keys are in lower case
    scalars: Mapping[str, float]
    integers: Mapping[str, float]  # the values of Integer properties
    vectors: Mapping[str, Vector]
    texture_slots: Mapping[str, TextureSlot]
    locked_properties: frozenset[str]  # the properties that variants of this material cannot override
    overrides_queue: bool

    @property
    def is_variant(self) -> bool:
        return self.parent.file_id != 0


def read_material(name: str, project: UnityProject | None) -> MaterialAsset:
    """Returns the material `name`, which is `FILE`, `FILE#ID` or `builtin:NAME`, with its ancestors in `project`."""
    chain = [_load_material(name)]
    while (parent := chain[-1].parent).file_id:
        if (parent_name := resolve_material(parent, project)) is None:
            raise MissingAssetError(
                Diagnostic(f"the parent of this variant {NOT_FOUND_MESSAGE} as a .mat file", parent.span)
            )
        if len(chain) > MAX_VARIANT_DEPTH:
            raise ShaderproofError(
                Diagnostic("this material variant has a cyclic chain of parents", chain[0].parent.span)
            )
        chain.append(_load_material(parent_name))
    material = chain.pop()
    for variant in reversed(chain):
        material = _apply_variant(material, variant)
    return material


def _apply_variant(parent: MaterialAsset, variant: MaterialAsset) -> MaterialAsset:
    """Returns `variant` with the values that it inherits from `parent`.

    A variant serializes only the properties that it overrides, but all of its keywords, tags and disabled passes.
    """

    def merge_properties[T](inherited: Mapping[str, T], overrides: Mapping[str, T]) -> dict[str, T]:
        return {
            **inherited,
            **{name: value for name, value in overrides.items() if name not in parent.locked_properties},
        }

    return replace(
        variant,
        shader=parent.shader,
        queue=variant.queue if variant.overrides_queue else parent.queue,
        scalars=merge_properties(parent.scalars, variant.scalars),
        integers=merge_properties(parent.integers, variant.integers),
        vectors=merge_properties(parent.vectors, variant.vectors),
        texture_slots=merge_properties(parent.texture_slots, variant.texture_slots),
        locked_properties=parent.locked_properties | variant.locked_properties,
    )


def _load_material(name: str) -> MaterialAsset:
    if name.startswith(BUILTIN):
        return _create_builtin_material(name)
    if match := _EMBEDDED_LOCATION.fullmatch(name):
        if (node := _read_material_objects(Path(match[1])).get(int(match[2]))) is None:
            raise MissingAssetError(f"{Path(match[1]).name} has no material with the file ID {match[2]}")
        return _convert_material(node)
    return parse_material(Path(name))


def _create_builtin_material(name: str) -> MaterialAsset:
    if (material := BUILTIN_MATERIALS.get(name.removeprefix(BUILTIN))) is None:
        known_names = [BUILTIN + known_name for known_name in BUILTIN_MATERIALS]
        raise ShaderproofError(f"unknown material '{name}'{format_suggestion(name, known_names)}")
    span = Source(name, "", bundled=True).full_span
    slots = {
        key: TextureSlot(create_builtin_reference(texture, TEXTURE_NAMES, span), (1, 1), (0, 0))
        for key, texture in material.textures.items()
    }
    return MaterialAsset(
        shader=create_builtin_reference(material.shader, BUILTIN_SHADERS | PACKAGE_SHADERS, span),
        parent=Reference(0, "", span),
        keywords=frozenset(material.keywords),
        queue=_TRANSPARENT_QUEUE if material.is_transparent else None,
        disabled_passes=frozenset(("shadowcaster", "depthonly", "grabpass") if material.is_transparent else ()),
        tags={"rendertype": "Transparent"} if material.is_transparent else {},
        scalars=material.scalars,
        integers={},
        vectors=material.vectors,
        texture_slots=slots,
        locked_properties=frozenset(),
        overrides_queue=False,
    )


@cache_with_dependencies(256)
def parse_material(path: Path) -> MaterialAsset:
    return parse_material_source(read_text(path))


def parse_material_source(source: Source) -> MaterialAsset:
    objects = parse_objects(source, "Material")
    if not objects:
        raise ShaderproofError(f"{source.name} contains no Unity material")
    return _convert_material(objects.get(_MAIN_OBJECT_FILE_ID) or next(iter(objects.values())))


@cache_with_dependencies(4)
def _read_material_objects(path: Path) -> dict[int, YamlNode]:
    return read_objects(path, "Material")


def _convert_material(node: YamlNode) -> MaterialAsset:
    properties, queue = node.get_required_child("m_SavedProperties"), node["m_CustomRenderQueue"].to_int(-1)
    return MaterialAsset(
        shader=node.get_required_child("m_Shader").to_reference(),
        parent=node["m_Parent"].to_reference(),
        keywords=frozenset(
            keyword
            for key in ("m_ShaderKeywords", "m_ValidKeywords", "m_InvalidKeywords")
            for keyword in node[key].to_tokens()
        ),
        queue=min(queue, 5000) if queue >= 0 else None,
        disabled_passes=frozenset(map(str.lower, node["disabledShaderPasses"].to_tokens())),
        tags={name.lower(): value.text for name, value in _iterate_entries(node["stringTagMap"])},
        scalars={name: value.to_float() for name, value in _iterate_entries(properties.get_required_child("m_Floats"))},
        integers={name: value.to_float() for name, value in _iterate_entries(properties["m_Ints"])},
        vectors={
            name: _parse_vector(value) for name, value in _iterate_entries(properties.get_required_child("m_Colors"))
        },
        texture_slots={
            name: _parse_texture_slot(value)
            for name, value in _iterate_entries(properties.get_required_child("m_TexEnvs"))
        },
        locked_properties=frozenset(node["m_LockedProperties"].to_tokens()),
        overrides_queue=bool(node["m_ModifiedSerializedProperties"].to_int() & _OVERRIDES_QUEUE_FLAG),
    )


def _iterate_entries(table: YamlNode) -> Iterator[tuple[str, YamlNode]]:
    """Yields the name and value of each entry of the serialized map `table`.

    The supported layouts are a list of `name: value`, pairs of `first` and `second` (in a list or under a repeated
    `data` key), and a plain mapping.
    """
    for entry in table:
        if first := entry["first"]:
            yield (first["name"] or first).text, entry.get_required_child("second")
        elif entry.key:
            yield entry.key, entry
        else:
            yield from ((value.key, value) for value in entry)


def _parse_vector(node: YamlNode) -> Vector:
    red, green, blue, alpha = (node.get_required_child(channel).to_float() for channel in "rgba")
    return red, green, blue, alpha


def _parse_texture_slot(node: YamlNode) -> TextureSlot:
    scale, offset = node.get_required_child("m_Scale"), node.get_required_child("m_Offset")
    return TextureSlot(
        node.get_required_child("m_Texture").to_reference(),
        (scale.get_required_child("x").to_float(), scale.get_required_child("y").to_float()),
        (offset.get_required_child("x").to_float(), offset.get_required_child("y").to_float()),
    )
