"""Computes cube map texel directions, and converts cross, strip, panorama and sphere map images to faces."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shaderproof.diagnostics import ShaderproofError
from shaderproof.frame import Image
from shaderproof.frame.cube_map import FACE_AXES, find_nearest_texels
from shaderproof.unity.geometry import Array, normalize, round_to_float32

_LAYOUTS = {
    (1, 1): [(0, 0)] * 6,
    (6, 1): [(column, 0) for column in range(6)],
    (1, 6): [(0, row) for row in range(6)],
    (4, 3): [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (3, 1)],
    (3, 4): [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (1, 3)],
}
"""The column and row of each face, by the layout's column count and row count."""

MAX_PROJECTED_FACE_SIZE = 512


def compute_texel_directions(size: int, offset: float = 0.5) -> Array:
    """Returns the unit direction of each texel of a cube map of `size`, by face, row and column.

    The direction is `offset` texels from the texel's first corner, along both axes.
    """
    return _compute_face_directions((np.arange(size) + offset) * 2 / size - 1)


def _compute_face_directions(steps: Array) -> Array:
    """Returns the unit directions, by face, row and column, at the coordinates `steps`. A face spans -1 to 1."""
    across, down, outward = (FACE_AXES[:, np.newaxis, np.newaxis, axis] for axis in range(3))
    columns, rows = steps[:, np.newaxis], steps[:, np.newaxis, np.newaxis]
    directions = outward + across * columns + down * rows
    return normalize(directions)


def compute_texel_heights(size: int) -> Array:
    """Returns the y component of `compute_texel_directions(size)`, without computing x and z."""
    steps = (np.arange(size) + 0.5) * 2 / size - 1
    across, down, outward = (FACE_AXES[:, np.newaxis, np.newaxis, axis, 1] for axis in range(3))
    rows = steps[:, np.newaxis]
    directions, square_lengths = outward + across * steps + down * rows, 1 + steps * steps + rows * rows
    lengths = np.sqrt(square_lengths)
    return np.asarray(directions / lengths)


def sample_nearest_texels(faces: NDArray[Any], directions: Array) -> NDArray[Any]:
    indices = find_nearest_texels(directions, faces.shape[1])
    texels = faces[indices]
    return np.asarray(texels)


def add_face_borders(faces: NDArray[Any]) -> NDArray[Any]:
    """Returns `faces` with a border of one texel from the adjacent faces, for seamless filtering."""
    size = faces.shape[1]
    return sample_nearest_texels(faces, _compute_face_directions((np.arange(-1, size + 1) + 0.5) * 2 / size - 1))


def sample_trilinearly(levels: tuple[NDArray[Any], NDArray[Any]], fraction: float, directions: Array) -> Array:
    """Returns the RGB colors at `directions`, at `fraction` between two mip `levels` from `add_face_borders`."""
    face, v, u = _project_to_faces(directions.astype(np.float32))
    colors = []
    for texels in levels:
        stride, flat_texels = texels.shape[1], texels.reshape(-1, 3)
        y, x = (coordinate * np.float32(stride - 2) + np.float32(0.5) for coordinate in (v, u))
        row, column = np.floor(y), np.floor(x)
        index = (face * stride + row.astype(np.intp)) * stride + column.astype(np.intp)
        corners = [flat_texels.take(index + offset, axis=0) for offset in (0, 1, stride, stride + 1)]
        top, bottom = (
            left + (right - left) * (x - column)[..., np.newaxis] for left, right in (corners[:2], corners[2:])
        )
        colors.append(top + (bottom - top) * (y - row)[..., np.newaxis])
    return np.asarray(colors[0] + (colors[1] - colors[0]) * np.float32(fraction))


def _project_to_faces(directions: NDArray[np.float32]) -> tuple[NDArray[Any], ...]:
    """Returns the face of each of `directions`, and its row and column coordinates from 0 to 1."""
    x, y, z = np.moveaxis(directions, -1, 0)
    is_x = (abs(x) >= abs(y)) & (abs(x) >= abs(z))
    is_y = ~is_x & (abs(y) >= abs(z))
    major = np.where(is_x, x, np.where(is_y, y, z))
    across = np.where(is_x, -z / major, x / np.where(is_y, abs(major), major))
    down = np.where(is_y, z / major, -y / abs(major))
    return np.where(is_x, 0, np.where(is_y, 2, 4)) + (major < 0), (down + 1) / 2, (across + 1) / 2


def extract_faces(image: Image) -> NDArray[Any]:
    """Returns the six cube map faces in `image`, whose aspect ratio determines its layout."""
    height, width, _ = image.shape
    if width == 2 * height:
        return project_panorama(image, height // 2)
    for (columns, rows), cells in _LAYOUTS.items():
        size = width // columns
        if (size * columns, size * rows) == (width, height):
            faces = [image[row * size : (row + 1) * size, column * size : (column + 1) * size] for column, row in cells]
            if (columns, rows) == (3, 4):  # the -z face of a vertical cross is rotated by 180 degrees
                faces[5] = faces[5][::-1, ::-1]
            return np.stack(faces)
    raise ShaderproofError(
        f"an image of {width}x{height} has no cube map layout; use a panorama (2:1), a cross (4:3, 3:4), "
        "a strip (6:1, 1:6), one square for all faces, or six 'faces'"
    )


def has_face_layout(width: int, height: int) -> bool:
    """Returns whether an image of `width` by `height` fits a cross, strip or single-face layout."""
    return any(width * rows == height * columns and width % columns == 0 for columns, rows in _LAYOUTS)


def project_sphere_map(image: Image) -> NDArray[Any]:
    """Returns the six cube map faces of the sphere map `image`, whose center texel reflects +z."""
    height, width, _ = image.shape
    half_vectors = normalize(
        compute_texel_directions(min(max(height // 2, 1), MAX_PROJECTED_FACE_SIZE)) + np.array([0.0, 0.0, 1.0])
    )
    column, row = ((0.5 - half_vectors[..., axis] / 2) * length for axis, length in enumerate((width, height)))
    return np.asarray(image[row.astype(np.intp).clip(0, height - 1), column.astype(np.intp).clip(0, width - 1)])


def project_panorama(image: Image, face_size: int, offset: float = 0.5) -> NDArray[Any]:
    """Returns the six cube map faces of the latitude-longitude `image`, whose center is at +z.

    `offset` is the position of a texel's value within the texel, in the faces and, from the bottom left, in `image`.
    Faces of more than `MAX_PROJECTED_FACE_SIZE` texels are reduced to that size.
    """
    height, width, _ = image.shape
    size = min(max(face_size, 1), MAX_PROJECTED_FACE_SIZE)
    x, y, z = np.moveaxis(compute_texel_directions(size, 0.5 + (offset - 0.5) * size / max(face_size, 1)), -1, 0)
    column, column_fraction = np.divmod(round_to_float32(np.arctan2(x, z) / (2 * np.pi) + 0.5) * width - offset, 1)
    row, row_fraction = np.divmod(round_to_float32(np.arccos(y) / np.pi) * height + offset - 1, 1)
    total = np.zeros((*x.shape, 4))
    for row_step, row_weight in enumerate((1 - row_fraction, row_fraction)):
        for column_step, column_weight in enumerate((1 - column_fraction, column_fraction)):
            texels = image[
                (row + row_step).clip(0, height - 1).astype(np.intp), (column + column_step).astype(np.intp) % width
            ]
            total += texels * (row_weight * column_weight)[..., np.newaxis]
    return (np.rint(total) if image.dtype == np.uint8 else total).astype(image.dtype)
