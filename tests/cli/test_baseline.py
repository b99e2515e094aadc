"""`check` builds every shader and compares the baseline, which `init` and `update` write."""

import json
import shlex
from xml.etree import ElementTree

import pytest

import projects
from projects import InlinePool, run_git
from shaderproof.report.server import ReviewServer
from shaderproof.runner.baseline import asset_runner
from shaderproof.runner.workers import Crash
from unity_projects import HEADER, UnityProjectBuilder, format_material, format_reference

BASELINE = "cases/shaderproof-baseline.toml"
# A shader in this queue requires no ShadowCaster pass, so it has no finding.
RAMP = projects.RAMP.replace("SubShader {", 'SubShader { Tags { "Queue" = "Transparent" }')
INCLUDE = "float Scale(float value) { return value * 2; }\n"
BROKEN_INCLUDE = INCLUDE + "float Unused() { return undeclared; }\n"
INCLUDING = RAMP.replace("CGPROGRAM", 'CGPROGRAM\n#include "Common.cginc"')
BROKEN = RAMP.replace("float4 _Color;", "float4 _Color; float Unused() { return undeclared; }")
VFX = f"{HEADER}--- !u!114 &1\nMonoBehaviour:\n  capacity: 32\n"


@pytest.fixture
def unity(workspace):
    """A Unity project with no case, whose baseline lists a shader with its include and a material with its texture."""
    project = UnityProjectBuilder(workspace.root)
    project.write_asset("Assets/Common.cginc", INCLUDE)
    project.write_asset("Assets/A.shader", INCLUDING)
    texture = project.write_texture("Assets/map.png", [[[255, 0, 0]]])
    project.write_material(format_reference("Assets/A.shader", 4800000), "Assets/A.mat", textures={"_Map": texture})
    assert workspace.run_command("update", "--baseline").exit_code == 0
    return project


@pytest.fixture(autouse=True)
def ramp_shader(workspace):
    workspace.write_file("cases/ramp.shader", RAMP)


def list_failures(workspace, *arguments):
    """Run `check`, and return the kind, the assets and the command of each failure that is not a case's."""
    result = workspace.run_check("--json", *arguments)
    report = json.loads(result.stdout)
    assert result.exit_code == (1 if report["failed"] or report["assets"]["failures"] else 0)
    return [(item["kind"], *item["assets"], item["command"]) for item in report["assets"]["failures"]]


def move_asset(unity, old, new):
    for suffix in ("", ".meta"):
        (unity.root / f"{old}{suffix}").rename(unity.root / f"{new}{suffix}")


def commit_project(workspace):
    workspace.write_file(".gitignore", "reports/\n")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "base"]):
        run_git(*arguments)


@pytest.mark.parametrize(
    ("name", "content", "kind", "verb"),
    [
        ("Assets/A.shader", INCLUDING.replace("i.uv, 1", "i.uv, 0"), "changed_asset", "update"),
        ("Assets/Common.cginc", INCLUDE.replace("2", "3"), "changed_asset", "update"),
        ("Assets/map.png", "other texels", "changed_asset", "update"),
        ("Assets/A.mat", format_material("{fileID: 0}"), "changed_asset", "update"),
        ("Assets/Unused.hlsl", INCLUDE, "new_asset", "update"),
        ("Assets/Unused.shadersubgraph", "{}", "new_asset", "update"),
        ("Assets/Hit.raytrace", "", "new_asset", "update"),
        ("Assets/New fire.vfx", VFX, "new_asset", "update"),
        ("Assets/New.mat", format_material("{fileID: 0}"), "new_asset", "init"),
        ("Assets/New.prefab", f"{HEADER}--- !u!199 &1\nParticleSystemRenderer:\n", "new_asset", "init"),
        ("Nested~/Assets/New.mat", format_material("{fileID: 0}"), "new_asset", "init"),
    ],
    ids=lambda value: value[:28],
)
def test_unguarded_change_fails_until_its_command_runs(workspace, unity, name, content, kind, verb):
    unity.write_file("Nested~/ProjectSettings/ProjectVersion.txt", "")
    unity.write_file(name, content)
    assert list_failures(workspace) == [(kind, name, shlex.join(["shaderproof", verb, name]))]
    assert workspace.run_command(verb, name, "--backend", "cpu").exit_code == 0
    assert list_failures(workspace) == []


def test_changes_without_effect_on_rendering_pass(workspace, unity):
    unity.write_file("Assets/Common.cginc", "// A comment.\r\n" + INCLUDE.replace("value", "x").replace(" {", "\r\n{"))
    unity.write_file("Assets/Logic.prefab", f"{HEADER}--- !u!114 &1\nMonoBehaviour:\n")
    unity.write_file("Assets/Draft.unity", f"{HEADER}--- !u!23 &1\nMeshRenderer:\n")
    unity.write_texture("Assets/unused.png", [[[0, 0, 0]]])
    unity.write_file("Assets/Plugins/Broken.shader", BROKEN)
    unity.write_file("shaderproof.toml", 'exclude = ["Assets/Plugins"]')
    baseline = (unity.root / BASELINE).read_bytes()
    assert list_failures(workspace) == []
    assert workspace.run_command("update").exit_code == 0
    assert (unity.root / BASELINE).read_bytes() == baseline


def test_moved_assets_keep_their_entries(workspace, unity):
    unity.write_file("Assets/A.shader", INCLUDING.replace("ENDCG", "float Unused() { return undeclared; }\nENDCG"))
    workspace.run_command("update", "--baseline")
    baseline = (unity.root / BASELINE).read_text()
    move_asset(unity, "Assets/A.shader", "Assets/A1.shader")
    move_asset(unity, "Assets/map.png", "Assets/moved.png")
    assert list_failures(workspace) == []
    assert "moved Assets/A1.shader (from Assets/A.shader)" in workspace.run_command("update").output
    assert (unity.root / BASELINE).read_text() == baseline.replace("A.shader", "A1.shader").replace("map.", "moved.")


def test_deleted_asset_passes_unless_an_unguarded_asset_uses_it(workspace, unity):
    (unity.root / "Assets/map.png").unlink()
    assert list_failures(workspace) == [("changed_asset", "Assets/map.png", "shaderproof update Assets/A.mat")]
    (unity.root / "Assets/A.mat").unlink()
    assert list_failures(workspace) == []
    workspace.run_command("update")
    assert "Assets/A.mat" not in (baseline := (unity.root / BASELINE).read_text())
    assert "map.png" not in baseline


def test_only_the_baseline_option_accepts_a_finding_of_a_known_asset(workspace, unity):
    error = "#error undeclared\n"  # in every variant, so that `init` renders nothing
    failure = ("build", "Assets/A.shader", "shaderproof update --baseline Assets/A.shader")
    unity.write_file("Assets/Common.cginc", error)
    for verb in ("update", "init"):
        assert workspace.run_command(verb, "--backend", "cpu").exit_code == 1
        assert list_failures(workspace) == [failure]
    assert "undeclared" in workspace.run_command("update", "--baseline", "--dry-run").output
    assert list_failures(workspace) == [failure]
    assert workspace.run_command(*failure[2].split()[1:]).exit_code == 0
    assert list_failures(workspace, "Assets/A.shader") == []

    unity.write_file("Assets/Common.cginc", INCLUDE)
    assert "fixed Assets/A.shader" in workspace.run_command("update").output
    unity.write_file("Assets/Common.cginc", error)
    assert failure in list_failures(workspace)


def test_init_and_check_count_a_finding_in_a_shared_include_once(workspace):
    unity = UnityProjectBuilder(workspace.root)
    unity.write_asset("Assets/Common.cginc", "#error Not ported.")
    for name in ("First", "Second"):
        unity.write_asset(f"Assets/{name}.shader", INCLUDING)
    assert " 1 accepted" in workspace.run_command("init", "--backend", "cpu").output
    assert "Baseline: 1 accepted finding," in workspace.run_command("check", "--backend", "cpu").output


def test_init_passes_and_records_everything_if_it_can_cover_nothing(workspace):
    unity = UnityProjectBuilder(workspace.root)
    unity.write_asset("Assets/Broken.shader", RAMP.replace("_Color *", "undeclared *"))
    unity.write_asset("Assets/Other/Fire.vfx", VFX)
    result = workspace.run_command("init", "Assets/Broken.shader", "--backend", "cpu")
    assert result.exit_code == 0
    assert "accepted a build finding of Assets/Broken.shader" in result.output
    assert "listed Assets/Other/Fire.vfx (Visual Effect Graph is not supported)" in result.output
    assert list_failures(workspace) == []
    assert list(workspace.read_report()["assets"]["unguarded"]) == ["Assets/Broken.shader", "Assets/Other/Fire.vfx"]


def test_asset_whose_case_is_deleted_is_new(workspace):
    case = workspace.write_case("a")
    workspace.run_command("update", "--baseline")
    case.unlink()
    assert list_failures(workspace) == [("new_asset", "cases/ramp.shader", "shaderproof init cases/ramp.shader")]


def test_without_a_baseline_only_build_errors_of_reached_shaders_fail(workspace):
    workspace.write_case("a")
    workspace.run_command("update")
    workspace.write_file("Other.shader", RAMP)
    result = workspace.run_check()
    assert result.exit_code == 0
    assert "1 asset without a case: Other.shader. To add cases: shaderproof init" in result.output
    workspace.write_file("Other.shader", BROKEN)
    assert [failure[:2] for failure in list_failures(workspace)] == [("build", "Other.shader")]
    assert list_failures(workspace, "a") == []
    workspace.write_file("cases/ramp.shader", BROKEN)
    assert [failure[:2] for failure in list_failures(workspace, "a")] == [("build", "cases/ramp.shader")]
    workspace.write_case("b", 'expect_failure = "a known defect"')
    assert list_failures(workspace, "a") == []
    assert not (workspace.root / BASELINE).exists()


def test_shader_is_built_with_the_include_directories_of_its_case(workspace):
    workspace.write_file("library/Common.cginc", INCLUDE)
    workspace.write_file("cases/ramp.shader", INCLUDING)
    workspace.write_case("a", 'include_dirs = ["../library"]')
    workspace.run_command("update", "--baseline")
    assert list_failures(workspace) == []
    assets = workspace.read_report()["assets"]
    assert (assets["build"]["shader_count"], assets["accepted_findings"], assets["unguarded"]) == (1, [], {})


def test_error_in_a_shared_include_appears_once_in_every_report(workspace, monkeypatch):
    workspace.write_file("cases/Common.cginc", BROKEN_INCLUDE)
    for name in ("ramp", "b <i>"):
        workspace.write_file(f"cases/{name}.shader", INCLUDING)
    workspace.write_case("a")
    workspace.run_command("update")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    result = workspace.run_check()
    assert "FAILED cases/Common.cginc, in 2 shaders (build)" in result.stdout
    assert "1 case passed; 1 build finding" in result.stdout
    assert result.stderr.count("::error file=cases/Common.cginc,line=2,col=25,title=shaderproof%3A build::") == 1
    junit = ElementTree.parse(workspace.root / "reports/junit.xml").getroot()
    assert (junit.get("tests"), junit.get("failures")) == ("2", "1")
    assert "Shaders: cases/b <i>.shader, cases/ramp.shader" in junit.find(".//failure[@type='build']").text
    assert (workspace.root / "reports/summary.md").read_text("utf-8").count("Common.cginc:2:25: error") == 1

    workspace.write_file("cases/Common.cginc", "#error in every variant\n")
    assert workspace.run_check().stdout.count("Common.cginc:1:") == 1


def test_merged_shards_have_the_failures_of_one_run(workspace, unity):
    unity.write_file("Assets/Common.cginc", BROKEN_INCLUDE)
    unity.write_file("Assets/B.shader", INCLUDING)
    workspace.run_check()
    expected = workspace.read_report()["assets"]
    assert [failure["kind"] for failure in expected["failures"]] == ["build", "new_asset", "changed_asset"]
    for shard in ("1/2", "2/2"):
        workspace.run_check("--shard", shard)
        assert workspace.read_report()["assets"]["build"]["shader_count"] == 1
    assert workspace.run_command("merge").exit_code == 1
    assert workspace.read_report()["assets"] == expected


def test_changed_option_builds_only_what_a_change_reaches(workspace, unity):
    def count_builds():
        workspace.run_check("--changed")
        return workspace.read_report()["assets"]["build"]["shader_count"]

    unity.write_file("Assets/B.shader", BROKEN)
    workspace.run_command("update", "--baseline")
    commit_project(workspace)
    assert count_builds() == 0
    unity.write_file("Assets/Common.cginc", INCLUDE + "// A comment.\n")
    assert count_builds() == 1
    baseline = (unity.root / BASELINE).read_text()
    unity.write_file(BASELINE, baseline.replace("findings = [\n ", "findings = [\n#"))
    assert [failure[:2] for failure in list_failures(workspace, "--changed")] == [("build", "Assets/B.shader")]
    unity.write_file(BASELINE, baseline)
    unity.write_version("2022.3.1f1")
    assert count_builds() == 2


def test_build_that_crashes_fails_and_keeps_its_digest_and_findings(workspace, unity, monkeypatch):
    def map_with_timeouts(self, function, items):
        for item in items:
            is_build = isinstance(item, asset_runner.AssetTask) and item.builds
            yield item, Crash("stopped after 1 seconds") if is_build else function(item)

    unity.write_file("Assets/A.shader", BROKEN)
    workspace.run_command("update", "--baseline")
    baseline = (unity.root / BASELINE).read_text()
    monkeypatch.setattr(InlinePool, "map", map_with_timeouts)
    result = workspace.run_command("update", "-j", "1")
    assert result.exit_code == 1
    assert "the build of Assets/A.shader did not finish: stopped after 1 seconds" in result.output
    assert (unity.root / BASELINE).read_text() == baseline


def test_invalid_baseline_is_an_error_and_is_not_replaced(workspace, unity):
    unity.write_file(BASELINE, "version = 1\n<<<<<<< HEAD\n")
    for verb in ("check", "update", "init"):
        result = workspace.run_command(verb, "--backend", "cpu")
        assert result.exit_code == 2
        assert f"{BASELINE}:2:1: error: this merge conflict is not resolved" in result.output
    assert (unity.root / BASELINE).read_text() == "version = 1\n<<<<<<< HEAD\n"


@pytest.mark.parametrize("decision", ["accepted", "rejected"])
def test_review_updates_the_baseline_only_for_accepted_cases(workspace, monkeypatch, decision):
    workspace.write_case("a")
    workspace.run_command("update", "--baseline")
    baseline = (workspace.root / BASELINE).read_text()
    unused_function = "float4 _Color; float Unused() { return 1; }"
    workspace.write_file(
        "cases/ramp.shader", RAMP.replace("i.uv, 1", "i.uv, 0").replace("float4 _Color;", unused_function)
    )
    monkeypatch.setattr(ReviewServer, "serve_forever", lambda server, **_: server.review.decide_cases(["a"], decision))
    expected_status = 0 if decision == "accepted" else 1
    assert workspace.run_command("review", "--no-open", "--backend", "cpu").exit_code == expected_status
    assert workspace.run_check().exit_code == expected_status
    assert ((workspace.root / BASELINE).read_text() == baseline) == (decision == "rejected")


def test_long_list_of_baseline_changes_is_abbreviated(workspace):
    unity = UnityProjectBuilder(workspace.root)
    for index in range(13):
        unity.write_asset(f"Assets/Fire{index}.vfx", VFX)
    output = workspace.run_command("update", "--baseline").output
    assert output.count("baseline: listed Assets/") == 10
    assert "baseline: listed 3 more files" in output


def test_init_writes_nothing_if_the_project_settings_are_lfs_pointers(workspace):
    unity = UnityProjectBuilder(workspace.root)
    unity.write_asset("Assets/A.shader", RAMP)
    unity.write_file("ProjectSettings/ProjectSettings.asset", projects.LFS_POINTER)
    files = projects.read_files(workspace.root)
    result = workspace.run_command("init", "--backend", "cpu")
    assert (result.exit_code, projects.read_files(workspace.root)) == (2, files)
    assert "ProjectSettings.asset is a Git LFS pointer" in result.output
