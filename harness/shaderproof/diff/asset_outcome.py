"""Defines `AssetOutcome`, which compares the generated scenes of one asset and retains those to be reported."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from shaderproof.diff.context import DiffContext, Side
from shaderproof.diff.edit_coverage import EditCoverage
from shaderproof.diff.generated_scenes import GeneratedScene, create_loader
from shaderproof.diff.scene_comparison import CaseLoader, compare_scene, measure_costs
from shaderproof.diff.selection import AssetChange
from shaderproof.runner.rendering import plan_case
from shaderproof.runner.results import CaseResult, Verdict
from shaderproof.scaffold.generated_case import GeneratedCase
from shaderproof.scaffold.search.profile import list_asset_origins

_MAX_IMAGES_PER_SHADER = 4
_ONE_SIDED_VERDICTS = {Verdict.FIXED: Verdict.ADDED, Verdict.ERROR: Verdict.REMOVED}


@dataclass
class AssetOutcome:
    """The progress of the comparison of `change`."""

    change: AssetChange
    coverage: EditCoverage
    differences: list[CaseResult] = field(default_factory=list)
    unchanged: CaseResult | None = None  # the first scene with the same image on both sides
    generated: dict[bool, GeneratedCase] = field(default_factory=dict)  # by whether the base generated it
    searched_scenes: set[str] = field(default_factory=set)  # the text of their keys
    has_removed_inputs: bool = False  # whether only the base reads some uniform or texture in an unchanged scene

    @property
    def requires_base_scenes(self) -> bool:
        """Whether scenes that are generated from the base may show what those from the work tree do not.

        Only the base declares a keyword, a property or a pass that was removed, and a scene varies only the inputs that
        its side reads.
        """
        return self.has_removed_inputs or (self.change.is_modified and self.coverage.has_other_changes)

    @property
    def requires_search(self) -> bool:
        if not (self.generated and self.change.edits and self.change.asset.key == "shader"):
            return False
        if any(result.verdict is not Verdict.CHANGED for result in self.differences):
            return False
        return bool(self.coverage.missed) or (self.coverage.has_changes and not self.differences)

    @property
    def is_complete(self) -> bool:
        return len(self.differences) == _MAX_IMAGES_PER_SHADER or bool(self.differences and not self.coverage.missed)

    def requires_search_on(self, side: Side) -> bool:
        """Returns whether further scenes that are generated from the shader of `side` may add to the outcome."""
        coverage = self.coverage
        may_differ = self.requires_base_scenes if side.is_base else coverage.has_changes
        return not self.is_complete and ((may_differ and not self.differences) or coverage.has_missed_statements(side))

    def compare_scenes(
        self, context: DiffContext, scenes: Iterable[GeneratedScene], *, is_additional: bool = False
    ) -> None:
        """Adds the first of `scenes` that differs, and each later one that executes a further edited statement."""
        for scene in scenes:
            if self.is_complete:
                return
            load = create_loader(scene)
            if self.coverage.measure_scene(context, load) or not self.differences:
                self._compare_scene(context, scene.name, load, is_additional=is_additional)

    def _compare_scene(self, context: DiffContext, name: str, load: CaseLoader, *, is_additional: bool) -> None:
        file = context.format_path(self.change.asset.path)
        case_id = f"{file} ({name})" if name else file
        if any(result.id == case_id for result in self.differences):  # another scene has that name
            case_id = f"{file} ({name or 'scene'} {len(self.differences) + 1})"
        result = compare_scene(context, case_id, file, load)
        if result.passed:
            self.unchanged = self.unchanged or replace(result, id=file)
            if self.change.edits and self.change.asset.key == "shader" and not self.has_removed_inputs:
                self.has_removed_inputs = not _list_inputs(context.base, load) <= _list_inputs(context.work, load)
        elif result.verdict is Verdict.CHANGED or not is_additional:  # the build reports a variant's error
            if self.unchanged and not any(message.line for message in result.messages):  # a pass of one side
                result.verdict = _ONE_SIDED_VERDICTS.get(result.verdict, result.verdict)
            if result.verdict is Verdict.CHANGED and self.change.edits and not self.differences:
                measure_costs(context, result, load)
            self.differences.append(result)
            self.coverage.narrow_statements()


def _list_inputs(side: Side, load: CaseLoader) -> set[str]:
    """Returns the names of the uniforms and textures that the asset reads in the scene that `load` returns."""
    with side.activate():
        variants = {origin.variant for origin in list_asset_origins(plan_case(load(side)))}
    texture_names = {binding.texture for variant in variants for binding in variant.bindings}
    return texture_names.union(*(variant.uniforms for variant in variants))
