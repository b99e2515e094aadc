"""Generates the case for a prefab or a scene, which is rendered as it is saved."""

from __future__ import annotations

from collections.abc import Sequence

from shaderproof import unity
from shaderproof.backends.registry import REFERENCE_BACKEND, BackendName
from shaderproof.config.case import Case, load_case
from shaderproof.config.overrides import Layer
from shaderproof.config.scene_importer import import_scene
from shaderproof.config.settings import Project
from shaderproof.runner.asset_discovery import CaseAsset
from shaderproof.runner.rendering import plan_case, render_plan
from shaderproof.scaffold.file_templates import format_case_file
from shaderproof.scaffold.generated_case import (
    GeneratedCase,
    GenerationFailure,
    compare_on_backends,
    create_portability_failure,
    encode_goldens,
)
from shaderproof.scaffold.requirements import infer_msaa_keys
from shaderproof.scaffold.scene_templates import TIME
from shaderproof.scaffold.scoring import has_visible_difference
from shaderproof.unity.scene import ERROR_MATERIAL, Scene
from shaderproof.util.validation import Table

_SCENE_VIEWS: dict[str, Table] = {"scene": {"size": [480, 270]}}  # a game's camera is composed for a wide screen
_PREFAB_VIEWS: dict[str, Table] = {
    "prefab": {},
    "prefab, from behind": {"camera": {"rotation": [20, 160, 0]}},
    "prefab, from below": {"camera": {"rotation": [-50, -20, 0]}},
    "prefab, on a light background": {"background": [0.7, 0.7, 0.7]},
}
_UNSUPPORTED_RENDERER_KINDS = {
    *("billboard", "canvas", "decal", "line renderer", "particle system", "projector", "sprite shape"),
    *("terrain", "text", "tilemap", "trail renderer", "visual effect"),
}


def generate_scene_case(
    project: Project, backends: Sequence[BackendName], asset: CaseAsset
) -> GeneratedCase | GenerationFailure:
    """Returns the case for the first view of the prefab or scene `asset` that shows an object on all `backends`."""
    asset_keys: Table = {"unity_project": asset.host_project} if asset.host_project else {}
    asset_keys |= {asset.key: asset.path, "time": TIME}
    config = _load_case(project, asset_keys).config
    scene = import_scene(config)
    if not scene.renderers:
        return _explain_empty_scene(scene)
    if asset.key == "prefab":
        asset_keys |= infer_msaa_keys(config)
    gpu_failures = []
    for name, view_keys in (_SCENE_VIEWS if asset.key == "scene" else _PREFAB_VIEWS).items():
        keys = asset_keys | view_keys
        case = _load_case(project, keys)
        plan = plan_case(case)
        if _has_only_error_materials(scene, plan):
            return GenerationFailure("error", "every material in view is missing or is for another render pipeline")
        image = render_plan(plan, REFERENCE_BACKEND)
        background = render_plan(unity.plan_frame(import_scene(case.config), without_objects=True), REFERENCE_BACKEND)
        if not has_visible_difference(image, background):
            continue
        if reason := compare_on_backends(case, plan, image, backends):
            gpu_failures.append(reason)
            continue
        kinds = ", ".join(sorted({omission.kind for omission in plan.omissions}))
        notes = (f"not rendered as in Unity: {kinds}",) if kinds else ()
        text = format_case_file(keys, asset.case_path.parent, ())
        return GeneratedCase(text, name, encode_goldens(project, asset, {"": image}), notes)
    if gpu_failures:
        return create_portability_failure(gpu_failures[0])
    return GenerationFailure("invisible", "none of its renderers is visible; a script may move or configure them")


def _load_case(project: Project, keys: Table) -> Case:
    return load_case([*project.layers, Layer(keys, project.root)])


def _explain_empty_scene(scene: Scene) -> GenerationFailure:
    """Returns the failure for `scene`, which has no renderers. Its reason names no object, so that assets share it."""
    for omission in scene.omissions:
        state, _, subject = omission.kind.partition(" ")
        if subject in ("mesh", "prefab", "sprite") and state in ("missing", "unsupported"):
            kind = "error" if state == "missing" else "unsupported"
            return GenerationFailure(kind, f"it has nothing to render, because a {subject} that it uses is {state}")
    reason = "it has no enabled mesh, skinned mesh or sprite renderer"
    if kinds := sorted({omission.kind for omission in scene.omissions} & _UNSUPPORTED_RENDERER_KINDS):
        reason += f", and shaderproof renders no {' or '.join(kinds)}"
    return GenerationFailure("invisible", reason)


def _has_only_error_materials(scene: Scene, plan: unity.Plan) -> bool:
    """Returns whether `plan` draws renderers of `scene`, and all of them are magenta."""
    locations = {renderer.location for renderer in scene.renderers}
    materials = {origin.material.description for origin in plan.origins.values() if origin.location in locations}
    return materials == {ERROR_MATERIAL}
