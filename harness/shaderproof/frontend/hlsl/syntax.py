"""The HLSL syntax tree. A tree depends only on its tokens, so all shaders share the trees of an include file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import astuple

from shaderproof.frontend.hlsl.tokens import Token
from shaderproof.frontend.hlsl.types import ScalarType, Type


class Node(Struct, eq=False):
    token: Token  # the node's name or operator, which locates its diagnostics


# Types


class NamedType(Node):
    name: str
    unsigned: bool = False


class TemplateType(Node):
    """A type with template arguments, such as `vector<float, 3>` or `Texture2D<half4>`."""

    element: TypeSyntax
    sizes: list[Expression]


class ArrayType(Node):
    element: TypeSyntax
    length: Expression | None


class StructType(Node):
    """A struct definition. Its methods and static members are separate declarations named `Name::member`."""

    name: str
    bases: list[NamedType]
    fields: list[VariableDeclaration]
    is_interface: bool


type TypeSyntax = Type | NamedType | TemplateType | ArrayType | StructType

# Expressions


class Literal(Node):
    base: ScalarType
    number: float | int | bool


class String(Node):
    pass


class Name(Node):
    name: str


class Unary(Node):
    operand: Expression


class Increment(Node):
    """A prefix or postfix `++` or `--` expression."""

    operand: Expression
    is_postfix: bool


class BinaryChain(Node):
    """A left-associative chain of binary or comma operators, stored flat so that a long sum is not a deep tree."""

    first: Expression
    rest: list[tuple[Token, Expression]]


class Assignment(Node):
    target: Expression
    value: Expression


class Conditional(Node):
    condition: Expression
    if_true: Expression
    if_false: Expression


class Cast(Node):
    type: TypeSyntax
    operand: Expression


class ConstructorCall(Node):
    type: TypeSyntax
    arguments: list[Expression]


class Call(Node):
    name: str
    arguments: list[Expression]


class MethodCall(Node):
    owner: Expression
    arguments: list[Expression]


class Member(Node):
    """A field access or a swizzle."""

    owner: Expression


class Index(Node):
    owner: Expression
    index: Expression


class InitializerList(Node):
    """A brace-enclosed initializer list. Nested braces have no meaning in HLSL, so `items` is flat."""

    items: list[Expression]


type Expression = Node

# Statements


class VariableUse(Struct, frozen=True):
    """A variable that a statement may modify or index dynamically.

    `callee` is the function that the variable is passed to, `INDEXED` for an index, or None for any other use.
    """

    name: str
    callee: str | None = None


INDEXED = "[]"
"""The `callee` of a variable that is not modified, but is read at a non-literal index."""


class Block(Node):
    statements: list[Statement]


class ExpressionStatement(Node):
    expression: Expression
    text: str = ""  # the space-separated tokens, if it was parsed


class DeclarationStatement(Node):
    declarations: list[Declaration]
    text: str = ""  # as in `ExpressionStatement`


class IfStatement(Node):
    """An `if` statement with its whole `else if` chain."""

    branches: list[tuple[Expression, Statement]]
    else_branch: Statement | None
    uses: list[VariableUse]
    is_dynamic: bool = False  # `[branch]` forbids flattening


class Loop(Node):
    initializer: Statement | None
    condition: Expression | None
    step: Expression | None
    body: Statement
    is_pretest: bool
    uses: list[VariableUse]
    max_iterations: Expression | None = None  # the N of `[unroll(N)]`
    is_dynamic: bool | None = None  # True with `[loop]`, False with `[unroll]`


class SwitchCase(Node):
    label: Expression | None  # None for `default`
    statements: list[Statement]


class Switch(Node):
    selector: Expression
    cases: list[SwitchCase]
    uses: list[VariableUse]


class Jump(Node):
    """A `break`, `continue` or `discard` statement."""


class Return(Node):
    value: Expression | None


type Statement = Node

# Declarations


class VariableDeclaration(Node):
    """A variable, field or parameter declaration."""

    name: str
    type: TypeSyntax
    modifiers: frozenset[str]
    semantic: Token | None
    initializer: Expression | None
    is_self_referential: bool  # the initializer uses `name`, which is zero unless an outer variable has it
    constant_buffer: str = ""  # the name of the enclosing `cbuffer`


class Typedef(Node):
    name: str
    type: TypeSyntax


class Body(Struct, eq=False):
    statements: list[Statement]
    return_count: int
    assumed_types: dict[str, bool]  # for each `(name) - x` in the body, whether it was parsed as a cast

    @property
    def has_early_return(self) -> bool:
        return self.return_count > bool(self.statements and type(self.statements[-1]) is Return)


class FunctionDeclaration(Node):
    """A function definition or prototype.

    `tokens` is the body with its braces, or None for a prototype. The body is parsed on the first call.
    """

    name: str
    return_type: TypeSyntax
    parameters: list[VariableDeclaration]
    modifiers: frozenset[str]
    semantic: Token | None
    attributes: dict[str, list[Expression]]
    tokens: list[Token] | None
    body: Body | None = None


type Declaration = VariableDeclaration | Typedef | StructType | FunctionDeclaration


_SEQUENCE_TYPES = (list, tuple)


def walk_nodes(roots: Sequence[Node]) -> Iterator[Node]:
    """Yields `roots` and all their descendants, each before its children."""
    pending: list[object] = [roots]
    while pending:
        if isinstance(node := pending.pop(), Node):
            pending += astuple(node)[1:]  # the first field is the token
            yield node
        elif isinstance(node, _SEQUENCE_TYPES):
            pending += node
