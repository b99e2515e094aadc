"""The backends and their capabilities. A backend's package is imported at its first use."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple

from shaderproof.diagnostics import ShaderproofError

if TYPE_CHECKING:
    from collections.abc import Sequence

    import numpy as np
    from numpy.typing import NDArray

    from shaderproof.frame import Buffer, Command, Frame, Image

type BackendName = Literal["cpu", "gpu"]

_import_package = cache(import_module)


class Capabilities(NamedTuple):
    """The properties of a backend that callers may rely on."""

    is_deterministic: bool  # renders identical bytes on every machine, so it can create goldens
    is_always_available: bool  # requires no driver


class Backend(NamedTuple):
    """A renderer of frames. Its `package` exports `render_frame`, `execute_commands` and `query_driver_name`.

    A backend that requires a driver also exports `preload_driver()`.
    """

    package: str
    capabilities: Capabilities

    def render_frame(self, frame: Frame) -> Image:
        image: Image = _import_package(self.package).render_frame(frame)
        return image

    def execute_commands(self, commands: Sequence[Command], buffers: Sequence[Buffer]) -> list[NDArray[np.uint32]]:
        """Executes `commands`, and returns a new array with the final words of each of `buffers`."""
        contents: list[NDArray[np.uint32]] = _import_package(self.package).execute_commands(commands, buffers)
        return contents

    def query_driver_name(self) -> str:
        """Starts the backend and returns its driver's name.

        Raises `BackendUnavailableError` if the backend cannot start.
        """
        return str(_import_package(self.package).query_driver_name())

    def preload_driver(self) -> None:
        """Starts loading the driver in the background, and returns immediately."""
        _import_package(self.package).preload_driver()


_BACKENDS: dict[BackendName, Backend] = {
    "cpu": Backend("shaderproof.backends.cpu", Capabilities(is_deterministic=True, is_always_available=True)),
    "gpu": Backend("shaderproof.backends.opengl", Capabilities(is_deterministic=False, is_always_available=False)),
}
BACKEND_NAMES = tuple(_BACKENDS)
REFERENCE_BACKEND = next(name for name, backend in _BACKENDS.items() if backend.capabilities.is_deterministic)


def get_backend(name: BackendName) -> Backend:
    """Returns the backend called `name`. Raises ShaderproofError for an unknown `name`."""
    if name not in BACKEND_NAMES:
        raise ShaderproofError(f"the backend must be {' or '.join(map(repr, BACKEND_NAMES))}, not {name!r}")
    return _BACKENDS[name]
