"""The named values that each structured format is reduced to, and their comparison."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from shaderproof.diagnostics import Source, Span
from shaderproof.runner.causes.formats.asset_names import AssetId, AssetNames
from shaderproof.runner.causes.results import ValueChange

MAX_VALUE_LENGTH = 500

# The names of the enum values that are edited most, by field, in the order of their serialized indices.
_WRAP_MODES = ("Repeat", "Clamp", "Mirror", "Mirror Once")
_ENUM_NAMES = {
    "filterMode": ("Point", "Bilinear", "Trilinear"),
    "wrapU": _WRAP_MODES,
    "wrapV": _WRAP_MODES,
    "wrapW": _WRAP_MODES,
    "textureCompression": ("None", "Normal Quality", "High Quality", "Low Quality"),
    "m_ActiveColorSpace": ("Gamma", "Linear"),
    "m_SurfaceType": ("Opaque", "Transparent"),
    "m_AlphaMode": ("Alpha", "Premultiply", "Additive", "Multiply"),
    "m_RenderFace": ("Both", "Back", "Front"),
    "m_WorkflowMode": ("Specular", "Metallic"),
    "m_Space": ("Object", "View", "World", "Tangent", "Absolute World"),
}
_WORD_BOUNDARY = re.compile(r"(?<=.[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])")


class Value(NamedTuple):
    """The value `name` of `owner`. Two versions are compared by `identity`, or by `content` if that is None."""

    owner: str
    name: str
    content: str | AssetId
    locate: Callable[[], Span | None] | None = None  # called only for a changed value, because it searches the file
    identity: Hashable = None


type Values = Mapping[Hashable, Value]
"""The values of one version of a file, by a key that is the same in both versions."""


def compare_values(old_values: Values, new_values: Values, names: AssetNames) -> Iterator[ValueChange]:
    for key in {**new_values, **old_values}:
        old, new = old_values.get(key), new_values.get(key)
        if old and new and (old.identity or old.content) == (new.identity or new.content):
            continue
        old_text, new_text = (names.format_content(value.content) if value else None for value in (old, new))
        if old_text and new_text:
            old_text, new_text = _trim_common_lines(old_text, new_text)
        value, span = new or old_values[key], new.locate() if new and new.locate else None
        line = span.line if span else None
        yield ValueChange(value.owner, value.name, _truncate_text(old_text), _truncate_text(new_text), line)


def _trim_common_lines(old: str, new: str) -> tuple[str, str]:
    """Returns the multi-line texts `old` and `new` without the lines that both start with or end with."""
    old_lines, new_lines = old.splitlines(), new.splitlines()
    for _ in ("end", "start"):
        while min(len(old_lines), len(new_lines)) > 1 and old_lines[-1] == new_lines[-1]:
            del old_lines[-1], new_lines[-1]
        old_lines, new_lines = old_lines[::-1], new_lines[::-1]
    return "\n".join(old_lines), "\n".join(new_lines)


def _truncate_text(text: str | None) -> str | None:
    return f"{text[:MAX_VALUE_LENGTH]}..." if text and len(text) > MAX_VALUE_LENGTH else text


def format_number(number: float) -> str:
    """Returns `number` with the six digits that all versions of Unity write identically."""
    return f"{number + 0.0:.6g}"


def format_vector(components: Iterable[float]) -> str:
    texts = list(map(format_number, components))
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def format_field_name(name: str) -> str:
    """Returns the label that Unity's editor derives from a serialized field: "Local Scale" for `m_LocalScale`."""
    if name.startswith("_"):  # a shader's property
        return name
    words = _WORD_BOUNDARY.sub(" ", name.removeprefix("m_"))
    return words if words[1:2].isupper() else words[:1].upper() + words[1:]


def format_enum(field_name: str, text: str) -> str:
    """Returns the name of the value `text` of the enum `field_name`, or `text` if either is unknown."""
    return {str(index): name for index, name in enumerate(_ENUM_NAMES.get(field_name, ()))}.get(text, text)


def locate_texts(source: Source, *texts: str) -> Span | None:
    """Returns the span of the last of `texts` that occurs in `source`, where each is searched after the previous."""
    span = None
    for text in texts:
        if (start := source.text.find(text, span.end if span else 0)) >= 0:
            span = Span(source, start, start + len(text))
    return span
