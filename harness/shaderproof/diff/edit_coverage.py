"""Measures which of the edited statements a shader has, and which of those its scenes execute."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from shaderproof.analysis.coverage import INSTRUMENTATION, build_file_coverages, count_tracepoint_hits, merge_coverage
from shaderproof.analysis.reachability import find_site_keywords, list_plan_variants
from shaderproof.analysis.results import Coverage, FileCoverage
from shaderproof.diagnostics import ShaderproofError, Source
from shaderproof.diff.code_edits import CodeEdit, EditedStatement
from shaderproof.diff.context import DiffContext, Side
from shaderproof.diff.scene_comparison import CaseLoader
from shaderproof.frontend import hlsl
from shaderproof.ir.instrumentation import CoverageSite
from shaderproof.runner.rendering import plan_case

_MAX_LISTED_LINES = 5
_COMPILER_OPTIONS = hlsl.Options(instrumentation=INSTRUMENTATION)

type _Statements = Mapping[str, Sequence[EditedStatement]]  # by file


class StatementLocation(NamedTuple):
    file: str
    is_in_base: bool
    line: int


def format_locations(locations: Iterable[StatementLocation]) -> str:
    """Returns the first lines of each file of the sorted `locations`."""
    texts = []
    for (file, is_in_base), group in groupby(locations, lambda item: (item.file, item.is_in_base)):
        lines = [str(item.line) for item in group]
        lines[_MAX_LISTED_LINES:] = ["..."] * (len(lines) > _MAX_LISTED_LINES)
        texts.append(f"{file}:{', '.join(lines)}{' (in the base)' * is_in_base}")
    return "; ".join(texts)


class EditCoverage:
    """The coverage of `edits`, which has the edit of each of a shader's sources by its path in the work tree."""

    def __init__(self, edits: Mapping[Path, CodeEdit]) -> None:
        self.reachable, self.executed = set[StatementLocation](), set[StatementLocation]()
        # Whether a change may have an effect that executing the statements does not show.
        self.has_other_changes = any(edit.has_other_changes for edit in edits.values())
        self._edits = edits
        self._measured_sides = set[bool]()
        self._unused_overloads = set[StatementLocation]()  # in a function of which only another overload ran
        self._lines: dict[StatementLocation, range] = {}

    @property
    def has_changes(self) -> bool:
        """Whether an edit is in code that the shader uses."""
        return self.has_other_changes or bool(self.reachable)

    @property
    def missed(self) -> set[StatementLocation]:
        return self.reachable - self.executed

    def narrow_statements(self) -> None:
        """Ignores the deleted statements and the unused overloads, which justify no search once an image differs."""
        self.reachable = {location for location in self.reachable - self._unused_overloads if not location.is_in_base}
        self._measured_sides.add(True)

    def has_missed_statements(self, side: Side) -> bool:
        return any(location.is_in_base == side.is_base for location in self.missed)

    def select_missed_sites(
        self, context: DiffContext, side: Side, sites: Collection[CoverageSite]
    ) -> set[CoverageSite]:
        """Returns those of the `sites` of `side` that are on a line of a missed statement."""
        missed = (location for location in self.missed if location.is_in_base == side.is_base)
        lines = {(location.file, line) for location in missed for line in self._lines[location]}
        line_numbers = {line for _, line in lines}
        sites = [site for site in sites if site.span.line in line_numbers]
        names = {source: _format_source(context, source) for source in {site.span.source for site in sites}}
        return {site for site in sites if (names[site.span.source], site.span.line) in lines}

    def measure_scene(self, context: DiffContext, load: CaseLoader) -> bool:
        """Adds the coverage of the scene that `load` returns, and returns whether it executes a further statement."""
        executed_count = len(self.executed)
        for side in (context.work, context.base):
            if side.is_base not in self._measured_sides or self.has_missed_statements(side):
                with side.activate(), suppress(ShaderproofError):
                    self._measure_side(context, side, load)
        return len(self.executed) > executed_count

    def _measure_side(self, context: DiffContext, side: Side, load: CaseLoader) -> None:
        statements_by_file = {
            context.format_path(side.translate_path(path)): statements
            for path, edit in self._edits.items()
            if (statements := edit.old_statements if side.is_base else edit.new_statements)
        }
        if not statements_by_file:
            return
        had_other_changes, self.has_other_changes = self.has_other_changes, True  # if the measurement fails
        plan = plan_case(load(side), _COMPILER_OPTIONS)
        sites = frozenset[CoverageSite]().union(*(variant.coverage_sites for variant in list_plan_variants(plan)))
        if side.is_base not in self._measured_sides or self.select_missed_sites(context, side, sites):
            hits = count_tracepoint_hits(plan)
            files = _build_coverages(context, sites, hits)
            if not _is_fully_executed(files, statements_by_file):  # other variants tell which tokens are statements
                files = _build_coverages(context, sites.union(find_site_keywords(plan)), hits)
            had_other_changes |= self._add_statements(side, files, statements_by_file)
        self.has_other_changes = had_other_changes
        self._measured_sides.add(side.is_base)

    def _add_statements(self, side: Side, files: Mapping[str, FileCoverage], statements_by_file: _Statements) -> bool:
        """Adds the statements with their coverage in `files`, and returns whether one of them is not executable."""
        has_other_changes = False
        called_names = {function.name for item in files.values() for function in item.functions if function.hits}
        for file, statements in statements_by_file.items():
            hits = files[file].lines if file in files else {}
            for statement in statements:
                if lines := [line for line in statement.lines if line in hits]:
                    location = self._add_reachable(StatementLocation(file, side.is_base, lines[0]), statement)
                    self.executed.update([location] if any(hits[line] for line in lines) else [])
                    if statement.function_name in called_names and not any(map(hits.get, statement.function_lines)):
                        self._unused_overloads.add(location)
                elif not statement.is_conditional and any(line in hits for line in statement.function_lines):
                    has_other_changes = True  # a signature, a declaration or a directive
                else:  # for a pass, a SubShader or a platform that is never rendered
                    self._add_reachable(StatementLocation(file, side.is_base, statement.lines.start), statement)
        return has_other_changes

    def _add_reachable(self, location: StatementLocation, statement: EditedStatement) -> StatementLocation:
        self.reachable.add(location)
        self._lines[location] = statement.lines
        return location


def _format_source(context: DiffContext, source: Source) -> str:
    return context.format_path((context.root / source.name).resolve())


def _build_coverages(
    context: DiffContext, sites: Iterable[CoverageSite], hits: Counter[Any]
) -> dict[str, FileCoverage]:
    """Returns the coverage of the lines and functions of `sites`, by file."""
    files = build_file_coverages(sites, (), hits)
    return merge_coverage(Coverage({_format_source(context, source): file}) for source, file in files.items()).files


def _is_fully_executed(files: Mapping[str, FileCoverage], statements_by_file: _Statements) -> bool:
    return all(
        file in files and any(map(files[file].lines.get, statement.lines))
        for file, statements in statements_by_file.items()
        for statement in statements
    )
