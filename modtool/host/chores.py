"""What the host does while a phase runs: counts, reminders and prods."""

import re
from collections.abc import Iterator
from datetime import timedelta

from modtool.activity.prods import PlayerActivity, activity_of_players, who_may_replace
from modtool.activity.requests import requests_in
from modtool.app import record_activity
from modtool.app.outbox import post
from modtool.app.remarks import overdue
from modtool.game.events.phases import Phase
from modtool.game.schedule import voting_opens
from modtool.game.timeline import find_day
from modtool.host import day_threads
from modtool.host.situation import HostMove, Situation, digest, moment
from modtool.markup import spoken_text
from modtool.posts import Post
from modtool.render.count import count_view, render_count
from modtool.render.live import in_seconds
from modtool.times import show_duration, show_time
from modtool.votes.names import match_name

_ASKS_FOR_A_COUNT = re.compile(r"(?im)^[!/#@]+ ?(?:vote ?count|count|vc|tally)\b")
_ASKS_FOR_A_PROD = re.compile(r"(?i)\bprod\W+(?:on |for )?@?(.+?)(?:,? (?:please|pls))?[.?!]*$")


def moves(situation: Situation) -> Iterator[HostMove]:
    state = situation.game.state
    if state.phase not in ("day", "night") or state.ended:
        return
    yield from _call_to_vote(situation) if state.phase == "day" else ()
    if situation.game.rules.live:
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
    game, key = situation.game, f"{situation.period}/voting"
    opens = voting_opens(game.rules, find_day(game).deadline)
    if opens and game.state.deadline and situation.now >= opens and key not in situation.made:
        left, due = in_seconds(game.state.deadline - situation.now), show_time(game.state.deadline, game.rules.zone)
        notice = situation.notice(key, "voting", left=left, deadline=due)
        yield situation.sending("the vote is open", [notice])


def _going_on(situation: Situation) -> Iterator[HostMove]:
    """Players who were told to wait or to stop are told when there is no more reason to."""
    told = [key for key in situation.made if key == situation.hold_key or key.startswith(situation.vote_over)]
    key = f"{situation.period}/goes-on/{digest(told)}"
    if not told or key in situation.made or situation.is_overdue or situation.game.state.all_done:
        return
    count = situation.loaded.last_count if situation.game.state.phase == "day" else None
    if count is None or count.outcome is None:
        yield situation.sending("the game goes on", [situation.notice(key, "goes-on")])


def _write_by_pm(situation: Situation) -> Iterator[HostMove]:
    """The host reads no e-mail, and a game that it did not start has told its players to use that."""
    began_by_pm = any(one.state == "sent" for key, one in situation.made.items() if key.startswith("role-pm/"))
    if situation.game.rules.messages_by == "email" and not began_by_pm and "by-pm" not in situation.made:
        yield situation.sending("players are to write by PM", [situation.notice("by-pm", "by-pm")])


def _inbox_filling(situation: Situation) -> Iterator[HostMove]:
    room, key = situation.inbox_room, f"told/{situation.period}/inbox"
    if room is not None and room < 2 * len(situation.game.state.living) and key not in situation.made:
        text = f"{situation.name}'s inbox has room for {max(room, 0)} more PMs. Please delete its old ones."
        yield situation.sending("the inbox is nearly full", situation.to_moderators(key, "a full inbox", text))


def _reminder(situation: Situation) -> Iterator[HostMove]:
    game, deadline = situation.game, situation.game.state.deadline
    if game.state.phase == "day" and situation.loaded.last_count:
        deadline = situation.loaded.count.day.deadline  # players may have voted to extend it
    if deadline is None or not timedelta(0) < deadline - situation.now <= game.rules.remind_before:
        return
    begun = game.events_of(Phase)[-1].time
    is_short_phase = begun is not None and deadline - begun < 2 * game.rules.remind_before
    key = f"{situation.period}/reminder/{deadline.timestamp():.0f}"
    if key not in situation.made and not is_short_phase:
        left, when = show_duration(deadline - situation.now), show_time(deadline, game.rules.zone)
        notice = situation.notice(key, "reminder", phase=game.state.phase, left=left, deadline=when)
        yield situation.sending("a reminder of the deadline", [notice])


def _count(situation: Situation) -> Iterator[HostMove]:
    rules, loaded = situation.game.rules, situation.loaded
    count = loaded.last_count
    if count is None or not rules.public_votes or count.outcome or not count.last_post:
        return
    prefix = f"{situation.period}/count/"
    earlier = [receipt for key, receipt in situation.made.items() if key.startswith(prefix)]
    standing = digest(len(count.state.living), count_view(count).wagons)
    if any(receipt.key.endswith(standing) for receipt in earlier):
        return
    counted_to = max((int(receipt.key.split("/")[2]) for receipt in earlier), default=0)
    since = [one for one in count.day.posts if one.number > counted_to and not situation.game.is_moderator(one.author)]
    last_time = moment(earlier[-1].made) if earlier else next((one.time for one in count.day.posts), None)
    is_due = len(since) >= rules.count_every_posts or bool(last_time and situation.now - last_time >= rules.count_every)
    if (is_due and count.votes) or any(_asks_for_a_count(situation, one) for one in since):
        text = render_count(count, loaded.renderer(None))
        key = f"{prefix}{count.last_post.number}/{standing}"
        yield situation.sending("a vote count", [post(key, text, situation.game)])


def _asks_for_a_count(situation: Situation, asking: Post) -> bool:
    in_bold = any(request.wants_count for request in requests_in(asking, situation.game))
    return in_bold or bool(_ASKS_FOR_A_COUNT.search(spoken_text(asking.html)))


def _prods(situation: Situation) -> Iterator[HostMove]:
    rules, loaded = situation.game.rules, situation.loaded
    # Where players talk in another thread, or the forum's times are unsure, silence is for the moderator to judge.
    if situation.game.vote_thread or loaded.thread.time_advice or not loaded.thread.source:
        return
    for player in activity_of_players(loaded.chronicle):
        name = player.seat.name
        key = f"told/replace/{name}/{player.last.id if player.last else 0}"
        if player.due == "prod" or (player.due == "prod-on-request" and _prod_was_asked_for(situation, player)):
            yield HostMove(f"a prod for {name}", record_activity.prod(situation.opened, name))
        elif player.needs_moderator and key not in situation.made:
            may_replace = who_may_replace(rules, situation.game.state.number) != "nobody"
            how = f'Reply with "replace {name} with NAME".' if may_replace else "The rules allow no more replacements."
            told = situation.to_moderators(key, "a silent player", f"{overdue(player)}.\n{how}")
            yield situation.sending(f"{name} is due a replacement", told)


def _prod_was_asked_for(situation: Situation, player: PlayerActivity) -> bool:
    game = situation.game
    later = (one.post for one in situation.loaded.chronicle.recent_posts if one.seat)
    later = (post for post in later if player.last is None or post.number > player.last.number)
    asked = (_ASKS_FOR_A_PROD.search(request.text) for post in later for request in requests_in(post, game))
    return any(found and match_name(found[1], game.state.living).seat == player.seat for found in asked)
