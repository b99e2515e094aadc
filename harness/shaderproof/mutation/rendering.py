"""Renders the mutants of one case, and checks each image as `check` does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from shaderproof import comparison, unity
from shaderproof.analysis.reachability import list_plan_variants
from shaderproof.backends.cpu.incremental import IncrementalRenderer
from shaderproof.backends.registry import REFERENCE_BACKEND
from shaderproof.comparison.comparator import compute_absolute_difference, compute_channel_max
from shaderproof.config.case import Case
from shaderproof.diagnostics import ShaderproofError
from shaderproof.frame import Frame, Image
from shaderproof.mutation.inventory import AnyMutation
from shaderproof.mutation.results import MutantStatus
from shaderproof.mutation.schema import (
    Schema,
    collect_live_indices,
    collect_tessellation_indices,
    copy_pipeline_states,
    get_mutator,
    select_mutant,
)
from shaderproof.mutation.state_operators import StateMutation
from shaderproof.runner.rendering import plan_case, render_frame


class CompiledSchema(NamedTuple):
    """A `schema` as one case draws it."""

    schema: Schema
    renderer: IncrementalRenderer
    live_indices: set[int]
    tessellation_indices: set[int]


class MutantRenderer:
    """A renderer of the mutants of `case`. Images are compared with `golden`, or else with the unmutated image.

    It uses the first of `schemas` that reproduces the unmutated image exactly. `plan` is that of `case`, if known.
    """

    def __init__(
        self, case: Case, schemas: Sequence[Schema], golden: Image | None = None, plan: unity.Plan | None = None
    ) -> None:
        self._case, self._schemas, self._golden, self._plan = case, schemas, golden, plan

    @cached_property
    def _original_renderer(self) -> IncrementalRenderer:
        return IncrementalRenderer((self._plan or plan_case(self._case)).frame)

    @cached_property
    def _original_image(self) -> Image:
        return self._original_renderer.render_variation(self._original_renderer.frame)

    @cached_property
    def compiled_schema(self) -> CompiledSchema | None:
        for schema in self._schemas:
            with suppress(ShaderproofError):
                plan = schema.mutator.plan_case(self._case)
                renderer, variants = IncrementalRenderer(plan.frame), list_plan_variants(plan)
                if _is_identical(renderer.render_variation(plan.frame), self._original_image):
                    live_indices = collect_live_indices(variants)
                    return CompiledSchema(schema, renderer, live_indices, collect_tessellation_indices(variants))
        return None

    def prepare_mutant(self, mutation: AnyMutation) -> Callable[[], Image]:
        """Compiles the case with `mutation`, if that is necessary, and returns the function that renders it."""
        compiled = None if isinstance(mutation, StateMutation) else self.compiled_schema
        index = compiled.schema.find_index(mutation) if compiled else None
        if compiled and index:
            if index in compiled.tessellation_indices:
                return lambda: render_frame(compiled.schema.plan_mutant(self._case, index), REFERENCE_BACKEND)
            if index not in compiled.live_indices:
                return lambda: self._original_image
            return partial(self._render_until_failure, compiled.renderer, select_mutant(compiled.renderer.frame, index))
        frame, renderer = get_mutator(mutation).plan_case(self._case).frame, self._original_renderer
        is_pass_edit = (
            isinstance(mutation, StateMutation) and mutation.pass_index is not None
        )  # so nothing is reordered
        if is_pass_edit and (variation := copy_pipeline_states(frame, renderer.frame)):
            return partial(renderer.render_variation, variation)
        return partial(render_frame, frame, REFERENCE_BACKEND)

    def _render_until_failure(self, renderer: IncrementalRenderer, variation: Frame) -> Image:
        """Returns the image of `variation` or, if its center alone fails the case, the golden with that center.

        Most mutants change enough pixels there, and a long shader has many mutants that are slow to shade.
        """
        golden = self._golden
        if golden is not None and golden.dtype == np.uint8 and (center := renderer.render_center(variation)):
            (index, pixels), image = center, golden.copy()
            image[index] = pixels
            if self._has_excess_outliers(golden, image):
                return image
        return renderer.render_variation(variation)

    def run_mutant(self, mutation: AnyMutation) -> MutantStatus:
        """Returns the status of `mutation` in this case, which is EQUIVALENT if no pixel changes."""
        try:
            render_image = self.prepare_mutant(mutation)
        except ShaderproofError:
            return MutantStatus.KILLED if isinstance(mutation, StateMutation) else MutantStatus.INVALID
        try:
            image = render_image()
        except ShaderproofError:  # such as a loop that no longer terminates
            return MutantStatus.KILLED
        if _is_identical(image, self._original_image):
            return MutantStatus.EQUIVALENT
        return MutantStatus.SURVIVED if self._is_passing(image) else MutantStatus.KILLED

    def _is_passing(self, image: Image) -> bool:
        config, golden = self._case.config, self._original_image if self._golden is None else self._golden
        if self._has_excess_outliers(golden, image):  # as most mutants have, and SSIM would take longer than the render
            return False
        is_match = comparison.compare_with_golden(golden, image, config.compare).passed
        return is_match and all(probe.evaluate_image(image).passed for probe in config.probes)

    def _has_excess_outliers(self, expected: Image, image: Image, margin: float = 1) -> bool:
        """Returns whether the 8-bit `image` has over `margin` times as many outliers as the thresholds allow."""
        thresholds = self._case.config.compare.resolve_thresholds("cpu")
        if not (expected.dtype == image.dtype == np.uint8 and expected.shape == image.shape) or thresholds.ignore:
            return False
        is_outlier = compute_channel_max(compute_absolute_difference(expected, image)) > thresholds.tolerance
        return bool(100 * np.count_nonzero(is_outlier) / is_outlier.size > margin * thresholds.stray_percent)


def _is_identical(first: Image, second: Image) -> bool:
    return first.shape == second.shape and first.tobytes() == second.tobytes()
