"""Runs the task of one file: builds it, and compares the findings and its digest with its baseline entry."""

from __future__ import annotations

from collections.abc import Iterator

from shaderproof.analysis.build_check.assets import build_asset
from shaderproof.analysis.build_check.results import BuildCoverage, BuildFinding
from shaderproof.config.settings import Project
from shaderproof.diagnostics import Diagnostic
from shaderproof.runner.baseline.code_changes import create_code_failure, is_code_changed
from shaderproof.runner.baseline.tasks import AssetResult, AssetTask, Role
from shaderproof.runner.case_runner import create_message, describe_crash
from shaderproof.runner.results import AssetFailure, AssetFailureKind, BuildSummary, Message
from shaderproof.runner.workers import Crash
from shaderproof.unity.dependencies import track_dependencies, watch_path
from shaderproof.unity.serialization.unity_yaml import get_meta_path
from shaderproof.util.paths import get_relative_name, make_path_absolute

CRASH_RULE = "crash"

_MAX_VARIANT_COUNT = 10**300  # so that a sum is a finite float


def check_asset(project: Project, task: AssetTask) -> AssetResult:
    """Runs `task`, and returns its result. Invalid input is a failure in the result."""
    path = make_path_absolute(project.root / task.file)
    result = AssetResult(file=task.file)
    if task.role is not Role.GUARDED:
        reason = (task.entry and task.entry.unguarded) or task.reason
        result.unguarded_reason = task.reason if task.entry is None else task.recorded_digest and reason
    try:
        for options in task.builds:
            build = build_asset(path, options)
            result.builds.append(_summarize_coverage(build.coverage))
            result.included_files += sorted(get_relative_name(file, project.root) for file in build.files - {path})
            result.unchecked += [create_message(diagnostic, project.root) for diagnostic in build.unchecked]
            for finding in build.findings:
                _add_finding(project, task, result, finding)
            if project.limits:
                from shaderproof.runner.budgets import check_shader_budgets

                failures, unchecked = check_shader_budgets(project, path, options)
                result.failures += failures
                result.unchecked += unchecked
        result.is_build_complete = bool(task.builds)
    except Exception as error:
        add_crash(project, task, result, Crash(describe_crash(error)))
    if task.entry is not None and task.role is not Role.GUARDED:
        from shaderproof.runner.baseline.file_digests import compute_asset_digest

        result.digest = "" if task.role is Role.DELETED else compute_asset_digest(path)
        result.failures += _compare_digest(task, result)
    if is_code_changed(path, task):
        text = f"the code of {task.file} changed"
        result.is_code_changed = True
        result.failures.append(create_code_failure(task, Message("error", text, f"error: {text}", task.file)))
    return result


def trace_asset(project: Project, task: AssetTask) -> AssetResult:
    """Runs `task`, and returns its result with the signatures of the paths that it accessed."""
    with track_dependencies() as dependencies:
        path = make_path_absolute(project.root / task.file)
        watch_path(path)
        watch_path(get_meta_path(path))
        result = check_asset(project, task)
    result.signatures = {str(path): signature for path, signature in dependencies.signatures.items()}
    return result


def add_crash(project: Project, task: AssetTask, result: AssetResult, crash: Crash) -> None:
    """Adds the `crash` of the build of `task` to `result`, as a finding that the baseline can accept."""
    diagnostic = Diagnostic(f"the build of {task.file} did not finish: {crash.reason.strip()}")
    _add_finding(project, task, result, BuildFinding(rule=CRASH_RULE, key=CRASH_RULE, diagnostic=diagnostic))


def _summarize_coverage(coverage: BuildCoverage) -> BuildSummary:
    return BuildSummary(
        shader_count=1,
        pass_count=coverage.pass_count,
        variant_count=coverage.variant_count,
        total_variant_count=float(min(coverage.total_variant_count, _MAX_VARIANT_COUNT)),
        reached_branch_count=coverage.reached_branch_count,
        branch_count=coverage.branch_count - coverage.unreachable_branch_count,
        platforms=coverage.platforms,
    )


def _add_finding(project: Project, task: AssetTask, result: AssetResult, finding: BuildFinding) -> None:
    if finding.key in result.findings:
        return
    message = result.findings[finding.key] = create_message(finding.annotated_diagnostic, project.root)
    if finding.is_error if task.entry is None else finding.key not in task.entry.findings:
        is_new_asset = task.role is Role.UNCOVERED and task.entry is not None and task.entry.is_empty
        command = task.format_command("init") if is_new_asset else task.format_command("update", "--baseline")
        details = finding.rule, finding.key, finding.platforms, finding.keywords
        result.failures.append(AssetFailure(AssetFailureKind.BUILD, (task.file,), message, command, *details))


def _compare_digest(task: AssetTask, result: AssetResult) -> Iterator[AssetFailure]:
    """Yields the failure of `task`, whose file no golden guards, unless its entry has the digest of `result`."""
    if task.recorded_digest == result.digest:
        return
    if task.recorded_digest:
        change = "was deleted" if task.role is Role.DELETED else "changed"
        text = f"{change}, and no golden guards it: {result.unguarded_reason}"
        kind, verb = AssetFailureKind.CHANGED_ASSET, "update"
    elif task.role is Role.UNCOVERED:
        kind, verb, text = AssetFailureKind.NEW_ASSET, "init", "has no case, and the baseline does not list it"
    else:
        kind, verb, text = AssetFailureKind.NEW_ASSET, "update", f"is not in the baseline, and {task.reason}"
    message = Message("error", f"{task.file} {text}", f"error: {task.file} {text}", task.file)
    yield AssetFailure(kind, (task.file,), message, task.format_command(verb))
