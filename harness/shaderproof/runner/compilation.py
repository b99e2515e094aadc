"""Compiles shaders without rendering them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from shaderproof import unity
from shaderproof.analysis.build_check.assets import build_asset
from shaderproof.analysis.build_check.results import COMPILE_RULE, BuildOptions, BuildResult
from shaderproof.config.case_schema import CaseConfig
from shaderproof.diagnostics import Diagnostic, ShaderproofError, UnsupportedError
from shaderproof.runner.case_runner import create_message
from shaderproof.runner.results import Message
from shaderproof.unity.shader_check import ShaderReport
from shaderproof.unity.shaders.shader_files import (
    COMPILED_SUFFIXES,
    COMPUTE_SUFFIX,
    INCLUDE_SUFFIXES,
    RAY_TRACING_SUFFIX,
    SHADER_SUFFIXES,
    SUB_GRAPH_SUFFIX,
)
from shaderproof.util.directories import list_visible_files
from shaderproof.util.paths import format_path, make_path_absolute

_UNSUPPORTED_FILE_TYPES = {RAY_TRACING_SUFFIX: "ray tracing shaders"}


class CompileResult(Struct, frozen=True):
    """The result of compiling one shader. Paths are relative to the working directory."""

    file: str
    passed: bool
    unsupported: bool = False
    variants: int = 0  # programs compiled
    diagnostics: tuple[Message, ...] = ()
    generated: str | None = None
    unity_version: str | None = None


def find_shaders(paths: Sequence[Path]) -> list[Path]:
    """Returns the shader files that are, or are under, `paths`.

    A shader of an unsupported type is an error if `paths` names it, or if `paths` has no other shader.
    """
    shaders: list[Path] = []
    unsupported_files: list[Path] = []
    for path in paths:
        if path.is_dir():
            files = [
                file
                for file in list_visible_files(path)
                if file.suffix.lower() in (*COMPILED_SUFFIXES, *_UNSUPPORTED_FILE_TYPES)
                and not _is_in_unity_library(file, path)
            ]
            shaders += [file for file in files if file.suffix.lower() in COMPILED_SUFFIXES]
            unsupported_files += [file for file in files if file.suffix.lower() in _UNSUPPORTED_FILE_TYPES]
        elif path.suffix.lower() in COMPILED_SUFFIXES:
            shaders.append(path)
        else:
            raise _create_file_type_error(path)
    if unsupported_files and not shaders:
        raise _create_file_type_error(unsupported_files[0])
    return list(dict.fromkeys(map(make_path_absolute, shaders)))


def _create_file_type_error(path: Path) -> ShaderproofError:
    suffix = path.suffix.lower()
    if suffix in _UNSUPPORTED_FILE_TYPES:
        return UnsupportedError(f"cannot compile {path}: {_UNSUPPORTED_FILE_TYPES[suffix]} are not supported")
    hint = "; an include is compiled with the shaders that use it" if suffix in INCLUDE_SUFFIXES else ""
    hint = "; a sub graph is compiled with the graphs that use it" if suffix == SUB_GRAPH_SUFFIX else hint
    return ShaderproofError(f"{path} is not a {', '.join(SHADER_SUFFIXES)} or {COMPUTE_SUFFIX} file{hint}")


def _is_in_unity_library(file: Path, root: Path) -> bool:
    """Returns whether `file` is in the `Library` directory of a Unity project, where the editor caches packages."""
    return any(
        directory.name == "Library" and (root / directory.parent / "Assets").is_dir()
        for directory in file.relative_to(root).parents
    )


def compile_shader(
    config: CaseConfig, path: Path, *, build_options: BuildOptions | None, show_generated: bool
) -> CompileResult:
    """Compiles the shader at `path` with the keywords and search paths of `config`, and returns the result.

    With `build_options`, also runs the build check, which covers the shader's other variants and platforms.
    """
    report = unity.check_shader(
        path,
        include_dirs=config.include_dirs,
        shader_dirs=config.shader_dirs,
        keywords=config.keywords,
        unity_version=config.parsed_unity_version,
        unity_project=config.unity_project,
    )
    if build_options:
        report = _add_build_result(report, build_asset(path, build_options), build_options.max_variants)
    return CompileResult(
        format_path(path, Path.cwd()),
        report.passed,
        report.is_unsupported,
        report.variant_count,
        tuple(dict.fromkeys(create_message(item, Path.cwd()) for item in report.diagnostics)),
        report.generated_source if show_generated else None,
        report.unity_version,
    )


def _add_build_result(report: ShaderReport, build: BuildResult, max_variants: int) -> ShaderReport:
    """Returns `report` with the diagnostics of `build`. A compiler error that any material can have is an error."""

    def get_identity(diagnostic: Diagnostic) -> tuple[str, str]:
        mapped = diagnostic.apply_source_map()
        return str(mapped.span), mapped.message

    findings = [
        replace(item, is_error=True) if item.rule == COMPILE_RULE and not item.is_editor_dependent else item
        for item in build.findings
    ]
    diagnostics = {get_identity(item): replace(item, severity="note") for item in build.unchecked}
    diagnostics |= {get_identity(item): item for item in report.diagnostics}
    diagnostics |= {get_identity(item.diagnostic): item.annotated_diagnostic for item in findings}
    notes = []
    if (count := build.coverage.combination_count) > max_variants:
        message = f"a pass has {count:,} combinations of keywords, so only a set that covers each pair"
        notes.append(Diagnostic(f"{message} that interacts, and each branch, was compiled", severity="note"))
    return replace(
        report,
        diagnostics=(*diagnostics.values(), *notes),
        is_unsupported=report.is_unsupported and not any(finding.is_error for finding in findings),
        variant_count=max(build.coverage.variant_count, report.variant_count),
    )
