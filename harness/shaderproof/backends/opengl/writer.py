"""Writes a program as GLSL 330, with one variable for each value.

Every float is `precise` if the driver supports that qualifier, so that arithmetic is neither fused nor reordered.

GLSL can only break from the innermost loop. A region is a single-iteration loop, and an exit from an outer region sets
a flag that is tested after each inner loop.

`discard` would make the neighbors' derivatives undefined, so it sets a flag that is tested at the end.

A stage's uniforms are one block of words, in the layout of `pack_uniform_block`.
"""

from __future__ import annotations

from collections.abc import Iterator

from shaderproof.backends.opengl import interfaces, operations, uniform_texture
from shaderproof.backends.opengl.interfaces import BUILT_IN_INPUTS, Varyings
from shaderproof.backends.opengl.memory_access import MemoryWriter, requires_storage
from shaderproof.backends.opengl.operations import format_literal
from shaderproof.ir import (
    COVERAGE,
    DEPTH,
    MEMORY_ACCESS_OPS,
    MEMORY_WRITE_OPS,
    POSITION,
    PRIMITIVE_ID,
    TEXEL_OPS,
    Block,
    ControlRegion,
    Discard,
    Emit,
    EndPrimitive,
    Exit,
    If,
    Input,
    Op,
    Program,
    ShaderModule,
    ShaderStage,
    Slot,
    Store,
    TextureDimension,
    Topology,
    Type,
    Value,
    Variable,
)
from shaderproof.ir.folding import narrow_to_type

_PREAMBLE = """\
#version 330 core
#ifdef GL_ARB_gpu_shader5
#extension GL_ARB_gpu_shader5 : enable
#else
#define precise
#endif"""
_STORAGE_PREAMBLE = "#version 430 core"
_DERIVATIVES = """\
#ifdef GL_ARB_derivative_control
#extension GL_ARB_derivative_control : enable
#define ddx dFdxFine
#define ddy dFdyFine
#else
#define ddx dFdx
#define ddy dFdy
#endif"""
_CUBE_MAP_ARRAYS = "#extension GL_ARB_texture_cube_map_array : require"
_SAMPLE_SHADING = "#extension GL_ARB_sample_shading : require"
_MEMORY_OPS = MEMORY_ACCESS_OPS | {Op.MEMORY_SIZE, Op.BARRIER}
_STRIPS = {Topology.POINTS: "points", Topology.LINES: "line_strip", Topology.TRIANGLES: "triangle_strip"}


def write_glsl(program: Program, *, has_uniform_texture: bool = False) -> dict[ShaderStage, str]:
    """Returns the GLSL source of each stage of `program`. `has_uniform_texture` applies to the fragment stage."""
    consumers = [*program.shaders[1:], None]
    return {
        shader.stage: _Writer(program, shader, consumer, has_uniform_texture).write_shader()
        for shader, consumer in zip(program.shaders, consumers, strict=True)
    }


def get_block_name(stage: ShaderStage) -> str:
    return f"{stage}_uniforms"


def count_block_vectors(shader: ShaderModule) -> int:
    """Returns the length of the uniform block of `shader`, in `uvec4` elements."""
    return -(-sum(uniform.length for uniform in shader.uniform_layout) // 4)


class _Writer:
    def __init__(
        self, program: Program, shader: ShaderModule, consumer: ShaderModule | None, has_uniform_texture: bool
    ) -> None:
        self._has_uniform_texture = has_uniform_texture and shader.stage is ShaderStage.FRAGMENT
        self._shader = shader
        self._consumer = consumer
        self._colors = program.color_outputs if shader.stage is ShaderStage.FRAGMENT else []
        self._memory_writer = MemoryWriter(program)
        self._preamble = _STORAGE_PREAMBLE if requires_storage(program) else _PREAMBLE
        self._samplers = interfaces.get_sampler_names(program)
        self._attributes = interfaces.get_attribute_names(shader) if shader.stage is ShaderStage.VERTEX else {}
        self._input_varyings = None if shader.stage is ShaderStage.VERTEX else Varyings(shader)
        self._output_varyings = Varyings(consumer) if consumer else None
        self._variables = {variable: f"v{index}" for index, variable in enumerate(shader.variables)}
        self._arrays = shader.arrays
        self._locals: dict[str, str] = {}  # declarations at the top of main, by name
        self._names: dict[Value | ControlRegion, str] = {}
        # The enclosing regions, each with the outer regions that it exits.
        self._regions: list[tuple[ControlRegion, dict[ControlRegion, None]]] = []
        self._lines: list[str] = []
        self._indent = "    "

    def write_shader(self) -> str:
        self._write_block(self._shader.body)
        body = "\n".join([*(f"    {line}" for line in self._locals.values()), *self._lines])
        parts = [self._preamble, _DERIVATIVES] if "ddx(" in body or "ddy(" in body else [self._preamble]
        if any(binding.dimension is TextureDimension.CUBE_ARRAY for binding in self._shader.bindings):
            parts.append(_CUBE_MAP_ARRAYS)
        if "gl_SampleMask" in body or "gl_NumSamples" in body:
            parts.append(_SAMPLE_SHADING)
        parts += self._generate_declarations()
        parts += [definition for call, definition in operations.DEFINITIONS.items() if call in body]
        return "\n".join([*parts, "void main() {", body, "}", ""])

    def _generate_declarations(self) -> Iterator[str]:
        shader = self._shader
        if shader.workgroup_size:
            yield "layout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;".format(*shader.workgroup_size)
        if shader.has_early_tests:
            yield "layout(early_fragment_tests) in;"
        yield from map(self._memory_writer.format_declaration, shader.memories)
        if geometry := shader.output_stream:
            yield "layout(triangles) in;"
            yield f"layout({_STRIPS[geometry.topology]}, max_vertices = {max(geometry.max_vertices, 1)}) out;"
        yield from (f"in vec4 {name};" for name in self._attributes.values())
        if self._input_varyings:
            yield from self._input_varyings.format_declarations("in")
        if self._output_varyings:
            yield from self._output_varyings.format_declarations("out")
        else:
            yield from (f"layout(location = {index}) out vec4 color{index};" for index in range(len(self._colors)))
        if self._consumer and self._consumer.stage is ShaderStage.FRAGMENT:
            yield "invariant gl_Position;"  # so that later passes produce identical depth
        if vectors := count_block_vectors(shader):
            yield f"layout(std140) uniform {get_block_name(shader.stage)} {{ uvec4 {shader.stage}_words[{vectors}]; }};"
        if self._has_uniform_texture:
            yield f"uniform usamplerBuffer {uniform_texture.SAMPLER_NAME};"
        for binding in shader.bindings:
            yield f"uniform {operations.SAMPLERS[binding.dimension]} {self._samplers[binding]};"
        for variable, name in self._variables.items():
            if variable.table is not None:
                items = ", ".join(
                    format_literal(variable.type, narrow_to_type(variable.type, item)) for item in variable.table
                )
                yield f"const {variable.type} {name}[{variable.length}] = {variable.type}[]({items});"

    # Statements

    def _write_lines(self, *lines: str) -> None:
        self._lines += (self._indent + line for line in lines)

    def _write_nested_block(self, opening: str, block: Block) -> None:
        self._write_lines(opening)
        self._indent += "    "
        self._write_block(block)
        self._indent = self._indent[4:]

    def _write_block(self, block: Block) -> None:
        for statement in block:
            match statement:
                case Value():
                    self._write_value(statement)
                case Store():
                    lvalue = self._format_lvalue(statement.variable, statement.index)
                    self._write_lines(f"{lvalue} = {self._format_operand(statement.value)};")
                case If():
                    self._write_nested_block(f"if ({self._format_operand(statement.condition)}) {{", statement.then)
                    if statement.otherwise:
                        self._write_nested_block("} else {", statement.otherwise)
                    self._write_lines("}")
                case ControlRegion():
                    self._write_region(statement)
                case Exit():
                    self._write_exit(statement.region)
                case Discard():
                    flag = self._declare_local("discarded", Type.BOOL)
                    self._write_lines(f"{flag} = {flag} || {self._format_operand(statement.condition)};")
                case Emit():
                    self._write_outputs(statement)
                case EndPrimitive():
                    self._write_lines("EndPrimitive();")

    def _write_region(self, region: ControlRegion) -> None:
        flag = self._names[region] = f"left{len(self._names)}"
        self._regions.append((region, {}))
        start = len(self._lines)
        self._write_nested_block("while (true) {" if region.is_loop else "do {", region.body)
        self._write_lines("}" if region.is_loop else "} while (false);")
        _, outer = self._regions.pop()
        if self._locals.pop(flag, None):  # declared here, so that it is false in each iteration of an enclosing loop
            self._lines.insert(start, f"{self._indent}bool {flag} = false;")
        if outer:
            self._write_lines(f"if ({' || '.join(self._names[target] for target in outer)}) break;")
            self._record_outer_exits(*outer)

    def _write_exit(self, region: ControlRegion) -> None:
        if region is not self._regions[-1][0]:
            self._write_lines(f"{self._declare_local(self._names[region], Type.BOOL)} = true;")
            self._record_outer_exits(region)
        self._write_lines("break;")

    def _record_outer_exits(self, *targets: ControlRegion) -> None:
        """Records that the innermost region contains exits from the enclosing regions `targets`."""
        innermost, outer = self._regions[-1]
        outer |= {target: None for target in targets if target is not innermost}

    def _write_outputs(self, emit: Emit) -> None:
        outputs = {slot: (self._format_operand(value), value.type) for slot, value in emit.outputs.items()}

        def format_vector(semantic: str) -> str:
            return f"vec4({', '.join(outputs[Slot(semantic, component)][0] for component in range(4))})"

        if not self._output_varyings or not self._consumer:
            if "discarded" in self._locals:
                self._write_lines("if (discarded) discard;")
            if Slot(COVERAGE) in outputs:
                self._write_lines(f"gl_SampleMask[0] = int({outputs[Slot(COVERAGE)][0]});")
            if Slot(DEPTH) in outputs:
                self._write_lines(f"gl_FragDepth = min(max({outputs[Slot(DEPTH)][0]}, 0.0), 1.0);")
            self._write_lines(
                *(f"color{index} = {format_vector(semantic)};" for index, semantic in enumerate(self._colors))
            )
            return
        self._write_lines(*self._output_varyings.format_assignments(outputs))
        if self._consumer.stage is ShaderStage.FRAGMENT:
            self._write_lines(f"gl_Position = {format_vector(POSITION)};")
        if geometry := self._shader.output_stream:
            if any(input_.slot == Slot(PRIMITIVE_ID) for input_ in self._consumer.inputs):
                self._write_lines("gl_PrimitiveID = gl_PrimitiveIDIn;")
            self._write_lines(
                f"if ({self._declare_local('emitted', Type.INT)}++ < {geometry.max_vertices}) EmitVertex();"
            )

    # Values

    def _format_operand(self, value: Value) -> str:
        return format_literal(value.type, value.data) if value.op is Op.CONSTANT else self._names[value]

    def _write_value(self, value: Value) -> None:
        if value.op is Op.CHANNEL:
            self._names[value] = f"{self._names[value.args[0]]}.{'rgba'[value.data]}"
            return
        name = self._names[value] = f"t{len(self._names)}"
        if value.op in _MEMORY_OPS:
            args = [self._format_operand(arg) for arg in value.args]
            if value.op in MEMORY_WRITE_OPS and Discard in self._shader.statement_types:  # it continues as a helper
                args[0] = f"({self._declare_local('discarded', Type.BOOL)} ? 0xFFFFFFFFu : {args[0]})"
            self._write_lines(self._memory_writer.format_statement(value, name, args))
            return
        type_name = "vec4" if value.op in TEXEL_OPS else value.type
        precise = "precise " if Type.FLOAT in (value.type, value.args and value.args[0].type) else ""
        self._write_lines(f"{precise}{type_name} {name} = {self._format_expression(value)};")

    def _format_expression(self, value: Value) -> str:
        args = [self._format_operand(arg) for arg in value.args]
        match value.op:
            case Op.INPUT:
                return self._format_input(value.data, value.type)
            case Op.UNIFORM | Op.TEXTURE_SIZE:  # OpenGL 3.3 cannot query the level count
                return operations.format_bitcast(self._format_uniform_word(value), Type.UINT, value.type)
            case Op.LOAD:
                return self._format_lvalue(value.data, value.args[0])
            case Op.SAMPLE:
                return operations.format_sample(self._samplers[value.data.binding], value.data, args)
            case Op.FETCH:
                return operations.format_fetch(self._samplers[value.data.binding], args)
            case Op.SELECT:
                return "{} ? {} : {}".format(*args)
            case Op.CONVERT:
                return operations.format_conversion(args[0], value.args[0].type, value.type)
            case Op.BITCAST:
                return operations.format_bitcast(args[0], value.args[0].type, value.type)
            case Op.DIV if value.type is Type.FLOAT and value.args[1].op is Op.CONSTANT and value.args[1].data == 0:
                return operations.format_division_by_zero(args[0], value.args[1].data)
        return operations.OPERATIONS[value.args[0].type][value.op].format(*args)

    def _format_input(self, input_: Input, type_: Type) -> str:
        if built_in := BUILT_IN_INPUTS[self._shader.stage].get(input_.slot):
            return f"{type_}({built_in})"
        if self._input_varyings:
            return self._input_varyings.format_read(input_, type_)
        return f"{self._attributes[input_.slot.semantic]}.{'xyzw'[input_.slot.component]}"

    def _format_uniform_word(self, value: Value) -> str:
        words, offset, (index,) = f"{self._shader.stage}_words", self._shader.uniform_layout[value.data], value.args
        if index.op is Op.CONSTANT:
            vector, component = divmod(offset + index.data, 4)
            source = self._declare_uniform_texel(vector) if self._has_uniform_texture else f"{words}[{vector}]"
            return f"{source}.{'xyzw'[component]}"
        position = f"{self._names[value]}_at"
        self._write_lines(f"int {position} = {offset} + {self._format_index(index, value.data.length)};")
        return f"{words}[{position} >> 2][{position} & 3]"

    def _declare_uniform_texel(self, index: int) -> str:
        """Returns a variable with the texel at `index` of the uniform texture, which is fetched outside all loops."""
        name = f"texel{index}"
        self._locals[name] = f"uvec4 {name} = texelFetch({uniform_texture.SAMPLER_NAME}, {index});"
        return name

    def _format_index(self, index: Value, length: int) -> str:
        return (
            self._format_operand(index)
            if index.op is Op.CONSTANT
            else f"clamp({self._format_operand(index)}, 0, {length - 1})"
        )

    def _format_lvalue(self, variable: Variable, index: Value) -> str:
        name = self._variables[variable]
        if variable not in self._arrays:
            return self._declare_local(f"{name}_{index.data}", variable.type)
        if variable.table is None and name not in self._locals:
            # A loop, because llvmpipe's compile time is cubic in the length of an initializer list.
            zeroing = f"for (int i = 0; i < {variable.length}; i++) {name}[i] = {variable.type}(0);"
            self._locals[name] = f"{variable.type} {name}[{variable.length}]; {zeroing}"
        return f"{name}[{self._format_index(index, variable.length)}]"

    def _declare_local(self, name: str, type_: Type) -> str:
        self._locals[name] = f"{type_} {name} = {type_}(0);"
        return name
