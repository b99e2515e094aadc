"""Resolves a scene's Unity project, render pipeline, graphics API and render settings.

A setting comes from the first source that sets it: the scene's overrides, the project's pipeline asset, the
project's settings, and the defaults.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from shaderproof.diagnostics import ShaderproofError, UnsupportedError
from shaderproof.frontend import hlsl
from shaderproof.frontend.shaderlab.model import Shader
from shaderproof.overlay import is_directory
from shaderproof.sandbox import get_denial_reason, is_external_path
from shaderproof.unity.installation import CORE_PACKAGE
from shaderproof.unity.materials.loader import load_shader_and_asset
from shaderproof.unity.pipeline_descriptor import BUILT_IN, PIPELINE_DESCRIPTORS, UNIVERSAL, PipelineDescriptor
from shaderproof.unity.scene import (
    AssetReference,
    ColorSpace,
    Location,
    MaterialDescription,
    PipelineName,
    RenderSettings,
    RenderSettingsOverrides,
    SearchPaths,
)
from shaderproof.unity.scene.render_settings import DEFAULT_CASCADE_SPLITS, NO_QUALITY_LEVEL
from shaderproof.unity.serialization.project_installation import resolve_installation
from shaderproof.unity.serialization.project_layout import (
    UnityProject,
    find_dependent_projects,
    find_project,
    open_project,
)
from shaderproof.unity.serialization.project_settings import read_color_space, read_pipeline, uses_linear_intensity
from shaderproof.unity.serialization.unity_yaml import BinaryAssetError
from shaderproof.unity.shaders.pipeline_detection import check_project_pipeline, detect_required_pipeline
from shaderproof.unity.shaders.platform import create_include_search
from shaderproof.unity.shaders.subshader_selection import SelectionContext, is_api_excluded


def resolve_render_settings(overrides: RenderSettingsOverrides, context: SelectionContext) -> RenderSettings:
    """Returns the render settings from `overrides`, or else the project of `context`, or else the defaults."""
    project, pipeline = context.project, context.pipeline
    is_linear = resolve_color_space(overrides, project, pipeline) == "linear"
    if (linear_intensity := overrides.uses_linear_intensity) is None:
        with _suggest_case_key("linear_intensity"):
            linear_intensity = pipeline.forces_linear_intensity or bool(
                project and is_linear and uses_linear_intensity(project)
            )
    if overrides.rendering_path == "forward_plus":
        _validate_forward_plus(context, overrides.location.join_keys("rendering_path"))
    settings = _apply_overrides(_load_project_settings(overrides, context), overrides)
    return replace(settings, is_linear=is_linear, uses_linear_intensity=linear_intensity)


def resolve_color_space(
    overrides: RenderSettingsOverrides, project: UnityProject | None, pipeline: PipelineDescriptor
) -> ColorSpace:
    with _suggest_case_key("color_space"):
        color_space = overrides.color_space or (read_color_space(project) if project else None)
    return color_space or pipeline.default_color_space


def _validate_forward_plus(context: SelectionContext, location: Location) -> None:
    if not context.pipeline.is_scriptable:
        raise location.create_error(f'only URP has the Forward+ rendering path; set pipeline = "{UNIVERSAL.name}"')
    if (major := context.installation.srp_version[0]) < 14:
        raise location.create_error(f"Forward+ requires URP 14 (Unity 2022.2) or later, not URP {major}")


def _load_project_settings(overrides: RenderSettingsOverrides, context: SelectionContext) -> RenderSettings:
    if context.project is None or overrides.quality_level == NO_QUALITY_LEVEL:
        return RenderSettings()
    from shaderproof.unity.importers.render_settings.quality import find_quality_level, load_quality_level

    with overrides.location.join_keys("quality_level").attribute_errors():
        level = find_quality_level(context.project, overrides.quality_level) if overrides.quality_level else None
    return load_quality_level(context.project, level, is_universal=context.pipeline.is_scriptable)


def _apply_overrides(settings: RenderSettings, overrides: RenderSettingsOverrides) -> RenderSettings:
    shadows, cascade_count = settings.shadows, overrides.shadow_cascade_count
    if cascade_count and cascade_count != len(shadows.cascade_splits) + 1:
        shadows = replace(shadows, cascade_splits=DEFAULT_CASCADE_SPLITS[cascade_count])
    renderers = tuple(
        renderer and _replace_unless_none(renderer, rendering_path=overrides.rendering_path)
        for renderer in settings.renderers
    )
    return _replace_unless_none(
        settings,
        pixel_light_count=overrides.pixel_light_count,
        sample_count=overrides.sample_count,
        render_scale=overrides.render_scale,
        supports_hdr=overrides.supports_hdr,
        shadows=_replace_unless_none(shadows, distance=overrides.shadow_distance),
        renderers=renderers,
    )


def _replace_unless_none[T: Struct](settings: T, **values: object) -> T:
    return replace(settings, **{name: value for name, value in values.items() if value is not None})


def create_selection_context(
    materials: Sequence[MaterialDescription],
    overrides: RenderSettingsOverrides,
    search_paths: SearchPaths,
    *,
    enforce_project_pipeline: bool = True,
) -> SelectionContext:
    """Returns the `SelectionContext` with the project, Unity version, render pipeline and API for `materials`.

    With `enforce_project_pipeline`, a shader that the project's pipeline would not render raises an error, unless the
    project is external to the scene's source directory and `search_paths` does not name it.
    """
    shader_directories = tuple(map(_validate_directory, search_paths.shader_directories))
    project = select_project(materials, overrides, search_paths)
    search = create_project_search(search_paths, project)
    installation = resolve_installation(project, overrides.unity_version)
    shaders = list(_load_shaders(materials, project))
    with _suggest_case_key("pipeline"):
        project_pipeline = read_pipeline(project) if project and overrides.pipeline is None else None
    if project and project_pipeline and enforce_project_pipeline and _is_under_test(project, search_paths):
        for shader in shaders:
            check_project_pipeline(shader, search, project_pipeline, dict(installation.packages))
    is_core_neutral = project_pipeline == BUILT_IN.name and CORE_PACKAGE in dict(installation.packages)
    required_pipelines = (
        detect_required_pipeline(shader, search, is_core_neutral=is_core_neutral) for shader in shaders
    )
    name = overrides.pipeline or next(filter(None, required_pipelines), None) or project_pipeline or BUILT_IN.name
    pipeline = PIPELINE_DESCRIPTORS.get(name, BUILT_IN)  # also for a project whose pipeline is not supported
    if overrides.light_modes and not pipeline.is_scriptable:
        message = f'only URP draws additional light modes; set pipeline = "{UNIVERSAL.name}"'
        raise overrides.location.join_keys("light_modes").create_error(message)
    pipeline = pipeline.add_feature_light_modes(overrides.light_modes)
    installation = installation.apply_default_version(pipeline.default_version)
    context = SelectionContext(pipeline, search, shader_directories, overrides.max_lod, project, installation)
    return context._replace(api=overrides.api, is_api_explicit=True) if overrides.api else _select_api(context, shaders)


def create_project_search(search_paths: SearchPaths, project: UnityProject | None) -> hlsl.IncludeSearch:
    """Returns the include search of the directories in `search_paths` and the packages of `project`."""
    directories = map(_validate_directory, search_paths.include_directories)
    return create_include_search(directories, project.packages if project else ())


def select_project(
    materials: Iterable[MaterialDescription], overrides: RenderSettingsOverrides, search_paths: SearchPaths
) -> UnityProject | None:
    """Returns the project in `search_paths`, or else the first project that contains or uses a file of `materials`."""
    paths = (reference.path for material in materials for reference in (material.asset, material.shader) if reference)
    return select_file_project(filter(None, paths), overrides, search_paths)


def select_scene_pipeline(project: UnityProject | None, overrides: RenderSettingsOverrides) -> PipelineName | None:
    """Returns the pipeline of a scene or prefab in `project`, or None if its shaders determine the pipeline."""
    if overrides.pipeline or project is None:
        return overrides.pipeline
    with _suggest_case_key("pipeline"):
        pipeline = read_pipeline(project)
    if pipeline == "hdrp" or pipeline == "custom":
        name = "HDRP" if pipeline == "hdrp" else "a custom render pipeline"
        raise UnsupportedError(f"{project.root} uses {name}, which is not supported; to render anyway, set `pipeline`")
    return pipeline


def select_file_project(
    paths: Iterable[Path], overrides: RenderSettingsOverrides, search_paths: SearchPaths
) -> UnityProject | None:
    """Returns the project in `search_paths`, or else the first project that contains or uses one of `paths`."""
    if search_paths.project is not None:
        return open_project(Path(os.path.abspath(_validate_directory(search_paths.project))))
    owner = next(filter(None, map(find_project, paths)), None)
    dependents = find_dependent_projects(owner) if owner else []
    if len(dependents) > 1 and len({_read_inherited_settings(overrides, project) for project in dependents}) > 1:
        roots = ", ".join(str(project.root) for project in dependents)
        message = f"Unity projects with different render pipelines or color spaces use this package: {roots}"
        raise ShaderproofError(f"{message}; set `unity_project` to one of them")
    return dependents[0] if dependents else owner


def _is_under_test(project: UnityProject, search_paths: SearchPaths) -> bool:
    return search_paths.project is not None or not is_external_path(project.root, search_paths.source_directory)


def _validate_directory(directory: AssetReference) -> str:
    """Returns the path of `directory`, or raises an error unless it exists and the sandbox allows reading it."""
    if reason := get_denial_reason(directory.name):
        raise directory.location.create_error(f"cannot read {directory.name}: {reason}")
    if not is_directory(directory.name):
        raise directory.location.create_error(f"no such directory: {directory.name}")
    return directory.name


def _read_inherited_settings(
    overrides: RenderSettingsOverrides, project: UnityProject
) -> tuple[str | None, str | None]:
    return overrides.pipeline or read_pipeline(project), overrides.color_space or read_color_space(project)


@contextmanager
def _suggest_case_key(key: str) -> Iterator[None]:
    """Appends a hint to set the case key `key` to any `BinaryAssetError` that the `with` block raises."""
    try:
        yield
    except BinaryAssetError as error:
        raise BinaryAssetError(f"{error}; or set `{key}` in the case or under [defaults]") from None


def _load_shaders(materials: Iterable[MaterialDescription], project: UnityProject | None) -> Iterator[Shader]:
    for material in materials:
        with suppress(ShaderproofError):  # the error is raised again if the material is drawn
            yield load_shader_and_asset(material, project)[0]


def _select_api(context: SelectionContext, shaders: Sequence[Shader]) -> SelectionContext:
    """Returns `context`, with the API "d3d11" if one of `shaders` supports Direct3D 11 but excludes OpenGL.

    Only the preferred SubShader of each shader is considered.
    """
    direct3d = context._replace(api="d3d11")
    requires_direct3d = any(
        is_api_excluded(shader, context) and not is_api_excluded(shader, direct3d) for shader in shaders
    )
    return direct3d if requires_direct3d else context
