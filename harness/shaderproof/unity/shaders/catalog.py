"""Finds shaders by the path in a case, and by the name in a FallBack or UsePass command."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source, Span, UnsupportedError, format_suggestion
from shaderproof.frontend import shaderlab
from shaderproof.frontend.shaderlab.model import Shader
from shaderproof.overlay import has_entry, is_link
from shaderproof.sandbox import has_file, is_readable
from shaderproof.unity.dependencies import DATA_DIRECTORY, cache_with_dependencies, record_index_lookup, watch_path
from shaderproof.unity.importers.files import check_asset
from shaderproof.unity.installation import Installation
from shaderproof.unity.scene import BUILTIN
from shaderproof.unity.serialization.builtin_ids import BUILTIN_SHADERS
from shaderproof.unity.serialization.project_installation import resolve_installation
from shaderproof.unity.serialization.project_layout import (
    UnityProject,
    filter_imported_assets,
    find_project,
    reject_incomplete_search,
    walk_assets,
)
from shaderproof.unity.shaders.shader_files import GRAPH_SUFFIX, SUB_GRAPH_SUFFIX, scan_graph_name
from shaderproof.util.disk_cache import CacheEntry

_LEGACY_PREFIX = "Legacy Shaders/"


class _ShaderIndex(NamedTuple):
    paths_by_name: dict[str, list[str]]
    denied_paths: list[str]  # the directories and shaders that are outside the sandbox
    graph_paths: list[Path]

    def find_paths(self, name: str) -> list[Path]:
        """Returns the shaders and graphs called `name`. Only a graph whose file name ends `name` is read."""
        record_index_lookup(name)
        paths = list(map(Path, self.paths_by_name.get(name, ())))
        for path in self.graph_paths:
            if name.endswith(path.stem):
                watch_path(path)
                with suppress(ShaderproofError):
                    paths += [path] if scan_graph_name(Source.read_file(path)) == name else []
        return paths


def load_shader(location: str) -> Shader:
    """Returns the shader or graph at `location`, which is a path or a built-in shader's name. Errors are cached too."""
    if isinstance(result := _load_shader_or_error(location), ShaderproofError):
        raise result.with_traceback(None)
    return result


@cache_with_dependencies(256)
def _load_shader_or_error(location: str) -> Shader | ShaderproofError:
    if location.startswith(BUILTIN):
        name = location.removeprefix(BUILTIN)
        if shader := load_builtin_shader(name):
            return shader
        if name in BUILTIN_SHADERS.values():
            raise UnsupportedError(f"the built-in shader '{name}' is not supported")
        raise ShaderproofError(f"there is no built-in shader '{name}'{format_suggestion(name, list_shader_names(()))}")
    path = Path(location)
    if not path.suffix and is_readable(path) and not has_entry(path):
        raise ShaderproofError(
            f"no such file: {path}; specify the path of a .shader file instead of the shader's name, "
            f'or a built-in shader as in "{BUILTIN}Standard"'
        )
    check_asset(path)
    if path.suffix.lower() == SUB_GRAPH_SUFFIX:
        raise ShaderproofError(f"{path} is a sub graph, not a shader; specify a {GRAPH_SUFFIX} file that uses it")
    try:
        if path.suffix.lower() == GRAPH_SUFFIX:
            return _load_graph(path, resolve_installation(find_project(path)))
        return shaderlab.parse_shader(Source.read_file(path, bundled=path.is_relative_to(DATA_DIRECTORY)))
    except ShaderproofError as error:
        return error


def specialize_shader(shader: Shader, installation: Installation) -> Shader:
    """Returns `shader` as `installation` imports it. `load_shader` generates a graph for its own project's version."""
    path = Path(shader.source.name)
    return _load_graph(path, installation) if path.suffix.lower() == GRAPH_SUFFIX else shader


def _load_graph(path: Path, installation: Installation) -> Shader:
    from shaderproof.unity.shaders.codegen.shader_graph.loader import load_graph_shader, select_graph_version

    return load_graph_shader(path, select_graph_version(installation))


@cache
def _index_builtin_shaders() -> dict[str, str]:
    """Returns the path of each built-in shader by name. Legacy shaders are also listed by their Unity 4 names."""
    root = DATA_DIRECTORY / "builtin_shaders"
    index = CacheEntry(f"shader index {root}").get_or_create_object(lambda: _index_shaders(root, recursive=True))
    paths = {name: path for name, [path] in index.paths_by_name.items()}
    return {name.removeprefix(_LEGACY_PREFIX): path for name, path in paths.items()} | paths


def load_builtin_shader(name: str) -> Shader | None:
    return load_shader(_index_builtin_shaders()[name]) if name in _index_builtin_shaders() else None


def find_shader(name: str, reference: Span, shader_dirs: Iterable[str], project: UnityProject | None) -> Shader | None:
    """Returns the shader called `name` for the FallBack or UsePass at `reference`, or None if there is none.

    Searches `shader_dirs`, `project` and the built-in shaders. Raises ShaderproofError if `name` is ambiguous.
    """
    locations = locate_shaders(name, reference.source, shader_dirs, project)
    if len(locations) > 1:
        message = f"{len(locations)} shaders have the name '{name}': {', '.join(locations)}"
        hint = "rename the copies, or put the intended one's directory first in `shader_dirs`"
        raise ShaderproofError(Diagnostic(f"{message}; {hint}", reference))
    return load_shader(locations[0]) if locations else None


def locate_shaders(name: str, referrer: Source, shader_dirs: Iterable[str], project: UnityProject | None) -> list[str]:
    """Returns the paths of the shaders called `name` in the first scope that has any. Names are case-sensitive.

    The scopes are each of `shader_dirs`, the directory of `referrer` with its project, and the built-in shaders. So, as
    in Unity, a project's shader overrides the built-in shader of the same name, except for references from other
    built-in shaders.
    """
    builtin_shaders = _index_builtin_shaders()
    builtin = [Path(builtin_shaders[name])] if name in builtin_shaders else []
    if referrer.bundled:
        return list(map(str, builtin))
    referrer_path = Path(referrer.name)
    names = [name, _LEGACY_PREFIX + name] if _LEGACY_PREFIX + name in builtin_shaders else [name]

    def search_scope(*indexes: _ShaderIndex) -> list[str]:
        paths = [path for index in indexes for alias in names for path in index.find_paths(alias)]
        if builtin:  # an overriding shader may fall back to the original
            paths = [path for path in paths if path.resolve() != referrer_path.resolve()]
        # With the built-in shader as a candidate, a copy in a sample that is not imported is filtered out.
        paths = [path for path in filter_imported_assets([*paths, *builtin], referrer_path) if path not in builtin]
        if not paths:
            reject_incomplete_search((path for index in indexes for path in index.denied_paths), f"the shader '{name}'")
        return list(map(str, paths))

    for directory in shader_dirs:
        if locations := search_scope(_index_shaders(Path(directory), recursive=True)):
            return locations
    directories = project.asset_directories if project else ()
    project_indexes = [_index_shaders(directory, recursive=True) for directory in directories]
    sibling_index = _index_shaders(referrer_path.parent, recursive=False)
    return search_scope(sibling_index, *project_indexes) or list(map(str, builtin))


def list_shader_names(shader_dirs: Iterable[str]) -> list[str]:
    return [
        *_index_builtin_shaders(),
        *(name for directory in shader_dirs for name in _index_shaders(Path(directory), recursive=True).paths_by_name),
    ]


@cache_with_dependencies(32)
def _index_shaders(root: Path, *, recursive: bool) -> _ShaderIndex:
    """Returns the paths of the shaders under `root`, by shader name."""
    index = _ShaderIndex({}, [], [])
    watch_path(root)
    directories = walk_assets(root, on_denied=index.denied_paths.append if recursive else lambda _: None)
    for directory, files in islice(directories, None if recursive else 1):
        watch_path(Path(directory))
        index.graph_paths.extend(sorted(Path(directory, file) for file in files if file.lower().endswith(GRAPH_SUFFIX)))
        for path in sorted(Path(directory, file) for file in files if file.lower().endswith(".shader")):
            watch_path(path)
            if is_link(path) and not is_readable(path):
                index.denied_paths.append(str(path))
            with suppress(ShaderproofError):  # an unreadable file must not fail the cases of other shaders
                if has_file(path) and (name := shaderlab.scan_shader_name(Source.read_file(path))):
                    index.paths_by_name.setdefault(name, []).append(str(path))
    return index
