"""Resolves `#include` paths as Unity does on Windows: case-insensitively, with either path separator."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from shaderproof.diagnostics import ShaderproofError, Source, SourceKind, Span, format_suggestion
from shaderproof.frontend.hlsl.parser.token_stream import describe_invalid_character
from shaderproof.frontend.hlsl.tokens import Token, create_error, create_unsupported_error, diagnose_error
from shaderproof.lookups import read_signature
from shaderproof.overlay import Overlay, get_overlay, has_entry, list_directory, list_subdirectories, redirect_path
from shaderproof.sandbox import check_read_access, get_denial_reason, has_file, is_hidden_by_sandbox, is_readable

type _DirectoryLister = Callable[[Path], dict[str, str]]

_PACKAGE = Path(__file__).parents[3]
_PACKAGE_ROOT = re.compile(r"Packages/[^/]+/", re.IGNORECASE)
_QUOTED = re.compile(r'"([^"]+)"|<([^>]+)>')


class MissingPackageError(ShaderproofError):
    """An error for an include from a package that is not installed, or from a part of Unity's that is not bundled."""


class IncludeSearch(Struct, frozen=True):
    """The include search path.

    `dirs` are searched before the `bundled` library. `packages` maps package names to their directories.
    """

    dirs: tuple[Path, ...] = ()
    bundled: Path | None = None
    packages: tuple[tuple[str, Path], ...] = ()
    on_file_access: Callable[[Path], None] | None = None  # called for each user file that is read or probed
    unsupported_files: tuple[tuple[str, str], ...] = ()  # the name and feature of each file that `bundled` omits


class IncludeRequest(NamedTuple):
    """The path in an `#include` directive and the file that contains the directive.

    `includer` is None for generated code that belongs to no directory.
    """

    name: str
    includer: str | None
    from_library: bool

    @classmethod
    def from_operand(cls, operand: Token) -> IncludeRequest:
        if not (quoted := _QUOTED.match(operand.text)):
            is_invalid = not operand.text[:1].isascii()
            raise create_error(
                operand, describe_invalid_character(operand.text[0]) if is_invalid else 'expected "FILE" after #include'
            )
        name, includer = (quoted[1] or quoted[2]).replace("\\", "/"), operand.source
        return cls(name, None if includer.name.startswith("<") else includer.name, includer.kind is SourceKind.LIBRARY)


class IncludeResolver:
    """A resolver for the `#include` paths of one program, which caches the result of each request.

    User files are read again for every program.
    """

    def __init__(self, search: IncludeSearch, spans: Sequence[Span]) -> None:
        self._search = search
        user_files = [span.source.name for span in spans if not span.source.bundled]
        self._program_directories = [_get_directory(name) for name in user_files[:1]]
        self._resolved: dict[IncludeRequest, Source | None] = {}
        # Most requests probe the same paths, and the sandbox resolves the links of each.
        self._sources: dict[tuple[Path, str, bool], Source | None] = {}
        self._list_directory, self._list_ancestors = cache(_list_directory), cache(_list_ancestors)

    @property
    def requests(self) -> list[IncludeRequest]:
        """The requests so far, including those for missing files."""
        return list(self._resolved)

    def resolve_include(self, request: IncludeRequest) -> Source | None:
        if request not in self._resolved:
            self._resolved[request] = None
            # No later candidate may replace a denied file; `create_not_found_error` reports it.
            with suppress(PermissionError):
                sources = map(self._get_source, self._iterate_candidates(request))
                self._resolved[request] = next(filter(None, sources), None)
        return self._resolved[request]

    def _get_source(self, candidate: tuple[Path, str, bool]) -> Source | None:
        if candidate not in self._sources:
            self._sources[candidate] = self._read_source(*candidate)
        return self._sources[candidate]

    def _read_source(self, root: Path, name: str, bundled: bool) -> Source | None:
        if bundled:
            return _read_bundled_source(root, name) if self._is_in_library(root, name) else None
        path = _find_file(root, name, self._list_directory)
        if self._search.on_file_access:
            self._search.on_file_access(path or root / name)
            if not path:  # a file created with different letter case modifies only its directory
                self._search.on_file_access((root / name).parent)
        if path is None:
            if any(root is directory for _, directory in self._search.packages):
                check_read_access(root)  # a package outside the sandbox may have the file
            return None
        check_read_access(path)
        return _intern_source(str(path), Source.read_file(path).text, False)

    def _is_in_library(self, root: Path, name: str) -> bool:
        """Returns whether the path `name`, relative to `root`, is inside this package or the bundled library.

        Bundled files are cached across sandboxes, so no other file may be read as a bundled file.
        """
        if ".." not in name and not os.path.isabs(name):  # noqa: PTH117
            return True
        path = Path(os.path.normpath(root / name))
        return path.is_relative_to(_PACKAGE) or path.is_relative_to(self._search.bundled or _PACKAGE)

    def create_not_found_error(self, operand: Token) -> ShaderproofError:
        request = IncludeRequest.from_operand(operand)
        candidates = list(self._iterate_candidates(request))
        sibling_names = [
            name
            for root, relative, _ in candidates
            if (directory := _resolve_case_insensitive(root, relative.rpartition("/")[0], self._list_directory))
            for name in _list_directory(directory).values()
            if not name.endswith((".meta", ".shader"))
        ]
        hint = format_suggestion(request.name.rpartition("/")[2], sibling_names)
        paths = (
            _find_file(root, name, self._list_directory) or root / name
            for root, name, is_bundled in candidates
            if not is_bundled
        )
        if reason := next(filter(None, map(get_denial_reason, paths)), None):
            return create_error(operand, f"cannot read the include file '{request.name}': {reason}")
        for name, feature in self._search.unsupported_files:
            if name.lower() == request.name.lower():
                return create_unsupported_error(operand, f"{feature} ({name})")
        is_in_unity_package = request.name.startswith("Packages/com.unity.")
        if is_in_unity_package:
            hint += " (if it is Unity's, it is not bundled: embed its package, or put that under include_dirs)"
        error_type = (
            MissingPackageError if is_in_unity_package or self._is_package_missing(request) else ShaderproofError
        )
        return error_type(diagnose_error(operand, f"cannot find the include file '{request.name}'{hint}"))

    def _is_package_missing(self, request: IncludeRequest) -> bool:
        match = _PACKAGE_ROOT.match(request.name)
        return match is not None and not self.resolve_include(request._replace(name=f"{match[0]}package.json"))

    def _iterate_candidates(self, request: IncludeRequest) -> Iterator[tuple[Path, str, bool]]:
        """Yields each search location for `request`: a root directory, a relative path, and whether it is bundled."""
        name, search = request.name, self._search
        includer_directories = [_get_directory(request.includer)] if request.includer else []
        local_directories = (
            [] if request.from_library else list(dict.fromkeys(includer_directories + self._program_directories))
        )
        yield from ((directory, name, False) for directory in (*local_directories, *search.dirs))
        first, _, rest = name.partition("/")
        package, _, package_path = rest.partition("/") if first.lower() == "packages" else ("", "", "")
        ancestors = (
            self._list_ancestors(*(local_directories or self._program_directories))
            if package or first.lower() == "assets"
            else []
        )
        yield from (
            (directory, package_path, False)
            for package_name, directory in search.packages
            if package_name.lower() == package.lower()
        )
        yield from (
            (directory, name, False) for directory in ancestors if first.lower() in self._list_directory(directory)
        )
        if request.from_library:
            yield includer_directories[0], name, True
        if search.bundled:
            yield search.bundled, name, True
        # Last, so that a working copy with a package cache renders the same image as a fresh clone.
        for directory in ancestors if package else ():
            package_roots = (
                directory,
                *list_subdirectories(directory / "Packages"),
                *list_subdirectories(directory / "Library/PackageCache"),
            )
            yield from (
                (candidate, package_path, False)
                for candidate in package_roots
                if _read_package_name(candidate) == package.lower()
            )


@lru_cache(maxsize=1024)
def get_path(file: str) -> Path:
    return Path(file)


@lru_cache(maxsize=1024)
def _get_directory(file: str) -> Path:
    return Path(file).parent


def _list_ancestors(*directories: Path) -> list[Path]:
    ancestors = dict.fromkeys(
        candidate for directory in directories for candidate in (directory, *directory.absolute().parents)
    )
    return [directory for directory in ancestors if not is_hidden_by_sandbox(directory)]


def _read_package_name(directory: Path) -> str | None:
    manifest = _find_file(directory, "package.json", _list_directory)
    try:
        return str(json.loads(Source.read_file(manifest).text)["name"]).lower() if manifest else None
    except (ShaderproofError, ValueError, LookupError, TypeError, RecursionError):
        return None


@lru_cache(maxsize=2048)
def _read_bundled_source(root: Path, name: str) -> Source | None:
    path = _find_file(root, name, _list_directory)
    return _intern_source(str(path), Source.read_file(path).text, True) if path else None


@lru_cache(maxsize=512)
def _intern_source(name: str, text: str, bundled: bool) -> Source:
    """Returns the same `Source` object for equal `name` and `text`, because the caches are keyed on its identity."""
    return Source(name, text, bundled)


def _find_file(root: Path, name: str, list_entries: _DirectoryLister) -> Path | None:
    path = _resolve_case_insensitive(root, name, list_entries) or Path(os.path.normpath(root / name))
    return path if has_file(path) else None


def _resolve_case_insensitive(root: Path, relative: str, list_entries: _DirectoryLister) -> Path | None:
    if has_entry(exact := os.path.normpath(root / relative)):
        return Path(exact)
    path = root
    for part in relative.split("/"):
        if part == "..":
            path = Path(os.path.normpath(path / part))
        elif part not in ("", "."):
            if not (entry_name := list_entries(path).get(part.lower())):
                return None if is_readable(path) else path / part  # so that the denial is reported
            path /= entry_name
    return path


def _list_directory(directory: Path) -> dict[str, str]:
    """Returns the entry names in `directory`, keyed by their lowercase form."""
    try:
        if not is_readable(directory):
            return {}
        return _get_cached_listing(directory, read_signature(redirect_path(directory)), get_overlay())
    except (OSError, ValueError):
        return {}


@lru_cache(maxsize=256)
def _get_cached_listing(directory: Path, _signature: object, _overlay: Overlay | None) -> dict[str, str]:
    return {name.lower(): name for name in sorted(list_directory(directory))}
