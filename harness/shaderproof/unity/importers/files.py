"""Validates an asset file before it is read."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from shaderproof.diagnostics import MAX_ASSET_BYTES, ShaderproofError, UnsupportedError, format_suggestion
from shaderproof.overlay import is_directory, list_directory, redirect_path
from shaderproof.sandbox import check_read_access, check_regular_file, is_readable
from shaderproof.unity.dependencies import record_file_dependency, record_lfs_pointer, watch_path
from shaderproof.util.git_contents import LFS_POINTER_PREFIX


class ToleratedPointerError(UnsupportedError):
    """An error for a Git LFS pointer inside `tolerate_lfs_pointers`. A scene omits the objects that require it."""


def check_asset(path: Path) -> None:
    """Records `path` as a dependency, and raises an error if it is missing, unreadable or a Git LFS pointer."""
    record_file_dependency(path)
    try:
        check_read_access(path)
        if not redirect_path(path).is_file():
            is_listable = is_readable(path.parent) and is_directory(path.parent)
            siblings = map(path.parent.joinpath, list_directory(path.parent)) if is_listable else ()
            sibling_names = [sibling.name for sibling in siblings if sibling != path and sibling.suffix != ".meta"]
            raise ShaderproofError(f"no such file: {path}{format_suggestion(path.name, sibling_names)}")
        is_pointer = _has_pointer_prefix(path)
    except OSError as error:
        raise ShaderproofError(f"cannot read {path}: {error.strerror}") from None
    if is_pointer:
        error_type = ToleratedPointerError if record_lfs_pointer() else ShaderproofError
        raise error_type(f"{path} is a Git LFS pointer, not the file itself; run `git lfs pull`")


def is_lfs_pointer(path: Path) -> bool:
    watch_path(path)
    with suppress(OSError):
        return is_readable(path) and redirect_path(path).is_file() and _has_pointer_prefix(path)
    return False


def _has_pointer_prefix(path: Path) -> bool:
    with redirect_path(path).open("rb") as file:
        return file.read(len(LFS_POINTER_PREFIX)) == LFS_POINTER_PREFIX


def read_asset_bytes(path: Path) -> bytes:
    """Returns the contents of `path` after `check_asset`. Raises an error if the file exceeds the size limit."""
    check_asset(path)
    try:
        check_regular_file(path, MAX_ASSET_BYTES)
        return redirect_path(path).read_bytes()
    except OSError as error:
        raise ShaderproofError(f"cannot read {path}: {error.strerror}") from None
