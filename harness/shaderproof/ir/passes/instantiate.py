"""Copies a template, a block that was built once with placeholder values, into a shader."""

from __future__ import annotations

from collections.abc import Mapping

from shaderproof.ir.builder import Builder
from shaderproof.ir.nodes import SIDE_EFFECT_OPS, Block, ControlRegion, Op, Store, Value, Variable
from shaderproof.ir.passes.rewrite import Rewriter

_REBUILT_OPS = SIDE_EFFECT_OPS | {Op.LOAD, Op.MEMORY_LOAD, Op.QUAD_DIVERGENT, Op.SELECT}


def instantiate_template(builder: Builder, template: Block, arguments: Mapping[Value, Value]) -> Mapping[Value, Value]:
    """Builds a copy of `template` with new variables, and returns the copy of each of its values.

    `arguments` has the replacement of each placeholder, which is not a constant, so nothing folds that did not fold in
    `template`. A statement without a span receives that of `builder`.
    """
    return _Instantiator(builder, arguments).copy_template(template)


class _Instantiator(Rewriter):
    def __init__(self, builder: Builder, arguments: Mapping[Value, Value]) -> None:
        super().__init__(builder)
        self._values.update(arguments)
        self._span = builder.span
        self._variables: dict[Variable, Variable] = {}

    def copy_template(self, template: Block) -> Mapping[Value, Value]:
        self.rewrite_block(template)
        self.builder.span = self._span
        return self._values

    def rewrite_block(self, block: Block) -> None:
        builder, values = self.builder, self._values
        for old in block:
            builder.span = old.span or self._span
            if type(old) is Value:
                args = tuple(map(values.get, old.args, old.args))
                if old.op in _REBUILT_OPS:
                    values[old] = self.rewrite_value(old, list(args))
                else:
                    values[old] = builder.intern_value(old.op, old.type, args, old.data)
            elif type(old) is Store:
                value, index = self.get_replacement(old.value), self.get_replacement(old.index)
                builder.store_variable(self._get_variable(old.variable), value, index)
            elif type(old) is ControlRegion and old.is_loop:
                with builder.enter_loop() as self._regions[old]:
                    self.rewrite_block(old.body)
            else:
                self.rewrite_statement(old)

    def rewrite_value(self, old: Value, args: list[Value]) -> Value:
        if old.op is Op.LOAD:
            return self.builder.append_value(Op.LOAD, old.type, tuple(args), self._get_variable(old.data))
        return super().rewrite_value(old, args)

    def _get_variable(self, old: Variable) -> Variable:
        if old.table is None and old not in self._variables:
            self._variables[old] = Variable(old.name, old.type, old.length)
        return self._variables.get(old, old)
