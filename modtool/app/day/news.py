"""What is worth telling someone who watches a game as it runs."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from modtool.activity.requests import requests_in, unanswered
from modtool.app.core.loader import Loaded
from modtool.app.core.remarks import ending, heading, quoted
from modtool.day.count import Count
from modtool.game.schedule import paused
from modtool.game.state import NO_LYNCH
from modtool.notes import NEXT, Note, fix, info
from modtool.render.count import count_view
from modtool.times import show_duration, show_time

LAST_CALL = timedelta(hours=1)


@dataclass(frozen=True)
class News:
    key: Hashable  # the same at every look, for as long as it is true
    note: Note
    is_alert: bool = True
    is_history: bool = False  # not worth telling someone who has only begun to watch


def news_of(loaded: Loaded) -> Iterator[News]:
    """All that is true now. The caller tells only what was not true at its last look."""
    chronicle, state = loaded.chronicle, loaded.chronicle.state
    phase = "The game is over" if state.phase == "over" else f"{state.phase.title()} {state.number}"
    yield News(phase, info(phase), is_alert=False)
    today = chronicle.today
    count = today.count.shown(loaded.scope.secrets) if today and today.count else None
    if count and loaded.game.rules.public_votes:
        yield from _votes(count)
        yield from _near_hammers(count, loaded.scope.secrets)
    yield from _requests(loaded)
    yield from news_of_the_clock(loaded, loaded.opened.now())
    if count:
        yield from _for_a_ruling(loaded, count)


def news_of_the_clock(loaded: Loaded, now: datetime) -> Iterator[News]:
    game, state = loaded.game, loaded.chronicle.state
    if state.deadline is None or state.ended or paused(game):
        return
    if state.deadline < now:
        passed = f"The deadline has passed: {show_time(state.deadline, game.rules.zone)}"
        yield News(("deadline", state.deadline), info(passed))
    elif state.deadline - now <= LAST_CALL:
        yield News(("last call", state.deadline), info(f"The deadline is in {show_duration(state.deadline - now)}"))


def _votes(count: Count) -> Iterator[News]:
    for ballot in count.ballots:
        if ballot.counted and ballot.voter:
            does = f"votes {count.name(ballot.target)}" if ballot.target else "unvotes"
            does += f" {count.name(ballot.takes_back)}" if ballot.takes_back else ""
            link = f"  {ballot.post.url}" if ballot.post.url else ""
            text = f"#{ballot.post.number} {ballot.post.author} {does}{link}"
            yield News(("vote", ballot.post.id, ballot.target), info(text), is_alert=False, is_history=True)


def _near_hammers(count: Count, secrets: bool) -> Iterator[News]:
    if count.outcome:
        return
    view = count_view(count)
    keys = {view.words.no_lynch: NO_LYNCH} | {seat.name: seat.key for seat in count.state.living}
    wagons = {wagon.target: wagon for wagon in count.wagons}
    for public in view.wagons:
        wagon = wagons[keys[public.target]]
        needs = public.needs
        if secrets and (needed := _needed(count, wagon.target)):
            needs = needed - wagon.votes - list(count.secret_votes.values()).count(wagon.target)
        if needs == 1:
            text = f"{view.words.lynch[0].upper()}-1: one more vote on {public.target} ends the day"
            yield News(("near hammer", count.day.number, wagon.target), info(text))


def _needed(count: Count, target: str) -> int | None:
    return count.thresholds.no_lynch if target == NO_LYNCH else count.thresholds.to_lynch(count.state[target])


def _requests(loaded: Loaded) -> Iterator[News]:
    waiting = {(ask.post.id, ask.text) for ask in unanswered(loaded.chronicle)}
    for post in (one.post for one in loaded.chronicle.recent_posts if not one.by_moderator):
        for ask in requests_in(post, loaded.game):
            note = info(f"Request in {quoted(post, ask.text)}")
            yield News(("request", post.id, ask.text), note, is_history=(post.id, ask.text) not in waiting)


def _for_a_ruling(loaded: Loaded, count: Count) -> Iterator[News]:
    thread = loaded.opened.thread
    for ballot in count.doubts:
        about = quoted(ballot.post, ballot.text) if loaded.game.rules.public_votes else heading(ballot.post)
        review = fix("Rule on it", "votecount", thread=thread, review=True)
        yield News(("doubt", ballot.post.id, ballot.text), info(f"Doubt in {about}", review))
    for edit in count.edits:
        text = f"A vote was {'deleted' if edit.after is None else 'edited'} in {heading(edit.post)}"
        yield News(("edit", edit.post.id, edit.after), info(text, fix("See how", "votecount", thread=thread)))
    if ended := ending(count_view(count)):
        following = fix(NEXT, "end-day" if count.settled and not loaded.inferred else "votecount", thread=thread)
        yield News(("result", count.day.number, ended), info(ended[0].upper() + ended[1:], following))
