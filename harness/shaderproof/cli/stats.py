"""`shaderproof stats`: prints the variant count and the cost of shaders."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import click
import msgspec

from shaderproof.analysis.cost.results import COST_NOTE, ShaderStats
from shaderproof.cli.options import expression_option, jobs_option, json_option
from shaderproof.cli.terminal import exit_with_result, format_for_terminal, print_json, show_progress
from shaderproof.config.settings import Project, find_project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.report.ownership import check_reports_replaceable
from shaderproof.report.page import write_page
from shaderproof.report.stats import format_stats_headline, format_stats_table
from shaderproof.runner.keyword_expression import compile_matcher
from shaderproof.runner.results import CaseResult, Run
from shaderproof.runner.workers.in_process import create_executor
from shaderproof.stats import StatsCollector, StatsOptions, find_stats_assets, select_stats_entries
from shaderproof.util.atomic_files import write_files_atomically
from shaderproof.util.paths import format_path
from shaderproof.version import VERSION

PAGE_NAME = "stats.html"


@click.command("stats")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(exists=True))
@click.option("--keyword", "keywords", multiple=True, metavar="NAME", help="Enable a shader keyword.")
@click.option("--variants", is_flag=True, help="Also search for the costliest variants, as budgets do.")
@click.option("--materials", is_flag=True, help="Also list each material's own variant.")
@click.option("--static", "is_static", is_flag=True, help="Only count the code, and render nothing.")
@click.option("--lines", is_flag=True, help="List the source lines that cost most.")
@click.option("--report", "writes_page", is_flag=True, help=f"Write {PAGE_NAME}, with heat maps of cost and overdraw.")
@expression_option
@jobs_option
@json_option
def print_stats(
    paths: tuple[str, ...],
    keywords: tuple[str, ...],
    variants: bool,
    materials: bool,
    is_static: bool,
    lines: bool,
    writes_page: bool,
    expression: str | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Print each shader's variant count and cost.

    A PATH is a shader, a graph, a compute shader, a material or a directory. The static counts are those of the code.
    The measured counts are what runs in your cases, or else in a generated scene. Both count the operations of
    shaderproof's IR, not a GPU's instructions or cycles.
    """
    start_time = time.perf_counter()
    project, is_match = find_project(), compile_matcher(expression or "")
    assets = find_stats_assets(project, list(map(Path, paths)), with_materials=materials)
    assets = [asset for asset in assets if is_match(format_path(asset.path, project.root))]
    if not assets:
        selection = f" matches -k '{expression}'" if expression else " found"
        raise ShaderproofError(f"no shader{selection} in {', '.join(paths) or project.root}")
    entries = [] if is_static or keywords else select_stats_entries(project, assets)
    collector = StatsCollector(project, assets, entries, StatsOptions(keywords, variants, not is_static, writes_page))
    task_count = max(len(assets), len(entries))
    with closing(create_executor([assets[0].path] * task_count, jobs, project.timeout, isolate=variants)) as executor:
        results = collector.collect_stats(executor, show_progress)

    passed = not any(stats.has_error for stats in results)
    if as_json:
        print_json({"passed": passed, "note": COST_NOTE, "shaders": msgspec.to_builtins(results)})
    else:
        _print_tables(results, lines)
    if writes_page:
        path = _write_page(project, results, collector.list_case_results(), time.perf_counter() - start_time)
        click.echo(f"Report: {format_for_terminal(path)}", err=as_json)
    exit_with_result(passed)


def _print_tables(results: Sequence[ShaderStats], with_lines: bool) -> None:
    for stats in results:
        title, *rows = format_stats_table(stats, with_lines=with_lines)
        click.secho(title, bold=True, fg="red" if stats.has_error else None)
        click.echo("\n".join([*rows, ""]))
    click.secho(format_stats_headline(results), bold=True)
    click.echo(COST_NOTE)
    click.echo("Static counts include a loop's body once; measured counts include only what runs, each time it runs.")


def _write_page(project: Project, results: Sequence[ShaderStats], cases: list[CaseResult], seconds: float) -> Path:
    run = Run(version=VERSION, root=str(project.root), drivers={}, total=len(cases), seconds=seconds, cases=cases)
    path = project.reports / PAGE_NAME
    check_reports_replaceable([path])
    write_files_atomically({path: partial(write_page, run, stats=results)}, durable=False)
    return path
