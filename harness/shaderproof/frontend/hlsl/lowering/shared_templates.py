"""Shares the templates of calls between programs, such as the variants of a pass or the shaders of a package."""

from __future__ import annotations

from collections.abc import Hashable

from shaderproof.frontend.hlsl import syntax
from shaderproof.frontend.hlsl.lowering.context import CallTemplate, LoweringContext

_MAX_SIZE = 200_000  # IR statements, of about 200 bytes each
_ENTRY_SIZE = 20  # the size of a key, in statements


class _TemplateCache:
    """A cache like `LoweringContext.templates`, which is emptied when it exceeds `_MAX_SIZE`."""

    def __init__(self) -> None:
        self.templates: dict[Hashable, CallTemplate | None] = {}
        self._size = 0

    def add_template(self, key: Hashable, template: CallTemplate | None) -> None:
        if self._size > _MAX_SIZE:
            self.templates, self._size = {}, 0
        self.templates[key] = template
        self._size += _ENTRY_SIZE + (template.statement_count if template else 0)


_cache = _TemplateCache()


def import_template(context: LoweringContext, function: syntax.FunctionDeclaration, key: Hashable) -> None:
    """Copies the entry that another program has for the call of `function` with `key` to `context.templates`."""
    if (shared_key := _create_shared_key(context, function, key)) in _cache.templates:
        context.templates[key] = _cache.templates[shared_key]


def export_template(context: LoweringContext, function: syntax.FunctionDeclaration, key: Hashable) -> None:
    """Offers the entry of `context.templates` for the call of `function` with `key` to other programs."""
    if not context.errors and (shared_key := _create_shared_key(context, function, key)):
        _cache.add_template(shared_key, context.templates[key])


def _create_shared_key(context: LoweringContext, function: syntax.FunctionDeclaration, key: Hashable) -> Hashable:
    """Returns `key` with the closure of `function`, or None if its IR may depend on the rest of this program."""
    if not (keys := context.declaration_keys) or context.fixpoint.unrolled:
        return None
    closure = keys.get_closure(function)
    for lvalue in filter(None, map(context.globals.get, closure.declarations)):
        if lvalue.storage.variables is not None or not lvalue.storage.is_constant:
            return None
    return key, closure, context.options
