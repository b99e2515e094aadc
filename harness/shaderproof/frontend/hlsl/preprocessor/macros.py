"""Macro definitions and macro expansion.

Pending tokens are on a stack. A macro's replacement is pushed above an end marker. Until the marker is popped the macro
is active, and its name is marked as non-expandable ("painted blue"), so every expansion terminates.
"""

from __future__ import annotations

from collections.abc import Callable, Set
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from shaderproof.diagnostics import Source
from shaderproof.frontend.hlsl import limits
from shaderproof.frontend.hlsl.preprocessor.segments import Segment
from shaderproof.frontend.hlsl.tokens import END, NAME, NUMBER, STRING, Token, TokenRun, create_error, create_note

_VARIADIC = "__VA_ARGS__"


class Macro(Struct, eq=False, dict=True):
    """A macro definition. `definition` is the text after `#define`, which is parsed on first use."""

    definition: Segment

    @cached_property
    def name(self) -> Token:
        return self.definition.tokens[0]

    @cached_property
    def parameters(self) -> list[str] | None:
        tokens = self.definition.tokens
        if len(tokens) < 2 or tokens[1].text != "(" or tokens[1].start != self.name.span.end:
            return None
        texts = [token.text for token in tokens]
        parameter_tokens = tokens[2 : texts.index(")")] if ")" in texts else tokens
        names, commas = parameter_tokens[::2], parameter_tokens[1::2]
        if any(name.kind != NAME and name.text != "..." for name in names) or any(c.text != "," for c in commas):
            raise create_error(
                tokens[1], f"the parameters of macro '{self.name.text}' must be names with commas between"
            )
        return [_VARIADIC if name.text == "..." else name.text for name in names]

    @cached_property
    def body(self) -> list[Token]:
        tokens = self.definition.tokens
        return tokens[1 if self.parameters is None else [token.text for token in tokens].index(")") + 1 :]

    @property
    def spelling(self) -> list[str]:
        return [token.text for token in self.definition.tokens]


class _CachedExpansion[T](NamedTuple):
    names: tuple[str, ...]  # those that were consulted
    macros: list[Macro | None]  # the definition of each of `names`
    context: object
    token_cost: int
    result: T


class MacroExpander:
    """The macro expander. `consulted` collects every name whose definition, or absence, affected the output.

    The library's definitions of the macros in `private_names` are visible only to bundled code.
    """

    def __init__(self, macros: dict[str, Macro], private_names: Set[str]) -> None:
        self.macros = macros
        self.private_names = private_names
        self.consulted: set[str] = set()
        self.pending_invocation: list[Token] = []  # an invocation whose arguments continue after the next directive
        self.token_budget = limits.MAX_TOKENS
        self._active: set[str] = set()
        self._in_condition = False

    def is_defined(self, name: str, source: Source) -> bool:
        """Returns whether the macro `name` is defined for the code in `source`."""
        self.consulted.add(name)
        return name in self.macros and (source.bundled or not self.is_private(name))

    def is_private(self, name: str) -> bool:
        """Returns whether the current definition of the macro `name` is hidden from user code."""
        if name not in self.private_names:
            return False
        source = self.macros[name].definition.source
        return source.bundled and source.name != PREDEFINED_SOURCE_NAME

    def charge_budget(self, count: int, token: Token) -> None:
        self.token_budget -= count
        if self.token_budget < 0:
            raise limits.LimitError.from_token(token, f"the program expands to more than {limits.MAX_TOKENS:,} tokens")

    def memoize_expansion[S: Segment, T](self, code: S, context: object, expand: Callable[[S], T]) -> T:
        """Returns the result of `expand` for `code`, or an earlier one if it consulted the same macros.

        `context` identifies all else that the result depends on.
        """
        if self.pending_invocation:
            return expand(code)
        expansions: tuple[_CachedExpansion[T], ...] = tuple(code.expansions)
        for cached in expansions:
            if cached.context is context and list(map(self.macros.get, cached.names)) == cached.macros:
                self.consulted.update(cached.names)
                self.token_budget -= cached.token_cost
                return cached.result
        outer_consulted, self.consulted, budget = self.consulted, set(), self.token_budget
        try:
            result = expand(code)
        finally:
            names, self.consulted = tuple(self.consulted), outer_consulted
            self.consulted.update(names)
        if not self.pending_invocation:
            macros, token_cost = list(map(self.macros.get, names)), budget - self.token_budget
            code.expansions.appendleft(_CachedExpansion(names, macros, context, token_cost, result))
        return result

    def expand_segment(self, code: Segment) -> TokenRun:
        self.consulted |= code.identifiers
        if not self.pending_invocation and self.macros.keys().isdisjoint(code.identifiers):
            return TokenRun(code.tokens)
        tokens, self.pending_invocation = self.pending_invocation + code.tokens, []
        return TokenRun(self._expand_tokens(tokens, 0))

    def expand_directive(self, code: Segment, *, is_condition: bool) -> list[Token]:
        """Returns the macro-expanded tokens of `code`, the operand of an `#if`, `#elif` or `#include` directive.

        With `is_condition`, the `defined` operator is evaluated.
        """
        self.consulted |= code.identifiers
        self.token_budget -= len(code.tokens)
        self._in_condition = is_condition
        tokens = self._expand_tokens(code.tokens, 1)
        self._in_condition = False
        return tokens

    def join_tokens(self, tokens: list[Token], invocation: Token) -> str:
        self.charge_budget(sum(len(token.text) for token in tokens), invocation)
        gaps = ["", *(" " * (right.start != left.span.end) for left, right in pairwise(tokens))]
        return "".join(gap + token.text for gap, token in zip(gaps, tokens, strict=False))

    def _expand_tokens(self, tokens: list[Token], depth: int) -> list[Token]:
        output: list[Token] = []
        stack, macros = tokens[::-1], self.macros
        while stack:
            token = stack.pop()
            if token.text not in macros or token.painted:
                if token.kind == END:
                    self._deactivate_macro(token)
                elif token.text == "defined" and self._in_condition:
                    output.append(self._evaluate_defined_operator(token, stack))
                else:
                    output.append(token)
            elif token.text in self.private_names and not self.is_defined(token.text, token.source):
                output.append(token)
            elif token.text in self._active:
                output.append(_paint_token(token))
            elif (replacement := self._expand_invocation(token, stack, depth)) is not None:
                self.charge_budget(len(replacement) + 1, token)
                self._active.add(token.text)
                stack.append(Token("", END, token.source, token.start, token))
                stack += replacement[::-1]
            elif depth or not self.pending_invocation:
                output.append(token)
        return output

    def _deactivate_macro(self, marker: Token) -> None:
        assert marker.origin
        self._active.remove(marker.origin.text)

    def _peek_text(self, stack: list[Token]) -> str:
        while stack and stack[-1].kind == END:
            self._deactivate_macro(stack.pop())
        return stack[-1].text if stack else ""

    def _evaluate_defined_operator(self, keyword: Token, stack: list[Token]) -> Token:
        """Pops the operand of the `defined` operator at `keyword` from `stack`, and returns a token for 1 or 0.

        The operator may result from a macro expansion, as Unity's includes require.
        """
        operand = [stack.pop() for _ in range(3 if self._peek_text(stack) == "(" else 1) if self._peek_text(stack)]
        texts = [token.text for token in operand]
        if not operand or (name := operand[len(operand) // 2]).kind != NAME or (texts[0] == "(") != (texts[-1] == ")"):
            raise create_error(keyword, "expected 'defined(NAME)' or 'defined NAME'")
        return self._create_defined_token(keyword, name)

    def _create_defined_token(self, keyword: Token, name: Token) -> Token:
        is_defined = self.is_defined(name.text, name.source)
        return Token(str(int(is_defined)), NUMBER, keyword.source, keyword.start, keyword.origin)

    def _expand_invocation(self, invocation: Token, stack: list[Token], depth: int) -> list[Token] | None:
        macro = self.macros[invocation.text]
        if invocation.text in PREDEFINED:
            self.token_budget -= len(invocations := list(invocation.iterate_expansions()))
            span = invocations[-1].span
            return invocation.retokenize_text(
                str(span.line) if invocation.text == "__LINE__" else _quote_string(span.source.name)
            )
        arguments: dict[str, list[Token]] | None = {}
        if macro.parameters is not None:
            arguments = (
                self._collect_arguments(invocation, macro, stack, depth) if self._peek_text(stack) == "(" else None
            )
        if arguments is None:
            return None
        self.consulted |= macro.definition.identifiers
        self.token_budget -= len(macro.body)  # charged even if the expansion is empty
        return self._substitute_arguments(invocation, macro.body, arguments, depth)

    def _collect_arguments(
        self, invocation: Token, macro: Macro, stack: list[Token], depth: int
    ) -> dict[str, list[Token]] | None:
        parameters = macro.parameters or []
        max_arguments = len(parameters) if parameters[-1:] == [_VARIADIC] else None
        consumed, nesting = [invocation, stack.pop()], 1
        arguments: list[list[Token]] = [[]]
        while text := self._peek_text(stack):
            consumed.append(token := _paint_token(stack.pop()) if text in self._active else stack.pop())
            nesting += (text == "(") - (text == ")")
            if not nesting:
                break
            if text == "," and nesting == 1 and len(arguments) != max_arguments:
                arguments.append([])
            else:
                arguments[-1].append(token)
        else:
            if depth:
                raise create_unclosed_arguments_error(invocation)
            self.charge_budget(len(consumed), invocation)  # these tokens are scanned again after the directive
            self.pending_invocation = consumed
            return None
        self.charge_budget(len(consumed), invocation)
        if arguments == [[]] and not parameters:
            return {}
        if len(arguments) + 1 == max_arguments:
            arguments.append([])
        if len(arguments) != len(parameters):
            message = f"macro '{invocation.text}' accepts {len(parameters)} argument{'s' * (len(parameters) != 1)}"
            raise create_error(
                invocation, f"{message}, not {len(arguments)}", create_note(macro.name, "it is defined here")
            )
        return dict(zip(parameters, arguments, strict=True))

    def _substitute_arguments(
        self, invocation: Token, body: list[Token], arguments: dict[str, list[Token]], depth: int
    ) -> list[Token]:
        """Returns `body` with the `arguments`. As in FXC, and unlike in C, an operand of `##` is expanded first."""
        if depth > limits.MAX_NESTING:
            raise limits.create_nesting_error(invocation)
        output: list[Token] = []
        expanded: dict[str, list[Token]] = {}
        previous, left_is_empty = "", True
        for index, token in enumerate(body, 1):
            text = token.text
            next_text = body[index].text if index < len(body) else ""
            if text == "##" or (text == "#" and next_text in arguments):
                previous = text
                continue
            if text not in arguments:
                new = [Token(text, token.kind, token.source, token.start, invocation)]
            elif previous == "#":
                new = [
                    Token(
                        _quote_string(self.join_tokens(arguments[text], invocation)),
                        STRING,
                        token.source,
                        token.start,
                        invocation,
                    )
                ]
            elif text in expanded:
                new = expanded[text]
            else:
                new = expanded[text] = self._expand_tokens(arguments[text], depth + 1)
            if previous == "##" and not left_is_empty:
                self._paste_tokens(output, new, drops_comma=text == _VARIADIC)
            else:
                output += new
                left_is_empty = not new
            previous = text
            if len(output) > self.token_budget:
                self.charge_budget(len(output), invocation)
        return output

    def _paste_tokens(self, output: list[Token], right: list[Token], *, drops_comma: bool) -> None:
        """Appends `right` to `output`, concatenating the two adjacent tokens as the `##` operator does.

        A concatenation that is not a single token remains several tokens, as in `a.##b`. If `right` is empty,
        `drops_comma` removes a trailing comma from `output`.
        """
        if right:
            left = output.pop()
            self.charge_budget(len(left.text) + len(right[0].text), left)
            pasted = left.retokenize_text(left.text + right[0].text)
            self.consulted.update(token.text for token in pasted)
            output += pasted + right[1:]
        elif drops_comma and output[-1].text == ",":
            output.pop()


PREDEFINED = ("__LINE__", "__FILE__")
PREDEFINED_SOURCE_NAME = "<predefined>"


def create_unclosed_arguments_error(invocation: Token) -> Exception:
    return create_error(invocation, f"the arguments of macro '{invocation.text}' are never closed")


def _quote_string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _paint_token(token: Token) -> Token:
    return Token(token.text, token.kind, token.source, token.start, token.origin, painted=True)
