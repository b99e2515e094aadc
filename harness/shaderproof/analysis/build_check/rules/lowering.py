"""Lowers the stages that may violate a rule on IR, and runs those rules.

Lowering takes far longer than type checking. A risk is a part of a stage's code that such a rule may report, such as a
function with an uninitialized variable. A stage is lowered only if it has a risk that no valid stage of its pass had.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache

from shaderproof import ir
from shaderproof.analysis.build_check.rules import samplers
from shaderproof.analysis.build_check.rules.functions import can_fall_through
from shaderproof.analysis.build_check.rules.initialization import check_initialization, may_read_uninitialized_local
from shaderproof.analysis.build_check.rules.interfaces import Mismatch
from shaderproof.analysis.build_check.rules.loops import check_loops, may_require_unrolling
from shaderproof.analysis.build_check.rules.reachability import Function, StageCode
from shaderproof.analysis.build_check.rules.violation import Rule, Violation, create_error
from shaderproof.diagnostics import Diagnostic, ShaderproofError
from shaderproof.frontend import hlsl
from shaderproof.frontend.hlsl import types
from shaderproof.frontend.hlsl.limits import is_resource_limit
from shaderproof.unity.build_targets import Platform
from shaderproof.util.disk_cache import CacheEntry

# The number of a stage's inlined syntax nodes that may be lowered for risks that are common in valid code, and for any.
MAX_NODES_FOR_COMMON_RISKS = 20_000
MAX_NODES = 60_000

_OPTIONS = hlsl.Options(instrumentation=hlsl.Instrumentation.UNINITIALIZED_VALUES, shares_templates=True)
_FRAGMENT_OPERATIONS = re.compile(
    r"tex(?:[123]D|CUBE)(?:proj|bias)?|Sample(?:Bias|Cmp)?|dd[xy](?:_coarse|_fine)?|fwidth|clip|discard"
)
_COMBINED_SAMPLER_APIS = ("glcore", "gles3")
_UNSUPPORTED_SUFFIX = "not supported"


class LoweringChecker:
    """A checker of the IR of the variants of one pass or kernel. `uses_fxc` is False if DXC compiles them."""

    def __init__(self, *, uses_fxc: bool) -> None:
        self._uses_fxc = uses_fxc
        self._cleared_risks: set[Hashable] = set()
        self._violations_by_risks: dict[frozenset[Hashable], list[Violation]] = {}
        self._node_counts = Counter[ir.ShaderStage]()
        self._skipped_risks: set[tuple[ir.ShaderStage, Hashable]] = set()

    @property
    def skipped_stages(self) -> list[ir.ShaderStage]:
        """The stages that have a risk that was never lowered, because of their size."""
        lowered = frozenset[Hashable]().union(*self._violations_by_risks)
        stages = {stage for stage, _ in self._skipped_risks - lowered}
        return [stage for stage in ir.ShaderStage if stage in stages]

    def check_stage(self, code: StageCode, platform: Platform, mismatches: Sequence[Mismatch] = ()) -> list[Violation]:
        rare_risks = {(code.stage, risk) for risk in _iterate_rare_risks(code, mismatches)}
        risks = frozenset(rare_risks.union((code.stage, risk) for risk in _iterate_common_risks(code)))
        if risks not in self._violations_by_risks:
            is_common = self._node_counts[code.stage] and rare_risks <= self._cleared_risks
            max_nodes = MAX_NODES_FOR_COMMON_RISKS if is_common else MAX_NODES
            if risks <= self._cleared_risks:
                return []
            if self._node_counts[code.stage] + code.inlined_node_count > max_nodes:
                self._skipped_risks |= risks
                return []
            self._node_counts[code.stage] += code.inlined_node_count
            self._violations_by_risks[risks] = self._check_new_code(code, mismatches)
            if not self._violations_by_risks[risks]:
                self._cleared_risks |= risks
        ignored_rule = Rule.SAMPLER_NAME if platform.api in _COMBINED_SAMPLER_APIS else None
        return [violation for violation in self._violations_by_risks[risks] if violation.rule != ignored_rule]

    def _check_new_code(self, code: StageCode, mismatches: Sequence[Mismatch]) -> list[Violation]:
        """Returns the violations of `code`. It is not lowered if equal code had none, in any shader."""
        key = code.module.declaration_keys.compute_closure_key(code.entry.declaration)
        slots = sorted(slot for mismatch in mismatches for slot in mismatch.slots)
        entry = CacheEntry(f"valid {code.stage} stage {key} {self._uses_fxc} {slots}")
        if entry.read_contents() is not None:
            return []
        if not (violations := list(self._check_ir(code, mismatches))):
            entry.write_contents(b"")
        return violations

    def _check_ir(self, code: StageCode, mismatches: Sequence[Mismatch]) -> Iterator[Violation]:
        try:
            shader, warnings = code.module.lower_entry_point(code.entry.name, code.stage, None, _OPTIONS)
        except ShaderproofError as error:
            yield from convert_compiler_errors(error)
            return
        slots = {input_.slot for input_ in shader.inputs}
        yield from (mismatch.violation for mismatch in mismatches if not slots.isdisjoint(mismatch.slots))
        yield from samplers.check_sampler_names(code, shader)
        if self._uses_fxc:
            yield from samplers.check_resource_counts(code, shader)
            yield from _check_returns(code, warnings)
            yield from check_initialization(code, shader)
            yield from check_loops(code, shader)


def convert_compiler_errors(error: ShaderproofError) -> Iterator[Violation]:
    """Yields a violation for each diagnostic of `error`, unless it is about a limit or a gap of this compiler."""
    for diagnostic in () if is_resource_limit(error) else error.diagnostics:
        if not diagnostic.message.endswith(_UNSUPPORTED_SUFFIX):
            yield Violation(Rule.CODE_GENERATION.value, diagnostic, re.sub(r"'[^']*'", "_", diagnostic.message))


def _check_returns(code: StageCode, warnings: Sequence[Diagnostic]) -> Iterator[Violation]:
    """Yields an error for each function whose end is reachable after constant folding (X3507)."""
    spans = {warning.span for warning in warnings}
    for function in code.user_functions:
        if function.declaration.token.expansion_root.span in spans and _may_omit_return(function):
            message = f"not every path through '{function.name}' returns a value"
            yield create_error(Rule.CONTROL_FLOW, f"return of {function.name}", message, function.span)


def _iterate_common_risks(code: StageCode) -> Iterator[Hashable]:
    if code.user_functions:
        yield "entry point"
    shares_sampler = samplers.has_shared_sampler(code)  # any change may eliminate the sampler's texture
    yield from (function.text for function in code.user_functions if shares_sampler or _has_risk(function))


def _iterate_rare_risks(code: StageCode, mismatches: Sequence[Mismatch]) -> Iterator[Hashable]:
    yield from samplers.iterate_resource_risks(code)
    yield from (mismatch.slots for mismatch in mismatches)
    if not ir.STAGES[code.stage].has_quads:
        yield from (function.text for function in code.functions if _has_fragment_operation(function))


@lru_cache(maxsize=4096)
def _has_risk(function: Function) -> bool:
    return (
        may_read_uninitialized_local(function)
        or any(map(may_require_unrolling, function.loops))
        or (function.name, len(function.declaration.parameters)) in function.callees  # it may be recursive
        or _may_omit_return(function)
    )


@lru_cache(maxsize=4096)
def _has_fragment_operation(function: Function) -> bool:
    return any(map(_FRAGMENT_OPERATIONS.fullmatch, {node.token.text for node in function.nodes}))


def _may_omit_return(function: Function) -> bool:
    return function.declaration.return_type is not types.VOID and can_fall_through(function.body.statements)
