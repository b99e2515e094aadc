"""Rules for the samplers and textures that a stage uses after dead code elimination."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Iterator
from functools import lru_cache

from shaderproof import ir
from shaderproof.analysis.build_check.rules.reachability import Function, StageCode
from shaderproof.analysis.build_check.rules.violation import Rule, Violation, create_error, create_warning
from shaderproof.frontend.hlsl import syntax, types
from shaderproof.frontend.hlsl.symbols import is_bundled
from shaderproof.ir.nodes import TexelFetch
from shaderproof.unity.pipelines.samplers import parse_inline_sampler

_MAX_SAMPLERS = 16  # FXC's limit, which applies to every platform because Unity translates its bytecode
_MAX_TEXTURES = 128
_MAX_PORTABLE_TEXTURES = 64
_PAIRED_SAMPLER = re.compile(r" (\w++) (?:,|\. \w++ \() sampler\1\b")


def iterate_resource_risks(code: StageCode) -> Iterator[Hashable]:
    """Yields a description of each way in which the resources that `code` refers to may violate a rule."""
    samplers, textures = _list_resources(code)
    if len(samplers) > _MAX_SAMPLERS or len(textures) > _MAX_PORTABLE_TEXTURES:
        yield samplers, len(textures) > _MAX_PORTABLE_TEXTURES and textures
    yield from (name for name in samplers if not _is_recognized(name, textures))


def has_shared_sampler(code: StageCode) -> bool:
    """Returns whether `code` may read a texture that has no sampler of its own with that of another."""
    samplers, textures = _list_resources(code)
    owners = {name.removeprefix("sampler") for name in samplers}
    if all(is_bundled(code.variables[name]) for name in textures - owners):
        return False
    separate_samplers = samplers.intersection(f"sampler{name}" for name in textures)
    return any(not separate_samplers.isdisjoint(_find_unpaired_samplers(function)) for function in code.functions)


@lru_cache(maxsize=4096)
def _find_unpaired_samplers(function: Function) -> set[str]:
    """Returns the global names `samplerX` that `function` uses other than in `X, samplerX` or `X.Method(samplerX`."""
    names = {name for name in function.global_names if name.startswith("sampler")}
    return names and names.intersection(_PAIRED_SAMPLER.sub("", function.text).split())


def _list_resources(code: StageCode) -> tuple[frozenset[str], frozenset[str]]:
    """Returns the names of the samplers and of the textures that `code` refers to. A `sampler2D` is both."""
    objects = {name: type_ for name, variable in code.variables.items() if (type_ := _get_object_type(variable))}
    return (
        frozenset(name for name, type_ in objects.items() if type_.kind is types.ObjectKind.SAMPLER),
        frozenset(name for name, type_ in objects.items() if type_.dimension),
    )


def check_resource_counts(code: StageCode, shader: ir.ShaderModule) -> Iterator[Violation]:
    samplers = find_samplers(shader)
    if len(samplers) > _MAX_SAMPLERS:
        message = (
            f"the {code.stage} shader uses {len(samplers)} samplers, and the limit is {_MAX_SAMPLERS}; "
            "read several textures with one SamplerState"
        )
        span = shader.find_first_use(list(samplers.values())[_MAX_SAMPLERS])
        yield create_error(Rule.RESOURCE_LIMIT, f"{code.stage} samplers", message, span or code.entry.span)
    count = len({binding.texture for binding in shader.bindings})
    message = f"the {code.stage} shader uses {count} textures"
    if count > _MAX_TEXTURES:
        message += f", and the limit is {_MAX_TEXTURES}"
        yield create_error(Rule.RESOURCE_LIMIT, f"{code.stage} textures", message, code.entry.span)
    elif count > _MAX_PORTABLE_TEXTURES:
        message += f", and some devices and Unity versions bind only {_MAX_PORTABLE_TEXTURES}; use a texture array"
        yield create_warning(Rule.RESOURCE_LIMIT, f"{code.stage} portable textures", message, code.entry.span)


def check_sampler_names(code: StageCode, shader: ir.ShaderModule) -> Iterator[Violation]:
    textures = {binding.texture for binding in shader.bindings}
    for name, binding in find_samplers(shader).items():
        if not _is_recognized(name, textures):
            message = (
                f"the sampler '{name}' matches no texture that the {code.stage} shader uses, and is not an inline "
                f"sampler state; use 'sampler{binding.texture}', or a name such as 'sampler_linear_repeat'"
            )
            yield create_error(Rule.SAMPLER_NAME, name, message, shader.find_first_use(binding) or code.entry.span)


def find_samplers(shader: ir.ShaderModule) -> dict[str, ir.TextureBinding]:
    """Returns the first binding of each sampler that `shader` filters with."""
    samplers: dict[str, ir.TextureBinding] = {}
    for access, _ in shader.texture_accesses:
        if type(access) is not TexelFetch:
            samplers.setdefault(access.binding.sampler, access.binding)
    return samplers


def _is_recognized(sampler: str, textures: Collection[str]) -> bool:
    owners = (sampler, sampler.removeprefix("sampler"), sampler.removeprefix("sampler_"))
    return any(owner in textures for owner in owners) or parse_inline_sampler(sampler) is not None


def _get_object_type(variable: syntax.VariableDeclaration) -> types.Object | None:
    type_ = variable.type
    resolved = types.BUILT_IN.get(type_.token.text) if isinstance(type_, syntax.Node) else type_
    return resolved if isinstance(resolved, types.Object) else None
