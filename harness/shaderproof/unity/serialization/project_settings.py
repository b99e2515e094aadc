"""Reads the settings under `ProjectSettings` that change an image, such as the render pipeline and the color space."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Literal

from shaderproof.diagnostics import ShaderproofError, Source, Span
from shaderproof.overlay import redirect_path
from shaderproof.sandbox import has_file
from shaderproof.unity.dependencies import cache_with_dependencies, watch_path
from shaderproof.unity.importers.files import check_asset, is_lfs_pointer
from shaderproof.unity.serialization.asset_database import find_asset
from shaderproof.unity.serialization.project_layout import UnityProject, list_locked_packages, list_package_versions
from shaderproof.unity.serialization.unity_yaml import (
    FORCE_TEXT_HINT,
    BinaryAssetError,
    Reference,
    YamlNode,
    parse_yaml,
    read_objects,
    read_text,
)

type ProjectPipeline = Literal["built-in", "urp", "hdrp", "custom"]

PIPELINE_ASSET_GUID = "bf2edee5c58d82540a51f03df9d42094"  # UniversalRenderPipelineAsset

_PIPELINES_BY_PACKAGE: dict[str, ProjectPipeline] = {
    "com.unity.render-pipelines.universal": "urp",
    "com.unity.render-pipelines.lightweight": "urp",
    "com.unity.render-pipelines.high-definition": "hdrp",
}
_PIPELINES_BY_SCRIPT_GUID: dict[str, ProjectPipeline] = {
    PIPELINE_ASSET_GUID: "urp",
    "0cf1dab834d4ec34195b920ea7bbf9ec": "hdrp",  # HDRenderPipelineAsset
}


def reject_lfs_settings(root: Path) -> None:
    """Raises an error if the project at `root` has a Git LFS pointer for settings that every image requires."""
    for file_stem in ("ProjectSettings", "GraphicsSettings", "QualitySettings"):
        if is_lfs_pointer(path := _get_settings_path(UnityProject(root, ()), file_stem)):
            check_asset(path)


def read_color_space(project: UnityProject) -> Literal["gamma", "linear"] | None:
    """Returns the color space of `project`, or None if its player settings do not specify one."""
    fields = _read_setting(project, "ProjectSettings", "m_ActiveColorSpace")
    if not fields:
        return None
    return "linear" if fields[0].to_int() == 1 else "gamma"


def read_player_list(project: UnityProject, name: str) -> list[YamlNode]:
    """Returns the entries of the list `name` in the player settings of `project`. Binary settings have none."""
    path = _get_settings_path(project, "ProjectSettings")
    watch_path(path)
    if not has_file(path):
        return []
    try:
        source = read_text(path)
    except BinaryAssetError:
        return []
    match = re.search(rf"^  {name}: *\r?\n(?:  [ -].*\n?)+", source.text, re.MULTILINE)
    return list(parse_yaml(Span(source, *match.span()))[name]) if match else []


def uses_linear_intensity(project: UnityProject) -> bool:
    return any(field.to_int() for field in read_graphics_setting(project, "m_LightsUseLinearIntensity"))


def uses_color_temperature(project: UnityProject) -> bool:
    fields = read_graphics_setting(project, "m_LightsUseColorTemperature")
    return uses_linear_intensity(project) and any(field.to_int() for field in fields)


def read_graphics_setting(project: UnityProject, name: str) -> tuple[YamlNode, ...]:
    """Returns every field called `name` in the graphics settings of `project`."""
    return _read_setting(project, "GraphicsSettings", name)


def read_lod_bias(project: UnityProject) -> float:
    """Returns the LOD bias of the current quality level of `project`, or 1 if it has none."""
    return next((field.to_finite_float() for field in read_quality_setting(project, "lodBias")), 1.0)


def read_sorting_layer_ids(project: UnityProject) -> list[int]:
    """Returns the unsigned ID of each sorting layer of `project`, from back to front."""
    return [field.to_int() & 0xFFFF_FFFF for field in _read_setting(project, "TagManager", "uniqueID")]


def list_build_scenes(project: UnityProject) -> list[Path]:
    """Returns the enabled scenes in the build settings of `project`. A moved scene is found by its GUID."""
    path = _get_settings_path(project, "EditorBuildSettings")
    watch_path(path)
    scenes = []
    for settings in read_objects(path, "EditorBuildSettings").values() if has_file(path) else ():
        for entry in settings["m_Scenes"]:
            if entry["enabled"].to_int():
                guid, listed_path = entry["guid"].text, project.root / entry["path"].text
                is_moved = guid and not has_file(listed_path)
                moved_path = find_asset(project, Reference(0, guid, entry.span), (".unity",)) if is_moved else None
                scenes.append(moved_path or listed_path)
    return scenes


def list_quality_levels(project: UnityProject) -> list[str]:
    """Returns the name of each quality level of `project`."""
    return [field.text for field in _read_setting(project, "QualitySettings", "name")]


def read_quality_setting(project: UnityProject, name: str, level: int | None = None) -> tuple[YamlNode, ...]:
    """Returns the field `name` of the quality level at index `level`, or of every level if there is no such level.

    `level` defaults to the current level.
    """
    fields = _read_setting(project, "QualitySettings", name)
    current_levels = (field.to_int() for field in _read_setting(project, "QualitySettings", "m_CurrentQuality"))
    index = next(current_levels, None) if level is None else level
    return fields if index is None else fields[index:][:1] or fields


def find_pipeline_reference(project: UnityProject, level: int | None = None) -> Reference | None:
    """Returns the reference to the pipeline asset of the quality level at index `level`, or None if it has none."""
    return next((reference for reference in _read_pipeline_references(project, level) if reference.file_id), None)


def find_global_settings_reference(project: UnityProject) -> Reference | None:
    """Returns the reference to URP's global settings asset, or None if `project` has none."""
    fields = read_graphics_setting(project, "UnityEngine.Rendering.Universal.UniversalRenderPipeline")
    return fields[0].to_reference() if fields else None


def read_pipeline(project: UnityProject) -> ProjectPipeline | None:
    """Returns the active render pipeline of `project`, or None if it has no graphics or quality setting for one."""
    packages = list_package_versions(project)
    installed = {pipeline for name, pipeline in _PIPELINES_BY_PACKAGE.items() if name in packages}
    try:
        references = _read_pipeline_references(project)
    except BinaryAssetError:
        if installed:
            raise
        return "built-in"
    active = next((reference for reference in references if reference.file_id), None)
    if active is None:
        return "built-in" if references or has_file(_get_settings_path(project, "GraphicsSettings")) else None
    if len(installed) == 1:
        return installed.pop()
    return _identify_pipeline_asset(project, active) or ("urp" if installed else "built-in")


def _read_pipeline_references(project: UnityProject, level: int | None = None) -> list[Reference]:
    """Returns the pipeline asset references of `project`: that of the quality level `level`, then the default."""
    levels = read_quality_setting(project, "customRenderPipeline", level)
    default = read_graphics_setting(project, "m_CustomRenderPipeline")
    return [field.to_reference() for field in (*levels, *default)]


def _identify_pipeline_asset(project: UnityProject, reference: Reference) -> ProjectPipeline | None:
    """Returns the render pipeline of the asset `reference` in `project`, identified by its script's GUID.

    Returns None if the asset is missing or the pipeline's package is not installed.
    """
    path = find_asset(project, reference, (".asset",))
    asset = read_objects(path, "MonoBehaviour").get(reference.file_id) if path else None
    if not asset:
        return None
    script = asset["m_Script"].to_reference()
    if pipeline := _PIPELINES_BY_SCRIPT_GUID.get(script.guid):
        packages = list_locked_packages(project)
        is_uninstalled = packages and pipeline not in map(_PIPELINES_BY_PACKAGE.get, packages)
        return None if is_uninstalled else pipeline
    return "custom"


def _get_settings_path(project: UnityProject, file_stem: str) -> Path:
    return project.root / "ProjectSettings" / f"{file_stem}.asset"


def _read_setting(project: UnityProject, file_stem: str, name: str) -> tuple[YamlNode, ...]:
    return _read_fields(_get_settings_path(project, file_stem), name)


@cache_with_dependencies(64)
def _read_fields(path: Path, name: str) -> tuple[YamlNode, ...]:
    """Returns every scalar or reference field called `name` in the settings file `path`, in file order.

    Settings files are long, and other parts of them are often invalid YAML, so only these fields are parsed, at any
    depth.
    """
    watch_path(path)
    if not has_file(path):
        return ()
    try:
        source = read_text(path)
    except BinaryAssetError:
        return _read_binary_fields(path, name)
    if not source.text:
        raise ShaderproofError(f"{path} is empty; it may have been truncated")
    matches = re.finditer(rf"^[ -]+{name}: *(\{{[^}}]*\}}|(?: *\S)*)", source.text, re.MULTILINE)
    values = ((match[1], Span(source, *match.span(1))) for match in matches)
    return tuple(parse_yaml(span) if text.startswith("{") else YamlNode(span, text) for text, span in values)


def _read_binary_fields(path: Path, name: str) -> tuple[YamlNode, ...]:
    from shaderproof.unity.serialization.binary import read_scalar_fields

    try:
        fields = read_scalar_fields(redirect_path(path).read_bytes())
    except ValueError as error:
        raise BinaryAssetError(f"cannot read the binary file {path}: {error}; {FORCE_TEXT_HINT}") from None
    span = Source(str(path), "").full_span
    values = (str(value) for field_name, value in fields if field_name == name)
    return tuple(YamlNode(span, text, [YamlNode(span, text, key="fileID")]) for text in values)
