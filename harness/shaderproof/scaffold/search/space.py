"""Defines `SearchSpace`: the scene that a search starts from, and the choices that vary it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from shaderproof.config.settings import Project
from shaderproof.mutation.preview import MAX_DIVISOR
from shaderproof.runner.asset_discovery import CaseAsset
from shaderproof.scaffold.property_values import FULL_UPDATE_ZONE
from shaderproof.scaffold.requirements import ShaderRequirements
from shaderproof.scaffold.scene_templates import PASS_AXIS, SceneTemplate
from shaderproof.scaffold.search.budget import Budget
from shaderproof.scaffold.search.choices import Choice, replace_material_keys
from shaderproof.scaffold.search.keyword_choices import list_keyword_choices, list_keyword_properties
from shaderproof.scaffold.search.profile import create_profile, list_asset_origins
from shaderproof.scaffold.search.scene_choices import list_scene_choices
from shaderproof.scaffold.search.scenes import RenderedScene, SceneRenderer, SceneStart
from shaderproof.scaffold.search.sources import read_code_sources
from shaderproof.util.validation import Table


class SearchSpace[Renderer: SceneRenderer](NamedTuple):
    """The variations of the scene `start`. `choices` are the scene and keyword choices.

    The choices of values are derived from each scene, because its keywords determine which properties are read.
    `fixed_properties` are not varied, such as the properties that select keywords.
    """

    renderer: Renderer
    budget: Budget
    start: RenderedScene
    choices: Sequence[Choice]
    fixed_properties: set[str]


def create_search_space[Renderer: SceneRenderer](
    project: Project,
    asset: CaseAsset,
    template: SceneTemplate,
    requirements: ShaderRequirements,
    create_renderer: Callable[[SceneStart, Budget], Renderer],
) -> SearchSpace[Renderer] | None:
    """Returns the variations of the scene `template` of the shader `asset`, or None if it does not draw the shader."""
    sources = read_code_sources(project, asset)
    budget = Budget(sum(len(source.text) for source in sources))
    for start_keys, divisor in product(_list_start_keys(template.keys), (MAX_DIVISOR, 1)):
        renderer = create_renderer(SceneStart(project, start_keys, requirements, divisor), budget)
        if (start := renderer.render_choices(())) and start.score:
            break
    if not (start and (origins := list_asset_origins(start.plan))):
        return None
    budget.work = 0  # the first case has compiled these variants
    profile = create_profile(origins, sources)
    choices = [*list_scene_choices(profile, template, requirements), *list_keyword_choices(profile)]
    return SearchSpace(renderer, budget, start, choices, list_keyword_properties(profile) | FULL_UPDATE_ZONE.keys())


def _list_start_keys(template_keys: Table) -> list[Table]:
    """Returns the scenes that the search can start from, in order of preference.

    An effect with a golden for each pass preferably runs all passes in turn, so that one golden varies them all.
    """
    keys = {name: value for name, value in template_keys.items() if name != "matrix"}
    if passes := template_keys.get("matrix", {}).get(PASS_AXIS):
        sequences = [[index for [index] in passes], *passes[:1]]
        return [replace_material_keys(keys, {"passes": sequence}) for sequence in sequences]
    return [keys]
