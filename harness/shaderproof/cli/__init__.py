"""The `shaderproof` command. A subcommand is imported only when it runs, to minimize start-up time."""

from __future__ import annotations

import io
import os
import sys
from contextlib import nullcontext
from importlib import import_module
from typing import Any

import click

from shaderproof.cli.terminal import ExitStatus, print_error
from shaderproof.diagnostics import BackendUnavailableError, ShaderproofError, format_suggestion
from shaderproof.runner.tuning import exit_without_cleanup, freeze_allocations, tune_process
from shaderproof.version import VERSION

_COMMAND_NAMES: tuple[str, ...] = (
    "diff",
    "init",
    "check",
    "update",
    "review",
    "debug",
    "render",
    "compile",
    "stats",
    "compare",
    "merge",
)
_COMMAND_NAMES += ("mutate", "schema", "doctor")
_AS_PROGRAM = object()


class _LazyGroup(click.Group):
    def __call__(self, *args: Any, **kwargs: Any) -> None:
        """Runs the command group as the main program, and exits the process.

        To run the group without exiting the process, call its `main` method.
        """
        tune_process()
        try:
            self.main(*args, **kwargs, obj=_AS_PROGRAM)
        except SystemExit as system_exit:
            exit_without_cleanup(int(system_exit.code or 0))

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMAND_NAMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMAND_NAMES:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"unknown command '{cmd_name}'{format_suggestion(cmd_name, _COMMAND_NAMES)}")
        with freeze_allocations() if ctx.obj is _AS_PROGRAM else nullcontext():
            module = import_module(f"{__name__}.{cmd_name}")
            from shaderproof.cli.access import confine_command
        commands = (item for item in vars(module).values() if isinstance(item, click.Command))
        return confine_command(next(command for command in commands if command.name == cmd_name))

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows cannot encode every character
        try:
            return super().invoke(ctx)
        except ShaderproofError as error:
            print_error(error)
            ctx.exit(ExitStatus.NO_BACKEND if isinstance(error, BackendUnavailableError) else ExitStatus.USAGE)
        except BrokenPipeError:  # click exits without a message
            raise
        except OSError as error:  # such as a full disk under standard output or the temporary directory
            print_error(ShaderproofError(str(error)))
            ctx.exit(ExitStatus.USAGE)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(ExitStatus.INTERRUPTED)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "-C",
    "directory",
    type=click.Path(exists=True, file_okay=False),
    metavar="DIR",
    help="Run as if started in this directory.",
)
@click.version_option(VERSION, prog_name="shaderproof")
def main(directory: str | None) -> None:
    """Reference-image regression tests for Unity shaders, without Unity."""
    if directory:
        os.chdir(directory)
