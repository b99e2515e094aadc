"""An advisory lock between processes, for work that is faster if serialized, and correct in either case."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_POLL_SECONDS = 0.002


@contextmanager
def lock_directory(directory: Path, timeout: float) -> Iterator[None]:
    """Holds an exclusive lock on `directory`, which creates no file.

    Continues without the lock after `timeout` seconds, as its owner may be hung, and where directories have no locks.
    """
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                descriptor = os.open(directory, os.O_RDONLY)
                stack.callback(os.close, descriptor)
                deadline = time.monotonic() + timeout
                while time.monotonic() < deadline:
                    with suppress(BlockingIOError):
                        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        break
                    time.sleep(_POLL_SECONDS)
        yield
