"""Deterministic directory traversal. A symlink to a directory is followed once, and never if it forms a cycle."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from shaderproof.diagnostics import ShaderproofError
from shaderproof.overlay import is_link, resolve_overlay_links, walk_directory
from shaderproof.sandbox import check_read_access


def walk_directories(
    roots: Sequence[Path],
    select_subdirectories: Callable[[str, list[str], list[str]], Iterable[str]],
    on_error: Callable[[OSError], None] | None = None,
) -> Iterator[tuple[str, list[str]]]:
    """Yields each directory under `roots` with its sorted file names.

    `select_subdirectories` accepts a directory, its subdirectory names and its file names, and returns the
    subdirectories to enter. A directory outside the sandbox is passed to `on_error` and skipped, as if unreadable.
    """
    visited_targets = set[Path]()

    def can_enter(directory: str | Path) -> bool:
        try:
            check_read_access(directory)
        except PermissionError as error:
            if on_error:
                on_error(error)
            return False
        return True

    def should_follow_link(link: str, root: Path) -> bool:
        target = Path(resolve_overlay_links(link)).resolve()
        ancestors = (directory.resolve() for start in roots for directory in (start, *start.parents))
        is_visited = target in visited_targets or target.is_relative_to(root.resolve())
        if is_visited or any(directory.is_relative_to(target) for directory in ancestors):
            return False
        visited_targets.add(target)
        return can_enter(link)

    for root in filter(can_enter, roots):
        for directory, subdirectories, files in walk_directory(root, on_error):
            subdirectories[:] = [
                name
                for name in sorted(select_subdirectories(directory, subdirectories, files))
                if not is_link(child := f"{directory}{os.sep}{name}") or should_follow_link(child, root)
            ]
            yield directory, sorted(files)


def list_visible_files(root: Path) -> Iterator[Path]:
    """Yields the files under `root`, except hidden files. Raises ShaderproofError for an unreadable directory."""
    for directory, names in walk_directories(
        [root], lambda _directory, subdirectories, _files: _exclude_hidden_names(subdirectories), _raise_read_error
    ):
        yield from (Path(directory, name) for name in _exclude_hidden_names(names))


def _exclude_hidden_names(names: list[str]) -> list[str]:
    return [name for name in names if not name.startswith(".")]


def _raise_read_error(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):  # a concurrent run has just removed it
        raise ShaderproofError(f"cannot read the directory {error.filename}: {error.strerror}")
