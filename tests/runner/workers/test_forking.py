"""A worker is forked only from a tuned process with one thread, and is isolated like a spawned worker."""

import subprocess
import sys

SCRIPT = """
import os, signal, sys, threading
from shaderproof.runner.tuning import tune_process
from shaderproof.runner.workers.forking import can_fork
from shaderproof.runner.workers.worker import Worker

assert not can_fork()
tune_process()
assert can_fork() == (sys.platform == "linux")
reader, writer = os.pipe()
worker = Worker(60, thread_count=3)
assert worker.call_function(os.getenv, "SHADERPROOF_THREADS") == "3"
assert "" not in worker.call_function(eval, "__import__('sys').path", {})
assert worker.call_function(os.write, 1, b"noise") == 5
os.close(writer)
assert os.read(reader, 1) == b""  # the worker has no copy of `writer`
assert "status 7" in worker.call_function(os._exit, 7).reason
if sys.platform == "linux":
    handler = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    assert not can_fork()
    signal.signal(signal.SIGCHLD, handler)
threading.Thread(target=threading.Event().wait, daemon=True).start()
assert not can_fork()
"""


def test_forked_worker_is_isolated_from_its_parent(monkeypatch):
    monkeypatch.delenv("SHADERPROOF_THREADS", raising=False)
    process = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, timeout=60)
    assert (process.returncode, process.stdout, process.stderr) == (0, "", "")
