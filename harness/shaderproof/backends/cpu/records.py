"""The structs that the backend's routines share with each other and with Python.

A vector has 16 lanes on every processor: 16 vertices, 16 triangles, or a block of 4x4 pixels, in row order from the
bottom left. Vertices are stored in groups of 16, slot by slot, so that a shader loads and stores whole vectors. A tile
is 4x4 blocks, and a tile row spans the viewport.
"""

from __future__ import annotations

from shaderproof.ir import TARGETS
from shaderproof.jit import CODE, F32, F64, I32, I64, U8, U32, InlineArray, PointerTo, RecordType, Value

BLOCK_SIZE = 4
LANES = BLOCK_SIZE * BLOCK_SIZE
TILE_SIZE = 16
GROUPS_PER_CHUNK = 128  # a chunk is one thread's unit of vertex or triangle processing
LANE_INDICES = tuple(range(LANES))
LANE_X = tuple(lane % BLOCK_SIZE for lane in LANE_INDICES)
LANE_Y = tuple(lane // BLOCK_SIZE for lane in LANE_INDICES)
MAX_MIP_LEVELS = 16
DEPTH_PLANE, STENCIL_PLANE, FIRST_COLOR_PLANE = range(3)
OUTPUT_PLANE = FIRST_COLOR_PLANE + len(TARGETS)  # the image or the resolve target that receives color attachment 0
MAX_PLANES = OUTPUT_PLANE + 1

FLOATS, INTS = F32.with_lanes(LANES), I32.with_lanes(LANES)


def get_vertex_offset(vertex: Value, slot_count: Value | int) -> Value:
    """Returns the word offset of the first slot of `vertex`. Its other slots follow with a stride of LANES."""
    return (vertex & -LANES) * slot_count + (vertex & (LANES - 1))


IMAGE_DESCRIPTOR = RecordType(
    routine=CODE,  # accepts this record, the operand vectors, a mask of the required channels, and their vectors
    texels=PointerTo(U32),
    width=I32,
    height=I32,
    layer_count=I32,
    last_level=I32,
    row_pitch=I32,  # in texels, at level 0
    rows_per_layer=I32,  # at level 0
    level_offsets=InlineArray(I32, MAX_MIP_LEVELS),  # in texels
)

TRACE_LOG = RecordType(append_entries=CODE, counts=PointerTo(I64), words=PointerTo(I32), word_count=I32)
"""The trace log of a shader: a hit count for each tracepoint, and consecutive entries.

An entry is a tracepoint's index, followed by its values.
"""

READ_FLAG, WRITE_FLAG = 1, 2

BUFFER_DESCRIPTOR = RecordType(
    words=PointerTo(U32),
    length=U32,  # in elements
    flags=PointerTo(U8),  # for each thread of a dispatch, the accesses to each element
    flags_per_thread=I64,  # 0 if accesses are not recorded
)

RESOURCES = {
    "uniforms": PointerTo(U32),
    "images": PointerTo(IMAGE_DESCRIPTOR),
    "buffers": PointerTo(BUFFER_DESCRIPTOR),
    "log": PointerTo(TRACE_LOG),
    "infinite_loop": PointerTo(I32),
}
"""The record fields that point to a shader's uniforms, images, buffers, trace log and infinite loop flag.

If the shader exhausts its loop budget, `infinite_loop` is set to the loop's 1-based index.
"""

VERTEX_JOB = RecordType(
    **RESOURCES,
    attributes=PointerTo(PointerTo(F32)),
    vertex_ids=PointerTo(INTS),
    output=PointerTo(F32),
    group_count=I32,
    last_vertex=I32,
    instance=U32,
)

GEOMETRY_JOB = RecordType(
    **RESOURCES,
    vertices=PointerTo(F32),
    indices=PointerTo(INTS),
    triangle_count=I32,
    output=PointerTo(F32),  # `max_vertices` vertices for each triangle
    strip_lengths=PointerTo(I32),  # for each output vertex, the length of its strip so far; 0 if it was not emitted
)

COMPUTE_JOB = RecordType(
    **RESOURCES,
    threads_per_row=U32,
    units_per_row=I32,
    row_count=I32,  # in one layer
    unit_count=I32,
    units_per_chunk=I32,
    state=PointerTo(F32),  # for each thread, the variables that a workgroup keeps across barriers
)

CONFLICT_SEARCH = RecordType(flags=PointerTo(U8), flags_per_thread=I64, thread_count=I32, is_found=I32)


def create_packet_struct(color_output_count: int, sample_count: int = 1) -> RecordType:
    """Creates the type of a fragment packet: one block's inputs to the fragment shader, and its outputs."""
    return RecordType(
        coverage=INTS,  # -1 or 0; a discard clears it
        barycentric1=FLOATS,  # the perspective-correct barycentric coordinates of vertices 1 and 2
        barycentric2=FLOATS,
        centroid1=FLOATS,  # the same at the centroid; set only if the shader reads them
        centroid2=FLOATS,
        sample_mask=INTS,  # a bit for each covered sample, set only if multisampled; SV_Coverage clears bits
        w=FLOATS,  # set only if `reads_depth_or_w`
        depth=FLOATS,  # likewise, or for a late depth write; SV_Depth overwrites it
        vertices=InlineArray(PointerTo(F32), 3),
        min_y=I32,  # of the tile row
        is_front=I32,
        primitive=U32,
        block_index=I32,  # within the tile row
        padding=InlineArray(U8, 24),  # to a cache line boundary
        colors=InlineArray(FLOATS, 4 * color_output_count),  # no offset that a shader uses depends on its length
        sample_depths=InlineArray(FLOATS, sample_count),
    )


PACKET = create_packet_struct(len(TARGETS))

TRIANGLE_SETUP = RecordType(
    **dict.fromkeys(("left", "right", "bottom", "top"), InlineArray(I32, LANES)),  # pixel bounds; empty if top < bottom
    **dict.fromkeys(("a0", "a1", "a2", "b0", "b1", "b2"), InlineArray(I32, LANES)),
    **dict.fromkeys(("c0", "c1", "c2"), InlineArray(F64, LANES)),
    **dict.fromkeys(
        ("fraction0", "fraction1", "fraction2", "q0", "q1", "q2", "z0", "z1", "z2"), InlineArray(F32, LANES)
    ),
    is_front=InlineArray(I32, LANES),
    needs_clipping=InlineArray(I32, LANES),
    barycentrics=InlineArray(F32, 2 * LANES),
)
"""The edge functions and interpolation coefficients of up to 16 triangles.

Pixel (x, y) is inside edge i, which is opposite vertex i, if the integer `a x + b y + c` is not negative. Adding
`fraction` yields the screen-space barycentric coordinate of vertex i, up to a factor that `q` (1/w), `z1` and `z2`
(depth minus `z0`) already include. For a clipped triangle's fan, `barycentrics` contains `barycentric1` and
`barycentric2` at each vertex of the polygon.
"""

PIPELINE = RecordType(
    set_up_triangles=CODE,
    clip_triangle=CODE,
    rasterize=CODE,  # accepts a DRAW, a tile row's index, a pointer to each of its planes, and the PASS
    merge_colors=CODE,  # accepts an array of shaded packets, its length, and the same planes and block count
    slot_count=I32,
    width=I32,  # of the viewport
    height=I32,
    sample_count=I32,
    reads_depth_or_w=I32,  # whether the fragment shader reads these fields of a packet
    guard_band=F32,  # in units of w
    depth_limit=F32,  # in units of w: 1, or more if depth clipping is disabled
    front_sign=F64,  # the sign of a front face's area
    culled_sign=F64,  # 0 if culling is off
    slope_offset=F32,
    constant_offset=F32,
    stencil_reference=U8,
    stencil_read_mask=U8,
    stencil_write_mask=U8,
)
"""The fixed-function routines and constants for one program, pipeline state, framebuffer layout and viewport size."""

DRAW = RecordType(
    **RESOURCES,
    state=PIPELINE,
    fragment_shader=CODE,  # accepts this record, an array of packets, its length, and a packet's size in bytes
    vertices=PointerTo(F32),
    indices=PointerTo(INTS),  # for each group of triangles, three vertex indices and the primitive ID
    group_count=I32,
    row_bounds=PointerTo(INTS),
)
"""A draw whose vertices are shaded.

`row_bounds` has pairs of vectors with bottom and top pixel rows: a pair for each group, with a lane for each triangle,
and then a pair for each 16 groups, with a lane for each group.
"""

PLANE = RecordType(
    clear_value=InlineArray(F32, 4),
    texels=PointerTo(U8),  # the address of the viewport's origin
    bytes_per_row=I64,
    bytes_per_sample=I64,
    width=I32,  # of the region that is stored
    height=I32,
)
"""The color, depth or stencil of an attachment, or the output image."""

PLANE_OPERATION = RecordType(
    routine=CODE,  # accepts a PLANE, the plane's scratch memory, the padded width and the tile row's index
    plane_index=I32,
    scratch_offset=I32,  # in bytes per pixel
)
"""A clear, load, resolve or store of one plane of a tile row."""

PASS_PROGRAM = RecordType(
    operations=PointerTo(PLANE_OPERATION), load_count=I32, operation_count=I32, bytes_per_pixel=I32
)
"""The operations of a render pass. The first `load_count` precede its draws, and the others follow them."""

PASS = RecordType(
    program=PointerTo(PASS_PROGRAM),
    draws=PointerTo(PointerTo(DRAW)),
    draw_count=I32,
    padded_width=I32,
    first_tile_row=I32,
    min_x=I32,  # the first and last column that are rasterized
    max_x=I32,
    scratch=PointerTo(U8),  # one tile row for each thread
    planes=InlineArray(PLANE, MAX_PLANES),
)
"""The draws and attachments of a render pass."""
