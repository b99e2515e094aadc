"""`shaderproof diff`: renders what a change reaches, in the work tree and in a Git revision."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import click

from shaderproof import report
from shaderproof.cli.check import publish_results
from shaderproof.cli.options import jobs_option, json_option
from shaderproof.cli.terminal import exit_with_result, show_progress
from shaderproof.config.settings import Project, find_settings_directory
from shaderproof.diagnostics import Diagnostic, ShaderproofError
from shaderproof.diff.revision import open_work_tree, resolve_revision, split_arguments
from shaderproof.diff.runner import DiffOptions, run_diff
from shaderproof.runner.results import AssetFailureKind, Run, Verdict
from shaderproof.scaffold.file_templates import select_project_root
from shaderproof.util.paths import make_path_absolute


@click.command("diff")
@click.argument("arguments", metavar="[BASE] [PATH]...", nargs=-1)
@click.option("--merge-base", is_flag=True, help="Compare with the merge base of BASE and HEAD, as BASE... does.")
@click.option(
    "--fail-on",
    type=click.Choice(["difference", "error"]),
    default="difference",
    help="Exit with status 1 for any difference, which is the default, or only for a new error.",
)
@jobs_option
@json_option
def compare_revisions(
    arguments: tuple[str, ...], merge_base: bool, fail_on: str, jobs: int | None, as_json: bool
) -> None:
    """Show what the changes since the Git revision BASE do to the images.

    It renders each shader, material, prefab and scene that a change reaches, in BASE and in the work tree, and compares
    the images, the build errors and the cost. It requires no settings, cases or goldens, and writes only the reports.

    BASE is HEAD by default, for the uncommitted changes. For a branch's changes, name the branch that it will be merged
    into, followed by three dots: main...
    """
    directory = Path.cwd().resolve()  # as Git has it, also on a substituted drive
    work_tree = open_work_tree(directory)
    root = find_settings_directory(directory) or select_project_root(directory)
    project = report.find_project_and_remove_reports(start=root)
    base, names = split_arguments(work_tree, arguments)
    revision = resolve_revision(work_tree, base, uses_merge_base=merge_base)
    paths = [_resolve_path(project, directory, name) for name in names]
    run, missing_content = run_diff(project, work_tree, DiffOptions(revision, paths, jobs, show_progress))
    with suppress(OSError):  # writing the reports fails with a message
        project.reports.mkdir(parents=True)
        (project.reports / ".gitignore").write_text("*\n", "utf-8")
    publish_results(run, project, as_json)
    if missing_content:
        raise ShaderproofError(*map(Diagnostic, missing_content))
    exit_with_result(run.passed if fail_on == "difference" else not _has_new_error(run))


def _has_new_error(run: Run) -> bool:
    has_asset_error = any(failure.kind is not AssetFailureKind.FIXED_BUILD for failure in run.assets.failures)
    return has_asset_error or any(case.verdict in (Verdict.ERROR, Verdict.CRASHED) for case in run.cases)


def _resolve_path(project: Project, directory: Path, name: str) -> Path:
    """Returns `name` from `directory`, or else from the project root, which printed commands assume."""
    path, root_path = make_path_absolute(directory / name), make_path_absolute(project.root / name)
    return root_path if root_path.exists() and not path.exists() else path
