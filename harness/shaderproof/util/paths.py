"""Formats paths and command lines for messages and reports."""

from __future__ import annotations

import os
import re
import shlex
from fnmatch import fnmatchcase
from pathlib import Path


def make_path_absolute(path: str | os.PathLike[str]) -> Path:
    """Returns `path` absolute and without `..`. Symlinks are preserved, so a linked directory stays in the project."""
    return Path(os.path.abspath(path))


def format_path(path: str | os.PathLike[str], root: Path) -> str:
    """Returns `path` with forward slashes, relative to `root` if it is under `root`."""
    absolute_path, prefix = os.path.abspath(os.path.join(root, path)), os.path.join(root, "")  # Path is slow
    is_inside = os.path.normcase(absolute_path + os.sep).startswith(os.path.normcase(prefix))
    return replace_surrogates(
        ((absolute_path[len(prefix) :] or ".") if is_inside else absolute_path).replace(os.sep, "/")
    )


def get_relative_name(path: Path, root: Path) -> str:
    """Returns `path` relative to `root`, even if it is outside, so that the checkout's location does not affect it."""
    return replace_surrogates(Path(os.path.relpath(path, root) if path.drive == root.drive else path).as_posix())


def is_pattern_match(name: str, pattern: str) -> bool:
    """Returns whether the glob `pattern` matches the relative path `name`, or a directory that contains it."""
    return fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern.rstrip('/')}/*")


def relativize_paths(text: str, root: Path) -> str:
    """Returns `text` with the paths in it made relative to `root`."""
    prefix = r"(?<![\w./\\-])" + re.escape(f"{root}{os.sep}")
    return replace_surrogates(re.sub(prefix, "", text))


def replace_surrogates(name: str) -> str:
    """Returns `name` with `?` for each lone surrogate, which UTF-8 cannot encode.

    Lone surrogates represent the undecodable bytes of a file name.
    """
    return name.encode(errors="replace").decode()


def format_command_line(*arguments: str) -> str:
    if os.name != "nt":
        return shlex.join(arguments)
    import subprocess

    return subprocess.list2cmdline(arguments)
