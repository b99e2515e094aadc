"""The main loop of a worker: reads pickled calls from standard input and writes replies to standard output."""

import faulthandler
import os
import pickle
import signal
from contextlib import suppress

from shaderproof.diagnostics import ShaderproofError
from shaderproof.runner.tuning import freeze_allocations
from shaderproof.sandbox import activate_sandbox


def serve_calls() -> None:
    """Executes the calls of the parent process until it closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent terminates its workers
    with freeze_allocations():
        import shaderproof.runner.case_runner  # noqa: F401  before any timeout starts

    calls, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a driver's output must not corrupt the replies
    faulthandler.enable(2, all_threads=False)
    reply: object = os.getpid()  # on Windows, the parent knows only the launcher of a virtual environment
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(reply, replies)
            replies.flush()
            timeout, sandbox, function, arguments = pickle.load(calls)
            faulthandler.dump_traceback_later(timeout, exit=True, file=2)  # requires neither the GIL nor the parent
            try:
                with activate_sandbox(sandbox):
                    reply = function(*arguments), None
            except ShaderproofError as error:
                reply = None, error
            faulthandler.cancel_dump_traceback_later()
