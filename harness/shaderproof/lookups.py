"""Caches a result until any file or directory that was looked up for it changes.

`overlay` reports every path that a reader gives to the operating system. Creating, deleting or renaming an entry
changes the timestamps of its directory, so a result is valid while those paths and their ancestors keep their
signatures. Unlike `unity.dependencies`, this also covers searches, such as for a project's root.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Hashable, Iterable
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

type _StrPath = str | os.PathLike[str]

_TIMESTAMP_RESOLUTION = 20_000_000  # in nanoseconds; two writes within this interval may have equal timestamps
_SECOND = 1_000_000_000
_COARSE_RESOLUTION = 2 * _SECOND + _TIMESTAMP_RESOLUTION  # of whole seconds: FAT has 2, HFS+ and some network mounts 1

_recorded_paths: ContextVar[set[str] | None] = ContextVar("recorded_paths", default=None)


def record_lookup(path: _StrPath) -> None:
    """Records that the result being computed depends on the existence, contents or entries of `path`."""
    if (paths := _recorded_paths.get()) is not None:
        paths.add(os.fspath(path))


def read_signature(path: _StrPath) -> tuple[int, int, int, int] | None:
    """Returns the modification time, change time, size and inode of `path`, or None if `stat` fails.

    While a further write could leave a modification time of whole seconds as it is, the signature equals no other.
    """
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    modification_time = status.st_mtime_ns
    if modification_time % _SECOND == 0 and abs(time.time_ns() - modification_time) < _COARSE_RESOLUTION:
        return modification_time, status.st_ctime_ns, status.st_size, int.from_bytes(os.urandom(8))
    return modification_time, status.st_ctime_ns, status.st_size, status.st_ino


class _Entry[T](NamedTuple):
    result: T
    signatures: dict[str, tuple[int, ...] | None]


class _Slot[T]:
    def __init__(self) -> None:
        self.entry: _Entry[T] | None = None
        self.is_warm = False


class LookupCache[T]:
    """An LRU cache of `size` results, each valid until one of its lookups would have another outcome.

    A result is cached when it is computed for the second time. A single call then costs nothing more, and the lookups
    that only fill other caches are not repeated.
    """

    def __init__(self, size: int) -> None:
        self._get_slot = lru_cache(size)(lambda _key: _Slot[T]())

    def get_or_compute(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Returns the cached result for `key`, or calls `compute`, which must depend only on `key` and on files."""
        slot = self._get_slot(key)
        if entry := slot.entry:
            if all(read_signature(path) == signature for path, signature in entry.signatures.items()):
                _record_lookups(entry.signatures)
                return entry.result
            slot.entry, slot.is_warm = None, False
        if not slot.is_warm:
            slot.is_warm = True
            return compute()
        deadline, token = time.time_ns() - _TIMESTAMP_RESOLUTION, _recorded_paths.set(paths := set[str]())
        try:
            result = compute()
        finally:
            _recorded_paths.reset(token)
            _record_lookups(paths)
        signatures = _read_signatures(paths)
        if all(max(signature[:2]) < deadline for signature in signatures.values() if signature):
            slot.entry = _Entry(result, signatures)  # otherwise a file may have changed since it was read
        return result


def _record_lookups(paths: Iterable[str]) -> None:
    if (recorded_paths := _recorded_paths.get()) is not None:
        recorded_paths.update(paths)


def _read_signatures(paths: Iterable[str]) -> dict[str, tuple[int, ...] | None]:
    """Returns the signatures of those of `paths` and of their ancestors that exist, or are broken links."""
    pending, signatures = [str(Path(path).absolute()) for path in paths], dict[str, tuple[int, ...] | None]()
    while pending:
        if (path := pending.pop()) not in signatures:
            signatures[path] = read_signature(path)
            pending.append(os.path.dirname(path))  # noqa: PTH120
    return {path: signature for path, signature in signatures.items() if signature or os.path.lexists(path)}
