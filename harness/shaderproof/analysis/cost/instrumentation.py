"""Adds counters to a shader whose basic blocks are marked.

An invocation adds each block's counts to variables. When it ends or is discarded, it raises the words of `MAXIMA` to
them and, if it is a fragment, adds them to its pixel in `PIXELS`. A tracepoint counts each block's executions.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from shaderproof import ir
from shaderproof.analysis.cost.counting import classify_statement
from shaderproof.analysis.cost.results import OPERATION_METRICS, Metric
from shaderproof.ir import Op, ShaderStage, Type, Value, make_uint
from shaderproof.ir.passes.dead_code import remove_dead_code
from shaderproof.ir.passes.mark_blocks import BasicBlock

PIXEL_METRICS = (*OPERATION_METRICS, Metric.OVERDRAW)
STAGE_INDICES = {stage: index for index, stage in enumerate(ShaderStage)}

MAXIMA = ir.Memory("cost#maxima", ir.MemoryKind.PROFILE, len(OPERATION_METRICS), is_writable=True)
"""The memory with an element for each of `STAGE_INDICES`, and a word for each of `OPERATION_METRICS`."""
PIXELS = ir.Memory("cost#pixels", ir.MemoryKind.PROFILE, len(PIXEL_METRICS), is_writable=True)
"""The memory with an element for each pixel of the render target, and a word for each of `PIXEL_METRICS`."""
PIXEL_LAYOUT = ir.Uniform("cost#layout", Type.UINT, columns=2)
"""The uniform with the index in `PIXELS` of the viewport's origin, and the length of a row."""


class CountedBlock(NamedTuple):
    """The data of the tracepoint of `block`. `owner` is the value that was passed to `add_counters`."""

    owner: Hashable
    stage: ShaderStage
    block: BasicBlock


def add_counters(shader: ir.ShaderModule, owner: Hashable) -> ir.ShaderModule:
    """Returns `shader` with counters. It is shaded for the same fragments, and has the same outputs."""
    counted = _CounterRewriter(shader.stage, owner).rewrite_shader(shader)
    if shader.stage is not ShaderStage.FRAGMENT or _has_side_effects(shader):
        return counted
    return ir.ShaderModule(shader.stage, counted.body, has_early_tests=True)  # tracepoints would delay the tests


def _has_side_effects(fragment: ir.ShaderModule) -> bool:
    writes_samples = any(slot.semantic in (ir.DEPTH, ir.COVERAGE) for slot in fragment.outputs)
    return writes_samples or ir.Discard in fragment.statement_types or fragment.writes_resources


class _CounterRewriter(ir.Rewriter):
    def __init__(self, stage: ShaderStage, owner: Hashable) -> None:
        super().__init__()
        self._stage, self._owner = stage, owner
        self._counters = {metric: ir.Variable(f"cost_{metric}", Type.UINT) for metric in OPERATION_METRICS}

    def rewrite_shader(self, shader: ir.ShaderModule) -> ir.ShaderModule:
        has_final_emit = not shader.output_stream and type(shader.body[-1]) is ir.Emit
        end = len(shader.body) - has_final_emit
        self.rewrite_block(shader.body[:end])
        self._store_counts()
        self.rewrite_block(shader.body[end:])
        return shader.replace_body(remove_dead_code(self.builder.block))

    def find_assigned_variables(self, region: ir.ControlRegion) -> Iterator[ir.Variable]:
        yield from super().find_assigned_variables(region)
        yield from self._counters.values()

    def rewrite_statement(self, old: ir.Statement) -> None:
        if type(old) is ir.Tracepoint:
            self._add_block(old.data)
            return
        if type(old) is ir.Discard:
            self.builder.build_if(self.get_replacement(old.condition), self._store_counts)
        super().rewrite_statement(old)

    def _add_block(self, block: BasicBlock) -> None:
        builder, counts = self.builder, Counter(filter(None, map(classify_statement, block.statements)))
        for metric, count in counts.items():
            counter = self._counters[metric]
            builder.store_variable(counter, builder.build_op(Op.ADD, builder.load_variable(counter), make_uint(count)))
        if block.is_entry or counts:
            builder.add_tracepoint(CountedBlock(self._owner, self._stage, block))

    def _store_counts(self) -> None:
        counts = [self.builder.load_variable(counter) for counter in self._counters.values()]
        self._apply_atomic(ir.Atomic(MAXIMA, ir.AtomicOp.MAX), make_uint(STAGE_INDICES[self._stage]), counts)
        if self._stage is ShaderStage.FRAGMENT:
            self._apply_atomic(ir.Atomic(PIXELS, ir.AtomicOp.ADD), self._build_pixel_index(), [*counts, make_uint(1)])

    def _apply_atomic(self, atomic: ir.Atomic, index: Value, words: list[Value]) -> None:
        for offset, word in enumerate(words):
            self.builder.build_atomic(atomic, index, make_uint(offset), word)

    def _build_pixel_index(self) -> Value:
        builder, op = self.builder, self.builder.build_op
        position = (builder.read_input(ir.Input(ir.Slot(ir.POSITION, axis)), Type.FLOAT) for axis in range(2))
        x, y = (builder.build_convert(value, Type.UINT) for value in position)
        origin, width = (builder.read_uniform(PIXEL_LAYOUT, ir.make_constant(Type.INT, index)) for index in range(2))
        return op(Op.ADD, op(Op.ADD, origin, x), op(Op.MUL, y, width))
