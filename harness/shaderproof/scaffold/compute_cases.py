"""Generates the case for a compute shader: a dispatch of the first kernel that paints a texture from plain inputs."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

from shaderproof import ir
from shaderproof.backends.registry import REFERENCE_BACKEND, BackendName
from shaderproof.config.case import Case, load_case
from shaderproof.config.matrix import expand_matrix
from shaderproof.config.overrides import Layer, merge_layers
from shaderproof.config.scene_importer import import_scene
from shaderproof.config.settings import Project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.mutation.analyzer import MutationAnalyzer
from shaderproof.runner.asset_discovery import CaseAsset
from shaderproof.runner.rendering import plan_case, render_plan
from shaderproof.scaffold.file_templates import format_case_file
from shaderproof.scaffold.generated_case import GeneratedCase, GenerationFailure, encode_goldens, find_gpu_difference
from shaderproof.unity.compute_targets import open_compute_shader
from shaderproof.unity.scene import AssetReference
from shaderproof.util.validation import Table

_IMAGE_SIZE = 128
_MAX_MUTANTS = 100
_MAX_KEYWORD_SETS = 7
_SIZE_NAME = re.compile(r"res(olution)?$|width|height|tex\w*size", re.IGNORECASE)
_VECTOR = (0.8, 0.5, 0.2, 1.0)
_FAILURE_REASON = (
    "its kernels require the buffers or values that a script sets; write a case with [[dispatches]], or test them "
    "with shaderproof.load"
)


def generate_compute_case(
    project: Project, backends: Sequence[BackendName], asset: CaseAsset
) -> GeneratedCase | GenerationFailure:
    """Returns a case for one kernel of `asset`, or the reason why there is none. Raises an error of any kernel."""
    kernels = compile_kernels(project, asset)
    for name, keys, case in generate_kernel_cases(project, asset, kernels):
        image = render_plan(plan := plan_case(case), REFERENCE_BACKEND)
        if (image == image[0, 0]).all() or find_gpu_difference(case, plan, image, backends):
            continue
        has_properties = "properties" in keys["dispatches"][0]
        notes = ["its properties are test values; set those that your scripts would set"] * has_properties
        if others := [other for other in kernels if other != name]:
            notes.append(f"it does not run {', '.join(others)}")
        keys = _extend_keys(project, backends, keys)
        images = {
            name: render_plan(plan_case(item), REFERENCE_BACKEND)
            for name, item in _load_variants(project, keys).items()
        }
        text = format_case_file(keys, asset.case_path.parent, tuple(notes))
        return GeneratedCase(text, "dispatch", encode_goldens(project, asset, images), tuple(notes))
    return GenerationFailure("requires_inputs", _FAILURE_REASON)


def compile_kernels(project: Project, asset: CaseAsset) -> dict[str, ir.ShaderModule]:
    config = load_case([*project.layers, Layer(_get_project_keys(asset), project.root)]).config
    scene = import_scene(config, validate_objects=False)
    shader = open_compute_shader(AssetReference(str(asset.path)), scene.overrides, scene.search_paths)
    return {name: shader.compile_kernel(kernel).shader for name, kernel in shader.kernels.items()}


def generate_kernel_cases(
    project: Project, asset: CaseAsset, kernels: Mapping[str, ir.ShaderModule]
) -> Iterator[tuple[str, Table, Case]]:
    """Yields the name, the case keys and the case of each of `kernels` that paints a texture from plain inputs."""
    for name, kernel in kernels.items():
        if not _is_image_kernel(kernel):
            continue
        assert kernel.workgroup_size
        groups = [max(_IMAGE_SIZE // length, 1) for length in kernel.workgroup_size[:2]]
        dispatch = {"compute": asset.path, "kernel": name, "groups": groups}
        uniforms = (uniform for uniform in kernel.uniforms if "#" not in uniform.name)
        properties = {uniform.name: _select_value(uniform) for uniform in uniforms}
        properties |= {binding.texture: "builtin:uv-grid" for binding in kernel.bindings}
        dispatch |= {"properties": properties} if properties else {}
        keys = _get_project_keys(asset) | {"dispatches": [dispatch]}
        yield name, keys, load_case([*project.layers, Layer(keys, project.root)])


def _get_project_keys(asset: CaseAsset) -> Table:
    return {"unity_project": asset.host_project} if asset.host_project else {}


def _load_variants(project: Project, keys: Table) -> dict[str, Case]:
    layers = [*project.layers, Layer(keys, project.root)]
    return {variant.name: load_case([*layers, *variant.layers]) for variant in expand_matrix(layers)}


def _extend_keys(project: Project, backends: Sequence[BackendName], keys: Table) -> Table:
    """Returns the case `keys` with alpha and further keyword sets, if they reach a branch or kill a mutant."""
    [case] = _load_variants(project, keys).values()
    analyzer, met_goals = MutationAnalyzer(case, project.root, max_mutants=_MAX_MUTANTS), set[Hashable]()

    def meets_new_goal(candidate_keys: Table) -> bool:
        [candidate] = _load_variants(project, candidate_keys).values()
        try:
            analysis = analyzer.analyze_case(candidate, analyzer.inventory.mutants.keys() - met_goals)
            image = render_plan(plan := plan_case(candidate), REFERENCE_BACKEND)
        except ShaderproofError:  # such as a variant that requires a buffer
            return False
        goals = {*analysis.branches, *analysis.killed}
        if goals <= met_goals or find_gpu_difference(candidate, plan, image, backends):
            return False
        met_goals.update(goals)
        return True

    meets_new_goal(keys)
    if "format" not in merge_layers(case.layers) and meets_new_goal(keys | {"format": "rgba"}):
        keys = keys | {"format": "rgba"}
    [dispatch], keyword_sets = keys["dispatches"], list[list[str]]()
    required = analyzer.find_keywords(branch for branch in analyzer.inventory.branches if branch not in met_goals)
    for keywords in sorted(map(sorted, set(required.values())))[:_MAX_KEYWORD_SETS]:
        if meets_new_goal(keys | {"dispatches": [dispatch | {"keywords": keywords}]}):
            keyword_sets.append(keywords)
    return keys | {"matrix": {"dispatches.0.keywords": [[], *keyword_sets]}} if keyword_sets else keys


def _is_image_kernel(kernel: ir.ShaderModule) -> bool:
    """Returns whether `kernel` writes one 2D float texture, and reads only 2D float textures and uniforms."""
    memories = [(memory.class_name, memory.element.scalar) for memory in kernel.buffers]
    textures = {(binding.dimension, binding.sample_type) for binding in kernel.bindings}
    writes_image = memories == [("RWTexture2D", ir.Type.FLOAT)] and bool(kernel.written_buffers)
    return writes_image and textures <= {(ir.TextureDimension.D2, ir.Type.FLOAT)}


def _select_value(uniform: ir.Uniform) -> Any:
    if uniform.rows > 1:
        return [[int(row == column) for column in range(uniform.columns)] for row in range(uniform.rows)]
    if _SIZE_NAME.search(uniform.name):
        values: Sequence[float] = [_IMAGE_SIZE] * uniform.columns
    else:
        values = _VECTOR[: uniform.columns] if uniform.type is ir.Type.FLOAT else [2] * uniform.columns
    return list(values) if uniform.columns > 1 else values[0]
