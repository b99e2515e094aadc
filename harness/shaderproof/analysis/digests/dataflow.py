"""The dataflow digest of a function, which covers all of it except the arithmetic that goldens guard.

The function is evaluated symbolically, in all branches at once. The digest covers the values that reach its effects, so
it does not depend on temporaries, on the order of independent statements, or on the extraction of a new function.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto

from msgspec.structs import replace

from shaderproof.analysis.digests import syntax
from shaderproof.analysis.digests.guards import NOT_EXECUTED, Dataflow, FileGuard, Gap, has_position_in_range
from shaderproof.analysis.digests.hashing import hash_texts
from shaderproof.analysis.digests.parts import Function, normalize_definition
from shaderproof.analysis.digests.punctuation import ASSIGNMENT_OPERATORS
from shaderproof.analysis.digests.syntax import NUMERIC_TYPE, Expression, UnsupportedSyntaxError
from shaderproof.analysis.digests.tokens import Token, is_macro_name
from shaderproof.analysis.digests.values import (
    Value,
    apply_operation,
    assign_member,
    create_input,
    create_literal,
    pin_value,
)
from shaderproof.diagnostics import Source

_MAX_STEPS = 200_000  # expressions evaluated for one function; a loop's body is evaluated twice
# The operations that a golden can vouch for. Others, such as `saturate` or `>=`, differ only for rare inputs.
_ARITHMETIC = frozenset({"+", "-", "*", "/", "prefix -", "pow", "lerp"})
_SCALAR_FUNCTIONS = ("dot", "length", "distance")
_IDENTIFIER = re.compile(r"\w+")
_SWIZZLE = re.compile(r"[xyzw]{1,4}|[rgba]{1,4}")
_COLOR_TO_POSITION = str.maketrans("rgba", "xyzw")
_UNITY_MACRO = re.compile(r"(?:UNITY|SV|SAMPLE|TRANSFORM|TRANSFER|SHADOW|LIGHT|COMPUTE|DECODE|ZERO|OUTPUT)_\w+")
_USES_DERIVATIVES = re.compile(r"tex(?:[123]D|CUBE)|dd[xy]|fwidth|(?:UNITY_)?SAMPLE_|Sample")
_UNDEFINED = create_input("undefined")


def analyze_dataflow(
    function: Function, guards: Mapping[Source, FileGuard], inlined: Mapping[str, Function]
) -> Dataflow | None:
    """Returns the dataflow of `function`, with the calls to `inlined` expanded, or None if it cannot be parsed."""
    evaluator = _Evaluator(guards, inlined)
    try:
        effects = evaluator.evaluate_function(function)
    except (UnsupportedSyntaxError, RecursionError):
        return None
    return Dataflow(hash_texts([*function.context, *effects]), list(dict.fromkeys(evaluator.gaps)))


class _Status(Enum):
    NOT_EXECUTED = auto()
    REMOVABLE = auto()  # a golden executes the statement, and none changes without it
    EXECUTED = auto()


class _Frame:
    """The state of one call."""

    def __init__(self, function: Function, guards: Mapping[Source, FileGuard]) -> None:
        self.tokens = normalize_definition(function.definition, function.macros)
        self.syntax = syntax.parse_function(self.tokens)
        self.guard = guards.get(function.definition.name.source, FileGuard())
        self.types = {parameter.variable: parameter.type for parameter in self.syntax.parameters}
        self.variables: dict[str, Value] = {}


class _Evaluator:
    def __init__(self, guards: Mapping[Source, FileGuard], inlined: Mapping[str, Function]) -> None:
        self.gaps: list[Gap] = []
        self._guards, self._inlined = guards, inlined
        self._frames: list[_Frame] = []
        self._conditions: list[Value] = []  # under which the current statement runs
        self._carried_variables: Sequence[str] = ()  # those that the innermost loop changes
        self._effects: list[Value] = []
        self._unread_values: dict[Value, None] = {}
        self._status = _Status.EXECUTED  # of the current statement
        self._step_count = 0

    @property
    def _frame(self) -> _Frame:
        return self._frames[-1]

    @property
    def _is_executed(self) -> bool:
        return self._status is not _Status.NOT_EXECUTED

    def evaluate_function(self, function: Function) -> list[str]:
        """Returns the header of `function`, and a summary of each of its effects."""
        self._frames.append(frame := _Frame(function, self._guards))
        for parameter in frame.syntax.parameters:
            frame.variables[parameter.variable] = create_input(parameter.variable, *_parse_type(parameter.type))
        self._execute_statements(frame.syntax.body)
        self._add_effect("end", self._read_outputs())
        body_texts = {token.text for token in frame.tokens[len(frame.syntax.header) :]}
        if any(is_macro_name(text) and not _UNITY_MACRO.fullmatch(text) for text in body_texts):
            self._add_effect("unread", list(self._unread_values))  # a macro from an include may read any variable
        header = [token.text for token in frame.syntax.header if token is not function.definition.name]
        return [*header, *(effect.summary for effect in self._effects)]

    def _add_effect(self, name: str, operands: Iterable[Value]) -> None:
        condition = apply_operation("and", self._conditions)
        self._effects.append(apply_operation(name, [condition, *operands]))

    def _read_outputs(self) -> list[Value]:
        return [self._read_variable(item.variable) for item in self._frame.syntax.parameters if item.is_output]

    # Statements

    def _execute_statements(self, statements: Iterable[syntax.Statement]) -> None:
        for statement in statements:
            match statement:
                case syntax.Declaration():
                    self._execute_declaration(statement)
                case syntax.Branch():
                    self._execute_branch(statement)
                case syntax.Loop():
                    self._execute_loop(statement)
                case syntax.Simple():
                    self._execute_simple_statement(statement)

    def _begin_statement(self, first: Token, last: Token) -> None:
        self._status = _Status.EXECUTED
        if not has_position_in_range(self._frame.guard.executed, first.start, last.start):
            self._status = _Status.NOT_EXECUTED
            self.gaps.append(Gap(first.span, NOT_EXECUTED))

    def _execute_declaration(self, declaration: syntax.Declaration) -> None:
        name = declaration.variable.text
        self._frame.types[name] = declaration.type
        if declaration.sizes:
            self._add_effect(declaration.type, list(map(self._evaluate_expression, declaration.sizes)))
        if declaration.initializer:
            self._begin_statement(declaration.variable, declaration.last)
            self._write_variable(name, self._evaluate_expression(declaration.initializer))
        else:
            undefined = create_input(f"undefined {declaration.type}", *_parse_type(declaration.type))
            self._frame.variables[name] = undefined

    def _execute_simple_statement(self, statement: syntax.Simple) -> None:
        first, last, keyword, expression = statement
        if keyword in syntax.JUMP_KEYWORDS:
            self._execute_jump(statement)
        elif expression is None:  # an attribute
            self._add_effect(keyword, [])
        elif is_macro_name(expression.token.text) and expression.kind in ("call", "operand"):
            self._status = _Status.EXECUTED  # an empty expansion has no coverage; the digest has the call anyway
            self._execute_call_statement(expression)
        else:
            self._begin_statement(first, last)
            if has_position_in_range(self._frame.guard.removable, first.start, last.start):
                self._status = _Status.REMOVABLE
                self.gaps.append(Gap(first.span, "no golden detects the removal of this statement"))
            if expression.kind == "call" and expression.token.text not in self._inlined:
                self._execute_call_statement(expression)
            elif expression.kind == "operand":
                self._add_effect(expression.token.text, [])
            else:
                self._evaluate_expression(expression)

    def _execute_jump(self, jump: syntax.Simple) -> None:
        """Adds the effect of `jump`, with the values that outlive it."""
        values = [self._evaluate_result(jump)] if jump.expression else []
        if jump.keyword == "return":
            if len(self._frames) > 1:  # an inlined function returns only at its end
                raise UnsupportedSyntaxError
            values += self._read_outputs()
        elif jump.keyword != "discard":
            values += map(self._read_variable, self._carried_variables)
        self._begin_statement(jump.first, jump.last)
        self._add_effect(jump.keyword, values)
        if not self._is_executed:
            self._effects[-1] = pin_value(self._effects[-1])

    def _execute_call_statement(self, call: Expression) -> None:
        """Executes a call whose result is unused. Unless it is `clip`, it may write each of its arguments."""
        result = self._apply_token(call.token, call.token.text, list(map(self._evaluate_expression, call.operands)))
        result = result if self._status is _Status.EXECUTED else pin_value(result)
        self._add_effect("call", [result])
        for index, argument in enumerate(call.operands if call.token.text != "clip" else ()):
            if _find_root_variable(argument).startswith("$"):
                self._assign_output(argument, index, result)

    def _assign_output(self, argument: Expression, index: int, result: Value) -> None:
        """Writes `argument`, at `index` in a call with `result`, keeping its type."""
        previous, output = self._evaluate_expression(argument), apply_operation(f"output {index}", [result])
        self._assign_value(argument, replace(output, precision=previous.precision, width=previous.width))

    def _evaluate_result(self, statement: syntax.Simple) -> Value:
        """Returns the value of the `return` statement `statement`, converted to the function's return type."""
        header = [token.text for token in self._frame.syntax.header]
        return_type = next((text for text in header[: header.index("(")] if NUMERIC_TYPE.fullmatch(text)), "")
        return self._convert_value(self._evaluate_condition(statement), return_type)

    def _evaluate_condition(self, condition: syntax.Simple | Token) -> Value:
        if isinstance(condition, Token):
            return create_input(condition.text)
        if condition.expression is None:
            return _UNDEFINED
        self._begin_statement(condition.first, condition.last)
        return self._evaluate_expression(condition.expression)

    def _execute_branch(self, branch: syntax.Branch) -> None:
        frame, condition = self._frame, self._evaluate_condition(branch.condition)
        before, outcomes = frame.variables, []
        for name, body in (("true", branch.true_body), ("false", branch.false_body)):
            frame.variables = dict(before)
            self._conditions.append(apply_operation(name, [condition]))
            self._execute_statements(body)
            self._conditions.pop()
            outcomes.append(frame.variables)
        frame.variables = outcomes[0] | outcomes[1]
        for name in frame.variables:
            true_value, false_value = (outcome.get(name, _UNDEFINED) for outcome in outcomes)
            if true_value is not false_value:
                frame.variables[name] = _select_value(condition, true_value, false_value)

    def _execute_loop(self, loop: syntax.Loop) -> None:
        """Executes one iteration to find the variables that `loop` changes, then one with unknown values for them."""
        frame, effect_count = self._frame, len(self._effects)
        before = dict(frame.variables)
        self._execute_iteration(loop, ())
        carried = [name for name in before if frame.variables[name] is not before[name]]
        del self._effects[effect_count:]
        frame.variables = before
        for index, name in enumerate(carried):
            before[name] = apply_operation(f"carried {len(self._conditions)} {index}", [self._read_variable(name)])
        condition = self._execute_iteration(loop, carried)
        results = list(map(self._read_variable, carried))
        self._add_effect(loop.keyword, [condition, *results])
        for name, result in zip(carried, results, strict=True):
            frame.variables[name] = apply_operation("final", [result])

    def _execute_iteration(self, loop: syntax.Loop, carried: Sequence[str]) -> Value:
        condition = self._evaluate_condition(loop.condition)
        outer_state, self._carried_variables = (self._status, self._carried_variables), carried
        self._conditions.append(condition)
        self._execute_statements(loop.body)
        self._status, self._carried_variables = outer_state
        if loop.step:
            self._evaluate_expression(loop.step)
        return self._conditions.pop()

    # Expressions

    def _evaluate_expression(self, expression: Expression) -> Value:
        if (step_count := self._step_count + 1) > _MAX_STEPS:
            raise UnsupportedSyntaxError
        self._step_count = step_count
        kind, token, operands = expression
        if kind == "operand":
            return self._evaluate_operand(token)
        if token.text == "=":
            return self._assign_value(operands[0], self._evaluate_expression(operands[1]))
        if kind == "call":
            return self._evaluate_call(expression)
        values = list(map(self._evaluate_expression, operands))
        if kind == "member":
            return _read_member(values[0], token.text)
        if kind == "cast":
            return _set_type(self._apply_token(token, token.text, values), token.text)
        if token.text in ASSIGNMENT_OPERATORS:
            return self._assign_value(operands[0], self._apply_token(token, token.text[:-1], values))
        if token.text in ("++", "--"):
            updated = self._assign_value(operands[0], self._apply_token(token, token.text, values))
            return updated if kind == "prefix" else values[0]
        if token.text == "?":
            return _select_value(*values)
        return self._apply_token(token, f"prefix {token.text}" if kind == "prefix" else token.text, values)

    def _evaluate_operand(self, token: Token) -> Value:
        if not token.text[0].isdigit():
            return self._read_variable(token.text)
        return create_literal(token.text, is_guarded=self._is_guarded(token))

    def _is_guarded(self, token: Token) -> bool:
        """Returns whether `token` has mutants and goldens kill them all. Records a gap for a survivor."""
        guard = self._frame.guard
        if self._is_executed and (description := guard.survivors.get(token.start)):
            self.gaps.append(Gap.from_survivor(token.span, description))
        return self._is_executed and token.start in guard.mutated and token.start not in guard.survivors

    def _apply_token(self, token: Token, name: str, operands: Sequence[Value]) -> Value:
        """Returns the result of the operation `name` at `token`, with the terms that its guard requires."""
        result = apply_operation(name, operands, is_guarded=self._is_guarded(token) and name in _ARITHMETIC)
        return result if self._is_executed and token.start not in self._frame.guard.survivors else pin_value(result)

    def _evaluate_call(self, call: Expression) -> Value:
        name, arguments = call.token.text, list(map(self._evaluate_expression, call.operands))
        if name in self._inlined:
            return self._inline_call(call, arguments)
        conditions = self._conditions if _USES_DERIVATIVES.match(name) else []  # which divergence makes undefined
        result = self._apply_token(call.token, name, [*arguments, *conditions])
        may_write = _read_source_name(call.token) in self._frame.guard.argument_writers
        for index, (argument, value) in enumerate(zip(call.operands, arguments, strict=True)):
            is_uninitialized = value.exact.startswith("undefined") and argument.kind == "operand"
            if is_uninitialized or (may_write and _find_root_variable(argument).startswith("$")):
                self._assign_output(argument, index, result)
        if NUMERIC_TYPE.fullmatch(name):
            return _set_type(result, name)
        is_elementwise = name.islower() and name.isalnum() and name != "mul"
        return replace(result, width=1 if name in _SCALAR_FUNCTIONS else result.width if is_elementwise else 0)

    def _inline_call(self, call: Expression, arguments: Sequence[Value]) -> Value:
        status, frame = self._status, _Frame(self._inlined[call.token.text], self._guards)
        parameters, body = frame.syntax.parameters, list(frame.syntax.body)
        if len(parameters) != len(arguments) or any(token.text[0] == "#" for token in frame.syntax.header):
            raise UnsupportedSyntaxError
        last = body[-1] if body else None
        self._frames.append(frame)
        for parameter, argument in zip(parameters, arguments, strict=True):
            self._write_variable(parameter.variable, argument)
        if isinstance(last, syntax.Simple) and last.keyword == "return":
            self._execute_statements(body[:-1])
            result = self._evaluate_result(last)
        else:
            self._execute_statements(body)
            result = _UNDEFINED
        outputs = self._read_outputs()
        self._frames.pop()
        self._status = status
        targets = [argument for argument, item in zip(call.operands, parameters, strict=True) if item.is_output]
        for target, value in zip(targets, outputs, strict=True):
            self._assign_value(target, value)
        return result

    # Variables

    def _read_variable(self, name: str) -> Value:
        value = self._frame.variables.get(name) or (_UNDEFINED if name.startswith("$") else create_input(name))
        self._unread_values.pop(value, None)
        return value

    def _write_variable(self, name: str, value: Value) -> None:
        value = self._frame.variables[name] = self._convert_value(value, self._frame.types.get(name, ""))
        if not name[1:].isdigit() or not name.startswith("$"):  # a global variable, or one that a macro reads
            self._add_effect(name, [value])
        elif self._is_executed:
            self._unread_values[value] = None
        else:
            self._add_effect("=", [value])

    def _assign_value(self, target: Expression, value: Value) -> Value:
        """Writes `value` to the lvalue `target`, and returns it."""
        value = value if self._status is _Status.EXECUTED else pin_value(value)
        self._write_lvalue(target, value)
        return value

    def _write_lvalue(self, target: Expression, value: Value) -> None:
        kind, token, operands = target
        if kind == "operand":
            self._write_variable(token.text, value)
        elif kind == "member" and not _SWIZZLE.fullmatch(token.text):
            self._write_lvalue(operands[0], assign_member(self._evaluate_expression(operands[0]), token.text, value))
        elif kind == "member" or token.text == "[":
            owner, *indices = map(self._evaluate_expression, operands)
            updated = apply_operation(f"write {_normalize_member(token.text)}", [owner, *indices, value])
            self._write_lvalue(operands[0], replace(updated, precision=owner.precision, width=owner.width))
        else:
            raise UnsupportedSyntaxError

    def _convert_value(self, value: Value, type_: str) -> Value:
        """Returns `value` converted to `type_`. A conversion in executed code is omitted if it has no known effect."""
        if not self._is_executed:
            return _set_type(pin_value(apply_operation(type_, [value])), type_)
        if not NUMERIC_TYPE.fullmatch(type_):
            return apply_operation(type_, [value]) if is_macro_name(type_) or " " in type_ else value
        precision, width = _parse_type(type_)
        is_same_precision = value.precision == precision or (not value.precision and precision == "float")
        is_identity = is_same_precision and value.width in (0, width)
        return _set_type(value if is_identity else apply_operation(type_, [value]), type_)


def _parse_type(type_: str) -> tuple[str, int]:
    """Returns the precision and the width of `type_`, or their defaults if it is not a scalar or a vector."""
    match = NUMERIC_TYPE.fullmatch(type_)
    return (match[1], 0 if match[3] else int(match[2] or 1)) if match else ("float", 0)


def _set_type(value: Value, type_: str) -> Value:
    precision, width = _parse_type(type_)
    return replace(value, precision=precision, width=width)


def _select_value(condition: Value, true_value: Value, false_value: Value) -> Value:
    outcomes = apply_operation("outcomes", [true_value, false_value])
    return replace(apply_operation("?", [condition, outcomes]), precision=outcomes.precision, width=outcomes.width)


def _normalize_member(name: str) -> str:
    return name.translate(_COLOR_TO_POSITION) if len(name) > 1 and _SWIZZLE.fullmatch(name) else name


def _read_member(owner: Value, name: str) -> Value:
    if name in owner.members:
        return replace(owner.members[name], precision="float")
    if _SWIZZLE.fullmatch(name):
        return replace(apply_operation(f".{_normalize_member(name)}", [owner]), width=len(name))
    return replace(apply_operation(f".{name}", [owner.base or owner]), precision="float", width=0)


def _read_source_name(token: Token) -> str:
    """Returns the identifier at `token` in its source, which differs from its text if a rename was undone."""
    match = _IDENTIFIER.match(token.source.text, token.start)
    return match[0] if match else token.text


def _find_root_variable(expression: Expression) -> str:
    """Returns the variable of the lvalue `expression`, or an empty string if it is not an lvalue."""
    while expression.kind == "member" or expression.token.text == "[":
        expression = expression.operands[0]
    return expression.token.text if expression.kind == "operand" else ""
