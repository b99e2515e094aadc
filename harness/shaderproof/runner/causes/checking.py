"""Finds the causes of the failures of a check, among the changes since each golden was written.

The base of a case is the commit that last wrote its golden, and that of a build finding is the commit that last wrote
the baseline. If that file is not committed, the base is HEAD, and only the files that are newer than it are compared.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from shaderproof.config.settings import Project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.runner.baseline.file import Baseline, get_baseline_path, read_baseline
from shaderproof.runner.baseline.file_digests import compute_asset_digest
from shaderproof.runner.baseline.references import is_shader_source
from shaderproof.runner.baseline.tasks import AssetTask
from shaderproof.runner.causes.attribution import Candidates, attribute_failures, sort_causes
from shaderproof.runner.causes.descriptions import ChangeDescriber, ChangedFile
from shaderproof.runner.causes.failures import Failure, collect_outcomes
from shaderproof.runner.causes.history import History, Version
from shaderproof.runner.causes.inference import infer_causes
from shaderproof.runner.causes.results import Cause, ChangeStatus, FileChange
from shaderproof.runner.results import Run
from shaderproof.sandbox import is_readable
from shaderproof.util.paths import format_path

MAX_SEARCHED_COMMITS = 10  # for moved and deleted files, which takes one Git command for each

_WORD = re.compile(r"[\w.+-]*\w")


def find_check_causes(project: Project, run: Run) -> list[Cause]:
    """Returns the causes of the failures of `run`, most failures first."""
    failures, passing_counts = collect_outcomes(run)
    if not failures:
        return []
    checkout = _Checkout(project)
    candidates: dict[Failure, Candidates] = {}
    with suppress(ShaderproofError):  # Git is not installed, or the project is not in a usable repository
        candidates = checkout.find_candidates(History(project.root), failures)
    candidate_paths = {
        failure: checkout.list_candidate_paths(failure)
        for failure in failures
        if failure.has_changed_image and not (candidates.get(failure) or failure.has_outdated_golden)
    }
    # For a single failure, a list of its own dependencies adds nothing.
    inferred = [
        cause
        for cause in infer_causes(candidate_paths, passing_counts)
        if len(cause.cases) > 1 or not cause.is_ambiguous
    ]
    return sort_causes([*attribute_failures(candidates, passing_counts), *inferred])


class _Checkout:
    """The files of `project`, and the evidence that they changed after a failure's golden was written."""

    def __init__(self, project: Project) -> None:
        self._project, self._root = project, project.root
        self._baseline_path = format_path(get_baseline_path(project), project.root)
        self._commits: dict[str, str] = {}  # that last wrote each committed golden, and the baseline
        self._get_modification_time = cache(self._read_modification_time)
        self._is_digest_changed = cache(self._compare_recorded_digest)

    def _get_reference_path(self, failure: Failure) -> str:
        return failure.golden_path or self._baseline_path

    def _read_modification_time(self, path: str) -> int:
        """Returns the modification time of `path` in nanoseconds, or 0 if it is absent or outside the sandbox."""
        with suppress(OSError):
            return (self._root / path).stat().st_mtime_ns if is_readable(self._root / path) else 0
        return 0

    def _list_recent_paths(self, failure: Failure) -> list[str]:
        """Returns the dependencies of `failure` that were written after its golden."""
        reference_time = max(self._get_modification_time(self._get_reference_path(failure)), 1)
        return [path for path in failure.dependencies if self._get_modification_time(path) >= reference_time]

    def find_candidates(self, history: History, failures: Collection[Failure]) -> dict[Failure, Candidates]:
        """Returns the changes that each of `failures` depends on, and that can affect an image."""
        self._commits = history.find_last_commits(set(map(self._get_reference_path, failures)))
        bases = {failure: self._commits.get(self._get_reference_path(failure), history.head) for failure in failures}
        versions = {
            failure: [
                Version(bases[failure], path)
                for path in (failure.dependencies if self._has_commit(failure) else self._list_recent_paths(failure))
            ]
            for failure in failures
        }
        all_versions = {version for items in versions.values() for version in items}
        absent = {item for item in history.list_absent_versions(all_versions) if self._get_modification_time(item.path)}
        unversioned_paths = history.list_unversioned_paths({item.path for item in absent}) if absent else set()
        new_versions = {version for version in absent if version.path not in unversioned_paths}

        searched = Counter(
            [*(item.commit for item in new_versions), *(bases[item] for item in failures if item.errors)]
        )
        deleted_files = {
            commit: history.find_moves_and_deletions(
                commit, (item.path for item in new_versions if item.commit == commit)
            )
            for commit, _ in searched.most_common(MAX_SEARCHED_COMMITS)
        }
        describer = ChangeDescriber(self._root, (file for files in deleted_files.values() for file in files))
        changes: dict[Version, FileChange | None] = {}
        for changed_versions, file in history.compare_versions(all_versions):
            changes |= dict.fromkeys(changed_versions, describer.describe_file(file))
        added_versions = history.list_absent_versions(new_versions)  # without the moved files
        deleted_paths = {commit: _index_deleted_paths(files, describer) for commit, files in deleted_files.items()}

        create_change = cache(FileChange)
        candidates = {}
        for failure in failures:
            # Before the golden is committed, a file that Git does not have may be older than the golden.
            status = ChangeStatus.ADDED if self._has_commit(failure) else ChangeStatus.UNKNOWN
            missing_paths = _find_mentioned_paths(failure, deleted_paths.get(bases[failure], {}))
            candidates[failure] = (
                *filter(None, map(changes.get, versions[failure])),
                *(create_change(item.path, status) for item in versions[failure] if item in added_versions),
                *(create_change(path, ChangeStatus.DELETED) for path in missing_paths),
            )
        return candidates

    def _has_commit(self, failure: Failure) -> bool:
        return self._get_reference_path(failure) in self._commits

    def list_candidate_paths(self, failure: Failure) -> list[str]:
        """Returns the dependencies of `failure` that are known to have changed, or else all of them."""
        # A checkout writes the files in any order, so their times are evidence only for a golden that is not committed.
        recent_paths = [] if self._has_commit(failure) else self._list_recent_paths(failure)
        known_paths = [path for path in failure.dependencies if path in recent_paths or self._is_digest_changed(path)]
        return known_paths or list(failure.dependencies)

    def _compare_recorded_digest(self, path: str) -> bool:
        """Returns whether `path` is a shader source that differs from its digest in the baseline."""
        entry = self._baseline.get(path) if is_shader_source(Path(path)) else None
        digest = AssetTask(path, entry=entry).recorded_digest
        return bool(digest) and digest != compute_asset_digest(self._root / path)

    @cached_property
    def _baseline(self) -> Baseline:
        with suppress(ShaderproofError):
            return read_baseline(self._project) or {}
        return {}


def _index_deleted_paths(files: Iterable[ChangedFile], describer: ChangeDescriber) -> dict[str, str]:
    """Returns the path of each of the deleted `files`, by its file name and by its GUID."""
    paths = {PurePosixPath(file.path).name: file.path for file in files}
    return paths | describer.deleted_paths


def _find_mentioned_paths(failure: Failure, paths_by_word: Mapping[str, str]) -> list[str]:
    """Returns the paths whose key is a word in an error of `failure`. A deleted file is not among its dependencies."""
    words = (word for error in failure.errors for word in _WORD.findall(error.text)) if paths_by_word else ()
    return sorted({paths_by_word[word] for word in words if word in paths_by_word}.difference(failure.dependencies))
