"""Generates the case for one asset: renders it in several scene templates, and selects the best-scoring template."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from shaderproof import ir, unity
from shaderproof.backends.registry import REFERENCE_BACKEND, BackendName
from shaderproof.config.case import Case, load_case
from shaderproof.config.matrix import expand_matrix
from shaderproof.config.overrides import Layer
from shaderproof.config.scene_importer import import_scene, load_primary_material
from shaderproof.config.settings import Project
from shaderproof.diagnostics import BackendUnavailableError, ShaderproofError, UnsupportedError
from shaderproof.frame import Image
from shaderproof.frontend.shaderlab.lexer import COMMENT
from shaderproof.frontend.shaderlab.model import Property, PropertyType, Shader
from shaderproof.runner.asset_discovery import CaseAsset
from shaderproof.runner.case_runner import format_bug_report
from shaderproof.runner.rendering import plan_case, render_plan
from shaderproof.scaffold import property_values
from shaderproof.scaffold.compute_cases import compile_kernels, generate_compute_case, generate_kernel_cases
from shaderproof.scaffold.file_templates import format_case_file
from shaderproof.scaffold.generated_case import (
    GeneratedCase,
    GenerationFailure,
    create_portability_failure,
    encode_goldens,
    find_gpu_difference,
)
from shaderproof.scaffold.property_values import GRID, NOISE
from shaderproof.scaffold.requirements import (
    ShaderRequirements,
    infer_msaa_keys,
    infer_renderer_feature_keys,
    infer_requirements,
)
from shaderproof.scaffold.scene_cases import generate_scene_case
from shaderproof.scaffold.scene_templates import (
    PASS_AXIS,
    SceneTemplate,
    generate_fallback_templates,
    generate_templates,
    generate_time_templates,
)
from shaderproof.scaffold.scoring import (
    SUFFICIENT_SCORE,
    UNIFORM_COLOR_SCORE,
    has_visible_difference,
    render_without_asset,
    score_image,
)
from shaderproof.scaffold.state_values import generate_state_values
from shaderproof.scaffold.variations import generate_material_views
from shaderproof.unity.importers.textures.loader import DIMENSIONS
from shaderproof.unity.materials.loader import load_shader_and_asset
from shaderproof.unity.pipeline_descriptor import BUILT_IN
from shaderproof.unity.serialization.unity_yaml import FORCE_TEXT_HINT, BinaryAssetError
from shaderproof.unity.settings_resolution import select_project
from shaderproof.util.paths import relativize_paths
from shaderproof.util.validation import Table

PLACEHOLDER_NOTE_PREFIX = "a test pattern replaces"

_SCORE_MARGIN = 1.25  # the factor by which a later, less suitable template must score higher
_MAX_GPU_ATTEMPTS = 6
_MAX_ATTEMPTS_PER_VALUE_SET = 2  # the property values may cause a mismatch, as well as the mesh
_SELF_TEXTURES = {"_SelfTexture2D": "2d", "_SelfTexture3D": "3d", "_SelfTextureCube": "cube"}
_BLANK_PASS_NOTE = "pass {} is omitted, because it renders a blank image"

type _TemplateGenerator = Callable[[Table, ShaderRequirements], Iterator[SceneTemplate]]


class _RenderedVariant(NamedTuple):
    case: Case
    plan: unity.Plan
    image: Image
    score: float


class _Candidate(NamedTuple):
    template: SceneTemplate
    renders: dict[str, _RenderedVariant]  # by variant
    score: float
    notes: tuple[str, ...] = ()


def generate_case(
    project: Project, backends: Sequence[BackendName], asset: CaseAsset
) -> GeneratedCase | GenerationFailure:
    """Returns the first case of `asset`."""
    try:
        if asset.key == "compute shader":
            return generate_compute_case(project, backends, asset)
        if asset.key in ("prefab", "scene"):
            return generate_scene_case(project, backends, asset)
        return _CaseGenerator(project, asset, backends).generate_case()
    except BackendUnavailableError:
        raise
    except ShaderproofError as error:
        if isinstance(error, BinaryAssetError) and str(asset.path) in str(error):
            return GenerationFailure("binary", f"in Unity's binary format; {FORCE_TEXT_HINT}")
        diagnostic = error.diagnostics[0].apply_source_map()
        location = f" ({diagnostic.span})" if diagnostic.span and diagnostic.span.source.name != str(asset.path) else ""
        line = f" (line {diagnostic.span.line})" if diagnostic.span and not location and asset.key != "material" else ""
        kind = "unsupported" if isinstance(error, UnsupportedError) else "error"
        return GenerationFailure(kind, relativize_paths(diagnostic.message + location + line, project.root))
    except Exception:
        return GenerationFailure("crashed", format_bug_report())


def generate_preview_cases(project: Project, asset: CaseAsset) -> list[Case]:
    """Returns cases that show the shader, compute shader or material `asset`, without checking that a GPU agrees.

    It is empty if no scene shows the asset. Raises ShaderproofError if the asset cannot be rendered.
    """
    if asset.key == "compute shader":
        return [case for _, _, case in generate_kernel_cases(project, asset, compile_kernels(project, asset))]
    return _CaseGenerator(project, asset, ()).generate_preview_cases()


def _remove_blank_passes(candidate: _Candidate) -> _Candidate:
    """Returns `candidate` without the passes that render a blank image, if it has one golden per effect pass."""
    template, renders = candidate.template, candidate.renders
    if "matrix" not in template.keys or not candidate.score:
        return candidate
    pass_indices = {name: render.case.config.effects[0].passes[0] for name, render in renders.items()}
    visible = {pass_indices[name] for name, render in renders.items() if render.score}
    indices = [index for [index] in template.keys["matrix"][PASS_AXIS]]
    matrix = {PASS_AXIS: [[index] for index in indices if index in visible]}
    return _Candidate(
        template._replace(keys=template.keys | {"matrix": matrix}),
        {name: render for name, render in renders.items() if pass_indices[name] in visible},
        candidate.score,
        tuple(_BLANK_PASS_NOTE.format(index) for index in indices if index not in visible),
    )


def _format_placeholder_notes(textures: Iterable[tuple[str, str]]) -> Iterator[str]:
    by_cause: dict[str, list[str]] = defaultdict(list)
    for name, cause in textures:
        by_cause[cause].append(name)
    for cause, names in by_cause.items():
        yield f"{PLACEHOLDER_NOTE_PREFIX} {', '.join(names)}, {'each of ' * (len(names) > 1)}which is {cause}"


def _list_self_textures(shader: Shader) -> Iterator[tuple[Property, str]]:
    """Yields each texture of a Custom Render Texture's contents that `shader` names, with a description of it."""
    code = re.sub(COMMENT, " ", shader.source.text) if "_SelfTexture" in shader.source.text else ""
    for name, dimension in _SELF_TEXTURES.items():
        if name in code:
            texture = Property(name, PropertyType.TEXTURE, "", shader.span, dimension=dimension)
            yield texture, "the previous contents of a Custom Render Texture"


def _get_dimension(property_: Property) -> ir.TextureDimension:
    return DIMENSIONS.get(property_.dimension, ir.TextureDimension.D2)


class _CaseGenerator:
    def __init__(self, project: Project, asset: CaseAsset, backends: Sequence[BackendName]) -> None:
        self._project, self._asset, self._backends = project, asset, backends
        self._notes: list[str] = []
        self._feature_keys: Table = {}
        self._state_values: Table = {}
        self._errors: list[ShaderproofError] = []
        self._gpu_failures: list[str] = []
        self._unbound_resources: dict[str, None] = {}  # the warning for each

    def _analyze_asset(self) -> tuple[ShaderRequirements, Table]:
        """Returns the asset's requirements, and the test textures that replace its unavailable ones."""
        unavailable = self._list_unavailable_textures()
        placeholders = {
            item.name: property_values.select_test_texture(item.name, item, _get_dimension(item))
            for item, _ in unavailable
        }
        config = self._load_case(self._build_asset_keys(placeholders)).config
        self._feature_keys = infer_renderer_feature_keys(config) | infer_msaa_keys(config)
        self._state_values = generate_state_values(load_primary_material(config)[0])
        requirements = self._infer_requirements(self._build_asset_keys(placeholders))
        read_names = {*requirements.inputs.properties, *_SELF_TEXTURES}
        placeholders = {name: value for name, value in placeholders.items() if name in read_names}
        self._notes += _format_placeholder_notes(
            (item.name, cause) for item, cause in unavailable if item.name in placeholders
        )
        return requirements, placeholders

    def generate_preview_cases(self) -> list[Case]:
        candidate = next(self._generate_candidates(*self._analyze_asset()), None)
        if not candidate and self._errors:
            raise self._errors[0]
        return [render.case for render in candidate.renders.values()] if candidate else []

    def generate_case(self) -> GeneratedCase | GenerationFailure:
        requirements, placeholders = self._analyze_asset()
        rejected_values: list[Any] = []
        for candidate in self._generate_candidates(requirements, placeholders):
            template_values = [candidate.template.keys.get(name) for name in ("properties", "effects", "skybox")]
            if rejected_values.count(template_values) == _MAX_ATTEMPTS_PER_VALUE_SET:
                continue
            if self._is_portable(candidate):
                candidate = self._add_views(candidate, requirements) if self._asset.key == "material" else candidate
                return self._build_case(candidate, requirements)
            rejected_values.append(template_values)
            if len(self._gpu_failures) == _MAX_GPU_ATTEMPTS:
                break
        if self._gpu_failures:
            return create_portability_failure(self._gpu_failures[0])
        if self._errors:
            raise self._errors[0]
        if self._unbound_resources:
            return GenerationFailure("requires_inputs", next(iter(self._unbound_resources)))
        return GenerationFailure(
            "invisible",
            "it is invisible in every scene template; it may require a specific mesh or values from a script",
        )

    def _infer_requirements(self, asset_keys: Table) -> ShaderRequirements:
        """Returns the requirements of `asset_keys`, and selects the Built-in pipeline for a multi-pass canvas shader.

        An overlay canvas draws every pass, while URP draws only an object's first.
        """
        requirements = infer_requirements(self._load_case(asset_keys).config)
        is_canvas_shader = requirements.is_text or requirements.component_mesh == "ui"
        if is_canvas_shader and requirements.pipeline != BUILT_IN.name and len(requirements.color_pass_indices) > 1:
            pipeline_keys = {"pipeline": BUILT_IN.name}
            with suppress(ShaderproofError):  # the shader requires URP
                requirements = infer_requirements(self._load_case(asset_keys | pipeline_keys).config)
                self._feature_keys |= pipeline_keys
        return requirements

    def _generate_candidates(self, requirements: ShaderRequirements, placeholders: Table) -> Iterator[_Candidate]:
        """Yields the visible candidates for `requirements` in order of preference, rendering each lazily."""
        primary_sets, fallback_sets = self._generate_value_sets(requirements, placeholders)

        def expand_sets(generate: _TemplateGenerator, value_sets: list[Table]) -> Iterator[SceneTemplate]:
            return chain.from_iterable(generate(self._build_asset_keys(values), requirements) for values in value_sets)

        other_times = expand_sets(generate_time_templates, primary_sets[:1])
        yield from self._rank_candidates(chain(expand_sets(generate_templates, primary_sets), other_times))
        fallbacks = expand_sets(generate_fallback_templates, primary_sets + fallback_sets)
        yield from self._rank_candidates(chain(fallbacks, expand_sets(generate_templates, fallback_sets)))

    def _build_asset_keys(self, values: Table) -> Table:
        properties = values | self._state_values
        return {self._asset.key: self._asset.path} | ({"properties": properties} if properties else {})

    def _add_project_keys(self, keys: Table) -> Table:
        host = self._asset.host_project
        return ({"unity_project": host} if host else {}) | self._feature_keys | keys

    def _build_layers(self, keys: Table) -> list[Layer]:
        return [*self._project.layers, Layer(self._add_project_keys(keys), self._project.root)]

    def _load_case(self, keys: Table) -> Case:
        return load_case(self._build_layers(keys))

    def _list_unavailable_textures(self) -> list[tuple[Property, str]]:
        scene = import_scene(self._load_case(self._build_asset_keys({})).config)
        materials = scene.list_materials()
        project = select_project(materials, scene.overrides, scene.search_paths)
        shader, asset = load_shader_and_asset(materials[0], project)
        return [*(asset.find_unavailable_textures() if asset else ()), *_list_self_textures(shader)]

    def _generate_value_sets(
        self, requirements: ShaderRequirements, placeholders: Table
    ) -> tuple[list[Table], list[Table]]:
        """Returns the primary and the fallback sets of property values for `requirements`.

        A material's own values are overridden only in the fallback sets.
        """
        uniform_values = property_values.generate_uniform_values(requirements)
        texture_values = placeholders | property_values.generate_texture_values(requirements, include_slots=True)
        nondefault_values = texture_values | uniform_values | property_values.generate_nondefault_values(requirements)
        fallback_sets: list[Table]
        if self._asset.key == "shader":
            # A pattern in a mask may discard nearly every pixel, and the grid has no alpha.
            masks = texture_values.keys() - property_values.MAIN_TEXTURES - placeholders.keys()
            unmasked_values = {name: value for name, value in nondefault_values.items() if name not in masks}
            noise_values = property_values.replace_pattern(nondefault_values, GRID, NOISE)
            primary_sets = [nondefault_values, texture_values | uniform_values, texture_values]
            amplified_values = nondefault_values | property_values.generate_amplified_values(requirements)
            primary_sets, fallback_sets = [*primary_sets, unmasked_values, noise_values, amplified_values], [{}]
        else:
            global_textures = property_values.generate_texture_values(requirements, include_slots=False)
            primary_sets = [placeholders | global_textures | uniform_values, placeholders]
            fallback_sets = [nondefault_values]
        distinct = [values for index, values in enumerate(primary_sets) if values not in primary_sets[:index]]
        return distinct, [values for values in fallback_sets if values not in primary_sets]

    def _rank_candidates(self, templates: Iterable[SceneTemplate]) -> Iterator[_Candidate]:
        """Yields each candidate of `templates` with a sufficient score, then the other visible candidates by score."""
        pending: list[_Candidate] = []
        for template in templates:
            try:
                candidate = self._render_candidate(template)
            except ShaderproofError as error:
                self._errors.append(error)
                continue
            if candidate.score >= SUFFICIENT_SCORE:
                yield candidate
            elif candidate.score > 0:
                pending.append(candidate)
        while pending:
            threshold = max(candidate.score for candidate in pending) / _SCORE_MARGIN
            yield pending.pop(next(index for index, candidate in enumerate(pending) if candidate.score >= threshold))

    def _render_candidate(self, template: SceneTemplate) -> _Candidate:
        renders = self._render_variants(template)
        return _remove_blank_passes(_Candidate(template, renders, max(render.score for render in renders.values())))

    def _render_variants(self, template: SceneTemplate) -> dict[str, _RenderedVariant]:
        layers, renders = self._build_layers(template.keys), {}
        for variant in expand_matrix(layers):
            case = load_case([*layers, *variant.layers])
            plan = plan_case(case)
            self._unbound_resources |= dict.fromkeys(warning.message for warning in plan.unbound_resources)
            image = render_plan(plan, REFERENCE_BACKEND)
            background = None if template.fills_image else render_without_asset(plan)
            renders[variant.name] = _RenderedVariant(case, plan, image, score_image(image, background))
        return renders

    def _add_views(self, candidate: _Candidate, requirements: ShaderRequirements) -> _Candidate:
        """Returns `candidate` with a matrix row for each further view of a material, or a note on why it fails."""
        keys = candidate.template.keys
        rows: Table = {"plain": {}}
        for name, row in generate_material_views(keys, requirements):
            matrix = {"view": rows | {name: row}} | keys.get("matrix", {})
            template = candidate.template._replace(keys=keys | {"matrix": matrix})
            try:
                extended = candidate._replace(template=template, renders=self._render_variants(template))
                reason = None if self._is_portable(extended) else self._gpu_failures[-1]
            except ShaderproofError as error:
                reason = error.diagnostics[0].message
            if reason:
                candidate = candidate._replace(notes=(*candidate.notes, f"it has no {name} golden: {reason}"))
            else:
                candidate, rows = extended, matrix["view"]
        return candidate

    def _generate_sensitivity_notes(self, candidate: _Candidate) -> Iterator[str]:
        """Yields a note if `candidate` barely changes an effect's input, or has the score of one uniform color.

        Such a golden would miss most changes. A material gets no note for its score, as it may be one color by design.
        """
        hint = "so its golden detects few changes; set the values that your scripts would set"
        if "effects" in candidate.template.keys:
            renders = candidate.renders.values()
            if not any(has_visible_difference(item.image, render_without_asset(item.plan)) for item in renders):
                yield f"it barely changes its input, {hint}"
        elif self._asset.key == "shader" and candidate.score <= UNIFORM_COLOR_SCORE:
            yield f"it renders one uniform color or is barely visible, {hint}"

    def _is_portable(self, candidate: _Candidate) -> bool:
        for case, plan, image, _ in candidate.renders.values():
            if reason := find_gpu_difference(case, plan, image, self._backends):
                self._gpu_failures.append(reason)
                return False
        return True

    def _build_case(self, candidate: _Candidate, requirements: ShaderRequirements) -> GeneratedCase:
        project, case = self._project, self._asset.case_path
        goldens = encode_goldens(
            project, self._asset, {name: render.image for name, render in candidate.renders.items()}
        )
        notes = tuple(
            relativize_paths(note, project.root)
            for note in (
                *self._notes,
                *self._unbound_resources,
                *candidate.notes,
                *self._generate_sensitivity_notes(candidate),
            )
        )
        template = candidate.template._replace(keys=self._add_project_keys(candidate.template.keys))
        text = format_case_file(template.keys, case.parent, notes)
        return GeneratedCase(text, template.name, goldens, notes, template, requirements)
