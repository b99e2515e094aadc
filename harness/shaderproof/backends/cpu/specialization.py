"""Specializes large shaders for the uniforms of a draw, so that only the code that the draw can reach is compiled.

A material of an uber-shader enables a few of its features. A specialization omits the others, and renders the same
bytes as the generic shader. When a shader's specializations would cost about as much to compile as the generic shader,
that is used for all later draws, so no sequence of draws compiles more than twice its statements.
"""

from __future__ import annotations

import hashlib
import pickle
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from shaderproof import ir
from shaderproof.backends.uniforms import pack_uniform_block
from shaderproof.frame import Draw
from shaderproof.util.disk_cache import CacheEntry

_MIN_STATEMENTS = 1000  # a smaller shader has too little code to omit
_MAX_SPECIALIZATIONS = 16  # of one shader
_MAX_EQUIVALENT_GUARDS = 3  # that select the same branches
_MAX_SPECIALIZED_FRACTION = 0.8  # the statements of all specializations, divided by those of the generic shader
_SPECIALIZED_ATTRIBUTES = ("statement_count", "has_loops", "uniform_layout", "texture_accesses")


class Specialization(NamedTuple):
    """The `summary` of a specialized shader, which applies if each uniform in `guard` has the given words."""

    guard: dict[ir.Uniform, bytes]
    summary: dict[str, Any]


class SpecializedShader(ir.ShaderModule):
    """The part of `generic` that some draws reach.

    It declares the inputs and outputs of `generic`, so the other stages and the rasterizer's routines do not change.
    """

    def __init__(
        self, generic: ir.ShaderModule, body: ir.Block | Callable[[], ir.Block], summary: Mapping[str, Any]
    ) -> None:
        super().__init__(generic.stage, body, generic.output_stream, {**generic.create_summary(), **summary})
        self.generic = generic


def specialize_for_uniforms(program: ir.Program, draw: Draw) -> ir.Program:
    """Returns `program`, or an equivalent program for the uniforms of `draw` that has less code."""
    for specializer in _list_specializers(program):
        program = _replace_shader(program, specializer.select_shader(draw))
    return program


class _Specializer:
    """The specializations of `generic`. They are listed in the disk cache, so a later run does not read its body."""

    def __init__(self, generic: ir.ShaderModule) -> None:
        self._generic = generic
        self._entry = CacheEntry(f"specializations {generic.digest}")
        self._specializations = self._read_specializations()  # None once the generic shader is used
        self._shaders: dict[str, SpecializedShader] = {}  # by digest

    def select_shader(self, draw: Draw) -> ir.ShaderModule:
        if self._specializations is None:
            return self._generic
        read_uniform = cache(lambda uniform: bytes(pack_uniform_block(draw, [uniform])))
        for guard, summary in self._specializations:
            if all(read_uniform(uniform) == words for uniform, words in guard.items()):
                return self._shaders.get(summary["digest"]) or self._add_shader(
                    partial(_restore_body, self._generic, guard), summary
                )
        body, specialization = _specialize_shader(self._generic, read_uniform)
        digest = specialization.summary["digest"]
        guards = [guard for guard, summary in self._specializations if summary["digest"] == digest]
        if len(guards) >= _MAX_EQUIVALENT_GUARDS:  # a uniform is animated, so its branches are left undecided
            constant_uniforms = dict(set(specialization.guard.items()).intersection(*map(dict.items, guards)))
            body, specialization = _specialize_shader(self._generic, constant_uniforms.get)
        self._add_specialization(specialization)
        return self._add_shader(body, specialization.summary) if self._specializations else self._generic

    def _add_shader(self, body: ir.Block | Callable[[], ir.Block], summary: Mapping[str, Any]) -> SpecializedShader:
        return self._shaders.setdefault(summary["digest"], SpecializedShader(self._generic, body, summary))

    def _add_specialization(self, specialization: Specialization) -> None:
        """Adds `specialization` to the list, or discards the list if it exceeds its limits."""
        specializations = [*(self._specializations or ()), specialization]
        stored = self._read_specializations()  # another process may have extended the list
        specializations += [other for other in stored or () if other not in specializations]
        counts = {summary["digest"]: summary["statement_count"] for _, summary in specializations}
        is_within_limits = (
            stored is not None
            and len(specializations) <= _MAX_SPECIALIZATIONS
            and sum(counts.values()) <= _MAX_SPECIALIZED_FRACTION * self._generic.statement_count
        )
        self._specializations = specializations if is_within_limits else None
        self._entry.write_contents(pickle.dumps(self._specializations))

    def _read_specializations(self) -> list[Specialization] | None:
        contents = self._entry.read_contents()
        return pickle.loads(contents) if contents else []


def _specialize_shader(
    generic: ir.ShaderModule, read_uniform: Callable[[ir.Uniform], bytes | None]
) -> tuple[ir.Block, Specialization]:
    """Returns the statements of `generic` that are reachable with the words of `read_uniform`, and their record."""
    from shaderproof.ir.passes import uniform_branches  # not imported on a cache hit

    decisions = uniform_branches.decide_branches(generic.body, read_uniform)
    shader = generic.replace_body(uniform_branches.remove_decided_branches(generic.body, decisions))
    digest = hashlib.sha256(f"{generic.digest} {list(decisions.outcomes.values())}".encode()).hexdigest()
    guard = {uniform: words for uniform in sorted(decisions.uniforms) if (words := read_uniform(uniform))}
    return shader.body, Specialization(guard, shader.create_summary(_SPECIALIZED_ATTRIBUTES) | {"digest": digest})


def _restore_body(generic: ir.ShaderModule, guard: Mapping[ir.Uniform, bytes]) -> ir.Block:
    return _specialize_shader(generic, guard.get)[0]


@lru_cache(maxsize=128)
def _list_specializers(program: ir.Program) -> list[_Specializer]:
    return [
        _Specializer(shader)
        for shader in program.shaders
        if shader.statement_count >= _MIN_STATEMENTS and ir.If in shader.statement_types and not shader.tracepoints
    ]


@lru_cache(maxsize=128)
def _replace_shader(program: ir.Program, shader: ir.ShaderModule) -> ir.Program:
    return program if program[shader.stage] is shader else program.replace_shader(shader)
