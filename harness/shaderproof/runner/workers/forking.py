"""Forks a worker from the command line's process, so that the worker repeats neither Python's start-up nor imports."""

from __future__ import annotations

import os
import signal
import sys
import threading
import traceback
from collections.abc import Mapping
from contextlib import suppress
from contextvars import Context
from pathlib import Path
from typing import IO, NoReturn

from shaderproof.runner.tuning import is_process_tuned
from shaderproof.runner.workers.server import serve_calls


def can_fork() -> bool:
    """Returns whether a fork of this process is a usable worker.

    That requires Linux, because macOS's system libraries fail after a fork, and a process that shaderproof owns. The
    process must have one thread, which implies that no lock is held and that there is no OpenGL context. If it
    inherited an ignored SIGCHLD, it cannot wait for a child.
    """
    if sys.platform == "linux" and is_process_tuned() and signal.getsignal(signal.SIGCHLD) is not signal.SIG_IGN:
        with suppress(OSError):
            return len(list(Path("/proc/self/task").iterdir())) == 1
    return False


class ForkedProcess:
    """A forked worker with `environment`, whose error output goes to `log`. It has `subprocess.Popen`'s interface."""

    def __init__(self, log: IO[bytes], environment: Mapping[str, str]) -> None:
        (call_reader, call_writer), (reply_reader, reply_writer) = os.pipe(), os.pipe()
        self._pid = os.fork()
        if not self._pid:
            _run_child((call_reader, reply_writer, log.fileno()), environment)
        os.close(call_reader)
        os.close(reply_writer)
        self.stdin, self.stdout = os.fdopen(call_writer, "wb"), os.fdopen(reply_reader, "rb")
        self._status: int | None = None
        self._wait_lock = threading.Lock()

    def kill(self) -> None:
        if self._status is None:  # otherwise, the ID may belong to another process
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)

    def wait(self) -> int:
        """Waits for the process to end, and returns its exit status, or the negated number of a fatal signal."""
        with self._wait_lock:
            if self._status is None:
                self._status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
            return self._status


def _run_child(standard_descriptors: tuple[int, int, int], environment: Mapping[str, str]) -> NoReturn:
    """Gives this process the state of a spawned worker, and serves calls. It never returns to the parent's code."""
    try:
        _redirect_descriptors(standard_descriptors)
        os.environ.update(environment)
        if not sys.flags.safe_path:
            del sys.path[0]  # never import from the project under test
        Context().run(serve_calls)
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _redirect_descriptors(standard_descriptors: tuple[int, int, int]) -> None:
    """Makes `standard_descriptors` the standard streams, and redirects all other descriptors to the null device.

    If they were closed, the parent's file objects would refer to the next files that this process opens.
    """
    for target, source in enumerate(list(map(os.dup, standard_descriptors))):  # a source may be a target
        os.dup2(source, target)
    null_descriptor = os.open(os.devnull, os.O_RDWR)
    for descriptor in [int(path.name) for path in Path("/proc/self/fd").iterdir()]:
        if descriptor >= len(standard_descriptors) and descriptor != null_descriptor:
            os.dup2(null_descriptor, descriptor, inheritable=False)
