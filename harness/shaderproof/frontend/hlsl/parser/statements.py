"""Parses statements and function bodies."""

from __future__ import annotations

from collections.abc import Container

from shaderproof.diagnostics import ShaderproofError
from shaderproof.frontend.hlsl import syntax
from shaderproof.frontend.hlsl.parser.declarations import DeclarationParser
from shaderproof.frontend.hlsl.parser.expressions import KEYWORDS
from shaderproof.frontend.hlsl.syntax import Expression, Statement
from shaderproof.frontend.hlsl.tokens import NAME, Token
from shaderproof.frontend.hlsl.types import BUILT_IN


def parse_body(function: syntax.FunctionDeclaration, known_types: Container[str], depth: int) -> syntax.Body:
    """Returns the parsed body of `function`, cached unless `known_types` changes how a cast is parsed.

    `depth` is the caller's nesting depth.
    """
    body = function.body
    if body is None or any((name in known_types) != was_type for name, was_type in body.assumed_types.items()):
        assert function.tokens
        parser = _StatementParser(function.tokens[1:], known_types)
        parser.depth = depth
        statements = parser.parse_statements()
        if parser.errors:
            raise ShaderproofError(*parser.errors)
        body = function.body = syntax.Body(statements, parser.return_count, parser.assumed_types)
    return body


class _StatementParser(DeclarationParser):
    return_count = 0

    def parse_statements(self, terminators: tuple[str, ...] = ("}", "")) -> list[Statement]:
        statements = []
        while self.texts[self.position] not in terminators:
            start, depth = self.position, self.depth
            try:
                statements.append(self._parse_statement())
            except ShaderproofError as exception:
                self.recover_from_error(exception, start, depth)
        return statements

    # statement = attributes (block | if | loop | switch | jump | return | simple)
    def _parse_statement(self) -> Statement:
        attributes = self.parse_attributes()
        parse = _STATEMENT_PARSERS.get(self.texts[self.position])
        if parse is None:
            return self._parse_simple_statement()
        self.increase_depth()
        statement = parse(self, self.consume_token())
        self.depth -= 1
        if type(statement) is syntax.IfStatement:
            statement.is_dynamic = "branch" in attributes
        elif type(statement) is syntax.Loop and not attributes.keys().isdisjoint(("unroll", "loop", "fastopt")):
            statement.is_dynamic = "unroll" not in attributes
            statement.max_iterations = next(iter(attributes.get("unroll", ())), None)
        return statement

    # simple = declaration | [expression] ";"
    def _parse_simple_statement(self) -> Statement:
        token, start = self.tokens[self.position], self.position
        if self._is_at_declaration():
            declarations = self.parse_declaration()
            return syntax.DeclarationStatement(token, declarations, " ".join(self.texts[start : self.position]))
        if self.accept_token(";"):
            return syntax.Block(token, [])
        expression = self.parse_expression()
        self.expect_token(";", "after the expression")
        return syntax.ExpressionStatement(token, expression, " ".join(self.texts[start : self.position]))

    def _is_at_declaration(self) -> bool:
        index, texts = self.position, self.texts
        if self.tokens[index].kind != NAME or texts[index] in KEYWORDS:
            return False
        if texts[index] == "struct" or (texts[index + 1] == "<" and texts[index] in BUILT_IN):
            return True
        while texts[index + 1] == "::":
            index += 2
        return self.tokens[index + 1].kind == NAME

    def _parse_block(self, token: Token) -> Statement:
        block = syntax.Block(token, self.parse_statements())
        self.expect_token("}")
        return block

    def _parse_parenthesized_expression(self) -> Expression:
        self.expect_token("(")
        expression = self.parse_expression()
        self.expect_token(")")
        return expression

    # if = "if" "(" expression ")" statement ["else" statement]
    def _parse_if_statement(self, token: Token) -> Statement:
        first_use = len(self.uses)
        branches, else_branch = [(self._parse_parenthesized_expression(), self._parse_statement())], None
        while else_branch is None and self.accept_token("else"):
            self.parse_attributes()
            if self.accept_token("if"):
                branches.append((self._parse_parenthesized_expression(), self._parse_statement()))
            else:
                else_branch = self._parse_statement()
        return syntax.IfStatement(token, branches, else_branch, self.uses[first_use:])

    # for = "for" "(" simple [expression] ";" [expression] ")" statement
    def _parse_for_statement(self, token: Token) -> Statement:
        self.expect_token("(")
        start, first_use = self._parse_simple_statement(), len(self.uses)
        condition = None if self.texts[self.position] == ";" else self.parse_expression()
        self.expect_token(";", "after the loop's condition")
        step = None if self.texts[self.position] == ")" else self.parse_expression()
        self.expect_token(")")
        return syntax.Loop(token, start, condition, step, self._parse_statement(), True, self.uses[first_use:])

    # while = "while" "(" expression ")" statement
    def _parse_while_statement(self, token: Token) -> Statement:
        first_use = len(self.uses)
        return syntax.Loop(
            token,
            None,
            self._parse_parenthesized_expression(),
            None,
            self._parse_statement(),
            True,
            self.uses[first_use:],
        )

    # do = "do" statement "while" "(" expression ")" ";"
    def _parse_do_statement(self, token: Token) -> Statement:
        first_use, body = len(self.uses), self._parse_statement()
        self.expect_token("while")
        condition = self._parse_parenthesized_expression()
        self.expect_token(";", "after the loop")
        return syntax.Loop(token, None, condition, None, body, False, self.uses[first_use:])

    # switch = "switch" "(" expression ")" "{" {("case" expression | "default") ":" {statement}} "}"
    def _parse_switch_statement(self, token: Token) -> Statement:
        selector, first_use, cases = self._parse_parenthesized_expression(), len(self.uses), []
        self.expect_token("{")
        while not self.accept_token("}"):
            if self.texts[self.position] not in ("case", "default"):
                raise self.create_syntax_error("'case' or 'default'")
            keyword = self.consume_token()
            label = self.parse_assignment() if keyword.text == "case" else None
            self.expect_token(":")
            cases.append(syntax.SwitchCase(keyword, label, self.parse_statements(("case", "default", "}", ""))))
        return syntax.Switch(token, selector, cases, self.uses[first_use:])

    # jump = ("break" | "continue" | "discard") ";"
    def _parse_jump_statement(self, token: Token) -> Statement:
        self.expect_token(";", f"after '{token.text}'")
        return syntax.Jump(token)

    # return = "return" [expression] ";"
    def _parse_return_statement(self, token: Token) -> Statement:
        self.return_count += 1
        value = None if self.texts[self.position] == ";" else self.parse_expression()
        self.expect_token(";", "after the return statement")
        return syntax.Return(token, value)


_STATEMENT_PARSERS = {
    "{": _StatementParser._parse_block,
    "if": _StatementParser._parse_if_statement,
    "for": _StatementParser._parse_for_statement,
    "while": _StatementParser._parse_while_statement,
    "do": _StatementParser._parse_do_statement,
    "switch": _StatementParser._parse_switch_statement,
    "return": _StatementParser._parse_return_statement,
    **dict.fromkeys(("break", "continue", "discard"), _StatementParser._parse_jump_statement),
}
