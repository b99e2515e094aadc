"""Indexes the objects of a scene or prefab file, and parses each of their fields on demand.

A scene can have 100,000 objects, of whose fields few affect an image. Unity indents the top-level fields of an object
by two spaces, so a field is found by a text search. Scalars and flow mappings are parsed here, and other values by
`parse_yaml`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source, Span
from shaderproof.unity.serialization.unity_yaml import YamlNode, parse_yaml, read_text

_HEADER = re.compile(r"^--- (?:!u!\d+ &(-?\d{1,20})( stripped)? *\n(\w+):)?", re.MULTILINE)
_COMPLETE_LINE = re.compile(r": [^{]*$|\} *$|^ *$", re.MULTILINE)
_FIELD_ENDS = {indent: re.compile(rf"\n {{{indent}}}[^ \n-]") for indent in (2, 4)}
_FILE_ID = re.compile(r"\{fileID: (-?[1-9]\d{0,19})\b")
_PLAIN_SCALAR = re.compile(r" +(-?\w[\w .()+-]*)\n?")
_FLOW_MAPPING = re.compile(r" +(\{(?:\w+: [\w.+-]+,\s+)*\w+: [\w.+-]+\})\n?")
_FLOW_SEQUENCE = re.compile(r"(?:\n  - \{fileID: -?\d+(?:,\s+guid: \w+,\s+type: \d)?\})+\n?")
_FLOW_ENTRY = re.compile(r"(\w+):\s+([\w.+-]+)")
_SEQUENCE_ITEM = re.compile(r"\{[^}]*\}")


class Document:
    """One serialized object, whose text is `span`. `fields` are the fields of an object that has no text."""

    __slots__ = ("_fields", "class_name", "is_stripped", "span")

    def __init__(
        self, class_name: str, span: Span, *, is_stripped: bool = False, fields: dict[str, YamlNode] | None = None
    ) -> None:
        self.class_name = class_name
        self.span = span
        self.is_stripped = is_stripped  # a placeholder for an object of a prefab instance
        self._fields = fields or {}

    def __getitem__(self, name: str) -> YamlNode:
        """Returns the top-level field `name`, which is falsy if it is absent."""
        if (node := self._fields.get(name)) is not None:
            return node
        span = find_field(self.span, name)
        return YamlNode(self.span, key=name, is_present=False) if span is None else _parse_field(span, name)

    def has_field(self, name: str) -> bool:
        return name in self._fields or find_field(self.span, name) is not None

    def list_file_ids(self, name: str) -> list[int]:
        """Returns the nonzero file IDs of the references in the top-level field `name`, without parsing the field."""
        if (node := self._fields.get(name)) is not None:
            return list(filter(None, [node.to_reference().file_id]))
        return list_file_ids(find_field(self.span, name))


def find_field(parent: Span, name: str, indent: int = 2) -> Span | None:
    """Returns the text of the field `name` with `indent` in `parent`, from its indentation to the end of its value."""
    source, start, end = parent.source, parent.start, parent.end
    if (index := source.text.find(f"\n{' ' * indent}{name}:", start, end)) < 0:
        return None
    next_field = _FIELD_ENDS[indent].search(source.text, index + 1, end)
    return Span(source, index + 1, next_field.start() if next_field else end)


def list_file_ids(field: Span | None) -> list[int]:
    """Returns the nonzero file IDs of the references in the text `field`."""
    return list(map(int, _FILE_ID.findall(field.source.text, field.start, field.end))) if field else []


def read_documents(path: Path) -> Mapping[int, Document]:
    """Returns the objects in the scene or prefab at `path` by file ID, in file order."""
    return parse_documents(read_text(path))


def parse_documents(source: Source) -> Mapping[int, Document]:
    headers = list(_HEADER.finditer(source.text))
    if not headers:
        message = "this file contains no Unity object; it may be truncated"
        raise ShaderproofError(Diagnostic(message, Span(source, 0, 0)))
    documents = {}
    ends = [*(header.start() for header in headers[1:]), len(source.text)]
    for header, end in zip(headers, ends, strict=True):
        if header[1] is None:
            message = "expected an object header such as '--- !u!1 &100', then a class name; the file may be truncated"
            raise ShaderproofError(Diagnostic(message, Span(source, *header.span())))
        if (file_id := int(header[1])) in documents:
            message = f"two objects have the file ID {file_id}; a merge may have duplicated one"
            raise ShaderproofError(Diagnostic(message, Span(source, *header.span(1))))
        documents[file_id] = Document(header[3], Span(source, header.start(3), end), is_stripped=bool(header[2]))
    if not source.text.endswith("\n"):  # Unity writes a final line break, so the last object may be incomplete
        last_line = Span(source, source.text.rfind("\n") + 1, len(source.text))
        if not _COMPLETE_LINE.search(source.text, last_line.start):
            raise ShaderproofError(Diagnostic("the file ends inside a field; it may be truncated", last_line))
        parse_yaml(documents[file_id].span)
    return documents


def parse_flow_mapping(entries: str, span: Span, key: str = "") -> YamlNode:
    """Returns the mapping at `span` whose plain scalar `entries` are like `x: 0, y: 1`."""
    return YamlNode(span, "", [YamlNode(span, value, [], name) for name, value in _FLOW_ENTRY.findall(entries)], key)


def _parse_field(field: Span, name: str) -> YamlNode:
    source, start, end = field.source, field.start + len(name) + 3, field.end
    if match := _PLAIN_SCALAR.fullmatch(source.text, start, end):
        return YamlNode(Span(source, *match.span(1)), match[1].rstrip(), [], name)
    if match := _FLOW_MAPPING.fullmatch(source.text, start, end):
        return parse_flow_mapping(match[1], Span(source, *match.span(1)), name)
    key_span = Span(source, field.start + 2, start - 1)
    if source.text[start : min(end, start + 5)].rstrip("\n") == " []":
        return YamlNode(key_span, key=name)
    if _FLOW_SEQUENCE.fullmatch(source.text, start, end):
        items = _SEQUENCE_ITEM.finditer(source.text, start, end)
        return YamlNode(key_span, "", [parse_flow_mapping(item[0], Span(source, *item.span())) for item in items], name)
    return parse_yaml(field)[name]
