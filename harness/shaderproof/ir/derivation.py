"""Derives a shader with a pass that runs only if a backend has no cached code for its result."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from shaderproof.ir.program import ShaderModule
from shaderproof.util.disk_cache import CacheEntry


def derive_shader(source: ShaderModule, name: str, transform: Callable[[ShaderModule], ShaderModule]) -> ShaderModule:
    """Returns `transform(source)`, with its summary from the disk cache and its body computed on first use.

    `name` must identify `transform` with all its parameters.
    """
    digest = hashlib.sha256(f"{name} {source.digest}".encode()).hexdigest()
    get_result = cache(partial(transform, source))

    def create_summary() -> dict[str, Any]:
        get_result().digest = digest  # hashing the text of the body takes half as long as the pass
        return get_result().create_summary()

    summary = CacheEntry(f"summary {digest}").get_or_create_object(create_summary)
    return ShaderModule(source.stage, lambda: get_result().body, source.output_stream, summary)
