"""Collects the static and measured cost of a project's shaders, in its cases or in generated scenes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from shaderproof.analysis.cost.assets import compute_shader_cost
from shaderproof.analysis.cost.results import (
    CaseCost,
    CaseMeasurement,
    CostProblem,
    Metric,
    Objective,
    ShaderCost,
    ShaderStats,
)
from shaderproof.backends.registry import REFERENCE_BACKEND
from shaderproof.config.case import Case, load_case
from shaderproof.config.case_schema import validate_config
from shaderproof.config.overrides import Layer
from shaderproof.config.settings import Project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.ir import ShaderStage
from shaderproof.runner.asset_discovery import CaseAsset, find_assets
from shaderproof.runner.baseline.references import ReferenceGraph
from shaderproof.runner.baseline.tasks import format_file_command
from shaderproof.runner.build_options import create_build_options
from shaderproof.runner.case_cost import measure_case
from shaderproof.runner.case_runner import create_message, describe_crash, load_entry
from shaderproof.runner.compilation import find_shaders
from shaderproof.runner.discovery import CaseEntry, discover_entries
from shaderproof.runner.drivers import extend_timeout
from shaderproof.runner.golden_format import encode_golden
from shaderproof.runner.rendering import plan_case, render_plan
from shaderproof.runner.results import CaseResult, Outcome, Verdict
from shaderproof.runner.workers import Crash, Executor, Progress
from shaderproof.scaffold.case_generator import generate_preview_cases
from shaderproof.unity.dependencies import tolerate_lfs_pointers
from shaderproof.unity.shaders.shader_files import COMPILED_SUFFIXES, MATERIAL_SUFFIX
from shaderproof.util.directories import list_visible_files
from shaderproof.util.paths import format_path, make_path_absolute
from shaderproof.util.validation import Table

_SEARCH_TIMEOUT_FACTOR = 5  # a search compiles many variants
_SEARCHED_METRICS = (Metric.ARITHMETIC, Metric.TEXTURE_SAMPLES, Metric.SAMPLERS, Metric.INTERPOLATORS, Metric.BRANCHES)
_ALL_OBJECTIVES: list[Objective] = [(str(stage), metric) for stage in ShaderStage for metric in _SEARCHED_METRICS]


class StatsOptions(NamedTuple):
    keywords: tuple[str, ...] = ()
    searches_variants: bool = False
    measures_cases: bool = True
    stores_images: bool = False


class MeasuredCase(Struct, frozen=True):
    """The cost of a case, or of a generated scene if `id` is None. `file` is the shader or material that it names."""

    id: str | None
    file: str | None
    cost: CaseCost
    heat_maps: dict[Metric, bytes] = {}
    image: bytes | None = None


def find_stats_assets(project: Project, paths: Sequence[Path], *, with_materials: bool) -> list[CaseAsset]:
    """Returns the shaders at or under `paths`, or else those of `project`, and the materials that `paths` name.

    With `with_materials`, the materials in directories are included too.
    """
    suffixes = (*COMPILED_SUFFIXES, MATERIAL_SUFFIX) if with_materials else COMPILED_SUFFIXES
    if not paths:
        return [asset for asset in find_assets(project) if asset.path.suffix.lower() in suffixes]
    materials = [path for path in paths if path.suffix.lower() == MATERIAL_SUFFIX and not path.is_dir()]
    files = find_shaders([path for path in paths if path not in materials]) + materials
    for directory in filter(Path.is_dir, paths if with_materials else ()):
        files += [file for file in list_visible_files(directory) if file.suffix.lower() == MATERIAL_SUFFIX]
    return [CaseAsset(file, project.cases) for file in sorted(set(map(make_path_absolute, files)))]


def select_stats_entries(project: Project, assets: Sequence[CaseAsset]) -> list[CaseEntry]:
    """Returns the valid cases that name one of `assets`, or a material, prefab or scene that refers to one."""
    paths, references, entries = {asset.path for asset in assets}, ReferenceGraph(()), []
    for entry in discover_entries(project):
        with suppress(ShaderproofError):
            config = load_entry(project, entry).config
            host = Path(config.unity_project) if config.unity_project else None
            files = map(make_path_absolute, config.list_material_files())
            if any(not paths.isdisjoint(references.find_dependencies(file, host)) for file in files):
                entries.append(entry)
    return entries


class StatsCollector:
    """A collector of the cost of `assets`. Those that none of `entries` draws are measured in generated scenes."""

    def __init__(
        self, project: Project, assets: Sequence[CaseAsset], entries: Sequence[CaseEntry], options: StatsOptions
    ) -> None:
        self._project, self._assets, self._entries, self._options = project, assets, entries, options
        self._costs: dict[CaseAsset, ShaderCost] = {}
        self._cases_by_file = defaultdict[str, list[MeasuredCase]](list)
        self._problems: dict[CaseAsset, CostProblem] = {}

    def collect_stats(self, executor: Executor, progress: Progress) -> list[ShaderStats]:
        self._count_assets(executor, progress)
        if self._options.measures_cases:
            self._measure_entries(executor, progress)
            self._measure_generated_scenes(executor, progress)
        return [self._combine_costs(asset) for asset in self._assets]

    def list_case_results(self) -> list[CaseResult]:
        """Returns a result with the image and the cost of each measured case and generated scene, by id."""
        results: dict[str, CaseResult] = {}
        for cost in self._costs.values():
            for index, case in enumerate(self._cases_by_file[cost.file]):
                case_id = case.id or cost.file + (f"/{index + 1}" if index else "")
                results[case_id] = CaseResult(
                    id=case_id,
                    verdict=Verdict.MEASURED,
                    file=cost.file,
                    command=format_file_command(["stats"], [cost.file]),
                    backends={REFERENCE_BACKEND: Outcome(passed=True, image=case.image)},
                    shaders=list(dict.fromkeys(item.shader for item in case.cost.passes if not item.is_bundled)),
                    cost=case.cost,
                    heat_maps=case.heat_maps,
                )
        return [results[case_id] for case_id in sorted(results)]

    def _count_assets(self, executor: Executor, progress: Progress) -> None:
        project, timeout = self._project, _SEARCH_TIMEOUT_FACTOR * self._project.timeout
        with extend_timeout(executor, timeout), progress("Counting", len(self._assets)) as advance:
            for asset, cost in executor.map(partial(_count_asset, project, self._options), self._assets):
                if isinstance(cost, Crash):
                    problem = CostProblem("error", f"counting did not finish: {cost.reason.strip()}")
                    cost = ShaderCost(file=format_path(asset.path, project.root), problems=[problem])
                self._costs[asset] = cost
                advance(not cost.has_error)

    def _measure_entries(self, executor: Executor, progress: Progress) -> None:
        """Measures the project's cases. One that fails is skipped, because `check` reports it."""
        with progress("Measuring cases", len(self._entries)) as advance:
            for _, case in executor.map(partial(_measure_entry, self._project, self._options), self._entries):
                if isinstance(case, MeasuredCase):
                    for file in {case.file, *(item.shader for item in case.cost.passes)}:
                        self._cases_by_file[file or ""].append(case)
                advance(True)

    def _measure_generated_scenes(self, executor: Executor, progress: Progress) -> None:
        assets = [
            asset
            for asset, cost in self._costs.items()
            if any(item.variants for item in cost.passes) and not self._list_measurements(cost)
        ]
        with progress("Measuring generated scenes", len(assets)) as advance:
            for asset, cases in executor.map(partial(_measure_asset, self._project, self._options), assets):
                if isinstance(cases, list):
                    self._cases_by_file[self._costs[asset].file] += cases
                else:
                    self._problems[asset] = CostProblem("unmeasured", cases.reason.strip())
                advance(True)

    def _list_measurements(self, cost: ShaderCost) -> list[CaseMeasurement]:
        measurements = []
        for case in sorted(self._cases_by_file[cost.file], key=lambda case: case.id or ""):
            if passes := [item for item in case.cost.passes if item.shader == cost.shader]:
                measurements.append(CaseMeasurement(case=case.id, passes=passes, pixels=case.cost.pixels))
        return measurements

    def _combine_costs(self, asset: CaseAsset) -> ShaderStats:
        cost = self._costs[asset]
        stats = ShaderStats(**asdict(cost), measurements=self._list_measurements(cost))
        if (problem := self._problems.get(asset)) and not cost.has_error:
            return replace(stats, problems=[*stats.problems, problem])
        return stats


def _count_asset(project: Project, options: StatsOptions, asset: CaseAsset) -> ShaderCost | Crash:
    build_options = replace(create_build_options(project, validate_config(project.layers)), keywords=options.keywords)
    if asset.host_project:
        build_options = replace(build_options, unity_project=str(asset.host_project))
    objectives = _ALL_OBJECTIVES if options.searches_variants else []
    try:
        return compute_shader_cost(asset.path, project.root, build_options, objectives)
    except Exception as error:
        return Crash(describe_crash(error))


def _measure_entry(project: Project, options: StatsOptions, entry: CaseEntry) -> MeasuredCase | Crash:
    try:
        return _measure_case(project, options, entry.id, load_entry(project, entry))
    except Exception as error:
        return _describe_failure(project, error)


@tolerate_lfs_pointers()
def _measure_asset(project: Project, options: StatsOptions, asset: CaseAsset) -> list[MeasuredCase] | Crash:
    try:
        cases = [_measure_case(project, options, None, case) for case in _generate_cases(project, options, asset)]
    except Exception as error:
        return _describe_failure(project, error)
    if any(case.cost.passes for case in cases):
        return cases
    return Crash("no generated scene runs it; it may require a mesh, buffers or values from a script, so write a case")


def _generate_cases(project: Project, options: StatsOptions, asset: CaseAsset) -> Iterator[Case]:
    """Yields the generated cases of `asset` or, if it is invisible in all, a plain one. It costs all the same."""
    cases = generate_preview_cases(project, asset)
    is_compute = asset.key == "compute shader"
    if not (cases or is_compute):
        cases = [load_case([*project.layers, Layer({asset.key: asset.path}, project.root)])]
    for case in cases:
        keys: Table = {"keywords": list(options.keywords)}
        if is_compute or case.config.effects:
            keys = {"dispatches" if is_compute else "effects": {"0": keys}}
        elif not (case.config.shader or case.config.material):
            keys = {"skybox": keys}
        yield load_case([*case.layers, Layer(keys, project.root)]) if options.keywords else case


def _measure_case(project: Project, options: StatsOptions, case_id: str | None, case: Case) -> MeasuredCase:
    file = case.config.material or case.config.shader
    cost, heat_maps = measure_case(case, project.root)
    measured = MeasuredCase(case_id, file and format_path(file, project.root), cost)
    if not options.stores_images:
        return measured
    return replace(measured, heat_maps=heat_maps, image=encode_golden(render_plan(plan_case(case), REFERENCE_BACKEND)))


def _describe_failure(project: Project, error: Exception) -> Crash:
    if not isinstance(error, ShaderproofError):
        return Crash(describe_crash(error))
    message = create_message(error.diagnostics[0], project.root)
    return Crash(f"{message.text} ({message.file}:{message.line})" if message.file else message.text)
