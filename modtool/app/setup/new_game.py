"""Writing a game file, from a thread or a list of names."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from modtool.app.core.loader import assumptions_of
from modtool.app.core.open_game import OpenGame
from modtool.errors import ModtoolError
from modtool.files import write_file
from modtool.game.draws import new_seed
from modtool.game.model import Game, Player
from modtool.game.new import game_file_text
from modtool.game.reader import inspect_game
from modtool.game.roster import parse_roster, read_roster
from modtool.infer import Corrections, infer_game, listed_players
from modtool.notes import NEXT, Blank, Note, Objection, fix, info, objection, warning
from modtool.phrasebook import phrase
from modtool.posts import Thread
from modtool.roles.setups import setup_for
from modtool.settings import rules_for
from modtool.venues import address_of, checked, is_url


def new_game(
    opened: OpenGame,
    players: Sequence[Player] = (),
    *,
    preset: str = "classic",
    setup: str | None = None,
    settings: Mapping[str, object] | None = None,
    title: str | None = None,
    ask: Callable[[list[Note]], None] | None = None,
) -> list[Note]:
    """Writes a game file. With a thread and no players, it saves the game as the thread shows it.

    Where that is not certain, `ask` is first given what was assumed, and may raise.
    """
    _refuse_to_replace(opened.path)
    corrections = opened.corrections or Corrections()
    rules = rules_for(preset, **(settings or {}))
    game = Game(moderators=corrections.moderators, rules=rules, players=tuple(players), setup=setup)
    game, notes = _with_thread(opened, game, opened.thread, corrections) if opened.thread else (game, [])
    game = replace(game, seed=new_seed(), setup=setup, title=title or game.title)
    if setup:
        setup_for(game, setup)
    text = game_file_text(game)
    if problems := inspect_game(text, str(opened.path))[1]:
        raise ModtoolError(phrase("file.not-written", mistakes=[problem.message for problem in problems]))
    if ask and any(isinstance(note, Objection) for note in notes):
        ask(notes)
        notes = []
    with opened.records.locked():
        _refuse_to_replace(opened.path)
        opened.records.set_aside(opened.now())
        write_file(opened.path, text.encode())
    return [*notes, *_notes(game, opened.path)]


def players_named(words: Sequence[str]) -> list[Player]:
    """Reads the players. One word is a roster file or a whole list; several are a name each."""
    if len(words) != 1:
        return [Player(name=word.strip().removesuffix(",")) for word in words]
    is_file = re.search(r"(?i)\.(txt|csv|tsv)$", words[0]) or Path(words[0][:200]).is_file()
    return list(read_roster(Path(words[0])) if is_file else parse_roster(words[0], "the names given"))


def _refuse_to_replace(path: Path) -> None:
    if path.exists():
        raise ModtoolError(phrase("setup.file-exists", path=path))


def _with_thread(opened: OpenGame, game: Game, source: str, corrections: Corrections) -> tuple[Game, list[Note]]:
    thread = opened.read(source, game.rules, refresh=not opened.offline)  # a stored first post may be out of date
    notes = [warning(text) for text in thread.notes]
    if game.players:
        game = replace(game, moderators=game.moderators or tuple(post.author for post in thread.posts[:1]))
    else:
        game, assumed = _worked_out(game, thread, corrections)
        notes += assumed
    if opened.has_saved_pages(source):
        address = address_of(source.strip())
        named = address.home if address else checked(source)
    else:
        named = thread.source if is_url(source) else opened.as_stored(source)
    return replace(game, thread=named, title=thread.title), notes


def _worked_out(game: Game, thread: Thread, corrections: Corrections) -> tuple[Game, list[Note]]:
    try:
        inferred = infer_game(thread.posts, game.rules, corrections)
    except ModtoolError as error:
        moderators, names = listed_players(thread.posts)
        if not names and (game.setup or game.rules.usual_setup):  # there are roles to deal, so sign-ups come next
            openers = tuple(post.author for post in thread.posts[:1])
            return replace(game, moderators=game.moderators or openers), []
        if not names:
            raise ModtoolError(phrase("setup.no-players-found", why=error.message)) from None
        listed = warning("setup.players-from-list", names=names)
        players = tuple(Player(name=name) for name in names)
        return replace(game, moderators=game.moderators or moderators, players=players), [listed]
    notes = assumptions_of(inferred)
    if not inferred.sure:
        notes.append(objection("setup.unsure-of-game"))
    return inferred.game, notes


def _notes(game: Game, path: Path) -> Iterator[Note]:
    yield info("setup.wrote-game", path=path, preset=game.rules.preset, players=len(game.players))
    if not game.moderators:
        yield warning("setup.no-moderator", path=path)
    if game.events:
        yield info("core.only-fixes", fix(NEXT, "votecount"))
    elif not game.players:
        yield info("core.only-fixes", fix(NEXT, "signups", thread=None if game.thread else Blank("THREAD")))
    elif game.rules.usual_setup:
        yield info("core.only-fixes", fix(NEXT, "deal"))
    else:
        yield info(
            "core.only-fixes", fix(NEXT, "deal"), fix("Or, only to count votes, begin", "record day", post=Blank("N"))
        )
