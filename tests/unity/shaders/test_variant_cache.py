"""Tests that variants loaded from the disk cache behave like freshly compiled ones."""

from pathlib import Path

import numpy as np
import pytest

import planning
from shaderproof import ShaderproofError
from shaderproof.backends import cpu
from shaderproof.config.settings import find_project
from shaderproof.runner.case_runner import load_entry
from shaderproof.runner.discovery import discover_entries
from shaderproof.runner.rendering import plan_case
from shaderproof.unity.shaders import compiler, programs

SHADER = """Shader "Stored" { SubShader { Pass {
CGPROGRAM
#pragma vertex vert
#pragma fragment frag
#pragma multi_compile _ BRIGHT
#include "tint.cginc"
float _Rounds; float half_done() { if (_Rounds > 0) return 0; }
float4 vert(float4 p : POSITION) : SV_POSITION { return UnityObjectToClipPos(p); }
float4 frag() : SV_Target
{
    float3 color = TINT.xyzw + half_done();
    for (float round = 0; round != _Rounds; round++)
        color = color.gbr;
#ifdef BRIGHT
    color = 1;
#endif
    return float4(color, 1);
}
ENDCG
} } }
"""


@pytest.fixture(autouse=True)
def compiler_calls(monkeypatch):
    """Records the arguments of each compiler call, and disables the in-memory variant cache."""
    calls, compile_variant = [], compiler.compile_variant
    monkeypatch.setattr(
        compiler, "compile_variant", lambda *arguments: (calls.append(arguments), compile_variant(*arguments))[1]
    )
    monkeypatch.setattr(programs, "_get_cached_variant", programs._get_cached_variant.__wrapped__)
    return calls


@pytest.fixture
def shader_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("SHADERPROOF_CACHE", str(tmp_path / "cache"))
    (tmp_path / "library").mkdir()
    (tmp_path / "library/tint.cginc").write_text("#define TINT float4(1, 0, 0, 1)")
    (tmp_path / "a.shader").write_text(SHADER)
    return tmp_path


def plan_scene(shader_directory, **keys):
    return planning.plan_scene(
        shader=str(shader_directory / "a.shader"),
        size=(4, 4),
        include_dirs=(str(shader_directory / "library"),),
        **keys,
    )


def render_color(shader_directory, **keys):
    return cpu.render_frame(plan_scene(shader_directory, **keys).frame)[2, 2].tolist()


def test_cache_hit_preserves_warnings_and_dependencies(shader_directory, compiler_calls):
    first, second = plan_scene(shader_directory), plan_scene(shader_directory)
    assert len(compiler_calls) == 1
    assert first.warnings
    assert first.warnings == second.warnings
    assert first.files == second.files == {shader_directory / "a.shader", shader_directory / "library/tint.cginc"}
    assert np.array_equal(cpu.render_frame(first.frame), cpu.render_frame(second.frame))


def test_cached_loop_preserves_source_location(shader_directory, compiler_calls):
    for _ in range(2):
        with pytest.raises(ShaderproofError, match=r"a\.shader:12:5: error: this loop does not end"):
            render_color(shader_directory, properties={"_Rounds": 0.5})
    assert len(compiler_calls) == 1


def test_identical_code_in_two_files_has_separate_locations(shader_directory):
    arrays = "float a[20000]; a[_Rounds] = 1; float3 color = a[_Rounds + 1];"
    for name in ("a.shader", "b.shader"):
        (shader_directory / name).write_text(SHADER.replace("float3 color = TINT.xyzw + half_done();", arrays))
        with pytest.raises(ShaderproofError, match=rf"{name}:11:.* the limit is 16,384"):
            cpu.render_frame(
                planning.plan_scene(
                    shader=str(shader_directory / name), include_dirs=(str(shader_directory / "library"),)
                ).frame
            )


def test_any_changed_input_invalidates_cache_entry(shader_directory):
    assert render_color(shader_directory) == [255, 0, 0]
    assert render_color(shader_directory, keywords=("BRIGHT",)) == [255, 255, 255]
    (shader_directory / "library/tint.cginc").write_text("#define TINT float4(0, 1, 0, 1)")
    assert render_color(shader_directory) == [0, 255, 0]
    (shader_directory / "Tint.cginc").write_text("#define TINT float4(0, 0, 1, 1)")  # shadows the one in library/
    assert render_color(shader_directory) == [0, 0, 255]
    (shader_directory / "a.shader").write_text(SHADER.replace("TINT.xyzw", "TINT.zzxw "))
    assert render_color(shader_directory) == [255, 255, 0]
    for name in ("Tint.cginc", "library/tint.cginc"):
        (shader_directory / name).unlink()
    with pytest.raises(ShaderproofError, match="cannot find the include file"):
        render_color(shader_directory)


def test_example_programs_round_trip_through_cache(tmp_path, monkeypatch, compiler_calls):
    def format_programs():
        frames = (plan_case(load_entry(project, entry)).frame for entry in discover_entries(project)[::10])
        draws = (draw for frame in frames for draw in frame.draws)
        return [
            (stage.format_text(), [str(statement.span) for statement in stage.statements])
            for draw in draws
            for stage in draw.program.shaders
        ]

    monkeypatch.setenv("SHADERPROOF_CACHE", str(tmp_path))
    project = find_project(Path(__file__).parents[3])
    fresh, count = format_programs(), len(compiler_calls)
    assert format_programs() == fresh
    assert len(compiler_calls) == count > 20
