"""Signs that the game file and the thread do not agree. Each is told, and unsettles any result."""

import re
from collections.abc import Iterator, Sequence
from math import inf

from modtool.day.outcome import Outcome
from modtool.day.play import PlayedDay
from modtool.game.events import Event
from modtool.game.events.phases import Day, Deadline, Dusk, Night
from modtool.game.events.seats import Death
from modtool.game.events.votes import Reset
from modtool.game.state import NOT_PLAYERS, same_name
from modtool.game.timeline import Timeline, find_day, is_lynch
from modtool.markup import spoken_text, untagged
from modtool.notes import Note, fix, warning
from modtool.order import When, order
from modtool.phrasebook import Phrase, SettingKey, phrase
from modtool.posts import Post, Thread
from modtool.times import NUMBER_WORDS
from modtool.votes.ballot import Ballot

_MAY_BE_ABOUT_A_DAY = re.compile("begins|starts|begun|started|goes back|stands")


def mismatches(day: Timeline, thread: Thread, ballots: Sequence[Ballot], outcome: Outcome | None) -> tuple[Note, ...]:
    start = find_day(day.game, day.number)
    return (
        *_no_start(day.game.events, start),
        *_unsure_start(day, start),
        *_unsure_times(day, start, ballots),
        *_unplaced_death(day, ballots, outcome),
        *_past_the_end(day, thread),
        *_renumbered(day, start, thread),
        *_unrecorded_day(day, [ballot.post.number for ballot in ballots if ballot.counted]),
        *_reset_after_hammer(day, outcome),
    )


def powerless_majority(played: PlayedDay) -> Iterator[Note]:
    """A warning where a player has a majority, but the rules leave no way to lynch anyone."""
    rules, alive = played.day.game.rules_at(played.state), len(played.state.living)
    if rules.hammer or rules.at_deadline != "nobody":
        return
    if any(wagon.target not in NOT_PLAYERS and wagon.votes * 2 > alive for wagon in played.tally.wagons()):
        night = fix("If nobody is to die today, start the night", "record night")
        yield warning("day.powerless-majority", night, hammer=SettingKey("hammer"), key=SettingKey("at_deadline"))


def _named(event: Event) -> Phrase:
    return phrase("day.event-on-line" if event.line else "day.event", type=event.type, line=event.line)


def _is_placed(event: Event) -> bool:
    return any(key is not None for key in (event.post, event.post_id, event.after_id, event.time))


def _no_start(events: Sequence[Event], start: Day) -> Iterator[Note]:
    before = [event for event in events[: events.index(start)] if _is_placed(event)] if start in events else []
    phases = [event for event in before if isinstance(event, Day | Dusk | Night)]
    in_a_day = phases and isinstance(phases[-1], Day) and not isinstance(before[-1], Death)
    if in_a_day and not (_is_placed(start) or start.thread):
        yield warning("day.no-start", event=_named(start))


def _unsure_start(day: Timeline, start: Day) -> Iterator[Note]:
    if start.time is None or start.post is not None or start.post_id:
        return
    beside = (*day.earlier[-1:], *day.posts[:1])
    if any(order(When.around(post.time, post.time_slack), start.time) == "unknown" for post in beside):
        yield warning("day.start-unsure", event=_named(start))
    elif day.earlier and not day.posts and not day.closed:
        yield warning("day.start-after-all", event=_named(start))


def _unsure_times(day: Timeline, start: Day, ballots: Sequence[Ballot]) -> Iterator[Note]:
    """An event that goes by its time, and a post that may be a vote on either side of it."""
    events = (start, *(event for step in day.steps for event in step.events if not isinstance(event, Deadline)))
    for event in events:
        if not (event.by_time and event.time):
            continue
        unread = (post for post in day.earlier if event is start and not day.game.is_moderator(post.author))
        later = (post for post in (*unread, *(one.post for one in ballots)) if post.number >= (event.post or 0))
        if post := next((post for post in later if order(post.when, event.time) == "unknown"), None):
            yield warning("day.time-unsure", event=_named(event), post=post.number)


def _unplaced_death(day: Timeline, ballots: Sequence[Ballot], outcome: Outcome | None) -> Iterator[Note]:
    """A death with no post that is placed too soon: its player votes later, or others vote past a hammer."""
    hammer = outcome.post if outcome and outcome.by == "hammer" and outcome.post else inf
    for step in day.steps:
        for death in (one for one in step.events if isinstance(one, Death) and not (_is_placed(one) or is_lynch(one))):
            later = [one.post for one in ballots if one.post.number > step.post]
            if any(post.number > hammer or same_name(post.author) == same_name(death.player) for post in later):
                yield warning("day.death-came-later", event=_named(death))


def _past_the_end(day: Timeline, thread: Thread) -> Iterator[Note]:
    for step in day.steps:
        if thread.posts and step.post > thread.posts[-1].number + 2:
            yield warning("day.past-the-end", event=_named(step.events[0]), post=step.post)


def _renumbered(day: Timeline, start: Day, thread: Thread) -> Iterator[Note]:
    deleted = [revision.before.number for revision in thread.revisions if not revision.after]
    first_deleted = min(deleted, default=inf)
    for event in (start, *(event for step in day.steps for event in step.events), *day.rulings.values()):
        if event.post is not None and event.post > first_deleted and not (event.post_id or event.after_id):
            if post := next((post for post in thread.posts if post.number == event.post), None):
                yield warning("day.renumbered-to", event=_named(event), post=post.number, by=post.author, id=post.id)
            else:
                yield warning("day.renumbered", event=_named(event))


def _unrecorded_day(day: Timeline, votes: Sequence[int]) -> Iterator[Note]:
    following = "|".join([str(day.number + 1), *NUMBER_WORDS[day.number + 1 : day.number + 2]])
    opens = re.compile(
        rf"(?i)\bday (?:{following}) (?:begins|starts|has begun|has started)(?: now)?\s*(?:[.!]|$)", re.M
    )
    opening = f"the start of day {day.number + 1}|the dawn after night {day.number}"
    takes_it_back = re.compile(rf"(?i)\b(?:goes back to day {day.number}|no longer stands: (?:{opening}))\b")
    moderators = set(filter(day.game.is_moderator, {post.author for post in day.posts}))
    openers: list[Post] = []
    for post in day.posts:
        if post.author not in moderators or not _MAY_BE_ABOUT_A_DAY.search(untagged(post.html)):
            continue
        *taken_back, text = takes_it_back.split(spoken_text(post.html))  # a forum may have merged the two
        openers = [] if taken_back else openers
        openers += [post] if votes and votes[0] < post.number < votes[-1] and opens.search(text) else []
    for post in openers:
        record = fix("Record any deaths, then the day", "record day", post=post.number)
        yield warning("day.next-not-recorded", record, post=post.number, next=day.number + 1, day=day.number)


def _reset_after_hammer(day: Timeline, outcome: Outcome | None) -> Iterator[Note]:
    for step in day.steps:
        resets = [event for event in step.events if isinstance(event, Reset)]
        if resets and outcome and outcome.by == "hammer" and step.post > (outcome.post or 0):
            pardon = fix("Remove it, or set the hammer aside", "record reset", pardon=True)
            yield warning("day.reset-after-hammer", pardon, event=_named(resets[0]))
