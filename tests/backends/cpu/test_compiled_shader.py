"""A shader starts at a tier that suits its image, and is optimized when it has run long enough."""

import pytest

from compiling import parse_source
from frames import SOLID
from shaderproof import ir
from shaderproof.backends.cpu.compiled_shader import CompiledShader
from shaderproof.jit import Tier


@pytest.fixture
def shader_factory(tmp_path, monkeypatch):
    """A function that creates a new `CompiledShader` for one shader, as a later run does."""
    monkeypatch.setenv("SHADERPROOF_CACHE", str(tmp_path))
    return lambda: CompiledShader(SOLID.fragment, None, SOLID.fragment.digest)


def test_first_tier_rises_with_the_image_size(shader_factory):
    assert [shader_factory().get_routine(size * size).tier for size in (256, 512, 2048)] == list(Tier)


def test_frequently_executed_shader_is_optimized_and_cached(shader_factory):
    first = shader_factory()
    routine = first.get_routine(512 * 512)
    first.record_run_time(0.001)
    assert routine.tier is shader_factory().get_routine().tier is Tier.QUICK
    first.record_run_time(1)
    assert routine.tier is shader_factory().get_routine().tier is Tier.OPTIMIZED


def test_only_texture_accesses_in_a_loop_are_listed_for_immediate_compilation():
    text = """
        sampler2D inside, outside; float count;
        float4 main(float2 uv : TEXCOORD0) : SV_Target {
            float4 sum = tex2D(outside, uv);
            for (int i = 0; i < count; i++) sum += tex2Dlod(inside, sum);
            return sum;
        }"""
    shader, _ = parse_source(text).lower_entry_point("main", ir.ShaderStage.FRAGMENT)
    assert [access.binding.texture for access, _ in shader.texture_accesses_in_loops] == ["inside"]
