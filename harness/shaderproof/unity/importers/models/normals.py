"""Calculates a mesh's normals from its faces, with the weights and the hard edges of its import settings."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shaderproof.unity.geometry import Array, cross, deduplicate_rows, dot, normalize, round_to_float32, sine_and_cosine
from shaderproof.unity.importers.chunks import split_rows
from shaderproof.unity.importers.models.model import DEFAULT_NORMAL
from shaderproof.unity.importers.models.settings import ModelSettings, SmoothingSource
from shaderproof.unity.importers.models.source import SourceMesh

MAX_SMOOTHED_FACES = 256  # the maximum number of faces averaged at one vertex


class NormalCalculator:
    """Calculates a normal for each corner of `triangles`, which index the corners of `mesh`."""

    def __init__(self, mesh: SourceMesh, triangles: NDArray[Any], settings: ModelSettings) -> None:
        self._settings = settings
        self._triangle_points = mesh.corner_points[triangles]
        labels = mesh.corner_points  # only corners with equal labels are averaged
        if settings.welds_vertices:
            labels = deduplicate_rows(mesh.points)[1][labels]
        self._groups: NDArray[Any] | None = None
        self._min_cosine = -np.inf
        prefers_groups = settings.smoothing_source in (SmoothingSource.PREFER_GROUPS, SmoothingSource.GROUPS)
        if prefers_groups and mesh.smoothing_groups is not None:
            corner_groups, first_corners = mesh.smoothing_groups.repeat(mesh.polygon_sizes), triangles[:, 0]
            self._groups = corner_groups[first_corners]
        elif prefers_groups and mesh.hard_edges is not None:
            labels = _label_smooth_fans(labels, mesh.polygon_sizes, mesh.hard_edges)
        elif settings.smoothing_source in (SmoothingSource.PREFER_GROUPS, SmoothingSource.ANGLE):
            self._min_cosine = sine_and_cosine(settings.smoothing_angle)[1]
        labels = labels[triangles.ravel()].astype(np.uint32)
        self._order = np.argsort(labels, kind="stable")
        self._labels = labels[self._order]

    def compute_normals(self, points: Array) -> NDArray[np.float32]:
        """Returns the corners' normals when the mesh's points are at `points`."""
        labels, normals = self._labels, np.empty((len(self._order), 3), np.float32)
        for rows in split_rows(len(labels)):
            start, stop = np.searchsorted(labels, labels[[rows.start, rows.stop - 1]], "right")
            start = start if rows.start and labels[rows.start - 1] == labels[rows.start] else rows.start
            if start < stop:  # a chunk ends after the last corner with a label
                corners = self._order[start:stop]
                normals[corners] = self._average_faces(points, corners, labels[start:stop])
        return normals

    def _average_faces(self, points: Array, corners: NDArray[np.intp], labels: NDArray[Any]) -> Array:
        faces = corners // 3
        a, b, c = (points[self._triangle_points[faces, (corners + shift) % 3]] for shift in range(3))
        weighted = cross(b - a, c - a)
        directions = normalize(weighted)
        if not self._settings.weighs_normals_by_area:
            weighted = directions
        if self._settings.weighs_normals_by_angle:
            cosines = dot(normalize(b - a), normalize(c - a)).clip(-1, 1)
            angles = round_to_float32(np.arccos(cosines))[:, np.newaxis]
            weighted = weighted * angles
        sums = weighted.copy()
        for shift in range(1, MAX_SMOOTHED_FACES):
            if not len(first := np.flatnonzero(labels[:-shift] == labels[shift:])):
                break
            if self._groups is None:
                first = first[dot(directions[first], directions[first + shift]) > self._min_cosine]
            else:
                groups = self._groups[faces]
                first = first[groups[first] & groups[first + shift] != 0]
            second = first + shift
            first_weighted, second_weighted = weighted[first], weighted[second]
            sums[first] += second_weighted
            sums[second] += first_weighted
        return np.asarray(normalize(sums, normalize(directions, DEFAULT_NORMAL)))


def list_next_corners(polygon_sizes: NDArray[Any]) -> NDArray[np.intp]:
    """Returns the index of each corner's successor in its polygon."""
    ends = np.cumsum(polygon_sizes)
    successors = np.arange(1, polygon_sizes.sum() + 1)
    successors[ends - 1] -= polygon_sizes
    return successors


def _label_smooth_fans(
    corner_points: NDArray[Any], polygon_sizes: NDArray[Any], hard_edges: NDArray[np.bool_]
) -> NDArray[Any]:
    """Returns a label for each corner, which is equal for the corners at one point that soft edges connect."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if not len(starts := np.flatnonzero(~hard_edges)):
        return np.arange(len(corner_points))
    ends = list_next_corners(polygon_sizes)[starts]
    corners, neighbors = np.append(starts, ends), np.append(ends, starts)
    # The graph is bipartite: each corner is linked to the end of each of its soft edges.
    edge_ends = deduplicate_rows(np.column_stack([corner_points[corners], corner_points[neighbors]]))[1]
    corner_count = len(corner_points)
    size = corner_count + len(corners)
    graph = coo_array((np.ones(len(corners), bool), (corners, corner_count + edge_ends)), (size, size))
    return np.asarray(connected_components(graph, directed=False)[1][:corner_count])
