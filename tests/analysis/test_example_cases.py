"""Runs the analyses on the example cases, which use every part of the pipeline and of the bundled library."""

from pathlib import Path

import numpy as np
import pytest

from shaderproof.analysis.sanitizer import find_undefined_values
from shaderproof.config.settings import find_project
from shaderproof.frontend import hlsl
from shaderproof.runner.case_runner import load_entry
from shaderproof.runner.discovery import discover_entries
from shaderproof.runner.rendering import plan_case, render_plan

PROJECT = find_project(Path(__file__).parents[2])
ENTRIES = discover_entries(PROJECT)
SLOW_CASE_PREFIXES = "library/stock/legacy", "library/surface/models"  # each instruments dozens of variants
SANITIZED_ENTRIES = [
    entry
    for entry in list({entry.file: entry for entry in ENTRIES}.values())[::6]
    if not entry.id.startswith(SLOW_CASE_PREFIXES)
]


def plan_instrumented_case(entry, instrumentation):
    return plan_case(load_entry(PROJECT, entry), hlsl.Options(instrumentation=instrumentation))


@pytest.mark.parametrize("entry", SANITIZED_ENTRIES, ids=lambda entry: entry.id)
def test_sanitizer_reports_no_findings(entry):
    plan = plan_instrumented_case(entry, hlsl.Instrumentation.UNDEFINED_VALUES)
    assert [located.finding for located in find_undefined_values(plan.frame, lambda source: source.name)] == []


@pytest.mark.parametrize(
    "entry", [entry for entry in ENTRIES if entry.id.startswith("language/")], ids=lambda entry: entry.id
)
def test_instrumentation_does_not_change_the_image(entry):
    original, instrumented = (
        render_plan(plan_instrumented_case(entry, instrumentation), "cpu")
        for instrumentation in (hlsl.Instrumentation.NONE, ~hlsl.Instrumentation.NONE)
    )
    assert np.array_equal(original, instrumented)
