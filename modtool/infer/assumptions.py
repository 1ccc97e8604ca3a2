"""Tells the moderator what was assumed, on what evidence, and which flag corrects it."""

from collections.abc import Iterator

from modtool.game.model import Game
from modtool.infer.evidence import Evidence
from modtool.infer.living import DayRoll
from modtool.infer.seats import Seating


def assumptions(evidence: Evidence, seating: Seating, roll: DayRoll, game: Game) -> Iterator[str]:
    moderators = ", ".join(f"{name} ({why})" for name, why in evidence.moderators.items())
    yield f"Moderated by {moderators}. If not: --mod NAME"
    day = roll.day
    yield f"Day {day.number} starts at post {day.start}: {day.why}. If not: --day N, --start POST"
    if roll.dusk is not None:
        yield f"The moderator ends the day in post {roll.dusk}, so later votes are not counted."
    if evidence.later and evidence.later[-1].ends_game and evidence.later[-1].ends_day:
        yield f"The game is over, by post {evidence.later[-1].number}."
    agreeing = f", as post {roll.stated.number} has it" if roll.stated and roll.agrees else ""
    yield f"{len(roll.living)} alive{agreeing}: {', '.join(roll.living)}. If not: --alive NAME, --dead NAME"
    for title, fates in (("Dead since the day before", roll.before), ("Dead during the day", roll.during)):
        if fates:
            yield f"{title}: {', '.join(f'{fate.seat} ({fate.why})' for fate in fates)}. If not: --alive NAME"
    for post in roll.resets:
        yield f"The votes were reset in post {post}."
    for handover in (*seating.handovers, *seating.returns):
        if (seat := seating.seat_of(handover.leaver)) and seat[-1] in roll.living:
            yield f"{handover.substitute} replaced {handover.leaver} ({handover.why}). If not: --replaced OLD NEW"
    for player in game.players:
        if player.vote_weight > 1 and player.name in roll.living:
            yield f"{player.name}'s vote counts twice, as in the posted counts."
    if game.rules.no_lynch_majority != evidence.rules.no_lynch_majority:
        yield "Half the living are enough for No Lynch, as the moderator has it."
