"""What was worked out, as the game that a game file would give."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.phases import Day, Night
from modtool.game.events.seats import Death, Replace
from modtool.game.events.votes import Reset
from modtool.game.model import Game, Player
from modtool.game.reader import MAX_PLAYERS
from modtool.infer.evidence import Evidence
from modtool.infer.living import DayRoll
from modtool.infer.seats import Seating


def game_of(evidence: Evidence, seating: Seating, rolls: Sequence[DayRoll]) -> Game:
    if len(seating.seats) > MAX_PLAYERS:
        raise ModtoolError(f"The thread seems to have over {MAX_PLAYERS} players. Is it a game's thread?")
    doubled = _double_voters(evidence)
    players = tuple(
        Player(name=seat[-1], formerly=tuple(reversed(seat[:-1])), vote_weight=1 + bool(doubled.intersection(seat)))
        for seat in seating.seats
    )
    game = Game(moderators=tuple(evidence.moderators), rules=evidence.rules, players=players)
    ids = {post.number: post.id for post in evidence.posts}
    events, state = [], game.start
    for event in _events(seating, rolls):
        try:
            state = event.apply(state)
        except ModtoolError:
            continue  # a return to a seat that has since been found dead
        events.append(replace(event, post_id=ids.get(event.post or 0)))
    return replace(game, events=tuple(events))


def _events(seating: Seating, rolls: Sequence[DayRoll]) -> Iterator[Event]:
    events: list[Event] = []
    for index, roll in enumerate(rolls):
        previous = rolls[index - 1] if index else None
        lynched = [fate for fate in roll.before if previous and fate.lynched and fate.post == previous.dusk]
        if previous and previous.dusk is not None:
            events += [Death(player=fate.seat, cause="lynch", post=fate.post) for fate in lynched]
            events.append(Night(number=previous.day.number, post=previous.dusk))
        events += [Death(player=fate.seat, post=roll.day.start) for fate in roll.before if fate not in lynched]
        events.append(Day(number=roll.day.number, post=roll.day.start))
        events += [Death(player=fate.seat, post=fate.post) for fate in roll.during]
        events += [Reset(post=post) for post in roll.resets]
    if (last := rolls[-1]).dusk is not None:
        said = next(notice for notice in seating.evidence.later if notice.number == last.dusk)
        seats = [seating.seat_of(death.name) for death in said.deaths if death.lynched]
        events += [Death(player=seat[-1], cause="lynch", post=last.dusk) for seat in seats[:1] if seat]
        events.append(Night(number=last.day.number, post=last.dusk))
    events += [Replace(player=back.leaver, by=back.substitute, post=back.post) for back in seating.returns]
    return iter(sorted(events, key=lambda event: event.post or 0))


def _double_voters(evidence: Evidence) -> set[str]:
    """Those who stand twice on a wagon in most of the counts that have them voting."""
    listed = Counter(
        (voter, wagon.voters.count(voter) > 1)
        for count in evidence.counts
        for wagon in count.wagons
        for voter in set(wagon.voters)
    )
    return {voter for (voter, twice), times in listed.items() if twice and times > max(listed[voter, False], 1)}
