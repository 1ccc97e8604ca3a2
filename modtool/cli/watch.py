"""modtool watch"""

import math
import sys
import time
from collections.abc import Hashable, Iterable, Iterator
from datetime import timedelta
from urllib.parse import urlsplit

import click

from modtool.activity.requests import requests_in, unanswered
from modtool.cli.chronicles import Loaded, Wanted, load_chronicle, secrets_option
from modtool.cli.common import note, now, paste, warn
from modtool.cli.counting import Source, source_options
from modtool.cli.doubts import heading
from modtool.cli.remarks import quoted, result, standing
from modtool.errors import ModtoolError, Outage
from modtool.forum import is_url
from modtool.game.model import Game
from modtool.game.schedule import paused
from modtool.game.state import NO_LYNCH, State
from modtool.render.count import count_view
from modtool.rules.count import Count
from modtool.times import show_duration, show_time

LEAST_PAUSE_SECONDS = 30.0  # between looks at a forum on another computer
MAX_PAUSE_SECONDS = 600.0  # while it cannot be reached
LAST_CALL = timedelta(hours=1)

News = tuple[Hashable, str, bool]  # what tells it from other news, its text, and whether it is an alert


@click.command()
@click.option(
    "--every",
    type=click.FloatRange(0.05, 86400),
    default=60,
    metavar="SECONDS",
    help=f"Between looks; for a forum, at least {LEAST_PAUSE_SECONDS:.0f}. [default: 60]",
)
@secrets_option
@source_options(corrections=True)
def watch(source: Source, every: float, secrets: bool) -> None:
    """Print each vote as it lands, until Ctrl-C.

    It rings at L-1, a hammer, a doubt, a request to you, and the deadline. It outlasts an outage, follows the game
    file into the next phase, and never posts or records anything.

    \b
    Example:
      modtool watch --every 120
    """
    if source.offline:
        raise click.UsageError("watch asks the forum and --offline does not. Leave it out.")
    if math.isnan(every):
        raise click.UsageError("--every takes a number of seconds.")
    watcher = _Watcher(source, every, secrets)
    try:
        while True:
            time.sleep(watcher.look())
    except KeyboardInterrupt:
        note("\nStopped watching. Nothing was posted or recorded.")


class _Watcher:
    def __init__(self, source: Source, every: float, secrets: bool) -> None:
        self.source, self.every, self.secrets = source, every, secrets
        self.loaded: Loaded | None = None
        self.told: set[Hashable] = set()
        self.faults = 0
        self.fault = ""

    def look(self) -> float:
        """One look at the thread. Returns the seconds until the next."""
        try:
            loaded = self._load()
        except ModtoolError as error:
            if self.loaded is None and not isinstance(error, Outage):
                raise
            return self._ride_out(error)
        is_first, self.loaded = self.loaded is None, loaded
        if self.faults:
            note("The thread can be read again.")
            self.faults, self.fault = 0, ""
        if is_first:
            self._begin(loaded)
        news = list(_news(loaded))
        # What stood before the watch began is not news, unless it waits for the moderator.
        waiting = {("request", ask.post.id, ask.text) for ask in unanswered(loaded.chronicle)} if is_first else set()
        old = {key for key, _, _ in news if is_first and isinstance(key, tuple) and key[0] in ("vote", "request")}
        self.told |= old - waiting
        self._tell(news, loaded)
        self.told = {key for key, _, _ in news}  # so that a wagon that falls back and rises again rings again
        return min(self.every, _until_deadline(loaded))

    def _load(self) -> Loaded:
        # The forum reader remembers what one command has fetched, so each look is a command of its own.
        with click.Context(watch):
            loaded = load_chronicle(self.source, Wanted(self.secrets, latest=True))
            return loaded if self.loaded and _ending(self.loaded) == _ending(loaded) else loaded.confirmed()

    def _begin(self, loaded: Loaded) -> None:
        thread = loaded.chronicle.threads[-1]
        loaded.require_thread()
        if is_url(thread.source) and urlsplit(thread.source).hostname not in ("localhost", "127.0.0.1", "::1"):
            self.every = max(self.every, LEAST_PAUSE_SECONDS)
        loaded.tell_assumptions()
        note(f"Watching {thread.source} every {self.every:g} seconds. Stop with Ctrl-C.")
        today = loaded.chronicle.today
        if today and today.count and loaded.shows_votes:
            view = count_view(today.count)
            note(f"So far: {', '.join(standing(wagon, view) for wagon in view.wagons) or 'no votes'}.")

    def _tell(self, news: Iterable[News], loaded: Loaded) -> None:
        zone = loaded.chronicle.game.rules.zone
        for key, text, is_alert in news:
            if key not in self.told:
                self.told.add(key)
                paste(f"{now().astimezone(zone):%H:%M} {'!! ' if is_alert else ''}{text}".replace("\n", "\n      "))
                if is_alert and sys.stderr.isatty():
                    click.echo("\a", err=True, nl=False)

    def _ride_out(self, error: ModtoolError) -> float:
        if str(error) != self.fault:
            watching = "Still watching. Whatever is posted meanwhile will be shown."
            warn(f"{error}\n{watching if self.loaded else 'Nothing has been read yet. Trying again until Ctrl-C.'}")
        self.faults, self.fault = self.faults + 1, str(error)
        if self.loaded is None:
            return max(self.every, min(2.0 ** min(self.faults, 10), MAX_PAUSE_SECONDS))
        self._tell(_clock(self.loaded.chronicle.game, self.loaded.chronicle.state), self.loaded)
        longer = min(self.every * 2.0 ** min(self.faults, 4), max(self.every, MAX_PAUSE_SECONDS))
        return min(longer, _until_deadline(self.loaded))


def _until_deadline(loaded: Loaded) -> float:
    deadline = loaded.chronicle.state.deadline
    left = (deadline - now()).total_seconds() if deadline else -1
    return left + 1 if left >= 0 else math.inf


def _ending(loaded: Loaded) -> object:
    today = loaded.chronicle.today
    return today and today.count and today.count.outcome


def _news(loaded: Loaded) -> Iterator[News]:
    """All that is true now. The caller tells only what was not true at the last look."""
    chronicle = loaded.chronicle
    game, state = chronicle.game, chronicle.state
    phase = "The game is over" if state.phase == "over" else f"{state.phase.title()} {state.number}"
    yield phase, phase, False
    count = chronicle.today.count if chronicle.today else None
    if count and loaded.shows_votes:
        yield from _votes(count)
        yield from _wagons(count, loaded.wanted.secrets)
    for said in chronicle.lately:
        for ask in () if said.by_moderator else requests_in(said.post, game):
            yield ("request", ask.post.id, ask.text), f"Request in {quoted(ask.post, ask.text)}", True
    yield from _clock(game, state)
    if count:
        yield from _rulings(loaded, count)


def _votes(count: Count) -> Iterator[News]:
    for ballot in count.ballots:
        if ballot.counted and ballot.voter:
            does = f"votes {count.name(ballot.target)}" if ballot.target else "unvotes"
            link = f"  {ballot.post.url}" if ballot.post.url else ""
            text = f"#{ballot.post.number} {ballot.post.author} {does}{link}"
            yield ("vote", ballot.post.id, ballot.target), text, False


def _wagons(count: Count, secrets: bool) -> Iterator[News]:
    view = count_view(count)
    for wagon, public in zip(count.wagons, view.wagons, strict=True) if not count.outcome else ():
        needs = public.needs
        if secrets and wagon.target != NO_LYNCH and (needed := count.thresholds.to_lynch(count.state[wagon.target])):
            needs = needed - wagon.votes
        if needs == 1:
            text = f"{view.words.lynch[0].upper()}-1: one more vote on {public.target} ends the day"
            yield ("brink", count.day.number, wagon.target), text, True


def _rulings(loaded: Loaded, count: Count) -> Iterator[News]:
    look = loaded.command("votecount")
    for ballot in count.doubts:
        about = quoted(ballot.post, ballot.text) if loaded.shows_votes else heading(ballot.post)
        yield ("doubt", ballot.post.id, ballot.text), f"Doubt in {about}\n  Rule on it with: {look} --review", True
    for edit in count.edits:
        text = f"A vote was {'deleted' if edit.after is None else 'edited'} in {heading(edit.post)}\n  See: {look}"
        yield ("edit", edit.post.id, edit.after), text, True
    if ended := result(count_view(count)):
        following = loaded.command("end-day") if count.settled and not loaded.inferred else look
        yield ("result", count.day.number, ended), f"{ended[0].upper()}{ended[1:]}\n  Next: {following}", True


def _clock(game: Game, state: State) -> Iterator[News]:
    if state.deadline is None or state.ended or paused(game):
        return
    left = state.deadline - now()
    if left < timedelta(0):
        yield (
            ("deadline", state.deadline),
            f"The deadline has passed: {show_time(state.deadline, game.rules.zone)}",
            True,
        )
    elif left <= LAST_CALL:
        yield ("last call", state.deadline), f"The deadline is in {show_duration(left)}", True
