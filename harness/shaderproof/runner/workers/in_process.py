"""Runs a single case without a worker process, because there is no other case to protect and start-up time matters.

No Python code runs after a crash, or while a hung driver holds the GIL. Therefore faulthandler enforces the timeout,
Ctrl-C kills the process directly, and a monitor shell, which starts in a millisecond, prints the cause of the exit.
"""

from __future__ import annotations

import faulthandler
import os
import signal
import subprocess
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from shaderproof.runner.workers import Crash, Executor, describe_timeout
from shaderproof.runner.workers.memory import limit_own_memory

_SHELL = "/bin/sh"
_MONITOR_SCRIPT = """
read -r line
case $line in
    finished) ;;
    Timeout*) printf '%s\\n' "$1" >&2 ;;
    *) printf '%s\\n' "$2" >&2 ;;
esac
"""


def create_executor(
    names: Sequence[object],
    jobs: int | None,
    timeout: float,
    *,
    isolate: bool = False,
    shared_modules: Iterable[str] = (),
) -> Executor:
    """Returns an executor for one call per item of `names`: this process if possible, or else a worker pool."""
    if len(names) == 1 and not (jobs or isolate) and os.name == "posix" and os.access(_SHELL, os.X_OK):
        return InProcessExecutor(timeout, names[0])
    from shaderproof.runner.workers.pool import start_workers

    return start_workers(len(names), jobs, timeout, shared_modules)


class InProcessExecutor:
    """An executor that makes its calls in this process. `name` identifies the case in error messages."""

    def __init__(self, timeout: float, name: object) -> None:
        self.timeout = timeout
        self._name = name = "".join(filter(str.isprintable, str(name)))
        timeout_message = f"error: {name} was {describe_timeout(timeout)}"
        crash_message = f"error: the run ended abruptly during {name}, as when a driver crashes or memory runs out"
        messages = (
            f"{text}\nFor a report, run the command again with -j 1." for text in (timeout_message, crash_message)
        )
        self._monitor = subprocess.Popen(
            [_SHELL, "-c", _MONITOR_SCRIPT, "sh", *messages], stdin=subprocess.PIPE, bufsize=0
        )

    def close(self) -> None:
        self._monitor.communicate(b"finished\n")

    def map[Item, T](self, function: Callable[[Item], T], items: Iterable[Item]) -> Iterator[tuple[Item, T | Crash]]:
        assert self._monitor.stdin
        for item in items:
            faulthandler.dump_traceback_later(self.timeout, exit=True, file=self._monitor.stdin)  # with status 1
            try:
                with _kill_on_interrupt(), limit_own_memory(self._name, self.close):
                    value = function(item)
            finally:
                faulthandler.cancel_dump_traceback_later()
            yield item, value


@contextmanager
def _kill_on_interrupt() -> Iterator[None]:
    """Restores the default action of SIGINT, unless the host program ignores it or has its own handler."""
    has_default_handler = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    with ExitStack() as stack:
        if has_default_handler and threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_DFL))
        yield
