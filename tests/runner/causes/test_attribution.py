"""Tests which of the changed files each failure is attributed to."""

import pytest

from report.samples import create_case, create_run
from shaderproof.report.causes import list_cause_titles
from shaderproof.runner.causes.attribution import find_causes
from shaderproof.runner.causes.descriptions import ChangedFile
from shaderproof.runner.results import AssetFailure, AssetFailureKind, AssetSummary, Message, Verdict
from unity_projects import format_builtin_reference, format_material

A, B = (ChangedFile(path, b"int x;\n" * 20, b"uint x;\n" + b"int x;\n" * 19) for path in ("a.hlsl", "b.hlsl"))
COMMENTED = ChangedFile("b.hlsl", b"int x;", b"int x; // comment")


def attribute_cases(files, *cases, **fields):
    """Return the ids by cause title. Each of `cases` is a verdict and the space-separated paths that it depends on."""
    results = [
        create_case(str(index), Verdict(verdict), dependencies=paths.split(), messages=messages)
        for index, (verdict, paths, *messages) in enumerate(cases)
    ]
    causes = find_causes(create_run(*results, **fields), files)
    return {title: cause.cases for title, cause in zip(list_cause_titles(causes), causes, strict=True)}


def test_failures_that_share_a_changed_file_are_one_cause():
    cases = ("changed", "a.hlsl x"), ("both", "a.hlsl y"), ("passed", "a.hlsl"), ("changed", "z"), ("missing", "a.hlsl")
    assert attribute_cases([A], *cases) == {"a.hlsl changed 2 images": ("0", "1")}


@pytest.mark.parametrize(
    "files, other_cases",
    [
        pytest.param([A, COMMENTED], [], id="comment"),
        pytest.param([A, B], [("passed", "b.hlsl")], id="passing reader"),
        pytest.param([A, ChangedFile("b.hlsl", None, b"int x;")], [], id="added"),
    ],
)
def test_second_changed_file_is_cleared(files, other_cases):
    assert attribute_cases(files, ("changed", "a.hlsl b.hlsl"), *other_cases) == {"a.hlsl changed 1 image": ("0",)}


def test_case_with_two_possible_causes_is_not_in_the_group_of_either():
    cases = ("changed", "a.hlsl"), ("changed", "a.hlsl"), ("changed", "a.hlsl b.hlsl"), *[("passed", "a.hlsl")] * 5
    assert attribute_cases([A, B], *cases) == {
        "a.hlsl changed 2 images": ("0", "1"),
        "One of a.hlsl, b.hlsl changed 1 image": ("2",),
    }


@pytest.mark.parametrize("line, title", [(1, "b.hlsl failed 1 case"), (15, "One of a.hlsl, b.hlsl failed 1 case")])
def test_error_selects_a_file_only_if_it_is_at_the_edit(line, title):
    error = Message("error", "unknown name", "", "b.hlsl", line)
    assert attribute_cases([A, B], ("error", "a.hlsl b.hlsl", error)) == {title: ("0",)}


def test_edits_to_one_property_in_several_materials_are_one_cause():
    def edit_material(path, name):
        old, new = (format_material(format_builtin_reference(46), floats={name: value}).encode() for value in (0, 1))
        return ChangedFile(path, old, new)

    files = [edit_material("a.mat", "_Gloss"), edit_material("b.mat", "_Gloss"), edit_material("x/a.mat", "_Metallic")]
    assert attribute_cases(files, *(("changed", file.path) for file in files)) == {
        "2 files (_Gloss) changed 2 images": ("0", "1"),
        "x/a.mat (_Metallic) changed 1 image": ("2",),
    }


def test_build_findings_are_grouped_by_the_changed_include():
    failures = [
        AssetFailure(AssetFailureKind.BUILD, (name,), Message("error", "", "", name, 3), dependencies=("a.hlsl",))
        for name in ("x.shader", "y.shader")
    ]
    causes = attribute_cases([A], ("changed", "a.hlsl"), assets=AssetSummary(failures=failures))
    assert causes == {"a.hlsl changed 1 image and added 2 build findings": ("0",)}


@pytest.mark.parametrize(("old", "new", "verb"), [(b"x", None, "Deleting"), (None, b"x", "Adding")])
def test_added_or_deleted_asset_and_its_meta_file_are_one_cause(old, new, verb):
    files = [ChangedFile(path, old, new) for path in ("a.png", "a.png.meta")]
    assert attribute_cases(files, ("changed", "a.png a.png.meta")) == {f"{verb} a.png changed 1 image": ("0",)}
