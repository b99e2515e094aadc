"""Parses serialized slots, vectors and asset references, which are the same in both file formats.

Every function raises ValueError for a field of the wrong type.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from shaderproof.unity.shaders.codegen.shader_graph.model import Fields, Slot, ValueType

SPACES = ("Object", "View", "World", "Tangent", "AbsoluteWorld", "Screen")
UV_CHANNELS = tuple(f"uv{index}" for index in range(8))
SCREEN_POSITIONS = {
    "Default": "float4(IN.NDCPosition.xy, 0, 0)",
    "Raw": "IN.ScreenPosition",
    "Center": "float4(2 * IN.NDCPosition.xy - 1, 0, 0)",
    "Tiled": "frac(float4((2 * IN.NDCPosition.xy - 1) * float2(_ScreenParams.x / _ScreenParams.y, 1), 0, 0))",
    "Pixel": "float4(IN.PixelPosition.xy, 0, 0)",
}

# By slot class, without the suffix "MaterialSlot" or "InputMaterialSlot".
_SLOT_TYPES = {value_type.value: value_type for value_type in ValueType} | {
    "Vector1": ValueType.FLOAT,
    "DynamicValue": ValueType.DYNAMIC,
    "UV": ValueType.VECTOR2,
    **dict.fromkeys(("ColorRGB", "Position", "Normal", "Tangent", "Bitangent", "ViewDirection"), ValueType.VECTOR3),
    **dict.fromkeys(("ColorRGBA", "ScreenPosition", "VertexColor"), ValueType.VECTOR4),
}
_GEOMETRY_VECTORS = {
    "Position": "Position",
    "Normal": "Normal",
    "Tangent": "Tangent",
    "Bitangent": "BiTangent",
    "ViewDirection": "ViewDirection",
}
_COMPONENT_NAMES = ("xyzw", "rgba", [f"e{row}{column}" for row in range(4) for column in range(4)])


class AssetReference(NamedTuple):
    guid: str | None
    file_id: int = 0


def get_field[T](fields: Fields, name: str, default: T) -> T:
    """Returns the field `name`, which must have the type of `default`, or `default` if it is absent."""
    try:
        return msgspec.convert(fields.get(name, default), type(default), strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(f"invalid field {name}: {error}") from None


def get_title(fields: Fields, name: str) -> str:
    """Returns the text field `name` on one line, as messages and generated code require."""
    return " ".join(get_field(fields, name, "").splitlines())


def get_option(fields: Fields, name: str, options: Sequence[str], default: int = 0) -> str:
    """Returns the member of `options` that the enum field `name` stores as an index or a name."""
    value = fields.get(name, default)
    if isinstance(value, str) and value in options:
        return value
    if isinstance(value, int) and 0 <= value < len(options):
        return options[value]
    raise ValueError(f"invalid field {name}: {value!r} is not one of {', '.join(options)} or an index of one")


def parse_components(value: Any) -> tuple[float, ...]:
    """Returns the components of a serialized Boolean, number, vector, color or row-major matrix."""
    if isinstance(value, dict):
        names = next((names for names in _COMPONENT_NAMES if names[0] in value), ())
        return tuple(get_field(value, name, 0.0) for name in names if name in value)
    return (float(value) if isinstance(value, bool) else get_field({"m_Value": value}, "m_Value", 0.0),)


def parse_asset_reference(serialized: str) -> AssetReference:
    """Parses a reference that is embedded as a JSON string, such as '{"texture": {"fileID": 1, "guid": "..."}}'."""
    wrapper = msgspec.convert(json.loads(serialized or "{}"), dict[str, dict[str, Any]])
    reference = next(iter(wrapper.values()), {})
    return AssetReference(get_field(reference, "guid", "") or None, get_field(reference, "fileID", 0))


def parse_texture_reference(texture: Fields) -> AssetReference:
    """Parses a SerializableTexture, SerializableTextureArray or SerializableCubemap."""
    serialized = get_field(texture, "m_SerializedTexture", "") or get_field(texture, "m_SerializedCubemap", "")
    reference = parse_asset_reference(serialized)
    return reference if reference.guid else AssetReference(get_field(texture, "m_Guid", "") or None)


def format_geometry_input(vector: str, space: str) -> str:
    """Returns the HLSL expression of a geometry vector such as "Normal" in one of `SPACES`."""
    if space == "AbsoluteWorld" and not vector.startswith("Position"):
        space = "World"
    return f"IN.{space}Space{vector}"


def parse_slot(class_name: str, fields: Fields) -> Slot:
    """Parses a slot of the class `class_name`, such as "UVMaterialSlot". An unknown class is a dynamic vector."""
    kind = class_name.rpartition(".")[2].removesuffix("MaterialSlot").removesuffix("Input")
    value_type = _SLOT_TYPES.get(kind, ValueType.DYNAMIC_VECTOR)
    has_value = "m_Value" in fields and value_type is not ValueType.GRADIENT
    return Slot(
        id=get_field(fields, "m_Id", 0),
        name=get_title(fields, "m_DisplayName"),
        type=value_type,
        is_output=get_field(fields, "m_SlotType", 0) == 1,
        value=parse_components(fields["m_Value"]) if has_value else (),
        binding=_parse_binding(kind, fields),
        is_srgb=kind in ("ColorRGB", "ColorRGBA") and get_field(fields, "m_ColorMode", 0) == 0,
        identifier=get_field(fields, "m_ShaderOutputName", ""),
        fields=fields,
    )


def _parse_binding(kind: str, fields: Fields) -> str | None:
    if kind in _GEOMETRY_VECTORS:
        return format_geometry_input(_GEOMETRY_VECTORS[kind], get_option(fields, "m_Space", SPACES, 2))
    if kind == "UV":
        return f"IN.{get_option(fields, 'm_Channel', [name.upper() for name in UV_CHANNELS]).lower()}.xy"
    if kind == "ScreenPosition":
        return SCREEN_POSITIONS[get_option(fields, "m_ScreenSpaceType", tuple(SCREEN_POSITIONS))]
    return "IN.VertexColor" if kind == "VertexColor" else None
