"""The causes of failures in the page's index. Each change is an attachment, which is parsed when it is displayed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shaderproof.report.causes import list_cause_titles, list_latest_changes
from shaderproof.report.page.attachments import Attachments
from shaderproof.runner.causes.results import Cause


def create_cause_index(causes: Sequence[Cause], attachments: Attachments) -> list[dict[str, Any]]:
    changes = dict.fromkeys(change for cause in causes for change in cause.changes)
    attachment_ids = {change: attachments.add_json(change) for change in changes}
    return [
        {
            "title": title,
            "path": " ".join(change.path for change in list_latest_changes(cause)),
            "isAmbiguous": cause.is_ambiguous,
            "isInferred": cause.is_inferred,
            "assetFailures": cause.asset_failures,
            "details": attachments.add_json([(change.path, attachment_ids[change]) for change in cause.changes]),
        }
        for cause, title in zip(causes, list_cause_titles(causes), strict=True)
    ]


def map_cases_to_causes(causes: Sequence[Cause]) -> dict[str, int]:
    """Returns the index of each case's cause in `causes`, by case id."""
    return {case_id: index for index, cause in enumerate(causes) for case_id in cause.cases}
