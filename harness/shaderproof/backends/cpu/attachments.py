"""Connects the planes of a tile row to the attachments of a render pass.

Rasterization is relative to the viewport: only the addresses of the planes include its origin.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shaderproof.backends.cpu.records import DEPTH_PLANE, FIRST_COLOR_PLANE, STENCIL_PLANE, TILE_SIZE
from shaderproof.backends.cpu.render_targets import RenderTargets, get_padded_shape
from shaderproof.frame import LoadOp, RenderPass


def list_cleared_planes(render_pass: RenderPass) -> tuple[int, ...]:
    depth, colors = render_pass.depth_attachment, render_pass.color_attachments
    indices = [index for index, color in enumerate(colors, FIRST_COLOR_PLANE) if color.load_op is LoadOp.CLEAR]
    return (DEPTH_PLANE, STENCIL_PLANE, *indices) if depth and depth.load_op is LoadOp.CLEAR else tuple(indices)


class PlaneBinder:
    """Fills the PLANE records `planes` for one execution of `render_pass`."""

    def __init__(self, render_pass: RenderPass, planes: Any) -> None:
        self._render_pass, self._planes = render_pass, planes
        self._staging_copies: list[tuple[NDArray[Any], NDArray[Any]]] = []  # destination and source

    def bind_attachments(self, targets: RenderTargets, *, has_stencil: bool, is_stored: bool) -> None:
        if depth := self._render_pass.depth_attachment:
            if depth.load_op is LoadOp.CLEAR:
                self._planes[DEPTH_PLANE].clear_value[0] = depth.clear_value
                targets.clear_stencil(depth, self._render_pass.viewport)
            if is_stored or depth.load_op is LoadOp.LOAD:
                self.bind_plane(DEPTH_PLANE, targets.get_plane(depth.texture, depth.layer))
                if has_stencil:
                    self.bind_plane(STENCIL_PLANE, targets.get_stencil_plane(depth.texture, depth.layer))
        for index, color in enumerate(self._render_pass.color_attachments, FIRST_COLOR_PLANE):
            if color.load_op is LoadOp.CLEAR:
                self._planes[index].clear_value[:] = color.clear_value
            if is_stored or color.load_op is LoadOp.LOAD:
                self.bind_plane(index, targets.get_plane(color.texture, color.layer))

    def bind_plane(self, plane_index: int, texels: NDArray[Any]) -> None:
        """Points the plane `plane_index` at the viewport's origin in `texels`.

        Tiles are stored whole, so a viewport that ends inside a tile is rendered to a padded staging array.
        """
        if viewport := self._render_pass.viewport:
            texels, (width, height) = texels[viewport.slices], self._render_pass.viewport_size
            if width % TILE_SIZE or height % TILE_SIZE:
                staging = np.empty_like(texels, shape=get_padded_shape(width, height) + texels.shape[2:])
                staging[:height, :width] = texels
                self._staging_copies.append((texels, staging[:height, :width]))
                texels = staging
        plane = self._planes[plane_index]
        plane.texels = texels.ctypes.data
        plane.height, plane.width = texels.shape[:2]
        plane.bytes_per_row, _, plane.bytes_per_sample = texels.strides[:3]

    def copy_staging_arrays(self) -> None:
        """Completes the attachments. Call this method after the pass is rasterized."""
        for destination, source in self._staging_copies:
            destination[...] = source
