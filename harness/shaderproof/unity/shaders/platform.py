"""Defines the compilation target: the macros, includes and dialect of a Unity version on a platform."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from shaderproof.diagnostics import Source, Span
from shaderproof.frontend import hlsl
from shaderproof.frontend.shaderlab.model import ProgramBlock
from shaderproof.unity.build_targets import BuildTarget, GraphicsApi
from shaderproof.unity.dependencies import watch_path
from shaderproof.unity.installation import Installation
from shaderproof.unity.pipeline_descriptor import FORWARD_ADD, FORWARD_BASE, PIPELINE_DESCRIPTORS, SHADOW_CASTER
from shaderproof.unity.scene import PipelineName
from shaderproof.unity.shaders.library_release import INCLUDE_DIRECTORY, get_library_macros, select_library_release

GAMMA_KEYWORD = "UNITY_COLORSPACE_GAMMA"

_DESKTOP_DEFINES = (
    *("SHADER_API_DESKTOP", "UNITY_PBS_USE_BRDF1", "UNITY_LIGHTMAP_FULL_HDR"),
    *("UNITY_SPECCUBE_BOX_PROJECTION", "UNITY_SPECCUBE_BLENDING", "UNITY_ENABLE_REFLECTION_BUFFERS"),
    *("UNITY_ENABLE_DETAIL_NORMALMAP", "UNITY_USE_DITHER_MASK_FOR_ALPHABLENDED_SHADOWS"),
)
_MOBILE_DEFINES = (
    *("SHADER_API_MOBILE", "UNITY_PBS_USE_BRDF2", "UNITY_LIGHTMAP_DLDR_ENCODING", "UNITY_ENABLE_REFLECTION_BUFFERS"),
    *("UNITY_NO_DXT5nm", "UNITY_NO_RGBM", "UNITY_NO_CUBEMAP_ARRAY", "UNITY_NO_SCREENSPACE_SHADOWS"),
)
_DEFINES_BY_BUILD_TARGET: dict[BuildTarget, tuple[str, ...]] = {
    "desktop": _DESKTOP_DEFINES,
    "Android": (*_MOBILE_DEFINES, "UNITY_PLATFORM_ANDROID"),
    "iOS": (*_MOBILE_DEFINES, "UNITY_PLATFORM_IOS"),
    "WebGL": (*_DESKTOP_DEFINES, "UNITY_PLATFORM_WEBGL", "SHADER_API_GLES30", "UNITY_NO_CUBEMAP_ARRAY"),
}
_DEFINES_BY_PLATFORM: dict[tuple[GraphicsApi, BuildTarget], tuple[str, ...]] = {
    ("metal", "desktop"): ("UNITY_PLATFORM_OSX",),
    ("metal", "iOS"): ("UNITY_FRAMEBUFFER_FETCH_AVAILABLE",),
    ("gles3", "Android"): ("UNITY_FRAMEBUFFER_FETCH_AVAILABLE",),
}
_MODES_WITH_MACRO = (FORWARD_BASE, FORWARD_ADD, SHADOW_CASTER, "deferred", "meta")

_INCLUDES_BY_UNSUPPORTED_FEATURE = {
    "SpeedTree wind functions": ("SpeedTreeWind",),
    "SpeedTree billboards": ("SpeedTreeBillboardCommon",),
    "SpeedTree 8 and 9 models": ("SpeedTree8Common", "SpeedTreeShaderLibrary"),
    "virtual textures": ("UnityLegacyTextureStack", "GraniteShaderLib3"),
    "indirect draws": ("UnityIndirect",),
    "ray tracing functions": ("UnityRayQuery", "UnityRayTracingMeshUtils"),
    "UI Toolkit shaders": ("UnityUIE", "EditorUIE", "UnityUIEFilter"),
    "the editor's text shaders": ("TextCore_SDF_SSD",),
}
_UNSUPPORTED_INCLUDES = tuple(
    (f"{name}.cginc", feature) for feature, names in _INCLUDES_BY_UNSUPPORTED_FEATURE.items() for name in names
)

CG_PRELUDE = Source(
    "<automatic includes>",
    '#include "HLSLSupport.cginc"\n#include "UnityShaderVariables.cginc"\n#include "UnityShaderUtilities.cginc"\n',
    bundled=True,
)

_CLIP_POSITION_UPGRADE = ("mul(UNITY_MATRIX_MVP,", "UnityObjectToClipPos(")
_OBJECT_MATRIX_UPGRADES = (("_Object2World", "unity_ObjectToWorld"), ("_World2Object", "unity_WorldToObject"))
_NAME_UPGRADES = hlsl.Dialect(
    rewrites=(
        *_OBJECT_MATRIX_UPGRADES,
        ("_LightMatrix0", "unity_WorldToLight"),
        ("_World2Shadow", "unity_WorldToShadow[0]"),
        ("unity_World2Shadow", "unity_WorldToShadow"),
        ("_CameraToWorld", "unity_CameraToWorld"),
        ("_WorldToCamera", "unity_WorldToCamera"),
        ("_Projector", "unity_Projector"),
        ("_ProjectorClip", "unity_ProjectorClip"),
        ("unity_Scale.w", "1.0"),
        ("tex2D(unity_Lightmap,", "UNITY_SAMPLE_TEX2D(unity_Lightmap,"),
        ("glstate.matrix.mvp", "UNITY_MATRIX_MVP"),
        ("glstate.matrix.projection", "UNITY_MATRIX_P"),
        ("glstate.matrix.modelview[0]", "UNITY_MATRIX_MV"),
        ("glstate.matrix.invtrans.modelview[0]", "UNITY_MATRIX_IT_MV"),
        ("glstate.lightmodel.ambient", "UNITY_LIGHTMODEL_AMBIENT"),
    ),
    redeclarable=frozenset(
        (
            *("unity_ObjectToWorld", "unity_WorldToObject", "unity_CameraToWorld", "unity_WorldToCamera"),
            *("unity_WorldToLight", "_WorldSpaceCameraPos", "_WorldSpaceLightPos0", "unity_Lightmap"),
            *("unity_LightmapST", "unity_LightmapInd", "unity_DynamicLightmap", "unity_DynamicLightmapST"),
        )
    ),
)
_INSTANCING_UPGRADES = (
    ("UNITY_INSTANCING_CBUFFER_START", "UNITY_INSTANCING_BUFFER_START"),
    ("UNITY_INSTANCING_CBUFFER_END", "UNITY_INSTANCING_BUFFER_END(Props)"),
    ("UNITY_ACCESS_INSTANCED_PROP(", "UNITY_ACCESS_INSTANCED_PROP(Props,"),
)
_LEGACY_INSTANCING_MACRO = "UNITY_INSTANCING_CBUFFER_START"
_LEGACY_INSTANCING = re.compile(rf"^[ \t]*{_LEGACY_INSTANCING_MACRO}", re.MULTILINE)  # slow in a large file


def get_import_macros(installation: Installation) -> dict[str, str]:
    """Returns the macros that are defined on import, which are the only ones that can make a pragma conditional."""
    return {"UNITY_VERSION": str(installation.version.macro_value), "SHADER_API_DESKTOP": "1"}


def get_platform_macros(
    installation: Installation,
    light_mode: str,
    shader_target: int,
    *,
    linear: bool,
    api: GraphicsApi,
    build_target: BuildTarget = "desktop",
) -> dict[str, str]:
    """Returns the macros that Unity's editor defines for a program, other than those of its keywords and stage."""
    defines = [
        *_DEFINES_BY_BUILD_TARGET[build_target],
        *_DEFINES_BY_PLATFORM.get((api, build_target), ()),
        f"SHADER_API_{api.upper()}",
    ]
    if not linear:
        defines.append(GAMMA_KEYWORD)
    if light_mode in _MODES_WITH_MACRO:
        defines.append(f"UNITY_PASS_{light_mode.upper()}")
    numbers = {
        "UNITY_VERSION": str(installation.version.macro_value),
        "SHADER_TARGET": str(shader_target),
        "SP_UNITY_PATCH": str(installation.version.patch),
    }
    return numbers | dict.fromkeys(defines, "1")


def adapt_macros_to_precision(macros: dict[str, str], options: hlsl.Options) -> dict[str, str]:
    """Returns `macros`, with SHADER_API_MOBILE in place of SHADER_API_DESKTOP if `options` make `half` 16-bit.

    The macros of the graphics tier are unchanged, because they describe the textures that the engine binds.
    """
    if not options.half:
        return macros
    return {name: value for name, value in macros.items() if name != "SHADER_API_DESKTOP"} | {"SHADER_API_MOBILE": "1"}


@lru_cache(maxsize=64)
def get_upgrade_dialect(source: Source) -> hlsl.Dialect:
    """Returns the automatic upgrades that the Unity editor applies to the Cg programs in `source` on import."""
    rewrites = _NAME_UPGRADES.rewrites
    if "UNITY_SHADER_NO_UPGRADE" not in source.text:
        rewrites += (_CLIP_POSITION_UPGRADE,)
    if _LEGACY_INSTANCING_MACRO in source.text and _LEGACY_INSTANCING.search(source.text):
        rewrites += _INSTANCING_UPGRADES
    return hlsl.Dialect(rewrites, _NAME_UPGRADES.redeclarable)


def get_stage_macro(stage: str) -> str:
    return f"SHADER_STAGE_{stage.upper()}"


def get_prelude(program: ProgramBlock) -> tuple[Span, ...]:
    """Returns the automatic includes of the language of `program`."""
    return (CG_PRELUDE.full_span,) if program.language == "CG" else ()


def get_dialect(program: ProgramBlock, pipeline: PipelineName, installation: Installation) -> hlsl.Dialect:
    if program.language == "CG":
        dialect = get_upgrade_dialect(program.span.source)
    else:
        dialect = PIPELINE_DESCRIPTORS[pipeline].hlsl_dialect or hlsl.Dialect(_OBJECT_MATRIX_UPGRADES)
    return replace(dialect, library=select_library_release(installation, pipeline))


def parse_program(
    program: ProgramBlock,
    pipeline: PipelineName,
    installation: Installation,
    macros: Mapping[str, str],
    search: hlsl.IncludeSearch,
) -> hlsl.Module:
    """Parses `program` with the automatic includes and the dialect of its language, `pipeline` and `installation`."""
    parts, dialect = (*get_prelude(program), *program.parts), get_dialect(program, pipeline, installation)
    return hlsl.parse_module(parts, {**macros, **get_library_macros(installation)}, search, dialect)


def create_include_search(
    include_dirs: Iterable[str | Path] = (), packages: tuple[tuple[str, Path], ...] = ()
) -> hlsl.IncludeSearch:
    directories = tuple(map(Path, include_dirs))
    return hlsl.IncludeSearch(directories, INCLUDE_DIRECTORY, packages, watch_path, _UNSUPPORTED_INCLUDES)
