"""Finds the mutants of the selected cases, and evaluates them in worker processes."""

from __future__ import annotations

import time
from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import batched
from operator import attrgetter

from shaderproof.config.settings import Project
from shaderproof.mutation.evaluation import (
    MutantTask,
    Sampling,
    Statuses,
    classify_survivors,
    collect_mutants,
    evaluate_mutants,
)
from shaderproof.mutation.inventory import AnyMutation
from shaderproof.mutation.results import Mutant, MutantStatus, MutationRun
from shaderproof.runner.analyses import load_graph_diagrams
from shaderproof.runner.discovery import CaseEntry
from shaderproof.runner.results import Verdict
from shaderproof.runner.workers import Crash, Progress
from shaderproof.runner.workers.pool import Pool, start_workers

_CALLS_PER_CASE = 3  # an estimate that determines the number of workers
_MUTANTS_PER_CALL = 100


def run_mutants(
    project: Project,
    entries: Sequence[CaseEntry],
    jobs: int | None,
    fail_under: float,
    progress: Progress,
    sampling: Sampling,
) -> MutationRun:
    """Returns the mutants of the shaders that `entries` draw, each with the status that these cases give it."""
    start_time, run = time.perf_counter(), MutationRun(fail_under=fail_under)
    with closing(start_workers(len(entries) * _CALLS_PER_CASE, jobs, project.timeout)) as workers:
        scheduler = _Scheduler(project, sampling, workers, run)
        with progress("Finding mutants", len(entries)) as advance:
            scheduler.collect_mutants(entries, advance)
        with progress("Trying mutants", len(scheduler.mutants)) as advance:
            scheduler.kill_mutants(advance)
            scheduler.classify_survivors(advance)
    run.mutants = sorted(scheduler.mutants.values(), key=attrgetter("sort_key"))
    run.diagrams = load_graph_diagrams(dict.fromkeys(mutant.file for mutant in run.mutants), project.root)
    run.excluded_cases, run.seconds = dict(sorted(run.excluded_cases.items())), time.perf_counter() - start_time
    return run


class _Scheduler:
    """The state of `run`, whose calls it distributes among `workers`."""

    def __init__(self, project: Project, sampling: Sampling, workers: Pool, run: MutationRun) -> None:
        self._project, self._sampling, self._workers, self._run = project, sampling, workers, run
        self.mutants: dict[AnyMutation, Mutant] = {}
        self._entries: dict[str, CaseEntry] = {}
        self._infecting_cases = defaultdict[AnyMutation, list[str]](list)
        # The first case for each distinct list of shaders and mutations.
        self._representatives: dict[tuple[tuple[str, ...], tuple[AnyMutation, ...]], str] = {}

    def collect_mutants(self, entries: Sequence[CaseEntry], advance: Callable[[bool], None]) -> None:
        run = self._run
        unsampled, unsurveyed = (defaultdict[tuple[str, ...], list[int]](list) for _ in range(2))  # by shader list
        for entry, baseline in self._workers.map(partial(collect_mutants, self._project, self._sampling), entries):
            if isinstance(baseline, Crash) or baseline.verdict is not Verdict.PASSED:
                run.excluded_cases[entry.id] = Verdict.CRASHED if isinstance(baseline, Crash) else baseline.verdict
            else:
                run.sources |= baseline.sources
                for mutation, mutant in baseline.mutants.items():
                    cases = self.mutants.setdefault(mutation, mutant).cases
                    if mutation in baseline.compiled:
                        insort(cases, entry.id)
                self._entries[entry.id], key = entry, (baseline.shaders, tuple(baseline.mutants))
                self._representatives[key] = min(self._representatives.get(key, entry.id), entry.id)
                unsampled[baseline.shaders].append(baseline.unsampled_count)
                unsurveyed[baseline.shaders].append(baseline.unsurveyed_count)
                for mutation in baseline.infected:
                    self._infecting_cases[mutation].append(entry.id)
            advance(entry.id not in run.excluded_cases)
        run.unsampled_count = sum(map(max, unsampled.values()))
        run.unsurveyed_count = sum(map(min, unsurveyed.values()))

    def kill_mutants(self, advance: Callable[[bool], None]) -> None:
        """Runs each mutant in the cases that infect it, in the order of their IDs, until one kills it."""
        remaining = {mutation: sorted(ids, reverse=True) for mutation, ids in self._infecting_cases.items()}
        while remaining:
            by_case = defaultdict[str, list[AnyMutation]](list)
            for mutation, ids in remaining.items():
                by_case[ids.pop()].append(mutation)
            # `check` would also fail if the case crashed or timed out.
            for case_id, mutation, status in self._call_workers(evaluate_mutants, by_case, MutantStatus.KILLED):
                mutant = self.mutants[mutation]
                if status is MutantStatus.KILLED:
                    mutant.status, mutant.cases, mutant.changes_pixels = status, [case_id], False
                    advance(True)
                elif status is MutantStatus.SURVIVED:
                    mutant.changes_pixels = True
            remaining = {
                mutation: ids
                for mutation, ids in remaining.items()
                if ids and self.mutants[mutation].status is not MutantStatus.KILLED
            }

    def classify_survivors(self, advance: Callable[[bool], None]) -> None:
        """Marks the survivors that are equivalent or invalid in every shader that has them."""
        survivors = {key: mutant for key, mutant in self.mutants.items() if mutant.status is MutantStatus.SURVIVED}
        by_case = {
            case_id: [key for key in mutations if key in survivors and not survivors[key].changes_pixels]
            for (_, mutations), case_id in self._representatives.items()
        }
        statuses = defaultdict[AnyMutation, set[MutantStatus]](set)
        for _, mutation, status in self._call_workers(classify_survivors, by_case, MutantStatus.SURVIVED):
            statuses[mutation].add(status)
        for mutation, mutant in survivors.items():
            if statuses[mutation] and MutantStatus.SURVIVED not in statuses[mutation]:
                is_invalid = MutantStatus.INVALID in statuses[mutation]
                mutant.status, mutant.cases = MutantStatus.INVALID if is_invalid else MutantStatus.EQUIVALENT, []
            advance(mutant.status is not MutantStatus.SURVIVED)

    def _call_workers(
        self,
        function: Callable[[Project, Sampling, MutantTask], Statuses],
        mutations_by_case: Mapping[str, Sequence[AnyMutation]],
        crash_status: MutantStatus,
    ) -> Iterator[tuple[str, AnyMutation, MutantStatus]]:
        """Yields the case ID, mutation and status for each of `mutations_by_case`, as `function` returns it.

        A call that crashes is split until one mutant remains, which has `crash_status`.
        """
        tasks = [
            MutantTask(self._entries[case_id], batch)
            for case_id, mutations in mutations_by_case.items()
            for batch in batched(mutations, _MUTANTS_PER_CALL)
        ]
        while tasks:
            results, tasks = self._workers.map(partial(function, self._project, self._sampling), tasks), []
            for (entry, mutations), result in results:
                if not isinstance(result, Crash):
                    yield from ((entry.id, mutation, status) for mutation, status in result.items())
                elif len(mutations) == 1:
                    yield entry.id, mutations[0], crash_status
                else:
                    tasks += (MutantTask(entry, batch) for batch in batched(mutations, -(-len(mutations) // 10)))
