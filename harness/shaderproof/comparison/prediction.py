"""Predicts, without a GPU, whether a frame passes the GPU comparison on conformant drivers."""

from __future__ import annotations

import math

import numpy as np
from msgspec.structs import replace

from shaderproof import ir
from shaderproof.comparison.comparator import RenderFunction, compare_images
from shaderproof.comparison.error_bounds import ErrorBoundsEstimator
from shaderproof.comparison.perturbation import PerturbableFrame, create_perturbations, create_rounding_perturbation
from shaderproof.comparison.results import PixelStatus
from shaderproof.comparison.thresholds import ComparisonSettings
from shaderproof.diagnostics import ShaderproofError
from shaderproof.frame import Draw, Frame, Image, RenderPass

# The error bounds use neither this seed nor this shift. The errors of filtering and blending are omitted, because they
# are continuous, so that their bounds are known after a few renders.
_SIMULATED_DRIVER = create_rounding_perturbation(1000)._replace(vertex_shift=(0.5, -0.3))
_ROUNDS = (range(2), range(2, 4), range(4, 8), range(8, 16))  # the perturbation indices of each round
_NEW_OUTLIER_MARGIN = 1.5  # half of what the comparison allows a sparse hash
_MAX_SPARSE_FRACTION = 0.01  # of the image
_MAX_STATEMENT_COUNT = 4000  # in all programs; compiling them with perturbations takes several seconds
_MESH_SCALE = np.array([1 + 2**-15] * 3 + [1], np.float32)  # moves a vertex by about 1/256 pixel


def predict_gpu_difference(
    reference: Image, settings: ComparisonSettings, frame: Frame, render: RenderFunction
) -> str | None:
    """Returns the reason why a driver may fail the comparison with `reference`, which is `render(frame)`, or None.

    A simulated driver must pass with a margin: its error bounds come from at most a quarter of the perturbed renders
    that a real driver gets, and it may have half as many new outliers. Simulating one compiles every program again,
    so it is skipped if they are large, or if `frame` has no trigonometry and is insensitive to its vertex positions.
    """
    thresholds = settings.resolve_thresholds("gpu")
    programs = [dispatch.program for dispatch in frame.dispatches] + [draw.program for draw in frame.draws]
    shaders = {shader for program in programs for shader in program.shaders}
    if sum(len(shader.statements) for shader in shaders) > _MAX_STATEMENT_COUNT:
        return None
    try:
        if not any(map(_has_trigonometry, shaders)):
            # A few outliers are on edges, and the error bounds cover a shift that is four times as large.
            outlier_thresholds = replace(thresholds, ssim=-1, window_ssim=-1, color_error=math.inf)
            if compare_images(reference, render(frame.map_draws(_scale_mesh)), outlier_thresholds).passed:
                return None
        simulated = render(PerturbableFrame(frame).apply_perturbation(_SIMULATED_DRIVER))
    except ShaderproofError as error:  # a loop whose termination depends on rounding
        return error.diagnostics[0].message
    result = compare_images(reference, simulated, thresholds)
    estimator = ErrorBoundsEstimator(frame, reference, render)
    for indices in _ROUNDS:
        if result.passed:
            break
        result = compare_images(reference, simulated, thresholds, estimator.widen_bounds(create_perturbations(indices)))
    pixel_count = reference.shape[0] * reference.shape[1]
    max_new_outliers = min(_NEW_OUTLIER_MARGIN * estimator.new_outlier_rate, _MAX_SPARSE_FRACTION * pixel_count)
    if result.passed or np.count_nonzero(result.pixel_statuses == PixelStatus.FAILED) <= max_new_outliers:
        return None
    return f"it depends on rounding; {result.reasons[0]}"


def _has_trigonometry(shader: ir.ShaderModule) -> bool:
    """Returns whether `shader` computes a sine or a cosine, whose error a hash amplifies even for an exact input."""
    return any(type(item) is ir.Value and item.op in (ir.Op.SIN, ir.Op.COS) for item in shader.statements)


def _scale_mesh(draw: Draw, _: RenderPass) -> Draw:
    attributes = {**draw.mesh.attributes, "POSITION0": draw.mesh.attributes["POSITION0"] * _MESH_SCALE}
    return replace(draw, mesh=replace(draw.mesh, attributes=attributes))
