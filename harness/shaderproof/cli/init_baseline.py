"""The steps of `init` that use the baseline: it reviews changed code first, and records the new assets last."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from shaderproof.cli.assets import run_tasks_with_progress
from shaderproof.code_guard.recording import CodeReview, list_changed_code, record_tasks, review_code
from shaderproof.config.settings import Project
from shaderproof.runner.baseline.checker import AssetChecker
from shaderproof.runner.baseline.file import BaselineEntry
from shaderproof.runner.baseline.recording import AcceptancePolicy, Recording, save_baseline
from shaderproof.runner.baseline.tasks import Role
from shaderproof.runner.suite_runner import Selection
from shaderproof.runner.workers import Executor
from shaderproof.runner.workers.pool import start_workers
from shaderproof.scaffold.suite_generator import SuiteGenerator
from shaderproof.util.paths import get_relative_name


def review_known_code(checker: AssetChecker, jobs: int | None) -> CodeReview:
    """Reviews the changes to the files that have records, and to their includes, against the existing goldens."""
    if changed_files := list_changed_code(checker) if checker.has_baseline else set():
        known_paths = [path for path, task in checker.plan.tasks.items() if task.recorded_digest]
        changed_files &= {task.file for task in checker.plan.select_tasks(known_paths)}
    if not changed_files:
        return CodeReview(set(), [])
    with closing(start_workers(len(changed_files), jobs, checker.project.timeout)) as workers:
        return review_code(checker, workers, changed_files)


def record_baseline(
    project: Project, paths: Sequence[Path], executor: Executor, review: CodeReview, suite: SuiteGenerator
) -> Recording:
    """Records the assets under `paths`, and returns the changes to the baseline and the failures that remain.

    An existing baseline accepts the findings of only the assets that it has no entry for. It keeps its digests, except
    those of the grown shaders that `suite` extended.
    """
    checker = AssetChecker(project, Selection(tuple(map(str, paths))), accepts_new_assets=True)
    selected_files = checker.select_accepted_files()
    tasks = [task for task in checker.plan.tasks.values() if task.file in selected_files]
    extended_files = {task.file for task in checker.plan.select_tasks(suite.list_extended_shaders())}
    review = review._replace(failures=[item for item in review.failures if not extended_files.issuperset(item.assets)])
    policy = AcceptancePolicy(
        changed_files={task.file for task in tasks if task.role is Role.GUARDED or not task.recorded_digest},
        finding_files={task.file for task in tasks if task.builds and task.entry and task.entry.is_empty},
        reasons={
            get_relative_name(asset.path, project.root): failure.reason.partition("\n")[0]
            for asset, failure in suite.failures.items()
        },
    )
    run_tasks = partial(run_tasks_with_progress, project, executor)
    recording = record_tasks(checker, executor, tasks, run_tasks, policy, review)
    for path, digest in suite.search_digests.items():
        name = get_relative_name(path, project.root)
        recording.baseline[name] = replace(recording.baseline.get(name, BaselineEntry()), search=digest)
    save_baseline(checker, recording.baseline)
    return recording
