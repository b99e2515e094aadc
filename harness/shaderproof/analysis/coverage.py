"""Measures the line, branch, function and variant coverage of a frame, and merges the coverage of many frames."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from shaderproof.analysis.reachability import (
    DIRECTIVE_EVENTS,
    PassProgram,
    collect_reachable_sites,
    list_plan_variants,
    list_reachable_programs,
    select_directive_sites,
)
from shaderproof.analysis.results import (
    BranchCoverage,
    Coverage,
    FileCoverage,
    FunctionCoverage,
    NodeCoverage,
    SourceNamer,
    VariantCoverage,
)
from shaderproof.backends.cpu import CpuRenderer
from shaderproof.diagnostics import Source
from shaderproof.frontend import hlsl
from shaderproof.ir.instrumentation import CoverageEvent, CoverageSite
from shaderproof.unity.planner import Plan
from shaderproof.unity.shader_check import select_material_groups
from shaderproof.unity.shaders.pragmas import Pragmas
from shaderproof.unity.shaders.programs import ProgramPass

INSTRUMENTATION = hlsl.Instrumentation.LINES

_FALSE_EVENTS = {CoverageEvent.TRUE: CoverageEvent.FALSE, CoverageEvent.DIRECTIVE_TRUE: CoverageEvent.DIRECTIVE_FALSE}


def measure_coverage(plan: Plan, name_source: SourceNamer) -> Coverage:
    """Renders `plan` and returns the hit counts of its shaders, including zeros for code that does not run."""
    return build_coverage(plan, count_tracepoint_hits(plan), name_source)


def count_tracepoint_hits(plan: Plan) -> Counter[Any]:
    """Renders `plan`, and returns the hit count for the data of each tracepoint.

    The outcome of a directive counts once for each variant.
    """
    hits = CpuRenderer(plan.frame).count_tracepoint_hits()
    for variant in list_plan_variants(plan):
        hits.update(select_directive_sites(variant.coverage_sites))
    return hits


def build_coverage(plan: Plan, tracepoint_hits: Counter[Any], name_source: SourceNamer) -> Coverage:
    """Returns the coverage of the shaders of `plan`, from the result of `count_tracepoint_hits`."""
    hits = Counter({site: count for site, count in tracepoint_hits.items() if type(site) is CoverageSite})
    origins = {origin.variant: origin for origin in map(plan.origins.__getitem__, plan.frame.draws)}
    programs = list_reachable_programs(plan)
    variants = [
        *(_collect_variant_coverage(name_source, item.shader_pass, [key.keywords]) for key, item in origins.items()),
        *(
            _collect_variant_coverage(name_source, item.shader_pass, [])
            for item in programs
            if type(item) is PassProgram
        ),
        *(
            _create_variant_coverage(name_source(shader.source), shader.pragmas, [variant.keywords])
            for shader, _, variant, _ in plan.dispatch_origins.values()
        ),
    ]
    sites, conditions = collect_reachable_sites(programs, list_plan_variants(plan))
    file_coverages = build_file_coverages(sites, conditions, hits)
    files = [Coverage({name_source(source): file}) for source, file in file_coverages.items()]
    for generated in {origin.shader_pass.program.span.source for origin in origins.values()}:
        if generated.source_map:
            from shaderproof.analysis.graph_coverage import measure_node_coverage

            graphs = measure_node_coverage(generated, hits)
            files.append(Coverage({name_source(source): file for source, file in graphs.items()}))
    return merge_coverage([*files, Coverage(variants=list(filter(None, variants)))])


def build_file_coverages(
    sites: Iterable[CoverageSite], conditions: Container[CoverageSite], hits: Counter[CoverageSite]
) -> dict[Source, FileCoverage]:
    """Returns the coverage of each user's file among `sites`. Only `conditions` count as branches."""
    sites_by_source = defaultdict[Source, list[CoverageSite]](list)
    for site in sites:
        sites_by_source[site.span.source].append(site)
    return {
        source: _build_file_coverage(source_sites, conditions, hits)
        for source, source_sites in sites_by_source.items()
        if is_measured_source(source)
    }


def is_measured_source(source: Source) -> bool:
    """Returns whether `source` is a user's file, and not in a directory of Unity's includes with HLSLSupport.cginc."""
    return not (source.bundled or Path(source.name).with_name("HLSLSupport.cginc").exists())


def _collect_variant_coverage(
    name_source: SourceNamer, pass_: ProgramPass, rendered: list[frozenset[str]]
) -> VariantCoverage | None:
    if pass_.is_bundled:
        return None
    return _create_variant_coverage(
        name_source(pass_.definition.span.apply_source_map().source), pass_.pragmas, rendered
    )


def _create_variant_coverage(file: str, pragmas: Pragmas, rendered: list[frozenset[str]]) -> VariantCoverage | None:
    groups = tuple(select_material_groups(pragmas.keyword_groups))
    selections = [
        tuple(next((keyword for keyword in group if keyword in enabled), "") for group in groups)
        for enabled in rendered
    ]
    return VariantCoverage(file, groups, selections) if groups else None


def _build_file_coverage(
    sites: Iterable[CoverageSite], conditions: Container[CoverageSite], hits: Counter[CoverageSite]
) -> FileCoverage:
    """Returns the coverage of one file from its `sites` and their `hits`. Only `conditions` count as branches.

    A line's count is the maximum over its sites.
    """
    file = FileCoverage({}, [], [])
    for site in sites:
        line, count = site.span.line, hits[site]
        if site.event is CoverageEvent.FUNCTION:
            file.functions.append(FunctionCoverage(line, site.function, count))
        elif site.event in _FALSE_EVENTS:
            false = hits[replace(site, event=_FALSE_EVENTS[site.event])]
            if site in conditions:
                file.branches.append(BranchCoverage(line, site.span.column, site.macro_index, count, false))
            count += false
        if site.event not in DIRECTIVE_EVENTS:
            file.lines[line] = max(file.lines.get(line, 0), count)
    return file


def merge_coverage(parts: Iterable[Coverage]) -> Coverage:
    """Returns the sum of `parts`, sorted by file and location. Only one part is in memory at a time."""
    files: dict[str, FileCoverage] = {}
    rendered = defaultdict[tuple[str, tuple[tuple[str, ...], ...]], set[tuple[str, ...]]](set)
    for part in parts:
        for name, file in part.files.items():
            files[name] = _sum_file_coverage(file, files.get(name, FileCoverage({}, [], [])))
        for variants in part.variants:
            rendered[variants.file, variants.groups].update(variants.rendered)
    return Coverage(
        dict(sorted(files.items())), [VariantCoverage(*key, sorted(rendered[key])) for key in sorted(rendered)]
    )


def _sum_file_coverage(*files: FileCoverage) -> FileCoverage:
    lines, calls = Counter[int](), Counter[tuple[int, str]]()
    true, false = Counter[tuple[int, int, int]](), Counter[tuple[int, int, int]]()
    for file in files:
        lines.update(file.lines)
        for function in file.functions:
            calls[function.line, function.name] += function.hits
        for branch in file.branches:
            true[branch.line, branch.column, branch.macro_index] += branch.true
            false[branch.line, branch.column, branch.macro_index] += branch.false
    return FileCoverage(
        dict(sorted(lines.items())),
        [FunctionCoverage(*location, calls[location]) for location in sorted(calls)],
        [BranchCoverage(*location, true[location], false[location]) for location in sorted(true)],
        _sum_node_coverage(node for file in files for node in file.nodes),
    )


def _sum_node_coverage(nodes: Iterable[NodeCoverage]) -> list[NodeCoverage]:
    totals: dict[str, NodeCoverage] = {}
    for node in nodes:
        if previous := totals.get(node.id):
            outcomes = Counter(previous.outcomes)
            outcomes.update(node.outcomes)
            is_used, hits = node.is_used or previous.is_used, node.hits + previous.hits
            totals[node.id] = replace(node, is_used=is_used, hits=hits, outcomes=dict(outcomes))
        else:
            totals[node.id] = node
    return sorted(totals.values(), key=lambda node: node.line)
