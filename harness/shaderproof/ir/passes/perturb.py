"""Injects the numerical errors that conformant GPUs may have, with magnitudes that uniforms control.

With all those uniforms at 0 the program computes the original results, so one compilation serves every perturbed
render. An error depends only on the value and a seed, as on hardware, so pixels that hash the same value have the same
result.
"""

from __future__ import annotations

from functools import partial, reduce
from typing import NamedTuple

from shaderproof.diagnostics import Source, Span
from shaderproof.ir.builder import make_constant, make_float, make_uint
from shaderproof.ir.derivation import derive_shader
from shaderproof.ir.nodes import (
    POSITION,
    TARGET,
    Input,
    Interpolation,
    LodMode,
    Op,
    Slot,
    TextureBinding,
    Type,
    Uniform,
    Value,
    walk_statements,
)
from shaderproof.ir.passes.expand_comparisons import expand_comparisons
from shaderproof.ir.passes.rewrite import Rewriter
from shaderproof.ir.program import Program, ShaderModule
from shaderproof.ir.stages import ShaderStage

ROUNDING = "perturb#rounding"
"""The name of the UINT array uniform with a seed for each of `PerturbedProgram.lines`; 0 selects exact arithmetic."""
VERTEX_SHIFT = Uniform("perturb#shift", Type.FLOAT, columns=2)
"""The uniform that offsets every vertex, in normalized device coordinates."""
TEXEL_SHIFT = Uniform("perturb#texel_shift", Type.FLOAT, columns=2)
"""The uniform that offsets every sample of a texture that is not a cube map, in texels."""
LEVEL_SHIFT = Uniform("perturb#level_shift", Type.FLOAT)
"""The uniform that biases every mip level that is selected by derivatives."""
FOOTPRINT = Uniform("perturb#footprint", Type.FLOAT)
"""The uniform that selects the metric for a pixel's footprint in a texture.

The value is -1 for its largest extent along an axis, 0 for its longer side (OpenGL's ideal), and 1 for the major axis
of its ellipse (Direct3D's).
"""
QUAD_CORNER = Uniform("perturb#quad_corner", Type.FLOAT, columns=2)
"""The uniform that selects the derivatives from which the mip level is computed.

The value is a column and a row of the 2x2 quad, each 0 or 1.
"""
COLOR_SHIFT = Uniform("perturb#color_shift", Type.FLOAT, columns=4)
"""The uniform that offsets every fragment's color."""

_ROUNDED = frozenset({Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.SQRT, Op.EXP2, Op.LOG2, Op.SIN, Op.COS, Op.INPUT})
_SINE_ERROR = 2.0**-20  # the absolute error of sin and cos near 0
_TURN_ERROR = 2.0**-22  # relative: hardware divides the angle by 2 pi in 32 bits
_INTERPOLATION_ERROR = 2.0**-22  # relative


def get_filter_error_uniform(binding: TextureBinding) -> Uniform:
    """Returns the uniform with the filtering error of each channel of `binding`.

    The error that is added to a sample `x` is scaled by max(4x(1 - x), 0), so 0 and 1 are unchanged.
    """
    return Uniform(f"perturb#filter#{binding.texture}#{binding.sampler}", Type.FLOAT, columns=4)


class SourceLine(NamedTuple):
    source: Source
    number: int


class PerturbedProgram(NamedTuple):
    """A perturbed program and the source `lines` that have rounding errors, ordered by last occurrence.

    None represents code without a span.
    """

    program: Program
    lines: list[SourceLine | None]


def perturb_program(program: Program) -> PerturbedProgram:
    """Returns `program` with every kind of numerical error."""
    program = program.map_shaders(expand_comparisons)
    spans = [
        value.span
        for shader in program.shaders
        for value in walk_statements(shader.body)
        if _has_rounding_error(value, shader.stage)
    ]
    line_by_span = {span: span and SourceLine(span.source, span.line) for span in set(spans)}
    lines = order_by_last_occurrence([line_by_span[span] for span in spans])
    line_indices = {line: index for index, line in enumerate(lines)}
    seeds = Uniform(ROUNDING, Type.UINT, elements=len(lines))
    index_by_span = {span: line_indices[line] for span, line in line_by_span.items()}

    def perturb_shader(shader: ShaderModule) -> ShaderModule:
        is_last = _is_last_before_rasterizer(program, shader)
        return _RoundingPerturber(shader.stage, seeds, index_by_span, feeds_rasterizer=is_last).rewrite_shader(shader)

    return PerturbedProgram(program.map_shaders(perturb_shader), lines)


def perturb_precision(program: Program) -> Program:
    """Returns `program` with every error except rounding. It compiles and runs about as fast as `program`."""

    def perturb_shader(shader: ShaderModule) -> ShaderModule:
        is_last = _is_last_before_rasterizer(program, shader)
        perturber = _PrecisionPerturber(shader.stage, feeds_rasterizer=is_last)
        return derive_shader(
            shader, f"precision errors {is_last}", lambda source: perturber.rewrite_shader(expand_comparisons(source))
        )

    return program.map_shaders(perturb_shader)


def order_by_last_occurrence(lines: list[SourceLine | None]) -> list[SourceLine | None]:
    """Returns the distinct `lines`, ordered by their last occurrence."""
    return list(dict.fromkeys(reversed(lines)))[::-1]


def _is_last_before_rasterizer(program: Program, shader: ShaderModule) -> bool:
    return shader.stage is not ShaderStage.COMPUTE and shader is program.last_pre_rasterization_shader


def _has_rounding_error(statement: object, stage: ShaderStage) -> bool:
    if type(statement) is not Value or statement.type is not Type.FLOAT or statement.op not in _ROUNDED:
        return False
    if statement.op is Op.INPUT:
        interpolated = statement.data.interpolation is not Interpolation.FLAT
        return stage is ShaderStage.FRAGMENT and interpolated and statement.data.slot.semantic != POSITION
    return True


class _PrecisionPerturber(Rewriter):
    """A rewriter that adds the errors of vertex positions, sampling and blending to a shader of `stage`."""

    def __init__(self, stage: ShaderStage, *, feeds_rasterizer: bool) -> None:
        super().__init__()
        self._stage, self._feeds_rasterizer = stage, feeds_rasterizer

    def rewrite_sample(self, old: Value, args: list[Value]) -> tuple[Value, ...]:
        op, binding = self.builder.build_op, old.data.binding
        if not binding.dimension.is_cube:
            for axis in range(2):
                args[axis] = op(
                    Op.ADD,
                    args[axis],
                    op(Op.DIV, self._read_uniform(TEXEL_SHIFT, axis), self.builder.query_size(binding, axis)),
                )
        access, lod_bias = old.data, self._read_uniform(LEVEL_SHIFT)
        coordinate_count = binding.dimension.coordinate_count
        if access.lod_mode is LodMode.BIAS:
            access, lod_bias = access._replace(lod_mode=LodMode.GRADIENT), op(Op.ADD, lod_bias, args.pop())
            axes = args[: binding.dimension.axis_count]
            args += [
                self._compute_corner_derivative(axis, *ops)
                for ops in ((Op.DDX, Op.DDY), (Op.DDY, Op.DDX))
                for axis in axes
            ]
        if access.lod_mode is LodMode.GRADIENT:
            scale = op(
                Op.EXP2,
                self._add_product(
                    lod_bias,
                    self._read_uniform(FOOTPRINT),
                    self._compute_footprint_lod_range(binding, args[coordinate_count:]),
                ),
            )
            args[coordinate_count:] = (op(Op.MUL, gradient, scale) for gradient in args[coordinate_count:])
        return self._add_filter_error(binding, self.builder.sample_texture(access, args))

    def rewrite_fetch(self, old: Value, args: list[Value]) -> tuple[Value, ...]:
        return self._add_filter_error(old.data.binding, super().rewrite_fetch(old, args))  # format decoding error

    def _add_filter_error(self, binding: TextureBinding, channels: tuple[Value, ...]) -> tuple[Value, ...]:
        op, results = self.builder.build_op, []
        for index, value in enumerate(channels):
            weight = op(
                Op.MAX, op(Op.MUL, op(Op.MUL, value, make_float(4)), op(Op.SUB, make_float(1), value)), make_float(0)
            )
            results.append(
                self._add_product(value, weight, self._read_uniform(get_filter_error_uniform(binding), index))
            )
        return tuple(results)

    def rewrite_outputs(self, outputs: dict[Slot, Value]) -> dict[Slot, Value]:
        for slot, value in outputs.items():
            if self._feeds_rasterizer and slot.semantic == POSITION and slot.component < 2:
                outputs[slot] = self._add_product(
                    value, self._read_uniform(VERTEX_SHIFT, slot.component), outputs[Slot(POSITION, 3)]
                )
            elif self._stage is ShaderStage.FRAGMENT and slot.semantic == TARGET:
                outputs[slot] = self.builder.build_op(Op.ADD, value, self._read_uniform(COLOR_SHIFT, slot.component))
        return outputs

    def _compute_footprint_lod_range(self, binding: TextureBinding, gradients: list[Value]) -> Value:
        """Returns the LOD difference, from 0 to 0.5, between OpenGL's footprint metric and the one FOOTPRINT selects.

        `gradients` contains the derivatives of the coordinates in `binding`. With three axes, the result is 0.5.
        """
        if len(gradients) != 4:
            return make_float(0.5)
        builder, op = self.builder, self.builder.build_op
        ux, vx, uy, vy = (
            op(Op.MUL, gradient, self.builder.query_size(binding, axis % 2)) for axis, gradient in enumerate(gradients)
        )
        squares = [op(Op.MUL, gradient, gradient) for gradient in (ux, vx, uy, vy)]
        along_x, along_y = op(Op.ADD, *squares[:2]), op(Op.ADD, *squares[2:])
        side, skew = op(Op.MAX, along_x, along_y), self._add_product(op(Op.MUL, ux, uy), vx, vy)
        half_gap = op(Op.MUL, op(Op.ABS, op(Op.SUB, along_x, along_y)), make_float(0.5))
        major = op(
            Op.ADD,
            op(Op.SUB, side, half_gap),
            op(Op.SQRT, self._add_product(op(Op.MUL, skew, skew), half_gap, half_gap)),
        )
        axis = reduce(partial(op, Op.MAX), squares)
        ratio = builder.build_select(
            op(Op.LT, self._read_uniform(FOOTPRINT), make_float(0)), op(Op.DIV, side, axis), op(Op.DIV, major, side)
        )
        return op(Op.MUL, op(Op.LOG2, op(Op.MIN, ratio, make_float(2))), make_float(0.5))  # MIN also replaces NaN

    def _compute_corner_derivative(self, value: Value, along: Op, across: Op) -> Value:
        """Returns the derivative of `value` in the row or column of the quad that QUAD_CORNER selects."""
        builder, op, axis = self.builder, self.builder.build_op, int(across is Op.DDY)
        coordinate = builder.build_convert(builder.read_input(Input(Slot(POSITION, axis)), Type.FLOAT), Type.INT)
        side = builder.build_convert(op(Op.AND, coordinate, make_constant(Type.INT, 1)), Type.FLOAT)
        derivative = op(along, value)
        return self._add_product(
            derivative, op(across, derivative), op(Op.SUB, self._read_uniform(QUAD_CORNER, axis), side)
        )

    def _add_product(self, base: Value, factor: Value, other_factor: Value) -> Value:
        return self.builder.build_op(Op.ADD, base, self.builder.build_op(Op.MUL, factor, other_factor))

    def _read_uniform(self, uniform: Uniform, index: int = 0) -> Value:
        return self.builder.read_uniform(uniform, make_constant(Type.INT, index))


class _RoundingPerturber(_PrecisionPerturber):
    """A rewriter that also adds rounding errors. `index_by_span` maps a span to its element of `seeds`."""

    def __init__(
        self, stage: ShaderStage, seeds: Uniform, index_by_span: dict[Span | None, int], *, feeds_rasterizer: bool
    ) -> None:
        super().__init__(stage, feeds_rasterizer=feeds_rasterizer)
        self._seeds, self._index_by_span = seeds, index_by_span

    def rewrite_value(self, old: Value, args: list[Value]) -> Value:
        exact, op = super().rewrite_value(old, args), self.builder.build_op
        if not _has_rounding_error(old, self._stage):
            return exact
        seed = self._read_uniform(self._seeds, self._index_by_span[old.span])
        match old.op:
            case Op.INPUT:
                return op(
                    Op.MUL,
                    exact,
                    self._add_product(make_float(1), self._map_to_signed_unit(seed), make_float(_INTERPOLATION_ERROR)),
                )
            case Op.SIN | Op.COS:
                noise = self._map_to_signed_unit(op(Op.MUL, self.builder.build_bitcast(args[0], Type.UINT), seed))
                max_error = self._add_product(make_float(_SINE_ERROR), op(Op.ABS, args[0]), make_float(_TURN_ERROR))
                perturbed = self._add_product(exact, noise, max_error)
                return self.builder.build_select(op(Op.LE, op(Op.ABS, perturbed), make_float(1)), perturbed, exact)
            case Op.DIV:  # hardware multiplies by the reciprocal, so 6 / 3 may be less than 2
                product = op(Op.MUL, args[0], self._perturb_low_bits(op(Op.DIV, make_float(1), args[1]), seed))
                return self.builder.build_select(op(Op.EQ, seed, make_uint(0)), exact, product)
        return self._perturb_low_bits(exact, seed)

    def _perturb_low_bits(self, value: Value, seed: Value) -> Value:
        """Returns `value` with its two low mantissa bits XORed with a hash of `seed` and the next eight bits.

        An integer, or a value whose hashed bits are all 0, is unchanged, because such results are exact on any GPU.
        """
        builder, op = self.builder, self.builder.build_op
        bits = builder.build_bitcast(value, Type.UINT)
        noise = op(Op.SHR, op(Op.MUL, op(Op.AND, bits, make_uint(0x3FC)), seed), make_uint(30))
        is_integer = op(Op.EQ, op(Op.FLOOR, value), value)
        return builder.build_select(is_integer, value, builder.build_bitcast(op(Op.XOR, bits, noise), Type.FLOAT))

    def _map_to_signed_unit(self, bits: Value) -> Value:
        """Maps the integer `bits` to a float from -1 to 1."""
        signed = self.builder.build_convert(self.builder.build_bitcast(bits, Type.INT), Type.FLOAT)
        return self.builder.build_op(Op.MUL, signed, make_float(2.0**-31))
