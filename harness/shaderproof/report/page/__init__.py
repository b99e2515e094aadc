"""The HTML report: one file that requires no network and no server.

The file contains, in order, the styles, the scripts, an index with one short entry per case, and the attachments: each
case's details and images, failures first. The scripts start as soon as the index has loaded and read an attachment only
when it is displayed, so the time to open the page does not depend on the number of images.

The scripts are ES modules, which an import map resolves to `data:` URLs.
"""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO

from msgspec.structs import asdict

from shaderproof.analysis.cost.results import ShaderStats
from shaderproof.analysis.results import Coverage, GraphDiagram
from shaderproof.backends.registry import BACKEND_NAMES
from shaderproof.comparison import PixelStatus
from shaderproof.diagnostics import ShaderproofError, Source
from shaderproof.report.assets import get_failure_title, list_coverage_lines
from shaderproof.report.coverage import create_coverage_record, sort_files_by_misses
from shaderproof.report.json_report import create_case_record
from shaderproof.report.messages import (
    FAILURE_TEXTS,
    VERDICT_RANKS,
    format_headline,
    get_driver_names,
    get_verdict_label,
    get_verdict_texts,
    list_notices,
)
from shaderproof.report.page.animations import link_animations
from shaderproof.report.page.attachments import Attachments
from shaderproof.report.page.causes import create_cause_index, map_cases_to_causes
from shaderproof.report.page.cost import create_cost_index
from shaderproof.report.page.images import ImageEmbedder
from shaderproof.report.page.shell import PAGE_END, format_page_head
from shaderproof.runner.analyses import load_graph_diagrams
from shaderproof.runner.goldens import create_accepted_result
from shaderproof.runner.results import AssetSummary, CaseResult, Run, Verdict


def write_page(run: Run, file: BinaryIO, *, review: bool = False, stats: Sequence[ShaderStats] = ()) -> None:
    """Writes the HTML report of `run` to `file`.

    With `review`, the page has buttons that call the review server, and the images of failures are never downscaled.
    With `stats`, it is the page of that command, and the cases of `run` are its measurements.
    """
    with SpooledTemporaryFile(max_size=4 << 20) as spool:
        attachments = Attachments(spool)
        image_embedder = ImageEmbedder(attachments, downscale_failures=not review)
        # The first screen displays these, so they precede the images.
        views: dict[str, Any] = {
            "causes": create_cause_index(run.causes, attachments),
            "assets": _create_assets_index(run.assets, attachments),
        }
        path_indices: dict[str, int] = {}
        entries = [
            _create_index_entry(case, attachments, image_embedder, path_indices)
            for case in run.cases
            if case.verdict is not Verdict.PASSED
        ]
        entries.sort(key=lambda entry: VERDICT_RANKS[entry["verdict"]])
        entries += (
            _create_index_entry(case, attachments, image_embedder, path_indices)
            for case in run.cases
            if case.verdict is Verdict.PASSED
        )
        cause_indices = map_cases_to_causes(run.causes)
        for entry in entries:
            entry["causeIndex"] = cause_indices.get(entry["id"])
        views["coverage"] = run.coverage and _create_coverage_index(run.coverage, Path(run.root), attachments)
        views |= create_cost_index(run, stats, attachments)
        views["animations"] = link_animations(entries)
        file.write(format_page_head("main", _create_index(run, entries, list(path_indices), review) | views))
        spool.seek(0)
        shutil.copyfileobj(spool, file)
    file.write(PAGE_END)


def _create_index_entry(
    case: CaseResult, attachments: Attachments, image_embedder: ImageEmbedder, path_indices: dict[str, int]
) -> dict[str, Any]:
    """Returns the fields of `case` that the list, search and filters use, and attaches the remaining details.

    Cases share most of their files, so an entry refers to each by its index in `path_indices`, which this extends.
    """
    paths = dict.fromkeys(filter(None, (case.file, case.golden_path, *case.shaders, *case.dependencies)))
    images = image_embedder.embed_case_images(case)
    details = {
        **create_case_record(case),
        "images": images,
        "heatMaps": image_embedder.embed_heat_maps(case, images),
        "masks": [attachments.add_file(mask, "image/png") for mask in case.masks],
        "sources": [(path, attachments.add_json(text)) for path, text in case.sources.items()],
        "diagrams": _attach_diagrams(case.diagrams, attachments),
    }
    thumbnail = next((images[name] for name in (*BACKEND_NAMES, "golden") if name in images), None)
    metrics = [
        metric for outcome in case.backends.values() if outcome.comparison for metric in outcome.comparison.measures
    ]
    return {
        "id": case.id,
        "verdict": case.verdict,
        "failing": [backend for backend, outcome in case.backends.items() if outcome.image and not outcome.passed],
        "ssim": next((metric.value for metric in metrics if metric.key == "ssim" and not metric.passed), None),
        "hasWarnings": bool(case.warnings),
        "acceptable": case.accept_command is not None,
        "verdictIfAccepted": case.accept_command and create_accepted_result(case).verdict,
        "paths": [path_indices.setdefault(path, len(path_indices)) for path in paths],
        "searchTerms": " ".join(
            [*(message.text for message in case.messages), *(group.kind for group in case.omissions)]
        ),
        "frame": case.frame,
        "thumbnail": thumbnail and thumbnail.attachment,
        "details": attachments.add_json(details),
    }


def _create_coverage_index(coverage: Coverage, root: Path, attachments: Attachments) -> dict[str, Any]:
    record, files = create_coverage_record(coverage), []
    diagrams = load_graph_diagrams(coverage.files, root)
    for path in sort_files_by_misses(coverage):
        details = record["files"][path] | {
            "variants": [variants for variants in record["variants"] if variants["file"] == path]
        }
        if path not in diagrams:
            with suppress(ShaderproofError):  # shards may be merged outside the project
                details["source"] = Source.read_file(root / path).text
        summary = {"path": path, "totals": details["totals"], "unguarded": coverage.unguarded.get(path)}
        files.append(summary | {"details": attachments.add_json(details)})
    return {"totals": record["totals"], "files": files, "diagrams": _attach_diagrams(diagrams, attachments)}


def _create_assets_index(assets: AssetSummary, attachments: Attachments) -> dict[str, Any] | None:
    if not (assets.checked_count or assets.failures):
        return None
    details = {
        "failures": [
            asdict(failure) | FAILURE_TEXTS[failure.kind]._asdict() | {"title": get_failure_title(failure)}
            for failure in assets.failures
        ],
        "findings": assets.accepted_findings,
        "unchecked": assets.unchecked,
        "unguarded": list(assets.unguarded.items()),
    }
    return {
        "lines": list_coverage_lines(assets),
        "hasBaseline": assets.has_baseline,
        "failureCount": len(assets.failures),
        "details": attachments.add_json(details),
    }


def _attach_diagrams(diagrams: dict[str, GraphDiagram], attachments: Attachments) -> dict[str, str]:
    return {path: attachments.add_json(diagram) for path, diagram in diagrams.items()}


def _create_index(run: Run, entries: list[dict[str, Any]], paths: list[str], review: bool) -> dict[str, Any]:
    return {
        "headline": format_headline(run),
        "passed": run.passed,
        "version": run.version,
        "seconds": run.seconds,
        "drivers": get_driver_names(run),
        "notices": list_notices(run),
        "review": review,
        "diff": run.diff,
        "verdicts": {
            verdict: {
                "label": label,
                "plural": get_verdict_label(verdict, 2, is_diff=bool(run.diff)),
                "tone": tone,
                "passes": verdict.is_passing,
            }
            for verdict, (label, tone, _) in get_verdict_texts(is_diff=bool(run.diff)).items()
        },
        "marks": {mark.name.lower(): mark.value for mark in PixelStatus},
        "paths": paths,
        "cases": entries,
    }
