"""Recognizes two frames that have the same image, without rendering them."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec.structs import astuple

from shaderproof.backends.uniforms import pack_uniform_block
from shaderproof.frame import Copy, Draw, Frame, RenderPass, Texture


def is_same_frame(first: Frame, second: Frame) -> bool:
    """Returns whether `first` and `second` run the same IR, with the same state and inputs.

    Meshes, buffers, dispatches and uploaded textures are compared by identity, so a false result proves nothing.
    """
    return _describe_item(first, {}) == _describe_item(second, {})


def _describe_item(item: object, target_indices: dict[Texture, int]) -> object:
    """Returns a comparable form of `item`, a part of a frame. `target_indices` numbers its render targets."""
    match item:
        case Texture(is_render_target=True):
            return target_indices.setdefault(item, len(target_indices)), item.descriptor
        case Draw():
            stages = [(stage.digest, pack_uniform_block(item, stage.uniform_layout)) for stage in item.program.shaders]
            textures = _describe_item(item.textures, target_indices)
            return stages, item.mesh, item.state, textures, item.instance_count, item.buffers
        case Frame() | RenderPass() | Copy():
            return _describe_item(astuple(item), target_indices)
        case Mapping():
            return {key: _describe_item(value, target_indices) for key, value in item.items()}
        case tuple() | list():
            return [_describe_item(element, target_indices) for element in item]
    return item
