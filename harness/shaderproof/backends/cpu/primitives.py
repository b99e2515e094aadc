"""Input assembly: converts meshes to the layout that routines read, and geometry shader strips to triangles."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from shaderproof.backends.cpu.records import LANES
from shaderproof.frame import Mesh
from shaderproof.ir import OutputStream, Topology
from shaderproof.jit import create_pointer_array

_meshes: WeakKeyDictionary[Mesh, MeshBuffers] = WeakKeyDictionary()


class Primitives(NamedTuple):
    """The shaded vertices and the triangle indices of a draw, padded with degenerate triangles.

    The vertices have the shape (groups, slots, 16), and the indices (groups, 4, 16).
    """

    vertices: NDArray[np.float32]
    indices: NDArray[np.int32]


def _group_by_lanes(rows: NDArray[Any], padding: Any) -> NDArray[Any]:
    padded = np.empty((len(rows) + -len(rows) % LANES, rows.shape[1]), rows.dtype)
    padded[: len(rows)], padded[len(rows) :] = rows, padding
    return np.ascontiguousarray(padded.reshape(-1, LANES, rows.shape[1]).swapaxes(1, 2))


def _pack_indices(triangles: NDArray[Any], primitive_ids: NDArray[Any]) -> NDArray[np.int32]:
    return _group_by_lanes(np.column_stack([triangles, primitive_ids]).astype(np.int32), 0)


class MeshBuffers:
    """The vertices that the triangles of `mesh` reference, and its index buffer.

    Submeshes share their attributes, so the other vertices may be the large majority, and are not shaded.
    """

    def __init__(self, mesh: Mesh) -> None:
        self._source_attributes = mesh.attributes
        is_referenced = np.zeros(len(mesh.attributes["POSITION0"]), bool)
        is_referenced[mesh.triangles] = True
        vertex_ids, triangles = np.flatnonzero(is_referenced), mesh.triangles
        self._rows: slice | NDArray[np.intp] = slice(None)
        if not is_referenced.all():
            self._rows, triangles = vertex_ids, np.searchsorted(vertex_ids, triangles).astype(np.uint32)
        self.vertex_count = len(vertex_ids)
        self.vertex_ids = _group_by_lanes(vertex_ids.astype(np.int32)[:, np.newaxis], vertex_ids[-1])
        self.indices = _pack_indices(triangles, np.arange(len(triangles)))
        self._attributes: dict[str, NDArray[np.float32]] = {}
        self._pointers: dict[tuple[str, ...], Any] = {}

    def get_attribute_pointers(self, semantics: Sequence[str]) -> Any:
        """Returns pointers to the attributes `semantics`, each padded with its last vertex."""
        if (key := tuple(semantics)) not in self._pointers:
            for semantic in semantics:
                if semantic not in self._attributes:
                    source = self._source_attributes[semantic]
                    selected = source[self._rows]
                    rows = np.asarray(selected, np.float32)
                    self._attributes.setdefault(semantic, _group_by_lanes(rows, rows[-1]))
            self._pointers[key] = create_pointer_array([self._attributes[semantic] for semantic in semantics])
        return self._pointers[key]


def get_mesh_buffers(mesh: Mesh) -> MeshBuffers:
    """Returns the cached buffers of `mesh`, which must have a triangle."""
    return _meshes.get(mesh) or _meshes.setdefault(mesh, MeshBuffers(mesh))


def assemble_primitives(
    vertices: NDArray[np.float32],
    strip_lengths: NDArray[np.int32],
    stream: OutputStream,
    viewport_size: tuple[int, int],
) -> Primitives:
    """Converts the strips in a geometry shader's output `vertices` to triangles.

    Points and lines become one-pixel counterclockwise quads.
    """
    if stream.topology is Topology.TRIANGLES:
        (last,) = np.nonzero(strip_lengths >= 3)
        flipped = 1 - strip_lengths[last] % 2
        first, second = last - 2 + flipped, last - 1 - flipped
        triangles = np.stack([first, second, last], axis=1)
        return Primitives(vertices, _pack_indices(triangles, last // stream.max_vertices))

    is_line = stream.topology is Topology.LINES
    (last,) = np.nonzero(strip_lengths >= 1 + is_line)
    corners = vertices.swapaxes(1, 2).reshape(-1, vertices.shape[1])[
        np.stack([last - is_line] * 2 + [last] * 2, axis=1)
    ]
    with np.errstate(all="ignore"):
        half_pixels = (
            _compute_line_offsets(corners, viewport_size) if is_line else np.array([[-1, 1], [-1, -1], [1, -1], [1, 1]])
        )
        offsets, w = half_pixels / np.array(viewport_size), corners[..., 3:4]
        corners[..., :2] += offsets * w
    quads = np.arange(len(last))[:, None, None] * 4 + [[0, 1, 2], [3, 0, 2]]
    return Primitives(
        _group_by_lanes(corners.reshape(-1, vertices.shape[1]), 0),
        _pack_indices(quads.reshape(-1, 3), (last // stream.max_vertices).repeat(2)),
    )


def _compute_line_offsets(corners: NDArray[np.float32], viewport_size: tuple[int, int]) -> NDArray[Any]:
    """Returns the half-pixel offsets that widen each line in `corners` along its minor axis.

    A widened line covers one pixel per major-axis step.
    """
    start, end = corners[:, 0].astype(np.float64), corners[:, 2].astype(np.float64)
    start_xy, start_w, end_xy, end_w = start[:, :2], start[:, 3:4], end[:, :2], end[:, 3:4]
    direction = end_xy * start_w - start_xy * end_w
    dx, dy = (direction * viewport_size).T
    is_y_major = abs(dy) > abs(dx)
    left_normal = np.stack([-np.sign(dy) * is_y_major, np.sign(dx) * ~is_y_major], axis=1)
    offsets: NDArray[Any] = left_normal[:, None] * np.array([1, -1, -1, 1])[:, None]
    return offsets
