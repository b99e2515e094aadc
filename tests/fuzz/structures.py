"""Mutators that keep a graph or a scene well formed, and change its objects, references and fields.

A mutated byte usually ends in a syntax error. These mutants reach the code that interprets the objects.
"""

import copy
import json
import re
from functools import cache

from fuzz.targets import PACKAGE, extract_string_literals

_JSON_VALUES = (
    0,
    -1,
    1,
    2,
    3,
    99,
    1e39,
    2**70,
    0.5,
    True,
    None,
    "",
    "a\nb",
    '"*/\\',
    "{}",
    [],
    [0],
    [{}],
    {},
    {"x": 1},
)
_YAML_VALUES = (
    *("0", "-1", "1", "2", "3", "7", "1e30", "1e-30", "NaN", "4294967296", "", "text", "[]", "[1, 2]", "{}"),
    *("{fileID: 0}", "{x: 0, y: 0, z: 0, w: 0}", "{x: -1, y: 1e30, z: 1e-30, w: 1}", "{r: -1, g: 1e30, b: 0, a: 0}"),
)
_PATH_SUFFIXES = ("", ".x", ".r", ".m_Bits", ".Array.size", ".Array.data[0]", ".Array.data[7].renderer", ".Array")
_DOCUMENT_START = re.compile(r"^(?=--- )", re.MULTILINE)
_FIELD = re.compile(r"^( +)\w[\w ]*:.*\n(?:\1[ -].*\n)*", re.MULTILINE)


@cache
def list_names(directory, pattern):
    """Return the string literals in the modules under `directory` that match `pattern`: the names that they read."""
    directories = {path.parent for path in (PACKAGE / directory).rglob("*.py")}
    literals = {text for item in directories for text in extract_string_literals(item)}
    return sorted(filter(re.compile(pattern).fullmatch, literals))


def mutate_structure(text, rng, guids):
    """Return the graph or Unity YAML `text` with one to three mutations. `guids` are those of the project's assets."""
    for _ in range(rng.randint(1, 3)):
        text = (_mutate_graph if text.startswith("{") else _mutate_documents)(text, rng, guids)
    return text


def _mutate_graph(text, rng, guids):
    objects, decoder = [], json.JSONDecoder(strict=False)
    while text := text.lstrip():
        value, end = decoder.raw_decode(text)
        objects.append(value)
        text = text[end:]
    # The root has the edges, and the lists of nodes and properties.
    _mutate_json(objects[0] if rng.random() < 0.3 else rng.choice(objects), objects, rng, guids)
    return "\n\n".join(json.dumps(value, indent=1) for value in objects)


def _list_members(value):
    """Return each container in the JSON `value`, with each of its keys or indices."""
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [member for key in keys for member in ((value, key), *_list_members(value[key]))]


def _mutate_json(target, objects, rng, guids):
    directory = "unity/shaders/codegen/shader_graph"
    if not (members := _list_members(target)):
        return
    container, key = rng.choice(members)
    others = [(name, other[name]) for other, name in _list_members(rng.choice(objects)) + members]
    if key == "JSONnodeData" and isinstance(container[key], str) and container[key].startswith("{"):
        _mutate_json(embedded := json.loads(container[key]), objects, rng, guids)
        container[key] = json.dumps(embedded)
        return
    match rng.randrange(8):
        case 0:
            del container[key]
        case 1 if isinstance(container, list):
            container.append(copy.deepcopy(container[key]))
        case 1 | 2:  # the same field of another object, which redirects a reference or an edge
            container[key] = copy.deepcopy(rng.choice([value for name, value in others if name == key]))
        case 3:
            container[key] = copy.deepcopy(rng.choice(_JSON_VALUES))
        case 4 if isinstance(container[key], str):
            container[key] = re.sub("[0-9a-f]{32}", rng.choice(guids), container[key])
        case 4 | 5 if isinstance(suffix := target.get("m_Type"), str):
            kind = "MaterialSlot" if suffix.endswith("Slot") else "ShaderProperty" if "Property" in suffix else "Node"
            name = rng.choice(list_names(directory, r"[A-Z][a-z]\w+")).removesuffix(kind)
            target["m_Type"] = f"UnityEditor.ShaderGraph.{name}{kind}"
        case _:
            target[rng.choice(list_names(directory, r"m_\w+"))] = copy.deepcopy(rng.choice(_JSON_VALUES))


def _replace_match(text, pattern, replacement, rng):
    """Return `text` with `replacement` for the first group of a random match of `pattern`."""
    if not (matches := list(re.finditer(pattern, text, re.MULTILINE))):
        return text
    start, end = rng.choice(matches).span(1)
    return text[:start] + replacement + text[end:]


def _mutate_documents(text, rng, guids):
    header, *documents = _DOCUMENT_START.split(text)
    if not documents:
        return text
    index, file_id = rng.randrange(len(documents)), rng.choice(re.findall(r"^--- !u!\d+ &(\d+)", text, re.MULTILINE))
    document, value = documents[index], rng.choice((*_YAML_VALUES, f"{{fileID: {file_id}}}"))
    field_name = rng.choice(list_names("unity/importers", r"m_\w+") + re.findall(r"^  (\w+):", text, re.MULTILINE))
    match rng.randrange(10):
        case 0:
            document = rng.choice(("", document + re.sub(r"&\d+", f"&{rng.randrange(10**6)}", document, count=1)))
        case 1 | 2:
            return _replace_match(text, r"fileID: (-?\d+)", file_id, rng)
        case 3:
            return _replace_match(text, r"guid: (\w{32})", rng.choice(guids), rng)
        case 4:
            class_name = rng.choice(list_names("unity/importers/scenes", r"[A-Z][a-z]\w+"))
            document = _replace_match(document, r"^(\w+):$", class_name, rng)
        case 5 if "propertyPath" in text:
            return _replace_match(text, r"propertyPath: (.*)", field_name + rng.choice(_PATH_SUFFIXES), rng)
        case 5 | 6 if fields := [match[0] for match in _FIELD.finditer(document)]:
            field = rng.choice(fields)
            document = document.replace(field, rng.choice(("", f"{field.partition(':')[0]}: {value}\n")), 1)
        case 7:
            document = _replace_match(document, r": ([^{\n]+)$", value, rng)
        case _:
            document = document.replace(":\n", f":\n  {field_name}: {value}\n", 1)
    documents[index] = document
    return header + "".join(documents)
