"""The options and results of the build check, as plain data."""

from __future__ import annotations

from pathlib import Path

from msgspec import Struct

from shaderproof.diagnostics import Diagnostic
from shaderproof.unity.build_targets import GraphicsApi
from shaderproof.unity.installation import UnityVersion

COMPILE_RULE = "compile"
"""The rule of the compiler's own errors."""


class BuildOptions(Struct, frozen=True, kw_only=True):
    """The settings of a build. Paths are absolute."""

    include_dirs: tuple[str, ...] = ()
    shader_dirs: tuple[str, ...] = ()
    unity_version: UnityVersion | None = None
    unity_project: str | None = None
    platforms: tuple[GraphicsApi, ...] | None = None  # None for those of the asset's Unity project
    keywords: tuple[str, ...] = ()  # the stereo keywords among them are built even if nothing else requires that
    max_variants: int = 8  # a pass with no more keyword combinations than this is built in all of them


class BuildFinding(Struct, frozen=True, kw_only=True):
    """A defect of an asset. The same defect in several passes, variants or platforms is one finding."""

    rule: str
    key: str  # unique within the asset; independent of line numbers, comments, formatting and local names
    diagnostic: Diagnostic
    is_error: bool = True  # False if Unity accepts the code
    pass_name: str = ""  # the first pass or kernel that has the defect; empty for one of the whole asset
    platforms: tuple[str, ...] = ()  # those on which the variant has the defect; empty for one of the whole asset
    keywords: tuple[str, ...] = ()  # the smallest variant that has the defect
    is_editor_dependent: bool = False  # the shader's CustomEditor determines whether any material has that variant

    @property
    def annotated_diagnostic(self) -> Diagnostic:
        """The diagnostic with the finding's severity, and a note that names its pass, variant and platforms."""
        diagnostic, notes = self.diagnostic, self.diagnostic.notes
        if self.platforms:
            variant = f"with the keywords {' '.join(self.keywords)}" if self.keywords else "with no keywords"
            notes += (Diagnostic(f"in {self.pass_name}, {variant}, on {', '.join(self.platforms)}", severity="note"),)
        if self.is_editor_dependent:
            message = "Unity builds this variant only for a material that has it, which the CustomEditor may prevent"
            notes += (Diagnostic(message, severity="note"),)
        return Diagnostic(diagnostic.message, diagnostic.span, "error" if self.is_error else "warning", notes)


class BuildCoverage(Struct, frozen=True, kw_only=True):
    """What a build covered. A variant is one keyword set of one pass or kernel on one platform."""

    pass_count: int = 0  # including kernels
    variant_count: int = 0  # the variants that were compiled
    total_variant_count: int = 0  # the variants that Unity could build
    combination_count: int = 0  # the keyword combinations of the pass that declares the most
    branch_count: int = 0  # the branches of the preprocessor conditionals in user code
    reached_branch_count: int = 0  # those that a compiled variant includes
    unreachable_branch_count: int = 0  # those that no variant includes
    platforms: tuple[str, ...] = ()


class BuildResult(Struct, frozen=True, kw_only=True):
    """The result of building one shader, graph or compute shader."""

    findings: tuple[BuildFinding, ...] = ()
    unchecked: tuple[Diagnostic, ...] = ()  # each names a part that requires an unsupported feature or absent package
    coverage: BuildCoverage = BuildCoverage()
    files: frozenset[Path] = frozenset()  # the user's files that were read, including the asset
    unity_version: str | None = None  # None if it is unspecified

    @property
    def passed(self) -> bool:
        return not any(finding.is_error for finding in self.findings)
