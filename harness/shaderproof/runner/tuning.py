"""Process-wide settings for the command line and its workers, never for a program that imports shaderproof."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

_is_tuned = False


def tune_process() -> None:
    """Configures BLAS threads, llvmpipe and the garbage collector. Call this before NumPy is imported."""
    global _is_tuned
    _is_tuned = True
    os.environ.setdefault("GALLIVM_PERF", "nopt")  # llvmpipe compiles twice as fast, and a case draws only one frame
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no matrix is large, and threads start slowly
    gc.set_threshold(100_000)  # parsers allocate many long-lived objects


def is_process_tuned() -> bool:
    """Returns whether `tune_process` has run, which means that this process is the command line or a worker."""
    return _is_tuned


@contextmanager
def freeze_allocations() -> Iterator[None]:
    """Suspends garbage collection during imports, then excludes the created objects from all later collections."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def exit_without_cleanup(status: int) -> NoReturn:
    """Exits with `status` without freeing objects or unloading LLVM and the driver, which takes milliseconds."""
    atexit._run_exitfuncs()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):  # the command has already reported the write error
            stream.flush()
    os._exit(status)
