"""Caches compiled variants on disk, so that a later run does not parse their HLSL again.

An entry lists each `#include` with the file that it resolved to. The entry is valid only while each `#include` resolves
to a file with the same name and text, so a new file that shadows an included file also invalidates the entry.
"""

from __future__ import annotations

import hashlib
import io
import pickle
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from contextvars import ContextVar
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from shaderproof import ir
from shaderproof.diagnostics import Source, Span
from shaderproof.frontend import hlsl
from shaderproof.unity.dependencies import record_file_dependency
from shaderproof.util.disk_cache import CacheEntry
from shaderproof.util.garbage_collection import pause_garbage_collection

Includes = Mapping[hlsl.IncludeRequest, Source]

_sources: ContextVar[Sequence[Source]] = ContextVar("sources")  # the sources of the entry being deserialized


@pause_garbage_collection()
def load_or_compile_variant[T](
    texts: Sequence[Span], settings: str, resolver: hlsl.IncludeResolver, compile_: Callable[[], tuple[T, Includes]]
) -> T:
    """Returns the cached result of `compile_`, or calls it and caches the result.

    The result must depend only on `texts`, `settings` and the files that it includes, which `resolver` finds.
    """
    sources = list(dict.fromkeys(span.source for span in texts))
    ranges = [(sources.index(span.source), span.start, span.end) for span in texts]
    entry = CacheEntry(f"{[_fingerprint_source(source) for source in sources]} {ranges} {settings}")
    if data := entry.read_contents():
        file = io.BytesIO(data)
        expected = pickle.load(file)
        resolved = [resolver.resolve_include(request) for request in expected]
        if [source and _fingerprint_source(source) for source in resolved] == list(expected.values()):
            included = list(filter(None, resolved))
            for source in included:
                if not source.bundled:
                    record_file_dependency(Path(source.name))
            result: T = _deserialize_item(sources + included, file.read())
            return result
    result, includes = compile_()
    with suppress(RecursionError):  # a deeply nested shader is not cached
        expected = {request: _fingerprint_source(source) for request, source in includes.items()}
        entry.write_contents(pickle.dumps(expected) + _serialize_item([*sources, *includes.values()], result))
    return result


@lru_cache(maxsize=512)
def _fingerprint_source(source: Source) -> tuple[str, bool, bytes]:
    return source.name, source.bundled, hashlib.sha256(source.text.encode(errors="surrogatepass")).digest()


def _serialize_item(sources: Sequence[Source], item: object) -> bytes:
    """Returns the pickled `item`, with each of `sources` stored as its index.

    An `ir.ControlRegion` is stored before its body, because the exits in the body refer back to the region.
    """
    indices = {source: index for index, source in enumerate(sources)}

    def reduce_value(value: ir.Value) -> Any:
        if value.op is ir.Op.CONSTANT:  # equal constants are one object
            return ir.make_constant, (value.type, value.data)
        return ir.Value, (value.op, value.type, value.args, value.data, value.span)

    file = io.BytesIO()
    pickler = pickle.Pickler(file)
    pickler.dispatch_table = {
        ir.Value: reduce_value,
        ir.ControlRegion: lambda region: (
            ir.ControlRegion,
            (region.is_loop, [], region.span),
            (None, {"body": region.body}),
        ),
        ir.ShaderModule: lambda module: (
            _restore_shader,
            (module.stage, _serialize_item(sources, module.body), module.output_stream, module.create_summary()),
        ),
        Source: lambda source: (_get_source, (indices[source],)) if source in indices else source.__reduce__(),
    }
    pickler.dump(item)
    return file.getvalue()


def _deserialize_item(sources: Sequence[Source], data: bytes) -> Any:
    token = _sources.set(sources)
    try:
        return pickle.loads(data)
    finally:
        _sources.reset(token)


def _get_source(index: int) -> Source:
    return _sources.get()[index]


def _restore_shader(
    stage: ir.ShaderStage, body: bytes, output_stream: ir.OutputStream | None, summary: Mapping[str, object]
) -> ir.ShaderModule:
    return ir.ShaderModule(stage, partial(_deserialize_item, _sources.get(), body), output_stream, summary)
