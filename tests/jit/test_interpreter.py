"""Tests of interpreted routines, and of their compilation once they are hot."""

import operator
import random

import numpy as np
import pytest

from shaderproof.jit import (
    I32,
    LocalVariable,
    PointerTo,
    Routine,
    Tier,
    define_routine,
    end_frame,
    interpreter,
    iterate_range,
    machine,
    run_parallel_jobs,
    trace_if,
)

pytestmark = pytest.mark.usefixtures("empty_cache")
OPERATORS = [operator.add, operator.sub, operator.mul, operator.xor]
ITERATION_COUNT = 3


def create_program(generator, value_count, depth):
    """Returns random statements: an operator with two value indices, or a loop or a branch with its statements."""
    statements = []
    for _ in range(generator.randint(2, 8)):
        if depth and generator.random() < 0.3:
            body = create_program(generator, value_count, depth - 1)
            statements.append((generator.choice(["loop", "branch"]), generator.randrange(value_count), body))
        else:
            statements.append((generator.choice(OPERATORS), *generator.choices(range(value_count), k=2)))
            value_count += 1
    return statements


def evaluate_program(statements, values, checksum):
    """Returns `checksum`, updated with the last value of each block that NumPy executes."""
    values = list(values)
    for kind, first, second in statements:
        if kind == "loop":
            for _ in range(ITERATION_COUNT):
                checksum = evaluate_program(second, values, checksum)
        elif kind == "branch":
            checksum = evaluate_program(second, values, checksum) if values[first][0] > 0 else checksum
        else:
            values.append(kind(values[first], values[second]))
    return checksum * 31 + values[-1]


def trace_program(statements, values, checksum):
    values = list(values)
    for kind, first, second in statements:
        if kind in ("loop", "branch"):
            with iterate_range(0, ITERATION_COUNT) if kind == "loop" else trace_if(values[first][0] > 0):
                trace_program(second, values, checksum)
        else:
            values.append(kind(values[first], values[second]))
    checksum.value = checksum.value * 31 + values[-1]


@pytest.mark.parametrize("seed", range(20))
def test_reused_slots_preserve_values_across_loops_and_branches(seed):
    statements = create_program(random.Random(seed), 3, depth=3)
    data = np.random.default_rng(seed).integers(-1000, 1000, (4, 16), np.int32)
    expected = evaluate_program(statements, data[1:], data[0])

    def trace_body(words):
        first, *values = (words.load_vector(16, 16 * row) for row in range(4))
        checksum = LocalVariable(first)
        trace_program(statements, values, checksum)
        words[0] = checksum.value

    routine = Routine([PointerTo(I32)], "random program", trace_body)
    routine(data)
    assert routine.tier is Tier.INTERPRETED
    assert data[0].tolist() == expected.tolist()


@define_routine(PointerTo(I32), I32, I32)
def count_iterations(counts, job, _thread, *, iteration_count):
    with iterate_range(0, iteration_count):
        counts[job] += 1


def test_hot_routine_is_compiled_between_jobs():
    counts, routine = np.zeros(4, np.int32), count_iterations(iteration_count=200_000)
    assert routine.tier is Tier.INTERPRETED
    run_parallel_jobs(routine, counts, len(counts), 1)
    assert routine.tier is Tier.OPTIMIZED
    assert counts.tolist() == [200_000] * 4


def test_only_a_routine_that_runs_in_many_frames_is_compiled():
    recurring, rare = count_iterations(iteration_count=1), count_iterations(iteration_count=2)
    counts = np.zeros(1, np.int32)
    rare(counts, 0, 0)
    for _ in range(10):
        recurring(counts, 0, 0)
        end_frame()
    assert (recurring.tier, rare.tier, counts[0]) == (Tier.OPTIMIZED, Tier.INTERPRETED, 12)


def test_later_process_loads_bytecode_and_handlers_from_the_cache(monkeypatch):
    def run_in_new_library(body):
        monkeypatch.setattr(interpreter, "_library", interpreter._HandlerLibrary())
        result = np.zeros(1, np.int32)
        Routine([PointerTo(I32), I32], "square", body)(result, 7)
        return result[0]

    assert run_in_new_library(lambda result, x: result.__setitem__(0, x * x)) == 49
    compilation_count = machine.get_compilation_count()
    assert run_in_new_library(None) == 49
    assert machine.get_compilation_count() == compilation_count
