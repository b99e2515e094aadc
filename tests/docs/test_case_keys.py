"""docs/cases.md describes every key of the JSON Schemas, with the same default."""

import json
import re
import tomllib
from collections import defaultdict

import pytest

from manual import DOCS

SCHEMA = json.loads((DOCS / "settings.schema.json").read_text("utf-8"))  # has every case key too, under `defaults`
ROW_PATTERN = re.compile(r"^\| `(\w+)` \|(.*?)\|(.*)\|$", re.MULTILINE)


def collect_key_groups():
    """Return a `{key: definition}` mapping for each group of keys that one struct declares."""
    definitions = SCHEMA["definitions"]
    tables = [option for schema in (SCHEMA, *definitions.values()) for option in schema.get("anyOf", [schema])]
    groups = {}
    for table in tables:
        keys_by_struct = defaultdict(dict)
        for key, value in table.get("properties", {}).items():
            if match := re.fullmatch(rf"#/definitions/((\w+)\.{re.escape(key)})", value.get("$ref", "")):
                keys_by_struct[match[2]][key] = definitions[match[1]]
        groups |= {"-".join(keys): keys for keys in keys_by_struct.values()}
    return groups


def parse_sections():
    """Return a `{key: (default, description)}` mapping for each section of the page."""
    sections = (DOCS / "cases.md").read_text("utf-8").split("\n## ")
    return [
        {key: (default.strip(), description.strip()) for key, default, description in ROW_PATTERN.findall(section)}
        for section in sections
    ]


KEY_GROUPS = collect_key_groups()


def test_reference_page_and_schema_list_the_same_case_keys():
    schema_keys = sorted(key for keys in KEY_GROUPS.values() for key in keys)
    assert "shader" in schema_keys
    assert sorted(key for section in parse_sections() for key in section) == schema_keys


@pytest.mark.parametrize("group_name", KEY_GROUPS)
def test_each_key_has_a_description_and_a_matching_default(group_name):
    definitions = KEY_GROUPS[group_name]
    rows = min((section for section in parse_sections() if definitions.keys() <= section.keys()), key=len)
    for key, definition in definitions.items():
        default, description = rows[key]
        assert description and definition.get("description"), key
        if "default" in definition and (literal := re.fullmatch(r"`([^`]+)`", default)):
            assert tomllib.loads(f"value = {literal[1]}")["value"] == definition["default"], key
