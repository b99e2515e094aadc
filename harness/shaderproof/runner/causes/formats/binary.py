"""Compares two versions of a texture, a model or another file that has no readable text."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from shaderproof.runner.causes.results import BINARY_CONTENT, ValueChange
from shaderproof.unity.importers.textures.decoding import PILLOW_FORMATS
from shaderproof.util.git_contents import identify_contents

THUMBNAIL_SIZE = 96


class ImagePreview(NamedTuple):
    dimensions: str
    thumbnail: bytes  # a PNG file


def compare_binary_files(
    old: bytes, new: bytes, old_preview: ImagePreview | None, new_preview: ImagePreview | None
) -> Iterator[ValueChange]:
    yield ValueChange("", BINARY_CONTENT, _describe_content(old), _describe_content(new))
    if old_preview and new_preview and old_preview.dimensions != new_preview.dimensions:
        yield ValueChange("", "Dimensions", old_preview.dimensions, new_preview.dimensions)


def _describe_content(data: bytes) -> str:
    digest, size = identify_contents(data)
    return f"{size:,} bytes, SHA-256 {digest[:8]}"


def create_preview(data: bytes) -> ImagePreview | None:
    """Returns the preview of the image file `data`, or None if Pillow cannot decode it."""
    import PIL.Image

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            PIL.Image.open(io.BytesIO(data), formats=PILLOW_FORMATS) as image,
        ):
            dimensions, thumbnail, file = f"{image.width}x{image.height}", image.convert("RGBA"), io.BytesIO()
            thumbnail.thumbnail((THUMBNAIL_SIZE, THUMBNAIL_SIZE))
            thumbnail.save(file, "PNG", icc_profile=None)
    except Exception:  # Pillow's decoders raise many types for a corrupt file
        return None
    return ImagePreview(dimensions, file.getvalue())
