"""Parses expressions and type names."""

from __future__ import annotations

import math
import re
from collections.abc import Container
from functools import lru_cache

from shaderproof.frontend.hlsl import syntax, types
from shaderproof.frontend.hlsl.parser.token_stream import TokenStream
from shaderproof.frontend.hlsl.syntax import Expression, TypeSyntax
from shaderproof.frontend.hlsl.tokens import NAME, NUMBER, STRING, Token, create_error

_PRECEDENCE_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {
    operator: precedence for precedence, operators in enumerate(_PRECEDENCE_LEVELS, 1) for operator in operators.split()
}
_ASSIGNMENTS = frozenset(["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="])
_PREFIX = frozenset(["-", "+", "!", "~", "++", "--"])
_POSTFIX = frozenset([".", "[", "++", "--"])
_TYPE_PREFIXES = frozenset(["const", "unorm", "snorm", "row_major", "column_major", "struct"])
KEYWORDS = frozenset(
    ["break", "case", "continue", "default", "discard", "do", "else", "for", "if", "return", "switch", "while"]
)

_INTEGER_LITERAL = re.compile(r"(?:0x([\da-f]{1,16})|(0[0-7]{0,22})|([1-9]\d{0,40}))(u?l{0,2}|l{1,2}u)", re.IGNORECASE)
_FLOAT_LITERAL = re.compile(r"((?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)(#INF)?([fhl]?)", re.IGNORECASE)
_ESCAPES = {r"\0": "\0", r"\n": "\n", r"\r": "\r", r"\t": "\t"}
_FLOAT_SUFFIX_TYPES = {"": types.LITERAL_FLOAT, "f": types.FLOAT, "h": types.HALF, "l": types.FLOAT}


@lru_cache(maxsize=4096)
def _parse_numeric_literal(text: str) -> tuple[types.ScalarType, float | int] | None:
    if text[0] == "'":
        return types.LITERAL_INT, ord(_ESCAPES.get(text[1:-1], text[-2]))
    if match := _INTEGER_LITERAL.fullmatch(text):
        hexadecimal, octal, decimal, suffix = match.groups()
        value = int(hexadecimal, 16) if hexadecimal else int(octal, 8) if octal else int(decimal)
        is_unsigned = "u" in suffix.lower() or (not decimal and value >= 2**31)
        return types.UINT if is_unsigned else types.LITERAL_INT, value
    if match := _FLOAT_LITERAL.fullmatch(text):
        return _FLOAT_SUFFIX_TYPES[match[3].lower()], math.inf if match[2] else float(match[1])
    return None


class ExpressionParser(TokenStream):
    """The parser for expressions. `known_types` is used only to decide whether `(name) - x` is a cast."""

    def __init__(self, tokens: list[Token], known_types: Container[str] = ()) -> None:
        super().__init__(tokens)
        self.known_types = known_types
        self.declared_types: set[str] = set()
        self.assumed_types: dict[str, bool] = {}
        self.uses: list[syntax.VariableUse] = []

    # expression = assignment {"," assignment}
    def parse_expression(self) -> Expression:
        self.increase_depth()
        first = self.parse_assignment()
        rest = []
        while self.texts[self.position] == ",":
            rest.append((self.consume_token(), self.parse_assignment()))
        self.depth -= 1
        return syntax.BinaryChain(rest[-1][0], first, rest) if rest else first

    # assignment = binary ["?" expression ":" assignment | assignment-operator assignment]
    def parse_assignment(self) -> Expression:
        self.increase_depth()
        result = self._parse_unary()
        if self.texts[self.position] in _PRECEDENCE:
            result = self._parse_operators(result, 1)
        text = self.texts[self.position]
        if text == "?":
            token, if_true = self.consume_token(), self.parse_expression()
            self.expect_token(":")
            result = syntax.Conditional(token, result, if_true, self.parse_assignment())
        elif text in _ASSIGNMENTS:
            self._record_use(result)
            result = syntax.Assignment(self.consume_token(), result, self.parse_assignment())
        self.depth -= 1
        return result

    # binary = unary {operator unary}, by precedence
    def _parse_operators(self, first: Expression, min_precedence: int) -> Expression:
        """Parses the binary operators of at least `min_precedence` that follow the operand `first`."""
        rest = []
        while (precedence := _PRECEDENCE.get(self.texts[self.position], 0)) >= min_precedence:
            self.increase_depth()
            token, operand = self.consume_token(), self._parse_unary()
            if _PRECEDENCE.get(self.texts[self.position], 0) > precedence:
                operand = self._parse_operators(operand, precedence + 1)
            rest.append((token, operand))
            self.depth -= 1
        return syntax.BinaryChain(rest[-1][0], first, rest) if rest else first

    # unary = ("+" | "-" | "!" | "~" | "++" | "--" | "(" type ")") unary | primary {postfix}
    def _parse_unary(self) -> Expression:
        token = self.tokens[self.position]
        is_cast = token.text == "(" and self._is_at_cast()
        if not is_cast and token.text not in _PREFIX:
            result = self._parse_primary()
            while self.texts[self.position] in _POSTFIX:
                result = self._parse_postfix(result)
            return result
        self.position += 1
        self.increase_depth()
        if is_cast:
            type_ = self.parse_array_suffix(self.parse_type())
            self.expect_token(")")
            result = syntax.Cast(token, type_, self._parse_unary())
        elif token.text in ("++", "--"):
            result = syntax.Increment(token, self._record_use(self._parse_unary()), is_postfix=False)
        else:
            result = syntax.Unary(token, self._parse_unary())
        self.depth -= 1
        return result

    def _is_at_cast(self) -> bool:
        texts, index = self.texts, self.position + 1
        if self.tokens[index].kind != NAME:
            return False
        if texts[index] in _TYPE_PREFIXES or texts[index] == "unsigned":
            return True
        if texts[index] in types.BUILT_IN:
            return texts[index + 1] in (")", "[", "<")
        while texts[index + 1] == "::":
            index += 2
        name = texts[index]
        while texts[index + 1] == "[" and texts[index + 3] == "]":
            index += 3
        if texts[index + 1] != ")":
            return False
        following = self.tokens[index + 2]
        if following.text in ("+", "-", "++", "--"):
            return name in self.declared_types or self.assumed_types.setdefault(name, name in self.known_types)
        return following.kind in (NAME, NUMBER) or following.text in ("(", "!", "~")

    # postfix = "." name [arguments] | "[" expression "]" | "++" | "--"
    def _parse_postfix(self, owner: Expression) -> Expression:
        token = self.consume_token()
        if token.text == "[":
            index = self.parse_expression()
            self.expect_token("]")
            return syntax.Index(
                token, owner if type(index) is syntax.Literal else self._record_use(owner, syntax.INDEXED), index
            )
        if token.text != ".":
            return syntax.Increment(token, self._record_use(owner), is_postfix=True)
        name = self.expect_name("the name of a member")
        if self.texts[self.position] != "(":
            return syntax.Member(name, owner)
        return syntax.MethodCall(
            name, self._record_use(owner), [self._record_use(argument) for argument in self.parse_arguments()]
        )

    # primary = literal | "(" expression ")" | type arguments | name [arguments]
    def _parse_primary(self) -> Expression:
        token = self.tokens[self.position]
        text = token.text
        if token.kind == NAME and text not in KEYWORDS:
            if text in ("true", "false"):
                return syntax.Literal(self.consume_token(), types.BOOL, text == "true")
            following = self.texts[self.position + 1]
            if text in types.BUILT_IN and (following == "(" or (following == "<" and text in ("vector", "matrix"))):
                return syntax.ConstructorCall(token, self.parse_type(), self.parse_arguments())
            if following not in ("(", "::"):
                self.position += 1
                return syntax.Name(token, text)
            name = self.parse_qualified_name()
            if self.texts[self.position] != "(":
                return syntax.Name(token, name)
            return syntax.Call(token, name, [self._record_use(argument, name) for argument in self.parse_arguments()])
        if token.kind == NUMBER:
            if not (typed_value := _parse_numeric_literal(text)):
                raise create_error(token, f"'{text}' is not a valid number")
            return syntax.Literal(self.consume_token(), *typed_value)
        if self.accept_token("("):
            inner = self.parse_expression()
            self.expect_token(")")
            return inner
        if token.kind != STRING:
            raise self.create_syntax_error("an expression")
        while self.tokens[self.position].kind == STRING:
            self.position += 1
        return syntax.String(token)

    # arguments = "(" [assignment {"," assignment}] ")"
    def parse_arguments(self) -> list[Expression]:
        self.expect_token("(")
        arguments = []
        self.increase_depth()
        if self.texts[self.position] != ")":
            arguments.append(self.parse_assignment())
            while self.accept_token(","):
                arguments.append(self.parse_assignment())
        self.depth -= 1
        self.expect_token(")")
        return arguments

    def parse_qualified_name(self) -> str:
        name = self.expect_name().text
        while self.accept_token("::"):
            name += "::" + self.expect_name().text
        return name

    # type = ["unsigned"] name ["<" type {"," size} ">"]
    def parse_type(self) -> TypeSyntax:
        while self.texts[self.position] in _TYPE_PREFIXES:
            self.position += 1
        unsigned = self.accept_token("unsigned")
        token = self.tokens[self.position]
        if token.kind != NAME or token.text in KEYWORDS:
            raise self.create_syntax_error("a type")
        built_in = types.BUILT_IN.get(token.text)
        if built_in is None or unsigned or token.text in self.declared_types:
            return syntax.NamedType(token, self.parse_qualified_name(), unsigned)
        self.position += 1
        if not self.accept_token("<"):
            return built_in
        self.increase_depth()
        element, sizes = self.parse_type(), []
        while self.accept_token(","):
            sizes.append(self._parse_operators(self._parse_unary(), _PRECEDENCE["+"]))
        if self.texts[self.position] == ">>":
            self.texts[self.position] = ">"  # `>>` closes two template argument lists
        else:
            self.expect_token(">")
        self.depth -= 1
        return syntax.TemplateType(token, element, sizes)

    # array-suffix = {"[" [expression] "]"}
    def parse_array_suffix(self, element: TypeSyntax) -> TypeSyntax:
        if self.texts[self.position] != "[":
            return element
        token = self.consume_token()
        length = None if self.texts[self.position] == "]" else self.parse_expression()
        self.expect_token("]")
        self.increase_depth()
        element = self.parse_array_suffix(element)
        self.depth -= 1
        return syntax.ArrayType(token, element, length)

    def _record_use(self, expression: Expression, callee: str | None = None) -> Expression:
        """Records a use of the variable at the root of `expression`, if any, and returns `expression`."""
        root = expression
        while True:
            if type(root) is syntax.Member or type(root) is syntax.Index:
                root = root.owner
            elif type(root) is syntax.Cast or (type(root) is syntax.Increment and not root.is_postfix):
                root = root.operand
            else:
                break
        if type(root) is syntax.Name:
            self.uses.append(syntax.VariableUse(root.name, callee))
        return expression
