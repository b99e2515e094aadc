"""Tests of traced routines, their data layout and the thread pool."""

import inspect
import itertools
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

from shaderproof.jit import (
    F32,
    I32,
    U8,
    InlineArray,
    LocalVariable,
    PointerTo,
    RecordType,
    Routine,
    Tier,
    call_outlined_function,
    create_constant_table,
    define_routine,
    iterate_lanes,
    iterate_range,
    run_parallel_jobs,
    set_standby_threads,
    trace_if,
    trace_loop,
)
from shaderproof.jit.function import SPLIT_BLOCK_PREFIX
from shaderproof.jit.routine import trace_module
from shaderproof.jit.threads import _get_pool, _ThreadPool

pytestmark = pytest.mark.usefixtures("empty_cache")
ITEM = RecordType(flag=U8, pair=InlineArray(F32, 2), data=PointerTo(I32))


def test_struct_layout_matches_between_ctypes_and_traced_code():
    @define_routine(PointerTo(ITEM))
    def sum_pair(items, *, index):
        item = items[index]
        with trace_if(item.flag == 7):
            item.data[1] = I32(item.pair[0] + item.pair[1])

    data = np.zeros(2, np.int32)
    sum_pair(index=1)(ITEM.create_array([ITEM(), ITEM(flag=7, pair=(1.5, 2.5), data=data)]))
    assert data.tolist() == [0, 4]


@pytest.mark.parametrize("tier", Tier)
def test_gather_lane_loop_and_outlined_call_compute_expected_values(tier):
    def triple_value(x):
        return x * 3

    def trace_body(out):
        values = call_outlined_function(triple_value, create_constant_table(I32, [5, 6, 7, 8])[I32([3, 0, 2, 1])])
        count = LocalVariable(I32(0))
        with iterate_lanes(values > 16) as lane:
            out[count.value] = values[lane]
            count.value += 1

    out = np.zeros(4, np.int32)
    Routine([PointerTo(I32)], inspect.getsource(trace_body), trace_body, tier)(out)
    assert out.tolist() == [24, 21, 18, 0]


@define_routine(PointerTo(I32), I32, I32)
def count_jobs(table, job, thread):
    """Records the run count and the thread index of each job in `table`."""
    table[job * 2] += 1
    table[job * 2 + 1] = thread


def run_jobs(jobs, threads, **options):
    table = np.zeros((jobs, 2), np.int32)
    run_parallel_jobs(count_jobs(), table, jobs, threads, **options)
    return (table[:, 0] == 1).all() and table[:, 1].max() < threads


@pytest.mark.parametrize("options", [{}, {"interruptible": True}, {"stack_size": 1 << 20}])
def test_thread_pool_runs_each_job_exactly_once(options):
    random = np.random.default_rng(0)
    for jobs, threads, pause in random.integers(1, (300 if "stack_size" in options else 3000, 7, 4), (200, 3)).tolist():
        set_standby_threads(threads * (jobs % 2))
        assert run_jobs(jobs, threads, **options)
        set_standby_threads(0)
        time.sleep((pause - 1) * 1e-4)  # so that tasks arrive while workers spin, start to block and are blocked


def test_thread_pool_supports_concurrent_callers():
    with ThreadPoolExecutor(4) as callers:
        assert all(callers.map(lambda _: run_jobs(20_000, 3), range(100)))


def test_caller_runs_all_jobs_when_thread_creation_fails(monkeypatch):
    def raise_thread_error(*_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("_thread.start_new_thread", raise_thread_error)
    monkeypatch.setattr("shaderproof.jit.threads._get_pool", _ThreadPool)
    assert run_jobs(100, 3)


@define_routine(PointerTo(I32), I32, I32, first_tier=Tier.OPTIMIZED)
def run_slowly_on_workers(states, job, thread):
    """Sets a job's state to 1 while it runs. The caller's job waits until a worker has started the other job."""
    (states + job).exchange_value(I32(1))
    with trace_if(thread == 0), trace_loop() as end:
        end.emit_jump((states + (1 - job)).load_acquire() != 0)
    with trace_if(thread != 0), iterate_range(0, 50_000_000):
        (states + job).load_acquire()
    (states + job).exchange_value(I32(2))


@pytest.mark.parametrize("calls", [1, 2, 3])
def test_no_job_runs_after_an_interrupted_call_returns(calls, monkeypatch):
    """Checks that no job is running, with its memory freed, after Ctrl-C before any call into machine code."""
    dispatch, counter = _get_pool().dispatch, itertools.count()

    def dispatch_or_interrupt(*arguments):
        if next(counter) == calls:
            raise KeyboardInterrupt
        dispatch(*arguments)

    monkeypatch.setattr(_get_pool(), "dispatch", dispatch_or_interrupt)
    states = np.zeros(2, np.int32)
    with suppress(KeyboardInterrupt):
        run_parallel_jobs(run_slowly_on_workers(), states, 2, 2, interruptible=True)
    assert 1 not in states


@pytest.mark.skipif(not hasattr(os, "fork"), reason="requires fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
def test_forked_process_does_not_wait_for_parent_workers():
    assert run_jobs(20_000, 3)
    if not (child := os.fork()):
        os._exit(0 if run_jobs(20_000, 3) else 1)
    assert os.waitpid(child, 0)[1] == 0


def test_traced_value_as_python_condition_raises_type_error():
    with pytest.raises(TypeError, match="trace_if"):
        Routine([I32], "bool conversion", lambda x: x > 0 and x)


def test_long_basic_block_is_split_and_computes_the_same_result():
    def add_ones(values):
        total = values[0]
        for _ in range(2500):
            total += 1
        values[0] = total

    parameters, values = [PointerTo(I32)], np.array([7], np.int32)
    Routine(parameters, "long block", add_ones, Tier.QUICK)(values)
    assert (values[0], trace_module(parameters, add_ones).count(SPLIT_BLOCK_PREFIX)) == (2507, 2)
