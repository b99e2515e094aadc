"""Lists the objects and materials under the pixels that fail a comparison."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from shaderproof.comparison import Comparison
from shaderproof.comparison.results import PixelStatus
from shaderproof.config.case import Case
from shaderproof.config.overrides import find_defining_layer
from shaderproof.runner.results import ChangedMaterial, ChangedObject
from shaderproof.unity import Plan
from shaderproof.unity.scene import BUILTIN, Location, MaterialDescription
from shaderproof.util.paths import format_path
from shaderproof.util.validation import format_key_path

if TYPE_CHECKING:
    from shaderproof.analysis.object_visibility import Visibility

BUFFERS_SHADER = f"{BUILTIN}shaderproof/Buffers"

_BACKGROUND_NAME = "(background)"


def has_several_objects(case: Case) -> bool:
    config = case.config
    has_prefab = any(item.prefab for item in (config, *config.objects))
    return bool(config.scene) or has_prefab or len(config.objects) + config.is_drawable > 1


def find_changed_objects(
    case: Case, plan: Plan, comparison: Comparison, root: Path
) -> tuple[list[ChangedObject], list[ChangedMaterial]]:
    """Returns the objects and the materials of `plan` under the changed pixels of `comparison`, most pixels first.

    The changed pixels are those that failed, or the tolerated ones if only a metric of the whole image failed.
    """
    from shaderproof.analysis.object_visibility import compute_visibility

    if (statuses := comparison.pixel_statuses) is None:
        return [], []
    status = PixelStatus.FAILED if (statuses == PixelStatus.FAILED).any() else PixelStatus.TOLERATED
    has_tiles = any(effect.shader == BUFFERS_SHADER and not effect.output for effect in case.config.effects)
    is_changed = (_merge_tiles(statuses == status) if has_tiles else statuses == status).ravel()
    visibility = compute_visibility(plan)
    locations = [surface.location for surface in visibility.surfaces]
    names = [_format_material_name(material, root) if material else None for _, material in visibility.surfaces]

    material_names: dict[Location | None, list[str]] = {}
    for (location, name), _, _ in _count_pixels(visibility, list(zip(locations, names, strict=True)), is_changed):
        material_names.setdefault(location, []).extend([name] if name else [])
    objects = [
        ChangedObject(*_describe_object(case, location, root), changed, visible, tuple(material_names[location]))
        for location, changed, visible in _count_pixels(visibility, locations, is_changed)
    ]
    counts = _count_pixels(visibility, names, is_changed)
    return objects, [ChangedMaterial(name, changed, visible) for name, changed, visible in counts if name]


def merge_changed_items[T: (ChangedObject, ChangedMaterial)](old_items: Sequence[T], new_items: Sequence[T]) -> list[T]:
    """Returns the objects or materials under the changed pixels of either of two images, most pixels first.

    An item in both images has its larger count. The background has its smaller one, because the pixels that an object
    vacates or covers are a change of that object.
    """
    old_by_name, merged = {item.name: item for item in reversed(old_items)}, list[T]()
    for item in new_items:
        old = old_by_name.pop(item.name, None)
        if old:
            select = min if item.name == _BACKGROUND_NAME else max
            counted = select(item, old, key=lambda version: version.pixels)
            merged.append(replace(item, pixels=counted.pixels, visible_pixels=counted.visible_pixels))
        elif item.name != _BACKGROUND_NAME:
            merged.append(item)
    merged += (item for item in old_by_name.values() if item.name != _BACKGROUND_NAME)
    return sorted(merged, key=lambda item: (-item.pixels, item.visible_pixels))


def _merge_tiles(is_changed: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Returns the changed pixels of the view, for `is_changed` of the four half-size tiles of `BUFFERS_SHADER`."""
    height, width = is_changed.shape
    rows, columns = np.nonzero(is_changed)
    blocks = np.zeros(((height + 1) // 2, (width + 1) // 2), np.bool_)
    blocks[(2 * rows + 1) % height // 2, 2 * columns % width // 2] = True  # the shader counts rows from the bottom
    return blocks.repeat(2, axis=0).repeat(2, axis=1)[:height, :width]


def _count_pixels[T: Hashable](
    visibility: Visibility, groups: Sequence[T], is_changed: NDArray[np.bool_]
) -> Iterator[tuple[T, int, int]]:
    """Yields each group that has changed pixels, with its numbers of changed and of visible pixels, largest first.

    `groups` has the group of each surface. Among equal counts, the group with fewer unchanged pixels is first.
    """
    indices = {group: index for index, group in enumerate(dict.fromkeys(groups))}
    group_indices = np.array([indices[group] for group in groups])[visibility.surface_indices]
    pairs = np.sort(group_indices * is_changed.size + visibility.pixel_indices)
    owners, pixels = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], is_changed.size)
    visible = np.bincount(owners, minlength=len(indices))
    changed = np.bincount(owners[is_changed[pixels]], minlength=len(indices))
    distinct_groups = list(indices)
    for index in np.lexsort((visible, -changed))[: np.count_nonzero(changed)]:
        yield distinct_groups[index], int(changed[index]), int(visible[index])


def _format_material_name(material: MaterialDescription, root: Path) -> str:
    source = material.asset or material.shader
    assert source
    return source.name if source.name.startswith(BUILTIN) else format_path(source.name, root)


def _describe_object(case: Case, location: Location | None, root: Path) -> tuple[str, str | None, int | None]:
    """Returns the name, the file and the line of the object at `location`."""
    if location is None:
        return _BACKGROUND_NAME, None, None
    name, span, key = location.name or format_key_path(location.key), location.span, location.key
    if not span and not name:
        name, key = "(top-level object)", ("material" if case.config.material else "shader",)
    span = span or (find_defining_layer(case.layers, key).locate_key(key) if key else None)
    return (name, format_path(span.source.name, root), span.line) if span else (name, None, None)
