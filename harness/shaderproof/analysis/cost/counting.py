"""Defines the statements that each metric counts, and attributes them to source lines."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from shaderproof import ir
from shaderproof.analysis.cost.results import MAX_LINES, OPERATION_METRICS, Counts, LineCost, Means, Metric
from shaderproof.diagnostics import Source, Span
from shaderproof.ir import Op
from shaderproof.util.paths import format_path

_MAX_LINE_CHARACTERS = 120

_ARITHMETIC_OPS = (
    *(Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.REM, Op.NEG, Op.ABS, Op.MIN, Op.MAX),
    *(Op.FLOOR, Op.ROUND, Op.SQRT, Op.SIN, Op.COS, Op.EXP2, Op.LOG2, Op.DDX, Op.DDY),
    *(Op.AND, Op.OR, Op.XOR, Op.NOT, Op.SHL, Op.SHR, Op.EQ, Op.NE, Op.LT, Op.LE, Op.SELECT, Op.CONVERT),
)
_METRICS_BY_OP = dict.fromkeys(_ARITHMETIC_OPS, Metric.ARITHMETIC)
_METRICS_BY_OP |= dict.fromkeys(ir.TEXTURE_ACCESS_OPS, Metric.TEXTURE_SAMPLES)


def classify_statement(statement: ir.Statement) -> Metric | None:
    """Returns the metric that counts `statement`, or None for one that only moves data."""
    if type(statement) is ir.Value:
        return _METRICS_BY_OP.get(statement.op)
    return Metric.BRANCHES if type(statement) is ir.If else None


def format_source_name(source: Source, root: Path) -> str:
    return Path(source.name).name if source.bundled else format_path(source.name, root)


class OperationCounter:
    """A counter of operations by metric and source location."""

    def __init__(self) -> None:
        self._counts = Counter[tuple[Metric, Span | None]]()

    def add_statements(self, statements: Iterable[ir.Statement], execution_count: int = 1) -> None:
        for statement in statements:
            if metric := classify_statement(statement):
                self._counts[metric, statement.span] += execution_count

    def compute_totals(self) -> Counts:
        totals = dict.fromkeys(OPERATION_METRICS, 0)
        for (metric, _), count in self._counts.items():
            totals[metric] += count
        return totals

    def list_costliest_lines(self, root: Path, invocation_count: int = 1) -> list[LineCost]:
        """Returns the `MAX_LINES` costliest lines for each metric, with their counts per invocation."""
        lines = defaultdict[tuple[Source, int] | None, Counter[Metric]](Counter)
        spans: dict[tuple[Source, int] | None, Span | None] = {}
        for (metric, span), count in self._counts.items():
            mapped = span and span.apply_source_map()
            key = mapped and (mapped.source, mapped.line)
            spans.setdefault(key, span)
            lines[key][metric] += count
        selected = dict.fromkeys(
            key
            for metric in OPERATION_METRICS
            for key, counts in heapq.nlargest(MAX_LINES, lines.items(), key=lambda item: item[1][metric])
            if counts[metric]
        )
        means = (
            {metric: compute_mean(lines[key][metric], invocation_count) for metric in OPERATION_METRICS}
            for key in selected
        )
        return [_describe_line(spans[key], counts, root) for key, counts in zip(selected, means, strict=True)]


def compute_mean(total: int, count: int) -> float:
    return round(total / count, 2)


def _describe_line(span: Span | None, counts: Means, root: Path) -> LineCost:
    if span is None:
        return LineCost(None, None, "library or generated code, such as transforms and lighting", counts)
    text = origin.description if (origin := span.origin) else " ".join(span.line_text.split())
    text = text if len(text) <= _MAX_LINE_CHARACTERS else f"{text[:_MAX_LINE_CHARACTERS]}..."
    mapped = span.apply_source_map()
    return LineCost(format_source_name(mapped.source, root), mapped.line, text, counts)
