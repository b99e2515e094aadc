"""Driver selection, and isolation from other threads, processes and contexts."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import moderngl
import pytest
from msgspec.structs import replace

import frames
from frames import create_draw, render_draws
from shaderproof.backends import opengl
from shaderproof.backends.opengl import context, creation_lock
from shaderproof.diagnostics import BackendUnavailableError
from shaderproof.util import directory_lock

END_OF_DEVICES = "requested device index 9, but found 9 devices"


def create_mock_driver(name):
    return context.Driver(MagicMock(), None, name, name, 0)


@pytest.fixture
def mock_platform(monkeypatch):
    """A function that mocks the platform, and the outcomes of opening its EGL devices and its native context."""

    def install_mocks(platform, devices, native="no display"):
        def open_driver(backend=None, device_index=None, **_):
            return [*devices, END_OF_DEVICES][int(device_index)] if backend else native

        monkeypatch.setattr(context, "sys", SimpleNamespace(platform=platform))
        monkeypatch.setattr(context, "_open_driver", open_driver)
        monkeypatch.setattr(context, "_find_driver", context._find_driver.__wrapped__)

    monkeypatch.delenv("GLCONTEXT_DEVICE_INDEX", raising=False)
    return install_mocks


def test_device_search_stops_at_the_first_hardware_device(mock_platform):
    software = create_mock_driver("llvmpipe (LLVM 15)")
    mock_platform(
        "linux",
        ["eglInitialize failed (0x3001)", software, create_mock_driver("NVIDIA T4"), create_mock_driver("NVIDIA L4")],
    )
    assert opengl.get_context_attempts() == (
        ("EGL device 0", "eglInitialize failed (0x3001)", False),
        ("EGL device 1", "llvmpipe (LLVM 15)", False),
        ("EGL device 2", "NVIDIA T4", True),
    )
    assert software.context.release.called


def test_software_device_is_used_without_hardware(mock_platform):
    mock_platform("linux", [create_mock_driver("llvmpipe"), "eglInitialize failed (0x3001)"])
    assert [attempt.chosen for attempt in opengl.get_context_attempts()] == [True, False]


def test_device_index_variable_restricts_search_to_one_device(mock_platform, monkeypatch):
    mock_platform(
        "linux", [create_mock_driver("NVIDIA T4"), create_mock_driver("llvmpipe"), create_mock_driver("NVIDIA L4")]
    )
    monkeypatch.setenv("GLCONTEXT_DEVICE_INDEX", "1")
    assert opengl.get_context_attempts() == (("EGL device 1", "llvmpipe", True),)


def test_glx_is_the_fallback_without_egl(mock_platform):
    mock_platform("linux", ["libEGL.so.1 not loaded"] * 2, native=create_mock_driver("Radeon"))
    assert opengl.get_context_attempts() == (("EGL device 0", "libEGL.so.1 not loaded", False), ("GLX", "Radeon", True))


@pytest.mark.parametrize(("platform", "name"), [("win32", "WGL"), ("darwin", "CGL")])
def test_windows_and_macos_use_their_native_context_api(mock_platform, platform, name):
    mock_platform(platform, [create_mock_driver("never tried")], native=create_mock_driver("Apple M1"))
    assert opengl.get_context_attempts() == ((name, "Apple M1", True),)


@pytest.mark.parametrize(("platform", "hint"), [("linux", "apt-get install libegl1"), ("win32", "GLCONTEXT_WIN_LIBGL")])
def test_missing_driver_error_contains_cause_and_installation_hint(mock_platform, platform, hint):
    mock_platform(platform, ["libEGL.so.1 not loaded"])
    with pytest.raises(BackendUnavailableError, match=f"no display.*{hint}"):
        opengl.query_driver_name()


def test_importing_the_backend_does_not_load_opengl():
    code = "import sys, shaderproof.backends.opengl; sys.exit('moderngl' in sys.modules or 'glcontext' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0


@pytest.mark.gpu
def test_driver_description_matches_the_selected_context():
    assert [attempt.outcome for attempt in opengl.get_context_attempts() if attempt.chosen] == [
        opengl.query_driver_name()
    ]


@pytest.mark.gpu
def test_concurrent_renders_are_serialized():
    def render_red_level(level):
        return render_draws("gpu", create_draw(color=(level, 0, 0, 1)))[0, 0, 0]

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(render_red_level, range(24))) == list(range(24))


@pytest.mark.gpu
def test_host_context_is_isolated_from_the_backend():
    render_draws("gpu", create_draw())
    settings = {"backend": "egl", "libgl": "libEGL.so.1"} if "EGL" in opengl.get_context_attempts()[-1].name else {}
    other = moderngl.create_context(standalone=True, **settings)
    try:
        buffer = other.buffer(b"host")
        assert (render_draws("gpu", create_draw(color=(1, 2, 3, 4))) == (1, 2, 3, 4)).all()
        assert buffer.read() == b"host"
    finally:
        other.release()


@pytest.mark.gpu
def test_rendering_in_forked_process_raises_an_error(monkeypatch):
    inherited = context.run_with_context(lambda driver: replace(driver, process_id=os.getpid() + 1))
    monkeypatch.setattr(context, "_find_driver", lambda: (inherited, ()))
    with pytest.raises(BackendUnavailableError, match="spawn"):
        opengl.query_driver_name()


@pytest.mark.gpu
def test_minimal_opengl_3_3_driver_renders():
    # Mesa emulates such a driver, which rejects some of the limits that moderngl queries.
    overrides = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_EXTENSION_OVERRIDE": "-GL_ARB_ES2_compatibility"}
    code = "from frames import *; assert (render_draws('gpu', create_draw(color=(1, 2, 3, 4))) == (1, 2, 3, 4)).all()"
    process = subprocess.run([sys.executable, "-c", code], cwd=Path(frames.__file__).parent, env=os.environ | overrides)
    assert process.returncode == 0


def test_context_creation_waits_for_the_lock_until_a_timeout(monkeypatch):
    monkeypatch.setattr(creation_lock, "_NVIDIA_DEVICE", Path(__file__))
    monkeypatch.setattr(creation_lock, "_TIMEOUT_SECONDS", 0.05)
    monkeypatch.setattr(directory_lock, "time", clock := MagicMock(wraps=time))
    with creation_lock.lock_context_creation():
        clock.reset_mock()
        clock.monotonic.side_effect = [0, 0, 1]
        with creation_lock.lock_context_creation():
            assert clock.sleep.call_count == (sys.platform == "linux")
