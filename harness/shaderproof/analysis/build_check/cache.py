"""The build check's disk cache: the results of assets and programs, and the keys of valid declarations.

An entry is valid for the same contents of its files, so it survives a fresh checkout. Errors are cached too.
"""

from __future__ import annotations

import hashlib
import io
import pickle
from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from shaderproof.diagnostics import ShaderproofError, Source, Span
from shaderproof.overlay import list_directory, redirect_path
from shaderproof.sandbox import get_sandbox, has_file, is_readable
from shaderproof.unity.dependencies import (
    Dependencies,
    read_file_signature,
    record_dependencies,
    record_file_dependency,
    track_dependencies,
)
from shaderproof.util.disk_cache import CacheEntry

if TYPE_CHECKING:
    from shaderproof.frontend import hlsl

_MAX_EMBEDDED_CHARACTERS = 1 << 14  # the text of a larger source is read from its file again


def _digest_text(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


def _digest_path(path: Path) -> bytes | None:
    """Returns a digest of a file's contents or a directory's entry names, or None if `path` cannot be read."""
    with suppress(OSError, ValueError):
        if has_file(path) and is_readable(path):
            with redirect_path(path).open("rb") as file:
                return hashlib.file_digest(file, "sha256").digest()
        if is_readable(path):
            return _digest_text(repr(sorted(list_directory(path))))
    return None


def _serialize_item(item: object, get_reference: Callable[[object], object]) -> bytes:
    file = io.BytesIO()
    pickler = pickle.Pickler(file)
    pickler.persistent_id = get_reference  # type: ignore[method-assign]
    pickler.dump(item)
    return file.getvalue()


def _deserialize_item(data: bytes, resolve_reference: Callable[[Any], object]) -> Any:
    unpickler = pickle.Unpickler(io.BytesIO(data))
    unpickler.persistent_load = resolve_reference  # type: ignore[method-assign]
    return unpickler.load()


def load_or_build_asset[T](settings: str, build: Callable[[], T]) -> T:
    """Returns the cached result of `build` if no path that it depends on has changed, or else calls it."""
    entry = CacheEntry(f"built asset {settings} {get_sandbox()}")
    if data := entry.read_contents():
        dependencies, digests, result_data = pickle.loads(data)
        signatures = {path: read_file_signature(path) for path in dependencies.signatures}
        changed = (path for path, signature in dependencies.signatures.items() if signatures[path] != signature)
        if all(_digest_path(path) == digests[path] for path in changed):
            record_dependencies(Dependencies(dependencies.files, signatures, dependencies.identifiers))
            sources: dict[str, Source] = {}
            result: T = _deserialize_item(
                result_data, lambda name: sources.get(name) or sources.setdefault(name, Source.read_file(Path(name)))
            )
            return result
    with track_dependencies() as dependencies:
        result = build()
    digests = {path: _digest_path(path) for path in dependencies.signatures}
    if dependencies.is_up_to_date():  # no file was saved during the build
        result_data = _serialize_item(result, lambda item: _get_file_reference(item, dependencies))
        entry.write_contents(pickle.dumps((dependencies, digests, result_data)))
    return result


def _get_file_reference(item: object, dependencies: Dependencies) -> str | None:
    if type(item) is Source and not item.bundled and len(item.text) > _MAX_EMBEDDED_CHARACTERS:
        with suppress(ShaderproofError):
            if (path := Path(item.name)) in dependencies.files and Source.read_file(path).text == item.text:
                return item.name
    return None


def load_or_build_program[T](
    settings: str, parts: Sequence[Span], resolver: hlsl.IncludeResolver, build: Callable[[], T]
) -> T:
    """Returns the cached result of `build`, or calls it. It must depend only on `settings`, `parts` and their includes.

    Spans in `parts` are stored relative to them, so an edit elsewhere in their file leaves the entry valid, and an
    equal program in another file of the same directory has the same entry.
    """
    own_source = parts[0].source
    digests = [_digest_text(part.source.text[part.start : part.end]) for part in parts]
    entry = CacheEntry(f"built program {Path(own_source.name).parent} {digests} {settings}")

    def resolve_includes(requests: Sequence[hlsl.IncludeRequest]) -> tuple[list[Source], list[object]]:
        resolved = [resolver.resolve_include(request) for request in requests]
        for source in resolved:
            if source and not source.bundled:
                record_file_dependency(Path(source.name))
        fingerprints = [item and (item.name, item.bundled or _digest_text(item.text)) for item in resolved]
        return [own_source, *filter(None, resolved)], list(fingerprints)

    def resolve_reference(reference: int | tuple[int, int, int]) -> Source | Span:
        if isinstance(reference, int):
            return sources[reference]
        part = parts[reference[0]]
        return Span(part.source, part.start + reference[1], part.start + reference[2])

    if data := entry.read_contents():
        requests, expected, own_digest, result_data = pickle.loads(data)
        sources, fingerprints = resolve_includes(requests)
        if fingerprints == expected and (own_digest is None or own_digest == _digest_text(own_source.text)):
            result: T = _deserialize_item(result_data, resolve_reference)
            return result

    result, own_digest = build(), None
    requests = resolver.requests
    sources, fingerprints = resolve_includes(requests)
    indices = {source: index for index, source in enumerate(sources)}

    def get_reference(item: object) -> int | tuple[int, int, int] | None:
        nonlocal own_digest
        if type(item) is Span:
            for index, part in enumerate(parts):
                if item.source is part.source and part.start <= item.start <= part.end:
                    return index, item.start - part.start, item.end - part.start
        if item is own_source:
            own_digest = own_digest or _digest_text(own_source.text)
        return indices.get(item) if type(item) is Source else None

    result_data = _serialize_item(result, get_reference)
    entry.write_contents(pickle.dumps((requests, fingerprints, own_digest, result_data)))
    return result


def read_valid_keys(name: str) -> set[int]:
    """Returns the keys of the declarations that were valid when the program `name` was last built."""
    return set(array("q", CacheEntry(f"valid declarations {name}").read_contents() or b""))


def write_valid_keys(name: str, keys: set[int]) -> None:
    CacheEntry(f"valid declarations {name}").write_contents(array("q", keys).tobytes())
