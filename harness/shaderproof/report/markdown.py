"""A summary in GitHub Flavored Markdown, short enough to post as a pull request comment.

User text appears only in fenced code blocks or, escaped, on one line of an HTML block, where Markdown is not parsed.
"""

from __future__ import annotations

import html
import re
from itertools import chain, islice

from shaderproof.report.assets import format_asset_failure, get_failure_title, list_coverage_lines
from shaderproof.report.causes import list_affected_names, list_cause_lines, list_cause_titles
from shaderproof.report.cost_changes import format_cost_headline, generate_cost_table, summarize_cost_changes
from shaderproof.report.messages import (
    FAILURE_TEXTS,
    escape_control_characters,
    format_count,
    format_failure,
    format_headline,
    format_names,
    get_driver_names,
    get_verdict_label,
    get_verdict_texts,
    list_notices,
)
from shaderproof.report.summary import summarize_run
from shaderproof.runner.results import Run

# GitHub rejects a comment of more than 65,536 characters.
MAX_CHARACTERS = 50_000
MAX_CHARACTERS_PER_CASE = 4_000
MAX_FAILURES = 50
MAX_EXPANDED_FAILURES = 3
MAX_CAUSES = 10
MAX_CAUSE_CHARACTERS = 16_000
MAX_EXPANDED_CAUSES = 3
MAX_LINES_PER_CAUSE = 30


def format_markdown_summary(run: Run) -> str:
    counts, failures, *_ = summarize_run(run)
    is_diff = run.diff is not None
    verdict_texts = get_verdict_texts(is_diff=is_diff)
    blocks = [f"### {'✅' if run.passed else '❌'} shaderproof: {_escape_markdown(format_headline(run))}"]
    if len(counts) > 1 or failures:
        blocks.append(
            " · ".join(
                f"**{count:,}** {get_verdict_label(verdict, count, is_diff=is_diff)}"
                for verdict, count in counts.items()
            )
        )
    blocks += (cause_blocks := _format_cause_blocks(run))

    failure_count, failure_blocks = len(failures) + len(run.assets.failures), list[str]()
    descriptions = chain(
        ((case.id, verdict_texts[case.verdict].label, format_failure(case)) for case in failures),
        (
            (get_failure_title(failure), FAILURE_TEXTS[failure.kind].label, format_asset_failure(failure))
            for failure in run.assets.failures
        ),
    )
    for description in islice(descriptions, MAX_FAILURES):
        if sum(map(len, cause_blocks + failure_blocks)) < MAX_CHARACTERS:
            failure_blocks.append(_format_failure_block(*description, expanded=failure_count <= MAX_EXPANDED_FAILURES))
    blocks += failure_blocks
    if omitted_count := failure_count - len(failure_blocks):
        blocks.append(
            f"The HTML report has {format_count(omitted_count, 'more difference' if is_diff else 'more failure')}."
        )

    blocks += _format_cost_blocks(run)
    if run.coverage:
        totals = run.coverage.compute_totals().items()
        blocks.append(
            " · ".join(["Coverage", *(f"**{total.percent:g}%** of {name}" for name, total in totals if total.total)])
        )
    blocks += (f"<p>{_escape_inline_html(line)}</p>" for line in list_coverage_lines(run.assets))
    blocks += (f"<blockquote>{_escape_inline_html(notice)}</blockquote>" for notice in list_notices(run))
    renderers = (f"{backend}: {driver}" for backend, driver in get_driver_names(run).items())
    footer = " · ".join([f"shaderproof {run.version}", f"{run.seconds:.1f} s", *renderers])
    return "\n\n".join([*blocks, f"<p><sub>{_escape_inline_html(footer)}</sub></p>"]) + "\n"


def _format_cause_blocks(run: Run) -> list[str]:
    blocks: list[str] = []
    for cause, title in zip(run.causes[:MAX_CAUSES], list_cause_titles(run.causes), strict=False):
        affected = f"Affects {format_names(list_affected_names(cause, run))}"
        text = escape_control_characters("\n".join([*list_cause_lines(cause, MAX_LINES_PER_CAUSE), affected]))
        summary = f"<b>{_escape_inline_html(title)}</b>"
        if sum(map(len, blocks)) < MAX_CAUSE_CHARACTERS:
            blocks.append(_format_details(summary, "diff", text, expanded=len(blocks) < MAX_EXPANDED_CAUSES))
    if omitted_count := len(run.causes) - len(blocks):
        blocks.append(f"The HTML report has {format_count(omitted_count, 'more cause')}.")
    return blocks


def _format_cost_blocks(run: Run) -> list[str]:
    if not (rows := summarize_cost_changes(run.cost_changes)):
        return []
    text = escape_control_characters("\n".join(line for line, _ in generate_cost_table(rows)))
    return [_format_details(f"<b>{format_cost_headline(rows)}</b>", "text", text, expanded=True)]


def _format_failure_block(title: str, label: str, text: str, *, expanded: bool) -> str:
    return _format_details(f"<code>{_escape_inline_html(title)}</code>: {label}", "text", text, expanded=expanded)


def _format_details(summary: str, language: str, text: str, *, expanded: bool) -> str:
    """Returns a collapsible block with the HTML `summary`, and with `text` as code in `language`."""
    if len(text) > MAX_CHARACTERS_PER_CASE:
        text = text[:MAX_CHARACTERS_PER_CASE] + "\n..."
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return (
        f"<details{' open' * expanded}><summary>{summary}</summary>\n\n{fence}{language}\n{text}\n{fence}\n\n</details>"
    )


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_~\[\]<>&#$]", r"\\\g<0>", escape_control_characters(text))


def _escape_inline_html(text: str) -> str:
    return html.escape(escape_control_characters(text), quote=False).replace("\n", "<br>")
