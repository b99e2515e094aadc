"""Partial renders of a frame's variations."""

import numpy as np
import pytest
from msgspec.structs import replace

from planning import format_pass, plan_scene, write_shader
from shaderproof.backends.cpu import render_frame
from shaderproof.backends.cpu.incremental import IncrementalRenderer


@pytest.mark.parametrize(("width", "height"), [(64, 64), (150, 75), (79, 100)])
def test_center_equals_that_of_the_whole_image(tmp_path, width, height):
    shader = write_shader(tmp_path, format_pass("float4(i.uv, 0, 1)"))
    frame = plan_scene(shader=shader, mesh="screen", size=[width, height]).frame
    renderer, variation = IncrementalRenderer(frame), frame.map_draws(lambda draw, _: replace(draw))
    (rows, columns), pixels = renderer.render_center(variation)
    assert rows.start <= height // 2 <= rows.stop and len(pixels) == 16
    assert columns.start <= width // 2 <= columns.stop and pixels.shape[1] <= width // 4
    assert np.array_equal(pixels, render_frame(frame)[rows, columns])
    assert np.array_equal(renderer.render_variation(variation), render_frame(frame))
    assert renderer.render_center(frame) is None
