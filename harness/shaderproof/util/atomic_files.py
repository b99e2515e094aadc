"""Atomic file writes, and checks that confine a write to its directory."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from shaderproof.diagnostics import ShaderproofError
from shaderproof.sandbox import get_denial_reason

type Writer = Callable[[BinaryIO], object]

TEMPORARY_FILE_NAME = re.compile(r"\.[0-9a-f]{12}\.partial")
MAX_SYNC_THREADS = 32


def write_file_atomically(path: Path, data: bytes) -> None:
    write_files_atomically({path: lambda file: file.write(data)})


def write_files_atomically(writers: Mapping[Path, Writer], *, durable: bool = True, max_attempts: int = 5) -> None:
    """Calls each of `writers` on a temporary file, and renames the files to their paths once all are complete.

    Other processes see either the old file or the new file. A concurrent run may remove a temporary file or its empty
    directory, and on Windows may have the old file open. The write is then retried, so a writer may be called up to
    `max_attempts` times. A `durable` file is complete even after a power failure.
    """
    for attempt in range(1, max_attempts + 1):
        temporary_paths = {path: path.with_name(f".{os.urandom(6).hex()}.partial") for path in writers}
        try:
            for path, write in writers.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                with temporary_paths[path].open("xb") as file:
                    write(file)
            if durable:
                _sync_files(temporary_paths.values())
            for path in writers:
                temporary_paths[path].replace(path)
                del temporary_paths[path]
            return
        except OSError as error:
            is_race = isinstance(error, FileNotFoundError) or (isinstance(error, PermissionError) and os.name == "nt")
            if attempt == max_attempts or not is_race:
                raise ShaderproofError(f"cannot write {path}: {error.strerror}") from None
        finally:
            for temporary_path in temporary_paths.values():
                with suppress(OSError):
                    temporary_path.unlink()
        time.sleep(0.05 * attempt)


def _sync_files(paths: Collection[Path]) -> None:
    """Flushes the files at `paths` to the disk. A file system commits concurrent flushes together."""

    def sync_file(path: Path) -> None:
        with path.open("r+b") as file:
            os.fsync(file.fileno())

    if len(paths) == 1:
        sync_file(*paths)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(MAX_SYNC_THREADS) as executor:
        list(executor.map(sync_file, paths))


def remove_temporary_files(directory: Path, *, recursive: bool = True) -> None:
    """Removes the temporary files that a killed run has left in `directory`."""
    if get_denial_reason(directory, write=True):
        return
    for parent, subdirectories, names in os.walk(directory):
        for name in filter(TEMPORARY_FILE_NAME.fullmatch, names):
            with suppress(OSError):
                Path(parent, name).unlink()
        subdirectories[:] = [name for name in subdirectories if recursive and not name.startswith(".")]


def check_write_access(directory: Path) -> None:
    """Raises ShaderproofError unless the sandbox allows files in `directory` to be written and deleted."""
    if reason := get_denial_reason(directory, write=True):
        raise ShaderproofError(f"cannot write to {directory}: {reason}")


def check_no_symlinks(directory: Path, root: Path, setting: str) -> None:
    """Raises ShaderproofError if the output `directory`, which `setting` configures, is reached through a symlink.

    A symlink among a project's files could point anywhere. Symlinks above `root` belong to the system and are allowed,
    as are top-level symlinks, such as macOS's /tmp.
    """
    for path in (directory, *directory.parents[:-2]):
        if not root.is_relative_to(path) and os.path.islink(path):
            raise ShaderproofError(
                f"{path} is a symlink; to write to its target, name that directory in the '{setting}' setting"
            )


def is_inside(path: Path, directory: Path) -> bool:
    """Returns whether `path` is in `directory`, after resolving symlinks in its parent directories.

    The file itself may be a symlink, because a write replaces it instead of following it.
    """
    return path.parent.resolve().is_relative_to(directory.resolve())


def check_inside_directory(path: Path, directory: Path, directory_name: str) -> None:
    """Raises ShaderproofError unless `path` is inside `directory` and the sandbox allows writing it."""
    if not is_inside(path, directory):
        raise ShaderproofError(f"cannot write {path}: a symlink points outside the {directory_name} directory")
    check_write_access(path.parent)
