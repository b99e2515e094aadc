"""Finds the files that an asset uses, from its text alone.

Nothing is compiled or imported, so the result includes every preprocessor branch, exists for an asset that is invalid
or unsupported, and does not depend on the release of shaderproof.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from shaderproof.diagnostics import MAX_ASSET_BYTES, ShaderproofError, Source
from shaderproof.frontend.hlsl.preprocessor.includes import IncludeRequest, IncludeResolver, IncludeSearch
from shaderproof.sandbox import is_external_path
from shaderproof.unity.dependencies import record_file_dependency, watch_path
from shaderproof.unity.importers.scenes.assets import MODEL_SUFFIXES
from shaderproof.unity.importers.textures.decoding import IMAGE_SUFFIXES
from shaderproof.unity.importers.textures.serialized import SERIALIZED_TEXTURE_SUFFIXES
from shaderproof.unity.serialization.asset_database import list_assets_by_guid
from shaderproof.unity.serialization.project_layout import UnityProject, find_asset_root, open_project
from shaderproof.unity.shaders.shader_files import (
    CUSTOM_FUNCTION_SUFFIXES,
    GRAPH_SUFFIX,
    SHADER_SOURCE_SUFFIXES,
    SUB_GRAPH_SUFFIX,
    VFX_SUFFIXES,
)
from shaderproof.util.file_names import fold_file_name
from shaderproof.util.paths import make_path_absolute

_REFERRING_SUFFIXES = (GRAPH_SUFFIX, SUB_GRAPH_SUFFIX, *VFX_SUFFIXES, ".mat", ".prefab", ".unity")
# A `.asset` file is usually a script's data.
_TEXTURE_SUFFIXES = (*IMAGE_SUFFIXES, *(suffix for suffix in SERIALIZED_TEXTURE_SUFFIXES if suffix != ".asset"))
_DATA_SUFFIXES = frozenset((*VFX_SUFFIXES, *_TEXTURE_SUFFIXES, *MODEL_SUFFIXES, ".mat", ".mesh", ".prefab"))
_REFERENCED_SUFFIXES = _DATA_SUFFIXES.union(SHADER_SOURCE_SUFFIXES)
# A macro that is a string may be the operand of an `#include`. Comments and other strings are matched, so that a
# directive inside one is skipped.
_INCLUDE = re.compile(
    r'#[ \t]*(?:include(?:_with_pragmas)?|define[ \t]+\w+)[ \t]*["<]([^">\n]+)[">]|//[^\n]*|/\*[\s\S]*?\*/|"[^"\n]*"'
)
_GUID = re.compile(r"guid\W{1,16}([0-9a-fA-F]{32})")  # quoted and escaped in a graph
_CUSTOM_FUNCTION_GUID = re.compile(r"m_FunctionSource\W{1,16}([0-9a-fA-F]{32})")


class _Identifiers(NamedTuple):
    include_paths: Sequence[str] = ()
    guids: Sequence[str] = ()
    function_guids: Sequence[str] = ()  # of the include files of Custom Function nodes


def is_shader_source(file: Path) -> bool:
    """Returns whether `file`, an asset or a file that one uses, is code or a graph. An include can have any suffix."""
    return (suffix := file.suffix.lower()) not in _DATA_SUFFIXES and suffix not in (".unity", ".asset")


def _read_identifiers(file: Path) -> _Identifiers:
    """Returns the include paths or the GUIDs in `file`. An unreadable file has none."""
    has_guids = file.suffix.lower() in _REFERRING_SUFFIXES
    if not (has_guids or is_shader_source(file)):
        return _Identifiers()
    record_file_dependency(file)
    try:
        text = Source.read_file(file, max_bytes=MAX_ASSET_BYTES).text
    except ShaderproofError:
        return _Identifiers()
    if has_guids:
        return _Identifiers((), _find_guids(_GUID, text), _find_guids(_CUSTOM_FUNCTION_GUID, text))
    return _Identifiers([name.replace("\\", "/") for name in dict.fromkeys(_INCLUDE.findall(text)) if name])


def _find_guids(pattern: re.Pattern[str], text: str) -> list[str]:
    return [guid.lower() for guid in dict.fromkeys(pattern.findall(text))]


class ReferenceGraph:
    """The references between files, by `#include` and by GUID. Each file is read once, when it is first reached.

    A path to one of `known_files` has that file's letter case, also where the file system accepts any.
    """

    def __init__(self, include_directories: Iterable[str], known_files: Collection[Path] = ()) -> None:
        self._known_files = known_files
        self.includers: dict[Path, Path] = {}  # for each path that was tried for an `#include`, even if it is missing
        self._include_directories = tuple(map(Path, include_directories))
        self._projects: dict[Path, UnityProject] = {}  # by the directory of a file, and by root
        self._identifiers: dict[Path, _Identifiers] = {}
        self._includes: dict[tuple[Path, str], Path | None] = {}  # by the directory from which each is resolved
        self._assets: dict[tuple[Path, str], list[Path]] = {}  # by project root and GUID

    def find_dependencies(
        self, asset: Path, host_project: Path | None = None, boundary: frozenset[Path] = frozenset()
    ) -> list[Path]:
        """Returns `asset` and the files that it uses, directly or not, without entering the files in `boundary`.

        `host_project` is the Unity project that uses the asset's package.
        """
        project, files = self._open_project(host_project or asset.parent), {asset: None}
        pending = [asset]
        while pending:
            for file in self._list_references(pending.pop(), asset, project):
                if file not in files and file not in boundary:
                    files[file] = None
                    pending.append(file)
        return list(files)

    def get_resolved_includes(self, file: Path) -> dict[str, Path]:
        """Returns the user's file for each include path in `file` that `find_dependencies` has resolved from there."""
        names = self._scan_file(file).include_paths
        return {name: path for name in names if (path := self._includes.get((file.parent, name)))}

    def find_guid_users(self, files: Iterable[Path]) -> dict[str, Path]:
        """Returns one of `files` for each GUID that they contain, whether or not an asset has it."""
        identifiers = {file: self._scan_file(file) for file in files}
        return {guid: file for file, item in identifiers.items() for guid in (*item.guids, *item.function_guids)}

    def _open_project(self, directory: Path) -> UnityProject:
        if directory not in self._projects:
            root = find_asset_root(directory) or directory
            if root not in self._projects:
                self._projects[root] = UnityProject(root, (root,))
                with suppress(ShaderproofError):  # the build reports an invalid manifest
                    self._projects[root] = open_project(root)
            self._projects[directory] = self._projects[root]
        return self._projects[directory]

    def _list_references(self, file: Path, asset: Path, project: UnityProject) -> Iterator[Path]:
        include_paths, guids, function_guids = self._scan_file(file)
        for name in include_paths:
            # Unity also searches the directory of the shader that is being compiled.
            if path := self._resolve_include(name, file, project) or self._resolve_include(name, asset, project):
                yield path
        for guid in (*guids, *function_guids):
            if (project.root, guid) not in self._assets:
                suffixes = CUSTOM_FUNCTION_SUFFIXES if guid in function_guids else _REFERENCED_SUFFIXES
                self._assets[project.root, guid] = list_assets_by_guid(project, guid, suffixes)
            yield from self._assets[project.root, guid]

    def _scan_file(self, file: Path) -> _Identifiers:
        if file not in self._identifiers:
            self._identifiers[file] = _read_identifiers(file)
        return self._identifiers[file]

    def _resolve_include(self, name: str, includer: Path, project: UnityProject) -> Path | None:
        """Returns the user's file that `name` denotes in `includer`. Unity's package cache is not the user's."""

        def record_access(path: Path) -> None:
            watch_path(path)
            self.includers.setdefault(path, includer)

        key = includer.parent, name
        if key not in self._includes:
            self._includes[key] = None
            search = IncludeSearch(self._include_directories, None, project.packages, record_access)
            with suppress(ShaderproofError):
                source = IncludeResolver(search, ()).resolve_include(IncludeRequest(name, str(includer), False))
                if source and "PackageCache" not in (path := make_path_absolute(source.name)).parts:
                    self._includes[key] = None if is_external_path(path, None) else self._correct_letter_case(path)
        return self._includes[key]

    def _correct_letter_case(self, path: Path) -> Path:
        return path if path in self._known_files else self._files_by_folded_path.get(fold_file_name(path), path)

    @cached_property
    def _files_by_folded_path(self) -> dict[str, Path]:
        return {fold_file_name(file): file for file in self._known_files}
