"""An overlay presents other contents at the paths of the work tree, to every reader."""

import os

import numpy as np
import pytest

from asset_files import build_glb, encode_psd
from fuzz.assets import create_seed_files, import_asset
from shaderproof import overlay as overlays
from shaderproof.diagnostics import ShaderproofError, Source
from shaderproof.overlay import Overlay, activate_overlay
from shaderproof.sandbox import Sandbox, activate_sandbox, has_file, resolve_roots
from unity_projects import UnityProjectBuilder, format_reference


@pytest.fixture
def root(tmp_path):
    (tmp_path / "root").mkdir()
    return (tmp_path / "root").resolve()


@pytest.fixture
def overlay(tmp_path):
    return Overlay(tmp_path / "overlay")


def test_listing_has_restored_directories_and_lacks_hidden_files(root, overlay):
    for name in ("added", "same", "modified"):
        (root / name).write_text("new")
    overlay.hide_file(root / "added")
    overlay.add_file(root / "modified", b"old")
    overlay.add_file(root / "deleted/deep/file", b"restored")
    with activate_overlay(overlay):
        listing = {os.path.relpath(path, root): sorted(names) for path, _, names in overlays.walk_directory(root)}
        assert listing == {".": ["modified", "same"], "deleted": [], f"deleted{os.sep}deep": ["file"]}
        texts = [Source.read_file(root / name).text for name in ("same", "modified", "deleted/../deleted/deep/file")]
        assert texts == ["new", "old", "restored"]
        assert not has_file(root / "added")
    assert has_file(root / "added")
    assert not (root / "deleted").exists()


def test_links_of_the_overlay_are_followed_and_confined_to_the_sandbox(tmp_path, root, overlay):
    (tmp_path / "secret").write_text("secret")
    (root / "target").write_text("target")
    for name, target in {"inside": "target", "outside": "../secret", "parent": "..", "loop": "loop"}.items():
        overlay.add_link(root / name, target)
    with activate_overlay(overlay), activate_sandbox(Sandbox(resolve_roots([root]))):
        assert Source.read_file(root / "inside").text == "target"
        for name in ("outside", "parent/secret", "loop"):
            with pytest.raises(ShaderproofError, match="outside the repository"):
                Source.read_file(root / name)


def test_project_that_exists_only_in_the_overlay_renders_the_same_image(root, overlay):
    project = UnityProjectBuilder(root, linear=True)
    project.write_package("Packages/tint", "com.example.tint")
    project.write_file("Packages/tint/Tint.hlsl", "#define TINT 0.5")
    project.write_asset("Assets/Art/Gradient.psd", encode_psd(np.full((2, 2, 3), (200, 100, 50), np.uint8)))
    project.write_asset("Assets/Triangle.glb", build_glb())
    color, code = "tex2D(_MainTex, i.uv) * TINT", '#include "Packages/com.example.tint/tint.hlsl"'
    textures = {"_MainTex": format_reference("Assets/Art/Gradient.psd", 2800000)}
    project.write_material(project.write_shader(color=color, code=code), textures=textures)
    keys = {
        "mesh": str(root / "Assets/Triangle.glb"),
        "size": [16, 16],
        "camera": {"position": [0, 0, 3], "look_at": [0, 0, 0]},
    }
    expected = [project.render_asset(), project.render_asset(**keys)]

    files = {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    for path in sorted(root.rglob("*"), reverse=True):
        path.unlink() if path in files else path.rmdir()
    for path, contents in files.items():
        overlay.add_file(path, contents)
    with activate_overlay(overlay):
        np.testing.assert_array_equal([expected[0]], [project.render_asset()])
        np.testing.assert_array_equal([expected[1]], [project.render_asset(**keys)])
    assert expected[0][0, 0, 0] > expected[0][0, 0, 2] > 0


@pytest.mark.parametrize("name", [name for name in create_seed_files() if not name.endswith(".meta")])
def test_importer_reads_a_file_that_only_the_overlay_has(root, overlay, name):
    for seed_name, contents in create_seed_files().items():
        overlay.add_file(root / seed_name, contents)
    with activate_overlay(overlay):
        import_asset(root / name)
    with pytest.raises(ShaderproofError, match="no such file"):
        import_asset(root / name)
