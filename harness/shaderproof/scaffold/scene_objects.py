"""The lights and the background objects of generated scenes, as case keys for the Built-in Render Pipeline."""

from __future__ import annotations

from shaderproof.scaffold.property_values import CHECKER, GRID
from shaderproof.unity.pipeline_descriptor import UNIVERSAL
from shaderproof.unity.scene import PipelineName
from shaderproof.util.validation import Table

_DIFFUSE_SHADER = "builtin:Diffuse"
_URP_DIFFUSE_SHADER = "builtin:Universal Render Pipeline/Simple Lit"
_URP_PROPERTY_NAMES = {"_MainTex": "_BaseMap", "_Color": "_BaseColor"}
_URP_PUNCTUAL_INTENSITY = 0.4  # the lights are close, and have inverse-square falloff

STENCIL_SHADER = "builtin:UI/Default"
# Values of Unity's CompareFunction and StencilOp.
EQUAL, NOT_EQUAL, ALWAYS, REPLACE = 3, 6, 8, 2

DIRECTIONAL_LIGHT: Table = {"type": "directional", "rotation": [50, -30, 0]}
# A project's shadow maps have up to 4096x4096 texels for a large scene, and would take most of the rendering time.
SHADOW_LIGHT: Table = DIRECTIONAL_LIGHT | {"shadows": "hard", "shadow_resolution": 512}
SHADOW_KEYS: Table = {"shadow_distance": 6}
POINT_LIGHT: Table = {"type": "point", "position": [-0.9, -0.1, -0.8], "color": [1, 0.55, 0.25], "range": 3}
WALL: Table = {"mesh": "quad", "position": [0, 0, 1.5], "scale": [4, 4, 1]}
BACKDROP: Table = {"shader": _DIFFUSE_SHADER, **WALL, "cast_shadows": False, "properties": {"_MainTex": GRID}}
PLAIN_BACKDROP: Table = BACKDROP | {"properties": {"_Color": [0.35, 0.4, 0.5]}}
DARK_BACKDROP: Table = BACKDROP | {"properties": {"_MainTex": GRID, "_Color": [0.2, 0.2, 0.2]}}
FLOOR: Table = {
    "shader": _DIFFUSE_SHADER,
    "mesh": "quad",
    "position": [0, -0.62, 0.3],
    "rotation": [90, 0, 0],
    "scale": [3, 2.4, 1],
    "properties": {"_Color": [0.6, 0.6, 0.6]},  # white would be overexposed
}
SHADOW_CASTER: Table = {
    "shader": _DIFFUSE_SHADER,
    "mesh": "cube",
    "position": [0.3, 0.85, -0.85],
    "scale": [0.7, 0.06, 0.15],
}
CUBE: Table = {
    "shader": _DIFFUSE_SHADER,
    "mesh": "cube",
    "position": [0.35, -0.3, 0],
    "rotation": [20, 40, 0],
    "scale": [0.5] * 3,
}
SPHERE: Table = {
    "shader": _DIFFUSE_SHADER,
    "position": [-0.25, 0.1, 0.2],
    "properties": {"_MainTex": CHECKER, "_Color": [1, 0.6, 0.3]},
}


def create_stencil_stripe(height: float, stencil_properties: Table) -> Table:
    """Returns a quad at `height` that is drawn last, where the stencil test of `stencil_properties` passes."""
    transform = {"position": [0, height, -0.7], "scale": [1, 0.1, 1]}
    properties = stencil_properties | {"_MainTex": CHECKER, "_Color": [1, 0.3, 0.6]}
    return {"shader": STENCIL_SHADER, "mesh": "quad", **transform, "queue": 5000, "properties": properties}


def adapt_to_pipeline(keys: Table, pipeline: PipelineName) -> Table:
    """Returns the case `keys`, with the objects and lights of this module converted if `pipeline` is URP."""

    def convert_item(item: Table) -> Table:
        if item.get("type") in ("point", "spot"):
            return {"intensity": _URP_PUNCTUAL_INTENSITY} | item
        if item.get("shader") != _DIFFUSE_SHADER:
            return item
        properties = {_URP_PROPERTY_NAMES[name]: value for name, value in item.get("properties", {}).items()}
        return item | {"shader": _URP_DIFFUSE_SHADER} | ({"properties": properties} if properties else {})

    if pipeline != UNIVERSAL.name:
        return keys
    return keys | {name: list(map(convert_item, keys[name])) for name in ("objects", "lights") if name in keys}
