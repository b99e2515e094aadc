"""Converts TOML or Python values to typed structs, with errors that name the key, the line and the closest match.

msgspec validates the value. A value is traversed only after msgspec rejects it, to find the innermost invalid item.
"""

from __future__ import annotations

import json
import os
import re
import stat
import tomllib
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import repeat
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, TypeAliasType, Union, get_args, get_origin

import msgspec
from msgspec import inspect

from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source, Span, format_suggestion
from shaderproof.overlay import redirect_path
from shaderproof.sandbox import check_read_access

type KeyPath = tuple[str | int, ...]
type Table = dict[str, Any]

MAX_TOML_BYTES = 1 << 20
MAX_DEPTH = 32

_VALIDATION_ERRORS = (
    msgspec.ValidationError,
    ShaderproofError,
)  # a struct's own validation may raise InvalidValueError
_MAX_LISTED_KEYS = 16
_STATEMENT = re.compile(r"""^[ \t]*(\[.*\][ \t]*(#.*)?$|[\w"'-][^\n{\[]*=)""", re.MULTILINE)
_SYNTAX_HINTS = {
    r"\x00": "save the file as UTF-8, not as UTF-16",
    "[“”‘’]": "TOML requires straight quotes, not curly ones",  # noqa: RUF001
    r"[\xa0\u200b\u3000\uff01-\uff5e]": "the line contains a no-break, invisible or full-width character",
    r"^```": "remove this line, which is Markdown",
    r'"[^"]*\\': "write paths with forward slashes, as a backslash starts an escape",
    r"=\s*(True|False)\b": "TOML writes true and false in lower case",
    r"=\s*\(": "TOML writes lists in square brackets",
    r"[=\[,]\s*-?\.\d|\d\.(\s|,|\]|$)|\df\b": "TOML writes numbers as 0.5 and 1.0",
    r"=\s*(?!true|false)[A-Za-z_#]": "put strings in quotes",
    r"^\s*(//|--|;)": "a TOML comment starts with #",
}


class InvalidValueError(ShaderproofError):
    """A value that failed validation. `key` is its path from the top-level table."""

    def __init__(self, message: str, key: KeyPath = ()) -> None:
        super().__init__(message)
        self.key = key


def read_toml(path: Path) -> tuple[Source, Table]:
    """Returns the source text and the parsed table of the TOML file at `path`."""
    with suppress(OSError):  # `Source.read_file` reports the error
        check_read_access(path)
        status = redirect_path(path).stat()
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_TOML_BYTES:  # a symlink may point to a device
            raise ShaderproofError(f"{path} must be a regular file of at most {MAX_TOML_BYTES >> 20} MiB")
    source = Source.read_file(path)
    return source, parse_toml(source)


def parse_toml(source: Source) -> Table:
    try:
        return normalize_value(_parse_toml_text(source.text))  # type: ignore[no-any-return]
    except tomllib.TOMLDecodeError as error:
        raise ShaderproofError(_diagnose_syntax_error(source, str(error))) from None
    except (RecursionError, InvalidValueError):
        raise ShaderproofError(f"{source.name} nests its values more than {MAX_DEPTH} deep") from None
    except ValueError:  # Python's limit on digits
        raise ShaderproofError(f"{source.name} contains a number that is too long") from None


_parse_toml_text = lru_cache(maxsize=16)(tomllib.loads)  # each API call reads the settings; the result is copied


def _diagnose_syntax_error(source: Source, message: str) -> Diagnostic:
    reason, _, location = message.rpartition(" (at ")
    start = len(source.text.rstrip())
    if line_and_column := re.findall(r"\d+", location):
        line, column = map(int, line_and_column)
        start = sum(len(text) + 1 for text in source.text.split("\n")[: line - 1]) + column - 1
    span = Span(source, start, start + 1)
    if reason.startswith(("Cannot overwrite", "Cannot declare")):
        return Diagnostic("invalid TOML: this key or table is defined twice", span)
    hint = next((f"; {hint}" for pattern, hint in _SYNTAX_HINTS.items() if re.search(pattern, span.line_text)), "")
    return Diagnostic(f"invalid TOML: {reason[0].lower()}{reason[1:]}{hint}", span)


def normalize_value(value: Any, depth: int = 0) -> Any:
    """Returns `value` with the types that TOML produces: lists for tuples and arrays, and strings for paths."""
    if depth > MAX_DEPTH:
        raise InvalidValueError(f"values are nested more than {MAX_DEPTH} deep")
    if value is None or type(value) in (str, float, int):  # the checks below are slower
        return value
    if isinstance(value, list | tuple | set | frozenset | range):
        return [normalize_value(item, depth + 1) for item in value]
    if isinstance(value, dict | Mapping):
        return {str(key): normalize_value(item, depth + 1) for key, item in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value


def get_matched_depth(value: Any, key: KeyPath) -> int:
    """Returns the length of the longest prefix of `key` that exists in `value`."""
    for depth, part in enumerate(key):
        if isinstance(value, dict) and str(part) in value:
            value = value[str(part)]
        elif isinstance(value, list) and isinstance(part, int) and part < len(value):
            value = value[part]
        else:
            return depth
    return len(key)


def locate_key(source: Source, key: KeyPath) -> Span:
    """Returns the span at which the valid TOML in `source` defines `key`, or the longest prefix of it.

    tomllib records no positions, so this bisects for the shortest sequence of statements that defines the key.
    """
    text = source.text
    offsets = [match.start() for match in _STATEMENT.finditer(text)] + [len(text)]

    def get_depth_before_statement(index: int) -> int:
        for offset in offsets[index:]:
            try:
                return get_matched_depth(tomllib.loads(text[:offset]), key)
            except tomllib.TOMLDecodeError:  # the offset is inside a string or an array
                continue
        return 0

    if not (depth := get_depth_before_statement(len(offsets) - 1)):
        return Span(source, 0, 0)
    index = bisect_left(range(len(offsets)), depth, key=get_depth_before_statement)
    start, stop = offsets[max(index - 1, 0)], offsets[min(index, len(offsets) - 1)]
    span = Span(source, start, start)
    for part in key[:depth]:
        name = re.compile(rf"""(?<![\w-]){re.escape(str(part))}(?=["']?\s*[=.\]])""")
        if isinstance(part, str) and (match := name.search(text, span.end, stop)):
            span = Span(source, *match.span())
    return span


def format_key_path(key: KeyPath) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key).removeprefix(".")


def convert_value[T](value: Any, type_: type[T]) -> T:
    """Converts `value` to `type_`. Raises InvalidValueError for the innermost invalid item."""
    try:
        return msgspec.convert(value, type_)
    except _VALIDATION_ERRORS as error:
        raise _create_value_error(value, type_, (), error, type_) from None


def _create_value_error(value: Any, annotation: Any, key: KeyPath, reason: Exception, root: type) -> InvalidValueError:
    member = _find_container_type(value, annotation)
    is_struct = isinstance(member, type) and issubclass(member, msgspec.Struct)
    if is_struct:
        for name in value:
            if name not in member.__struct_fields__:
                return InvalidValueError(_describe_unknown_key((*key, name), member, root), (*key, name))
    for part, item, item_annotation in _iterate_items(value, member):
        try:
            msgspec.convert(item, item_annotation)
        except _VALIDATION_ERRORS as error:
            return _create_value_error(item, item_annotation, (*key, part), error, root)
    name = f"'{format_key_path(key)}'"
    if is_struct:
        missing = [field.name for field in msgspec.structs.fields(member) if field.required and field.name not in value]
        message = f"{name} requires the key '{missing[0]}'" if missing else f"{name}: {reason}" if key else str(reason)
        return InvalidValueError(message, key + getattr(reason, "key", ()))
    info = inspect.type_info(annotation)
    options = (option.type if isinstance(option, inspect.Metadata) else option for option in flatten_union(info))
    choices = [choice for option in options if isinstance(option, inspect.LiteralType) for choice in option.values]
    hint = format_suggestion(value, map(str, choices)) if isinstance(value, str) else ""
    if isinstance(value, dict) and len(key) == 1 and _describe_type(info).startswith("a list"):
        hint = f"; write [[{key[0]}]], with two brackets"
    return InvalidValueError(f"{name} must be {_describe_type(info)}, not {_format_value(value)}{hint}", key)


def _describe_unknown_key(key: KeyPath, struct: type[msgspec.Struct], root: Any) -> str:
    name, known = str(key[-1]), struct.__struct_fields__
    if name.startswith("_") and "properties" in known:
        hint = f"; did you mean 'properties.{name}'?"
    else:
        hint = format_misplaced_key_hint(name, root) or format_suggestion(name, known)
    if not hint and len(known) <= _MAX_LISTED_KEYS:
        hint = f"; the keys here are {', '.join(sorted(known))}"
    return f"unknown key '{format_key_path(key)}'{hint}"


def format_misplaced_key_hint(name: str | int, root: Any) -> str:
    """Returns a message suffix if `name` is a field of `root`, because TOML assigns a key to the preceding table."""
    is_top = hasattr(root, "__struct_fields__") and name in root.__struct_fields__
    return f"; '{name}' is a top-level key, so it must come before the first [table]" if is_top else ""


def _find_container_type(value: Any, annotation: Any) -> Any:
    """Returns the table or list type in `annotation` that matches the shape of `value`, or None."""
    if isinstance(annotation, TypeAliasType):
        return _find_container_type(value, annotation.__value__)
    origin = get_origin(annotation)
    if origin is Annotated:
        return _find_container_type(value, get_args(annotation)[0])
    if origin in (Union, UnionType):
        return next(filter(None, (_find_container_type(value, member) for member in get_args(annotation))), None)
    is_table = origin is dict or hasattr(annotation, "__struct_fields__")
    is_match = is_table if isinstance(value, dict) else isinstance(value, list) and origin in (list, tuple)
    return annotation if is_match else None


def _iterate_items(value: Any, member: Any) -> Iterator[tuple[str | int, Any, Any]]:
    if member is None:
        return
    arguments = get_args(member)
    if isinstance(value, list):
        is_fixed = get_origin(member) is tuple and arguments[-1] is not ...
        yield from zip(range(len(value)), value, arguments if is_fixed else repeat(arguments[0]), strict=False)
    else:
        types = {} if arguments else {field.name: field.type for field in msgspec.structs.fields(member)}
        yield from ((name, item, arguments[1] if arguments else types[name]) for name, item in value.items())


def flatten_union(info: inspect.Type) -> list[inspect.Type]:
    if isinstance(info, inspect.UnionType):
        return [option for member in info.types for option in flatten_union(member)]
    if isinstance(info, inspect.Metadata) and isinstance(info.type, inspect.UnionType):
        return [inspect.Metadata(option, info.extra_json_schema, info.extra) for option in flatten_union(info.type)]
    return [] if isinstance(info, inspect.NoneType) else [info]


def _describe_type(info: inspect.Type) -> str:
    match info:
        case inspect.Metadata():
            return str((info.extra_json_schema or {}).get("description") or _describe_type(info.type))
        case inspect.UnionType():
            return _join_alternatives(list(dict.fromkeys(map(_describe_type, flatten_union(info)))))
        case inspect.LiteralType():
            return _join_alternatives([_format_value(value) for value in info.values])
        case inspect.IntType() | inspect.FloatType():
            bounds = {"from": info.ge, "above": info.gt, "up to" if info.ge is None else "to": info.le}
            limits = [f" {preposition} {bound:g}" for preposition, bound in bounds.items() if bound is not None]
            return ("an integer" if isinstance(info, inspect.IntType) else "a number") + "".join(limits)
        case inspect.StrType():
            return f"a string that matches {info.pattern}" if info.pattern else "a string"
        case inspect.BoolType():
            return "true or false"
        case inspect.TupleType():
            return f"a list of {len(info.item_types)} values"
        case inspect.CollectionType(min_length=1, max_length=None):
            return "a list of one or more values"
        case inspect.CollectionType(max_length=None):
            return "a list"
        case inspect.CollectionType(min_length=min_length, max_length=max_length):
            count = (
                max_length
                if min_length == max_length
                else f"{min_length} {'or' if max_length - min_length == 1 else 'to'} {max_length}"
                if min_length and max_length
                else f"at most {max_length}"
            )
            return f"a list of {count} values"
    return "a table"


def _join_alternatives(choices: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


def _format_value(value: Any) -> str:
    if isinstance(value, dict):
        return "a table"
    text = str(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False, default=str)
    if len(text) <= 60:
        return text
    return f"a list of {len(value)}" if isinstance(value, list) else f"{text[:57]}..."
