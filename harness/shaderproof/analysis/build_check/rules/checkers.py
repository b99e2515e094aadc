"""Runs the rules on each variant of a pass or kernel."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from shaderproof.analysis.build_check.rules import instancing, interfaces, interpolators, shader_model
from shaderproof.analysis.build_check.rules.declarations import DeclarationChecker
from shaderproof.analysis.build_check.rules.functions import check_functions
from shaderproof.analysis.build_check.rules.lowering import LoweringChecker, convert_compiler_errors
from shaderproof.analysis.build_check.rules.reachability import StageCode
from shaderproof.analysis.build_check.rules.signatures import StageSignature, get_stage_signature
from shaderproof.analysis.build_check.rules.summary import PassSummary, SummaryBuilder
from shaderproof.analysis.build_check.rules.violation import Violation
from shaderproof.diagnostics import ShaderproofError
from shaderproof.frontend import hlsl
from shaderproof.ir import ShaderStage
from shaderproof.unity.build_targets import Platform
from shaderproof.unity.shaders.codegen.surface import SurfaceProgram
from shaderproof.unity.shaders.codegen.surface.options import PassType
from shaderproof.unity.shaders.pragmas import INSTANCING_KEYWORD, STEREO_KEYWORD, Pragmas
from shaderproof.unity.shaders.programs import ProgramPass


class ParsedVariant(NamedTuple):
    """A variant of a pass or kernel on one platform, whose functions have passed type checking."""

    platform: Platform
    keywords: frozenset[str]
    modules: Mapping[ShaderStage, hlsl.Module]


class PassChecker:
    """A checker of the variants of `program_pass`, which also accumulates their `summary`."""

    def __init__(self, program_pass: ProgramPass) -> None:
        self._pass, self._pragmas = program_pass, program_pass.pragmas
        self.lowering_checker = LoweringChecker(uses_fxc=not self._pragmas.uses_dxc)
        self._declaration_checker = DeclarationChecker()
        self._summary_builder = SummaryBuilder()

    @property
    def summary(self) -> PassSummary:
        return self._summary_builder.summary

    def check_variant(self, variant: ParsedVariant) -> list[Violation]:
        """Returns the violations of `variant`. It has none if an entry point is missing, which is a compiler error."""
        stages: dict[ShaderStage, StageCode] = {}
        try:
            for stage in sorted(variant.modules, key=list(ShaderStage).index):
                module = variant.modules[stage]
                if not (overloads := module.find_overloads(self._pragmas.entry_points[stage].function)):
                    return []
                stages[stage] = StageCode(stage, module, overloads[-1])
                self._summary_builder.add_stage(stages[stage], variant.keywords)
            signatures = {stage: get_stage_signature(code) for stage, code in stages.items()}
            return [
                *self._check_stages(variant, stages, signatures),
                *self._check_vertex_processing(variant, stages, signatures),
            ]
        except ShaderproofError as error:
            return list(convert_compiler_errors(error))

    def _check_stages(
        self,
        variant: ParsedVariant,
        stages: Mapping[ShaderStage, StageCode],
        signatures: Mapping[ShaderStage, StageSignature],
    ) -> Iterator[Violation]:
        producers = {consumer: producer for producer, consumer in pairwise(stages)}
        for stage, code in stages.items():
            signature, mismatches = signatures[stage], []
            if invalid_semantics := list(interfaces.check_semantics(stage, signature)):
                yield from invalid_semantics
                continue
            if producer := producers.get(stage):
                varyings = producer, signatures[producer].outputs, signature.inputs
                mismatches = list(interfaces.find_mismatches(*varyings))
                if variant.platform.api == "d3d11" and not mismatches:
                    yield from interfaces.check_register_order(*varyings)
            if not self._pragmas.uses_dxc:
                yield from self._declaration_checker.check_stage(code)
                yield from check_functions(code)
            if self._is_shader_model_4(variant):
                yield from shader_model.check_shader_model_4(code, signature)
            yield from self.lowering_checker.check_stage(code, variant.platform, mismatches)

    def _check_vertex_processing(
        self,
        variant: ParsedVariant,
        stages: Mapping[ShaderStage, StageCode],
        signatures: Mapping[ShaderStage, StageSignature],
    ) -> Iterator[Violation]:
        program, vertex, last = self._pass.program, stages[ShaderStage.VERTEX], list(stages.values())[-2]
        if isinstance(program, SurfaceProgram) and program.pass_type is PassType.FORWARD_BASE:
            module = variant.modules[ShaderStage.FRAGMENT]
            yield from interpolators.check_surface_interpolators(module, program.options, self._pragmas)
        if vertex.entry.span.source.bundled:
            return
        yield from interpolators.check_interpolators(
            last,
            signatures[last.stage].outputs,
            self._pragmas,
            self._pragmas.get_shader_target(variant.keywords),
            is_shader_model_4=self._is_shader_model_4(variant),
        )
        if INSTANCING_KEYWORD in variant.keywords:
            yield from instancing.check_instance_id(vertex, signatures[vertex.stage], self._pass.light_mode)
        if STEREO_KEYWORD in variant.keywords:
            yield from instancing.check_eye_index(vertex, last, signatures[last.stage], self._pass)

    def _is_shader_model_4(self, variant: ParsedVariant) -> bool:
        shader_target = self._pragmas.get_shader_target(variant.keywords)
        return shader_model.is_shader_model_4(self._pragmas, shader_target, variant.platform)


class KernelChecker:
    """A checker of the variants of the kernel `name` of a compute shader that has `pragmas`."""

    def __init__(self, name: str, pragmas: Pragmas) -> None:
        self._name, self._uses_fxc = name, not pragmas.uses_dxc
        self.lowering_checker = LoweringChecker(uses_fxc=self._uses_fxc)
        self._declaration_checker = DeclarationChecker()

    def check_variant(self, variant: ParsedVariant) -> list[Violation]:
        module = variant.modules[ShaderStage.COMPUTE]
        if not (overloads := module.find_overloads(self._name)):
            return []
        code = StageCode(ShaderStage.COMPUTE, module, overloads[-1])
        violations = [*self._declaration_checker.check_stage(code), *check_functions(code)] if self._uses_fxc else []
        return violations + self.lowering_checker.check_stage(code, variant.platform)
