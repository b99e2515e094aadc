"""Runs the analyses on cases. Each analysis plans the case again with its own instrumentation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from shaderproof.analysis.results import Coverage, Finding, GraphDiagram, PixelHistory, ThreadTrace
from shaderproof.config.case import Case
from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source
from shaderproof.frontend import hlsl
from shaderproof.runner import golden_format
from shaderproof.runner.rendering import plan_case
from shaderproof.runner.results import CaseResult
from shaderproof.unity.shaders.shader_files import GRAPH_SUFFIX, SUB_GRAPH_SUFFIX
from shaderproof.util.paths import format_path


class Analyses(NamedTuple):
    coverage: bool = False
    sanitize: bool = False
    cost: bool = False  # with heat maps
    budgets: bool = False  # the cost is compared with the project's measured limits

    @property
    def options(self) -> list[str]:
        """The options of `check` that enable these analyses."""
        return ["--coverage"] * self.coverage + ["--sanitize"] * self.sanitize + ["--cost"] * self.cost


def _format_source_name(root: Path, source: Source) -> str:
    return Path(source.name).name if source.bundled else format_path(source.name, root)


def run_analyses(case: Case, root: Path, analyses: Analyses, result: CaseResult) -> list[Diagnostic]:
    """Runs `analyses` on `case` and stores their output in `result`. Returns an error per sanitizer finding."""
    errors: list[Diagnostic] = []
    if analyses.coverage:
        result.coverage = measure_coverage(case, root)
    if analyses.sanitize:
        errors += _run_sanitizer(case, root, result)
    return errors


def measure_coverage(case: Case, root: Path) -> Coverage:
    from shaderproof.analysis import coverage

    plan = plan_case(case, hlsl.Options(instrumentation=coverage.INSTRUMENTATION))
    return coverage.measure_coverage(plan, partial(_format_source_name, root))


def _run_sanitizer(case: Case, root: Path, result: CaseResult) -> Iterator[Diagnostic]:
    """Adds the sanitizer's findings for `case` to `result`, those with pixels first, and yields an error for each."""
    from shaderproof.analysis import memory_sanitizer, sanitizer

    frame = plan_case(case, hlsl.Options(instrumentation=sanitizer.INSTRUMENTATION)).frame
    for finding, span, mask in sanitizer.find_undefined_values(frame, partial(_format_source_name, root)):
        result.findings.append(finding)
        result.masks.append(golden_format.encode_png(mask))
        extent = f"{finding.pixels:,} pixels, such as" if finding.pixels > 1 else "the pixel"
        yield Diagnostic(f"{finding.text}; it reaches {extent} {','.join(map(str, finding.pixel or ()))}", span)
    for kind, text, span in (*sanitizer.find_undefined_stores(frame), *memory_sanitizer.find_memory_errors(frame)):
        file, line = (_format_source_name(root, span.source), span.line) if span else (None, None)
        result.findings.append(
            Finding(kind=kind, text=text, file=file, line=line, operands=(), pixels=0, pixel=None, box=None)
        )
        yield Diagnostic(text, span)


def trace_pixel(case: Case, root: Path, pixel: tuple[int, int], *, full: bool = False) -> PixelHistory:
    """Returns the pixel debugger's trace of `pixel` in `case`."""
    from shaderproof.analysis import kernel_debugger, pixel_debugger

    output = plan_case(case).frame.output  # reports the errors that an instrumented program is not checked for
    (x, y), width, height = pixel, output.width, output.height
    if x >= width or y >= height:
        raise ShaderproofError(f"the pixel {x},{y} is outside the image, which ends at {width - 1},{height - 1}")
    plan = plan_case(case, hlsl.Options(instrumentation=pixel_debugger.INSTRUMENTATION))
    if not case.config.has_draws:
        return kernel_debugger.trace_texel(plan, pixel, partial(_format_source_name, root), full=full)
    plan = replace(plan, frame=kernel_debugger.remove_kernel_tracepoints(plan.frame))
    return pixel_debugger.trace_pixel(plan, pixel, partial(_format_source_name, root), full=full)


def trace_thread(case: Case, root: Path, thread: tuple[int, int, int], *, full: bool = False) -> list[ThreadTrace]:
    """Returns the trace of the dispatch thread ID `thread` in each dispatch of `case` that has it."""
    from shaderproof.analysis import kernel_debugger, pixel_debugger

    plan_case(case)  # reports the errors that an instrumented program is not checked for
    plan = plan_case(case, hlsl.Options(instrumentation=pixel_debugger.INSTRUMENTATION))
    return kernel_debugger.trace_thread(plan, thread, partial(_format_source_name, root), full=full)


def load_graph_diagrams(names: Iterable[str], root: Path) -> dict[str, GraphDiagram]:
    """Returns the diagrams of the graph files among `names`, which are relative to `root`, and of their sub graphs."""
    paths = [root / name for name in names if name.lower().endswith((GRAPH_SUFFIX, SUB_GRAPH_SUFFIX))]
    if not paths:
        return {}
    from shaderproof.analysis.graph_diagram import load_diagrams

    return load_diagrams(paths, partial(_format_source_name, root))


def count_statements(case: Case) -> int:
    """Returns the number of IR statements in the distinct programs of the frame of `case`."""
    frame = plan_case(case).frame
    programs = {draw.program for draw in frame.draws} | {dispatch.program for dispatch in frame.dispatches}
    return sum(shader.statement_count for program in programs for shader in program.shaders)


def find_worst_pixel(result: CaseResult) -> tuple[int, int] | None:
    """Returns the pixel of the first failed probe, failed comparison or sanitizer finding in `result`."""
    outcomes = [] if result.passed else result.backends.values()
    probes = [probe.pixel for outcome in outcomes for probe in outcome.probes if not probe.passed]
    failed = (outcome.comparison for outcome in outcomes if outcome.comparison and not outcome.comparison.passed)
    worst = [(comparison.worst.x, comparison.worst.y) for comparison in failed if comparison.worst]
    return next(iter([*probes, *worst, *(finding.pixel for finding in result.findings)]), None)
