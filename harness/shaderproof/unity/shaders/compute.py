"""Loads compute shaders, and compiles the variants of their kernels.

Unlike a `CGPROGRAM`, a compute shader has no automatic includes and is not upgraded on import.
"""

from __future__ import annotations

from collections.abc import Container, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from shaderproof import ir
from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source, Span, format_suggestion
from shaderproof.frontend import hlsl
from shaderproof.ir.instrumentation import CoverageSite
from shaderproof.unity.dependencies import cache_with_dependencies, record_file_dependency
from shaderproof.unity.installation import Installation
from shaderproof.unity.pipeline_descriptor import ALWAYS, PipelineDescriptor
from shaderproof.unity.scene import Api
from shaderproof.unity.shaders import platform
from shaderproof.unity.shaders.library_release import get_library_macros, select_library_release
from shaderproof.unity.shaders.pragmas import RENDERERS, Pragmas, parse_pragmas
from shaderproof.unity.shaders.variant import ShaderVariant, compile_with_marks
from shaderproof.unity.shaders.variant_cache import Includes, load_or_compile_variant

SHADER_TARGET = 50

type Macros = tuple[tuple[str, str], ...]


class KernelPragma(NamedTuple):
    """A `#pragma kernel` directive, with the macros that it defines."""

    name: str
    macros: Macros
    span: Span


class ComputeTarget(NamedTuple):
    """What a compute shader is compiled for. Without `api`, it is the first that the shader does not exclude."""

    search: hlsl.IncludeSearch
    installation: Installation
    pipeline: PipelineDescriptor
    api: Api | None = None
    is_linear: bool = False
    defines: Macros = ()


class KernelVariant(ShaderVariant, frozen=True, eq=False):
    """A compiled variant of a kernel."""

    writable_names: frozenset[str] = frozenset()  # every writable resource, even if it is unused

    @property
    def shader(self) -> ir.ShaderModule:
        return self.program[ir.ShaderStage.COMPUTE]


class ComputeShader(Struct, frozen=True, eq=False):
    """A `.compute` file with its parsed pragmas."""

    source: Source
    kernels: dict[str, KernelPragma]
    pragmas: Pragmas
    target: ComputeTarget

    @property
    def dialect(self) -> hlsl.Dialect:
        pipeline = self.target.pipeline
        library = select_library_release(self.target.installation, pipeline.name)
        return replace(pipeline.hlsl_dialect or hlsl.Dialect(), library=library)

    def find_kernel(self, name: str) -> KernelPragma:
        """Returns the kernel `name`, or raises an error that suggests another."""
        if name not in self.kernels:
            hint = format_suggestion(name, self.kernels) or f"; it has {', '.join(self.kernels)}"
            raise ShaderproofError(f"{Path(self.source.name).name} has no kernel '{name}'{hint}")
        return self.kernels[name]

    def describe_unknown_keywords(self, keywords: Iterable[str]) -> list[str]:
        """Returns a message for each of `keywords` that the shader does not declare."""
        known = {keyword for group in self.pragmas.keyword_groups for keyword in group.keywords}
        return [
            f"{Path(self.source.name).name} has no keyword {keyword}{format_suggestion(keyword, known)}"
            for keyword in keywords
            if keyword not in known
        ]

    def compile_kernel(
        self, kernel: KernelPragma, keywords: Container[str] = (), options: hlsl.Options = hlsl.Options()
    ) -> KernelVariant:
        """Returns the variant of `kernel` for the enabled `keywords`."""
        return compile_with_marks(
            partial(_get_cached_variant, self, kernel, self.pragmas.select_keywords(keywords)), options
        )

    def collect_sites(self, kernel: KernelPragma, keywords: Container[str]) -> frozenset[CoverageSite]:
        """Returns the coverage sites of the variant of `kernel` with `keywords`, which is not lowered to IR."""
        return _parse_kernel(self, _build_macros(self, kernel, self.pragmas.select_keywords(keywords))).coverage_sites


@cache_with_dependencies(256)
def load_compute_shader(path: Path, target: ComputeTarget) -> ComputeShader:
    """Returns the compute shader at `path`. Its kernels are compiled on demand."""
    record_file_dependency(path)
    source = Source.read_file(path)
    lines = hlsl.scan_pragmas([source.full_span], target.search)
    for included in {line.span.source for line in lines if not line.span.source.bundled}:
        record_file_dependency(Path(included.name))
    kernels: dict[str, KernelPragma] = {}
    for kernel in (_parse_kernel_pragma(line) for line in lines if line.name == "kernel"):
        kernels.setdefault(kernel.name, kernel)
    pragmas = parse_pragmas(line for line in lines if line.name != "kernel")
    if not kernels:
        error = Diagnostic("this compute shader has no #pragma kernel", Span(source, 0, 0))
        raise ShaderproofError(error, *pragmas.warnings)
    api = target.api or next((api for api in RENDERERS if api not in pragmas.excluded_by), "d3d11")
    return ComputeShader(source, kernels, pragmas, target._replace(api=api))


def _parse_kernel_pragma(pragma: hlsl.Pragma) -> KernelPragma:
    if not pragma.arguments:
        raise ShaderproofError(Diagnostic("#pragma kernel requires a function name", pragma.span))
    name, *definitions = (argument.rstrip(";") for argument in pragma.arguments)
    parts = (definition.partition("=") for definition in definitions if definition)
    return KernelPragma(name, tuple((macro, value if equals else "1") for macro, equals, value in parts), pragma.span)


def _build_macros(shader: ComputeShader, kernel: KernelPragma, keywords: Iterable[str]) -> dict[str, str]:
    target = shader.target
    assert target.api
    return {
        **platform.get_platform_macros(
            target.installation, ALWAYS, SHADER_TARGET, linear=target.is_linear, api=target.api
        ),
        **get_library_macros(target.installation),
        platform.get_stage_macro(ir.ShaderStage.COMPUTE): "1",
        **shader.pragmas.get_keyword_macros(sorted(keywords), target.api),
        **dict(kernel.macros),
        **dict(target.defines),
    }


def _parse_kernel(shader: ComputeShader, macros: dict[str, str]) -> hlsl.Module:
    module = hlsl.parse_module([shader.source.full_span], macros, shader.target.search, shader.dialect)
    for path in module.files:
        record_file_dependency(path)
    return module


@cache_with_dependencies(256)
def _get_cached_variant(
    shader: ComputeShader, kernel: KernelPragma, keywords: frozenset[str], options: hlsl.Options
) -> KernelVariant:
    macros = platform.adapt_macros_to_precision(_build_macros(shader, kernel, keywords), options)
    span = shader.source.full_span

    def run_compiler() -> tuple[KernelVariant, Includes]:
        module = _parse_kernel(shader, macros)
        lowered, warnings = module.lower_entry_point(kernel.name, ir.ShaderStage.COMPUTE, kernel.span, options)
        if options.check_all_functions:
            module.check_functions()
        statics = frozenset(module.static_names)
        variant = KernelVariant(
            program=ir.Program(lowered),
            writes_color=False,
            parts=(span,),
            variable_names=frozenset(module.variables) - statics,
            static_names=statics,
            warnings=tuple(dict.fromkeys([*shader.pragmas.warnings, *module.warnings, *warnings])),
            keywords=keywords,
            coverage_sites=(
                module.coverage_sites if hlsl.Instrumentation.LINES in options.instrumentation else frozenset()
            ),
            writable_names=frozenset(module.writable_names),
        )
        return variant, module.includes

    if options.instrumentation or options.substitute:
        return run_compiler()[0]
    search, installation, pipeline, *_ = shader.target
    settings = f"kernel {kernel.name} {macros} {installation} {pipeline.name} {options}"
    return load_or_compile_variant([span], settings, hlsl.IncludeResolver(search, [span]), run_compiler)
