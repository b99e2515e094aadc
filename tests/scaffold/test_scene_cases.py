"""Tests the cases that `shaderproof init` writes for prefabs and scenes."""

import json
import tomllib

from click.testing import CliRunner

from shaderproof.cli import main
from unity_projects import HEADER, compute_guid, format_reference
from unity_scenes import CUBE, NULL, SceneBuilder, format_fields, write_color_material

HALF_TURN = (0, 1, 0, 0)


def run_command(*arguments):
    result = CliRunner().invoke(main, [*arguments, "--json", "--backend", "cpu"], catch_exceptions=False)
    return json.loads(result.stdout)


def write_file_with_object(unity, name, material, *, position=(0, 0, 0), rotation=(0, 0, 0, 1), **fields):
    builder = SceneBuilder(unity, f"Assets/{name}")
    root = builder.add_object("Root")
    child = builder.add_object("Child", position, rotation=rotation, parent=root.transform)
    builder.add_renderer(child.game_object, material, **fields)
    if name.endswith(".unity"):
        builder.add_camera()
    builder.write_file()


def write_build_settings(unity, text):
    settings = f"{HEADER}--- !u!1045 &1\nEditorBuildSettings:{text}\n"
    (unity.root / "ProjectSettings/EditorBuildSettings.asset").write_text(settings, "utf-8")


def test_visible_prefabs_get_passing_cases_and_the_others_get_reasons(unity):
    red = write_color_material(unity, "Red", (1, 0, 0, 1))
    write_file_with_object(unity, "Prefabs/Distant.prefab", red, position=(900, 0, 40), mesh=CUBE)
    write_file_with_object(unity, "Prefabs/Reversed.prefab", red, rotation=HALF_TURN)
    write_file_with_object(unity, "Prefabs/Disabled.prefab", red, m_Enabled=0)
    write_file_with_object(unity, "Prefabs/Magenta.prefab", NULL)
    write_file_with_object(unity, "Prefabs/NoMesh.prefab", red, mesh=format_reference("Assets/Deleted.fbx", 4300000))
    result = run_command("init", "Assets/Prefabs")
    assert {item["asset"]: item["scene"] for item in result["created"]} == {
        "Assets/Prefabs/Distant.prefab": "prefab",
        "Assets/Prefabs/Reversed.prefab": "prefab, from behind",
    }
    assert {item["asset"]: item["kind"] for item in result["not_covered"]} == {
        "Assets/Prefabs/Disabled.prefab": "invisible",
        "Assets/Prefabs/Magenta.prefab": "error",
        "Assets/Prefabs/NoMesh.prefab": "error",
    }
    case = tomllib.loads((unity.root / "cases/Prefabs/Distant.prefab.case.toml").read_text("utf-8"))
    assert case == {"prefab": "../../Assets/Prefabs/Distant.prefab", "time": 1.3}
    assert run_command("check")["passed"]
    assert run_command("init", "Assets/Prefabs")["created"] == []


def test_enabled_build_scenes_and_named_scenes_get_cases(unity):
    red = write_color_material(unity, "Red", (1, 0, 0, 1))
    for name in ("Main", "Moved", "Disabled", "Unlisted"):
        write_file_with_object(unity, f"Scenes/{name}.unity", red)
    write_file_with_object(unity, "Scenes/OutOfView.unity", red, position=(50, 0, 0))
    entries = [
        {"enabled": int(name != "Disabled"), "path": f"Assets/{directory}/{name}.unity", "guid": guid}
        for name in ("Main", "Moved", "Disabled", "OutOfView", "Deleted")
        for directory, guid in [("Old" if name == "Moved" else "Scenes", compute_guid(f"Assets/Scenes/{name}.unity"))]
    ]
    write_build_settings(unity, format_fields({"m_Scenes": entries}))
    result = run_command("init", "Assets/Scenes")
    assert [item["asset"] for item in result["created"]] == ["Assets/Scenes/Main.unity", "Assets/Scenes/Moved.unity"]
    assert [(item["asset"], item["kind"]) for item in result["not_covered"]] == [
        ("Assets/Scenes/OutOfView.unity", "invisible")
    ]
    assert len(run_command("init", "Assets/Scenes/Unlisted.unity")["created"]) == 1
    assert run_command("check")["passed"]


def test_conflict_in_the_build_settings_skips_only_the_scenes(unity):
    red = write_color_material(unity, "Red", (1, 0, 0, 1))
    for name in ("Level/Main.unity", "Level/Wall.prefab"):
        write_file_with_object(unity, name, red)
    write_build_settings(unity, "\n<<<<<<< HEAD\n  m_Scenes: []\n=======\n>>>>>>> other")
    result = run_command("init", "Assets/Level")
    assert [item["asset"] for item in result["created"]] == ["Assets/Level/Wall.prefab"]
    [note] = result["notes"]
    assert "ProjectSettings/EditorBuildSettings.asset:5" in note


def test_reason_for_a_particle_prefab_names_the_unsupported_renderer(unity):
    builder = SceneBuilder(unity, "Assets/Smoke.prefab")
    builder.add_component(builder.add_object("Smoke").game_object, "ParticleSystemRenderer")
    builder.write_file()
    [failure] = run_command("init", "Assets/Smoke.prefab")["not_covered"]
    assert failure["reason"].endswith("shaderproof renders no particle system")
