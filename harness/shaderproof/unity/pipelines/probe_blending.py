"""Selects and weights the two reflection probes of each renderer."""

from __future__ import annotations

import numpy as np

from shaderproof.unity.pipelines.context import RenderContext
from shaderproof.unity.pipelines.reflection_probe import compute_decode_parameters
from shaderproof.unity.pipelines.renderers import VisibleRenderer
from shaderproof.unity.pipelines.shader_inputs import NO_INPUTS, ShaderInputs
from shaderproof.unity.scene import ReflectionProbe

_MIN_EXTENT = 1e-3  # gives flat bounds a volume
_EMPTY_SECOND_PROBE = ShaderInputs(
    {"unity_SpecCube1_BoxMin": (1.0, 1.0, 1.0, 1.0), "unity_SpecCube1_BoxMax": (0.0, 0.0, 0.0, 1.0)}
)


class ProbeSelector:
    """A selector among the reflection probes of the scene of `context`.

    If `blends_per_pixel` is set, the w components of the boxes hold blend distances and importance instead of a weight.
    """

    def __init__(self, context: RenderContext, *, blends_per_pixel: bool) -> None:
        self._state = context.state
        self._blends_per_pixel = blends_per_pixel
        self._probes = probes = context.scene.environment.reflection_probes
        margins = [0.0 if blends_per_pixel else probe.blend_distance for probe in probes]
        self._minimums = np.array([probe.box_min - margin for probe, margin in zip(probes, margins, strict=True)])
        self._maximums = np.array([probe.box_max + margin for probe, margin in zip(probes, margins, strict=True)])

    def create_object_inputs(self, renderer: VisibleRenderer) -> ShaderInputs:
        """Returns the `unity_SpecCube` inputs of `renderer`. A slot without a probe keeps the default reflection."""
        usage = renderer.component.lighting.reflection_probe_usage
        if not self._probes or usage == "off" or not (ranking := self._rank_probes(renderer)):
            return NO_INPUTS
        (first, first_overlap), *others = ranking
        if not others or (usage == "simple" and not self._blends_per_pixel):
            weight = first_overlap if usage == "blend_with_skybox" else 1.0
            inputs = self._create_slot_inputs(0, first, weight)
            return inputs | _EMPTY_SECOND_PROBE if self._blends_per_pixel else inputs
        second, second_overlap = others[0]
        is_dominant = first.importance > second.importance
        is_nested = (first.box_min >= second.box_min).all() and (first.box_max <= second.box_max).all()
        weight = first_overlap if is_dominant or is_nested else first_overlap / (first_overlap + second_overlap)
        return self._create_slot_inputs(0, first, weight) | self._create_slot_inputs(1, second, float(is_dominant))

    def _rank_probes(self, renderer: VisibleRenderer) -> list[tuple[ReflectionProbe, float]]:
        """Returns each probe that overlaps `renderer`, with the fraction of the renderer's bounds that it contains.

        The order is by descending importance, then by descending fraction, then by ascending volume.
        """
        anchor, extents = renderer.component.lighting.anchor, np.maximum(renderer.extents, _MIN_EXTENT)
        center = renderer.center if anchor is None else anchor
        minimum, maximum = center - extents, center + extents
        starts, ends = np.maximum(self._minimums, minimum), np.minimum(self._maximums, maximum)
        lengths = ends - starts
        x, y, z = (lengths / (2 * extents)).clip(0, 1).T
        overlaps = zip(self._probes, (x * y * z).round(6).tolist(), strict=True)
        return sorted(
            ((probe, overlap) for probe, overlap in overlaps if overlap > 0),
            key=lambda item: (-item[0].importance, -item[1], float(np.prod(item[0].box_max - item[0].box_min))),
        )

    def _create_slot_inputs(self, slot: int, probe: ReflectionProbe, weight: float) -> ShaderInputs:
        name = f"unity_SpecCube{slot}"
        margin = 0.0 if self._blends_per_pixel else probe.blend_distance
        uniforms = {
            f"{name}_HDR": compute_decode_parameters(probe.intensity, self._state.settings.is_linear),
            f"{name}_ProbePosition": (*probe.position, float(probe.uses_box_projection)),
            f"{name}_BoxMin": (*(probe.box_min - margin), weight),
            f"{name}_BoxMax": (*(probe.box_max + margin), probe.blend_distance),
        }
        return ShaderInputs(uniforms, {name: self._state.get_texture_source(probe.texture)})
