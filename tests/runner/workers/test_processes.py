"""The command line in real processes: crashes, hangs, Ctrl-C and start-up imports."""

import os
import pickle
import signal
from contextlib import closing
from importlib.util import find_spec

import pytest

from projects import FAULTY_DRIVER, INTERRUPTIBLE, send_interrupt, wait_until
from shaderproof.runner.workers.worker import Worker


def test_crash_or_timeout_fails_only_its_case(workspace):
    workspace.write_case("a", "[matrix]\ntime = [1, 13, 2, 99, 990]")
    workspace.run_command("update")
    workspace.write_file("shaderproof.toml", "timeout = 6")
    workspace.add_startup_code(FAULTY_DRIVER)
    status, output = workspace.run_process("check", "--backend", "cpu", "-j", "2")
    failed = {name for name, verdict in workspace.read_verdicts().items() if verdict != "passed"}
    assert (status, len(workspace.read_verdicts()), failed) == (1, 5, {"a/time=13", "a/time=99"})
    assert "ended with status 70" in output and "driver: assertion failed" in output
    assert "stopped after 6 seconds" in output


@pytest.mark.parametrize(("time", "message"), [(13, "driver: assertion failed"), (99, "stopped after 0.5 seconds")])
def test_in_process_crash_reports_case_id_and_removes_stale_report(workspace, time, message):
    workspace.write_case("it's 100%s $HOME", f"time = {time}")
    workspace.run_command("update")
    assert workspace.run_check().exit_code == 0
    workspace.write_file("shaderproof.toml", "timeout = 0.5")
    workspace.add_startup_code(FAULTY_DRIVER)
    status, output = workspace.run_process("check", "--backend", "cpu")
    assert status != 0 and message in output and "it's 100%s $HOME" in output and "Traceback" not in output
    if os.name == "posix":
        assert "again with -j 1" in output and not list((workspace.root / "reports").iterdir())
    else:
        assert not workspace.read_report()["passed"]


def test_backend_startup_is_excluded_from_timeout(workspace):
    workspace.write_case("a")
    workspace.write_file("shaderproof.toml", "timeout = 0.001")
    for module, arguments in (("shaderproof", "check --backend cpu -j 1"), ("pytest", "--shaderproof-backend=cpu")):
        output = workspace.start_process(*arguments.split(), module=module).communicate(timeout=120)[0]
        assert "cannot start" not in output and workspace.read_verdicts() == {"a": "crashed"}


def test_single_case_uses_worker_if_shell_is_missing(workspace, monkeypatch):
    workspace.write_case("a")
    monkeypatch.setattr("shaderproof.runner.workers.in_process._SHELL", str(workspace.root / "absent"))
    assert workspace.run_command("update").exit_code == 0


def test_single_case_crash_is_reported_in_ci(workspace, monkeypatch):
    workspace.write_case("a", "time = 13")
    workspace.add_startup_code(FAULTY_DRIVER)
    monkeypatch.setenv("CI", "true")
    assert workspace.run_process("check", "--backend", "cpu")[0] == 1
    assert workspace.read_verdicts() == {"a": "crashed"}


def test_worker_restarts_and_does_not_import_from_working_directory(workspace, monkeypatch):
    workspace.write_file("pickle.py", "raise SystemExit('imported from the project')")
    monkeypatch.setattr("shaderproof.runner.workers.worker._MAX_CALLS_PER_PROCESS", 3)
    worker = Worker(60)
    try:
        assert worker.call_function(os.write, 1, b"noise from a driver") == 19
        first, second, third = (worker.call_function(os.getpid) for _ in range(3))
    finally:
        worker.close()
    assert isinstance(third, int) and first == second != third


def test_reply_of_interrupted_call_is_discarded(monkeypatch):
    def raise_interrupt(replies):
        raise KeyboardInterrupt

    with closing(Worker(60)) as worker:
        assert worker.call_function(abs, -1) == 1
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(pickle, "load", raise_interrupt)
            worker.call_function(abs, -2)
        assert worker.call_function(abs, -3) == 3


def test_single_case_starts_no_worker_and_skips_lazy_imports(workspace):
    workspace.write_case("a")
    workspace.run_command("update")
    workspace.add_startup_code(
        """
        import atexit, os, sys
        atexit.register(lambda: print(*sys.modules))
        if os.name == "posix":
            sys.executable = None
        """
    )
    status, output = workspace.run_process("check", "--backend", "cpu")
    assert status == 0 and not {"skimage", "scipy", "moderngl", "pytest", "rich.progress"} & set(output.split())
    lazy_modules = {f"shaderproof.runner.{name}" for name in ("changes", "sharding", "watch", "workers.pool")}
    if os.name != "posix":
        lazy_modules.remove("shaderproof.runner.workers.pool")
    assert all(map(find_spec, lazy_modules)) and lazy_modules.isdisjoint(output.split())


@pytest.mark.parametrize(
    ("backend", "shader"), [("cpu", "surface.shader"), pytest.param("gpu", "ramp.shader", marks=pytest.mark.gpu)]
)
def test_compiler_is_not_imported_with_warm_cache(workspace, backend, shader):
    workspace.write_file(
        "cases/surface.shader",
        """Shader "Surface" { SubShader { CGPROGRAM
        #pragma surface surf Lambert
        struct Input { float3 worldPos; };
        void surf(Input i, inout SurfaceOutput o) { o.Emission = i.worldPos; }
        ENDCG } }""",
    )
    workspace.write_case("a", shader=shader)
    workspace.run_command("update")
    workspace.monkeypatch.setenv("SHADERPROOF_CACHE", str(workspace.root / ".cache"))
    workspace.add_startup_code("import atexit, sys\natexit.register(lambda: print(*sys.modules))")
    compilers = {f"frontend.hlsl.{name}" for name in ("syntax", "types", "preprocessor.preprocessor")}
    compilers |= {"backends.cpu.stages", *(["backends.opengl.writer"] if backend == "gpu" else [])}
    for expected in (compilers, set()):
        status, output = workspace.run_process("check", "--backend", {"cpu": "cpu", "gpu": "both"}[backend])
        assert (status, {name for name in compilers if f"shaderproof.{name}" in output.split()}) == (0, expected)


@pytest.mark.parametrize("times", [[1, 99], [99]])
def test_sigint_terminates_run_without_waiting_for_hung_case(workspace, times):
    workspace.write_case("a", f"[matrix]\ntime = {times}")
    workspace.add_startup_code(FAULTY_DRIVER + INTERRUPTIBLE)
    process = workspace.start_process("update")
    wait_until((workspace.root / "stuck").exists)
    exit_state = send_interrupt(process).strip(), process.returncode
    assert exit_state == ("Interrupted.", 130) or (times == [99] and exit_state == ("", -signal.SIGINT))


def test_process_exits_with_status_130_on_sigint_during_imports(workspace):
    workspace.add_startup_code(
        """
        import signal, sys
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def interrupt_on_import(event, details):
            if event == "import" and details[0] == "click":
                signal.raise_signal(signal.SIGINT)
        sys.addaudithook(interrupt_on_import)
        """
    )
    assert workspace.run_process("check") == (130, "\nInterrupted.\n")
