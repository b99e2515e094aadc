"""Evaluates the condition of an `#if`, in 64-bit integers."""

from __future__ import annotations

import operator
from collections.abc import Callable
from ctypes import c_int64
from typing import Any

from shaderproof.frontend.hlsl import syntax
from shaderproof.frontend.hlsl.parser.expressions import ExpressionParser
from shaderproof.frontend.hlsl.tokens import NAME, NUMBER, Token, create_error

_MAX_CACHED_VALUES = 1 << 12
_values: dict[tuple[str, ...], bool] = {}  # by the texts of a condition's tokens, which are few once it is expanded


def _divide_toward_zero(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


UNARY_OPERATORS: dict[str, Callable[[Any], Any]] = {
    "+": int,
    "-": operator.neg,
    "!": operator.not_,
    "~": operator.invert,
}
_BINARY: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide_toward_zero,
    "%": lambda a, b: a - b * _divide_toward_zero(a, b),
    "<<": lambda a, b: a << (b & 63),
    ">>": lambda a, b: a >> (b & 63),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "&&": lambda _, b: bool(b),
    "||": lambda _, b: bool(b),
    ",": lambda _, b: b,
}


def apply_binary_operator(symbol: str, left: int, right: int) -> int:
    return c_int64(_BINARY[symbol](left, right)).value


def evaluate_condition(tokens: list[Token], directive: Token) -> bool:
    """Returns whether the macro-expanded `tokens` of an `#if` or `#elif` evaluate to a nonzero integer.

    Any remaining identifier evaluates to 0. `directive` is the location of the error if `tokens` is empty.
    """
    if not tokens:
        raise create_error(directive, f"#{directive.text} requires a condition")
    texts = tuple([token.text for token in tokens])
    if texts not in _values:
        if len(_values) > _MAX_CACHED_VALUES:
            _values.clear()
        _values[texts] = bool(_evaluate_expression(_parse_condition(tokens)))
    return _values[texts]


def _parse_condition(tokens: list[Token]) -> syntax.Expression:
    parser = ExpressionParser(
        [
            Token("0", NUMBER, token.source, token.start, token.origin) if token.kind == NAME else token
            for token in tokens
        ]
    )
    condition = parser.parse_expression()
    if parser.position < len(tokens):
        name = tokens[parser.position - 1]
        if name.kind == NAME and tokens[parser.position].text == "(":
            raise create_error(name, f"'{name.text}' is not a function-like macro")
        raise parser.create_syntax_error("an operator or the end of the line")
    return condition


def _evaluate_expression(node: syntax.Expression) -> int:
    match node:
        case syntax.Literal(number=int(number)):
            return number
        case syntax.Unary():
            return int(UNARY_OPERATORS[node.token.text](_evaluate_expression(node.operand)))
        case syntax.Conditional():
            return _evaluate_expression(node.if_true if _evaluate_expression(node.condition) else node.if_false)
        case syntax.BinaryChain():
            value = _evaluate_expression(node.first)
            for token, operand in node.rest:
                if token.text == ("||" if value else "&&"):
                    value = int(bool(value))
                elif not (right := _evaluate_expression(operand)) and token.text in ("/", "%"):
                    raise create_error(token, "division by zero in a preprocessor condition")
                else:
                    value = apply_binary_operator(token.text, value, right)
            return value
    raise create_error(node.token, f"'{node.token.text}' is not allowed in a preprocessor condition")
