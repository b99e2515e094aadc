"""`shaderproof init`: writes the settings, the cases of each asset, and their first goldens."""

from __future__ import annotations

import os
from contextlib import closing
from pathlib import Path

import click

from shaderproof.backends.registry import REFERENCE_BACKEND
from shaderproof.cli.init_baseline import record_baseline, review_known_code
from shaderproof.cli.init_summary import InitOutcome, print_init_json, print_init_summary
from shaderproof.cli.options import ALL_BACKENDS, jobs_option, json_option
from shaderproof.cli.terminal import exit_with_result, show_progress
from shaderproof.config.settings import find_project
from shaderproof.runner.baseline.checker import AssetChecker
from shaderproof.runner.drivers import Drivers
from shaderproof.runner.suite_runner import Selection
from shaderproof.runner.workers.pool import start_workers
from shaderproof.scaffold.project_setup import initialize_project
from shaderproof.scaffold.suite_generator import SuiteGenerator

_CALLS_PER_SEARCH = 3  # the cost of a search, which determines the number of workers


def _resolve_paths(_context: click.Context, _argument: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """Returns `paths`, each from the working directory or else from the project root, which printed commands assume."""
    resolved_paths = tuple(path if os.path.exists(path) else find_project().root / path for path in paths)
    for path, resolved_path in zip(paths, resolved_paths, strict=True):
        if not os.path.exists(resolved_path):
            raise click.BadParameter(f"Path '{click.format_filename(path)}' does not exist.")
    return resolved_paths


@click.command("init")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path), callback=_resolve_paths)
@click.option(
    "--backend", type=click.Choice([REFERENCE_BACKEND, ALL_BACKENDS]), help="With cpu, do not run the cases on the GPU."
)
@jobs_option
@json_option
def initialize_cases(paths: tuple[Path, ...], backend: str | None, jobs: int | None, as_json: bool) -> None:
    """Write cases and goldens for each shader, material, prefab and build scene.

    Run it in a Unity project or package. It searches for the few scenes that reach all of each shader, lists what they
    do not guard, and records that and the existing build findings in the baseline. A second run adds cases for new
    assets and grown shaders, and modifies no case or golden. With PATHs, it searches only those files and directories.
    """
    project, assets, notes = initialize_project(paths)
    checker = AssetChecker(project, Selection())
    review = review_known_code(checker, jobs)
    suite = SuiteGenerator(project, assets, checker.baseline or {})
    with closing(start_workers(len(assets) + _CALLS_PER_SEARCH * suite.search_count, jobs, project.timeout)) as workers:
        if suite.new_assets or suite.search_count:
            drivers = Drivers(backend)
            drivers.start_backends(workers)
            notes += [f"the cases were not run on the GPU: {reason}" for reason in drivers.skipped.values()]
            suite.generate_cases(workers, tuple(drivers.ready), show_progress)
        recording = record_baseline(project, paths, workers, review, suite)
    (print_init_json if as_json else print_init_summary)(InitOutcome(project, assets, suite, recording, notes))
    exit_with_result(not recording.failures)
