"""The options that commands share, and the open game that they make."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import wraps
from pathlib import Path
from time import sleep
from typing import Any, Literal

import click

from modtool.app.core.open_game import DEFAULT_GAME, OpenGame
from modtool.cli.output import GAME_PATH, TerminalProgress, switch, tell
from modtool.errors import ModtoolError, NoAccounts
from modtool.files import read_text
from modtool.venues import is_url

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

FILE = click.Path(path_type=Path)
NUMBER = click.IntRange(0)


class PostLink(str):
    """Stands for a post until `opens_game` has looked up its number."""


class _PostType(click.ParamType):  # type: ignore[type-arg]  # not generic in every click that we support
    name = "post"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int | PostLink:
        typed = str(value).strip()
        if is_url(typed):
            return PostLink(typed)
        if not re.fullmatch(r"#?\+?[0-9]{1,18}", typed):
            self.fail(f'"{typed}" is neither a post\'s number nor its link.', param, ctx)
        return int(typed.removeprefix("#"))


POST = _PostType()

copy_option = click.option("--copy", is_flag=True, help="Also put the text on the clipboard.")
commit_option = click.option("--commit", is_flag=True, help="Record the result. Without this, nothing changes.")
secrets_option = click.option("--secrets", is_flag=True, help="Also show what players must not see.")


def read_story(context: click.Context, option: click.Parameter, given: str | None) -> str | None:
    """The story, or the text of the .txt file that it names. Not every shell can take several lines."""
    return read_text(Path(given)) if given and given.lower().endswith(".txt") else given


story_option = click.option(
    "--story", metavar="TEXT", callback=read_story, help="Your own words for the post, or a .txt file that has them."
)


def together(*options: Decorator) -> Decorator:
    """One decorator for these, which the help lists in this order."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _remembered(context: click.Context, option: click.Parameter, value: bool) -> None:
    context.meta[f"modtool.{option.name}"] = value


def _switch(name: str, help: str) -> Decorator:
    """A flag that `opens_game` or the output acts on, so that the command itself is not handed it."""
    return click.option(name, is_flag=True, expose_value=False, callback=_remembered, help=help)


yes_option = _switch("--yes", "Send without asking first.")
send_option = together(_switch("--send", "Post and send it from your forum account."), yes_option)
inbox_option = _switch("--inbox", "Read the players' PMs from your forum account's inbox.")

_MUST_PASTE = (
    "Nothing was sent, because modtool cannot log in to this kind of forum. The command has run as it does "
    "without --send: paste its post, and send any PMs from their sheet."
)
_SAVED_THREADS = (".jsonl", ".html", ".htm", ".json", ".mhtml")
_THREAD: dict[str, list[Decorator]] = {
    "argument": [click.argument("thread", required=False)],
    "option": [click.option("--thread", metavar="THREAD", help="The thread, if it is not the game's.")],
}
_GAME = click.option("--game", "game_path", type=FILE, default=DEFAULT_GAME, help="The game file. [default: game.toml]")
_READING = [
    click.option("--cookies", type=FILE, help="A cookies.txt from your browser, for a members-only thread."),
    click.option("--offline", is_flag=True, help="Use the posts already stored; ask the forum nothing."),
]
_CORRECTIONS = [
    click.option("--mod", "moderators", multiple=True, metavar="NAME", help="With no game file: a moderator."),
    click.option("--start", type=POST, help="With no game file: the day's first post."),
    click.option("--alive", multiple=True, metavar="NAME", help="With no game file: a living player."),
    click.option("--dead", multiple=True, metavar="NAME", help="With no game file: dead, or not playing."),
    click.option("--replaced", nargs=2, multiple=True, metavar="OLD NEW", help="With no game file: a replacement."),
]


def now() -> datetime:
    return datetime.now(UTC)


def format_option(*more: str) -> Decorator:
    """Adds --format. The command gets None for the forum's own."""
    choices = click.Choice(["bbcode", "markdown", "text", *more], case_sensitive=False)
    return click.option("--format", type=choices, help="[default: what the thread's forum uses]")


def text_options(*more_formats: str) -> Decorator:
    """Adds the options of a command that writes a text: --format, --copy, --send and --yes."""
    return together(format_option(*more_formats), copy_option, send_option)


def phase_end_options(*more_formats: str) -> Decorator:
    """Adds the options of a command that ends a phase: the next deadline, a story, those of its text, and --inbox."""
    examples = 'Such as "Friday 8pm ET", "in 4 days" or "none". [default: by the rules]'
    deadline_option = click.option("--deadline", metavar="WHEN", help=examples)
    return together(deadline_option, story_option, text_options(*more_formats), inbox_option)


def opens_game(thread: Literal["argument", "option"] | None = None, *, corrections: bool = False) -> Decorator:
    """Adds --game to a command and, if it reads a thread, the options for that. The command gets them as `opened`."""
    reading = _READING if thread or corrections else []
    options = [*_THREAD.get(thread or "", []), _GAME, *reading, *(_CORRECTIONS if corrections else [])]

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def run(game_path: Path, **given: Any) -> None:
            click.get_current_context().meta[GAME_PATH] = game_path
            sources: dict[str, Any] = {
                name: given.pop(name) for name in ("thread", "cookies", "offline") if name in given
            }
            sources["uses_saved_pages"] = not sources.get("cookies")
            opened = OpenGame(game_path, now, progress=TerminalProgress(), sleep=sleep, **sources)
            if not given.get("lost"):
                tell(opened.notes())
            must_paste = False
            try:
                opened = _with_account(opened, given) if switch("send") or switch("inbox") else opened
                opened = replace(opened, uses_saved_pages=False) if opened.can_post else opened
            except NoAccounts:
                if switch("inbox"):
                    raise
                click.get_current_context().meta["modtool.send"], must_paste = False, True
            given |= _post_numbers(opened, given, opens_a_day=click.get_current_context().command.name == "day")
            flags = _corrections(given) if corrections else None
            command(replace(opened, corrections=flags) if flags else opened, **given)
            with suppress(ModtoolError):  # the job is done, and may have been to report a faulty game file
                tell(opened.forum_notes())
            if must_paste:
                raise NoAccounts(_MUST_PASTE)

        return together(*options)(run)

    return decorate


def _with_account(opened: OpenGame, given: dict[str, Any]) -> OpenGame:
    from modtool.app.mail.inbox import read_inbox
    from modtool.app.mail.sending import with_account
    from modtool.cli.login import ask_for_the_mailbox_password

    if switch("send") and (given.get("format") or given.get("copy") or opened.offline):
        raise click.UsageError("--send writes for the forum itself. Leave out --format, --copy and --offline.")
    ask_for_the_mailbox_password(opened)
    opened = replace(with_account(opened), inbox=switch("inbox"))
    if opened.inbox and not opened.offline:
        tell(read_inbox(opened, thorough=bool(given.get("commit"))))
    return opened


def _post_numbers(opened: OpenGame, given: dict[str, Any], opens_a_day: bool) -> dict[str, int]:
    links = {name: value for name, value in given.items() if isinstance(value, PostLink)}
    if not links:
        return {}
    from modtool.app.core.links import post_number

    return {name: post_number(opened, link, given.get("day"), opens_a_day=opens_a_day) for name, link in links.items()}


def _corrections(given: dict[str, Any]) -> Any:
    flags = {name: given.pop(name) for name in ("moderators", "start", "alive", "dead", "replaced")}
    if all(value in (None, ()) for value in flags.values()):
        return None
    from modtool.infer import Corrections

    return Corrections(**flags)


def names_a_thread(word: str) -> bool:
    """True if the word is an address, a saved thread or a folder of saved pages."""
    if is_url(word) or word.lower().endswith(_SAVED_THREADS):
        return True
    # A folder may happen to have a player's name.
    is_folder = len(word) < 200 and Path(word).is_dir()
    return is_folder and any(file.suffix.lower() in _SAVED_THREADS for file in Path(word).iterdir())
