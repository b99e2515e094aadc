"""Tests which variants of a case are the frames of one animation."""

from collections import defaultdict

import pytest

from shaderproof.config.settings import find_project
from shaderproof.runner.discovery import discover_entries


@pytest.mark.parametrize(
    "keys, animations",
    [
        ("time = 1", []),
        ('[matrix]\nmesh = ["cube", "quad"]', []),
        ('[matrix]\ntime = [0, 0.5]\nmesh = ["cube", "quad"]', [[0, 0.5], [0, 0.5]]),
        (
            "[matrix.stage]\nearly = { time = 1, probes = [] }\nlate = { time = 2 }\nfar = { time = 3, msaa = 4 }",
            [[1, 2], [3]],
        ),
        ('[matrix]\ntime = ["invalid", nan]', []),
    ],
)
def test_variants_that_differ_only_in_time_are_one_animation(workspace, keys, animations):
    workspace.write_case("wave", keys)
    times = defaultdict(list)
    for entry in discover_entries(find_project()):
        if frame := entry.find_frame():
            times[frame.animation_key].append(frame.time)
    assert sorted(times.values()) == animations
