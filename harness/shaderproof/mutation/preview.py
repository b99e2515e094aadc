"""Renders mutants at a reduced resolution, which is enough to kill most of them at a fraction of the cost."""

from __future__ import annotations

from msgspec.structs import replace

from shaderproof.config.case import Case
from shaderproof.config.scene_schema import LightConfig
from shaderproof.frame import Image
from shaderproof.mutation.rendering import MutantRenderer

MAX_DIVISOR = 4
_MIN_EXTENT = 64  # of an image or a shadow map, in pixels
_OUTLIER_MARGIN = 3  # the factor by which a preview's outliers must exceed the threshold


def create_preview(case: Case, max_divisor: int = MAX_DIVISOR) -> Case:
    """Returns `case` with its image and shadow maps reduced by up to `max_divisor`.

    It returns `case` itself if that is small, has ignored rectangles or a float image, or dispatches kernels.
    """
    config, (width, height) = case.config, case.config.size
    divisor = min(min(width, height) // _MIN_EXTENT, max_divisor)
    has_ignored_pixels = bool(config.compare.resolve_thresholds("cpu").ignore)
    if divisor < 2 or has_ignored_pixels or config.format == "float" or config.dispatches:
        return case

    def reduce_shadow_map(light: LightConfig) -> LightConfig:
        resolution = light.shadow_resolution
        return replace(light, shadow_resolution=max(resolution // divisor, _MIN_EXTENT)) if resolution else light

    lights = config.lights and tuple(map(reduce_shadow_map, config.lights))
    return replace(case, config=replace(config, size=(width // divisor, height // divisor), lights=lights, probes=()))


class PreviewRenderer(MutantRenderer):
    """A renderer of the mutants of a preview. It kills only those that change far more pixels than may differ."""

    def _is_passing(self, image: Image) -> bool:
        return not self._has_excess_outliers(self._original_image, image, _OUTLIER_MARGIN)
