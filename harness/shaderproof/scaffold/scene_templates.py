"""Scene templates for generated cases, as case keys, in order of suitability for a shader's requirements."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from shaderproof.frame import CompareFunction
from shaderproof.scaffold.property_values import GRID, adapt_values_to_component
from shaderproof.scaffold.requirements import ShaderRequirements
from shaderproof.scaffold.scene_objects import (
    BACKDROP,
    CUBE,
    DARK_BACKDROP,
    DIRECTIONAL_LIGHT,
    FLOOR,
    NOT_EQUAL,
    PLAIN_BACKDROP,
    POINT_LIGHT,
    REPLACE,
    SHADOW_CASTER,
    SHADOW_KEYS,
    SHADOW_LIGHT,
    SPHERE,
    STENCIL_SHADER,
    WALL,
    adapt_to_pipeline,
    create_stencil_stripe,
)
from shaderproof.util.validation import Table

TIME = 1.3  # not a multiple of any common animation period
_OTHER_TIMES = (0.08, 0.55, 2.85)  # in different phases of a period of 1 or 2 seconds
_UPDATE_ZONE_VERTEX_COUNT = 6
PASS_AXIS = "effects.0.passes"

_VERTEX_COLORS = ["#ffd0a0", "#90ffb0c0", "#a0c0ffc0", "#ffffff"]  # the default white would mask their effect
_FOG = {"mode": "linear", "color": [0.6, 0.65, 0.7], "start": 0, "end": 20}
_DEPTH_RANGE = {"far": 6}  # with the default far plane, a depth texture would be nearly uniform
_EFFECT_INPUT_SCENE = {"time": TIME, "objects": [BACKDROP, CUBE, SPHERE]}

_SHAPES: dict[str, Table] = {
    "sphere": {"mesh": "sphere", "rotation": [15, 30, 0]},
    "quad": {"mesh": "quad", "rotation": [0, 15, 0], "scale": [1.3, 1.3, 1]},
    "cube": {"mesh": "cube", "rotation": [-25, 35, 0], "scale": [0.8] * 3},
    "ground": {"mesh": "plane", "camera": {"position": [0, 7, -5], "look_at": [0, 0, -1]}},
    "large sphere": {"mesh": "sphere", "scale": [4] * 3, "camera": {"position": [0, 3, -7], "look_at": [0, 0, 0]}},
}


class SceneTemplate(NamedTuple):
    name: str
    keys: Table
    fills_image: bool = False  # the asset is scored by the whole image, and not by its difference from the background


def generate_templates(asset_keys: Table, requirements: ShaderRequirements) -> Iterator[SceneTemplate]:
    """Yields the scenes that suit `requirements`. `asset_keys` contains the shader or material and its properties."""
    for index, template in enumerate(_generate_primary_templates(asset_keys, requirements)):
        yield _adapt_template(template, requirements)
        if index == 0 and requirements.uses_alpha and (dark_template := _darken_backdrop(template)):
            yield _adapt_template(dark_template, requirements)


def _darken_backdrop(template: SceneTemplate) -> SceneTemplate | None:
    """Returns `template` with a backdrop against which a faint object is visible, or None if it has no backdrop."""
    objects = template.keys.get("objects", [])
    dark_objects = [DARK_BACKDROP if item in (BACKDROP, PLAIN_BACKDROP) else item for item in objects]
    if template.fills_image or dark_objects == objects:
        return None
    return SceneTemplate(f"{template.name}, on a dark backdrop", template.keys | {"objects": dark_objects})


def generate_time_templates(asset_keys: Table, requirements: ShaderRequirements) -> Iterator[SceneTemplate]:
    """Yields the most suitable scene for `asset_keys` at other times, as an animation may be blank at `TIME`."""
    if requirements.reads_time:
        template = next(generate_templates(asset_keys, requirements))
        yield from (template._replace(keys=template.keys | {"time": time}) for time in _OTHER_TIMES)


def generate_fallback_templates(asset_keys: Table, requirements: ShaderRequirements) -> Iterator[SceneTemplate]:
    """Yields scenes for `asset_keys` to try if the asset is invisible in the primary templates.

    Examples are a depth mask and a light volume.
    """
    return (_adapt_template(template, requirements) for template in _generate_fallbacks(asset_keys, requirements))


def _adapt_template(template: SceneTemplate, requirements: ShaderRequirements) -> SceneTemplate:
    """Returns the Built-in Render Pipeline `template`, converted to URP if `requirements` specify URP."""

    return template._replace(keys=adapt_to_pipeline(template.keys, requirements.pipeline))


def _generate_primary_templates(asset_keys: Table, requirements: ShaderRequirements) -> Iterator[SceneTemplate]:
    if requirements.is_texture_update:
        keys = asset_keys | {"time": TIME, "vertex_count": _UPDATE_ZONE_VERTEX_COUNT}
        yield SceneTemplate("custom render texture", keys)
        return
    if requirements.is_effect:
        yield _create_effect_template(asset_keys, requirements)
    if requirements.is_skybox:
        camera = {"rotation": [-20, 140, 0], "fov": 110}
        yield SceneTemplate("skybox", {"time": TIME, "skybox": asset_keys, "camera": camera}, fills_image=True)
    elif requirements.is_outline:
        yield _create_outline_template(asset_keys, requirements)
    elif requirements.component_mesh:
        yield _create_component_template(asset_keys, requirements, requirements.component_mesh)
    else:
        yield from _generate_shapes(asset_keys, requirements)


def _create_component_template(asset_keys: Table, requirements: ShaderRequirements, mesh: str) -> SceneTemplate:
    properties = adapt_values_to_component(asset_keys.get("properties", {}), requirements)
    environment = _build_environment(requirements)
    if "objects" in environment:  # a plain backdrop keeps the content legible
        environment["objects"] = [
            PLAIN_BACKDROP if item is BACKDROP and not requirements.reads_scene else item
            for item in environment["objects"]
        ]
    scene_keys = {"time": TIME, "mesh": mesh, "rotation": [0, 10, 0], **environment}
    keys = asset_keys | ({"properties": properties} if properties else {}) | scene_keys
    return SceneTemplate("text" if requirements.is_text else mesh, keys)


def _create_outline_template(asset_keys: Table, requirements: ShaderRequirements) -> SceneTemplate:
    """Returns the scene of an inverted hull, around the object that it outlines."""
    keys = next(_generate_shapes(asset_keys, requirements)).keys
    outlined = SPHERE | _SHAPES["sphere"] | {"position": [0, 0, 0], "scale": [0.9] * 3}
    return SceneTemplate("outline", keys | {"objects": [*keys.get("objects", ()), outlined]})


def _generate_shapes(asset_keys: Table, requirements: ShaderRequirements) -> Iterator[SceneTemplate]:
    asset_keys = asset_keys | ({"vertex_colors": _VERTEX_COLORS} if requirements.reads_vertex_colors else {})
    names = ["sphere", "cube", "quad", "ground", "large sphere"]
    if requirements.has_hull_pass:  # a hull breaks apart at hard edges
        names = ["sphere", "large sphere"]
    elif requirements.is_planar:
        names.insert(0, names.pop(names.index("quad")))
    for name in names:
        environment = {} if "camera" in _SHAPES[name] else _build_environment(requirements)
        yield SceneTemplate(name, asset_keys | {"time": TIME, **_SHAPES[name]} | environment)


def _generate_fallbacks(asset_keys: Table, requirements: ShaderRequirements) -> Iterator[SceneTemplate]:
    if requirements.is_skybox or requirements.is_outline or requirements.component_mesh:
        yield from _generate_shapes(asset_keys, requirements)
    late_backdrop = {"shader": STENCIL_SHADER, **WALL, "queue": 4500, "properties": {"_MainTex": GRID}}
    for name, scene_keys in (
        ("sphere before a late backdrop", {"time": TIME, "objects": [late_backdrop]}),
        ("cube around other objects", _SHAPES["cube"] | _EFFECT_INPUT_SCENE),
        ("inside of a cube", {"time": TIME, "mesh": "cube", "scale": [3.5] * 3, "objects": [CUBE, SPHERE]}),
    ):
        yield SceneTemplate(name, asset_keys | scene_keys)
    if not (requirements.is_effect or requirements.component_mesh):
        yield _create_effect_template(asset_keys, requirements)._replace(fills_image=False)


def _create_effect_template(asset_keys: Table, requirements: ShaderRequirements) -> SceneTemplate:
    keys: Table = {"effects": [asset_keys], **_EFFECT_INPUT_SCENE}
    if requirements.reads_depth:
        keys["camera"] = _DEPTH_RANGE
    if len(requirements.color_pass_indices) > 1:  # a script determines the pass order, so each pass has its own golden
        keys["matrix"] = {PASS_AXIS: [[index] for index in requirements.color_pass_indices]}
    return SceneTemplate("image effect", keys, fills_image=True)


def _build_environment(requirements: ShaderRequirements) -> Table:
    keys: Table = {}
    objects = list(_generate_stencil_objects(requirements))
    if requirements.uses_alpha or requirements.reads_scene:
        objects.append(BACKDROP)
    if requirements.reads_scene:
        objects.append(CUBE)
    if requirements.reads_depth:
        keys["camera"] = _DEPTH_RANGE
    if requirements.has_fog:
        keys["fog"] = _FOG
    if requirements.has_shadows:
        objects += [FLOOR, SHADOW_CASTER]
        keys |= SHADOW_KEYS
    if requirements.is_lit or requirements.has_shadows:
        keys["lights"] = [
            SHADOW_LIGHT if requirements.has_shadows else DIRECTIONAL_LIGHT,
            POINT_LIGHT,
        ]
    return keys | ({"objects": objects} if objects else {})


def _generate_stencil_objects(requirements: ShaderRequirements) -> Iterator[Table]:
    """Yields the quads that make the stencil state in `requirements` visible.

    One quad writes the stencil value that the shader tests, and another shows where the shader writes the stencil.
    """
    if requirements.stencil and requirements.has_stencil_test:
        reference, compare = requirements.stencil.reference, requirements.stencil.front.compare
        stencil_value = (
            reference + 1
            if compare in (CompareFunction.LESS, CompareFunction.GREATER_EQUAL) or reference == 0
            else reference
        )
        values = {"_Stencil": stencil_value, "_StencilOp": REPLACE, "_ColorMask": 0}
        transform = {"position": [-0.3, 0, -0.7], "scale": [0.7, 1, 1]}
        yield {"shader": STENCIL_SHADER, "mesh": "quad", **transform, "queue": 0, "properties": values}
    if requirements.has_stencil_write:
        yield create_stencil_stripe(-0.15, {"_StencilComp": NOT_EQUAL})
