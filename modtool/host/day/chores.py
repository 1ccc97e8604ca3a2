"""What the host does while a phase runs: counts, reminders and prods."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from modtool.activity.prods import PlayerActivity, activity_of_players, prods_of
from modtool.activity.requests import Request, requests_in, words_for_the_moderator
from modtool.activity.wishes import to_be_prodded
from modtool.app.core.outbox import post
from modtool.app.core.outgoing import Kind, digest
from modtool.app.core.remarks import overdue
from modtool.app.mail.inbox import scarce_room
from modtool.app.record import players as record
from modtool.app.record.taken_back import taken_back_like
from modtool.game.events.phases import Phase
from modtool.game.schedule import voting_opens
from modtool.game.timeline import find_day
from modtool.host.core import day_threads, open_seats
from modtool.host.core.keys import Key
from modtool.host.core.situation import HostMove, Situation, moment
from modtool.markup import spoken_text
from modtool.order import When, order
from modtool.posts import Post
from modtool.render.count import count_view, render_count
from modtool.render.live import in_seconds
from modtool.times import show_duration, show_time

MAX_WORDS_OF_A_CHORE = 8

_ONLY_THE_COUNT = re.compile(
    r"(?i)(?:\W|\b(?:mod(?:erator)?|host|hey|hi|can|could|may|we|i|you|get|have|post|give|us|a|an|the|new|updated"
    r"|official|please|pls|plz|thanks|request(?:ing)?|vote|votecount|count|vc|tally)\b)+"
)
_ASKS_FOR_A_COUNT = re.compile(r"(?im)^[!/#@]+ ?(?:vote ?count|count|vc|tally)\b")


def moves(situation: Situation) -> Iterator[HostMove]:
    state = situation.game.state
    if state.phase not in ("day", "night") or state.ended:
        return
    if state.phase == "day":
        yield from _call_to_vote(situation)
    if not situation.game.rules.venue.has_long_texts:
        return
    yield from _going_on(situation)
    yield from _write_by_pm(situation)
    yield from _inbox_filling(situation)
    yield from day_threads.asking_ahead(situation)
    if situation.may_chatter:
        yield from _reminder(situation)
    if state.phase == "day":
        yield from _count(situation) if situation.may_chatter else ()
        yield from _prods(situation)


def _call_to_vote(situation: Situation) -> Iterator[HostMove]:
    game = situation.game
    opens = voting_opens(game.rules, find_day(game).deadline)
    if opens and game.state.deadline and situation.now >= opens:
        left, due = in_seconds(game.state.deadline - situation.now), show_time(game.state.deadline, game.rules.zone)
        key = situation.key(Key.CALL_TO_VOTE)
        yield from situation.posting_once("the vote is open", key, "voting", left=left, deadline=due)


def _going_on(situation: Situation) -> Iterator[HostMove]:
    """Tells the players to carry on, if they were told to wait or to stop and there is no more reason to."""
    final_counts = {one.key for one in situation.final_counts}
    holds = {
        situation.hold_key,
        *(one.key for one in situation.standing(Kind.MISTAKE) if one.about == (situation.period,)),
    }
    told = [key for key in situation.receipts_by_key if key in holds or key in final_counts]
    key = situation.key(Key.GOES_ON, digest(told))
    if not told or key in situation.receipts_by_key or situation.is_overdue or situation.game.state.all_done:
        return
    count = situation.loaded.last_count if situation.game.state.phase == "day" else None
    if count is None or count.outcome is None:
        yield situation.sending("the game goes on", [situation.notice(key, "goes-on")])


def _write_by_pm(situation: Situation) -> Iterator[HostMove]:
    """Tells the players to write by PM, if role PMs that the host did not send told them to use e-mail."""
    began_by_pm = any(one.state == "sent" for one in situation.standing(Kind.ROLE_PM))
    if situation.game.rules.messages_by == "email" and not (began_by_pm or situation.opened.by_email):
        yield from situation.posting_once("players are to write by PM", situation.key(Key.BY_PM), "by-pm")


def _inbox_filling(situation: Situation) -> Iterator[HostMove]:
    if (room := scarce_room(situation.opened)) is None:
        return
    name = situation.name
    if room:
        what, key = "the inbox is nearly full", Key.INBOX_FILLING
        text = f"has room for {room} more PMs. Please delete its old ones."
    else:
        what, key = "the inbox is full", Key.INBOX_FULL
        text = f"is full, so no PM reaches me, not even yours. Log in as {name}, and delete its old ones."
    yield from situation.telling_once(what, situation.key(key), "a full inbox", f"{name}'s inbox {text}")


def _reminder(situation: Situation) -> Iterator[HostMove]:
    game, deadline = situation.game, situation.game.state.deadline
    if game.state.phase == "day" and situation.loaded.last_count:
        deadline = situation.loaded.count.day.deadline  # players may have voted to extend it
    if deadline is None or not timedelta(0) < deadline - situation.now <= game.rules.remind_before:
        return
    begun = game.events_of(Phase)[-1].time
    if begun is None or deadline - begun >= 2 * game.rules.remind_before:  # a short phase needs none
        key = situation.key(Key.REMINDER, round(deadline.timestamp()))
        view = {"left": show_duration(deadline - situation.now), "deadline": show_time(deadline, game.rules.zone)}
        yield from situation.posting_once("a reminder of the deadline", key, "reminder", phase=game.state.phase, **view)


def _count(situation: Situation) -> Iterator[HostMove]:
    rules, loaded = situation.game.rules, situation.loaded
    count = loaded.last_count
    if count is None or not rules.public_votes or count.outcome or not count.last_post:
        return
    day = str(situation.game.state.number)
    earlier = [one for one in situation.standing(Kind.COUNT) if one.about[0] == day]
    standing = digest(len(count.state.living), count_view(count).wagons)
    own = [one for one in earlier if one.about[2]]  # the others are the moderator's, and name no post
    counted_to = max((int(one.about[1]) for one in own), default=0)
    since = [one for one in count.day.posts if one.number > counted_to and not situation.game.is_moderator(one.author)]
    if any(one.about[2] == standing for one in own):
        yield from _count_by_pm(situation, since, standing)
        return
    last_time = moment(earlier[-1].made) if earlier else next((one.time for one in count.day.posts), None)
    is_due = len(since) >= rules.count_every_posts or bool(last_time and situation.now - last_time >= rules.count_every)
    if (is_due and count.votes) or any(_asks_for_a_count(situation, one) for one in since):
        text = render_count(count, loaded.renderer(None))
        key = situation.key(Key.COUNT, count.last_post.number, standing)
        yield situation.sending("a vote count", [post(key, text, situation.game)])


def _count_by_pm(situation: Situation, posts: list[Post], standing: str) -> Iterator[HostMove]:
    """Sends the count to whoever asks for it again, since the thread never gets the same count twice."""
    for name in dict.fromkeys(one.author for one in posts if _asks_for_a_count(situation, one)):
        key = situation.key(Key.COUNT_BY_PM, standing, name)
        if key not in situation.keys and situation.game.state.seat_held_by(name):
            answer = situation.to_player(key, name, "count-stands")
            body = f"{answer.body}\n{render_count(situation.loaded.count, situation.opened.pm_renderer())}"
            yield situation.sending(f"a count for {name}", [replace(answer, body=body)])


def is_left_to_the_host(situation: Situation, request: Request) -> bool:
    """True for a short request for the count where the host gives one, or for a prod that it has sent since."""
    game, is_short = situation.game, len(request.text.split()) <= MAX_WORDS_OF_A_CHORE
    if is_short and (seat := to_be_prodded(game, request.text)):
        prods = prods_of(game, seat.name)
        return any(order(request.post.when, When.at(time)) != "after" for time in prods)
    is_by_day = game.state.phase == "day" or order(request.post.when, situation.begun or situation.now) != "after"
    without_moderators = re.sub("|".join(map(re.escape, game.moderators)), "", request.text, flags=re.IGNORECASE)
    return is_by_day and situation.has_public_count and bool(_ONLY_THE_COUNT.fullmatch(without_moderators))


def _asks_for_a_count(situation: Situation, asking: Post) -> bool:
    in_words = any(request.wants_count for request in words_for_the_moderator(asking, situation.game))
    return in_words or bool(_ASKS_FOR_A_COUNT.search(spoken_text(asking.html)))


def _prods(situation: Situation) -> Iterator[HostMove]:
    loaded = situation.loaded
    # Where players talk in another thread, or the forum's times are unsure, silence is for the moderator to judge.
    if situation.game.vote_thread or loaded.thread.time_advice or not loaded.thread.source:
        return
    for player in activity_of_players(loaded.chronicle):
        name = player.seat.name
        key = situation.key(Key.SILENT_PLAYER, name, player.last.id if player.last else 0)
        if player.due == "prod" or (player.due == "prod-on-request" and _prod_was_asked_for(situation, player)):
            prod = record.prod(situation.opened, name)
            if not taken_back_like(situation.opened, prod):
                yield HostMove(f"a prod for {name}", prod)
        elif player.needs_moderator:
            yield from open_seats.telling_of(situation, key, "a silent player", name, f"{overdue(player)}.")


def _prod_was_asked_for(situation: Situation, player: PlayerActivity) -> bool:
    game = situation.game
    later = (one.post for one in situation.loaded.chronicle.recent_posts if one.seat)
    later = (post for post in later if player.last is None or post.number > player.last.number)
    requests = (request for post in later for request in requests_in(post, game))
    return any(to_be_prodded(game, request.text) == player.seat for request in requests)
