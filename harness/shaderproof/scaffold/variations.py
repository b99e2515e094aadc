"""Variations of a generated scene, which reveal what its first image does not show.

Variations of different dimensions can be applied to the same keys, in any order.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from shaderproof.runner.changed_objects import BUFFERS_SHADER
from shaderproof.scaffold import scene_objects
from shaderproof.scaffold.property_values import GRID, generate_negative_values
from shaderproof.scaffold.requirements import ShaderRequirements
from shaderproof.scaffold.scene_templates import SceneTemplate
from shaderproof.unity.pipeline_descriptor import UNIVERSAL
from shaderproof.util.validation import Table

OUTPUT = "output"  # a dimension

_STEREO_KEYS = {"stereo": "single_pass_instanced", "size": [512, 256]}

_BUFFERS_EFFECT = {"shader": BUFFERS_SHADER}
_BACKGROUND = [0.19, 0.3, 0.47, 0.25]  # with an alpha that neither an opaque object nor a cleared target has
_BAR_SHADER = "builtin:Hidden/Internal-Colored"
_MAX_QUEUE = 5000
_DISTANT_SCALE = 4  # the size of the objects in a template with a distant camera
_SIMPLE_MESHES = ("sphere", "cube", "quad")
_OVEREXPOSING_LIGHT = scene_objects.DIRECTIONAL_LIGHT | {"intensity": 3}  # gives an effect an input above 1
_HARD_SHADOWS = {"shadows": "hard", "shadow_resolution": 256}
_POINT_SHADOW_LIGHT = scene_objects.POINT_LIGHT | {"position": [-0.8, 0.8, -0.6], "range": 4} | _HARD_SHADOWS
_SPOT_CONE = {"type": "spot", "rotation": [42, 53, 0], "spot_angle": 60}
_SPOT_SHADOW_LIGHT = _POINT_SHADOW_LIGHT | _SPOT_CONE | {"shadows": "soft"}
_TRANSFORM = {"position": [0.15, 0.08, 0.2], "rotation": [-20, 25, 15], "scale": [1.3, 0.8, 1]}
_UPSIDE_DOWN = {"rotation": [25, -30, 140]}
_REVERSED = {"rotation": [-35, 225, 0]}
_FADING_COLORS = ["#ff400000", "#00ff4040", "#4000ffc0", "#000000"]


class Variation(NamedTuple):
    name: str
    purpose: str  # a noun phrase for what it shows
    dimension: str  # variations with the same dimension exclude each other
    is_required: bool  # it guards something that no branch or mutant of the HLSL code represents
    apply: Callable[[Table], Table]  # returns the case keys with the variation


def list_variations(template: SceneTemplate, requirements: ShaderRequirements) -> list[Variation]:
    """Returns the variations that suit the scene `template` of a shader with `requirements`."""
    keys = template.keys
    show_buffers = partial(_show_buffers, requirements)
    variations = [Variation("buffers", "HDR values, alpha, depth and normals", OUTPUT, True, show_buffers)]
    if "shader" in keys and (negative_values := generate_negative_values(requirements)):
        set_values = partial(_set_properties, negative_values)
        variations.append(Variation("negative", "negative property values", "signs", True, set_values))
    if "mesh" not in keys or "effects" in keys:
        return variations
    is_distant = "position" in keys.get("camera", {})
    scale = _DISTANT_SCALE if is_distant else 1
    variations.append(
        Variation("state", "render state", "neighbors", True, partial(_add_state_bars, requirements, scale))
    )
    if keys["mesh"] in _SIMPLE_MESHES:
        variations.append(
            Variation("cutaway", "back faces and vertex data", "mesh", True, partial(_use_cutaway, scale))
        )
    return variations if is_distant else [*variations, *_generate_object_variations(keys["mesh"], requirements)]


def generate_material_views(keys: Table, requirements: ShaderRequirements) -> Iterator[tuple[str, Table]]:
    """Yields the name and the overriding keys of each further golden of a material whose scene has `keys`."""
    if requirements.has_hdr_color:
        hdr_keys = _show_buffers(requirements, keys)
        yield "hdr", {name: value for name, value in hdr_keys.items() if value != keys.get(name)}
    if requirements.is_in_xr_project:
        yield "stereo", _STEREO_KEYS


def _generate_object_variations(mesh: str, requirements: ShaderRequirements) -> Iterator[Variation]:
    """Yields the variations of a scene that has the asset on `mesh`, at the origin and before the default camera."""
    if mesh not in _SIMPLE_MESHES and requirements.is_two_sided:
        yield Variation("back", "back faces", "transform", True, partial(_set_keys, {"rotation": [0, 170, 0]}))
    add_point_shadows = partial(_add_shadows, requirements, _POINT_SHADOW_LIGHT)
    yield Variation("shadows", "shadows", "lights", True, add_point_shadows)
    if requirements.is_lit or requirements.has_shadows:
        add_spot_shadows = partial(_add_shadows, requirements, _SPOT_SHADOW_LIGHT)
        yield Variation("spot", "a spot light with soft shadows", "lights", False, add_spot_shadows)
    if requirements.uses_alpha_to_mask:
        yield Variation("msaa", "AlphaToMask", "msaa", True, partial(_set_keys, {"msaa": 4}))
    if requirements.has_lightmaps:
        yield Variation("lightmap", "a lightmap", "lightmap", False, partial(_set_keys, {"lightmap": GRID}))
    yield Variation("transform", "a non-uniform scale", "transform", False, partial(_set_keys, _TRANSFORM))
    yield Variation("rear", "the rear of the object", "transform", False, partial(_set_keys, _REVERSED))
    yield Variation("mirrored", "a negative scale", "transform", False, partial(_set_keys, {"scale": [-1, 1, 1]}))
    yield Variation("inverted", "an object that is upside down", "transform", False, partial(_set_keys, _UPSIDE_DOWN))
    if requirements.reads_vertex_colors:
        set_colors = partial(_set_keys, {"vertex_colors": _FADING_COLORS})
        yield Variation("fading", "dark and transparent vertex colors", "vertex_colors", False, set_colors)


def _set_keys(overrides: Table, keys: Table) -> Table:
    return keys | overrides


def _set_properties(values: Table, keys: Table) -> Table:
    return keys | {"properties": keys.get("properties", {}) | values}


def _use_cutaway(scale: int, keys: Table) -> Table:
    other_keys = {name: value for name, value in keys.items() if name not in ("vertex_colors", "rotation", "scale")}
    return other_keys | {"mesh": "cutaway", "rotation": [10, 15, 0], "scale": [1.15 * scale] * 3}


def _show_buffers(requirements: ShaderRequirements, keys: Table) -> Table:
    overrides: Table = {
        "background": _BACKGROUND,
        "camera": keys.get("camera", {}) | {"hdr": True},
        "effects": [*keys.get("effects", ()), _BUFFERS_EFFECT],
    }
    if "effects" in keys:
        overrides["lights"] = [_OVEREXPOSING_LIGHT]
    if requirements.pipeline == UNIVERSAL.name:  # otherwise, its HDR buffer may have no alpha
        overrides["format"] = "rgba"
    return keys | overrides


def _add_objects(keys: Table, requirements: ShaderRequirements, objects: list[Table]) -> Table:
    """Returns `keys` with those of `objects` that it does not have yet."""
    existing = keys.get("objects", [])
    adapted = scene_objects.adapt_to_pipeline({"objects": objects}, requirements.pipeline)["objects"]
    return keys | {"objects": [*existing, *(item for item in adapted if item not in existing)]}


def _add_shadows(requirements: ShaderRequirements, light: Table, keys: Table) -> Table:
    lights = scene_objects.adapt_to_pipeline({"lights": [scene_objects.SHADOW_LIGHT, light]}, requirements.pipeline)
    keys = _add_objects(keys, requirements, [scene_objects.FLOOR, scene_objects.SHADOW_CASTER])
    return keys | lights | scene_objects.SHADOW_KEYS


def _add_state_bars(requirements: ShaderRequirements, scale: int, keys: Table) -> Table:
    """Returns `keys` with quads whose visibility depends on the asset's depth state, queue and stencil writes."""

    def create_bar(queue: int, transform: Table, color: list[float], **state: int) -> Table:
        queue = min(max(queue, 0), _MAX_QUEUE)
        return {
            "shader": _BAR_SHADER,
            "mesh": "quad",
            **transform,
            "queue": queue,
            "properties": {"_Color": color, **state},
        }

    intersecting = {"position": [0, -0.17, 0], "rotation": [0, 60, 10], "scale": [1.6, 0.2, 1]}
    behind = {"position": [0, -0.35, 0.7], "scale": [2.4, 0.12, 1]}
    bars = [
        create_bar(0, intersecting, [0.9, 0.9, 0.2, 0.5], _SrcBlend=1, _DstBlend=0),
        create_bar(_MAX_QUEUE, behind, [0.1, 0.9, 0.9, 0.7], _ZWrite=0),
    ]
    for offset in (-1, 1):
        transform = {"position": [-0.25 + 0.06 * offset, 0, 0], "scale": [0.05, 1.4, 1]}
        state = {"_ZWrite": 0, "_ZTest": scene_objects.ALWAYS}
        bars.append(create_bar(requirements.queue + offset, transform, [1, 0.2, 0.2, 0.7], **state))
    if requirements.stencil and requirements.has_stencil_write:
        stencil_test = {"_Stencil": requirements.stencil.reference, "_StencilComp": scene_objects.EQUAL}
    else:
        stencil_test = {"_StencilComp": scene_objects.NOT_EQUAL}
    bars.append(scene_objects.create_stencil_stripe(0.12, stencil_test))
    scaled = [
        bar | {name: [round(scale * value, 3) for value in bar[name]] for name in ("position", "scale")} for bar in bars
    ]
    return _add_objects(keys, requirements, scaled)
