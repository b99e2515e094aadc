"""Only the values that are equal in every iteration are computed before a loop."""

from compiling import lower_source
from shaderproof.backends.cpu.loop_invariants import find_loop_invariants
from shaderproof.ir import Op

SOURCE = """
float scale;
float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    float total = 0, offset = 0;
    [loop] for (int k = 0; k < scale; k++) offset += uv.y;
    [loop] for (int i = 0; i < scale; i++)
    {
        total += sqrt(offset) + sin(scale) + cos(total);
        [branch] if (total > 1) total = floor(uv.x);
    }
    return total;
}"""
OBSERVED_OPS = {Op.SQRT, Op.SIN, Op.COS, Op.FLOOR}


def test_shader_loop_has_the_unconditional_values_of_unchanged_variables():
    shader = lower_source(SOURCE)
    invariants = find_loop_invariants(shader.loops[1].body, shader.variables)
    assert {value.op for value in invariants} & OBSERVED_OPS == {Op.SQRT, Op.SIN}


def test_packet_loop_has_the_values_of_uniforms():
    invariants = find_loop_invariants(lower_source(SOURCE).body, ())
    assert {value.op for value in invariants} & OBSERVED_OPS == {Op.SIN}
