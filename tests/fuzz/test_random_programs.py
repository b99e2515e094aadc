"""Random well-typed HLSL programs produce the same result on both backends and in the generator's own evaluation.

`pytest tests/fuzz --fuzz 5000` runs more programs. A failure prints its program.
"""

from contextlib import suppress
from functools import lru_cache

import numpy as np
import pytest

from frames import create_draw, create_mesh, render_draws
from fuzz.programs import RandomProgram
from fuzz.values import InexactError
from shaderproof import ir
from shaderproof.backends.cpu import specialization
from shaderproof.backends.opengl import flattening, quirks
from shaderproof.diagnostics import Source
from shaderproof.frontend import hlsl

WIDTH, HEIGHT = 5, 4
PIXELS = [(x, y) for y in range(HEIGHT) for x in range(WIDTH)]
CORNERS = np.repeat(PIXELS, 3, 0) + np.tile([(0.1, 0.1), (0.5, 0.9), (0.9, 0.1)], (len(PIXELS), 1))
TRIANGLE_IN_EACH_PIXEL = create_mesh(CORNERS / (WIDTH, HEIGHT) * 2 - 1, TEXCOORD0=CORNERS)


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(metafunc.config.getoption("--fuzz")), scope="module")


@lru_cache(2)
def generate_program(seed):
    """Return the program for `seed`, and its digest at each pixel where its floats remain exact."""
    program, expected = RandomProgram(seed), {}
    for pixel in PIXELS:
        with suppress(InexactError):
            expected[pixel] = program.compute_digest(*pixel)
    return program, expected


@lru_cache(2)
def compile_program(seed):
    source = Source(f"seed{seed}.hlsl", generate_program(seed)[0].text)
    module = hlsl.parse_module([source.full_span], defines={}, search=hlsl.IncludeSearch())
    vertex, fragment = (
        module.lower_entry_point(name, stage, source.full_span)[0]
        for name, stage in (("vert", ir.ShaderStage.VERTEX), ("frag", ir.ShaderStage.FRAGMENT))
    )
    return ir.link_program(vertex, fragment)


@lru_cache(2)
def render_digests(backend, seed):
    print(generate_program(seed)[0].text)
    pixel_draw = create_draw(compile_program(seed), TRIANGLE_IN_EACH_PIXEL, uniforms=generate_program(seed)[0].uniforms)
    colors = render_draws(backend, pixel_draw, size=(WIDTH, HEIGHT)).reshape(-1, 4).astype(int).tolist()
    return {
        pixel: low | high << 16 if alpha else None for pixel, (low, high, _, alpha) in zip(PIXELS, colors, strict=True)
    }


def test_cpu_backend_matches_the_generator_evaluation(seed, monkeypatch):
    if seed % 2:  # force the specialization that normally applies only to much larger programs
        monkeypatch.setattr(specialization, "_MIN_STATEMENTS", 0)
        monkeypatch.setattr(specialization, "_MAX_SPECIALIZED_FRACTION", 1)
    expected = generate_program(seed)[1]
    assert {pixel: render_digests("cpu", seed)[pixel] for pixel in expected} == expected


@pytest.mark.gpu
def test_gpu_backend_matches_the_cpu_backend(seed, monkeypatch):
    if seed % 3 == 0:  # force the rewrites that normally apply only to much larger programs
        monkeypatch.setattr(flattening, "_MAX_DEPTH", 3)
        monkeypatch.setattr(quirks, "_MAX_CONSECUTIVE_LOOPS", 2)
    assert render_digests("gpu", seed) == render_digests("cpu", seed)


def test_generated_programs_are_evaluable_and_diverse():
    """Most pixels can be evaluated, most programs vary between pixels, and every construct occurs."""
    programs, digests = zip(*map(generate_program, range(30)), strict=True)
    assert sum(map(len, digests)) > 0.95 * 30 * len(PIXELS)
    assert sum(len(set(pixel_digests.values())) > 1 for pixel_digests in digests) >= 27
    text = "".join(program.text for program in programs)
    for construct in (
        "switch",
        "continue;",
        "do\n",
        "inout ",
        "(out ",
        "mul(",
        "._m",
        ">>=",
        "discard;",
        "ddx(",
        "nointerpolation",
    ):
        assert construct in text
