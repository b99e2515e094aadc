"""Renders the scene of a set of choices, and finds the largest subset of choices in which the asset is well visible."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from shaderproof import unity
from shaderproof.backends.registry import REFERENCE_BACKEND, BackendName
from shaderproof.config.case import Case, load_case
from shaderproof.config.overrides import Layer, find_defining_layer
from shaderproof.config.settings import Project
from shaderproof.diagnostics import BackendUnavailableError, IgnoredKeyWarning, ShaderproofError
from shaderproof.frame import Image
from shaderproof.mutation.preview import create_preview
from shaderproof.runner.rendering import plan_case, render_plan
from shaderproof.scaffold.generated_case import find_gpu_difference
from shaderproof.scaffold.property_values import generate_variant_values
from shaderproof.scaffold.requirements import ShaderRequirements
from shaderproof.scaffold.scoring import SUFFICIENT_SCORE, render_without_asset, score_image
from shaderproof.scaffold.search.budget import Budget
from shaderproof.scaffold.search.choices import Choice, apply_choices, update_material
from shaderproof.util.validation import Table

_MIN_SCORE_RATIO = 0.5  # a lower score suggests that one choice hides the effects of the others
_DIRECTIONAL_SHADOW_RESOLUTION = 512
_PUNCTUAL_SHADOW_RESOLUTION = 256


class RenderedScene(NamedTuple):
    """A scene of which only the `preview` was rendered, from `plan`."""

    choices: tuple[Choice, ...]
    keys: Table
    case: Case
    preview: Case
    plan: unity.Plan
    score: float  # as `score_image` defines it


def is_visible(scene: RenderedScene) -> bool:
    return scene.score > 0


def create_score_test(reference: RenderedScene) -> Callable[[RenderedScene], bool]:
    """Returns a test for scenes that show the asset about as well as `reference`."""
    min_score = _MIN_SCORE_RATIO * min(reference.score, SUFFICIENT_SCORE)
    return lambda scene: is_visible(scene) and scene.score >= min_score


class SceneStart(NamedTuple):
    """The scene `keys` that a search varies. Previews are smaller than the scenes by up to `preview_divisor`."""

    project: Project
    keys: Table
    requirements: ShaderRequirements
    preview_divisor: int


class SceneRenderer:
    """A renderer of variations of the scene `start`, which charges its work to `budget`."""

    def __init__(self, backends: Sequence[BackendName], start: SceneStart, budget: Budget) -> None:
        self.start, self._backends, self._budget = start, backends, budget
        self._positions: dict[str, int] = {}  # of each dimension, in the order in which choices are applied
        self._goldens: dict[str, Image | None] = {}  # by the text of a scene's keys

    def register_choices(self, choices: Sequence[Choice]) -> None:
        for choice in choices:
            self._positions.setdefault(choice.dimension, len(self._positions))

    def render_choices(self, choices: Sequence[Choice]) -> RenderedScene | None:
        """Returns the scene with the last of `choices` in each dimension, or None if it is not a valid case."""
        selected = {choice.dimension: choice for choice in choices}.values()
        ordered = tuple(sorted(selected, key=lambda choice: self._positions[choice.dimension]))
        keys = apply_choices(self.start.keys, ordered)
        keys = _limit_shadow_resolution(keys) if ordered else keys
        return self.render_keys(ordered, keys, sets_new_inputs=True)

    def render_keys(self, choices: tuple[Choice, ...], keys: Table, *, sets_new_inputs: bool) -> RenderedScene | None:
        """Returns the scene `keys`, or None if it is not a valid case.

        With `sets_new_inputs`, the inputs that the first scene does not read receive test values.
        """
        try:
            case, preview, plan = self._plan_keys(keys)
            if sets_new_inputs and (values := self.generate_input_values(plan)):
                keys = update_material(keys, properties=values)
                case, preview, plan = self._plan_keys(keys)
            if any(self._is_ignored_key(case, warning) for warning in (*case.warnings, *plan.warnings)):
                return None
            self._budget.charge_render(case, plan)
            return RenderedScene(choices, keys, case, preview, plan, self.score_scene(keys, plan))
        except ShaderproofError:  # the build check reports a variant that does not compile
            self._budget.charge_failure()
            return None

    def generate_input_values(self, plan: unity.Plan) -> Table:
        """Returns test values for the inputs that `plan` reads, and that the first scene does not."""
        return generate_variant_values(plan, self.start.requirements)

    def score_scene(self, keys: Table, plan: unity.Plan) -> float:
        """Renders `plan`, which is the preview of the scene `keys`, and returns the score of the asset in it."""
        return self._score_preview(plan, render_plan(plan, REFERENCE_BACKEND))

    def _score_preview(self, plan: unity.Plan, image: Image) -> float:
        return score_image(image, render_without_asset(plan) if "shader" in self.start.keys else None)

    def is_portable(self, scene: RenderedScene) -> bool:
        return self.render_golden(scene) is not None

    def render_golden(self, scene: RenderedScene) -> Image | None:
        """Returns the image of `scene` at full resolution, or None if a GPU may not reproduce it."""
        if (key := repr(scene.keys)) not in self._goldens:
            self._budget.charge_portability_check(scene.case, scene.plan)
            self._goldens[key] = None
            try:
                image = render_plan(plan := plan_case(scene.case), REFERENCE_BACKEND)
                if not find_gpu_difference(scene.case, plan, image, self._backends):
                    self._goldens[key] = image
            except BackendUnavailableError:
                raise
            except ShaderproofError:
                return None
        return self._goldens[key]

    def add_choices(
        self,
        scene: RenderedScene,
        choices: Sequence[Choice],
        is_acceptable: Callable[[RenderedScene], bool],
        max_attempts: int,
    ) -> RenderedScene:
        """Returns `scene` with as many of `choices` as `max_attempts` renders find to be acceptable together.

        It tries all choices at once, and bisects a group that is not acceptable.
        """
        groups = [choices] if choices else []
        for _ in range(max_attempts):
            if not groups or self._budget.is_exhausted:
                break
            group = groups.pop(0)
            extended = self.render_choices([*scene.choices, *group])
            if extended and is_acceptable(extended):
                scene = extended
            elif len(group) > 1:
                groups += [group[: len(group) // 2], group[len(group) // 2 :]]
        return scene

    def _plan_keys(self, keys: Table) -> tuple[Case, Case, unity.Plan]:
        """Returns the case of `keys`, its preview, and the plan of that."""
        case = load_case([*self.start.project.layers, Layer(keys, self.start.project.root)])
        preview = create_preview(case, self.start.preview_divisor)
        return case, preview, plan_case(preview)

    def _is_ignored_key(self, case: Case, warning: object) -> bool:
        """Returns whether `warning` is about a key of `case` that has no effect, so that `update` would reject it."""
        return (
            isinstance(warning, IgnoredKeyWarning) and find_defining_layer(case.layers, warning.key) is case.layers[-1]
        )


def _limit_shadow_resolution(keys: Table) -> Table:
    """Returns `keys` with small shadow maps, as those of a project's settings would take most of the render time."""

    def limit_light(light: Table) -> Table:
        is_directional = light.get("type", "directional") == "directional"
        resolution = _DIRECTIONAL_SHADOW_RESOLUTION if is_directional else _PUNCTUAL_SHADOW_RESOLUTION
        return (
            light | {"shadow_resolution": light.get("shadow_resolution", resolution)} if "shadows" in light else light
        )

    return keys | {"lights": list(map(limit_light, keys["lights"]))} if "lights" in keys else keys
