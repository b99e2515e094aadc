"""The outcomes of generating a case, and the steps that all generators share."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from shaderproof import unity
from shaderproof.backends.registry import REFERENCE_BACKEND, BackendName
from shaderproof.comparison.prediction import predict_gpu_difference
from shaderproof.config.case import Case
from shaderproof.config.settings import Project
from shaderproof.diagnostics import BackendUnavailableError, MissingCapabilityError, ShaderproofError
from shaderproof.frame import Image
from shaderproof.runner import golden_format
from shaderproof.runner.asset_discovery import CaseAsset
from shaderproof.runner.discovery import get_case_id, get_golden_path
from shaderproof.runner.rendering import compare_with_reference, render_frame, render_plan
from shaderproof.scaffold.requirements import ShaderRequirements
from shaderproof.scaffold.scene_templates import SceneTemplate


class GeneratedCase(NamedTuple):
    text: str
    scene: str
    goldens: dict[str, bytes]  # by path, relative to the project root
    notes: tuple[str, ...]
    # For a shader or a material, the scene with all its keys, and what it was selected for.
    template: SceneTemplate | None = None
    requirements: ShaderRequirements | None = None


class GenerationFailure(NamedTuple):
    """The reason why no case was generated for an asset."""

    kind: str  # binary, unsupported, error, invisible, requires_inputs, not_portable or crashed
    reason: str


def find_gpu_difference(case: Case, plan: unity.Plan, image: Image, backends: Collection[BackendName]) -> str | None:
    """Returns the reason why a GPU may not reproduce the reference `image` of `plan`, or None.

    The prediction on the CPU comes first, so that `backends` rarely affect the result. Without any, nothing is tested.
    """
    if not backends:
        return None
    render_reference = partial(render_frame, backend=REFERENCE_BACKEND)
    prediction = predict_gpu_difference(image, case.config.compare, plan.frame, render_reference)
    return prediction or compare_on_backends(case, plan, image, backends)


def compare_on_backends(case: Case, plan: unity.Plan, image: Image, backends: Iterable[BackendName]) -> str | None:
    """Returns the reason why one of `backends` does not reproduce the reference `image` of `plan`, or None."""
    for backend in backends:
        if backend == REFERENCE_BACKEND:
            continue
        try:
            gpu_image = render_plan(plan, backend)
        except BackendUnavailableError:
            raise
        except MissingCapabilityError:  # `check` also compares only the reference image
            continue
        except ShaderproofError as error:
            return error.diagnostics[0].message
        comparison = compare_with_reference(case.config.compare, plan, image, gpu_image, backend)
        if not comparison.passed:
            return comparison.reasons[0]
    return None


def create_portability_failure(reason: str) -> GenerationFailure:
    return GenerationFailure("not_portable", f"the GPU image differs from the CPU image: {reason}")


def encode_goldens(project: Project, asset: CaseAsset, images: Mapping[str, Image]) -> dict[str, bytes]:
    """Returns the golden files of the case of `asset` by path. `images` has the image of each variant by name."""
    parts = get_case_id(project, asset.case_path).split("/")
    return {
        get_golden_path(project, filter(None, [*parts, name])): golden_format.encode_golden(image)
        for name, image in images.items()
    }
