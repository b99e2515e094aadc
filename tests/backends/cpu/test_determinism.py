"""The CPU backend renders identical bytes for any thread count, instruction set and compilation tier."""

import json
import os
import subprocess
import sys
from pathlib import Path

import shaderproof
from shaderproof.jit import get_processor

DIGESTS = Path(__file__).with_name("digests.py")


def compute_digests(tier, **environment):
    process = subprocess.run(
        [sys.executable, DIGESTS, tier, "--step=12"], env=os.environ | environment, capture_output=True, text=True
    )
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def test_image_digests_match_across_instruction_sets_and_thread_counts():
    levels = {"x86-64": "sse2", "x86-64-v3": "avx2", "x86-64-v4": "avx512vl"}
    supported_levels = [level for level, feature in levels.items() if get_processor().has_feature(feature)]
    expected = compute_digests("optimized", SHADERPROOF_THREADS="1")  # for this processor, which has the highest level
    assert len(expected) > 9
    assert compute_digests("interpreted", SHADERPROOF_THREADS="2") == expected
    for thread_count, level in enumerate(supported_levels[:-1] or [""], start=3):
        assert compute_digests("quick", SHADERPROOF_THREADS=str(thread_count), SHADERPROOF_CPU=level) == expected


NAN_BITS = """
Shader "Bits" { SubShader { Pass { CGPROGRAM
#pragma vertex vert
#pragma fragment frag
float _Zero;
struct Varyings { float4 position : SV_POSITION; float made : TEXCOORD0; };
Varyings vert(float4 vertex : POSITION) { Varyings o = { UnityObjectToClipPos(vertex), _Zero / _Zero }; return o; }
float4 frag(Varyings i) : SV_Target { return asuint(float4(i.made, _Zero / _Zero, sqrt(-1.0), log2(-1.0))) >> 16; }
ENDCG } } }
"""


def test_generated_nan_is_canonical_in_every_stage(tmp_path):
    # x86 sets the sign bit of a generated NaN, and ARM does not.
    (shader := tmp_path / "bits.shader").write_text(NAN_BITS, "utf-8")
    assert shaderproof.render(shader, size=(8, 8), format="float")[4, 4].tolist() == [0x7FC0] * 4


def test_flat_varying_nan_is_canonical_unless_bitcast(tmp_path):
    text = NAN_BITS.replace("float made", "nointerpolation float2 made").replace("_Zero / _Zero, sqrt", "sqrt")
    (shader := tmp_path / "bits.shader").write_text(text.replace("_Zero };", "_Zero, asfloat(0xFFF10000) };"), "utf-8")
    assert shaderproof.render(shader, size=(8, 8), format="float")[4, 4, :2].tolist() == [0x7FC0, 0xFFF1]
