"""Killed processes, full disks and concurrent runs lose no data."""

import errno
import io
import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from projects import RAMP, RED, read_files
from shaderproof.cli.check import run_check
from shaderproof.config.settings import find_project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.report.review import Review
from shaderproof.runner.suite_runner import Selection

# Kills the process halfway through writing the workspace file with the given `number`.
KILLED_AT_WRITE = """
import io, itertools, os, pathlib, signal
class KillingFile(io.FileIO):
    def write(self, data):
        super().write(data[: len(data) // 2])
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
writes, original_open = itertools.count(1), pathlib.Path.open
def open_with_kill(path, mode="r", *arguments, **options):
    should_kill = mode == "xb" and path.resolve().is_relative_to(pathlib.Path.cwd()) and next(writes) == {number}
    return KillingFile(path, mode) if should_kill else original_open(path, mode, *arguments, **options)
pathlib.Path.open = open_with_kill
"""
REPORTS = {"index.html", "junit.xml", "results.json", "summary.md"}


@pytest.fixture
def fill_disk(workspace, monkeypatch):
    """A function that makes writes fail with ENOSPC after `file_count` more files in the workspace."""

    class FullDiskFile(io.FileIO):
        def write(self, data):
            super().write(data[: len(data) // 2])
            raise OSError(errno.ENOSPC, "No space left on device")

    def set_capacity(file_count):
        def open_with_failure(path, mode="r", *arguments, **options):
            is_full = mode == "xb" and path.resolve().is_relative_to(workspace.root) and next(writes) >= file_count
            return FullDiskFile(path, mode) if is_full else original_open(path, mode, *arguments, **options)

        writes = itertools.count()
        monkeypatch.setattr(Path, "open", open_with_failure)

    original_open = Path.open
    return set_capacity


@pytest.fixture
def versions(workspace):
    """The old and the expected new goldens of three changed cases."""
    goldens = []
    for keys in (RED, ""):
        workspace.write_case("a", f"{keys}[matrix]\ntime = [1, 2, 3]")
        workspace.run_command("update")
        goldens.insert(0, workspace.read_goldens())
    workspace.write_case("a", f"{RED}[matrix]\ntime = [1, 2, 3]")
    return goldens


def test_killed_update_preserves_goldens_and_next_update_removes_partial_file(workspace, versions):
    old, new = versions
    workspace.add_startup_code(KILLED_AT_WRITE.format(number=2))
    assert workspace.run_process("update")[0] not in (0, 1)
    actual = workspace.read_goldens()
    assert sorted((actual[name] == old[name], actual[name] == new[name]) for name in old) == [
        (False, True),
        (True, False),
        (True, False),
    ]
    assert len(actual) == 4
    assert (workspace.run_command("update").exit_code, workspace.read_goldens()) == (0, new)


def test_check_killed_while_writing_produces_no_partial_report(workspace):
    workspace.write_case("a")
    workspace.run_command("update")
    workspace.run_check()
    workspace.add_startup_code(KILLED_AT_WRITE.format(number=len(REPORTS)))
    workspace.run_process("check", "--backend", "cpu")
    assert not REPORTS & read_files(workspace.root / "reports").keys()
    assert (workspace.run_check().exit_code, read_files(workspace.root / "reports").keys()) == (0, REPORTS)


def test_init_resumes_after_being_killed(workspace):
    workspace.add_startup_code(KILLED_AT_WRITE.format(number=4))
    workspace.write_file("Assets/ramp.shader", RAMP)
    (workspace.root / "cases/ramp.shader").unlink()
    workspace.run_process("init", "--backend", "cpu")
    assert list(workspace.root.rglob("*.partial"))
    assert workspace.run_command("init", "--backend", "cpu").exit_code == workspace.run_check().exit_code == 0
    assert not list(workspace.root.rglob("*.partial"))


def test_init_retried_after_full_disk_error_writes_identical_files(workspace, fill_disk):
    def write_package(name):
        workspace.write_file(f"{name}/package.json", '{"name": "com.example.ramp"}')
        workspace.write_file(f"{name}/ramp.shader.meta", f"fileFormatVersion: 2\nguid: {'a' * 32}\n")
        return workspace.write_file(f"{name}/ramp.shader", RAMP).parent

    def run_init(package, file_count):
        fill_disk(file_count)
        return workspace.run_command("-C", package, "init", "--backend", "cpu")

    input_count = len(read_files(package := write_package("expected")))
    assert run_init(package, 99).exit_code == 0
    expected = read_files(package)
    for file_count in {0, 3, len(expected) - input_count - 1}:  # the baseline is the last file
        result = run_init(package := write_package(file_count), file_count)
        assert (result.exit_code, "No space left" in result.stderr) == (2, True)
        assert run_init(package, 99).exit_code == 0
        assert read_files(package) == expected


def test_update_on_full_disk_preserves_goldens_and_reports_failures(workspace, versions, fill_disk):
    old, new = versions
    fill_disk(1)
    result = workspace.run_command("update")
    assert (result.exit_code, result.output.count("No space left"), result.output.splitlines()[-1]) == (
        1,
        2,
        "1 updated, 2 failed",
    )
    assert workspace.read_goldens() == old | {"a/time=1.png": new["a/time=1.png"]}


def test_review_on_full_disk_preserves_golden_and_allows_retry(workspace, versions, fill_disk):
    old, new = versions
    review = Review(find_project(), run_check(find_project(), Selection(backend="cpu")))
    fill_disk(0)
    with pytest.raises(ShaderproofError, match="No space left"):
        review.decide_cases(["a/time=1"], "accepted")
    assert (review.get_state().decisions, workspace.read_goldens()) == ([], old)
    fill_disk(1)
    review.decide_cases(["a/time=1"], "accepted")
    with pytest.raises(ShaderproofError, match="No space left"):
        review.undo_action(review.get_state().last_action.revision)
    assert review.get_state().decisions == [("a/time=1", "accepted")]
    assert workspace.read_goldens() == old | {"a/time=1.png": new["a/time=1.png"]}


def test_check_on_full_disk_prints_its_results(workspace, versions, fill_disk):
    fill_disk(len(REPORTS) - 1)
    result = workspace.run_check()
    assert (result.exit_code, read_files(workspace.root / "reports")) == (2, {})
    assert "3 of 3 cases failed" in result.stdout and "No space left" in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on a process's file sizes")
def test_file_size_limit_is_reported_without_traceback(workspace, versions, monkeypatch):
    # Python would write truncated bytecode files without an error
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    workspace.add_startup_code("import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))")
    status, output = workspace.run_process("update", "cases/a.case.toml::time=1")
    assert (status, workspace.read_goldens()) == (1, versions[0]) and "File too large" in output
    with (workspace.root / "log").open("wb") as log:
        command = [sys.executable, "-m", "shaderproof", "update", "--dry-run", "--json"]
        process = subprocess.run(command, stdout=log, stderr=subprocess.PIPE, text=True, timeout=120)
    assert (process.returncode, process.stderr) == (2, f"error: [Errno {errno.EFBIG}] File too large\n")


def test_concurrent_runs_share_goldens_reports_and_cold_cache(workspace, versions, monkeypatch):
    shutil.copytree(workspace.root / "golden/a", workspace.root / "golden/gone")
    monkeypatch.setenv("SHADERPROOF_CACHE", str(workspace.root / "cache"))
    commands = [("update", "--prune"), ("check", "--backend", "cpu"), ("update", "--prune")]
    processes = [workspace.start_process(*command) for command in commands]
    outputs = [process.communicate(timeout=240)[0] for process in processes]
    assert [process.returncode for process in processes[::2]] == [0, 0], outputs
    assert all(process.returncode in (0, 1) for process in processes) and "error: cannot" not in "".join(outputs), (
        outputs
    )
    assert (workspace.read_goldens(), read_files(workspace.root / "reports").keys()) == (versions[1], REPORTS)
    assert len(workspace.read_verdicts()) == 3 and set(workspace.read_verdicts().values()) <= {"passed", "changed"}
    assert workspace.run_check().exit_code == 0
