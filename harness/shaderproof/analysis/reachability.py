"""Finds the code that some scene can reach in the shaders of a frame, from a few variants of each pass and kernel.

A site is reachable if a variant has it after inlining and constant folding. The bounds here are counts, so the result
is the same on every machine.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from msgspec.structs import replace

from shaderproof.diagnostics import ShaderproofError, Span
from shaderproof.frontend import hlsl
from shaderproof.frontend.hlsl.mutant_schema import MutantCollector
from shaderproof.frontend.shaderlab.model import Shader
from shaderproof.ir.instrumentation import CoverageEvent, CoverageSite
from shaderproof.unity.dependencies import cache_with_dependencies
from shaderproof.unity.materials.keywords import UNSUPPORTED_KEYWORDS
from shaderproof.unity.pipelines.builtin.keywords import remove_impossible_keywords
from shaderproof.unity.pipelines.frame_state import DrawOrigin
from shaderproof.unity.planner import Plan
from shaderproof.unity.scene import Api
from shaderproof.unity.shaders.compute import ComputeShader, KernelPragma
from shaderproof.unity.shaders.pragmas import RENDERERS, STEREO_KEYWORD, Pragmas
from shaderproof.unity.shaders.programs import ProgramPass
from shaderproof.unity.shaders.subshader_selection import (
    SelectedSubShader,
    SelectionContext,
    evaluate_subshader,
    find_auxiliary_pass,
)
from shaderproof.unity.shaders.variant import ShaderVariant

DIRECTIVE_EVENTS = (CoverageEvent.DIRECTIVE_TRUE, CoverageEvent.DIRECTIVE_FALSE)

_PARSE_BUDGET = 1 << 22  # source characters times variants, for one program
_LOWERING_BUDGET = 6000  # coverage sites in the lowered variants of one program; the first is always lowered
_SURVEY_OPTIONS = hlsl.Options(instrumentation=hlsl.Instrumentation.LINES, substitute=MutantCollector())
_IDENTIFIER = re.compile(r"\w+")


class VariantSelection(NamedTuple):
    keywords: frozenset[str]
    uses_other_api: bool = False


class PassProgram(NamedTuple):
    """A pass, with the color space of its project and the graphics `apis` that can draw it."""

    shader_pass: ProgramPass
    is_linear: bool
    apis: tuple[Api, ...]

    @property
    def pragmas(self) -> Pragmas:
        return self.shader_pass.pragmas

    def collect_sites(self, selection: VariantSelection) -> frozenset[CoverageSite]:
        api = self.apis[selection.uses_other_api]
        return self.shader_pass.collect_sites(selection.keywords, linear=self.is_linear, api=api)

    def compile_variant(self, selection: VariantSelection, options: hlsl.Options) -> ShaderVariant:
        api = self.apis[selection.uses_other_api]
        return self.shader_pass.compile_variant(selection.keywords, linear=self.is_linear, api=api, options=options)


class KernelProgram(NamedTuple):
    shader: ComputeShader
    kernel: KernelPragma

    @property
    def pragmas(self) -> Pragmas:
        return self.shader.pragmas

    def collect_sites(self, selection: VariantSelection) -> frozenset[CoverageSite]:
        return self.shader.collect_sites(self.kernel, selection.keywords)

    def compile_variant(self, selection: VariantSelection, options: hlsl.Options) -> ShaderVariant:
        return self.shader.compile_kernel(self.kernel, selection.keywords, options)


type ReachableProgram = PassProgram | KernelProgram


class ProgramVariant(NamedTuple):
    program: ReachableProgram
    selection: VariantSelection


class ProgramSurvey(NamedTuple):
    """The variants of a program that together contain all of its user code."""

    tracepoints: dict[VariantSelection, frozenset[Any]]  # each lowered variant's `CoverageSite` and `MutationSite`
    skipped_sites: frozenset[CoverageSite]  # of the variants that `_LOWERING_BUDGET` excluded
    is_complete: bool  # whether it excluded none


def list_plan_variants(plan: Plan) -> list[ShaderVariant]:
    """Returns the distinct variants that the frame of `plan` draws or dispatches."""
    drawn = (plan.origins[draw].variant for draw in plan.frame.draws)
    return list(dict.fromkeys([*drawn, *(origin.variant for origin in plan.dispatch_origins.values())]))


def list_shader_origins(plan: Plan) -> list[DrawOrigin]:
    """Returns the origin of one draw of each shader in `plan`."""
    return list({origin.material.shader: origin for origin in map(plan.origins.__getitem__, plan.frame.draws)}.values())


def list_selectable_subshaders(shader: Shader, context: SelectionContext) -> list[SelectedSubShader]:
    """Returns the SubShaders of `shader` that the pipeline of `context` selects under some LOD limit."""
    selectable: list[SelectedSubShader] = []
    for subshader in shader.subshaders:
        if not selectable or subshader.lod < selectable[-1].subshader.lod:
            result = evaluate_subshader(subshader, shader, context._replace(lod=None))
            passes = result.get_passes(*context.pipeline.color_light_modes) if type(result) is SelectedSubShader else []
            if type(result) is SelectedSubShader and passes and not any(item.pragmas.missing_stages for item in passes):
                selectable.append(result)
    return selectable


def list_reachable_passes(shader: Shader, context: SelectionContext) -> list[ProgramPass]:
    """Returns the passes that some scene draws for a material of `shader`, including bundled ones."""
    pipeline = context.pipeline
    light_modes = pipeline.light_modes - pipeline.get_ignored_light_modes(context.installation)
    passes = [
        item for selected in list_selectable_subshaders(shader, context) for item in selected.get_passes(*light_modes)
    ]
    for light_mode in pipeline.auxiliary_light_modes:
        with suppress(ShaderproofError):  # an unsupported FallBack
            passes += filter(None, [find_auxiliary_pass(shader, context, light_mode)])
    return list(dict.fromkeys(passes))


def create_pass_program(shader_pass: ProgramPass, origin: DrawOrigin) -> PassProgram:
    apis = tuple(api for api in RENDERERS if api not in shader_pass.pragmas.excluded_by)
    return PassProgram(shader_pass, origin.is_linear, apis or RENDERERS)


def list_reachable_programs(plan: Plan) -> list[ReachableProgram]:
    """Returns the user's passes and kernels that some scene can run with the shaders of `plan`."""
    passes = [
        (shader_pass, origin)
        for origin in list_shader_origins(plan)
        for shader_pass in list_reachable_passes(origin.material.shader, origin.selection_context)
    ]
    passes += ((origin.shader_pass, origin) for origin in map(plan.origins.__getitem__, plan.frame.draws))
    programs: list[ReachableProgram] = [create_pass_program(*item) for item in passes if not item[0].is_bundled]
    for shader in (origin.shader for origin in plan.dispatch_origins.values()):
        programs += (KernelProgram(shader, kernel) for kernel in shader.kernels.values())
    return list(dict.fromkeys(programs))


def select_directive_sites(sites: Iterable[CoverageSite]) -> list[CoverageSite]:
    return [site for site in sites if site.event in DIRECTIVE_EVENTS]


def _list_keyword_groups(program: ReachableProgram) -> list[list[str]]:
    """Returns the keywords of each group of `program` that a scene can enable in place of the group's default."""
    groups = [
        [keyword for keyword in group.keywords[1:] if keyword and keyword not in UNSUPPORTED_KEYWORDS]
        for group in program.pragmas.keyword_groups
        if not group.is_implied_baked_lighting
    ]
    has_stereo = isinstance(program, PassProgram) and program.shader_pass.installation.has_xr
    return [*filter(None, groups), *[[STEREO_KEYWORD]] * has_stereo]


class _VariantParser:
    """A parser of variants of `program`, which collects the `sites` of each, and the keywords that user code names."""

    def __init__(self, program: ReachableProgram) -> None:
        self._program = program
        self.sites: dict[VariantSelection, frozenset[CoverageSite]] = {}
        self.parse_variant([])
        sources = {site.span.source for sites in self.sites.values() for site in sites}
        self._code = "\n".join(re.sub(r"#\s*pragma.*", "", source.text) for source in sources)
        self._identifiers = set(_IDENTIFIER.findall(self._code))

    def parse_variant(self, keywords: Sequence[str], *, uses_other_api: bool = False) -> None:
        """Parses the variant with `keywords`, or if that has an error, the variants with each half of them."""
        selected = self._program.pragmas.select_keywords(*([keyword] for keyword in keywords))
        selection = VariantSelection(remove_impossible_keywords(selected), uses_other_api)
        if selection in self.sites:
            return
        try:
            self.sites[selection] = self._program.collect_sites(selection)
        except ShaderproofError:  # the build check reports the error
            if len(keywords) > 1 and self.sites:
                self.parse_variant(keywords[::2], uses_other_api=uses_other_api)
                self.parse_variant(keywords[1::2], uses_other_api=uses_other_api)

    def parse_covering_variants(self) -> None:
        groups, max_count = _list_keyword_groups(self._program), _PARSE_BUDGET // max(len(self._code), 1)
        rows = [list(filter(None, row)) for row in zip_longest(*groups)]
        for row in rows:
            self.parse_variant(row)
        if isinstance(self._program, PassProgram) and len(self._program.apis) > 1:
            for row in [[], *rows[:1]]:
                self.parse_variant(row, uses_other_api=True)
        all_keywords = list(chain.from_iterable(groups))
        named = [keyword for keyword in all_keywords if keyword in self._identifiers]
        count = min(len(named), max_count)
        for index in range(count):
            self.parse_variant(named[index::count])
        attempted = set[Span]()
        while pending := [item for item in self._list_constant_directives() if item[0] not in attempted]:
            for span, parent in pending:
                attempted.add(span)
                names = set(_IDENTIFIER.findall(span.source.text[span.start : span.end]))
                tested = [keyword for keyword in all_keywords if keyword in names]
                for keywords in (tested, *([keyword] for keyword in tested), []) if tested else ():
                    if len(self.sites) >= 2 * max_count:
                        return
                    others = sorted(parent.keywords - names)
                    self.parse_variant([*keywords, *others], uses_other_api=parent.uses_other_api)

    def select_named_keywords(self, keywords: frozenset[str]) -> frozenset[str]:
        return keywords & self._identifiers

    def _list_constant_directives(self) -> list[tuple[Span, VariantSelection]]:
        """Returns each directive that has had only one outcome, with the first variant that evaluates it."""
        parents = defaultdict[Span, dict[CoverageEvent, VariantSelection]](dict)
        for selection, sites in self.sites.items():
            for site in select_directive_sites(sites):
                parents[site.span].setdefault(site.event, selection)
        constant = [(span, next(iter(events.values()))) for span, events in parents.items() if len(events) == 1]
        return sorted(constant, key=lambda item: (item[0].source.name, item[0].start))


class ParsedVariants(NamedTuple):
    """The coverage sites of the parsed variants of a program, and the `named_keywords` of each that user code has."""

    sites: dict[VariantSelection, frozenset[CoverageSite]]
    named_keywords: dict[VariantSelection, frozenset[str]]


@cache_with_dependencies(256)
def parse_program_variants(program: ReachableProgram) -> ParsedVariants:
    """Parses the variants of `program` that together have both outcomes of each directive that can have both.

    They are the default variant, the variants with the nth keyword of every group, those of the other graphics API, one
    for each keyword that user code names, and those that toggle the keywords of a directive that is still constant.
    Beyond `_PARSE_BUDGET`, keywords share a variant.
    """
    parser = _VariantParser(program)
    parser.parse_covering_variants()
    return ParsedVariants(parser.sites, {key: parser.select_named_keywords(key.keywords) for key in parser.sites})


@cache_with_dependencies(256)
def survey_program(program: ReachableProgram) -> ProgramSurvey:
    """Lowers the first two parsed variants of `program`, and each that adds a site or a named keyword."""
    parsed, is_complete = parse_program_variants(program), True
    tracepoints: dict[VariantSelection, frozenset[Any]] = {}
    seen, skipped, budget = set[object](), set[CoverageSite](), _LOWERING_BUDGET
    for index, (selection, sites) in enumerate(parsed.sites.items()):
        features = {*sites, *parsed.named_keywords[selection]}
        if all(site.span.source.bundled for site in sites) or (index > 1 and features <= seen):
            continue
        if tracepoints and len(sites) > budget:
            is_complete = False
            skipped.update(site for site in sites if site not in seen)
            continue
        with suppress(ShaderproofError):  # the build check reports the error
            tracepoints[selection] = _lower_variant(program, selection)
            budget -= len(sites)
            seen |= features
    return ProgramSurvey(tracepoints, frozenset(skipped), is_complete)


def _lower_variant(program: ReachableProgram, selection: VariantSelection) -> frozenset[Any]:
    return collect_tracepoint_data(program.compile_variant(selection, _SURVEY_OPTIONS))


def find_site_keywords(plan: Plan) -> dict[CoverageSite, frozenset[str]]:
    """Returns for each reachable site of the shaders of `plan` the keywords of the smallest variant that has it."""
    programs = list_reachable_programs(plan)
    variants = [item for program in programs for item in parse_program_variants(program).sites.items()]
    keywords: dict[CoverageSite, frozenset[str]] = {}
    for selection, sites in sorted(variants, key=lambda item: len(item[0].keywords)):
        keywords |= dict.fromkeys(sites.difference(keywords), selection.keywords)
    return keywords


def list_drawn_variants(plan: Plan) -> list[ProgramVariant]:
    """Returns the program and the selection of each distinct variant that `plan` draws."""
    variants = []
    for origin in {origin.variant: origin for origin in map(plan.origins.__getitem__, plan.frame.draws)}.values():
        program = create_pass_program(origin.shader_pass, origin)
        selection = VariantSelection(origin.variant.keywords, origin.selection_context.api in program.apis[1:])
        variants.append(ProgramVariant(program, selection))
    return variants


def survey_plan(plan: Plan) -> dict[ProgramVariant, frozenset[Any]]:
    """Returns the tracepoint data of the surveyed variants of `plan`, and of each drawn one that has further code."""
    programs = list_reachable_programs(plan)
    surveys = {program: survey_program(program).tracepoints for program in programs}
    data = {ProgramVariant(program, key): item for program in programs for key, item in surveys[program].items()}
    for program, selection in list_drawn_variants(plan):
        if surveys.get(program) and (item := _survey_further_code(program, selection)):
            data[ProgramVariant(program, selection)] = item
    return data


@cache_with_dependencies(256)
def _survey_further_code(program: ReachableProgram, selection: VariantSelection) -> frozenset[Any]:
    """Returns the tracepoint data of the variant `selection`, unless the survey of `program` has all of its sites."""
    parsed_sites = parse_program_variants(program).sites
    surveyed = set[CoverageSite]().union(*(parsed_sites[key] for key in survey_program(program).tracepoints))
    with suppress(ShaderproofError):
        if not all(site in surveyed or site.span.source.bundled for site in program.collect_sites(selection)):
            return _lower_variant(program, selection)
    return frozenset()


def collect_tracepoint_data(variant: ShaderVariant) -> frozenset[Any]:
    return frozenset(tracepoint.data for shader in variant.shaders for tracepoint in shader.tracepoints)


def collect_reachable_sites(
    programs: Sequence[ReachableProgram], variants: Sequence[ShaderVariant]
) -> tuple[frozenset[CoverageSite], frozenset[CoverageSite]]:
    """Returns the sites of `programs` and of their instrumented `variants`, and those that stand for a branch.

    A branch is the site for the true outcome of a condition that can also be false, or of a directive whose outcomes
    differ between variants.
    """
    site_sets = [variant.coverage_sites for variant in variants]
    reachable = set[Any]().union(*map(collect_tracepoint_data, variants))
    for program in programs:
        program_sets = parse_program_variants(program).sites.values()
        site_sets += program_sets
        if any(site.event is CoverageEvent.TRUE for site in frozenset[CoverageSite]().union(*program_sets)):
            survey = survey_program(program)
            reachable.update(*survey.tracepoints.values(), survey.skipped_sites)
    sites = frozenset[CoverageSite]().union(*site_sets)
    conditions = {
        site
        for site in sites
        if site.event is CoverageEvent.TRUE and {site, replace(site, event=CoverageEvent.FALSE)} <= reachable
    }
    for site in sites:
        if site.event is CoverageEvent.DIRECTIVE_TRUE:
            opposite = replace(site, event=CoverageEvent.DIRECTIVE_FALSE)
            if opposite in sites and any(opposite in item and site not in item for item in site_sets):
                conditions.add(site)  # an include guard has both outcomes in one variant
    return sites, frozenset(conditions)
