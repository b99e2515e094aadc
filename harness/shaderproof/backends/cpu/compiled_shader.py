"""A shader's routine, in three tiers.

Most shaders draw a few small images, which is faster than running LLVM, so a shader is first interpreted, and compiled
without optimization once it is hot. A fragment shader is optimized once it has run long enough. Later runs load the
highest tier from the cache.
"""

from __future__ import annotations

from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from shaderproof import ir
from shaderproof.backends.cpu.records import COMPUTE_JOB, DRAW, GEOMETRY_JOB, PACKET, VERTEX_JOB
from shaderproof.jit import I32, PointerTo, Routine, Tier, Type

_PARAMETERS: dict[ir.ShaderStage, list[PointerTo | Type]] = {
    ir.ShaderStage.VERTEX: [PointerTo(VERTEX_JOB), I32, I32],
    ir.ShaderStage.GEOMETRY: [PointerTo(GEOMETRY_JOB), I32, I32],
    ir.ShaderStage.FRAGMENT: [PointerTo(DRAW), PointerTo(PACKET), I32, I32],
    ir.ShaderStage.COMPUTE: [PointerTo(COMPUTE_JOB), I32, I32],
}
_MAX_OPTIMIZED_STATEMENTS = 4000  # without loops; optimization time is superlinear, and each statement runs only once
_MIN_PIXEL_COUNTS = {Tier.INTERPRETED: 0, Tier.QUICK: 200_000, Tier.OPTIMIZED: 2_000_000}
_MIN_PIXEL_COUNTS_WITH_LOOPS = {Tier.INTERPRETED: 0, Tier.QUICK: 4096, Tier.OPTIMIZED: 500_000}
_MAX_DEFAULT_STACK_STATEMENTS = 10_000  # fits the 2 MB stack of a Windows thread
_STACK_BYTES_PER_STATEMENT = 512  # unoptimized code spills most vectors: about 50 bytes, or 180 for integer division

_compiled_shaders: WeakValueDictionary[str, CompiledShader] = WeakValueDictionary()


class CompiledShader:
    """The routine of one shader. It shades a chunk of invocations, or a queue of fragment packets."""

    def __init__(self, shader: ir.ShaderModule, consumer: ir.ShaderModule | None, key: str) -> None:
        self._shader, self._consumer, self._key = shader, consumer, key
        self._routine: Routine | None = None
        self._seconds_until_optimized = 3e-3 + 100e-6 * shader.statement_count  # the estimated time to optimize
        self._can_optimize = shader.has_loops or shader.statement_count <= _MAX_OPTIMIZED_STATEMENTS
        self.has_loops = shader.has_loops
        is_large = shader.statement_count > _MAX_DEFAULT_STACK_STATEMENTS
        self.stack_size = _STACK_BYTES_PER_STATEMENT * shader.statement_count if is_large else 0  # 0 is the default
        self.output_slot_count = len(ir.get_varyings(consumer)) if consumer else 0
        # An estimate of the operations per pixel, including the rasterizer's.
        self.cost = (80 + shader.statement_count + 200 * len(shader.texture_accesses)) * (20 if shader.has_loops else 1)

    def get_routine(self, pixel_count: int = 0) -> Routine:
        """Returns the shader's machine code routine, compiling the routine on first use.

        A large `pixel_count` selects a higher tier immediately.
        """
        if self._routine is None:
            minimums = _MIN_PIXEL_COUNTS_WITH_LOOPS if self.has_loops else _MIN_PIXEL_COUNTS
            first_tier = max(tier for tier, minimum in minimums.items() if pixel_count >= minimum)
            first_tier = first_tier if self._can_optimize else min(first_tier, Tier.QUICK)
            # The routine must not reference this object, which a cycle would keep alive.
            body = partial(_generate_body, self._shader, self._consumer)
            self._routine = Routine(_PARAMETERS[self._shader.stage], self._key, body, first_tier, Tier.QUICK)
        return self._routine

    def record_run_time(self, seconds: float) -> None:
        """Adds `seconds` to the run time of the unoptimized machine code, and optimizes it once it is hot."""
        if self._can_optimize and self._routine and self._routine.tier is Tier.QUICK:
            self._seconds_until_optimized -= seconds
            if self._seconds_until_optimized < 0:
                self._routine.raise_tier(Tier.OPTIMIZED)


def _generate_body(shader: ir.ShaderModule, consumer: ir.ShaderModule | None, *arguments: Any) -> None:
    from shaderproof.backends.cpu import stages  # not imported on a cache hit

    stages.ROUTINE_GENERATORS[shader.stage](shader, consumer, *arguments)


def get_compiled_shader(shader: ir.ShaderModule, consumer: ir.ShaderModule | None = None) -> CompiledShader:
    """Returns the compiled form of `shader`, shared by all programs whose `consumer` reads the same varyings."""
    key = f"{shader.digest} {consumer and list(ir.get_varyings(consumer))}"
    return _compiled_shaders.get(key) or _compiled_shaders.setdefault(key, CompiledShader(shader, consumer, key))
