"""The time limit and the record of faults, which the fuzzing scripts share. POSIX only."""

import signal
import traceback
from contextlib import contextmanager
from pathlib import Path

TIMEOUT = 4  # seconds of CPU time for one input


class InputTimeoutError(Exception):
    """An input exceeded `TIMEOUT`. It is not a TimeoutError, which the include search would handle as an OSError."""


def _raise_timeout(*_):
    raise InputTimeoutError(f"more than {TIMEOUT} s")


@contextmanager
def limit_time():
    signal.signal(signal.SIGVTALRM, _raise_timeout)
    signal.setitimer(signal.ITIMER_VIRTUAL, TIMEOUT)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def save_fault(directory, error, data):
    """Save the input `data` and the traceback, unless a shorter input raised the same `error`. Return the file name."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    path = directory / f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
    if not path.exists() or len(data) < path.stat().st_size:
        path.write_bytes(data)
        path.with_suffix(".log").write_text("".join(traceback.format_exception(error, limit=-30)), "utf-8")
    return path.name
