"""The state of a review. A request can only name cases; the images and the paths come from the run."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from threading import Lock
from typing import BinaryIO, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from shaderproof.backends.registry import REFERENCE_BACKEND
from shaderproof.config.settings import Project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.report.messages import format_headline
from shaderproof.runner.goldens import accept_image, create_accepted_result, read_bytes, remove_golden
from shaderproof.runner.results import CaseResult, Run
from shaderproof.sandbox import activate_sandbox, get_sandbox
from shaderproof.util.atomic_files import remove_temporary_files, write_files_atomically

type Decision = Literal["accepted", "rejected"]


class Action(Struct, frozen=True, rename="camel"):
    """One decision on `case_count` cases. `revision` identifies it within the review."""

    revision: int
    decision: Decision
    case_count: int
    first_case_id: str


class ReviewState(Struct, frozen=True, kw_only=True, rename="camel"):
    """A snapshot of a review. `revision` increases with each change, so a page can discard an older snapshot."""

    revision: int
    decisions: list[tuple[str, Decision]]
    last_action: Action | None
    is_closed: bool
    # These describe the run as it is with the accepted goldens.
    failed_count: int
    headline: str
    passed: bool


class _HistoryItem(NamedTuple):
    action: Action
    previous_decisions: dict[str, Decision | None]


class Review:
    """The accept and reject decisions for the failed cases of `run` that a new golden would fix.

    An action applies to all of its cases or to none. Actions can be undone, last first, until `close` is called.
    """

    def __init__(self, project: Project, run: Run) -> None:
        self.cases = {case.id: case for case in run.cases if case.accept_command}
        self._project = project
        self._run = run
        self._sandbox = get_sandbox()  # decisions arrive on the server's threads
        # A result contains no golden if the file is corrupt.
        self._originals = {
            case.id: case.golden or read_bytes(self._get_golden_path(case)) for case in self.cases.values()
        }
        self._fixable_ids = {
            case.id for case in self.cases.values() if not case.passed and create_accepted_result(case).passed
        }
        self._decisions: dict[str, Decision] = {}
        self._history: list[_HistoryItem] = []
        self._revision = 0
        self._is_closed = False
        self._lock = Lock()
        remove_temporary_files(project.golden)

    def get_state(self) -> ReviewState:
        with self._lock:
            run = replace(self._run, failed=self._run.failed - sum(map(self._is_accepted, self._fixable_ids)))
            return ReviewState(
                revision=self._revision,
                decisions=list(self._decisions.items()),
                last_action=self._history[-1].action if self._history else None,
                is_closed=self._is_closed,
                failed_count=run.failed,
                headline=format_headline(run),
                passed=run.passed,
            )

    def decide_cases(self, case_ids: Sequence[str], decision: Decision) -> None:
        """Records `decision` for each of `case_ids`, as one action.

        Accepting writes the goldens immediately, and rejecting restores the original ones.
        """
        with self._lock:
            self._check_open()
            for case_id in case_ids:
                if case_id not in self.cases:
                    raise ShaderproofError(f"{case_id} is not under review")
            previous_decisions = {
                case_id: previous for case_id in case_ids if (previous := self._decisions.get(case_id)) != decision
            }
            if previous_decisions:
                self._apply_decisions(dict.fromkeys(previous_decisions, decision))
                action = Action(self._revision, decision, len(previous_decisions), next(iter(previous_decisions)))
                self._history.append(_HistoryItem(action, previous_decisions))

    def undo_action(self, revision: int) -> None:
        """Reverts the last action, provided that it is the one with this `revision`."""
        with self._lock:
            self._check_open()
            if not self._history or self._history[-1].action.revision != revision:
                raise ShaderproofError("nothing was undone, because another tab has changed the review")
            self._apply_decisions(self._history[-1].previous_decisions)
            self._history.pop()

    def close(self) -> None:
        """Waits for a write in progress, and rejects further actions."""
        with self._lock:
            self._is_closed = True
            self._revision += 1

    def _check_open(self) -> None:
        if self._is_closed:
            raise ShaderproofError("the review has ended")

    def _apply_decisions(self, decisions: Mapping[str, Decision | None]) -> None:
        with activate_sandbox(self._sandbox):
            self._swap_goldens(
                self.cases[case_id]
                for case_id, decision in decisions.items()
                if (decision == "accepted") != self._is_accepted(case_id)
            )
        merged_decisions = {**self._decisions, **decisions}
        self._decisions = {case_id: decision for case_id, decision in merged_decisions.items() if decision}
        self._revision += 1

    def _swap_goldens(self, cases: Iterable[CaseResult]) -> None:
        """Exchanges the original and the new golden of each of `cases`. After an error, every golden is as before."""
        old_contents: dict[Path, bytes | None] = {}
        new_contents: dict[Path, bytes | None] = {}
        for case in cases:
            path, original = self._get_golden_path(case), self._originals[case.id]
            image = case.backends[REFERENCE_BACKEND].image
            old, new = (image, original) if self._is_accepted(case.id) else (original, image)
            if read_bytes(path) != old:
                raise ShaderproofError(f"{case.golden_path} has changed since this review began; start a new one")
            accept_image(self._project, case, dry_run=True)
            old_contents[path], new_contents[path] = old, new
        try:
            self._write_goldens(new_contents)
        except ShaderproofError:
            self._write_goldens(
                {path: data for path, data in old_contents.items() if read_bytes(path) == new_contents[path]}
            )
            raise

    def _write_goldens(self, contents: Mapping[Path, bytes | None]) -> None:
        """Replaces each golden with its `contents`, or deletes it if they are None."""
        write_files_atomically(
            {path: partial(_write_data, data) for path, data in contents.items() if data is not None}
        )
        for path, data in contents.items():
            if data is None:
                remove_golden(self._project, str(path))

    def _get_golden_path(self, case: CaseResult) -> Path:
        return self._project.root / str(case.golden_path)

    def _is_accepted(self, case_id: str) -> bool:
        return self._decisions.get(case_id) == "accepted"


def _write_data(data: bytes, file: BinaryIO) -> None:
    file.write(data)
