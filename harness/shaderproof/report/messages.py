"""The messages that all reports share, so that a result has the same text in each."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from shaderproof.backends.registry import BACKEND_NAMES
from shaderproof.runner.results import (
    AssetFailure,
    AssetFailureKind,
    CaseResult,
    ChangedMaterial,
    ChangedObject,
    DiffSummary,
    Run,
    Verdict,
)


class VerdictText(NamedTuple):
    """How a verdict is displayed. `tone` names a color in the page's theme and in the terminal."""

    label: str
    tone: str
    summary: str


# Reports list cases in this order, with the verdicts that require action first.
VERDICT_TEXTS = {
    Verdict.CHANGED: VerdictText(
        "changed", "yellow", "The shader or scene changed: the CPU image no longer matches the golden."
    ),
    Verdict.BOTH: VerdictText(
        "changed, GPU differs",
        "magenta",
        "The CPU image no longer matches the golden, and the GPU image does not match the CPU image.",
    ),
    Verdict.DRIVER: VerdictText(
        "GPU differs",
        "magenta",
        "The driver has a bug, or the shader is not portable: the CPU matches the golden, but the GPU does not.",
    ),
    Verdict.PROBE: VerdictText("probe failed", "red", "A probed pixel does not have the expected color."),
    Verdict.SANITIZER: VerdictText(
        "sanitizer failed", "red", "The shader has undefined behavior, so the result may differ on another GPU."
    ),
    Verdict.OVER_BUDGET: VerdictText("over budget", "red", "The measured cost exceeds a budget of the settings."),
    Verdict.ERROR: VerdictText("error", "red", "The case could not be checked: one of its files has an error."),
    Verdict.CRASHED: VerdictText("crashed", "red", "The case crashed or timed out."),
    Verdict.UNSUPPORTED: VerdictText(
        "unsupported", "red", "The case requires a feature that shaderproof does not support."
    ),
    Verdict.MISSING: VerdictText("no golden", "blue", "The case has no golden to compare its image with."),
    Verdict.NOT_COMPARED: VerdictText(
        "not compared", "magenta", "The change reaches this asset, but no image can show its effect."
    ),
    Verdict.FIXED: VerdictText("fixed", "green", "It renders in the work tree, and did not in the base."),
    Verdict.ADDED: VerdictText("added", "blue", "It is new in the work tree."),
    Verdict.REMOVED: VerdictText("removed", "blue", "It is in the base, and not in the work tree."),
    Verdict.UNEXPECTED_PASS: VerdictText(
        "unexpected pass", "yellow", "The case is marked as an expected failure, but it passes: remove expect_failure."
    ),
    Verdict.EXPECTED_FAILURE: VerdictText("expected failure", "white", "The case fails, as expected."),
    Verdict.MEASURED: VerdictText("measured", "green", "The cost of this scene was measured."),
    Verdict.PASSED: VerdictText("passed", "green", "The CPU image matches the golden."),
}
_DIFF_VERDICT_TEXTS = VERDICT_TEXTS | {
    Verdict.CHANGED: VerdictText("changed", "yellow", "The image differs between the base and the work tree."),
    Verdict.ERROR: VerdictText("error", "red", "It has an error in the work tree, and had none in the base."),
    Verdict.CRASHED: VerdictText("crashed", "red", "The comparison crashed or timed out."),
    Verdict.UNSUPPORTED: VerdictText(
        "unsupported", "red", "In the work tree, it requires a feature that shaderproof does not support."
    ),
    Verdict.PASSED: VerdictText("unchanged", "green", "The base and the work tree have the same image."),
}


def get_verdict_texts(*, is_diff: bool) -> dict[Verdict, VerdictText]:
    return _DIFF_VERDICT_TEXTS if is_diff else VERDICT_TEXTS


class FailureText(NamedTuple):
    """How a kind of failure is displayed. `noun` follows a count, and `action` precedes the command."""

    label: str
    noun: str
    action: str


FAILURE_TEXTS = {
    AssetFailureKind.ERROR: FailureText("error", "project error", ""),
    AssetFailureKind.BUILD: FailureText("build", "build finding", "Fix it, or accept it"),
    AssetFailureKind.BUDGET: FailureText("over budget", "exceeded budget", ""),
    AssetFailureKind.NEW_ASSET: FailureText("new asset", "new asset", "Guard it"),
    AssetFailureKind.CHANGED_ASSET: FailureText("unguarded change", "unguarded change", "Accept the change"),
    AssetFailureKind.FIXED_BUILD: FailureText("fixed", "fixed build error", ""),
}

MAX_LISTED_OBJECTS = 5
MAX_LISTED_NAMES = 5

_PLURALS = {
    Verdict.PROBE: "probes failed",
    Verdict.ERROR: "errors",
    Verdict.UNEXPECTED_PASS: "unexpected passes",
    Verdict.EXPECTED_FAILURE: "expected failures",
}

VERDICT_RANKS = {verdict: rank for rank, verdict in enumerate(VERDICT_TEXTS)}

_SUMMARIES_BY_BACKENDS: dict[tuple[Verdict, frozenset[str]], str] = {
    (Verdict.PASSED, frozenset(BACKEND_NAMES)): "The CPU image matches the golden, and the GPU agrees.",
    (Verdict.PASSED, frozenset({"gpu"})): "The GPU image matches the golden.",
    (Verdict.CHANGED, frozenset(BACKEND_NAMES)): (
        "The shader or scene changed: the CPU and the GPU agree on an image that no longer matches the golden."
    ),
}

# Characters that XML forbids or that a terminal interprets. Tabs and line feeds are preserved.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def escape_control_characters(text: str) -> str:
    r"""Replaces each control character in `text` with its escape sequence, such as `\x1b`."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def format_count(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def format_names(names: Sequence[str]) -> str:
    """Returns the first `names`, with an ellipsis if there are more."""
    return ", ".join(names[:MAX_LISTED_NAMES]) + (", ..." if len(names) > MAX_LISTED_NAMES else "")


def get_verdict_label(verdict: Verdict, count: int, *, is_diff: bool = False) -> str:
    """Returns the singular or plural label of `verdict`, to follow a `count` of cases."""
    label = get_verdict_texts(is_diff=is_diff)[verdict].label
    return _PLURALS.get(verdict, label) if count != 1 else label


def get_driver_names(run: Run) -> dict[str, str]:
    """Returns the driver names by uppercase backend name, without a prefix that repeats the backend name."""
    return {backend.upper(): driver.removeprefix(f"{backend.upper()} ") for backend, driver in run.drivers.items()}


def format_failure_counts(failures: Sequence[AssetFailure]) -> str:
    counts = Counter(failure.kind for failure in failures)
    return ", ".join(format_count(count, FAILURE_TEXTS[kind].noun) for kind, count in counts.items())


def _format_diff_headline(run: Run, base: str) -> str:
    if run.passed:
        return f"No image differs from {base}" if run.total or run.cost_changes else f"Nothing differs from {base}"
    kinds = Counter(failure.kind for failure in run.assets.failures)
    nouns = {AssetFailureKind.BUILD: "new build error"}
    if not kinds and all(case.passed or case.verdict is Verdict.NOT_COMPARED for case in run.cases):
        return f"{format_count(run.failed, 'asset')} could not be compared with {base}"
    parts = [format_count(run.failed, "difference")] if run.failed else []
    parts += (format_count(count, nouns.get(kind, FAILURE_TEXTS[kind].noun)) for kind, count in kinds.items())
    return f"{', '.join(parts)} since {base}"


def format_headline(run: Run) -> str:
    if run.diff:
        return _format_diff_headline(run, run.diff.base)
    cases = format_count(run.total, "case")
    result = f"{run.failed:,} of {cases} failed" if run.failed else f"{cases} passed" if run.total else "No cases ran"
    if run.assets.failures:
        result += f"; {format_failure_counts(run.assets.failures)}"
    if run.coverage and run.is_below_min_coverage:
        lines = run.coverage.compute_totals()["lines"]
        result += f"; line coverage is {lines.percent if lines.total else 0:g}% ({run.fail_under:g}% required)"
    return f"{result} ({run.deselected_count:,} deselected)" if run.deselected_count else result


def get_verdict_summary(case: CaseResult) -> str:
    if case.is_diff:
        return _DIFF_VERDICT_TEXTS[case.verdict].summary
    return _SUMMARIES_BY_BACKENDS.get((case.verdict, frozenset(case.backends)), VERDICT_TEXTS[case.verdict].summary)


def list_verdict_details(case: CaseResult) -> list[str]:
    """Returns the failure reasons and diagnostics that explain the verdict of `case`."""
    expected = [f"Expected to fail: {case.expected_failure}"] if case.expected_failure else []
    changes = [*_format_changes("Objects", case.changed_objects), *_format_changes("Materials", case.changed_materials)]
    return [*expected, *case.reasons, *changes, *(message.printed for message in case.messages)]


def _format_changes(subject: str, items: Sequence[ChangedObject | ChangedMaterial]) -> list[str]:
    """Returns a heading and a line for each of the first `items`, or no lines if there are no items."""
    lines = [f"{subject} under the changed pixels:"] if items else []
    for item in items[:MAX_LISTED_OBJECTS]:
        location = f" ({item.file}:{item.line})" if isinstance(item, ChangedObject) and item.file else ""
        lines.append(f"  {item.name}{location}: {item.pixels:,} of {format_count(item.visible_pixels, 'pixel')}")
    if len(items) > MAX_LISTED_OBJECTS:
        lines.append(f"  and {len(items) - MAX_LISTED_OBJECTS:,} more")
    return lines


def format_failure(case: CaseResult) -> str:
    """Returns the verdict summary of `case`, its details, and the commands to run next."""
    accept = [f"Accept the new image: {case.accept_command}"] if case.accept_command else []
    debug = [f"Trace the worst pixel: {case.debug_command}"] if case.debug_command else []
    return escape_control_characters(
        "\n".join(
            [get_verdict_summary(case), *list_verdict_details(case), f"Reproduce: {case.command}", *debug, *accept]
        )
    )


def _list_diff_notices(diff: DiffSummary) -> list[str]:
    notices = list(diff.notices)
    if diff.moves:
        moves = [f"{old_path} -> {path}" for old_path, path in diff.moves.items()]
        notices.append(f"{format_count(len(moves), 'file')} moved: {format_names(moves)}")
    if names := diff.invisible_changes:
        count = format_count(len(names), "file")
        notices.append(f"The code or values of {count} changed, and no image did: {format_names(names)}")
    if names := diff.lfs_pointers:
        notices.append(
            f"Git LFS has not downloaded {format_count(len(names), 'file')} ({format_names(names)}). Test patterns "
            "replace the textures, and the others are neither rendered nor searched. To download them: git lfs pull"
        )
    if not diff.changed_file_count and diff.base == "HEAD":
        notices.append(
            "The work tree has no uncommitted changes. For the last commit: shaderproof diff HEAD~1. "
            "For a branch: shaderproof diff main..."
        )
    return notices


def list_notices(run: Run) -> list[str]:
    """Returns the notices about the whole `run`: skipped backends, orphaned goldens and assets without a case."""
    notices = [f"The {backend.upper()} backend was skipped: {reason}" for backend, reason in run.skipped.items()]
    notices += _list_diff_notices(run.diff) if run.diff else ()
    if run.orphans:
        names = format_names(run.orphans)
        notices.append(
            f"{format_count(len(run.orphans), 'orphaned golden')}: {names}. To remove: shaderproof update --prune"
        )
    if not run.assets.has_baseline and (assets := list(run.assets.unguarded)):
        count = format_count(len(assets), "asset")
        notices.append(f"{count} without a case: {format_names(assets)}. To add cases: shaderproof init")
    return notices
