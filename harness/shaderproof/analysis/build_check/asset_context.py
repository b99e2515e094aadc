"""Resolves the project, pipeline and Unity version that one asset is compiled for."""

from __future__ import annotations

from pathlib import Path

from msgspec.structs import replace

from shaderproof.analysis.build_check.results import BuildOptions
from shaderproof.unity.compute_targets import open_compute_shader
from shaderproof.unity.scene import (
    AssetReference,
    MaterialDescription,
    PipelineName,
    RenderSettingsOverrides,
    SearchPaths,
)
from shaderproof.unity.serialization.project_layout import UnityProject
from shaderproof.unity.settings_resolution import create_selection_context, select_file_project
from shaderproof.unity.shaders.compute import ComputeShader
from shaderproof.unity.shaders.subshader_selection import SelectionContext


class AssetContext:
    """The surroundings of the asset at `path`, under `options`."""

    def __init__(self, path: Path, options: BuildOptions) -> None:
        self._path = path
        self.overrides = RenderSettingsOverrides(unity_version=options.unity_version)
        self._search_paths = SearchPaths(
            tuple(map(AssetReference, options.include_dirs)),
            tuple(map(AssetReference, options.shader_dirs)),
            AssetReference(options.unity_project) if options.unity_project else None,
        )

    def select_project(self) -> UnityProject | None:
        return select_file_project([self._path], self.overrides, self._search_paths)

    def open_compute_shader(self) -> ComputeShader:
        return open_compute_shader(AssetReference(str(self._path)), self.overrides, self._search_paths)

    def create_selection_context(
        self, pipeline: PipelineName | None = None, material: MaterialDescription | None = None
    ) -> SelectionContext:
        """Returns the context of `material`, by default a new material of the asset, in `pipeline` or its own."""
        return create_selection_context(
            [material or MaterialDescription(shader=AssetReference(str(self._path)))],
            replace(self.overrides, pipeline=pipeline),
            self._search_paths,
            enforce_project_pipeline=False,
        )._replace(is_api_explicit=True)
