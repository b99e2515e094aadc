"""Compares two versions of a material, in terms that every version of the file format shares."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from shaderproof.diagnostics import Source
from shaderproof.runner.causes.formats.asset_names import AssetId, AssetNames
from shaderproof.runner.causes.formats.values import Value, Values, compare_values, format_vector, locate_texts
from shaderproof.runner.causes.results import ValueChange
from shaderproof.unity.importers.material import MaterialAsset, parse_material_source


def compare_materials(old: Source, new: Source, names: AssetNames) -> Iterator[ValueChange]:
    old_material, new_material = parse_material_source(old), parse_material_source(new)
    old_values, new_values = _read_values(old, old_material), _read_values(new, new_material)
    return compare_values(
        {**_create_default_values(old_material, new_values), **old_values},
        {**_create_default_values(new_material, old_values), **new_values},
        names,
    )


def _create_default_values(material: MaterialAsset, values: Values) -> Values:
    """Returns what each of `values` is in `material`, if that omits it."""
    defaults: dict[str, str | AssetId] = {"keyword": "off", "pass": "on"}
    # Unity saves an empty slot for each texture of the shader. Only in a variant does that differ from no slot.
    if not material.is_variant:
        defaults |= {"texture": AssetId("", 0), "tiling": "(1, 1)", "offset": "(0, 0)"}
    return {
        key: Value("", value.name, defaults[key[0]])
        for key, value in values.items()
        if isinstance(key, tuple) and key[0] in defaults
    }


def _read_values(source: Source, material: MaterialAsset) -> Values:
    """Returns the values of `material`, which was parsed from `source`, by their kind and name."""
    values: dict[object, Value] = {}

    def add_value(kind: str, name: str, content: str | AssetId, *texts: str) -> None:
        values[kind, name] = Value("", name, content, partial(locate_texts, source, *texts))

    def add_property(kind: str, name: str, content: str | AssetId, field: str = "", suffix: str = "") -> None:
        # Before Unity 5.6, a property's name ends its line.
        key = f" {name}:" if f" {name}:" in source.text else f" {name}\n"
        add_value(kind, name + suffix, content, "m_SavedProperties", key, field)

    add_value("setting", "Shader", AssetId(material.shader.guid, material.shader.file_id), "m_Shader:")
    add_value("setting", "Parent", AssetId(material.parent.guid, material.parent.file_id), "m_Parent:")
    queue = "From Shader" if material.queue is None else str(material.queue)
    queue = "Inherited" if material.is_variant and not material.overrides_queue else queue
    add_value("setting", "Render Queue", queue, "m_CustomRenderQueue:")
    locked = " ".join(sorted(material.locked_properties))
    add_value("setting", "Locked Properties", locked or "None", "m_LockedProperties:")
    for name, (texture, tiling, offset) in material.texture_slots.items():
        add_property("texture", name, AssetId(texture.guid, texture.file_id), "m_Texture:")
        add_property("tiling", name, format_vector(tiling), "m_Scale:", " tiling")
        add_property("offset", name, format_vector(offset), "m_Offset:", " offset")
    for name, scalar in {**material.scalars, **material.integers}.items():
        add_property("scalar", name, format_vector([scalar]))
    for name, vector in material.vectors.items():
        add_property("vector", name, format_vector(vector))
    for keyword in sorted(material.keywords):
        add_value("keyword", f"Keyword {keyword}", "on", "Keywords:", keyword)
    for light_mode in sorted(material.disabled_passes):
        add_value("pass", f"Pass {light_mode}", "off", "disabledShaderPasses:")
    for name, text in material.tags.items():
        add_value("tag", f"Tag {name}", text, "stringTagMap:", text)
    return values
