"""The checks of an asset's file before it is read."""

from projects import LFS_POINTER
from shaderproof.sandbox import Sandbox, activate_sandbox, resolve_roots
from shaderproof.unity.importers.files import is_lfs_pointer


def test_file_that_the_sandbox_denies_is_not_opened_to_detect_a_pointer(tmp_path):
    (tmp_path / ".git").mkdir()
    for name in ("A.png", ".git/A.png"):
        (tmp_path / name).write_text(LFS_POINTER)
    with activate_sandbox(Sandbox(resolve_roots([tmp_path]))):
        assert is_lfs_pointer(tmp_path / "A.png")
        assert not is_lfs_pointer(tmp_path / ".git/A.png")
