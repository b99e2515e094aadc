"""Finds the objects that are visible at each pixel, by rendering object IDs instead of colors.

The draws keep their geometry, discards, and depth and stencil state. Each sample of the ID target stores a stack of
IDs: an opaque fragment replaces the stack, and a transparent one pushes its ID. An ID is three digits, one for each of
the channels R, G and B. Blending computes `digit + channel / base`, so a channel's integer part is the digit of the
top ID, and its fraction contains the digits of the lower ones, as far as float32 has bits for them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial, reduce
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from shaderproof import ir
from shaderproof.backends.cpu import CpuRenderer
from shaderproof.frame import (
    BlendComponent,
    BlendFactor,
    BlendOperation,
    ColorAttachment,
    Command,
    Copy,
    Dispatch,
    Draw,
    PipelineState,
    RenderPass,
    StencilState,
    Texture,
    TextureFormat,
    Viewport,
    create_render_target,
)
from shaderproof.ir import Op, Slot, Type, Value
from shaderproof.ir.builder import make_float
from shaderproof.ir.nodes import TARGET
from shaderproof.unity.pipeline_descriptor import FORWARD_ADD
from shaderproof.unity.pipelines.cameras import CameraTarget
from shaderproof.unity.planner import Plan
from shaderproof.unity.scene import Location, MaterialDescription

_ID = ir.Uniform("visibility#id", Type.FLOAT, columns=4)  # the digits, and the reciprocal of the base
_STACK_BLEND = BlendComponent(BlendFactor.ONE, BlendFactor.SRC_ALPHA)
_STACK_BITS = 22  # of float32's 24; the others absorb the rounding of discarded IDs
_BACKGROUND_ID = 1  # 0 marks the end of a stack
_DESTINATION_FACTORS = (BlendFactor.DST_COLOR, BlendFactor.ONE_MINUS_DST_COLOR)

type Indices = NDArray[np.int64]


class Surface(NamedTuple):
    """The object at `location` with one of its materials. Both are None for the camera's background color or image."""

    location: Location | None
    material: MaterialDescription | None


class Visibility(NamedTuple):
    """Pairs of an index into `surfaces` and a pixel that shows that surface, in row-major order from the top left."""

    surfaces: Sequence[Surface]
    surface_indices: Indices
    pixel_indices: Indices


def compute_visibility(plan: Plan) -> Visibility:
    """Returns the surfaces that contribute to any sample of each pixel of `plan`, before post-processing."""
    surface_ids = {Surface(None, None): _BACKGROUND_ID}
    draw_ids = {
        draw: surface_ids.setdefault(Surface(origin.location, origin.material.description), len(surface_ids) + 1)
        for draw, origin in plan.origins.items()
        if origin.location and origin.shader_pass.light_mode != FORWARD_ADD  # its base pass has the same pixels
    }
    encoding = _IdEncoding.create_for_ids(len(surface_ids))
    builder = _IdPassBuilder(plan.camera_targets, draw_ids, encoding)
    renderer = CpuRenderer(plan.frame)
    for command in builder.build_commands(plan.frame.commands):
        renderer.execute_command(command)

    width, height = plan.frame.output.size[:2]
    is_uncovered = np.ones(width * height, bool)  # by the cameras that render later
    all_ids, all_pixels = [], []
    for camera in reversed(plan.camera_targets):
        if camera.color not in builder.id_targets:  # a later camera hides it
            continue
        pixels, texels = map_viewport(camera.color, camera.viewport, width, height)
        pixels, texels = pixels[is_uncovered[pixels]], texels[:, is_uncovered[pixels]]
        is_uncovered[pixels] = False
        samples = renderer.read_samples(builder.id_targets[camera.color])[texels[0], texels[1], :, :3]
        for rows, ids in encoding.decode_stacks(samples):
            is_underlay = (ids == _BACKGROUND_ID) & (not camera.clears_color)
            is_uncovered[pixels[rows[is_underlay]]] = True
            all_ids.append(ids[~is_underlay])
            all_pixels.append(pixels[rows[~is_underlay]])
    all_pixels.append(np.flatnonzero(is_uncovered))
    all_ids.append(np.full_like(all_pixels[-1], _BACKGROUND_ID))
    return Visibility(list(surface_ids), np.concatenate(all_ids) - 1, np.concatenate(all_pixels))


def map_viewport(target: Texture, viewport: Viewport, width: int, height: int) -> tuple[Indices, Indices]:
    """Returns the indices of the output pixels in `viewport`, and the row and column of each in `target`."""
    y, x = np.indices((viewport.height, viewport.width), np.int64).reshape(2, -1)
    rows = (2 * y + 1) * target.height // (2 * viewport.height)
    columns = (2 * x + 1) * target.width // (2 * viewport.width)
    return (height - 1 - viewport.y - y) * width + viewport.x + x, np.stack([rows, columns])


class _IdEncoding(NamedTuple):
    """The representation of IDs with digits of `digit_bits` bits.

    The largest digit is unused, so that rounding a fraction up never carries into a higher digit.
    """

    digit_bits: int

    @classmethod
    def create_for_ids(cls, max_id: int) -> _IdEncoding:
        return cls(next(bits for bits in range(2, _STACK_BITS) if (2**bits - 1) ** 3 > max_id))

    @property
    def base(self) -> int:
        return 1 << self.digit_bits

    @property
    def weights(self) -> tuple[int, int, int]:
        return 1, self.base - 1, (self.base - 1) ** 2

    def encode_id(self, surface_id: int) -> tuple[float, float, float, float]:
        red, green, blue = (surface_id // weight % (self.base - 1) for weight in self.weights)
        return red, green, blue, 1 / self.base

    def decode_stacks(self, samples: NDArray[np.float32]) -> Iterator[tuple[Indices, Indices]]:
        """Yields rows of `samples`, whose axes are pixel, sample and channel, and an ID that each row contains."""
        for index in range(samples.shape[1]):
            rows = np.flatnonzero((samples[:, index] != samples[:, 0]).any(axis=1) | (index == 0))
            stacks = samples[rows, index]
            for _ in range(_STACK_BITS // self.digit_bits):
                digits = stacks.astype(np.int64)
                ids = digits @ np.array(self.weights)
                fractions = (stacks - digits) * self.base
                rows, stacks = rows[ids > 0], fractions[ids > 0]
                yield rows, ids[ids > 0]


class _IdPassBuilder:
    """A builder of the commands that render IDs for `cameras`, with their own color and depth targets."""

    def __init__(self, cameras: Sequence[CameraTarget], draw_ids: dict[Draw, int], encoding: _IdEncoding) -> None:
        self._colors = {camera.color for camera in cameras}
        self._depth_targets = {camera.depth: Texture(camera.depth.descriptor) for camera in cameras}
        self._draw_ids = draw_ids
        self._encoding = encoding
        self._create_id_program = cache(_create_id_program)
        self.id_targets: dict[Texture, Texture] = {}

    def build_commands(self, commands: Sequence[Command]) -> list[Command]:
        """Returns the ID commands, with those of the original `commands` whose results they read."""
        selected: list[Command] = []
        required: set[Texture] = set()
        for command in reversed(commands):
            if isinstance(command, Dispatch) or not required.isdisjoint(command.written_textures):
                selected.append(command)
                required.update(command.read_textures, command.written_textures)
            if id_command := self._create_id_command(command):
                selected.append(id_command)
                required.update(id_command.read_textures)
        return selected[::-1]

    def _create_id_command(self, command: Command) -> Command | None:
        if isinstance(command, Copy) and command.destination in self._depth_targets:
            return replace(command, destination=self._depth_targets[command.destination])
        if not isinstance(command, RenderPass):
            return None
        depth, colors = command.depth_attachment, []
        if (color := command.color_texture) and color in self._colors:
            if color not in self.id_targets:
                target = create_render_target(*command.size, TextureFormat.RGBA32F, sample_count=color.sample_count)
                self.id_targets[color] = target
            background = self._encoding.encode_id(_BACKGROUND_ID)
            colors.append(ColorAttachment(self.id_targets[color], command.color_attachments[0].load_op, background))
        elif depth is None or depth.texture not in self._depth_targets:
            return None
        if depth:
            depth = depth._replace(
                texture=self._depth_targets.setdefault(depth.texture, Texture(depth.texture.descriptor))
            )
        draws = (self._create_id_draw(draw, bool(colors), depth is not None) for draw in command.draws)
        return RenderPass(tuple(colors), depth, list(filter(None, draws)), command.viewport)

    def _create_id_draw(self, draw: Draw, has_color: bool, has_depth: bool) -> Draw | None:
        """Returns the ID version of `draw`, or None if it changes no ID, depth or stencil value."""
        state = draw.state
        writes_id = has_color and draw in self._draw_ids and any(state.color_mask[:3])
        if not writes_id and not (has_depth and (state.depth_write or state.stencil != StencilState())):
            return None
        program = self._create_id_program(draw.program, _get_blend_equation(state) if writes_id else None)
        return replace(
            draw,
            program=program,
            state=state._replace(color_blend=_STACK_BLEND, color_mask=(writes_id, writes_id, writes_id, False)),
            uniforms={**draw.uniforms, _ID.name: self._encoding.encode_id(self._draw_ids.get(draw, 0))},
            textures={binding: draw.textures[binding] for shader in program.shaders for binding in shader.bindings},
        )


def _get_blend_equation(state: PipelineState) -> BlendComponent:
    """Returns the color blending of `state`, or one that is neither opaque nor invisible if its result is unknown."""
    blend = state.color_blend
    if not all(state.color_mask[:3]) or blend.source in _DESTINATION_FACTORS:
        return BlendComponent(BlendFactor.ONE, BlendFactor.DST_COLOR)
    return blend


def _create_id_program(program: ir.Program, blend: BlendComponent | None) -> ir.Program:
    """Returns `program` with an ID output that imitates `blend`, or without a color output if `blend` is None."""
    fragment = _IdOutputRewriter(blend).rewrite_shader(program.fragment) if blend else program.fragment
    return ir.link_program(*program.shaders, fragment, color_outputs=(0,) if blend else ())


class _IdOutputRewriter(ir.Rewriter):
    def __init__(self, blend: BlendComponent) -> None:
        super().__init__()
        self._blend = blend

    def rewrite_outputs(self, outputs: dict[Slot, Value]) -> dict[Slot, Value]:
        builder, zero, one = self.builder, make_float(0), make_float(1)
        is_opaque, is_invisible = self._classify_color([outputs[Slot(TARGET, channel)] for channel in range(4)])
        *digits, scale = (builder.read_uniform(_ID, ir.make_constant(Type.INT, index)) for index in range(4))
        color = [builder.build_select(is_invisible, zero, digit) for digit in digits]
        color.append(builder.build_select(is_invisible, one, builder.build_select(is_opaque, zero, scale)))
        return outputs | {Slot(TARGET, channel): value for channel, value in enumerate(color)}

    def _classify_color(self, color: list[Value]) -> tuple[Value, Value]:
        """Returns whether blending `color` hides the destination, and whether it leaves the destination unchanged."""
        op, (source, destination, operation) = self.builder.build_op, self._blend
        false, true = (ir.make_constant(Type.BOOL, value) for value in (False, True))
        if operation not in (BlendOperation.ADD, BlendOperation.REVERSE_SUBTRACT):
            return false, false
        is_black = reduce(partial(op, Op.AND), (op(Op.EQ, channel, make_float(0)) for channel in color[:3]))
        is_clear, is_solid = op(Op.LE, color[3], make_float(0)), op(Op.LE, make_float(1), color[3])
        adds_nothing = {BlendFactor.ZERO: true, BlendFactor.SRC_ALPHA: is_clear}.get(source, is_black)
        is_opaque, keeps_destination = {
            BlendFactor.ZERO: (true, false),
            BlendFactor.ONE: (false, true),
            BlendFactor.ONE_MINUS_SRC_ALPHA: (is_solid, is_clear),
            BlendFactor.ONE_MINUS_SRC_COLOR: (false, is_black),
        }.get(destination, (false, false))
        return is_opaque, op(Op.AND, adds_nothing, keeps_destination)
