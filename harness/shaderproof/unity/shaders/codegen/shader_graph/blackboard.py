"""Parses a graph's properties, keywords and dropdowns. Every function raises ValueError for an invalid field."""

from __future__ import annotations

import base64
import re
import uuid
from functools import reduce

from shaderproof.diagnostics import Span
from shaderproof.unity.shaders.codegen.shader_graph.model import (
    Dropdown,
    Fields,
    Keyword,
    KeywordEntry,
    Property,
    ValueType,
)
from shaderproof.unity.shaders.codegen.shader_graph.slots import get_field, get_title

# By property class, without the suffix "ShaderProperty".
_VALUE_TYPES = {value_type.value: value_type for value_type in ValueType} | {
    "Vector1": ValueType.FLOAT,
    "Color": ValueType.VECTOR4,
    "Texture": ValueType.TEXTURE_2D,
}
_CURRENT_NAMES = {"Float": "Vector1", "Texture": "Texture2D"}


def parse_property(class_name: str, fields: Fields, span: Span) -> Property:
    kind = class_name.removesuffix("ShaderProperty")
    kind = _CURRENT_NAMES.get(kind, kind)
    return Property(
        id=_get_id(fields),
        guid=_get_guid(fields),
        type=f"{kind}ShaderProperty",
        value_type=_VALUE_TYPES.get(kind, ValueType.FLOAT),  # HDRP's diffusion profile is a float
        name=get_title(fields, "m_Name"),
        reference_name=_get_reference_name(fields) or f"{kind}_{_get_name_suffix(fields)}",
        version=get_version(fields),
        fields=fields,
        span=span,
    )


def parse_keyword(fields: Fields, span: Span) -> Keyword:
    is_enum = get_field(fields, "m_KeywordType", 0) == 1
    default_name = f"Enum_{_get_name_suffix(fields)}" if is_enum else f"Boolean_{_get_name_suffix(fields)}_ON"
    return Keyword(
        id=_get_id(fields),
        name=get_title(fields, "m_Name"),
        reference_name=_get_reference_name(fields) or default_name.upper(),
        entries=_parse_entries(fields) if is_enum else (),
        fields=fields,
        span=span,
    )


def parse_dropdown(fields: Fields, span: Span) -> Dropdown:
    return Dropdown(
        id=_get_id(fields),
        name=get_title(fields, "m_Name"),
        reference_name=_get_reference_name(fields) or f"Dropdown_{_get_name_suffix(fields)}",
        entries=_parse_entries(fields),
        default_index=get_field(fields, "m_Value", 0),
        span=span,
    )


def get_version(fields: Fields) -> int:
    """Returns the serialized version of an object, under the name that any release of Shader Graph gives it."""
    name = next((name for name in ("m_SGVersion", "m_Version") if name in fields), "m_NodeVersion")
    return get_field(fields, name, 0)


def list_objects(fields: Fields, name: str) -> list[Fields]:
    """Returns the list of JSON objects in the field `name`, which may be absent."""
    items = get_field(fields, name, list[Fields]())
    if not all(isinstance(item, dict) for item in items):
        raise ValueError(f"invalid field {name}: expected a list of objects")
    return items


def get_object(fields: Fields, name: str) -> Fields:
    """Returns the JSON object in the field `name`, or an empty one if it is absent."""
    return get_field(fields, name, dict[str, object]())


def _parse_entries(fields: Fields) -> tuple[KeywordEntry, ...]:
    return tuple(
        KeywordEntry(
            get_field(entry, "id", 0), get_field(entry, "displayName", ""), get_field(entry, "referenceName", "")
        )
        for entry in list_objects(fields, "m_Entries")
    )


def _get_guid(fields: Fields) -> str:
    return get_field(get_object(fields, "m_Guid"), "m_GuidSerialized", "").lower()


def _get_id(fields: Fields) -> str:
    return get_field(fields, "m_ObjectId", "") or _get_guid(fields)


def _get_reference_name(fields: Fields) -> str:
    """Returns the stored reference name as an HLSL identifier, or an empty string if there is none."""
    name = get_field(fields, "m_OverrideReferenceName", "") or get_field(fields, "m_DefaultReferenceName", "")
    return re.sub(r"^(?=\d)|\W", "_", name.strip(), flags=re.ASCII)


def _get_name_suffix(fields: Fields) -> str:
    """Returns the suffix of a default reference name, by which materials refer to a property that stores no name.

    It is the object ID, or in single JSON, .NET's string hash of the GUID in Base64.
    """
    if object_id := get_field(fields, "m_ObjectId", ""):
        return re.sub(r"\W", "_", object_id, flags=re.ASCII)
    text = base64.b64encode(uuid.UUID(_get_guid(fields)).bytes_le)
    even, odd = (reduce(lambda state, code: state * 33 ^ code, text[start::2], 5381) for start in (0, 1))
    return f"{(even + odd * 1566083941) % 2**32:X}"
