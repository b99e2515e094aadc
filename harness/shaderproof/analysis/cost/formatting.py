"""The text of counts, keywords and costly lines, which budget failures and reports share."""

from __future__ import annotations

import heapq
from collections.abc import Sequence

from shaderproof.analysis.cost.results import MAX_LINES, LineCost, Metric

METRIC_NOUNS = {
    Metric.VARIANTS: ("variant", "variants"),
    Metric.ARITHMETIC: ("arithmetic operation", "arithmetic operations"),
    Metric.TEXTURE_SAMPLES: ("texture sample", "texture samples"),
    Metric.SAMPLERS: ("sampler", "samplers"),
    Metric.INTERPOLATORS: ("interpolator", "interpolators"),
    Metric.BRANCHES: ("branch", "branches"),
    Metric.OVERDRAW: ("fragment", "fragments"),
}

_MAX_PLAIN_NUMBER = 10**12


def format_number(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".") if abs(value) < _MAX_PLAIN_NUMBER else f"{value:.1e}"


def format_amount(value: float, metric: Metric) -> str:
    singular, plural = METRIC_NOUNS[metric]
    return f"{format_number(value)} {singular if value == 1 else plural}"


def format_keywords(keywords: Sequence[str]) -> str:
    return " ".join(keywords) or "no keywords"


def format_lines(lines: Sequence[LineCost], metric: Metric) -> list[str]:
    """Returns a row for each of the `lines` with the highest counts of `metric`: its count, location and text."""
    counted = [line for line in lines if line.counts.get(metric)]
    costliest = heapq.nlargest(MAX_LINES, counted, key=lambda line: line.counts[metric])
    numbers = [format_number(line.counts[metric]) for line in costliest]
    width = max(map(len, numbers), default=0)
    return [
        f"{number:>{width}}  " + (f"{line.file}:{line.line}  {line.text}" if line.file else line.text)
        for number, line in zip(numbers, costliest, strict=True)
    ]
