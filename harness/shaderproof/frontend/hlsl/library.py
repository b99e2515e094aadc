"""Determines which names of the bundled library a program may use in one version of the host.

The bundled library declares the union of every version's names. A TOML index lists what each file has in each version:

    ["Lighting.hlsl"]
    versions = "2020.1.."                     # the versions that have the file
    "2020.1..2022.3" = "<Core.hlsl> Light Light.color GetLight/2 _Intensity? #MAX_LIGHTS"

An entry is an included file, a type, a field, a function with its parameter count, a variable or a macro. With `?`, the
file may or may not have it. The index restricts only user code, and only the names that it lists.
"""

from __future__ import annotations

from collections.abc import Iterable, Set
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from shaderproof.diagnostics import Source

type Version = tuple[int, ...]

_VERSIONS_KEY = "versions"
_REPLACEMENTS_KEY = "replacements"


class _VersionRange(NamedTuple):
    """An inclusive range of versions. An empty tuple is unbounded."""

    first: Version
    last: Version

    def has_version(self, version: Version) -> bool:
        return self.first <= version and (not self.last or version <= self.last)


class _IndexRow(NamedTuple):
    file: str
    versions: _VersionRange
    entries: list[str]


class _Index(NamedTuple):
    rows: list[_IndexRow]
    files: dict[str, _VersionRange]
    replacements: dict[str, str]
    entries: frozenset[str]  # without the suffix `?`


@cache
def _read_index(path: Path) -> _Index:
    tables = msgspec.toml.decode(path.read_bytes(), type=dict[str, dict[str, str]])
    replacements = tables.pop(_REPLACEMENTS_KEY, {})
    files = {file: _parse_range(table.pop(_VERSIONS_KEY)) for file, table in tables.items()}
    rows = [
        _IndexRow(file, _parse_range(versions), entries.split())
        for file, table in tables.items()
        for versions, entries in table.items()
    ]
    return _Index(rows, files, replacements, frozenset(entry.rstrip("?") for row in rows for entry in row.entries))


@cache
def _parse_range(text: str) -> _VersionRange:
    first, last = (tuple(map(int, bound.split("."))) if bound else () for bound in text.split(".."))
    return _VersionRange(first, last)


def _format_version(version: Version) -> str:
    return ".".join(map(str, version))


class LibraryRelease(Struct, frozen=True, dict=True, cache_hash=True):
    """The bundled library in `directory`, restricted to what `index_path` lists for `version` of the product `host`.

    The files whose paths start with `private_prefix` are parts of the indexed files that include them.
    """

    directory: Path
    index_path: Path
    private_prefix: str
    host: str
    version: Version

    @cached_property
    def _index(self) -> _Index:
        return _read_index(self.index_path)

    @cached_property
    def _entries_by_file(self) -> dict[str, list[str]]:
        entries: dict[str, list[str]] = {}
        for row in self._index.rows:
            if row.versions.has_version(self.version):
                entries.setdefault(row.file, []).extend(row.entries)
        return entries

    @cached_property
    def absent_macros(self) -> frozenset[str]:
        """The macros of the bundled library that no file defines in this version."""
        present = {entry.rstrip("?") for entries in self._entries_by_file.values() for entry in entries}
        return frozenset(entry[1:] for entry in self._index.entries - present if entry.startswith("#"))

    @lru_cache(maxsize=1024)  # noqa: B019 (releases are never freed)
    def _get_file_name(self, source: Source) -> str:
        """Returns the path of the bundled `source` as the index spells it."""
        return source.name.removeprefix(str(self.directory))[1:].replace("\\", "/")

    def _is_indexed(self, source: Source) -> bool:
        return source.bundled and self._get_file_name(source) in self._index.files

    def _is_private(self, source: Source) -> bool:
        return source.bundled and self._get_file_name(source).startswith(self.private_prefix)

    def describe_absent_file(self, source: Source) -> str | None:
        """Returns why this version does not have the bundled file `source`, or None if it does."""
        versions = self._index.files.get(self._get_file_name(source))
        return self._describe_versions([versions]) if versions and not versions.has_version(self.version) else None

    def create_scope(self, inclusions: Iterable[tuple[Source, Source]]) -> LibraryScope:
        """Returns the names that a program has. `inclusions` pairs each including file with the included file."""
        sources: set[Source] = set()
        possible_roots, certain_roots = set(), set()
        for includer, source in inclusions:
            is_indexed = self._is_indexed(source)
            if is_indexed or (includer in sources and self._is_private(source)):
                sources.add(source)
            if is_indexed and not self._is_indexed(includer):
                possible_roots.add(file := self._get_file_name(source))
                if not includer.bundled or includer.name.startswith("<"):
                    certain_roots.add(file)
        possible = self._collect_entries(frozenset(possible_roots), with_uncertain=True)
        certain = self._collect_entries(frozenset(certain_roots), with_uncertain=False)
        return LibraryScope(self, sources, self._index.entries, possible, certain)

    @lru_cache(maxsize=64)  # noqa: B019 (releases are never freed)
    def _collect_entries(self, roots: frozenset[str], *, with_uncertain: bool) -> set[str]:
        """Returns the entries of the files `roots` and of the files that those include, directly or indirectly."""
        collected, pending = {f"<{file}>" for file in roots}, list(roots)
        while pending:
            for entry in self._entries_by_file.get(pending.pop(), ()):
                name = entry.rstrip("?") if with_uncertain else entry
                if name not in collected:
                    collected.add(name)
                    if name.endswith(">"):
                        pending.append(name[1:-1])
        return collected

    def describe_absent_entries(self, entries: Set[str], name: str) -> str:
        """Returns why a program in this version has none of `entries`, which are the spellings of `name`."""
        rows = [row for row in self._index.rows if any(entry.rstrip("?") in entries for entry in row.entries)]
        if files := [row.file for row in rows if row.versions.has_version(self.version)]:
            return f'requires #include "{files[0]}" in {self.host} {_format_version(self.version)}'
        description = self._describe_versions([row.versions for row in rows])
        if any(row.versions.first < self.version for row in rows) and name in self._index.replacements:
            return f"{description}; use '{self._index.replacements[name]}'"
        return description

    def _describe_versions(self, ranges: list[_VersionRange]) -> str:
        absence = f"does not exist in {self.host} {_format_version(self.version)}"
        if earlier := [versions.last for versions in ranges if versions.first < self.version]:
            return f"{absence}: no version after {_format_version(max(earlier))} has it"
        return f"{absence}: no version before {_format_version(min(versions.first for versions in ranges))} has it"


class LibraryScope(NamedTuple):
    """The index entries that one program has, given its version and the files that it includes."""

    release: LibraryRelease
    sources: Set[Source]  # the indexed files that the program includes, and their private files
    listed: Set[str]
    possible: Set[str]
    certain: Set[str]

    def is_listed(self, entries: Iterable[str]) -> bool:
        return not self.listed.isdisjoint(entries)

    def is_absent(self, entries: Set[str]) -> bool:
        """Returns whether the program has none of `entries`, the alternative spellings of one declaration."""
        return self.possible.isdisjoint(entries) and self.is_listed(entries)
