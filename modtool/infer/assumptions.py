"""Tells the moderator what was assumed, on what evidence, and which flag corrects it."""

from collections.abc import Iterator

from modtool.game.model import Game
from modtool.infer.evidence import Evidence
from modtool.infer.living import DayRoster
from modtool.infer.seats import Seating
from modtool.settings import Rules
from modtool.votes.marks import marks_in_words


def assumptions(evidence: Evidence, seating: Seating, roster: DayRoster, game: Game) -> Iterator[str]:
    moderators = ", ".join(f"{name} ({why})" for name, why in evidence.moderators.items())
    yield f"Moderated by {moderators}. If not: --mod NAME"
    day = roster.day
    yield f"Day {day.number} starts at post {day.start}: {day.why}. If not: --day N, --start POST"
    if roster.dusk is not None:
        yield f"The moderator ends the day in post {roster.dusk}, so later votes are not counted."
    if evidence.later and evidence.later[-1].ends_game and evidence.later[-1].ends_day:
        yield f"The game is over, by post {evidence.later[-1].number}."
    agreeing = f", as post {roster.stated.number} has it" if roster.stated and roster.agrees else ""
    yield f"{len(roster.living)} alive{agreeing}: {', '.join(roster.living)}. If not: --alive NAME, --dead NAME"
    for title, deaths in (("Dead since the day before", roster.before), ("Dead during the day", roster.during)):
        if deaths:
            yield f"{title}: {', '.join(f'{death.seat} ({death.why})' for death in deaths)}. If not: --alive NAME"
    for post in roster.resets:
        yield f"The votes were reset in post {post}."
    for handover in (*seating.handovers, *seating.returns):
        if (seat := seating.seat_of(handover.leaver)) and seat[-1] in roster.living:
            yield f"{handover.substitute} replaced {handover.leaver} ({handover.why}). If not: --replaced OLD NEW"
    for player in game.players:
        if player.vote_weight > 1 and player.name in roster.living:
            yield f"{player.name}'s vote counts twice, as in the posted counts."
    yield f"Rules: {'; '.join(_rules_in_words(game.rules))}. If not, save the game and edit its file."


def _rules_in_words(rules: Rules) -> Iterator[str]:
    written = [f'"{word} Name"' for word in rules.vote_words] + ["a name alone"] * rules.bare_name_votes
    marks = "marked or not" if "plain" in rules.vote_marks else marks_in_words(rules)
    yield f"a vote is {' or '.join(written)}, {marks}"
    yield "a majority ends the day at once" if rules.hammer else "there is no hammer"
    if rules.no_lynch_majority == "half":
        yield "half the living are enough for No Lynch"
    if rules.at_deadline != "nobody":
        yield "the leader dies when the day ends"
    yield "no deadline is applied"
