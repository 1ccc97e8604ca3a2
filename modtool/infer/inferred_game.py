"""What was worked out: as the game that a game file would give, and as the assumptions that the moderator is told."""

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
from modtool.infer.living import DayRoster
from modtool.infer.seats import Seating
from modtool.phrasebook import Phrase, phrase
from modtool.settings import Rules
from modtool.votes.marks import marks_in_words


def game_of(evidence: Evidence, seating: Seating, rosters: Sequence[DayRoster]) -> Game:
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
    for event in _events(seating, rosters):
        try:
            state = event.apply(state)
        except ModtoolError:
            continue  # a return to a seat that has since been found dead
        events.append(replace(event, post_id=ids.get(event.post or 0)))
    return replace(game, events=tuple(events))


def _events(seating: Seating, rosters: Sequence[DayRoster]) -> list[Event]:
    events: list[Event] = []
    for previous, roster in zip([None, *rosters], rosters, strict=False):
        lynched = []
        if previous and previous.dusk is not None:
            lynched = [death for death in roster.before if death.lynched and death.post == previous.dusk]
            events += _nightfall(previous, [death.seat for death in lynched])
        events += [Death(player=death.seat, post=roster.day.start) for death in roster.before if death not in lynched]
        events.append(Day(number=roster.day.number, post=roster.day.start))
        events += [Death(player=death.seat, post=death.post) for death in roster.during]
        events += [Reset(post=post) for post in roster.resets]
    last = rosters[-1]
    if last.dusk is not None:
        notice = next(notice for notice in seating.evidence.later if notice.number == last.dusk)
        seats = [seating.seat_of(death.name) for death in notice.deaths if death.lynched]
        events += _nightfall(last, [seat[-1] for seat in seats[:1] if seat])
    events += [Replace(player=back.leaver, by=back.substitute, post=back.post) for back in seating.returns]
    return sorted(events, key=lambda event: event.post or 0)


def _nightfall(roster: DayRoster, lynched: Sequence[str]) -> list[Event]:
    deaths = [Death(player=name, cause="lynch", post=roster.dusk) for name in lynched]
    return [*deaths, Night(number=roster.day.number, post=roster.dusk)]


def _double_voters(evidence: Evidence) -> set[str]:
    """The players who stand twice on a wagon in most of the counts that have them voting."""
    listed = Counter(
        (voter, wagon.voters.count(voter) > 1)
        for count in evidence.counts
        for wagon in count.wagons
        for voter in set(wagon.voters)
    )
    return {voter for (voter, twice), times in listed.items() if twice and times > max(listed[voter, False], 1)}


def assumptions(evidence: Evidence, seating: Seating, roster: DayRoster, game: Game) -> Iterator[Phrase]:
    moderators = [phrase("infer.because", name=name, why=why) for name, why in evidence.moderators.items()]
    yield _correctable(phrase("infer.moderated-by", moderators=moderators), "infer.mod-name")
    starts = phrase("infer.day-starts", day=roster.day.number, post=roster.day.start, why=roster.day.why)
    yield _correctable(starts, "infer.day-n", "infer.start-post")
    if roster.dusk is not None:
        yield phrase("infer.day-ends", post=roster.dusk)
    if evidence.later and evidence.later[-1].ends_game and evidence.later[-1].ends_day:
        yield phrase("infer.game-over", post=evidence.later[-1].number)
    post = roster.stated.number if roster.stated and roster.agrees else None
    code = "infer.living" if post is None else "infer.living-as-stated"
    living = phrase(code, number=len(roster.living), players=roster.living, post=post)
    yield _correctable(living, "infer.alive-name", "infer.dead-name")
    for code, deaths in (("infer.died-before", roster.before), ("infer.died-today", roster.during)):
        if dead := [phrase("infer.because", name=death.seat, why=death.why) for death in deaths]:
            yield _correctable(phrase(code, players=dead), "infer.alive-name")
    yield from (phrase("infer.reset", post=post) for post in roster.resets)
    for handover in (*seating.handovers, *seating.returns):
        if (seat := seating.seat_of(handover.leaver)) and seat[-1] in roster.living:
            yield _correctable(phrase("infer.handover", **vars(handover)), "infer.replaced-names")
    for player in game.players:
        if player.vote_weight > 1 and player.name in roster.living:
            yield phrase("infer.double-vote", player=player.name)
    yield _rules(game.rules)


def _correctable(assumed: Phrase, *corrections: str) -> Phrase:
    return phrase("infer.correctable", assumed=assumed, corrections=[phrase(code) for code in corrections])


def _rules(rules: Rules) -> Phrase:
    forms = [phrase("infer.keyword-vote", word=word) for word in rules.vote_words]
    return phrase(
        "infer.rules",
        forms=forms + [phrase("infer.bare-vote")] * rules.bare_name_votes,
        marks=phrase("infer.any-mark") if "plain" in rules.vote_marks else marks_in_words(rules),
        hammer=phrase("infer.hammer" if rules.hammer else "infer.no-hammer"),
        no_lynch=phrase("infer.half-is-enough") if rules.no_lynch_majority == "half" else None,
        leader=phrase("infer.leader-dies") if rules.at_deadline != "nobody" else None,
    )
