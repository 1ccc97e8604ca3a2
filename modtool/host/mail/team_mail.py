"""What the host says to a team about its chat. Talk gets no answer."""

from collections.abc import Iterator
from dataclasses import replace

from modtool.app.core.kept import KeptMessage
from modtool.app.core.outgoing import Kind
from modtool.app.texts.replies import about_a_lookalike, answers_to, worded
from modtool.host.core.keys import Key
from modtool.host.core.readings import Readings
from modtool.host.core.situation import HostMove, Situation
from modtool.host.day.day_actions import tries_a_day_action
from modtool.submissions.verdicts import PASSED_ON


def answer_in_chat(situation: Situation, message: KeptMessage, readings: Readings) -> tuple[str, bool]:
    """What to say, if anything, and whether the moderators get the message too."""
    opened, is_night = situation.opened, situation.game.state.takes_night_actions
    if message.said_as == "question":
        return worded(opened, "passing-on", "chats"), True
    is_earlier = message.period != situation.period
    if message.said_as == "lookalike" and is_night and not is_earlier:
        return "" if _is_followed_by_an_order(situation, message) else about_a_lookalike(opened, message), False
    if message.said_as != "order" or message.is_set_aside != is_earlier:  # it was edited since, or has had its night
        return "", False
    if is_earlier:
        return situation.words("earlier"), False
    if not is_night:
        if not tries_a_day_action(situation, message):
            return worded(opened, "not-night", "chats"), False
        kinds = ("day-action-unclear", "passing-on") if situation.auto else ("passing-on",)
        return " ".join(worded(opened, kind, "chats") for kind in kinds), True
    verdict = readings.verdict_on(message)
    if verdict and verdict.reply == PASSED_ON:
        return worded(opened, "passing-on", "chats"), True
    return readings.said_of(message), False


def _is_followed_by_an_order(situation: Situation, message: KeptMessage) -> bool:
    orders = (one for one in situation.messages if one.said_as == "order" and not one.is_set_aside)
    return any(
        one.number > message.number and (one.sender, one.chat) == (message.sender, message.chat) for one in orders
    )


def second_answers(situation: Situation) -> Iterator[HostMove]:
    """Tells a team when an order that it was told of has been edited away, or replaced in private."""
    told = [one for one in situation.messages if one.said_as == "order" and one.outcome == "answered"]
    if not (told and situation.game.state.takes_night_actions) or situation.is_overdue:
        return
    readings, answers = Readings(situation, []), situation.dealt_with(Kind.ANSWER)
    for message in (one for one in told if not one.is_set_aside and str(one.number) in answers):
        key = situation.key(Key.NO_LONGER, message.number)
        if key not in situation.keys and (text := readings.no_longer(message)):
            texts = answers_to(situation.opened, message, text)
            keyed = [replace(one, key=one.key.replace(texts[0].key, key, 1)) for one in texts]
            yield situation.sending("answers to PMs", keyed)
