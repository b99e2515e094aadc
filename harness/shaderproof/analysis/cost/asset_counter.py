"""Counts the static cost of each pass or kernel of one asset."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from shaderproof.analysis.build_check.asset_context import AssetContext
from shaderproof.analysis.build_check.programs import BuildProgram, Variant
from shaderproof.analysis.build_check.results import BuildOptions
from shaderproof.analysis.build_check.subshaders import iterate_passes
from shaderproof.analysis.build_check.variant_checker import is_inconclusive
from shaderproof.analysis.cost.counting import format_source_name
from shaderproof.analysis.cost.pass_names import format_pass_name, format_shader_name
from shaderproof.analysis.cost.results import (
    CostProblem,
    Objective,
    PassCost,
    ProblemKind,
    ShaderCost,
    StageCost,
    VariantCost,
)
from shaderproof.analysis.cost.variant_counter import CountedVariant, count_variant
from shaderproof.analysis.cost.variant_search import VariantSearch, count_program_variants
from shaderproof.diagnostics import Diagnostic, ShaderproofError, Span, UnsupportedError
from shaderproof.frontend.shaderlab.model import Shader
from shaderproof.unity.build_targets import Platform, resolve_platforms
from shaderproof.unity.dependencies import watch_path
from shaderproof.unity.materials.loader import load_material
from shaderproof.unity.pipeline_descriptor import PIPELINE_DESCRIPTORS
from shaderproof.unity.scene import AssetReference, MaterialDescription
from shaderproof.unity.settings_resolution import resolve_color_space
from shaderproof.unity.shaders.catalog import load_shader, specialize_shader
from shaderproof.unity.shaders.programs import ProgramPass
from shaderproof.unity.shaders.shader_files import COMPUTE_SUFFIX, MATERIAL_SUFFIX
from shaderproof.unity.shaders.subshader_selection import SelectionContext
from shaderproof.util.decision_diagrams import ComplexityError
from shaderproof.util.paths import format_path, relativize_paths

_MAX_EXACT_COUNT = 2**53  # the largest integer that JSON readers and MessagePack both preserve
_MAX_COUNT = 10**300  # so that a sum is a finite float


class AssetCounter:
    """A counter of the asset at `path`. See `compute_shader_cost`."""

    def __init__(self, path: Path, root: Path, options: BuildOptions, objectives: Sequence[Objective]) -> None:
        self._path, self._root, self._options, self._objectives = path, root, options, objectives
        self._context = AssetContext(path, options)
        self._is_material = path.suffix.lower() == MATERIAL_SUFFIX
        self._shader_name = format_path(path, root)
        self._platforms: list[Platform] = []
        self._passes: list[PassCost] = []
        self._problems: dict[CostProblem, None] = {}

    def count_asset(self) -> ShaderCost:
        watch_path(self._path)
        try:
            platforms = resolve_platforms(self._options.platforms, self._context.select_project())
            self._platforms = sorted(platforms, key=lambda item: item.api != "glcore")  # the one that is rendered
            if self._path.suffix.lower() == COMPUTE_SUFFIX:
                self._count_kernels()
            elif self._is_material:
                self._count_material()
            else:
                self._count_shader()
        except ShaderproofError as error:
            self._report_error(error)
        return ShaderCost(
            file=format_path(self._path, self._root),
            shader=self._shader_name,
            variant_count=_narrow_count(sum(item.variant_count for item in self._passes)),
            passes=self._passes,
            problems=list(self._problems),
        )

    def _count_kernels(self) -> None:
        shader = self._context.open_compute_shader()
        for kernel in shader.kernels.values():
            program = BuildProgram.from_kernel(shader, kernel, "linear" if shader.target.is_linear else "gamma")
            self._count_program(replace(program, name=kernel.name), kernel.span, [self._options.keywords])

    def _count_material(self) -> None:
        description = MaterialDescription(asset=AssetReference(str(self._path)), keywords=self._options.keywords)
        context = self._context.create_selection_context(material=description)
        material = load_material(description, context, linear=False)
        self._shader_name = format_shader_name(material.shader, self._root)
        for item in material.selected_subshader.passes:
            if isinstance(item, ProgramPass) and item.light_mode not in material.disabled_passes:
                self._count_pass(material.shader, item, context, [material.keywords, material.implied_keywords])

    def _count_shader(self) -> None:
        context = self._context.create_selection_context()
        shader = specialize_shader(load_shader(str(self._path)), context.installation)
        enabled: list[Container[str]] = [self._options.keywords]
        with suppress(ShaderproofError):  # each pass has its own error
            description = MaterialDescription(shader=AssetReference(str(self._path)))
            enabled.append(load_material(description, context, linear=False).implied_keywords)
        for item in iterate_passes(shader, context, lambda other: self._context.create_selection_context(other.name)):
            if isinstance(item, ShaderproofError):
                self._report_error(item)
            elif item.name or not item.program_pass.pragmas.missing_stages:
                self._count_pass(shader, item.program_pass, context, enabled)

    def _count_pass(
        self, shader: Shader, program_pass: ProgramPass, context: SelectionContext, enabled: Sequence[Container[str]]
    ) -> None:
        try:
            program_pass.pragmas.check_entry_points(program_pass.program.span)
        except ShaderproofError as error:
            self._report_error(error)
            return
        pipeline = PIPELINE_DESCRIPTORS[program_pass.pipeline]
        color_space = resolve_color_space(self._context.overrides, context.project, pipeline)
        program = BuildProgram.from_pass(program_pass, format_pass_name(shader, program_pass), color_space)
        self._count_program(program, program_pass.definition.span, enabled)

    def _count_program(self, program: BuildProgram, span: Span, enabled: Sequence[Container[str]]) -> None:
        """Adds the cost of `program`, whose first variant has the keyword sets in `enabled`."""
        platforms = [platform for platform in self._platforms if program.pragmas.is_built_for(platform)]
        if not platforms:
            names = ", ".join(platform.name for platform in self._platforms)
            self._report_error(UnsupportedError(Diagnostic(f"{program.name} is built for none of {names}", span)))
            return
        variants, variant_count = [], 0
        try:
            variant_count = count_program_variants(program, platforms[0])
            try:
                first = count_variant(program, Variant(platforms[0], program.pragmas.select_keywords(*enabled)))
                variants.append(self._describe_variant(first, "material" if self._is_material else "default"))
            except ShaderproofError as error:
                first = None
                self._report_error(error)
            variants += self._search_variants(program, platforms, first, span)
        except (ComplexityError, RecursionError):
            self._add_problem("incomplete", Diagnostic(f"the keywords of {program.name} are too complex", span))
        except ShaderproofError as error:
            self._report_error(error)
        span = span.apply_source_map()
        self._passes.append(
            PassCost(
                name=program.name,
                file=format_source_name(span.source, self._root),
                line=span.line,
                variant_count=_narrow_count(variant_count),
                variants=variants,
            )
        )

    def _search_variants(
        self, program: BuildProgram, platforms: Sequence[Platform], first: CountedVariant | None, span: Span
    ) -> Iterator[VariantCost]:
        """Yields the variants of `program` in which an objective is at its maximum, and higher than in `first`."""
        objectives = [objective for objective in self._objectives if objective[0] in program.pragmas.entry_points]
        if self._is_material or not objectives:
            return
        search, selected = VariantSearch(program, platforms), [first] if first else []
        for (stage, metric), costliest in search.find_costliest_variants(objectives).items():
            maximum = costliest.stages[stage].counts.get(metric, 0)
            if all(item.stages[stage].counts.get(metric, 0) < maximum for item in selected):
                selected.append(costliest)
                yield self._describe_variant(costliest, "costliest")
        for error in search.limit_errors:
            self._report_error(error)
        if search.is_truncated:
            message = f"the search for the costliest variant of {program.name} stopped at its limit"
            self._add_problem("incomplete", Diagnostic(message, span))

    def _describe_variant(
        self, counted: CountedVariant, kind: Literal["default", "material", "costliest"]
    ) -> VariantCost:
        platform, keywords = counted.variant
        stages = [
            StageCost(stage, counts, operations.list_costliest_lines(self._root))
            for stage, (counts, operations) in counted.stages.items()
        ]
        return VariantCost(kind=kind, keywords=tuple(sorted(keywords)), platform=platform.name, stages=stages)

    def _report_error(self, error: ShaderproofError) -> None:
        self._add_problem("unsupported" if is_inconclusive(error) else "error", error.diagnostics[0])

    def _add_problem(self, kind: ProblemKind, diagnostic: Diagnostic) -> None:
        diagnostic = diagnostic.apply_source_map()
        span = diagnostic.span
        location = (format_source_name(span.source, self._root), span.line) if span else ()
        self._problems[CostProblem(kind, relativize_paths(diagnostic.message, self._root), *location)] = None


def _narrow_count(count: int | float) -> int | float:
    return count if count <= _MAX_EXACT_COUNT else float(min(count, _MAX_COUNT))
