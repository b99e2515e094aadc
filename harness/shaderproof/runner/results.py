"""The results of a run, as plain data that is sent between processes and machines as MessagePack.

Paths are strings with forward slashes, relative to the project root if they are inside it. Images are PNG files in the
golden format, so a browser displays them directly and `golden_format.decode_golden` returns their exact values.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal

from msgspec import Struct, field

from shaderproof.analysis.cost.results import CaseCost, CostChange, Metric
from shaderproof.analysis.results import Coverage, Finding, GraphDiagram, PixelHistory
from shaderproof.backends.registry import BackendName
from shaderproof.comparison import ComparisonSummary
from shaderproof.config.probes import ProbeResult
from shaderproof.runner.causes.results import Cause


class Verdict(StrEnum):
    """The classification of a case's result."""

    PASSED = "passed"
    CHANGED = "changed"  # the reference image differs from the golden: the shader or scene changed
    DRIVER = "driver"  # only the GPU image differs: a driver defect, or a shader that is not portable
    BOTH = "both"
    PROBE = "probe"  # a value known from theory is wrong
    SANITIZER = "sanitizer"  # the images pass, but an undefined value reaches them
    OVER_BUDGET = "over_budget"  # the images pass, but a measured cost exceeds its budget
    MISSING = "missing"  # there is no golden
    ERROR = "error"  # the case, a shader, an asset or the golden cannot be used
    UNSUPPORTED = "unsupported"
    CRASHED = "crashed"  # the process died or timed out, or shaderproof has a bug
    EXPECTED_FAILURE = "expected_failure"
    UNEXPECTED_PASS = "unexpected_pass"
    # Only `diff` has these.
    ADDED = "added"
    REMOVED = "removed"
    FIXED = "fixed"  # only the work tree can be rendered
    NOT_COMPARED = "not_compared"  # a change reaches the asset, and no image can show its effect
    MEASURED = "measured"  # only `stats` has it

    @property
    def is_passing(self) -> bool:
        return self in (Verdict.PASSED, Verdict.MEASURED, Verdict.EXPECTED_FAILURE)


class Message(Struct, frozen=True):
    """A serialized diagnostic. `printed` is its terminal form, with the source line, a caret and the notes."""

    severity: Literal["error", "warning", "note"]
    text: str
    printed: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    notes: tuple[Message, ...] = ()


class OmittedObject(Struct, frozen=True):
    """The hierarchy path of a GameObject, or a material and its property, with the source location."""

    name: str
    file: str | None
    line: int | None


class OmissionGroup(Struct, frozen=True):
    """The `objects` of a scene that are skipped or replaced for one reason. See `unity.scene.Omission`."""

    kind: str
    detail: str
    objects: tuple[OmittedObject, ...]


class ChangedObject(Struct, frozen=True):
    """An object that is visible in `visible_pixels` pixels, of which `pixels` changed. Those show its `materials`."""

    name: str  # its hierarchy path, or its key in the case
    file: str | None
    line: int | None
    pixels: int
    visible_pixels: int
    materials: tuple[str, ...]


class ChangedMaterial(Struct, frozen=True):
    """A material that is visible in `visible_pixels` pixels, of which `pixels` changed."""

    name: str  # its file, or its shader if it has none
    pixels: int
    visible_pixels: int


class AnimationFrame(Struct, frozen=True):
    """A variant that sets `time`. The variants of a case that differ only in that have the same `animation_key`."""

    animation_key: str
    time: float


class Outcome(Struct, kw_only=True):
    """The result of one backend for a case. Images are stored only if the case fails."""

    passed: bool
    against: Literal["golden", "base"] | BackendName = "golden"
    comparison: ComparisonSummary | None = None  # None without an expected image or an actual image
    probes: tuple[ProbeResult, ...] = ()
    image: bytes | None = None
    ssim_map: bytes | None = None  # grayscale, where 255 is an SSIM of 1 and 0 is 0 or less
    marks: bytes | None = None  # grayscale, with the comparison's `PixelStatus` for each pixel


class CaseResult(Struct, kw_only=True):
    """The verdict of one case, with everything that the reports show about it."""

    id: str
    verdict: Verdict
    file: str  # the case file, or the Python test
    command: str  # reproduces the result, from the project's root
    accept_command: str | None = None  # accepts the new image as the golden, if that would fix the failure
    golden_path: str | None = None
    golden: bytes | None = None  # in a diff, the image of the base
    backends: dict[BackendName, Outcome] = {}
    reasons: list[str] = []  # the causes of the failure, in addition to `messages`
    messages: list[Message] = []  # errors and warnings
    omissions: list[OmissionGroup] = []
    changed_objects: list[ChangedObject] = []  # under the pixels of the first failed comparison, most pixels first
    changed_materials: list[ChangedMaterial] = []
    expected_failure: str | None = None  # the reason in the case's `expect_failure`
    unity_version: str | None = None  # None if neither the project nor the case specifies one
    frame: AnimationFrame | None = None
    shaders: list[str] = []  # the user's shader files, the main one first
    # for a failure, the text of its shaders and of each file that a message refers to
    sources: dict[str, str] = {}
    diagrams: dict[str, GraphDiagram] = {}  # for a failure, its graphs and sub graphs, which are not in `sources`
    dependencies: list[str] = []  # each of the user's files that the result depends on
    lfs_pointers: list[str] = []  # in a diff, the dependencies whose Git LFS content is not in the clone
    coverage: Coverage | None = None
    findings: list[Finding] = []  # from the sanitizer; each is also in `messages`
    masks: list[bytes] = []  # for each finding, white at its pixels
    cost: CaseCost | None = None
    base_cost: CaseCost | None = None  # in a diff
    heat_maps: dict[Metric, bytes] = {}  # RGB, with the bytes of each pixel's sum from the most significant
    base_heat_maps: dict[Metric, bytes] = {}
    trace: PixelHistory | None = None  # of the worst pixel of a failure
    debug_command: str | None = None  # prints `trace`
    seconds: float = 0.0

    @property
    def passed(self) -> bool:
        return self.verdict.is_passing

    @property
    def is_diff(self) -> bool:
        return any(outcome.against == "base" for outcome in self.backends.values())

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(message.printed for message in self.messages if message.severity == "warning")


class AssetFailureKind(StrEnum):
    """The classification of a failure that belongs to no case."""

    ERROR = "error"  # the project's assets cannot be listed
    BUILD = "build"  # a build finding that the baseline does not accept
    BUDGET = "budget"  # a static cost above its budget
    NEW_ASSET = "new_asset"  # neither a case nor the baseline guards it
    CHANGED_ASSET = "changed_asset"  # a change that only the baseline's digests guard
    FIXED_BUILD = "fixed_build"  # in a diff, a build error of the base that the work tree does not have


class AssetFailure(Struct, frozen=True):
    """A failure of `assets`, which are several if they share an include. `command` resolves or accepts it."""

    kind: AssetFailureKind
    assets: tuple[str, ...]
    message: Message
    command: str | None = None
    # These describe a build finding.
    rule: str | None = None
    key: str | None = None  # in the baseline
    platforms: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()  # of the smallest variant
    dependencies: tuple[str, ...] = ()  # the files that `assets` include


class BuildSummary(Struct, frozen=True, kw_only=True):
    """What the build of a run covered. A variant is one keyword set of one pass on one platform."""

    shader_count: int = 0
    pass_count: int = 0
    variant_count: int = 0
    total_variant_count: float = 0  # that Unity could build, which can exceed 64 bits
    reached_branch_count: int = 0
    branch_count: int = 0  # the preprocessor branches that some variant includes
    platforms: tuple[str, ...] = ()


class AssetSummary(Struct, frozen=True, kw_only=True):
    """The results of the build and of the comparison with the baseline."""

    has_baseline: bool = False
    is_diff: bool = False  # if so, it has only the findings that the base lacks
    checked_count: int = 0  # files
    failures: list[AssetFailure] = []
    build: BuildSummary = BuildSummary()
    accepted_findings: list[Message] = []  # those in the baseline or, without a baseline, the warnings
    unchecked: list[Message] = []  # the parts of shaders that the build does not support
    unguarded: dict[str, str] = {}  # the files that no golden guards, each with the reason


class DiffSummary(Struct, frozen=True, kw_only=True):
    """The revision with which `diff` compared the work tree."""

    base: str  # as the user wrote it
    commit: str  # empty if the branch has no commit
    subject: str = ""  # of the commit's message
    changed_file_count: int = 0
    invisible_changes: list[str] = []  # the assets whose code or values changed, and whose images did not
    moves: dict[str, str] = {}  # the present path of each file that was moved or renamed, by its previous path
    lfs_pointers: list[str] = []  # the files that a result required, or that could not be searched for references
    notices: list[str] = []


class Run(Struct, kw_only=True):
    """The results of a run.

    `cases` is sorted by id and is read from disk on each iteration, so do not copy it to a list.
    """

    version: str  # of shaderproof
    root: str
    drivers: dict[BackendName, str]
    skipped: dict[BackendName, str] = {}  # the reason, and what to install
    orphans: list[str] = []  # goldens that no case owns
    deselected_count: int = field(default=0, name="left_out")  # in another shard, or unaffected by any change
    total: int = 0
    failed: int = 0
    seconds: float = 0.0
    coverage: Coverage | None = None
    fail_under: float | None = None  # the minimum line coverage, in percent
    assets: AssetSummary = AssetSummary()
    diff: DiffSummary | None = None  # None unless the run is a diff
    cost_changes: list[CostChange] = []  # in a diff
    causes: list[Cause] = []  # most failures first
    cases: Iterable[CaseResult] = ()

    @property
    def is_below_min_coverage(self) -> bool:
        lines = (self.coverage or Coverage()).compute_totals()["lines"]
        return bool(self.fail_under) and (not lines.total or 100 * lines.covered < (self.fail_under or 0) * lines.total)

    @property
    def passed(self) -> bool:
        is_empty = not (self.total or self.deselected_count or self.assets.checked_count or self.assets.has_baseline)
        if self.diff:
            return not (self.failed or self.assets.failures)
        return not (self.failed or self.assets.failures or is_empty or self.is_below_min_coverage)
