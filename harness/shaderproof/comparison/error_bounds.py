"""Per-pixel error bounds for a GPU image, estimated from perturbed renders on the CPU."""

from __future__ import annotations

import bisect
import math
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from shaderproof.comparison.comparator import (
    ColorRange,
    ErrorBounds,
    Mask,
    RenderFunction,
    compare_images,
    compute_absolute_difference,
    compute_channel_max,
    convert_to_comparison_scale,
    reduce_neighborhood,
)
from shaderproof.comparison.images import make_image_contiguous
from shaderproof.comparison.perturbation import (
    PerturbableFrame,
    Perturbation,
    create_perturbations,
    create_precision_perturbation,
    create_rounding_perturbation,
)
from shaderproof.comparison.results import Comparison, Instability, Metric, PixelStatus
from shaderproof.comparison.thresholds import Thresholds
from shaderproof.diagnostics import ShaderproofError
from shaderproof.frame import Frame, Image, get_white_level
from shaderproof.ir.passes.perturb import SourceLine

UNSTABLE_THRESHOLD = 8  # levels: a pixel that rounding alone changes by more is unstable
INCONCLUSIVE_FRACTION = 0.75  # of the foreground
_MIN_REPORTED_FRACTION = 0.001  # of the image
_PRECISION_ROUNDS = ((0, 7), (3, 4), (1, 2, 5, 6))  # pairs of opposite errors
_MAX_EDGE_FRACTION = 0.02  # of the foreground; more pixels with a wide range indicate noise
_ROUNDS = (range(8), range(8, 16), range(16, 32), range(32, 64))  # the perturbation indices of each round
_MIN_PROGRESS = 0.1  # of the failed pixels: a round must remove as many, or find a render with as many new outliers
_NEW_OUTLIER_MARGIN = 3
_PIXELS_PER_TIE = 20_000
_MIN_PIXELS_FOR_MEAN = 100


def compare_with_error_bounds(
    initial: Comparison, thresholds: Thresholds, frame: Frame, render: RenderFunction
) -> tuple[Comparison, bool]:
    """Repeats the failed comparison `initial` with error bounds.

    `render(frame)` must produce the expected image of `initial`.

    Returns the new comparison, and whether any pixels remain unchecked.
    """
    estimator, result = ErrorBoundsEstimator(frame, initial.expected, render), initial
    for precision_indices in _PRECISION_ROUNDS:  # most differences are from filtering, which is cheap to perturb
        bounds = estimator.widen_bounds(list(map(create_precision_perturbation, precision_indices)))
        result = compare_images(initial.expected, initial.actual, thresholds, bounds)
        if result.passed and estimator.compute_unchecked_fraction() < _MAX_EDGE_FRACTION:
            return result, False
    max_new_outlier_count = 0  # in one render, after the first round
    for indices in _ROUNDS:
        previous_count = int(_get_failed_mask(result).sum())
        if indices.start:
            bounds = estimator.widen_bounds(create_perturbations(indices))
            max_new_outlier_count = max(max_new_outlier_count, *estimator.new_outlier_counts)
        else:  # `_PRECISION_ROUNDS` has the other perturbations of these indices
            bounds = estimator.widen_bounds(list(map(create_rounding_perturbation, indices)))
        result = compare_images(initial.expected, initial.actual, thresholds, bounds)
        progress = max(previous_count - int(_get_failed_mask(result).sum()), max_new_outlier_count)
        if result.passed or (indices.start and progress < _MIN_PROGRESS * previous_count):
            break
    # No number of perturbed renders finds every pixel that a hash can change. A sparse hash, as for stars, selects a
    # few new pixels in every render. Smooth noise with a threshold changes a new area in a few renders.
    max_new_outliers = max(_NEW_OUTLIER_MARGIN * math.ceil(estimator.new_outlier_rate), max_new_outlier_count)
    if not result.passed and ((failed := _get_failed_mask(result)).sum() <= max_new_outliers or _has_only_ties(result)):
        extended = bounds._replace(unstable=bounds.unstable | failed)
        result = compare_images(initial.expected, initial.actual, thresholds, extended)
    if (excluded := bounds.unstable & (result.pixel_statuses == PixelStatus.UNSTABLE)).sum() >= _MIN_PIXELS_FOR_MEAN:
        mean_metric = estimator.measure_mean_color_error(convert_to_comparison_scale(initial.actual), excluded)
        reasons = result.reasons if mean_metric.passed else (*result.reasons, str(mean_metric))
        result = replace(result, passed=not reasons, reasons=reasons, measures=(*result.measures, mean_metric))
    instability, unchecked_fraction = estimator.measure_instability(), estimator.compute_unchecked_fraction()
    notes = result.notes + _describe_instability(instability, unchecked_fraction)
    result = replace(result, instability=instability, notes=notes)
    has_unstable_pixels = bool(np.any(result.pixel_statuses == PixelStatus.UNSTABLE))
    return result, has_unstable_pixels or unchecked_fraction >= INCONCLUSIVE_FRACTION


class ErrorBoundsEstimator:
    """An estimator that accumulates the color range and the unstable pixels of a frame over its perturbed renders."""

    def __init__(self, frame: Frame, reference: Image, render: RenderFunction) -> None:
        self._frame, self._render = PerturbableFrame(frame), render
        self._reference = convert_to_comparison_scale(make_image_contiguous(reference))
        self._range = ColorRange(self._reference, self._reference)
        self._unstable = np.zeros(reference.shape[:2], bool)
        self.new_outlier_counts: list[int] = []  # the pixels of each latest render that are far outside earlier bounds
        self.new_outlier_rate = 0.0  # their sum, divided by the number of those renders with rounding errors

    def render_perturbed_frame(self, perturbation: Perturbation) -> Image:
        try:
            return convert_to_comparison_scale(
                make_image_contiguous(self._render(self._frame.apply_perturbation(perturbation)))
            )
        except ShaderproofError:  # a loop whose termination depends on rounding
            return self._reference

    def widen_bounds(self, perturbations: Sequence[Perturbation]) -> ErrorBounds:
        """Renders `perturbations`, and returns the accumulated bounds."""
        color_range, unstable, self.new_outlier_counts = self._range, self._unstable, []
        for perturbation in perturbations:
            image = self.render_perturbed_frame(perturbation)
            color_range = color_range.include_image(image)
            outliers = _find_large_differences(image, self._range.clamp_image(image))
            self.new_outlier_counts.append(int((outliers & ~self._unstable).sum()))
            if perturbation.rounding_seed:
                unstable = unstable | _find_large_differences(image, self._reference)
        self._range, self._unstable = color_range, _close_mask(unstable)
        rounding_count = sum(bool(perturbation.rounding_seed) for perturbation in perturbations)
        self.new_outlier_rate = sum(self.new_outlier_counts) / max(rounding_count, 1)
        return ErrorBounds(self._range, self._unstable)

    def measure_mean_color_error(self, image: Image, area: Mask) -> Metric:
        """Compares the mean color of `image` in the unstable `area` with the means of new perturbed renders.

        A conformant driver may produce different noise, but must not omit the noise.
        """

        def compute_mean(source: Image) -> Image:
            color = source[area].mean(0, dtype=float) * 255 / get_white_level(source)
            coverage = _compute_foreground_mask(source, self._unstable)[area].mean()
            # The channel differences check that gray noise stays gray. Coverage is one more channel.
            return np.hstack([color, np.diff(color[:3]), 255 * coverage])

        def render_sample(index: int) -> Image:
            unused_seed = create_rounding_perturbation(_ROUNDS[-1].stop + index).rounding_seed
            return self.render_perturbed_frame(create_precision_perturbation(index)._replace(rounding_seed=unused_seed))

        means, actual_mean = [compute_mean(self._reference)], compute_mean(image)
        for indices in _ROUNDS:  # a few samples underestimate the deviation if the noise is rarely visible
            means += (compute_mean(render_sample(index)) for index in indices)
            expected_mean, deviation = np.mean(means, 0), np.std(means, 0)
            errors, thresholds = abs(actual_mean - expected_mean), 6 * deviation + UNSTABLE_THRESHOLD
            if (errors <= thresholds).all():
                break
        error, threshold = (round(float(values[np.argmax(errors / thresholds)]), 1) for values in (errors, thresholds))
        label = "mean color error of unstable pixels"
        return Metric("unstable_mean", label, error, threshold, "levels", "max", error <= threshold)

    def measure_instability(self) -> Instability | None:
        if not (count := int(self._unstable.sum())):
            return None
        foreground = _compute_foreground_mask(self._reference, self._unstable) | self._unstable
        fractions = count / self._unstable.size, count / int(foreground.sum())
        if fractions[0] < _MIN_REPORTED_FRACTION or not (line := self._find_amplifying_line()):
            return Instability(*fractions)
        if line.source.source_map:
            origin = line.source.source_map[line.number - 1]
            return Instability(*fractions, origin.span.source.name, origin.span.line, origin.description)
        text = line.source.text.split("\n")[line.number - 1].strip()
        return Instability(*fractions, line.source.name, line.number, text)

    def compute_unchecked_fraction(self) -> float:
        """Returns the fraction of the foreground that is unstable, or has a range over half the white level."""
        low, high = self._range
        unchecked = self._unstable | (compute_channel_max(high - low) > get_white_level(low) / 2)
        foreground = _compute_foreground_mask(self._reference, self._unstable) | unchecked
        return int(unchecked.sum()) / max(int(foreground.sum()), 1)

    def _find_amplifying_line(self) -> SourceLine | None:
        """Returns the last source line whose own rounding makes pixels unstable, which is typically a hash.

        Every earlier line also passes errors to that line, so the search disables rounding in a growing prefix of the
        lines.
        """
        lines = self._frame.lines

        def accumulate_unstable_counts(exact_count: int) -> Iterator[int]:
            """Yields the running count of unstable pixels, with rounding disabled on the first `exact_count` lines.

            The counts are lazy, so that the second render is skipped if the first exceeds the threshold.
            """
            exact_lines, total = set(lines[:exact_count]), 0
            for index in range(2):
                image = self.render_perturbed_frame(
                    create_rounding_perturbation(index)._replace(exact_lines=exact_lines)
                )
                total += int(_find_large_differences(image, self._reference).sum())
                yield total

        threshold = max(accumulate_unstable_counts(0)) / 4
        end = bisect.bisect_left(
            range(len(lines)),
            True,
            key=lambda exact_count: all(count < threshold for count in accumulate_unstable_counts(exact_count)),
        )
        return lines[end - 1] if threshold and end else None


def _get_failed_mask(result: Comparison) -> Mask:
    return np.asarray(result.pixel_statuses == PixelStatus.FAILED)


def _has_only_ties(result: Comparison) -> bool:
    """Returns whether the failed pixels of `result` are few, isolated, and on edges whose contrast exceeds their error.

    Each driver resolves a tie in a depth test, a shadow test or a triangle's facing by its own rounding. The
    perturbations move all triangles together, so they do not produce these.
    """
    failed = _get_failed_mask(result)
    positions = np.argwhere(failed)
    if len(positions) > math.ceil(failed.size / _PIXELS_PER_TIE):
        return False
    expected, actual = map(convert_to_comparison_scale, (result.expected, result.actual))
    for row, column in positions:
        neighborhood = np.s_[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
        contrast = np.ptp(expected[neighborhood], axis=(0, 1)).max()
        error = compute_absolute_difference(expected[row, column], actual[row, column]).max()
        if failed[neighborhood].sum() > 1 or error > contrast:
            return False
    return True


def _find_large_differences(first: Image, second: Image) -> Mask:
    threshold = UNSTABLE_THRESHOLD if first.dtype == np.uint8 else UNSTABLE_THRESHOLD / 255
    return compute_channel_max(compute_absolute_difference(first, second)) > threshold


def _close_mask(mask: Mask) -> Mask:
    """Returns the morphological closing of `mask`, because a few renders miss some pixels of a noisy area by chance."""
    return reduce_neighborhood(reduce_neighborhood(mask, np.maximum), np.minimum)


def _compute_foreground_mask(image: Image, unstable: Mask) -> Mask:
    """Returns the mask of the pixels of `image` that differ from the background, the most frequent corner color.

    An `unstable` corner would give each render another background, so it counts only if all four are unstable.
    """
    positions = [(y, x) for y in (0, -1) for x in (0, -1)]
    stable_positions = [position for position in positions if not unstable[position]]
    corners = [tuple(image[position]) for position in stable_positions or positions]
    return compute_channel_max(image != max(corners, key=corners.count))


def _describe_instability(instability: Instability | None, unchecked_fraction: float) -> tuple[str, ...]:
    notes = []
    if instability and instability.fraction >= _MIN_REPORTED_FRACTION:
        location = f"{instability.file}:{instability.line}"
        cause = f"; {location} amplifies rounding: {instability.text}" if instability.file else ""
        notes.append(
            f"{instability.fraction:.1%} of the pixels are unstable (they differ between GPUs) "
            f"and were excluded from the GPU comparison{cause}"
        )
    if unchecked_fraction >= INCONCLUSIVE_FRACTION:
        notes.append(
            "the GPU comparison is inconclusive: a conformant driver may produce almost any color in "
            f"{unchecked_fraction:.0%} of the foreground, so only the CPU comparison checks the colors there"
        )
    return tuple(notes)
