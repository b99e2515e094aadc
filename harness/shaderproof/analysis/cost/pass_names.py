"""Names passes alike in static and measured costs, and in two revisions of a shader."""

from __future__ import annotations

from pathlib import Path

from shaderproof.analysis.cost.counting import format_source_name
from shaderproof.frontend.shaderlab.model import Pass, Shader
from shaderproof.unity.shaders.programs import ProgramPass


def format_shader_name(shader: Shader, root: Path) -> str:
    """Returns the file of `shader` relative to `root` or, for one of Unity's shaders, its name."""
    source = shader.span.apply_source_map().source
    return shader.name if source.bundled else format_source_name(source, root)


def format_pass_name(shader: Shader, program_pass: ProgramPass) -> str:
    """Returns the name or light mode of `program_pass`, with its number if another pass of `shader` has the same."""
    definition = program_pass.definition
    for subshader_number, subshader in enumerate(shader.subshaders, 1):
        passes = {number: item for number, item in enumerate(subshader.passes, 1) if isinstance(item, Pass)}
        for number, item in passes.items():
            if item.span != definition.span:
                continue
            # The passes that a surface shader expands to share one name.
            label = definition.tags.get("lightmode", "") if item.bare else _get_label(item)
            if not label:
                label = f"pass {number}"
            elif sum(other.bare if item.bare else _get_label(other) == label for other in passes.values()) > 1:
                label += f" (pass {number})"
            return label + (f" of SubShader {subshader_number}" if subshader_number > 1 else "")
    return f"{_get_label(definition) or 'a pass'} of {Path(definition.span.apply_source_map().source.name).stem}"


def _get_label(definition: Pass) -> str:
    return definition.name or definition.tags.get("lightmode", "")
