"""Decides the verdict of a case from the outcomes of its checks. The functions here are pure."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from shaderproof.backends.registry import REFERENCE_BACKEND, BackendName
from shaderproof.runner.results import Verdict


class ErrorKind(Enum):
    """The kind of exception that ended a case early."""

    INPUT = auto()  # an invalid case key or asset, found while the frame was planned
    SHADER = auto()  # an invalid shader, or any error after the frame was planned
    UNSUPPORTED = auto()
    CRASH = auto()


class GoldenStatus(Enum):
    """The result of comparing the reference image with the golden."""

    MATCHES = auto()
    DIFFERS = auto()
    MISSING = auto()
    UNREADABLE = auto()


class CaseOutcomes(NamedTuple):
    """Everything that the verdict of a case depends on."""

    error: ErrorKind | None = None
    golden: GoldenStatus | None = None  # None if an error prevented rendering
    has_failed_probe: bool = False
    failed_drivers: frozenset[BackendName] = frozenset()  # the backends whose image differs from the reference image
    has_findings: bool = False  # from the sanitizer
    is_over_budget: bool = False
    uses_reference: bool = True  # False if the golden replaces the reference backend's image
    expected_backend: BackendName | None = None  # the backend that `expect_failure` names


_ERROR_VERDICTS = {
    ErrorKind.INPUT: Verdict.ERROR,
    ErrorKind.SHADER: Verdict.ERROR,
    ErrorKind.UNSUPPORTED: Verdict.UNSUPPORTED,
    ErrorKind.CRASH: Verdict.CRASHED,
}


def decide_verdict(outcomes: CaseOutcomes) -> Verdict:
    """Returns the verdict for `outcomes`, including the effects of `expect_failure`, the sanitizer and budgets."""
    verdict = _classify_checks(outcomes)
    if is_expected_failure(outcomes):
        verdict = Verdict.EXPECTED_FAILURE
    elif verdict is Verdict.PASSED and outcomes.expected_backend:
        verdict = Verdict.UNEXPECTED_PASS
    if verdict.is_passing and outcomes.has_findings:
        return Verdict.SANITIZER
    return Verdict.OVER_BUDGET if verdict is Verdict.PASSED and outcomes.is_over_budget else verdict


def is_expected_failure(outcomes: CaseOutcomes) -> bool:
    """Returns whether `outcomes` is a failure of the backend that the case's `expect_failure` names."""
    if outcomes.expected_backend is None:
        return False
    if is_driver_failure(outcomes):
        return outcomes.expected_backend != REFERENCE_BACKEND and outcomes.failed_drivers <= {outcomes.expected_backend}
    return outcomes.expected_backend == REFERENCE_BACKEND and _is_shader_failure(outcomes)


def is_driver_failure(outcomes: CaseOutcomes) -> bool:
    """Returns whether `outcomes` is a failure, other than a crash, in which the reference image passes."""
    if outcomes.golden is not GoldenStatus.MATCHES or outcomes.has_failed_probe or outcomes.error is ErrorKind.CRASH:
        return False
    return outcomes.uses_reference if outcomes.error else bool(outcomes.failed_drivers)


def _is_shader_failure(outcomes: CaseOutcomes) -> bool:
    """Returns whether `outcomes` is a failure other than a crash, invalid input or an unusable golden."""
    verdict = _classify_checks(outcomes)
    if verdict is Verdict.PASSED or outcomes.error in (ErrorKind.CRASH, ErrorKind.INPUT):
        return False
    return verdict is Verdict.PROBE or outcomes.golden not in (GoldenStatus.MISSING, GoldenStatus.UNREADABLE)


def _classify_checks(outcomes: CaseOutcomes) -> Verdict:
    """Returns the verdict for `outcomes`, ignoring `expect_failure` and sanitizer findings."""
    if outcomes.error:
        return _ERROR_VERDICTS[outcomes.error]
    if outcomes.has_failed_probe:
        return Verdict.PROBE
    match outcomes.golden:
        case GoldenStatus.MATCHES:
            return Verdict.DRIVER if outcomes.failed_drivers else Verdict.PASSED
        case GoldenStatus.DIFFERS:
            return Verdict.BOTH if outcomes.failed_drivers else Verdict.CHANGED
        case GoldenStatus.MISSING:
            return Verdict.MISSING
        case GoldenStatus.UNREADABLE | None:
            return Verdict.ERROR
