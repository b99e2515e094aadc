"""The two revisions of a diff, and the changes between them. Every task of a worker has them."""

from __future__ import annotations

import pickle
from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from shaderproof.config.overrides import Layer
from shaderproof.config.paths import resolve_paths
from shaderproof.config.settings import Project
from shaderproof.diff.changed_files import get_asset_path
from shaderproof.overlay import Overlay, activate_overlay
from shaderproof.runner.results import CaseResult
from shaderproof.unity.serialization.unity_yaml import get_meta_path
from shaderproof.util.paths import format_command_line, format_path


@dataclass(frozen=True, eq=False)
class Side:
    """The work tree or the base. `renames` has this side's path of each file that the other side has elsewhere."""

    project: Project
    overlay: Overlay | None
    renames: Mapping[Path, Path]

    @property
    def is_base(self) -> bool:
        return self.overlay is not None

    def activate(self) -> AbstractContextManager[None]:
        return activate_overlay(self.overlay)

    def translate_path(self, path: Path) -> Path:
        """Returns this side's path of the file `path` of either side. A `.meta` file follows its asset."""
        asset = get_asset_path(path)
        new_asset = self.renames.get(asset, asset)
        return new_asset if asset == path else get_meta_path(new_asset)

    def translate_layer(self, layer: Layer) -> Layer:
        """Returns `layer`, which may name the files of either side, with the paths of this side."""

        def translate_value(value: Any) -> Any:
            if isinstance(value, dict):
                return {name: translate_value(item) for name, item in value.items()}
            if isinstance(value, list):
                return [translate_value(item) for item in value]
            return str(self.renames.get(Path(value), value)) if isinstance(value, str) else value

        return layer._replace(table=translate_value(resolve_paths(layer.table, layer.directory)))


@dataclass(eq=False)
class DiffContext:
    """The state that tasks share. It is pickled as the path of a file in `directory`, which a worker loads once."""

    base: Side
    work: Side
    base_argument: str
    changed_paths: Collection[Path]  # resolved; without those that changed only in form
    directory: Path
    version: int = 0  # of the stored state

    def store_state(self) -> None:
        """Makes the present state the one that workers receive."""
        self.version += 1
        state = self.base, self.work, self.base_argument, self.changed_paths
        (self.directory / f"{self.version}.pickle").write_bytes(pickle.dumps(state))

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_context, (self.directory, self.version)

    @property
    def root(self) -> Path:
        return self.work.project.root

    def get_other_side(self, side: Side) -> Side:
        return self.work if side.is_base else self.base

    def format_path(self, path: Path | str) -> str:
        return format_path(path, self.root)

    def format_command(self, file: str) -> str:
        """Returns the command line that compares only `file`, which is relative to the project root."""
        return format_command_line("shaderproof", "diff", self.base_argument, f"./{file}" if file[0] == "-" else file)

    def add_dependencies(self, result: CaseResult, files: Iterable[Path]) -> None:
        """Adds `files` of either side to the dependencies of `result`, by their paths in the work tree.

        A scene reads the `.meta` file of a script only to name it in an omission.
        """
        paths = (
            self.work.translate_path(path)
            for file in files
            if not file.name.endswith(".cs.meta")
            for path in (file, file.resolve())
        )
        result.dependencies = sorted({*result.dependencies, *map(self.format_path, paths)})

    def is_affected(self, result: CaseResult) -> bool:
        """Returns whether one of the dependencies of `result` has changed."""
        return any(self.root / name in self.changed_paths for name in result.dependencies)


@lru_cache(1)
def _load_context(directory: Path, version: int) -> DiffContext:
    base, work, base_argument, changed_paths = pickle.loads((directory / f"{version}.pickle").read_bytes())
    return DiffContext(base, work, base_argument, changed_paths, directory, version)
