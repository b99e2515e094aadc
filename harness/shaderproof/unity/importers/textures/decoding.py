"""Decodes image files to RGBA arrays.

Pillow decodes the common 8-bit formats. OpenImageIO decodes those with more than 8 bits per channel, and TIFF, whose
unnamed fourth channel Pillow drops and Unity treats as alpha.
"""

from __future__ import annotations

import warnings
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from shaderproof.diagnostics import ShaderproofError, UnsupportedError, format_suggestion
from shaderproof.frame import Image, get_white_level
from shaderproof.overlay import redirect_path
from shaderproof.unity.importers.chunks import compute_rows, map_rows
from shaderproof.unity.importers.files import ToleratedPointerError, check_asset
from shaderproof.unity.importers.textures.builtin_textures import BUILTIN_TEXTURES
from shaderproof.unity.importers.textures.patterns import PATTERNS, generate_pattern
from shaderproof.unity.importers.textures.patterns import SIZE as PATTERN_SIZE
from shaderproof.unity.importers.textures.psd import PSD_SIGNATURE, read_psd_document, read_psd_pixels
from shaderproof.unity.scene import BUILTIN, MAX_SIZE
from shaderproof.unity.serialization.unity_yaml import read_meta

if TYPE_CHECKING:
    import PIL.Image

PILLOW_FORMATS = ("PNG", "JPEG", "TGA", "BMP", "GIF", "WEBP", "TIFF")
_HDR_SUFFIXES = (".exr", ".hdr")
_OPENIMAGEIO_SUFFIXES = (*_HDR_SUFFIXES, ".tif", ".tiff")
IMAGE_SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".tga",
    ".bmp",
    ".gif",
    ".webp",
    ".psd",
    ".psb",
    ".dds",
    *_OPENIMAGEIO_SUFFIXES,
)
MAX_LAYERS = 2048  # as in Unity
MAX_SOURCE_SIZE = 16384  # of the longer side of an image that its import settings reduce
MAX_TEXELS = 1 << 26
MAX_HALF_FLOAT = 65504  # Unity stores HDR images as half floats
MAX_BYTES = 1 << 30  # per image or tile, counting every channel in the file
_GRAYSCALE_WHITE_LEVELS = {"I;16": 65535, "I;16B": 65535, "I;16L": 65535, "I": 65535, "F": 1}
_PNG_SIGNATURE = b"\x89PNG"
_PNG_DEPTH_OFFSET = 24
_TGA_DEPTH_OFFSET = 16
_TGA_TRUE_COLOR_TYPES = (b"\x02", b"\x0a")  # uncompressed and run-length encoded
_DISPLAY_GAMMA = 2.2
_GAMMA_TOLERANCE = 0.05  # as in libpng


class DecodeOptions(NamedTuple):
    """The import settings that affect how a file is decoded."""

    applies_png_gamma: bool = False
    removes_psd_matte: bool = False
    requires_high_precision: bool = True  # if False, a 16-bit color PNG file is decoded to 8 bits


def load_image(name: str, options: DecodeOptions | None = None) -> Image:
    """Returns the image file or built-in image `name` as RGBA. `name` must not be a DDS file.

    The type is uint8, or float32 if the file has more than 8 bits per channel.
    """
    if not name.startswith(BUILTIN):
        return _read_image(Path(name), options or DecodeOptions())
    if texture := BUILTIN_TEXTURES.get(name.removeprefix(BUILTIN)):
        return texture.generate_image()
    if name.removeprefix(BUILTIN) not in PATTERNS:
        known_names = [BUILTIN + known_name for known_name in (*PATTERNS, *BUILTIN_TEXTURES)]
        raise ShaderproofError(f"unknown texture '{name}'{format_suggestion(name, known_names)}")
    return generate_pattern(name.removeprefix(BUILTIN))


def is_hdr_file(name: str) -> bool:
    return name.lower().endswith(_HDR_SUFFIXES)


def can_substitute_pointer(name: str) -> bool:
    """Returns whether `tolerate_lfs_pointers` replaces the Git LFS pointer `name` with a test pattern."""
    return name.lower().endswith(IMAGE_SUFFIXES) and not name.lower().endswith(".dds")


def _generate_substitute(pointer: Path) -> Image:
    """Returns noise that is shifted by a checksum of `pointer`, so that two textures have different patterns."""
    checksum = zlib.crc32(redirect_path(pointer).read_bytes())
    image = np.roll(generate_pattern("noise"), divmod(checksum, PATTERN_SIZE), axis=(0, 1))
    return image.astype(np.float32) / np.float32(255) if is_hdr_file(pointer.name) else image


def _read_image(path: Path, options: DecodeOptions) -> Image:
    try:
        check_asset(path)
    except ToleratedPointerError:
        return _generate_substitute(path)
    with redirect_path(path).open("rb") as file:
        header = file.read(_PNG_DEPTH_OFFSET + 1)
    try:
        if header.startswith(PSD_SIGNATURE):
            return _decode_psd(path, options)
        if header.startswith(_PNG_SIGNATURE):
            is_high_precision = options.requires_high_precision and header[_PNG_DEPTH_OFFSET:] == bytes([16])
            image = _decode_with_openimageio(path) if is_high_precision else _decode_with_pillow(path)
            return _apply_png_gamma(image, path) if options.applies_png_gamma else image
        if path.suffix.lower() in _OPENIMAGEIO_SUFFIXES:
            return _decode_with_openimageio(path)
        image = _decode_with_pillow(path)
        if path.suffix.lower() == ".tga":
            _correct_16_bit_tga_alpha(image, header)
        return image
    except (UnicodeDecodeError, MemoryError, OverflowError):  # a message quotes invalid bytes, or a length is huge
        raise ShaderproofError(f"cannot read the image {path}: it is corrupt") from None
    except (OSError, ValueError, SyntaxError, EOFError, zlib.error) as error:
        raise ShaderproofError(f"cannot read the image {path}: {error}") from None


def _correct_16_bit_tga_alpha(image: Image, header: bytes) -> None:
    """Corrects the alpha of `image` if the TGA `header` has 16-bit colors, whose top bit Pillow treats as transparency.

    That bit is opacity if the header declares one alpha bit, and is otherwise unused.
    """
    if header[2:3] in _TGA_TRUE_COLOR_TYPES and header[_TGA_DEPTH_OFFSET] == 16:
        alpha_bit_count = header[_TGA_DEPTH_OFFSET + 1] & 0xF
        image[..., 3] = 255 - image[..., 3] if alpha_bit_count == 1 else 255


def _decode_psd(path: Path, options: DecodeOptions) -> Image:
    with redirect_path(path).open("rb") as file:
        document = read_psd_document(file)
        check_image_size(path, document.width, document.height)
        image = map_rows(_expand_channels, read_psd_pixels(file, document))
    return map_rows(_remove_white_matte, image) if options.removes_psd_matte and document.has_transparency else image


def _remove_white_matte(image: Image) -> Image:
    """Returns the colors that produce those of `image` when they are blended over white with its alpha."""
    white_level = get_white_level(image)
    alpha = image[..., 3:] / np.float32(white_level)
    colors = image[..., :3].astype(np.float32)
    np.divide(colors - (1 - alpha) * white_level, alpha, out=colors, where=alpha > 0)
    colors = np.rint(colors.clip(0, 255)) if image.dtype == np.uint8 else np.maximum(colors, 0)
    return np.dstack([colors.astype(image.dtype), image[..., 3]])


def _apply_png_gamma(image: Image, path: Path) -> Image:
    """Converts `image` from the gamma that the PNG file at `path` declares to that of a standard display."""
    import PIL.PngImagePlugin

    with PIL.PngImagePlugin.PngImageFile(redirect_path(path)) as file:
        gamma = 0 if "srgb" in file.info else file.info.get("gamma", 0)
    if not gamma or abs(gamma * _DISPLAY_GAMMA - 1) <= _GAMMA_TOLERANCE:
        return image
    white_level = get_white_level(image)

    def convert_rows(rows: Image) -> Image:
        colors = (rows[..., :3].astype(np.float64) / white_level) ** (1 / (gamma * _DISPLAY_GAMMA))
        colors = np.rint(colors * 255) if rows.dtype == np.uint8 else colors
        return np.dstack([colors.astype(rows.dtype), rows[..., 3]])

    return map_rows(convert_rows, image)


def check_texture_size(name: str, width: int, height: int, layer_count: int) -> None:
    """Raises an error if `layer_count` layers of `width` by `height` exceed `MAX_LAYERS` or `MAX_TEXELS`.

    `name` identifies the texture in the message. Call this function before allocating the layers.
    """
    if layer_count > MAX_LAYERS or width * height * layer_count > MAX_TEXELS:
        limit = f"a texture may have at most {MAX_LAYERS:,} layers and {MAX_TEXELS:,} texels"
        raise ShaderproofError(f"{name} has {layer_count:,} layers of {width}x{height}, but {limit}")


def check_image_size(path: Path, width: int, height: int) -> None:
    """Raises an error unless `width` and `height`, of the image at `path`, are from 1 to `MAX_SIZE`.

    One side can reach `MAX_SOURCE_SIZE` if import settings reduce it, as for a cube map's strip or a panorama.
    """
    if min(width, height) < 1:
        raise ShaderproofError(f"cannot read the image {path}: it is {width}x{height}")
    if max(width, height) > MAX_SIZE:
        is_within_limits = max(width, height) <= MAX_SOURCE_SIZE and width * height <= MAX_SIZE**2
        if is_within_limits and path.suffix.lower() != ".dds" and read_meta(path) is not None:
            return
        problem = f"it is {width}x{height}, and the limit is {MAX_SIZE} per side"
        raise ShaderproofError(f"cannot read the image {path}: {problem}")


def _decode_with_openimageio(path: Path) -> Image:
    import OpenImageIO

    options = OpenImageIO.ImageSpec()
    options.attribute("oiio:UnassociatedAlpha", 1)
    OpenImageIO.attribute("try_all_readers", 0)
    if not (file := OpenImageIO.ImageInput.open(str(redirect_path(path)), options)):
        raise ShaderproofError(f"cannot read the image {path}: {OpenImageIO.geterror() or 'it is corrupt'}")
    try:
        spec = file.spec()
        type_ = "uint8" if spec.format == "uint8" and not is_hdr_file(path.name) else "float"
        check_image_size(path, spec.width, spec.height)
        color_space = spec.get_string_attribute("tiff:ColorSpace")
        if color_space == "palette":  # OpenImageIO misreads one with an alpha channel
            return _decode_with_pillow(path)
        if color_space.endswith("LAB"):
            raise UnsupportedError(f"{path} has the Lab color mode, which is not supported; use RGB")
        problem = "it is a volume" if spec.depth > 1 else ""
        if not problem and max(spec.image_bytes(), spec.tile_bytes()) > MAX_BYTES:
            problem = f"its pixel data exceeds {MAX_BYTES >> 30} GiB"
        if problem or (pixels := file.read_image(0, 0, 0, min(spec.nchannels, 4), type_)) is None:
            raise ShaderproofError(f"cannot read the image {path}: {problem or file.geterror() or 'it is corrupt'}")
    finally:
        file.close()
    if path.suffix.lower() == ".exr":
        pixels = _select_color_channels(pixels, spec.channelnames[:4])
    return map_rows(_expand_channels, pixels)


def _select_color_channels(pixels: Image, names: Sequence[str]) -> Image:
    """Returns the gray or RGB channels of the first layer in the EXR image `pixels`, followed by its alpha if any.

    `names` are the channel names. Other channels, such as depth or a second view, are dropped.
    """
    if "".join(names) in ("RGB", "RGBA"):
        return pixels
    layer = names[0].rpartition(".")[0]
    indices = {
        name.rpartition(".")[2].upper(): index for index, name in enumerate(names) if name.rpartition(".")[0] == layer
    }
    if len(indices.keys() & set("RGB")) > 1:
        zeros = np.zeros_like(pixels[..., 0])
        planes = [pixels[..., indices[letter]] if letter in indices else zeros for letter in "RGB"]
    elif len(indices.keys() & set("XYZ")) == 3:  # vectors
        planes = [pixels[..., indices[letter]] for letter in "XYZ"]
    else:
        planes = [pixels[..., 0]]
    if "A" in indices:
        planes.append(pixels[..., indices["A"]])
    return np.dstack(planes)


def _expand_channels(pixels: Image) -> Image:
    """Converts the 1 to 4 channels of `pixels` to RGBA, and replaces NaN and infinity."""
    channel_count, is_8_bit = pixels.shape[-1], pixels.dtype == np.uint8
    image = np.full((*pixels.shape[:2], 4), 255 if is_8_bit else 1, pixels.dtype)
    image[..., :3] = pixels[..., : 3 if channel_count > 2 else 1]
    if channel_count % 2 == 0:
        image[..., 3] = pixels[..., -1]
    return image if is_8_bit else np.nan_to_num(image).clip(-MAX_HALF_FLOAT, MAX_HALF_FLOAT)


def _decode_with_pillow(path: Path) -> Image:
    import PIL.Image

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            PIL.Image.open(redirect_path(path), formats=PILLOW_FORMATS) as image,
        ):
            check_image_size(path, *image.size)
            width, height = image.size
            return compute_rows(
                lambda rows: _convert_to_rgba(image.crop((0, rows.start, width, rows.stop))), height, width
            )
    except PIL.UnidentifiedImageError:
        raise ShaderproofError(f"{path} is not an image in a known format ({' '.join(IMAGE_SUFFIXES)})") from None
    except PIL.Image.DecompressionBombError as error:
        raise ShaderproofError(f"cannot read the image {path}: {error}") from None


def _convert_to_rgba(image: PIL.Image.Image) -> Image:
    if white := _GRAYSCALE_WHITE_LEVELS.get(image.mode):
        gray = np.asarray(image).astype(np.float32) / np.float32(white)
        return np.stack([gray, gray, gray, np.ones_like(gray)], axis=-1)
    return np.asarray(image.convert("RGBA"))
