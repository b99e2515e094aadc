"""Infers the scene that a shader requires from its compiled programs and render state, never from its name."""

from __future__ import annotations

import re

from msgspec import Struct
from msgspec.structs import replace

from shaderproof import ir, unity
from shaderproof.config.scene_importer import import_scene, load_primary_material
from shaderproof.config.scene_schema import CameraConfig, EffectConfig, LightConfig, SceneConfig
from shaderproof.diagnostics import Diagnostic, ShaderproofError, UnsupportedError
from shaderproof.frame import (
    BlendComponent,
    BlendFactor,
    CompareFunction,
    CullMode,
    Draw,
    StencilOperation,
    StencilState,
)
from shaderproof.frontend.shaderlab.model import GrabPass, PropertyReference, PropertyType
from shaderproof.scaffold.material_inputs import MaterialInputs, find_material_inputs
from shaderproof.unity.installation import UnityVersion
from shaderproof.unity.materials.material import Material
from shaderproof.unity.pipeline_descriptor import SHADOW_CASTER
from shaderproof.unity.pipelines.render_state import RenderStateResolver
from shaderproof.unity.scene import Api, PipelineName
from shaderproof.unity.scene.render_settings import NO_QUALITY_LEVEL
from shaderproof.unity.settings_resolution import create_selection_context, resolve_render_settings
from shaderproof.unity.shaders.subshader_selection import RejectionCause, SelectionContext
from shaderproof.util.validation import Table

TIME_UNIFORMS = frozenset({"_Time", "_SinTime", "_CosTime", "_TimeParameters"})

_LIGHT_UNIFORM = re.compile(r"_LightColor|_WorldSpaceLightPos|unity_(Light|4Light|SH)|_MainLight|_AdditionalLights")
_SCENE_TEXTURE = re.compile(r"_(Last)?Camera\w+Texture")
_SHADOW_KEYWORDS = ("SHADOWS_SCREEN", "_MAIN_LIGHT_SHADOWS")
_GEOMETRY_QUEUE = 2000
_TEXT_PROPERTY_SETS = ({"_GradientScale", "_FaceColor"}, {"_VertexOffsetX", "_MaskSoftnessX"})
_UI_NAMES = frozenset({"UNITY_UI_CLIP_RECT", "UNITY_UI_ALPHACLIP", "_ClipRect", "_TextureSampleAdd"})
_PARTICLE_KEYWORD = re.compile(r".*(SOFT_?PARTICLES|FLIPBOOK_?BLENDING|_REQUIRE_UV2).*")


class ShaderRequirements(Struct, frozen=True):
    inputs: MaterialInputs
    color_pass_indices: tuple[int, ...]  # in the SubShader
    stencil: StencilState | None
    stencil_properties: tuple[str, ...]  # those that set the reference value and default to 0
    pipeline: PipelineName
    api: Api
    queue: int
    is_two_sided: bool
    is_effect: bool
    is_skybox: bool
    is_texture_update: bool  # it updates a custom render texture
    is_planar: bool  # it reads texture coordinates, but no normals
    has_alternative_passes: bool  # on an object, each pass overwrites the previous one, so a script blits with one
    has_hull_pass: bool  # a pass reads normals and draws only back faces
    is_outline: bool  # all passes do
    is_lit: bool
    reads_vertex_colors: bool
    has_shadows: bool  # it receives them, or casts them with a pass of its own
    has_fog: bool
    has_hdr_color: bool  # a color property that it reads exceeds 1
    has_lightmaps: bool
    uses_alpha_to_mask: bool
    uses_alpha: bool  # it blends or discards
    reads_scene: bool  # through a GrabPass or a texture of the camera
    reads_depth: bool
    reads_time: bool
    component_mesh: str | None  # the name of the mesh with the vertex data of text, UI or particles
    is_in_xr_project: bool

    @property
    def is_text(self) -> bool:
        return self.component_mesh in ("text", "text_packed")

    @property
    def has_stencil_test(self) -> bool:
        return bool(
            self.stencil and {self.stencil.front.compare, self.stencil.back.compare} != {CompareFunction.ALWAYS}
        )

    @property
    def has_stencil_write(self) -> bool:
        return bool(self.stencil and {*self.stencil.front[1:], *self.stencil.back[1:]} != {StencilOperation.KEEP})


def infer_renderer_feature_keys(scene: SceneConfig) -> Table:
    """Returns the `light_modes` key for the shader of `scene`, if only a renderer feature would draw the shader."""
    material, context = load_primary_material(scene)
    selected = material.selected_subshader
    modes = (
        []
        if selected.get_passes(*context.pipeline.color_light_modes)
        else selected.get_custom_light_modes(context.pipeline)
    )
    return {"light_modes": modes} if modes else {}


def infer_msaa_keys(config: SceneConfig) -> Table:
    """Returns the key that disables the MSAA which the scene `config` inherits from its Unity project, if any.

    A driver may not support the project's sample count, and then differs from the CPU on every edge.
    """
    scene = import_scene(config)
    context = create_selection_context(scene.list_materials(), scene.overrides, scene.search_paths)
    is_inherited = config.msaa is None and resolve_render_settings(scene.overrides, context).sample_count > 1
    return {"msaa": 1} if is_inherited else {}


def _plan_blit_draws(scene: SceneConfig, material: Material, context: SelectionContext) -> list[Draw]:
    """Returns the draws of `material` as an image effect, if it has several color passes.

    For an object, URP draws only the first pass without a LightMode tag; for a skybox or an effect, it draws every
    pass.
    """
    if len(material.selected_subshader.get_passes(*context.pipeline.color_light_modes)) < 2:
        return []
    effect = EffectConfig(scene.shader, scene.material, scene.keywords, properties=scene.properties)
    try:
        plan = unity.plan_frame(import_scene(replace(scene, effects=(effect,))))
    except ShaderproofError:  # it may still render as an object
        return []
    return [draw for draw in plan.frame.draws if plan.origins[draw].material.shader is material.shader]


def _reject_substitute(scene: SceneConfig, material: Material) -> None:
    """Raises an error if `material` would render a FallBack, or a SubShader that replaces an unsupported one."""
    shader, selected = material.shader, material.selected_subshader
    for rejection in selected.rejections:
        if rejection.cause is RejectionCause.UNSUPPORTED_API and scene.api is None:
            raise UnsupportedError(rejection.error)
    if shader.subshaders and selected.subshader.span.source is not shader.subshaders[0].span.source:
        message = f"every SubShader exceeds lod = {scene.lod}, so only the FallBack would be rendered"
        raise ShaderproofError(Diagnostic(message, shader.span))


def _select_component_mesh(
    material: Material, names: set[str], inputs: set[ir.Slot], version: UnityVersion, *, is_blended: bool
) -> str | None:
    """Returns the mesh of the component that `material` is written for, if any.

    `names` are its keywords and uniforms, and `inputs` the vertex attribute components that it reads.
    """
    properties = material.shader.properties
    if "_MainTex" in properties and any(properties.keys() >= required for required in _TEXT_PROPERTY_SETS):
        has_scale_in_uv0 = ir.Slot("TEXCOORD0", 3) in inputs
        is_current = has_scale_in_uv0 if "_GradientScale" in properties else version >= (2023, 2)
        return "text" if is_current else "text_packed"
    if not _UI_NAMES.isdisjoint(names):
        return "ui"
    semantics = {slot.semantic for slot in inputs}
    reads_streams = any(slot.semantic.startswith("TEXCOORD") and slot.component > 1 for slot in inputs)
    is_billboard = is_blended and reads_streams and "NORMAL0" not in semantics
    return "particles" if "COLOR0" in semantics and (is_billboard or any(map(_PARTICLE_KEYWORD.match, names))) else None


def _is_hull(draw: Draw) -> bool:
    semantics = {item.slot.semantic for item in draw.program.vertex.inputs}
    return draw.state.cull is CullMode.FRONT and "NORMAL0" in semantics


def infer_requirements(scene: SceneConfig) -> ShaderRequirements:
    """Returns the requirements of the top-level shader or material of `scene`.

    The asset is drawn alone, with a second light that activates any additive pass, and with render settings that draw
    directly to the output.
    """
    lights = (LightConfig(), LightConfig("point"))
    scene = replace(scene, objects=(), effects=(), skybox=None, image=None, camera=CameraConfig(), lights=lights)
    scene = replace(scene, quality_level=NO_QUALITY_LEVEL, msaa=None, render_scale=None)
    frame = unity.plan_frame(import_scene(scene)).frame
    material, context = load_primary_material(scene)
    _reject_substitute(scene, material)
    selected = material.selected_subshader
    draws = [draw for item in frame.render_passes if item.color_texture is frame.output for draw in item.draws]
    all_draws = [*_plan_blit_draws(scene, material, context), *draws] if context.pipeline.is_scriptable else draws
    stages = [stage for draw in all_draws for stage in draw.program.shaders]
    uniforms = {uniform.name: uniform for stage in stages for uniform in stage.uniforms}
    textures = {binding.texture for draw in all_draws for binding in draw.textures}
    attributes = {item.slot.semantic for draw in draws for item in draw.program.vertex.inputs}
    keywords = {keyword for group in selected.keyword_groups for keyword in group.keywords}
    tags, states = selected.subshader.tags, [draw.state for draw in draws]

    is_lit = any(map(_LIGHT_UNIFORM.match, uniforms))
    has_normals = "NORMAL0" in attributes
    blends = [state.color_blend for state in states if any(state.color_mask)]
    is_blended = any(blend != BlendComponent() for blend in blends[:1]) or any(
        blend.destination not in (BlendFactor.ZERO, BlendFactor.ONE) for blend in blends
    )
    declared_states = [item.definition.state for item in selected.get_passes(*context.pipeline.color_light_modes)]
    references = (state.stencil.reference for state in declared_states)
    resolver = RenderStateResolver(material.uniforms)
    is_overlay = bool(states) and all(state.depth_test is CompareFunction.ALWAYS for state in states)
    has_grab = any(isinstance(item, GrabPass) for item in selected.passes)
    reads_depth = any(map(_SCENE_TEXTURE.fullmatch, textures))
    # An effect with the default render state is recognized by its use of texel offsets or scene textures.
    samples_neighbors = "_MainTex" in textures and (reads_depth or "_MainTex_TexelSize" in uniforms)
    is_surface = is_lit or has_normals or has_grab or "COLOR0" in attributes or material.queue != _GEOMETRY_QUEUE
    is_background = tags.get("rendertype", "").lower() == "background" and not has_normals
    is_behind_geometry = is_background or not any(state.depth_write for state in states)
    is_fullscreen_triangle = context.pipeline.is_scriptable and bool(draws) and "POSITION0" not in attributes
    is_texture_update = "CustomRenderTextureCenters" in uniforms
    is_blit = "_BlitTexture" in textures or is_fullscreen_triangle
    inputs = {item.slot for draw in draws for item in draw.program.vertex.inputs}
    installation, names = context.installation, {*keywords, *uniforms}
    component_mesh = _select_component_mesh(material, names, inputs, installation.version, is_blended=is_blended)
    is_surface |= component_mesh is not None
    has_alternative_passes = (
        len(declared_states) > 1
        and all(state == declared_states[0] for state in declared_states)
        and not (is_surface or is_blended)
    )
    has_effect_features = is_overlay or (samples_neighbors and not is_blended)
    material_inputs = find_material_inputs(all_draws, material)
    return ShaderRequirements(
        inputs=material_inputs,
        color_pass_indices=tuple(
            index
            for index, item in enumerate(selected.passes)
            if item in selected.get_passes(*context.pipeline.color_light_modes)
        ),
        stencil=next((state.stencil for state in states if state.stencil[3:] != StencilState()[3:]), None),
        stencil_properties=tuple(
            item.name
            for item in references
            if isinstance(item, PropertyReference) and material.uniforms.get(item.name) == 0
        ),
        pipeline=context.pipeline.name,
        api=context.api,
        queue=material.queue,
        is_two_sided=any(state.cull is CullMode.OFF for state in states),
        is_effect=not is_texture_update and (is_blit or (has_effect_features and not is_surface)),
        is_texture_update=is_texture_update,
        is_skybox=tags.get("previewtype", "").lower() == "skybox"
        or (material.queue < 1500 and not is_blended and bool(states) and is_behind_geometry),
        is_planar=tags.get("previewtype", "").lower() == "plane" or ("TEXCOORD0" in attributes and not has_normals),
        has_alternative_passes=has_alternative_passes,
        has_hull_pass=any(map(_is_hull, draws)),
        is_outline=bool(draws) and all(map(_is_hull, draws)) and not is_lit and not is_blended,
        is_lit=is_lit,
        reads_vertex_colors="COLOR0" in attributes,
        has_shadows=(is_lit and not keywords.isdisjoint(_SHADOW_KEYWORDS)) or bool(selected.get_passes(SHADOW_CASTER)),
        has_lightmaps="LIGHTMAP_ON" in keywords,
        has_hdr_color=any(
            item.type is PropertyType.COLOR and max(material.uniforms[name][:3]) > 1
            for name, item in material_inputs.properties.items()
        ),
        has_fog="FOG_LINEAR" in keywords,
        uses_alpha_to_mask=any(resolver.resolve_scalar(state.alpha_to_mask) for state in declared_states),
        uses_alpha=is_blended
        or any(type(item) is ir.Discard for stage in stages for item in ir.walk_statements(stage.body)),
        reads_scene=has_grab or reads_depth,
        reads_depth=reads_depth,
        reads_time=not TIME_UNIFORMS.isdisjoint(uniforms),
        component_mesh=component_mesh,
        is_in_xr_project=installation.has_xr,
    )
