"""The digests of materials, prefabs and textures ignore reserialization, and detect every other change."""

import hashlib

import pytest

from shaderproof.runner.baseline.file_digests import compute_asset_digest
from unity_projects import HEADER, format_material, format_reference

SHADER, TEXTURE = format_reference("shader", 4800000), format_reference("texture", 2800000)
MATERIAL = format_material(
    SHADER, keys="m_ShaderKeywords: A B", textures={"_Map": TEXTURE}, floats={"_A": 0.2, "_B": 1}
)
TRANSFORM = "--- !u!4 &4\nTransform:\n  m_RootOrder: 1\n  m_LocalPosition: {x: 0.2, y: 0, z: 1}\n"
RENDERER = f"--- !u!23 &23\nMeshRenderer:\n  m_Enabled: 1\n  m_Materials:\n  - {SHADER}\n"
PREFAB = HEADER + TRANSFORM + RENDERER
VARIANT = MATERIAL.replace("m_Name: Test", f"m_Parent: {format_reference('parent', 2100000)}\n  m_Name: Test")
CLEARED_TEXTURE = VARIANT.replace(TEXTURE, "{fileID: 0}")
PROFILE = HEADER + "--- !u!114 &1\nMonoBehaviour:\n  contrast:\n    m_Value: 0\n  saturation:\n    m_Value: 20\n"


@pytest.fixture
def compute_digest(tmp_path):
    def write_and_compute(name, content, importer=""):
        (path := tmp_path / name).write_bytes(content.encode())
        (tmp_path / f"{name}.meta").write_text(f"TextureImporter:\n{importer}")
        return compute_asset_digest(path)

    return write_and_compute


@pytest.mark.parametrize(
    ("name", "original", "old", "new", "is_equal"),
    [
        ("a.mat", MATERIAL, "\n", "\r\n", True),
        ("a.mat", MATERIAL, "%YAML", "\ufeff%YAML", True),
        ("a.mat", MATERIAL, "0.2", ".200000003", True),
        ("a.mat", MATERIAL, "m_Name: Test", "m_Name: Renamed\n  m_LockedProperties: ", True),
        ("a.mat", MATERIAL, "m_ShaderKeywords: A B", "m_ValidKeywords:\n  - B\n  m_InvalidKeywords:\n  - A", True),
        ("a.mat", MATERIAL, "- _A: 0.2\n    - _B: 1", "- _B: 1\n    - _A: 0.2", True),
        ("a.mat", MATERIAL, "0.2", "0.2001", False),
        ("a.mat", MATERIAL, "A B", "A", False),
        ("a.mat", MATERIAL, TEXTURE, "{fileID: 0}", False),
        ("a.mat", MATERIAL, "m_Name: Test", "m_CustomRenderQueue: 3000", False),
        ("a.mat", MATERIAL, "m_Name: Test", "m_LockedProperties: _A", False),
        ("a.mat", VARIANT, "m_Name: Test", "m_ModifiedSerializedProperties: 16", False),
        ("a.mat", CLEARED_TEXTURE, "_Map", "_Other", False),
        ("a.asset", PROFILE, "0\n  saturation:\n    m_Value: 20", "20\n  saturation:\n    m_Value: 0", False),
        ("a.asset", PROFILE, "  contrast:", "  m_Name: \n  m_New:\n    inner:\n      x: 0\n  contrast:", True),
        ("a.obj", "v 0 0 1\n", "\n", "\r\n", True),
        ("a.obj", "v 0 0 1\n", "1", "2", False),
        ("a.prefab", PREFAB, "\n", "\r\n", True),
        ("a.prefab", PREFAB, TRANSFORM + RENDERER, RENDERER + TRANSFORM, True),
        ("a.prefab", PREFAB, ", type: 3", ",\n      type: 3", True),
        ("a.prefab", PREFAB, "0.2", "0.200000003", True),
        ("a.prefab", PREFAB, "m_RootOrder: 1", "serializedVersion: 2\n  m_ConstrainProportionsScale: 0", True),
        ("a.prefab", PREFAB, "m_Enabled: 1", "m_Enabled: 0", False),
        ("a.prefab", PREFAB, "0.2", "0.3", False),
        ("a.prefab", PREFAB, SHADER, TEXTURE, False),
    ],
    ids=lambda value: str(value)[:24],
)
def test_digest_depends_only_on_serialized_values(compute_digest, name, original, old, new, is_equal):
    assert old in original
    assert (compute_digest(name, original) == compute_digest(name, original.replace(old, new))) == is_equal


def test_texture_digest_depends_on_contents_and_nondefault_import_settings(compute_digest):
    digest = compute_digest("a.png", "texels", "    wrapU: -1\n")
    object_id = hashlib.sha256(b"texels").hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{object_id}\nsize 6\n"
    assert compute_digest("a.png", "texels", "  serializedVersion: 13\n    wrapU: 0\n    sRGBTexture: 1\n") == digest
    assert compute_digest("a.png", pointer) == digest
    assert compute_digest("a.png", "texels", "    sRGBTexture: 0\n") != digest
    assert compute_digest("a.png", "others") != digest


def test_binary_asset_digest_depends_on_bytes_that_are_not_text(tmp_path):
    (first := tmp_path / "a.asset").write_bytes(b"\0\0\0\1\x80")
    (second := tmp_path / "b.asset").write_bytes(b"\0\0\0\1\xbf")
    assert compute_asset_digest(first) != compute_asset_digest(second)
