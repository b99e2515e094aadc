"""The table that encodes sRGB bytes agrees with the curve that it replaces."""

import numpy as np

from color_formulas import encode_srgb
from shaderproof.backends.cpu import srgb
from shaderproof.jit import F32, I32, PointerTo, Routine, iterate_range


def encode_both_ways(values):
    """Return the bytes of the float32 `values` from `encode_channel`, and from the curve."""

    def encode(source, actual, expected, count):
        with iterate_range(0, count, 16) as index:
            actual[index] = srgb.encode_channel(source.load_vector(16, index))
            expected[index] = I32(srgb.evaluate_curve(source.load_vector(16, index)))

    actual, expected = np.empty((2, len(values)), np.int32)
    parameters = [PointerTo(F32), PointerTo(I32), PointerTo(I32), I32]
    Routine(parameters, "sRGB encodings", encode)(values, actual, expected, len(values))
    return actual, expected


def test_encoding_equals_the_curve_around_every_threshold():
    encoded = (np.arange(255) + 0.5) / 255
    thresholds = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    neighbors = np.float32(thresholds).view(np.int32)[:, np.newaxis] + np.arange(-64, 64, dtype=np.int32)

    actual, expected = encode_both_ways(np.repeat(neighbors, 16).view(np.float32))  # a vector for each value

    np.testing.assert_array_equal(actual, expected)


def test_encoding_rounds_to_the_nearest_byte():
    values = np.float32([0, 1, *np.random.default_rng(0).random(65534) ** 3])

    actual, _ = encode_both_ways(values)

    np.testing.assert_allclose(actual, 255 * encode_srgb(values), atol=0.501)
