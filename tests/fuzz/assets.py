"""Fuzzing support for assets: a valid seed file of each format, a mutator, and the code that loads a file."""

import re
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from asset_files import FBX, build_glb, build_gltf, encode_psd, serialize_texture, write_with_openimageio
from shaderproof.ir import TextureDimension
from shaderproof.unity.importers.material import read_material
from shaderproof.unity.importers.models.loader import load_model
from shaderproof.unity.importers.textures.loader import load_texture
from shaderproof.unity.scene import TextureReference
from unity_projects import HEADER, encode_image, format_builtin_reference, format_material, format_reference

_TEXELS = np.random.default_rng(0).integers(0, 256, (8, 16, 4), np.uint8)
_OBJ = "v 0 0 0\nv 1 0 0\nv 1 1 0 1 0 0\nv 0 1 0\nvt 0 1\nvn 0 0 1\nf 1 2 3\nusemtl a\nf 1/1/1 -2//1 4/1 2\n"
_TEXTURE_META = """TextureImporter:
  mipmaps: {enableMipMap: 1, sRGBTexture: 1}
  bumpmap: {convertToNormalMap: 1, heightScale: 0.25, flipGreenChannel: 0}
  textureSettings: {filterMode: 1, wrapU: 0, wrapV: 1, wrapW: 2}
  generateCubemap: 6
  nPOTScale: 1
  alphaUsage: 1
  alphaIsTransparency: 1
  textureType: 1
  textureShape: 4
  flipbookColumns: 2
  flipbookRows: 1
  swizzle: 50462976
  platformSettings:
  - {buildTarget: Standalone, maxTextureSize: 4, overridden: 1}
"""
_MODEL_META = "ModelImporter:\n  meshes: {globalScale: 2, useFileScale: 1}\n  tangentSpace: {normalImportMode: 1}\n"
_REPLACEMENT_TOKENS = [
    b"",
    b"0",
    b"1",
    b"-1",
    b"5",
    b"65536",
    b"2147483647",
    b"4294967295",
    b"9" * 30,
    b"1e29",
    b"1e999",
    b"nan",
]
_REPLACEMENT_TOKENS += [b"null", b"[]", b"{}", b'""', b"*a", b"\x01", "\N{WATER WAVE}".encode()]
_REPLACEMENT_BYTES = [
    b"\0",
    b"\x01",
    b"\x7f",
    b"\xff",
    b"\0" * 4,
    b"\xff" * 4,
    b"\xff\xff\xff\x7f",
    b"\x7f\xff\xff\xff",
]


def _encode_high_precision_image(suffix, type_):
    with tempfile.TemporaryDirectory() as directory:
        write_with_openimageio(path := Path(directory, f"a{suffix}"), np.float32(_TEXELS[..., :3] / 255), type_)
        return path.read_bytes()


@cache
def create_seed_files():
    """Return the contents of the seed files by name. A `.meta` file belongs to the seed with the same base name."""
    material = format_material(
        format_builtin_reference(46),
        textures={"_MainTex": format_reference("a", 7)},
        floats={"_Gain": 1},
        colors={"_Color": (1, 1, 1, 1)},
    )
    size = ("m_Width: 2", "m_Height: 1", "m_Depth: 2", "m_Format: 45", "m_ColorSpace: 0")
    texts = {"a.obj": _OBJ, "a.fbx": FBX, "a.gltf": build_gltf(), "a.mat": material}
    texts |= {"a.asset": HEADER + serialize_texture("Texture3D", "003c" * 4, *size)}
    texts |= {"a.png.meta": _TEXTURE_META, "a.fbx.meta": _MODEL_META}
    return {
        **{name: text.encode() for name, text in texts.items()},
        **{f"a.{name.lower()}": encode_image(_TEXELS, name) for name in ("PNG", "TGA", "BMP", "GIF", "DDS", "WEBP")},
        "a.jpg": encode_image(_TEXELS[..., :3], "JPEG"),
        "a.psd": encode_psd(_TEXELS),
        "deep.psd": encode_psd(_TEXELS.astype(np.uint16)),
        "a.exr": _encode_high_precision_image(".exr", "half"),
        "a.hdr": _encode_high_precision_image(".hdr", "float"),
        "a.tif": _encode_high_precision_image(".tif", "uint16"),
        "a.glb": build_glb(),
    }


def mutate_bytes(data, rng):
    """Truncate `data`, or replace a number, a token or a few bytes in it. Offsets are biased toward the header."""
    offset = int(len(data) * rng.random() ** 2)
    kind = rng.randrange(8)
    if kind == 0:
        return data[:offset]
    if kind < 5 and len(matches := list(re.finditer(rb"\b\d+\b" if kind < 4 else rb"\w{2,}", data))) > 3:
        start, end = rng.choice(matches).span()
        return data[:start] + rng.choice([*_REPLACEMENT_TOKENS, rng.choice(matches)[0]]) + data[end:]
    new = rng.choice([*_REPLACEMENT_BYTES, rng.randbytes(1), bytes([data[offset] ^ 1 << rng.randrange(8)])])
    return data[:offset] + new + data[offset + len(new) :]


def load_asset(directory, name, data):
    """Write `data` to `name`, with its asset if it is a `.meta` file, and load it as a case would."""
    path = directory / name.removesuffix(".meta")
    path.write_bytes(create_seed_files()[path.name])
    (directory / name).write_bytes(data)
    import_asset(path, has_cube_settings=name == "a.png.meta")


def import_asset(path, *, has_cube_settings=False):
    if path.suffix == ".mat":
        read_material(str(path), None)
    elif path.suffix in (".obj", ".fbx", ".gltf", ".glb"):
        load_model(str(path))
    else:
        for dimension in (
            (TextureDimension.VOLUME, TextureDimension.CUBE) if has_cube_settings else (TextureDimension.VOLUME,)
        ):
            load_texture(TextureReference((str(path),)), dimension, linear=True)
