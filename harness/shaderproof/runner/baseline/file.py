"""Reads and writes the baseline: a TOML file with one table for each file that it records.

Tables are sorted by path, and each value has its own line, so that Git merges independent changes.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from shaderproof.config.overrides import Layer, attribute_errors_to
from shaderproof.config.settings import Project
from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source, Span
from shaderproof.unity.dependencies import watch_path
from shaderproof.util.atomic_files import check_inside_directory, remove_temporary_files, write_file_atomically
from shaderproof.util.disk_cache import CacheEntry
from shaderproof.util.validation import InvalidValueError, convert_value, parse_toml

BASELINE_NAME = "shaderproof-baseline.toml"
FORMAT_VERSION = 1

_HEADER = f"""\
# The build findings that `shaderproof check` accepts, and digests of what no golden guards. Commit this file.
# `shaderproof init` and `shaderproof update` rewrite it.
version = {FORMAT_VERSION}
"""


class BaselineEntry(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The record of one file."""

    guid: str = ""  # identifies the file after a move
    unguarded: str = ""  # the reason why `digest` guards the whole file
    digest: str = ""
    search: str = ""  # the state of the shader when `init` last searched for cases
    findings: tuple[str, ...] = ()  # the keys of the accepted build findings
    code: dict[str, str] = {}  # the digests of the parts of a shader source that no golden guards

    @property
    def is_empty(self) -> bool:
        return self == BaselineEntry(guid=self.guid)


type Baseline = dict[str, BaselineEntry]
"""The entries by path, which is relative to the project root."""


def get_baseline_path(project: Project) -> Path:
    return project.cases / BASELINE_NAME


def read_baseline(project: Project) -> Baseline | None:
    """Returns the baseline of `project`, or None if it has none."""
    watch_path(path := get_baseline_path(project))
    if not os.path.lexists(path):
        return None
    source = Source.read_file(path)
    # Parsing the TOML of a large project takes as long as checking a case.
    entry = CacheEntry(f"baseline {source.text}")
    data = entry.get_or_create_contents(lambda: msgspec.msgpack.encode(parse_baseline(source)))
    return msgspec.msgpack.decode(data, type=dict[str, BaselineEntry])


def parse_baseline(source: Source) -> Baseline:
    """Parses the baseline in `source`. Raises ShaderproofError with the location of invalid content."""
    if marker := source.find_conflict_marker():
        message = "this merge conflict is not resolved; keep either side, and run `shaderproof check`"
        raise ShaderproofError(Diagnostic(message, marker))
    table = parse_toml(source)
    with attribute_errors_to([Layer(table, Path(source.name).parent, source)]):
        version = table.get("version")
        if type(version) is int and version > FORMAT_VERSION:
            raise InvalidValueError(f"this baseline has version {version}; upgrade shaderproof", ("version",))
        if version != FORMAT_VERSION:
            message = f"a baseline must start with 'version = {FORMAT_VERSION}'"
            raise ShaderproofError(Diagnostic(message, Span(source, 0, 0)))
        return convert_value({name: table[name] for name in table if name != "version"}, dict[str, BaselineEntry])


def write_baseline(project: Project, baseline: Mapping[str, BaselineEntry]) -> None:
    path = get_baseline_path(project)
    check_inside_directory(path, project.cases, "cases")
    remove_temporary_files(project.cases, recursive=False)
    write_file_atomically(path, format_baseline(baseline).encode(errors="replace"))


def format_baseline(baseline: Mapping[str, BaselineEntry]) -> str:
    lines = (line for name in sorted(baseline) for line in _generate_entry_lines(name, baseline[name]))
    return _HEADER + "".join(f"{line}\n" for line in lines)


def _generate_entry_lines(name: str, entry: BaselineEntry) -> Iterator[str]:
    yield f"\n[{_quote_string(name)}]"
    for key, value in msgspec.to_builtins(entry).items():
        if isinstance(value, str):
            yield f"{key} = {_quote_string(value)}"
        elif isinstance(value, dict):
            yield from (f"{key}.{_quote_string(part)} = {_quote_string(value[part])}" for part in sorted(value))
        else:
            yield from (f"{key} = [", *(f"  {_quote_string(item)}," for item in sorted(value)), "]")


def _quote_string(text: str) -> str:
    """Returns `text` as a TOML basic string, which is a JSON string with the delete character escaped."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
