"""Scores the visibility of a shader's output in an image."""

from __future__ import annotations

import numpy as np
from msgspec.structs import replace

from shaderproof import comparison, unity
from shaderproof.backends.registry import REFERENCE_BACKEND
from shaderproof.comparison.comparator import compute_channel_max
from shaderproof.frame import Draw, Image
from shaderproof.runner.rendering import render_frame
from shaderproof.scaffold.material_inputs import is_user_material

SUFFICIENT_SCORE = 2.5  # no further scene is tried after this score
UNIFORM_COLOR_SCORE = 0.2  # the score of one color with a silhouette
_SUFFICIENT_COVERAGE = 0.08  # as a fraction of the image
_SUFFICIENT_CONTRAST = 48  # the mean difference from the background, in 8-bit levels
_MIN_PIXEL_COUNT = 16
_MIN_DIFFERENCE = 6  # in 8-bit levels
_VISIBILITY_BONUS = UNIFORM_COLOR_SCORE / 2  # added once for being visible, and again for a silhouette


def _quantize_rgb(image: Image) -> Image:
    return (image if image.dtype == np.uint8 else np.nan_to_num(image).clip(0, 1) * 255)[..., :3].astype(np.int16)


def _compute_differences(image: Image, background: Image) -> Image:
    return compute_channel_max(np.abs(_quantize_rgb(image) - _quantize_rgb(background)))


def render_without_asset(plan: unity.Plan) -> Image:
    """Returns the image of `plan` without the color passes of the user's material. Its shadows remain."""

    def is_retained(draw: Draw) -> bool:
        origin = plan.origins[draw]
        is_auxiliary = origin.shader_pass.light_mode in origin.selection_context.pipeline.auxiliary_light_modes
        return is_auxiliary or not is_user_material(origin.material)

    frame = plan.frame.map_render_passes(lambda item: replace(item, draws=list(filter(is_retained, item.draws))))
    return render_frame(frame, REFERENCE_BACKEND)


def has_visible_difference(image: Image, background: Image) -> bool:
    return bool(np.count_nonzero(_compute_differences(image, background) >= _MIN_DIFFERENCE) >= _MIN_PIXEL_COUNT)


def score_image(image: Image, background: Image | None) -> float:
    """Returns the color entropy, in bits, of the pixels of `image` that differ from `background`.

    The score is scaled down if those pixels cover only a small fraction of the image, or differ only slightly: the
    colors of a faint transparent object are those of its backdrop.
    """
    colors = _quantize_rgb(image)
    differences = np.full(image.shape[:2], 255) if background is None else _compute_differences(image, background)
    changed = differences >= _MIN_DIFFERENCE
    if changed.sum() < _MIN_PIXEL_COUNT or (background is None and comparison.is_blank(image)):
        return 0.0
    counts = np.bincount((colors[changed] >> 4) @ np.array([256, 16, 1]))
    probabilities = counts[counts > 0] / counts.sum()
    bits = -(probabilities * np.log2(probabilities)).sum() + _VISIBILITY_BONUS * (1 if changed.all() else 2)
    coverage = min(changed.mean() / _SUFFICIENT_COVERAGE, 1)
    contrast = min(differences[changed].mean() / _SUFFICIENT_CONTRAST, 1)
    return round(float(bits * coverage * contrast), 4)
