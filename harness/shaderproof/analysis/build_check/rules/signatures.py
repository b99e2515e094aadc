"""Lists the inputs and outputs of an entry point by semantic."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from shaderproof import ir
from shaderproof.analysis.build_check.rules.reachability import StageCode
from shaderproof.diagnostics import Span
from shaderproof.frontend.hlsl import types
from shaderproof.frontend.hlsl.lowering.semantics import list_interface_variables
from shaderproof.ir import ShaderStage

_FRAGMENT_INPUT_NAMES = {"POSITION": "SV_POSITION", "VPOS": "SV_POSITION", "VFACE": "SV_ISFRONTFACE"}
_FRAGMENT_OUTPUT_NAMES = {"COLOR": "SV_TARGET", "DEPTH": "SV_DEPTH"}
_VARYING_NAMES = {"POSITION": "SV_POSITION"}
_REGISTER_SIZE = 4


class Element(NamedTuple):
    """Up to four components with one semantic. `name` is `declared_name` with a legacy name translated."""

    name: str
    declared_name: str
    semantic_index: int
    size: int
    type: ir.Type
    field: types.Field
    is_flat: bool

    @property
    def semantic(self) -> str:
        return f"{self.name}{self.semantic_index}"

    @property
    def is_system_value(self) -> bool:
        return self.name.startswith("SV_")

    @property
    def span(self) -> Span:
        return self.field.span


class StageSignature(NamedTuple):
    """The elements of a stage in declaration order. A hull shader has none, and a domain shader only outputs."""

    inputs: tuple[Element, ...]
    outputs: tuple[Element, ...]


def get_stage_signature(code: StageCode) -> StageSignature:
    """Returns the signature of the entry point of `code`. Raises ShaderproofError if a semantic is missing."""
    entry, stage = code.entry, code.stage
    if stage is ShaderStage.HULL:
        return StageSignature((), ())
    semantic = entry.declaration.semantic.text if entry.declaration.semantic else None
    inputs, outputs = [], [types.Field(f"{entry.name}()", entry.return_type, semantic, frozenset(), entry.span)]
    for parameter in entry.parameters:
        type_ = parameter.type
        if isinstance(type_, types.Object) and type_.kind is types.ObjectKind.STREAM and type_.element:
            outputs.append(replace(parameter, type=type_.element))
        elif isinstance(type_, types.Array) and stage is ShaderStage.GEOMETRY and not parameter.is_uniform:
            inputs.append(replace(parameter, type=type_.element))
        elif not parameter.is_uniform:
            inputs += [] if "out" in parameter.modifiers or stage is ShaderStage.DOMAIN else [parameter]
            outputs += [] if "in" in parameter.modifiers else [parameter]
    if stage is ShaderStage.FRAGMENT:
        return StageSignature(
            _list_elements(inputs, _FRAGMENT_INPUT_NAMES), _list_elements(outputs, _FRAGMENT_OUTPUT_NAMES)
        )
    input_names = {} if stage is ShaderStage.VERTEX else _VARYING_NAMES
    return StageSignature(_list_elements(inputs, input_names), _list_elements(outputs, _VARYING_NAMES))


def _list_elements(fields: Iterable[types.Field], names: Mapping[str, str]) -> tuple[Element, ...]:
    variables = [variable for field in fields for variable in list_interface_variables(field)]
    has_position = any(variable.name == "SV_POSITION" for variable in variables)
    elements = []
    for field, scalars in groupby(variables, lambda variable: variable.field):
        # The scalars of a matrix alternate between its registers, so the last of each register is selected.
        for (name, index), last in {(scalar.name, scalar.semantic_index): scalar for scalar in scalars}.items():
            is_user_semantic = name == "POSITION" and (index or has_position)
            is_flat = last.ir_type is not ir.Type.FLOAT or "nointerpolation" in last.modifiers
            translated = name if is_user_semantic else names.get(name, name)
            elements.append(Element(translated, name, index, last.component + 1, last.ir_type, field, is_flat))
    return tuple(elements)


def count_registers(elements: Iterable[Element]) -> int:
    return len({register for register, _ in pack_registers(elements).values()})


def pack_registers(elements: Iterable[Element]) -> dict[str, tuple[int, int]]:
    """Returns the register and first component of each semantic: the first register with room, as FXC assigns it."""
    registers: list[list[Element]] = []
    locations = {}
    for element in {element.semantic: element for element in elements}.values():
        for index, register in enumerate([*registers, []]):
            offset = sum(other.size for other in register)
            if offset + element.size <= _REGISTER_SIZE and all(other.is_flat == element.is_flat for other in register):
                registers[index : index + 1] = [[*register, element]]
                locations[element.semantic] = index, offset
                break
    return locations
