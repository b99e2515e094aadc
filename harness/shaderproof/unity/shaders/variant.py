"""A shader variant, and the key that identifies it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from shaderproof import ir
from shaderproof.diagnostics import Diagnostic, Span
from shaderproof.frontend import hlsl
from shaderproof.ir.instrumentation import CoverageSite
from shaderproof.ir.passes.fuse_tessellation import TessellationStage
from shaderproof.unity.installation import Installation
from shaderproof.unity.scene import PipelineName


class VariantKey(Struct, frozen=True):
    """Every input of a variant's compilation, except for the program's source."""

    pipeline: PipelineName
    installation: Installation
    light_mode: str
    keywords: list[str]  # the enabled keywords
    macros: dict[str, str]
    keyword_stages: dict[str, list[str]]  # for each keyword that is defined only in some stages
    target_index: int
    alpha_to_mask: bool
    options: hlsl.Options
    topology: ir.Topology = ir.Topology.TRIANGLES  # of the mesh


class ShaderVariant(Struct, frozen=True, eq=False, dict=True):
    """A compiled and linked variant of a pass."""

    program: ir.Program
    writes_color: bool
    parts: tuple[Span, ...]  # the compiled source, including generated code
    variable_names: frozenset[str]  # every uniform, even if it is unused
    static_names: frozenset[str]
    warnings: tuple[Diagnostic, ...]
    keywords: frozenset[str]
    coverage_sites: frozenset[CoverageSite]  # empty unless compiled with `Instrumentation.LINES`
    tessellation: TessellationStage | None = None

    @cached_property
    def shaders(self) -> tuple[ir.ShaderModule, ...]:
        """The shaders of `program`, and the one that computes tessellation factors."""
        return (*self.program.shaders, *(self.tessellation.factor_program.shaders if self.tessellation else ()))

    @cached_property
    def uniforms(self) -> frozenset[str]:
        return frozenset(uniform.name for stage in self.shaders for uniform in stage.uniforms)

    @cached_property
    def bindings(self) -> tuple[ir.TextureBinding, ...]:
        return tuple(dict.fromkeys(binding for stage in self.shaders for binding in stage.bindings))

    @cached_property
    def attributes(self) -> frozenset[str]:
        return frozenset((self.tessellation or self.program.vertex).attributes)


def compile_with_marks[T: ShaderVariant](compile_variant: Callable[[hlsl.Options], T], options: hlsl.Options) -> T:
    """Returns `compile_variant(options)`. With `marks_blocks`, it marks the plain variant, which is usually cached."""
    if not options.marks_blocks:
        return compile_variant(options)
    variant = compile_variant(replace(options, marks_blocks=False, half=False))
    return replace(variant, program=_mark_program(variant.program))


@lru_cache(maxsize=128)
def _mark_program(program: ir.Program) -> ir.Program:
    from shaderproof.ir.passes.mark_blocks import mark_basic_blocks

    return program.map_shaders(mark_basic_blocks)
