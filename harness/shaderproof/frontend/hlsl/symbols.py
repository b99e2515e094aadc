"""The global symbol table of a program."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property
from itertools import chain, count
from typing import Any
from weakref import WeakKeyDictionary

from shaderproof.diagnostics import Diagnostic, ShaderproofError
from shaderproof.frontend.hlsl import limits, syntax
from shaderproof.frontend.hlsl.library import LibraryScope
from shaderproof.frontend.hlsl.parser.chunks import parse_runs
from shaderproof.frontend.hlsl.preprocessor.dialect import Dialect
from shaderproof.frontend.hlsl.preprocessor.preprocessor import TranslationUnit
from shaderproof.frontend.hlsl.syntax import Declaration
from shaderproof.frontend.hlsl.tokens import Token, TokenRun, create_error, create_note, create_warning, diagnose_error

MEMBER_PREFIX = ". "
"""The prefix that distinguishes a field's name from a global name."""

type OwnedField = tuple[syntax.StructType, syntax.VariableDeclaration]

_group_cache: WeakKeyDictionary[TranslationUnit, list[DeclarationGroup] | None] = WeakKeyDictionary()


class DeclarationGroup:
    """Consecutive global declarations, indexed by name. All programs that include them share the indices."""

    def __init__(self, declarations: list[Declaration]) -> None:
        self.declarations = declarations
        self.variables: dict[str, syntax.VariableDeclaration] = {}
        self.types: dict[str, syntax.StructType | syntax.Typedef] = {}
        self.functions: dict[str, list[syntax.FunctionDeclaration]] = {}
        function_count = 0
        for declaration in declarations:
            if isinstance(declaration, syntax.VariableDeclaration):
                self.variables[declaration.name] = declaration
            elif isinstance(declaration, syntax.FunctionDeclaration):
                self.functions.setdefault(declaration.name, []).append(declaration)
                function_count += 1
            else:
                self.types[declaration.name] = declaration
        self.has_redeclaration = len(self.variables) + len(self.types) + function_count < len(declarations)

    @cached_property
    def user_declarations(self) -> list[Declaration]:
        return [declaration for declaration in self.declarations if not is_bundled(declaration)]

    @cached_property
    def qualified(self) -> dict[str, list[Declaration]]:
        members: dict[str, list[Declaration]] = {}
        for declaration in self.declarations:
            if "::" in declaration.name:
                members.setdefault(declaration.name.rpartition("::")[2], []).append(declaration)
        return members

    @cached_property
    def fields(self) -> dict[str, list[OwnedField]]:
        """The fields of the structs, by their names with `MEMBER_PREFIX`."""
        fields: dict[str, list[OwnedField]] = {}
        for struct in self.types.values():
            if isinstance(struct, syntax.StructType):
                for field in struct.fields:
                    fields.setdefault(MEMBER_PREFIX + field.token.text, []).append((struct, field))
        return fields


def merge_indices[T](indices: Iterable[Mapping[str, list[T]]]) -> dict[str, list[T]]:
    """Returns the concatenation of each name's lists in `indices`. It shares the other lists with them."""
    merged: dict[str, list[T]] = {}
    for index in filter(None, indices):
        concatenated = {name: merged[name] + index[name] for name in merged.keys() & index.keys()}
        merged.update(index)
        merged.update(concatenated)
    return merged


class SymbolTable:
    """The global declarations by name. As in FXC, variables, types and functions have separate namespaces."""

    def __init__(self, unit: TranslationUnit, dialect: Dialect) -> None:
        self.dialect = dialect
        inclusions = ((operand.source, source) for source, operand in unit.included.values())
        self._library_scope = dialect.library.create_scope(inclusions) if dialect.library else None
        self.macros: Set[str] = frozenset()
        self.variables: dict[str, syntax.VariableDeclaration] = {}
        self.types: dict[str, syntax.StructType | syntax.Typedef] = {}
        self.replaced: dict[Declaration, Any] = {}  # the bundled variable or type that each key overrides
        self.resolved: dict[Declaration, Any] = {}  # types and signatures, cached during lowering
        errors: list[Diagnostic] = []
        self.groups = _parse_unit(unit, errors)
        self.functions = merge_indices(group.functions for group in self.groups)
        declarations = list(chain.from_iterable(group.declarations for group in self.groups))
        self.order = dict(zip(declarations, count()))  # source order; only earlier declarations are in scope
        if len(self.order) < len(declarations):  # a file is included twice
            self.order = dict(zip(dict.fromkeys(declarations), count()))
        for group in self.groups:
            self._add_variables_and_types(group, errors)
        if errors:
            raise ShaderproofError(*errors[: limits.MAX_ERRORS])

    def _add_variables_and_types(self, group: DeclarationGroup, errors: list[Diagnostic]) -> None:
        """Adds those of `group`, and appends the redefinitions to `errors`."""
        if (
            not group.has_redeclaration
            and self.variables.keys().isdisjoint(group.variables.keys())
            and self.types.keys().isdisjoint(group.types.keys())
        ):
            self.variables.update(group.variables)
            self.types.update(group.types)
            return
        for declaration in group.declarations:
            if isinstance(declaration, syntax.FunctionDeclaration):
                continue
            table: dict[str, Any] = (
                self.variables if isinstance(declaration, syntax.VariableDeclaration) else self.types
            )
            if not (first := table.get(declaration.name)) or _is_static_member_definition(declaration, first):
                table[declaration.name] = declaration
            elif declaration.name in self.dialect.redeclarable:
                pass
            elif self.can_replace(*sorted((first, declaration), key=is_bundled)):
                user_declaration, bundled = sorted((first, declaration), key=is_bundled)
                table[user_declaration.name], self.replaced[user_declaration] = user_declaration, bundled
            else:
                errors.append(diagnose_redefinition(declaration.token, first.token))

    def index_qualified_declarations(self) -> dict[str, list[Declaration]]:
        """Returns the members of structs and namespaces, other than fields, by their unqualified names."""
        return merge_indices(group.qualified for group in self.groups)

    def is_member(self, declaration: Declaration) -> bool:
        """Returns whether `declaration` is a struct member, as opposed to a namespace or global declaration."""
        return declaration.name.rpartition("::")[0] in self.types

    def _find_scope(self, declaration: Declaration) -> LibraryScope | None:
        """Returns the program's library scope if its index applies to `declaration`."""
        scope = self._library_scope
        return scope if scope and declaration.token.expansion_root.source in scope.sources else None

    def can_replace(self, declaration: Declaration, library_declaration: Declaration) -> bool:
        """Returns whether the user's `declaration` may redefine the bundled `library_declaration`."""
        if is_bundled(declaration) or not is_bundled(library_declaration):
            return False
        scope, entries = self._find_scope(library_declaration), _list_index_entries(library_declaration)
        if scope and scope.is_listed(entries):
            return scope.certain.isdisjoint(entries)
        return self.dialect.replaceable

    def diagnose_replacement(self, declaration: Declaration, library_declaration: Declaration) -> list[Diagnostic]:
        """Returns the warnings for the user's `declaration`, which replaces `library_declaration`."""
        if self._library_scope:
            return []
        message = f"the library also defines '{declaration.name}'; this one is used outside the library"
        library_note = create_note(library_declaration.token, "the library's is here")
        return [create_warning(declaration.token, message, library_note)]

    def is_available(self, declaration: Declaration, token: Token) -> bool:
        """Returns whether the library's version lets the code at `token` refer to `declaration`."""
        scope = None if token.source.bundled else self._find_scope(declaration)
        return not (scope and scope.is_absent(_list_index_entries(declaration)))

    def check_available(self, declarations: Sequence[Declaration], token: Token) -> None:
        """Raises an error if the library's version lets the code at `token` refer to none of `declarations`."""
        if self._library_scope and not any(self.is_available(declaration, token) for declaration in declarations):
            name, entries = declarations[0].name, set[str]().union(*map(_list_index_entries, declarations))
            has_other_overload = any(self.is_available(other, token) for other in self.functions.get(name, ()))
            subject = f"this overload of '{name}'" if has_other_overload else f"'{name}'"
            raise create_error(token, f"{subject} {self._library_scope.release.describe_absent_entries(entries, name)}")

    def is_field_available(self, struct_name: str, field_name: str) -> bool:
        """Returns False if `struct_name` is a library struct that has no `field_name` in the library's version."""
        scope = self._find_scope(struct) if (struct := self.types.get(struct_name)) else None
        return not (scope and scope.is_absent({f"{struct_name}.{field_name}"}))

    def check_field_available(self, struct_name: str, token: Token) -> None:
        """Raises an error if the library's version of the struct `struct_name` does not have the field at `token`."""
        if self._library_scope and not token.source.bundled and not self.is_field_available(struct_name, token.text):
            name = f"{struct_name}.{token.text}"
            raise create_error(token, f"'{name}' {self._library_scope.release.describe_absent_entries({name}, name)}")

    def check_macro_available(self, token: Token) -> None:
        """Raises an error if `token` names a library macro that the library's version does not have."""
        if (library := self.dialect.library) and token.text in library.absent_macros:
            absence = library.describe_absent_entries({f"#{token.text}"}, token.text)
            raise create_error(token, f"'{token.text}' {absence}")


def is_bundled(declaration: Declaration) -> bool:
    return declaration.token.expansion_root.source.bundled


def _list_index_entries(declaration: Declaration) -> set[str]:
    """Returns the entries of the library's index that may stand for `declaration`."""
    if not isinstance(declaration, syntax.FunctionDeclaration):
        return {declaration.name}
    required_count = sum(not parameter.initializer for parameter in declaration.parameters)
    counts = range(required_count, len(declaration.parameters) + 1)
    return {declaration.name, *(f"{declaration.name}/{count}" for count in counts)}


def diagnose_redefinition(token: Token, earlier: Token) -> Diagnostic:
    if token is earlier:
        return diagnose_error(token, f"redefinition of '{token.text}': its file is included twice, and has no guard")
    return diagnose_error(
        token, f"redefinition of '{token.text}'", create_note(earlier, "the earlier definition is here")
    )


def _is_static_member_definition(second: Declaration, first: Declaration) -> bool:
    """Returns whether `second` initializes a static member that `first` declared without a value."""
    if not isinstance(first, syntax.VariableDeclaration) or not isinstance(second, syntax.VariableDeclaration):
        return False
    return "::" in first.name and first.initializer is None and second.initializer is not None


def _parse_unit(unit: TranslationUnit, errors: list[Diagnostic]) -> list[DeclarationGroup]:
    """Parses and returns the declarations of `unit`, and appends syntax errors to `errors`.

    An include that starts and ends at a declaration boundary is parsed once and cached. Any other include is parsed
    together with the surrounding tokens.
    """
    if (cached := _group_cache.get(unit)) is not None:
        return cached
    groups: list[DeclarationGroup] = []
    pending: list[TokenRun] = []
    braces, first_error = 0, len(errors)
    for part in unit.parts:
        if isinstance(part, TranslationUnit) and _is_declaration_boundary(pending, braces) and _is_self_contained(part):
            groups += [DeclarationGroup(parse_runs(pending, errors))] if pending else ()
            groups += _parse_unit(part, errors)
            pending.clear()
        else:
            for run in part.iterate_runs() if isinstance(part, TranslationUnit) else (part,):
                pending.append(run)
                braces += run.unclosed_brace_count
    groups += [DeclarationGroup(parse_runs(pending, errors))] if pending else ()
    if len(errors) == first_error:
        _group_cache[unit] = groups
    return groups


def _is_self_contained(unit: TranslationUnit) -> bool:
    if unit not in _group_cache:
        parts = [part for part in unit.parts if not isinstance(part, TranslationUnit) or not _is_self_contained(part)]
        runs = list(TranslationUnit(parts).iterate_runs())
        if not _is_declaration_boundary(runs, sum(run.unclosed_brace_count for run in runs)):
            return False
        _group_cache[unit] = None
    return True


def _is_declaration_boundary(runs: list[TokenRun], unclosed_braces: int) -> bool:
    return not runs or (runs[-1].tokens[-1].text in (";", "}") and not unclosed_braces)
