"""Measures functions side by side, in wall-clock time or in CPU time."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec import Struct

# Runs its arguments, and prints their resource usage. As a subreaper (36), it also waits for orphaned workers.
_USAGE_SCRIPT = """
import contextlib, ctypes, os, resource, subprocess, sys
ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
with contextlib.suppress(ChildProcessError):
    while os.wait(): pass
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


class ProcessUsage(NamedTuple):
    seconds: float
    cpu_seconds: float  # of all processes
    mebibytes: float  # the peak resident memory of the largest process


def measure_process(command, directory=None):
    """Run `command` in `directory`, and return the usage of its process tree. Requires Linux."""
    start = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", _USAGE_SCRIPT, *command], cwd=directory)
    return ProcessUsage(time.perf_counter() - start, *map(float, output.split()))


class Timer(Struct):
    min_seconds: float
    min_run_count: int = 3
    clock: Callable[[], float] = time.perf_counter

    def measure_best_times(self, factories):
        """Return the minimum time of the function that each of `factories` returns.

        The runs are interleaved, so that all are subject to the same noise.
        """
        times, end = [], self.clock() + self.min_seconds
        while len(times) < self.min_run_count or self.clock() < end:
            times.append([])
            for prepare in factories:
                run, start = prepare(), self.clock()
                run()
                times[-1].append(self.clock() - start)
        return np.min(times, axis=0)


def add_timer_arguments(parser):
    parser.add_argument("--seconds", type=float, default=0.5, help="minimum duration of each measurement")
    parser.add_argument("--runs", type=int, default=3, help="minimum number of runs in each measurement")
    parser.add_argument("--cpu-time", action="store_true", help="measure CPU time on one thread, for a loaded machine")


def create_timer(options):
    """Return the timer that the command-line `options` select. Call this function before the driver is loaded."""
    if options.cpu_time:
        os.environ |= {"SHADERPROOF_THREADS": "1", "LP_NUM_THREADS": "0"}  # llvmpipe then runs on the calling thread
    return Timer(options.seconds, options.runs, time.process_time if options.cpu_time else time.perf_counter)


def summarize_ratios(ratios):
    return f"geometric mean {statistics.geometric_mean(ratios):.2f}, lowest {min(ratios):.2f}"
