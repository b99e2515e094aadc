"""Renders many variations of one frame, and repeats only the commands whose results differ."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from shaderproof.backends.cpu.records import TILE_SIZE
from shaderproof.backends.cpu.render_targets import RenderTargets
from shaderproof.backends.cpu.renderer import CpuRenderer, render_frame
from shaderproof.frame import Command, Frame, Image, Texture, Viewport

_MAX_RETAINED_BYTES = 256 << 20
_MIN_PARTIAL_EXTENT = 4 * TILE_SIZE


class _RetainedTargets(RenderTargets):
    """Render targets that keep their contents for the next frame."""

    def release_textures(self, textures: Iterable[Texture]) -> None:
        pass

    def end_frame(self) -> None:
        pass


class IncrementalRenderer:
    """A renderer of variations of `frame`, which retains the render targets that they share, such as shadow maps.

    A frame with buffers or with very large targets is rendered whole each time.
    """

    def __init__(self, frame: Frame) -> None:
        self.frame, self._targets = frame, _RetainedTargets()
        self._stale = {texture for command in frame.commands for texture in command.written_textures}
        self._transient = {frame.output, *_find_overwritten_textures(frame.commands)}
        has_buffers = bool(frame.dispatches) or any(draw.buffers for draw in frame.draws)
        byte_count = sum(texture.descriptor.byte_count for texture in self._stale)
        self._is_incremental = not has_buffers and byte_count <= _MAX_RETAINED_BYTES

    def render_variation(self, variation: Frame) -> Image:
        """Returns the image of `variation`, which is the frame with other draws or dispatches in some commands."""
        if not self._is_incremental:
            return render_frame(variation)
        return self._render_changes(variation)

    def render_center(self, variation: Frame) -> tuple[tuple[slice, slice], Image] | None:
        """Returns the index of the middle quarter of the middle tile row in the image of `variation`, and its pixels.

        It returns None if that would save little, because the image is small or the last command has not changed.
        """
        last, (width, height) = variation.commands[-1], variation.output.descriptor[:2]
        if not self._is_incremental or last is self.frame.commands[-1] or min(width, height) < _MIN_PARTIAL_EXTENT:
            return None
        scissor_width = width // _MIN_PARTIAL_EXTENT * TILE_SIZE
        x, y = ((extent // 2 // TILE_SIZE) * TILE_SIZE for extent in (width - scissor_width + TILE_SIZE, height))
        index = slice(height - y - TILE_SIZE, height - y), slice(x, x + scissor_width)
        return index, self._render_changes(variation, Viewport(x, y, scissor_width, TILE_SIZE))[index]

    def _render_changes(self, variation: Frame, scissor: Viewport | None = None) -> Image:
        pairs = zip(self.frame.commands, variation.commands, strict=True)
        changed = {texture for old, new in pairs if new is not old for texture in new.written_textures}
        self._stale = _find_dependent_textures(variation.commands, changed | self._stale | self._transient)
        commands = [command for command in variation.commands if not self._stale.isdisjoint(command.written_textures)]
        image = CpuRenderer(replace(variation, commands=commands), targets=self._targets).render_frame(scissor)
        self._stale = changed
        return image


def _find_overwritten_textures(commands: Sequence[Command]) -> set[Texture]:
    """Returns the render targets that `commands` write after reading them, so that the read contents are lost."""
    read, overwritten = set[Texture](), set[Texture]()
    for command in commands:
        read.update(command.read_textures)
        overwritten.update(read.intersection(command.written_textures))
    return overwritten


def _find_dependent_textures(commands: Sequence[Command], textures: set[Texture]) -> set[Texture]:
    """Returns `textures`, and transitively the targets of each of `commands` that reads or writes one of them."""
    dependent, previous_count = set(textures), -1
    uses = [({*command.read_textures, *command.written_textures}, command.written_textures) for command in commands]
    while len(dependent) > previous_count:
        previous_count = len(dependent)
        for used, written in uses:
            if not dependent.isdisjoint(used):
                dependent.update(written)
    return dependent
