"""Tests the causes that a check finds with Git, in a shallow clone and without Git. No image is rendered."""

import os
import shutil
import subprocess

import pytest

from projects import RAMP, run_git
from report.samples import create_case, create_run
from shaderproof.config.settings import find_project
from shaderproof.report.causes import list_cause_titles
from shaderproof.runner.baseline.file import BaselineEntry, write_baseline
from shaderproof.runner.baseline.file_digests import compute_asset_digest
from shaderproof.runner.causes.checking import find_check_causes
from shaderproof.runner.results import AssetFailure, AssetFailureKind, AssetSummary, Message, Verdict
from shaderproof.sandbox import Sandbox, activate_sandbox, resolve_roots

DEPENDENCIES = {
    "toon": ["lib/Light.hlsl", "Toon.hlsl", "Shared.hlsl"],
    "water": ["lib/Light.hlsl", "Water.hlsl", "Shared.hlsl"],
    "sky": ["Sky.hlsl", "Shared.hlsl"],
}


@pytest.fixture
def files(workspace):
    """The workspace with the files of `DEPENDENCIES` and, 10 seconds newer, their goldens."""
    for path in set().union(*DEPENDENCIES.values()):
        os.utime(workspace.write_file(path, f'#define FILE "{path}"\nint value = 1;\n'), (10, 10))
    for name in DEPENDENCIES:
        os.utime(workspace.write_file(f"golden/{name}.png", name), (20, 20))
    return workspace


@pytest.fixture
def repository(files):
    run_git("init", "-b", "main")
    commit_all()
    return files


def commit_all():
    run_git("add", "--all")
    run_git("commit", "--message", "edit")


def set_value(workspace, path, value):
    text = (workspace.root / path).read_text()
    workspace.write_file(path, f"{text.partition('int ')[0]}int value = {value};\n")


def find_causes(*failing_ids, dependencies=DEPENDENCIES, verdict=Verdict.CHANGED, **fields):
    """Return the causes by title of a run in which the cases `failing_ids` have `verdict` and `fields`."""
    cases = [
        create_case(name, verdict, dependencies=paths, **fields)
        if name in failing_ids
        else create_case(name, Verdict.PASSED, dependencies=paths)
        for name, paths in dependencies.items()
    ]
    causes = find_check_causes(find_project(), create_run(*cases))
    return dict(zip(list_cause_titles(causes), causes, strict=True))


def list_edited_lines(cause):
    return [line for change in cause.changes for hunk in change.hunks for line in hunk.lines if line[0] != " "]


@pytest.mark.parametrize("commit_count", [0, 1, 3])
def test_base_is_the_commit_of_the_golden(repository, commit_count):
    set_value(repository, "lib/Light.hlsl", 2)
    for index in range(commit_count):
        repository.write_file("README.md", str(index))
        commit_all()
    cause = find_causes("toon", "water")["Light.hlsl changed 2 images"]
    assert list_edited_lines(cause) == ["-int value = 1;", "+int value = 2;"]


def test_each_golden_has_its_own_base(repository):
    set_value(repository, "Toon.hlsl", 2)
    set_value(repository, "Sky.hlsl", 2)
    repository.write_file("golden/toon.png", "accepted")
    commit_all()
    set_value(repository, "Toon.hlsl", 3)
    causes = find_causes("toon", "sky")
    assert list_edited_lines(causes["Toon.hlsl changed 1 image"]) == ["-int value = 2;", "+int value = 3;"]
    assert list_edited_lines(causes["Sky.hlsl changed 1 image"]) == ["-int value = 1;", "+int value = 2;"]


def test_file_with_two_old_versions_is_one_cause(repository):
    repository.write_file("lib/Light.hlsl", (repository.root / "lib/Light.hlsl").read_text() + "int accepted;\n")
    repository.write_file("golden/toon.png", "accepted")
    commit_all()
    repository.write_file("lib/Light.hlsl", (repository.root / "lib/Light.hlsl").read_text() + "int a;\n" * 2)
    cause = find_causes("toon", "water")["Light.hlsl changed 2 images"]
    assert list_edited_lines(cause) == ["+int a;", "+int a;", "+int accepted;", "+int a;", "+int a;"]


def test_change_that_explains_the_images_precedes_that_of_a_build_finding(repository):
    set_value(repository, "Toon.hlsl", 2)
    commit_all()
    repository.write_file("Toon.hlsl", (repository.root / "Toon.hlsl").read_text() + "invalid\n")
    finding = AssetFailure(AssetFailureKind.BUILD, ("Toon.hlsl",), Message("error", "", "", "Toon.hlsl", 3))
    case = create_case("toon", Verdict.CHANGED, dependencies=["Toon.hlsl"])
    [cause] = find_check_causes(find_project(), create_run(case, assets=AssetSummary(failures=[finding])))
    assert [change.line for change in cause.changes] == [2, 3]


def test_golden_that_a_merge_brings_has_the_base_of_its_branch(repository):
    run_git("checkout", "-b", "feature")
    set_value(repository, "lib/Light.hlsl", 2)
    commit_all()
    run_git("checkout", "main")
    set_value(repository, "Toon.hlsl", 2)
    repository.write_file("golden/toon.png", "accepted")
    commit_all()
    run_git("checkout", "feature")
    run_git("merge", "main")
    assert list(find_causes("toon")) == ["Light.hlsl changed 1 image"]


def test_uncommitted_golden_excludes_the_edits_before_it(repository):
    set_value(repository, "Toon.hlsl", 2)
    os.utime(repository.root / "Toon.hlsl", (30, 30))
    os.utime(repository.write_file("golden/toon.png", "accepted"), (40, 40))
    set_value(repository, "lib/Light.hlsl", 2)
    assert list(find_causes("toon")) == ["Light.hlsl changed 1 image"]


@pytest.mark.parametrize("is_staged", [False, True])
def test_moved_file_is_compared_with_its_old_path(repository, is_staged):
    for name in ("Toon.hlsl", "Shared.hlsl"):
        shutil.move(name, "lib")
    repository.write_file("lib/Toon.hlsl", (repository.root / "lib/Toon.hlsl").read_text() + "int added;\n")
    if is_staged:
        run_git("add", "--all")
    causes = find_causes("toon", dependencies={"toon": ["lib/Toon.hlsl", "lib/Shared.hlsl"]})
    cause = causes["Toon.hlsl changed 1 image"]
    assert (cause.changes[0].old_path, list_edited_lines(cause)) == ("Toon.hlsl", ["+int added;"])


def test_deleted_file_is_found_by_its_name_in_the_error(repository):
    (repository.root / "lib/Light.hlsl").unlink()
    error = Message("error", "cannot find the include file 'lib/Light.hlsl'", "", "Toon.hlsl", 1)
    causes = find_causes("toon", dependencies={"toon": ["Toon.hlsl"]}, verdict=Verdict.ERROR, messages=[error])
    assert list(causes) == ["Deleting Light.hlsl failed 1 case"]


def test_ignored_file_is_not_an_addition(repository):
    repository.write_file(".gitignore", "Library")
    repository.write_file("Library/a.hlsl", "int a;")
    repository.write_file("Shadowing.hlsl", "int a;")
    causes = find_causes("toon", dependencies={"toon": ["Library/a.hlsl", "Shadowing.hlsl", "Absent.png.meta"]})
    assert list(causes) == ["Adding Shadowing.hlsl changed 1 image"]


def test_submodule_is_compared_with_its_recorded_commit(files, monkeypatch):
    for directory in (files.root / "lib", files.root):
        monkeypatch.chdir(directory)
        run_git("init")
        commit_all()
    set_value(files, "lib/Light.hlsl", 2)
    run_git("-C", "lib", "commit", "--all", "--message", "edit")
    assert list_edited_lines(find_causes("toon")["Light.hlsl changed 1 image"]) == [
        "-int value = 1;",
        "+int value = 2;",
    ]


def test_old_content_outside_the_sandbox_is_not_read(repository):
    repository.write_file("lib/Light.hlsl", "int value = 2;\n")
    allowed_paths = [path for path in repository.root.iterdir() if path.name not in ("lib", ".git")]
    project, run = find_project(), create_run(create_case("toon", Verdict.CHANGED, dependencies=["lib/Light.hlsl"]))
    assert list_edited_lines(*find_check_causes(project, run))
    with activate_sandbox(Sandbox(resolve_roots(allowed_paths))):
        assert not any(map(list_edited_lines, find_check_causes(project, run)))


def test_number_of_git_commands_does_not_depend_on_the_failures(repository, monkeypatch):
    dependencies = {f"case{index}": [f"{index}.hlsl", "Shared.hlsl"] for index in range(30)}
    for index, name in enumerate(dependencies):
        repository.write_file(f"{index}.hlsl", "int value = 1;\n")
        repository.write_file(f"golden/{name}.png", name)
        if index % 10 == 9:
            commit_all()
    for index in range(30):
        set_value(repository, f"{index}.hlsl", 2)
    commands, run_process = [], subprocess.run
    monkeypatch.setattr(
        subprocess, "run", lambda line, **options: commands.append(line) or run_process(line, **options)
    )
    assert len(find_causes("case0", dependencies=dependencies)) == 1
    single_count = len(commands)
    assert len(find_causes(*dependencies, dependencies=dependencies)) == 30
    assert len(commands) == 2 * single_count


def test_shallow_clone_infers_the_shared_dependency(repository, tmp_path_factory, monkeypatch):
    set_value(repository, "lib/Light.hlsl", 2)
    commit_all()
    run_git("clone", "--depth=1", repository.root.as_uri(), str(clone := tmp_path_factory.mktemp("clone")))
    monkeypatch.chdir(clone)
    assert list(find_causes("toon", "water")) == ["Light.hlsl changed 2 images (inferred)"]
    assert list(find_causes("toon", "water", "sky")) == ["Shared.hlsl changed 3 images (inferred)"]


def test_inference_prefers_a_file_that_is_newer_than_the_golden(files):
    assert list(find_causes("toon")) == ["Toon.hlsl changed 1 image (inferred)"]
    set_value(files, "Shared.hlsl", 2)
    assert list(find_causes("toon")) == ["Shared.hlsl changed 1 image (inferred)"]


def test_inference_prefers_a_file_that_differs_from_the_baseline(files):
    entry = BaselineEntry(digest=compute_asset_digest(files.root / "Shared.hlsl"))
    write_baseline(find_project(), {"Shared.hlsl": entry})
    set_value(files, "Shared.hlsl", 2)
    os.utime(files.root / "Shared.hlsl", (10, 10))
    assert list(find_causes("toon")) == ["Shared.hlsl changed 1 image (inferred)"]


def test_check_and_merge_report_the_cause(workspace):
    workspace.write_case("first")
    workspace.write_case("second")
    workspace.run_command("update")
    run_git("init")
    commit_all()
    workspace.write_file("cases/ramp.shader", RAMP.replace("i.uv, 1, 1", "i.uv, 0, 1"))
    assert workspace.run_check().output.startswith(
        "CAUSE ramp.shader changed 2 images\n  cases/ramp.shader:10\n  - float4"
    )
    for shard in ("1/2", "2/2"):
        workspace.run_check("--shard", shard)
    workspace.run_command("merge")
    results = workspace.read_report()
    assert [(cause["cases"], cause["changes"]) for cause in results["causes"]] == [(["first", "second"], [0])]
    assert [(change["path"], change["line"]) for change in results["file_changes"]] == [("cases/ramp.shader", 10)]
