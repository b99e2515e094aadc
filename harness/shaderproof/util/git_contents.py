"""The forms that Git gives to the contents of a file: a Git LFS pointer, and converted line endings."""

from __future__ import annotations

import hashlib
import re
from typing import NamedTuple

LFS_POINTER_PREFIX = b"version https://git-lfs"

_MAX_POINTER_BYTES = 1024
_LFS_POINTER = re.compile(
    LFS_POINTER_PREFIX + rb"\S*\s+(?:ext-\S+ \S+\s+)*oid sha256:([0-9a-f]{64})\s+size (\d{1,19})\s*"
)
_TEXT_PREFIX_BYTES = 8000  # in which Git looks for a null byte


class LfsObject(NamedTuple):
    """The identity of a file's contents in Git LFS."""

    object_id: str  # the SHA-256 digest
    size: int


def parse_lfs_pointer(contents: bytes) -> LfsObject | None:
    """Returns the object that `contents` refer to, or None unless they are a Git LFS pointer."""
    match = _LFS_POINTER.fullmatch(contents) if len(contents) <= _MAX_POINTER_BYTES else None
    return LfsObject(match[1].decode(), int(match[2])) if match else None


def identify_contents(contents: bytes) -> LfsObject:
    """Returns the identity of a file, whether `contents` are the file itself or its Git LFS pointer."""
    return parse_lfs_pointer(contents) or LfsObject(hashlib.sha256(contents).hexdigest(), len(contents))


def has_same_contents(old: bytes, new: bytes) -> bool:
    """Returns whether `old` and `new` are one file, apart from line endings. Either may be a Git LFS pointer."""
    if parse_lfs_pointer(old) or parse_lfs_pointer(new):
        return identify_contents(old).object_id == identify_contents(new).object_id
    is_text = b"\0" not in old[:_TEXT_PREFIX_BYTES]
    return old == new or (is_text and old.replace(b"\r\n", b"\n") == new.replace(b"\r\n", b"\n"))
