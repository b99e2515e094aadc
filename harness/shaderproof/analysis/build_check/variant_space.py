"""Models the variants that Unity builds for a program as the solutions of a decision diagram.

The variables are the stage, the platform, and one for each keyword group. A keyword group's value 0 is its default.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from shaderproof.analysis.build_check.programs import BuildProgram, Variant
from shaderproof.ir import ShaderStage
from shaderproof.unity.build_targets import Platform
from shaderproof.unity.pipelines.builtin.keywords import SHADOW_KEYWORDS, SOFT_SHADOWS_KEYWORD
from shaderproof.unity.shaders.platform import GAMMA_KEYWORD, get_stage_macro
from shaderproof.unity.shaders.pragmas import (
    INSTANCING_KEYWORD,
    MULTIVIEW_KEYWORD,
    NO_KEYWORD,
    PROCEDURAL_KEYWORD,
    STEREO_KEYWORD,
    KeywordGroup,
    get_stereo_keyword,
)
from shaderproof.util.decision_diagrams import FALSE, TRUE, Condition, DecisionDiagrams

type Values = tuple[int, ...]
"""A value for each variable. That of the stage is 0, because a variant has every stage."""

STAGE_VARIABLE, PLATFORM_VARIABLE, FIRST_GROUP_VARIABLE = range(3)
STEREO_KEYWORDS = (STEREO_KEYWORD, MULTIVIEW_KEYWORD)

_LIGHT_KEYWORDS = {shadow: (light.upper(), f"{light.upper()}_COOKIE") for light, shadow in SHADOW_KEYWORDS.items()}
_FORWARD_PLUS_KEYWORDS = ("_FORWARD_PLUS", "_CLUSTER_LIGHT_LOOP", "_CLUSTERED_RENDERING")
_REQUIRED_KEYWORDS: dict[str, tuple[str, ...]] = {
    **_LIGHT_KEYWORDS,
    SOFT_SHADOWS_KEYWORD: (SHADOW_KEYWORDS["spot"], SHADOW_KEYWORDS["point"]),
    "DIRLIGHTMAP_COMBINED": ("LIGHTMAP_ON", "DYNAMICLIGHTMAP_ON"),
    "_ADDITIONAL_LIGHT_SHADOWS": ("_ADDITIONAL_LIGHTS", *_FORWARD_PLUS_KEYWORDS),
    "_MAIN_LIGHT_SHADOWS_CASCADE": ("_MAIN_LIGHT_SHADOWS",),
}
"""The keywords of which the engine enables one with each key, if the program has any in another group."""
_CONFLICTING_KEYWORDS = {
    "VERTEXLIGHT_ON": ("LIGHTMAP_ON", "DYNAMICLIGHTMAP_ON"),
    "_ADDITIONAL_LIGHTS_VERTEX": _FORWARD_PLUS_KEYWORDS,
    "DOTS_INSTANCING_ON": (INSTANCING_KEYWORD, PROCEDURAL_KEYWORD),
    STEREO_KEYWORD: (MULTIVIEW_KEYWORD, "UNITY_SINGLE_PASS_STEREO"),
    MULTIVIEW_KEYWORD: ("UNITY_SINGLE_PASS_STEREO",),
}
"""The keywords that the engine never enables with each key."""


class VariantSpace:
    """The variants of `program` on `platforms`. `possible` is the condition of those that Unity builds."""

    def __init__(self, program: BuildProgram, platforms: Sequence[Platform]) -> None:
        self._program, self.platforms = program, platforms
        self._stages = list(program.pragmas.entry_points)
        declared = {group.keywords: group for group in program.pragmas.keyword_groups if not group.is_dynamic}
        self.declared_groups = dict(enumerate(declared.values(), FIRST_GROUP_VARIABLE))
        self.groups = dict(enumerate([*declared.values(), *_iterate_implicit_groups(program)], FIRST_GROUP_VARIABLE))
        self.diagrams = diagrams = DecisionDiagrams(
            [len(self._stages), len(platforms), *(len(group.keywords) for group in self.groups.values())]
        )
        self._keyword_conditions: dict[str, Condition] = {}
        for variable, group in self.groups.items():
            for value, keyword in enumerate(group.keywords):
                if keyword != NO_KEYWORD:
                    condition = diagrams.select_values(variable, (value,))
                    self._keyword_conditions[keyword] = diagrams.disjoin(self.select_keywords([keyword]), condition)
        self.possible = diagrams.conjoin_all(
            [*self._iterate_keyword_constraints(), *self._iterate_platform_constraints()]
        )

    def select_keywords(self, keywords: Iterable[str]) -> Condition:
        """Returns the condition that any of `keywords` is enabled."""
        return self.diagrams.disjoin_all(self._keyword_conditions.get(keyword, FALSE) for keyword in keywords)

    def exclude_variants(self, condition: Condition) -> None:
        self.possible = self.diagrams.subtract(self.possible, condition)

    def count_variants(self) -> int:
        return self.diagrams.count_solutions(self.possible) // len(self._stages)

    def count_feature_keywords(self, values: Values) -> int:
        """Returns the number of `shader_feature` groups in which `values` does not have the default."""
        return sum(group.is_feature and values[variable] > 0 for variable, group in self.groups.items())

    def select_lowest_values(self, domains: Mapping[int, int]) -> Values:
        """Returns the lowest value of each variable that its bit mask in `domains`, if any, permits."""
        masks = (domains.get(variable, 1) for variable in range(len(self.diagrams.sizes)))
        return tuple((mask & -mask).bit_length() - 1 for mask in masks)

    def create_variant(self, values: Values) -> Variant:
        keywords = {group.keywords[values[variable]] for variable, group in self.groups.items()}
        return Variant(self.platforms[values[PLATFORM_VARIABLE]], frozenset(keywords - {NO_KEYWORD}))

    def _iterate_keyword_constraints(self) -> Iterator[Condition]:
        diagrams = self.diagrams
        for keyword, required in _REQUIRED_KEYWORDS.items():
            other_groups = [group for group in self.groups.values() if keyword not in group.keywords]
            if any(name in group.keywords for group in other_groups for name in required):
                constraint = diagrams.negate(
                    diagrams.subtract(self.select_keywords([keyword]), self.select_keywords(required))
                )
                yield constraint or TRUE
        for keyword, conflicting in _CONFLICTING_KEYWORDS.items():
            yield diagrams.negate(diagrams.conjoin(self.select_keywords([keyword]), self.select_keywords(conflicting)))

    def _iterate_platform_constraints(self) -> Iterator[Condition]:
        diagrams, pragmas = self.diagrams, self._program.pragmas
        for index, platform in enumerate(self.platforms):
            unavailable = [keyword for keyword in STEREO_KEYWORDS if keyword != get_stereo_keyword(platform)]
            unavailable += [
                keyword for keyword in pragmas.keyword_targets if not pragmas.is_built_for(platform, [keyword])
            ]
            on_platform = diagrams.select_values(PLATFORM_VARIABLE, (index,))
            yield diagrams.negate(diagrams.conjoin(on_platform, self.select_keywords(unavailable)))

    def compute_predefined_macros(self) -> dict[tuple[str, str], Condition]:
        """Returns the condition of each macro name and value that `BuildProgram.parse_variant` predefines."""
        diagrams, pragmas = self.diagrams, self._program.pragmas
        macros: dict[tuple[str, str], Condition] = {}
        for shader_target, has_target in self._iterate_shader_targets():
            platform_indices: dict[tuple[str, str], list[int]] = {}
            for index, platform in enumerate(self.platforms):
                for macro in self._program.get_platform_macros(platform, shader_target).items():
                    platform_indices.setdefault(macro, []).append(index)
            for macro, indices in platform_indices.items():
                condition = diagrams.conjoin(has_target, diagrams.select_values(PLATFORM_VARIABLE, indices))
                macros[macro] = diagrams.disjoin(macros.get(macro, FALSE), condition)
        for index, stage in enumerate(self._stages):
            macros[get_stage_macro(stage), "1"] = diagrams.select_values(STAGE_VARIABLE, (index,))
        conditions = dict(self._keyword_conditions)
        for index, platform in enumerate(self.platforms):
            on_platform = diagrams.select_values(PLATFORM_VARIABLE, (index,))
            for keyword, stages in pragmas.get_keyword_stages(conditions, platform.api).items():
                is_undefined = diagrams.subtract(on_platform, self._select_stages(stages))
                conditions[keyword] = diagrams.subtract(conditions[keyword], is_undefined)
        return macros | {(keyword, "1"): condition for keyword, condition in conditions.items()}

    def _select_stages(self, stages: Sequence[ShaderStage | str]) -> Condition:
        indices = [index for index, stage in enumerate(self._stages) if stage in stages]
        return self.diagrams.select_values(STAGE_VARIABLE, indices)

    def _iterate_shader_targets(self) -> Iterator[tuple[int, Condition]]:
        """Yields each value of SHADER_TARGET, which keywords can raise, with its condition."""
        pragmas, remaining = self._program.pragmas, TRUE
        for keyword, shader_target in sorted(pragmas.keyword_targets.items(), key=lambda item: -item[1]):
            condition = self.diagrams.conjoin(remaining, self.select_keywords([keyword]))
            if condition and shader_target > pragmas.target:
                yield shader_target, condition
                remaining = self.diagrams.subtract(remaining, condition)
        yield pragmas.target, remaining


def _iterate_implicit_groups(program: BuildProgram) -> Iterator[KeywordGroup]:
    """Yields the groups of the keywords that Unity defines for `program` without a directive."""
    declared = {keyword for group in program.pragmas.keyword_groups for keyword in group.keywords}
    if not program.color_space and GAMMA_KEYWORD not in declared:
        yield KeywordGroup((NO_KEYWORD, GAMMA_KEYWORD), is_explicit=False)
    if ShaderStage.COMPUTE not in program.pragmas.entry_points and declared.isdisjoint(STEREO_KEYWORDS):
        yield KeywordGroup((NO_KEYWORD, *STEREO_KEYWORDS), is_explicit=False)
