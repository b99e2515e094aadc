"""Counts the static cost of one asset, or returns its cached result."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from shaderproof.analysis.build_check.cache import load_or_build_asset
from shaderproof.analysis.build_check.results import BuildOptions
from shaderproof.analysis.cost.results import Objective, ShaderCost


def compute_shader_cost(
    path: Path, root: Path, options: BuildOptions, objectives: Collection[Objective] = ()
) -> ShaderCost:
    """Returns the static cost of the shader, graph, compute shader or material at the absolute `path`.

    Each pass is counted in the default variant with `options.keywords`, and in the variants that maximize
    `objectives`. A material is counted only in its own variant. Invalid input is a problem in the result.
    """

    def run_counter() -> ShaderCost:
        from shaderproof.analysis.cost.asset_counter import AssetCounter

        return AssetCounter(path, root, options, sorted(objectives)).count_asset()

    return load_or_build_asset(f"cost {path} {root} {options} {sorted(objectives)}", run_counter)
