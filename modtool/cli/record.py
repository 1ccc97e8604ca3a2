"""modtool record: a command for each job that is declared in app/record."""

from typing import Any

import click

from modtool.app.core.open_game import OpenGame
from modtool.app.record import Job, Parameter, all_jobs, job_named
from modtool.cli import options
from modtool.cli.output import carry_out, switch
from modtool.cli.suggestions import command_line
from modtool.notes import fix

# How click takes each kind of parameter that is more than one piece of text.
_KINDS: dict[str, dict[str, Any]] = {
    "words": {"nargs": -1, "callback": lambda context, parameter, words: " ".join(words)},
    "players": {"nargs": -1},
    "story": {"callback": options.read_story},
    "modifiers": {"multiple": True, "metavar": "MODIFIER"},
    "tick": {"is_flag": True},
    "post": {"type": options.POST},
}
_VALUES = {"deadline": "WHEN", "date": "WHEN", "number": "N"} | dict.fromkeys(
    ["living", "seat", "target", "ballot"], "PLAYER"
)


class _JobCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(all_jobs())

    def get_command(self, ctx: click.Context | None, cmd_name: str) -> click.Command | None:
        if job := job_named(cmd_name):
            return _command(job)
        self.commands = {name: _command(job) for name, job in all_jobs().items()}  # for click to suggest one
        return None


@click.group(cls=_JobCommands)
def record() -> None:
    """Add what happened to the game file.

    An event takes effect at --post, or else after the thread's latest post. `modtool undo` takes it back.

    \b
    Examples:
      modtool record day --post 64 --deadline "Friday 8pm ET"
      modtool record replace Bob Uma
    """


def _command(job: Job) -> click.Command:
    def run(opened: OpenGame, copy: bool = False, **given: Any) -> None:
        plan = job.plan(opened, given, only_one_text=not switch("send"))
        carry_out(opened, plan, copy, text=None if plan.post else "".join(text.body for text in plan.outgoing))

    decorators = [_parameter(one) for one in job.parameters]
    if job.texts:
        decorators += [options.text_options()] if job.can_be_copied else [options.format_option(), options.send_option]
    if job.reads == "inbox":
        decorators.append(options.inbox_option)
    decorators.append(options.opens_game("option" if job.reads == "thread" else None))
    return click.command(job.name, help=_help(job))(options.together(*decorators)(run))


def _parameter(one: Parameter) -> options.Decorator:
    how = dict(_KINDS.get(one.kind, {}))
    if one.kind == "number":
        how["type"] = click.IntRange(0, one.most)
    elif one.kind == "choice":
        how["type"] = click.Choice(list(one.choices), case_sensitive=False)
    if one.word is None:
        return click.argument(one.name, required=one.place == "required", **how)
    how.setdefault("metavar", _VALUES.get(one.kind))
    in_a_file = " Or a .txt file that has them." if one.kind == "story" else ""
    return click.option(f"--{one.word}", one.name, help=_explained(one.label, one) + in_a_file, **how)


def _help(job: Job) -> str:
    places = [_explained(one.name.upper(), one) for one in job.parameters if one.help and not one.word]
    examples = (f"  {command_line(fix('', f'record {job.name}', **example))}" for example in job.examples)
    heading = "Examples:" if len(job.examples) > 1 else "Example:"
    return "\n\n".join([job.summary, job.help, *places, "\n".join(["\b", heading, *examples])])


def _explained(name: str, one: Parameter) -> str:
    return f"{name}: {one.help[0].lower()}{one.help[1:]}" if one.help else f"{name}."
