"""Finds the files that may use a changed file, by searching the work tree for its GUID and its names.

The result may have extra files, because a name need not be unique. Only the work tree is searched: on a chain of
references from an asset to a changed file, every file before the first changed one is the same in both revisions.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from itertools import filterfalse
from pathlib import Path

from shaderproof.config.case import CASE_SUFFIX
from shaderproof.diagnostics import MAX_ASSET_BYTES, ShaderproofError, Source
from shaderproof.frontend.shaderlab import scan_shader_name
from shaderproof.overlay import Overlay, activate_overlay
from shaderproof.sandbox import check_regular_file, is_readable
from shaderproof.unity.importers.scenes.assets import MODEL_SUFFIXES
from shaderproof.unity.importers.textures.decoding import IMAGE_SUFFIXES
from shaderproof.unity.serialization.asset_database import read_guid
from shaderproof.unity.shaders.shader_files import GRAPH_SUFFIX, SHADER_SOURCE_SUFFIXES, scan_graph_name
from shaderproof.util.file_names import fold_file_name
from shaderproof.util.git_contents import LFS_POINTER_PREFIX

type _Index = dict[str, list[str]]  # the files that contain each case-folded identifier

_OBJECT_SUFFIXES = (".mat", ".prefab", ".unity")  # no shader source refers to these
# No image depends on these, which prefabs and scenes refer to.
_GAMEPLAY_SUFFIXES = (".cs", ".controller", ".physicmaterial", ".physicsmaterial2d", ".inputactions", ".mixer", ".ttf")
# A model names its buffers, material libraries, textures and materials. The last two are found without the suffix.
NAMING_MODEL_SUFFIXES = (".fbx", ".obj", ".mtl", ".gltf", ".glb", ".dae", ".3ds")
_MODEL_INPUT_SUFFIXES = (*IMAGE_SUFFIXES, ".mtl", ".bin")
_NAME_SCANNERS = {".shader": scan_shader_name, GRAPH_SUFFIX: scan_graph_name}
_GUID = re.compile(rb"guid: ['\"]?([0-9a-fA-F]{32})")
_PREFAB_GUID = re.compile(rb"Prefab: \{fileID: -?\d+,\s+guid: ([0-9a-fA-F]{32})")
_IS_GUID = re.compile("[0-9a-f]{32}").fullmatch
_GRAPH_GUID = re.compile(rb"(?:guid|m_FunctionSource)\W{1,16}([0-9a-fA-F]{32})")
_INCLUDE = re.compile(rb'#[ \t]*(?:include\w*|define[ \t]+\w+)[ \t]*\\*["<]([^">\n]+?)\\*[">]')
_SHADER_NAME = re.compile(rb'(?:fallback\s*"([^"\n]*)"|usepass\s*"([^"\n]*)/[^"/\n]*")', re.IGNORECASE)
_TOML_STRING = re.compile(rb""""([^"\n]*)"|'([^'\n]*)'""")
_SUFFIX_DOT = re.compile(rb"\.(?=[A-Za-z]{3})")
_MAX_FILE_NAME_BYTES = 255
_UNNAMED_MATERIAL = b"no name"
_EMBEDDED_MATERIALS = re.compile(rb"materialLocation: 1")


class ReferenceIndex:
    """An index of the references in `paths`, which reads each kind of file when a change first requires it."""

    def __init__(self, paths: Iterable[str], link_paths: Iterable[Path], overlay: Overlay) -> None:
        self._links_by_target = defaultdict[Path, list[str]](list)
        for link in link_paths:
            self._links_by_target[link.resolve()].append(str(link))
        self._overlay, self._is_readable = overlay, cache(is_readable)
        self._paths_by_suffix = defaultdict[str, list[str]](list)
        for path in paths:
            self._paths_by_suffix[path[path.rfind(".") :].lower()].append(path)
        self._identifiers: dict[Path, set[str]] = {}
        self._file_names: dict[str, bytes] = {}  # by the path of a model
        self.unsearched_paths = set[Path]()  # the materials, prefabs and scenes that were read, and are LFS pointers

    def find_users(self, files: Collection[Path], *, excluded: Collection[Path] = ()) -> dict[Path, Path]:
        """Returns `files` and their direct and indirect users, each with one of `files` that it uses.

        The files in `excluded` are known to include none of `files`, so only a shader name leads to one.
        """
        origins = {file: file for file in sorted(files)}
        level = list(origins)
        while level:
            references = [(user, file) for file in level for user in self._list_direct_users(file)]
            references += self._list_model_references(level)
            level = []
            for name, file in references:
                is_excluded = (user := Path(name)) in excluded and file.suffix.lower() not in _NAME_SCANNERS
                if user not in origins and not is_excluded:
                    origins[user] = origins[file]
                    level.append(user)
        return origins

    def find_name_users(self, files: Collection[Path]) -> dict[Path, Path]:
        """Returns each case, shader source and model that mentions the name of one of `files`, with that file."""
        references = list(self._list_model_references(files))
        for file in files:
            for name in filterfalse(_IS_GUID, self._get_identifiers(file)):
                users = (*self._case_index.get(name, ()), *self._source_index.get(name, ()))
                references += ((user, file) for user in users)
        return {Path(user): file for user, file in references}

    def find_package_users(self, packages: Collection[str]) -> list[Path]:
        """Returns the shader sources that mention one of `packages`, in an `#include` or a requirement."""
        names = [package.encode() for package in packages]
        paths = self._list_paths(*SHADER_SOURCE_SUFFIXES) if names else []
        return [Path(path) for path in paths if any(map(self._read_file(path).lower().__contains__, names))]

    def _list_direct_users(self, file: Path) -> Iterator[str]:
        indexes, name = [self._case_index], file.name.lower()
        if name.endswith(".prefab"):
            indexes.append(self._instance_index)
        elif not name.endswith((".unity", CASE_SUFFIX, *_GAMEPLAY_SUFFIXES)):
            indexes.append(self._object_index)
        if not name.endswith((*_OBJECT_SUFFIXES, CASE_SUFFIX)):
            indexes.append(self._source_index)
        if name.endswith((".asset", *IMAGE_SUFFIXES)):  # only scripts use the other references of a `.asset` file
            indexes.append(self._settings_index)
        yield from self._links_by_target.get(file, ())
        for identifier in self._get_identifiers(file):
            for index in indexes:
                yield from index.get(identifier, ())

    def _get_identifiers(self, file: Path) -> set[str]:
        """Returns the file name of `file`, and its GUID and shader name in both revisions."""
        if file not in self._identifiers:
            identifiers = [file.name]
            for overlay in (None, self._overlay):
                with activate_overlay(overlay), suppress(ShaderproofError):
                    identifiers.append(read_guid(file) if is_readable(file.parent) else "")
                    if scan_name := _NAME_SCANNERS.get(file.suffix.lower()):
                        identifiers.append(scan_name(Source.read_file(file)) or "")
            self._identifiers[file] = set(map(fold_file_name, filter(None, identifiers)))
        return self._identifiers[file]

    def _read_file(self, path: str) -> bytes:
        """Returns the contents of the file at `path`, or no bytes if it is unreadable or outside the sandbox."""
        with suppress(OSError):
            if self._is_readable(path if os.path.islink(path) else path.rpartition(os.sep)[0]):
                check_regular_file(path, MAX_ASSET_BYTES)
                with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path would double the time)
                    return file.readall()
        return b""

    def _scan_object_file(self, path: str, pattern: re.Pattern[bytes]) -> list[bytes]:
        if (data := self._read_file(path)).startswith(LFS_POINTER_PREFIX):
            self.unsearched_paths.add(Path(path))
        return pattern.findall(data)

    def _list_paths(self, *suffixes: str) -> list[str]:
        return [path for suffix in suffixes for path in self._paths_by_suffix[suffix]]

    @cached_property
    def _object_index(self) -> _Index:
        """The GUIDs in materials, prefabs and scenes, and in the import settings of models and shaders."""
        references = {path: self._scan_object_file(path, _GUID) for path in self._list_paths(*_OBJECT_SUFFIXES)}
        for path in self._list_paths(*MODEL_SUFFIXES, ".shader"):
            references[path] = _GUID.findall(self._read_file(f"{path}.meta"))
        return _invert_references(references)

    @cached_property
    def _instance_index(self) -> _Index:
        """The GUIDs of the prefabs that have an instance. Only scripts use any other reference to a prefab."""
        paths = self._list_paths(".prefab", ".unity")
        return _invert_references({path: self._scan_object_file(path, _PREFAB_GUID) for path in paths})

    @cached_property
    def _settings_index(self) -> _Index:
        """The GUIDs in the project settings, pipeline assets, volume profiles and other `.asset` files."""
        return _invert_references({path: _GUID.findall(self._read_file(path)) for path in self._list_paths(".asset")})

    @cached_property
    def _source_index(self) -> _Index:
        """The include files, shader names and GUIDs in shader sources. An include file can have any suffix."""
        references: dict[str, list[bytes]] = {}
        pending = self._list_paths(*SHADER_SOURCE_SUFFIXES)
        while pending:
            included_names = set[str]()
            for path in pending:
                data = self._read_file(path)
                names = list(map(_get_file_name, _INCLUDE.findall(data)))
                included_names.update(os.fsdecode(name).lower() for name in names)
                if path.lower().endswith(".shader"):
                    references[path] = names + [b"".join(groups) for groups in _SHADER_NAME.findall(data)]
                else:
                    references[path] = names + _GRAPH_GUID.findall(data)
            suffixes = {name[name.rfind(".") :] for name in included_names}.difference(SHADER_SOURCE_SUFFIXES)
            candidates = (path for path in self._list_paths(*suffixes) if path not in references)
            pending = [path for path in candidates if Path(path).name.lower() in included_names]
        return _invert_references(references)

    @cached_property
    def _case_index(self) -> _Index:
        """The file names in case files and in settings."""
        strings = {path: _TOML_STRING.findall(self._read_file(path)) for path in self._list_paths(".toml")}
        return _invert_references(
            {path: [_get_file_name(b"".join(groups)) for groups in matches] for path, matches in strings.items()}
        )

    def _list_model_references(self, files: Collection[Path]) -> Iterator[tuple[str, Path]]:
        """Yields each model that contains the name of one of `files`, with that file."""
        inputs = {_encode_stem(file) + b".": file for file in files if file.suffix.lower() in _MODEL_INPUT_SUFFIXES}
        materials = {_encode_stem(file): file for file in files if file.suffix.lower() == ".mat"}
        for path in self._list_paths(*NAMING_MODEL_SUFFIXES) if inputs or materials else ():
            yield from ((path, file) for name, file in inputs.items() if name in self._read_file_names(path))
            meta = self._read_file(f"{path}.meta") if materials else b""
            if meta and not _EMBEDDED_MATERIALS.search(meta):
                data = self._read_file(path).lower()
                prefix = _encode_stem(Path(path)) + b"-"  # of a material that is named after its model
                for name, file in materials.items():
                    if name.removeprefix(prefix) in data or name.endswith(_UNNAMED_MATERIAL):
                        yield path, file

    def _read_file_names(self, path: str) -> bytes:
        """Returns the lowercase parts of the model at `path` that may be the stem of a file name, with their dots."""
        if path not in self._file_names:
            parts = _SUFFIX_DOT.split(self._read_file(path))
            self._file_names[path] = b".".join(part[-_MAX_FILE_NAME_BYTES:] for part in parts).lower()
        return self._file_names[path]


def _encode_stem(path: Path) -> bytes:
    return os.fsencode(path.stem).lower()


def _get_file_name(path: bytes) -> bytes:
    return path.replace(b"\\", b"/").rpartition(b"/")[2]


def _invert_references(references: Mapping[str, Iterable[bytes]]) -> _Index:
    paths_by_identifier = defaultdict[bytes, list[str]](list)
    for path, identifiers in references.items():
        for identifier in set(identifiers):
            paths_by_identifier[identifier].append(path)
    index: _Index = defaultdict(list)
    for identifier, paths in paths_by_identifier.items():
        index[fold_file_name(identifier.decode(errors="replace"))] += paths
    return index
