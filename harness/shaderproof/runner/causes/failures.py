"""Reduces a run to what attribution requires: the files that each failure and each passing case depends on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from shaderproof.runner.golden_format import read_metadata
from shaderproof.runner.results import AssetFailureKind, CaseResult, Message, Run, Verdict
from shaderproof.version import RENDERER_REVISION

_MATCHING_VERDICTS = (Verdict.PASSED, Verdict.DRIVER, Verdict.SANITIZER)  # the reference image matches the golden
# These have no earlier state, or are no regression.
_VERDICTS_WITHOUT_CAUSE = (Verdict.MISSING, Verdict.ADDED, Verdict.REMOVED, Verdict.FIXED, Verdict.NOT_COMPARED)


class Failure(Struct, frozen=True, eq=False):
    """A failed case, whose `key` is its id, or a build finding, whose `key` is its index among the asset failures."""

    key: str | int
    dependencies: tuple[str, ...]
    errors: tuple[Message, ...]  # with their notes
    golden_path: str | None = None
    has_changed_image: bool = False
    has_outdated_golden: bool = False  # from another revision of the renderer, which may be the cause


class RunOutcomes(NamedTuple):
    failures: list[Failure]
    passing_counts: Counter[str]  # the number of cases that depend on each file and match their golden


def collect_outcomes(run: Run) -> RunOutcomes:
    """Returns the failures of `run` that can have a cause."""
    failures, passing_counts = list[Failure](), Counter[str]()
    for case in run.cases:
        if case.verdict in _MATCHING_VERDICTS:
            passing_counts.update(case.dependencies)
        elif not case.passed and case.verdict not in _VERDICTS_WITHOUT_CAUSE:
            failures.append(_convert_case(case))
    for index, failure in enumerate(run.assets.failures):
        if failure.kind is AssetFailureKind.BUILD:
            messages = tuple(_flatten_messages([failure.message]))
            paths = {*failure.assets, *failure.dependencies, *(message.file for message in messages if message.file)}
            failures.append(Failure(index, tuple(sorted(paths)), messages))
    return RunOutcomes(failures, passing_counts)


def _convert_case(case: CaseResult) -> Failure:
    metadata = read_metadata(case.golden) if case.golden else None
    return Failure(
        key=case.id,
        dependencies=tuple(path for path in case.dependencies if path != case.golden_path),
        errors=tuple(_flatten_messages(message for message in case.messages if message.severity == "error")),
        golden_path=case.golden_path,
        has_changed_image=case.verdict in (Verdict.CHANGED, Verdict.BOTH, Verdict.PROBE),
        has_outdated_golden=metadata is not None and metadata.renderer != RENDERER_REVISION,
    )


def _flatten_messages(messages: Iterable[Message]) -> Iterator[Message]:
    for message in messages:
        yield message
        yield from _flatten_messages(message.notes)
