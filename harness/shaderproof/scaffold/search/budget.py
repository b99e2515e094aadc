"""Bounds the work of one search by counts, so that its result does not depend on the machine or on any cache.

Work is in the units of `mutation.cost`.
"""

from __future__ import annotations

from collections.abc import Hashable

from shaderproof import unity
from shaderproof.config.case import Case
from shaderproof.mutation.analyzer import DEFAULT_MAX_MUTANTS
from shaderproof.mutation.cost import estimate_render_work
from shaderproof.scaffold.search.profile import list_asset_origins

_MAX_WORK = 12_000
_MAX_MUTANT_WORK = 1500  # to render each mutant once
_MIN_MUTANTS = 40

_PLAN_WORK = 3
_PREVIEW_SPEEDUP = 10
_VARIANT_WORK = 40  # to compile a variant, in addition to the work for its statements and its source
_STATEMENTS_PER_COMPILE_UNIT = 10
_CHARACTERS_PER_COMPILE_UNIT = 8000


class Budget:
    """The work that the search for a shader with `source_length` characters of code has done."""

    def __init__(self, source_length: int) -> None:
        self.work, self.source_length = 0, source_length
        self._source_work = _VARIANT_WORK + source_length // _CHARACTERS_PER_COMPILE_UNIT
        self._compiled: set[Hashable] = set()

    @property
    def is_exhausted(self) -> bool:
        return self.work >= _MAX_WORK

    def charge_render(self, case: Case, plan: unity.Plan) -> None:
        self.work += self._compile_variants("render", case, plan) + _PLAN_WORK + 2 * _estimate_preview_work(plan)

    def charge_failure(self) -> None:
        self.work += self._source_work

    def charge_portability_check(self, case: Case, plan: unity.Plan) -> None:
        self.work += self._compile_variants("portability", case, plan) + 5 * estimate_render_work(
            list_asset_origins(plan)
        )

    def charge_comparison(self, case: Case, plan: unity.Plan) -> None:
        """Adds the work to render `case` at full resolution in two revisions."""
        render_work = _PLAN_WORK + estimate_render_work(list_asset_origins(plan))
        self.work += self._compile_variants("comparison", case, plan) + 2 * render_work

    def charge_trace(self, case: Case, plan: unity.Plan) -> None:
        self.work += self._compile_variants("trace", case, plan) + 2 * (_PLAN_WORK + _estimate_preview_work(plan))

    def charge_mutants(self, case: Case, plan: unity.Plan, mutant_count: int) -> None:
        compile_work = 2 * self._compile_variants("schema", case, plan)
        self.work += compile_work + _PLAN_WORK + (2 + mutant_count) * _estimate_preview_work(plan)

    def _compile_variants(self, purpose: str, case: Case, plan: unity.Plan) -> int:
        """Returns the work for the variants of `plan` that were not yet compiled for `purpose`."""
        work = 0
        for origin in list_asset_origins(plan):
            target = origin.selection_context.api, origin.is_linear, case.config.precision
            if (key := (purpose, origin.shader_pass, origin.variant.keywords, target)) not in self._compiled:
                self._compiled.add(key)
                statement_count = sum(stage.statement_count for stage in origin.variant.shaders)
                work += self._source_work + statement_count // _STATEMENTS_PER_COMPILE_UNIT
        return work


def get_max_mutants(plan: unity.Plan) -> int:
    """Returns the size of the sample of mutants for a shader whose first scene is `plan`."""
    render_work = _estimate_preview_work(plan)
    min_count = min(_MIN_MUTANTS, _MAX_WORK // render_work)
    return min(max(_MAX_MUTANT_WORK // render_work, min_count, 1), DEFAULT_MAX_MUTANTS)


def _estimate_preview_work(plan: unity.Plan) -> int:
    return 1 + estimate_render_work(list_asset_origins(plan)) // _PREVIEW_SPEEDUP
