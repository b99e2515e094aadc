"""Creates the process's OpenGL 3.3 core context on first use.

On Linux the context uses an EGL device, which requires no display: the first hardware device, otherwise the first
usable device. If there is no device, and on other systems, the context uses the platform's interface (GLX, WGL or CGL).

A context is current on one thread, so this context has a dedicated thread. Any other thread can then render, and
contexts that the host program created stay current.
"""

from __future__ import annotations

import ctypes
import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct

from shaderproof.backends.opengl.creation_lock import lock_context_creation
from shaderproof.diagnostics import BackendUnavailableError

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

    import moderngl


_VERSION = 330
_MAX_DEVICES = 32
_PLATFORM_DEVICE = 0x313F
_SOFTWARE_RENDERERS = re.compile("llvmpipe|softpipe|swiftshader|software|basic render", re.IGNORECASE)
_END_OF_DEVICES = re.compile("requested device index|not loaded|not found|eglQueryDevicesEXT")
_PLATFORM_NAMES = {"win32": "WGL", "darwin": "CGL"}
_INSTALL_HINTS = {
    "win32": (
        "Install the graphics card's driver. On a machine without one, get Mesa's opengl32.dll "
        "and set GLCONTEXT_WIN_LIBGL to its path."
    ),
    "darwin": "macOS includes OpenGL, but only a user who is logged in to the desktop can use it.",
}
_LINUX_INSTALL_HINT = (
    "Install EGL and Mesa, which requires no graphics card or display: "
    "`apt-get install libegl1 libgl1-mesa-dri` (Debian, Ubuntu) or "
    "`dnf install mesa-libEGL mesa-dri-drivers` (Fedora). "
    "For an NVIDIA card in a container, also set NVIDIA_DRIVER_CAPABILITIES=graphics."
)


class ContextAttempt(NamedTuple):
    """One attempt to create a context. `outcome` is the driver's description, or the error message."""

    name: str
    outcome: str
    chosen: bool  # a key of `doctor --json`


class Driver(Struct, frozen=True, eq=False):
    """An open context, and the ID of the process that created the context."""

    context: moderngl.Context
    get_proc_address: Callable[[str], int]
    name: str
    description: str
    process_id: int

    @property
    def is_software(self) -> bool:
        return bool(_SOFTWARE_RENDERERS.search(self.name))


def get_install_hint() -> str:
    """Returns the instructions for installing an OpenGL driver on this platform."""
    return _INSTALL_HINTS.get(sys.platform, _LINUX_INSTALL_HINT)


def get_context_attempts() -> tuple[ContextAttempt, ...]:
    """Returns this process's attempts to create an OpenGL context, in order."""
    return _get_executor(os.getpid()).submit(_find_driver).result()[1]


def run_with_context[Result](function: Callable[[Driver], Result]) -> Result:
    """Calls `function` with the driver on the OpenGL context's thread, and returns its result.

    The call runs after those that other threads have queued.
    """
    return _get_executor(os.getpid()).submit(lambda: function(_get_driver())).result()


def preload_driver() -> None:
    """Starts creating the context in the background, unless it exists."""
    executor = _get_executor(os.getpid())
    if sys.platform not in _PLATFORM_NAMES and not os.environ.get("GLCONTEXT_DEVICE_INDEX"):
        executor.submit(_initialize_first_device)  # `_find_driver` reports any failure
    executor.submit(_find_driver)


@cache
def _initialize_first_device() -> None:
    """Loads the EGL driver. glcontext would hold the GIL meanwhile, which is as long as rendering a small case."""
    egl, pointer, integer = ctypes.CDLL("libEGL.so.1"), ctypes.c_void_p, ctypes.c_int
    egl.eglGetProcAddress.restype = pointer
    query_devices, get_display = map(egl.eglGetProcAddress, (b"eglQueryDevicesEXT", b"eglGetPlatformDisplayEXT"))
    device, count = pointer(), integer()
    if query_devices and get_display:
        ctypes.CFUNCTYPE(integer, integer, pointer, pointer)(query_devices)(
            1, ctypes.byref(device), ctypes.byref(count)
        )
    if device:
        display = ctypes.CFUNCTYPE(pointer, integer, pointer, pointer)(get_display)(_PLATFORM_DEVICE, device, None)
        egl.eglInitialize(pointer(display), None, None)


@cache
def _get_executor(_process_id: int) -> ThreadPoolExecutor:
    """Returns the single-thread executor that owns the OpenGL context of the process `_process_id`.

    Each process has its own executor, because a forked child inherits no threads.
    """
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(1, "OpenGL")


def _get_driver() -> Driver:
    driver, attempts = _find_driver()
    if driver is None:
        failures = "; ".join(f"{attempt.name}: {attempt.outcome}" for attempt in attempts)
        raise BackendUnavailableError(f"OpenGL 3.3 is not available ({failures}). {get_install_hint()}")
    if driver.process_id != os.getpid():
        raise BackendUnavailableError(
            "OpenGL cannot be used in a process that was forked after its parent opened a context; "
            "start workers with the 'spawn' method"
        )
    return driver


@cache
def _find_driver() -> tuple[Driver | None, tuple[ContextAttempt, ...]]:
    outcomes = dict(_open_egl_devices()) if sys.platform not in _PLATFORM_NAMES else {}
    if not any(isinstance(outcome, Driver) for outcome in outcomes.values()):
        outcomes[_PLATFORM_NAMES.get(sys.platform, "GLX")] = _open_driver()
    drivers = [outcome for outcome in outcomes.values() if isinstance(outcome, Driver)]
    best = min(drivers, key=lambda driver: driver.is_software, default=None)
    for driver in drivers:
        if driver is not best:
            driver.context.release()
    if best:
        best.context.__enter__()  # type: ignore[no-untyped-call]  # makes it current permanently
    return best, tuple(
        ContextAttempt(name, outcome.description if isinstance(outcome, Driver) else outcome, outcome is best)
        for name, outcome in outcomes.items()
    )


def _open_egl_devices() -> Iterator[tuple[str, Driver | str]]:
    """Yields the name and outcome of each EGL device, up to the first hardware device."""
    forced_index = os.environ.get("GLCONTEXT_DEVICE_INDEX")  # glcontext prefers it to `device_index`
    for index in [forced_index] if forced_index else range(_MAX_DEVICES):
        # With libEGL instead of libGL, functions come from eglGetProcAddress, so no X11 library is needed.
        outcome = _open_driver("egl", device_index=index, libegl="libEGL.so.1", libgl="libEGL.so.1")
        is_past_end = isinstance(outcome, str) and _END_OF_DEVICES.search(outcome)
        if not is_past_end or index in (0, forced_index):
            yield f"EGL device {index}", outcome
        if is_past_end or (isinstance(outcome, Driver) and not outcome.is_software):
            return


def _open_driver(backend: str | None = None, **settings: Any) -> Driver | str:
    """Returns a new driver from the glcontext `backend` and `settings`, or the error message on failure."""
    try:
        import glcontext
        import moderngl

        create = glcontext.get_backend_by_name(backend) if backend else glcontext.default_backend()
        with lock_context_creation():
            native = create(mode="standalone", glversion=_VERSION, **settings)
        context = moderngl.create_context(_VERSION, standalone=True, context=native)
    except Exception as error:  # glcontext raises no more specific type
        return str(error)
    name = context.info["GL_RENDERER"]
    _ = context.error  # clears the error: `info` queries a limit that is not in OpenGL 3.3
    return Driver(context, native.load, name, f"{name}, OpenGL {context.info['GL_VERSION']}", os.getpid())
