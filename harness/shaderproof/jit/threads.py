"""A thread pool that runs indexed jobs in parallel.

The workers are Python threads that never return from machine code, so dispatching a task never involves the GIL. Each
worker has a mailbox. After a task the worker spins on the mailbox for some microseconds, as the next task often follows
at once, and then blocks on a lock. The calling thread also runs jobs, and cancels the task for any worker that has not
woken when the jobs are finished. A worker that is slow, or failed to start, therefore adds no delay.
"""

from __future__ import annotations

import _thread
import ctypes
import os
import threading
from contextlib import suppress
from functools import cache
from typing import Any

from shaderproof.diagnostics import ShaderproofError
from shaderproof.jit.control import LocalVariable, iterate_range, trace_block, trace_if, trace_loop
from shaderproof.jit.handlers import PROFILER
from shaderproof.jit.interpreter import profiler
from shaderproof.jit.memory import CODE, InlineArray, Pointer, PointerTo, Record, RecordType, get_address
from shaderproof.jit.routine import Routine, Tier, define_routine
from shaderproof.jit.values import I32, U8, Value
from shaderproof.util.cpu_count import get_cpu_count

_MAX_THREADS = 64
_SPIN_COUNT = 150_000  # mailbox polls before blocking: about the latency of waking a thread
_STANDBY_SPIN_COUNT = 1_500_000
_FAN_OUT = 4  # workers that each worker wakes
_IDLE, _SLEEPING, _OFFERED, _TAKEN, _AWAITED = range(5)
_WAKE, _START, _RESUME, _STOP = range(4)
_MAX_STACK_MEGABYTES = 255  # the limit on Windows
_stack_size_lock = threading.Lock()

_TASK = RecordType(routine=CODE, record=PointerTo(U8), jobs=I32, worker_count=I32, next_job=I32, is_finished=I32)
_MAILBOX = RecordType(
    state=I32,
    task=PointerTo(_TASK),
    offer_lock=PointerTo(U8),  # CPython's locks, which its C API provides on every platform
    finish_lock=PointerTo(U8),
    padding=InlineArray(U8, 96),  # no two states share a cache line
)
_POOL = RecordType(
    mailboxes=InlineArray(_MAILBOX, _MAX_THREADS),
    acquire=PointerTo(U8),
    release=PointerTo(U8),
    profiler=PointerTo(PROFILER),
    spin_count=I32,
    standby_count=I32,
)


def get_thread_count() -> int:
    """Returns SHADERPROOF_THREADS, or else the number of cores available to this process."""
    if setting := os.environ.get("SHADERPROOF_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise ShaderproofError(f"SHADERPROOF_THREADS is '{setting}', but must be a positive integer")
        return min(int(setting), _MAX_THREADS)
    return min(get_cpu_count(), _MAX_THREADS)


def run_parallel_jobs(
    job: Routine, record: Any, jobs: int, threads: int, *, interruptible: bool = False, stack_size: int = 0
) -> None:
    """Calls `job(record, job_index, thread_index)` for each index below `jobs`, on at most `threads` threads.

    With `interruptible`, control returns to Python after each job, so that Ctrl-C stops the run. A nonzero
    `stack_size`, in bytes, runs the jobs on new threads with stacks of that size.
    """
    if stack_size:
        _run_on_new_threads(job, record, jobs, threads, stack_size)
        return
    pool, task = _get_pool(), _TASK(routine=job, record=record, jobs=jobs)
    uses_workers = min(threads, jobs) > 1 and pool.in_use.acquire(blocking=False)
    try:
        if uses_workers:
            task.worker_count = pool.start_workers(min(threads, jobs) - 1)
        max_jobs = 1 if interruptible else jobs
        pool.dispatch(pool.address, task, _START, max_jobs)
        while not task.is_finished:
            pool.dispatch(pool.address, task, _RESUME, max_jobs)
    finally:
        if not task.is_finished:
            _dispatch_task().execute_code(pool.address, task, _STOP, 0)
        if uses_workers:
            pool.in_use.release()


def _run_on_new_threads(job: Routine, record: Any, jobs: int, threads: int, stack_size: int) -> None:
    from concurrent.futures import ThreadPoolExecutor

    job_indices = iter(range(jobs))

    def run_jobs(thread: int) -> None:
        for job_index in job_indices:
            job(record, job_index, thread)

    with ThreadPoolExecutor(threads) as pool:
        try:
            with _stack_size_lock:
                default_size = threading.stack_size(min(-(-stack_size >> 20), _MAX_STACK_MEGABYTES) << 20)
                try:
                    results = pool.map(run_jobs, range(threads))
                finally:
                    threading.stack_size(default_size)
            list(results)
        finally:
            list(job_indices)  # after Ctrl-C, no more jobs start


def set_standby_threads(threads: int) -> None:
    """Wakes enough workers for `threads` threads ahead of a task, and raises their spin count.

    The workers wake one another in the background. Call this function again with 0 when the work is finished.
    """
    pool = _get_pool()
    pool.record.standby_count = worker_count = min(threads - 1, pool.size)
    pool.record.spin_count = _STANDBY_SPIN_COUNT if worker_count > 0 else _SPIN_COUNT
    if worker_count > 0:
        pool.dispatch(pool.address, 0, _WAKE, 0)


class _ThreadPool:
    def __init__(self) -> None:
        self.in_use, self.dispatch, self.size = threading.Lock(), _dispatch_task(), 0
        self.record = _POOL(
            acquire=_get_c_api_address("PyThread_acquire_lock"),
            release=_get_c_api_address("PyThread_release_lock"),
            profiler=profiler,
            spin_count=_SPIN_COUNT,
        )
        self.address = get_address(self.record)
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self))  # workers outlive interpreter finalization

    def start_workers(self, worker_count: int) -> int:
        while self.size < min(worker_count, _MAX_THREADS):
            self._worker_routine = _run_worker()
            self.record.mailboxes[self.size] = _MAILBOX(
                offer_lock=_create_acquired_lock(), finish_lock=_create_acquired_lock()
            )
            self.size += 1
            with suppress(RuntimeError):  # the system allows no more threads
                # `threading.Thread.start` would block until the thread has started.
                _thread.start_new_thread(self._worker_routine, (self.address, self.size - 1))
        return min(worker_count, _MAX_THREADS)


_get_pool = cache(_ThreadPool)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_get_pool.cache_clear)


def _get_c_api_address(name: str) -> int:
    return ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p).value or 0


def _create_acquired_lock() -> int:
    lock: int = ctypes.PYFUNCTYPE(ctypes.c_void_p)(_get_c_api_address("PyThread_allocate_lock"))()
    ctypes.pythonapi.PyThread_acquire_lock(ctypes.c_void_p(lock), 1)
    return lock


def _emit_job_loop(task: Record, thread: Value, max_jobs: Value, stop_flag: Pointer | None = None) -> None:
    """Emits a loop that runs at most `max_jobs` jobs, and ends after a job if the I32 at `stop_flag` is not 0."""
    with trace_block() as end, iterate_range(0, max_jobs):
        job = task.get_field_pointer("next_job").fetch_add(I32(1))
        end.emit_jump(job >= task.jobs)
        task.routine.call_routine(task.record, job, thread)
        if stop_flag:
            end.emit_jump(stop_flag.load_acquire() != 0)


def _emit_wait_while(pool: Record, mailbox: Record, state: int, blocked_state: int, lock: Pointer) -> None:
    """Emits a wait until the state of `mailbox` differs from `state`, or until `lock` is released.

    The thread polls `pool.spin_count` times, then sets `blocked_state` and blocks on `lock`. The thread that changes
    the state from `blocked_state` must release `lock`.
    """
    spin_count = LocalVariable(I32(0))
    with trace_loop() as end:
        end.emit_jump(mailbox.get_field_pointer("state").load_acquire() != state)
        spin_count.value += 1
        with (
            trace_if(spin_count.value > pool.get_field_pointer("spin_count").load_acquire()),
            trace_if(_compare_exchange_state(mailbox, state, blocked_state)),
        ):
            pool.acquire.call_function(lock, I32(1))
            end.emit_jump()


def _compare_exchange_state(mailbox: Record, old: int, new: int) -> Value:
    return mailbox.get_field_pointer("state").compare_exchange(I32(old), I32(new))


def _publish_state(pool: Record, mailbox: Record, state: int, blocked_state: int, lock: Pointer) -> None:
    with trace_if(mailbox.get_field_pointer("state").exchange_value(I32(state)) == blocked_state):
        pool.release.call_function(lock)


def _wake_worker(pool: Record, worker: Value) -> None:
    with trace_if(worker < pool.get_field_pointer("standby_count").load_acquire()):
        mailbox = pool.mailboxes[worker]
        with trace_if(_compare_exchange_state(mailbox, _SLEEPING, _IDLE)):
            pool.release.call_function(mailbox.offer_lock)


@define_routine(PointerTo(_POOL), I32, first_tier=Tier.OPTIMIZED)
def _run_worker(pools: Pointer, worker: Value) -> None:
    pool = pools[0]
    mailbox = pool.mailboxes[worker]
    with trace_loop():
        _emit_wait_while(pool, mailbox, _IDLE, _SLEEPING, mailbox.offer_lock)
        with trace_block() as done:
            with trace_if(_compare_exchange_state(mailbox, _OFFERED, _TAKEN)):
                task = mailbox.task[0]
                _emit_job_loop(task, worker + 1, task.jobs)
                _publish_state(pool, mailbox, _IDLE, _AWAITED, mailbox.finish_lock)
                done.emit_jump()
            with iterate_range(1, _FAN_OUT + 1) as child:
                _wake_worker(pool, worker * _FAN_OUT + child)


@define_routine(PointerTo(_POOL), PointerTo(_TASK), I32, I32, first_tier=Tier.OPTIMIZED)
def _dispatch_task(pools: Pointer, tasks: Pointer, command: Value, max_jobs: Value) -> None:
    """Executes `command` on the calling thread, running at most `max_jobs` jobs of `tasks[0]`.

    The call that finds no remaining job also joins the workers, so that Ctrl-C cannot interrupt between the last job
    and the join. The call returns early if a routine has become hot, so that the next call compiles that routine.
    """
    pool, task = pools[0], tasks[0]
    with trace_block() as end:
        with trace_if(command == _WAKE):  # there is no task
            _wake_worker(pool, I32(0))
            end.emit_jump()
        with trace_if(command == _START), iterate_range(0, task.worker_count) as worker:
            mailbox = pool.mailboxes[worker]
            mailbox.task = tasks
            _publish_state(pool, mailbox, _OFFERED, _SLEEPING, mailbox.offer_lock)
        _emit_job_loop(task, I32(0), max_jobs, pool.profiler[0].get_field_pointer("has_hot_routine"))
        end.emit_jump((command != _STOP) & (task.get_field_pointer("next_job").load_acquire() < task.jobs))
        task.get_field_pointer("next_job").exchange_value(task.jobs)
        with iterate_range(0, task.worker_count) as worker:
            mailbox = pool.mailboxes[worker]
            with trace_if(~_compare_exchange_state(mailbox, _OFFERED, _IDLE)):
                _emit_wait_while(pool, mailbox, _TAKEN, _AWAITED, mailbox.finish_lock)
        task.is_finished = 1
