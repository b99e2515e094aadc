"""The storage of a tile row's color, depth or stencil plane.

Tiles are ordered left to right, and the blocks of each tile are in row order. The blocks of sample 0 come first, then
those of sample 1, and so on.

A multisampled color plane is compressed: if the samples of each pixel of a block are equal, only sample 0 is valid.
Most blocks contain no triangle edge, so they are cleared, blended and resolved once instead of for each sample.
"""

from __future__ import annotations

from typing import NamedTuple

from shaderproof.backends.cpu import formats
from shaderproof.backends.cpu.records import LANES
from shaderproof.frame import TextureFormat
from shaderproof.jit import U8, Operand, Pointer, Type, Value, iterate_range, trace_if


class PlaneLayout(NamedTuple):
    """The storage of one plane, which its routines are specialized for. Each sample has `word_count` words."""

    word_type: Type
    word_count: int
    sample_count: int
    has_compression: bool = False

    @property
    def bytes_per_pixel(self) -> int:
        return self.word_type.bits // 8 * self.word_count * self.sample_count + self.has_compression


def create_color_layout(format_: TextureFormat, sample_count: int) -> PlaneLayout:
    return PlaneLayout(*formats.get_word_layout(format_), sample_count, sample_count > 1)


class Plane:
    """The plane at `memory`, which has `block_count` blocks for each sample."""

    def __init__(self, memory: Pointer, layout: PlaneLayout, block_count: Value) -> None:
        self.layout, self.block_count = layout, block_count
        self._vectors = memory.cast_to(layout.word_type.with_lanes(LANES))

    @property
    def compression_flags(self) -> Pointer:
        """A byte for each block, which is 1 if the block is compressed."""
        return self.get_block(0, self.layout.sample_count).cast_to(U8)

    def get_block(self, block_index: Operand, sample: Operand = 0) -> Pointer:
        """Returns the address of the first word of `sample` in block `block_index`."""
        return self._vectors + (self.block_count * sample + block_index) * self.layout.word_count

    def decompress_block(self, block_index: Value) -> None:
        with trace_if(self.compression_flags[block_index] != 0):
            self.compression_flags[block_index] = 0
            words = [self.get_block(block_index)[index] for index in range(self.layout.word_count)]
            with iterate_range(1, self.layout.sample_count) as sample:
                block = self.get_block(block_index, sample)
                for index, word in enumerate(words):
                    block[index] = word
