"""The PMs that pass people's words on to the moderators. Each says how to answer, and how to grant a wish."""

from collections.abc import Mapping, Sequence
from functools import partial

from modtool.app.core.outgoing import Outgoing
from modtool.app.mail import passed_on
from modtool.app.mail.passed_on import PassedOn
from modtool.app.record import all_jobs
from modtool.host.core.keys import Key
from modtool.host.core.situation import HostMove, Situation
from modtool.host.core.ways_on import if_possible
from modtool.host.mail import orders
from modtool.host.mail.order_words import as_order

MAX_APART = 6  # more senders than this share one PM, so that no crowd fills a moderator's inbox at once

_BLANKS = {"replace": "replace {player} with NAME", "away": "away {player} until DAY"}

Quotes = Mapping[str, str]  # the words as they are quoted, by the id of each PM or request


def move(situation: Situation, key: Key, subject: str, each: Sequence[tuple[PassedOn, Quotes]]) -> HostMove:
    """A forward for each sender, so that a reply can go to just them. `subject` is for one that they share."""
    numbered, quotes = passed_on.numbered(situation.opened, (one for one, _ in each)), [them for _, them in each]
    forwarding = partial(_forward, situation, key)
    if len(each) > MAX_APART:
        how = 'To answer one of them by PM, write "tell NAME: " and your words.'
        texts = forwarding(subject, {id: words for them in quotes for id, words in them.items()}, [how])
    else:
        apart = zip(numbered, quotes, strict=True)
        texts = [
            text for one, them in apart for text in forwarding(passed_on.subject_of(one), them, _how(situation, one))
        ]
    keeping = partial(passed_on.store, new=numbered) if each else None
    return situation.sending("words for the moderators are passed on", texts, notes_down=keeping)


def _forward(situation: Situation, key: Key, subject: str, quotes: Quotes, how: list[str]) -> list[Outgoing]:
    text = "\n\n".join([*dict.fromkeys(quotes.values()), "\n".join(how)])
    return situation.to_moderators(situation.key(key, "+".join(quotes)), subject, text, has_links=True)


def _how(situation: Situation, one: PassedOn) -> list[str]:
    to = f"post your words in {one.where}" if one.post or one.chat else f"send your words to {one.sender} alone"
    lines = [f"Reply to this PM, and I {to}{', for all to read' if one.post else ''}."]
    if (line := order_of(one)) and (would := if_possible(partial(orders.what_it_would_do, situation, line))):
        return [*lines, f'Or reply "approve", and I record this: {would}']
    if one.job in _BLANKS:
        return [*lines, f"To grant it, write: {_BLANKS[one.job].format(**one.arguments)}"]
    return lines


def order_of(one: PassedOn) -> str | None:
    """The order that would grant its wish, if its words give all that the order needs."""
    job = all_jobs().get(one.job or "")
    if job is None or any(needed.place == "required" and needed.name not in one.arguments for needed in job.parameters):
        return None
    return as_order(job, one.arguments)
