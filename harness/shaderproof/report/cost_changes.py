"""Condenses the cost changes of a diff to the rows that the terminal, Markdown and HTML reports show."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from shaderproof.analysis.cost.formatting import METRIC_NOUNS, format_number
from shaderproof.analysis.cost.results import COST_NOTE, CostChange, Metric
from shaderproof.report.messages import format_count

MAX_LISTED_ROWS = 20  # in the terminal and in Markdown

_SUMMARY_METRICS = (Metric.ARITHMETIC, Metric.TEXTURE_SAMPLES)  # of a pass that is added or removed


class ChangeRow(NamedTuple):
    file: str
    subject: str  # the pass and stage
    quantity: str
    old: str
    new: str
    change: str
    is_increase: bool
    case: str | None  # with the largest change, for a measured count


def summarize_cost_changes(changes: Iterable[CostChange]) -> list[ChangeRow]:
    """Returns a row for each distinct change, by file. The file with the largest relative increase is first.

    Of a count that changes in several cases, the largest change is listed. A measured change is omitted if it repeats
    a static one, and so is a change of a pixel that repeats that of a fragment.
    """
    largest: dict[object, CostChange] = {}
    for change in sorted(filter(_is_listed, changes), key=lambda item: -abs(_compute_log_ratio(item))):
        largest.setdefault((change.file, change.pass_name, change.stage, change.metric, change.statistic), change)
    distinct: dict[object, CostChange] = {}
    fragment_changes = set()
    for change in sorted(largest.values(), key=_get_display_order):
        values = change.file, change.metric, change.old, change.new
        if change.stage == "fragment":
            fragment_changes.add(values)
        if change.stage or values not in fragment_changes:
            distinct.setdefault((change.pass_name, change.stage, values), change)
    ranks: dict[str, float] = {}
    for change in distinct.values():
        ranks[change.file] = min(ranks.get(change.file, math.inf), -_compute_log_ratio(change))
    return [_create_row(item) for item in sorted(distinct.values(), key=lambda item: (ranks[item.file], item.file))]


def _is_listed(change: CostChange) -> bool:
    if change.old is None or change.new is None:
        return change.metric in _SUMMARY_METRICS
    return bool(change.stage) or change.statistic != "max" or change.metric is Metric.OVERDRAW


def _compute_log_ratio(change: CostChange) -> float:
    return math.log(((change.new or 0) + 1) / ((change.old or 0) + 1))


def _get_display_order(change: CostChange) -> tuple[object, ...]:
    is_pixel = change.stage is None and change.metric is not Metric.VARIANTS
    statistic_index = ("static", "mean", "max").index(change.statistic)
    return is_pixel, change.pass_name or "", change.stage or "", statistic_index, list(Metric).index(change.metric)


def _create_row(change: CostChange) -> ChangeRow:
    old, new = change.old, change.new
    noun = "overdraw" if change.metric is Metric.OVERDRAW else METRIC_NOUNS[change.metric][1]
    if old is None or new is None:
        relative = "added" if old is None else "removed"
    elif not old or new > 10 * old:
        relative = f"{new / old:,.0f}x" if old else "new"
    else:
        relative = f"{new / old - 1:+.1%}".replace(".0%", "%")
    whole_subject = "all passes" if change.metric is Metric.VARIANTS else "each pixel"
    return ChangeRow(
        file=change.file,
        subject=f"{change.pass_name}, {change.stage}" if change.stage else whole_subject,
        quantity=noun if change.statistic == "static" else f"{noun}, measured {change.statistic}",
        old="-" if old is None else format_number(old),
        new="-" if new is None else format_number(new),
        change=relative,
        is_increase=(new or 0) > (old or 0),
        case=change.case,
    )


def format_cost_headline(rows: Sequence[ChangeRow]) -> str:
    return f"The cost of {format_count(len({row.file for row in rows}), 'file')} changed"


def generate_cost_table(rows: Sequence[ChangeRow]) -> Iterator[tuple[str, ChangeRow | None]]:
    """Yields the lines of a text table of the first `rows`, each with its row if it has one."""
    listed = rows[:MAX_LISTED_ROWS]
    subject, quantity, old, new = (max(map(len, column)) for column in zip(*(row[1:5] for row in listed), strict=True))
    for file, file_rows in groupby(listed, key=lambda row: row.file):
        yield file, None
        for row in file_rows:
            counts = f"{row.old:>{old}} -> {row.new:>{new}}  {row.change}"
            yield f"  {row.subject:{subject}}  {row.quantity:{quantity}}  {counts}", row
    if len(rows) > len(listed):
        yield f"and {format_count(len(rows) - len(listed), 'more change')}, which the report lists", None
    yield COST_NOTE, None
