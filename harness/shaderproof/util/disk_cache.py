"""The disk cache of compiled code and generated assets, one file per key. It stores no rendered images or verdicts.

A key need not identify shaderproof's own code and library, because a digest of the package is added to every key. A
file starts with a checksum of its key and contents, so a truncated file is a cache miss. Writes are atomic, so
concurrent runs can share the directory. If the directory is not writable, code is compiled on every run.
"""

from __future__ import annotations

import hashlib
import os
import pickle
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import cast

import platformdirs

from shaderproof.diagnostics import ShaderproofError
from shaderproof.util.atomic_files import TEMPORARY_FILE_NAME, write_files_atomically
from shaderproof.util.directory_lock import lock_directory

MAX_CACHE_BYTES = 256 << 20
_SHARD_COUNT = 256  # subdirectories with separate size limits, so that no write scans the whole cache
_LOCK_TIMEOUT_SECONDS = 2
_DIGEST_SIZE = hashlib.sha256().digest_size
_ENTRY_NAME = re.compile(rf"[0-9a-f]{{62}}|{TEMPORARY_FILE_NAME.pattern}")
_IMPORT_TIME = time.time()


def get_cache_directory() -> Path:
    return _resolve_cache_directory(os.environ.get("SHADERPROOF_CACHE"))


class CacheEntry:
    """The cache file for one `key`. I/O errors are ignored: a failed read is a miss, and a failed write is skipped."""

    def __init__(self, key: str, package_digest: bytes | None = None) -> None:
        digest = hashlib.sha256(_compute_package_digest() if package_digest is None else package_digest)
        digest.update(key.encode(errors="surrogatepass"))
        self.name = digest.hexdigest()
        self._path = get_cache_directory().joinpath("code", self.name[:2], self.name[2:])

    def get_or_create_contents(self, create: Callable[[], bytes]) -> bytes:
        """Returns the cached contents. On a miss, calls `create` and stores its result."""
        if (contents := self.read_contents()) is None:
            self.write_contents(contents := create())
        return contents

    def get_or_create_object[T](self, create: Callable[[], T]) -> T:
        """Returns the cached object. On a miss, calls `create` and stores its result, which must be picklable."""
        if (contents := self.read_contents()) is not None:
            return cast(T, pickle.loads(contents))
        self.write_contents(pickle.dumps(result := create()))
        return result

    def lock_creation(self) -> AbstractContextManager[None]:
        """Returns a lock with which one process creates the contents, while others wait and then read them.

        Entries may share a lock, so a process must hold only one at a time.
        """
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
        return lock_directory(self._path.parent, _LOCK_TIMEOUT_SECONDS)

    def read_contents(self) -> bytes | None:
        with suppress(OSError):
            stored = self._path.read_bytes()
            if stored[:_DIGEST_SIZE] == self._compute_checksum(contents := stored[_DIGEST_SIZE:]):
                with suppress(OSError):
                    os.utime(self._path)
                return contents
        return None

    def write_contents(self, contents: bytes) -> None:
        data = self._compute_checksum(contents) + contents
        with suppress(OSError):
            _evict_entries(self._path.parent)
        with suppress(ShaderproofError):  # a retry's delay would exceed the time to compile again
            write_files_atomically({self._path: lambda file: file.write(data)}, durable=False, max_attempts=1)

    def _compute_checksum(self, contents: bytes) -> bytes:
        return hashlib.sha256(self.name.encode() + contents).digest()


@cache
def _resolve_cache_directory(override: str | None) -> Path:
    try:
        return Path(override or platformdirs.user_cache_dir("shaderproof", appauthor=False))
    except RuntimeError:  # no home directory, as in some containers
        return Path(os.devnull)


def _evict_entries(shard: Path) -> None:
    """Deletes the least recently used entries that exceed the size limit of `shard`. Other files are preserved."""
    entries = [entry for entry in os.scandir(shard) if _ENTRY_NAME.fullmatch(entry.name)]
    size = 0
    for entry in sorted(entries, key=lambda entry: -entry.stat().st_mtime):
        size += entry.stat().st_size
        if size > MAX_CACHE_BYTES // _SHARD_COUNT:
            Path(entry).unlink()


@cache
def _compute_package_digest() -> bytes:
    """Returns a digest of the contents of the package's files, which is therefore the same after a reinstallation.

    The files are read only if their modification times or sizes have changed.
    """
    files = sorted(_list_package_files(str(Path(__file__).parents[1])), key=lambda file: file.path)
    signatures = [(file.path, file.stat().st_mtime_ns, file.stat().st_size) for file in files]
    if any(file.stat().st_ctime > _IMPORT_TIME for file in files):  # upgraded since import: the loaded code differs
        return os.urandom(_DIGEST_SIZE)
    python = sys.implementation.cache_tag or ""
    return CacheEntry(f"{python} {signatures}", package_digest=b"").get_or_create_contents(
        lambda: hashlib.sha256(b"\0".join([python.encode(), *(Path(file).read_bytes() for file in files)])).digest()
    )


def _list_package_files(directory: str) -> Iterator[os.DirEntry[str]]:
    for entry in os.scandir(directory):
        if not entry.is_dir():
            yield entry
        elif entry.name != "__pycache__":
            yield from _list_package_files(entry.path)
