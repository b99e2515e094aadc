"""Fuzzes one parser with atheris: `python tests/fuzz/guided.py hlsl DIRECTORY -max_total_time=1800`. Linux and macOS.

DIRECTORY/corpus stores the inputs that reach new code, so a run resumes from the previous one. The run continues after
a fault: DIRECTORY/faults receives the shortest input and the traceback for each exception type and source location.
Exceeding the time or memory limit is also a fault. Other arguments are passed to libFuzzer.
"""

import random
import resource
import sys
from pathlib import Path

import atheris

sys.path[0] = str(Path(__file__).parents[1])
with atheris.instrument_imports(
    include=["shaderproof.frontend.shaderlab", "shaderproof.frontend.hlsl", "shaderproof.ir"]
):
    from fuzz import targets
    from fuzz.faults import limit_time, save_fault
    from shaderproof.frontend.hlsl import (
        limits,
        module,  # noqa: F401  a lazy import would not be instrumented
    )

MEMORY_LIMIT = 3 << 30


def run_input(data):
    try:
        with limit_time():
            target(data.decode("utf-8-sig", "replace"))
    except Exception as error:
        save_fault(directory / "faults", error, data)


def mutate_input(data, size, seed):
    rng = random.Random(seed)
    if rng.random() < 0.25:
        return atheris.Mutate(data, size)
    return target.mutate_text(data.decode("utf-8", "replace"), rng).encode()[:size]


if __name__ == "__main__":
    target, directory = targets.TARGETS[sys.argv[1]], Path(sys.argv[2])
    for name in ("corpus", "faults"):
        (directory / name).mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(target.get_seeds()):
        (directory / "corpus" / f"seed-{number}").write_text(text, "utf-8")
    vars(limits).update(targets.LIMITS)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    options = [f"-max_len={2 * targets.MAX_SEED_LENGTH}", f"-artifact_prefix={directory}/faults/", "-rss_limit_mb=0"]
    options += ["-report_slow_units=1200"]  # it uses wall time, which machine load inflates
    atheris.Setup(
        [sys.argv[0], str(directory / "corpus"), *options, *sys.argv[3:]], run_input, custom_mutator=mutate_input
    )
    atheris.Fuzz()
