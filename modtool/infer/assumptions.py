"""Tells the moderator what was assumed, on what evidence, and how to correct it."""

from collections.abc import Iterator

from modtool.game.model import Game
from modtool.infer.evidence import Evidence
from modtool.infer.living import DayRoster
from modtool.infer.seats import Seating
from modtool.phrasebook import Phrase, phrase
from modtool.settings import Rules
from modtool.votes.marks import marks_in_words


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
