"""A pool starts more workers only for slow calls."""

import time
from contextlib import closing

import pytest

from shaderproof.runner.workers import pool


class ThreadWorker:
    """A worker that calls functions in this process."""

    def __init__(self, *_):
        pass

    def start_process(self):
        pass

    def kill_process(self):
        pass

    def call_function(self, function, item):
        return self, function(item)

    def close(self):
        pass


@pytest.mark.parametrize(("seconds_per_worker", "expected_count"), [(1000, 2), (0.001, 4)])
def test_pool_grows_only_if_the_remaining_calls_are_slow(monkeypatch, seconds_per_worker, expected_count):
    monkeypatch.setattr(pool, "Worker", ThreadWorker)
    monkeypatch.setattr(pool, "_SECONDS_PER_WORKER", seconds_per_worker)
    with closing(pool.Pool(4, timeout=60, initial_count=2)) as workers:
        results = list(workers.map(time.sleep, [0.02] * 24))
    assert len(results) == 24
    assert len({worker for _, (worker, _) in results}) == expected_count
