"""Lists the choices of platform, camera, lights and environment that a shader's code calls for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from shaderproof.frontend.shaderlab.model import PropertyType
from shaderproof.scaffold import scene_objects
from shaderproof.scaffold.property_values import NOISE
from shaderproof.scaffold.requirements import TIME_UNIFORMS, ShaderRequirements
from shaderproof.scaffold.scene_templates import PASS_AXIS, SceneTemplate
from shaderproof.scaffold.search.choices import (
    MATERIAL_KEYS,
    Choice,
    KeysTransform,
    Role,
    create_material_transform,
    create_scene_transform,
    replace_material_keys,
    select_environment_keys,
)
from shaderproof.scaffold.search.profile import ShaderProfile
from shaderproof.scaffold.state_values import generate_nondefault_state_values, generate_stencil_write_values
from shaderproof.scaffold.variations import list_variations
from shaderproof.unity.shaders.pragmas import INSTANCING_KEYWORD, PROCEDURAL_KEYWORD
from shaderproof.util.validation import Table

LIGHT_TYPES, PASSES = "light types", "passes"  # dimensions

# Patterns for the start of an identifier in the user's code.
_API_NAMES = (
    r"UNITY_(UV_STARTS_AT_TOP|REVERSED_Z|NEAR_CLIP_VALUE|RAW_FAR_CLIP_VALUE|MATRIX_(P|I_P|I_VP)$)|SHADER_API_(D3D11|GLCORE)"
    r"|_ProjectionParams|_ZBufferParams|unity_Camera(Inv)?Projection|Compute(Grab)?ScreenPos|VPOS|SV_D(epth|EPTH)"
)
_PROJECTION_NAMES = r"unity_OrthoParams|IsPerspectiveProjection|UNITY_MATRIX_(P|I_P|I_VP)$|unity_Camera(Inv)?Projection"
_STEREO_NAMES = r"UNITY_\w*STEREO|STEREO_|USING_STEREO|unity_Stereo|UnityStereo"
_HALF_TYPES = r"(half|fixed|min16float|min10float)(\d(x\d)?)?$"
_ADDITIONAL_LIGHT_NAMES = r"GetAdditional\w*Light|LIGHT_LOOP_BEGIN|_ADDITIONAL_LIGHT|_CASTING_PUNCTUAL"
_LIGHT_TYPE_NAMES = r"(SPOT|POINT|DIRECTIONAL|USING_DIRECTIONAL_LIGHT|VERTEXLIGHT_ON)$|SHADOWS_(CUBE|SOFT)|unity_4Light"
_SHADOW_NAMES = r"SHADOWS_(SCREEN|DEPTH)|_MAIN_LIGHT_SHADOWS|MAIN_LIGHT_CALCULATE|_ADDITIONAL_LIGHTS"
# A division, or a function or constant that leaves the range of a half for ordinary operands.
_HALF_HAZARD = re.compile(r"/|\b(pow|rcp|rsqrt|exp2?|log2?|_Time)\b|\de-\d|\.000\d")
_FLIP_TEST = re.compile(r"(?i)\b(\w*texel_?size)\.y\s*[<>]")
_INSTANCED_PROPERTY = re.compile(r"UNITY_DEFINE_INSTANCED_PROP\s*\([^,()]*,\s*(\w+)")
_FORWARD_PLUS_KEYWORDS = frozenset({"_FORWARD_PLUS", "_CLUSTER_LIGHT_LOOP"})
_KEYWORDS_BY_NAME = {
    "lightmap": "LIGHTMAP_ON",
    "cascades 4": "_MAIN_LIGHT_SHADOWS_CASCADE",
    "cascades 1": "_MAIN_LIGHT_SHADOWS",
    "forward_plus": "_FORWARD_PLUS",
    "instancing": INSTANCING_KEYWORD,
    "fog linear": "FOG_LINEAR",
    "fog exp": "FOG_EXP",
    "fog exp2": "FOG_EXP2",
}

_FILL_LIGHT: Table = {"type": "directional", "rotation": [-15, 55, 0], "color": [0.2, 0.3, 0.45]}
_SPOT_LIGHT: Table = {
    "type": "spot",
    "position": [0.8, 0.6, -0.9],
    "rotation": [35, -38, 0],
    "color": [0.4, 0.8, 0.5],
    "range": 4,
    "spot_angle": 40,
    "shadows": "soft",
}
_VERTEX_LIGHT: Table = {
    "type": "point",
    "position": [0.6, -0.4, -0.7],
    "color": [0.5, 0.2, 0.6],
    "range": 2.5,
    "mode": "not_important",
}
_SIDE_LIGHT: Table = {"type": "directional", "rotation": [10, 110, 0], "color": [0.9, 1, 0.8], "intensity": 1.4}
_FLIPPED_TEXEL_SIZE = [1 / 256, -1 / 256, 256, 256]
_BACK_LIGHT: Table = {"type": "directional", "rotation": [20, 165, 0], "color": [1, 0.7, 0.5], "intensity": 0.9}
_TINTED_LIGHT: Table = {"color": [1, 0.85, 0.7], "intensity": 0.85}  # a factor of 1 would mask its arithmetic
_OFF_CENTER = {"position": [0.08, 0.05, 0.1]}  # at the origin, world space would resemble object space
_DISTANT_CASTER = {"position": [7.3, 14.7, -10.6], "scale": [0.5] * 3}  # before the near plane of the main light
# The second rectangle is for a shader whose soft edge is so wide that the first would hide the object.
_CLIP_RECTANGLES = ([-0.35, -0.25, 0.3, 0.4], [-2, -2.4, 5, 6])
_CANVAS_VALUES = {"_UIMaskSoftnessX": 0.3, "_UIMaskSoftnessY": 0.12, "_TextureSampleAdd": [0.2, 0.1, 0.3, 0]}
_COOKIE: Table = {"cookie": NOISE, "cookie_size": 2}
_AMBIENT_GRADIENT = {"sky": [0.2, 0.3, 0.45], "equator": [0.25, 0.2, 0.15], "ground": [0.05, 0.12, 0.05]}
_FOG_DENSITY: Table = {"color": [0.6, 0.65, 0.7], "density": 0.25}
_FOG_PARAMETERS = {"exp2": _FOG_DENSITY, "exp": _FOG_DENSITY, "linear": {"start": 0.5, "end": 8}, "none": {}}


def list_scene_choices(
    profile: ShaderProfile, template: SceneTemplate, requirements: ShaderRequirements
) -> list[Choice]:
    """Returns the choices for the scene `template`, in the order in which they must be applied."""
    choices = list(_list_template_choices(profile, template, requirements))
    choices += _list_platform_choices(profile, requirements)
    choices += _list_camera_choices(profile, template.keys, requirements)
    choices += _list_pass_choices(profile, template.keys)
    choices += _list_environment_choices(profile, template.keys, requirements)
    choices += _list_canvas_choices(profile)
    choices += _list_state_choices(profile)
    if "mesh" in template.keys:
        choices += _list_instancing_choices(profile)
    if requirements.is_lit or requirements.has_shadows:
        choices += _list_light_choices(profile, requirements)
    if requirements.has_alternative_passes and "mesh" in template.keys:
        choices += (
            Choice(PASSES, f"pass {index}", f"pass {index}", Role.EXPLORATORY, partial(_convert_to_blit, index))
            for index in requirements.color_pass_indices
        )
    return [replace(choice, keyword=_KEYWORDS_BY_NAME.get(choice.name, "")) for choice in choices]


def _list_template_choices(
    profile: ShaderProfile, template: SceneTemplate, requirements: ShaderRequirements
) -> Iterator[Choice]:
    for name, purpose, dimension, is_required, transform in list_variations(template, requirements):
        role = Role.REQUIRED if is_required else Role.EXPLORATORY
        if dimension == "lightmap":
            if profile.has_identifier(r"(?i)\w*lightmap"):
                yield Choice(dimension, name, purpose, Role.ENABLING, transform)
        elif is_required or dimension != "lights":  # `_list_light_choices` adds the lights that the code calls for
            yield Choice(dimension, name, purpose, role, transform)


def _get_keywords(profile: ShaderProfile) -> set[str]:
    return {keyword for group in profile.material.selected_subshader.keyword_groups for keyword in group.keywords}


def _list_platform_choices(profile: ShaderProfile, requirements: ShaderRequirements) -> Iterator[Choice]:
    if requirements.api != "d3d11" and (requirements.reads_scene or profile.has_identifier(_API_NAMES)):
        yield Choice("api", "d3d11", "Direct3D's conventions", Role.REQUIRED, create_scene_transform(api="d3d11"))
    if requirements.is_effect and (tested_names := _FLIP_TEST.findall(profile.code)):
        # Direct3D flips an anti-aliased source, which Unity signals with a negative texel height.
        names = (name if name.endswith("_TexelSize") else "_MainTex_TexelSize" for name in tested_names)
        flip_source = create_material_transform(dict.fromkeys(names, _FLIPPED_TEXEL_SIZE))
        purpose = "a flipped source under Direct3D's conventions"
        yield Choice("api", "d3d11 flipped", purpose, Role.ENABLING, lambda keys: flip_source(keys) | {"api": "d3d11"})
    if profile.has_identifier(_HALF_TYPES) and _HALF_HAZARD.search(profile.code):
        yield Choice("precision", "half", "half precision", Role.ISOLATED, create_scene_transform(precision="half"))
    if profile.has_identifier("UNITY_COLORSPACE_GAMMA|IsGammaSpace|unity_ColorSpace"):
        space = "gamma" if profile.is_linear else "linear"
        transform = create_scene_transform(color_space=space)
        yield Choice("color_space", space, f"the {space} color space", Role.REQUIRED, transform)


def _list_camera_choices(profile: ShaderProfile, keys: Table, requirements: ShaderRequirements) -> Iterator[Choice]:
    if requirements.is_in_xr_project or profile.has_identifier(_STEREO_NAMES):
        transform = create_scene_transform(stereo="single_pass_instanced", size=[512, 256])
        yield Choice("projection", "stereo", "single-pass stereo", Role.REQUIRED, transform)
    if "skybox" in keys:
        yield Choice("view", "zenith", "", Role.EXPLORATORY, partial(_update_camera, {"rotation": [-60, -30, 0]}))
        yield Choice("view", "nadir", "", Role.EXPLORATORY, partial(_update_camera, {"rotation": [45, 20, 0]}))
        return
    if requirements.reads_depth or profile.has_identifier(_PROJECTION_NAMES):
        size = 4 if "position" in keys.get("camera", {}) else 0.9
        transform = partial(_update_camera, {"orthographic_size": size})
        yield Choice("projection", "orthographic", "an orthographic camera", Role.REQUIRED, transform)
    if "position" not in keys.get("camera", {}):
        transform = partial(_update_camera, {"position": [0.7, 0.6, -1.3], "look_at": [0, 0, 0]})
        yield Choice("view", "oblique", "an oblique view", Role.EXPLORATORY, transform)
    if requirements.reads_depth and "position" not in keys.get("camera", {}):
        transform = partial(_update_camera, {"position": [0, 0, -4.2]})
        yield Choice("view", "distant", "a view that includes the sky", Role.EXPLORATORY, transform)


def _update_camera(changes: Table, keys: Table) -> Table:
    return keys | {"camera": keys.get("camera", {}) | changes}


def _list_pass_choices(profile: ShaderProfile, keys: Table) -> Iterator[Choice]:
    """Yields the choices that select the passes and SubShaders that the first scene does not draw."""
    for passes in keys.get("matrix", {}).get(PASS_AXIS, ()):
        transform = partial(replace_material_keys, changes={"passes": passes})
        yield Choice(PASSES, f"pass {passes[0]}", f"pass {passes[0]}", Role.EXPLORATORY, transform)
    selected = profile.material.selected_subshader
    for lod in sorted({item.lod for item in profile.material.shader.subshaders}, reverse=True):
        if 0 < lod < selected.subshader.lod:
            purpose = f"the SubShader of LOD {lod}"
            yield Choice("lod", f"lod {lod}", purpose, Role.ENABLING, create_scene_transform(lod=lod))
    modes = selected.get_custom_light_modes(profile.context.pipeline)
    if modes and "light_modes" not in keys:
        purpose = f"the passes of the light mode{'s' * (len(modes) > 1)} {', '.join(modes)}"
        yield Choice("light_modes", "custom passes", purpose, Role.ENABLING, create_scene_transform(light_modes=modes))
    for index in range(1, 8):
        if profile.has_identifier(f"(?i)SV_Target{index}$"):
            select_target = create_scene_transform(render_target=index)
            yield Choice("render_target", f"target {index}", f"SV_Target{index}", Role.DISABLING, select_target)


def _convert_to_blit(pass_index: int, keys: Table) -> Table:
    """Returns `keys` with the asset as an effect that draws only the pass `pass_index`, instead of as an object."""
    effect = {name: keys[name] for name in MATERIAL_KEYS if name in keys} | {"passes": [pass_index]}
    return select_environment_keys(keys) | {"effects": [effect, *keys.get("effects", ())]}


def _list_environment_choices(
    profile: ShaderProfile, keys: Table, requirements: ShaderRequirements
) -> Iterator[Choice]:
    if not TIME_UNIFORMS.isdisjoint(profile.uniforms) or profile.has_identifier("_(Sin|Cos)?Time"):
        yield Choice("time", "", "a later time", Role.INCIDENTAL, create_scene_transform(time=3.7))
        for time in (0.2, 11.9, 87.4):
            yield Choice("time", "", f"time = {time}", Role.EXPLORATORY, create_scene_transform(time=time))
    if profile.has_identifier("_(Scaled)?ScreenParams"):
        yield Choice("size", "", "a wide image", Role.INCIDENTAL, lambda keys: {"size": [320, 200]} | keys)
    if requirements.has_fog and profile.has_identifier("FOG_(LINEAR|EXP)"):
        for mode in ("exp2", "exp", "none" if "fog" in keys else "linear"):
            fog = {"mode": mode} | _FOG_PARAMETERS[mode]
            role = Role.DISABLING if mode == "none" else Role.ENABLING
            yield Choice("fog", f"fog {mode}", f"the fog mode {mode}", role, create_scene_transform(fog=fog))
    if "mesh" in keys and "position" not in keys.get("camera", {}) and not requirements.component_mesh:
        yield Choice("transform", "", "", Role.INCIDENTAL, lambda keys: _OFF_CENTER | keys)
        for mesh in ("sphere", "quad", "cube"):
            if mesh != keys["mesh"]:
                yield Choice("mesh", mesh, f"a {mesh}", Role.EXPLORATORY, create_scene_transform(mesh=mesh))


def _list_canvas_choices(profile: ShaderProfile) -> Iterator[Choice]:
    """Yields values for the uniforms that a canvas renderer sets."""
    for rectangle in _CLIP_RECTANGLES if "_ClipRect" in profile.identifiers else ():
        clip = create_material_transform({"_ClipRect": rectangle})
        yield Choice("properties._ClipRect", "", "a clip rectangle", Role.INCIDENTAL, clip, is_material=True)
    if values := {name: value for name, value in _CANVAS_VALUES.items() if name in profile.identifiers}:
        yield Choice("canvas", "", "", Role.INCIDENTAL, create_material_transform(values), is_material=True)


def _list_state_choices(profile: ShaderProfile) -> Iterator[Choice]:
    if values := generate_stencil_write_values(profile.material):
        yield Choice("stencil", "", "", Role.INCIDENTAL, create_material_transform(values), is_material=True)
    for name, value in generate_nondefault_state_values(profile.material).items():
        transform = create_material_transform({name: value})
        yield Choice(f"properties.{name}", "", "", Role.EXPLORATORY, transform, is_material=True)


def _list_instancing_choices(profile: ShaderProfile) -> Iterator[Choice]:
    if PROCEDURAL_KEYWORD in _get_keywords(profile):
        enable = create_material_transform({}, [PROCEDURAL_KEYWORD])
        purpose = "procedural instancing"
        yield Choice("instances", "procedural", purpose, Role.ENABLING, lambda keys: enable(keys) | {"instances": 2})
    if INSTANCING_KEYWORD not in _get_keywords(profile) or not profile.has_identifier(
        r"UNITY_\w*INSTANC|unity_InstanceID"
    ):
        return
    declared = profile.material.shader.properties
    names = (name for name in _INSTANCED_PROPERTY.findall(profile.code) if name in declared)
    colors = {name: [0.9, 0.4, 0.3, 0.8] for name in names if declared[name].type is PropertyType.COLOR}
    first = {"position": [-0.2, -0.1, 0], "scale": [0.75] * 3}
    second = {"position": [0.35, 0.3, 0], "rotation": [0, 20, 30], "scale": [0.45] * 3}
    instances = [first, second | ({"properties": colors} if colors else {})]
    yield Choice(
        "instances", "instancing", "GPU instancing", Role.REQUIRED, create_scene_transform(instances=instances)
    )


def _add_distant_caster(keys: Table) -> Table:
    caster = {name: keys[name] for name in MATERIAL_KEYS if name in keys} | _DISTANT_CASTER
    return keys | {"objects": [*keys.get("objects", ()), caster]} if "shader" in keys else keys


def _list_light_choices(profile: ShaderProfile, requirements: ShaderRequirements) -> Iterator[Choice]:
    def add_lights(lights: list[Table], changes: Table, keys: Table) -> Table:
        existing = keys.get("lights", [scene_objects.DIRECTIONAL_LIGHT])
        added = scene_objects.adapt_to_pipeline({"lights": lights}, requirements.pipeline)["lights"]
        return keys | changes | {"lights": [*existing, *(light for light in added if light not in existing)]}

    def replace_main_light(changes: Table, keys: Table) -> Table:
        main, *others = keys.get("lights", [scene_objects.DIRECTIONAL_LIGHT])
        return keys | {"lights": [main | changes, *others]}

    transform: KeysTransform
    is_scriptable = profile.context.pipeline.is_scriptable
    has_additive_pass = any(item.light_mode == "forwardadd" for item in profile.handwritten_passes)
    if has_additive_pass or profile.has_identifier(_ADDITIONAL_LIGHT_NAMES if is_scriptable else _LIGHT_TYPE_NAMES):
        lights = [_SPOT_LIGHT, _FILL_LIGHT, *([] if is_scriptable else [_VERTEX_LIGHT])]
        # The project's settings may disable additional lights or their shadows, which another quality level enables.
        transform = partial(add_lights, lights, {"quality_level": "none"} if profile.context.project else {})
        yield Choice(LIGHT_TYPES, "lights", "every type of light", Role.REQUIRED, transform)
    has_forward_plus = is_scriptable and not _FORWARD_PLUS_KEYWORDS.isdisjoint(_get_keywords(profile))
    if has_forward_plus and profile.has_identifier(_ADDITIONAL_LIGHT_NAMES):
        for path, purpose in (("forward_plus", "the Forward+ path"), ("forward", "the Forward path")):
            transform = partial(add_lights, [_FILL_LIGHT], {"rendering_path": path})
            yield Choice("rendering_path", path, purpose, Role.REQUIRED, transform)
    if profile.has_identifier(r"_MAIN_LIGHT_SHADOWS_CASCADE|MAIN_LIGHT_CALCULATE|REQUIRES_VERTEX_SHADOW_COORD"):
        for count in (4, 1):
            transform = create_scene_transform(shadow_cascades=count)
            yield Choice("cascades", f"cascades {count}", f"shadow_cascades = {count}", Role.ENABLING, transform)
    if profile.has_identifier(r"\w+_COOKIES?$"):
        # In the Built-in Render Pipeline, a light with a cookie is never the main light.
        transform = (
            partial(replace_main_light, _COOKIE) if is_scriptable else partial(add_lights, [_SIDE_LIGHT | _COOKIE], {})
        )
        yield Choice("cookie", "cookie", "a light cookie", Role.ENABLING, transform)
    if requirements.has_shadows and profile.has_identifier("UNITY_NEAR_CLIP_VALUE"):
        yield Choice("caster", "", "a distant shadow caster", Role.INCIDENTAL, _add_distant_caster)
    transform = create_scene_transform(lights=[scene_objects.DIRECTIONAL_LIGHT])
    role = Role.DISABLING if profile.has_identifier(_SHADOW_NAMES) else Role.EXPLORATORY
    yield Choice(LIGHT_TYPES, "one light", "one light without shadows", role, transform)
    yield Choice("main light", "", "", Role.INCIDENTAL, partial(replace_main_light, _TINTED_LIGHT))
    for name, light in (("side light", _SIDE_LIGHT), ("back light", _BACK_LIGHT)):
        yield Choice("main light", name, f"a {name}", Role.EXPLORATORY, partial(replace_main_light, light))
    yield Choice("ambient", "", "", Role.INCIDENTAL, create_scene_transform(ambient=_AMBIENT_GRADIENT))
