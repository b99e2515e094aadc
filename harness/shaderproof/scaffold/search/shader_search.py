"""Searches for the additional cases of one shader or graph. It writes no file."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from shaderproof.backends.registry import BackendName
from shaderproof.config.case import Case, load_case
from shaderproof.config.matrix import expand_matrix
from shaderproof.config.overrides import Layer, merge_layers
from shaderproof.config.settings import Project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.mutation.analyzer import MutationAnalyzer
from shaderproof.mutation.preview import create_preview
from shaderproof.runner import golden_format
from shaderproof.runner.asset_discovery import CaseAsset
from shaderproof.runner.rendering import plan_case
from shaderproof.scaffold.requirements import ShaderRequirements
from shaderproof.scaffold.scene_templates import SceneTemplate
from shaderproof.scaffold.search.budget import get_max_mutants
from shaderproof.scaffold.search.candidate_search import CandidateSearch
from shaderproof.scaffold.search.choices import Role, is_applied
from shaderproof.scaffold.search.descriptions import create_case_names, describe_case
from shaderproof.scaffold.search.goals import GoalTracker
from shaderproof.scaffold.search.results import AdditionalCase, CodeItem, GuardReport, SearchResult
from shaderproof.scaffold.search.scene_choices import LIGHT_TYPES
from shaderproof.scaffold.search.scenes import SceneRenderer
from shaderproof.scaffold.search.selection import find_unique_goals, select_candidates
from shaderproof.scaffold.search.space import create_search_space

_MAX_ANALYZED_LENGTH = 1_000_000  # characters of source
_UNANALYZED_NOTE = "the shader is too large to measure, so its cases only vary the scene and the platform"
_PARTIAL_NOTE = "the shader is too large for a complete search, so its cases are the best of those tried"


def search_cases(
    project: Project,
    backends: Sequence[BackendName],
    asset: CaseAsset,
    template: SceneTemplate,
    requirements: ShaderRequirements,
    existing_cases: Sequence[Case],
) -> SearchResult:
    """Returns the variations of the scene `template` that guard what `existing_cases` of the shader `asset` do not."""
    if not (space := create_search_space(project, asset, template, requirements, partial(SceneRenderer, backends))):
        return SearchResult()
    renderer, budget, start, choices, _ = space
    analyzer = None
    if budget.source_length <= _MAX_ANALYZED_LENGTH:
        max_mutants = get_max_mutants(start.plan)
        analyzer = MutationAnalyzer(start.preview, project.root, plan=start.plan, max_mutants=max_mutants)
    else:  # the budget allows one scene, and each keyword or type of light would add seconds to it
        required = (choice for choice in choices if choice.role is Role.REQUIRED and not choice.is_material)
        choices = [choice for choice in required if choice.dimension != LIGHT_TYPES]

    tracker = GoalTracker(analyzer, budget)
    for case in existing_cases:
        with suppress(ShaderproofError):  # `check` reports the error
            preview = create_preview(case, renderer.start.preview_divisor)
            tracker.add_initial_goals(tracker.measure_preview(preview, plan_case(preview), tracker.survivors))
            tracker.add_initial_goals(tracker.measure_at_full_resolution(case))
            keys = merge_layers(case.layers)
            tracker.add_initial_goals(
                choice
                for choice in choices
                if choice.role in (Role.REQUIRED, Role.ISOLATED) and is_applied(choice, renderer.start.keys, keys)
            )
    candidates = CandidateSearch(space._replace(choices=choices), tracker).find_candidates()
    notes = (_PARTIAL_NOTE,) if budget.is_exhausted else ()
    selected = select_candidates(candidates, renderer, tracker)
    names = create_case_names([item.scene.choices for item in selected])
    cases = tuple(
        AdditionalCase(
            name,
            describe_case(item.scene.choices, find_unique_goals([item], selected), tracker),
            item.scene.keys,
            golden_format.encode_golden(image),
        )
        for name, item in zip(names, selected, strict=True)
        if (image := renderer.render_golden(item.scene)) is not None
    )
    if not analyzer:
        return SearchResult(cases, notes=(_UNANALYZED_NOTE,))
    tracker.retain_candidates(selected)
    return SearchResult(cases, _create_report(tracker), notes)


def load_template_cases(project: Project, template: SceneTemplate) -> list[Case]:
    """Returns each variant of the case that has the keys of `template`."""
    layers = [*project.layers, Layer(template.keys, project.root)]
    return [load_case([*layers, *variant.layers]) for variant in expand_matrix(layers)]


def _create_report(tracker: GoalTracker) -> GuardReport:
    met_goals, inventory = tracker.met_goals, tracker.inventory
    branches = {
        CodeItem(item.file, item.line, item.column, f"the outcome {item.outcome} is not reached", item.inner): item
        in met_goals
        for item in inventory.branches
    }
    mutants = {
        CodeItem(item.file, item.line, item.column, item.description): mutation in met_goals
        for mutation, item in inventory.mutants.items()
        if mutation not in tracker.equivalent_mutations
    }
    return GuardReport(branches, mutants)
