"""Renders one scene on both sides, and builds the result that the reports show."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shaderproof import unity
from shaderproof.backends.registry import REFERENCE_BACKEND
from shaderproof.comparison import Comparison, compare_with_golden
from shaderproof.config.case import Case
from shaderproof.diagnostics import Diagnostic, IgnoredKeyWarning, ShaderproofError, UnsupportedError
from shaderproof.diff.context import DiffContext, Side
from shaderproof.diff.frame_comparison import is_same_frame
from shaderproof.diff.lfs_pointers import describe_omitted_pointers, record_pointers
from shaderproof.frame import Image
from shaderproof.runner import golden_format
from shaderproof.runner.case_cost import measure_case
from shaderproof.runner.case_runner import create_message, record_sources, store_images
from shaderproof.runner.changed_objects import find_changed_objects, has_several_objects, merge_changed_items
from shaderproof.runner.omissions import group_omissions
from shaderproof.runner.rendering import plan_case, render_plan
from shaderproof.runner.results import CaseResult, Outcome, Verdict
from shaderproof.unity.dependencies import track_dependencies
from shaderproof.unity.importers.files import ToleratedPointerError
from shaderproof.unity.scene import Omission
from shaderproof.unity.shaders.shader_files import COMPILED_SUFFIXES
from shaderproof.util.paths import make_path_absolute, relativize_paths

type CaseLoader = Callable[[Side], Case]


class RenderedCase(NamedTuple):
    case: Case
    plan: unity.Plan
    image: Image


class Rendering(NamedTuple):
    """The outcome of a scene on one side, with the files that it read."""

    outcome: RenderedCase | ShaderproofError
    files: Sequence[Path]


def render_scene(side: Side, load: CaseLoader, other: Rendering | None = None) -> Rendering:
    """Renders the scene that `load` returns for `side`, or reuses the image of `other` if that has the same frame."""
    outcome: RenderedCase | ShaderproofError
    with side.activate(), track_dependencies() as dependencies:
        try:
            plan = plan_case(case := load(side))
            if (
                other
                and isinstance(other.outcome, RenderedCase)
                and is_same_frame(plan.frame, other.outcome.plan.frame)
            ):
                outcome = RenderedCase(case, plan, other.outcome.image)
            else:
                outcome = RenderedCase(case, plan, render_plan(plan, REFERENCE_BACKEND))
        except ShaderproofError as error:
            outcome = error
    return Rendering(outcome, list(map(make_path_absolute, dependencies.files)))


def create_result(context: DiffContext, case_id: str, file: str, verdict: Verdict, *reasons: str) -> CaseResult:
    return CaseResult(
        id=case_id,
        verdict=verdict,
        file=file,
        command=context.format_command(file),
        backends={REFERENCE_BACKEND: Outcome(passed=verdict.is_passing, against="base")},
        reasons=[relativize_paths(reason, context.root) for reason in reasons],
        dependencies=[file],
    )


def compare_scene(context: DiffContext, case_id: str, file: str, load: CaseLoader) -> CaseResult:
    start_time = time.perf_counter()
    new = render_scene(context.work, load)
    result = compare_renderings(context, case_id, file, render_scene(context.base, load, new), new)
    result.seconds = time.perf_counter() - start_time
    return result


def compare_renderings(
    context: DiffContext, case_id: str, file: str, old: Rendering | None, new: Rendering | None
) -> CaseResult:
    """Returns the result for the renderings `old` and `new` of `file`. One is None if the file is absent there."""
    old_outcome, new_outcome = old and old.outcome, new and new.outcome
    result = create_result(context, case_id, file, _classify_outcomes(old_outcome, new_outcome))
    files = {path for item in (old, new) if item for path in item.files}
    context.add_dependencies(result, files)
    record_pointers(context, result, files)
    outcome, comparison, diagnostics = result.backends[REFERENCE_BACKEND], None, list[Diagnostic]()
    if isinstance(old_outcome, RenderedCase) and isinstance(new_outcome, RenderedCase):
        comparison = compare_with_golden(old_outcome.image, new_outcome.image, new_outcome.case.config.compare)
        outcome.passed, outcome.comparison = comparison.passed, comparison.create_summary()
        result.verdict = Verdict.PASSED if comparison.passed else Verdict.CHANGED
        result.reasons += () if comparison.passed else _describe_difference(comparison)
        if comparison.passed and (reason := describe_omitted_pointers(result)):  # an omitted object may differ
            result.verdict, result.reasons = Verdict.NOT_COMPARED, [reason]
        if not comparison.passed and _has_own_objects(new_outcome.case):
            with suppress(ShaderproofError):
                _record_changed_objects(context, result, old_outcome, new_outcome, comparison)
    new_error = str(new_outcome) if isinstance(new_outcome, ShaderproofError) else None
    if isinstance(old_outcome, ShaderproofError) and str(old_outcome) != new_error:
        message = create_message(old_outcome.diagnostics[0], context.root)
        location = f" ({message.file}:{message.line})" if message.line and message.file in result.dependencies else ""
        result.reasons.append(f"in the base: {message.text}{location}")
    if isinstance(new_outcome, ShaderproofError):
        diagnostics += new_outcome.diagnostics
    elif new_outcome:
        omissions = (item for item in new_outcome.plan.omissions if _is_object_omission(item))
        result.omissions = group_omissions(list(omissions), context.root)
        diagnostics += _list_new_warnings(old_outcome, new_outcome)

    result.messages = list(dict.fromkeys(create_message(diagnostic, context.root) for diagnostic in diagnostics))
    shaders = (name for name in result.dependencies if name.lower().endswith(COMPILED_SUFFIXES))
    result.shaders = sorted(shaders, key=lambda name: name != file)
    if isinstance(old_outcome, RenderedCase):
        result.golden = golden_format.encode_golden(old_outcome.image)
    if not result.passed:
        with (context.work if new else context.base).activate():
            record_sources(result, diagnostics, context.root)
        if isinstance(new_outcome, RenderedCase):
            store_images(outcome, new_outcome.image, comparison)
    return result


def _record_changed_objects(
    context: DiffContext, result: CaseResult, old: RenderedCase, new: RenderedCase, comparison: Comparison
) -> None:
    """Sets the objects and materials of `result` from both sides, so that one that moved or shrank is named."""
    new_objects, new_materials = find_changed_objects(new.case, new.plan, comparison, context.root)
    with context.base.activate():
        old_objects, old_materials = find_changed_objects(old.case, old.plan, comparison, context.root)
    result.changed_objects = merge_changed_items(old_objects, new_objects)
    result.changed_materials = merge_changed_items(old_materials, new_materials)


def measure_costs(context: DiffContext, result: CaseResult, load: CaseLoader) -> None:
    """Adds the measured cost and the heat maps of both sides to `result`."""
    with suppress(ShaderproofError):
        cost, heat_maps = measure_case(load(context.work), context.root)
        with context.base.activate():
            result.base_cost, result.base_heat_maps = measure_case(load(context.base), context.root)
        result.cost, result.heat_maps = cost, heat_maps


def _describe_difference(comparison: Comparison) -> Sequence[str]:
    """Returns the extent of the difference. The thresholds matter little, because both images are the reference's."""
    old, new = comparison.expected, comparison.actual
    if old.shape != new.shape or old.dtype != new.dtype or old.dtype != np.uint8:
        return comparison.reasons
    differences = np.abs(new.astype(np.int16) - old).max(axis=2)
    count = np.count_nonzero(differences > 1) or np.count_nonzero(differences)  # one level may be rounding
    extent = f"{percent:.0f}% of the" if (percent := 100 * count / differences.size) >= 1 else f"{count:,}"
    return [f"{extent} pixels differ, by up to {differences.max()} of 255"]


def _has_own_objects(case: Case) -> bool:
    """Returns whether `case` has several of the user's objects, unlike a generated scene with a backdrop."""
    is_generated = case.layers[-1].source is None and not (case.config.scene or case.config.prefab)
    return has_several_objects(case) and not is_generated


def _is_object_omission(omission: Omission) -> bool:
    """Returns whether `omission` concerns the scene, and not a project setting, which every image would repeat."""
    return not omission.location.span or Path(omission.location.span.source.name).parent.name != "ProjectSettings"


def _classify_outcomes(
    old: RenderedCase | ShaderproofError | None, new: RenderedCase | ShaderproofError | None
) -> Verdict:
    """Returns the verdict for `old` and `new`, assuming that two images differ."""
    if old is None or new is None:
        return Verdict.ADDED if old is None else Verdict.REMOVED
    if isinstance(old, ToleratedPointerError) or isinstance(new, ToleratedPointerError):
        return Verdict.NOT_COMPARED
    if isinstance(old, ShaderproofError):
        return Verdict.NOT_COMPARED if isinstance(new, ShaderproofError) else Verdict.FIXED
    if isinstance(new, ShaderproofError):
        return Verdict.UNSUPPORTED if isinstance(new, UnsupportedError) else Verdict.ERROR
    return Verdict.CHANGED


def _list_new_warnings(old: RenderedCase | ShaderproofError | None, new: RenderedCase) -> list[Diagnostic]:
    """Returns the warnings of `new` that are not in `old`, except those about the keys of a generated scene."""
    known = {item.message for item in (*old.case.warnings, *old.plan.warnings)} if isinstance(old, RenderedCase) else ()
    return [
        warning
        for warning in (*new.case.warnings, *new.plan.warnings)
        if warning.message not in known and (warning.span or not isinstance(warning, IgnoredKeyWarning))
    ]
