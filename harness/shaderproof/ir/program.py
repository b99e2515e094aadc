"""Shader modules with their interfaces, and the programs that they are linked into."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from shaderproof.diagnostics import Span
from shaderproof.ir.nodes import (
    COVERAGE,
    MEMORY_ACCESS_OPS,
    MEMORY_WRITE_OPS,
    POSITION,
    TARGETS,
    TEXTURE_ACCESS_OPS,
    Block,
    ControlRegion,
    DepthComparison,
    Emit,
    Input,
    LodMode,
    Memory,
    MemoryKind,
    Op,
    OutputStream,
    Slot,
    Statement,
    Store,
    TextureAccess,
    TextureBinding,
    TextureSize,
    Topology,
    Tracepoint,
    Type,
    Uniform,
    Value,
    Variable,
    get_memory,
    walk_statements,
)
from shaderproof.ir.printer import format_body
from shaderproof.ir.stages import STAGES, ShaderStage
from shaderproof.ir.tessellation import TessellatorState

_SUMMARY_ATTRIBUTES = (
    "digest",
    "statement_count",
    "statement_types",
    "has_loops",
    "inputs",
    "outputs",
    "uniform_layout",
    "bindings",
    "texture_accesses",
    "texture_accesses_in_loops",
    "memories",
    "workgroup_size",
    "has_early_tests",
)


class ShaderModule:
    """The IR of one shader stage. A module is immutable, so backends may cache by its identity.

    Its lists, such as `uniforms`, are in order of first use. For a cached shader, `body` is a function that
    deserializes the statements, and `summary` contains the attributes that a backend with cached code reads, so the
    body is rarely deserialized.
    """

    def __init__(
        self,
        stage: ShaderStage,
        body: Block | Callable[[], Block],
        output_stream: OutputStream | None = None,
        summary: Mapping[str, object] | None = None,
        workgroup_size: tuple[int, int, int] | None = None,
        tessellator: TessellatorState | None = None,
        has_early_tests: bool = False,
    ) -> None:
        self.stage, self._body, self.output_stream = stage, body, output_stream
        self.workgroup_size = workgroup_size  # of a compute shader
        self.tessellator = tessellator  # of a hull shader
        self.has_early_tests = has_early_tests  # depth and stencil are tested and written before a fragment is shaded
        vars(self).update(summary or ())

    def create_summary(self, names: Iterable[str] = _SUMMARY_ATTRIBUTES) -> dict[str, object]:
        """Returns the attributes `names`, as the `summary` of another module."""
        return {name: getattr(self, name) for name in names}

    @cached_property
    def body(self) -> Block:
        return self._body() if callable(self._body) else self._body

    @cached_property
    def statements(self) -> list[Statement]:
        """All statements of the shader, in preorder."""
        return list(walk_statements(self.body))

    @cached_property
    def digest(self) -> str:
        """A hash of the IR, which excludes source locations."""
        return hashlib.sha256(self.format_text().encode(errors="surrogatepass")).hexdigest()

    @cached_property
    def statement_count(self) -> int:
        return len(self.statements)

    @cached_property
    def statement_types(self) -> frozenset[type]:
        """The classes of the shader's statements."""
        return frozenset(map(type, self.statements))

    @cached_property
    def has_loops(self) -> bool:
        return bool(self.loops)

    @cached_property
    def loops(self) -> list[ControlRegion]:
        return [region for region in self.statements if type(region) is ControlRegion and region.is_loop]

    @cached_property
    def _values_with_data(self) -> list[Value]:
        return [value for value in self.statements if type(value) is Value and value.data is not None]

    @cached_property
    def inputs(self) -> dict[Input, Type]:
        return {value.data: value.type for value in self._values_with_data if value.op is Op.INPUT}

    @cached_property
    def attributes(self) -> list[str]:
        """The semantics that a vertex shader reads from the mesh."""
        semantics = dict.fromkeys(input_.slot.semantic for input_ in self.inputs)
        return [semantic for semantic in semantics if semantic not in STAGES[self.stage].system_inputs]

    @cached_property
    def outputs(self) -> dict[Slot, Type]:
        """The type of each output slot, which is the same in every `Emit`."""
        emits = (statement for statement in self.statements if type(statement) is Emit)
        return {slot: value.type for emit in emits for slot, value in emit.outputs.items()}

    @cached_property
    def uniform_layout(self) -> dict[Uniform | TextureSize, int]:
        """The offset of each uniform and queried texture size in the stage's unpadded block of 32-bit words."""
        offsets, end = {}, 0
        for member in dict.fromkeys(
            value.data for value in self._values_with_data if value.op in (Op.UNIFORM, Op.TEXTURE_SIZE)
        ):
            offsets[member] = end
            end += member.length
        return offsets

    @cached_property
    def uniforms(self) -> list[Uniform]:
        return [member for member in self.uniform_layout if type(member) is Uniform]

    @cached_property
    def texture_accesses(self) -> list[tuple[TextureAccess, bool]]:
        """The shader's distinct texture accesses, as `get_texture_access` returns them."""
        return list(
            dict.fromkeys(
                get_texture_access(value) for value in self._values_with_data if value.op in TEXTURE_ACCESS_OPS
            )
        )

    @cached_property
    def texture_accesses_in_loops(self) -> frozenset[tuple[TextureAccess, bool]]:
        statements = walk_statements([*self.loops] if self.texture_accesses else [])
        values = (value for value in statements if type(value) is Value and value.op in TEXTURE_ACCESS_OPS)
        return frozenset(map(get_texture_access, values))

    @cached_property
    def bindings(self) -> list[TextureBinding]:
        """The bindings that are read, followed by the bindings of textures whose size alone is queried."""
        accessed = [access.binding for access, _ in self.texture_accesses]
        names = {binding.texture for binding in accessed}
        queried = [member.binding for member in self.uniform_layout if type(member) is TextureSize]
        return list(dict.fromkeys(accessed + [binding for binding in queried if binding.texture not in names]))

    @cached_property
    def memories(self) -> dict[Memory, frozenset[Op]]:
        """The operations that the shader applies to each memory."""
        operations: dict[Memory, frozenset[Op]] = {}
        for value in self._values_with_data:
            if value.op in MEMORY_ACCESS_OPS or value.op is Op.MEMORY_SIZE:
                memory = get_memory(value)
                operations[memory] = operations.get(memory, frozenset()) | {value.op}
        return operations

    @cached_property
    def buffers(self) -> list[Memory]:
        """The `memories` that a draw or dispatch binds."""
        return [memory for memory in self.memories if memory.kind is not MemoryKind.SHARED]

    @cached_property
    def written_buffers(self) -> list[Memory]:
        return [memory for memory in self.buffers if not MEMORY_WRITE_OPS.isdisjoint(self.memories[memory])]

    @cached_property
    def writes_resources(self) -> bool:
        """Whether the shader writes a buffer or texture, so that the order and the number of its invocations matter."""
        return any(memory.kind is not MemoryKind.PROFILE for memory in self.written_buffers)

    @cached_property
    def comparison_bindings(self) -> frozenset[TextureBinding]:
        """The bindings that SAMPLE_COMPARE reads."""
        return frozenset(access.binding for access, _ in self.texture_accesses if type(access) is DepthComparison)

    @cached_property
    def tracepoints(self) -> list[Tracepoint]:
        return (
            [statement for statement in self.statements if type(statement) is Tracepoint]
            if Tracepoint in self.statement_types
            else []
        )

    @cached_property
    def variables(self) -> list[Variable]:
        """The variables that the shader loads. After dead code elimination, every store is to one of these."""
        return list(dict.fromkeys(value.data for value in self._values_with_data if value.op is Op.LOAD))

    @cached_property
    def arrays(self) -> dict[Variable, Span | None]:
        """The dynamically indexed variables, each with the span of its first dynamic access."""
        first_spans: dict[Variable, Span | None] = {}
        for statement in self.statements:
            if type(statement) is Store and statement.index.op is not Op.CONSTANT:
                first_spans.setdefault(statement.variable, statement.span)
            elif type(statement) is Value and statement.op is Op.LOAD and statement.args[0].op is not Op.CONSTANT:
                first_spans.setdefault(statement.data, statement.span)
        return first_spans

    def replace_body(self, body: Block) -> ShaderModule:
        """Returns a shader of the same stage and configuration with the statements `body`."""
        return ShaderModule(
            self.stage,
            body,
            self.output_stream,
            workgroup_size=self.workgroup_size,
            tessellator=self.tessellator,
            has_early_tests=self.has_early_tests,
        )

    def format_text(self) -> str:
        """Returns the IR as text. Shaders with equal text compute the same results."""
        header = f"{self.stage} {self.output_stream or self.workgroup_size or ''}".strip()
        header += " early tests" if self.has_early_tests else ""
        return "\n".join([header, *format_body(self.body, self.variables)])

    def find_first_use(self, source: Slot | TextureBinding | Memory) -> Span | None:
        """Returns the span of the first use of `source`, which is an input slot, a texture binding or a memory."""
        for value in self._values_with_data:
            if (value.op is Op.INPUT and value.data.slot == source) or (
                value.op in TEXTURE_ACCESS_OPS and value.data.binding == source
            ):
                return value.span
            if (value.op in MEMORY_ACCESS_OPS or value.op is Op.MEMORY_SIZE) and get_memory(value) == source:
                return value.span
        return None


def get_texture_access(value: Value) -> tuple[TextureAccess, bool]:
    """Returns the texture access of `value`, and whether the access has an LOD bias that may be nonzero."""
    last = value.args[-1]
    accepts_bias = value.op is Op.SAMPLE and value.data.lod_mode is LodMode.BIAS
    return value.data, accepts_bias and (last.op is not Op.CONSTANT or last.data != 0)


def get_varyings(consumer: ShaderModule) -> dict[Slot, Type]:
    """Returns the slots that the stage before `consumer` must write. For a fragment shader, the position is first."""
    slots = {Slot(POSITION, axis): Type.FLOAT for axis in range(4)} if consumer.stage is ShaderStage.FRAGMENT else {}
    system_inputs = STAGES[consumer.stage].system_inputs
    return slots | {
        input_.slot: type_ for input_, type_ in consumer.inputs.items() if input_.slot.semantic not in system_inputs
    }


def sort_by_stage(shaders: Iterable[ShaderModule]) -> dict[ShaderStage, ShaderModule]:
    """Returns `shaders` by stage, in pipeline order. Of several shaders for one stage, the last is used."""
    by_stage = {shader.stage: shader for shader in shaders}
    return {stage: by_stage[stage] for stage in STAGES if stage in by_stage}


class Program(Mapping[ShaderStage, ShaderModule]):
    """The linked shaders of a pipeline by stage, in pipeline order. It is immutable, and compares by identity.

    Each stage writes the slots that the next stage reads, with the same types. The last stage before the rasterizer
    also writes all of SV_POSITION0. The fragment shader writes all of `color_outputs`, and may write SV_DEPTH0
    and SV_COVERAGE0. A compute shader is the only shader of its program.
    """

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, *shaders: ShaderModule) -> None:
        self._by_stage = sort_by_stage(shaders)
        self.shaders = tuple(self._by_stage.values())

    def __getitem__(self, stage: ShaderStage) -> ShaderModule:
        return self._by_stage[stage]

    def __iter__(self) -> Iterator[ShaderStage]:
        return iter(self._by_stage)

    def __len__(self) -> int:
        return len(self._by_stage)

    @property
    def vertex(self) -> ShaderModule:
        return self._by_stage[ShaderStage.VERTEX]

    @property
    def fragment(self) -> ShaderModule:
        return self._by_stage[ShaderStage.FRAGMENT]

    @property
    def last_pre_rasterization_shader(self) -> ShaderModule:
        """The shader whose positions the rasterizer receives."""
        return self.shaders[-2]

    @property
    def color_outputs(self) -> list[str]:
        """The semantics that the fragment shader writes to the color attachments, consecutive from SV_TARGET0."""
        return [semantic for semantic in TARGETS if Slot(semantic) in self.fragment.outputs]

    @cached_property
    def depends_on_samples(self) -> bool:
        """Whether an input or output of the fragment shader depends on the samples of the attachments."""
        fragment = self.fragment
        return Slot(COVERAGE) in fragment.outputs or any(input_.depends_on_samples for input_ in fragment.inputs)

    @property
    def topology(self) -> Topology:
        """The kind of primitive that the rasterizer receives."""
        stream = self.last_pre_rasterization_shader.output_stream
        return stream.topology if stream else Topology.TRIANGLES

    def replace_shader(self, shader: ShaderModule) -> Program:
        """Returns a copy of the program in which `shader` replaces the shader of the same stage.

        The interface of `shader` must match the adjacent stages.
        """
        return Program(*self.shaders, shader)

    def map_shaders(self, transform: Callable[[ShaderModule], ShaderModule]) -> Program:
        """Returns the program that results from calling `transform`, which must preserve slots, on each shader."""
        return Program(*map(transform, self.shaders))
