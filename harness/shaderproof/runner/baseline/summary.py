"""Combines the results of the asset tasks of a run."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from shaderproof.runner.baseline.tasks import AssetResult, format_file_command
from shaderproof.runner.results import AssetFailure, AssetFailureKind, AssetSummary, BuildSummary, Message, Run

type _MessageKey = tuple[str | None, int | None, int | None, str]


def summarize_assets(results: Iterable[AssetResult], run: Run, *, has_baseline: bool) -> AssetSummary:
    """Returns the summary of `results`. It omits each failure that a failed case of `run` also reports."""
    results = sorted({result.file: result for result in results}.values(), key=lambda result: result.file)
    failures = group_failures([failure for result in results for failure in result.failures], results)
    failed_keys = {get_message_key(failure.message) for failure in failures}
    passing_findings = {
        key: message
        for result in results
        for message in result.findings.values()
        if (key := get_message_key(message)) not in failed_keys
    }
    if failures and run.failed:
        case_keys = {get_message_key(message) for case in run.cases if not case.passed for message in case.messages}
        failures = [failure for failure in failures if get_message_key(failure.message) not in case_keys]
    unchecked = {get_message_key(message): message for result in results for message in result.unchecked}
    return AssetSummary(
        has_baseline=has_baseline,
        checked_count=len(results),
        failures=failures,
        build=_sum_coverage(results),
        accepted_findings=list(passing_findings.values()),
        unchecked=list(unchecked.values()),
        unguarded={result.file: result.unguarded_reason for result in results if result.unguarded_reason},
    )


def get_message_key(message: Message) -> _MessageKey:
    """Returns a key that is equal for one finding in several shaders, such as an error in a shared include."""
    return message.file, message.line, message.column, message.text


def group_failures(failures: Iterable[AssetFailure], results: Iterable[AssetResult]) -> list[AssetFailure]:
    """Returns one failure for each distinct message of `failures`, such as an error in a shared include."""
    included_files = {result.file: result.included_files for result in results}
    checked_files = set(included_files)
    groups: dict[_MessageKey, list[AssetFailure]] = {}
    for failure in failures:
        groups.setdefault(get_message_key(failure.message), []).append(failure)
    combined = []
    for first, *others in groups.values():
        assets = tuple(dict.fromkeys(name for failure in (first, *others) for name in failure.assets))
        command = _format_shared_command(first, assets, checked_files) if len(assets) > 1 else first.command
        included_paths = {path for asset in assets for path in included_files.get(asset, ())}
        dependencies = tuple(sorted(included_paths)) if first.kind is AssetFailureKind.BUILD else ()
        combined.append(replace(first, assets=assets, command=command, dependencies=dependencies))
    return sorted(combined, key=lambda failure: list(AssetFailureKind).index(failure.kind))


def _format_shared_command(failure: AssetFailure, assets: Iterable[str], checked_files: set[str]) -> str:
    """Returns the command that accepts `failure` in all `assets`. For a finding, it names the include if it can."""
    if failure.kind is not AssetFailureKind.BUILD:
        return format_file_command(["update"], assets)
    file = failure.message.file or ""
    return format_file_command(["update", "--baseline"], [file] if file in checked_files else assets)


def _sum_coverage(results: list[AssetResult]) -> BuildSummary:
    builds = [build for result in results for build in result.builds]
    return BuildSummary(
        shader_count=sum(bool(result.builds) for result in results),
        pass_count=sum(build.pass_count for build in builds),
        variant_count=sum(build.variant_count for build in builds),
        total_variant_count=sum(build.total_variant_count for build in builds),
        reached_branch_count=sum(build.reached_branch_count for build in builds),
        branch_count=sum(build.branch_count for build in builds),
        platforms=tuple(sorted({platform for build in builds for platform in build.platforms})),
    )
