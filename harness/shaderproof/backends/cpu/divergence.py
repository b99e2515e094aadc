"""Divergence analysis: finds the values that are uniform across lanes, so they can be scalars without masks.

A construct is divergent if it is an `If` on a varying value, or a region with an exit from inside a divergent
construct. Its inactive lanes reconverge at its end, so a store inside the construct requires a mask only if the
variable is live after that point. A loop counter therefore stays a scalar even if lanes exit at different iterations.
"""

from __future__ import annotations

from msgspec import Struct

from shaderproof.backends.cpu.specialization import SpecializedShader
from shaderproof.ir import TEXTURE_ACCESS_OPS, Block, ControlRegion, Exit, If, Op, ShaderModule, Store, Value, Variable

_VARYING_OPS = TEXTURE_ACCESS_OPS | {Op.INPUT, Op.QUAD_DIVERGENT, Op.ATOMIC}


class _NestedStatement(Struct):
    """A store or an exit, with its `enclosing` constructs and their block indices, outermost first."""

    statement: Store | Exit
    enclosing: tuple[tuple[If | ControlRegion, int], ...]


def analyze_divergence(shader: ShaderModule) -> DivergenceAnalysis:
    generic = DivergenceAnalysis(shader.generic.body) if isinstance(shader, SpecializedShader) else None
    return DivergenceAnalysis(shader.body, generic)


class DivergenceAnalysis:
    """The `varying` values and variables, `divergent` constructs and `masked` stores of a shader's body.

    A specialized `body` keeps the varying values and the masks of the `generic` shader. They determine the contents of
    inactive lanes, which a derivative in a divergent branch reads.
    """

    def __init__(self, body: Block, generic: DivergenceAnalysis | None = None) -> None:
        self.varying: set[Value | Variable] = generic.varying if generic else set()
        self.divergent: set[If | ControlRegion] = set()
        self.masked: set[Store] = generic.masked if generic else set()
        self._statements: list[Value | If | _NestedStatement] = []
        self._block_ends: list[int] = []  # by block index
        self._loads: dict[Variable, list[tuple[int, tuple[int, ...]]]] = {}  # position and enclosing loops
        self._first_stores: dict[Variable, tuple[int, tuple[int, ...]]] = {}  # block and enclosing loops
        self._position = 0
        self._collect_statements(body, None, (), ())
        self._last_reads = {} if generic else {variable: self._find_last_read(variable) for variable in self._loads}
        while self._propagate_divergence():
            pass

    def _collect_statements(
        self,
        block: Block,
        owner: If | ControlRegion | None,
        enclosing: tuple[tuple[If | ControlRegion, int], ...],
        loops: tuple[int, ...],
    ) -> None:
        block_index = len(self._block_ends)
        self._block_ends.append(0)
        if owner:
            enclosing += ((owner, block_index),)
            loops += (block_index,) if type(owner) is ControlRegion and owner.is_loop else ()
        for statement in block:
            self._position += 1
            if type(statement) is Value:
                self._statements.append(statement)
                if statement.op is Op.LOAD:
                    self._loads.setdefault(statement.data, []).append((self._position, loops))
            elif type(statement) is Store:
                self._statements.append(_NestedStatement(statement, enclosing))
                if statement.variable not in self._loads and statement.variable.length == 1:
                    self._first_stores.setdefault(statement.variable, (block_index, loops))
            elif type(statement) is Exit:
                self._statements.append(_NestedStatement(statement, enclosing))
            elif type(statement) is If:
                self._statements.append(statement)
                self._collect_statements(statement.then, statement, enclosing, loops)
                self._collect_statements(statement.otherwise, statement, enclosing, loops)
            elif type(statement) is ControlRegion:
                self._collect_statements(statement.body, statement, enclosing, loops)
        self._position += 1
        self._block_ends[block_index] = self._position

    def _find_last_read(self, variable: Variable) -> int:
        """Returns the position at which the live range of `variable` ends.

        A load in a loop extends the range to the loop's end, unless each iteration stores the variable first.
        """
        loads = self._loads[variable]
        block, redefining_loops = self._first_stores.get(variable, (0, ()))
        if loads[-1][0] > self._block_ends[block]:
            redefining_loops = ()
        return max(
            loads[-1][0],
            0,
            *(self._block_ends[loop] for _, loops in loads for loop in loops if loop not in redefining_loops),
        )

    def _propagate_divergence(self) -> bool:
        """Propagates divergence once in program order, and returns whether another iteration is required.

        Another iteration is required if a variable became varying or a region became divergent, because earlier
        statements may depend on either.
        """
        varying, divergent, has_changed = self.varying, self.divergent, False
        for item in self._statements:
            if type(item) is Value:
                is_source = item.op in _VARYING_OPS or (item.op is Op.LOAD and item.data in varying)
                if is_source or not varying.isdisjoint(item.args):
                    varying.add(item)
            elif type(item) is If:
                if item.condition in varying:
                    divergent.add(item)
            elif type(item) is _NestedStatement:
                has_changed |= self._propagate_from_statement(item)
        return has_changed

    def _propagate_from_statement(self, nested: _NestedStatement) -> bool:
        statement = nested.statement
        innermost = next((pair for pair in reversed(nested.enclosing) if pair[0] in self.divergent), None)
        if type(statement) is Store:
            if innermost and self._block_ends[innermost[1]] < self._last_reads.get(statement.variable, 0):
                self.masked.add(statement)
            is_varying = statement in self.masked or statement.value in self.varying or statement.index in self.varying
            if is_varying and statement.variable not in self.varying:
                self.varying.add(statement.variable)
                return True
        elif type(statement) is Exit and innermost and statement.region not in self.divergent:
            target = next(block_index for construct, block_index in nested.enclosing if construct is statement.region)
            if innermost[1] > target:
                self.divergent.add(statement.region)
                return True
        return False
