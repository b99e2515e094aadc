"""Executes calls so that a crash or hang in a driver fails one call and not the whole run.

A `Pool` distributes calls among `Worker` processes, which run `server`. A single call uses `InProcessExecutor`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from shaderproof.util.cpu_count import get_cpu_count

_MIN_CALLS_PER_WORKER = 6

type Progress = Callable[[str, int], AbstractContextManager[Callable[[bool], None]]]
"""Opens a progress display with a label and a call count. Its callback accepts whether each call passed."""


class Crash(NamedTuple):
    """The result of a call whose process died, timed out or exceeded the memory limit."""

    reason: str


class Executor(Protocol):
    timeout: float  # in seconds; applies to each subsequent call

    def map[Item, T](self, function: Callable[[Item], T], items: Iterable[Item]) -> Iterator[tuple[Item, T | Crash]]:
        """Calls `function` on each of `items`, and yields each item with its result in completion order."""

    def close(self) -> None: ...


def get_max_worker_count(call_count: int, jobs: int | None) -> int:
    """Returns the size of a pool for `call_count` calls, which is at most `jobs`, or by default the CPU count."""
    return max(min(jobs, call_count) if jobs else min(get_cpu_count(), call_count // _MIN_CALLS_PER_WORKER), 1)


def can_occupy_all_workers(call_count: int, jobs: int | None) -> bool:
    """Returns whether more than `call_count` calls would not increase `get_max_worker_count`."""
    return call_count >= (jobs or get_cpu_count() * _MIN_CALLS_PER_WORKER)


def describe_timeout(timeout: float) -> str:
    return f"stopped after {timeout:g} seconds; the 'timeout' setting allows more"
