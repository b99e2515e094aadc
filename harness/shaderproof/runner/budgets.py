"""Compares the costs of shaders and cases with the limits of the `[budgets]` settings."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from shaderproof.analysis.build_check.results import BuildOptions
from shaderproof.analysis.cost.assets import compute_shader_cost
from shaderproof.analysis.cost.formatting import format_amount, format_keywords, format_lines, format_number
from shaderproof.analysis.cost.results import COST_NOTE, CaseCost, CostProblem, LineCost, Metric, PassCost, ShaderCost
from shaderproof.config.budgets import PIXEL_SCOPE, Limit, LimitedCount, select_limits
from shaderproof.config.case import Case, load_case
from shaderproof.config.overrides import Layer
from shaderproof.config.scene_importer import load_primary_material
from shaderproof.config.settings import Project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.runner.case_cost import measure_case
from shaderproof.runner.results import AssetFailure, AssetFailureKind, Message
from shaderproof.unity.scene import BUILTIN, NO_IMPLIED_KEYWORDS
from shaderproof.unity.shader_check import select_material_groups
from shaderproof.util.paths import format_path
from shaderproof.util.validation import format_key_path

MAX_EXHAUSTIVE_KEYWORD_SETS = 16  # of a case's shader; with more, one keyword is changed at a time
MAX_KEYWORD_SETS = 64

_INVOCATION_NOUNS = {"geometry": "primitive", "compute": "thread", "domain": "vertex"}
_VARIANT_COUNT = LimitedCount(None, "static", Metric.VARIANTS)

type _Violations = dict[object, tuple[float, Message]]  # the count and the message, by what exceeds which limit


def check_shader_budgets(
    project: Project, path: Path, options: BuildOptions
) -> tuple[list[AssetFailure], list[Message]]:
    """Returns a failure for each static count of the shader `path` above its limit, and the parts left unchecked."""
    file = format_path(path, project.root)
    limits = {count: item for count, item in select_limits(project.limits, file).items() if count.statistic == "static"}
    if not limits:
        return [], []
    objectives = [(count.scope, count.metric) for count in limits if count.scope]
    cost = compute_shader_cost(path, project.root, options, objectives)
    violations = [
        (f"{item.name} {count.scope}.{count.metric}", _check_pass(cost, item, limit, project.root))
        for item in cost.passes
        for count, limit in limits.items()
    ]
    if (limit := limits.get(_VARIANT_COUNT)) and cost.variant_count > limit.value:
        violations.insert(0, (Metric.VARIANTS, _describe_variant_count(cost, limit, project.root)))
    failures = [
        AssetFailure(AssetFailureKind.BUDGET, (file,), message, key=f"budget {key}")
        for key, message in violations
        if message
    ]
    return failures, [_describe_unchecked_part(problem, file) for problem in cost.problems]


def _describe_unchecked_part(problem: CostProblem, file: str) -> Message:
    """Returns the message for a part without counts. The build check may pass it, because that lowers few stages."""
    text = f"the budgets are not fully checked: {problem.text}"
    return Message("error", text, f"{file}: {text}", problem.file, problem.line)


def _describe_variant_count(cost: ShaderCost, limit: Limit, root: Path) -> Message:
    passes = sorted(cost.passes, key=lambda item: -item.variant_count)
    lines = [LineCost(item.file, item.line, item.name, {Metric.VARIANTS: item.variant_count}) for item in passes]
    text = f"{cost.file} has {format_amount(cost.variant_count, Metric.VARIANTS)}"
    return _create_message(text, (passes[0].file, passes[0].line), [], lines, limit, root)


def _check_pass(cost: ShaderCost, pass_cost: PassCost, limit: Limit, root: Path) -> Message | None:
    """Returns the message for the variant of `pass_cost` that most exceeds `limit`, if any does."""
    scope, _, metric = limit.count
    candidates = [
        (variant, stage)
        for variant in pass_cost.variants
        for stage in variant.stages
        if stage.stage == scope and stage.counts.get(metric, 0) > limit.value
    ]
    if not candidates:
        return None
    variant, stage = max(candidates, key=lambda candidate: candidate[1].counts[metric])
    text = f"the {scope} shader of {pass_cost.name} in {cost.file} has {format_amount(stage.counts[metric], metric)}"
    note = f"in the variant with {format_keywords(variant.keywords)}, on {variant.platform}"
    return _create_message(text, (pass_cost.file, pass_cost.line), [note], stage.lines, limit, root)


def check_case_budgets(case: Case, file: str, cost: CaseCost, limits: Sequence[Limit], root: Path) -> list[Message]:
    """Returns a message for each measured count of `case` above its limit. Its case file is `file`.

    `cost` is that of the case as it is written. If it names a shader, that is also measured with other keywords.
    """
    main_file = case.config.shader or case.config.material or case.config.prefab or case.config.scene
    files = [file, *([format_path(main_file, root)] if main_file else [])]
    violations: _Violations = {}
    for measured in (cost, *_measure_other_keywords(case, cost, root, limits, files)):
        new_violations = _check_passes(measured, limits, root) | _check_pixels(
            measured, select_limits(limits, *files), root
        )
        violations = new_violations | violations  # the case's own variant is the easiest to reproduce
    return [message for _, message in violations.values()]


def _check_passes(cost: CaseCost, limits: Sequence[Limit], root: Path) -> _Violations:
    violations: _Violations = {}
    for item in (item for item in cost.passes if not item.is_bundled):
        for stage, (count, limit) in itertools.product(item.stages, select_limits(limits, item.shader).items()):
            if count.scope != stage.stage:
                continue
            value = (stage.mean if count.statistic == "mean" else stage.max)[count.metric]
            key = item.shader, item.name, count
            if value > (violations[key][0] if key in violations else limit.value):
                noun = _INVOCATION_NOUNS.get(stage.stage, stage.stage)
                extent = f"per {noun} on average" if count.statistic == "mean" else f"for its costliest {noun}"
                subject = f"the {stage.stage} shader of {item.name} in {item.shader}"
                text = f"{subject} executes {format_amount(value, count.metric)} {extent}"
                note = f"in the variant with {format_keywords(item.keywords)}"
                violations[key] = value, _create_message(text, (item.file, item.line), [note], stage.lines, limit, root)
    return violations


def _check_pixels(cost: CaseCost, limits: dict[LimitedCount, Limit], root: Path) -> _Violations:
    violations: _Violations = {}
    for count, limit in limits.items():
        if count.scope != PIXEL_SCOPE or not cost.pixels:
            continue
        value = (cost.pixels.mean if count.statistic == "mean" else cost.pixels.max)[count.metric]
        if value > limit.value:
            subject = "the average pixel" if count.statistic == "mean" else "the costliest pixel"
            text = f"{subject} takes {format_amount(value, count.metric)}"
            violations[count] = value, _create_message(text, None, [], _list_pass_contributions(cost), limit, root)
    return violations


def _list_pass_contributions(cost: CaseCost) -> list[LineCost]:
    """Returns a line for each pass of `cost`, with what it adds to the average pixel."""
    return [
        LineCost(item.file, item.line, f"{item.name} of {item.shader}, with {format_keywords(item.keywords)}", counts)
        for item in cost.passes
        if (counts := item.pixel_contribution)
    ]


def _measure_other_keywords(
    case: Case, cost: CaseCost, root: Path, limits: Sequence[Limit], files: Sequence[str]
) -> Iterator[CaseCost]:
    """Yields the costs of `case` with other sets of the keywords that a material of its `shader` selects."""
    if not case.config.shader or case.config.shader.startswith(BUILTIN) or not select_limits(limits, *files):
        return
    material, _ = load_primary_material(case.config)
    groups = select_material_groups(material.selected_subshader.keyword_groups)
    own_keywords = material.keywords | material.implied_keywords
    fixed_keywords = own_keywords.difference(*groups)
    best = tuple(
        next((name for source in (material.keywords, own_keywords) for name in group if name in source), group[0])
        for group in groups
    )
    totals = {best: _sum_operations(cost)}
    for candidates in _generate_keyword_rounds(groups, totals):
        for selection in candidates:
            if selection in totals or len(totals) > MAX_KEYWORD_SETS:
                continue
            keywords = [NO_IMPLIED_KEYWORDS, *sorted(fixed_keywords), *filter(None, selection)]
            totals[selection] = 0
            with suppress(ShaderproofError):  # the build check reports a variant that does not compile
                measured, _ = measure_case(load_case([*case.layers, Layer({"keywords": keywords}, root)]), root)
                totals[selection] = _sum_operations(measured)
                yield measured


def _generate_keyword_rounds(
    groups: Sequence[tuple[str, ...]], totals: dict[tuple[str, ...], float]
) -> Iterator[Iterable[tuple[str, ...]]]:
    """Yields all selections from `groups` or, for each group, those that differ in it from the costliest so far."""
    if math.prod(map(len, groups)) <= MAX_EXHAUSTIVE_KEYWORD_SETS:
        yield itertools.product(*groups)
        return
    for index, group in enumerate(groups):
        best = max(reversed(totals), key=totals.__getitem__)  # a keyword may cost only together with a later one
        yield [(*best[:index], keyword, *best[index + 1 :]) for keyword in group]


def _sum_operations(cost: CaseCost) -> float:
    return sum(stage.invocations * sum(stage.mean.values()) for item in cost.passes for stage in item.stages)


def _create_message(
    subject: str,
    location: tuple[str, int] | None,
    notes: list[str],
    lines: Sequence[LineCost],
    limit: Limit,
    root: Path,
) -> Message:
    """Returns the error that `subject` exceeds `limit`, with `notes` and the costliest of `lines`."""
    metric = Metric.TEXTURE_SAMPLES if limit.count.metric is Metric.SAMPLERS else limit.count.metric
    text = f"{subject}, and the budget is {format_number(limit.value)}"
    span = limit.layer.locate_key(limit.key)
    assert span
    setting = f"{format_path(span.source.name, root)}:{span.line}"
    notes = [*notes, f"{setting} sets {format_key_path(limit.key)}"]
    if rows := format_lines(lines, metric):
        notes.append("\n  ".join(["the largest contributions are:", *rows]))
    if limit.count.metric is not Metric.VARIANTS:
        notes.append(COST_NOTE[0].lower() + COST_NOTE[1:-1])
    file, line = location or (format_path(span.source.name, root), span.line)
    note_messages = tuple(Message("note", note, f"note: {note}") for note in notes)
    printed = "\n".join([f"{file}:{line}: error: {text}", *(note.printed for note in note_messages)])
    return Message("error", text, printed, file, line, notes=note_messages)
