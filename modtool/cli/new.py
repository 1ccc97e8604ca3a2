"""modtool new"""

import re
from dataclasses import replace
from pathlib import Path

import click

from modtool.cli.common import as_stored, command_line, note, warn
from modtool.cli.counting import Source, names_a_thread, source_options, tell_reading
from modtool.errors import ModtoolError
from modtool.files import write_file
from modtool.forum import is_url
from modtool.game.draws import new_seed
from modtool.game.model import Game, Player
from modtool.game.new import game_file_text
from modtool.game.reader import inspect_game
from modtool.game.roster import parse_roster, read_roster
from modtool.infer import Corrections, infer_game, listed_players
from modtool.posts import Thread
from modtool.roles.setups import setup_for
from modtool.settings import preset_names, rules_for


@click.command()
@click.argument("given", nargs=-1, metavar="[THREAD] [NAMES | ROSTER_FILE]...")
@click.option("--preset", type=click.Choice(preset_names(), case_sensitive=False), default="classic", show_default=True)
@click.option("--setup", metavar="SETUP", help="The roles to deal: a name from `modtool setups`, or a list.")
@source_options(corrections=True, thread=False)
def new(source: Source, given: tuple[str, ...], preset: str, setup: str | None) -> None:
    """Write a game file, from a thread or a list of names.

    From a thread alone, it saves what `votecount` works out. A roster file is a typed or pasted list, or a CSV.

    \b
    Examples:
      modtool new "https://forum.example/viewtopic.php?t=4"
      modtool new Ann Bob "Old Cat" Dan Eve --mod Quill --preset blitz
      modtool new players.txt --mod Quill
    """
    path, corrections = source.game_path, source.corrections or Corrections()
    if path.exists():
        raise ModtoolError(
            f"{path} already exists, and may hold a running game. Use another folder, or --game NAME.toml"
        )
    threads = [word for word in given if names_a_thread(word)]
    if len(threads) > 1:
        raise click.UsageError("Give one thread. A day with a thread of its own: modtool record day --thread URL")
    players = _players([word for word in given if word not in threads])
    game = Game(moderators=corrections.moderators, rules=rules_for(preset), players=players)
    if threads:
        game = _with_thread(game, source, threads[0], corrections)
    game = replace(game, seed=new_seed(), setup=setup)
    if setup:
        setup_for(game, setup)

    text = game_file_text(game)
    if problems := inspect_game(text, str(path))[1]:
        raise ModtoolError(" ".join(problem.message for problem in problems) + " Nothing was written.")
    write_file(path, text.encode())
    note(
        f"Wrote {path}: {preset} rules, {len(game.players)} players. It holds the secret seed, so keep it to yourself."
    )
    if not game.moderators:
        warn(f'no moderator is named. In {path}, write your forum name: moderators = ["Your name"]')
    following = ("votecount",) if game.events else ("deal",) if game.players else ("signups", "THREAD")
    note(f"Next: {command_line(path, *following)}")
    if following == ("deal",) and not game.rules.usual_setup:
        note(f"Or, only to count votes: {command_line(path, 'record', 'day', '--post', 'N')}")


def _players(words: list[str]) -> tuple[Player, ...]:
    if len(words) == 1:
        is_file = re.search(r"(?i)\.(txt|csv|tsv)$", words[0]) or Path(words[0][:200]).is_file()
        return tuple(read_roster(Path(words[0])) if is_file else parse_roster(words[0], "the names given"))
    return tuple(Player(name=word.strip().removesuffix(",")) for word in words)


def _with_thread(game: Game, source: Source, place: str, corrections: Corrections) -> Game:
    thread = source.read(place, game.rules)
    for warning in thread.notes:
        warn(warning)
    if game.players:
        game = replace(game, moderators=game.moderators or tuple(post.author for post in thread.posts[:1]))
    else:
        game = _worked_out(game, thread, corrections)
    where = thread.source if is_url(place) else as_stored(place, source.game_path)
    return replace(game, thread=where, title=thread.title)


def _worked_out(game: Game, thread: Thread, corrections: Corrections) -> Game:
    try:
        inferred = infer_game(thread.posts, game.rules, corrections)
    except ModtoolError as error:
        moderators, names = listed_players(thread.posts)
        if not names:
            raise ModtoolError(f"{error}\nOr give the players' names after the thread.") from None
        warn(f"no running day was found, so the game file has the opening post's list: {', '.join(names)}.")
        return replace(game, moderators=game.moderators or moderators, players=tuple(Player(name=n) for n in names))
    tell_reading((), inferred)
    if not inferred.sure:
        warn("some of that is not certain. Check it now: later counts will trust the game file.")
    return inferred.game
