"""The IR: one shader stage as scalar operations in structured control flow.

There are no vectors, structs or calls: the front end scalarizes vectors and structs and inlines calls, as Unity's
compiler does. The `validate` module checks the invariants below.

A `Value` is computed once, at its position, and is in scope for the later statements of its block and of their nested
blocks. Constants belong to no block and are always in scope. A `Variable` transfers data out of a block or between loop
iterations.

Every operation has a defined result (Direct3D 11's), so no program can crash a backend. A statement's span is the
innermost location in the user's files that produced the statement.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum, auto
from typing import Any, NamedTuple

from msgspec import Struct, field

from shaderproof.diagnostics import Span

LOOP_BUDGET = 1 << 20
"""The maximum total iteration count of all loops in one invocation."""

type Number = float | int | bool


class Type(StrEnum):
    """A scalar type. All numeric types have 32 bits."""

    FLOAT = auto()
    INT = auto()
    UINT = auto()
    BOOL = auto()


class Op(StrEnum):
    """An IR operation. Unless noted, its arguments and its result have the same type."""

    CONSTANT = auto()  # data: the Number
    INPUT = auto()  # data: the Input
    UNIFORM = auto()  # (INT index, clamped into range); data: the Uniform
    LOAD = auto()  # (INT index, clamped into range); data: the Variable
    SAMPLE = auto()  # data: the TextureSample, which describes the arguments; the result is a texel
    FETCH = auto()  # data: the TexelFetch, which describes the arguments; the result is a texel
    CHANNEL = auto()  # (texel); data: 0 to 3 for red to alpha. No other operation accepts a texel.
    SAMPLE_COMPARE = auto()  # data: the DepthComparison, which describes the arguments
    TEXTURE_SIZE = auto()  # (constant INT component); data: the TextureSize

    MEMORY_SIZE = auto()  # the UINT element count; data: the Memory
    MEMORY_LOAD = auto()  # (UINT element index, UINT word offset); data: the Memory; the result is a UINT word
    MEMORY_STORE = auto()  # (index, offset, UINT word); data: the Memory; the BOOL result is undefined
    ATOMIC = auto()  # (index, offset, UINT operands); data: the Atomic; the result is the previous word
    BARRIER = auto()  # data: whether it also waits for the workgroup; the BOOL result is undefined

    ADD = auto()  # integers wrap
    SUB = auto()
    MUL = auto()
    DIV = auto()  # integer division truncates toward zero; division by zero sets all bits
    REM = auto()  # integers only, with the sign of the dividend; a zero divisor sets all bits
    NEG = auto()
    ABS = auto()
    MIN = auto()  # if one argument is NaN, returns the other argument
    MAX = auto()

    FLOOR = auto()  # from here to DDY: FLOAT only
    ROUND = auto()  # ties round to even
    SQRT = auto()
    SIN = auto()
    COS = auto()
    EXP2 = auto()
    LOG2 = auto()
    DDX = auto()  # fragments only: right minus left, in this pixel's row of its 2x2 quad
    DDY = auto()  # upper minus lower, in this pixel's column

    AND = auto()  # from here to NOT: integers and BOOL
    OR = auto()
    XOR = auto()
    NOT = auto()
    SHL = auto()  # integers; only the low five bits of the count matter
    SHR = auto()  # arithmetic for INT

    EQ = auto()  # the result is BOOL; with a NaN argument, only NE is true
    NE = auto()
    LT = auto()  # not for BOOL
    LE = auto()
    SELECT = auto()  # (BOOL, if true, if false)
    CONVERT = auto()  # between any two types. FLOAT to integer: toward zero, saturating, NaN becomes 0.
    BITCAST = auto()  # between FLOAT, INT and UINT

    ANNOTATE = auto()  # CPU only: returns its first argument; data: an `UndefinedValueSource`
    QUAD_DIVERGENT = auto()  # CPU fragments only: BOOL, whether any lane of the quad is inactive


COMPARISONS = frozenset({Op.EQ, Op.NE, Op.LT, Op.LE})
TEXEL_OPS = frozenset({Op.SAMPLE, Op.FETCH})
TEXTURE_ACCESS_OPS = TEXEL_OPS | {Op.SAMPLE_COMPARE}
MEMORY_WRITE_OPS = frozenset({Op.MEMORY_STORE, Op.ATOMIC})
MEMORY_ACCESS_OPS = MEMORY_WRITE_OPS | {Op.MEMORY_LOAD}
SIDE_EFFECT_OPS = MEMORY_WRITE_OPS | {Op.BARRIER}


class Slot(NamedTuple):
    """One component of a semantic, whose name is uppercase and always has an index: `TEXCOORD0`.

    Slots with a meaning to the backends:

    | semantic | as an input | as an output |
    |---|---|---|
    | SV_POSITION0 | fragment: pixel center from the bottom left, depth from 0 to 1, clip w | OpenGL clip space |
    | SV_VERTEXID0, SV_INSTANCEID0 | vertex: UINT | |
    | SV_PRIMITIVEID0 | geometry, fragment: UINT | |
    | SV_ISFRONTFACE0 | fragment: BOOL | |
    | SV_SAMPLEINDEX0, SV_SAMPLECOUNT0 | fragment: UINT | |
    | SV_COVERAGE0 | fragment: UINT sample mask | fragment: UINT sample mask |
    | SV_DISPATCHTHREADID0 | compute: three UINT components | |
    | SV_TARGET0 | | fragment: FLOAT color |
    | SV_DEPTH0 | | fragment: FLOAT, clamped to 0..1 |

    Any other input of a vertex shader is a FLOAT component of a mesh attribute, such as `POSITION0`.
    """

    semantic: str
    component: int = 0


POSITION = "SV_POSITION0"
VERTEX_ID = "SV_VERTEXID0"
INSTANCE_ID = "SV_INSTANCEID0"
PRIMITIVE_ID = "SV_PRIMITIVEID0"
FRONT_FACE = "SV_ISFRONTFACE0"
SAMPLE_INDEX = "SV_SAMPLEINDEX0"
SAMPLE_COUNT = "SV_SAMPLECOUNT0"
COVERAGE = "SV_COVERAGE0"
DISPATCH_THREAD_ID = "SV_DISPATCHTHREADID0"
TARGETS = tuple(f"SV_TARGET{index}" for index in range(8))
TARGET = TARGETS[0]
DEPTH = "SV_DEPTH0"


class Interpolation(StrEnum):
    PERSPECTIVE = auto()
    LINEAR = auto()  # in screen space
    FLAT = auto()  # from the triangle's last vertex; the only choice for types other than FLOAT
    CENTROID = auto()  # PERSPECTIVE, but inside the triangle in a partly covered pixel
    LINEAR_CENTROID = auto()
    SAMPLE = auto()  # at each sample
    LINEAR_SAMPLE = auto()

    @property
    def is_centroid(self) -> bool:
        return self in (Interpolation.CENTROID, Interpolation.LINEAR_CENTROID)

    @property
    def is_screen_linear(self) -> bool:
        return self in (Interpolation.LINEAR, Interpolation.LINEAR_CENTROID, Interpolation.LINEAR_SAMPLE)

    @property
    def is_per_sample(self) -> bool:
        return self in (Interpolation.SAMPLE, Interpolation.LINEAR_SAMPLE)


class Input(NamedTuple):
    """An input of a stage. `interpolation` applies to fragment shaders, and `vertex` to stages with input arrays.

    On the CPU only, the `vertex` of a FLAT fragment input counts backward from the triangle's last vertex.
    """

    slot: Slot
    interpolation: Interpolation = Interpolation.PERSPECTIVE
    vertex: int = 0

    @property
    def depends_on_samples(self) -> bool:
        """Whether the input's value depends on the samples of the render target."""
        is_sample_value = self.slot.semantic in (SAMPLE_INDEX, SAMPLE_COUNT, COVERAGE)
        return is_sample_value or self.interpolation.is_centroid or self.interpolation.is_per_sample


class Uniform(NamedTuple):
    """A named uniform, whose scalars are indexed element by element and then row by row. A vector is one row."""

    name: str
    type: Type
    elements: int = 1
    rows: int = 1
    columns: int = 1

    @property
    def length(self) -> int:
        return self.elements * self.rows * self.columns


class TextureDimension(StrEnum):
    D2 = "2d"  # coordinates u, v
    CUBE = "cube"  # a direction
    VOLUME = "3d"  # u, v, w
    ARRAY = "array"  # u, v, and a layer that is rounded and clamped
    CUBE_ARRAY = "cube array"  # a direction, and the index of a cube map, which is rounded and clamped

    @property
    def is_cube(self) -> bool:
        return self in (TextureDimension.CUBE, TextureDimension.CUBE_ARRAY)

    @property
    def is_array(self) -> bool:
        return self in (TextureDimension.ARRAY, TextureDimension.CUBE_ARRAY)

    @property
    def coordinate_count(self) -> int:
        return self.axis_count + self.is_array

    @property
    def axis_count(self) -> int:
        """The number of coordinates that are filtered, which excludes an array's layer."""
        return 2 if self in (TextureDimension.D2, TextureDimension.ARRAY) else 3


class TextureBinding(NamedTuple):
    """A texture resource and the sampler that reads it, identified by their names in the source.

    For a Cg-style sampler such as `sampler2D`, `texture` equals `sampler`. `sample_type` is the declared type of the
    channels. All formats store floats, so texture operations return FLOAT, and a front end bitcasts the result.
    """

    texture: str
    sampler: str
    dimension: TextureDimension
    sample_type: Type = Type.FLOAT


class LodMode(StrEnum):
    """The method by which a texture sample selects its mip level.

    It determines the FLOAT arguments that follow the coordinates.
    """

    BIAS = auto()  # fragments only: from the quad's derivatives, plus one argument
    LEVEL = auto()  # one argument
    GRADIENT = auto()  # the coordinates' derivatives along x, then along y; none for an array's layer


class TextureSample(NamedTuple):
    """A filtered texture read. `offset` is empty or has one texel count per axis; a cube map has no offset."""

    binding: TextureBinding
    lod_mode: LodMode
    offset: tuple[int, ...] = ()


class TexelFetch(NamedTuple):
    """An unfiltered texture read, which ignores the sampler. A cube map does not support it.

    The INT arguments are the texel coordinates and the mip level. If any argument is out of range, all channels are
    zero.
    """

    binding: TextureBinding


class DepthComparison(NamedTuple):
    """Percentage-closer filtering: the bilinear average of `reference <= red` over four texels of mip level 0.

    The FLOAT arguments are the coordinates, the reference and two offsets in texels. Each texel is sampled at its
    center, through the binding's sampler. With `is_reversed`, the test is `reference >= red`. A VOLUME texture does not
    support the comparison.
    """

    binding: TextureBinding
    is_reversed: bool


type TextureAccess = TextureSample | TexelFetch | DepthComparison


class TextureSize(NamedTuple):
    """A query for four FLOAT components: the width, height and depth or layer count of level 0, and the level count.

    Each face of a cube map is a layer.
    """

    binding: TextureBinding

    @property
    def length(self) -> int:
        return 4


COUNTER_SUFFIX = "#counter"


class MemoryKind(StrEnum):
    """The HLSL construct that a `Memory` implements. Backends distinguish only SHARED and PROFILE."""

    STRUCTURED = auto()
    BYTE_ADDRESS = auto()  # an element is one word
    TYPED = auto()
    TEXTURE = auto()  # a writable texture, in order of layers, rows from the top, and columns
    COUNTER = auto()  # the hidden counter of an append, consume or structured buffer
    SHARED = auto()  # a `groupshared` variable, of which each workgroup has its own copy
    PROFILE = auto()  # CPU only: an analysis's counters, for one thread. Writes impose no order on draws or tests.


class ElementType(NamedTuple):
    """The declared type of a buffer's elements, or of their field `name`. Memory has no padding.

    A struct has `fields`, and any other type a `scalar` type. `shape` has the lengths of arrays, then those of a vector
    or matrix.
    """

    name: str
    scalar: Type | None
    shape: tuple[int, ...] = ()
    is_column_major: bool = False  # memory has the transpose of the last two axes
    fields: tuple[ElementType, ...] = ()


class Memory(NamedTuple):
    """An array of elements of `stride` 32-bit words, which invocations share.

    An access whose element index or word offset is out of range reads 0 and writes nothing. `length` is the element
    count of SHARED memory; any other has the length of the buffer that is bound to `name`.

    `class_name`, such as "RWTexture2D", and `element` describe the declaration to the code that binds data. Backends
    ignore them.
    """

    name: str
    kind: MemoryKind
    stride: int
    is_writable: bool
    length: int = 0
    class_name: str = ""
    element: ElementType = ElementType("", Type.UINT)

    @property
    def counter(self) -> Memory:
        return Memory(self.name + COUNTER_SUFFIX, MemoryKind.COUNTER, 1, is_writable=True)

    @property
    def size_uniform(self) -> Uniform:
        """The uniform with the width, height and depth or layer count of a TEXTURE."""
        return Uniform(f"{self.name}#size", Type.UINT, columns=3)


class AtomicOp(StrEnum):
    ADD = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    MIN = auto()
    MAX = auto()
    SIGNED_MIN = auto()
    SIGNED_MAX = auto()
    EXCHANGE = auto()
    COMPARE_EXCHANGE = auto()  # the only one with two operands: the expected word and the new word


class Atomic(NamedTuple):
    memory: Memory
    op: AtomicOp


class Variable(Struct, eq=False):
    """A zero-initialized array of `length` scalars, or a read-only array of the values in `table` if it is set."""

    name: str
    type: Type
    length: int = 1
    table: tuple[Number, ...] | None = None


class Value(Struct, eq=False, weakref=True):
    op: Op
    type: Type
    args: tuple[Value, ...] = ()
    data: Any = None
    span: Span | None = None

    def __repr__(self) -> str:
        return f"<{self.type} {self.op}>"  # with its arguments, it could be exponentially long


class Store(Struct, eq=False):
    """An assignment to an element of a variable. The INT index is clamped into range."""

    variable: Variable
    index: Value
    value: Value
    span: Span | None = None


class If(Struct, eq=False):
    condition: Value
    then: Block = field(default_factory=list)
    otherwise: Block = field(default_factory=list)
    span: Span | None = None


class ControlRegion(Struct, eq=False):
    """A block that an `Exit` statement can exit. With `is_loop`, the block repeats until an `Exit` runs."""

    is_loop: bool
    body: Block = field(default_factory=list)
    span: Span | None = None


class Exit(Struct, eq=False):
    """A jump to the end of an enclosing region (`break`, `continue` or `return`). It terminates its block."""

    region: ControlRegion
    span: Span | None = None


class Discard(Struct, eq=False):
    """A statement that discards the fragment if `condition` is true.

    The invocation continues as a helper for derivatives.
    """

    condition: Value
    span: Span | None = None


class Emit(Struct, eq=False):
    """A statement that writes `outputs` as one vertex or fragment.

    A shader without an output stream has exactly one `Emit`, which is its last statement.
    """

    outputs: dict[Slot, Value]
    span: Span | None = None


class EndPrimitive(Struct, eq=False):
    """A statement that ends the current strip of an output stream."""

    span: Span | None = None


class Tracepoint(Struct, eq=False):
    """A CPU-only statement that counts the invocations for which `condition` is true, and logs their `values`.

    Helper invocations and discarded fragments are excluded. `data` is opaque to the backend.
    """

    data: Any
    condition: Value
    values: tuple[Value, ...] = ()
    span: Span | None = None


type Statement = Value | Store | If | ControlRegion | Exit | Discard | Emit | EndPrimitive | Tracepoint
type Block = list[Statement]


class Topology(StrEnum):
    POINTS = auto()
    LINES = auto()
    TRIANGLES = auto()


class OutputStream(Struct, frozen=True):
    """The output stream of a geometry shader: strips of `topology`. Vertices beyond `max_vertices` are dropped."""

    topology: Topology
    max_vertices: int


def walk_statements(block: Block) -> Iterator[Statement]:
    """Yields every statement of `block` in preorder."""
    pending = block[::-1]
    while pending:
        yield (statement := pending.pop())
        if type(statement) is If:
            pending += statement.otherwise[::-1]
            pending += statement.then[::-1]
        elif type(statement) is ControlRegion:
            pending += statement.body[::-1]


def get_operands(statement: Statement) -> tuple[Value, ...]:
    match statement:
        case Value():
            return statement.args
        case Store():
            return statement.index, statement.value
        case If() | Discard():
            return (statement.condition,)
        case Emit():
            return tuple(statement.outputs.values())
        case Tracepoint():
            return statement.condition, *statement.values
    return ()


def get_memory(access: Value) -> Memory:
    """Returns the memory that `access`, a MEMORY_SIZE or one of `MEMORY_ACCESS_OPS`, refers to."""
    memory: Memory = access.data.memory if access.op is Op.ATOMIC else access.data
    return memory


def uses_derivatives(statement: Statement) -> bool:
    """Returns whether `statement` reads the other invocations of its quad, explicitly or to select a mip level."""
    if type(statement) is not Value:
        return False
    return statement.op in (Op.DDX, Op.DDY) or (statement.op is Op.SAMPLE and statement.data.lod_mode is LodMode.BIAS)
