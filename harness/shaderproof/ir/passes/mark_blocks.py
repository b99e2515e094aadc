"""Marks each basic block with a tracepoint that refers to its statements.

The marks survive later passes, so an analysis can count the statements of a shader as it was compiled, without the
code that emulates a sampler or a graphics API.
"""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from shaderproof.ir.nodes import Block, ControlRegion, Discard, If
from shaderproof.ir.passes.rewrite import Rewriter
from shaderproof.ir.program import ShaderModule


class BasicBlock(Struct, frozen=True, eq=False):
    """The data of a tracepoint that precedes `statements`, of which only the last can change the control flow."""

    statements: Block
    is_entry: bool  # each invocation runs it once


def mark_basic_blocks(shader: ShaderModule) -> ShaderModule:
    return _BlockMarker().rewrite_shader(shader)


class _BlockMarker(Rewriter):
    def __init__(self) -> None:
        super().__init__()
        self._is_entry = True

    def rewrite_block(self, block: Block) -> None:
        for statements in _split_block(block):
            self.builder.add_tracepoint(BasicBlock(statements, self._is_entry))
            self._is_entry = False
            super().rewrite_block(statements)


def _split_block(block: Block) -> Iterator[Block]:
    start = 0
    for end, statement in enumerate(block, 1):
        if isinstance(statement, If | ControlRegion | Discard) or end == len(block):
            yield block[start:end]
            start = end
