"""What is worth telling someone who watches a game as it runs."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from modtool.activity.requests import requests_in, unanswered
from modtool.app.core.loader import Loaded
from modtool.app.core.remarks import ending, heading, link_to, quoted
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
    """All the news that is true now. The caller tells only what was not true at its last look."""
    chronicle, state = loaded.chronicle, loaded.chronicle.state
    phase = info(
        "day.game-over" if state.phase == "over" else "review.phase", phase=state.phase.title(), number=state.number
    )
    yield News(phase, phase, is_alert=False)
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
        passed = info("day.deadline-passed", time=show_time(state.deadline, game.rules.zone))
        yield News(("deadline", state.deadline), passed)
    elif state.deadline - now <= LAST_CALL:
        yield News(("last call", state.deadline), info("day.deadline-near", left=show_duration(state.deadline - now)))


def _votes(count: Count) -> Iterator[News]:
    for ballot in count.ballots:
        if ballot.counted and ballot.voter:
            post, key = ballot.post, ballot.target or ballot.takes_back
            code = "day.news-of-vote" if ballot.target else "day.news-of-unvote-of" if key else "day.news-of-unvote"
            note = info(
                code, post=post.number, author=post.author, target=key and count.name(key), link=link_to(post.url)
            )
            yield News(("vote", post.id, ballot.target), note, is_alert=False, is_history=True)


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
            note = info("day.near-hammer", letter=view.words.lynch[0].upper(), target=public.target)
            yield News(("near hammer", count.day.number, wagon.target), note)


def _needed(count: Count, target: str) -> int | None:
    return count.thresholds.no_lynch if target == NO_LYNCH else count.thresholds.to_lynch(count.state[target])


def _requests(loaded: Loaded) -> Iterator[News]:
    waiting = {(ask.post.id, ask.text) for ask in unanswered(loaded.chronicle)}
    for post in (one.post for one in loaded.chronicle.recent_posts if not one.by_moderator):
        for ask in requests_in(post, loaded.game):
            note = info("day.request", post=quoted(post, ask.text))
            yield News(("request", post.id, ask.text), note, is_history=(post.id, ask.text) not in waiting)


def _for_a_ruling(loaded: Loaded, count: Count) -> Iterator[News]:
    thread = loaded.opened.thread
    for ballot in count.doubts:
        about = quoted(ballot.post, ballot.text) if loaded.game.rules.public_votes else heading(ballot.post)
        review = fix("Rule on it", "votecount", thread=thread, review=True)
        yield News(("doubt", ballot.post.id, ballot.text), info("day.doubt-in", review, post=about))
    for edit in count.edits:
        code = "day.vote-deleted" if edit.after is None else "day.vote-edited"
        note = info(code, fix("See how", "votecount", thread=thread), post=heading(edit.post))
        yield News(("edit", edit.post.id, edit.after), note)
    if ended := ending(count_view(count)):
        following = fix(NEXT, "end-day" if count.settled and not loaded.inferred else "votecount", thread=thread)
        yield News(("result", count.day.number, ended), info(ended, following))
