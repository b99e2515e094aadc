"""Infers causes without the old version of any file, from the dependencies that the failures share."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Collection, Mapping

from shaderproof.runner.causes.attribution import create_cause
from shaderproof.runner.causes.failures import Failure
from shaderproof.runner.causes.results import Cause, ChangeStatus, FileChange


def infer_causes(candidate_paths: Mapping[Failure, Collection[str]], passing_counts: Mapping[str, int]) -> list[Cause]:
    """Returns causes that cover the failures with few of their `candidate_paths`.

    Each cause is the file with the most remaining failures, less its passing cases. Files with the same failures and
    the same score cannot be told apart, and are one ambiguous cause.
    """
    failures_by_path = defaultdict[str, set[Failure]](set)
    for failure, paths in candidate_paths.items():
        for path in paths:
            failures_by_path[path].add(failure)

    def compute_rank(path: str) -> tuple[int, int]:
        passing_count = passing_counts.get(path, 0)
        return passing_count - len(failures_by_path[path]), passing_count

    queue, causes = sorted((compute_rank(path), path) for path in failures_by_path), list[Cause]()
    while queue:
        rank, path = heapq.heappop(queue)
        if not (failures := set(failures_by_path[path])):
            continue
        if rank != compute_rank(path):
            heapq.heappush(queue, (compute_rank(path), path))
            continue
        shared_paths = set.intersection(*(set(candidate_paths[failure]) for failure in failures))
        tied_paths = {other for other in shared_paths if compute_rank(other) == rank}
        # An asset stands for its import settings.
        paths = sorted(other for other in tied_paths if not (other.endswith(".meta") and other[:-5] in tied_paths))
        changes = tuple(FileChange(other, ChangeStatus.UNKNOWN) for other in paths)
        causes.append(create_cause(changes, list(failures), is_ambiguous=len(changes) > 1))
        for failure in failures:
            for other in candidate_paths[failure]:
                failures_by_path[other].remove(failure)
    return causes
