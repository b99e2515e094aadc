"""Lists the counts that differ between two revisions of a shader or a case."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from shaderproof.analysis.cost.results import CaseCost, CostChange, Metric, ShaderCost, Statistic

MIN_MEAN_CHANGE = 0.01  # relative; moving an object changes a mean by less


class _Key(NamedTuple):
    """The identity of a count in both revisions."""

    shader: str  # empty for the asset itself, which may be renamed, and for the pixels of a case
    pass_name: str | None
    stage: str | None
    metric: Metric
    statistic: Statistic


class _Count(NamedTuple):
    value: int | float
    keywords: tuple[str, ...] = ()


type _Counts = dict[_Key, _Count]


def list_shader_changes(old: ShaderCost, new: ShaderCost) -> list[CostChange]:
    """Returns the changes of the variant count and of each pass's highest static counts.

    It is empty if either revision does not compile, because its counts are incomplete.
    """
    if old.has_error or new.has_error:
        return []
    return list(_compare_counts(_collect_static_counts(old), _collect_static_counts(new), new.file, None))


def list_case_changes(case_id: str, file: str, old: CaseCost, new: CaseCost) -> list[CostChange]:
    """Returns the changes of the measured counts of the case `case_id`, whose case file or asset is `file`.

    Only the passes that both revisions draw are compared. The counts per pixel include the others.
    """
    old_counts, new_counts = _collect_measured_counts(old), _collect_measured_counts(new)
    changes = _compare_counts(old_counts, new_counts, file, case_id)
    return [change for change in changes if change.old is not None and change.new is not None]


def _collect_static_counts(cost: ShaderCost) -> _Counts:
    counts = {_Key("", None, None, Metric.VARIANTS, "static"): _Count(cost.variant_count)}
    for pass_cost in cost.passes:
        for variant in pass_cost.variants:
            for stage in variant.stages:
                for metric, value in stage.counts.items():
                    key = _Key("", pass_cost.name, stage.stage, metric, "static")
                    _update_maximum(counts, key, _Count(value, variant.keywords))
    return counts


def _collect_measured_counts(cost: CaseCost) -> _Counts:
    counts: _Counts = {}
    for item in cost.passes:
        for stage in item.stages:
            for metric, mean in stage.mean.items():
                key = _Key(item.shader, item.name, stage.stage, metric, "mean")
                _update_maximum(counts, key, _Count(mean, item.keywords))
                _update_maximum(counts, key._replace(statistic="max"), _Count(stage.max[metric], item.keywords))
    if cost.pixels:
        for metric, mean in cost.pixels.mean.items():
            counts[_Key("", None, None, metric, "mean")] = _Count(mean)
            counts[_Key("", None, None, metric, "max")] = _Count(cost.pixels.max[metric])
    return counts


def _update_maximum(counts: _Counts, key: _Key, count: _Count) -> None:
    if key not in counts or count.value > counts[key].value:
        counts[key] = count


def _compare_counts(old_counts: _Counts, new_counts: _Counts, file: str, case_id: str | None) -> Iterator[CostChange]:
    for key, count in (old_counts | new_counts).items():
        old, new = (counts[key].value if key in counts else None for counts in (old_counts, new_counts))
        tolerance = MIN_MEAN_CHANGE * (old or 0) if key.statistic == "mean" else 0
        if abs((new or 0) - (old or 0)) > tolerance:
            yield CostChange(
                file=key.shader or file,
                case=case_id,
                pass_name=key.pass_name,
                keywords=count.keywords,
                stage=key.stage,
                metric=key.metric,
                statistic=key.statistic,
                old=old,
                new=new,
            )
