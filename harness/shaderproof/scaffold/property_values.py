"""Generates property values that make a shader's computations visible.

Defaults such as a white texture, a white tint or a factor of 0 would mask the computations.
"""

from __future__ import annotations

from itertools import cycle

from msgspec.structs import replace

from shaderproof import ir, unity
from shaderproof.frontend.shaderlab.model import Property, PropertyType
from shaderproof.scaffold.material_inputs import find_material_inputs, is_user_material
from shaderproof.scaffold.requirements import ShaderRequirements
from shaderproof.unity.importers.textures.font_atlas import ATLAS_SIZE, GRADIENT_SCALE
from shaderproof.util.validation import Table

GRID, NOISE, CHECKER, NORMAL = "builtin:uv-grid", "builtin:noise", "builtin:checker", "builtin:normal"

MAIN_TEXTURES = ("_MainTex", "_BaseMap")
FULL_UPDATE_ZONE: Table = {  # the uniforms with which a 2D custom render texture is updated as a whole
    "_CustomRenderTextureInfo": [256, 256, 1, 0],
    "CustomRenderTextureParameters": [0, 0, 0, 0],
    "CustomRenderTextureCenters": [[0.5, 0.5, 0.5, 0]],
    "CustomRenderTextureSizesAndRotations": [[1, 1, 1, 0]],
}
_TINTS = ("_Color", "_BaseColor", "_MainColor", "_Tint", "_TintColor")
_LIGHT_COLORS = ([1.0, 0.8, 0.6], [0.6, 0.85, 1.0], [0.7, 1.0, 0.6], [1.0, 0.65, 0.9])
_DARK_COLORS = ([0.1, 0.15, 0.35], [0.3, 0.1, 0.1], [0.1, 0.25, 0.1])
_SCALARS = (0.6, 0.4, 0.8, 0.5, 0.3, 0.7, 0.9)
_COMPONENT_TEXTURES = {"ui": "builtin:UISprite", "particles": "builtin:Default-Particle"}
_ATLAS_VALUES = {"_GradientScale": GRADIENT_SCALE, "_TextureWidth": ATLAS_SIZE, "_TextureHeight": ATLAS_SIZE}
_TEXT_VALUE_LIMITS = {"_VertexOffsetX": 0.02, "_VertexOffsetY": 0.02, "_FaceDilate": 0.1, "_OutlineSoftness": 0.05}
_RANGE_FRACTION = 0.3
_NEGATIVE_FRACTIONS = (0.3, 0.1, 0.2)  # of a range's minimum; equal values could be the bounds of one smoothstep
_MAX_ARRAY_LENGTH = 4
_MAX_SMALL_DEFAULT, _AMPLIFICATION = 0.1, 10


def select_test_texture(
    name: str, property_: Property | None, dimension: ir.TextureDimension, pattern: str = NOISE
) -> str | Table:
    if dimension in (ir.TextureDimension.VOLUME, ir.TextureDimension.ARRAY):
        return {"layers": [NOISE, GRID, CHECKER, NOISE]}
    if dimension is ir.TextureDimension.CUBE_ARRAY:
        return {"layers": [GRID, CHECKER]}
    if dimension is ir.TextureDimension.CUBE:
        return GRID
    is_normal_map = property_ and (property_.default == "bump" or property_.has_attribute("normal"))
    return NORMAL if is_normal_map or any(fragment in name.lower() for fragment in ("bump", "normal")) else pattern


def generate_texture_values(requirements: ShaderRequirements, *, include_slots: bool) -> Table:
    """Returns a test pattern for each texture in `requirements` that only a script sets.

    With `include_slots`, empty texture properties get a pattern too. Noise is the only pattern with alpha, and its
    uniform tones suit the masks and ramps that accompany a main texture.
    """
    values: Table = {}
    for name in sorted(requirements.inputs.empty_textures, key=lambda name: name not in MAIN_TEXTURES):
        property_ = requirements.inputs.properties.get(name)
        if (include_slots or not property_) and not (requirements.is_effect and name == "_MainTex"):
            pattern = NOISE if requirements.uses_alpha or requirements.is_effect or GRID in values.values() else GRID
            values[name] = select_test_texture(name, property_, requirements.inputs.empty_textures[name], pattern)
    return values


def replace_pattern(values: Table, old_pattern: str, new_pattern: str) -> Table:
    return {name: new_pattern if value == old_pattern else value for name, value in values.items()}


def adapt_values_to_component(values: Table, requirements: ShaderRequirements) -> Table:
    """Returns the property `values` with the texture that the `component_mesh` of `requirements` is mapped to.

    A font atlas replaces even a material's own, because the text mesh has the UVs of only that atlas.
    """
    if requirements.component_mesh == "particles" and not requirements.uses_alpha:
        return values  # the particle texture is mostly black
    if not requirements.is_text:
        names = (
            name for name in MAIN_TEXTURES if requirements.inputs.empty_textures.get(name) is ir.TextureDimension.D2
        )
        values = {name: value for name, value in values.items() if name != "_TextureSampleAdd"}  # 0 for a sprite
        return values | dict.fromkeys(names, _COMPONENT_TEXTURES[str(requirements.component_mesh)])
    values = replace_pattern(values, NOISE, GRID)  # keeps the glyphs opaque
    atlas_values = {name: value for name, value in _ATLAS_VALUES.items() if name in requirements.inputs.properties}
    limited = {name: min(values[name], limit) for name, limit in _TEXT_VALUE_LIMITS.items() if name in values}
    return values | limited | atlas_values | {"_MainTex": "builtin:sdf-font" if atlas_values else "builtin:bitmap-font"}


def generate_uniform_values(requirements: ShaderRequirements) -> Table:
    """Returns a value for each of the `unset_uniforms` of `requirements`, which are 0 until a script sets them."""
    scalars = cycle(_SCALARS)
    values: Table = {}
    for name, type_, elements, rows, columns, *_ in requirements.inputs.unset_uniforms:
        if type_ is not ir.Type.FLOAT:
            values[name] = 1 if type_ is ir.Type.BOOL else 2
        elif rows > 1:
            values[name] = [[int(row == column) for column in range(columns)] for row in range(rows)]
        else:
            vectors = [[next(scalars) for _ in range(columns)] for _ in range(min(elements, _MAX_ARRAY_LENGTH))]
            items = [vector if columns > 1 else vector[0] for vector in vectors]
            values[name] = items if elements > 1 else items[0]
    return values | FULL_UPDATE_ZONE if requirements.is_texture_update else values


def generate_nondefault_values(requirements: ShaderRequirements) -> Table:
    """Returns values for the properties in `requirements` that default to 0, white or black."""
    light, dark = cycle(_LIGHT_COLORS), cycle(_DARK_COLORS)
    values: Table = dict.fromkeys(requirements.stencil_properties, 1)
    for name, property_ in requirements.inputs.properties.items():
        default = property_.default
        if property_.type is PropertyType.COLOR and isinstance(default, tuple) and default[:3] in ((0,) * 3, (1,) * 3):
            alpha = 0.8 if requirements.uses_alpha and default[3] in (0, 1) else default[3]
            # bright emission would saturate the image
            is_light = name in _TINTS or (default[0] == 1 and "emis" not in name.lower())
            values[name] = [*next(light if is_light else dark), alpha]
        elif property_.type is PropertyType.FLOAT and default == 0 and not _is_discrete(property_):
            low, high = property_.range_limits or (0.0, 1.0)
            values[name] = float(f"{_RANGE_FRACTION * (high if high > 0 else low):.3g}")
    return values


def generate_amplified_values(requirements: ShaderRequirements) -> Table:
    """Returns a larger value for each property in `requirements` whose small default may make the output faint."""
    return {
        name: float(f"{min(_AMPLIFICATION * item.default, max(item.range_limits or (1.0,))):.3g}")
        for name, item in requirements.inputs.properties.items()
        if isinstance(item.default, float) and 0 < item.default < _MAX_SMALL_DEFAULT
    }


def generate_negative_values(requirements: ShaderRequirements) -> Table:
    """Returns a negative value for each Range property in `requirements` that allows one and is not negative."""
    fractions = cycle(_NEGATIVE_FRACTIONS)
    values: Table = {}
    for name, property_ in requirements.inputs.properties.items():
        low, high = property_.range_limits or (0.0, 0.0)
        is_negative = isinstance(property_.default, float) and property_.default < 0
        if low < 0 < high and not is_negative and not _is_discrete(property_):
            values[name] = float(f"{next(fractions) * low:.3g}")
    return values


def generate_variant_values(plan: unity.Plan, requirements: ShaderRequirements) -> Table:
    """Returns values for the inputs that the asset reads in `plan`, but not in the variant of `requirements`.

    Keywords and further passes make a shader read more inputs. A material's own values are preserved.
    """
    draws = [draw for draw in plan.frame.draws if is_user_material(plan.origins[draw].material)]
    if not draws:
        return {}
    material = plan.origins[draws[0]].material
    known = requirements.inputs.names
    requirements = replace(requirements, inputs=find_material_inputs(draws, material), stencil_properties=())
    is_shader = material.description.asset is None
    values = generate_texture_values(requirements, include_slots=is_shader) | generate_uniform_values(requirements)
    values |= generate_nondefault_values(requirements) if is_shader else {}
    return {name: value for name, value in values.items() if name not in known | material.description.properties.keys()}


def _is_discrete(property_: Property) -> bool:
    fragments = ("toggle", "enum", "intrange", "hideininspector")
    return any(fragment in attribute.name for attribute in property_.attributes for fragment in fragments)
