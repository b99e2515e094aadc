"""Shared test configuration: the `gpu` marker, the `backend` fixture, IR validation, and a ban on skips in CI."""

import gc
import os

import pytest
from hypothesis.internal.conjecture import providers

from projects import workspace  # noqa: F401
from shaderproof import ir
from shaderproof.backends import opengl
from shaderproof.diagnostics import BackendUnavailableError
from shaderproof.ir.validate import validate_program, validate_shader
from shaderproof.runner.tuning import tune_process

tune_process()
providers.is_local_module_file = lambda _path: False  # otherwise, Hypothesis parses the whole package for constants
pytest_plugins = ["pytester"]


def pytest_addoption(parser):
    parser.addoption("--fuzz", type=int, default=12, metavar="N", help="number of random inputs in tests/fuzz")
    parser.addoption("--update-snapshots", action="store_true", help="rewrite the files in tests/snapshots/expected")


@pytest.fixture(params=["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def backend(request):
    """Parametrize a test with the name of each backend."""
    return request.param


@pytest.fixture(scope="session", autouse=True)
def validate_all_ir():
    """Validate every shader and program that a front end or a pass creates in this process."""
    init_shader, init_program = ir.ShaderModule.__init__, ir.Program.__init__

    def init_and_validate_shader(shader, stage, body, *args, **options):
        init_shader(shader, stage, body, *args, **options)
        if not callable(body):  # a body from the cache stays serialized, as in production
            validate_shader(shader)

    def init_and_validate_program(program, *shaders):
        init_program(program, *shaders)
        validate_program(program)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ir.ShaderModule, "__init__", init_and_validate_shader)
        patch.setattr(ir.Program, "__init__", init_and_validate_program)
        yield


@pytest.fixture(scope="module", autouse=True)
def freeze_heap():
    """Exclude the existing objects from garbage collection, which would scan the compiler's caches for seconds."""
    gc.collect()
    gc.freeze()


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        try:
            opengl.query_driver_name()
        except BackendUnavailableError as error:
            pytest.skip(str(error))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_skipped_in_ci((yield))


def fail_if_skipped_in_ci(report):
    """Turn a skipped `report` into a failure if `CI` is set, because a skip looks like a pass there."""
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        _path, _line, reason = report.longrepr
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped when CI is set. {reason}"
    return report
