"""Orders that wait for the moderator's approval. Each is worked out anew, so an approval holds for what was shown."""

from dataclasses import replace

from modtool.app.core.kept import KeptMessage
from modtool.errors import ModtoolError, Outage
from modtool.host.core.keys import Key
from modtool.host.core.situation import HostMove, Option, Question, Situation
from modtool.host.mail import orders, telling, undoing


def awaiting(situation: Situation, *, holds: bool = False) -> Question | HostMove | None:
    """The preview of the latest order that waits, or the move that drops one which can no longer be done.

    Unless it `holds` or one of them may decide something, it is an aside: the game and its questions come first.
    """
    asked = []
    for message in (one for one in situation.kept if one.outcome == "awaits approval"):
        try:
            asked.append(_question(situation, message))
        except Outage:
            raise
        except ModtoolError as error:
            text = f'Your order "{message.typed_lines[0]}" has lapsed, and was not carried out. {orders.reason(error)}'
            told = situation.to_moderators(situation.key(Key.LAPSED, message.number), "an order has lapsed", text)
            return situation.sending("an order has lapsed", told, settles=(replace(message, outcome="answered"),))
    return replace(asked[-1], is_aside=not holds and all(one.is_aside for one in asked)) if asked else None


def _question(situation: Situation, message: KeptMessage) -> Question:
    closed = (replace(message, outcome="answered"),)
    preview = undoing.preview(situation, message) or telling.preview(situation, message)
    move, details, shown, may_decide = preview or orders.preview(situation, message)
    leave = situation.option("Leave it", "that order is dropped", messages_to_store=closed)
    options = (Option("Approve it", lambda: replace(move, settles=closed)), leave)
    about, summary = f"order/{message.id}/{shown}", "an order needs your approval."
    return Question(about, summary, details, options, is_hold=False, is_aside=not may_decide, is_preview=True)
