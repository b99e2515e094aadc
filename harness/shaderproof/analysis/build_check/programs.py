"""The unit of the build check: one pass's program or one kernel, and the macros of its variants."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from shaderproof.diagnostics import Source, Span
from shaderproof.frontend import hlsl
from shaderproof.frontend.shaderlab.model import ProgramBlock
from shaderproof.ir import ShaderStage
from shaderproof.unity.build_targets import Platform
from shaderproof.unity.installation import Installation
from shaderproof.unity.pipeline_descriptor import ALWAYS
from shaderproof.unity.scene import ColorSpace
from shaderproof.unity.shaders import compute
from shaderproof.unity.shaders import platform as platform_macros
from shaderproof.unity.shaders.codegen.surface import SurfaceProgram
from shaderproof.unity.shaders.library_release import get_library_macros
from shaderproof.unity.shaders.pragmas import EntryPoint, Pragmas
from shaderproof.unity.shaders.programs import ProgramPass


class Variant(NamedTuple):
    platform: Platform
    keywords: frozenset[str]


def is_user_code(source: Source) -> bool:
    """Returns whether `source` is a user's file, or was generated from a user's graph."""
    return not source.bundled or bool(source.source_map)


class BuildProgram(Struct, frozen=True, eq=False, dict=True, kw_only=True):
    """A program with everything that compiling one of its variants requires."""

    name: str  # a noun phrase, such as "the ShadowCaster pass"
    block: ProgramBlock
    prelude: tuple[Span, ...] = ()
    pragmas: Pragmas
    dialect: hlsl.Dialect
    search: hlsl.IncludeSearch
    installation: Installation
    light_mode: str = ALWAYS
    defines: compute.Macros = ()
    color_space: ColorSpace | None  # None if the project does not specify one, so that both are built
    has_custom_editor: bool = False  # the shader's inspector may prevent any combination of features

    @classmethod
    def from_pass(cls, program_pass: ProgramPass, name: str, color_space: ColorSpace | None) -> BuildProgram:
        block, pragmas = program_pass.program, program_pass.pragmas
        if not program_pass.installation.is_specified:  # nothing may be rejected because the default version is old
            pragmas = replace(
                pragmas, keyword_groups=[group for group in pragmas.keyword_groups if not group.is_conditional]
            )
        return cls(
            name=name,
            block=block,
            prelude=platform_macros.get_prelude(block),
            pragmas=pragmas,
            dialect=platform_macros.get_dialect(block, program_pass.pipeline, program_pass.installation),
            search=program_pass.include_search,
            installation=program_pass.installation,
            light_mode=program_pass.light_mode,
            color_space=color_space,
        )

    @classmethod
    def from_kernel(
        cls, shader: compute.ComputeShader, kernel: compute.KernelPragma, color_space: ColorSpace | None
    ) -> BuildProgram:
        entry_points = {ShaderStage.COMPUTE: EntryPoint(kernel.name, kernel.span)}
        return cls(
            name=f"the kernel {kernel.name}",
            block=ProgramBlock("HLSL", (shader.source.full_span,), kernel.span),
            pragmas=replace(shader.pragmas, entry_points=entry_points, target=compute.SHADER_TARGET),
            dialect=shader.dialect,
            search=shader.target.search,
            installation=shader.target.installation,
            defines=kernel.macros,
            color_space=color_space,
        )

    @cached_property
    def resolver(self) -> hlsl.IncludeResolver:
        return hlsl.IncludeResolver(self.search, self.block.parts)

    @property
    def settings(self) -> str:
        """All that the variants depend on, other than the text of `block` and its includes."""
        dialect = self.block.language, self.dialect.rewrites, self.dialect.replaceable, self.dialect.library
        context = self.installation, self.light_mode, self.defines, self.color_space, self.has_custom_editor
        return f"{self.name} {dialect} {context}"

    @property
    def common_parts(self) -> tuple[Span, ...]:
        """The source that all variants have, which for a surface shader is all but its generated entry points."""
        block = self.block
        prologue = [block.generate_prologue(writes_normal=False)] if isinstance(block, SurfaceProgram) else []
        return *self.prelude, *prologue, *block.parts

    def has_user_text(self, text: str) -> bool:
        """Returns whether `text` is in the user's part of this program, or in a user's file that it has included."""
        includes = filter(None, map(self.resolver.resolve_include, self.resolver.requests))
        spans = (*self.block.parts, *(source.full_span for source in includes))
        return any(span.source.text.find(text, span.start, span.end) >= 0 for span in spans if not span.source.bundled)

    def get_platform_macros(self, platform: Platform, shader_target: int) -> dict[str, str]:
        """Returns the macros that depend on no keyword or stage."""
        macros = platform_macros.get_platform_macros(
            self.installation,
            self.light_mode,
            shader_target,
            linear=self.color_space != "gamma",
            api=platform.api,
            build_target=platform.build_target,
        )
        macros |= self.pragmas.get_keyword_macros((), platform.api) | get_library_macros(self.installation)
        return macros | dict(self.defines)

    def parse_variant(self, variant: Variant) -> dict[ShaderStage, hlsl.Module]:
        """Preprocesses and parses each stage of `variant`."""
        macros = self.get_platform_macros(variant.platform, self.pragmas.get_shader_target(variant.keywords))
        keyword_stages = self.pragmas.get_keyword_stages(variant.keywords, variant.platform.api)

        def parse_parts(parts: Sequence[Span], stage: ShaderStage = ShaderStage.FRAGMENT) -> hlsl.Module:
            names = [keyword for keyword in variant.keywords if stage in keyword_stages.get(keyword, [stage])]
            stage_macros = macros | dict.fromkeys([*names, platform_macros.get_stage_macro(stage)], "1")
            return hlsl.parse_module((*self.prelude, *parts), stage_macros, self.resolver, self.dialect)

        parts = self.block.generate_parts(parse_parts) if isinstance(self.block, SurfaceProgram) else self.block.parts
        return {stage: parse_parts(parts, stage) for stage in self.pragmas.entry_points}
