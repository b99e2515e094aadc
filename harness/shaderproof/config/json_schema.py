"""Generates the JSON Schemas of case files and settings, for editors, from the types that validate them.

msgspec's own generator describes the keys after all layers are merged. An editor validates one layer, in which no key
is required and a list may be changed by index, and it validates a matrix before expansion. Editors also support draft 7
best. A key's description is the string below its field.
"""

from __future__ import annotations

import ast
import json
from collections.abc import Callable, Iterator
from functools import cache
from inspect import getsource
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect

from shaderproof.config.case_schema import CaseConfig
from shaderproof.config.matrix import KEYWORD_STRATEGIES
from shaderproof.config.settings import Settings
from shaderproof.util.validation import flatten_union

type Schema = dict[str, Any]

KINDS = {"case": CaseConfig, "settings": Settings}

_INDEX, _ANY_NAME = "[0-9]+", "[^.]+"  # patterns that match one component of a dotted key
_SCALARS: dict[type, str] = {
    inspect.BoolType: "boolean",
    inspect.IntType: "integer",
    inspect.FloatType: "number",
    inspect.StrType: "string",
}
_CONSTRAINTS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "pattern": "pattern"}
_CONSTRAINTS |= {"min_length": "minItems", "max_length": "maxItems"}


class _Field(NamedTuple):
    name: str  # of its definition
    type: inspect.Type
    description: str = ""
    default: Any = None


type _Children = dict[tuple[str, ...], _Field]
_CASE = _Field("case", inspect.type_info(CaseConfig))


def format_schema(kind: str) -> str:
    """Returns the schema `kind` as JSON with one definition on each line, so that diffs are readable."""

    def format_lines(table: Schema) -> str:
        return ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in table.items())

    writer = _SchemaWriter()
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": f"shaderproof {kind} file"}
    head |= writer.create_type_schema(kind, inspect.type_info(KINDS[kind]))
    definitions = format_lines(dict(sorted(writer.definitions.items())))
    return f'{{\n{format_lines(head)},\n"definitions": {{\n{definitions}\n}}\n}}\n'


class _SchemaWriter:
    def __init__(self) -> None:
        self.definitions: dict[str, Schema] = {}

    def define_value(self, key: _Field) -> Schema:
        if key.name in self.definitions:
            return _create_reference(key.name)
        if key.name == "Settings.defaults":
            key = key._replace(type=_CASE.type)
        shapes = (
            [self._create_matrix_schema()]
            if key.name == "CaseConfig.matrix"
            else [self.create_type_schema(key.name, option) for option in flatten_union(key.type)]
        )
        # TOML has no null, and a table's defaults are listed with its own keys.
        default = msgspec.to_builtins(key.default)
        annotations = {"default": default} if default is not None and "{" not in json.dumps(default) else {}
        return self._add_definition(
            key.name, key.description, annotations | ({"anyOf": shapes} if shapes[1:] else shapes[0])
        )

    def create_type_schema(self, name: str, info: inspect.Type) -> Schema:
        if isinstance(info, inspect.Metadata):
            return self.create_type_schema(name, info.type)
        if isinstance(info, inspect.LiteralType):
            return {"enum": list(info.values)}
        limits = {
            keyword: bound
            for attribute, keyword in _CONSTRAINTS.items()
            if (bound := getattr(info, attribute, None)) is not None
        }
        if type(info) in _SCALARS:
            return {"type": _SCALARS[type(info)], **limits}
        children = _get_children(name, info)
        table = _create_table_schema(children, self.define_value)
        if isinstance(info, inspect.StructType | inspect.DictType):
            return {"type": "object", **table}
        if isinstance(info, inspect.TupleType):
            limits = dict.fromkeys(("minItems", "maxItems"), len(info.item_types))
        if not children:  # its items may have any type
            return {"type": "array", **limits}
        items = [self.define_value(item) for item in children.values()]
        return {"type": ["array", "object"], "items": items if items[1:] else items[0], **limits, **table}

    def _define_axis(self, key: _Field) -> Schema:
        """Defines the schema of the matrix axis `key`.

        An axis is a list of values or, for an unquoted dotted key, a table of its children's axes.
        """
        shape: Schema = {"type": "array", "minItems": 1, "items": self.define_value(key)}
        if children := _get_union_children(key):
            shape |= {"type": ["array", "object"], **_create_table_schema(children, self._define_axis)}
            shape.setdefault("patternProperties", {})[r"[.\[]"] = True  # the rest of a key may be in quotes
        return self._add_definition(f"{key.name}.axis", key.description, shape)

    def _create_matrix_schema(self) -> Schema:
        fields_by_path = {path: key for path, key in _walk_paths(_CASE) if path[0] != "matrix"}
        row = {"type": "object", **_create_table_schema(fields_by_path, self.define_value)}
        description = "An axis with named rows, each of which sets any keys."
        rows = self._add_definition(
            "rows", description, {"type": "object", "minProperties": 1, "additionalProperties": row}
        )
        table = _create_table_schema(fields_by_path, self._define_axis)
        for name, axis in table["properties"].items():
            if "." not in name:
                strategies = [{"enum": list(KEYWORD_STRATEGIES)}] if name == "keywords" else []
                table["properties"][name] = {"anyOf": [axis, *strategies, rows]}
        return {"type": "object", **table, "additionalProperties": rows}

    def _add_definition(self, name: str, description: str, schema: Schema) -> Schema:
        self.definitions[name] = ({"description": description} if description else {}) | schema
        return _create_reference(name)


def _create_reference(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _create_table_schema(children: _Children, create_schema: Callable[[_Field], Schema]) -> Schema:
    table: Schema = {"additionalProperties": False}
    for path, key in children.items():
        if path == (_ANY_NAME,):
            table["additionalProperties"] = create_schema(key)
        elif _INDEX in path or _ANY_NAME in path:
            pattern = r"\.".join(path).replace(rf"\.{_INDEX}", rf"(\.{_INDEX}|\[{_INDEX}\])")
            table.setdefault("patternProperties", {})[f"^{pattern}$"] = create_schema(key)
        else:
            table.setdefault("properties", {})[".".join(path)] = create_schema(key)
    return table


def _get_children(name: str, info: inspect.Type) -> _Children:
    """Returns the fields or elements that a dotted key can select within a value of the type `info`."""
    match info:
        case inspect.Metadata():
            return _get_children(name, info.type)
        case inspect.StructType():
            return {(field.name,): _convert_field(info.cls, field) for field in info.fields}
        case inspect.DictType():
            return {(_ANY_NAME,): _Field(f"{name}.value", info.value_type)}
        case inspect.CollectionType():
            return {(_INDEX,): _Field(f"{name}.item", info.item_type)}
        case inspect.TupleType(item_types=(first, *others)) if all(other == first for other in others):
            return {(_INDEX,): _Field(f"{name}.item", first)}
        case inspect.TupleType():
            return {(str(index),): _Field(f"{name}.{index}", item) for index, item in enumerate(info.item_types)}
    return {}


def _get_union_children(key: _Field) -> _Children:
    return {
        path: child for option in flatten_union(key.type) for path, child in _get_children(key.name, option).items()
    }


def _walk_paths(key: _Field) -> Iterator[tuple[tuple[str, ...], _Field]]:
    for path, child in _get_union_children(key).items():
        yield path, child
        yield from ((path + rest, inner) for rest, inner in _walk_paths(child))


def _convert_field(struct: type, field: inspect.Field) -> _Field:
    owner = next(base for base in struct.__mro__ if field.name in _read_descriptions(base))
    default = None if field.default is msgspec.NODEFAULT else field.default
    for option in flatten_union(field.type):  # a key that is None while unset declares the value that then applies
        if isinstance(option, inspect.Metadata) and option.extra:
            default = option.extra["default"]
    return _Field(f"{owner.__name__}.{field.name}", field.type, _read_descriptions(owner)[field.name], default)


@cache
def _read_descriptions(struct: type) -> dict[str, str]:
    """Returns the docstring of each field that `struct` itself declares."""
    [definition] = ast.parse(getsource(struct)).body
    assert isinstance(definition, ast.ClassDef)
    return {
        ast.unparse(field.target): str(ast.literal_eval(text.value)) if isinstance(text, ast.Expr) else ""
        for field, text in pairwise([*definition.body, ast.Pass()])
        if isinstance(field, ast.AnnAssign)
    }
