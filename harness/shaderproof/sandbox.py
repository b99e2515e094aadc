"""Restricts a run to the files that the invoking user has allowed.

Cases, settings and shaders may come from an untrusted pull request. So each command, pytest run and API call activates
a `Sandbox`, and each function that opens, lists or tests a path from such a file queries this module first. The results
do not depend on whether a file outside the sandbox exists. While no sandbox is active, every path is allowed.
"""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from shaderproof.overlay import redirect_path, resolve_overlay_links

StrPath = str | os.PathLike[str]

OUTSIDE_REASON = "it is outside the repository; allow its directory with --allow-path DIR or SHADERPROOF_ALLOW_PATHS"
_GIT_REASON = "it is in a .git directory"


class Sandbox(NamedTuple):
    """The allowed files and directories, each as `resolve_roots` returns it."""

    writable: tuple[str, ...]  # the repository, and then the allowed paths
    read_only: tuple[str, ...] = ()

    def contains_path(self, path: StrPath) -> bool:
        """Returns whether `path` is lexically inside the sandbox. Symbolic links are not followed."""
        return _normalize_path(os.path.abspath(path)).startswith(self.writable + self.read_only)


def _normalize_path(path: str) -> str:
    return os.path.normcase(path).rstrip(os.sep) + os.sep


def resolve_roots(paths: Iterable[StrPath]) -> tuple[str, ...]:
    """Returns the real paths of `paths`, with trailing separators so that a prefix test is a containment test."""
    return tuple(dict.fromkeys(_normalize_path(os.path.realpath(path)) for path in paths))


_PACKAGE_ROOTS = resolve_roots([os.path.dirname(__file__)])  # noqa: PTH120
_active: ContextVar[Sandbox | None] = ContextVar("sandbox", default=None)


def get_sandbox() -> Sandbox | None:
    """Returns the active sandbox. A cache of anything read from files must include the sandbox in its key."""
    return _active.get()


@contextmanager
def activate_sandbox(sandbox: Sandbox | None) -> Iterator[None]:
    """Activates `sandbox` in this thread."""
    token = _active.set(sandbox)
    try:
        yield
    finally:
        _active.reset(token)


def get_denial_reason(path: StrPath, *, write: bool = False) -> str | None:
    """Returns why the active sandbox denies access to the target of `path`, or None if access is allowed."""
    if (sandbox := _active.get()) is None:
        return None
    reason, path = None, resolve_overlay_links(path)
    try:
        real_path = os.path.realpath(path, strict=True)
    except ValueError as error:  # a null character
        return str(error)
    except OSError as error:
        real_path = os.path.realpath(path)
        if error.errno == errno.ENAMETOOLONG:  # the kernel may follow links that realpath cannot read
            reason = error.strerror
    real_path = _normalize_path(real_path)
    roots = sandbox.writable if write else sandbox.writable + sandbox.read_only + _PACKAGE_ROOTS
    if not (root := max(filter(real_path.startswith, roots), key=len, default=None)):
        return OUTSIDE_REASON
    return _GIT_REASON if f"{os.sep}.git{os.sep}" in real_path[len(root) - 1 :].lower() else reason


def is_readable(path: StrPath) -> bool:
    """Returns whether the active sandbox allows `path` to be read, whether or not it exists."""
    return get_denial_reason(path) is None


def check_read_access(path: StrPath) -> None:
    """Raises PermissionError, with the reason as its `strerror`, unless `path` may be read."""
    if reason := get_denial_reason(path):
        raise PermissionError(errno.EACCES, reason, os.fspath(path))


def is_hidden_by_sandbox(path: StrPath) -> bool:
    """Returns whether a search must treat `path` as absent, as it would be in a fresh clone.

    A link that points outside the sandbox is not hidden: it is checked in, so reading it reports an error.
    """
    sandbox = _active.get()
    return sandbox is not None and not sandbox.contains_path(path) and not is_readable(path)


def is_external_path(path: StrPath, case_directory: StrPath | None) -> bool:
    """Returns whether `path` is outside the code under test, so that only an allowed path grants access.

    The code under test is the repository and the paths that the user names. If `case_directory` is outside both, the
    allowed directory that contains it is included too.
    """
    if (sandbox := _active.get()) is None or len(sandbox.writable) < 2:
        return False
    roots = sandbox.writable[:1] + sandbox.read_only
    if case_directory is not None and not (real_directory := resolve_roots([case_directory])[0]).startswith(roots):
        roots += tuple(sorted(filter(real_directory.startswith, sandbox.writable), key=len)[-1:])
    return not resolve_roots([path])[0].startswith(roots)


def has_file(path: StrPath) -> bool:
    """Returns whether the optional file `path` should be read. Use this function instead of `os.path.isfile`.

    A denied path that the sandbox does not hide counts as present, so that reading it reports an error.
    """
    sandbox = _active.get()
    if sandbox is None or not sandbox.contains_path(path):  # most such paths are absent, and need no link resolution
        return os.path.isfile(redirect_path(path)) and is_readable(path)
    return os.path.isfile(redirect_path(path)) or not is_readable(path)


def check_regular_file(path: StrPath, max_bytes: int) -> int:
    """Returns the size of `path`. Raises `OSError` if it exceeds `max_bytes`, or is a device, a FIFO or a socket."""
    status = os.stat(redirect_path(path))  # noqa: PTH116
    if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):  # `open` rejects a directory
        raise OSError(errno.EINVAL, "it is not a regular file", path)
    if status.st_size > max_bytes:
        raise OSError(errno.EFBIG, f"it has {status.st_size:,} bytes, and the limit is {max_bytes:,}", path)
    return status.st_size
