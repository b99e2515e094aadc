"""The `[budgets]` settings: upper limits of the cost of shaders, for the whole project and for path patterns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Annotated, NamedTuple, cast

import msgspec
from msgspec import Meta, Struct

from shaderproof.analysis.cost.results import Metric, Statistic
from shaderproof.config.overrides import Layer
from shaderproof.util.paths import is_pattern_match
from shaderproof.util.validation import KeyPath, Table

PIXEL_SCOPE = "pixel"

_Count = Annotated[int, Meta(ge=0)]
_Mean = Annotated[float, Meta(ge=0)]


class OperationBudget(Struct, frozen=True, forbid_unknown_fields=True):
    arithmetic: _Mean | None = None
    """The limit of scalar arithmetic operations."""
    texture_samples: _Mean | None = None
    """The limit of texture samples, fetches and depth comparisons."""
    branches: _Mean | None = None
    """The limit of conditional branches, including the conditions of loops."""


class StageBudget(OperationBudget, frozen=True):
    samplers: _Count | None = None
    """The limit of samplers."""
    interpolators: _Count | None = None
    """The limit of four-component interpolators."""
    mean: OperationBudget | None = None
    """The limits of what an invocation executes on average in a case."""
    max: OperationBudget | None = None
    """The limits of what the costliest invocation executes in a case."""


class PixelSumBudget(OperationBudget, frozen=True):
    overdraw: _Mean | None = None
    """The limit of fragments that are shaded."""


class PixelBudget(Struct, frozen=True, forbid_unknown_fields=True):
    mean: PixelSumBudget | None = None
    """The limits of the average over the pixels that a case draws."""
    max: PixelSumBudget | None = None
    """The limits of the costliest pixel of a case."""


class Budget(Struct, frozen=True, forbid_unknown_fields=True):
    variants: _Count | None = None
    """The limit of a shader's variants on one platform, summed over its passes."""
    vertex: StageBudget | None = None
    """The limits of each vertex shader."""
    hull: StageBudget | None = None
    """The limits of each hull shader."""
    domain: StageBudget | None = None
    """The limits of each domain shader."""
    geometry: StageBudget | None = None
    """The limits of each geometry shader."""
    fragment: StageBudget | None = None
    """The limits of each fragment shader."""
    compute: StageBudget | None = None
    """The limits of each compute kernel."""
    pixel: PixelBudget | None = None
    """The limits of the sum over all fragments of a pixel."""


class Budgets(Budget, frozen=True):
    paths: dict[str, Budget] = {}
    """The budgets of the files that match each glob pattern. Their keys override earlier ones."""


class LimitedCount(NamedTuple):
    scope: str | None  # a stage, `PIXEL_SCOPE`, or None for a whole shader
    statistic: Statistic
    metric: Metric


class Limit(Struct, frozen=True):
    """The maximum `value` of `count` in the files that match `pattern`, or in all. `layer` sets it at `key`."""

    pattern: str | None
    count: LimitedCount
    value: float
    layer: Layer
    key: KeyPath


def list_limits(budgets: Budgets, layer: Layer) -> tuple[Limit, ...]:
    """Returns the limits in `budgets`, which `layer` sets, in order of increasing precedence."""
    table = msgspec.to_builtins(budgets)
    tables_by_pattern = {None: table} | table.pop("paths")
    limits = []
    for pattern, limit_table in tables_by_pattern.items():
        prefix = ("budgets",) if pattern is None else ("budgets", "paths", pattern)
        for key, value in _walk_values(limit_table):
            scope = key[0] if len(key) > 1 else None
            statistic = cast(Statistic, key[1] if len(key) > 2 else "static")
            limits.append(Limit(pattern, LimitedCount(scope, statistic, Metric(key[-1])), value, layer, prefix + key))
    return tuple(limits)


def _walk_values(table: Table) -> Iterator[tuple[tuple[str, ...], float]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from (((name, *key), inner) for key, inner in _walk_values(value))
        elif value is not None:
            yield (name,), value


def select_limits(limits: Iterable[Limit], *files: str) -> dict[LimitedCount, Limit]:
    """Returns the last of `limits` for each count that applies to one of `files`, which are relative to the root."""
    return {
        limit.count: limit
        for limit in limits
        if limit.pattern is None or any(is_pattern_match(file, limit.pattern) for file in files)
    }
