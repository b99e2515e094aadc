"""The entry point of a spawned worker."""

from shaderproof.runner.tuning import tune_process
from shaderproof.runner.workers.server import serve_calls

if __name__ == "__main__":
    tune_process()
    serve_calls()
