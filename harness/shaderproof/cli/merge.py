"""`shaderproof merge`: combines the shards of a run into one report."""

from __future__ import annotations

from pathlib import Path

import click

from shaderproof.cli.check import publish_results
from shaderproof.cli.options import coverage_limit_option, json_option
from shaderproof.cli.terminal import exit_with_result
from shaderproof.diagnostics import ShaderproofError
from shaderproof.report import find_project_and_remove_reports
from shaderproof.runner import sharding
from shaderproof.runner.suite_runner import record_causes


@click.command("merge")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@coverage_limit_option
@json_option
def merge_results(paths: tuple[Path, ...], fail_under: float | None, as_json: bool) -> None:
    """Combine the results of `check --shard I/N` into one report.

    A PATH is a .shard file or a directory to search; the default is the reports directory. All shards must be present.
    """
    project = find_project_and_remove_reports()
    run = sharding.merge_shards(paths or (project.reports,), project)
    if fail_under is not None and run.coverage is None:
        raise ShaderproofError("--fail-under requires every shard to be checked with --coverage")
    run.fail_under = fail_under
    record_causes(project, run)
    publish_results(run, project, as_json)
    exit_with_result(run.passed)
