"""modtool watch"""

import math
import sys
import time
from collections.abc import Hashable, Iterable

import click

from modtool.app.core.loader import ForumRefusal, Loaded, Scope, load
from modtool.app.core.open_game import OpenGame
from modtool.app.core.remarks import standing
from modtool.app.day.news import News, news_of, news_of_the_clock
from modtool.cli.options import opens_game, secrets_option
from modtool.cli.output import PHRASEBOOK, paste, say, tell, worded
from modtool.errors import ModtoolError, Outage
from modtool.host.backing_off import backed_off
from modtool.notes import warning
from modtool.phrasebook import verbatim
from modtool.render.count import count_view
from modtool.venues import is_remote

LEAST_PAUSE_SECONDS = 30.0  # between looks at a forum on another computer
MAX_PAUSE_SECONDS = 600.0  # while it cannot be reached


@click.command()
@click.option(
    "--every",
    type=click.FloatRange(0.05, 86400),
    default=60,
    metavar="SECONDS",
    help=f"Between looks; for a forum, at least {LEAST_PAUSE_SECONDS:.0f}. [default: 60]",
)
@secrets_option
@opens_game("argument", corrections=True)
def watch(opened: OpenGame, every: float, secrets: bool) -> None:
    """Print each vote as it lands, until Ctrl-C.

    It rings at L-1, a hammer, a doubt, a request to you, and the deadline. It stops at a wrong address, outlasts
    an outage, follows the game file into the next phase, and never posts or records anything.

    \b
    Example:
      modtool watch --every 120
    """
    if opened.offline:
        raise click.UsageError("watch asks the forum and --offline does not. Leave it out.")
    if math.isnan(every):
        raise click.UsageError("--every takes a number of seconds.")
    watcher = _Watcher(opened, every, secrets)
    try:
        while True:
            time.sleep(watcher.look())
    except KeyboardInterrupt:
        say("\nStopped watching. Nothing was posted or recorded.")


class _Watcher:
    def __init__(self, opened: OpenGame, every: float, secrets: bool) -> None:
        self.opened, self.every, self.secrets = opened, every, secrets
        self.loaded: Loaded | None = None
        self.told: set[Hashable] = set()
        self.faults = 0
        self.fault = ""

    def look(self) -> float:
        """One look at the thread. Returns the seconds until the next."""
        count = self.loaded.last_count if self.loaded and not self.loaded.thread.cache_age else None
        scope = Scope(talk=True, secrets=self.secrets, checked=count.outcome if count else None)
        try:
            loaded = load(self.opened.reopened(), scope)
            news = list(news_of(loaded))
        except ModtoolError as error:
            if self.loaded is None and not isinstance(error, Outage):
                raise
            return self._ride_out(error)
        if self.faults:
            say("The thread can be read again.")
            self.faults, self.fault = 0, ""
        if self.loaded is None:
            self._begin(loaded)
            self.told = {one.key for one in news if one.is_history}
        self.loaded = loaded
        self._tell(news, loaded)
        self.told = {one.key for one in news}  # so that a wagon that falls back and rises again rings again
        return min(self.every, self._until_deadline(loaded))

    def _begin(self, loaded: Loaded) -> None:
        loaded.require_thread()
        source, today = loaded.thread.source, loaded.chronicle.today
        if is_remote(source):
            self.every = max(self.every, LEAST_PAUSE_SECONDS)
        tell(loaded.notes())
        say(f"Watching {source} every {self.every:g} seconds. Stop with Ctrl-C.")
        if today and today.count and loaded.game.rules.public_votes:
            view = count_view(today.count)
            say(f"So far: {', '.join(str(standing(wagon, view)) for wagon in view.wagons) or 'no votes'}.")

    def _tell(self, news: Iterable[News], loaded: Loaded) -> None:
        clock = f"{self.opened.now().astimezone(loaded.game.rules.zone):%H:%M}"
        for one in (one for one in news if one.key not in self.told):
            self.told.add(one.key)
            words = worded(one.note)
            paste(f"{clock} {'!! ' if one.is_alert else ''}{words[0].upper()}{words[1:]}".replace("\n", "\n      "))
            if one.is_alert and sys.stderr.isatty():
                click.echo("\a", err=True, nl=False)

    def _ride_out(self, error: ModtoolError) -> float:
        if str(error) != self.fault:
            watching = "Still watching. Whatever is posted meanwhile will be shown."
            if isinstance(error, ForumRefusal):
                watching = f"This is no outage, and may not pass by itself: was the thread moved? {watching}"
            trying = "Nothing has been read yet. Trying again until Ctrl-C."
            words = f"{PHRASEBOOK.words(error.message)}\n{watching if self.loaded else trying}"
            tell([warning(verbatim(words), *error.fixes)])
        self.faults, self.fault = self.faults + 1, str(error)
        if self.loaded is None:
            return max(self.every, backed_off(1, self.faults, MAX_PAUSE_SECONDS, doublings=10))
        self._tell(news_of_the_clock(self.loaded, self.opened.now()), self.loaded)
        return min(backed_off(self.every, self.faults, MAX_PAUSE_SECONDS), self._until_deadline(self.loaded))

    def _until_deadline(self, loaded: Loaded) -> float:
        deadline = loaded.chronicle.state.deadline
        left = (deadline - self.opened.now()).total_seconds() if deadline else -1
        return left + 1 if left >= 0 else math.inf
