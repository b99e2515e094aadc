"""The context of a type check, which skips the statements that were valid in another variant.

Most variants change a few statements of a long function. A statement's key is its text, what its global names refer to,
and the types of its local variables. It omits the values of those variables and the layouts of structs, so a statement
whose check uses either is never skipped.
"""

from __future__ import annotations

from collections.abc import Hashable

from shaderproof import ir
from shaderproof.diagnostics import ShaderproofError
from shaderproof.frontend.hlsl import syntax
from shaderproof.frontend.hlsl.declaration_keys import DeclarationKeys
from shaderproof.frontend.hlsl.lowering import entry
from shaderproof.frontend.hlsl.lowering.context import FixpointState, LocalSymbol, LoweringContext
from shaderproof.frontend.hlsl.lowering.conversions import Operand
from shaderproof.frontend.hlsl.lowering.declarations import resolve_type
from shaderproof.frontend.hlsl.lowering.storage import LValue, Storage
from shaderproof.frontend.hlsl.options import Options
from shaderproof.frontend.hlsl.symbols import SymbolTable
from shaderproof.frontend.hlsl.tokens import Token
from shaderproof.frontend.hlsl.types import Numeric, Object, ScalarType, Struct, Type
from shaderproof.ir.builder import UNKNOWN_VALUES, DiscardingBuilder

_MAX_VALID_KEYS = 1 << 17
_valid_keys: set[Hashable] = set()


def create_unknown_operand(type_: Type) -> Operand:
    """Returns an operand of `type_`, which must contain no object, whose scalars are not constants."""
    return Operand(type_, [UNKNOWN_VALUES[leaf.ir_type] for leaf in type_.leaves if isinstance(leaf, ScalarType)])


def _get_numeric_variable(statement: syntax.Statement) -> syntax.VariableDeclaration | None:
    """Returns the variable that `statement` declares, if it declares only one, of a built-in numeric type."""
    if type(statement) is not syntax.DeclarationStatement or len(statement.declarations) != 1:
        return None
    (variable,) = statement.declarations
    return variable if type(variable) is syntax.VariableDeclaration and type(variable.type) is Numeric else None


class CheckContext(LoweringContext):
    """A context that lowers one declaration as dead code. It skips statements only if it has the program's `keys`."""

    def __init__(self, symbols: SymbolTable, keys: DeclarationKeys | None) -> None:
        super().__init__(symbols, entry.HANDLERS, FixpointState(), Options(), DiscardingBuilder())
        self.append_vertex = lambda *_: None  # any function may be called by a geometry shader
        self.has_unknown_constant = False  # a required constant that a skipped statement may have computed
        self.declaration_keys = keys
        self._has_skipped_statement = False

    def lower_statement(self, statement: syntax.Statement) -> None:
        if not self.declaration_keys or not (text := self._get_reusable_text(statement)):
            super().lower_statement(statement)
            return
        digest, names = self.declaration_keys.summarize_statement(text, self.frame.declaration)
        local_symbols = {name: scope[name] for scope in self.frame.scopes for name in scope.keys() & names}
        key = digest, frozenset([(name, self._identify_local(local)) for name, local in local_symbols.items()])
        if key in _valid_keys:
            self._skip_statement(statement, list(local_symbols.values()))
            return
        impure_access_count = self.impure_access_count
        super().lower_statement(statement)
        if self.impure_access_count == impure_access_count:
            if len(_valid_keys) > _MAX_VALID_KEYS:
                _valid_keys.clear()
            _valid_keys.add(key)

    def _get_reusable_text(self, statement: syntax.Statement) -> str | None:
        """Returns the text of `statement` if it is an expression, or declares one new numeric variable."""
        if type(statement) is syntax.ExpressionStatement:
            return statement.text
        if type(statement) is syntax.DeclarationStatement and (variable := _get_numeric_variable(statement)):
            return None if variable.name in self.frame.scopes[-1] else statement.text
        return None

    def _identify_local(self, local: LocalSymbol) -> Hashable:
        if not isinstance(local.binding, LValue):
            return local.binding
        return self._identify_type(local.binding.type), local.binding.storage.is_const

    def _identify_type(self, type_: Type) -> Hashable:
        """Returns the name of a global struct, because the statement's digest has the fields that it uses."""
        if type(type_) is not Struct or type_.bases or not (declaration := self.symbols.types.get(type_.name)):
            return type_
        return type_.name if self.symbols.resolved.get(declaration) is type_ else type_

    def _skip_statement(self, statement: syntax.Statement, local_symbols: list[LocalSymbol]) -> None:
        """Gives an unknown value to each variable that `statement` may assign or declare."""
        self._has_skipped_statement = True
        for local in local_symbols:
            if isinstance(local.binding, LValue) and not local.binding.storage.is_const:
                self.spill_storage(local.binding.storage)
        if variable := _get_numeric_variable(statement):
            value = create_unknown_operand(resolve_type(self, variable.type))
            storage = Storage(variable.name, value, self.divergence_depth, is_const="const" in variable.modifiers)
            self.frame.scopes[-1][variable.name] = LocalSymbol(storage.lvalue, variable.token)

    # An increment of `impure_access_count` prevents the current statement from being recorded as valid.

    def load_operand(self, result: Operand | LValue, token: Token) -> Operand:
        self.impure_access_count += type(result.type) is not Numeric and type(result.type) is not Object
        return super().load_operand(result, token)

    def resolve_constant(self, value: ir.Value) -> ir.Value:
        self.impure_access_count += 1
        self.has_unknown_constant |= self._has_skipped_statement and value.op is not ir.Op.CONSTANT
        return value

    def create_non_constant_error(self, token: Token, description: str) -> ShaderproofError:
        self.has_unknown_constant |= self._has_skipped_statement
        return super().create_non_constant_error(token, description)

    def recover_from_error(self, exception: ShaderproofError, depth: int, frame_count: int) -> None:
        self.impure_access_count += 1
        super().recover_from_error(exception, depth, frame_count)
