"""Two frames are the same only if their code, state and inputs are."""

import pytest

from shaderproof.config.case import load_case
from shaderproof.config.overrides import Layer
from shaderproof.diff.frame_comparison import is_same_frame
from shaderproof.runner.rendering import plan_case


@pytest.mark.parametrize(
    ("changes", "is_same"),
    [
        ({}, True),
        ({"time": 5}, True),
        ({"properties": {"_Color": [1, 0, 0]}}, False),
        ({"properties": {"_ZWrite": 0}}, False),
        ({"background": [0, 1, 0]}, False),
        ({"mesh": "cube"}, False),
        ({"size": [8, 16]}, False),
        ({"shader": "builtin:Unlit/Color"}, False),
    ],
)
def test_frames_differ_only_in_what_the_image_depends_on(tmp_path, changes, is_same):
    keys = {"shader": "builtin:Hidden/Internal-Colored", "size": [8, 8]}
    first, second = (plan_case(load_case([Layer(table, tmp_path)])).frame for table in (keys, keys | changes))
    assert is_same_frame(first, second) is is_same
