"""The rule for compatibility with the SRP Batcher, which requires one layout of a material's constant buffer."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from shaderproof.analysis.build_check.rules.summary import MATERIAL_BUFFER, PassSummary
from shaderproof.analysis.build_check.rules.violation import Rule, Violation, create_warning
from shaderproof.diagnostics import Span
from shaderproof.frontend.shaderlab.model import PropertyType, Shader

_MAX_LISTED_NAMES = 5
_DRAW_BUFFER = "UnityPerDraw"
_DRAW_PROPERTY = re.compile(
    r"unity_(?:ObjectToWorld|WorldToObject|LODFade|WorldTransformParams|RenderingLayer|Light(?:Data|Indices)"
    r"|(?:Dynamic)?LightmapST|ProbesOcclusion|SH(?:[AB][rgb]|C)|SpecCube[01]_HDR)"
)
_TEXTURE_PROPERTY = re.compile(r"(\w+)_(?:ST|TexelSize|HDR|MipInfo)")


def check_srp_batcher(
    shader: Shader, summaries: Sequence[PassSummary], library_pass: Span | None
) -> Iterator[Violation]:
    """Yields one violation for each reason why the SubShader whose passes have `summaries` is incompatible.

    `library_pass` is the location of a UsePass of one of URP's shaders, if the SubShader has one.
    """
    if not any(summary.transforms_object for summary in summaries):  # it draws no renderer
        return
    uniforms = {key: span for summary in summaries for key, span in summary.uniforms.items()}
    misplaced = {
        name: span
        for (name, buffer), span in uniforms.items()
        if buffer != MATERIAL_BUFFER and _is_material_property(shader, name)
    }
    if misplaced and not any(summary.has_material_buffer for summary in summaries):
        problem = f"declare the material's properties between CBUFFER_START({MATERIAL_BUFFER}) and CBUFFER_END"
        yield _create_violation(f"no {MATERIAL_BUFFER}", problem, next(iter(misplaced.values())))
        return
    extra = {
        name: span
        for (name, buffer), span in uniforms.items()
        if buffer == MATERIAL_BUFFER and not _is_material_property(shader, name)
    }
    engine = {
        name: span
        for (name, buffer), span in uniforms.items()
        if buffer != _DRAW_BUFFER and _DRAW_PROPERTY.fullmatch(name)
    }
    yield from _report_names("misplaced property", misplaced, f"move {{}} into {MATERIAL_BUFFER}")
    yield from _report_names("not a property", extra, f"move {{}} out of {MATERIAL_BUFFER}, or into Properties")
    yield from _report_names("misplaced engine property", engine, f"move {{}} into {_DRAW_BUFFER}")
    yield from _check_layouts(summaries, library_pass)


def _check_layouts(summaries: Sequence[PassSummary], library_pass: Span | None) -> Iterator[Violation]:
    layouts = {layout: span for summary in summaries for layout, span in summary.material_layouts.items()}
    if layouts and library_pass:
        problem = f"this pass has the {MATERIAL_BUFFER} of another shader; replace it with a pass that has this one's"
        yield _create_violation("UsePass", problem, library_pass)
    if len(layouts) < 2:
        return
    common = set.intersection(*map(set, layouts))
    members = {member.split()[0]: span for layout, span in layouts.items() for member in layout if member not in common}
    solution = f"give {MATERIAL_BUFFER} the same declaration of {{}} in every pass and variant"
    yield from _report_names("layout", members, solution)
    if not members:
        problem = f"give the members of {MATERIAL_BUFFER} the same order in every pass and variant"
        yield _create_violation("member order", problem, list(layouts.values())[1])


def _is_material_property(shader: Shader, name: str) -> bool:
    match = _TEXTURE_PROPERTY.fullmatch(name)
    texture = shader.properties.get(match[1]) if match else None
    return name in shader.properties or (texture is not None and texture.type is PropertyType.TEXTURE)


def _report_names(subject: str, spans: Mapping[str, Span], solution: str) -> Iterator[Violation]:
    """Yields one violation for all the names in `spans`, if it has any. They replace the `{}` in `solution`."""
    if spans:
        names = ", ".join(f"'{name}'" for name in islice(spans, _MAX_LISTED_NAMES))
        if len(spans) > _MAX_LISTED_NAMES:
            names += f" and {len(spans) - _MAX_LISTED_NAMES:,} more"
        yield _create_violation(subject, solution.format(names), next(iter(spans.values())))


def _create_violation(subject: str, solution: str, span: Span) -> Violation:
    message = f"the SRP Batcher cannot batch this shader's draws; {solution}"
    return create_warning(Rule.SRP_BATCHER, subject, message, span)
