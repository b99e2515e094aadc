"""The rule for declarations that FXC rejects and the front end accepts, because their meaning is clear."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from shaderproof.analysis.build_check.rules.reachability import StageCode, get_user_span
from shaderproof.analysis.build_check.rules.violation import Rule, Violation, create_error
from shaderproof.frontend.hlsl import syntax
from shaderproof.frontend.hlsl.symbols import SymbolTable, is_bundled

_RESERVED_WORDS = """line lineadj point triangle triangleadj linear centroid nointerpolation noperspective snorm unorm
    in out inout const static uniform extern shared groupshared volatile inline register packoffset
    vector matrix texture sampler string pass technique compile VertexShader PixelShader GeometryShader
    auto catch char delete enum explicit friend goto long mutable new operator private protected public short signed
    sizeof template throw try typename union unsigned using virtual"""
_RESERVED_NAMES = frozenset(_RESERVED_WORDS.split())


class DeclarationChecker:
    """A checker of the user's global declarations, and of the local ones in functions that are called."""

    def __init__(self) -> None:
        self._valid: set[syntax.Declaration] = set()  # variants share most declarations

    def check_stage(self, code: StageCode) -> Iterator[Violation]:
        symbols = code.module.symbols
        local_variables = {variable for function in code.user_functions for variable in function.locals}
        for declaration in _sort_by_location(local_variables.union(code.module.user_declarations) - self._valid):
            problems = [] if is_bundled(declaration) else list(_iterate_problems(declaration, symbols))
            if not problems:
                self._valid.add(declaration)
            for invalid, problem in problems:
                yield create_error(
                    Rule.DECLARATION, problem, f"'{invalid.token.text}' {problem}", get_user_span(invalid.token)
                )


def _sort_by_location(declarations: set[syntax.Declaration]) -> list[syntax.Declaration]:
    return sorted(declarations, key=lambda declaration: (declaration.token.source.name, declaration.token.start))


def _iterate_problems(
    declaration: syntax.Declaration, symbols: SymbolTable
) -> Iterator[tuple[syntax.Declaration, str]]:
    members: list[syntax.VariableDeclaration] = []
    match declaration:
        case syntax.StructType():
            members = declaration.fields
        case syntax.FunctionDeclaration():
            members = declaration.parameters
            for previous, parameter in pairwise(members):
                if previous.initializer and not parameter.initializer:
                    yield parameter, "follows a parameter with a default value, so it requires one"
        case syntax.VariableDeclaration() if declaration not in symbols.order:
            if (
                "const" in declaration.modifiers
                and "static" not in declaration.modifiers
                and not declaration.initializer
            ):
                yield declaration, "is const, so it requires an initializer"
        case syntax.VariableDeclaration():
            if {"static", "uniform"} <= declaration.modifiers:
                yield declaration, "cannot be both static and uniform"
            elif "static" not in declaration.modifiers and _has_uniform_initializer(declaration, symbols):
                yield declaration, "is a uniform, so its initializer must be a constant; declare it 'static'"
    for item in (declaration, *members):
        if item.token.text in _RESERVED_NAMES:
            yield item, "is a reserved word, so it cannot be declared"


def _has_uniform_initializer(variable: syntax.VariableDeclaration, symbols: SymbolTable) -> bool:
    nodes = syntax.walk_nodes([variable.initializer]) if variable.initializer else ()
    operands = (symbols.variables.get(node.name) for node in nodes if type(node) is syntax.Name)
    return any(operand and operand.modifiers.isdisjoint(("static", "const")) for operand in operands)
