"""The messages about the build and the baseline that all reports share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from shaderproof.report.messages import FAILURE_TEXTS, escape_control_characters, format_count, format_names
from shaderproof.runner.results import AssetFailure, AssetSummary

_MAX_EXACT_COUNT = 10**9
_GENERAL_COMMANDS = {
    "shaderproof update --baseline": "Accept all findings",
    "shaderproof update": "Accept all unguarded changes",
    "shaderproof init": "Guard all new assets",
}


def get_failure_title(failure: AssetFailure) -> str:
    """Returns the asset of `failure`, or the shared file and the number of shaders that it affects."""
    if len(failure.assets) == 1:
        return failure.assets[0]
    return f"{failure.message.file or failure.assets[0]}, in {format_count(len(failure.assets), 'shader')}"


def format_asset_failure(failure: AssetFailure) -> str:
    """Returns the message of `failure`, the shaders that share it, and the command that resolves it."""
    lines = [failure.message.printed]
    if len(failure.assets) > 1:
        lines.append(f"Shaders: {format_names(failure.assets)}")
    if failure.command:
        lines.append(f"{FAILURE_TEXTS[failure.kind].action}: {failure.command}")
    return escape_control_characters("\n".join(lines))


def list_resolving_commands(failures: Sequence[AssetFailure]) -> list[tuple[str, str]]:
    """Returns a description and a command for each set of `failures` that one command resolves at once."""
    commands = (failure.command for failure in failures if failure.command)
    counts = Counter(
        next(prefix for prefix in _GENERAL_COMMANDS if f"{command} ".startswith(f"{prefix} ")) for command in commands
    )
    return [(_GENERAL_COMMANDS[command], command) for command, count in counts.items() if count > 1]


def list_coverage_lines(assets: AssetSummary) -> list[str]:
    """Returns the sentences that state what the build covered, and what only the baseline guards."""
    lines, build = [], assets.build
    if build.shader_count:
        total = build.total_variant_count
        variants = format_count(build.variant_count, "variant")
        if total > build.variant_count:
            variants = f"{build.variant_count:,} of {total:{',.0f' if total < _MAX_EXACT_COUNT else '.1e'}} variants"
        parts = [format_count(build.pass_count, "pass", "passes"), variants]
        if build.branch_count:
            parts.append(f"{build.reached_branch_count:,} of {build.branch_count:,} reachable preprocessor branches")
        platforms = f" for {', '.join(build.platforms)}" if build.platforms else ""
        lines.append(f"Built {format_count(build.shader_count, 'shader')}{platforms}: {', '.join(parts)}")
    if assets.unchecked:
        lines.append(f"Not fully checked: {format_count(len(assets.unchecked), 'part')}, which the report lists")
    if assets.has_baseline and (assets.accepted_findings or assets.unguarded):
        findings = format_count(len(assets.accepted_findings), "accepted finding")
        lines.append(f"Baseline: {findings}, {format_count(len(assets.unguarded), 'file')} that no golden guards")
    elif assets.accepted_findings:
        lines.append(f"{format_count(len(assets.accepted_findings), 'build warning')}, which the report lists")
    # With unguarded assets, a notice names `init`.
    if build.shader_count and not (assets.has_baseline or assets.unguarded or assets.is_diff):
        lines.append("No baseline, so an edit that changes no golden passes. To create one: shaderproof init")
    return lines
