"""Parses a program's `#pragma` directives, and selects its variant from the enabled keywords."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, get_args

from msgspec import Struct, field

from shaderproof.diagnostics import Diagnostic, ShaderproofError, Span, UnsupportedError, format_suggestion
from shaderproof.frontend import hlsl
from shaderproof.ir import GRAPHICS_STAGES, STAGES, ShaderStage
from shaderproof.unity.build_targets import GRAPHICS_APIS, GraphicsApi, Platform
from shaderproof.unity.scene import Api

RENDERERS: tuple[Api, ...] = get_args(Api.__value__)  # those that images are rendered for
NO_KEYWORD = ""
DYNAMIC_BRANCH = "dynamic_branch"
INSTANCING_KEYWORD = "INSTANCING_ON"
PROCEDURAL_KEYWORD = "PROCEDURAL_INSTANCING_ON"
STEREO_KEYWORD = "STEREO_INSTANCING_ON"
MULTIVIEW_KEYWORD = "STEREO_MULTIVIEW_ON"
INSTANCE_ARRAYS_KEYWORD = "SP_INSTANCE_ARRAYS"  # each instance has its own transform and properties

_SHADER_TARGETS = {
    version: int(version.replace(".", "")) for version in ("2.0", "2.5", "3.0", "3.5", "4.0", "4.5", "4.6", "5.0")
}
_SHADER_TARGETS |= {"es2.0": 20, "es3.0": 35, "es3.1": 45, "gl4.1": 46, "default": 25}
_FEATURES_BY_TARGET = {
    25: ("derivatives",),
    30: ("interpolators10", "samplelod", "fragcoord"),
    35: ("interpolators15", "mrt4", "integers", "2darray", "instancing"),
    40: ("geometry",),
    45: ("compute", "randomwrite", "uav", "msaatex"),
    46: ("cubearray", "tesshw", "tessellation"),
    0: (
        *("mrt8", "interpolators32", "sparsetex", "framebufferfetch", "fbfetch", "setrtarrayindexfromanyshader"),
        "inlineraytracing",
    ),
}
"""The values of `#pragma require` by the lowest shader model that includes them, or 0 if none does."""
_FEATURE_TARGETS = {feature: target for target, features in _FEATURES_BY_TARGET.items() for feature in features}
_WEBGL_TARGET = 35
_DESKTOP_TIER = "UNITY_HARDWARE_TIER3"
_SINGLE_PROGRAM_APIS = ("glcore", "gles3", "vulkan")  # Unity compiles all stages together, and ignores stage suffixes
_KEYWORD_PRAGMA = re.compile(
    r"(?P<kind>multi_compile|shader_feature|dynamic_branch)(?P<local>_local)?"
    r"(?:_(?P<stage>vertex|fragment|hull|domain|geometry|raytracing))?"
)
_MIXED_LIGHTING = ("_ SHADOWS_SHADOWMASK", "_ LIGHTMAP_SHADOW_MIXING")
_LIGHTMAPS = ("_ LIGHTMAP_ON", "_ DYNAMICLIGHTMAP_ON", "_ DIRLIGHTMAP_COMBINED")
_FORWARD_BASE = ("DIRECTIONAL", "_ LIGHTPROBE_SH", "_ VERTEXLIGHT_ON", *_LIGHTMAPS, *_MIXED_LIGHTING)
_BAKED_KEYWORDS = {
    *("LIGHTMAP_ON", "DYNAMICLIGHTMAP_ON", "DIRLIGHTMAP_COMBINED", "SHADOWS_SHADOWMASK", "LIGHTMAP_SHADOW_MIXING"),
    *("_MIXED_LIGHTING_SUBTRACTIVE", "_REFLECTION_PROBE_BLENDING", "_REFLECTION_PROBE_BOX_PROJECTION"),
}
_LIGHTS = "POINT DIRECTIONAL SPOT POINT_COOKIE DIRECTIONAL_COOKIE"
_SHADOWED_LIGHTS = (_LIGHTS, "_ SHADOWS_DEPTH SHADOWS_SCREEN SHADOWS_CUBE", "_ SHADOWS_SOFT", *_MIXED_LIGHTING)
_SHORTCUTS = {
    "multi_compile_fwdbase": (*_FORWARD_BASE, "_ SHADOWS_SCREEN"),
    "multi_compile_fwdbase_fullshadows": (*_FORWARD_BASE, "_ SHADOWS_SCREEN"),
    "multi_compile_fwdbasealpha": _FORWARD_BASE,
    "multi_compile_fwdadd": (_LIGHTS,),
    "multi_compile_fwdadd_fullshadows": _SHADOWED_LIGHTS,
    "multi_compile_lightpass": _SHADOWED_LIGHTS,
    "multi_compile_shadowcaster": ("SHADOWS_DEPTH SHADOWS_CUBE",),
    "multi_compile_shadowcollector": ("_ SHADOWS_SPLIT_SPHERES",),
    "multi_compile_prepassfinal": ("_ LIGHTPROBE_SH", "_ UNITY_HDR_ON", *_LIGHTMAPS, "_ SHADOWS_SHADOWMASK"),
    "multi_compile_fog": ("_ FOG_LINEAR FOG_EXP FOG_EXP2",),
    "multi_compile_particles": ("_ SOFTPARTICLES_ON",),
    "multi_compile_instancing": ("_ INSTANCING_ON",),
}
ENGINE_KEYWORDS = frozenset(
    token for groups in _SHORTCUTS.values() for tokens in groups for token in tokens.split()
) - {"_"}
ENGINE_KEYWORDS |= {
    *("_MAIN_LIGHT_SHADOWS", "_MAIN_LIGHT_SHADOWS_CASCADE", "_MAIN_LIGHT_SHADOWS_SCREEN", "_ADDITIONAL_LIGHT_SHADOWS"),
    *("_SHADOWS_SOFT", "_SHADOWS_SOFT_LOW", "_SHADOWS_SOFT_MEDIUM", "_SHADOWS_SOFT_HIGH", "_LIGHT_COOKIES"),
    *("_ADDITIONAL_LIGHTS", "_ADDITIONAL_LIGHTS_VERTEX", "_FORWARD_PLUS", "_CLUSTER_LIGHT_LOOP", "_LIGHT_LAYERS"),
    *("_CLUSTERED_RENDERING", "_CASTING_PUNCTUAL_LIGHT_SHADOW", "_SCREEN_SPACE_OCCLUSION", "_GBUFFER_NORMALS_OCT"),
    *("EVALUATE_SH_MIXED", "EVALUATE_SH_VERTEX", *_BAKED_KEYWORDS),
    *("_RENDER_PASS_ENABLED", "_WRITE_RENDERING_LAYERS", "USE_LEGACY_LIGHTMAPS", "LOD_FADE_CROSSFADE"),
    *(PROCEDURAL_KEYWORD, STEREO_KEYWORD, MULTIVIEW_KEYWORD),
}
_SHADOW_KEYWORDS = ("SHADOWS_DEPTH", "SHADOWS_SCREEN", "SHADOWS_CUBE", "SHADOWS_SOFT")
_SHORTCUT_OPTIONS = {
    "nolightmap": ("LIGHTMAP_ON", "DIRLIGHTMAP_COMBINED"),
    "nodynlightmap": ("DYNAMICLIGHTMAP_ON",),
    "nodirlightmap": ("DIRLIGHTMAP_COMBINED",),
    "noshadowmask": ("SHADOWS_SHADOWMASK",),
    "noshadow": _SHADOW_KEYWORDS,
    "noshadows": _SHADOW_KEYWORDS,
    "novertexlight": ("VERTEXLIGHT_ON",),
}
_TESSELLATION_STAGES = (ShaderStage.HULL, ShaderStage.DOMAIN)
_UNSUPPORTED = {"raytracing": "ray tracing", "kernel": "compute"}
_IGNORED_PRAGMAS = (
    *("surface", "once", "warning", "pack_matrix", "def", "fragmentoption"),
    *("glsl", "glsl_no_auto_normalization", "profileoption", "debug", "enable_d3d11_debug_symbols", "enable_cbuffer"),
    *("enable_debug_symbols", "editor_sync_compilation", "prefer_hlslcc", "never_use_dxc", "message"),
    *("hlslcc_bytecode_disassembly", "skip_optimizations", "disable_fastmath", "rendertarget_format_hint"),
    *("glsl_es2", "PSSL_target_output_format", "max_recursion_depth"),
)


class KeywordGroup(NamedTuple):
    """The keywords of one directive. The default is the first, which may be `NO_KEYWORD`."""

    keywords: tuple[str, ...]
    is_dynamic: bool = False  # `dynamic_branch`: the keywords are independent variables, and not macros
    is_local: bool = False  # the engine's global keywords do not apply
    stage: str | None = None  # the stage suffix of the directive
    is_explicit: bool = True  # written by the user, and not implied by a shortcut or by the include library
    is_feature: bool = False  # `shader_feature`: a player has only the variants that its materials use
    is_conditional: bool = False  # as its `Pragma`: in a pass, only Unity before 2020.2 applies the directive

    @property
    def is_implied_baked_lighting(self) -> bool:
        """Whether only a baked scene selects among the keywords, and the user's code does not declare them."""
        return not self.is_explicit and _BAKED_KEYWORDS.issuperset(filter(None, self.keywords))

    def select_keywords(self, *enabled: Container[str]) -> list[str]:
        """Returns this group's keywords in the first set of `enabled` that has any, or else the group's default.

        Unless the group is dynamic, only the first such keyword is returned.
        """
        for keyword_set in enabled:
            if selected := [keyword for keyword in self.keywords if keyword in keyword_set]:
                return selected if self.is_dynamic else selected[:1]
        return [self.keywords[0]]


class EntryPoint(NamedTuple):
    function: str
    span: Span


class Pragmas(Struct, dict=True):
    entry_points: dict[ShaderStage, EntryPoint] = field(default_factory=dict)
    keyword_groups: list[KeywordGroup] = field(default_factory=list)
    target: int = 25
    keyword_targets: dict[str, int] = field(
        default_factory=lambda: dict.fromkeys(
            (INSTANCING_KEYWORD, PROCEDURAL_KEYWORD, STEREO_KEYWORD, MULTIVIEW_KEYWORD), 35
        )
    )  # the shader target that each keyword requires
    excluded_by: dict[GraphicsApi, Span] = field(default_factory=dict)  # the pragma that excludes each API
    tier_variant_apis: set[GraphicsApi] = field(default_factory=set)  # from `hardware_tier_variants`
    required_features: set[str] = field(default_factory=set)  # from `require`, for any variant
    skipped_keywords: set[str] = field(default_factory=set)  # from `skip_variants` and the options of shortcuts
    uses_dxc: bool = False  # some API is compiled with DXC instead of FXC
    procedural_function: str | None = None  # from `instancing_options procedural:NAME`
    unsupported: list[Diagnostic] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)

    @property
    def missing_stages(self) -> list[ShaderStage]:
        required = [stage for stage, descriptor in STAGES.items() if descriptor.is_required]
        if not self.entry_points.keys().isdisjoint(_TESSELLATION_STAGES):
            required += _TESSELLATION_STAGES
        return [stage for stage in required if stage not in self.entry_points]

    def check_entry_points(self, span: Span) -> None:
        """Raises an error if the program at `span` has an unsupported stage, or omits a required one."""
        if self.unsupported:
            raise UnsupportedError(self.unsupported[0])
        if missing := self.missing_stages:
            raise ShaderproofError(Diagnostic(f"this program has no #pragma {missing[0]}", span), *self.warnings)

    def select_keywords(self, *enabled: Container[str]) -> frozenset[str]:
        """Returns the active keywords of all groups. Earlier sets in `enabled` take precedence.

        Every program has the stereo variants, even without a directive.
        """
        selected = {keyword for group in self.keyword_groups for keyword in group.select_keywords(*enabled)}
        implicit = [STEREO_KEYWORD, MULTIVIEW_KEYWORD]
        if INSTANCING_KEYWORD in selected:
            implicit.append(INSTANCE_ARRAYS_KEYWORD)
        selected.update(keyword for keyword in implicit for keyword_set in enabled if keyword in keyword_set)
        return frozenset(selected) - {NO_KEYWORD}

    def is_built_for(self, platform: Platform, keywords: Iterable[str] = ()) -> bool:
        """Returns whether Unity compiles the variant with the active `keywords` for `platform`, or omits it."""
        if platform.api in self.excluded_by or (platform.api == "metal" and ShaderStage.GEOMETRY in self.entry_points):
            return False
        return platform.build_target != "WebGL" or self.get_shader_target(keywords) <= _WEBGL_TARGET

    def get_keyword_macros(self, keywords: Iterable[str], api: GraphicsApi) -> dict[str, str]:
        """Returns the macros of the variant with the active `keywords`, under `api`."""
        dynamic = {keyword for group in self.keyword_groups if group.is_dynamic for keyword in group.keywords}
        names = [keyword + hlsl.KEYWORD_ENABLED_SUFFIX if keyword in dynamic else keyword for keyword in keywords]
        if api in self.tier_variant_apis:
            names.append(_DESKTOP_TIER)
        macros = self._declaration_macros | dict.fromkeys(names, "1")
        if self.procedural_function:
            macros["UNITY_INSTANCING_PROCEDURAL_FUNC"] = self.procedural_function
        return macros

    def get_keyword_stages(self, keywords: Iterable[str], api: GraphicsApi) -> dict[str, list[str]]:
        """Returns the stages of each of `keywords` that `api` defines only in some stages."""
        if api in _SINGLE_PROGRAM_APIS:
            return {}
        stages = {
            keyword: [group.stage for group in self.keyword_groups if keyword in group.keywords] for keyword in keywords
        }
        return {keyword: list(filter(None, names)) for keyword, names in stages.items() if names and all(names)}

    @cached_property
    def local_engine_keywords(self) -> frozenset[str]:
        """The names of engine keywords that the program declares as local, which only a material can enable."""
        return ENGINE_KEYWORDS.intersection(
            keyword for group in self.keyword_groups if group.is_local for keyword in group.keywords
        )

    def raise_keyword_targets(self, keywords: Iterable[str], target: int) -> None:
        """Makes each variant with one of `keywords` have at least the shader model `target`."""
        self.keyword_targets |= {keyword: max(self.keyword_targets.get(keyword, 0), target) for keyword in keywords}

    def get_shader_target(self, enabled: Iterable[str]) -> int:
        return max([self.target, *(self.keyword_targets.get(keyword, 0) for keyword in enabled)])

    @cached_property
    def _declaration_macros(self) -> dict[str, str]:
        """The `_KEYWORD_DECLARED` macro of each keyword, which is defined in every variant."""
        return {
            keyword + hlsl.KEYWORD_DECLARED_SUFFIX: "1"
            for group in self.keyword_groups
            for keyword in group.keywords
            if keyword
        }


def get_stereo_keyword(platform: Platform) -> str | None:
    """Returns the keyword of the single-pass stereo variants that headsets use on `platform`, if it has any."""
    if platform.build_target == "WebGL":
        return None
    return MULTIVIEW_KEYWORD if platform.build_target == "Android" else STEREO_KEYWORD


def _parse_keywords(tokens: Iterable[str]) -> Iterator[str]:
    return (token if token.strip("_") else NO_KEYWORD for token in tokens if token)


def _parse_keyword_group(directive: re.Match[str], tokens: Iterable[str]) -> KeywordGroup:
    """Returns the group that `tokens` declare. `directive` is the match of `_KEYWORD_PRAGMA` on the pragma's name."""
    keywords, is_local = tuple(_parse_keywords(tokens)), bool(directive["local"])
    if directive["kind"] == DYNAMIC_BRANCH:
        return KeywordGroup((NO_KEYWORD, *filter(None, keywords)), is_dynamic=True, is_local=is_local)
    is_feature = directive["kind"] == "shader_feature"
    if is_feature and len(keywords) == 1:
        keywords = (NO_KEYWORD, *keywords)
    return KeywordGroup(keywords, is_local=is_local, stage=directive["stage"], is_feature=is_feature)


def _get_first_argument(pragma: hlsl.Pragma, expected: str) -> str:
    if not pragma.arguments:
        raise ShaderproofError(Diagnostic(f"#pragma {pragma.name} requires {expected}", pragma.span))
    return pragma.arguments[0].rstrip(";")


def _check_features(features: Iterable[str], span: Span) -> list[Diagnostic]:
    """Returns a warning for each of the `features` of the `#pragma require` at `span` that Unity does not define."""
    return [
        Diagnostic(f"unknown GPU feature '{feature}'{format_suggestion(feature, _FEATURE_TARGETS)}", span, "warning")
        for feature in features
        if feature.lower() not in _FEATURE_TARGETS
    ]


def parse_pragmas(lines: Iterable[hlsl.Pragma]) -> Pragmas:
    result, skipped, required_target = Pragmas(), set[str](), 0
    for pragma in lines:
        name, arguments, span = pragma.name, [token.strip(",;") for token in pragma.arguments], pragma.span
        if name in GRAPHICS_STAGES:
            result.entry_points[ShaderStage(name)] = EntryPoint(_get_first_argument(pragma, "a function name"), span)
        elif match := _KEYWORD_PRAGMA.fullmatch(name):
            group = _parse_keyword_group(match, arguments)
            result.keyword_groups.append(
                group._replace(is_explicit=not span.source.bundled, is_conditional=pragma.is_conditional)
            )
        elif name in _SHORTCUTS:
            result.keyword_groups += [
                KeywordGroup(
                    tuple(_parse_keywords(tokens.split())), is_explicit=False, is_conditional=pragma.is_conditional
                )
                for tokens in _SHORTCUTS[name]
            ]
            skipped.update(keyword for option in arguments for keyword in _SHORTCUT_OPTIONS.get(option, ()))
        elif name == "instancing_options":
            if match := re.search(r"\bprocedural\s*:\s*(\w+)", " ".join(arguments)):
                result.procedural_function = match[1]
        elif name == "skip_variants":
            skipped.update(arguments)
        elif name == "target":
            version = _get_first_argument(pragma, "a shader model")
            if version not in _SHADER_TARGETS:
                result.warnings.append(Diagnostic(f"unknown shader model '{version}'", span, "warning"))
            elif keywords := list(filter(None, arguments[1:])):
                result.raise_keyword_targets(keywords, _SHADER_TARGETS[version])
            else:
                result.target = _SHADER_TARGETS[version]
        elif name == "require":
            features, keywords = (part.split() for part in " ".join(arguments).partition(":")[::2])
            result.required_features.update(map(str.lower, features))
            result.warnings += _check_features(features, span)
            target = max((_FEATURE_TARGETS.get(feature.lower(), 0) for feature in features), default=0)
            result.raise_keyword_targets(keywords, target)
            required_target = required_target if keywords else max(required_target, target)
        elif name in ("only_renderers", "exclude_renderers"):
            result.excluded_by |= {
                api: span for api in GRAPHICS_APIS if (api in arguments) != (name == "only_renderers")
            }
        elif name == "hardware_tier_variants":
            result.tier_variant_apis.update(api for api in GRAPHICS_APIS if api in arguments or not arguments)
        elif name == "use_dxc":
            result.uses_dxc = True
        elif name in _UNSUPPORTED:
            result.unsupported.append(Diagnostic(f"{_UNSUPPORTED[name]} (#pragma {name}) is not supported", span))
        elif name not in _IGNORED_PRAGMAS:
            known = (
                *GRAPHICS_STAGES,
                *_SHORTCUTS,
                *_IGNORED_PRAGMAS,
                "multi_compile",
                "shader_feature",
                "target",
                "require",
            )
            result.warnings.append(
                Diagnostic(f"unknown pragma '{name}'{format_suggestion(name, known)}", span, "warning")
            )
    result.target = max(result.target, required_target)
    if ShaderStage.GEOMETRY in result.entry_points:
        result.target = max(result.target, 40)
    if ShaderStage.HULL in result.entry_points:
        result.target = max(result.target, 46)
    if result.procedural_function:
        groups = [group for group in result.keyword_groups if INSTANCING_KEYWORD not in group.keywords]
        instancing_group = KeywordGroup((NO_KEYWORD, INSTANCING_KEYWORD, PROCEDURAL_KEYWORD), is_explicit=False)
        result.keyword_groups = [*groups, instancing_group]
    result.skipped_keywords = skipped
    remaining = (
        group._replace(keywords=tuple(token for token in group.keywords if token not in skipped))
        for group in result.keyword_groups
    )
    result.keyword_groups = [group for group in remaining if any(group.keywords)]
    return result
