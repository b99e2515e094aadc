"""Builds the programs of one asset, applies the rules to them, and merges the results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from shaderproof.analysis.build_check import cache, rules
from shaderproof.analysis.build_check.asset_context import AssetContext
from shaderproof.analysis.build_check.program_builder import ProgramBuilder, ProgramResult
from shaderproof.analysis.build_check.programs import BuildProgram
from shaderproof.analysis.build_check.results import (
    COMPILE_RULE,
    BuildCoverage,
    BuildFinding,
    BuildOptions,
    BuildResult,
)
from shaderproof.analysis.build_check.subshaders import iterate_passes
from shaderproof.analysis.build_check.variant_checker import RuleChecker, VariantChecker, is_inconclusive
from shaderproof.diagnostics import Diagnostic, ShaderproofError, Span, UnsupportedError
from shaderproof.frontend.hlsl.declaration_keys import clear_summary_caches
from shaderproof.frontend.hlsl.limits import LimitError
from shaderproof.frontend.hlsl.preprocessor.preprocessor import clear_token_caches
from shaderproof.frontend.shaderlab.model import PropertyType, Shader
from shaderproof.ir import ShaderStage
from shaderproof.unity import features
from shaderproof.unity.build_targets import Platform, resolve_platforms
from shaderproof.unity.dependencies import track_dependencies, watch_path
from shaderproof.unity.scene import (
    ColorSpace,
)
from shaderproof.unity.serialization.project_layout import UnityProject
from shaderproof.unity.serialization.project_settings import read_color_space
from shaderproof.unity.shaders.catalog import load_shader, specialize_shader
from shaderproof.unity.shaders.codegen.surface import SurfaceProgram
from shaderproof.unity.shaders.programs import ProgramPass
from shaderproof.unity.shaders.shader_files import COMPUTE_SUFFIX
from shaderproof.util.decision_diagrams import ComplexityError

_LARGE_SHADER_CHARACTERS = 1 << 20  # the cached tokens of a shader take about 50 bytes for each


class AssetBuilder:
    def __init__(self, path: Path, options: BuildOptions) -> None:
        self._path, self._options = path, options
        self._context = AssetContext(path, options)
        self._platforms: tuple[Platform, ...] = ()
        self._built_platforms: set[Platform] = set()
        self._color_space: ColorSpace | None = None
        self._unity_version: str | None = None
        self._results: list[ProgramResult] = []
        self._findings: list[BuildFinding] = []
        self._unchecked: list[Diagnostic] = []

    def build_asset(self) -> BuildResult:
        with track_dependencies() as dependencies:
            watch_path(self._path)
            try:
                self._read_project(self._context.select_project())
                if self._path.suffix.lower() == COMPUTE_SUFFIX:
                    self._build_kernels()
                else:
                    self._build_shader()
            except ShaderproofError as error:
                self._report_error(error)
        return BuildResult(
            findings=_merge_findings(self._findings),
            unchecked=tuple({(item.span, item.message): _map_to_graph(item) for item in self._unchecked}.values()),
            coverage=self._summarize_coverage(),
            files=frozenset(dependencies.files),
            unity_version=self._unity_version,
        )

    def _read_project(self, project: UnityProject | None) -> None:
        self._platforms = resolve_platforms(self._options.platforms, project)
        with suppress(ShaderproofError):  # both color spaces are built if the settings are unreadable
            self._color_space = read_color_space(project) if project else None

    def _report_error(self, error: ShaderproofError) -> None:
        """Records an `error` that is independent of variants."""
        diagnostics = [diagnostic for diagnostic in error.diagnostics if diagnostic.severity == "error"]
        if is_inconclusive(error):
            self._unchecked += diagnostics
        else:
            self._findings += [
                BuildFinding(rule=COMPILE_RULE, key=COMPILE_RULE, diagnostic=item) for item in diagnostics
            ]

    def _build_kernels(self) -> None:
        shader = self._context.open_compute_shader()
        self._unity_version = shader.target.installation.version_name
        for kernel in shader.kernels.values():
            program = BuildProgram.from_kernel(shader, kernel, self._color_space)
            self._build_program(program, "", rules.KernelChecker(kernel.name, shader.pragmas))

    def _build_shader(self) -> None:
        shader = load_shader(str(self._path))
        try:
            context = self._context.create_selection_context()
        except ShaderproofError as error:  # the project is at fault, and not the shader
            raise UnsupportedError(*error.diagnostics) from None
        self._unity_version = context.installation.version_name
        shader = specialize_shader(shader, context.installation)
        passes = []
        for item in iterate_passes(shader, context, lambda other: self._context.create_selection_context(other.name)):
            if isinstance(item, ShaderproofError):
                self._report_error(item)
            else:
                summary = self._build_pass(shader, item.program_pass, item.name) if item.name else None
                if item.program_pass.pipeline == context.pipeline.name:
                    passes.append((item.subshader, item.program_pass, summary))
        if len(shader.source.text) > _LARGE_SHADER_CHARACTERS:
            clear_token_caches()
            clear_summary_caches()
        for declared in shader.properties.values():
            if declared.type is PropertyType.INTEGER:
                features.INTEGER_PROPERTIES.check_use(context.installation, declared.span)
        with suppress(ShaderproofError):  # each cause is a finding of its own
            self._findings += map(_convert_violation, rules.check_shader(shader, context, passes))

    def _build_pass(self, shader: Shader, program_pass: ProgramPass, name: str) -> rules.PassSummary | None:
        try:
            program_pass.pragmas.check_entry_points(program_pass.program.span)
        except ShaderproofError as error:
            self._report_error(error)
            return None
        program = BuildProgram.from_pass(program_pass, name, self._color_space)
        program = replace(program, has_custom_editor=shader.has_custom_editor)
        settings = f"{program_pass.pipeline} {program_pass.definition.tags}"
        summary = self._build_program(program, settings, rules.PassChecker(program_pass))
        # The forward pass's entry points stand in for those of the passes that are not generated.
        for mode in program.block.omitted_light_modes if isinstance(program.block, SurfaceProgram) else ():
            if program.has_user_text(f"UNITY_PASS_{mode.upper()}"):
                substitute = replace(program, name=f"the {mode} pass", light_mode=mode.lower())
                self._build_program(substitute, "", None)
        return summary

    def _build_program(
        self, program: BuildProgram, settings: str, rule_checker: RuleChecker | None
    ) -> rules.PassSummary | None:
        """Builds `program`, and returns the summary of its rules. `settings` is all else that the rules depend on."""
        platforms = [platform for platform in self._platforms if program.pragmas.is_built_for(platform)]
        if not platforms:
            return None

        def run_builder() -> tuple[ProgramResult, rules.PassSummary | None]:
            name = f"{self._path} {program.name} {program.light_mode}"
            checker = VariantChecker(program, rule_checker, cache.read_valid_keys(name))
            try:
                result = ProgramBuilder(program, platforms, self._options, checker).build_program()
            except LimitError as error:
                result = ProgramResult(unchecked=list(error.diagnostics))
            except (ComplexityError, RecursionError):
                message = f"the preprocessor conditions of {program.name} are too complex to solve"
                result = ProgramResult(unchecked=[Diagnostic(message, program.block.span)])
            cache.write_valid_keys(name, checker.valid_keys)
            if stages := rule_checker and rule_checker.lowering_checker.skipped_stages:
                result.unchecked.append(_describe_skipped_rules(program, stages))
            return result, rule_checker.summary if isinstance(rule_checker, rules.PassChecker) else None

        try:
            result, summary = cache.load_or_build_program(
                f"{program.settings} {settings} {platforms} {self._options}",
                program.block.parts,
                program.resolver,
                run_builder,
            )
        except ShaderproofError as error:
            self._report_error(error)
            return None
        self._results.append(result)
        self._findings += result.findings
        self._unchecked += result.unchecked
        self._built_platforms.update(platforms)
        return summary

    def _summarize_coverage(self) -> BuildCoverage:
        def count_branches(sets: Iterable[set[Span]]) -> int:
            return len({(span.source.name, span.start) for spans in sets for span in spans})

        results = self._results
        branch_count = count_branches(result.branches for result in results)
        return BuildCoverage(
            pass_count=len(results),
            variant_count=sum(result.variant_count for result in results),
            total_variant_count=sum(result.total_variant_count for result in results),
            combination_count=max((result.combination_count for result in results), default=0),
            branch_count=branch_count,
            reached_branch_count=count_branches(result.reached_branches for result in results),
            unreachable_branch_count=branch_count - count_branches(result.reachable_branches for result in results),
            platforms=tuple(platform.name for platform in self._platforms if platform in self._built_platforms),
        )


def _describe_skipped_rules(program: BuildProgram, stages: list[ShaderStage]) -> Diagnostic:
    code = f"the {' and '.join(stages)} code of {program.name}"
    message = f"{code} is too large to check samplers, uninitialized values and loops in every variant"
    return Diagnostic(message, program.block.span)


def _convert_violation(violation: rules.Violation) -> BuildFinding:
    rule, diagnostic, subject, is_error = violation
    return BuildFinding(rule=rule, key=f"{rule} {subject}", diagnostic=diagnostic, is_error=is_error)


def _map_to_graph(diagnostic: Diagnostic) -> Diagnostic:
    """Returns `diagnostic` and its notes at the nodes that their code was generated from, if any."""
    diagnostic = diagnostic.apply_source_map()
    return replace(diagnostic, notes=tuple(map(_map_to_graph, diagnostic.notes)))


def _merge_findings(findings: list[BuildFinding]) -> tuple[BuildFinding, ...]:
    """Returns each defect once, with its smallest variant. Compiler errors with the same key are numbered."""
    distinct: dict[object, BuildFinding] = {}
    for finding in findings:
        diagnostic = _map_to_graph(finding.diagnostic)
        span = diagnostic.span
        location = span and (span.source.name, span.start)
        identity = (location or diagnostic.message) if finding.rule == COMPILE_RULE else finding.key
        if identity not in distinct or len(finding.keywords) < len(distinct[identity].keywords):
            distinct[identity] = replace(finding, diagnostic=diagnostic)
    counts, merged = Counter[str](), []
    for finding in distinct.values():
        counts[finding.key] += 1
        merged.append(
            replace(finding, key=f"{finding.key} #{count}") if (count := counts[finding.key]) > 1 else finding
        )
    return tuple(merged)
