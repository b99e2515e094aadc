"""Splits a run into shards for several machines, and merges their results.

A shard file contains a header and then the case results. Each record is MessagePack with a 4-byte length prefix.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec
from msgspec.structs import replace

from shaderproof.analysis.results import Coverage
from shaderproof.backends.registry import BackendName
from shaderproof.config.settings import Project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.runner.baseline.summary import summarize_assets
from shaderproof.runner.baseline.tasks import AssetResult
from shaderproof.runner.discovery import CaseEntry
from shaderproof.runner.git import WorkTree
from shaderproof.runner.results import AssetSummary, Run
from shaderproof.runner.snapshot import Snapshot, find_difference
from shaderproof.runner.spool import Spool, decode_result, encode_record
from shaderproof.runner.unguarded import list_shaders, sum_coverage
from shaderproof.sandbox import check_read_access
from shaderproof.util.atomic_files import write_files_atomically
from shaderproof.util.directories import list_visible_files
from shaderproof.util.paths import get_relative_name
from shaderproof.version import VERSION

SUFFIX = ".shard"


class Shard(NamedTuple):
    number: int  # from 1
    total: int

    def __str__(self) -> str:
        return f"{self.number}/{self.total}"

    @property
    def file_name(self) -> str:
        return f"{self.number}-of-{self.total}{SUFFIX}"

    def select_items[T](self, items: Sequence[T]) -> list[T]:
        """Returns the subset of `items`, which are cases or asset tasks, that this shard runs.

        Adjacent items have similar costs, so they are assigned round-robin.
        """
        return list(items[self.number - 1 :: self.total])


class _Header(msgspec.Struct):
    version: str
    shard: Shard
    selection: str  # a digest of the ids of the cases in all shards
    run: msgspec.Raw
    snapshot: Snapshot | None = None  # optional, so that an older shard reports its version
    shaders: list[str] = []  # that require a case, if the shards together measure the coverage of every case
    assets: list[AssetResult] = []


class _Totals(msgspec.Struct):
    """The fields of a shard's `Run` that merging requires."""

    drivers: dict[BackendName, str]
    skipped: dict[BackendName, str]
    orphans: list[str]
    deselected_count: int = msgspec.field(name="left_out")
    total: int
    seconds: float
    coverage: Coverage | None
    assets: AssetSummary


def write_shard(
    run: Run,
    shard: Shard,
    all_entries: Sequence[CaseEntry],
    snapshot: Snapshot,
    project: Project,
    asset_results: list[AssetResult],
    *,
    is_complete: bool,
) -> None:
    shaders = list_shaders(project) if is_complete and run.coverage else []
    digest = hashlib.sha256("\0".join(entry.id for entry in all_entries).encode()).hexdigest()
    totals = msgspec.Raw(encode_record(replace(run, causes=[], cases=())))
    header = _Header(VERSION, shard, digest, totals, snapshot, shaders, asset_results)

    def write_records(file: BinaryIO) -> None:
        for record in map(encode_record, chain([header], run.cases)):
            file.write(len(record).to_bytes(4) + record)

    write_files_atomically({project.reports / shard.file_name: write_records})


def _read_records(path: Path) -> Iterator[bytes]:
    check_read_access(path)
    with path.open("rb") as file:
        size = path.stat().st_size
        while length := int.from_bytes(file.read(4)):
            yield file.read(min(length, size))


def _find_shard_files(path: Path) -> list[Path]:
    return [path] if path.is_file() else [file for file in list_visible_files(path) if file.suffix == SUFFIX]


def merge_shards(paths: Sequence[Path], project: Project) -> Run:
    """Merges the shard files in `paths`, which may be directories, into one run. Each shard must occur exactly once."""
    files = [file for path in paths for file in _find_shard_files(path)]
    if not files:
        raise ShaderproofError(f"no *{SUFFIX} file in {', '.join(map(str, paths))}; `check --shard I/N` writes them")
    results = Spool()
    parts = {file: _read_shard(file, results) for file in dict.fromkeys(files)}
    _check_shards_complete({file: header for file, (header, _) in parts.items()})

    totals = [part for _, part in parts.values()]
    drivers: dict[BackendName, dict[str, None]] = {}
    for part in totals:
        for backend, driver in part.drivers.items():
            drivers.setdefault(backend, {})[driver] = None
    run = results.create_run(
        project.root,
        {backend: "; ".join(names) for backend, names in drivers.items()},
        {backend: reason for part in totals for backend, reason in part.skipped.items()},
        max(part.seconds for part in totals),
    )
    _check_same_inputs({file: header.snapshot for file, (header, _) in parts.items()}, run)
    _check_current_commit(next(iter(parts.values()))[0].snapshot, project)
    run.orphans, run.deselected_count = totals[0].orphans, totals[0].total + totals[0].deselected_count - run.total
    asset_results = (result for header, _ in parts.values() for result in header.assets)
    run.assets = summarize_assets(asset_results, run, has_baseline=totals[0].assets.has_baseline)
    if all(part.coverage for part in totals):
        run.coverage = sum_coverage(
            run.cases, project.root, {name for header, _ in parts.values() for name in header.shaders}
        )
    return run


def _read_shard(file: Path, results: Spool) -> tuple[_Header, _Totals]:
    try:
        records = _read_records(file)
        header = msgspec.msgpack.decode(next(records, b""), type=_Header)
        if header.version != VERSION:
            raise ShaderproofError(f"{file} is from shaderproof {header.version}; merge it with that version")
        totals, count = msgspec.msgpack.decode(header.run, type=_Totals), 0
        for record in records:
            results.add_result(decode_result(record))
            count += 1
        if count == totals.total:
            return header, totals
    except OSError as error:
        raise ShaderproofError(f"cannot read {file}: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeDecodeError):
        pass
    raise ShaderproofError(f"{file} is truncated, or is not a shard file")


def _check_same_inputs(snapshots: dict[Path, Snapshot | None], run: Run) -> None:
    root, (first_file, first) = Path(run.root), next(iter(snapshots.items()))
    dependencies = {name for case in run.cases for name in case.dependencies}
    read_files = {get_relative_name(root / name, root) for name in dependencies}
    for file, snapshot in snapshots.items():
        if first is None or snapshot is None:
            raise ShaderproofError(f"{file} does not record its inputs; run `check --shard` again")
        if difference := find_difference(first, snapshot, read_files):
            raise ShaderproofError(f"{first_file} and {file} are from different runs: {difference}")


def _check_current_commit(snapshot: Snapshot | None, project: Project) -> None:
    """Raises an error if `project` is checked out at a different commit than `snapshot`, which is then stale."""
    if not (snapshot and snapshot.commit and project.cases.is_dir()):
        return
    head = WorkTree(project.root).find_commit("HEAD")
    if head not in (None, snapshot.commit):
        raise ShaderproofError(
            f"the shards are from the commit {snapshot.commit}, but HEAD is {head}; run `check --shard` again, or "
            "merge them outside this checkout"
        )


def _check_shards_complete(headers: dict[Path, _Header]) -> None:
    first_file, first = next(iter(headers.items()))
    files_by_number: dict[int, Path] = {}
    for file, header in headers.items():
        if (header.shard.total, header.selection) != (first.shard.total, first.selection):
            raise ShaderproofError(f"{first_file} and {file} are from different runs: their cases or counts differ")
        if files_by_number.setdefault(header.shard.number, file) != file:
            raise ShaderproofError(f"{files_by_number[header.shard.number]} and {file} are both shard {header.shard}")
    missing = [
        str(Shard(shard_number, first.shard.total))
        for shard_number in range(1, first.shard.total + 1)
        if shard_number not in files_by_number
    ]
    if missing:
        raise ShaderproofError(f"the results of shard {', '.join(missing)} are missing")
