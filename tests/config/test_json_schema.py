"""The JSON Schemas accept everything that the loader accepts, and reject the errors that are visible in one file."""

import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft7Validator

from manual import DOCS, ROOT, find_toml_examples
from shaderproof.config.case import load_case, read_case_layers
from shaderproof.config.case_schema import CaseConfig, validate_config
from shaderproof.config.json_schema import KINDS, format_schema
from shaderproof.config.matrix import expand_matrix
from shaderproof.config.overrides import Layer
from shaderproof.config.settings import find_project
from shaderproof.diagnostics import ShaderproofError

VALIDATORS = {kind: Draft7Validator(json.loads(format_schema(kind))) for kind in KINDS}
DEFAULTS = """
[defaults]
position = [0, 0, 0]
ambient = { sky = [1, 1, 1], equator = [1, 1, 1], ground = [1, 1, 1] }
lights = [{}]
probes = [{ uv = [0, 0], color = [0, 0, 0] }]
properties._MainTex = "builtin:checker"
"""


def list_schema_errors(text, kind="case"):
    return [error.message for error in VALIDATORS[kind].iter_errors(tomllib.loads(text))]


def load_all_variants(workspace, text):
    workspace.write_file("shaderproof.toml", DEFAULTS)
    layers = read_case_layers(
        find_project(), workspace.write_file("cases/a.case.toml", f'shader = "builtin:Standard"\n{text}')
    )
    for variant in expand_matrix(layers):
        load_case([*layers, *variant.layers])


@pytest.mark.parametrize("kind", KINDS)
def test_published_schema_is_valid_and_up_to_date(workspace, kind):
    Draft7Validator.check_schema(VALIDATORS[kind].schema)
    published = (DOCS / f"{kind}.schema.json").read_text("utf-8")
    assert workspace.run_command("schema", kind).stdout == published, (
        f"run: shaderproof schema {kind} > docs/{kind}.schema.json"
    )


def test_every_key_has_a_description_and_a_valid_default():
    validator = VALIDATORS["settings"]
    definitions = validator.schema["definitions"]
    for name, definition in definitions.items():
        assert definition.get("description") or name.count(".") > 1, name
        assert "default" not in definition or validator.evolve(schema=definition).is_valid(definition["default"])
    assert [definitions[name]["default"] for name in ("SceneConfig.size", "Settings.timeout")] == [[256, 256], 120]


def test_every_case_file_and_example_conforms_to_schema():
    texts = {file: file.read_text("utf-8") for file in (ROOT / "cases").rglob("*.case.toml")} | find_toml_examples(
        "case"
    )
    assert (
        len(texts) > 50
        and {name: list_schema_errors(text) for name, text in texts.items() if list_schema_errors(text)} == {}
    )
    assert not any(
        list_schema_errors(text, "settings") for text in (DEFAULTS, *find_toml_examples("settings").values())
    )


@pytest.mark.parametrize(
    "text",
    [
        "position.1 = 2",
        "lights.0.color = '#ff0000'",
        "ambient.sky = [0, 0, 1]",
        "probes.0.tolerance = 0.1",
        "properties._MainTex.wrap = ['clamp', 'repeat']",
        "properties = { _A = true, _B = 1, _C = [[1, 2], [3, 4]], _D = '#ffffff' }",
        "expect_failure = { reason = 'why', backend = 'gpu' }",
        "matrix.keywords = 'pairwise'",
        "matrix.keywords = [[], ['A', 'B']]",
        "matrix.fog = [{ mode = 'exp' }, {}]",
        "matrix.fog.mode = ['exp']",
        "matrix.'fog.mode' = ['exp']",
        "matrix.lights.0.position = [[0, 1, 2]]",
        "matrix.'lights.0.position.1' = [1]\nlights.0.position = [0, 0, 0]",
        "matrix.'lights[0].intensity' = [1]",
        "matrix.lights.'0.intensity' = [1]",
        "matrix.'properties._MainTex.filter' = ['point']",
        "matrix.properties._Gain = [1, 2.5]",
        "matrix.fog = { thick = { fog.density = 1 }, none = {} }",
        "matrix.view.above = { 'camera.position' = [0, 2, 0], lights.0.range = 2, 'lights[0].type' = 'spot' }",
    ],
)
def test_each_shorthand_syntax_conforms_to_schema(workspace, text):
    load_all_variants(workspace, text)
    assert list_schema_errors(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "tmie = 1",
        "time = '1'",
        "size = [16]",
        "size = [16, 0]",
        "size.x = 16",
        "format = 'png'",
        "background = 'red'",
        "background = [1, 1, 1, 1, 1]",
        "keywords = ['NO SPACES']",
        "camera.fov = 180",
        "lights = { type = 'spot' }",
        "lights.0.type = 'area'",
        "objects = [{ materials = [{ mesh = 'cube' }] }]",
        "properties._MainTex = { filter = 'nearest' }",
        "compare.gpu.ignore = [[0, 0, 0, 4]]",
        "expect_failure = ' '",
        "matrix.time = 1",
        "matrix.time = []",
        "matrix.tmie = [1]",
        "matrix.keywords = 'some'",
        "matrix.'fog.mode' = ['thick']",
        "matrix.fog.mode = ['thick']",
        "matrix.fog.mdoe = ['exp']",
        "matrix.'lights.0.intensity' = [-1]",
        "matrix.view.above = { camera.fvo = 1 }",
        "matrix.view.above = { 'camera.fov' = 'wide' }",
    ],
)
def test_invalid_case_is_rejected_by_loader_and_schema(workspace, text):
    with pytest.raises(ShaderproofError):
        load_all_variants(workspace, text)
    assert list_schema_errors(text)


@pytest.mark.parametrize("text", ["goldens = 'g'", "timeout = 0", "cases = ''", "size = [8, 8]", "defaults.size = 8"])
def test_invalid_settings_are_rejected_by_loader_and_schema(workspace, text):
    workspace.write_file("shaderproof.toml", text)
    with pytest.raises(ShaderproofError):
        find_project()
    assert list_schema_errors(text, "settings")


SCALARS = st.sampled_from([True, -1, 0, 1, 0.5, 9000, "rgb", "none", "#ffffff", "a.png"])
NAMES = st.sampled_from(["0", "1", "file", "color", "mode", "shader", "position", "ssim", "reason", "_A"])
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(NAMES, inner), max_leaves=5)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(sorted(set(CaseConfig.__struct_fields__) - {"matrix"})), VALUES)
def test_schema_accepts_every_value_that_the_loader_accepts(key, value):
    try:
        validate_config([Layer({key: value}, ROOT)])
    except ShaderproofError:
        return
    for table in ({key: value}, {"matrix": {key: [value]}}, {"matrix": {"axis": {"row": {key: value}}}}):
        VALIDATORS["case"].validate(table)


def test_install_configures_taplo_and_preserves_an_existing_configuration(workspace, monkeypatch):
    workspace.write_file("shaderproof.toml", "")
    monkeypatch.chdir("cases")
    assert workspace.run_command("schema", "--install").exit_code == 0
    rules = tomllib.loads(text := (workspace.root / ".taplo.toml").read_text("utf-8"))["rule"]
    assert {
        rule["include"][0]: json.loads((workspace.root / rule["schema"]["path"]).read_bytes()) for rule in rules
    } == {
        "**/*.case.toml": VALIDATORS["case"].schema,
        "**/shaderproof.toml": VALIDATORS["settings"].schema,
    }
    assert ".taplo.toml" not in workspace.run_command("schema", "--install").stdout
    user_file = workspace.write_file(".taplo.toml", "# mine")
    assert text in workspace.run_command("schema", "--install").stdout and user_file.read_bytes() == b"# mine"
