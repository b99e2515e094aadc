"""The base class of IR passes. A pass rebuilds a shader with a new `Builder`."""

from __future__ import annotations

from collections.abc import Iterator

from shaderproof.ir.builder import Builder
from shaderproof.ir.folding import ARITHMETIC_OPS
from shaderproof.ir.nodes import (
    TEXEL_OPS,
    Block,
    ControlRegion,
    Discard,
    Emit,
    EndPrimitive,
    Exit,
    If,
    Op,
    OutputStream,
    Slot,
    Statement,
    Store,
    Tracepoint,
    Value,
    Variable,
    walk_statements,
)
from shaderproof.ir.passes.dead_code import remove_dead_code
from shaderproof.ir.program import ShaderModule
from shaderproof.ir.stages import ShaderStage
from shaderproof.ir.tessellation import TessellatorState


class Rewriter:
    """A base class for passes, which copies a shader by default.

    A pass overrides `rewrite_*` methods, and builds replacements with `self.builder`.
    """

    def __init__(self, builder: Builder | None = None) -> None:
        self.builder = builder or Builder()
        self._values: dict[Value, Value] = {}
        self._texels: dict[Value, tuple[Value, ...]] = {}
        self._regions: dict[ControlRegion, ControlRegion] = {}

    def rewrite_shader(self, shader: ShaderModule) -> ShaderModule:
        self.rewrite_block(shader.body)
        return shader.replace_body(remove_dead_code(self.builder.block))

    def get_replacement(self, old: Value) -> Value:
        """Returns the replacement for the value `old`, which was rewritten earlier."""
        return self._values.get(old, old)

    def rewrite_value(self, old: Value, args: list[Value]) -> Value:
        """Returns the replacement for the value `old`, which is not a texel, from the rewritten `args`."""
        if old.op in ARITHMETIC_OPS:
            return self.builder.build_op(old.op, *args)
        match old.op:
            case Op.INPUT:
                return self.builder.read_input(old.data, old.type)
            case Op.UNIFORM:
                return self.builder.read_uniform(old.data, *args)
            case Op.LOAD:
                return self.builder.load_variable(old.data, *args)
            case Op.CHANNEL:
                return self._texels[old.args[0]][int(old.data)]
            case Op.SAMPLE_COMPARE:
                return self.builder.sample_compare(old.data, args)
            case Op.TEXTURE_SIZE:
                return self.builder.query_size(old.data.binding, args[0].data)
            case Op.MEMORY_SIZE:
                return self.builder.query_memory_size(old.data)
            case Op.MEMORY_LOAD:
                return self.builder.load_memory(old.data, *args)
            case Op.MEMORY_STORE:
                return self.builder.store_memory(old.data, *args)
            case Op.ATOMIC:
                return self.builder.build_atomic(old.data, *args)
            case Op.BARRIER:
                return self.builder.build_barrier(old.data)
            case Op.SELECT:
                return self.builder.build_select(*args)
            case Op.CONVERT:
                return self.builder.build_convert(args[0], old.type)
            case Op.BITCAST:
                return self.builder.build_bitcast(args[0], old.type)
            case Op.ANNOTATE:
                return self.builder.annotate_value(old.data, *args)
        assert old.op is Op.QUAD_DIVERGENT
        return self.builder.test_quad_divergence()

    def rewrite_sample(self, old: Value, args: list[Value]) -> tuple[Value, ...]:
        """Returns the replacements for the four channels of the SAMPLE `old`, from the rewritten `args`."""
        return self.builder.sample_texture(old.data, args)

    def rewrite_fetch(self, old: Value, args: list[Value]) -> tuple[Value, ...]:
        """Returns the replacements for the four channels of the FETCH `old`, from the rewritten `args`."""
        return self.builder.fetch_texel(old.data.binding, args)

    def rewrite_outputs(self, outputs: dict[Slot, Value]) -> dict[Slot, Value]:
        """Returns the replacements for the `outputs` of an `Emit`, whose values are already rewritten."""
        return outputs

    def find_assigned_variables(self, region: ControlRegion) -> Iterator[Variable]:
        """Yields the variables that the replacement for the loop `region` stores to."""
        return (inner.variable for inner in walk_statements(region.body) if type(inner) is Store)

    def rewrite_block(self, block: Block) -> None:
        for statement in block:
            if not self.builder.reachable:
                return
            self.builder.span = statement.span
            self.rewrite_statement(statement)

    def rewrite_statement(self, old: Statement) -> None:
        if type(old) is Value:
            args = list(map(self.get_replacement, old.args))
            if old.op in TEXEL_OPS:
                self._texels[old] = (self.rewrite_sample if old.op is Op.SAMPLE else self.rewrite_fetch)(old, args)
            else:
                self._values[old] = self.rewrite_value(old, args)
            return
        builder = self.builder
        match old:
            case Store():
                builder.store_variable(old.variable, self.get_replacement(old.value), self.get_replacement(old.index))
            case If():
                builder.build_if(
                    self.get_replacement(old.condition),
                    lambda: self.rewrite_block(old.then),
                    lambda: self.rewrite_block(old.otherwise),
                )
            case ControlRegion():
                with (
                    builder.enter_loop(self.find_assigned_variables(old))
                    if old.is_loop
                    else builder.enter_region() as self._regions[old]
                ):
                    self.rewrite_block(old.body)
            case Exit():
                builder.exit_region(self._regions[old.region])
            case Discard():
                builder.build_discard(self.get_replacement(old.condition))
            case Emit():
                builder.emit_outputs(
                    self.rewrite_outputs({slot: self.get_replacement(value) for slot, value in old.outputs.items()})
                )
            case EndPrimitive():
                builder.end_primitive()
            case Tracepoint():
                builder.add_tracepoint(
                    old.data, self.get_replacement(old.condition), [self.get_replacement(value) for value in old.values]
                )


class _LoopPropagator(Rewriter):
    """The default rewriter, with a shortcut past the overridable methods for arithmetic, which is most statements."""

    def rewrite_block(self, block: Block) -> None:
        builder, values = self.builder, self._values
        for old in block:
            if not builder.reachable:
                return
            builder.span = old.span
            if type(old) is Value and old.op in ARITHMETIC_OPS:
                first, last = old.args[0], old.args[-1]
                if len(old.args) == 1:
                    values[old] = builder.build_op(old.op, values.get(first, first))
                else:
                    values[old] = builder.build_op(old.op, values.get(first, first), values.get(last, last))
            else:
                self.rewrite_statement(old)


def finish_shader(
    builder: Builder,
    stage: ShaderStage,
    output_stream: OutputStream | None = None,
    *,
    workgroup_size: tuple[int, int, int] | None = None,
    tessellator: TessellatorState | None = None,
    has_early_tests: bool = False,
) -> ShaderModule:
    """Returns the shader in `builder`, without dead code and with known values propagated into loops."""
    shader = ShaderModule(
        stage,
        remove_dead_code(builder.prologue + builder.block),
        output_stream,
        workgroup_size=workgroup_size,
        tessellator=tessellator,
        has_early_tests=has_early_tests,
    )
    return _LoopPropagator().rewrite_shader(shader) if shader.loops else shader
