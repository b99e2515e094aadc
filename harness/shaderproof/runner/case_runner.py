"""Runs one case: renders it, compares its images and builds its result. Its errors become part of the result."""

from __future__ import annotations

import time
import traceback
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

import numpy as np
from msgspec.structs import replace

from shaderproof import comparison as comparisons
from shaderproof import unity
from shaderproof.backends.registry import REFERENCE_BACKEND, BackendName
from shaderproof.config import probes
from shaderproof.config.case import Case, load_case, read_case_layers
from shaderproof.config.case_schema import CaseConfig, ExpectedFailure
from shaderproof.config.overrides import find_defining_layer
from shaderproof.config.settings import Project
from shaderproof.diagnostics import (
    BackendUnavailableError,
    Diagnostic,
    IgnoredKeyWarning,
    MissingCapabilityError,
    ShaderproofError,
    Source,
    UnsupportedError,
)
from shaderproof.frame import Image
from shaderproof.runner import golden_format
from shaderproof.runner.analyses import (
    Analyses,
    count_statements,
    find_worst_pixel,
    load_graph_diagrams,
    run_analyses,
    trace_pixel,
)
from shaderproof.runner.changed_objects import find_changed_objects, has_several_objects
from shaderproof.runner.discovery import CaseEntry
from shaderproof.runner.drivers import preload_drivers
from shaderproof.runner.golden_format import Golden
from shaderproof.runner.goldens import read_bytes
from shaderproof.runner.omissions import group_omissions
from shaderproof.runner.rendering import check_trivial_image, compare_with_reference, plan_case, render_plan
from shaderproof.runner.results import CaseResult, Message, Outcome, Verdict
from shaderproof.runner.verdict import (
    CaseOutcomes,
    ErrorKind,
    GoldenStatus,
    decide_verdict,
    is_driver_failure,
    is_expected_failure,
)
from shaderproof.unity.dependencies import Dependencies, track_dependencies
from shaderproof.unity.shaders.shader_files import COMPILED_SUFFIXES, GRAPH_SUFFIX, SHADER_SOURCE_SUFFIXES
from shaderproof.util.paths import format_path, relativize_paths
from shaderproof.version import RENDERER_REVISION

MAX_TRACED_STATEMENTS = 10_000  # in a frame that is traced automatically; tracing more takes over 5 seconds

_OUT_OF_MEMORY = "there is not enough memory; try a smaller size, or fewer processes with -j"


def load_entry(project: Project, entry: CaseEntry) -> Case:
    if entry.error:
        raise entry.error
    return load_case([*read_case_layers(project, project.root / entry.file), *entry.layers])


def run_entry(
    project: Project, entry: CaseEntry, backends: Sequence[BackendName], analyses: Analyses = Analyses()
) -> CaseResult:
    return CaseRunner(project, entry, backends, analyses).run_case(lambda: load_entry(project, entry))


def add_trace(project: Project, failure: tuple[CaseEntry, CaseResult]) -> CaseResult:
    """Returns the result in `failure` with the trace of its worst pixel, or with a warning if tracing fails.

    The verdict is unchanged.
    """
    entry, result = failure
    if pixel := _set_debug_command(entry, result):
        try:
            case = load_entry(project, entry)
            if (statement_count := count_statements(case)) > MAX_TRACED_STATEMENTS:
                reason = f"the shaders have {statement_count:,} statements, and the limit is {MAX_TRACED_STATEMENTS:,}"
                return record_missing_trace(project, failure, reason)
            result.trace = trace_pixel(case, project.root, pixel)
        except ShaderproofError as error:
            return record_missing_trace(project, failure, str(error))
        except Exception as error:
            return record_missing_trace(project, failure, describe_crash(error))
    return result


def record_missing_trace(project: Project, failure: tuple[CaseEntry, CaseResult], reason: str) -> CaseResult:
    """Returns the result in `failure` with a warning that states the `reason` for its missing trace.

    The result also receives the `debug` command that prints the trace.
    """
    entry, result = failure
    _set_debug_command(entry, result)
    warning = Diagnostic(f"the worst pixel was not traced automatically: {reason.strip()}", severity="warning")
    result.messages.append(create_message(warning, project.root))
    return result


def _set_debug_command(entry: CaseEntry, result: CaseResult) -> tuple[int, int] | None:
    """Sets the command that traces the worst pixel of `result`, and returns that pixel."""
    if pixel := find_worst_pixel(result):
        result.debug_command = entry.format_command("debug", "--pixel", f"{pixel[0]},{pixel[1]}")
    return pixel


def record_missing_analyses(project: Project, result: CaseResult, analyses: Analyses, reason: str) -> CaseResult:
    """Returns `result` with a message that states the `reason` why `analyses` did not finish.

    If `analyses` includes the sanitizer or budgets, a passing result becomes CRASHED.
    """
    message = f"the analysis for {' '.join(analyses.options) or 'the budgets'} did not finish: {reason.strip()}"
    if (analyses.sanitize or (analyses.budgets and project.measured_limits)) and result.passed:
        result.verdict, result.command = Verdict.CRASHED, " ".join([result.command, *analyses.options])
        result.reasons.append(message)
    else:
        result.messages.append(create_message(Diagnostic(message, severity="warning"), project.root))
    return result


def create_result(entry: CaseEntry, backends: Sequence[BackendName], verdict: Verdict) -> CaseResult:
    return CaseResult(
        id=entry.id,
        verdict=verdict,
        file=entry.file,
        command=entry.format_command("check", *(() if len(backends) > 1 else ("--backend", backends[0]))),
        golden_path=entry.golden,
        frame=entry.find_frame(),
        backends={backend: Outcome(passed=False) for backend in backends},
    )


def format_bug_report() -> str:
    """Returns a request for a bug report, with the traceback of the exception that is being handled."""
    return f"this is a bug in shaderproof; please report it\n{traceback.format_exc(-8)}"


def describe_crash(error: Exception) -> str:
    return _OUT_OF_MEMORY if isinstance(error, MemoryError) else format_bug_report()


def create_message(diagnostic: Diagnostic, root: Path) -> Message:
    diagnostic = diagnostic.apply_source_map()
    span = diagnostic.span
    location = (relativize_paths(span.source.name, root).replace("\\", "/"), span.line, span.column) if span else ()
    notes = tuple(create_message(note, root) for note in diagnostic.notes)
    texts = relativize_paths(diagnostic.message, root), relativize_paths(str(diagnostic), root)
    return replace(Message(diagnostic.severity, *texts, *location), notes=notes)


def _is_shader_error(diagnostic: Diagnostic) -> bool:
    source = diagnostic.span.source if diagnostic.span else None
    is_in_shader = source is not None and (source.bundled or source.name.lower().endswith(SHADER_SOURCE_SUFFIXES))
    return is_in_shader or any(map(_is_shader_error, diagnostic.notes))


def record_sources(result: CaseResult, diagnostics: Iterable[Diagnostic], root: Path) -> None:
    """Stores in `result` the text or the diagram of its shaders, and the files that `diagnostics` refer to."""

    def record_diagnostic(diagnostic: Diagnostic) -> None:
        diagnostic = diagnostic.apply_source_map()
        if diagnostic.span and not (source := diagnostic.span.source).bundled:
            result.sources[format_path(source.name, root)] = source.text
        for note in diagnostic.notes:
            record_diagnostic(note)

    for name in result.shaders:
        if not name.lower().endswith(GRAPH_SUFFIX):  # its JSON is long, and explains no image
            with suppress(ShaderproofError):
                result.sources[name] = Source.read_file(root / name).text
    for diagnostic in diagnostics:
        record_diagnostic(diagnostic)
    result.diagrams = load_graph_diagrams(result.shaders, root)
    for name in result.diagrams:
        result.sources.pop(name, None)


def store_images(outcome: Outcome, image: Image, comparison: comparisons.Comparison | None) -> None:
    """Stores in `outcome` the `image` of a failed case, and the maps of a failed `comparison`."""
    outcome.image = golden_format.encode_golden(image)
    if comparison is not None and not comparison.passed and comparison.pixel_statuses is not None:
        outcome.marks = golden_format.encode_png(comparison.pixel_statuses)
        outcome.ssim_map = golden_format.encode_png(np.asarray(comparison.ssim_map))


class CaseRunner:
    """The runner of one case. It records each outcome as it occurs, so that an error preserves earlier outcomes."""

    def __init__(
        self, project: Project, entry: CaseEntry, backends: Sequence[BackendName], analyses: Analyses = Analyses()
    ) -> None:
        self._project, self._entry, self._backends, self._analyses = project, entry, backends, analyses
        self._result = create_result(entry, backends, Verdict.ERROR)
        self._outcomes = CaseOutcomes(uses_reference=REFERENCE_BACKEND in backends)
        self._diagnostics: list[Diagnostic] = []
        self._budget_errors: list[Message] = []
        self._images: dict[BackendName, tuple[Image, comparisons.Comparison | None]] = {}
        self._is_golden_replaceable = True
        self._are_inputs_loaded = False

    def run_case(self, load_case: Callable[[], Case], image: Image | None = None) -> CaseResult:
        """Runs the case that `load_case` returns, and returns its result.

        If `image` is not None, it replaces the reference image.
        """
        start_time, result, config = time.perf_counter(), self._result, None
        with track_dependencies() as dependencies:
            try:
                case = load_case()
                config = case.config
                self._diagnostics += case.warnings
                if image is None:
                    self._check_backends(case)
                    self._diagnostics += run_analyses(case, self._project.root, self._analyses, result)
                    self._measure_cost(case)
                else:
                    self._check_reference(config, image, self._read_golden())
                self._reject_incomplete_image(case)
            except BackendUnavailableError:
                raise
            except Exception as error:
                self._outcomes = self._outcomes._replace(error=self._record_error(error))
        self._record_verdict(config.expected_failure if config else None)
        self._record_inputs(dependencies, config)
        if result.verdict is not Verdict.PASSED:
            self._record_failure_details()
        result.seconds = time.perf_counter() - start_time
        return result

    def _check_backends(self, case: Case) -> None:
        preload_drivers(self._backends)
        plan = plan_case(case)
        self._are_inputs_loaded = True
        self._diagnostics += plan.warnings
        self._result.omissions = group_omissions(plan.omissions, self._project.root)
        if origin := next(iter(plan.origins.values()), None):
            self._result.unity_version = origin.selection_context.installation.version_name
        golden = self._read_golden()
        if self._outcomes.uses_reference:
            self._check_all_backends(case, plan, golden)
        else:
            try:
                self._check_driver_against_golden(case.config, plan, golden, self._backends[0])
            except MissingCapabilityError as error:
                self._skip_backend(self._backends[0], error)
                self._result.backends[REFERENCE_BACKEND] = Outcome(passed=False)
                self._outcomes = self._outcomes._replace(uses_reference=True)
                self._check_reference(case.config, render_plan(plan, REFERENCE_BACKEND), golden)
        self._record_changed_objects(case, plan)

    def _measure_cost(self, case: Case) -> None:
        """Records the cost of `case` and the budgets that it exceeds, if the analyses include either."""
        limits = self._project.measured_limits if self._analyses.budgets else []
        if not (limits or self._analyses.cost):
            return
        from shaderproof.runner.budgets import check_case_budgets
        from shaderproof.runner.case_cost import measure_case

        result, root = self._result, self._project.root
        result.cost, heat_maps = measure_case(case, root)
        self._budget_errors = check_case_budgets(case, self._entry.file, result.cost, limits, root)
        self._outcomes = self._outcomes._replace(is_over_budget=bool(self._budget_errors))
        if self._analyses.cost or self._budget_errors:
            result.heat_maps = heat_maps

    def _record_changed_objects(self, case: Case, plan: unity.Plan) -> None:
        """Records the objects under the pixels of the first failed comparison. A failure to do so is only a warning."""
        failed = [item for _, item in self._images.values() if item is not None and not item.passed]
        if not failed or not has_several_objects(case):
            return
        result = self._result
        try:
            result.changed_objects, result.changed_materials = find_changed_objects(
                case, plan, failed[0], self._project.root
            )
        except Exception as error:
            reason = str(error) if isinstance(error, ShaderproofError) else describe_crash(error)
            self._diagnostics.append(Diagnostic(f"the changed objects were not found: {reason}", severity="warning"))

    def _check_all_backends(self, case: Case, plan: unity.Plan, golden: Golden | GoldenStatus) -> None:
        reference_image = render_plan(plan, REFERENCE_BACKEND)
        self._check_reference(case.config, reference_image, golden)
        if self._result.accept_command and (message := check_trivial_image(case, reference_image)):
            self._diagnostics.append(Diagnostic(message, severity="warning"))
        for backend in self._backends:
            if backend != REFERENCE_BACKEND:
                try:
                    self._check_driver_against_reference(case.config, plan, reference_image, backend)
                except MissingCapabilityError as error:
                    self._skip_backend(backend, error)

    def _skip_backend(self, backend: BackendName, error: MissingCapabilityError) -> None:
        del self._result.backends[backend]
        message = f"only the {REFERENCE_BACKEND.upper()} image was checked, because {error}"
        self._diagnostics.append(Diagnostic(message, severity="warning"))

    def _reject_incomplete_image(self, case: Case) -> None:
        """Prevents the image from becoming a golden if it ignores a key of `case`.

        Keys from the settings are exempt, because `[defaults]` also applies to the cases that do not use them.
        """
        ignored_keys = (item.key for item in self._diagnostics if isinstance(item, IgnoredKeyWarning))
        if self._result.accept_command and any(
            find_defining_layer(case.layers, key) not in self._project.layers for key in ignored_keys
        ):
            self._result.accept_command = None
            self._result.reasons.append(
                "the image cannot become the golden until the warnings about the case are fixed"
            )

    def _check_reference(self, config: CaseConfig, image: Image, golden: Golden | GoldenStatus) -> None:
        comparison = None
        if isinstance(golden, Golden):
            comparison = comparisons.compare_with_golden(golden.image, image, config.compare)
        outcome = self._record_image(REFERENCE_BACKEND, image, comparison)
        is_match = self._check_golden(golden, image, pixels_match=outcome.passed)
        outcome.passed = self._check_probes(config, image, outcome) and is_match
        if not is_match and not self._outcomes.has_failed_probe and self._is_golden_replaceable:
            self._result.accept_command = self._entry.format_command("update")

    def _check_driver_against_reference(
        self, config: CaseConfig, plan: unity.Plan, reference_image: Image, backend: BackendName
    ) -> None:
        image = render_plan(plan, backend)
        comparison = compare_with_reference(config.compare, plan, reference_image, image, backend)
        self._record_image(backend, image, comparison, against=REFERENCE_BACKEND)
        if not comparison.passed:
            self._outcomes = self._outcomes._replace(failed_drivers=self._outcomes.failed_drivers | {backend})

    def _check_driver_against_golden(
        self, config: CaseConfig, plan: unity.Plan, golden: Golden | GoldenStatus, backend: BackendName
    ) -> None:
        """Renders `plan` on `backend` and compares the image with `golden`.

        The reference backend renders only after a mismatch, to distinguish a changed shader from a driver difference.
        """
        image, comparison, is_unchanged = render_plan(plan, backend), None, True
        if isinstance(golden, Golden):
            comparison = comparisons.compare_image_sources(golden.image, image, config.compare, gate="gpu")
            if not comparison.passed:
                reference_image = render_plan(plan, REFERENCE_BACKEND)
                is_unchanged = comparisons.compare_with_golden(golden.image, reference_image, config.compare).passed
                if is_unchanged:
                    comparison = compare_with_reference(config.compare, plan, reference_image, image, backend)
        outcome = self._record_image(backend, image, comparison)
        is_match = self._check_golden(golden, image, pixels_match=is_unchanged)
        if is_match and not outcome.passed:
            self._outcomes = self._outcomes._replace(failed_drivers=frozenset([backend]))
        outcome.passed &= is_match
        if isinstance(golden, Golden) and is_unchanged:
            outcome.passed &= self._check_probes(config, golden.image, outcome)
        if decide_verdict(self._outcomes) in (Verdict.CHANGED, Verdict.MISSING):
            command = self._entry.format_command("update")
            self._result.reasons.append(
                f"goldens come from the {REFERENCE_BACKEND.upper()}; to write this one: {command}"
            )

    def _read_golden(self) -> Golden | GoldenStatus:
        """Returns the case's golden, or the status that explains its absence."""
        name = self._entry.golden
        try:
            data = read_bytes(self._project.root / name)
            if data is None:
                self._result.reasons.append(f"{name} does not exist")
                return GoldenStatus.MISSING
            golden = golden_format.decode_golden(data, name)
        except ShaderproofError as error:
            self._diagnostics += error.diagnostics
            self._is_golden_replaceable = isinstance(error, golden_format.CorruptGoldenError)
            return GoldenStatus.UNREADABLE
        self._result.golden = data
        return golden

    def _check_golden(self, golden: Golden | GoldenStatus, image: Image, *, pixels_match: bool) -> bool:
        """Records and returns whether `golden` matches.

        A match requires `pixels_match` and the pixel format of `image`.
        """
        if isinstance(golden, GoldenStatus):
            self._outcomes = self._outcomes._replace(golden=golden)
            return False
        metadata, pixel_format, is_match = golden.metadata, golden_format.get_pixel_format(image), pixels_match
        if metadata and metadata.pixels != pixel_format:
            is_match = False
            self._result.reasons.append(
                f"the golden's format is '{metadata.pixels}', but the image's is '{pixel_format}'"
            )
        if metadata and metadata.renderer != RENDERER_REVISION and not is_match:
            self._result.reasons.append(
                f"the golden was drawn by renderer revision {metadata.renderer} (shaderproof {metadata.version}) and "
                f"this is revision {RENDERER_REVISION}, so the version change may be the cause"
            )
        self._outcomes = self._outcomes._replace(golden=GoldenStatus.MATCHES if is_match else GoldenStatus.DIFFERS)
        return is_match

    def _check_probes(self, config: CaseConfig, image: Image, outcome: Outcome) -> bool:
        """Evaluates the probes of `config` in `image`, stores them in `outcome`, and returns whether all pass."""
        outcome.probes = tuple(probe.evaluate_image(image) for probe in config.probes)
        failures = [probes.format_probe_failure(probe) for probe in outcome.probes if not probe.passed]
        self._result.reasons[:0] = failures
        self._outcomes = self._outcomes._replace(has_failed_probe=bool(failures))
        return not failures

    def _record_image(
        self,
        backend: BackendName,
        image: Image,
        comparison: comparisons.Comparison | None,
        against: Literal["golden"] | BackendName = "golden",
    ) -> Outcome:
        self._images[backend] = image, comparison
        outcome = self._result.backends[backend]
        outcome.against = against
        if comparison is not None:
            title = f"{backend.upper()} against {against if against == 'golden' else against.upper()}"
            outcome.passed, outcome.comparison = comparison.passed, comparison.create_summary()
            self._result.reasons += [f"{title}: {reason}" for reason in comparison.reasons]
            self._diagnostics += [Diagnostic(note, severity="warning") for note in comparison.notes]
        return outcome

    def _record_error(self, error: Exception) -> ErrorKind:
        """Records the messages of `error`, which is being handled, and returns its kind."""
        if not isinstance(error, ShaderproofError):
            self._result.reasons.append(describe_crash(error))
            return ErrorKind.CRASH
        self._diagnostics += error.diagnostics
        if isinstance(error, UnsupportedError):
            return ErrorKind.UNSUPPORTED
        errors = (diagnostic for diagnostic in self._diagnostics if diagnostic.severity == "error")
        return ErrorKind.SHADER if self._are_inputs_loaded or any(map(_is_shader_error, errors)) else ErrorKind.INPUT

    def _record_verdict(self, expectation: ExpectedFailure | None) -> None:
        result, outcomes = self._result, self._outcomes._replace(has_findings=bool(self._result.findings))
        if expectation and expectation.backend in (REFERENCE_BACKEND, *result.backends):
            result.expected_failure = expectation.reason
            outcomes = outcomes._replace(expected_backend=expectation.backend)
        result.verdict = decide_verdict(outcomes)
        if is_expected_failure(outcomes):
            result.accept_command = None
        elif outcomes.expected_backend == REFERENCE_BACKEND and is_driver_failure(outcomes):
            result.reasons += [
                f'only the {backend.upper()} fails; write expect_failure = {{ reason = "...", backend = "{backend}" }}'
                for backend, outcome in result.backends.items()
                if not outcome.passed
            ]
        if result.findings:
            result.command += " --sanitize"

    def _record_inputs(self, dependencies: Dependencies, config: CaseConfig | None) -> None:
        """Records the files in `dependencies` and the case's messages, with paths relative to the project root."""
        result, root = self._result, self._project.root
        result.reasons = [relativize_paths(reason, root) for reason in result.reasons]
        result.messages = list(dict.fromkeys(create_message(diagnostic, root) for diagnostic in self._diagnostics))
        result.messages += self._budget_errors
        read_files = {format_path(file, root) for file in (*dependencies.files, self._project.file) if file}
        result.dependencies = sorted(read_files | {self._entry.file, self._entry.golden})
        main_shader = format_path(config.shader, root) if config and config.shader else None
        shaders = (name for name in result.dependencies if name.lower().endswith(COMPILED_SUFFIXES))
        result.shaders = sorted(shaders, key=lambda name: name != main_shader)

    def _record_failure_details(self) -> None:
        """Records the sources and images that the report shows for a failure."""
        record_sources(self._result, self._diagnostics, self._project.root)
        for backend, (image, comparison) in self._images.items():
            store_images(self._result.backends[backend], image, comparison)
