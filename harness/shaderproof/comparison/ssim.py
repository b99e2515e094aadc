"""SSIM as scikit-image defines it: a uniform 7x7 window, independent channels and sample covariance.

The kernel treats a row as one array of samples, regardless of channel. The kernel maintains the sum of the last seven
rows for each column, and sums seven columns by shifting vectors. For uint8 images the sums are integers, so only the
final division rounds.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shaderproof import jit
from shaderproof.frame import Image
from shaderproof.jit import (
    F32,
    F64,
    I32,
    I64,
    U8,
    LocalVariable,
    Pointer,
    PointerTo,
    Value,
    iterate_range,
    select,
    trace_if,
)
from shaderproof.jit.vector_math import minimum

WINDOW_SIZE = 7
_WINDOW_AREA = WINDOW_SIZE * WINDOW_SIZE
_LANES = 16
_STRIP_HEIGHT_RANGE = (32, 128)  # rows of windows in one job; each job reads six more rows
_SAMPLES_PER_THREAD = 80_000  # a smaller workload finishes before another thread wakes
_MAX_MAGNITUDE = 65504  # larger values would make the running sums lose the dark pixels that follow
_KERNEL_ARGUMENTS = jit.RecordType(
    first=PointerTo(U8),
    second=PointerTo(U8),
    row_count=I32,
    strip_height=I32,
    length=I32,
    scratch=PointerTo(F64),
    strip_results=PointerTo(F64),
    scores=PointerTo(F32),
)


class SsimResult(NamedTuple):
    mean: float
    worst: float  # the minimum over all windows and channels


def compute_ssim(first: Image, second: Image) -> SsimResult:
    """Returns the mean and minimum SSIM of the images `first` and `second`, which have the same shape and dtype.

    An image that is smaller than the window is mirrored to fill it. NaN is treated as 0.
    """
    return _run_kernel(first, second, keep_map=False)[0]


def compute_ssim_map(first: Image, second: Image) -> NDArray[np.float32]:
    """Returns the SSIM of `first` and `second` in the window around each pixel, averaged over channels.

    Borders repeat the nearest window.
    """
    height, width, channels = first.shape
    scores = _run_kernel(first, second, keep_map=True)[1]
    ends = range((WINDOW_SIZE - 1) * channels, WINDOW_SIZE * channels)
    total = sum((scores[:, end : max(width, WINDOW_SIZE) * channels : channels] for end in ends), np.float32(0))
    return np.pad(total / np.float32(channels), WINDOW_SIZE // 2, "edge")[:height, :width]


def _run_kernel(first: Image, second: Image, *, keep_map: bool) -> tuple[SsimResult, NDArray[np.float32]]:
    first, second = _prepare_image(first), _prepare_image(second)
    height, width, channels = first.shape
    row_count, length = height - WINDOW_SIZE + 1, width * channels
    padded_length = -(-length // _LANES) * _LANES
    scores = np.empty((row_count if keep_map else 0, padded_length), np.float32)
    strip_height = min(max(row_count // 8 + 1, _STRIP_HEIGHT_RANGE[0]), _STRIP_HEIGHT_RANGE[1])
    strip_results = np.empty((-(-row_count // strip_height), 2))
    kernel = _compute_strip_ssim(is_float=first.dtype != np.uint8, channels=channels, keep_map=keep_map)
    thread_count = max(min(first.size // _SAMPLES_PER_THREAD, jit.get_thread_count()), 1)
    scratch = np.empty(thread_count * 4 * padded_length + _LANES)
    arguments = _KERNEL_ARGUMENTS(
        first=first,
        second=second,
        row_count=row_count,
        strip_height=strip_height,
        length=length,
        scratch=scratch,
        strip_results=strip_results,
        scores=scores,
    )
    jit.run_parallel_jobs(kernel, arguments, len(strip_results), thread_count)
    losses, minimums = strip_results.T.tolist()
    return SsimResult(1 - sum(losses) / (row_count * (width - WINDOW_SIZE + 1) * channels), min(minimums)), scores


def _prepare_image(image: Image) -> Image:
    if image.dtype != np.uint8:
        image = np.nan_to_num(image).clip(-_MAX_MAGNITUDE, _MAX_MAGNITUDE)
    if min(image.shape[:2]) < WINDOW_SIZE:
        image = np.pad(image, [*((0, max(WINDOW_SIZE - size, 0)) for size in image.shape[:2]), (0, 0)], "symmetric")
    return np.ascontiguousarray(image)


def _compute_terms(x: Value, y: Value) -> list[Value]:
    """Returns the per-sample terms of `x` and `y` that an SSIM window sums.

    A sum of 49 bytes fits in 16 bits, so integer `x` and `y` share a lane.
    """
    moments = [x * y, (x - y) * (x - y)]
    return [*moments, x, y] if x.type.kind == "f" else [*moments, x | y << 16]


def _compute_window_ssim(products: Value, squared_errors: Value, *totals: Value) -> Value:
    """Returns the SSIM of a window from the sums `products`, `squared_errors` and `totals`.

    Means are scaled by 49 and variances by 49 * 48; the scales cancel.
    """
    is_float = products.type.kind == "f"
    x, y = totals if is_float else (totals[0] & 0xFFFF, totals[0] >> 16)
    float_type, white = (F64, 1) if is_float else (F32, 255)
    cross, squared_difference = x * y, (x - y) * (x - y)
    luminance = float_type(cross) + (0.01 * white) ** 2 * _WINDOW_AREA * _WINDOW_AREA / 2
    structure = (
        float_type(products * _WINDOW_AREA - cross) + (0.03 * white) ** 2 * _WINDOW_AREA * (_WINDOW_AREA - 1) / 2
    )
    # x² + y² is 2xy + (x - y)², so each denominator is its numerator plus a term that is 0 for equal windows.
    error_variance = float_type(squared_errors * _WINDOW_AREA - squared_difference)
    denominator = (luminance + float_type(squared_difference) * 0.5) * (structure + error_variance * 0.5)
    return F32(luminance * structure / denominator)


class _SlidingWindow:
    """A sliding sum of each sample of a row and the same channel of the six preceding pixels.

    It processes one vector at a time.
    """

    def __init__(self, zero: Value, channels: int) -> None:
        self._previous = [LocalVariable(zero) for _ in range(3)]
        self._channels = channels

    def sum_samples(self, samples: Value) -> Value:
        def shift_pixels(stage: int, value: Value, pixels: int) -> Value:
            start = _LANES - pixels * self._channels
            return self._previous[stage].value.shuffle_lanes(range(start, start + _LANES), value)

        sum_of_two = samples + shift_pixels(0, samples, 1)
        sum_of_four = sum_of_two + shift_pixels(1, sum_of_two, 2)
        sum_of_seven = samples + shift_pixels(1, sum_of_two, 1) + shift_pixels(2, sum_of_four, 3)
        for variable, value in zip(self._previous, (samples, sum_of_two, sum_of_four), strict=True):
            variable.value = value
        return sum_of_seven


def _iterate_row(length: Value, body: Callable[[Value, Callable[[Pointer], Value]], None]) -> None:
    """Calls `body` for each vector of a row, with its offset and a load function that does not read past `length`."""
    aligned_length = length & -_LANES
    with iterate_range(0, aligned_length, _LANES) as offset:
        body(offset, lambda row: row.load_vector(_LANES, offset))

    def load_remainder(row: Pointer) -> Value:
        assert isinstance(row.element, jit.Type)
        remainder = jit.allocate_local(row.element, _LANES)
        remainder[0] = row.element.with_lanes(_LANES)(0)
        with iterate_range(aligned_length, length) as index:
            remainder[index - aligned_length] = row[index]
        return remainder.load_vector(_LANES)

    with trace_if(aligned_length < length):
        body(aligned_length, load_remainder)


@jit.define_routine(PointerTo(_KERNEL_ARGUMENTS), I32, I32, first_tier=jit.Tier.OPTIMIZED)
def _compute_strip_ssim(
    arguments_pointer: Pointer, strip_index: Value, thread: Value, *, is_float: bool, channels: int, keep_map: bool
) -> None:
    """Writes the sum of 1 - SSIM and the minimum SSIM of the strip of rows `strip_index` to `strip_results`."""
    arguments = arguments_pointer[0]
    first, second, length, scores = arguments.first, arguments.second, arguments.length, arguments.scores
    sample_type, sum_type = (F32, F64) if is_float else (U8, I32)
    zero = sum_type.with_lanes(_LANES)(0)
    term_count = len(_compute_terms(zero, zero))
    padded_length = (length + (_LANES - 1)) & -_LANES
    columns = (arguments.scratch.align_to_cache_line() + thread * 4 * padded_length).cast_to(sum_type)

    def load_terms(row: Value, load: Callable[[Pointer], Value]) -> list[Value]:
        x, y = (sum_type(load(image.cast_to(sample_type) + I64(row) * I64(length))) for image in (first, second))
        return _compute_terms(x, y)

    def add_row(row: Value, offset: Value, load: Callable[[Pointer], Value]) -> list[Value]:
        return [
            columns.load_vector(_LANES, offset * term_count + i * _LANES) + term
            for i, term in enumerate(load_terms(row, load))
        ]

    def store_sums(offset: Value, sums: list[Value]) -> None:
        for i, total in enumerate(sums):
            columns[offset * term_count + i * _LANES] = total

    def score_row(row: Value, loss: LocalVariable, worst: LocalVariable) -> None:
        windows = [_SlidingWindow(zero, channels) for _ in range(term_count)]
        row_loss = LocalVariable(F32.with_lanes(_LANES)(0))

        def score_vector(offset: Value, load: Callable[[Pointer], Value]) -> None:
            sums = add_row(row + (WINDOW_SIZE - 1), offset, load)
            store_sums(offset, [total - leaving for total, leaving in zip(sums, load_terms(row, load), strict=True)])
            score = _compute_window_ssim(
                *(window.sum_samples(total) for window, total in zip(windows, sums, strict=True))
            )
            first_end = (WINDOW_SIZE - 1) * channels
            is_complete = jit.U32(I32(range(-first_end, _LANES - first_end)) + offset) < jit.U32(length - first_end)
            score = select(is_complete, score, 1)
            row_loss.value += 1 - score
            worst.value = minimum(score, worst.value)
            if keep_map:
                (scores + I64(row) * I64(padded_length))[offset] = score

        _iterate_row(length, score_vector)
        loss.value += F64(row_loss.value)

    top = strip_index * arguments.strip_height
    with iterate_range(0, padded_length, _LANES) as offset:
        store_sums(offset, [zero] * term_count)
    with iterate_range(top, top + (WINDOW_SIZE - 1)) as row:
        _iterate_row(length, lambda offset, load: store_sums(offset, add_row(row, offset, load)))
    loss, worst = LocalVariable(F64.with_lanes(_LANES)(0)), LocalVariable(F32.with_lanes(_LANES)(1))
    with iterate_range(top, minimum(top + arguments.strip_height, arguments.row_count)) as row:
        score_row(row, loss, worst)
    arguments.strip_results[strip_index * 2] = _reduce_lanes(operator.add, loss.value)
    arguments.strip_results[strip_index * 2 + 1] = F64(_reduce_lanes(minimum, worst.value))


def _reduce_lanes(operation: Callable[[Value, Value], Value], lanes: Value) -> Value:
    return reduce(operation, [lanes[lane] for lane in range(_LANES)])
