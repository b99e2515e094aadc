"""Rules for the number of interpolators.

Unity enforces the count of a `#pragma target` only in surface shaders. Other shaders have only FXC's register limits.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator

from shaderproof.analysis.build_check.rules.reachability import StageCode
from shaderproof.analysis.build_check.rules.signatures import Element, count_registers
from shaderproof.analysis.build_check.rules.violation import Rule, Violation, create_error, create_warning
from shaderproof.frontend import hlsl
from shaderproof.ir import ShaderStage
from shaderproof.unity.shaders.codegen.surface.analysis import TANGENT_TO_WORLD_FIELDS, analyze_surface
from shaderproof.unity.shaders.codegen.surface.options import SurfaceOptions
from shaderproof.unity.shaders.pragmas import Pragmas

_COUNTS_BY_MINIMUM_TARGET = {20: 8, 30: 10, 35: 15, 40: 32}
_MAX_REGISTERS = 32
_MAX_SHADER_MODEL_4_VERTEX_REGISTERS = 16
_COMPUTED_FIELDS = frozenset({"worldPos", "worldNormal", "worldRefl", "viewDir", *TANGENT_TO_WORLD_FIELDS})
_SEMANTICS_WITHOUT_INTERPOLATOR = ("COLOR", "VFACE", "SV_")


def check_interpolators(
    code: StageCode, outputs: tuple[Element, ...], pragmas: Pragmas, shader_target: int, *, is_shader_model_4: bool
) -> Iterator[Violation]:
    """Yields a violation if the `outputs` of `code` exceed FXC's registers, or the interpolators of `shader_target`."""
    register_count = count_registers(outputs)
    is_limited = is_shader_model_4 and code.stage is ShaderStage.VERTEX
    max_count = _MAX_SHADER_MODEL_4_VERTEX_REGISTERS if is_limited else _MAX_REGISTERS
    count = count_registers(item for item in outputs if not item.name.startswith(_SEMANTICS_WITHOUT_INTERPOLATOR))
    if register_count > max_count:
        hint = "; add '#pragma target 4.5'" if is_limited else ""
        message = f"the {code.stage} shader's outputs require {register_count} registers, and the limit is {max_count}"
        yield create_error(Rule.INTERPOLATOR_LIMIT, f"{code.stage} registers", message + hint, code.entry.span)
    elif count > (limit := _get_limit(pragmas, shader_target)):
        message = (
            f"the {code.stage} shader writes {count} interpolators, but {_describe_limit(shader_target, limit, count)}"
            ", so that Unity does not select the shader on a GPU that cannot run it"
        )
        yield create_warning(Rule.INTERPOLATOR_LIMIT, f"more than {limit}", message, code.entry.span)


def check_surface_interpolators(module: hlsl.Module, options: SurfaceOptions, pragmas: Pragmas) -> Iterator[Violation]:
    """Yields an error if the ForwardBase pass that Unity generates for a surface shader has too many interpolators."""
    limit, input_ = _get_limit(pragmas, pragmas.target), module.find_struct("Input")
    if input_ and _count_surface_interpolators(input_.fields, options, pragmas, writes_normal=True) <= limit:
        return
    surface = analyze_surface(module, options)
    count = _count_surface_interpolators(surface.fields_read, options, pragmas, writes_normal=surface.writes_normal)
    if count > limit:
        message = f"the ForwardBase pass requires {count} interpolators, but "
        yield create_error(
            Rule.INTERPOLATOR_LIMIT, "surface", message + _describe_limit(pragmas.target, limit, count), options.span
        )


def _count_surface_interpolators(
    fields: Iterable[hlsl.Field], options: SurfaceOptions, pragmas: Pragmas, *, writes_normal: bool
) -> int:
    """Returns a lower bound of the interpolators that Unity generates for the Input `fields` that a surface reads.

    Unity packs texture coordinates and custom fields separately. It reserves the interpolators for lighting in every
    variant.
    """
    coordinate_size, custom_size = 0, 0
    for field in fields:
        if re.match(r"uv[2-4]?_", field.name):
            coordinate_size += field.type.size
        elif field.name not in _COMPUTED_FIELDS and not (field.semantic or "").upper().startswith(
            _SEMANTICS_WITHOUT_INTERPOLATOR
        ):
            custom_size += field.type.size
    flags = options.flags
    lighting = (
        not {"noambient", "novertexlights"} <= flags,
        options.has_fog,
        "noshadow" not in flags and not options.is_transparent,
        pragmas.target >= 30 and "nolightmap" not in flags,
    )
    return math.ceil(coordinate_size / 4) + math.ceil(custom_size / 4) + (3 if writes_normal else 2) + sum(lighting)


def _get_limit(pragmas: Pragmas, shader_target: int) -> int:
    if "interpolators32" in pragmas.required_features:
        return _MAX_REGISTERS
    return max(count for target, count in _COUNTS_BY_MINIMUM_TARGET.items() if target <= shader_target)


def _describe_limit(shader_target: int, limit: int, count: int) -> str:
    sufficient = next((target for target, maximum in _COUNTS_BY_MINIMUM_TARGET.items() if maximum >= count), None)
    hint = f"add '#pragma target {sufficient / 10}'" if sufficient else "remove some"
    return f"target {shader_target / 10} has {limit}; {hint}"
