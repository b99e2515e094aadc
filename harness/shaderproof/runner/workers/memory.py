"""The memory limit of a case, enforced by polling the resident set size of its process.

`RLIMIT_AS` and `RLIMIT_DATA` are unsuitable: they count reserved address space, of which thread stacks and GPU drivers
reserve many gigabytes, and macOS and Windows lack these limits. Only the environment sets the limit, never a checked-in
file.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from shaderproof.diagnostics import ShaderproofError

DEFAULT_LIMIT_MIB = 4096

_VARIABLE = "SHADERPROOF_MEMORY_LIMIT"
_MAX_POLL_SECONDS = 0.25  # too short to allocate gigabytes; most cases finish earlier and never import psutil
_MIN_POLL_SECONDS = 0.02
_MAX_BYTES_PER_SECOND = 16 << 30  # by which a process can grow


def get_memory_limit() -> int:
    """Returns the memory limit in MiB."""
    text = os.environ.get(_VARIABLE) or str(DEFAULT_LIMIT_MIB)
    if not (text.isdecimal() and int(text) > 0):
        raise ShaderproofError(f"{_VARIABLE} must be a positive number of MiB, such as 8192, not '{text}'")
    return int(text)


def describe_memory_limit() -> str:
    return (
        f"stopped at the memory limit of {get_memory_limit():,} MiB; reduce its size, textures, meshes or shadow maps, "
        f"or set {_VARIABLE} to more MiB"
    )


@contextmanager
def watch_memory(pid: int, on_exceeded: Callable[[], object]) -> Iterator[None]:
    """Calls `on_exceeded` on another thread if process `pid` exceeds the memory limit within the context."""
    limit_bytes, finished = get_memory_limit() << 20, threading.Event()

    def poll_memory() -> None:
        if finished.wait(_MAX_POLL_SECONDS):
            return
        import psutil

        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(pid)
            while (free_bytes := limit_bytes - process.memory_info().rss) >= 0:
                if finished.wait(min(max(free_bytes / _MAX_BYTES_PER_SECOND, _MIN_POLL_SECONDS), _MAX_POLL_SECONDS)):
                    return
            on_exceeded()

    thread = threading.Thread(target=poll_memory, name="memory watchdog", daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def limit_own_memory(name: str, before_exit: Callable[[], object] = lambda: None) -> AbstractContextManager[None]:
    """Returns a context manager that exits with status 1 if this process exceeds the memory limit.

    `name` identifies the case in the error message, and `before_exit` is called before the exit.
    """

    def exit_with_error() -> None:
        printable_name = "".join(filter(str.isprintable, name))
        print(f"error: {printable_name} was {describe_memory_limit()}", file=sys.stderr, flush=True)
        before_exit()
        os._exit(1)

    return watch_memory(os.getpid(), exit_with_error)
