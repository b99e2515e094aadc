"""Compiles single variants of a program, and counts their stages."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from shaderproof import ir
from shaderproof.analysis.build_check.programs import BuildProgram, Variant
from shaderproof.analysis.build_check.rules.reachability import StageCode
from shaderproof.analysis.build_check.rules.samplers import find_samplers
from shaderproof.analysis.build_check.rules.signatures import count_registers, get_stage_signature
from shaderproof.analysis.cost.counting import OperationCounter
from shaderproof.analysis.cost.results import Counts, Metric
from shaderproof.ir import ShaderStage

_SYSTEM_SEMANTICS = ("SV_", "VFACE", "PSIZE")


class CountedStage(NamedTuple):
    counts: Counts
    operations: OperationCounter


class CountedVariant(NamedTuple):
    variant: Variant
    stages: dict[str, CountedStage]
    statement_count: int  # before linking, as a measure of the time to compile it


def count_variant(program: BuildProgram, variant: Variant) -> CountedVariant:
    """Returns the static counts of each stage of `variant`. Raises ShaderproofError if it does not compile."""
    modules, entry_points = program.parse_variant(variant), program.pragmas.entry_points
    shaders = {
        stage: modules[stage].lower_entry_point(entry_points[stage].function, stage, entry_points[stage].span)[0]
        for stage in ShaderStage
        if stage in modules
    }
    stages, linked = {}, _link_stages(shaders)
    for stage, shader in linked.items():
        operations = OperationCounter()
        operations.add_statements(shader.statements)
        counts = operations.compute_totals() | {Metric.SAMPLERS: len(find_samplers(shader))}
        if stage not in (ShaderStage.HULL, ShaderStage.COMPUTE):
            code = StageCode(stage, modules[stage], modules[stage].find_overloads(entry_points[stage].function)[-1])
            counts[Metric.INTERPOLATORS] = _count_interpolators(code, linked)
        stages[str(stage)] = CountedStage({metric: counts[metric] for metric in Metric if metric in counts}, operations)
    return CountedVariant(variant, stages, sum(shader.statement_count for shader in shaders.values()))


def _link_stages(shaders: Mapping[ShaderStage, ir.ShaderModule]) -> Mapping[ShaderStage, ir.ShaderModule]:
    """Returns `shaders` without the code of the outputs that the next stage does not read."""
    if ShaderStage.COMPUTE in shaders or ShaderStage.HULL in shaders:
        return shaders
    semantics = {slot.semantic for slot in shaders[ShaderStage.FRAGMENT].outputs}
    targets = [index for index, semantic in enumerate(ir.TARGETS) if semantic in semantics]
    return ir.link_program(*shaders.values(), color_outputs=targets)


def _count_interpolators(code: StageCode, shaders: Mapping[ShaderStage, ir.ShaderModule]) -> int:
    """Returns the registers of the varyings that a fragment shader declares as inputs, or another stage as outputs.

    A generated entry point declares more than Unity's would, so only the varyings that are read count.
    """
    signature, is_fragment = get_stage_signature(code), code.stage is ShaderStage.FRAGMENT
    elements = signature.inputs if is_fragment else signature.outputs
    if code.entry.span.source.bundled:
        consumer = next(shader for stage, shader in shaders.items() if _is_consumer(stage, code.stage))
        semantics = {input_.slot.semantic for input_ in consumer.inputs}
        elements = tuple(item for item in elements if item.semantic in semantics)
    return count_registers(item for item in elements if not item.name.startswith(_SYSTEM_SEMANTICS))


def _is_consumer(stage: ShaderStage, producer: ShaderStage) -> bool:
    """Returns whether `stage` is the last stage, or follows `producer`."""
    return stage is ShaderStage.FRAGMENT or ir.GRAPHICS_STAGES.index(stage) > ir.GRAPHICS_STAGES.index(producer)
