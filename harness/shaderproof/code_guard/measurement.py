"""Measures which statements of some functions a set of cases executes, and which of their mutants it kills."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from shaderproof.analysis.digests.guards import FileGuard
from shaderproof.analysis.digests.parts import GRAPH_SUFFIXES
from shaderproof.config.case import Case
from shaderproof.config.settings import Project
from shaderproof.diagnostics import MAX_ASSET_BYTES, ShaderproofError, Source, Span
from shaderproof.frontend.hlsl.mutation import MutationKind
from shaderproof.mutation.analyzer import MutationAnalyzer, Statement
from shaderproof.mutation.cost import estimate_render_work
from shaderproof.mutation.inventory import AnyMutation
from shaderproof.mutation.results import Mutant
from shaderproof.runner.case_runner import load_entry
from shaderproof.runner.discovery import CaseEntry
from shaderproof.runner.rendering import plan_case
from shaderproof.util.paths import format_path

_MAX_RENDER_WORK = 150  # each of several hundred mutants is rendered once


class GuardTask(NamedTuple):
    """The cases to analyze, and the inclusive ranges of source offsets to mutate in each file, by absolute path."""

    entries: Sequence[CaseEntry]
    ranges: dict[str, list[tuple[int, int]]]


def measure_guards(project: Project, task: GuardTask) -> dict[str, FileGuard]:
    """Returns the guard of each file of `task`. A case that cannot be rendered, or is too slow, guards nothing."""
    ranges = {format_path(name, project.root): file_ranges for name, file_ranges in task.ranges.items()}

    def is_included(mutant: Mutant, span: Span) -> bool:
        file_ranges = () if mutant.kind is MutationKind.STATE else ranges.get(mutant.file, ())
        return any(first <= span.start <= last for first, last in file_ranges)

    statements, mutants = set[Statement](), dict[AnyMutation, Mutant]()
    killed, invalid = set[AnyMutation](), set[AnyMutation]()
    for case in _load_cases(project, task.entries):
        with suppress(ShaderproofError):
            if estimate_render_work((plan := plan_case(case)).origins.values()) > _MAX_RENDER_WORK:
                continue
            analyzer = MutationAnalyzer(case, project.root, plan=plan, max_mutants=None, is_included=is_included)
            mutants |= analyzer.mutants
            analysis = analyzer.analyze_case(case, mutants.keys() - killed - invalid)
            statements |= analysis.statements
            killed |= analysis.killed
            invalid |= analysis.invalid
    guards = {}
    for name in task.ranges:
        file = format_path(name, project.root)
        guards[name] = _create_guard(
            Source.read_file(Path(name), max_bytes=MAX_ASSET_BYTES),
            [statement for statement in statements if statement.file == file],
            [(mutant, key in killed) for key, mutant in mutants.items() if mutant.file == file and key not in invalid],
        )
    return guards


def _load_cases(project: Project, entries: Sequence[CaseEntry]) -> list[Case]:
    """Returns the valid cases of `entries`, without those in half precision if there are others.

    Half precision compiles to several times the code, and rarely executes a statement that no other case does.
    """
    cases = []
    for entry in entries:
        with suppress(ShaderproofError):
            cases.append(load_entry(project, entry))
    return [case for case in cases if case.config.precision != "half"] or cases


def _create_guard(source: Source, statements: list[Statement], mutants: list[tuple[Mutant, bool]]) -> FileGuard:
    """Returns the guard of `source` from its executed `statements`, and from each mutant and whether it is killed."""

    def get_position(item: Statement | Mutant) -> int:
        if source.name.lower().endswith(GRAPH_SUFFIXES):
            return item.line
        return (source.line_ends[item.line - 2] if item.line > 1 else -1) + item.column

    guard = FileGuard(executed=sorted(map(get_position, statements)))
    for mutant, is_killed in sorted(mutants, key=lambda item: item[0].sort_key):
        position = get_position(mutant)
        if mutant.kind is not MutationKind.STATEMENT:
            guard.mutated.add(position)
            if not is_killed:
                guard.survivors.setdefault(position, mutant.description)
        elif not is_killed:
            guard.removable.append(position)
    return guard
