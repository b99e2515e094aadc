"""Distributes calls among worker processes.

`ProcessPoolExecutor` is unsuitable: it becomes unusable when one process dies, and has no timeout per call. Pebble
has neither defect, but it starts workers through `multiprocessing`, which runs the parent's main module in each and
imports from the working directory. It also has no log per worker, from which to report a crash, and no memory limit.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import copy_context
from importlib import import_module
from itertools import islice
from operator import length_hint
from queue import LifoQueue

from shaderproof.runner.tuning import freeze_allocations
from shaderproof.runner.workers import Crash, get_max_worker_count
from shaderproof.runner.workers.forking import can_fork
from shaderproof.runner.workers.worker import Worker
from shaderproof.util.cpu_count import get_cpu_count

_CALLS_PER_INITIAL_WORKER = 12  # with warm caches, they take about as long as starting a worker and its driver
_SECONDS_PER_WORKER = 2.5  # the least work that justifies another worker


class Pool:
    """A pool of up to `worker_count` workers. With `initial_count`, the others start only if the calls are slow."""

    def __init__(self, worker_count: int, timeout: float, initial_count: int | None = None) -> None:
        self.timeout = timeout
        self._workers = [
            Worker(timeout, max(get_cpu_count() // worker_count, 1) if worker_count > 1 else None)
            for _ in range(worker_count)
        ]
        self._idle: LifoQueue[Worker] = LifoQueue()
        self._threads = ThreadPoolExecutor(worker_count)
        self._started_count = 0
        self._start_workers(initial_count or worker_count)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:  # first, because a driver takes tens of milliseconds to release each context
            worker.kill_process()
        for worker in self._workers:
            worker.close()

    def map[Item, T](self, function: Callable[[Item], T], items: Iterable[Item]) -> Iterator[tuple[Item, T | Crash]]:
        """Calls `function` on each of `items` in a worker, and yields each item with its result.

        At most two calls per worker are pending, so that memory use is bounded.
        """
        remaining, running = iter(items), dict[Future[T | Crash], Item]()
        start_time, finished_count = time.monotonic(), 0
        while True:
            if (elapsed := time.monotonic() - start_time) > _SECONDS_PER_WORKER:
                unfinished_count = length_hint(remaining, len(self._workers)) + len(running)
                self._start_workers(self._estimate_worker_count(elapsed, finished_count, unfinished_count))
            for item in islice(remaining, 2 * self._started_count - len(running)):
                running[self._threads.submit(copy_context().run, self._call_idle_worker, function, item)] = item
            if not running:
                return
            for future in wait(running, 0.2, FIRST_COMPLETED).done:  # on Windows, an endless wait ignores Ctrl-C
                finished_count += 1
                yield running.pop(future), future.result()

    def _estimate_worker_count(self, elapsed: float, finished_count: int, unfinished_count: int) -> int:
        """Returns the number of workers that the waiting calls justify, if `finished_count` took `elapsed` seconds."""
        waiting_count = max(unfinished_count - self._started_count, 0)
        seconds_per_call = elapsed * self._started_count / max(finished_count, 1)
        return min(int(waiting_count * seconds_per_call / _SECONDS_PER_WORKER), unfinished_count)

    def _start_workers(self, worker_count: int) -> None:
        """Starts workers until `worker_count` of them, or all, are running."""
        for worker in self._workers[self._started_count : worker_count]:
            worker.start_process()
            self._idle.put(worker)
            self._started_count += 1

    def _call_idle_worker[Item, T](self, function: Callable[[Item], T], item: Item) -> T | Crash:
        worker = self._idle.get()
        worker.timeout = self.timeout
        try:
            return worker.call_function(function, item)
        finally:
            self._idle.put(worker)


def start_workers(call_count: int, jobs: int | None, timeout: float, shared_modules: Iterable[str] = ()) -> Pool:
    """Returns a started pool for `call_count` calls. With `jobs`, all of its workers start at once.

    If several workers are forked, this process first imports `shared_modules`, which most calls require.
    """
    worker_count = get_max_worker_count(call_count, jobs)
    if worker_count > 1 and can_fork():
        with freeze_allocations():
            for name in shared_modules:
                with suppress(ImportError):  # a call that requires the module reports this
                    import_module(name)
    return Pool(worker_count, timeout, None if jobs else max(call_count // _CALLS_PER_INITIAL_WORKER, 2))
