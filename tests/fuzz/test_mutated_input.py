"""Mutated sources and assets are accepted, or rejected with a location and a cause. `--fuzz N` sets the count."""

import random
from itertools import cycle

import pytest

from fuzz import assets, project_files, targets
from sample_project import write_sample_project
from shaderproof.diagnostics import ShaderproofError, Source
from shaderproof.frontend.hlsl import limits
from unity_projects import UnityProjectBuilder

GRAPH_READER = "shaderproof.unity.shaders.codegen.shader_graph.reader"
INSTANCES = "shaderproof.unity.importers.scenes.instances"


@pytest.mark.parametrize("name", targets.TARGETS)
def test_mutated_source_is_accepted_or_rejected_with_a_location(name, request, monkeypatch):
    for limit, value in targets.LIMITS.items():
        monkeypatch.setattr(limits, limit, value)
    target, rng, rejected_count = targets.TARGETS[name], random.Random(0), 0
    count = 8 * request.config.getoption("--fuzz")
    for _ in range(count):
        text = target.mutate_text(rng.choice(target.get_seeds()), rng)
        try:
            rejected_count += not target(text)
        except Exception as error:
            error.add_note(text)
            raise
    assert 0 < rejected_count < count


def test_error_without_a_source_location_fails_the_fuzzer():
    def raise_without_location(_):
        raise ShaderproofError("somewhere")

    with pytest.raises(AssertionError, match="no source location"):
        targets.is_accepted(raise_without_location, Source("", ""))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", assets.create_seed_files())
def test_mutated_asset_is_loaded_or_rejected_with_its_path(name, request, tmp_path):
    rng, valid, rejected_count = random.Random(0), assets.create_seed_files()[name], 0
    assets.load_asset(tmp_path, name, valid)
    for index in range(2 * request.config.getoption("--fuzz")):
        (directory := tmp_path / str(index)).mkdir()  # a new path, so that no cache returns the previous file
        try:
            assets.load_asset(directory, name, assets.mutate_bytes(valid, rng))
        except ShaderproofError as error:
            assert str(directory) in str(error) and not str(error).rstrip().endswith(":")
            rejected_count += 1
    assert rejected_count


@pytest.fixture
def sample_root(tmp_path):
    write_sample_project(UnityProjectBuilder(tmp_path))
    return tmp_path


def count_rejected_mutants(root, names, mutate, count):
    """Read `count` mutants of the files `names` of the sample project. `mutate` accepts bytes and a generator."""
    rng = random.Random(0)
    return sum(
        not project_files.read_mutant(root, name, mutate((root / name).read_bytes(), rng), revision)
        for revision, name in zip(range(count), cycle(names))
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mutate", [project_files.mutate_text, project_files.mutate_objects])
def test_mutated_project_file_is_planned_or_rejected_with_a_location(mutate, request, sample_root):
    count = 2 * request.config.getoption("--fuzz")
    assert 0 < count_rejected_mutants(sample_root, project_files.FILE_NAMES, mutate, count) < count


@pytest.mark.parametrize(
    "name, function, replacement",
    [
        ("Assets/Tint.shadergraph", f"{GRAPH_READER}._Reader._check_edge", lambda *_: None),
        ("Assets/Nested.prefab", f"{INSTANCES}.create_dangling_reference_error", lambda file_id, _: KeyError(file_id)),
    ],
    ids=["unchecked edge", "unhandled reference"],
)
def test_fuzzer_finds_a_planted_bug(name, function, replacement, sample_root, monkeypatch):
    monkeypatch.setattr(function, replacement)
    with pytest.raises(KeyError):
        count_rejected_mutants(sample_root, [name], project_files.mutate_objects, 500)
