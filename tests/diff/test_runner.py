"""`diff` renders what a change reaches in both revisions, and reports what differs."""

from pathlib import Path

import pytest

from projects import LFS_POINTER, read_files
from shaderproof.diagnostics import ShaderproofError
from unity_projects import BINARY, compute_guid, format_reference
from unity_scenes import SceneBuilder

SHADER, MATERIAL, INCLUDE, TEXTURE = (f"Assets/{name}" for name in ("Test.shader", "Test.mat", "Tint.hlsl", "A.png"))
PREFAB = "Assets/Box.prefab"
TINT = "float4 tint(float4 color) {\n    return color * 0.9;\n}\n"
UNLIT_COLOR = "{fileID: 10755, guid: 0000000000000000f000000000000000, type: 0}"


@pytest.fixture
def project(repository):
    """A committed material with a texture, whose shader has an include."""
    repository.write_asset(INCLUDE, TINT)
    shader = repository.write_shader(color="tint(tex2D(_MainTex, i.uv) * _Color)", code='#include "Tint.hlsl"')
    texture = repository.write_texture(TEXTURE, [[[255, 0, 0, 255], [0, 255, 0, 255]]])
    repository.write_material(shader, textures={"_MainTex": texture}, colors={"_Color": (1, 1, 1, 1)})
    repository.commit()
    return repository


def write_prefab(project, rock_position=None):
    """Write a prefab with a quad, and with the mesh of Rock.fbx at `rock_position` unless that is None."""
    prefab, material = SceneBuilder(project, PREFAB), format_reference(MATERIAL, 2100000)
    prefab.add_renderer(prefab.add_object("Box")[0], material)
    if rock_position:
        mesh = format_reference("Assets/Rock.fbx", 4300000)
        prefab.add_renderer(prefab.add_object("Rock", rock_position)[0], material, mesh=mesh)
    prefab.write_file()


def test_include_edit_changes_its_users_and_only_the_reports_are_written(project, workspace):
    project.replace_text(INCLUDE, "0.9", "0.5")
    before = read_files(project.root)
    assert project.list_differences() == {SHADER: "changed", MATERIAL: "changed"}
    assert {name: data for name, data in read_files(project.root).items() if "reports/" not in name} == before
    [cause] = workspace.read_report()["causes"]
    assert cause["cases"] == [MATERIAL, SHADER]
    assert cause["title"] == "Tint.hlsl changed 2 images"
    assert project.list_differences(MATERIAL) == {MATERIAL: "changed"}


def test_comments_formatting_and_local_names_do_not_differ(project, workspace):
    project.write_file(INCLUDE, "// Darkens.\r\nfloat4 tint(float4 c) { return c*0.90; }")
    project.write_file("Assets/Player.cs", "class Player {}")
    project.write_settings("ProjectSettings", "m_ActiveColorSpace: 0\n  bundleVersion: 2")
    result = project.run_diff()
    assert (result.exit_code, workspace.read_verdicts()) == (0, {})
    assert "Nothing differs from HEAD" in result.output


def test_texture_and_import_settings_reach_the_material(project):
    project.write_texture(TEXTURE, [[[255, 0, 0, 255], [0, 255, 0, 255]]], "textureSettings:", "  filterMode: 0")
    assert project.list_differences() == {MATERIAL: "changed"}
    project.write_texture(TEXTURE, [[[0, 0, 255, 255], [0, 255, 0, 255]]])
    assert project.list_differences() == {MATERIAL: "changed"}


def test_texture_that_is_deleted_or_gets_another_guid_changes_the_material(project):
    project.replace_text(f"{TEXTURE}.meta", compute_guid(TEXTURE), compute_guid("other"))
    assert project.list_differences() == {MATERIAL: "changed"}
    for suffix in ("", ".meta"):
        Path(TEXTURE + suffix).unlink()
    assert project.list_differences() == {MATERIAL: "changed"}


def test_added_material_with_a_merge_conflict_is_an_error(repository, workspace):
    repository.write_asset(MATERIAL, "<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> main\n")
    result = repository.run_diff("--fail-on", "error")
    assert (result.exit_code, workspace.read_verdicts()) == (1, {MATERIAL: "error"})
    assert f"{MATERIAL}:1:1: error: this merge conflict is not resolved" in result.output


def test_color_space_reaches_every_asset(project):
    project.write_settings("ProjectSettings", "m_ActiveColorSpace: 1")
    assert project.list_differences() == {SHADER: "changed", MATERIAL: "changed"}


def test_default_texture_is_shown_without_the_test_values(project):
    project.replace_text(SHADER, '"white"', '"black"')
    assert project.list_differences() == {f"{SHADER} (own textures)": "changed"}


def test_property_that_only_the_base_reads_gets_a_test_value(project):
    project.replace_text(SHADER, " * _Color", "")
    assert project.list_differences() == {SHADER: "changed"}


def test_property_that_only_one_side_has_does_not_prevent_the_comparison(project):
    project.replace_text(SHADER, "Properties {", 'Properties { _Mask ("", 2D) = "white" {}')
    project.replace_text(SHADER, "sampler2D _MainTex", "sampler2D _Mask, _MainTex")
    project.replace_text(SHADER, "* _Color", "* _Color * tex2D(_Mask, i.uv)")
    assert project.list_differences() == {SHADER: "changed"}


def test_new_and_fixed_build_errors_have_the_paths_of_the_work_tree(project, workspace):
    project.replace_text(INCLUDE, "color *", "colour *")
    assert project.list_differences() == {SHADER: "error", MATERIAL: "error"}
    [message] = workspace.read_results()[SHADER]["messages"]
    assert (message["file"], message["line"]) == (INCLUDE, 2)
    assert project.run_diff("--fail-on", "error").exit_code == 1
    project.commit()
    project.write_file(INCLUDE, TINT)
    assert project.run_diff("--fail-on", "error").exit_code == 0
    assert project.list_differences() == {SHADER: "fixed", MATERIAL: "fixed"}
    [failure] = workspace.read_report()["assets"]["failures"]
    assert (failure["kind"], failure["message"]["file"]) == ("fixed_build", INCLUDE)


def test_build_error_on_another_platform_differs_without_an_image(project, workspace):
    project.write_file(INCLUDE, f"{TINT}#ifdef SHADER_API_METAL\n#error unsupported\n#endif\n")
    assert project.run_diff(MATERIAL).exit_code == 0
    project.write_file("cases/only.case.toml", f'shader = "../{SHADER}"\nsize = [8, 8]')
    assert project.list_differences() == {}
    assert [failure["kind"] for failure in workspace.read_report()["assets"]["failures"]] == ["build"]


def test_move_with_the_guid_is_no_difference_and_one_without_breaks_the_material(project, workspace):
    project.move_asset(MATERIAL, "Assets/Moved/Other.mat")
    project.move_asset(SHADER, "Assets/Other.shader")
    assert project.list_differences() == {}
    assert workspace.read_report()["diff"]["moves"] == {
        MATERIAL: "Assets/Moved/Other.mat",
        SHADER: "Assets/Other.shader",
    }
    project.write_asset("Assets/Other.shader", Path("Assets/Other.shader").read_text())
    assert project.list_differences() == {"Assets/Moved/Other.mat": "error"}


def test_moved_texture_and_material_reach_only_the_case_that_names_one(project, workspace):
    project.write_file("cases/own.case.toml", f'material = "../{MATERIAL}"\nsize = [8, 8]\n')
    project.commit()
    project.move_asset(TEXTURE, "Assets/Moved/B.png")
    assert (project.run_diff().exit_code, workspace.read_verdicts()) == (0, {})
    project.move_asset(MATERIAL, "Assets/Moved/Test.mat")
    assert project.list_differences() == {"own": "error"}


def test_added_and_removed_assets_are_listed(project):
    Path(MATERIAL).unlink()
    project.write_material(UNLIT_COLOR, "Assets/New.mat", colors={"_Color": (1, 0, 0, 1)})
    assert project.list_differences() == {MATERIAL: "removed", "Assets/New.mat": "added"}


def test_asset_that_cannot_be_rendered_is_not_compared_only_if_a_change_reaches_it(repository):
    for name in ("Changed", "Same"):
        repository.write_asset(f"Assets/{name}.mat", BINARY)
    repository.commit()
    repository.write_file("Assets/Changed.mat", BINARY + b"\1")
    assert repository.list_differences() == {"Assets/Changed.mat": "not_compared"}
    repository.write_settings("QualitySettings", "m_CurrentQuality: 1")
    assert repository.list_differences().keys() == {"Assets/Changed.mat", "Assets/Same.mat"}


def test_visual_effect_is_not_compared_and_an_unused_include_is_named(repository, workspace):
    for contents in ("float a;", "float b;"):
        repository.commit()
        for name in ("Assets/Smoke.vfx", INCLUDE):
            repository.write_asset(name, contents)
    assert repository.list_differences() == {"Assets/Smoke.vfx": "not_compared"}
    assert workspace.read_report()["diff"]["invisible_changes"] == [INCLUDE]


def test_asset_that_unity_does_not_import_is_named_as_skipped(repository):
    repository.write_material(UNLIT_COLOR, "Assets/Hidden~/Test.mat")
    assert "not imported by Unity: Assets/Hidden~/Test.mat" in repository.run_diff().output


def test_shader_name_reaches_its_fallback_user(project):
    project.write_asset("Assets/Derived.shader", f'Shader "Derived" {{ FallBack "{SHADER}" }}')
    project.commit()
    project.replace_text(SHADER, f'"{SHADER}"', '"Renamed"')
    assert project.list_differences() == {"Assets/Derived.shader": "error"}


def test_missing_lfs_content_is_an_error_that_names_the_file_and_the_command(project, workspace):
    contents = Path(TEXTURE).read_bytes()
    project.write_file(TEXTURE, LFS_POINTER.replace(":0", f":{'0' * 64}"))
    project.commit()
    project.write_file(TEXTURE, contents)
    result = project.run_diff()
    assert (result.exit_code, workspace.read_verdicts()) == (2, {MATERIAL: "not_compared"})
    assert f"error: cannot compare {TEXTURE}: the base's version is in Git LFS" in result.output


def test_pattern_replaces_an_lfs_pointer_unless_its_import_settings_changed(project, workspace):
    project.write_file(TEXTURE, LFS_POINTER)
    project.commit()
    project.replace_text(MATERIAL, "g: 1, b: 1", "g: 0, b: 1")
    assert project.list_differences() == {MATERIAL: "changed"}
    project.commit()
    project.write_file(f"{TEXTURE}.meta", Path(f"{TEXTURE}.meta").read_text() + "  sRGBTexture: 0\n")
    assert (project.run_diff().exit_code, workspace.read_verdicts()) == (2, {MATERIAL: "not_compared"})


def test_prefab_is_compared_with_a_distinct_pattern_for_each_lfs_texture(project, workspace):
    other_texture = project.write_texture("Assets/B.png", [[[0, 0, 0, 255]]])
    project.write_file(TEXTURE, LFS_POINTER)
    project.write_file("Assets/B.png", LFS_POINTER.replace("size 1", "size 2"))
    write_prefab(project)
    project.commit()
    project.replace_text(MATERIAL, format_reference(TEXTURE, 2800000), other_texture)
    result = project.run_diff("--fail-on", "error")
    assert (result.exit_code, workspace.read_verdicts()) == (0, {MATERIAL: "changed", PREFAB: "changed"})
    assert f"Git LFS has not downloaded 2 files ({TEXTURE}, Assets/B.png)" in result.output
    with pytest.raises(ShaderproofError, match="Git LFS pointer"):  # no cache retains the pattern
        project.render_asset(MATERIAL)


def test_lfs_model_is_omitted_and_fails_the_diff_only_if_nothing_compares_a_change(project, workspace):
    project.write_asset("Assets/Rock.fbx", LFS_POINTER)
    project.write_asset("Assets/Main.unity", LFS_POINTER)
    write_prefab(project, rock_position=(0, 0, 0))
    project.commit()
    project.replace_text(MATERIAL, "g: 1, b: 1", "g: 0, b: 1")
    assert project.list_differences() == {MATERIAL: "changed", PREFAB: "changed"}
    assert workspace.read_report()["diff"]["lfs_pointers"] == ["Assets/Main.unity", "Assets/Rock.fbx"]
    project.commit()
    write_prefab(project, rock_position=(1, 0, 0))
    result = project.run_diff("--fail-on", "error")
    assert (result.exit_code, workspace.read_verdicts()) == (2, {PREFAB: "not_compared"})
    assert f"cannot compare {PREFAB}: the clone has only the Git LFS pointer of Assets/Rock.fbx" in result.output


def test_lfs_pointer_for_the_project_settings_is_an_error(project):
    project.write_file("ProjectSettings/GraphicsSettings.asset", LFS_POINTER)
    project.commit()
    project.replace_text(INCLUDE, "0.9", "undeclared")
    result = project.run_diff("--fail-on", "error")
    assert result.exit_code == 2
    assert "GraphicsSettings.asset is a Git LFS pointer" in result.output


def test_users_case_replaces_the_generated_scene_and_its_own_edit_differs(project):
    project.write_file("cases/own.case.toml", f'material = "../{MATERIAL}"\nsize = [8, 8]\n')
    assert project.list_differences() == {}
    project.commit()
    project.replace_text(MATERIAL, "g: 1, b: 1", "g: 0, b: 1")
    assert project.list_differences() == {"own": "changed"}
    project.commit()
    project.replace_text("cases/own.case.toml", "size", 'mesh = "cube"\nsize')
    assert project.list_differences() == {"own": "changed"}


def test_edit_behind_a_keyword_is_shown_and_unreachable_code_is_not_compared(repository, workspace):
    code = """
        #pragma shader_feature _RIM
        float4 shade(float2 uv) {
        #ifdef _RIM
            return float4(uv, 0.25, 1);
        #endif
            if (uv.x > 1e6)
                return 0.125;
            return float4(1, uv, 1);
        }
    """
    repository.write_shader(color="shade(i.uv)", code=code)
    repository.commit()
    repository.replace_text(SHADER, "0.25", "0.75")
    [(name, verdict)] = repository.list_differences().items()
    assert (name.partition(" (")[0], verdict) == (SHADER, "changed")
    repository.commit()
    repository.replace_text(SHADER, "0.125", "0.5")
    assert repository.list_differences() == {SHADER: "not_compared"}
    assert "no scene executes the changed code" in workspace.read_results()[SHADER]["reasons"][0]


def test_default_that_only_a_keyword_reads_is_shown_and_measured_budgets_are_named(repository, workspace):
    code = """
        #pragma shader_feature _RIM
        float _Rim;
        float4 shade(float2 uv) {
        #ifdef _RIM
            uv.x += _Rim;
        #endif
            return float4(uv, 0, 1);
        }
    """
    repository.write_file("shaderproof.toml", "[defaults]\nsize = [32, 32]\n[budgets]\npixel.mean.overdraw = 3")
    repository.write_shader(color="shade(i.uv)", code=code, properties='_Rim ("", Float) = 0')
    repository.commit()
    repository.replace_text(SHADER, "Float) = 0", "Float) = 0.5")
    assert repository.list_differences() == {f"{SHADER} (rim)": "changed"}
    [notice] = workspace.read_report()["diff"]["notices"]
    assert "shaderproof.toml:4" in notice


def test_error_behind_a_keyword_is_only_a_build_error(project, workspace):
    project.replace_text(SHADER, '#include "Tint.hlsl"', '\n#pragma shader_feature _RIM\n#include "Tint.hlsl"')
    project.replace_text(INCLUDE, "    return", "#ifdef _RIM\n    color.r = 0.5;\n#endif\n    return")
    project.commit()
    project.replace_text(INCLUDE, "0.5", "undeclared")
    assert project.list_differences() == {}
    assert [failure["kind"] for failure in workspace.read_report()["assets"]["failures"]] == ["build"]


def test_code_for_a_platform_that_is_never_rendered_is_not_compared(project, workspace):
    project.replace_text(INCLUDE, "{\n", "{\n#ifdef SHADER_API_SWITCH\n    color *= 2;\n#endif\n")
    assert project.list_differences() == {SHADER: "not_compared"}
    assert workspace.read_results()[SHADER]["reasons"] == [f"no scene executes the changed code at {INCLUDE}:3"]


def test_equivalent_code_exits_with_zero_and_is_named(project):
    project.replace_text(INCLUDE, "color * 0.9", "0.9 * color")
    result = project.run_diff()
    assert result.exit_code == 0
    assert f"changed, and no image did: {INCLUDE}" in result.output


def test_function_that_no_shader_calls_is_not_a_miss(project, workspace):
    project.write_file(INCLUDE, f"{TINT}float twice(float x) {{ return 2 * x; }}\nfloat four() {{ return twice(2); }}")
    assert project.list_differences() == {}
    assert workspace.read_report()["diff"]["invisible_changes"] == [INCLUDE]


def test_unused_overload_is_not_a_miss_once_an_image_differs(project, workspace):
    project.write_file(INCLUDE, TINT.replace("0.9", "0.5") + "float tint(float x, float y) {\n    return x * y;\n}\n")
    assert project.list_differences(SHADER) == {SHADER: "changed"}
    [reason] = workspace.read_results()[SHADER]["reasons"]
    assert "pixels differ" in reason


def test_prefab_scale_is_shown_with_one_camera_and_reaches_the_scene(repository):
    repository.write_material(UNLIT_COLOR, colors={"_Color": (1, 0, 0, 1)})

    def write_scaled_prefab(scale):
        prefab = SceneBuilder(repository, "Assets/Box.prefab")
        prefab.add_renderer(prefab.add_object("Box", scale=(scale,) * 3)[0], format_reference(MATERIAL, 2100000))
        prefab.write_file()

    write_scaled_prefab(1)
    scene = SceneBuilder(repository)
    scene.add_camera()
    scene.add_instance("Assets/Box.prefab")
    scene.write_file()
    repository.commit()
    write_scaled_prefab(0.5)
    assert repository.list_differences() == {"Assets/Box.prefab": "changed", "Assets/Main.unity": "changed"}
    for case in repository.workspace.read_report()["cases"]:
        assert [item["name"] for item in case["changed_objects"]] == ["Box"]


def test_project_in_a_subdirectory_is_compared_from_anywhere_in_it_and_from_the_root(
    repository, workspace, monkeypatch
):
    for name in ("One", "Two"):
        repository.write_file(f"{name}/ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.1f1")
        repository.write_material(UNLIT_COLOR, f"{name}/{MATERIAL}", colors={"_Color": (1, 0, 0, 1)})
    Path("Assets").rmdir()
    repository.commit()
    for name in ("One", "Two"):
        repository.replace_text(f"{name}/{MATERIAL}", "g: 0", "g: 1")
    assert repository.list_differences() == {f"One/{MATERIAL}": "changed", f"Two/{MATERIAL}": "changed"}
    monkeypatch.chdir("One/Assets")
    assert repository.run_diff().exit_code == 1
    assert workspace.read_verdicts("One/reports") == {MATERIAL: "changed"}
