"""The tables that `stats` prints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from shaderproof.analysis.cost.formatting import format_amount, format_keywords, format_lines, format_number
from shaderproof.analysis.cost.results import (
    OPERATION_METRICS,
    CaseMeasurement,
    LineCost,
    MeasuredPass,
    Metric,
    PassCost,
    ShaderStats,
)
from shaderproof.report.messages import escape_control_characters, format_count

MAX_MEASURED_VARIANTS = 3  # of one pass

_HEADINGS = {
    Metric.ARITHMETIC: "arithmetic",
    Metric.TEXTURE_SAMPLES: "samples",
    Metric.BRANCHES: "branches",
    Metric.SAMPLERS: "samplers",
    Metric.INTERPOLATORS: "interpolators",
}
_VARIANT_LABELS = {"default": "default variant", "material": "the material's variant", "costliest": "costliest variant"}
_PROBLEM_LABELS = {"error": "error", "unsupported": "unsupported", "incomplete": "note", "unmeasured": "not measured"}
_INVOCATION_NOUNS = {
    "vertex": ("vertex", "vertices"),
    "domain": ("vertex", "vertices"),
    "geometry": ("primitive", "primitives"),
    "fragment": ("fragment", "fragments"),
    "compute": ("thread", "threads"),
}

type _Row = str | list[str]  # a line of text, or the cells of a stage


def format_stats_table(stats: ShaderStats, *, with_lines: bool = False) -> list[str]:
    """Returns the lines for one asset: a title, its problems, and a table. `with_lines` adds the costliest lines."""
    title = stats.file + (f" ({stats.shader})" if stats.shader not in ("", stats.file) else "")
    rows: list[_Row] = [f"{title}: {format_amount(stats.variant_count, Metric.VARIANTS)}" if stats.passes else title]
    for problem in stats.problems:
        location = f"{problem.file}:{problem.line}: " if problem.file else ""
        rows.append(f"  {location}{_PROBLEM_LABELS[problem.kind]}: {problem.text}")
    if any(item.variants for item in stats.passes):
        rows.append(["", *_HEADINGS.values()])
    for item in stats.passes:
        rows += _generate_pass_rows(item, stats.measurements, with_lines)
    return list(map(escape_control_characters, _align_rows(rows)))


def format_stats_headline(results: Sequence[ShaderStats]) -> str:
    headline = f"Counted {format_count(len(results), 'asset')}"
    for kind, label in (("error", "with errors"), ("unsupported", "with unsupported parts")):
        if count := sum(any(problem.kind == kind for problem in stats.problems) for stats in results):
            headline += f", {count:,} {label}"
    return headline


def _generate_pass_rows(item: PassCost, measurements: Sequence[CaseMeasurement], with_lines: bool) -> Iterator[_Row]:
    yield f"  {item.name}: {format_amount(item.variant_count, Metric.VARIANTS)}"
    for variant in item.variants:
        yield f"    static, {_VARIANT_LABELS[variant.kind]} on {variant.platform}: {format_keywords(variant.keywords)}"
        for stage in variant.stages:
            cells = (format_number(stage.counts[metric]) for metric in _HEADINGS if metric in stage.counts)
            yield [f"      {stage.stage}", *cells]
            yield from _generate_line_rows(stage.lines if with_lines else [])
    variants = _select_measured_variants(item.name, measurements)
    for case_id, measured in variants[:MAX_MEASURED_VARIANTS]:
        yield f"    measured in {case_id or 'a generated scene'}, mean / max: {format_keywords(measured.keywords)}"
        for run in measured.stages:
            cells = (f"{format_number(run.mean[metric])} / {run.max[metric]:,}" for metric in OPERATION_METRICS)
            yield [f"      {format_count(run.invocations, *_INVOCATION_NOUNS[run.stage])}", *cells]
            yield from _generate_line_rows(run.lines if with_lines else [])
    if (omitted_count := len(variants) - MAX_MEASURED_VARIANTS) > 0:
        yield f"    and {format_count(omitted_count, 'cheaper measured variant')}, which --json lists"


def _select_measured_variants(
    name: str, measurements: Sequence[CaseMeasurement]
) -> list[tuple[str | None, MeasuredPass]]:
    """Returns the costliest case of each measured variant of the pass `name`, the costliest first."""
    measured = [(case.case, item) for case in measurements for item in case.passes if item.name == name]
    measured.sort(key=lambda pair: -sum(sum(stage.mean.values()) for stage in pair[1].stages))
    by_keywords: dict[tuple[str, ...], tuple[str | None, MeasuredPass]] = {}
    for case_id, item in measured:
        by_keywords.setdefault(item.keywords, (case_id, item))
    return list(by_keywords.values())


def _generate_line_rows(lines: Sequence[LineCost]) -> Iterator[str]:
    for metric in (Metric.ARITHMETIC, Metric.TEXTURE_SAMPLES):
        if rows := format_lines(lines, metric):
            yield f"        {_HEADINGS[metric]}:"
            yield from (f"          {row}" for row in rows)


def _align_rows(rows: Sequence[_Row]) -> Iterator[str]:
    columns = zip_longest(*(row for row in rows if isinstance(row, list)), fillvalue="")
    widths = [max(map(len, column)) for column in columns]
    for row in rows:
        if isinstance(row, str):
            yield row
        else:
            cells = (cell.rjust(width) for cell, width in zip(row[1:], widths[1:], strict=False))
            yield "   ".join([row[0].ljust(widths[0]), *cells])
