"""Vector and matrix functions whose results are bit-identical on every machine.

Sums and products are IEEE operations in a fixed order, never BLAS. Results of the platform's math library are rounded
to float32 immediately, so that a later cancellation cannot amplify differences in their least significant bits.
Matrices are row-major and multiply column vectors.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Array = NDArray[np.float64]

IDENTITY: Array = np.eye(4)


def round_to_float32(value: ArrayLike) -> Array:
    """Rounds `value` to float32 precision, and magnitudes below 1e-14 to 0. The result is float64."""
    exact = np.asarray(value, np.float64)
    return np.where(np.abs(exact) < 1e-14, 0.0, exact.astype(np.float32)).astype(np.float64)


def sine_and_cosine(degrees: float) -> tuple[float, float]:
    angle = math.radians(degrees % 360)
    sine, cosine = round_to_float32((math.sin(angle), math.cos(angle))).tolist()
    return sine, cosine


def tangent(degrees: float) -> float:
    return float(np.float32(math.tan(math.radians(degrees))))


def dot(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    """Returns the dot products of the 3-vectors along the last axis of `a` and `b`."""
    ax, ay, az, bx, by, bz = a[..., 0], a[..., 1], a[..., 2], b[..., 0], b[..., 1], b[..., 2]
    products = ax * bx + ay * by + az * bz
    return np.asarray(products)


def cross(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    yzx, zxy = [1, 2, 0], [2, 0, 1]
    minuend = a.take(yzx, -1) * b.take(zxy, -1)
    subtrahend = a.take(zxy, -1) * b.take(yzx, -1)
    return np.asarray(minuend - subtrahend)


def normalize(vectors: NDArray[Any], fallback: ArrayLike = 0.0) -> NDArray[Any]:
    """Returns `vectors` with unit length, and `fallback` for each zero-length vector."""
    length = np.sqrt(dot(vectors, vectors))[..., np.newaxis]
    return np.where(length > 1e-20, vectors / np.maximum(length, 1e-20), fallback)


def multiply_matrices(first: Array, *others: Array) -> Array:
    for other in others:
        first = (first[:, :, np.newaxis] * other).sum(axis=1)
    return first


def transform_points(matrix: Array, points: Array, w: float = 1.0) -> Array:
    """Applies the affine `matrix` to `points`, which are directions if `w` is 0."""
    linear, translation = dot(matrix[:3, :3], points[..., np.newaxis, :]), matrix[:3, 3]
    transformed = linear + w * translation
    return np.asarray(transformed)


def create_rotation(euler: Sequence[float]) -> Array:
    """Returns the 3x3 matrix that rotates about z, then x, then y, by the angles `euler` in degrees.

    The columns of the matrix are the right, up and forward vectors.
    """
    (sx, cx), (sy, cy), (sz, cz) = map(sine_and_cosine, euler)
    return np.array(
        [
            [cy * cz + sy * sx * sz, sy * sx * cz - cy * sz, sy * cx],
            [cx * sz, cx * cz, -sx],
            [cy * sx * sz - sy * cz, sy * sz + cy * sx * cz, cy * cx],
        ]
    )


def create_look_rotation(direction: Array) -> Array:
    """Returns the 3x3 rotation whose forward vector is `direction` and whose right vector is horizontal."""
    forward = normalize(direction, (0.0, 0.0, 1.0))
    x, _, z = forward.tolist()
    right = normalize(np.array([z, 0.0, -x]), (1.0, 0.0, 0.0))
    return np.stack([right, cross(forward, right), forward], axis=1)


def create_trs_matrices(
    position: ArrayLike, axes: Array, scale: Sequence[float] = (1.0, 1.0, 1.0)
) -> tuple[Array, Array]:
    """Returns the local-to-world matrix for `position`, the rotation `axes` and `scale`, and its inverse.

    `axes` must be orthonormal. For an axis whose scale is 0, the inverse also scales by 0.
    """
    local_to_world, world_to_local = IDENTITY.copy(), IDENTITY.copy()
    local_to_world[:3, :3], local_to_world[:3, 3] = axes * scale, position
    world_to_local[:3, :3] = (axes * [1 / factor if abs(factor) > 1e-20 else 0.0 for factor in scale]).T
    world_to_local[:3, 3] = -dot(world_to_local[:3, :3], local_to_world[:3, 3])
    return local_to_world, world_to_local


def create_perspective(half_width: float, half_height: float, near: float, far: float) -> Array:
    """Returns OpenGL's perspective projection matrix for the clip planes `near` and `far`.

    `half_width` and `half_height` are the half extents of the frustum at a distance of 1.
    """
    depth = [0, 0, (far + near) / (near - far), 2 * far * near / (near - far)]
    return np.array([[1 / half_width, 0, 0, 0], [0, 1 / half_height, 0, 0], depth, [0, 0, -1, 0]])


def create_orthographic(half_width: float, half_height: float, near: float, far: float) -> Array:
    depth = [0, 0, 2 / (near - far), (far + near) / (near - far)]
    return np.array([[1 / half_width, 0, 0, 0], [0, 1 / half_height, 0, 0], depth, [0, 0, 0, 1]])


def invert_projection(projection: Array) -> Array:
    (a, b), (c, d) = projection[2:, 2:].tolist()
    scales = projection.diagonal()[:2]
    inverse = np.diag([*(1 / scales), 0, 0])
    inverse[2:, 2:] = np.array([[d, -b], [-c, a]]) / (a * d - b * c)
    if (offsets := projection[:2, 2]).any():  # an off-center frustum
        depth_row = inverse[2, 2:]
        inverse[:2, 2:] = np.outer(-offsets / scales, depth_row)
    return inverse


def deduplicate_rows[T: np.number](rows: NDArray[T]) -> tuple[NDArray[T], NDArray[np.intp]]:
    """Returns the distinct `rows` in order of first occurrence, and each input row's index among them.

    Unlike `np.unique`, this function allocates only one copy of `rows`.
    """
    sort_keys = np.add(rows, 0, order="C").view(f"V{rows.shape[1] * rows.itemsize}").ravel()  # adding 0 turns -0 into 0
    sorted_order = np.argsort(sort_keys, kind="stable")
    sort_keys.sort()
    is_first = np.append(True, sort_keys[1:] != sort_keys[:-1])
    del sort_keys
    first = sorted_order[is_first]
    file_order = np.argsort(first)  # preserves the order of first occurrence
    indices = np.empty(len(rows), np.intp)
    indices[sorted_order] = np.argsort(file_order)[np.cumsum(is_first) - 1]
    unique_indices = first[file_order]
    return rows[unique_indices], indices
