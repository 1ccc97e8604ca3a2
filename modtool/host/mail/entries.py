"""The lines of an actions file that a moderator sends by PM: what is made of each, and taking one back."""

from collections.abc import Iterator
from dataclasses import replace

from modtool.app.core.kept import KeptMessage
from modtool.app.core.submissions import by_pm, is_by_pm, submissions_in, submissions_of
from modtool.app.night.resolve import night_report
from modtool.app.night.tonight import kept_tonight
from modtool.day.private_ballots import count_ballots
from modtool.errors import ModtoolError
from modtool.game.state import same_name
from modtool.host.core.situation import HostMove, Situation
from modtool.host.night.by_night import leaving_out, questions_about
from modtool.submissions.submission import Submission

_Reading = tuple[Submission, str, bool]  # a line, what is made of it, and whether it could be read
_QUOTES = ' "“”.'


def entered(
    situation: Situation, message: KeptMessage, lines: list[str], is_ending: bool
) -> tuple[list[str], tuple[KeptMessage, ...]]:
    """What to say of the lines, and what to store.

    One that cannot be read is refused. It is kept, and so asked about, only if the phase `is_ending` before it could
    be sent again, or its player has been replaced, which may have happened since.
    """
    typed = replace(message, number=0, id=by_pm(message), sender="", is_typed=True, outcome=None)
    new = [one for _, one in submissions_of(situation.opened, [replace(typed, text="\n".join(lines))])]
    said, kept, state = [], [], situation.game.state
    for line, words, is_read in (_ballots if state.phase == "day" else _actions)(situation, new):
        if is_read or is_ending or (line.is_misnamed and same_name(line.sender) in state.known_names):
            kept.append(line.origin.typed)
            said.append(f'"{line.origin.typed}" {"is entered" if is_read else "cannot count as it stands"}: {words}.')
        else:
            said.append(f'"{line.origin.typed}" cannot count, and is not entered: {words}. Send it anew.')
    said += [f"To take a line back before this {state.phase} ends, write: take back {one}" for one in kept[-1:]]
    return said, (replace(typed, text="\n".join(kept)),) if kept else ()


def taken_back(situation: Situation, words: str) -> HostMove:
    """Withdraws the latest such line. With no words, the latest of all."""
    theirs = [(pm, one) for pm, one in kept_tonight(situation.opened) if is_by_pm(pm) and one.id not in pm.withdrawn]
    for message, line in reversed(theirs):
        if words.strip(_QUOTES).casefold().split() in ([], line.origin.typed.strip(_QUOTES).casefold().split()):
            return leaving_out(situation, message, line).move()
    listed = ", ".join(f'"{line.origin.typed}"' for _, line in theirs) or "none"
    raise ModtoolError(f"You have sent me no such line in this phase. Those that stand: {listed}.")


def _actions(situation: Situation, new: list[Submission]) -> Iterator[_Reading]:
    opened, state = situation.opened, situation.game.state
    if not (state.takes_night_actions and state.has_roles):
        yield from ((one, one.problem or "it is not read yet", not one.is_misnamed) for one in new)
        return
    earlier = submissions_in(opened, None)
    report = night_report(opened, [*earlier, *new])
    verdicts = {one.id: one for one in report.verdicts}
    stood = [one for one in night_report(opened, earlier).verdicts if one.status == "counted"]
    for line in new:
        if (verdict := verdicts.get(line.id)) is None:
            asked = [str(one).rstrip(".") for one in questions_about([line], report.other_questions)]
            ruling = [f'I take it as the ruling "{one}"' for one in night_report(opened, [line]).dawn.rulings]
            yield line, ". ".join([*ruling, *asked]) or "it stands as you wrote it", bool(ruling or not asked)
        elif verdict.status == "counted":
            gone = (one for one in stood if one.sender == verdict.sender and verdicts[one.id].status != "counted")
            instead = "".join(f', in place of "{one.understood or one.words}"' for one in gone)
            yield line, f'I take it as "{verdict.understood or line.text}" from {verdict.sender}{instead}', True
        else:
            is_read = not verdict.is_unclear and verdict.status != "ignored"
            yield line, f"{'it does not count, since ' * is_read}{verdict.reason}", is_read


def _ballots(situation: Situation, new: list[Submission]) -> Iterator[_Reading]:
    for line in new:
        count = count_ballots(situation.game, [line], situation.now)
        ballot = next(iter(count.ballots), None)
        if ballot and ballot.counted and ballot.target and not ballot.doubt:
            yield line, f"I take it as a vote for {count.name(ballot.target)}", True
        else:
            is_unread = line.is_misnamed or bool(ballot and (ballot.doubt or ballot.verdict == "not-a-vote"))
            yield line, str(ballot.reason) if ballot else "it stands as you wrote it", not is_unread
