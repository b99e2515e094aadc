"""A small project in a temporary directory, and helpers that run the command line in it."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner

from shaderproof.cli import main
from shaderproof.runner.ci import CI_VARIABLES
from shaderproof.runner.workers import pool

# The image is _Color * (u, v, 1, 1).
RAMP = """\
Shader "Ramp" {
    Properties { _Color ("Color", Color) = (1, 1, 1, 1) }
    SubShader { Pass {
        CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        struct v2f { float4 pos : SV_POSITION; float2 uv : TEXCOORD0; };
        float4 _Color;
        v2f vert(float4 p : POSITION, float2 uv : TEXCOORD0) { v2f o = { UnityObjectToClipPos(p), uv }; return o; }
        float4 frag(v2f i) : SV_Target { return _Color * float4(i.uv, 1, 1); }
        ENDCG
    } }
}
"""
RED = "properties._Color = [1, 0, 0]\n"
LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"
NO_OPENGL = """
from shaderproof.backends import opengl
from shaderproof.diagnostics import BackendUnavailableError
def raise_unavailable(*arguments):
    raise BackendUnavailableError("OpenGL cannot start; install Mesa")
opengl.query_driver_name = opengl.render_frame = raise_unavailable
"""
# Simulates a faulty driver: a case with time = 13 kills its process, and one with time = 99 never returns. Like
# moderngl, the latter holds the GIL and ignores signals.
FAULTY_DRIVER = """
import ctypes, os
from shaderproof import unity
plan = unity.plan_frame
def plan_with_faults(scene, **options):
    if scene.time == 13:
        os.write(2, b"driver: assertion failed\\n")
        os._exit(70)
    if scene.time == 99:
        lock = ctypes.c_void_p(ctypes.pythonapi.PyThread_allocate_lock())
        ctypes.pythonapi.PyThread_acquire_lock(lock, 1)
        open("stuck", "w").close()
        ctypes.pythonapi.PyThread_acquire_lock(lock, 1)
    return plan(scene, **options)
ctypes.pythonapi.PyThread_allocate_lock.restype = ctypes.c_void_p
unity.plan_frame = plan_with_faults
"""
# Windows can send Ctrl-C only to a whole console, so there the child process converts Ctrl-Break to Ctrl-C.
INTERRUPTIBLE = "import signal\nsignal.signal(getattr(signal, 'SIGBREAK', signal.SIGINT), signal.default_int_handler)\n"


def run_git(*arguments):
    """Run Git with `arguments` in the working directory, isolated from the user's configuration."""
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True, env=environment)


def wait_until(condition):
    """Poll `condition` until it returns true, for at most two minutes."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def send_interrupt(process):
    """Send Ctrl-C to the group of `process`, which `Workspace.start_process` returned, and return its output."""
    if os.name == "nt":
        process.send_signal(signal.CTRL_BREAK_EVENT)
    else:
        os.killpg(process.pid, signal.SIGINT)
    return process.communicate(timeout=60)[0]


class InlinePool:
    """A replacement for the worker pool, whose processes start slowly and do not see a test's patches."""

    def __init__(self, count, timeout, initial_count=None):
        self.timeout = timeout

    def close(self):
        pass

    def map(self, function, items):
        return ((item, function(item)) for item in items)


class Workspace:
    """A project in the directory `root`, which becomes the working directory and contains `cases/ramp.shader`."""

    def __init__(self, root, monkeypatch):
        self.root, self.monkeypatch, self.processes = root, monkeypatch, []
        for name in (*CI_VARIABLES, "FORCE_COLOR"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.chdir(root)
        self.write_file("cases/ramp.shader", RAMP)

    def write_file(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return path

    def write_case(self, name, keys="", shader="ramp.shader"):
        """Write the 16x16 case `name` with the TOML `keys`. `shader` is relative to the cases directory."""
        header = f'shader = "{"../" * name.count("/")}{shader}"\nmesh = "screen"\nsize = [16, 16]\n'
        return self.write_file(f"cases/{name}.case.toml", header + dedent(keys))

    def run_command(self, *arguments):
        """Run the command line with `arguments` in this process, which is much faster than `run_process`."""
        with self.monkeypatch.context() as patch:
            patch.setattr(pool, "Pool", InlinePool)
            return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)

    def run_check(self, *arguments):
        return self.run_command("check", "--backend", "cpu", *arguments)

    def disable_asset_checks(self):
        """Make `run_check` run only the cases, for a test that depends on neither the build nor the baseline."""
        self.monkeypatch.setattr("shaderproof.cli.check._check_assets", lambda *_: [])

    def start_process(self, *arguments, module="shaderproof"):
        """Start `module` with `arguments` in a new process group, which is killed when the test ends."""
        group = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP} if os.name == "nt" else {"process_group": 0}
        command = [sys.executable, "-m", module, *arguments]
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "errors": "replace"}
        self.processes.append(subprocess.Popen(command, stdin=subprocess.DEVNULL, **output, **group))
        return self.processes[-1]

    def close(self):
        for process in self.processes:
            if process.poll() is None:
                process.kill() if os.name == "nt" else os.killpg(process.pid, signal.SIGKILL)
                process.communicate()

    def run_process(self, *arguments):
        """Run the command line with `arguments` in a subprocess, and return its exit status and output."""
        output = (process := self.start_process(*arguments)).communicate(timeout=120)[0]
        return process.returncode, output

    def add_startup_code(self, code):
        """Run `code` at the start of each Python process that is created after this call."""
        directory = self.write_file(".site/sitecustomize.py", code).parent
        self.monkeypatch.setenv("PYTHONPATH", str(directory), prepend=os.pathsep)

    def read_report(self, directory="reports"):
        return json.loads((self.root / directory / "results.json").read_bytes())

    def read_results(self, directory="reports"):
        return {case["id"]: case for case in self.read_report(directory)["cases"]}

    def read_verdicts(self, directory="reports"):
        return {name: case["verdict"] for name, case in self.read_results(directory).items()}

    def read_goldens(self):
        directory = self.root / "golden"
        return {
            path.relative_to(directory).as_posix(): path.read_bytes() for path in directory.rglob("*") if path.is_file()
        }


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    with closing(Workspace(Path(tmp_path), monkeypatch)) as workspace:
        yield workspace


def read_files(directory):
    """Return the contents of each file under `directory`, by its relative path."""
    files = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in files}
