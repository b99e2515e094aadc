"""Lists the choices of values for the properties, script uniforms and buffers that a scene's variants read."""

from __future__ import annotations

import math
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

from shaderproof.frontend.shaderlab.model import Property, PropertyType
from shaderproof.scaffold.property_values import CHECKER, GRID, NOISE, NORMAL
from shaderproof.scaffold.search.buffer_data import list_buffer_choices
from shaderproof.scaffold.search.choices import Choice, Role, create_material_transform
from shaderproof.scaffold.search.switches import Switch, find_switches
from shaderproof.unity.pipelines.frame_state import DrawOrigin
from shaderproof.util.validation import Table

_MAX_SWITCH_VALUES = 24
_UNLIMITED = (-math.inf, math.inf)
_TEXTURE_TRANSFORM = {"tiling": [1.5, 0.75], "offset": [0.2, 0.35]}
_PATTERNS = (GRID, NOISE, CHECKER)


def list_value_choices(
    origins: Sequence[DrawOrigin],
    values: Table,
    excluded: Collection[str],
    *,
    crosses_thresholds: bool = False,
    seed: int = 0,
) -> Iterator[Choice]:
    """Yields the choices for each input of the draws `origins`, other than the `excluded` names.

    `values` has the `properties` of the scene. An undeclared uniform is varied only if it is among them. With
    `crosses_thresholds`, a continuous property also takes values on both sides of each constant in a comparison.
    Each `seed` gives other values.
    """
    if not origins:
        return
    yield from list_buffer_choices(origins, seed)
    declared = origins[0].material.shader.properties
    uniforms = {name for origin in origins for name in origin.variant.uniforms}
    names = uniforms | {binding.texture for origin in origins for binding in origin.variant.bindings}
    switches = dict(find_switches(stage for origin in origins for stage in origin.variant.shaders))
    for name in dict.fromkeys([*declared, *values]):
        if name not in names or name in excluded:
            continue
        property_, salt = declared.get(name), f"{seed} {name}" if seed else name
        current = values.get(name, property_ and property_.default)
        if isinstance(current, int | float):
            yield from _list_scalar_choices(name, salt, current, property_, switches.get(name), crosses_thresholds)
        elif isinstance(current, str) and name in values and not current.startswith("#"):
            yield from _list_texture_choices(name, current, has_transform=f"{name}_ST" in uniforms)
        elif isinstance(current, list | tuple) and all(isinstance(item, int | float) for item in current):
            is_color = property_ is not None and property_.type is PropertyType.COLOR
            yield from _create_level_choices(
                name, _vary_color(salt, current) if is_color else _vary_vector(salt, current)
            )
        elif isinstance(current, list) and all(isinstance(row, list) for row in current):
            yield create_value_choice(name, _vary_rows(salt, current), Role.INCIDENTAL)


def create_value_choice(name: str, value: Any, role: Role, label: str = "") -> Choice:
    transform = create_material_transform({name: value})
    purpose = f"{name} = {value}" if label else ""
    return Choice(f"properties.{name}", label, purpose, role, transform, is_material=True)


def _create_level_choices(name: str, levels: Sequence[Any]) -> Iterator[Choice]:
    """Yields a choice for each of `levels`. The first is close to the scene's value, and the others are extreme."""
    for index, value in enumerate(levels):
        yield create_value_choice(name, value, Role.EXPLORATORY if index else Role.INCIDENTAL)


def _list_scalar_choices(
    name: str, salt: str, current: float, property_: Property | None, switch: Switch | None, crosses_thresholds: bool
) -> Iterator[Choice]:
    limits = get_value_limits(property_)
    options = _list_drawer_values(property_) if property_ else []
    is_continuous = limits != _UNLIMITED and not options and not is_integer_property(property_)
    levels = _vary_scalar(salt, current, limits)
    if is_integer_property(property_):
        levels = [round(level) for level in levels]
    values = [option for option in options if option != current]
    if switch and not options and (crosses_thresholds or not is_continuous):
        values = switch.list_distinct_values(current, levels[:1] if is_continuous else (), limits)
    for value in values[:_MAX_SWITCH_VALUES]:
        role = Role.DISABLING if value == 0 or (is_continuous and value < current) else Role.ENABLING
        yield create_value_choice(name, value, role, f"{name} {value:g}")
    if is_continuous or not (values or options):
        yield from _create_level_choices(name, [level for level in dict.fromkeys(levels) if level != current])


def get_value_limits(property_: Property | None) -> tuple[float, float]:
    if property_ is None or property_.range_limits is None:
        return _UNLIMITED
    return min(property_.range_limits), max(property_.range_limits)


def is_integer_property(property_: Property | None) -> bool:
    return property_ is not None and (property_.type is PropertyType.INTEGER or property_.has_attribute("intrange"))


def _list_drawer_values(property_: Property) -> list[float]:
    """Returns the values that the toggle or the enumeration of `property_` offers, if its attribute lists them."""
    for name, arguments in property_.attributes:
        if "toggle" in name:
            return [0, 1]
        if "keywordenum" in name:
            return list(range(len(arguments)))
        if "enum" in name:
            with suppress(ValueError):  # the entries are not pairs of a name and a number
                return list(dict.fromkeys(map(int, arguments[1::2])))
    return []


def _get_jitter(salt: str, index: int = 0) -> float:
    """Returns a fraction from 0 to 1 that depends on `salt` and `index`, so that no two inputs get equal values."""
    return zlib.crc32(f"{index} {salt}".encode()) % 101 / 100


def _round_value(value: float) -> float:
    return float(f"{value:.3g}")


def _vary_scalar(salt: str, current: float, limits: tuple[float, float], index: int = 0) -> list[float]:
    """Returns a value close to `current` that is neither 0 nor 1, followed by low and high values within `limits`."""
    jitter, (low, high) = _get_jitter(salt, index), limits
    if limits == _UNLIMITED:
        base = current or 0.4
        levels = [base * (0.6 + 0.25 * jitter), base * 0.15, base * (2.5 + 5 * jitter), -base * 0.7, 0.1 + 0.8 * jitter]
    else:
        near = current * (0.6 + 0.25 * jitter) if current else 0.25 * (high or low)
        near = near if low < near < high else low + (high - low) * (0.2 + 0.3 * jitter)
        fractions = (0.05 + 0.15 * jitter, 0.4 + 0.2 * jitter, 0.8 + 0.15 * jitter)
        levels = [near, *(low + (high - low) * fraction for fraction in fractions), low, high]
    return [min(max(_round_value(level), low), high) for level in levels]


def _vary_vector(salt: str, current: Sequence[float]) -> list[list[float]]:
    components = (_vary_scalar(salt, value, _UNLIMITED, index) for index, value in enumerate(current))
    unit_range = [round(2 * _get_jitter(salt, index) - 1, 2) for index in range(len(current))]
    return [*(list(level) for level in zip(*components, strict=True)), unit_range]


def _vary_rows(salt: str, rows: Sequence[Sequence[float]]) -> list[list[float]]:
    """Returns the matrix or array `rows` with small offsets, as two identity matrices would cancel each other."""
    indices = count()
    return [[round(value + 0.2 * _get_jitter(salt, next(indices)) - 0.1, 2) for value in row] for row in rows]


def _vary_color(salt: str, current: Sequence[float]) -> list[list[float]]:
    """Returns a tint of `current` with partial alpha, then a dark, a bright and an almost transparent color."""
    jitters = [_get_jitter(salt, index) for index in range(4)]
    rgb, alpha = jitters[:3], 0.55 + 0.3 * jitters[3]
    tinted = [max(value, 0.25) * (0.55 + 0.4 * jitter) for value, jitter in zip(current[:3], rgb, strict=False)]
    dark, bright = [0.05 + 0.25 * jitter for jitter in rgb], [0.7 + 0.3 * jitter for jitter in rgb]
    levels = ([*tinted, alpha], [*dark, alpha], [*bright, 1], [*tinted, 0.3])
    return [[round(value, 2) for value in level] for level in levels]


def _list_texture_choices(name: str, current: str, *, has_transform: bool) -> Iterator[Choice]:
    if current not in (*_PATTERNS, NORMAL):
        return  # the mesh's coordinates refer to this image
    transform: Mapping[str, Any] = _TEXTURE_TRANSFORM if has_transform else {}
    if has_transform:
        yield create_value_choice(name, {"file": current, **transform}, Role.INCIDENTAL)
    for other in (pattern for pattern in _PATTERNS if current not in (pattern, NORMAL)):
        yield create_value_choice(name, {"file": other, **transform} if has_transform else other, Role.EXPLORATORY)
