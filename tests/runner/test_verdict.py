"""The verdict of every combination of outcomes, against a table of the documented rules."""

from itertools import product

import pytest

from shaderproof.runner.results import Verdict
from shaderproof.runner.verdict import CaseOutcomes, ErrorKind, GoldenStatus, decide_verdict

# Each combination matches exactly one row. The last three columns are the verdict for each `expect_failure`.
TABLE = """
error        golden              probe  driver  reference  none         cpu               gpu
-            MATCHES             pass   pass    *          passed       unexpected_pass   unexpected_pass
-            MATCHES             pass   fail    *          driver       driver            expected_failure
-            DIFFERS             pass   pass    *          changed      expected_failure  changed
-            DIFFERS             pass   fail    *          both         expected_failure  both
-            MISSING             pass   *       *          missing      missing           missing
-            UNREADABLE          pass   *       *          error        error             error
-            *                   fail   *       *          probe        expected_failure  probe
CRASH        *                   *      *       *          crashed      crashed           crashed
INPUT        -                   *      *       *          error        error             error
SHADER       -|DIFFERS           *      *       *          error        expected_failure  error
SHADER       MISSING|UNREADABLE  *      *       *          error        error             error
SHADER       MATCHES             fail   *       *          error        expected_failure  error
SHADER       MATCHES             pass   *       no         error        expected_failure  error
SHADER       MATCHES             pass   *       yes        error        error             expected_failure
UNSUPPORTED  -|DIFFERS           *      *       *          unsupported  expected_failure  unsupported
UNSUPPORTED  MISSING|UNREADABLE  *      *       *          unsupported  unsupported       unsupported
UNSUPPORTED  MATCHES             fail   *       *          unsupported  expected_failure  unsupported
UNSUPPORTED  MATCHES             pass   *       no         unsupported  expected_failure  unsupported
UNSUPPORTED  MATCHES             pass   *       yes        unsupported  unsupported       expected_failure
"""
ROWS = [line.split() for line in TABLE.strip().splitlines()[1:]]
EXPECTED_BACKENDS = [None, "cpu", "gpu"]


def generate_outcomes():
    """Yield each possible combination of outcomes, with its values in the table's notation."""
    errors, goldens = {"-": None, **ErrorKind.__members__}, {"-": None, **GoldenStatus.__members__}
    for values in product(errors, goldens, ["pass", "fail"], ["pass", "fail"], ["yes", "no"]):
        error, golden, probe, driver, reference = values
        is_rendered = golden != "-"
        if error != "INPUT" if is_rendered else (error != "-" and probe == driver == "pass"):
            outcomes = CaseOutcomes(
                error=errors[error],
                golden=goldens[golden],
                has_failed_probe=probe == "fail",
                failed_drivers=frozenset(["gpu"] if driver == "fail" else []),
                uses_reference=reference == "yes",
            )
            yield values, outcomes


def find_row(values):
    (row,) = (
        row
        for row in ROWS
        if all(pattern == "*" or value in pattern.split("|") for pattern, value in zip(row[:5], values, strict=True))
    )
    return row


@pytest.mark.parametrize("expected_backend", EXPECTED_BACKENDS)
def test_verdict_matches_decision_table(expected_backend):
    column = 5 + EXPECTED_BACKENDS.index(expected_backend)
    for values, outcomes in generate_outcomes():
        assert decide_verdict(outcomes._replace(expected_backend=expected_backend)) == find_row(values)[column], values


@pytest.mark.parametrize("expected_backend", EXPECTED_BACKENDS)
def test_sanitizer_finding_replaces_only_passing_verdicts(expected_backend):
    column = 5 + EXPECTED_BACKENDS.index(expected_backend)
    for values, outcomes in generate_outcomes():
        verdict = find_row(values)[column]
        expected = "sanitizer" if verdict in ("passed", "expected_failure") else verdict
        assert decide_verdict(outcomes._replace(expected_backend=expected_backend, has_findings=True)) == expected, (
            values
        )


def test_every_decision_table_row_and_verdict_is_reachable():
    assert {tuple(find_row(values)) for values, _ in generate_outcomes()} == set(map(tuple, ROWS))
    diff_verdicts = {Verdict.ADDED, Verdict.REMOVED, Verdict.FIXED, Verdict.NOT_COMPARED}
    analysis_verdicts = {Verdict.SANITIZER, Verdict.OVER_BUDGET, Verdict.MEASURED}
    assert {verdict for row in ROWS for verdict in row[5:]} == set(Verdict) - analysis_verdicts - diff_verdicts


def test_expected_failure_of_one_driver_does_not_apply_to_other_drivers():
    outcomes = CaseOutcomes(golden=GoldenStatus.MATCHES, expected_backend="gpu")
    for failed_drivers in (["vulkan"], ["gpu", "vulkan"]):
        assert decide_verdict(outcomes._replace(failed_drivers=frozenset(failed_drivers))) is Verdict.DRIVER
