"""The command line. A command's module is imported only when it is used, to keep a recount quick."""

import atexit
import errno
import gc
import importlib
import io
import sys
from typing import Any

import click

from modtool import __version__
from modtool.errors import ModtoolError, WrongUse, did_you_mean

# Each stage's commands, as the module that holds each and its name.
STAGES = {
    "Before the game": {
        "login": "login",
        "signups": "setting_up",
        "new": "setting_up",
        "setups": "catalogue",
        "roles": "catalogue",
        "review": "setting_up",
        "deal": "setting_up",
        "pms": "setting_up",
        "opening": "setting_up",
    },
    "By day": {
        "votecount": "votecount",
        "status": "status",
        "watch": "watch",
        "activity": "status",
        "audit": "looking_back",
        "history": "looking_back",
        "end-day": "endings",
    },
    "By night": {"night": "night"},
    "After the game": {"end-game": "endings", "verify": "looking_back", "report": "looking_back"},
    "At any time": {
        "desk": "desk",
        "record": "record",
        "host": "host",
        "send": "send",
        "undo": "game_file",
        "check": "game_file",
        "template": "catalogue",
        "fetch": "looking_back",
    },
}
_MODULES = {command: module for commands in STAGES.values() for command, module in commands.items()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context | None, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"{__name__}.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args and args[0] not in _MODULES and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f'There is no command "{args[0]}".{did_you_mean(args[0], _MODULES)}')
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for stage, names in STAGES.items():
            commands = {name: command for name in names if (command := self.get_command(ctx, name))}
            with formatter.section(stage):
                formatter.write_dl(
                    [(f"{name:9}", command.get_short_help_str(66)) for name, command in commands.items()]
                )

    def main(self, *args: Any, **options: Any) -> Any:
        # Start-up makes many objects and little garbage. Without these lines a recount is over its budget.
        gc.set_threshold(300_000)
        atexit.register(gc.freeze)
        # A Windows pipe or file would otherwise get the local code page, which cannot hold every name.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
        # Windows would expand a "*" or "~" in a player's name as a file pattern.
        return super().main(*args, windows_expand_args=False, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ModtoolError as error:
            from modtool.cli.output import printable_error

            kind = click.UsageError if isinstance(error, WrongUse) else click.ClickException
            raise kind(printable_error(error)) from None
        except OSError as error:
            if error.errno == errno.EPIPE:  # the reader has had enough, which click passes over quietly
                raise
            raise click.ClickException(f"{error.filename or 'The output'}: {error.strerror or error}.") from None


@click.group(
    "modtool", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="modtool")
def main() -> None:
    """Run a game of forum Mafia or Werewolf: count votes, deal roles, resolve nights.

    \b
    To try it, give any game's thread:  modtool votecount URL
    Each command has more help:         modtool votecount --help
    """
