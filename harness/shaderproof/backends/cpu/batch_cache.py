"""Keeps the draw batches of a frame that is rendered repeatedly, possibly with other uniforms.

Creating a batch's records in Python takes longer than rendering a small image. A reused batch keeps its records and
their memory, but no result: its vertices are shaded and its triangles are rasterized again.
"""

from __future__ import annotations

from collections import deque
from typing import NamedTuple
from weakref import WeakKeyDictionary

from shaderproof.backends.cpu.draw_batch import DrawBatch
from shaderproof.frame import RenderPass, Texture

_MAX_CACHED_BYTES = 16 << 20  # of the batches of one frame


class _Entry(NamedTuple):
    key: list[object]
    batch: DrawBatch


_entries_by_output: WeakKeyDictionary[Texture, deque[_Entry | None]] = WeakKeyDictionary()


class BatchCache:
    """The batches for one rendering of a frame, which its `output` texture identifies.

    Call `take_batch` and then `store_batch` for each render pass. Nothing is stored in the first rendering, and no two
    threads receive the same batch.
    """

    def __init__(self, output: Texture) -> None:
        self._output, self._previous_entries = output, _entries_by_output.pop(output, None)
        self._entries, self._byte_count = deque[_Entry | None](), 0

    def take_batch(self, render_pass: RenderPass) -> DrawBatch | None:
        """Returns the previous rendering's batch if its pass differs from `render_pass` at most in uniforms."""
        entry = self._previous_entries.popleft() if self._previous_entries else None
        return entry.batch if entry and entry.key == _create_key(render_pass) else None

    def store_batch(self, render_pass: RenderPass, batch: DrawBatch) -> None:
        """Keeps `batch` for the next rendering, if all draws of `render_pass` are among its `reusable_draws`."""
        if self._previous_entries is None:
            return
        self._byte_count += batch.byte_count
        is_reusable = (
            len(batch.reusable_draws) == len(render_pass.draws)
            and self._byte_count <= _MAX_CACHED_BYTES
            and self._output not in render_pass.read_textures  # the entry would keep its own weak key alive
        )
        self._entries.append(_Entry(_create_key(render_pass), batch) if is_reusable else None)

    def end_frame(self) -> None:
        _entries_by_output[self._output] = self._entries


def _create_key(render_pass: RenderPass) -> list[object]:
    return [
        render_pass.viewport,
        *[attachment.texture.descriptor for attachment in render_pass.attachments],
        *[(draw.program, draw.mesh, draw.state, draw.textures, draw.instance_count) for draw in render_pass.draws],
    ]
