"""The parent's handle to one worker process, which is forked if that is safe, and otherwise spawned."""

from __future__ import annotations

import math
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import IO, Any

from shaderproof.diagnostics import ShaderproofError
from shaderproof.runner.workers import Crash, describe_timeout
from shaderproof.runner.workers.forking import ForkedProcess, can_fork
from shaderproof.runner.workers.memory import describe_memory_limit, watch_memory
from shaderproof.sandbox import get_sandbox

_MAX_CALLS_PER_PROCESS = 1000  # restarting the process releases whatever a driver has leaked
_EXIT_TIMEOUT_SECONDS = 10  # the time that a worker may take to exit after it has closed its pipe
_CLOCK_TOLERANCE_SECONDS = 0.05  # the maximum difference between the clocks of two processes
_MAX_LOG_LINES = 12

type _Process = subprocess.Popen[bytes] | ForkedProcess


class Worker:
    """A worker process that starts at the first call and restarts after a crash. It accepts one call at a time."""

    def __init__(self, timeout: float, thread_count: int | None = None) -> None:
        self.timeout, self._thread_count = timeout, thread_count
        self._process: _Process | None = None
        self._call_count = 0
        self._closed = False
        self._lock = threading.Lock()

    def start_process(self) -> _Process:
        with self._lock:
            if self._closed:
                raise ShaderproofError("the run was stopped")
            if self._process is None:
                thread_variables = ("SHADERPROOF_THREADS", "LP_NUM_THREADS") if self._thread_count else ()
                self._log = tempfile.TemporaryFile()  # noqa: SIM115
                self._call_count = 0
                environment = {**dict.fromkeys(thread_variables, str(self._thread_count)), **os.environ}
                self._process = (ForkedProcess if can_fork() else _spawn_process)(self._log, environment)
            return self._process

    def call_function[T](self, function: Callable[..., T], *arguments: Any) -> T | Crash:
        process, start_time, memory_exceeded = self.start_process(), math.inf, threading.Event()
        assert process.stdin and process.stdout

        def kill_for_memory() -> None:
            memory_exceeded.set()
            process.kill()

        try:
            if not self._call_count:
                self._pid = pickle.load(process.stdout)  # its imports do not count toward the timeout
            start_time = time.monotonic()
            pickle.dump((self.timeout, get_sandbox(), function, arguments), process.stdin)
            process.stdin.flush()
            with watch_memory(self._pid, kill_for_memory):
                value, error = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            is_timed_out = time.monotonic() - start_time > self.timeout - _CLOCK_TOLERANCE_SECONDS
            status, log = _wait_for_exit(process), self._stop_process()
            if memory_exceeded.is_set():  # retried in a new process if earlier calls may have filled its caches
                return self.call_function(function, *arguments) if self._call_count else Crash(describe_memory_limit())
            return Crash(describe_timeout(self.timeout) if is_timed_out else f"{_describe_exit_status(status)}\n{log}")
        except BaseException:  # such as pytest-timeout's; the next call must not get this one's reply
            self._stop_process()
            raise
        self._call_count += 1
        if self._call_count >= _MAX_CALLS_PER_PROCESS or memory_exceeded.is_set():
            self._stop_process()
        if error:
            raise error
        return value  # type: ignore[no-any-return]

    def map[Item, T](self, function: Callable[[Item], T], items: Iterable[Item]) -> Iterator[tuple[Item, T | Crash]]:
        return ((item, self.call_function(function, item)) for item in items)

    def kill_process(self) -> None:
        """Kills the process without waiting for it, and prevents a restart."""
        with self._lock:
            self._closed = True
            if self._process:
                self._process.kill()

    def close(self) -> None:
        self.kill_process()
        self._stop_process()

    def _stop_process(self) -> str:
        """Kills the process and returns the last error output in its log."""
        with self._lock:
            process, self._process = self._process, None
        if process is None:
            return ""
        process.kill()
        process.wait()
        for pipe in filter(None, (process.stdin, process.stdout)):
            with suppress(OSError):  # a call that was not flushed
                pipe.close()
        with self._log as log:
            log.seek(max(log.seek(0, os.SEEK_END) - 16384, 0))
            before, separator, after = log.read().decode(errors="replace").rpartition("Fatal Python error")
        lines = before.strip().splitlines()[-_MAX_LOG_LINES:] + (separator + after).splitlines()[:_MAX_LOG_LINES]
        return "\n".join(filter(None, lines if separator else after.splitlines()[-_MAX_LOG_LINES:]))


def _spawn_process(log: IO[bytes], environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", __package__]  # -P: never import from the project under test
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=environment)


def _wait_for_exit(process: _Process) -> int:
    """Returns the exit status of `process`, which is killed if it does not exit within `_EXIT_TIMEOUT_SECONDS`."""
    timer = threading.Timer(_EXIT_TIMEOUT_SECONDS, process.kill)
    timer.start()
    try:
        return process.wait()
    finally:
        timer.cancel()


def _describe_exit_status(status: int) -> str:
    if status >= 0:
        return f"its process ended with status {status}"
    hint = ", as happens when memory runs out" if status == -9 else ""
    return f"its process was killed by signal {-status} ({signal.strsignal(-status)}){hint}"
