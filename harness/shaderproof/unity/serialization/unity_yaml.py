"""Parses Unity's text serialization: one YAML document per object, or a single one in a `.meta` file.

The format is not standard YAML. Old files repeat keys, a GUID may parse as a number, and the `%TAG` directive applies
to every document. So a file is split at its document headers, and each object is a tree of parser events whose scalars
remain strings.
"""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, field

from shaderproof.diagnostics import MAX_ASSET_BYTES, Diagnostic, ShaderproofError, Source, Span
from shaderproof.sandbox import has_file
from shaderproof.unity.dependencies import record_file_dependency, watch_path
from shaderproof.unity.importers.files import check_asset

MAX_DEPTH = 64
MAX_VALUES = 2_000_000  # per object, including keys
FORCE_TEXT_HINT = (
    "set Project Settings > Editor > Asset Serialization to Force Text in Unity, and commit the files that it rewrites"
)

_HEADER = re.compile(r"^--- !u!\d+ &(-?\d{1,20})\b.*$", re.MULTILINE)
_HEXADECIMAL_FLOAT = re.compile(r"0[xX]([0-9a-fA-F]{8})(?:\(.*\))?")  # its bits, then an optional comment
_BOOLEAN_VALUES = {"true": 1.0, "false": 0.0}


class BinaryAssetError(ShaderproofError):
    """An error for an asset in Unity's binary serialization format."""


class Reference(NamedTuple):
    """A reference to an object in the asset with `guid`, or in the same file if `guid` is empty.

    A `file_id` of 0 is a null reference.
    """

    file_id: int
    guid: str
    span: Span

    @property
    def is_built_in(self) -> bool:
        return self.guid in (f"{'0' * 16}{digit}{'0' * 15}" for digit in "ef")


class YamlNode(Struct, eq=False):
    """A YAML scalar, mapping or sequence.

    Indexing with a missing key returns a falsy node, whose conversion methods return their default values.
    """

    span: Span
    text: str = ""
    children: list[YamlNode] = field(default_factory=list)
    key: str = ""  # this node's key in the parent mapping
    is_present: bool = True

    def __bool__(self) -> bool:
        return self.is_present

    def __getitem__(self, key: str) -> YamlNode:
        return next(
            (child for child in self.children if child.key == key), YamlNode(self.span, key=key, is_present=False)
        )

    def __iter__(self) -> Iterator[YamlNode]:
        return iter(self.children)

    def create_error(self, message: str) -> ShaderproofError:
        return ShaderproofError(Diagnostic(message, self.span))

    def get_required_child(self, key: str) -> YamlNode:
        if not (child := self[key]):
            raise self.create_error(f"'{key}' is missing here; the file may be truncated")
        return child

    def to_float(self, default: float = 0.0) -> float:
        try:
            return float(_BOOLEAN_VALUES.get(self.text, self.text)) if self else default
        except ValueError:
            if match := _HEXADECIMAL_FLOAT.fullmatch(self.text):
                return float(struct.unpack(">f", bytes.fromhex(match[1]))[0])
            raise self.create_error(f"expected a number, not '{self.text[:40]}'") from None

    def to_finite_float(self, default: float = 0.0) -> float:
        if not math.isfinite(value := self.to_float(default)):
            raise self.create_error(f"expected a finite number, not '{self.text[:40]}'")
        return value

    def to_int(self, default: int = 0) -> int:
        return int(self.to_finite_float(default))

    def to_tokens(self) -> tuple[str, ...]:
        """Returns the whitespace-separated tokens of a scalar, or of the elements of a sequence."""
        return tuple(token for node in (self, *self) for token in node.text.split())

    def to_file_id(self) -> int:
        """Returns this scalar as a 64-bit integer, which `to_int` would round."""
        if not re.fullmatch(r"-?[0-9]{1,20}", self.text):
            raise self.create_error(f"'{self.text[:40]}' is not a file ID")
        return int(self.text)

    def to_reference(self) -> Reference:
        file_id = self.get_required_child("fileID").to_file_id() if self else 0
        return Reference(file_id, self["guid"].text.lower(), self.span)


def read_text(path: Path) -> Source:
    """Returns the text of the serialized file at `path`. Raises an error for a binary file or a merge conflict."""
    check_asset(path)
    source = Source.read_file(path) if path.suffix == ".meta" else Source.read_file(path, max_bytes=MAX_ASSET_BYTES)
    if "\0" in source.text[:4]:  # a binary file starts with a big-endian size
        raise BinaryAssetError(f"{path} is in Unity's binary format; {FORCE_TEXT_HINT}")
    if conflict := source.find_conflict_marker():
        raise ShaderproofError(Diagnostic("this merge conflict is not resolved", conflict))
    return source


def read_objects(path: Path, *classes: str) -> dict[int, YamlNode]:
    """Returns the objects of `classes` in the file at `path`, by file ID. Each node's key is its class name."""
    return parse_objects(read_text(path), *classes)


def parse_objects(source: Source, *classes: str) -> dict[int, YamlNode]:
    headers = list(_HEADER.finditer(source.text))
    ends = [*(header.start() for header in headers[1:]), len(source.text)]
    class_pattern = re.compile(rf"^(?:{'|'.join(classes)}):", re.MULTILINE)
    return {
        int(header[1]): next(iter(parse_yaml(Span(source, start.start(), end))), YamlNode(source.full_span))
        for header, end in zip(headers, ends, strict=False)
        if (start := class_pattern.search(source.text, header.end(), end))
    }


def get_meta_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.meta")


def read_meta(asset: Path) -> YamlNode | None:
    """Returns the parsed `.meta` file of `asset`, or None if it has none.

    Unity creates a `.meta` file for every asset under `Assets` or `Packages`, so in those directories the file is a
    dependency even while missing.
    """
    meta = get_meta_path(asset)
    (record_file_dependency if "Assets" in asset.parts or "Packages" in asset.parts else watch_path)(meta)
    return parse_yaml(read_text(meta).full_span) if has_file(meta) else None


def parse_yaml(document: Span) -> YamlNode:
    import yaml

    source, offset = document.source, document.start
    open_nodes = [YamlNode(document)]
    mappings: list[YamlNode] = []
    node_count = 0
    try:
        for event in yaml.parse(source.text[offset : document.end], yaml.CBaseLoader):
            if isinstance(event, yaml.CollectionEndEvent):
                open_nodes.pop()
            elif isinstance(event, yaml.NodeEvent):
                assert event.start_mark and event.end_mark
                node = YamlNode(Span(source, offset + event.start_mark.index, offset + event.end_mark.index))
                if len(open_nodes) > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
                    raise node.create_error("Unity's YAML has no aliases and is not nested this deeply")
                if (node_count := node_count + 1) > MAX_VALUES:
                    raise node.create_error(f"an object may have at most {MAX_VALUES:,} keys and values")
                open_nodes[-1].children.append(node)
                if isinstance(event, yaml.ScalarEvent):
                    node.text = event.value
                else:
                    open_nodes.append(node)
                if isinstance(event, yaml.MappingStartEvent):
                    mappings.append(node)
    except yaml.MarkedYAMLError as error:
        start = offset + (error.problem_mark.index if error.problem_mark else 0)
        raise ShaderproofError(Diagnostic(f"invalid YAML: {error.problem}", Span(source, start, start + 1))) from None
    except yaml.YAMLError:
        control = yaml.reader.Reader.NON_PRINTABLE.search(source.text, offset)
        span = Span(source, *control.span()) if control else document
        raise ShaderproofError(Diagnostic("this file is not text: it contains control characters", span)) from None
    for mapping in mappings:  # until here, its children alternate between keys and values
        keys, mapping.children = mapping.children[::2], mapping.children[1::2]
        for key, value in zip(keys, mapping.children, strict=True):
            value.key, value.span = key.text, value.span if value.text else key.span
    return next(iter(open_nodes[0]), open_nodes[0])
