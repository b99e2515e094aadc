"""Generates values for the render state that a shader leaves to a script, as in `Blend [_SrcBlend] [_DstBlend]`.

Such a value is 0 until a script sets it, and the blend factors Zero Zero or a color mask of 0 hide the shader's output.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from shaderproof.frontend.shaderlab.model import BlendState, PropertyReference, RenderState
from shaderproof.unity.materials.material import Material
from shaderproof.unity.pipelines.renderers import LAST_OPAQUE_QUEUE
from shaderproof.unity.shaders.programs import ProgramPass
from shaderproof.util.validation import Table

# Values of Unity's BlendMode, CompareFunction and ColorWriteMask.
_ZERO, _ONE, _SRC_ALPHA, _ONE_MINUS_SRC_ALPHA = 0, 1, 5, 10
_LESS_EQUAL, _ALWAYS = 4, 8
_ALL_CHANNELS, _ALL_BUT_GREEN, _ALL_BITS = 15, 11, 255
_CULL_OFF, _REPLACE = 0, 2  # of CullMode and StencilOp


def generate_state_values(material: Material) -> Table:
    """Returns the usual value of each name in the render state of `material` that is not one of its properties.

    For a shader without a material asset, blend properties that all default to Zero get values too.
    """
    values: Table = {}
    for shader_pass in material.selected_subshader.passes:
        if not isinstance(shader_pass, ProgramPass):
            continue
        state = shader_pass.definition.state
        blend = state.targets[0].blend
        is_blend_unset = material.description.asset is None and all(
            isinstance(factor, PropertyReference) and material.uniforms.get(factor.name) == _ZERO
            for factor in (blend.source, blend.destination)
        )
        for field, value in _generate_usual_values(state, material):
            if not isinstance(field, PropertyReference) or field.name.startswith("unity_"):
                continue
            if field.name not in material.shader.properties or (is_blend_unset and field in blend):
                values.setdefault(field.name, value)
    return values


def generate_nondefault_state_values(material: Material) -> Table:
    """Returns values with which the culling, depth and color mask commands of `material` differ from the defaults."""

    def list_fields(state: RenderState) -> Iterator[tuple[object, int]]:
        yield from ((state.cull, _CULL_OFF), (state.depth_test, _ALWAYS), (state.depth_write, 0))
        yield state.targets[0].color_mask, _ALL_BUT_GREEN

    return _collect_changed_values(material, list_fields)


def generate_stencil_write_values(material: Material) -> Table:
    """Returns values with which `material` writes the stencil buffer, where its properties control that."""
    return _collect_changed_values(
        material, lambda state: ((state.stencil.reference, 1), (state.stencil.front.passed, _REPLACE))
    )


def _collect_changed_values(
    material: Material, list_fields: Callable[[RenderState], Iterable[tuple[object, int]]]
) -> Table:
    """Returns the values that `list_fields` gives the names in the render state, if `material` has others."""
    states = (item.definition.state for item in material.selected_subshader.passes if isinstance(item, ProgramPass))
    return {
        field.name: value
        for state in states
        for field, value in list_fields(state)
        if isinstance(field, PropertyReference) and material.uniforms.get(field.name) != value
    }


def _generate_usual_values(state: RenderState, material: Material) -> Iterator[tuple[object, int]]:
    """Yields each field of `state` whose usual value for `material` is not always 0, with that value."""
    is_opaque, target, stencil = material.queue <= LAST_OPAQUE_QUEUE, state.targets[0], state.stencil
    yield from _generate_blend_factors(target.blend, material)
    yield target.color_mask, _ALL_CHANNELS
    yield state.depth_test, _LESS_EQUAL
    yield state.depth_write, int(is_opaque)
    yield state.depth_clip, 1
    yield stencil.reference, 1
    yield from ((mask, _ALL_BITS) for mask in (stencil.read_mask, stencil.write_mask))
    yield from ((face.compare, _ALWAYS) for face in (stencil.front, stencil.back))


def _generate_blend_factors(blend: BlendState, material: Material) -> Iterator[tuple[object, int]]:
    is_opaque = material.queue <= LAST_OPAQUE_QUEUE
    is_premultiplied = "_ColorMask" in material.shader.properties  # as in the shaders of Unity's UI and text
    destination = _ZERO if is_opaque else _ONE_MINUS_SRC_ALPHA
    yield blend.source, _ONE if is_opaque or is_premultiplied else _SRC_ALPHA
    yield blend.destination, destination
    yield blend.alpha_source, _ONE
    yield blend.alpha_destination, destination
