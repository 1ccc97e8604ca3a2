"""The moderator's own words to players, the wishes that they approve, and the players' answers to the host."""

import re
from dataclasses import dataclass
from datetime import datetime

from tests.simulation.players import NICKNAME, vote
from tests.simulation.world import DEN, HOST, MODERATOR, Letter, act, only_if


@dataclass
class Saying:
    """Words of the moderator's. `word` is in no other text."""

    word: str
    to: str | None  # a person, or None for the thread
    time: datetime


def _say(world, to, before, subject):
    word = f"parsnip{'abcdefghijklmnopqrstuvwxyz'[len(world.sayings) % 26] * (1 + len(world.sayings) // 26)}q"
    pm = world.pm(MODERATOR, f"{before}That is fine, {word}.", subject)
    world.sayings.append(Saying(word, to, pm.time))


def _forwards(world):
    return [text for text in world.received(MODERATOR) if text.passes_on and text not in world.replied_to]


@act
def reply(world):
    """To the oldest forward that has had none."""
    only_if(forwards := _forwards(world))
    world.replied_to.append(forward := forwards[0])
    name, where = forward.passes_on
    only_if(world.name(world.person(name)) == world.person(name) and world.person(name) in world.accounts)
    _say(world, {"thread": None, "chat": DEN}.get(where, world.person(name)), "", f"Re: {forward.subject}")


@act
def tell(world, person):
    only_if(world.has_hosted and person in world.ledger.players and world.name(person) == person)
    _say(world, person, f"tell {person}: ", "Order")


@act
def wish(world, person, other):
    """By day: for an absence of their own, or with `other` for a prod."""
    only_if(world.running("day") and world.has_hosted and {person, other or person} <= set(world.ledger.players))
    words = f"Could you prod {world.name(other)} please?" if other else "I will be away for 2 days."
    pm = world.pm(person, words)
    world.letters.append(Letter("note", person, pm.time, words[:13], pm))
    world.unclear_pms.append(pm.time)


@act
def grant(world):
    only_if(wishes := [text for text in _forwards(world) if re.search(r"record this: (\w+ is away|prod)", text.words)])
    world.replied_to.append(wishes[0])
    world.pm(MODERATOR, "approve", f"Re: {wishes[0].subject}")


@act
def vote_again(world):
    """Whoever has been told that their last vote is not clear."""
    only_if(day := world.running("day"))
    asked = [(person, deed) for person, deed in unclear_votes(world, day) if was_asked(world, person, deed)]
    only_if(asked)
    vote(world, asked[0][0], world.ledger.seats[asked[0][1].target].holder)


def unclear_votes(world, day):
    """Each living player whose last vote names nobody, with that vote."""
    last = {deed.seat: deed for deed in day.deeds if deed.verb == "vote"}
    theirs = ((person, last.get(world.ledger.seat_of(person))) for person in world.ledger.players)
    own = ((person, deed) for person, deed in theirs if deed and world.person(deed.post.author) == person)
    return [
        (person, deed) for person, deed in own if deed.post.source.endswith(f"{NICKNAME}[/b]") and not deed.readings
    ]


def was_asked(world, person, deed):
    return any(NICKNAME in text.words for text in world.received(person, deed.time))


def astray(world, text):
    """The moderator's words that this text has, and that are not for its reader or have come before."""
    said = (one for one in world.sayings if one.word in text.words and text.to not in (MODERATOR, HOST))
    earlier = [one for one in world.texts[: world.texts.index(text)] if one.to == text.to]
    return [one.word for one in said if one.to != text.to or any(one.word in other.words for other in earlier)]


def unsaid(world):
    """The moderator's words that have not arrived, though the host has not said so."""
    for one in world.sayings:
        told = world.received(MODERATOR, one.time)
        is_refused = any(text.reports_failure or (text.refuses and one.word in text.words) for text in told)
        if not (is_refused or any(one.word in text.words for text in world.received(one.to))):
            yield one.word
