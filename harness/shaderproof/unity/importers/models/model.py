"""A mesh with submeshes, and the vertex attributes that Unity calculates or defaults when they are missing."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shaderproof.diagnostics import Diagnostic
from shaderproof.frame import Mesh
from shaderproof.ir import Topology
from shaderproof.unity.geometry import Array
from shaderproof.unity.importers.chunks import compute_rows
from shaderproof.unity.importers.models.tangents import compute_tangents

MAX_TRIANGLES = 4_000_000
UV_SET_COUNT = 8
# The values that a shader reads from a mesh without these attributes.
DEFAULT_NORMAL = (0.0, 0.0, 1.0)
DEFAULT_TANGENT = (1.0, 0.0, 0.0, 1.0)


class Skin(NamedTuple):
    """The bone influences of a mesh, with a row for each vertex."""

    bone_indices: NDArray[np.intp]
    weights: Array  # each row sums to 1, or to 0 for a vertex that no bone moves
    bind_poses: Array  # a mesh-to-bone matrix for each bone


class BlendShapeFrame(NamedTuple):
    """A blend shape's offsets at `weight`. They are computed on demand, because most blend shapes are inactive."""

    weight: float
    compute_offsets: Callable[[], Array]  # indexed by vertex, attribute (position, normal, tangent) and axis


class BlendShape(NamedTuple):
    name: str
    frames: Sequence[BlendShapeFrame]  # by increasing weight
    default_weight: float = 0.0


class Model:
    """A mesh with one index buffer per submesh. Front faces are wound clockwise.

    Without `tangents`, they are calculated, which may duplicate vertices. `source_indices` maps each vertex to its row
    in the constructor's arrays, which `skin` and `blend_shapes` also index.
    """

    def __init__(
        self,
        positions: NDArray[Any],
        normals: NDArray[Any],
        uvs: NDArray[Any],
        submeshes: Sequence[ArrayLike],
        *,
        tangents: NDArray[Any] | None = None,
        colors: NDArray[Any] | None = None,
        extra_uvs: Sequence[NDArray[Any]] = (),
    ) -> None:
        submesh_triangles = [np.asarray(triangles, np.uint32).reshape(-1, 3) for triangles in submeshes]
        source_indices, triangles = np.arange(len(positions)), np.concatenate(submesh_triangles)
        if tangents is None:
            source_indices, triangles, tangents = compute_tangents(positions, normals, uvs[:, :2], triangles)
        self.source_indices = source_indices
        self.submeshes = np.split(triangles, np.cumsum([len(submesh) for submesh in submesh_triangles])[:-1])
        white = np.broadcast_to(1.0, (len(positions), 4))
        self.attributes = {
            "POSITION0": _gather_attribute(positions, source_indices),
            "NORMAL0": _gather_attribute(normals, source_indices),
            "TANGENT0": np.ascontiguousarray(tangents, np.float32),
            "COLOR0": _gather_attribute(white if colors is None else colors, source_indices),
        }
        uv_sets = [_gather_attribute(uv_set, source_indices) for uv_set in (uvs, *extra_uvs)]
        self.attributes |= {f"TEXCOORD{index}": uv_sets[min(index, len(uv_sets) - 1)] for index in range(UV_SET_COUNT)}
        self.center, self.extents = _compute_bounds(positions)
        # By index, the submeshes of points or lines. Each is stored as a triangle that repeats its last vertex.
        self.topologies: Mapping[int, Topology] = {}
        self.skin: Skin | None = None
        self.blend_shapes: Sequence[BlendShape] = ()
        # Set if Unity generates UV set 1, whose values therefore differ from Unity's.
        self.lightmap_uv_warning: Diagnostic | None = None
        self._meshes: dict[tuple[int, frozenset[str]], Mesh] = {}

    def replace_attributes(self, attributes: Mapping[str, NDArray[Any]]) -> Model:
        """Returns a copy in which `attributes`, by semantic, replace those of this model."""
        model = copy(self)
        model.attributes = self.attributes | {name: _pad_attribute(values) for name, values in attributes.items()}
        model._meshes = {}
        if "POSITION0" in attributes:
            model.center, model.extents = _compute_bounds(attributes["POSITION0"])
        return model

    def replace_submeshes(self, submeshes: Sequence[NDArray[np.uint32]], topology: Topology) -> Model:
        """Returns a copy with the index buffers `submeshes`, which all have `topology`."""
        model = self.replace_attributes({})
        model.submeshes, model.topologies = list(submeshes), dict.fromkeys(range(len(submeshes)), topology)
        return model

    def replace_vertex_colors(self, corners: Array) -> Model:
        """Returns a copy whose vertex colors bilinearly interpolate the four `corners` colors over UV set 0."""
        u, v = np.hsplit(self.attributes["TEXCOORD0"][:, :2].clip(0, 1), 2)
        bottom, top = (left + (right - left) * u for left, right in (corners[:2], corners[2:]))
        return self.replace_attributes({"COLOR0": bottom + (top - bottom) * v})

    def get_mesh(self, submesh: int, semantics: frozenset[str]) -> Mesh:
        """Returns the mesh of `submesh`, with a default attribute for each of `semantics` that is missing.

        Equal arguments return the same object, so that backends can cache their buffers by identity.
        """
        missing = semantics.difference(self.attributes)
        if (submesh, missing) not in self._meshes:
            defaults = dict.fromkeys(missing, _pad_attribute(np.zeros((len(self.source_indices), 0))))
            self._meshes[submesh, missing] = Mesh(self.attributes | defaults, self.submeshes[submesh])
        return self._meshes[submesh, missing]


def merge_models(models: Sequence[Model], materials: Sequence[Sequence[Hashable]]) -> Model:
    """Returns the union of `models`, with one submesh for each distinct value in `materials`.

    `materials` has a value for each submesh of each model.
    """
    if len(models) == 1 and len(set(materials[0])) == len(materials[0]):
        return models[0]
    submeshes: dict[Hashable, list[NDArray[np.uint32]]] = {}
    vertex_count = uv_set_count = 0
    for model, model_materials in zip(models, materials, strict=True):
        for material, triangles in zip(model_materials, model.submeshes, strict=True):
            submeshes.setdefault(material, []).append(triangles + vertex_count)
        vertex_count += len(model.source_indices)
        uv_arrays = {id(model.attributes[f"TEXCOORD{index}"]) for index in range(UV_SET_COUNT)}
        uv_set_count = max(uv_set_count, len(uv_arrays))

    def concatenate_attribute(semantic: str, size: int) -> NDArray[np.float32]:
        return np.concatenate([model.attributes[semantic][:, :size] for model in models])

    uvs, *extra_uvs = (concatenate_attribute(f"TEXCOORD{index}", 2) for index in range(uv_set_count))
    merged = Model(
        concatenate_attribute("POSITION0", 3),
        concatenate_attribute("NORMAL0", 3),
        uvs,
        [np.concatenate(triangles) for triangles in submeshes.values()],
        tangents=concatenate_attribute("TANGENT0", 4),
        colors=concatenate_attribute("COLOR0", 4),
        extra_uvs=extra_uvs,
    )
    merged.lightmap_uv_warning = models[0].lightmap_uv_warning
    return merged


def _compute_bounds(positions: NDArray[Any]) -> tuple[Array, Array]:
    """Returns the center and the extents of the bounding box of `positions`."""
    bounds_min, bounds_max = positions.min(axis=0).astype(np.float64), positions.max(axis=0).astype(np.float64)
    return (bounds_min + bounds_max) / 2, (bounds_max - bounds_min) / 2


def _pad_attribute(values: NDArray[Any]) -> NDArray[np.float32]:
    """Pads `values` to four components. Missing components are 0, except for w, which is 1."""
    padded = np.zeros((len(values), 4), np.float32)
    padded[:, 3] = 1
    padded[:, : values.shape[1]] = values
    return padded


def _gather_attribute(values: NDArray[Any], indices: NDArray[np.intp]) -> NDArray[np.float32]:
    def gather_rows(rows: slice) -> NDArray[np.float32]:
        selected = indices[rows]
        gathered = values[selected]
        return _pad_attribute(gathered)

    return compute_rows(gather_rows, len(indices))
