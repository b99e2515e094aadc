"""Plans and renders mutants: many from one compiled schema, or one from its own compilation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from shaderproof import unity
from shaderproof.config.case import Case
from shaderproof.config.scene_importer import import_scene
from shaderproof.frame import Dispatch, Draw, Frame, RenderPass
from shaderproof.frontend import hlsl
from shaderproof.frontend.hlsl.mutant_schema import MutantSchema, MutantTracer
from shaderproof.frontend.hlsl.mutation import Mutation, SingleMutant
from shaderproof.ir.passes.mutant_selection import SELECTOR, find_live_mutants
from shaderproof.mutation.graph_edits import GraphMutation, generate_edited_shader
from shaderproof.mutation.graph_schema import build_graph_schema
from shaderproof.mutation.inventory import AnyMutation
from shaderproof.runner.rendering import plan_case
from shaderproof.unity.dependencies import cache_with_dependencies
from shaderproof.unity.shaders.subshader_selection import ShaderSubstitution
from shaderproof.unity.shaders.variant import ShaderVariant

_MAX_CACHED_SHADERS = 16  # for each substitution


class Mutator(NamedTuple):
    """The arguments of `plan_case` that compile a mutant or a schema."""

    options: hlsl.Options = hlsl.Options()
    substitute_shader: ShaderSubstitution | None = None

    def plan_case(self, case: Case) -> unity.Plan:
        return plan_case(case, self.options, self.substitute_shader)


@lru_cache(256)
def get_mutator(mutation: AnyMutation) -> Mutator:
    """Returns the mutator that compiles `mutation` alone. It is cached, because variants are cached by its identity."""
    if isinstance(mutation, Mutation):
        return Mutator(hlsl.Options(substitute=SingleMutant(mutation)))
    return Mutator(substitute_shader=cache_with_dependencies(_MAX_CACHED_SHADERS)(mutation.substitute_shader))


class Schema:
    """A compilation of all `mutations` at once. Without `mutates_constants`, it excludes those of HLSL constants."""

    def __init__(self, mutations: Sequence[Mutation | GraphMutation], *, mutates_constants: bool) -> None:
        self._indices: dict[AnyMutation, int] = {mutation: index for index, mutation in enumerate(mutations, 1)}
        hlsl_indices = {key: index for key, index in self._indices.items() if isinstance(key, Mutation)}
        graph_indices = {key: index for key, index in self._indices.items() if isinstance(key, GraphMutation)}
        self._interceptor = MutantSchema(hlsl_indices, mutates_constants=mutates_constants)
        generate_shader = partial(generate_edited_shader, partial(build_graph_schema, graph_indices))
        self.mutator = Mutator(
            hlsl.Options(substitute=self._interceptor),
            cache_with_dependencies(_MAX_CACHED_SHADERS)(generate_shader) if graph_indices else None,
        )

    def plan_mutant(self, case: Case, index: int) -> Frame:
        """Returns the frame of `case` with the mutant `index`, which is also selected while meshes are tessellated."""
        scene = import_scene(case.config, case.directory)
        materials = {
            material: replace(material, properties={**material.properties, SELECTOR.name: index})
            for material in scene.list_materials()
        }
        renderers = (
            replace(item, materials=tuple(map(materials.__getitem__, item.materials))) for item in scene.renderers
        )
        options, substitute_shader = self.mutator
        plan = unity.plan_frame(
            replace(scene, renderers=tuple(renderers)), options=options, substitute_shader=substitute_shader
        )
        return select_mutant(plan.frame, index)

    def find_index(self, mutation: AnyMutation) -> int | None:
        """Returns the index that selects `mutation` in the variants that were compiled so far, if one does."""
        index = self._indices.get(mutation)
        return None if index in self._interceptor.excluded_indices else index


class SchemaSet(NamedTuple):
    """The `tracer` of some mutations, and their `schemas` in order of preference."""

    tracer: Mutator
    schemas: tuple[Schema, ...]


@lru_cache(16)
def get_schema_set(mutations: tuple[Mutation | GraphMutation, ...]) -> SchemaSet:
    """Returns the schemas of `mutations`. Each omits more than the previous, for shaders in which that one fails."""
    hlsl_mutations = [mutation for mutation in mutations if isinstance(mutation, Mutation)]
    schemas = [Schema(mutations, mutates_constants=True)]
    if hlsl_mutations:
        schemas.append(Schema(hlsl_mutations, mutates_constants=False))
    return SchemaSet(create_tracer(hlsl_mutations), tuple(schemas))


def create_tracer(mutations: Iterable[Mutation]) -> Mutator:
    """Returns a mutator that adds a tracepoint for each statement, each branch outcome and each of `mutations`."""
    return Mutator(hlsl.Options(instrumentation=hlsl.Instrumentation.LINES, substitute=MutantTracer(mutations)))


def collect_live_indices(variants: Iterable[ShaderVariant]) -> set[int]:
    """Returns the indices of the mutants that can affect an output of the `variants` of a schema."""
    return {index for variant in variants for shader in variant.shaders for index in find_live_mutants(shader)}


def collect_tessellation_indices(variants: Iterable[ShaderVariant]) -> set[int]:
    """Returns the indices of the mutants that can affect tessellation factors, which planning applies."""
    stages = filter(None, (variant.tessellation for variant in variants))
    return {index for stage in stages for shader in stage.factor_program.shaders for index in find_live_mutants(shader)}


def _replace_draws(frame: Frame, replacements: Mapping[Draw, Draw]) -> Frame:
    """Returns `frame` with `replacements`. A render pass without a replaced draw keeps its identity."""

    def rewrite_pass(render_pass: RenderPass) -> RenderPass:
        if replacements.keys().isdisjoint(render_pass.draws):
            return render_pass
        return replace(render_pass, draws=[replacements.get(draw, draw) for draw in render_pass.draws])

    return frame.map_render_passes(rewrite_pass)


def select_mutant(frame: Frame, index: int) -> Frame:
    """Returns the `frame` of a schema with its mutant `index` selected."""

    def set_selector[T: (Draw, Dispatch)](item: T) -> T:
        return replace(item, uniforms={**item.uniforms, SELECTOR.name: index})

    draws = (draw for draw in frame.draws if any(index in find_live_mutants(item) for item in draw.program.shaders))
    frame = _replace_draws(frame, {draw: set_selector(draw) for draw in draws})
    return replace(frame, commands=[set_selector(item) if type(item) is Dispatch else item for item in frame.commands])


def copy_pipeline_states(source: Frame, destination: Frame) -> Frame | None:
    """Returns `destination` with the state of each draw of `source`, or None if their passes or programs differ."""

    def describe_draws(frame: Frame) -> list[list[object]]:
        return [
            [(draw.mesh, [shader.digest for shader in draw.program.shaders]) for draw in render_pass.draws]
            for render_pass in frame.render_passes
        ]

    if describe_draws(source) != describe_draws(destination):
        return None
    pairs = zip(destination.draws, source.draws, strict=True)
    return _replace_draws(
        destination, {old: replace(old, state=new.state) for old, new in pairs if old.state != new.state}
    )
