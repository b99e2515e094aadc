"""The case runner checks any backend in the registry against the reference backend."""

import sys
from types import SimpleNamespace

from shaderproof.backends import cpu, registry
from shaderproof.config.settings import find_project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.runner.case_runner import run_entry
from shaderproof.runner.discovery import discover_entries
from shaderproof.runner.results import Verdict


def test_additional_backend_requires_only_a_registry_entry(workspace, monkeypatch):
    workspace.write_case("a")
    workspace.run_command("update")
    package = SimpleNamespace(render_frame=lambda frame: ~cpu.render_frame(frame), preload_driver=lambda: None)
    monkeypatch.setitem(sys.modules, "inverting_backend", package)
    backend = registry.get_backend("gpu")._replace(package="inverting_backend")
    monkeypatch.setitem(registry._BACKENDS, "vulkan", backend)
    monkeypatch.setattr(registry, "BACKEND_NAMES", (*registry.BACKEND_NAMES, "vulkan"))

    project = find_project()
    result = run_entry(project, *discover_entries(project), ["cpu", "vulkan"])
    assert result.verdict == "driver"
    assert {name: outcome.passed for name, outcome in result.backends.items()} == {"cpu": True, "vulkan": False}
    assert result.reasons[0].startswith("VULKAN against CPU: ")


def test_expect_failure_applies_to_driver_error_without_location(workspace, monkeypatch):
    def raise_driver_error(*_):
        raise ShaderproofError("the driver rejected the program")

    workspace.write_case("a", 'expect_failure = "known"')
    monkeypatch.setattr("shaderproof.runner.case_runner.render_plan", raise_driver_error)
    project = find_project()
    [entry] = discover_entries(project)
    assert run_entry(project, entry, ["gpu"]).verdict is Verdict.EXPECTED_FAILURE
