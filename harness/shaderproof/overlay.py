"""Presents another revision of the files at the paths of the work tree.

An `Overlay` stores only the files that differ. Every other file, ignored ones included, is read in place, so messages
and cache keys have the same paths for both revisions. A reader passes each path that it gives to the operating system
through `redirect_path`, and lists directories with this module. While no overlay is active, these only report the
path to `lookups`.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from shaderproof.lookups import record_lookup

type _StrPath = str | os.PathLike[str]
type _Walk = Iterator[tuple[str, list[str], list[str]]]

_MAX_LINK_DEPTH = 40  # as on Linux


class Overlay:
    """The paths that differ from the work tree. Their contents are stored in `directory`, under generated names.

    The methods that add a path require it to be absolute and resolved. The work tree must not change during use.
    """

    def __init__(self, directory: Path, *, ignores_case: bool = False) -> None:
        self._directory, self._ignores_case = directory, ignores_case
        self._absent_path, self._empty_directory = str(directory / "absent"), str(directory / "empty")
        self._storage_paths: dict[str, str] = {}
        self._link_targets: dict[str, str] = {}
        self._changed_entries: dict[str, dict[str, bool]] = {}  # by directory, whether each name exists
        self._resolved_directories: dict[str, str] = {}
        Path(self._empty_directory).mkdir(parents=True)

    def add_file(self, path: Path, contents: bytes | Path) -> None:
        """Gives `path` the `contents`, or those of the file at that path, which is read in place."""
        if isinstance(contents, bytes):  # some decoders select the format by the suffix
            suffix = path.suffix if path.suffix[1:].isalnum() else ""
            (storage_path := self._directory / f"{len(self._storage_paths)}{suffix}").write_bytes(contents)
            contents = storage_path
        self._storage_paths[self._get_key(path)] = str(contents)
        self._add_entry(path)

    def add_link(self, path: Path, target: str) -> None:
        self._link_targets[self._get_key(path)] = target
        self._add_entry(path)

    def hide_file(self, path: Path) -> None:
        self._storage_paths.setdefault(self._get_key(path), self._absent_path)
        self._changed_entries.setdefault(self._get_key(path.parent), {}).setdefault(path.name, False)

    def _add_entry(self, path: Path) -> None:
        self._changed_entries.setdefault(self._get_key(path.parent), {})[path.name] = True
        if not path.parent.is_dir() or path.parent.is_symlink():
            self._storage_paths[self._get_key(path.parent)] = self._empty_directory
            self._add_entry(path.parent)

    def _get_key(self, path: _StrPath) -> str:
        return os.fspath(path).lower() if self._ignores_case else os.fspath(path)

    def resolve_links(self, path: _StrPath, depth: int = 0) -> str:
        """Returns the absolute `path` after following the links of this revision. A loop resolves to a missing file."""
        entry = self._resolve_parent(path, depth)
        if (target := self._read_link(entry)) is None:
            return entry
        if depth == _MAX_LINK_DEPTH:
            return self._absent_path
        return self.resolve_links(os.path.join(os.path.dirname(entry), target), depth + 1)  # noqa: PTH120

    def _resolve_parent(self, path: _StrPath, depth: int = 0) -> str:
        parent, name = os.path.split(path if os.path.isabs(path) else Path(path).absolute())  # noqa: PTH117
        if parent not in self._resolved_directories:
            resolved = parent if os.path.dirname(parent) == parent else self.resolve_links(parent, depth)  # noqa: PTH120
            # Windows also has junctions and short names.
            self._resolved_directories[parent] = os.path.realpath(resolved) if os.name == "nt" else resolved
        return os.path.normpath(os.path.join(self._resolved_directories[parent], name))

    def _read_link(self, entry: str) -> str | None:
        if (key := self._get_key(entry)) in self._link_targets:
            return self._link_targets[key]
        return os.readlink(entry) if key not in self._storage_paths and os.path.islink(entry) else None  # noqa: PTH115

    def is_link(self, path: _StrPath) -> bool:
        return self._read_link(self._resolve_parent(path)) is not None

    def redirect_path(self, path: _StrPath) -> str:
        resolved = self.resolve_links(path)
        return self._storage_paths.get(self._get_key(resolved), resolved)

    def has_changed_entries(self, directory: _StrPath) -> bool:
        return self._get_key(self.resolve_links(directory)) in self._changed_entries

    def scan_directory(self, directory: _StrPath) -> dict[str, bool]:
        """Returns whether each entry of `directory` is a directory, by name."""
        changed = self._changed_entries.get(self._get_key(self.resolve_links(directory)), {})
        with os.scandir(self.redirect_path(directory)) as scan:
            entries = list(scan)
        kinds = {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
        for name in (*(entry.name for entry in entries if entry.is_symlink()), *changed):
            kinds[name] = os.path.isdir(self.redirect_path(os.path.join(directory, name)))
        return {name: is_directory for name, is_directory in kinds.items() if changed.get(name, True)}

    def walk_directory(self, root: str, on_error: Callable[[OSError], None] | None) -> _Walk:
        pending = [root]
        while pending:
            try:
                entries = self.scan_directory(directory := pending.pop())
            except OSError as error:
                if on_error:
                    on_error(OSError(error.errno, error.strerror, directory))
                continue
            subdirectories = [name for name, is_directory in entries.items() if is_directory]
            yield directory, subdirectories, [name for name, is_directory in entries.items() if not is_directory]
            pending += (os.path.join(directory, name) for name in reversed(subdirectories))


_active: ContextVar[Overlay | None] = ContextVar("overlay", default=None)


def get_overlay() -> Overlay | None:
    """Returns the active overlay. A cache that no file signature validates must include it in its key."""
    return _active.get()


@contextmanager
def activate_overlay(overlay: Overlay | None) -> Iterator[None]:
    """Activates `overlay` in this thread. None selects the work tree."""
    token = _active.set(overlay)
    try:
        yield
    finally:
        _active.reset(token)


def redirect_path[P: _StrPath](path: P) -> P | Path:
    """Returns the path at which the operating system finds the file or directory `path`. It is not for messages."""
    record_lookup(path)
    return Path(overlay.redirect_path(path)) if (overlay := _active.get()) else path


def resolve_overlay_links[P: _StrPath](path: P) -> P | Path:
    """Returns `path` in a form for which `os.path.realpath` has the result that it would have in the overlay."""
    record_lookup(path)
    return Path(overlay.resolve_links(path)) if (overlay := _active.get()) else path


def is_link(path: _StrPath) -> bool:
    record_lookup(path)
    return overlay.is_link(path) if (overlay := _active.get()) else os.path.islink(path)


def is_directory(path: _StrPath) -> bool:
    return os.path.isdir(redirect_path(path))


def has_entry(path: _StrPath) -> bool:
    """Returns whether `path` exists, like `os.path.lexists`."""
    return os.path.lexists(redirect_path(path)) or (_active.get() is not None and is_link(path))


def list_directory(directory: _StrPath) -> list[str]:
    """Returns the entry names of `directory`, like `os.listdir`."""
    record_lookup(directory)
    return list(overlay.scan_directory(directory)) if (overlay := _active.get()) else os.listdir(directory)  # noqa: PTH208


def list_subdirectories(directory: Path) -> list[Path]:
    """Returns the sorted subdirectories of `directory`, including links to one. An unreadable directory has none."""
    _, names, _ = next(walk_directory(directory), ("", [], []))
    return [directory / name for name in sorted(names)]


def walk_directory(root: _StrPath, on_error: Callable[[OSError], None] | None = None) -> _Walk:
    """Walks `root` from the top down and through links, like `os.walk`."""
    overlay, top = _active.get(), os.fspath(root)
    record_lookup(top)
    for entry in overlay.walk_directory(top, on_error) if overlay else os.walk(top, onerror=on_error, followlinks=True):
        record_lookup(entry[0])
        yield entry
