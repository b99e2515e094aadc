"""Writes the first case of each asset that has none, and then the additional cases of each new or grown shader.

The two steps are separate calls of a worker, so that a search that exceeds the timeout does not lose the first case.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from shaderproof.backends.registry import BackendName
from shaderproof.config.case import CASE_SUFFIX
from shaderproof.config.settings import Project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.runner.asset_discovery import CaseAsset
from shaderproof.runner.baseline.file import Baseline, BaselineEntry
from shaderproof.runner.case_runner import load_entry
from shaderproof.runner.discovery import CaseEntry, discover_entries, get_case_id, get_golden_path
from shaderproof.runner.drivers import extend_timeout
from shaderproof.runner.workers import Crash, Executor, Progress
from shaderproof.scaffold.case_generator import generate_case
from shaderproof.scaffold.file_templates import format_case_file
from shaderproof.scaffold.generated_case import GeneratedCase, GenerationFailure
from shaderproof.scaffold.project_setup import write_generated_case
from shaderproof.scaffold.search.extension import ExtensionTask, create_failed_result, extend_cases
from shaderproof.scaffold.search.results import AdditionalCase, GuardReport, SearchResult
from shaderproof.scaffold.search.sources import StructureHasher
from shaderproof.util.paths import get_relative_name

SEARCH_TIMEOUT_FACTOR = 5  # a search renders many cases


class CreatedCase(NamedTuple):
    path: Path
    scene: str  # the name of the template of a first case; empty for an additional case
    goldens: list[str]  # relative to the project root
    notes: tuple[str, ...] = ()


class SuiteGenerator:
    """A generator of the missing cases of `assets`. `baseline` has each shader's structure at its last search."""

    def __init__(self, project: Project, assets: Sequence[CaseAsset], baseline: Baseline) -> None:
        self.created_cases: dict[CaseAsset, list[CreatedCase]] = {}
        self.failures: dict[CaseAsset, GenerationFailure] = {}
        self.guard_reports: dict[CaseAsset, GuardReport] = {}
        self.search_notes: dict[CaseAsset, tuple[str, ...]] = {}
        self.search_digests: dict[Path, str] = {}  # of the shaders whose search is complete
        self._project, self._hasher = project, StructureHasher(project)
        entries = _group_entries_by_file(project)
        self._entries = {asset: entries.get(asset.path.resolve(), []) for asset in assets}
        self.new_assets = [asset for asset in assets if _requires_first_case(project, asset, self._entries[asset])]

        self._previous_digests = {
            asset: baseline.get(get_relative_name(asset.path, project.root), BaselineEntry()).search for asset in assets
        }

        def has_grown(asset: CaseAsset) -> bool:
            return bool(self._entries[asset]) and self._previous_digests[asset] != self._hasher.compute_digest(asset)

        old_shaders = {asset for asset in assets if asset.key == "shader"}.difference(self.new_assets)
        self._grown_shaders = sorted(filter(has_grown, old_shaders))

    @property
    def search_count(self) -> int:
        """The number of shaders that are new or have grown."""
        return sum(asset.key == "shader" for asset in self.new_assets) + len(self._grown_shaders)

    def list_extended_shaders(self) -> list[Path]:
        """Returns the shaders that grew after an earlier search, and that got additional cases."""
        extended = (asset for asset in self._grown_shaders if asset in self.created_cases)
        return [asset.path for asset in extended if self._previous_digests[asset]]

    def generate_cases(self, workers: Executor, backends: Sequence[BackendName], progress: Progress) -> None:
        tasks = [ExtensionTask(asset, self._entries[asset], None) for asset in self._grown_shaders]
        with progress("Generating cases", len(self.new_assets)) as advance:
            for asset, outcome in workers.map(partial(generate_case, self._project, backends), self.new_assets):
                if isinstance(outcome, GeneratedCase):
                    self._write_case(asset, asset.case_path, outcome)
                    if asset.key == "shader":
                        tasks.append(ExtensionTask(asset, self._entries[asset], outcome._replace(goldens={})))
                elif isinstance(outcome, Crash):
                    self.failures[asset] = GenerationFailure("crashed", outcome.reason.strip())
                else:
                    self.failures[asset] = outcome
                advance(True)
        with (
            extend_timeout(workers, SEARCH_TIMEOUT_FACTOR * self._project.timeout),
            progress("Searching for more cases", len(tasks)) as advance,
        ):
            for task, result in workers.map(partial(extend_cases, self._project, backends), tasks):
                search_result = create_failed_result(result.reason.strip()) if isinstance(result, Crash) else result
                self._add_search_result(task.asset, search_result)
                advance(True)

    def _add_search_result(self, asset: CaseAsset, result: SearchResult) -> None:
        for case in result.cases:
            self._write_additional_case(asset, case)
        if result.report:
            self.guard_reports[asset] = result.report
        if result.notes:
            self.search_notes[asset] = result.notes
        if not result.is_postponed:
            self.search_digests[asset.path] = self._hasher.compute_digest(asset)

    def _write_additional_case(self, asset: CaseAsset, case: AdditionalCase) -> None:
        """Writes `case` next to the first case of `asset`, under a name that no case file or golden has."""
        for index in count(1):
            name = case.name if index == 1 else f"{case.name}-{index}"
            path = asset.case_path.with_name(f"{_get_name_prefix(asset)}{name}{CASE_SUFFIX}")
            golden = get_golden_path(self._project, get_case_id(self._project, path).split("/"))
            if not (os.path.lexists(path) or os.path.lexists(self._project.root / golden)):
                break
        text = format_case_file(case.keys, path.parent, case.comments)
        self._write_case(asset, path, GeneratedCase(text, "", {golden: case.golden}, ()))

    def _write_case(self, asset: CaseAsset, path: Path, generated: GeneratedCase) -> None:
        write_generated_case(self._project, asset._replace(case_path=path), generated)
        created = CreatedCase(path, generated.scene, list(generated.goldens), generated.notes)
        self.created_cases.setdefault(asset, []).append(created)


def _group_entries_by_file(project: Project) -> dict[Path, list[CaseEntry]]:
    """Returns the valid cases of `project` by the resolved path of each asset that they name."""
    entries = defaultdict[Path, list[CaseEntry]](list)
    for entry in discover_entries(project):
        with suppress(ShaderproofError):
            for file in {file.resolve() for file in load_entry(project, entry).config.list_material_files()}:
                entries[file].append(entry)
    return entries


def _get_name_prefix(asset: CaseAsset) -> str:
    """Returns the start of the file names of the additional cases of `asset`."""
    return f"{asset.case_path.name.removesuffix(CASE_SUFFIX)}."


def _requires_first_case(project: Project, asset: CaseAsset, entries: Sequence[CaseEntry]) -> bool:
    """Returns whether the case file of `asset` does not exist, and `entries` has only its additional cases, if any."""
    files = (project.root / entry.file for entry in entries)
    return not os.path.lexists(asset.case_path) and all(
        asset.key == "shader"
        and file.parent == asset.case_path.parent
        and file.name.startswith(_get_name_prefix(asset))
        for file in files
    )
