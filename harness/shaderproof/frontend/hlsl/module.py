"""A parsed HLSL program: queries on its declarations, and lowering of its entry points to IR."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from copy import copy
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from weakref import WeakKeyDictionary

from shaderproof import ir
from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source, Span, format_suggestion
from shaderproof.frontend.hlsl import limits
from shaderproof.frontend.hlsl.declaration_keys import DeclarationKeys
from shaderproof.frontend.hlsl.lowering import checks, entry, instrumentation
from shaderproof.frontend.hlsl.lowering.buffers import WRITABLE_PREFIXES
from shaderproof.frontend.hlsl.lowering.declarations import Signature, resolve_declared_type, resolve_signature
from shaderproof.frontend.hlsl.options import Options
from shaderproof.frontend.hlsl.parser.statements import parse_body
from shaderproof.frontend.hlsl.preprocessor.dialect import Dialect
from shaderproof.frontend.hlsl.preprocessor.includes import IncludeRequest, IncludeResolver, IncludeSearch, get_path
from shaderproof.frontend.hlsl.preprocessor.preprocessor import TranslationUnit, preprocess_source
from shaderproof.frontend.hlsl.symbols import SymbolTable, is_bundled
from shaderproof.frontend.hlsl.syntax import Declaration, FunctionDeclaration, Node
from shaderproof.frontend.hlsl.types import BUILT_IN, Numeric, Struct
from shaderproof.ir.instrumentation import CoverageEvent, CoverageSite

_symbols: WeakKeyDictionary[TranslationUnit, SymbolTable] = WeakKeyDictionary()
_declaration_keys: WeakKeyDictionary[TranslationUnit, DeclarationKeys] = WeakKeyDictionary()


def parse_module(
    spans: Sequence[Span],
    defines: Mapping[str, str] | None = None,
    search: IncludeSearch | IncludeResolver | None = None,
    dialect: Dialect | None = None,
) -> Module:
    """Preprocesses and parses `spans` as one translation unit, and returns its `Module`.

    `defines` contains the predefined macros, and `search` is the include search path. Each span retains its own source
    locations.
    """
    dialect = dialect or Dialect()
    unit, macros = preprocess_source(spans, defines or {}, search or IncludeSearch(), dialect)
    if unit not in _symbols:
        with _add_include_chains(unit):
            _symbols[unit] = SymbolTable(unit, dialect)
    return Module(unit, _symbols[unit], macros.keys())


class Module:
    """A parsed HLSL program. A function body is parsed and type-checked only when called, or by `check_functions`."""

    def __init__(self, unit: TranslationUnit, symbols: SymbolTable, macros: Set[str]) -> None:
        self._unit, self._symbols = unit, copy(symbols)  # the original is shared between variants
        self.macros = self._symbols.macros = macros
        self.variables: Set[str] = symbols.variables.keys()
        self.function_names: Set[str] = symbols.functions.keys()
        warnings = chain(unit.warnings, *(symbols.diagnose_replacement(*pair) for pair in symbols.replaced.items()))
        self.warnings = tuple(map(unit.add_include_chain, warnings))

    @property
    def symbols(self) -> SymbolTable:
        """The global declarations, for analyses of the syntax tree."""
        return self._symbols

    @cached_property
    def files(self) -> frozenset[Path]:
        return frozenset(get_path(source.name) for source, _ in self._unit.included.values())

    @property
    def includes(self) -> dict[IncludeRequest, Source]:
        return {request: source for request, (source, _) in self._unit.included.items()}

    @property
    def static_names(self) -> list[str]:
        return [name for name, variable in self._symbols.variables.items() if "static" in variable.modifiers]

    @property
    def writable_names(self) -> list[str]:
        """The names of the global buffers and textures that a shader can write."""
        names = []
        for name, variable in self._symbols.variables.items():
            if type(type_ := variable.type) is not Numeric:
                class_name = type_.token.text if isinstance(type_, Node) else str(type_)
                if class_name in BUILT_IN and class_name.startswith(WRITABLE_PREFIXES):
                    names.append(name)
        return names

    def has_declaration(self, name: str) -> bool:
        return name in self.variables or name in self._symbols.functions or name in self._symbols.types

    def find_struct(self, name: str) -> Struct | None:
        if not (declaration := self._symbols.types.get(name)):
            return None
        with _add_include_chains(self._unit):
            type_, _ = entry.run_to_fixpoint(self._symbols, lambda context: resolve_declared_type(context, declaration))
        return type_ if isinstance(type_, Struct) else None

    def find_overloads(self, name: str) -> list[Signature]:
        """Returns the signatures of the overloads of `name` that have a body."""
        defined = [function for function in self._symbols.functions.get(name, ()) if function.tokens]
        with _add_include_chains(self._unit):
            return entry.run_to_fixpoint(
                self._symbols, lambda context: [resolve_signature(context, function) for function in defined]
            )[0]

    @cached_property
    def coverage_sites(self) -> frozenset[CoverageSite]:
        """The sites that `Instrumentation.LINES` can count in user functions, and the outcomes of user directives.

        A function with a syntax error cannot be called, so it has none.
        """
        sites = {
            CoverageSite(CoverageEvent.DIRECTIVE_TRUE if is_true else CoverageEvent.DIRECTIVE_FALSE, directive.span)
            for directive, is_true in self._unit.iterate_conditions()
        }
        for function in self._user_functions:
            with suppress(ShaderproofError):
                sites.update(
                    instrumentation.iterate_coverage_sites(function, parse_body(function, self._symbols.types, 0))
                )
        return frozenset(sites)

    @property
    def _user_functions(self) -> list[FunctionDeclaration]:
        functions = chain.from_iterable(self._symbols.functions.values())
        return [function for function in functions if function.tokens and not is_bundled(function)]

    @cached_property
    def user_declarations(self) -> list[Declaration]:
        return list(dict.fromkeys(chain.from_iterable(group.user_declarations for group in self._symbols.groups)))

    @property
    def declaration_keys(self) -> DeclarationKeys:
        if self._unit not in _declaration_keys:
            dialect = self._symbols.dialect
            # In a specified version, the included files determine which names of the library exist.
            files = {source.name for source, _ in self._unit.included.values() if source.bundled and dialect.library}
            context = " ".join([f"{dialect.replaceable} {dialect.library and dialect.library.version}", *sorted(files)])
            _declaration_keys[self._unit] = DeclarationKeys(self._symbols, context)
        return _declaration_keys[self._unit]

    def check_declarations(self, declarations: Iterable[Declaration]) -> list[tuple[Declaration, ShaderproofError]]:
        """Type-checks `declarations` without inlining any call, and returns the invalid ones with their errors."""
        return [
            (declaration, _create_error_with_include_chains(self._unit, error))
            for declaration, error in checks.check_declarations(self._symbols, self.declaration_keys, declarations)
        ]

    def check_functions(self) -> None:
        """Type-checks all user functions, including uncalled ones, and raises their errors."""
        if errors := self.check_declarations(self._user_functions):
            diagnostics = dict.fromkeys(diagnostic for _, error in errors for diagnostic in error.diagnostics)
            raise ShaderproofError(*islice(diagnostics, limits.MAX_ERRORS))

    def lower_entry_point(
        self, name: str, stage: ir.ShaderStage, span: Span | None = None, options: Options = Options()
    ) -> tuple[ir.ShaderModule, tuple[Diagnostic, ...]]:
        """Lowers the function `name` as a `stage` shader, and returns the IR and its warnings.

        `span` is the source location that names the entry point. If `name` is overloaded, the last overload is used.
        """
        if name not in self._symbols.functions:
            hint = format_suggestion(name, self._symbols.functions)
            raise ShaderproofError(Diagnostic(f"there is no function '{name}' to be the {stage} shader{hint}", span))
        keys = self.declaration_keys if options.shares_templates else None
        with _add_include_chains(self._unit):
            shader, warnings = entry.lower_stage(self._symbols, self._symbols.functions[name][-1], stage, options, keys)
        return shader, tuple(map(self._unit.add_include_chain, warnings))

    def lower_function(
        self, function: Signature, options: Options = Options(), defaulted: Set[str] = frozenset()
    ) -> ir.ShaderModule:
        """Lowers `function` and returns it as a fragment shader with one slot per parameter or result scalar.

        Slots are named by path, such as `light.color` or `return`. An `inout` scalar that `function` does not modify is
        not an output. The parameters named in `defaulted` use their default values.
        """
        with _add_include_chains(self._unit):
            return entry.lower_function(self._symbols, function, options, defaulted)


@contextmanager
def _add_include_chains(unit: TranslationUnit) -> Iterator[None]:
    try:
        yield
    except ShaderproofError as exception:
        raise _create_error_with_include_chains(unit, exception) from None


def _create_error_with_include_chains(unit: TranslationUnit, error: ShaderproofError) -> ShaderproofError:
    return type(error)(*map(unit.add_include_chain, error.diagnostics))
