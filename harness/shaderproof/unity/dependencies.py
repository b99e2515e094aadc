"""Tracks the files that a result depends on, and caches results until one of those files changes."""

from __future__ import annotations

import functools
import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from shaderproof.lookups import read_signature
from shaderproof.overlay import get_overlay, redirect_path
from shaderproof.sandbox import Sandbox, get_sandbox

type FileSignature = tuple[int, ...] | None

_MIN_RETAINED_RESULTS = 16  # of a cache, whatever their size

DATA_DIRECTORY = Path(__file__).with_name("data")
_BUNDLED_PREFIX = f"{DATA_DIRECTORY}{os.sep}"  # a string, because comparing `Path` objects is slower than a `stat` call


class Dependencies(Struct):
    """The files and directories that were read to compute a result."""

    files: set[Path] = field(default_factory=set)
    # the signature of each of `files`, and of each path passed to `watch_path`
    signatures: dict[Path, FileSignature] = field(default_factory=dict)
    identifiers: set[str] = field(default_factory=set)  # those passed to `record_index_lookup`
    has_tolerated_pointer: bool = False  # such a result is valid only inside `tolerate_lfs_pointers`

    def add_dependencies(self, other: Dependencies) -> None:
        self.files |= other.files
        self.signatures |= other.signatures
        self.identifiers |= other.identifiers
        self.has_tolerated_pointer |= other.has_tolerated_pointer

    def is_up_to_date(self) -> bool:
        if self.has_tolerated_pointer and not _tolerates_pointers.get():
            return False
        return all(read_file_signature(path) == signature for path, signature in self.signatures.items())


_current: ContextVar[Dependencies | None] = ContextVar("dependencies", default=None)
_tolerates_pointers = ContextVar("tolerates_lfs_pointers", default=False)


def read_file_signature(path: Path) -> FileSignature:
    """Returns the modification time, change time, size and inode of `path`, or None if `stat` fails."""
    if (signature := read_signature(redirect_path(path))) is None:
        return None
    overlay = get_overlay()
    return (*signature, hash(overlay)) if overlay and overlay.has_changed_entries(path) else signature


def record_dependencies(dependencies: Dependencies) -> None:
    """Adds `dependencies` to the innermost `track_dependencies` block."""
    if current := _current.get():
        current.add_dependencies(dependencies)


def record_file_dependency(path: Path) -> None:
    """Records that the image depends on the contents of `path`, unless it is bundled with shaderproof."""
    if not str(path).startswith(_BUNDLED_PREFIX):
        record_dependencies(Dependencies({path}, {path: read_file_signature(path)}))


def watch_path(path: Path) -> None:
    """Records that a change to `path` invalidates cached results, without adding it to `Dependencies.files`."""
    if not str(path).startswith(_BUNDLED_PREFIX):
        record_dependencies(Dependencies(set(), {path: read_file_signature(path)}))


def record_index_lookup(identifier: str) -> None:
    """Records that the result depends on which asset has `identifier`: a GUID, a shader name or a file name."""
    if current := _current.get():
        current.identifiers.add(identifier)


@contextmanager
def track_dependencies() -> Iterator[Dependencies]:
    """Yields the `Dependencies` that the `with` block records. On exit, adds them to any enclosing block."""
    dependencies = Dependencies()
    token = _current.set(dependencies)
    try:
        yield dependencies
    finally:
        _current.reset(token)
        record_dependencies(dependencies)


@contextmanager
def tolerate_lfs_pointers() -> Iterator[None]:
    """Makes a test pattern replace an image that is a Git LFS pointer, and any other such file count as unsupported.

    An image then depends on the checkout, so it must not become a golden.
    """
    token = _tolerates_pointers.set(True)
    try:
        yield
    finally:
        _tolerates_pointers.reset(token)


def record_lfs_pointer() -> bool:
    """Records that a Git LFS pointer was read, and returns whether `tolerate_lfs_pointers` is active."""
    is_tolerated = _tolerates_pointers.get()
    record_dependencies(Dependencies(has_tolerated_pointer=is_tolerated))
    return is_tolerated


class ByteBudget[T]:
    """A bound of `max_bytes` on the results in one cache, which `count_bytes` measures. The oldest is evicted first."""

    def __init__(self, max_bytes: int, count_bytes: Callable[[T], int]) -> None:
        self._remaining_bytes, self._count_bytes = max_bytes, count_bytes
        self._entries = deque[tuple[int, Callable[[], object]]]()

    def add_result(self, result: T, evict: Callable[[], object]) -> None:
        self._entries.append((byte_count := self._count_bytes(result), evict))
        self._remaining_bytes -= byte_count
        while self._remaining_bytes < 0 and len(self._entries) > _MIN_RETAINED_RESULTS:
            byte_count, evict = self._entries.popleft()
            self._remaining_bytes += byte_count
            evict()


def cache_with_dependencies[**P, T](
    size: int, budget: ByteBudget[Any] | None = None
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Returns an LRU cache decorator for `size` entries, each invalidated when a file dependency changes.

    An entry that was computed from a user's files is valid only in the same sandbox.
    """

    def decorate_function(function: Callable[P, T]) -> Callable[P, T]:
        @functools.lru_cache(size)
        def get_slot(_key: object) -> dict[bool, tuple[T, Dependencies, Sandbox | None]]:
            return {}  # by whether an overlay was active, so that two revisions do not evict each other

        @functools.wraps(function)
        def get_cached_result(*args: P.args, **kwargs: P.kwargs) -> T:
            slot, sandbox = get_slot((args, tuple(kwargs.items()))), get_sandbox()
            for result, dependencies, entry_sandbox in tuple(slot.values()):
                if (entry_sandbox == sandbox or not dependencies.signatures) and dependencies.is_up_to_date():
                    record_dependencies(dependencies)
                    return result
            with track_dependencies() as dependencies:
                result = function(*args, **kwargs)
            slot[get_overlay() is not None] = result, dependencies, sandbox
            if budget:
                budget.add_result(result, slot.clear)
            return result

        return get_cached_result

    return decorate_function
