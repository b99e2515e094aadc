"""Builds a shader on both sides, and compares the findings and the static cost."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from shaderproof.analysis.build_check.results import BuildOptions
from shaderproof.analysis.cost.assets import compute_shader_cost
from shaderproof.analysis.cost.changes import list_shader_changes
from shaderproof.analysis.cost.results import CostChange
from shaderproof.config.case_schema import validate_config
from shaderproof.diagnostics import ShaderproofError
from shaderproof.diff.context import DiffContext, Side
from shaderproof.diff.selection import AssetChange
from shaderproof.diff.tasks import create_case_loader
from shaderproof.runner.asset_discovery import CaseAsset
from shaderproof.runner.baseline.asset_runner import CRASH_RULE, check_asset
from shaderproof.runner.baseline.tasks import AssetResult, AssetTask
from shaderproof.runner.build_options import create_build_options
from shaderproof.runner.results import AssetFailure, AssetFailureKind
from shaderproof.util.paths import get_relative_name


class BuildOutcome(NamedTuple):
    result: AssetResult  # of the work tree, with only the findings that differ
    cost_changes: list[CostChange]


def compare_builds(context: DiffContext, change: AssetChange) -> BuildOutcome:
    assert change.new
    options, old_options = (_create_options(context, side, change) for side in (context.work, context.base))
    result = _build_asset(context.work, change.new, options)
    old_result = _build_asset(context.base, change.old, old_options) if change.old else AssetResult(file=result.file)
    old_errors, new_errors = ({failure.key: failure for failure in item.failures} for item in (old_result, result))
    old_errors.pop(CRASH_RULE, None)  # a build that does not finish has compared nothing
    result.failures = [replace(failure, command=None) for key, failure in new_errors.items() if key not in old_errors]
    if not result.failures:  # a new error can hide an old one
        fixed = (failure for key, failure in old_errors.items() if key not in new_errors)
        result.failures = [_mark_as_fixed(failure, result.file) for failure in fixed]
    result.findings = {key: message for key, message in result.findings.items() if key not in old_result.findings}
    if not change.old or change.is_equivalent:
        return BuildOutcome(result, [])
    cost = compute_shader_cost(change.new.path, context.root, options)
    with context.base.activate():
        old_cost = compute_shader_cost(change.old.path, context.root, old_options)
    return BuildOutcome(result, list_shader_changes(old_cost, cost))


def _create_options(context: DiffContext, side: Side, change: AssetChange) -> BuildOptions:
    """Returns the build options of the shader's first valid case on `side`, or else those of the project."""
    with side.activate():
        for case in change.cases:
            with suppress(ShaderproofError):
                return create_build_options(side.project, create_case_loader(context, case)(side).config)
        options = create_build_options(side.project, validate_config(side.project.layers))
    host_project = change.asset.host_project
    return replace(options, unity_project=str(host_project)) if host_project else options


def _build_asset(side: Side, asset: CaseAsset, options: BuildOptions) -> AssetResult:
    with side.activate():
        name = get_relative_name(asset.path, side.project.root)
        return check_asset(side.project, AssetTask(name, builds=(options,)))


def _mark_as_fixed(failure: AssetFailure, file: str) -> AssetFailure:
    """Returns the base's `failure` of the shader `file` as a note, whose line numbers are not the work tree's."""
    text = f"no longer occurs: {failure.message.text}"
    printed = f"In the base:\n{failure.message.printed}"
    message = replace(failure.message, severity="note", text=text, printed=printed, line=None, column=None, notes=())
    return replace(failure, kind=AssetFailureKind.FIXED_BUILD, assets=(file,), message=message, command=None)
