"""The build check repeats only the work that an edit affects, and never returns a stale result."""

import os
from pathlib import Path

import pytest

from build_rules import format_fragment_code, format_program
from planning import write_shader
from shaderproof.analysis.build_check import variant_checker
from shaderproof.analysis.build_check.asset_builder import AssetBuilder
from shaderproof.analysis.build_check.assets import build_asset
from shaderproof.analysis.build_check.program_builder import ProgramBuilder
from shaderproof.analysis.build_check.results import BuildOptions
from shaderproof.analysis.build_check.rules.lowering import LoweringChecker
from shaderproof.frontend.hlsl.lowering import checks
from shaderproof.unity.dependencies import track_dependencies

OPTIONS = BuildOptions(platforms=("d3d11",))


@pytest.fixture(autouse=True)
def cache_directory(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("SHADERPROOF_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def calls(monkeypatch):
    """The assets, programs and functions that are built, each as a word."""
    recorded = []

    def record_calls(owner, name, describe):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args: recorded.append(describe(*args)) or original(*args))

    record_calls(AssetBuilder, "build_asset", lambda _: "asset")
    record_calls(ProgramBuilder, "build_program", lambda _: "program")
    record_calls(checks, "_check_function", lambda _, function: function.name)
    return recorded


def write_passes(directory, first_body, second_body):
    codes = format_fragment_code("", first_body), format_fragment_code('#include "shared.hlsl"', second_body)
    return Path(write_shader(directory, "".join(format_program(code, state="ZWrite Off") for code in codes)))


def describe_errors(path):
    return [(item.diagnostic.span.line, item.diagnostic.message) for item in build_asset(path, OPTIONS).findings]


def test_unchanged_contents_are_not_built_again_and_keep_errors_and_dependencies(tmp_path, calls):
    (include := tmp_path / "shared.hlsl").write_text("float Helper() { return bad; }")
    expected = describe_errors(path := write_passes(tmp_path, "return 1;", "return 2;"))
    calls.clear()
    os.utime(include, (1, 1))
    with track_dependencies() as dependencies:
        assert describe_errors(path) == expected == [(1, "undeclared variable 'bad'")]
    assert not calls and {path, include} <= dependencies.files


def test_edit_rechecks_one_function_and_moves_the_errors_of_other_passes(tmp_path, calls):
    (tmp_path / "shared.hlsl").write_text("")
    [(line, message)] = describe_errors(write_passes(tmp_path, "return 1;", "return bad;"))
    calls.clear()
    variant_checker._valid_keys.clear()  # as in a new process
    assert describe_errors(write_passes(tmp_path, "\n\nreturn 1.5;", "return bad;")) == [(line + 2, message)]
    assert calls == ["asset", "program", "frag"]


def test_equal_programs_and_stages_of_other_shaders_are_not_built_again(tmp_path, calls, monkeypatch):
    def build_shader(name, body, padding=""):
        program = format_program(format_fragment_code("", body), state=f"ZWrite Off{padding}")
        return describe_errors(Path(write_shader(tmp_path, program, name=name)))

    [(line, message)] = build_shader("First", "return bad;")
    calls.clear()
    assert build_shader("Copy", "return bad;", "\n\n") == [(line + 2, message)]
    assert calls == ["asset"]
    stages = []
    monkeypatch.setattr(LoweringChecker, "_check_ir", lambda _, code, __: stages.append(code.stage) or [])
    assert build_shader("Red", "return 1;") == build_shader("Green", "return 2;") == []
    assert stages == ["vertex", "fragment", "fragment"]


def test_created_and_edited_includes_invalidate_the_result(tmp_path):
    path = write_passes(tmp_path, "return 1;", "return Helper();")
    assert "cannot find" in describe_errors(path)[0][1]
    (tmp_path / "shared.hlsl").write_text("float Helper() { return 1; }")
    assert not describe_errors(path)
    (tmp_path / "shared.hlsl").write_text("float Helper(float x) { return 1; }")
    assert "no function matches" in describe_errors(path)[0][1]
