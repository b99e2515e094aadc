"""Simulates conformant drivers by rendering a frame on the CPU with the numerical errors that hardware may have."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, partial
from itertools import chain
from random import Random
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from shaderproof.frame import (
    UNORM8_FORMATS,
    ColorAttachment,
    Dispatch,
    Draw,
    FilterMode,
    Frame,
    RenderPass,
    Texture,
    TextureFormat,
)
from shaderproof.ir import Program
from shaderproof.ir.passes import perturb

VERTEX_SHIFT = 1 / 64  # pixels: vertices snap to a grid, and clipping creates new ones
TEXEL_SHIFT = 1 / 128  # texels: filter weights have 8 bits
LEVEL_SHIFT = 0.2  # mip levels: lengths and logarithms are approximate
FILTER_ERROR = 1.5 / 255  # a sample of an 8-bit texture may be filtered in 8 bits
SUBSTITUTE_SAMPLE_COUNT = 4  # the only count above 1 that every driver has
BLEND_ERROR = 0.4 / 255  # an 8-bit target may round either way


def _cache_by_program[T](rewrite: Callable[[Program], T]) -> Callable[[Program], T]:
    """Returns `rewrite` with a cache whose keys are weak references. No result may refer to its program."""
    results = WeakKeyDictionary[Program, T]()

    def get_result(program: Program) -> T:
        if program not in results:
            results[program] = rewrite(program)
        return results[program]

    return get_result


_add_all_errors = _cache_by_program(perturb.perturb_program)
_add_precision_errors = _cache_by_program(perturb.perturb_precision)


class Perturbation(NamedTuple):
    """The errors of one perturbed render. Each shift is from -1 to 1, as a fraction of its maximum.

    `rounding_seed` selects the rounding errors, which are not applied on `exact_lines`.
    """

    rounding_seed: int = 0
    vertex_shift: Sequence[float] = (0, 0)
    texel_shift: Sequence[float] = (0, 0)
    level_shift: float = 0
    footprint: float = 0
    quad_corner: Sequence[int] = (0, 0)
    color_shift: Sequence[float] = (0, 0, 0, 0)
    exact_lines: Collection[perturb.SourceLine | None] = ()
    substitutes_sample_count: bool = False


def create_rounding_perturbation(index: int) -> Perturbation:
    """Returns the perturbation at `index` that changes only arithmetic rounding."""
    return Perturbation(rounding_seed=int(Random(index).random() * 2**32) | 1)


def create_precision_perturbation(index: int) -> Perturbation:
    """Returns the perturbation at `index` that changes everything except arithmetic rounding.

    Indices 0 to 7 use the maximum errors in every direction. Later indices use random intermediate values.
    """
    if index < 8:
        a, b, c = (1 if index >> bit & 1 else -1 for bit in range(3))
        return Perturbation(
            0, (a, b), (a, b), c, c, (a * c > 0, b > 0), (a * b, a * b * c, a * b, a * b), (), a * b * c > 0
        )
    random = Random(index).random  # only `random` has the same sequence in every Python version
    x, y, u, v, level, column, row, *color = (2 * random() - 1 for _ in range(11))
    return Perturbation(0, (x, y), (u, v), level**3, index % 3 - 1, (column > 0, row > 0), color, (), index % 2 == 0)


def create_perturbations(indices: Iterable[int]) -> list[Perturbation]:
    """Returns the rounding perturbation and the precision perturbation at each of `indices`."""
    factories = create_rounding_perturbation, create_precision_perturbation
    return [create(index) for index in indices for create in factories]


class PerturbableFrame:
    """A frame whose programs accept perturbations. Each program is rewritten when a perturbation first requires it."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame

    @cached_property
    def lines(self) -> list[perturb.SourceLine | None]:
        """The source lines that have rounding errors, by last occurrence."""
        commands = chain[Draw | Dispatch](self._frame.dispatches, self._frame.draws)
        programs = dict.fromkeys(command.program for command in commands)
        return perturb.order_by_last_occurrence([line for item in programs for line in _add_all_errors(item).lines])

    def apply_perturbation(self, perturbation: Perturbation) -> Frame:
        frame = _substitute_sample_count(self._frame) if perturbation.substitutes_sample_count else self._frame
        frame = frame.map_render_passes(partial(_perturb_clear_colors, perturbation))
        commands = [
            self._perturb_shaders(perturbation, item) if type(item) is Dispatch else item for item in frame.commands
        ]
        return replace(frame, commands=commands).map_draws(partial(self._perturb_draw, perturbation))

    def _perturb_draw(self, perturbation: Perturbation, draw: Draw, render_pass: RenderPass) -> Draw:
        target = render_pass.attachments[0].texture
        vertex_shift = np.multiply(perturbation.vertex_shift, 2 * VERTEX_SHIFT) / render_pass.viewport_size
        errors: dict[str, ArrayLike] = {
            perturb.VERTEX_SHIFT.name: vertex_shift,
            perturb.COLOR_SHIFT.name: _get_blend_error(np.array(perturbation.color_shift), target),
        }
        return self._perturb_shaders(perturbation, replace(draw, uniforms={**draw.uniforms, **errors}))

    def _perturb_shaders[T: (Draw, Dispatch)](self, perturbation: Perturbation, command: T) -> T:
        """Returns `command` with the rounding and sampling errors of `perturbation`."""
        if perturbation.rounding_seed:
            program, lines = _add_all_errors(command.program)
        else:
            program, lines = _add_precision_errors(command.program), []
        errors: dict[str, ArrayLike] = {
            perturb.ROUNDING: [0 if line in perturbation.exact_lines else perturbation.rounding_seed for line in lines],
            perturb.TEXEL_SHIFT.name: np.multiply(perturbation.texel_shift, TEXEL_SHIFT),
            perturb.LEVEL_SHIFT.name: perturbation.level_shift * LEVEL_SHIFT,
            perturb.FOOTPRINT.name: perturbation.footprint,
            perturb.QUAD_CORNER.name: perturbation.quad_corner,
        }
        filter_error = np.multiply(perturbation.color_shift, FILTER_ERROR)
        for binding, (image, sampler) in command.textures.items():
            if image.format in UNORM8_FORMATS and sampler.filter is not FilterMode.POINT:
                errors[perturb.get_filter_error_uniform(binding).name] = filter_error
        return replace(command, program=program, uniforms={**command.uniforms, **errors})


def _substitute_sample_count(frame: Frame) -> Frame:
    """Returns `frame` as a driver renders it that lacks the sample counts of its multisampled targets."""
    targets = {texture for command in frame.commands for texture in command.written_textures}
    return frame.map_render_targets(
        {
            texture: Texture(texture.descriptor._replace(sample_count=SUBSTITUTE_SAMPLE_COUNT))
            for texture in targets
            if texture.sample_count not in (1, SUBSTITUTE_SAMPLE_COUNT)
        }
    )


def _get_blend_error(direction: NDArray[np.float64], target: Texture) -> NDArray[np.float64]:
    """Returns the rounding error of a color written to `target`; `direction` is from -1 to 1 for each channel."""
    return direction * BLEND_ERROR * (target.format is TextureFormat.RGBA8)


def _perturb_clear_colors(perturbation: Perturbation, render_pass: RenderPass) -> RenderPass:
    def perturb_attachment(attachment: ColorAttachment) -> ColorAttachment:
        error = _get_blend_error(np.array(perturbation.color_shift), attachment.texture)
        return attachment._replace(clear_value=tuple((attachment.clear_value + error).tolist()))

    return replace(render_pass, color_attachments=tuple(map(perturb_attachment, render_pass.color_attachments)))
