"""The time uniforms, which can be replaced in a planned frame."""

from __future__ import annotations

import math
from functools import lru_cache

from msgspec.structs import replace

from shaderproof.frame import Draw, Frame, RenderPass
from shaderproof.unity.geometry import round_to_float32
from shaderproof.unity.pipelines.shader_inputs import ShaderInputs

_DELTA_TIME = 1 / 60


class _TimeVector(tuple[float, ...]):
    """The engine's value of a time uniform, as opposed to a value that a material or a case sets."""

    __slots__ = ()


@lru_cache(64)
def create_time_inputs(time: float) -> ShaderInputs:
    """Returns the time uniforms of every pipeline, such as `_Time` and `_SinTime`, at `time` seconds."""
    phases = (time / 8, time / 4, time / 2, time)
    sines, cosines = round_to_float32([[*map(math.sin, phases)], [*map(math.cos, phases)]]).tolist()
    uniforms = {
        "_Time": _TimeVector((time / 20, time, time * 2, time * 3)),
        "_SinTime": _TimeVector(sines),
        "_CosTime": _TimeVector(cosines),
        "unity_DeltaTime": (_DELTA_TIME, 1 / _DELTA_TIME) * 2,
    }
    return ShaderInputs(uniforms)


def create_universal_time_uniforms(time: float) -> dict[str, tuple[float, ...]]:
    """Returns the time uniforms that only URP sets, at `time` seconds."""
    uniforms = create_time_inputs(time).uniforms
    parameters = _TimeVector((time, uniforms["_SinTime"][3], uniforms["_CosTime"][3], 0.0))
    return {"_TimeParameters": parameters, "_LastTimeParameters": parameters}


def depends_on_time(frame: Frame) -> bool:
    """Returns whether `frame` may differ at another time."""
    values = (value for draw in frame.draws for value in draw.uniforms.values())
    return not can_replace_time(frame) or _TimeVector in map(type, values)


def can_replace_time(frame: Frame) -> bool:
    """Returns whether only the uniforms of the draws of `frame` depend on time. A tessellated draw has buffers."""
    return not frame.dispatches and not any(draw.buffers for draw in frame.draws)


def replace_time(frame: Frame, time: float) -> Frame:
    """Returns the frame that the scene of `frame` has at `time` seconds. `can_replace_time(frame)` must be true."""
    values = {**create_time_inputs(time).uniforms, **create_universal_time_uniforms(time)}

    def update_draw(draw: Draw, _render_pass: RenderPass) -> Draw:
        updates = {name: value for name, value in values.items() if type(draw.uniforms.get(name)) is _TimeVector}
        return replace(draw, uniforms={**draw.uniforms, **updates}) if updates else draw

    return frame.map_draws(update_draw)
