"""The costs of shaders and cases, as plain data. Paths have forward slashes, and are relative to the project root."""

from __future__ import annotations

from enum import StrEnum, auto
from typing import Literal

from msgspec import Struct

COST_NOTE = "These are counts of scalar operations in shaderproof's IR, not a GPU's instructions or cycles."
MAX_LINES = 5  # that are listed for each metric


class Metric(StrEnum):
    """A counted quantity."""

    VARIANTS = auto()  # of a shader
    ARITHMETIC = auto()
    TEXTURE_SAMPLES = auto()
    SAMPLERS = auto()  # static only
    INTERPOLATORS = auto()  # static only
    BRANCHES = auto()
    OVERDRAW = auto()  # the fragments that are shaded for one pixel


OPERATION_METRICS = (Metric.ARITHMETIC, Metric.TEXTURE_SAMPLES, Metric.BRANCHES)
"""The metrics that count statements, and so can be measured."""

type Counts = dict[Metric, int]
type Means = dict[Metric, float]
type ProblemKind = Literal["error", "unsupported", "incomplete", "unmeasured"]
type Statistic = Literal["static", "mean", "max"]
type Objective = tuple[str, Metric]
"""A stage and the metric to maximize in it."""


class LineCost(Struct, frozen=True):
    """The operations of one source line, including those of the library functions that it calls."""

    file: str | None  # None for the library code that no line of the user's calls, such as a graph's lighting
    line: int | None
    text: str  # the line's code, or a description of a graph's node
    counts: Means  # if measured, the mean per invocation


class StageCost(Struct, frozen=True):
    """The static counts of one stage. A loop's body counts once, and so does each side of a branch."""

    stage: str
    counts: Counts
    lines: list[LineCost]  # the costliest for each metric


class VariantCost(Struct, frozen=True, kw_only=True):
    """The static counts of one variant of a pass or kernel."""

    kind: Literal["default", "material", "costliest"]
    keywords: tuple[str, ...]
    platform: str
    stages: list[StageCost]


class PassCost(Struct, frozen=True, kw_only=True):
    """A pass or kernel. The first of `variants` is the default or the material's. Each other maximizes some count."""

    name: str
    file: str
    line: int
    variant_count: int | float  # on one platform; a float if it exceeds 2**53
    variants: list[VariantCost]


class CostProblem(Struct, frozen=True):
    """The reason why a part of a shader has no counts."""

    kind: ProblemKind
    text: str
    file: str | None = None
    line: int | None = None


class ShaderCost(Struct, frozen=True, kw_only=True):
    """The static counts of a shader, graph, compute shader or material."""

    file: str
    shader: str = ""  # the shader's file or, if it is one of Unity's, its name
    variant_count: int | float = 0  # the sum over `passes`
    passes: list[PassCost] = []
    problems: list[CostProblem] = []

    @property
    def has_error(self) -> bool:
        return any(problem.kind == "error" for problem in self.problems)


class MeasuredStage(Struct, frozen=True, kw_only=True):
    """The operations that an invocation of one stage executed: a fragment, a vertex, a primitive or a thread."""

    stage: str
    invocations: int
    mean: Means
    max: Counts
    lines: list[LineCost]  # the costliest for each metric


class MeasuredPass(Struct, frozen=True, kw_only=True):
    """The measurements of all draws or dispatches of one variant of a pass or kernel."""

    shader: str  # as in `ShaderCost`
    is_bundled: bool  # whether the code is shaderproof's version of one of Unity's shaders
    name: str
    file: str
    line: int
    keywords: tuple[str, ...]
    stages: list[MeasuredStage]
    pixel_contribution: Means = {}  # what it adds to `PixelCost.mean`


class PixelCost(Struct, frozen=True, kw_only=True):
    """The sums over all fragments of a pixel, for the `pixel_count` pixels of the image that have any."""

    pixel_count: int
    mean: Means
    max: Counts


class CaseCost(Struct, frozen=True, kw_only=True):
    """The measured cost of one frame."""

    passes: list[MeasuredPass]
    pixels: PixelCost | None = None  # None if nothing is drawn


class CaseMeasurement(Struct, frozen=True, kw_only=True):
    """The part of a case's cost that belongs to one asset."""

    case: str | None  # the id; None for a generated scene
    passes: list[MeasuredPass]
    pixels: PixelCost | None  # of the whole image


class ShaderStats(ShaderCost, frozen=True, kw_only=True):
    """The static and measured cost of an asset."""

    measurements: list[CaseMeasurement] = []


class CostChange(Struct, frozen=True, kw_only=True):
    """A count that differs between two revisions. It is None in a revision that does not have the pass or stage."""

    file: str
    case: str | None = None  # the id of the case, for a measured count
    pass_name: str | None = None  # None for the variants of a shader, and the pixels of a case
    keywords: tuple[str, ...] = ()
    stage: str | None = None
    metric: Metric
    statistic: Statistic = "static"
    old: int | float | None
    new: int | float | None
