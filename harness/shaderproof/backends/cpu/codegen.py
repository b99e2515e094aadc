"""Generates SIMD code that runs a shader's body on 16 lanes.

Inactive lanes still compute, but the execution mask blocks their stores. An exit deactivates its lanes until their
region ends. Each stage has a subclass that loads the inputs and stores the outputs.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from shaderproof import ir
from shaderproof.backends.cpu.divergence import analyze_divergence
from shaderproof.backends.cpu.loop_invariants import find_loop_invariants
from shaderproof.backends.cpu.memory import ElementAccess, MemoryView
from shaderproof.backends.cpu.operations import (
    OPERATIONS,
    TRANSCENDENTAL,
    TYPES,
    bitcast_from_word,
    bitcast_to_word,
    canonicalize_nan,
    convert_value,
    reduce_quad_or,
)
from shaderproof.backends.cpu.records import FLOATS, LANES
from shaderproof.backends.cpu.trace_log import TraceLogWriter
from shaderproof.backends.cpu.variables import MemoryStorage, RegisterStorage
from shaderproof.ir import Op
from shaderproof.jit import (
    BOOL,
    F32,
    I32,
    U32,
    Label,
    LocalVariable,
    Record,
    Value,
    allocate_local,
    call_outlined_function,
    trace_block,
    trace_if,
    trace_loop,
    vector_math,
)

_MAX_INLINED_CALLS = 16  # transcendental functions outside loops; more would cost more to compile than to call
_MAX_BRANCHLESS_STATEMENTS = 12  # statements that cost less to run than to jump over
_HELPER_LANE_BUDGET = 4096  # iterations after which a loop exits if only helper lanes are active
_MAX_TEXTURE_OPERANDS = 10
_EXPENSIVE_OPS = ir.TEXTURE_ACCESS_OPS | ir.MEMORY_ACCESS_OPS | set(TRANSCENDENTAL)
_STRAIGHT_LINE = (ir.Value, ir.Store, ir.Tracepoint)  # statements that neither branch nor change the active lanes


class CodeGenerator:
    def __init__(self, shader: ir.ShaderModule, resources: Record) -> None:
        self.shader = shader
        self.end = Label()
        self._resources = resources
        self._uniforms = resources.uniforms.cast_to(F32)
        self._divergence = analyze_divergence(shader)
        self._image_indices = {access: index for index, access in enumerate(shader.texture_accesses)}
        self._loop_ids = {region: index for index, region in enumerate(shader.loops, 1)}
        self._log_writer = TraceLogWriter(shader, resources.log[0]) if shader.tracepoints else None
        self._texture_operands = allocate_local(FLOATS, _MAX_TEXTURE_OPERANDS)
        self._texture_channels = allocate_local(FLOATS, 4)
        self._values: dict[ir.Value, Value] = {}
        self._hoisted_values: set[ir.Value] = set()
        self._variables: dict[ir.Variable, RegisterStorage | MemoryStorage] = {}
        self._texels: dict[ir.Value, list[Value]] = {}
        self._channel_masks = _find_channel_masks(shader)
        self._region_ends: dict[ir.ControlRegion, Label] = {}
        self._exited_lanes: dict[ir.ControlRegion, LocalVariable] = {}
        self._reconvergence_point = self.end  # the end of the innermost divergent construct
        self._loop_depth = self._inlined_call_count = 0
        self.memory_views = {
            memory: MemoryView(resources.buffers[index].words, resources.buffers[index].length, memory.stride)
            for index, memory in enumerate(shader.buffers)
        }
        self._element_accesses: dict[tuple[ir.Memory, ir.Value], ElementAccess] = {}  # since the last control flow

    def load_input(self, input_: ir.Input, type_: ir.Type) -> Value:
        raise NotImplementedError

    def store_outputs(self, outputs: dict[ir.Slot, Value]) -> None:
        raise NotImplementedError

    def emit_side_effect(self, statement: ir.Discard | ir.EndPrimitive) -> None:
        raise NotImplementedError

    def get_non_helper_lanes(self) -> Value:
        """Returns the active lanes that are not helper invocations."""
        return self.mask.value

    def emit_shader(self, active_lanes: Value, statements: ir.Block | None = None) -> None:
        """Emits the shader's body for `active_lanes`, or only `statements` of it."""
        self.mask = LocalVariable(active_lanes)
        if self._loop_ids:
            self.end.emit_jump(self._resources.infinite_loop[0] != 0)
            self._budget = LocalVariable(I32(ir.LOOP_BUDGET))
        self._variables = {
            variable: self.allocate_variable(variable, LANES if variable in self._divergence.varying else 1)
            for variable in self.shader.variables
        }
        self._emit_block(statements or self.shader.body)
        self.end.begin_block()

    def hoist_invariants(self, body: ir.Block) -> None:
        """Emits the invariant values of a loop's `body`. Call this method before the loop."""
        invariants = find_loop_invariants(body, self._variables)
        self._emit_block(invariants)
        self._hoisted_values.update(invariants)

    def get_value(self, value: ir.Value) -> Value:
        return TYPES[value.type](value.data) if value.op is Op.CONSTANT else self._values[value]

    def _has_external_bits(self, value: ir.Value) -> bool:
        """Returns whether `value` is a uniform or an uninterpolated input, whose bits no arithmetic has changed."""
        if value.op is Op.INPUT and self.shader.stage is ir.ShaderStage.FRAGMENT:
            return value.data.interpolation is ir.Interpolation.FLAT
        return value.op in (Op.UNIFORM, Op.INPUT)

    def allocate_variable(self, variable: ir.Variable, lane_count: int) -> RegisterStorage | MemoryStorage:
        return (MemoryStorage if variable in self.shader.arrays else RegisterStorage)(variable, lane_count)

    def _emit_block(self, statements: Iterable[ir.Statement]) -> None:
        log_writer = self._log_writer
        for statement in statements:
            if log_writer and (log_writer.is_full or type(statement) not in _STRAIGHT_LINE):
                self._flush_tracepoints()
            if type(statement) not in _STRAIGHT_LINE:
                self._element_accesses.clear()
            match statement:
                case ir.Value(op=Op.SAMPLE | Op.FETCH):
                    self._texels[statement] = self._access_texture(statement, 4)
                case ir.Value() if statement in self._hoisted_values:
                    pass
                case ir.Value():
                    self._values[statement] = self._emit_value(statement)
                case ir.Store():
                    mask = self.mask.value if statement in self._divergence.masked else None
                    self._variables[statement.variable].store_element(
                        self.get_value(statement.index), self.get_value(statement.value), mask
                    )
                case ir.If():
                    self._emit_if(statement)
                case ir.ControlRegion():
                    self._emit_region(statement)
                case ir.Exit():
                    self._emit_exit(statement.region)
                case ir.Emit():
                    self.store_outputs({slot: self.get_value(value) for slot, value in statement.outputs.items()})
                case ir.Tracepoint():
                    assert log_writer
                    log_writer.add_tracepoint(statement, self.get_value)
                case _:
                    self.emit_side_effect(statement)
        self._element_accesses.clear()
        self._flush_tracepoints()

    def _flush_tracepoints(self) -> None:
        if self._log_writer and not self._log_writer.is_empty:
            self._log_writer.flush_batch(self.get_non_helper_lanes())

    def _emit_value(self, value: ir.Value) -> Value:
        op = value.op
        if op is Op.CHANNEL:
            return self._texels[value.args[0]][int(value.data)]
        if op is Op.SAMPLE_COMPARE:
            return self._access_texture(value, 1)[0]
        args = [self.get_value(arg) for arg in value.args]
        if operation := OPERATIONS.get(op):
            return operation(*args)
        match op:
            case Op.INPUT:
                return self.load_input(value.data, value.type).broadcast_to(LANES)
            case Op.UNIFORM | Op.TEXTURE_SIZE:
                index = (
                    vector_math.clamp(args[0], 0, value.data.length - 1) if args[0].number is None else args[0].number
                )
                return bitcast_from_word(self._uniforms[index + self.shader.uniform_layout[value.data]], value.type)
            case Op.LOAD:
                return self._variables[value.data].load_element(args[0])
            case Op.MEMORY_SIZE:
                return self.memory_views[value.data].length
            case Op.MEMORY_LOAD | Op.MEMORY_STORE | Op.ATOMIC:
                return self._access_memory(value, *args)
            case Op.BARRIER:  # a thread's accesses are in order, and `barriers` implements waiting
                return BOOL(False)
            case Op.QUAD_DIVERGENT:
                return reduce_quad_or(~self.mask.value)
            case Op.CONVERT:
                return convert_value(args[0], value.type)
            case Op.BITCAST:
                is_computed_float = args[0].type.kind == "f" and not self._has_external_bits(value.args[0])
                return (canonicalize_nan(args[0]) if is_computed_float else args[0]).view(TYPES[value.type])
        self._inlined_call_count += 1
        if self._inlined_call_count > _MAX_INLINED_CALLS * (4 if self._loop_depth else 1):
            return call_outlined_function(TRANSCENDENTAL[op], args[0])
        return TRANSCENDENTAL[op](args[0])

    def _access_memory(self, value: ir.Value, index: Value, offset: Value, *operands: Value) -> Value:
        key = ir.get_memory(value), value.args[0]
        if key not in self._element_accesses:
            self._element_accesses[key] = ElementAccess(self.memory_views[key[0]], index, self.get_non_helper_lanes())
        access = self._element_accesses[key]
        if value.op is Op.MEMORY_LOAD:
            return access.load_word(offset)
        if value.op is Op.ATOMIC:
            return access.apply_atomic(value.data.op, offset, operands)
        access.store_word(offset, *operands)
        return BOOL(False)

    def _access_texture(self, access: ir.Value, result_count: int) -> list[Value]:
        for index, arg in enumerate(access.args):
            self._texture_operands[index] = (
                self.get_value(arg) if arg.type is ir.Type.FLOAT else bitcast_to_word(self.get_value(arg))
            )
        image = self._resources.images[self._image_indices[ir.get_texture_access(access)]]
        image.routine.call_routine(
            image, self._texture_operands, U32(self._channel_masks[access]), self._texture_channels
        )
        return [self._texture_channels[index] for index in range(result_count)]

    def _emit_if(self, statement: ir.If) -> None:
        condition = self.get_value(statement.condition)
        if statement not in self._divergence.divergent:
            with trace_block() as end:
                with trace_if(condition):
                    self._emit_block(statement.then)
                    end.emit_jump()
                self._emit_block(statement.otherwise)
            return
        entry_mask = self.mask.value
        exit_masks = [
            self._emit_masked_branch(statement.then, entry_mask & condition),
            self._emit_masked_branch(statement.otherwise, entry_mask & ~condition),
        ]
        if _has_escaping_exit(statement):
            self.mask.value = remaining = exit_masks[0] | exit_masks[1]
            self._reconvergence_point.emit_jump(~remaining.any())
        else:
            self.mask.value = entry_mask

    def _emit_masked_branch(self, statements: ir.Block, lanes: Value) -> Value:
        """Emits `statements` for `lanes`, and returns the lanes that are still active afterward."""
        if not statements:
            return lanes
        self.mask.value = lanes
        with self._enter_divergent_construct() as end:
            if len(statements) > _MAX_BRANCHLESS_STATEMENTS or not all(map(_is_cheap, statements)):
                end.emit_jump(~lanes.any())
            self._emit_block(statements)
        return self.mask.value

    def _emit_region(self, region: ir.ControlRegion) -> None:
        if region not in self._divergence.divergent:
            with trace_block() as self._region_ends[region]:
                self._emit_region_body(region)
            return
        if _has_escaping_exit(region):  # otherwise every lane that enters the region also reaches its end
            self._exited_lanes[region] = LocalVariable(BOOL.with_lanes(LANES)(False))
        entry_mask = self.mask.value
        with self._enter_divergent_construct():
            self._emit_region_body(region)
        if exited := self._exited_lanes.get(region):
            self.mask.value = remaining = self.mask.value | exited.value
            self._reconvergence_point.emit_jump(~remaining.any())
        else:
            self.mask.value = entry_mask

    def _emit_region_body(self, region: ir.ControlRegion) -> None:
        if not region.is_loop:
            self._emit_block(region.body)
            return
        self.hoist_invariants(region.body)
        self._loop_depth += 1
        with trace_loop():
            self._emit_block(region.body)
            self._budget.value = remaining_budget = self._budget.value - 1
            with trace_if(remaining_budget < ir.LOOP_BUDGET - _HELPER_LANE_BUDGET):
                with trace_if(~self.get_non_helper_lanes().any()):
                    self._emit_exit(region)
                with trace_if(remaining_budget < 0):
                    self._resources.infinite_loop[0] = self._loop_ids[region]
                    self.end.emit_jump()
        self._loop_depth -= 1

    def _emit_exit(self, region: ir.ControlRegion) -> None:
        if region in self._divergence.divergent:
            if exited := self._exited_lanes.get(region):
                exited.value |= self.mask.value
            self.mask.value = False
            self._reconvergence_point.emit_jump()
        else:
            self._region_ends[region].emit_jump()

    @contextmanager
    def _enter_divergent_construct(self) -> Iterator[Label]:
        outer = self._reconvergence_point
        with trace_block() as self._reconvergence_point:
            yield self._reconvergence_point
        self._reconvergence_point = outer


def _find_channel_masks(shader: ir.ShaderModule) -> dict[ir.Value, int]:
    """Returns, for each texture access of `shader`, a bit for each channel that is read."""
    masks = defaultdict[ir.Value, int](int)
    for statement in shader.statements:
        if type(statement) is ir.Value and statement.op is Op.CHANNEL:
            masks[statement.args[0]] |= 1 << int(statement.data)
    return masks


def _is_cheap(statement: ir.Statement) -> bool:
    if type(statement) is ir.Value:
        return statement.op not in _EXPENSIVE_OPS
    return isinstance(statement, ir.Store | ir.Exit)


def _has_escaping_exit(construct: ir.If | ir.ControlRegion) -> bool:
    """Returns whether `construct` contains an exit from an enclosing region."""
    inside = list(ir.walk_statements([construct]))
    return not {statement.region for statement in inside if type(statement) is ir.Exit} <= set(inside)
