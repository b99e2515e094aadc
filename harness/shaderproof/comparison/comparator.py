"""The per-pixel comparison that the CPU and GPU modes share.

Each pixel has a range of allowed colors, and is an outlier if it exceeds that range by more than the tolerance. While
the outliers are within `stray_percent`, those that are explained by an edge shifted by one pixel are tolerated. The
remaining differences are added to the expected image, and SSIM and the color error are computed on that residual.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shaderproof.comparison.images import convert_to_common_format
from shaderproof.comparison.results import Comparison, Metric, PixelStatus
from shaderproof.comparison.thresholds import Thresholds
from shaderproof.frame import Frame, Image, get_white_level

type Mask = NDArray[np.bool_]
type RenderFunction = Callable[[Frame], Image]

_NAN_SENTINEL = 128  # represents NaN in `convert_to_comparison_scale`, well above the value for infinity
_METRIC_DEFINITIONS: dict[str, tuple[str, str, Literal["min", "max"]]] = {
    "ssim": ("mean SSIM", "", "min"),
    "window_ssim": ("worst-window SSIM", "", "min"),
    "color_error": ("color error", "levels", "max"),
    "stray_percent": ("outlier pixels", "% of pixels", "max"),
    "not_finite": ("NaN or infinity in one image only", "pixels", "max"),
}


class ColorRange(NamedTuple):
    """The minimum and maximum of each sample, on the scale of `convert_to_comparison_scale`."""

    low: Image
    high: Image

    def clamp_image(self, image: Image) -> Image:
        if self.low is self.high:
            return self.low
        raised: Image = np.maximum(image, self.low)
        return np.minimum(raised, self.high)

    def include_image(self, image: Image) -> ColorRange:
        """Returns the smallest range that contains this one and `image`."""
        return ColorRange(np.minimum(self.low, image), np.maximum(self.high, image))


class ErrorBounds(NamedTuple):
    """The color range that a conformant driver may produce, and the `unstable` pixels that may have any color."""

    color_range: ColorRange
    unstable: Mask


def convert_to_comparison_scale(image: Image) -> Image:
    """Maps the samples of `image` to a finite scale on which one tolerance applies to all values.

    Above 1 the scale is logarithmic.
    """
    if image.dtype == np.uint8:
        return image
    magnitude = np.minimum(np.abs(image), np.finfo(np.float32).max)
    scaled = np.where(magnitude > 1, np.copysign(1 + np.log(np.maximum(magnitude, 1)), image), image)
    return np.nan_to_num(scaled, nan=_NAN_SENTINEL)


def compute_absolute_difference(first: Image, second: Image) -> Image:
    larger, smaller = np.maximum(first, second), np.minimum(first, second)
    return np.asarray(larger - smaller)


def compute_channel_max(image: Image) -> Image:
    largest: Image = reduce(np.maximum, np.moveaxis(image, 2, 0))
    return largest


def reduce_neighborhood(image: Image, reducer: np.ufunc) -> Image:
    """Reduces each pixel's 3x3 neighborhood with `reducer`, which is `np.minimum` or `np.maximum`."""
    for before, after in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        source, image = image, image.copy()
        reducer(image[before], source[after], out=image[before])
        reducer(image[after], source[before], out=image[after])
    return image


def compare_images(
    expected: Image,
    actual: Image,
    thresholds: Thresholds,
    bounds: ErrorBounds | None = None,
    transparent: Mask | None = None,
) -> Comparison:
    """Compares `actual` with `expected`, allowing for `bounds` and excluding the pixels in the `transparent` mask."""
    if expected.shape[:2] != actual.shape[:2]:
        sizes = [f"{image.shape[1]}x{image.shape[0]}" for image in (expected, actual)]
        return Comparison(False, 0.0, (f"the image is {sizes[1]}, but {sizes[0]} was expected",), expected, actual)
    expected, actual = convert_to_common_format(expected, actual)
    is_float = expected.dtype != np.uint8
    notes = _describe_non_finite_pixels(actual) if is_float else ()
    if np.array_equal(expected.view(np.uint8), actual.view(np.uint8)):
        metrics = _evaluate_metrics(thresholds, ssim=1, window_ssim=1, color_error=0, stray_percent=0)
        return Comparison(True, 1.0, (), expected, actual, notes, metrics, identical=True, ignored=thresholds.ignore)

    from shaderproof.comparison.ssim import SsimResult, compute_ssim

    exclusions = _collect_exclusion_masks(expected.shape[:2], thresholds, bounds, transparent)
    scaled_expected, scaled_actual = convert_to_comparison_scale(expected), convert_to_comparison_scale(actual)
    for mask in exclusions.values():
        scaled_actual = np.where(mask[..., np.newaxis], scaled_expected, scaled_actual)
    level = get_white_level(scaled_expected) / 255
    # The 0.01 covers the rounding of 8-bit values that were converted to floats.
    tolerance = (thresholds.tolerance + 0.01) * level if is_float else math.floor(thresholds.tolerance)
    allowed, nearest = ColorRange(scaled_expected, scaled_expected), scaled_expected
    excess = compute_absolute_difference(scaled_actual, nearest)
    if bounds or (thresholds.filter_shift and excess.max() > tolerance):  # most correct images need no wider range
        allowed = _compute_allowed_range(scaled_expected, thresholds, bounds)
        nearest = allowed.clamp_image(scaled_actual)
        excess = compute_absolute_difference(scaled_actual, nearest)
    is_outlier = excess > tolerance
    errors = compute_channel_max(excess * is_outlier) if is_outlier.any() else np.zeros(excess.shape[:2], excess.dtype)
    outlier_percent = 100 * int(np.count_nonzero(errors)) / errors.size
    if 0 < outlier_percent <= thresholds.stray_percent:
        shifted = _find_shifted_edges(errors > 0, scaled_actual, allowed, tolerance, thresholds)
        errors[shifted], is_outlier[shifted] = 0, False
    max_error = float(errors.max())
    residual_ssim = SsimResult(1, 1)
    if max_error:  # the uint8 difference wraps around, but the sum lies between the two images
        residual_ssim = compute_ssim(scaled_expected, scaled_expected + (scaled_actual - nearest) * is_outlier)
    metrics = _evaluate_metrics(
        thresholds,
        ssim=residual_ssim.mean,
        window_ssim=residual_ssim.worst,
        color_error=round(max_error / level, 2),
        stray_percent=outlier_percent,
    )
    if is_float:
        finiteness_differs = (np.isfinite(expected) != np.isfinite(actual)) | (np.isnan(expected) != np.isnan(actual))
        non_finite_count = int((finiteness_differs.any(2) & (errors > 0)).sum())
        metrics = _evaluate_metrics(thresholds, not_finite=non_finite_count) + metrics

    def classify_pixels() -> NDArray[np.uint8]:
        differs = compute_channel_max(compute_absolute_difference(scaled_expected, scaled_actual)) > 0
        statuses = differs * np.uint8(PixelStatus.TOLERATED)
        for status, mask in {PixelStatus.FAILED: errors > 0, **exclusions}.items():
            statuses[mask] = status
        return statuses

    reasons = tuple(str(metric) for metric in metrics if not metric.passed)
    if PixelStatus.IGNORED in exclusions and _build_ignore_mask(errors.shape, thresholds).all():
        reasons += ("the ignored regions cover the whole image, so nothing was compared",)
    raw_ssim = compute_ssim(expected, actual).mean
    return Comparison(
        not reasons,
        raw_ssim,
        reasons,
        expected,
        actual,
        notes,
        metrics,
        ignored=thresholds.ignore,
        errors=errors,
        classify_pixels=classify_pixels,
    )


def _evaluate_metrics(thresholds: Thresholds, **values: float) -> tuple[Metric, ...]:
    metrics = []
    for key, value in values.items():
        label, unit, bound = _METRIC_DEFINITIONS[key]
        threshold = getattr(thresholds, key, 0)
        passed = value >= threshold if bound == "min" else value <= threshold
        metrics.append(Metric(key, label, float(value), float(threshold), unit, bound, bool(passed)))
    return tuple(metrics)


def _describe_non_finite_pixels(image: Image) -> tuple[str, ...]:
    if (finite := np.isfinite(image)).all():
        return ()
    rows, columns = np.nonzero(~finite.all(2))
    return (f"pixels that contain NaN or infinity: {len(rows)}, the first at ({columns[0]}, {rows[0]})",)


def _build_ignore_mask(shape: tuple[int, ...], thresholds: Thresholds) -> Mask:
    mask = np.zeros(shape, bool)
    for x, y, width, height in thresholds.ignore:
        mask[y : y + height, x : x + width] = True
    return mask


def _collect_exclusion_masks(
    shape: tuple[int, ...], thresholds: Thresholds, bounds: ErrorBounds | None, transparent: Mask | None
) -> dict[PixelStatus, Mask]:
    masks = {
        PixelStatus.TOLERATED: transparent,
        PixelStatus.UNSTABLE: bounds.unstable if bounds else None,
        PixelStatus.IGNORED: _build_ignore_mask(shape, thresholds) if thresholds.ignore else None,
    }
    return {status: mask for status, mask in masks.items() if mask is not None}


def _compute_allowed_range(scaled_expected: Image, thresholds: Thresholds, bounds: ErrorBounds | None) -> ColorRange:
    """Returns the allowed color range of each pixel: `bounds`, widened by `thresholds.filter_shift`.

    Texture filtering errors are proportional to local contrast, as if the image were shifted by a fraction of a pixel.
    """
    low, high = bounds.color_range if bounds else (scaled_expected, scaled_expected)
    if not thresholds.filter_shift:
        return ColorRange(low, high)
    divide = np.floor_divide if scaled_expected.dtype == np.uint8 else np.divide
    divisor = round(1 / thresholds.filter_shift)
    low_contrast, high_contrast = (
        low - reduce_neighborhood(low, np.minimum),
        reduce_neighborhood(high, np.maximum) - high,
    )
    low_margin, high_margin = divide(low_contrast, divisor), divide(high_contrast, divisor)
    return ColorRange(low - low_margin, high + high_margin)


def _find_shifted_edges(
    outliers: Mask, actual: Image, allowed: ColorRange, tolerance: float, thresholds: Thresholds
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Returns the rows and columns of the `outliers` that an edge shift of one pixel explains.

    There, `actual` and `allowed` each have the other's color in an adjacent pixel. A line that appears or disappears
    does not qualify.
    """
    height, width = outliers.shape
    rows, columns = np.divmod(np.flatnonzero(outliers), width)
    offsets = np.indices((3, 3)).reshape(2, 9, 1) - 1
    neighbors = (rows + offsets[0]).clip(0, height - 1), (columns + offsets[1]).clip(0, width - 1)

    def has_overlap(low: Image, high: Image, others: ColorRange) -> Mask:
        minimum = others.low[neighbors].min(0).astype(np.float32)
        maximum = others.high[neighbors].max(0).astype(np.float32)
        return ((high[rows, columns] >= minimum - tolerance) & (low[rows, columns] <= maximum + tolerance)).all(1)  # type: ignore[no-any-return]

    shifted = has_overlap(actual, actual, allowed) & has_overlap(*allowed, ColorRange(actual, actual))
    if not thresholds.allows_edge_shift:
        shifted &= ~(outliers[neighbors] & ((neighbors[0] != rows) | (neighbors[1] != columns))).any(0)
    return rows[shifted], columns[shifted]
