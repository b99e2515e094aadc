"""Resolves each pass to a vertex and fragment program, and compiles its variants."""

from __future__ import annotations

from collections.abc import Container
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from shaderproof.diagnostics import Diagnostic, ShaderproofError, Span
from shaderproof.frontend import hlsl
from shaderproof.frontend.shaderlab.model import Pass, ProgramBlock, Shader
from shaderproof.ir import Topology
from shaderproof.ir.instrumentation import CoverageSite
from shaderproof.unity import features
from shaderproof.unity.dependencies import cache_with_dependencies, record_file_dependency
from shaderproof.unity.installation import Installation
from shaderproof.unity.pipeline_descriptor import PIPELINE_DESCRIPTORS
from shaderproof.unity.scene import Api, PipelineName
from shaderproof.unity.shaders import platform
from shaderproof.unity.shaders.pragmas import DYNAMIC_BRANCH, Pragmas, parse_pragmas
from shaderproof.unity.shaders.variant import ShaderVariant, VariantKey, compile_with_marks
from shaderproof.unity.shaders.variant_cache import Includes, load_or_compile_variant


class ProgramPass(Struct, frozen=True, eq=False):
    """A pass with a vertex and fragment program, handwritten or generated."""

    definition: Pass
    program: ProgramBlock
    pragmas: Pragmas
    include_search: hlsl.IncludeSearch
    pipeline: PipelineName
    installation: Installation
    pragma_lines: tuple[Span, ...] = ()

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def is_bundled(self) -> bool:
        """Whether the pass is from neither a user's shader nor a user's graph."""
        return self.definition.span.apply_source_map().source.bundled

    @property
    def light_mode(self) -> str:
        return (
            self.definition.tags.get("lightmode", "").lower() or PIPELINE_DESCRIPTORS[self.pipeline].default_light_mode
        )

    def compile_variant(
        self,
        *enabled: Container[str],
        linear: bool = False,
        api: Api = "glcore",
        target_index: int = 0,
        alpha_to_mask: bool = False,
        options: hlsl.Options = hlsl.Options(),
        topology: Topology = Topology.TRIANGLES,
    ) -> ShaderVariant:
        """Returns the variant for the keyword sets in `enabled`, of which earlier sets take precedence."""
        keywords = self.pragmas.select_keywords(*enabled)
        if options.substitute and self.is_bundled:  # mutants share built-in shaders
            options = replace(options, substitute=None)
        settings = keywords, linear, api, target_index, alpha_to_mask
        return compile_with_marks(lambda used: _get_cached_variant(self, *settings, used, topology), options)

    def collect_sites(self, keywords: Container[str], *, linear: bool, api: Api) -> frozenset[CoverageSite]:
        """Returns the coverage sites of the variant with `keywords`, which is parsed but not lowered to IR."""
        from shaderproof.unity.shaders.compiler import collect_sites

        key = _build_variant_key(self, self.pragmas.select_keywords(keywords), linear, api)
        return collect_sites(self.program, self.pragmas, self.include_search, key)


@cache_with_dependencies(1024)
def prepare_pass(
    pass_: Pass, shader: Shader, search: hlsl.IncludeSearch, pipeline: PipelineName, installation: Installation
) -> tuple[ProgramPass, ...]:
    """Returns the `ProgramPass` objects of `pass_`, each with a program and its parsed pragmas.

    A surface shader expands to several passes, and a fixed-function pass receives a generated program.
    """
    program = pass_.program
    if program is None:
        from shaderproof.unity.shaders.codegen import fixed_function

        return prepare_pass(
            fixed_function.generate_pass(pass_, shader.properties), shader, search, pipeline, installation
        )
    if program.language == "GLSL":
        diagnostic = Diagnostic("GLSLPROGRAM is not supported", program.span)
        return (ProgramPass(pass_, program, Pragmas(unsupported=[diagnostic]), search, pipeline, installation),)
    lines = _scan_pragmas(program, search, installation)
    for source in {line.span.source for line in lines if not line.span.source.bundled}:
        record_file_dependency(Path(source.name))
    pragma = next((line for line in lines if line.name == "surface"), None)
    if pragma and not pass_.bare and all(line.name != "vertex" for line in lines):
        raise ShaderproofError(Diagnostic("a surface shader must be in the SubShader, outside any Pass", pragma.span))
    if pragma and pass_.bare:
        from shaderproof.unity.shaders.codegen import surface

        generated, warnings = surface.expand_surface_shader(pass_, pragma)
        passes = tuple(
            program_pass
            for generated_pass in generated
            for program_pass in prepare_pass(generated_pass, shader, search, pipeline, installation)
        )
        passes[0].pragmas.warnings += warnings
        return passes
    return (
        ProgramPass(
            pass_, program, parse_pragmas(lines), search, pipeline, installation, tuple(line.span for line in lines)
        ),
    )


def _scan_pragmas(program: ProgramBlock, search: hlsl.IncludeSearch, installation: Installation) -> list[hlsl.Pragma]:
    """Returns the pragmas of `program` that `installation` applies, and rejects those that it does not have."""
    lines = active_lines = hlsl.scan_pragmas(program.parts, search)
    if any(line.is_conditional for line in lines):
        active_lines = hlsl.scan_active_pragmas(program.parts, platform.get_import_macros(installation), search)
    own_sources = {part.source for part in program.parts}
    for line in active_lines:
        if line.span.source not in own_sources:
            features.INCLUDE_WITH_PRAGMAS.check_use(installation, line.span)
        if line.name.startswith(DYNAMIC_BRANCH):
            features.DYNAMIC_BRANCH.check_use(installation, line.span)
    if features.CONDITIONAL_PRAGMAS.is_available(installation):
        return active_lines
    # These versions apply the pragmas of inactive branches too, but only those that they know.
    active_spans = {line.span for line in active_lines}
    return [
        line._replace(is_conditional=line.span not in active_spans)
        for line in lines
        if line.span in active_spans or not line.name.startswith(DYNAMIC_BRANCH)
    ]


@cache_with_dependencies(256)
def _get_cached_variant(
    program_pass: ProgramPass,
    keywords: frozenset[str],
    linear: bool,
    api: Api,
    target_index: int,
    alpha_to_mask: bool,
    options: hlsl.Options,
    topology: Topology,
) -> ShaderVariant:
    program, pragmas = program_pass.program, program_pass.pragmas
    key = _build_variant_key(program_pass, keywords, linear, api, target_index, alpha_to_mask, options, topology)

    def run_compiler() -> tuple[ShaderVariant, Includes]:
        from shaderproof.unity.shaders.compiler import compile_variant

        return compile_variant(program, pragmas, program_pass.include_search, key)

    if options.instrumentation or options.substitute:
        return run_compiler()[0]
    texts = [program.span, *program.parts, *program_pass.pragma_lines]
    return load_or_compile_variant(
        texts,
        f"{program.language} {key}",
        hlsl.IncludeResolver(program_pass.include_search, program.parts),
        run_compiler,
    )


def _build_variant_key(
    program_pass: ProgramPass,
    keywords: frozenset[str],
    linear: bool,
    api: Api,
    target_index: int = 0,
    alpha_to_mask: bool = False,
    options: hlsl.Options = hlsl.Options(),
    topology: Topology = Topology.TRIANGLES,
) -> VariantKey:
    program, pragmas = program_pass.program, program_pass.pragmas
    pragmas.check_entry_points(program.span)
    enabled = sorted(keywords)
    macros = platform.get_platform_macros(
        program_pass.installation,
        program_pass.light_mode,
        pragmas.get_shader_target(enabled),
        linear=linear,
        api=api,
    )
    macros = platform.adapt_macros_to_precision(macros, options) | pragmas.get_keyword_macros(enabled, api)
    return VariantKey(
        program_pass.pipeline,
        program_pass.installation,
        program_pass.light_mode,
        enabled,
        macros,
        pragmas.get_keyword_stages(enabled, api),
        target_index,
        alpha_to_mask,
        options,
        topology,
    )
