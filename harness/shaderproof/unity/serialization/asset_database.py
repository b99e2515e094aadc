"""Resolves a GUID to its asset, through the `.meta` file beside the asset.

A project may contain 100,000 files, so only file names are listed up front. The `.meta` files of the assets with
a given suffix are read when that suffix is first requested.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

from shaderproof.diagnostics import Diagnostic, ShaderproofError
from shaderproof.overlay import Overlay, get_overlay, is_link, redirect_path
from shaderproof.sandbox import Sandbox, get_sandbox, is_readable
from shaderproof.unity.dependencies import (
    Dependencies,
    record_dependencies,
    record_index_lookup,
    track_dependencies,
    watch_path,
)
from shaderproof.unity.serialization.project_layout import (
    UnityProject,
    filter_imported_assets,
    reject_incomplete_search,
    walk_assets,
)
from shaderproof.unity.serialization.unity_yaml import Reference, get_meta_path, read_text

NOT_FOUND_MESSAGE = "is not in the project or its embedded and local packages"

_GUID = re.compile(rb"(?<![\w ])guid: *['\"]?([0-9a-fA-F]{32})")
_ENCRYPTED_GUID = re.compile(r"^guid: *[\w+/]{55}=", re.MULTILINE)
_META = ".meta"
_NO_FILE = ""  # the suffix under which a path that has only a .meta file is indexed


class MissingAssetError(ShaderproofError):
    """An error for a reference to an asset that is not in the project."""


class _GuidIndex:
    """An index of the assets under a set of directories, by suffix and GUID."""

    def __init__(self, directories: tuple[Path, ...]) -> None:
        self._directories = directories
        self._listing: Dependencies | None = None
        self._validated_for: UnityProject | None = None

    def rebuild_index(self) -> None:
        self._assets_by_suffix: dict[str, list[str]] = defaultdict(list)
        self._guid_tables: dict[str, dict[str, list[str]]] = {}
        self.denied_paths: list[str] = []
        with track_dependencies() as listing:
            for directory, names in walk_assets(*self._directories, on_denied=self.denied_paths.append):
                watch_path(Path(directory))
                present = set(names)
                for name in names:
                    if name + _META in present:  # Unity also ignores the .meta file of a deleted asset
                        self._assets_by_suffix[name[name.rfind(".") :].lower()].append(f"{directory}{os.sep}{name}")
                    elif name.endswith(_META) and (asset := name.removesuffix(_META)) not in present:
                        self._assets_by_suffix[_NO_FILE].append(f"{directory}{os.sep}{asset}")  # or a directory
        self._listing = listing

    def refresh_index(self, project: UnityProject) -> None:
        """Rebuilds the index if a file was added or removed, and records the directories as dependencies.

        The directory signatures are compared only if `project` is not the same object as in the previous call.
        """
        if self._listing is None or (project is not self._validated_for and not self._listing.is_up_to_date()):
            self.rebuild_index()
        assert self._listing
        record_dependencies(self._listing)  # a new file in any directory may have the GUID
        self._validated_for = project

    def find_assets(self, guid: str, suffixes: Collection[str]) -> list[str]:
        record_index_lookup(guid)
        return [asset for suffix in suffixes for asset in self._get_guid_table(suffix).get(guid, ())]

    def list_assets(self, suffixes: Collection[str]) -> list[str]:
        return [asset for suffix in suffixes for asset in self._assets_by_suffix[suffix]]

    def find_meta_owner(self, guid: str) -> str | None:
        """Returns the path, of any type and existing or not, whose `.meta` file has `guid`."""
        return next(iter(self.find_assets(guid, list(self._assets_by_suffix))), None)

    def _get_guid_table(self, suffix: str) -> dict[str, list[str]]:
        if suffix not in self._guid_tables:
            table: dict[str, list[str]] = defaultdict(list)
            for asset in self._assets_by_suffix[suffix]:
                guids = _read_guids(asset)
                if not guids and not is_readable(asset + _META):
                    self.denied_paths.append(asset + _META)
                for guid in guids:
                    table[guid].append(asset)
            self._guid_tables[suffix] = table
        return self._guid_tables[suffix]


def _read_guids(asset: str) -> set[str]:
    """Returns the GUIDs in the `.meta` file of `asset`: one, or one for each side of a merge conflict.

    The result is empty if the file is unreadable.
    """
    if is_link(asset + _META) and not is_readable(asset + _META):
        return set()
    try:
        with open(redirect_path(asset + _META), "rb", buffering=0) as file:  # noqa: PTH123 (a Path would double the time)
            return {guid.decode().lower() for guid in _GUID.findall(file.read(1024))}
    except OSError:
        return set()


@lru_cache(8)
def _get_index(directories: tuple[Path, ...], _sandbox: Sandbox | None, _overlay: Overlay | None) -> _GuidIndex:
    """Returns the cached GUID index of `directories`.

    `_sandbox` and `_overlay` are part of the cache key, because they determine which files the index lists.
    """
    return _GuidIndex(directories)


def find_asset(project: UnityProject | None, reference: Reference, suffixes: Collection[str]) -> Path | None:
    """Returns the path of the asset in `project` with the GUID of `reference` and one of `suffixes`.

    Returns None if no asset matches, and raises ShaderproofError if several do.
    """
    if project is None:
        return None
    guid, index = reference.guid, _get_index(project.asset_directories, get_sandbox(), get_overlay())
    index.refresh_index(project)
    assets = index.find_assets(guid, suffixes)
    if any(guid not in _read_guids(asset) for asset in assets):  # a .meta file was edited in place
        index.rebuild_index()
        assets = index.find_assets(guid, suffixes)
    if not assets:
        reject_incomplete_search(index.denied_paths, f"the GUID {guid}", reference.span)
    paths = filter_imported_assets(map(Path, assets), Path(reference.span.source.name))
    for path in paths:
        read_text(get_meta_path(path))  # rejects a merge conflict
    if len(paths) > 1:
        message = f"{len(paths)} assets have the GUID {guid}: {', '.join(map(str, paths))}"
        raise ShaderproofError(Diagnostic(f"{message}; delete the .meta file of each copy", reference.span))
    return paths[0] if paths else None


def list_assets_by_guid(project: UnityProject, guid: str, suffixes: Collection[str]) -> list[Path]:
    """Returns every asset in `project` with `guid` and one of `suffixes`. Unlike `find_asset`, it never raises."""
    index = _get_index(project.asset_directories, get_sandbox(), get_overlay())
    index.refresh_index(project)
    return sorted(map(Path, index.find_assets(guid, suffixes)))


def read_guid(asset: Path) -> str:
    """Returns the GUID in the `.meta` file of `asset`, or an empty string."""
    return min(_read_guids(str(asset)), default="")


def list_encrypted_assets(project: UnityProject, suffixes: Collection[str]) -> list[Path]:
    """Returns the assets in `project` with one of `suffixes` whose GUID is encrypted, as the Tuanjie editor does."""
    index = _get_index(project.asset_directories, get_sandbox(), get_overlay())
    index.refresh_index(project)
    unindexed = (Path(asset) for asset in index.list_assets(suffixes) if not _read_guids(asset))
    return [path for path in unindexed if _ENCRYPTED_GUID.search(read_text(get_meta_path(path)).text)]


def find_meta_owner(project: UnityProject, reference: Reference) -> Path | None:
    """Returns the path in `project` whose `.meta` file has the GUID of `reference`, even if that path does not exist.

    This function reads every `.meta` file, so it serves to explain why `find_asset` found nothing.
    """
    index = _get_index(project.asset_directories, get_sandbox(), get_overlay())
    index.refresh_index(project)
    if owner := index.find_meta_owner(reference.guid):
        return Path(owner)
    reject_incomplete_search(index.denied_paths, f"the GUID {reference.guid}", reference.span)
    return None
