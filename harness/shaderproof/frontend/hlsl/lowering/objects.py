"""Lowers the `tex2D` family of intrinsics, and the methods of texture and stream objects."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from shaderproof import ir
from shaderproof.diagnostics import format_suggestion
from shaderproof.frontend.hlsl import types
from shaderproof.frontend.hlsl.lowering import expansions, sampling
from shaderproof.frontend.hlsl.lowering.context import LoweringContext
from shaderproof.frontend.hlsl.lowering.conversions import VOID_OPERAND, Operand, Resource, convert_operand
from shaderproof.frontend.hlsl.lowering.intrinsics import CallResults, Intrinsic, check_argument_count
from shaderproof.frontend.hlsl.tokens import Token, create_error, create_unsupported_error
from shaderproof.frontend.hlsl.types import FLOAT, INT, Numeric, Object, ObjectKind
from shaderproof.ir import LodMode, TextureBinding, TextureDimension
from shaderproof.ir.textures import gather_footprint, query_level_size
from shaderproof.ir.vector import Vector, concatenate_vectors

_FLOAT4 = types.get_vector_type(FLOAT, 4)
_FEATURES = {
    "Patch": "patches without a type and a length",
    "Ordered": "rasterizer-ordered views",
    "MS": "multisampled textures",
    "1DArray": "1D texture arrays",
}


def resolve_resource(context: LoweringContext, operand: Operand, kind: ObjectKind, token: Token) -> Resource:
    """Returns the texture, sampler or buffer that `operand` refers to.

    Unreachable code neither inlines calls nor assigns objects, so an unknown object in such code resolves to a
    placeholder.
    """
    type_ = operand.type
    if isinstance(type_, Object) and type_.kind is ObjectKind.UNSUPPORTED:
        feature = next(feature for part, feature in _FEATURES.items() if part in type_.name)
        raise create_unsupported_error(token, f"{feature} ({type_})")
    if not isinstance(type_, Object) or type_.kind is not kind:
        raise create_error(token, f"'{token.text}' requires a {kind.name.lower()}, not '{type_}'")
    if isinstance(resource := operand.scalars[0], Resource):
        return resource
    if context.builder.reachable:
        raise create_error(token, f"this {kind.name.lower()} is used before it is assigned")
    return Resource(f"<{kind.name.lower()}>", type_)


class _TextureAccess:
    """A converter for the arguments and result of one texture access.

    A 1D texture is sampled as a 2D texture at v = 0.5.
    """

    def __init__(self, context: LoweringContext, token: Token, name: str, type_: Object) -> None:
        assert type_.dimension
        self.context, self.token, self.type = context, token, type_
        sample_type = type_.element.base.ir_type if isinstance(type_.element, Numeric) else ir.Type.FLOAT
        self.binding = TextureBinding(name, name, type_.dimension, sample_type)
        self.is_1d = type_.name.endswith("1D")
        self.axis_count = 1 if self.is_1d else type_.dimension.axis_count
        self.coordinate_count = self.axis_count + type_.dimension.is_array

    def bind_sampler(self, sampler: Operand) -> TextureBinding:
        return self.binding._replace(
            sampler=resolve_resource(self.context, sampler, ObjectKind.SAMPLER, self.token).name
        )

    def convert_argument(self, operand: Operand, count: int, base: types.ScalarType = FLOAT) -> Vector:
        return self.context.convert_to_vector(operand, types.get_vector_type(base, count), self.token)

    def pad_to_2d(self, vector: Vector, second: float) -> Vector:
        return vector.append_components(second) if self.is_1d else vector

    def convert_coordinates(self, operand: Operand) -> Vector:
        return self.pad_to_2d(self.convert_argument(operand, self.coordinate_count), 0.5)

    def convert_gradients(self, operands: list[Operand]) -> Vector:
        return concatenate_vectors(
            [self.pad_to_2d(self.convert_argument(operand, self.axis_count), 0) for operand in operands]
        )

    def convert_offset(self, operands: list[Operand]) -> Vector:
        """Returns the texel offset in `operands` as an INT vector, or zero if `operands` is empty."""
        if operands and self.binding.dimension.is_cube:
            raise create_error(self.token, "a cube map cannot be sampled with a texel offset")
        zero = Operand(types.get_numeric_type(INT), [ir.make_constant(ir.Type.INT, 0)])
        return self.pad_to_2d(self.convert_argument(operands[0] if operands else zero, self.axis_count, INT), 0)

    def compare_depths(self, reference: Operand, depths: Vector) -> Vector:
        """Returns 1 for each of `depths` that is not nearer than `reference`, and 0 for every other depth."""
        reference_depth = self.convert_argument(reference, 1)
        return (
            reference_depth >= depths if self.context.options.reversed_depth else reference_depth <= depths
        ).convert_to(ir.Type.FLOAT)

    def bitcast_channels(self, channels: Vector) -> Operand:
        """Returns the four `channels` as a vector of the texture's scalar type. Textures store only floats."""
        element = self.type.element or _FLOAT4
        if not isinstance(element, Numeric) or element.base is types.BOOL:
            raise create_unsupported_error(self.token, f"textures of '{element}'")
        return Operand(types.get_vector_type(element.base, 4), channels.bitcast_to(self.binding.sample_type).values)

    def convert_texel(self, color: Vector) -> Operand:
        """Returns `color` converted to the texture's element type."""
        element = self.type.element or _FLOAT4
        return convert_operand(self.context.builder, self.bitcast_channels(color), element, self.token)


# Cg-style intrinsics


def _lower_tex_intrinsic(
    sampler: Object, suffix: str, context: LoweringContext, token: Token, arguments: list[Operand]
) -> CallResults:
    check_argument_count(token, arguments, *{"": (2, 4), "grad": (4,)}.get(suffix, (2,)))
    resource = resolve_resource(context, arguments[0], ObjectKind.SAMPLER, token)
    if resource.type.dimension not in (None, sampler.dimension):
        raise create_error(
            token, f"'{token.text}' requires a '{sampler}', and '{resource.name}' is a '{resource.type}'"
        )
    texture = _TextureAccess(context, token, resource.name, sampler)
    if len(arguments) == 4:
        lod_mode, operands = (
            LodMode.GRADIENT,
            texture.convert_coordinates(arguments[1]).append_components(texture.convert_gradients(arguments[2:])),
        )
    elif not suffix:
        lod_mode, operands = LodMode.BIAS, texture.convert_coordinates(arguments[1]).append_components(0)
    else:
        packed = texture.convert_argument(arguments[1], 4)
        coordinates, last = (
            (packed[: texture.axis_count] / packed[3], 0)
            if suffix == "proj"
            else (packed[: texture.axis_count], packed[3])
        )
        lod_mode, operands = (
            LodMode.LEVEL if suffix == "lod" else LodMode.BIAS,
            texture.pad_to_2d(coordinates, 0.5).append_components(last),
        )
    return (texture.convert_texel(sampling.sample_texture(texture.binding, lod_mode, operands)),)


TEXTURE_INTRINSICS: dict[str, Intrinsic] = {
    f"tex{sampler.name.removeprefix('sampler')}{suffix}": partial(_lower_tex_intrinsic, sampler, suffix)
    for sampler in types.BUILT_IN.values()
    if isinstance(sampler, Object) and sampler.kind is ObjectKind.SAMPLER and sampler.dimension
    for suffix in ("", "bias", "grad", "lod", "proj")
}

# Methods


def _lower_sample(
    lod_mode: LodMode, extra_count: int, texture: _TextureAccess, arguments: list[Operand]
) -> CallResults:
    check_argument_count(texture.token, arguments, 2 + extra_count, 3 + extra_count)
    sampler, coordinates, *rest = arguments
    operands = texture.convert_coordinates(coordinates)
    if lod_mode is LodMode.GRADIENT:
        operands = operands.append_components(texture.convert_gradients(rest[:2]))
    else:
        operands = operands.append_components(texture.convert_argument(rest[0], 1) if extra_count else 0)
    offsets = texture.convert_offset(rest[extra_count:]).values
    if len(rest) > extra_count:
        offsets = list(map(texture.context.resolve_constant, offsets))
    if (offset := Vector(texture.context.builder, offsets).get_constants()) is None:
        raise texture.context.create_non_constant_error(texture.token, "the texel offset")
    if not all(-8 <= component <= 7 for component in offset):
        raise create_error(texture.token, "the texel offset must be from -8 to 7")
    return (
        texture.convert_texel(
            sampling.sample_texture(texture.bind_sampler(sampler), lod_mode, operands, tuple(map(int, offset)))
        ),
    )


def _convert_footprint_arguments(
    texture: _TextureAccess, arguments: list[Operand], *counts: int
) -> tuple[TextureBinding, Vector]:
    check_argument_count(texture.token, arguments, *counts)
    if texture.binding.dimension is TextureDimension.VOLUME:
        raise create_error(texture.token, f"a '{texture.type}' has no method '{texture.token.text}'")
    return texture.bind_sampler(arguments[0]), texture.convert_coordinates(arguments[1])


def _lower_sample_compare(texture: _TextureAccess, arguments: list[Operand]) -> CallResults:
    binding, coordinates = _convert_footprint_arguments(texture, arguments, 3, 4)
    offset = texture.convert_offset(arguments[3:])[:2].convert_to(ir.Type.FLOAT)
    reference = texture.convert_argument(arguments[2], 1)
    fraction = sampling.sample_compare(binding, coordinates, reference, offset, texture.context.options.reversed_depth)
    return (Operand(types.get_numeric_type(FLOAT), [fraction]),)


def _lower_gather(channel: int, compares: bool, texture: _TextureAccess, arguments: list[Operand]) -> CallResults:
    """Lowers a `Gather` method, and returns `channel` of four texels of `texture`.

    With `compares`, returns the depth comparison of each texel instead. With four offsets in `arguments`, each offset
    selects the texel with the lowest coordinates in its 2x2 footprint.
    """
    required_count = 2 + compares
    binding, coordinates = _convert_footprint_arguments(
        texture, arguments, required_count, required_count + 1, required_count + 4
    )
    offsets = [
        texture.convert_offset(offset_arguments)[:2].convert_to(ir.Type.FLOAT)
        for offset_arguments in [[argument] for argument in arguments[required_count:]] or [[]]
    ]
    footprints = [gather_footprint(binding, coordinates, offset)[0] for offset in offsets]
    texels = footprints[0] if len(offsets) == 1 else [footprint[3] for footprint in footprints]
    result = concatenate_vectors([texel[channel] for texel in texels])
    if compares:
        return (Operand(_FLOAT4, texture.compare_depths(arguments[2], result).values),)
    return (texture.bitcast_channels(result),)


def _fetch_texel(texture: _TextureAccess, texel: Vector, level: Vector, offset: list[Operand]) -> Operand:
    if texture.binding.dimension.is_cube:
        raise create_error(texture.token, "the texels of a cube map cannot be loaded by their coordinates")
    shift = texture.convert_offset(offset)
    shift = shift.append_components(0) if texture.binding.dimension is TextureDimension.ARRAY else shift
    return texture.convert_texel(sampling.fetch_texel(texture.binding, texture.pad_to_2d(texel, 0) + shift, level))


def _lower_load(texture: _TextureAccess, arguments: list[Operand]) -> CallResults:
    check_argument_count(texture.token, arguments, 1, 2)
    location = texture.convert_argument(arguments[0], texture.coordinate_count + 1, INT)
    return (_fetch_texel(texture, location[:-1], location[-1], arguments[1:]),)


def _lower_get_dimensions(texture: _TextureAccess, arguments: list[Operand]) -> CallResults:
    dimension = texture.binding.dimension
    count = texture.coordinate_count - dimension.is_cube
    check_argument_count(texture.token, arguments, count, count + 2)
    level = texture.convert_argument(arguments[0], 1, INT) if len(arguments) > count else None
    size = query_level_size(texture.context.builder, texture.binding, level)
    if dimension is TextureDimension.CUBE_ARRAY:
        size = size[:2].append_components((size[2] / 6 + 0.5).floor(), size[3])
    results = size[:count] if level is None else size[:count].append_components(size[3])
    return VOID_OPERAND, *(Operand(types.get_numeric_type(FLOAT), [value]) for value in results.values)


def lower_texture_length(context: LoweringContext, token: Token, owner: Operand) -> Operand:
    """Lowers `owner.Length` for a texture, which FXC evaluates to the dimensions of mip level 0."""
    assert isinstance(owner.type, Object)
    texture = _TextureAccess(
        context, token, resolve_resource(context, owner, ObjectKind.TEXTURE, token).name, owner.type
    )
    count = texture.coordinate_count - texture.binding.dimension.is_cube
    size = query_level_size(context.builder, texture.binding)[:count].convert_to(ir.Type.UINT)
    return Operand(types.get_vector_type(types.UINT, count), size.values)


def _lower_calculate_lod(clamped: bool, texture: _TextureAccess, arguments: list[Operand]) -> CallResults:
    check_argument_count(texture.token, arguments, 2)
    level = sampling.calculate_lod(
        texture.binding, texture.pad_to_2d(texture.convert_argument(arguments[1], texture.axis_count), 0)
    )
    if clamped:
        level = expansions.clamp(level, 0, query_level_size(level.builder, texture.binding)[3] - 1)
    return (Operand(types.get_numeric_type(FLOAT), level.values),)


_METHODS: dict[str, Callable[[_TextureAccess, list[Operand]], CallResults]] = {
    "Sample": partial(_lower_sample, LodMode.BIAS, 0),
    "SampleBias": partial(_lower_sample, LodMode.BIAS, 1),
    "SampleLevel": partial(_lower_sample, LodMode.LEVEL, 1),
    "SampleGrad": partial(_lower_sample, LodMode.GRADIENT, 2),
    "SampleCmp": _lower_sample_compare,  # shadow maps have one level
    "SampleCmpLevelZero": _lower_sample_compare,
    "Load": _lower_load,
    "GetDimensions": _lower_get_dimensions,
    "CalculateLevelOfDetail": partial(_lower_calculate_lod, True),
    "CalculateLevelOfDetailUnclamped": partial(_lower_calculate_lod, False),
    **{
        f"Gather{infix}{name}": partial(_lower_gather, channel, bool(infix))
        for infix in ("", "Cmp")
        for name, channel in (("", 0), ("Red", 0), ("Green", 1), ("Blue", 2), ("Alpha", 3))
    },
}


def _create_texture_access(context: LoweringContext, token: Token, owner: Operand) -> _TextureAccess:
    name = resolve_resource(context, owner, ObjectKind.TEXTURE, token).name
    assert isinstance(owner.type, Object)
    return _TextureAccess(context, token, name, owner.type)


def lower_object_method(
    context: LoweringContext, token: Token, owner: Operand, arguments: list[Operand]
) -> CallResults:
    is_stream = isinstance(owner.type, Object) and owner.type.kind is ObjectKind.STREAM
    if is_stream and token.text in ("Append", "RestartStrip"):
        check_argument_count(token, arguments, int(token.text == "Append"))
        if not context.append_vertex:
            raise create_error(token, "only a geometry shader can write to a stream")
        if arguments:
            context.append_vertex(arguments[0], token)
        else:
            context.builder.end_primitive()
        return (VOID_OPERAND,)
    if isinstance(owner.type, Object) and owner.type.kind in (ObjectKind.TEXTURE, ObjectKind.UNSUPPORTED):
        texture = _create_texture_access(context, token, owner)
        if token.text in _METHODS:
            return _METHODS[token.text](texture, arguments)
        raise create_error(
            token, f"'{owner.type}' has no method '{token.text}'{format_suggestion(token.text, _METHODS)}"
        )
    hint = format_suggestion(token.text, ("Append", "RestartStrip")) if is_stream else ""
    raise create_error(token, f"'{owner.type}' has no method '{token.text}'{hint}")


def lower_texture_subscript(
    context: LoweringContext, token: Token, owner: Operand, index: Operand, level: Operand | None
) -> Operand:
    """Lowers `owner[index]`, or `owner.mips[level][index]` if `level` is not None, and returns the texel."""
    texture = _create_texture_access(context, token, owner)
    texel = texture.convert_argument(index, texture.coordinate_count, INT)
    return _fetch_texel(texture, texel, texture.convert_argument(level, 1, INT) if level else texel.coerce_term(0), [])
