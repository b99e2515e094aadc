"""A specialized shader renders the bytes of the generic shader, and a shader has a bounded number of them."""

from unittest.mock import Mock

import pytest

from compiling import lower_source
from frames import (
    SOLID,
    build_shader,
    create_draw,
    create_framebuffer,
    create_render_pass,
    pass_vertex_through,
    render_commands,
    render_draws,
)
from shaderproof import ir
from shaderproof.backends.cpu import specialization
from shaderproof.backends.cpu.specialization import specialize_for_uniforms

SOURCE = """
float4 mode; float scale;
float ComputeFeature(float x)
{
    if (mode.x < 0.5) return 0;
    for (int i = 0; i < mode.x; i++) x = sin(x * 3) + scale;
    return x;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    float feature = ComputeFeature(uv.x), edge = uv.y, slope = 0;
    if (frac(uv.x * 3.3 + uv.y) < 0.5)
    {
        if (mode.y > 0) edge = uv.x * 7;
        slope = ddx(edge);  // reads inactive lanes, in which `edge` was stored only if it is not read later
    }
    if (mode.z > 0 && uv.x > 0.5) slope += edge;
    if (mode.w > 0 || scale < 0) discard;
    return float4(feature * (1 / scale), sin(feature + 1), slope, scale);
}"""


@pytest.fixture
def program_factory(tmp_path, monkeypatch):
    """A function that creates a new program of `SOURCE`, as a later run does. Any shader may be specialized."""
    monkeypatch.setenv("SHADERPROOF_CACHE", str(tmp_path))
    monkeypatch.setattr(specialization, "_MIN_STATEMENTS", 0)
    monkeypatch.setattr(specialization, "_MAX_SPECIALIZED_FRACTION", 100)
    return lambda: ir.link_program(build_shader(ir.ShaderStage.VERTEX, pass_vertex_through), lower_source(SOURCE))


def select_fragment(program, mode, scale=1):
    return specialize_for_uniforms(program, create_draw(program, uniforms={"mode": mode, "scale": scale})).fragment


def test_specializations_render_the_same_bytes_as_the_generic_shader(program_factory, monkeypatch):
    def render_modes(program):
        draws = [create_draw(program, uniforms={"mode": mode, "scale": scale}) for mode, scale in values]
        return [render_draws("cpu", draw).tobytes() for draw in draws]

    values = [((0, 0, 0, 0), 0), ((0, 1, 0, 0), 2), ((2, 1, 1, 0), 2), ((3, 1, 1, 0), 0.5), ((0, 0, 0, 1), 1)]
    actual = render_modes(program_factory())
    monkeypatch.setattr(specialization, "_MIN_STATEMENTS", 10**9)
    assert actual == render_modes(program_factory())
    assert len(set(actual)) == len(values)


def test_repeated_frame_selects_the_specialization_of_its_current_uniforms(program_factory):
    program, targets = program_factory(), create_framebuffer()
    for mode in [(0, 0, 0, 0)] * 3 + [(0, 0, 0, 1)]:
        render_pass = create_render_pass(targets, create_draw(program, uniforms={"mode": mode, "scale": 1}))
        is_discarded = not render_commands("cpu", [render_pass], targets.color).any()
        assert is_discarded == mode[3]


def test_draws_that_take_the_same_branches_share_a_smaller_shader(program_factory):
    program = program_factory()
    shader = select_fragment(program, (0, 0, 0, 0))
    assert shader.statement_count < program.fragment.statement_count / 2
    assert not shader.has_loops
    assert select_fragment(program, (0, 0, 0, 0), scale=5) is select_fragment(program, (0.25, 0, 0, 0)) is shader
    assert select_fragment(program, (1, 0, 0, 0)).has_loops


def test_animated_uniform_stops_deciding_branches(program_factory):
    program = program_factory()
    shaders = [select_fragment(program, (0, 0, 0, 0), scale=frame + 1) for frame in range(40)]
    assert len(set(shaders)) == 2
    assert shaders[0].statement_count < shaders[-1].statement_count < program.fragment.statement_count
    assert not shaders[-1].has_loops


def test_later_run_selects_a_specialization_without_reading_the_body(program_factory):
    expected = select_fragment(program_factory(), (1, 0, 1, 0))
    generic = program_factory()
    read_body = Mock(return_value=generic.fragment.body)
    cached = ir.ShaderModule(ir.ShaderStage.FRAGMENT, read_body, summary=generic.fragment.create_summary())
    actual = select_fragment(generic.replace_shader(cached), (1, 0, 1, 0))
    assert (actual.digest, read_body.call_count) == (expected.digest, 0)
    assert actual.format_text() == expected.format_text()


@pytest.mark.parametrize(("limit", "value"), [("_MAX_SPECIALIZATIONS", 1), ("_MAX_SPECIALIZED_FRACTION", 0.8)])
def test_generic_shader_is_used_once_specializations_exceed_a_limit(program_factory, monkeypatch, limit, value):
    monkeypatch.setattr(specialization, limit, value)
    program = program_factory()
    assert select_fragment(program, (0, 0, 0, 0)) is not program.fragment
    assert select_fragment(program, (1, 1, 1, 0)) is program.fragment
    later_program = program_factory()
    assert select_fragment(later_program, (0, 0, 0, 0)) is later_program.fragment


def test_program_without_branches_is_not_specialized(program_factory):
    assert specialize_for_uniforms(SOLID, create_draw()) is SOLID
