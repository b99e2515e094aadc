"""Embeds the images of cases in the page, reusing the run's PNG bytes where possible.

The page has a byte budget, so that its size is bounded for any number of cases. Once the budget is exhausted, images
are downscaled. Failures are embedded first and have the larger budget.
"""

from __future__ import annotations

import hashlib
import io
import re
import zlib
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from shaderproof.diagnostics import ShaderproofError
from shaderproof.frame import Image
from shaderproof.report.page.attachments import Attachments
from shaderproof.runner import golden_format
from shaderproof.runner.results import CaseResult, Verdict

FAILURE_BUDGET = 64 << 20
GALLERY_BUDGET = 32 << 20  # failures count against it too
MAX_GALLERY_CASE_BYTES = 1 << 20
DOWNSCALED_SIZE = 128
MIN_BYTES_TO_DOWNSCALE = 4 << 10

# PNG chunks that add alpha or float values, or that make a browser convert colors, rotate or animate the image.
_DISPLAY_CHUNKS = re.compile(rb"tRNS|spFl|gAMA|cHRM|iCCP|cICP|eXIf|acTL")


class ExactValues(Struct):
    """The deflated RGBA values of an image with alpha or float channels, which a canvas would round."""

    attachment: str
    channels: int
    float: bool


class EmbeddedImage(Struct, omit_defaults=True):
    attachment: str
    exact: ExactValues | None = None
    downscaled: bool = False


class _File(NamedTuple):
    data: bytes
    digest: bytes


class ImageEmbedder:
    def __init__(self, attachments: Attachments, *, downscale_failures: bool) -> None:
        self._attachments = attachments
        self._failure_budget = FAILURE_BUDGET if downscale_failures else float("inf")
        self._used_bytes = 0
        self._full_size_images: dict[bytes, EmbeddedImage | None] = {}
        self._downscaled_images: dict[bytes, EmbeddedImage | None] = {}

    def embed_case_images(self, case: CaseResult) -> dict[str, EmbeddedImage]:
        """Embeds the images of `case`, and returns them by name: "golden", "cpu", "gpu", and maps such as "cpu_ssim".

        A corrupt golden is omitted.
        """
        files = _hash_files({"golden": case.golden} | {name: outcome.image for name, outcome in case.backends.items()})
        byte_count = sum(len(file.data) for file in files.values() if file.digest not in self._full_size_images)
        if case.verdict is Verdict.PASSED:
            is_within_budget = byte_count <= min(GALLERY_BUDGET - self._used_bytes, MAX_GALLERY_CASE_BYTES)
        else:
            is_within_budget = self._used_bytes < self._failure_budget
        if not is_within_budget and byte_count > MIN_BYTES_TO_DOWNSCALE:
            return {name: image for name, file in files.items() if (image := self._embed_downscaled_image(file))}

        images = {name: image for name, file in files.items() if (image := self._embed_full_size_image(file))}
        for backend, outcome in case.backends.items():
            for name, data in {"ssim": outcome.ssim_map, "marks": outcome.marks}.items():
                if data:
                    images[f"{backend}_{name}"] = EmbeddedImage(self._attach_file(data, "image/png"))
        return images

    def embed_heat_maps(self, case: CaseResult, images: dict[str, EmbeddedImage]) -> list[dict[str, object]]:
        """Embeds the heat maps of each side of `case`, unless its embedded `images` are downscaled."""
        if any(image.downscaled for image in images.values()):
            return []
        sides = {"Base": case.base_heat_maps, "Work tree": case.heat_maps}
        is_labeled = bool(case.base_heat_maps)
        return [
            {
                "label": label if is_labeled else None,
                "maps": {name: EmbeddedImage(self._attach_file(data, "image/png")) for name, data in maps.items()},
            }
            for label, maps in sides.items()
            if maps
        ]

    def _attach_file(self, data: bytes, media_type: str) -> str:
        self._used_bytes += len(data)
        return self._attachments.add_file(data, media_type)

    def _embed_full_size_image(self, file: _File) -> EmbeddedImage | None:
        if file.digest not in self._full_size_images:
            self._full_size_images[file.digest] = self._attach_png(file.data)
        return self._full_size_images[file.digest]

    def _attach_png(self, data: bytes) -> EmbeddedImage | None:
        is_eight_bit_rgb = data[12:16] == b"IHDR" and data[24:26] == b"\x08\x02"
        if is_eight_bit_rgb and not _DISPLAY_CHUNKS.search(data, 0, data.find(b"IDAT")):
            return EmbeddedImage(self._attach_file(data, "image/png"))
        if (image := _decode_image(data)) is None:
            return None
        attachment = self._attach_file(golden_format.encode_png(image), "image/png")
        if golden_format.get_pixel_format(image) == "rgb":
            return EmbeddedImage(attachment)
        channels, is_float = image.shape[2], image.dtype != np.uint8
        values = np.full((*image.shape[:2], 4), 1 if is_float else 255, "<f4" if is_float else np.uint8)
        values[..., :channels] = image
        packed = self._attach_file(zlib.compress(values.tobytes(), 1), "application/zlib")
        return EmbeddedImage(attachment, ExactValues(packed, channels, is_float))

    def _embed_downscaled_image(self, file: _File) -> EmbeddedImage | None:
        from PIL import Image as Pillow

        if file.digest not in self._downscaled_images:
            self._downscaled_images[file.digest] = None
            if (image := _decode_image(file.data)) is not None:
                pillow_image, jpeg = Pillow.fromarray(golden_format.convert_to_uint8(image)[..., :3]), io.BytesIO()
                pillow_image.reduce(-(-max(pillow_image.size) // DOWNSCALED_SIZE)).save(jpeg, "JPEG", quality=80)
                attachment = self._attachments.add_file(jpeg.getvalue(), "image/jpeg")
                self._downscaled_images[file.digest] = EmbeddedImage(attachment, downscaled=True)
        return self._downscaled_images[file.digest]


def _hash_files(data_by_name: dict[str, bytes | None]) -> dict[str, _File]:
    return {name: _File(data, hashlib.sha256(data).digest()) for name, data in data_by_name.items() if data}


def _decode_image(data: bytes) -> Image | None:
    """Returns the image decoded from `data`, or None for a corrupt file, which the case's diagnostics report."""
    try:
        return golden_format.decode_golden(data, "").image
    except ShaderproofError:
        return None
