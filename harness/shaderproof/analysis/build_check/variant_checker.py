"""Compiles single variants of a program, and skips each declaration that is known to be valid."""

from __future__ import annotations

from typing import NamedTuple

from shaderproof.analysis.build_check.programs import BuildProgram, Variant, is_user_code
from shaderproof.analysis.build_check.results import COMPILE_RULE
from shaderproof.analysis.build_check.rules import KernelChecker, ParsedVariant, PassChecker
from shaderproof.diagnostics import Diagnostic, ShaderproofError, Span, UnsupportedError
from shaderproof.frontend import hlsl
from shaderproof.frontend.hlsl import syntax
from shaderproof.frontend.hlsl.declaration_keys import DeclarationKeys, is_plain_variable
from shaderproof.frontend.hlsl.limits import is_resource_limit
from shaderproof.frontend.hlsl.preprocessor.includes import MissingPackageError
from shaderproof.ir import ShaderStage

_MAX_VALID_KEYS = 1 << 20
_valid_keys: set[int] = set()  # shared by all programs, because copies and shared includes have the same keys


class Issue(NamedTuple):
    """A diagnostic of one variant."""

    rule: str
    subject: str  # for a compiler error, the name of the enclosing declaration
    diagnostic: Diagnostic
    is_error: bool = True
    is_unchecked: bool = False
    is_fatal: bool = False  # the variant cannot be parsed, which hides its other issues
    declaration_name: str | None = None  # that of the user's declaration whose type check found it

    @property
    def is_identified_by_location(self) -> bool:
        span = self.diagnostic.span
        return self.rule == COMPILE_RULE and span is not None and is_user_code(span.source)

    @property
    def identity(self) -> object:
        """The value that is equal for the same defect in different variants."""
        if self.is_identified_by_location and (span := self.diagnostic.span):
            return span.source.name, span.start
        return self.diagnostic.message if self.rule == COMPILE_RULE else (self.rule, self.subject)


type RuleChecker = PassChecker | KernelChecker


class VariantChecker:
    """A checker for the variants of `program`. `valid_keys` collects the keys of what it finds or knows to be valid."""

    def __init__(self, program: BuildProgram, rule_checker: RuleChecker | None, known_keys: set[int]) -> None:
        if len(_valid_keys) > _MAX_VALID_KEYS:
            _valid_keys.clear()
        _valid_keys.update(known_keys)
        self.valid_keys: set[int] = set()
        self._program, self._rule_checker = program, rule_checker
        self._entry_points = program.pragmas.entry_points
        self._issues: dict[tuple[Variant, str | None], list[Issue]] = {}
        self._errors: dict[tuple[syntax.Declaration, int], ShaderproofError] = {}
        self._module_issues: dict[object, list[Issue]] = {}
        self._previous_keys: dict[ShaderStage, DeclarationKeys] = {}

    def check_variant(self, variant: Variant, declaration_name: str | None = None) -> list[Issue]:
        """Returns the compiler errors of `variant`, or else the violations of the rules.

        With `declaration_name`, it may check only the declarations with that name. Raises LimitError if `variant`
        exceeds a limit, because each further variant would take as long to exceed it.
        """
        key = variant, None if (variant, None) in self._issues else declaration_name
        if key not in self._issues:
            self._issues[key] = self._find_issues(*key)
        return self._issues[key]

    def _find_issues(self, variant: Variant, declaration_name: str | None) -> list[Issue]:
        try:
            modules = self._program.parse_variant(variant)
        except ShaderproofError as error:
            if is_resource_limit(error):
                raise
            return [issue._replace(is_fatal=True) for issue in _create_issues(error, None)]
        for stage, module in modules.items():
            if previous := self._previous_keys.get(stage):
                module.declaration_keys.inherit_keys(previous)
            self._previous_keys[stage] = module.declaration_keys
        issues = [issue for module in modules.values() for issue in self._check_user_code(module, declaration_name)]
        if issues or declaration_name:
            return issues
        if issues := [issue for stage, module in modules.items() for issue in self._check_entry_point(module, stage)]:
            return issues
        violations = self._rule_checker.check_variant(ParsedVariant(*variant, modules)) if self._rule_checker else []
        return [Issue(item.rule, item.subject, item.diagnostic, item.is_error) for item in violations]

    def _check_user_code(self, module: hlsl.Module, name: str | None) -> list[Issue]:
        """Checks the user's declarations that are called `name`, or all of them if that is None."""
        if (key := (module.declaration_keys, name)) not in self._module_issues:
            selected = (item for item in module.user_declarations if name is None or item.name == name)
            errors = self._check_declarations(module, [item for item in selected if not is_plain_variable(item)])
            self._module_issues[key] = [
                issue._replace(declaration_name=declaration.name)
                for declaration, error in errors.items()
                for issue in _create_issues(error, module)
            ]
        return self._module_issues[key]

    def _check_entry_point(self, module: hlsl.Module, stage: ShaderStage) -> list[Issue]:
        """Checks that the entry point of `stage` exists, and that the bundled functions that it calls are valid.

        Only generated code and the functions that use the user's declarations can be invalid. If one is, the stage is
        lowered, which shows whether it is called, and by which line of user code.
        """
        keys, entry_point = module.declaration_keys, self._entry_points[stage]
        functions = keys.list_reachable_functions(entry_point.function)
        sources = [function.token.expansion_root.source for function in functions]
        dependents: list[syntax.Declaration] = [
            function
            for function, source in zip(functions, sources, strict=True)
            if source.bundled and (source is sources[0] or source.source_map or keys.uses_user_declaration(function))
        ]
        if not functions or self._check_declarations(module, dependents):
            try:
                module.lower_entry_point(entry_point.function, stage, entry_point.span)
            except ShaderproofError as error:
                return _create_issues(error, module)
        return []

    def _check_declarations(
        self, module: hlsl.Module, declarations: list[syntax.Declaration]
    ) -> dict[syntax.Declaration, ShaderproofError]:
        keys = {declaration: module.declaration_keys.compute_key(declaration) for declaration in declarations}
        unknown = [item for item, key in keys.items() if key not in _valid_keys and (item, key) not in self._errors]
        for declaration, error in module.check_declarations(unknown):
            if is_resource_limit(error):
                raise error
            self._errors[declaration, keys[declaration]] = error
        errors = {}
        for item in keys.items():
            if item in self._errors:
                errors[item[0]] = self._errors[item]
            else:
                _valid_keys.add(item[1])
                self.valid_keys.add(item[1])
        return errors


def is_inconclusive(error: ShaderproofError) -> bool:
    """Returns whether Unity may accept the code that caused `error`."""
    return isinstance(error, UnsupportedError | MissingPackageError) or is_resource_limit(error)


def _create_issues(error: ShaderproofError, module: hlsl.Module | None) -> list[Issue]:
    return [
        Issue(
            COMPILE_RULE,
            _find_enclosing_name(module, diagnostic.span) if module and diagnostic.span else "",
            diagnostic,
            is_unchecked=is_inconclusive(error),
        )
        for diagnostic in error.diagnostics
        if diagnostic.severity == "error"
    ]


def _find_enclosing_name(module: hlsl.Module, span: Span) -> str:
    """Returns the name of the last global declaration in a user's file that is named at or before `span`."""
    tokens = (declaration.token.expansion_root for declaration in module.user_declarations)
    earlier = [token for token in tokens if token.source is span.source and token.start <= span.start]
    return max(earlier, key=lambda token: token.start).text if earlier else ""
