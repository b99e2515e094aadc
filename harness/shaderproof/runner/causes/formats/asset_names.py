"""Names the assets that a changed file refers to by GUID."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from shaderproof.diagnostics import ShaderproofError
from shaderproof.unity.importers.scenes.assets import MODEL_SUFFIXES
from shaderproof.unity.importers.textures.decoding import IMAGE_SUFFIXES
from shaderproof.unity.importers.textures.serialized import SERIALIZED_TEXTURE_SUFFIXES
from shaderproof.unity.scene import BUILTIN
from shaderproof.unity.serialization.asset_database import list_assets_by_guid
from shaderproof.unity.serialization.builtin_ids import BUILTIN_SHADERS, MATERIAL_NAMES, PACKAGE_SHADERS, TEXTURE_NAMES
from shaderproof.unity.serialization.project_layout import find_project
from shaderproof.unity.shaders.shader_files import SHADER_SOURCE_SUFFIXES
from shaderproof.util.paths import format_path

_BUILTIN_NAMES: dict[int | str, str] = MATERIAL_NAMES | TEXTURE_NAMES | BUILTIN_SHADERS | PACKAGE_SHADERS
_BUILTIN_GUID = re.compile("0{16}[ef]0{15}")
# The index reads the `.meta` files of one suffix at a time, so the most frequent targets are first.
_SUFFIXES = (
    *SHADER_SOURCE_SUFFIXES,
    *(".mat", ".prefab"),
    *IMAGE_SUFFIXES,
    *SERIALIZED_TEXTURE_SUFFIXES,
    *MODEL_SUFFIXES,
    *(".asset", ".mesh", ".lighting", ".cs"),
)
_CONTAINER_SUFFIXES = (*MODEL_SUFFIXES, ".asset")  # of a file with several objects of one type


class AssetId(NamedTuple):
    guid: str
    file_id: int


class AssetNames:
    """The names of the assets that `file` can refer to. `deleted_paths` has the path of each deleted asset by GUID."""

    def __init__(self, root: Path, file: Path, deleted_paths: Mapping[str, str]) -> None:
        self._root, self._file, self._deleted_paths = root, file, deleted_paths

    def find_path(self, guid: str) -> Path | None:
        with suppress(ShaderproofError):
            if project := find_project(self._file):
                paths = (path for suffix in _SUFFIXES for path in list_assets_by_guid(project, guid, [suffix]))
                return next(paths, None)
        return None

    def format_content(self, content: str | AssetId) -> str:
        """Returns the path or built-in name of the asset `content`. A string is returned unchanged."""
        if isinstance(content, str):
            return content
        guid, file_id = content
        if not guid:
            return f"object {file_id}" if file_id else "None"
        is_built_in = _BUILTIN_GUID.fullmatch(guid)
        if name := _BUILTIN_NAMES.get(file_id if is_built_in else guid):
            return BUILTIN + name
        if is_built_in:
            return f"built-in object {file_id}"
        if path := self.find_path(guid):
            return format_path(path, self._root) + f"#{file_id}" * (path.suffix.lower() in _CONTAINER_SUFFIXES)
        return self._deleted_paths.get(guid, f"missing asset {guid}")
