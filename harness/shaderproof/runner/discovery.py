"""Finds the case files, and assigns an id and a golden path to each variant."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from shaderproof.config.case import CASE_SUFFIX, read_case_layers
from shaderproof.config.matrix import expand_matrix
from shaderproof.config.overrides import Layer
from shaderproof.config.settings import Project, find_project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.overlay import is_directory
from shaderproof.runner.results import AnimationFrame
from shaderproof.util.directories import list_visible_files
from shaderproof.util.file_names import escape_file_name, fold_file_name
from shaderproof.util.paths import format_command_line, format_path

_FRAME_KEYS = ("time", "probes", "compare", "expect_failure")  # in which the frames of an animation may differ


class CaseEntry(Struct, frozen=True):
    """A variant of a case, which is loaded only when it runs. An unreadable file has one entry, with an `error`."""

    id: str
    file: str  # formatted by `format_path`, like `golden`
    golden: str
    variant: str = ""
    layers: tuple[Layer, ...] = ()  # of the variant
    error: ShaderproofError | None = None

    def find_frame(self) -> AnimationFrame | None:
        """Returns the frame that this variant is in an animation, or None unless its matrix sets the time."""
        times = [layer.table["time"] for layer in self.layers if "time" in layer.table]
        if not (times and isinstance(times[-1], int | float) and abs(times[-1]) <= sys.float_info.max):
            return None
        scene_tables = [layer.table for layer in self.layers if layer.table.keys().isdisjoint(_FRAME_KEYS)]
        return AnimationFrame(f"{self.file} {scene_tables}", float(times[-1]))

    def format_command(self, verb: str, *options: str) -> str:
        """Returns the command line that runs the subcommand `verb` with `options` on this entry."""
        target = f"{self.file}::{self.variant}" if self.variant else self.file
        return format_command_line("shaderproof", verb, *options, f"./{target}" if target.startswith("-") else target)


def is_case_file(name: str) -> bool:
    """Returns whether `name` is a case file name. Hidden files, which editors and macOS create, are not."""
    return name.lower().endswith(CASE_SUFFIX) and not name.startswith(".")


def get_golden_path(project: Project, parts: Iterable[str]) -> str:
    """Returns the path of the golden for the id components `parts`, relative to the project root."""
    return format_path(project.golden / ("/".join(map(escape_file_name, parts)) + ".png"), project.root)


def get_case_id(project: Project, path: Path) -> str:
    """Returns the id of the case file `path`, or the id prefix of the directory `path`."""
    base = project.cases if path.is_relative_to(project.cases) else project.root
    name = format_path(path, base)
    return name[: -len(CASE_SUFFIX)] if is_case_file(path.name) else name


def _create_file_entry(project: Project, file: Path) -> CaseEntry:
    stem = get_case_id(project, file)
    return CaseEntry(stem, format_path(file, project.root), get_golden_path(project, filter(None, stem.split("/"))))


def read_entries(project: Project, file: Path) -> list[CaseEntry]:
    """Returns an entry for each variant of the case `file`, or one entry with the error if it is invalid."""
    stem = (file_entry := _create_file_entry(project, file)).id
    try:
        if project.root / file_entry.file != file:
            raise ShaderproofError(
                f"the name of {file_entry.file} is not valid {sys.getfilesystemencoding()}; rename it"
            )
        if not file.is_relative_to(project.cases):
            _check_external_case(project, file, stem)
        case_variants = expand_matrix(read_case_layers(project, file))
    except ShaderproofError as error:
        return [replace(file_entry, error=type(error)(*error.diagnostics))]
    return [
        CaseEntry(f"{stem}/{name}", file_entry.file, get_golden_path(project, [*stem.split("/"), name]), name, layers)
        if name
        else file_entry
        for name, layers in case_variants
    ]


def _check_external_case(project: Project, file: Path, stem: str) -> None:
    """Raises ShaderproofError if the case `file`, outside the cases directory, cannot have the id `stem`.

    `stem` is the path of `file` from the project root.
    """
    owner = find_project(file.parent)
    if owner.file and owner.root != project.root:
        raise ShaderproofError(f"{file} belongs to the project of {owner.file}; run it from that directory")
    if not file.is_relative_to(project.root):
        raise ShaderproofError(f"{file} is outside the project at {project.root}; run it from its project's directory")
    if (conflicting_file := project.cases / f"{stem}{CASE_SUFFIX}").exists():
        raise ShaderproofError(f"{file} would share its golden with {conflicting_file}; rename one of them")


def find_collision_candidates(project: Project, entries: Sequence[CaseEntry]) -> list[CaseEntry]:
    """Returns the other entries of `project` whose goldens may collide with the goldens of `entries`.

    Only case files with a similar golden path are read.
    """

    def get_golden_stem(file: Path) -> PurePosixPath:
        return PurePosixPath(fold_file_name(_create_file_entry(project, file).golden).removesuffix(".png"))

    def is_related_stem(other: PurePosixPath) -> bool:  # a variant's golden is one directory below that of its case
        return other in stems or other in parents or other.parent in stems

    stems = set(map(get_golden_stem, {project.root / entry.file for entry in entries}))
    parents, known_variants = (
        {stem_path.parent for stem_path in stems},
        {(entry.file, entry.variant) for entry in entries},
    )
    related_files = (file for file in list_case_files(project) if is_related_stem(get_golden_stem(file)))
    return [
        entry
        for file in related_files
        for entry in read_entries(project, file)
        if (entry.file, entry.variant) not in known_variants
    ]


def reject_collisions(entries: Sequence[CaseEntry], others: Sequence[CaseEntry] = ()) -> list[CaseEntry]:
    """Returns `entries` with an error on each entry whose golden path collides on some file system.

    Both colliding entries fail, so that neither overwrites the other's golden. `others` are also tested for collisions,
    but are not returned.
    """
    owners: dict[str, list[CaseEntry]] = defaultdict(list)
    for entry in (*entries, *others):
        owners[fold_file_name(entry.golden)].append(entry)

    def check_entry(entry: CaseEntry) -> CaseEntry:
        conflict = next((other for other in owners[fold_file_name(entry.golden)] if other is not entry), None)
        if conflict is None:
            return entry
        platforms = "" if conflict.golden == entry.golden else " on Windows and macOS"
        error = ShaderproofError(
            f"{entry.file} would share its golden with {conflict.file}{platforms}; rename one of them"
        )
        return replace(entry, id=entry.file if conflict.id == entry.id else entry.id, error=error)

    return [check_entry(entry) for entry in entries]


def discover_entries(project: Project) -> list[CaseEntry]:
    """Returns every case in the cases directory, sorted by id."""
    entries = [entry for file in list_case_files(project) for entry in read_entries(project, file)]
    return sorted(reject_collisions(entries), key=lambda entry: entry.id)


def list_case_files(project: Project) -> list[Path]:
    return find_case_files(project, project.cases) if is_directory(project.cases) else []


def find_case_files(project: Project, path: Path) -> list[Path]:
    def is_broken_case_link(file: Path) -> bool:
        """Returns whether `file` is a broken link with goldens, which counts as an unreadable case.

        Otherwise the cases behind the link would disappear without an error.
        """
        is_broken = file.is_symlink() and not file.exists()
        return is_broken and (project.root / _create_file_entry(project, file).golden.removesuffix(".png")).is_dir()

    if is_directory(path):
        return [file for file in list_visible_files(path) if is_case_file(file.name) or is_broken_case_link(file)]
    return [path] if is_case_file(path.name) else []
