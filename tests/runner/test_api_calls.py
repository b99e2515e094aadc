"""Repeated calls of `shaderproof.render` share a plan, and still see every change."""

import math
import time

import numpy as np
import pytest

import shaderproof
from projects import RAMP, workspace  # noqa: F401
from shaderproof.runner.api_calls import plan_render_call

# ruff: noqa: F811

KEYS = {"mesh": "screen", "format": "float", "size": [4, 4]}
INCLUDING_SHADER = RAMP.replace("float4 _Color;", 'float4 _Color;\n#include "scale.hlsl"').replace(
    "return _Color", "return SCALE * _Color"
)


def wait_until_plan_is_reused(path, keys):
    for _ in range(2000):
        if plan_render_call(path, keys)[0].output is plan_render_call(path, keys)[0].output:
            return
        time.sleep(0.005)
    pytest.fail("the plan is never reused")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("scale.hlsl", "#define SCALE 3", 3),
        ("scale.shader", INCLUDING_SHADER.replace("(1, 1, 1, 1)", "(1, 1, 0, 1)"), 0),
        ("shaderproof.toml", "[defaults]\nproperties._Color = [1, 1, 0]", 0),
    ],
    ids=["include", "shader", "new settings"],
)
def test_changed_file_is_seen_by_the_next_call(workspace, name, text, expected):
    workspace.write_file("scale.hlsl", "#define SCALE 2")
    shader = workspace.write_file("scale.shader", INCLUDING_SHADER)
    wait_until_plan_is_reused(shader, KEYS)
    assert shaderproof.render(shader, **KEYS)[0, 0, 2] == 2

    workspace.write_file(name, text)

    assert shaderproof.render(shader, **KEYS)[0, 0, 2] == expected


def test_reused_plan_renders_a_new_image_and_repeats_its_warnings(workspace):
    keys = KEYS | {"fog": {"end": 5}}
    wait_until_plan_is_reused("cases/ramp.shader", keys)

    with pytest.warns(shaderproof.ShaderproofWarning, match=r"fog\.end"):
        first, second = (shaderproof.render("cases/ramp.shader", **keys) for _ in range(2))

    assert first is not second
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("pipeline", ["built-in", "urp"])
def test_reused_plan_has_the_time_of_each_call(workspace, pipeline):
    text = RAMP.replace("float4 _Color;", "float4 _TimeParameters;")
    colors = "float4(_Time.y, _SinTime.w, _CosTime.z, _TimeParameters.x)"
    shader = workspace.write_file("clock.shader", text.replace("_Color * float4(i.uv, 1, 1)", colors))
    keys = KEYS | {"pipeline": pipeline}
    wait_until_plan_is_reused(shader, keys | {"time": 1})

    pixel = shaderproof.render(shader, **keys, time=2.5)[0, 0]

    np.testing.assert_array_equal(pixel, np.float32([2.5, math.sin(2.5), math.cos(1.25), 2.5 * (pipeline == "urp")]))
    for invalid_time in (math.nan, 2e9, True, "1"):
        with pytest.raises(shaderproof.ShaderproofError, match="time"):
            shaderproof.render(shader, **keys, time=invalid_time)


def test_arrays_with_equal_bytes_do_not_share_a_plan(workspace):
    color = np.ones(4, np.float32)
    wait_until_plan_is_reused("cases/ramp.shader", KEYS | {"properties": {"_Color": color}})

    with pytest.raises(shaderproof.ShaderproofError, match="_Color"):
        shaderproof.render("cases/ramp.shader", **KEYS, properties={"_Color": color.reshape(2, 2)})


def test_time_uniform_that_the_case_sets_is_not_replaced(workspace):
    shader = workspace.write_file("clock.shader", RAMP.replace("return _Color", "return _Time.y"))
    keys = KEYS | {"properties": {"_Time": [0, 7, 0, 0]}}
    wait_until_plan_is_reused(shader, keys | {"time": 1})

    assert shaderproof.render(shader, **keys, time=2)[0, 0, 2] == 7
