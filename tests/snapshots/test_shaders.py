"""The IR and the GLSL of small example cases, which show what a change to the compiler does to generated code."""

from pathlib import Path

import pytest

from shaderproof.backends.opengl.translation import translate_program
from shaderproof.config.case import load_single_case
from shaderproof.config.settings import find_project
from shaderproof.runner.discovery import discover_entries
from shaderproof.runner.rendering import plan_case

ROOT = Path(__file__).parents[2]
PROJECT = find_project(ROOT)
ENTRIES = discover_entries(PROJECT)
STAGES_BY_CASE = {
    "basics/checker": "fragment",
    "basics/semantics": "vertex",
    "basics/solid": "vertex",
    "language/derivatives": "fragment",
    "language/dissolve": "fragment",
    "language/impostor": "fragment",
    "language/instances": "vertex",
    "language/integers": "fragment",
    "language/interpolation": "fragment",
    "language/keywords": "fragment",
    "language/loops": "fragment",
    "language/targets": "fragment",
    "language/wireframe": "geometry",
    "library/fixed-function/commands": "fragment",
    "pipeline/blit": "fragment",
    "pipeline/depth-texture": "fragment",
    "textures/cube": "fragment",
    "textures/layers": "fragment",
    "textures/lookups": "fragment",
    "unlit/fog": "fragment",
}
"""Most vertex shaders are the same matrix product, so each case contributes one stage."""


@pytest.mark.parametrize(("case_id", "stage"), STAGES_BY_CASE.items())
def test_generated_code_matches_snapshot(assert_snapshot, case_id, stage):
    # The snapshot is of the last draw of the first variant, with no driver workarounds.
    entry = next(entry for entry in ENTRIES if entry.file == f"cases/{case_id}.case.toml")
    case = load_single_case(
        f"{ROOT / entry.file}::{entry.variant}" if entry.variant else ROOT / entry.file, [], PROJECT
    )
    program = plan_case(case).frame.draws[-1].program
    name = f"{case_id.replace('/', '_')}.{stage}"
    assert_snapshot(f"ir/{name}.txt", program[stage].format_text() + "\n")
    assert_snapshot(f"glsl/{name}.glsl", translate_program(program, (), "any driver").stages[stage].glsl)
