"""Selects the cases whose goldens can guard each shader source. The selection depends only on the project's files."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path

from shaderproof.analysis.digests.guards import FileGuard
from shaderproof.analysis.digests.hashing import hash_texts
from shaderproof.analysis.digests.output_parameters import find_argument_writers
from shaderproof.analysis.digests.parts import GRAPH_SUFFIXES, Part
from shaderproof.diagnostics import MAX_ASSET_BYTES, ShaderproofError, Source
from shaderproof.runner.baseline.checker import AssetChecker
from shaderproof.runner.baseline.references import is_shader_source
from shaderproof.runner.case_runner import load_entry
from shaderproof.runner.discovery import CaseEntry, discover_entries
from shaderproof.runner.workers import Crash, Executor
from shaderproof.sandbox import check_read_access, has_file

MAX_CASES_PER_FILE = 12
MAX_CODE_LENGTH = 64_000  # characters in the shaders and includes of a case that is analyzed
_GRAPH_LENGTH_PER_CHARACTER = 20  # of JSON, for one character of generated code


class GuardSuite:
    """The cases of the project of `checker`, by the shader sources that they use."""

    def __init__(self, checker: AssetChecker) -> None:
        self._project, self._plan = checker.project, checker.plan
        self._sources: dict[Path, Source] = {}
        self._entries_by_case = defaultdict[Path, list[CaseEntry]](list)
        for entry in discover_entries(self._project):
            self._entries_by_case[self._project.root / entry.file].append(entry)
        self._cases_by_source = defaultdict[Path, list[tuple[int, Path]]](list)
        self._sources_by_case: dict[Path, list[Path]] = {}
        for case_path, assets in self._plan.files_by_case.items():
            files = {file for asset in assets for file in self._plan.find_dependencies(asset)}
            paths = [file for file in files if is_shader_source(file)]
            if sum(map(self._measure_code_length, paths)) <= MAX_CODE_LENGTH:
                self._sources_by_case[case_path] = paths
                for path in paths:
                    self._cases_by_source[path].append((len(files), case_path))

    def read_source(self, path: Path) -> Source:
        """Returns the text of `path`, as the same object in every call. An unreadable file is empty."""
        if path not in self._sources:
            self._sources[path] = Source(str(path), "")
            with suppress(ShaderproofError):
                self._sources[path] = Source.read_file(path, max_bytes=MAX_ASSET_BYTES)
        return self._sources[path]

    def select_entries(self, source: Source) -> tuple[CaseEntry, ...]:
        """Returns the cases that are analyzed for `source`: a variant of each case file in turn, the simplest first."""
        cases = sorted(self._cases_by_source[Path(source.name)], key=lambda case: (case[0], case[1].as_posix()))
        rounds = zip_longest(*(self._entries_by_case[case_path] for _, case_path in cases))
        selected: list[CaseEntry] = []
        for entry in filter(None, chain.from_iterable(rounds)):
            if len(selected) < MAX_CASES_PER_FILE and self._has_valid_golden(entry):
                selected.append(entry)
        return tuple(selected)

    def compute_golden_digest(self, source: Source) -> str:
        """Returns a digest of the goldens that are analyzed for `source`, or an empty string if there are none."""
        checksums = []
        for entry in self.select_entries(source):
            with suppress(OSError):
                check_read_access(path := self._project.root / entry.golden)
                checksums.append(str(zlib.crc32(path.read_bytes())))
        return hash_texts(sorted(checksums)) if checksums else ""

    def measure_guards(self, executor: Executor, parts: Collection[Part]) -> dict[Source, FileGuard]:
        """Returns the guard of the files of `parts`, within those parts. A file that cannot be analyzed has none."""
        ranges = defaultdict[Source, list[tuple[int, int]]](list)
        for part in parts:
            if part.graph:
                ranges[part.span.source].append((0, len(part.span.source.text)))
            for function in part.functions:
                ranges[function.definition.name.source].append(function.definition.offsets)
        guards = self._run_measurements(executor, ranges)
        for source, guard in guards.items():
            guard.argument_writers = self._find_argument_writers(source)
        return guards

    def _find_argument_writers(self, source: Source) -> frozenset[str]:
        """Returns the functions and macros that may write an argument, in the cases that use `source`."""
        if source.name.lower().endswith(GRAPH_SUFFIXES):
            return frozenset()
        paths = {path for _, case in self._cases_by_source[Path(source.name)] for path in self._sources_by_case[case]}
        code_paths = (path for path in paths if path.suffix.lower() not in GRAPH_SUFFIXES)
        return find_argument_writers(self.read_source(path).text for path in code_paths)

    def _run_measurements(
        self, executor: Executor, ranges: Mapping[Source, list[tuple[int, int]]]
    ) -> dict[Source, FileGuard]:
        from shaderproof.code_guard.measurement import GuardTask, measure_guards

        tasks: dict[tuple[str, ...], GuardTask] = {}  # files with the same cases share their renders
        for source, source_ranges in ranges.items():
            if entries := self.select_entries(source):
                task = tasks.setdefault(tuple(entry.id for entry in entries), GuardTask(entries, {}))
                task.ranges[source.name] = source_ranges
        guards: dict[Source, FileGuard] = {}
        for _, outcome in executor.map(partial(measure_guards, self._project), list(tasks.values())):
            if not isinstance(outcome, Crash):
                guards |= {self.read_source(Path(name)): guard for name, guard in outcome.items()}
        return guards

    def _measure_code_length(self, path: Path) -> int:
        length = len(self.read_source(path).text)
        return length // _GRAPH_LENGTH_PER_CHARACTER if path.suffix.lower() in GRAPH_SUFFIXES else length

    def _has_valid_golden(self, entry: CaseEntry) -> bool:
        with suppress(ShaderproofError):
            is_expected_to_pass = load_entry(self._project, entry).config.expected_failure is None
            return is_expected_to_pass and has_file(self._project.root / entry.golden)
        return False
