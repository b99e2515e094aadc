"""Runs a case that a Python test defines by calling the fixture, possibly in a worker process."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from shaderproof.backends.registry import BackendName
from shaderproof.config.case import load_single_case
from shaderproof.config.overrides import Layer
from shaderproof.config.settings import Project
from shaderproof.frame import Image
from shaderproof.runner.access import add_named_paths, list_layer_paths
from shaderproof.runner.analyses import Analyses
from shaderproof.runner.case_runner import CaseRunner
from shaderproof.runner.discovery import CaseEntry
from shaderproof.runner.results import CaseResult
from shaderproof.sandbox import StrPath, activate_sandbox, get_sandbox
from shaderproof.util.validation import Table


class FixtureCall(NamedTuple):
    """The arguments of a fixture call, in a form that can be sent to a worker process."""

    path: str | None  # a shader, a material or a case file
    keys: Table
    directory: Path  # the base of `path` and of the paths in `keys`
    temporary_directory: Path  # the parent of every `tmp_path`, whose files the tests generate


def run_fixture_call(
    project: Project,
    entry: CaseEntry,
    call: FixtureCall,
    image: Image | None,
    analyses: Analyses,
    backends: Sequence[BackendName],
) -> CaseResult:
    """Runs the case that `call` defines, and returns its result.

    If `image` is not None, nothing is rendered and `image` is compared with the golden.
    """
    layers = [Layer(call.keys, call.directory)]
    paths: list[StrPath] = [call.directory / (call.path or ""), call.temporary_directory, *list_layer_paths(layers)]
    sandbox = get_sandbox()
    with activate_sandbox(sandbox and add_named_paths(sandbox, paths)):
        loader = partial(load_single_case, call.path, layers, project, call.directory)
        return CaseRunner(project, entry, backends, analyses).run_case(loader, image)
