"""Finds the functions that an entry point calls, from syntax trees and without resolving overloads by type."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Set
from functools import cached_property, lru_cache
from typing import NamedTuple

from shaderproof.diagnostics import ShaderproofError, Span
from shaderproof.frontend import hlsl
from shaderproof.frontend.hlsl import limits, syntax
from shaderproof.frontend.hlsl.parser.statements import parse_body
from shaderproof.frontend.hlsl.symbols import is_bundled
from shaderproof.frontend.hlsl.tokens import Token
from shaderproof.frontend.shaderlab.lexer import COMMENT
from shaderproof.ir import ShaderStage

_COMMENT = re.compile(COMMENT)
_IDENTIFIER = re.compile(r"\b[A-Za-z_]\w*")
_CONDITION = re.compile(r"^[ \t]*#[ \t]*(?:if|ifdef|ifndef|elif)\b((?:\\\r?\n|[^\n])*)", re.MULTILINE)


class SourceNames(NamedTuple):
    """The identifiers in a function's text before preprocessing, each with its first occurrence."""

    used: dict[str, Span]
    tested: dict[str, Span]  # those in the conditions of directives


class Function:
    """The facts about one function's body that do not depend on the rest of its program."""

    def __init__(self, declaration: syntax.FunctionDeclaration, body: syntax.Body) -> None:
        self.declaration, self.body = declaration, body
        self.is_bundled = is_bundled(declaration)
        self.nodes = list(syntax.walk_nodes(body.statements))
        self.calls = [node for node in self.nodes if type(node) is syntax.Call]
        self.method_calls = [node for node in self.nodes if type(node) is syntax.MethodCall]
        self.locals = [node for node in self.nodes if type(node) is syntax.VariableDeclaration]
        self.loops = [node for node in self.nodes if type(node) is syntax.Loop]
        self.callees = dict.fromkeys((call.name, len(call.arguments)) for call in self.calls)
        self.called_names = {node.token.text for node in (*self.calls, *self.method_calls)}
        names = {node.name for node in self.nodes if type(node) is syntax.Name}
        self.global_names = names.difference(variable.name for variable in (*self.locals, *declaration.parameters))

    @property
    def name(self) -> str:
        return self.declaration.name

    @property
    def span(self) -> Span:
        return get_user_span(self.declaration.token)

    @cached_property
    def text(self) -> str:
        """The name and the preprocessed body, which identify the function across variants."""
        return " ".join([self.name, *(token.text for token in self.declaration.tokens or ())])

    @cached_property
    def swizzled_stores(self) -> list[tuple[str, Token]]:
        """The name and the member of each assignment to `name[index].member`."""
        stores = []
        for node in self.nodes:
            match node:
                case syntax.Assignment(
                    target=syntax.Member(token=member, owner=syntax.Index(owner=syntax.Name(name=name)))
                ):
                    stores.append((name, member))
        return stores

    @cached_property
    def full_span(self) -> Span:
        """The span from the name to the end of the body."""
        assert self.declaration.tokens
        first, last = self.declaration.token.expansion_root, self.declaration.tokens[-1].expansion_root
        return Span(first.source, first.start, last.start if last.source is first.source else first.start)

    @property
    def source_names(self) -> SourceNames:
        return _scan_names(self.full_span)

    def has_location(self, span: Span) -> bool:
        return span.source is self.full_span.source and self.full_span.start <= span.start <= self.full_span.end


class StageCode:
    """The entry point of one stage of a variant, and the functions that it may call."""

    def __init__(self, stage: ShaderStage, module: hlsl.Module, entry: hlsl.Signature) -> None:
        self.stage, self.module, self.entry = stage, module, entry
        self._members = module.symbols.index_qualified_declarations()
        self.functions = self._collect_functions(is_certain=False)
        self.user_functions = [function for function in self.functions if not function.is_bundled]

    @cached_property
    def called_user_functions(self) -> list[Function]:
        """The `user_functions` that are called whichever overloads the types of the arguments select."""
        return [function for function in self._collect_functions(is_certain=True) if not function.is_bundled]

    @cached_property
    def called_names(self) -> set[str]:
        """The names of the functions, intrinsics and methods that `functions` call."""
        return set[str]().union(*(function.called_names for function in self.functions))

    @cached_property
    def variables(self) -> dict[str, syntax.VariableDeclaration]:
        """The global variables that `functions` refer to, sorted by name."""
        names = set[str]().union(*(function.global_names for function in self.functions))
        variables = self.module.symbols.variables
        return {name: variables[name] for name in sorted(names & variables.keys())}

    @cached_property
    def inlined_node_count(self) -> int:
        """An estimate of the entry point's syntax nodes once calls are inlined, with each call's largest overload."""
        functions = {function.declaration: function for function in self.functions}
        counts: dict[syntax.FunctionDeclaration, int] = {}

        def count_nodes(declaration: syntax.FunctionDeclaration, depth: int) -> int:
            if declaration not in counts and declaration in functions and depth < limits.MAX_NESTING:
                counts[declaration] = count = len(functions[declaration].nodes)  # for an overload that calls another
                for call in functions[declaration].calls:
                    overloads = self.list_overloads(call.name, len(call.arguments))
                    count += max([count_nodes(overload, depth + 1) for overload in overloads], default=0)
                for method in functions[declaration].method_calls:
                    members = self._iterate_members({method.token.text})
                    count += max([count_nodes(member, depth + 1) for member in members], default=0)
                counts[declaration] = count
            return counts.get(declaration, 0)

        return count_nodes(self.entry.declaration, 0)

    def has_member(self, name: str) -> bool:
        """Returns whether a struct or namespace has a function called `name`."""
        return any(self._iterate_members({name}))

    def list_overloads(self, name: str, argument_count: int) -> list[syntax.FunctionDeclaration]:
        """Returns the definitions of `name` that accept `argument_count` arguments."""
        declarations = [
            declaration
            for declaration in self.module.symbols.functions.get(name, ())
            if argument_count <= len(declaration.parameters)
        ]
        has_prototype = not all(declaration.tokens for declaration in declarations)  # it has the default arguments
        return [
            declaration
            for declaration in declarations
            if declaration.tokens
            and (has_prototype or all(item.initializer for item in declaration.parameters[argument_count:]))
        ]

    def _collect_functions(self, *, is_certain: bool) -> list[Function]:
        functions, pending, visited = [], [self.entry.declaration], {self.entry.declaration}
        resolved = set[tuple[str, int]]()
        while pending:
            if not (function := _analyze_function(pending.pop(), self.module.symbols.types)):
                continue
            functions.append(function)
            callees = [] if is_certain else list(self._iterate_members(function.called_names))
            for callee in function.callees:
                if callee not in resolved:
                    resolved.add(callee)
                    overloads = self.list_overloads(*callee)
                    callees += overloads if not is_certain or len(overloads) == 1 else ()
            pending += (callee for callee in dict.fromkeys(callees) if callee not in visited)
            visited.update(callees)
        return functions

    def _iterate_members(self, names: Set[str]) -> Iterator[syntax.FunctionDeclaration]:
        """Yields the methods and the functions in namespaces whose unqualified names are in `names`."""
        for name in sorted(self._members.keys() & names):
            yield from (
                item for item in self._members[name] if type(item) is syntax.FunctionDeclaration and item.tokens
            )


def get_user_span(token: Token) -> Span:
    """Returns the span of the innermost expansion of `token` in user code, or else that of the outermost one."""
    expansions = list(token.iterate_expansions())
    return next((item for item in expansions if not item.source.bundled), expansions[-1]).span


def _analyze_function(declaration: syntax.FunctionDeclaration, known_types: Container[str]) -> Function | None:
    """Returns the facts about `declaration`, or None if its body has a syntax error."""
    try:
        return _create_function(declaration, parse_body(declaration, known_types, 0))
    except ShaderproofError:
        return None


_create_function = lru_cache(maxsize=4096)(Function)


@lru_cache(maxsize=4096)
def _scan_names(span: Span) -> SourceNames:
    text = _COMMENT.sub(lambda match: " " * len(match[0]), span.source.text[span.start : span.end])

    def find_identifiers(start: int, end: int, spans: dict[str, Span]) -> None:
        for match in _IDENTIFIER.finditer(text, start, end):
            if match[0] not in spans:
                spans[match[0]] = Span(span.source, span.start + match.start(), span.start + match.end())

    names = SourceNames({}, {})
    find_identifiers(0, len(text), names.used)
    for condition in _CONDITION.finditer(text):
        find_identifiers(*condition.span(1), names.tested)
    return names
