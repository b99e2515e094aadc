"""Recursive-descent parser for ShaderLab's block structure.

A block inherits the settings of its enclosing block, and a command changes them for the rest of its block.
"""

from __future__ import annotations

from collections.abc import Iterator, Sized
from typing import cast

from msgspec import Struct, field
from msgspec.structs import replace

from shaderproof.diagnostics import Diagnostic, ShaderproofError, Source, Span
from shaderproof.frontend.shaderlab import fixed_function, state
from shaderproof.frontend.shaderlab.lexer import Token, TokenKind, TokenStream
from shaderproof.frontend.shaderlab.model import (
    FixedFunction,
    GrabPass,
    Language,
    PackageRequirement,
    Pass,
    ProgramBlock,
    Property,
    PropertyReference,
    RenderState,
    Shader,
    SubShader,
    Tags,
    UsePass,
)
from shaderproof.frontend.shaderlab.properties import parse_properties
from shaderproof.frontend.shaderlab.requirements import check_satisfiable, parse_requirements

MAX_INHERITED = 256  # the limit on include blocks, tags or packages, which may be copied into every pass

_SETTINGS = ("Tags", "Name", "LOD", "PackageRequirements", *state.COMMAND_PARSERS, *fixed_function.COMMAND_PARSERS)
# The number of string arguments of each editor command.
_EDITOR_COMMANDS = {"CustomEditor": 1, "CustomEditorForRenderPipeline": 2, "Dependency": 2}


class _Settings(Struct):
    state: RenderState = field(default_factory=RenderState)
    fixed: FixedFunction = field(default_factory=FixedFunction)
    tags: Tags = field(default_factory=dict)
    name: str = ""
    lod: int = 0
    packages: tuple[PackageRequirement, ...] = ()

    def create_pass(self, span: Span, program: ProgramBlock | None, *, bare: bool = False) -> Pass:
        return Pass(span, self.name, self.tags, self.state, self.fixed, program, bare, self.packages)


def parse_shader(source: Source) -> Shader:
    return _Parser(source).parse_shader()


class _Parser:
    def __init__(self, source: Source) -> None:
        self._tokens = TokenStream(source)
        self._fallback: PropertyReference | None = None
        self._has_custom_editor = False
        self._includes = [token for token in self._tokens.all if token.kind is TokenKind.INCLUDE]
        if self._includes:
            _check_inherited_count(self._includes, "include blocks", self._includes[-1].span)

    def parse_shader(self) -> Shader:
        """Parses the whole `.shader` file and returns its `Shader`.

        Shader string '{' (Properties | SubShader | Category | include | shader command)* '}'
        """
        tokens = self._tokens
        while tokens.current_token.kind is TokenKind.INCLUDE:
            tokens.consume_token()
        tokens.expect_token("Shader")
        span, name = tokens.current_token.span, tokens.parse_string()
        properties: dict[str, Property] = {}
        subshaders: list[SubShader] = []
        for token in tokens.iterate_block():
            if tokens.accept_token("properties"):
                properties |= {item.name: item for item in parse_properties(tokens)}
            elif tokens.is_at("subshader", "category"):
                subshaders += self._parse_subshaders(_Settings())
            elif token.kind is TokenKind.INCLUDE:
                tokens.consume_token()
            elif not self._parse_shader_command():
                candidates = ("Properties", "SubShader", "Category", "FallBack", *_EDITOR_COMMANDS)
                tokens.raise_syntax_error("Properties, SubShader, Category or FallBack", candidates)
        warnings = []
        if tokens.current_token.kind is not TokenKind.END:
            warnings.append(
                Diagnostic("the text after the shader's end is ignored", tokens.current_token.span, "warning")
            )
        return Shader(
            span, name, properties, tuple(subshaders), self._fallback, tuple(warnings), self._has_custom_editor
        )

    def _parse_shader_command(self) -> bool:
        """Parses a `FallBack` or editor command if the current token starts one, and returns whether it did.

        FallBack (Off | string [',' number]) | editor command
        """
        tokens = self._tokens
        if tokens.accept_token("fallback"):
            span, name = tokens.current_token.span, tokens.parse_string()
            if tokens.accept_token(","):
                tokens.parse_number()
            self._fallback = None if name.lower() in ("", "off", "false") else PropertyReference(name, span)
            return True
        if not tokens.is_at(*map(str.lower, _EDITOR_COMMANDS)):
            return False
        self._has_custom_editor |= tokens.is_at("customeditor", "customeditorforrenderpipeline")
        for _ in range(tokens.parse_choice(_EDITOR_COMMANDS, "a command")):
            tokens.accept_token("=")
            tokens.parse_string()
        return True

    def _parse_subshaders(self, outer: _Settings) -> list[SubShader]:
        """Parses a `SubShader` or `Category` block that inherits the settings `outer`, and returns its SubShaders.

        SubShader block | Category '{' (setting | SubShader | Category | shader command)* '}'
        """
        tokens, settings = self._tokens, replace(outer)
        opening = tokens.consume_token()
        if opening.text == "subshader":
            return [self._parse_subshader(opening.span, settings)]
        subshaders = []
        for _ in tokens.iterate_block():
            if tokens.is_at("subshader", "category"):
                subshaders += self._parse_subshaders(settings)
            elif not self._parse_shader_command():
                self._parse_setting(settings, "SubShader")
        return subshaders

    def _parse_subshader(self, span: Span, settings: _Settings) -> SubShader:
        """Parses the body of the `SubShader` at `span`, updating the inherited `settings`, and returns the SubShader.

        '{' (setting | Pass | GrabPass | UsePass string | program)* '}'
        """
        tokens = self._tokens
        passes: list[Pass | GrabPass | UsePass] = []
        for token in self._iterate_declarations():
            if tokens.accept_token("pass"):
                passes.append(self._parse_pass(token.span, replace(settings)))
            elif tokens.accept_token("grabpass"):
                passes.append(self._parse_grab_pass(token.span, replace(settings)))
            elif tokens.accept_token("usepass"):
                path = tokens.expect_kind(TokenKind.STRING, 'a name such as "Shader/PASS"')
                shader, _, name = path.text.rpartition("/")
                passes.append(UsePass(path.span, shader, name))
            elif token.kind is TokenKind.PROGRAM:
                passes.append(settings.create_pass(token.span, self._parse_program(), bare=True))
            else:
                self._parse_setting(settings, "Pass", "GrabPass", "UsePass", "CGPROGRAM")
        # Tags also apply to the passes that precede them.
        passes = [
            item if isinstance(item, UsePass) else replace(item, tags={**settings.tags, **item.tags}) for item in passes
        ]
        return SubShader(span, tuple(passes), settings.tags, settings.lod, settings.packages)

    def _parse_pass(self, span: Span, settings: _Settings) -> Pass:
        """Parses the body of the `Pass` at `span`, updating the inherited `settings`, and returns the pass.

        '{' (setting | program)* '}'
        """
        program = None
        for token in self._iterate_declarations():
            if token.kind is not TokenKind.PROGRAM:
                self._parse_setting(settings, "CGPROGRAM", "HLSLPROGRAM")
            elif program is None or program.language == "GLSL":
                program = self._parse_program()
            elif self._parse_program().language != "GLSL":
                raise ShaderproofError(Diagnostic("a pass may have only one program", token.span))
        return settings.create_pass(span, program)

    def _iterate_declarations(self) -> Iterator[Token]:
        """Yields the first token of each declaration in a SubShader or Pass, and rejects a late PackageRequirements."""
        is_first = True
        for token in self._tokens.iterate_block():
            if not is_first and self._tokens.is_at("packagerequirements"):
                message = "PackageRequirements must be the first declaration of its SubShader or Pass"
                raise ShaderproofError(Diagnostic(message, token.span))
            is_first &= token.kind is TokenKind.INCLUDE
            yield token

    def _parse_grab_pass(self, span: Span, settings: _Settings) -> GrabPass:
        """Parses the body of the `GrabPass` at `span`, updating the inherited `settings`, and returns the pass.

        '{' (string | setting)* '}'
        """
        texture = ""
        for token in self._tokens.iterate_block():
            if token.kind is TokenKind.STRING:
                texture = self._tokens.parse_string()
            else:
                self._parse_setting(settings)
        return GrabPass(span, texture, settings.name, settings.tags)

    def _parse_program(self) -> ProgramBlock:
        """Parses a program block, and returns it with the visible include blocks of its language prepended.

        An include block is visible in the whole file, except in a sibling SubShader or pass that has its own include
        block.
        """
        token = self._tokens.consume_token()
        includes = [include for include in self._includes if include.text == token.text]
        own_depth = max(
            (len(include.scope) for include in includes if _is_in_enclosing_scope(include, token)), default=0
        )
        visible = [
            include.body
            for include in includes
            if include.scope[:own_depth] == token.scope[:own_depth] or _is_in_enclosing_scope(include, token)
        ]
        return ProgramBlock(cast(Language, token.text), (*visible, token.body), token.span)

    def _parse_setting(self, settings: _Settings, *alternatives: str) -> None:
        tokens = self._tokens
        if tokens.current_token.kind is TokenKind.INCLUDE:
            tokens.consume_token()
            return
        span = tokens.current_token.span
        command = next((keyword for keyword in _SETTINGS if tokens.accept_token(keyword.lower())), None)
        if command is None:
            tokens.raise_syntax_error("a ShaderLab command", (*_SETTINGS, *alternatives))
        elif command in state.COMMAND_PARSERS:
            settings.state = state.COMMAND_PARSERS[command](tokens, settings.state)
        elif command in fixed_function.COMMAND_PARSERS:
            settings.fixed = fixed_function.COMMAND_PARSERS[command](tokens, settings.fixed)
        elif command == "Tags":
            settings.tags = {**settings.tags, **dict(self._parse_tag() for _ in tokens.iterate_block())}
            _check_inherited_count(settings.tags, "tags", span)
        elif command == "Name":
            settings.name = tokens.parse_string()
        elif command == "LOD":
            settings.lod = int(max(0, min(tokens.parse_number(), 2**31 - 1)))
        else:
            inherited, requirements = settings.packages, parse_requirements(tokens)
            settings.packages = (*inherited, *requirements)
            _check_inherited_count(settings.packages, "required packages", span)
            check_satisfiable(requirements, inherited)

    def _parse_tag(self) -> tuple[str, str]:
        """Parses one tag, `string '=' string`, and returns its lowercase name and its value."""
        name = self._tokens.parse_string().lower()
        self._tokens.expect_token("=")
        return name, self._tokens.parse_string()


def _check_inherited_count(items: Sized, description: str, span: Span) -> None:
    if len(items) > MAX_INHERITED:
        raise ShaderproofError(Diagnostic(f"there may be at most {MAX_INHERITED} {description}", span))


def _is_in_enclosing_scope(include: Token, program: Token) -> bool:
    return program.scope[: len(include.scope)] == include.scope
