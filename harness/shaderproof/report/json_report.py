"""Generates results.json: all results except images and sources, with one case per line."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import asdict, astuple

from shaderproof.report.causes import create_cause_records
from shaderproof.report.coverage import create_coverage_record
from shaderproof.report.messages import get_verdict_summary
from shaderproof.runner.results import CaseResult, Outcome, Run

FORMAT_VERSION = 1


def format_results_json(run: Run) -> str:
    return "".join(generate_json_chunks(run))


def generate_json_chunks(run: Run) -> Iterator[str]:
    header = {"version": FORMAT_VERSION, "shaderproof": run.version, "passed": run.passed}
    header |= _get_fields(run, without=("version", "root", "cases"))
    header["coverage"] = run.coverage and create_coverage_record(run.coverage)
    header["causes"], header["file_changes"] = create_cause_records(run.causes)
    yield msgspec.json.encode(header).decode().removesuffix("}") + ',"cases":['
    for index, case in enumerate(run.cases):
        yield (",\n" if index else "\n") + msgspec.json.encode(create_case_record(case)).decode()
    yield "\n]}\n"


def create_case_record(case: CaseResult) -> dict[str, Any]:
    """Returns the JSON record of `case`. The HTML report uses the same record, so a new field appears in both."""
    return {
        "id": case.id,
        "passed": case.passed,
        "verdict": case.verdict,
        "sentence": get_verdict_summary(case),
        **_get_fields(
            case, without=("golden", "sources", "diagrams", "coverage", "masks", "frame", "heat_maps", "base_heat_maps")
        ),
        "backends": {name: _create_outcome_record(outcome) for name, outcome in case.backends.items()},
    }


def _create_outcome_record(outcome: Outcome) -> dict[str, Any]:
    comparison = asdict(outcome.comparison) if outcome.comparison else {"ssim": None}
    return comparison | _get_fields(outcome, without=("comparison", "image", "ssim_map", "marks"))


def _get_fields(struct: msgspec.Struct, *, without: tuple[str, ...]) -> dict[str, Any]:
    fields = zip(struct.__struct_encode_fields__, astuple(struct), strict=True)
    return {name: value for name, value in fields if name not in without}
