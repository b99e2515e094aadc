"""The part of the page's index for the cost view."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shaderproof.analysis.cost.results import COST_NOTE, ShaderStats
from shaderproof.report.cost_changes import summarize_cost_changes
from shaderproof.report.page.attachments import Attachments
from shaderproof.report.stats import format_stats_headline, format_stats_table
from shaderproof.runner.results import Run


def create_cost_index(run: Run, stats: Sequence[ShaderStats], attachments: Attachments) -> dict[str, Any]:
    """Returns the index keys for the cost changes of `run`, or those that make the page a report of `stats`."""
    index: dict[str, Any] = {"costNote": COST_NOTE}
    if stats:
        tables = [format_stats_table(item, with_lines=True) for item in stats]
        index |= {"headline": format_stats_headline(stats), "passed": not any(item.has_error for item in stats)}
        index |= {"initialMode": "cost", "cost": {"details": attachments.add_json({"tables": tables})}}
    elif rows := summarize_cost_changes(run.cost_changes):
        index["cost"] = {"details": attachments.add_json({"changes": [row._asdict() for row in rows]})}
    return index
