"""Digests of whole files, which ignore what an editor, Git or Unity changes without changing the asset."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from shaderproof.diagnostics import ShaderproofError, Source
from shaderproof.overlay import redirect_path
from shaderproof.runner.baseline.references import is_shader_source
from shaderproof.sandbox import check_read_access, check_regular_file, has_file
from shaderproof.unity.importers.files import read_asset_bytes
from shaderproof.unity.importers.material import MaterialAsset, parse_material
from shaderproof.unity.serialization.unity_yaml import get_meta_path, read_text
from shaderproof.util.disk_cache import CacheEntry
from shaderproof.util.git_contents import parse_lfs_pointer

UNREADABLE_DIGEST = "unreadable"

_DIGEST_LENGTH = 12
_MAX_FILE_BYTES = 1 << 40
_HEADER_BYTES = 1024
_YAML_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?%YAML")
# The patterns start with a character and not with an assertion, which `re` would try at every offset.
_LONG_DECIMAL = re.compile(r"\d(?<![\w.]\d)\d*+(?:\.\d{6,}(?:e[+-]?\d+)?|(?:\.\d+)?e-\d+\b)")
# Unity omits or adds these fields depending on its version, and they do not affect rendering.
IGNORED_FIELDS = (
    *("serializedVersion", "m_ObjectHideFlags", "m_PrefabInternal", "m_PrefabParentObject", "m_RootOrder"),
    *("m_LocalEulerAnglesHint", "m_EditorClassIdentifier", "m_EditorHideFlags"),
    *("m_UIPosition", "m_UICollapsed", "m_UISuperCollapsed"),
)
_IGNORED_FIELD = re.compile(rf"\n *+(?:{'|'.join(IGNORED_FIELDS)}):.*")
# A newer version of Unity adds its new fields, most of which have a zero or empty value.
_ZERO_FIELD = re.compile(r"\n *+\w++: *+(?:0|\[\]|\{\}|\{fileID: 0\}) *(?=\n)")
_EMPTY_FIELD = re.compile(r"\n( *+)\w++: *+(?=\n(?!\1[ -]))")  # it has no value, and no indented one follows
_MAX_EMPTY_DEPTH = 4  # of the nested fields that are ignored if all their values are zero
# The import settings of a texture that affect sampling, each with the serialized values of its default.
_TEXTURE_DEFAULTS = {
    "alphaIsTransparency": ("0",),
    "alphaUsage": ("1",),
    "convertToNormalMap": ("0",),
    "enableMipMap": ("1",),
    "filterMode": ("-1", "1"),
    "sRGBTexture": ("1",),
    "textureShape": ("1",),
    "textureType": ("-1", "0"),
    "wrapU": ("-1", "0"),
    "wrapV": ("-1", "0"),
}
_TEXTURE_SETTING = re.compile(rf"^ +({'|'.join(_TEXTURE_DEFAULTS)}): (-?\d+)", re.MULTILINE)


def compute_asset_digest(path: Path) -> str:
    """Returns the digest of the file at `path`, or `UNREADABLE_DIGEST`. It does not cover the files that it uses."""
    try:
        check_read_access(path)
        check_regular_file(path, _MAX_FILE_BYTES)
        with redirect_path(path).open("rb") as file:
            header = file.read(_HEADER_BYTES)
            file.seek(0)
            content_hash = hashlib.file_digest(file, "sha256").hexdigest()
        if is_shader_source(path) or _YAML_HEADER.match(header):
            entry = CacheEntry(f"asset digest {path.suffix.lower()} {content_hash}")
            return entry.get_or_create_contents(lambda: _compute_text_digest(path).encode()).decode()
        if pointer := parse_lfs_pointer(header):  # the same digest, whether or not the file was downloaded
            content_hash = pointer.object_id
        elif b"\0" not in header and b"\r\n" in header:  # a text model, whose line endings Git may have converted
            content_hash = hashlib.sha256(read_asset_bytes(path).replace(b"\r\n", b"\n")).hexdigest()
        return _hash_text("\n".join([content_hash, *_list_import_settings(path)]))
    except (OSError, ShaderproofError):
        return UNREADABLE_DIGEST


def _hash_text(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_DIGEST_LENGTH]


def _compute_text_digest(path: Path) -> str:
    if is_shader_source(path):
        from shaderproof.analysis.digests.parts import compute_file_digest

        return compute_file_digest(path)
    if path.suffix.lower() == ".mat":
        with suppress(ShaderproofError):
            return _hash_text("\n".join(sorted(_describe_material(parse_material(path)))))
    return _hash_text(_normalize_serialized_text(Source.read_file(path, max_bytes=_MAX_FILE_BYTES).text))


def _describe_material(material: MaterialAsset) -> Iterator[str]:
    """Yields a line for each value of `material`, in a form that every version of the file format shares."""
    yield f"shader {material.shader.file_id} {material.shader.guid}"
    yield f"parent {material.parent.guid} queue {material.queue}"
    yield from ["overrides queue"] if material.overrides_queue and material.is_variant else []
    yield from (f"locked {name}" for name in material.locked_properties)
    yield from (f"keyword {name}" for name in material.keywords)
    yield from (f"disabled {name}" for name in material.disabled_passes)
    yield from (f"tag {name} {value}" for name, value in material.tags.items())
    for name, scalar in {**material.scalars, **material.integers}.items():
        yield f"scalar {name} {_format_numbers(scalar)}"
    yield from (f"vector {name} {_format_numbers(*vector)}" for name, vector in material.vectors.items())
    for name, (texture, tiling, offset) in material.texture_slots.items():
        # The empty slot of a variant overrides the texture of its parent.
        if material.is_variant or (texture.file_id, tiling, offset) != (0, (1, 1), (0, 0)):
            yield f"texture {name} {texture.file_id} {texture.guid} {_format_numbers(*tiling, *offset)}"


def _format_numbers(*values: float) -> str:
    """Returns `values` with the six digits that all versions of Unity write identically."""
    return " ".join(f"{value + 0.0:.6g}" for value in values)


def _normalize_serialized_text(text: str) -> str:
    """Returns the objects in `text`, which is Unity's YAML, sorted and without line wrapping or ignored fields."""
    text = _ZERO_FIELD.sub("", _IGNORED_FIELD.sub("", text + "\n"))
    for _ in range(_MAX_EMPTY_DEPTH):
        text, removed_count = _EMPTY_FIELD.subn("", text)
        if not removed_count:
            break
    text = _LONG_DECIMAL.sub(lambda match: _format_numbers(float(match[0])), text)
    _directives, *objects = text.split("\n--- ")
    return "\n".join(sorted(" ".join(item.split()) for item in objects))


def _list_import_settings(path: Path) -> list[str]:
    """Returns the texture import settings of the asset at `path` that differ from their defaults."""
    meta_path = get_meta_path(path)
    settings = _TEXTURE_SETTING.findall(read_text(meta_path).text) if has_file(meta_path) else []
    return sorted(f"{name} {value}" for name, value in settings if value not in _TEXTURE_DEFAULTS[name])
