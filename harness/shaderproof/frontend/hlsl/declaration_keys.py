"""Computes cache keys for the type checks of a program's declarations, and the call graph of its functions.

A declaration's key is a digest of its preprocessed tokens, and of the signatures, variables, types and fields that its
identifiers name. It has no source location, and is the same in every process. So a function is checked once for all
the variants, passes, files and runs in which nothing that it uses differs.
"""

from __future__ import annotations

import hashlib
import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from msgspec.structs import astuple

from shaderproof.frontend.hlsl import limits, syntax
from shaderproof.frontend.hlsl.options import KEYWORD_DECLARED_SUFFIX
from shaderproof.frontend.hlsl.symbols import MEMBER_PREFIX, SymbolTable, is_bundled, merge_indices
from shaderproof.frontend.hlsl.syntax import Declaration, FunctionDeclaration
from shaderproof.frontend.hlsl.tokens import Token

_NAME = re.compile(r"(?:\. |(?<![\w.]))[A-Za-z_]\w*")
_CALL = re.compile(r"\b([A-Za-z_]\w*) \(")
# A declaration with an initializer list, or a cast of anything but a literal.
_LAYOUT_USE = re.compile(r"\b(\w++) \w++ (?:\[[^]]*+\] )*+= \{|\( (\w++) \) [A-Za-z_(]")


class _Text(NamedTuple):
    digest: int
    names: frozenset[str]  # that of a member has `MEMBER_PREFIX`
    layout_names: frozenset[str] = frozenset()  # the possible types of which it depends on all fields
    called_names: tuple[str, ...] = ()


class Closure(NamedTuple):
    """A declaration and all that it names, even indirectly, in source order."""

    declarations: tuple[Declaration, ...]
    context_digest: int  # of all else that they depend on


@lru_cache(maxsize=1 << 14)
def _digest_name(name: str) -> int:
    return _digest_text(name)


def _digest_text(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=7).digest())


@lru_cache(maxsize=1 << 15)
def _summarize_interface(declaration: Declaration) -> _Text:
    """Returns the summary of `declaration`, without the body if it is a function."""
    if is_plain_variable(declaration):
        assert isinstance(declaration, syntax.VariableDeclaration)
        text = f"{is_bundled(declaration)} {sorted(declaration.modifiers)} {declaration.type} {declaration.name}"
        return _Text(_digest_name(text), frozenset())
    words, names = [str(is_bundled(declaration))], declaration.name.split("::")[:-1]
    pending: list[object] = [declaration]
    if isinstance(declaration, FunctionDeclaration):
        pending = [declaration.name, declaration.return_type, declaration.parameters, declaration.modifiers]
        pending += [declaration.semantic, list(declaration.attributes.items()), declaration.tokens is None]
    while pending:
        if isinstance(item := pending.pop(), syntax.Node):
            words.append(type(item).__name__)
            pending += astuple(item)
            if isinstance(item, syntax.NamedType | syntax.Name | syntax.Call):
                names += item.name.split("::")
            elif isinstance(item, syntax.String):  # as in the attribute `patchconstantfunc`
                names.append(item.token.text.strip('"'))
            elif isinstance(item, syntax.Member):
                names.append(MEMBER_PREFIX + item.token.text)
        elif isinstance(item, list | tuple | frozenset):
            words.append(str(len(item)))
            pending += sorted(item) if isinstance(item, frozenset) else item
        else:
            words.append(item.text if isinstance(item, Token) else str(item))
    has_layouts = syntax.InitializerList.__name__ in words or syntax.Cast.__name__ in words
    return _Text(_digest_text(" ".join(words)), frozenset(names), frozenset(names if has_layouts else ()))


def is_plain_variable(declaration: Declaration) -> bool:
    """Returns whether `declaration` is a variable of a built-in type, without an initializer."""
    if type(declaration) is not syntax.VariableDeclaration:
        return False
    return declaration.initializer is None and not isinstance(declaration.type, syntax.Node)


@lru_cache(maxsize=1 << 13)
def _summarize_declaration(declaration: Declaration) -> _Text:
    """Returns the summary of all of `declaration`. It has its own name, so that a redefinition changes its key."""
    interface = _summarize_interface(declaration)
    names = interface.names | {declaration.name.rpartition("::")[2]}
    if not isinstance(declaration, FunctionDeclaration) or not declaration.tokens:
        return interface._replace(names=names)
    body = _summarize_body_text(" ".join([token.text for token in declaration.tokens]), "::" in declaration.name)
    layout_names = interface.layout_names | body.layout_names
    return _Text(hash((interface.digest, body.digest)), names | body.names, layout_names, body.called_names)


@lru_cache(maxsize=1 << 11)
def _summarize_body_text(text: str, is_member: bool) -> _Text:
    names = set(_NAME.findall(text))
    names.update([MEMBER_PREFIX + name for name in names] if is_member else ())
    called_names = tuple(dict.fromkeys(_CALL.findall(text)))
    layout_names = frozenset(declared or cast for declared, cast in _LAYOUT_USE.findall(text))
    return _Text(_digest_text(text), frozenset(names.union(called_names)), layout_names, called_names)


@lru_cache(maxsize=1 << 14)
def _summarize_statement_text(text: str) -> _Text:
    return _Text(_digest_text(text), frozenset(_NAME.findall(text)))


def _list_declared_names(declaration: Declaration) -> list[str]:
    """Returns the unqualified name of `declaration`, and the names of its fields with `MEMBER_PREFIX`."""
    fields = declaration.fields if isinstance(declaration, syntax.StructType) else ()
    return [declaration.name.rpartition("::")[2], *(MEMBER_PREFIX + field.token.text for field in fields)]


def clear_summary_caches() -> None:
    """Releases the declarations that keys were computed for."""
    for function in (_summarize_interface, _summarize_declaration, _summarize_body_text):
        function.cache_clear()


class DeclarationKeys:
    """The keys of the declarations in `symbols`. `context` describes all else that their type checks depend on."""

    def __init__(self, symbols: SymbolTable, context: str) -> None:
        self._symbols, self._order, self._context_digest = symbols, symbols.order, _digest_text(context)
        self._qualified = symbols.index_qualified_declarations()
        self._fields = merge_indices(group.fields for group in symbols.groups)
        self._type_names = {name.rpartition("::")[2] for name in symbols.types}
        self._keywords = {
            name.removesuffix(KEYWORD_DECLARED_SUFFIX)
            for name in symbols.macros
            if name.endswith(KEYWORD_DECLARED_SUFFIX)
        }
        self._global_names = self._keywords.union(
            symbols.variables, symbols.types, symbols.functions, self._qualified, self._fields
        )
        self._digests: dict[str, int] = {}  # of all that each name refers to
        self._last_declarations: dict[str, Declaration] = {}  # with each name
        self._dependents: dict[str, set[str]] = {}  # the names whose digests may depend on that of each name
        self._keys: dict[Declaration, int] = {}
        self._closures: dict[Declaration, Closure] = {}
        self._depth = 0

    def inherit_keys(self, other: DeclarationKeys) -> None:
        """Copies the digests and keys of `other`, a similar program, that do not depend on how the programs differ.

        Nothing is copied if this program already has digests, or has the common declarations in another order.
        """
        if self._digests or self._context_digest != other._context_digest:
            return
        order, other_order = self._order, other._order
        if list(filter(order.__contains__, other_order)) != list(filter(other_order.__contains__, order)):
            return
        differing = order.keys() ^ other_order.keys()
        changed_names = (self._keywords ^ other._keywords).union(*map(_list_declared_names, differing))
        pending = list(changed_names)
        while pending:
            pending += (dependents := other._dependents.get(pending.pop(), set()) - changed_names)
            changed_names |= dependents
        self._digests, self._last_declarations = other._digests.copy(), other._last_declarations.copy()
        self._dependents = other._dependents
        for name in changed_names:
            self._digests.pop(name, None)
            self._last_declarations.pop(name, None)
        self._keys = {
            declaration: key
            for declaration, key in other._keys.items()
            if changed_names.isdisjoint((text := _summarize_declaration(declaration)).names)
            and self._type_names.isdisjoint(text.layout_names)
        }

    def compute_key(self, declaration: Declaration) -> int:
        if (key := self._keys.get(declaration)) is None:
            text = _summarize_declaration(declaration)
            layout_digest = 0 if self._type_names.isdisjoint(text.layout_names) else self._layout_digest
            digest = self._combine_text(text, self._order[declaration])
            key = self._keys[declaration] = hash((self._context_digest, digest, layout_digest))
        return key

    def summarize_statement(self, text: str, function: Declaration) -> tuple[int, frozenset[str]]:
        """Returns a digest of the statement `text` in `function` and of the globals that it names, and its names."""
        summary = _summarize_statement_text(text)
        digest = self._combine_text(summary, self._order[function])
        return hash((self._context_digest, digest, is_bundled(function))), summary.names

    def compute_closure_key(self, declaration: Declaration) -> int:
        """Returns a key for `declaration` and every declaration that it names, even indirectly."""
        closure = self.get_closure(declaration)
        digests = [_summarize_declaration(item).digest for item in (declaration, *closure.declarations)]
        return hash((closure.context_digest, *digests))

    def get_closure(self, declaration: Declaration) -> Closure:
        if declaration not in self._closures:
            declarations, visited_names = [declaration], set[str]()
            for item in declarations:  # the list grows
                names = (_summarize_declaration(item).names & self._global_names) - visited_names
                visited_names |= names
                for name in names:
                    declarations += self._list_declarations(name.removeprefix(MEMBER_PREFIX))
            context_digest = hash((self._context_digest, *map(_digest_name, sorted(self._keywords & visited_names))))
            ordered = sorted(set(declarations), key=self._order.__getitem__)
            self._closures[declaration] = Closure(tuple(ordered), context_digest)
        return self._closures[declaration]

    def uses_user_declaration(self, function: FunctionDeclaration) -> bool:
        """Returns whether `function` names a global variable, type or function of user code."""
        return not self._user_names.isdisjoint(_summarize_declaration(function).names)

    @cached_property
    def _user_names(self) -> set[str]:
        return {item.name.rpartition("::")[2] for group in self._symbols.groups for item in group.user_declarations}

    @cached_property
    def _layout_digest(self) -> int:
        """A digest of every field of every struct."""
        declarations = (item for group in self._symbols.groups for item in group.types.values())
        structs = [item for item in declarations if type(item) is syntax.StructType]
        return hash(tuple([self._digest_interface(struct, self._order[struct]) for struct in structs]))

    def _digest_interface(self, declaration: Declaration, position: int) -> int:
        text = _summarize_interface(declaration)
        return self._combine_text(text, position) if text.names else text.digest

    def _combine_text(self, text: _Text, position: int) -> int:
        """Returns a digest of `text` and of what its names refer to in the declaration at `position`."""
        names = text.names & self._global_names
        for name in sorted(names.difference(self._digests)):
            if name not in self._digests:
                self._bind_name(name)
        digest = text.digest + sum(map(self._digests.__getitem__, names))
        last_declarations = filter(None, map(self._last_declarations.get, names))
        if max(map(self._order.__getitem__, last_declarations), default=-1) > position:
            for name in names:
                if later_count := sum(self._order[item] > position for item in self._list_declarations(name)):
                    digest += hash((self._digests[name], later_count))
        return digest

    def _list_declarations(self, name: str) -> list[Declaration]:
        """Returns the global declarations whose unqualified name is `name`."""
        symbols = self._symbols
        declarations: list[Declaration] = [*symbols.functions.get(name, ()), *self._qualified.get(name, ())]
        for declaration in (symbols.variables.get(name), symbols.types.get(name)):
            if declaration:
                declarations.append(declaration)
                if declaration in symbols.replaced:
                    declarations.append(symbols.replaced[declaration])
        return declarations

    def _bind_name(self, name: str) -> None:
        """Computes the digest of the declarations or fields called `name`. That of a struct omits its fields."""
        declarations = self._list_declarations(name)
        digests = [_digest_name(name), name in self._keywords]
        self._digests[name] = digests[0]  # for declarations that refer to each other
        if declarations:
            self._last_declarations[name] = max(declarations, key=self._order.__getitem__)
        if self._depth < limits.MAX_NESTING // 2:
            self._depth += 1
            for item in declarations:
                if type(item) is syntax.StructType:
                    digests.append(_digest_name(f"{is_bundled(item)} {[base.name for base in item.bases]}"))
                else:
                    digests.append(self._digest_dependency(name, item, item))
            for struct, field in self._fields.get(name, ()):  # a field's name is qualified by its struct's
                digests.append(self._digest_dependency(name, field, struct))
            self._depth -= 1
        self._digests[name] = hash(tuple(digests))

    def _digest_dependency(self, name: str, declaration: Declaration, outermost: Declaration) -> int:
        """Returns the digest of `declaration`, which is called `name` and is `outermost` or one of its fields."""
        for used_name in _summarize_interface(declaration).names:
            self._dependents.setdefault(used_name, set()).add(name)
        return self._digest_interface(declaration, self._order[outermost])

    def list_reachable_functions(self, name: str) -> list[FunctionDeclaration]:
        """Returns the functions called `name`, and every function with a name that they call, even indirectly."""
        functions, visited_names = self._list_definitions(name), {name}
        for function in functions:  # the list grows
            for callee in _summarize_declaration(function).called_names:
                if callee not in visited_names:
                    visited_names.add(callee)
                    functions += self._list_definitions(callee) if callee in self._global_names else ()
        return functions

    def _list_definitions(self, name: str) -> list[FunctionDeclaration]:
        return [item for item in self._list_declarations(name) if type(item) is FunctionDeclaration and item.tokens]
