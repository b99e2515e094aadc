"""The syntax tree of a `.shader` file.

Inheritance is resolved: a pass contains the state and tags of its enclosing blocks.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from typing import Literal, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from shaderproof.diagnostics import Diagnostic, Source, Span
from shaderproof.frame import BlendFactor, BlendOperation, CompareFunction, CullMode, StencilOperation

type Vector = tuple[float, float, float, float]
type Language = Literal["CG", "HLSL", "GLSL"]
type Tags = Mapping[str, str]
"""The tags of a SubShader or pass. Keys are in lower case; values retain their source spelling."""


class PropertyReference(NamedTuple):
    """A reference such as `[_Name]` to a value that the material supplies."""

    name: str
    span: Span


type Color = tuple[float | PropertyReference, ...] | PropertyReference
"""A fixed-function color: a property, or four channels that are each a number or a property."""


class PropertyType(Enum):
    FLOAT = auto()  # also Range and the legacy Int
    INTEGER = auto()
    COLOR = auto()
    VECTOR = auto()
    TEXTURE = auto()


class Attribute(NamedTuple):
    """A property attribute. `[KeywordEnum(A, B)]` has the name `keywordenum` and the arguments `A` and `B`."""

    name: str
    arguments: tuple[str, ...] = ()


class TextureAsset(NamedTuple):
    """The GUID and file ID of the texture asset that a graph assigns to a property."""

    file_id: int
    guid: str
    is_modifiable: bool = True  # if false, it also replaces the texture of a material asset


class Property(Struct, frozen=True):
    """An entry of the `Properties` block.

    For a texture, `default` is a name such as `white` and `dimension` is the declared type in lower case.
    """

    name: str
    type: PropertyType
    default: float | Vector | str
    span: Span
    attributes: tuple[Attribute, ...] = ()
    dimension: str = ""
    texgen: str = ""  # the legacy `TexGen` option, in lower case
    range_limits: tuple[float, float] | None = None  # the minimum and maximum of a `Range` property
    default_asset: TextureAsset | None = None  # takes precedence over `default`

    def has_attribute(self, attribute: str) -> bool:
        return any(item.name == attribute for item in self.attributes)


class BlendState(NamedTuple):
    source: BlendFactor | PropertyReference = BlendFactor.ONE
    destination: BlendFactor | PropertyReference = BlendFactor.ZERO
    alpha_source: BlendFactor | PropertyReference = BlendFactor.ONE
    alpha_destination: BlendFactor | PropertyReference = BlendFactor.ZERO
    enabled: bool = True  # if false, `BlendOp` has no effect


class StencilFaceState(NamedTuple):
    compare: CompareFunction | PropertyReference = CompareFunction.ALWAYS
    passed: StencilOperation | PropertyReference = StencilOperation.KEEP
    failed: StencilOperation | PropertyReference = StencilOperation.KEEP
    depth_failed: StencilOperation | PropertyReference = StencilOperation.KEEP


class StencilBlock(NamedTuple):
    reference: float | PropertyReference = 0
    read_mask: float | PropertyReference = 255
    write_mask: float | PropertyReference = 255
    front: StencilFaceState = StencilFaceState()
    back: StencilFaceState = StencilFaceState()


class TargetState(NamedTuple):
    """The blend state and color mask of one render target. `color_mask` has the bits A = 1, B = 2, G = 4 and R = 8."""

    blend: BlendState = BlendState(enabled=False)
    blend_op: BlendOperation | PropertyReference = BlendOperation.ADD
    alpha_blend_op: BlendOperation | PropertyReference = BlendOperation.ADD
    color_mask: int | PropertyReference = 15


class RenderState(Struct, frozen=True):
    cull: CullMode | PropertyReference = CullMode.BACK
    depth_test: CompareFunction | PropertyReference = CompareFunction.LESS_EQUAL
    depth_write: bool | PropertyReference = True
    depth_clip: bool | PropertyReference = True
    offset: tuple[float | PropertyReference, float | PropertyReference] = (0.0, 0.0)
    alpha_to_mask: bool | PropertyReference = False
    conservative: bool | PropertyReference = False
    stencil: StencilBlock = field(default_factory=StencilBlock)
    targets: tuple[TargetState, ...] = (TargetState(),) * 8
    # The errors for valid but unsupported commands, such as a logical BlendOp.
    unsupported: tuple[Diagnostic, ...] = ()

    def replace_targets(self, index: int | None = None, **changes: object) -> RenderState:
        """Returns a copy with `changes` applied to the render target at `index`, or to all if `index` is None."""
        targets = tuple(
            target._replace(**changes) if index in (None, target_index) else target  # type: ignore[arg-type]
            for target_index, target in enumerate(self.targets)
        )
        return replace(self, targets=targets)


class CombinerOperand(NamedTuple):
    source: str  # previous, primary, texture or constant
    one_minus: bool = False
    alpha: bool = False


class Combiner(NamedTuple):
    """A fixed-function texture combiner. `operation` is the formula over `operands`, in source order.

    `operation` is one of `a`, `a*b`, `a+b`, `a-b`, `a+-b`, `a dot3 b`, `a dot3rgba b`, `a lerp(b) c`, `a*b+c`, `a*b-c`
    and `a*b+-c`.
    """

    operation: str
    operands: tuple[CombinerOperand, ...]
    scale: int = 1  # 2 for Double, 4 for Quad


class TextureStage(Struct, frozen=True):
    """A `SetTexture` command. If `alpha` is None, the `color` combiner also computes alpha."""

    texture: PropertyReference
    color: Combiner = field(default=Combiner("a*b", (CombinerOperand("texture"), CombinerOperand("previous"))))
    alpha: Combiner | None = None
    constant_color: Color | None = None
    matrix: PropertyReference | None = None


class FixedFunction(Struct, frozen=True):
    """The state that the legacy fixed-function commands set. Names and keywords are in lower case."""

    lighting: bool | PropertyReference = False
    separate_specular: bool | PropertyReference = False
    color: Color | None = None
    color_material: str | None = None  # ambientanddiffuse or emission
    material: Mapping[str, Color] = field(default_factory=dict)  # diffuse, ambient, specular, emission
    shininess: float | PropertyReference = 0.0
    alpha_test: CompareFunction = CompareFunction.ALWAYS
    alpha_cutoff: float | PropertyReference = 0.0
    fog_mode: str = "global"  # or off, linear, exp, exp2
    fog_color: Color | None = None
    channels: tuple[tuple[str, str], ...] = ()  # the source and target of each `Bind`
    stages: tuple[TextureStage, ...] = ()


class ProgramBlock(Struct, frozen=True, eq=False):
    """A program block. `parts` is the text to compile: the include blocks for `language`, then the body."""

    language: Language
    parts: tuple[Span, ...]
    span: Span  # the opening keyword


type Version = tuple[int, int, int, int]
"""The major, minor, patch and preview numbers. A release has the preview number `RELEASE`."""

EDITOR_NAME = "unity"
RELEASE = 10**9
MAX_VERSION: Version = (RELEASE, 0, 0, 0)


class VersionRange(NamedTuple):
    """The versions from `start` up to, but excluding, `stop`."""

    start: Version
    stop: Version


class PackageRequirement(NamedTuple):
    """A required package, or with `EDITOR_NAME` the editor. `restriction` is the source text of `ranges`."""

    name: str
    span: Span
    restriction: str = ""
    ranges: tuple[VersionRange, ...] = (VersionRange((0, 0, 0, 0), MAX_VERSION),)

    def accepts_version(self, version: tuple[int, int, int]) -> bool:
        return any(start <= (*version, RELEASE) < stop for start, stop in self.ranges)

    def is_compatible_with(self, other: PackageRequirement) -> bool:
        """Returns whether one installation can satisfy both this requirement and `other`."""
        return self.name != other.name or any(
            first.start < second.stop and second.start < first.stop for first in self.ranges for second in other.ranges
        )


class _Tagged:
    __slots__ = ()
    tags: Tags

    @property
    def light_mode(self) -> str:
        """The `LightMode` tag in lower case, or `always` if the pass has none."""
        return self.tags.get("lightmode", "").lower() or "always"


class Pass(_Tagged, Struct, frozen=True, eq=False):
    """A shader pass, which is fixed-function if `program` is None.

    `bare` is true for a program outside any `Pass` block, such as a surface shader.
    """

    span: Span
    name: str = ""
    tags: Tags = field(default_factory=dict)
    state: RenderState = field(default_factory=RenderState)
    fixed: FixedFunction = field(default_factory=FixedFunction)
    program: ProgramBlock | None = None
    bare: bool = False
    packages: tuple[PackageRequirement, ...] = ()


class GrabPass(_Tagged, Struct, frozen=True, eq=False):
    span: Span
    texture: str = ""
    name: str = ""
    tags: Tags = field(default_factory=dict)

    @property
    def is_optional(self) -> bool:
        """Whether the LightMode is "GrabPass", which materials can disable and scriptable pipelines skip."""
        return self.light_mode == "grabpass"


class UsePass(Struct, frozen=True, eq=False):
    span: Span
    shader: str
    name: str


class SubShader(Struct, frozen=True, eq=False):
    span: Span
    passes: tuple[Pass | GrabPass | UsePass, ...]
    tags: Tags = field(default_factory=dict)
    lod: int = 0
    packages: tuple[PackageRequirement, ...] = ()


class Shader(Struct, frozen=True, eq=False):
    span: Span  # the source location of the shader's name
    name: str
    properties: Mapping[str, Property]
    subshaders: tuple[SubShader, ...]
    fallback: PropertyReference | None = None  # the other shader's name, and its source location
    warnings: tuple[Diagnostic, ...] = ()
    has_custom_editor: bool = False

    @property
    def source(self) -> Source:
        return self.span.source
