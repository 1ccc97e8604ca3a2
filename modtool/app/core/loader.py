"""The one way from an open game to its posts and its count, so that every job accepts and refuses the same."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from modtool.app.core.generated import with_generated
from modtool.app.core.identity import notice_voted_names
from modtool.app.core.open_game import OpenGame
from modtool.app.core.sightings import with_sightings
from modtool.day.count import Count, count_day
from modtool.day.outcome import Outcome
from modtool.day.wholeness import shortfalls
from modtool.errors import ModtoolError, Outage, WrongUse
from modtool.game.events.phases import Day
from modtool.game.model import Game
from modtool.game.timeline import days_of, find_day, thread_of
from modtool.notes import Note, fix, info, warning
from modtool.phrasebook import phrase
from modtool.posts import Thread
from modtool.settings import Rules
from modtool.venues import is_url, same_thread

# A recount needs neither the chronicle nor the night's code, so those are imported where they are used.
if TYPE_CHECKING:
    from modtool.activity.chronicle import Chronicle
    from modtool.infer import Inferred
    from modtool.render.templates import Renderer

NO_THREAD = Thread((), "")


class ForumRefusal(ModtoolError):
    """A forum gave something other than the thread, such as a login wall."""


@dataclass(frozen=True, kw_only=True)
class Scope:
    """How much of the game a job needs. By default that is the latest day, from its first post."""

    day: int | None = None
    until: int | None = None  # as it stood just after this post
    from_start: bool = False  # also the posts before the day
    every_day: bool = False  # also the days before it
    talk: bool = False  # also the thread where players talk, if the votes are elsewhere
    refresh: bool = False
    close: bool = False  # end the day as its deadline would
    secrets: bool = False  # show votes that the rules keep from the players
    recheck: bool = True  # read the day again, past any cache, once its vote seems over
    checked: Outcome | None = None  # an outcome for which the day has already been read again


@dataclass(frozen=True)
class Loaded:
    opened: OpenGame
    scope: Scope
    game: Game
    threads: dict[int, Thread]  # by the number of each day that is wanted
    talk: Thread | None = None
    inferred: "Inferred | None" = None  # set when the game was worked out from the thread
    last_count: Count | None = None  # of the last day wanted; None before day 1, and where votes are private
    warnings: tuple[Note, ...] = ()

    @property
    def thread(self) -> Thread:
        """The last day's thread."""
        return next(reversed(self.threads.values()), self.talk or NO_THREAD)

    @property
    def count(self) -> Count:
        if self.last_count is None:
            raise ModtoolError("No day has begun yet.", fix("Start one", "record day"))
        return self.last_count

    @cached_property
    def chronicle(self) -> "Chronicle":
        from modtool.activity.chronicle import chronicle_of

        chronicle = chronicle_of(
            self.game, self.threads, self.opened.now(), self.talk, self.scope.until, self.last_count
        )
        if not (self.last_count and chronicle.cycles):
            return chronicle
        *earlier, last = chronicle.cycles
        return replace(chronicle, cycles=(*earlier, replace(last, count=self.last_count)))

    def require_thread(self) -> None:
        if not (self.thread.source or (self.talk and self.talk.source)):
            self.opened.source_of(self.game)  # says what to add to the game file

    def renderer(self, format: str | None) -> "Renderer":
        return self.opened.renderer(format, self.thread.engine, self.game)

    def notes(self) -> list[Note]:
        """What reading had to warn of, and what was assumed of a game with no file."""
        threads = filter(None, (self.talk, *self.threads.values()))
        warnings = dict.fromkeys(text for thread in threads for text in thread.notes)
        return [*self.warnings, *map(warning, warnings), *assumptions_of(self.inferred), *self._ways_to_correct()]

    def _ways_to_correct(self) -> list[Note]:
        if not self.inferred:
            return []
        save = fix("Save the game", "new", given=[self.opened.thread])
        compare = fix("Compare the posted counts", "audit", thread=self.opened.thread)
        return [info("game.ways-to-correct", *([save] if self.inferred.sure else [compare, save]))]


def load(opened: OpenGame, scope: Scope) -> Loaded:
    loaded = _under_todays_names(opened, scope)
    if not _must_read_again(loaded):
        return loaded
    # A vote may have been edited or deleted on a page that a recount does not ask for.
    start = {} if loaded.inferred else reading_from(find_day(loaded.game, loaded.count.day.number))
    _read(opened, loaded.thread.source, loaded.game.rules, refresh=True, until_number=scope.until, **start)
    return _under_todays_names(opened, scope)


def load_count(opened: OpenGame, scope: Scope) -> Loaded:
    """Load for a job that needs the day's votes. Where those are private, the thread given is the ballots file."""
    if opened.has_file and game_with_players(opened).rules.voting == "private":
        return _from_ballots(opened, scope)
    loaded = load(opened, scope)
    loaded.require_thread()
    return loaded


def load_what_there_is(opened: OpenGame, scope: Scope) -> Loaded:
    """Load every day; or the latest alone, for a moderator who has saved only that day's pages."""
    try:
        return load(opened, replace(scope, every_day=True, talk=True))
    except (Outage, ForumRefusal):
        raise
    except ModtoolError as error:
        loaded = load(opened, replace(scope, talk=True))
        return replace(loaded, warnings=(warning("game.only-latest-day", *error.fixes, why=error.message),))


def game_with_players(opened: OpenGame) -> Game:
    if not opened.game.players:
        raise ModtoolError(f"{opened.path} has no players yet.", fix("Add them", "signups"))
    return opened.game


def reading_from(day: Day) -> dict[str, Any]:
    """The options of `Reading` that skip the pages before this day."""
    if day.after_id and day.post:
        return {"since_number": day.post - 1, "since_id": day.after_id}
    return {"since_number": day.post, "since_id": day.post_id}


def assumptions_of(inferred: "Inferred | None") -> list[Note]:
    if inferred is None:
        return []
    return [info("game.worked-out"), *(info("game.listed", item=one) for one in inferred.assumptions)]


def _under_todays_names(opened: OpenGame, scope: Scope) -> Loaded:
    """Read and count; and once more if a name in the count turns out to be a player's new one."""
    if not opened.has_file:
        return _counted(_from_thread(opened, scope))
    loaded = _counted(_from_file(opened, scope))
    count = loaded.last_count
    if count and not count.day.closed and (count.outcome or not count.settled):
        notice_voted_names(opened, count.ballots)
    return loaded if opened.game.new_names == loaded.game.new_names else _counted(_from_file(opened, scope))


def _from_file(opened: OpenGame, scope: Scope) -> Loaded:
    game = game_with_players(opened)
    if opened.corrections:
        raise WrongUse(phrase("game.needs-no-file"), fix(f"Change {opened.path}", "record"))
    if scope.secrets or (scope.talk and game.state.phase == "over"):
        game = _with_votes_shown(game)
    days = _wanted_days(game, scope)
    if opened.thread and days:
        refuse_another_days_thread(opened, game, days[-1])
        days = [day for day in days if thread_of(game, day) == thread_of(game, days[-1])]
    by_name = {thread_of(game, day): day for day in days}
    read = {name: _read_day(opened, scope, game, day, is_last=day is days[-1]) for name, day in by_name.items()}
    if opened.game.new_names != game.new_names:  # the thread has shown that a player has a new name
        return _from_file(opened, scope)
    threads = {day.number: read[thread_of(game, day)] for day in days}
    return Loaded(opened, scope, game, threads, _talk(opened, scope, game, read))


def _with_votes_shown(game: Game) -> Game:
    return replace(game, rules=replace(game.rules, public_votes=True))


def _wanted_days(game: Game, scope: Scope) -> list[Day]:
    if not days_of(game) and scope.day is None:
        return []
    last = find_day(game, scope.day, scope.until)
    return [*(day for day in days_of(game) if scope.every_day and day.number < last.number), last]


def refuse_another_days_thread(opened: OpenGame, game: Game, day: Day) -> None:
    def is_given(one: Day) -> bool:
        named = thread_of(game, one)
        return bool(named and opened.thread and _is_same_source(opened.located(named), opened.thread))

    others = [one.number for one in days_of(game) if is_given(one)]
    if others and not is_given(day):
        that_day = fix("Leave it out, or count that day", "votecount", day=others[-1])
        raise ModtoolError(f"That is the thread of day {others[-1]}, not of day {day.number}.", that_day)
    if game.vote_thread and game.thread and is_given(Day(number=0, thread=game.thread)) and not is_given(day):
        raise ModtoolError("That is the thread for talk, and this game's votes are in its vote_thread. Leave it out.")


def _is_same_source(one: str, other: str) -> bool:
    if is_url(one) or is_url(other):
        return same_thread(one, other)
    return Path(one).resolve() == Path(other).resolve()


def _read_day(opened: OpenGame, scope: Scope, game: Game, day: Day, is_last: bool) -> Thread:
    if not (opened.thread or thread_of(game, day)):
        return NO_THREAD
    start = {} if scope.from_start or scope.every_day else reading_from(day)
    until = scope.until if is_last else None
    thread = _read(opened, opened.source_of(game, day), game.rules, refresh=scope.refresh, until_number=until, **start)
    return with_sightings(opened, replace(thread, posts=with_generated(opened, thread.posts)))


def _talk(opened: OpenGame, scope: Scope, game: Game, read: dict[str | None, Thread]) -> Thread | None:
    """The game's own thread, where it is no day's."""
    is_apart = game.vote_thread and game.thread and game.thread not in read and not opened.thread
    if not scope.talk or (read and not is_apart):
        return None
    if not (opened.thread or game.thread):
        return NO_THREAD
    return _read(opened, opened.source_of(game), game.rules, refresh=scope.refresh)


def _read(opened: OpenGame, source: str, rules: Rules, **wanted: Any) -> Thread:
    try:
        return opened.read(source, rules, **wanted)
    except ModtoolError as error:
        if is_url(source) and not opened.has_saved_pages(source) and not isinstance(error, Outage | WrongUse):
            raise ForumRefusal(error.message, *error.fixes) from None
        raise


def _from_thread(opened: OpenGame, scope: Scope) -> Loaded:
    from modtool.infer import Corrections, infer_game

    if not opened.thread:
        raise ModtoolError("There is no game.toml here.", fix("Give the thread's URL, or start a game", "new"))
    thread = _read(opened, opened.thread, Rules(), refresh=scope.refresh, until_number=scope.until)
    posts = [post for post in thread.posts if scope.until is None or post.number <= scope.until]
    try:
        inferred = infer_game(posts, Rules(), replace(opened.corrections or Corrections(), day=scope.day))
        threads = {day.number: thread for day in _wanted_days(inferred.game, scope)}
    except ModtoolError:
        if thread.stored_until is None or scope.refresh:
            raise
        return _from_thread(opened, replace(scope, refresh=True))  # the opening post may be an edit of a stored one
    return Loaded(opened, scope, inferred.game, threads, inferred=inferred)


def _counted(loaded: Loaded) -> Loaded:
    game, scope = loaded.game, loaded.scope
    if not loaded.threads or game.rules.voting == "private":
        return loaded
    now, is_inferred = loaded.opened.now(), bool(loaded.inferred)
    count = count_day(game, loaded.thread, now, scope.day, scope.until, close=scope.close, is_inferred=is_inferred)
    if loaded.inferred and not loaded.inferred.sure:
        count = count.unsettled()
    return replace(loaded, last_count=_held_to_its_thread(_decided(count), loaded))


def _held_to_its_thread(count: Count, loaded: Loaded) -> Count:
    """The count, made unsettled unless the thread is shown to be whole and fresh."""
    if count.without_secrets:  # its banner must come and go as it would in a game with no secrets
        count = replace(count, without_secrets=_held_to_its_thread(count.without_secrets, loaded))
    overrule = fix("If no vote is missing, say so", "record whole", thread=loaded.opened.thread)
    found = shortfalls(count, loaded.thread, loaded.opened.now(), () if loaded.inferred else (overrule,))
    return count.unsettled(*found) if found else count


def _decided(count: Count) -> Count:
    if count.outcome is None:
        return count
    from modtool.variants import mechanics_of

    return mechanics_of(count.day.game).decided(count)


def _must_read_again(loaded: Loaded) -> bool:
    count, scope = loaded.last_count, loaded.scope
    if count is None or count.outcome in (None, scope.checked) or (scope.every_day and count.day.closed):
        return False
    return is_url(loaded.thread.source) and scope.recheck and not scope.refresh and not loaded.opened.offline


def _from_ballots(opened: OpenGame, scope: Scope) -> Loaded:
    from modtool.app.core.submissions import pms_left_out, submissions_in
    from modtool.day.private_ballots import count_ballots

    game = opened.game
    if game.state.phase != "day" or scope.day not in (None, game.state.number) or scope.until is not None:
        raise ModtoolError(f"Private votes can be counted only for a running day. Earlier ones are in {opened.path}.")
    if (not opened.thread and not opened.inbox) or is_url(opened.thread or ""):
        raise ModtoolError(phrase("game.needs-ballots"))
    if scope.secrets:
        game = _with_votes_shown(game)
    file = Path(opened.thread) if opened.thread else None
    count = count_ballots(game, submissions_in(opened, file), opened.now(), close=scope.close)
    if left_out := pms_left_out(opened, "votecount", thread=opened.thread):
        count = count.unsettled(*left_out)
    return Loaded(
        opened, scope, game, {game.state.number: Thread((), opened.thread or "the inbox")}, last_count=_decided(count)
    )
