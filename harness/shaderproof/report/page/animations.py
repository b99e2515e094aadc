"""Groups the cases of a page into animations."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from shaderproof.runner.results import AnimationFrame


def link_animations(entries: list[dict[str, Any]]) -> list[list[tuple[str, float]]]:
    """Returns the case ids and times of each animation, and replaces the frame of each entry with its index.

    An animation has at least two frames with an image.
    """
    frames_by_key = defaultdict[str, list[tuple[float, dict[str, Any]]]](list)
    for entry in entries:
        frame: AnimationFrame | None = entry.pop("frame")
        if frame and entry["thumbnail"]:
            frames_by_key[frame.animation_key].append((frame.time, entry))
    animations = [sorted(frames, key=lambda frame: frame[0]) for frames in frames_by_key.values() if len(frames) > 1]
    for index, frames in enumerate(animations):
        for _, entry in frames:
            entry["animation"] = index
    return [[(entry["id"], time) for time, entry in frames] for frames in animations]
