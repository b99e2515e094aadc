"""The manual's examples run as shown, and the manual documents every key and option."""

import json
import re
import shlex
import tomllib
import zlib

import click
import numpy
import pytest
import yaml
from msgspec import inspect
from msgspec.structs import asdict

from manual import DOCS, PAGES, ROOT, find_examples, find_toml_examples
from planning import format_pass
from projects import RAMP, run_git
from shader_graphs import GraphBuilder
from shaderproof.cli import main
from shaderproof.comparison import read_image
from shaderproof.config.case_schema import CaseConfig
from shaderproof.config.settings import Settings
from shaderproof.runner.golden_format import encode_golden, read_metadata
from unity_projects import UnityProjectBuilder, format_builtin_reference
from unity_scenes import SceneBuilder

MANUAL = "\n".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
BLOOM = ("Bright", "Across", "Down", "Combine")
TOON = RAMP.replace(
    "Properties {", 'Properties { _Steps ("", Float) = 1 _MainTex ("", 2D) = "" {} _Detail ("", 2D) = "" {}'
)


@pytest.fixture
def assets(workspace):
    """A workspace with the files that the examples refer to."""
    workspace.write_file("cases/toon.shader", TOON)
    for name in ("detail", "photo"):
        workspace.write_file(f"cases/{name}.png", encode_golden(numpy.zeros((2, 2, 3), numpy.uint8)))
    unity = UnityProjectBuilder(workspace.root, is_project=False)
    passes = "".join(
        format_pass("tex2D(_MainTex, i.uv)", "sampler2D _MainTex;", state=f'Name "{name}"') for name in BLOOM
    )
    unity.write_shader("cases/bloom.shader", subshader=passes)
    unity.write_shader("cases/rim.shader", properties='_Power ("", Float) = 1')
    unity.write_material(unity.write_shader(code="\n#pragma shader_feature RIM_ON"), "Assets/Toon.mat")
    scene, prefab = SceneBuilder(unity), SceneBuilder(unity, "Assets/Tree.prefab")
    scene.add_camera()
    prefab.add_object("Tree")
    scene.write_file()
    prefab.write_file()
    return workspace


@pytest.mark.parametrize("name", find_toml_examples("case"))
def test_case_example_renders(assets, name):
    text = find_toml_examples("case")[name]
    asset_key = (
        "" if re.search(r"^(shader|material) =", text.partition("[")[0], re.M) else 'shader = "cases/toon.shader"'
    )
    if name.startswith("mutation"):
        asset_key = asset_key.replace("toon", "rim")
    if name.startswith("tutorial"):
        assets.write_file("cases/toon.shader", find_examples("tutorial.md", "hlsl")[0])
    if name.startswith("compute"):
        assets.write_file("cases/Blur.compute", find_examples("compute.md", "hlsl")[0])
    if name.startswith("shader-graph"):
        graph = GraphBuilder()
        graph.add_target("Universal", "UniversalUnlit")
        graph.add_block("SurfaceDescription.BaseColor", graph.read_property(graph.add_property("Vector1", "_Depth")))
        assets.write_file("cases/Water.shadergraph", graph.format_text())
    if name.startswith("urp"):
        assets.write_file("cases/toon.shader", (ROOT / "cases/urp/shaders/toon.shader").read_bytes())
    assets.write_file("shaderproof.toml", f"[defaults]\nsize = [16, 16]\n{asset_key}")
    assets.write_file("cases/a.case.toml", text)
    assets.disable_asset_checks()
    output = assets.run_check().output
    assert set(assets.read_verdicts().values()) == {"missing"}, output
    assert ("a/fog.mode=exp,lights.0.intensity=2" in assets.read_verdicts()) == ('"lights.0.intensity"' in text)


@pytest.mark.parametrize("name", find_toml_examples("settings"))
def test_settings_example_loads(workspace, name):
    text = find_toml_examples("settings")[name].replace("C:/", "")
    for directory in tomllib.loads(text).get("include_dirs", ()):
        workspace.write_file(f"{directory}/mine.cginc", "")
        workspace.write_file("cases/ramp.shader", RAMP.replace("CGPROGRAM", 'CGPROGRAM\n#include "mine.cginc"'))
    workspace.write_file("shaderproof.toml", text)
    assert workspace.run_command("compile", "cases").exit_code == 0


def find_command_lines(page):
    """Return the arguments of each `shaderproof` command in the shell and CI examples of `page`."""
    text = "".join(text for language in ("sh", "console", "yaml") for text in find_examples(page, language))
    calls = re.findall(r"(?:^|[$-] |/bin/)shaderproof ([a-z].*)", re.sub(r"\n +\[", " [", text), re.MULTILINE)
    return [shlex.split(call.partition(" > ")[0], comments=True) for call in calls]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_documented_commands_use_only_existing_options(page):
    for name, *arguments in find_command_lines(page):
        command = main.get_command(click.Context(main), name)
        known_options = {option for parameter in command.params for option in parameter.opts + parameter.secondary_opts}
        assert {argument.strip("[].") for argument in arguments if re.match(r"\[?-", argument)} <= known_options


@pytest.mark.gpu
def test_render_and_compare_examples_succeed(workspace):
    workspace.write_file("toon.shader", TOON)
    workspace.write_case("fog", '[matrix]\n"fog.mode" = ["linear", "exp"]')
    for name in ("expected", "actual", "baseline/a", "screenshots/a"):
        workspace.write_file(f"{name}.png", encode_golden(numpy.zeros((2, 2, 3), numpy.uint8)))
    calls = [arguments for arguments in find_command_lines("cli.md") if arguments[0] in ("render", "compare")]
    assert [workspace.run_command(*arguments).exit_code for arguments in calls] == [0] * 4
    assert numpy.load("fog.npy").dtype == numpy.float32 and read_image("toon.png").shape == (256, 256, 3)


def test_ci_examples_use_existing_inputs_and_hooks(workspace):
    def walk_mappings(value):
        if isinstance(value, dict):
            yield value
        for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            yield from walk_mappings(item)

    action, hooks = (yaml.safe_load((ROOT / name).read_bytes()) for name in ("action.yml", ".pre-commit-hooks.yaml"))
    mappings = list(walk_mappings([yaml.safe_load(text) for page in PAGES for text in find_examples(page, "yaml")]))
    inputs = {name for step in mappings if "/shaderproof@" in step.get("uses", "") for name in step.get("with", ())}
    assert {"shard", "merge"} <= inputs <= action["inputs"].keys()
    assert {hook["id"] for repository in mappings for hook in repository.get("hooks", ())} == {
        hook["id"] for hook in hooks
    }
    workspace.write_case("a")
    workspace.run_command("update")
    run_git("init")
    for hook in hooks:
        files = ["cases/ramp.shader"] * hook.get("pass_filenames", True)
        assert workspace.run_command(*shlex.split(hook["entry"])[1:], *files).exit_code == 0


def test_init_example_matches_output(workspace):
    unity = UnityProjectBuilder(workspace.root / "MyGame")
    unity.write_material(format_builtin_reference(46), "Assets/Materials/Toon.mat")
    blit = format_pass("tex2D(_MainTex, i.uv) * 2", "sampler2D _MainTex;", state="Cull Off ZWrite Off ZTest Always")
    unity.write_shader("Assets/Shaders/Bloom.shader", subshader=blit)
    unity.write_asset(
        "Assets/Shaders/Snow.shader", "\n" * 10 + RAMP.replace("CGPROGRAM", "CGPROGRAM\n#pragma raytracing h")
    )
    expected = find_examples("projects.md", "console")[0].partition("$ shaderproof init\n")[2]
    assert workspace.run_command("-C", "MyGame", "init", "--backend", "cpu").stdout.replace("\\", "/") == expected


def test_diagnostic_example_matches_output(workspace):
    shader = RAMP.replace("{ return _Color * float4(i.uv, 1, 1);", "{ float shade = 1;\n    return saturat(shade);\n")
    workspace.write_file("Toon.shader", "\n" * 20 + shader)
    assert "".join(find_examples("hlsl.md", "text")[:1]) in workspace.run_command("compile", "Toon.shader").output


def test_each_lighting_function_signature_compiles(workspace):
    lighting = "void LightingName_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) {}"
    for index, form in enumerate(find_examples("library.md", "hlsl")[0].splitlines()):
        for name, optional in (("with", r"\1"), ("without", "")):
            function = re.sub(r"\[(.*?)\]", optional, form) + " { return 1; }"
            code = f"#pragma surface surf Name\n{function}\n{lighting * index}\nstruct Input {{ float3 worldPos; }};"
            program = f"CGPROGRAM\n{code}\nvoid surf(Input i, inout SurfaceOutput o) {{}}\nENDCG"
            workspace.write_file(f"forms/{index}-{name}.shader", f'Shader "Form" {{ SubShader {{ {program} }} }}')
    assert workspace.run_command("compile", "forms").output == "4 shaders compiled\n"


def test_referenced_scripts_exist():
    commands = "".join(text for page in PAGES for text in find_examples(page, "sh"))
    names = set(re.findall(r" ((?:tests|\.ci)/[\w./]+)", commands))
    assert names and [name for name in names if not (ROOT / name).exists()] == []


def test_golden_metadata_example_matches_encoder():
    expected = json.loads(find_examples("goldens.md", "json")[0])
    assert (
        expected.keys() == asdict(metadata := read_metadata(encode_golden(numpy.zeros((1, 1, 3), numpy.uint8)))).keys()
    )
    assert (expected["format"], expected["pixels"]) == (metadata.format, metadata.pixels)


def test_pytest_fixture_example_passes(workspace):
    workspace.write_file("tests/toon.shader", TOON)
    workspace.write_file("tests/test_toon.py", find_examples("pytest.md", "python")[1])
    workspace.write_case("fog", '[matrix]\n"fog.mode" = ["exp"]')
    process = workspace.start_process("-v", "-p", "no:hypothesispytest", "--shaderproof-update", module="pytest")
    output = process.communicate(timeout=240)[0]
    assert process.returncode == 0, output
    assert {f"tests/test_toon.py/test_toon[0]{name}.png" for name in ("", ".cube")} < workspace.read_goldens().keys()
    names = re.findall(r"^cases/fog.case.toml::.*", (DOCS / "pytest.md").read_text("utf-8"), re.MULTILINE)
    assert len(names) == 2 and all(name in output for name in names)


@pytest.mark.gpu
def test_api_example_renders_image(workspace):
    workspace.write_file("toon.shader", TOON)
    exec(find_examples("pytest.md", "python")[0], scope := {})
    assert scope["image"].shape == (64, 64, 3)


def test_float_golden_example_decodes_values():
    values = numpy.arange(24, dtype=numpy.float32).reshape(2, 3, 4)
    before, _, after = encode_golden(values).partition(b"spFl")
    scope = {"numpy": numpy, "zlib": zlib, "chunk": after[: int.from_bytes(before[-4:])], "height": 2, "width": 3}
    exec(find_examples("goldens.md", "python")[0], scope)
    assert numpy.array_equal(scope["values"], values)


def test_mutation_example_matches_output(workspace):
    workspace.write_file("cases/rim.shader", find_examples("mutation.md", "hlsl")[0])
    keys = find_examples("mutation.md", "toml")
    for text, expected_output in (
        (keys[0], find_examples("mutation.md", "text")[0].strip()),
        ("".join(keys), "4 of 4 mutants"),
    ):
        workspace.write_file("cases/rim.case.toml", text)
        workspace.run_command("update")
        assert workspace.run_command("mutate", "--skip", "state").stdout.startswith(expected_output)


def test_portability_examples_run(workspace):
    for name, text in zip(("pulse", "shade"), find_examples("portability.md", "hlsl"), strict=True):
        workspace.write_file(f"{name}.shader", text)
    exec("".join(find_examples("portability.md", "python")), {})


def test_function_loading_example_passes(workspace):
    workspace.write_file("noise.hlsl", find_examples("functions.md", "hlsl")[0])
    exec(find_examples("functions.md", "python")[0], scope := {})
    scope["test_noise_equals_hash_at_integer_coordinates"]()
    scope["test_noise_stays_in_unit_range"]()


def test_compute_example_passes(workspace):
    workspace.write_file("Blur.compute", find_examples("compute.md", "hlsl")[0])
    exec(find_examples("compute.md", "python")[0], scope := {})
    scope["test_blur_is_the_mean_of_seven_texels"]()


def test_every_link_target_exists():
    def find_anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page in PAGES:
        prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.DOTALL)
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            assert target.exists() and (not anchor or anchor in find_anchors(target)), f"{page.name}: {name}#{anchor}"


def walk_keys(info):
    for field in getattr(info, "fields", ()):
        yield field.name
        yield from walk_keys(field.type)
    for part in (*getattr(info, "types", ()), getattr(info, "item_type", None), getattr(info, "value_type", None)):
        if part:
            yield from walk_keys(part)


def test_every_config_key_is_documented():
    keys = {key for struct in (CaseConfig, Settings) for key in walk_keys(inspect.type_info(struct))}
    assert {key for key in keys if not re.search(rf"[`\[.]{key}[`\]]|\b{key} = ", MANUAL)} == set()


def test_every_command_line_option_is_documented():
    context = click.Context(main)
    commands = [main, *(main.get_command(context, name) for name in main.list_commands(context))]
    options = [
        option.opts + option.secondary_opts
        for command in commands
        for option in command.params
        if isinstance(option, click.Option)
    ]
    assert [names for names in options if not any(re.search(rf"[ `\[]{name}\b", MANUAL) for name in names)] == []


def test_tutorial_commands_print_the_documented_output(workspace):
    (shader,), (case,) = find_examples("tutorial.md", "hlsl"), find_examples("tutorial.md", "toml")
    workspace.write_file("cases/toon.shader", shader)
    workspace.write_file("cases/toon.case.toml", case)
    for text, sphere in ((shader, "missing"), (shader.replace("* 3) / 3", "* 6) / 6"), "changed")):
        workspace.write_file("cases/toon.shader", text)
        workspace.run_check()
        assert workspace.read_verdicts()["toon/mesh=sphere"] == sphere
        assert workspace.read_verdicts()["toon/mesh=cube"] == ("missing" if sphere == "missing" else "passed")
        workspace.run_command("update")
        workspace.run_check()
        assert set(workspace.read_verdicts().values()) == {"passed"}
