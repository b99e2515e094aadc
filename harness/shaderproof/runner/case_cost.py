"""Measures the cost of a case, and encodes its heat maps."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from shaderproof.analysis.cost import measurement
from shaderproof.analysis.cost.results import CaseCost, Metric
from shaderproof.config.case import Case
from shaderproof.runner import golden_format
from shaderproof.runner.rendering import plan_case

_MAX_HEAT = (1 << 24) - 1


def measure_case(case: Case, root: Path) -> tuple[CaseCost, dict[Metric, bytes]]:
    """Renders `case` with counters, and returns its cost and the PNG file of each heat map."""
    cost, heat_maps = measurement.measure_plan(plan_case(case, measurement.COMPILER_OPTIONS), root)
    return cost, {metric: _encode_heat_map(sums) for metric, sums in heat_maps.items()}


def _encode_heat_map(sums: NDArray[np.uint32]) -> bytes:
    """Returns an RGB image whose channels are the bytes of each of `sums`, with the most significant in red."""
    channels = np.minimum(sums, _MAX_HEAT)[..., np.newaxis] >> np.array([16, 8, 0], np.uint32)
    return golden_format.encode_png(channels.astype(np.uint8))
