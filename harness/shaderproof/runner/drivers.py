"""Starts the backends that a run requests, and decides which of them may be skipped."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol

from shaderproof.backends.registry import BACKEND_NAMES, REFERENCE_BACKEND, BackendName, get_backend
from shaderproof.diagnostics import BackendUnavailableError, ShaderproofError
from shaderproof.runner.ci import find_ci_variable, is_ci
from shaderproof.runner.workers import Crash, Executor

START_TIMEOUT = 60  # seconds that a backend may take to start, even if the case timeout is shorter


def describe_backend(backend: BackendName) -> str:
    """Starts `backend` and returns the name of its driver."""
    return get_backend(backend).query_driver_name()


def select_backends(choice: str | None) -> tuple[BackendName, ...]:
    """Returns the backends that the `--backend` value `choice` selects."""
    return tuple(backend for backend in BACKEND_NAMES if choice in (backend, "both", None))


def requires_driver(backend: BackendName) -> bool:
    return not get_backend(backend).capabilities.is_always_available


def preload_drivers(backends: Iterable[BackendName]) -> None:
    """Starts loading the drivers of `backends` in the background, and returns immediately."""
    for backend in filter(requires_driver, backends):
        get_backend(backend).preload_driver()


def can_skip_backend(backend: BackendName, choice: str | None) -> bool:
    """Returns whether `backend` is optional: it requires a driver, `choice` is unset, and this is not a CI run.

    In CI, a warning about a skipped backend would not be noticed.
    """
    return requires_driver(backend) and choice is None and not is_ci()


def try_start_backend(backend: BackendName) -> str | ShaderproofError:
    """Starts `backend` and returns the name of its driver, or the error that prevents the backend from starting."""
    try:
        return describe_backend(backend)
    except ShaderproofError as error:
        return error


class _HasTimeout(Protocol):
    timeout: float


@contextmanager
def extend_timeout(executor: _HasTimeout, min_timeout: float | None = None) -> Iterator[None]:
    """Increases the timeout of `executor` to at least `min_timeout`, or `START_TIMEOUT`, within the context."""
    original_timeout, executor.timeout = executor.timeout, max(executor.timeout, min_timeout or START_TIMEOUT)
    try:
        yield
    finally:
        executor.timeout = original_timeout


class Drivers:
    """The state of the requested backends: `ready` maps a backend to its driver name, `skipped` to the reason."""

    def __init__(self, choice: str | None) -> None:
        self.choice, self.requested = choice, select_backends(choice)
        self.ready: dict[BackendName, str] = {}
        self.skipped: dict[BackendName, str] = {}

    def start_backends(self, executor: Executor) -> None:
        with extend_timeout(executor):
            for backend, status in executor.map(try_start_backend, self.requested):
                self.record_status(backend, status)

    def record_status(self, backend: BackendName, status: str | ShaderproofError | Crash) -> None:
        """Records the `status` of starting `backend`. Raises `BackendUnavailableError` if a required backend failed."""
        if isinstance(status, str):
            self.ready = dict(sorted({**self.ready, backend: status}.items()))
            return
        reason = (
            f"the {backend.upper()} backend cannot start: {status.reason}" if isinstance(status, Crash) else str(status)
        )
        if not can_skip_backend(backend, self.choice):
            if self.choice is None and requires_driver(backend):
                reason += f"\nThe {find_ci_variable()} variable is set, so the GPU is required; "
                reason += f"select the {REFERENCE_BACKEND} backend to run without it."
            raise BackendUnavailableError(reason)
        self.skipped[backend] = reason
