"""The state of one lowering pass: scopes, the stack of inlined calls, and diagnostics."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from shaderproof import ir
from shaderproof.diagnostics import Diagnostic, ShaderproofError, UnsupportedError
from shaderproof.frontend.hlsl import limits, syntax, types
from shaderproof.frontend.hlsl.declaration_keys import DeclarationKeys
from shaderproof.frontend.hlsl.lowering.conversions import Operand, convert_operand
from shaderproof.frontend.hlsl.lowering.instrumentation import Instrumenter
from shaderproof.frontend.hlsl.lowering.precision import HalfPrecisionBuilder
from shaderproof.frontend.hlsl.lowering.storage import LValue, Storage
from shaderproof.frontend.hlsl.options import Instrumentation, Options
from shaderproof.frontend.hlsl.symbols import SymbolTable, is_bundled
from shaderproof.frontend.hlsl.tokens import Token, create_error, diagnose_error
from shaderproof.frontend.hlsl.types import Numeric, Type
from shaderproof.ir.vector import Vector

type Handlers = dict[type, Callable[["LoweringContext", Any], Any]]
_STATEMENT_COST = 4  # operations charged per statement, so that code that folds to nothing also counts


class LocalSymbol(Struct, eq=False):
    """A local variable or type. `binding` is None if its declaration had an error, to suppress follow-on errors."""

    binding: LValue | Type | None
    token: Token
    may_be_redeclared: bool = False


class JumpTargets(NamedTuple):
    """The regions that `break` and `continue` exit. `continue_region` is None for a switch."""

    break_region: ir.ControlRegion
    continue_region: ir.ControlRegion | None


class CallFrame(Struct):
    """The frame of a function being inlined, or of a global declaration being evaluated."""

    declaration: syntax.Declaration
    scopes: list[dict[str, LocalSymbol]]
    jump_targets: list[JumpTargets] = field(default_factory=list)
    result: Storage | None = None
    region: ir.ControlRegion | None = None  # the region that an early `return` exits


class CallTemplate(NamedTuple):
    """The IR of an inlined call, and what it adds to the counters of `limits`."""

    parameters: list[ir.Value | None]  # the placeholder of each scalar of the arguments, if it has one
    body: ir.Block
    results: list[Operand]
    warnings: list[Diagnostic]
    depth: int
    operation_count: int
    statement_count: int


class FixpointState(Struct):
    """Facts that a lowering pass discovers too late to apply. Lowering repeats until a pass adds none."""

    # The globals whose initializers are lowered before the entry point, in source order.
    hoisted: set[syntax.VariableDeclaration] = field(default_factory=set)
    written: set[syntax.VariableDeclaration] = field(default_factory=set)  # globals that are assigned to
    unrolled: set[syntax.Node] = field(default_factory=set)  # loops whose counter selects a texture or an offset
    operation_count: int = 0  # the operations of earlier passes, which count toward MAX_OPERATIONS

    def __len__(self) -> int:
        return len(self.hoisted) + len(self.written) + len(self.unrolled)


class LoweringContext:
    """The state of one lowering pass.

    `handlers` maps each node type to its lowering function, so that the modules of those functions have no import
    cycle.
    """

    def __init__(
        self,
        symbols: SymbolTable,
        handlers: Handlers,
        fixpoint: FixpointState,
        options: Options,
        builder: ir.Builder | None = None,
    ):
        self.options = options
        self.symbols = symbols
        self.declaration_keys: DeclarationKeys | None = None  # set to reuse the results of other programs
        self.fixpoint = fixpoint
        self.builder = builder or ir.Builder()
        self.instrumenter = Instrumenter(self.builder, options.instrumentation)
        self.half_builder = HalfPrecisionBuilder(self.builder) if options.half else None
        self.frames: list[CallFrame] = []
        self.globals: dict[syntax.Declaration, LValue] = {}
        self.local_statics: dict[syntax.VariableDeclaration, tuple[LValue, ir.Variable]] = {}
        self.divergence_depth = 0  # the number of enclosing branches, loops and functions with early returns
        self.loops: list[syntax.Node] = []
        self.append_vertex: Callable[[Operand, Token], None] | None = None  # lowers a stream's Append
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        self.is_unsupported = True  # all errors so far are unsupported features
        self.depth = self.max_depth = 0
        # By function and constant arguments. None marks a pure call that was inlined once.
        self.templates: dict[Hashable, CallTemplate | None] = {}
        # With these options, the IR of a call also depends on the origin of its arguments or on its caller's location.
        tracks_undefined_values = Instrumentation.UNDEFINED_VALUES in options.instrumentation
        self.can_use_templates = not (options.half or options.substitute or tracks_undefined_values)
        self.impure_access_count = 0  # the uses of any state other than a function's arguments
        self.operation_count = fixpoint.operation_count
        self._handlers = handlers
        self._reported = 0

    # Traversal

    def lower_node(self, node: syntax.Node) -> Operand | LValue:
        self.depth += 1
        self.operation_count += 1
        if self.depth > self.max_depth:
            self._record_max_depth(node)
        result: Operand | LValue = self._handlers[type(node)](self, node)
        self.depth -= 1
        return result

    def _record_max_depth(self, node: syntax.Node) -> None:
        if self.depth > limits.MAX_NESTING:
            raise limits.create_nesting_error(node.token)
        self.max_depth = self.depth

    def lower_rvalue(self, node: syntax.Expression) -> Operand:
        result = self.lower_node(node)
        return result if type(result) is Operand and not self.half_builder else self.load_operand(result, node.token)

    def load_operand(self, result: Operand | LValue, token: Token) -> Operand:
        if isinstance(result, LValue):
            self.charge_budget(result.storage.dynamic_access_cost if result.indices else result.type.size, token)
            result = result.emit_load(self.builder)
        return self.half_builder.round_operand(result) if self.half_builder else result

    def lower_as_type(self, node: syntax.Expression, type_: Type) -> Operand:
        return convert_operand(self.builder, self.lower_rvalue(node), type_, node.token)

    def lower_scalar(self, node: syntax.Expression, base: types.ScalarType, description: str) -> ir.Value:
        operand = self.lower_rvalue(node)
        if not isinstance(operand.type, Numeric) or operand.type.size > 1:
            hint = "; use any() or all()" if base is types.BOOL and isinstance(operand.type, Numeric) else ""
            raise create_error(node.token, f"{description} must be a scalar, not '{operand.type}'{hint}")
        return self.builder.build_convert(operand.scalars[0], base.ir_type)

    def resolve_constant(self, value: ir.Value) -> ir.Value:
        """Returns `value`, which must be a compile-time constant, without the mutants that a schema selects in it."""
        return self.options.substitute.resolve_constant(value) if self.options.substitute else value

    def evaluate_constant(self, node: syntax.Expression, description: str) -> int:
        value = self.resolve_constant(self.lower_scalar(node, types.INT, description))
        if value.op is not ir.Op.CONSTANT:
            raise create_error(node.token, f"{description} must be a constant; a global one must be 'static const'")
        return int(value.data)

    def convert_to_vector(self, operand: Operand, type_: Numeric, token: Token) -> Vector:
        scalars = (operand if operand.type is type_ else convert_operand(self.builder, operand, type_, token)).scalars
        return (
            self.half_builder.create_vector(scalars)
            if self.half_builder and type_.base in types.HALF_PRECISION_TYPES
            else Vector(self.builder, scalars)
        )

    def lower_statement(self, statement: syntax.Statement) -> None:
        self.set_source_location(statement.token)
        self.charge_budget(_STATEMENT_COST, statement.token)
        self.instrumenter.record_execution(statement)
        depth, frame_count = self.depth, len(self.frames)
        try:
            self.lower_node(statement)
        except ShaderproofError as exception:
            self.recover_from_error(exception, depth, frame_count)

    @contextmanager
    def enter_divergent_region(self, condition: ir.Value | None = None) -> Iterator[None]:
        """Increments `divergence_depth` for the enclosed code, which an invocation may skip or repeat.

        If `condition` is a constant, the code is not divergent and `divergence_depth` is unchanged.
        """
        diverges = condition is None or condition.op is not ir.Op.CONSTANT
        self.divergence_depth += diverges
        self.depth += 1
        try:
            yield
        finally:
            self.divergence_depth -= diverges
            self.depth -= 1

    def set_source_location(self, token: Token) -> None:
        """Sets the builder's source location to the innermost expansion of `token` in user or graph code, if any."""
        expansion: Token | None = token
        while expansion and expansion.source.bundled and not expansion.source.source_map:
            expansion = expansion.origin
        if expansion:
            self.builder.span = expansion.span

    def charge_budget(self, operation_count: int, token: Token) -> None:
        self.operation_count += operation_count
        if self.operation_count + self.builder.statement_count > limits.MAX_OPERATIONS:
            message = f"the shader has more than {limits.MAX_OPERATIONS:,} operations once its calls are inlined"
            raise limits.LimitError.from_token(token, message)

    # Errors

    def recover_from_error(self, exception: ShaderproofError, depth: int, frame_count: int) -> None:
        """Records the diagnostics of `exception`, and restores the nesting `depth` and `frame_count`.

        An unsupported feature in unreachable code is not recorded. A `LimitError` is raised again.
        """
        if isinstance(exception, limits.LimitError):
            raise exception
        self.depth = depth
        del self.frames[frame_count:]
        is_unsupported = isinstance(exception, UnsupportedError)
        for diagnostic in () if is_unsupported and not self.builder.reachable else exception.diagnostics:
            self.is_unsupported &= is_unsupported
            self._reported += not is_unsupported
            if diagnostic.span and diagnostic.span.source.bundled and not diagnostic.span.origin and self.builder.span:
                library_note = Diagnostic("that leads to this line of the library", diagnostic.span, "note")
                diagnostic = replace(diagnostic, span=self.builder.span, notes=(library_note, *diagnostic.notes))
            if diagnostic not in self.errors:
                self.errors.append(diagnostic)
        if len(self.errors) >= limits.MAX_ERRORS or self._reported >= limits.MAX_REPEATED_ERRORS:
            raise limits.LimitError

    def report_error(self, exception: ShaderproofError) -> None:
        """Records the diagnostics of `exception`, without changing the nesting depth or the call stack."""
        self.recover_from_error(exception, self.depth, len(self.frames))

    def create_non_constant_error(self, token: Token, description: str) -> ShaderproofError:
        """Returns the error for the value at `token`, which must be a compile-time constant.

        The innermost rolled loop is also scheduled for unrolling, which may make the value constant in the next pass.
        """
        self.impure_access_count += 1
        self.fixpoint.unrolled.update([loop for loop in self.loops if loop not in self.fixpoint.unrolled][-1:])
        error_type = ShaderproofError if self.builder.reachable else UnsupportedError  # ignored in dead code
        return error_type(diagnose_error(token, f"{description} must be known when the shader is compiled"))

    # Names

    @property
    def frame(self) -> CallFrame:
        return self.frames[-1]

    @property
    def is_in_global_initializer(self) -> bool:
        return any(type(frame.declaration) is syntax.VariableDeclaration for frame in self.frames)

    @contextmanager
    def enter_declaration(self, declaration: syntax.Declaration) -> Iterator[CallFrame]:
        """Pushes and yields a `CallFrame`, so that names are resolved in the scope of `declaration`."""
        self.depth += 2  # a declaration uses twice as many stack frames as an expression
        if self.depth > self.max_depth:
            self._record_max_depth(declaration)
        self.frames.append(CallFrame(declaration, [{}]))
        yield self.frames[-1]
        self.frames.pop()
        self.depth -= 2

    def find_local(self, name: str) -> LocalSymbol | None:
        for scope in self.frames[-1].scopes[::-1]:
            if name in scope:
                return scope[name]
        return None

    def list_qualified_names(self, name: str) -> list[str]:
        """Returns the qualified names that `name` may refer to, from the innermost namespace or struct outward."""
        namespace = self.frames[-1].declaration.name
        if "::" not in namespace:
            return [name]
        parts = namespace.split("::")
        return ["::".join([*parts[:count], name]) for count in reversed(range(len(parts)))]

    def is_visible(self, declaration: syntax.Declaration) -> bool:
        """Returns whether `declaration` is in scope. The members of a struct are visible to each other in any order."""
        order, current = self.symbols.order, self.frames[-1].declaration
        if order[declaration] < order[current]:
            return True
        if declaration is current:
            return isinstance(current, syntax.FunctionDeclaration)
        are_siblings = declaration.name.rpartition("::")[0] == current.name.rpartition("::")[0]
        return isinstance(current, syntax.FunctionDeclaration) and are_siblings and self.symbols.is_member(current)

    def sort_by_origin[T: syntax.Declaration](self, declarations: list[T]) -> list[T]:
        """Returns `declarations` sorted so that those with the current code's origin, bundled or user, are first."""
        in_bundled_code = is_bundled(self.frame.declaration)
        return sorted(declarations, key=lambda declaration: is_bundled(declaration) != in_bundled_code)

    def find_global[T: syntax.Declaration](self, table: Mapping[str, T], name: str) -> T | None:
        for qualified_name in self.list_qualified_names(name):
            if declaration := table.get(qualified_name):
                bundled = self.symbols.replaced.get(declaration)
                for candidate in self.sort_by_origin([declaration, bundled]) if bundled else [declaration]:
                    if self.is_visible(candidate):
                        return candidate
        return None

    # Variables

    def spill_storage(self, storage: Storage) -> None:
        storage.spill_to_variables(self.builder, is_zeroed=not self.loops)

    def lower_store(self, target: Operand | LValue, value: Operand, token: Token) -> Operand:
        """Converts `value` to the type of `target`, stores it, and returns the converted value."""
        if not isinstance(target, LValue):
            raise create_error(token, "cannot assign to this expression, which is not an lvalue")
        storage = target.storage
        if storage.is_const:
            raise create_error(token, f"cannot assign to '{storage.name}', which is const")
        if isinstance(target.positions, list) and len(set(target.positions)) < len(target.positions):
            raise create_error(token, "cannot assign to a swizzle that repeats a component")
        value = self.load_operand(convert_operand(self.builder, value, target.type, token), token)
        self.charge_budget(storage.dynamic_access_cost if target.indices else target.type.size, token)
        if storage.declaration and storage.variables is None:
            if self.loops or self.is_in_global_initializer:
                self.fixpoint.written.add(storage.declaration)
                self.impure_access_count += 1
                return value
            self.spill_global(storage)
        if target.indices:
            self.spill_storage(storage)
        if isinstance(target.type, Numeric) or self._can_assign_objects(target, value, token):
            target.emit_store(self.builder, value.scalars)
        return value

    def spill_global(self, storage: Storage) -> None:
        """Spills the global `storage` in the prologue.

        Any earlier loads returned its initial value, which is correct unless a loop repeats them.
        """
        self.impure_access_count += 1
        self.templates.clear()  # they may contain the initial value
        with self.builder.enter_prologue():
            self.spill_storage(storage)

    def _can_assign_objects(self, target: LValue, value: Operand, token: Token) -> bool:
        """Returns whether the textures and samplers in `value` can be stored in `target`.

        A variable refers to the same object in every invocation, so a branch that selects between two objects raises an
        error at `token`. Unreachable code cannot change an object.
        """
        storage = target.storage
        for position, scalar in zip(target.positions, value.scalars, strict=True):
            if type(scalar) is not ir.Value and scalar != (old := storage.scalars[position]):
                if not self.builder.reachable:
                    return False
                storage.has_conditional_object |= self.divergence_depth > storage.depth
                if old and storage.has_conditional_object:
                    raise self.create_non_constant_error(token, f"the object that '{storage.name}' refers to")
        return True
