"""Reports of a run: HTML, JSON, JUnit, Markdown, terminal output and GitHub Actions annotations."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from shaderproof.config.settings import Project, find_project, infer_reports_directory
from shaderproof.diagnostics import ShaderproofError
from shaderproof.report.coverage import LCOV_NAME, format_lcov
from shaderproof.report.github import publish_github_report
from shaderproof.report.json_report import format_results_json, generate_json_chunks
from shaderproof.report.junit import generate_junit_chunks
from shaderproof.report.markdown import format_markdown_summary
from shaderproof.report.messages import format_failure
from shaderproof.report.ownership import check_reports_replaceable, is_report
from shaderproof.report.page import write_page
from shaderproof.report.terminal import format_summary, print_summary
from shaderproof.runner.results import Run
from shaderproof.sandbox import get_denial_reason
from shaderproof.util.atomic_files import Writer, remove_temporary_files, write_files_atomically

__all__ = [
    "PAGE_NAME",
    "REPORT_NAMES",
    "find_project_and_remove_reports",
    "format_failure",
    "format_results_json",
    "format_summary",
    "print_summary",
    "publish_github_report",
    "remove_likely_reports",
    "remove_reports",
    "write_reports",
]

PAGE_NAME = "index.html"
# Each yields its text in chunks, so that memory use does not grow with the number of cases.
_TEXT_REPORTS: dict[str, Callable[[Run], Iterable[str]]] = {
    "results.json": generate_json_chunks,
    "junit.xml": generate_junit_chunks,
    "summary.md": lambda run: [format_markdown_summary(run)],
}
REPORT_NAMES = (*_TEXT_REPORTS, PAGE_NAME, LCOV_NAME)


def write_reports(run: Run, directory: Path) -> Path:
    """Writes the reports of `run` to `directory` atomically, and returns the path of the HTML page."""

    def create_writer(generate_chunks: Callable[[Run], Iterable[str]]) -> Writer:
        return lambda file: file.writelines(chunk.encode() for chunk in generate_chunks(run))

    writers = {name: create_writer(generate_chunks) for name, generate_chunks in _TEXT_REPORTS.items()} | {
        PAGE_NAME: partial(write_page, run)
    }
    if coverage := run.coverage:
        writers[LCOV_NAME] = create_writer(lambda _: [format_lcov(coverage)])
    check_reports_replaceable(directory / name for name in writers)
    write_files_atomically({directory / name: writer for name, writer in writers.items()}, durable=False)
    return directory / PAGE_NAME


def remove_reports(directory: Path, names: Iterable[str] = REPORT_NAMES) -> None:
    """Removes the reports called `names` from `directory`, so that an interrupted run leaves no stale results."""
    if get_denial_reason(directory, write=True):
        return
    for name in names:
        with suppress(OSError):
            if is_report(directory / name):
                (directory / name).unlink()
    remove_temporary_files(directory, recursive=False)


def remove_likely_reports(start: Path, names: Sequence[str] = REPORT_NAMES) -> None:
    """Removes the reports `names` from the inferred reports directory of `start`, whose settings are invalid."""
    with suppress(OSError, ShaderproofError):
        remove_reports(infer_reports_directory(start), names)


def find_project_and_remove_reports(names: Sequence[str] = REPORT_NAMES, start: Path | None = None) -> Project:
    """Returns `find_project(start)`. Removes its previous reports, even if its settings are invalid."""
    try:
        project = find_project(start)
    except ShaderproofError:
        remove_likely_reports(Path.cwd(), names)
        raise
    remove_reports(project.reports, names)
    check_reports_replaceable(
        project.reports / name for name in names if name != LCOV_NAME
    )  # before the run, not after it
    return project
