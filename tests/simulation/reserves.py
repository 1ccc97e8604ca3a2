"""A seat opens, and the host offers it to the reserves."""

import re

from tests.simulation.moderator import _open_phase, at_the_desk
from tests.simulation.promises import Broken
from tests.simulation.world import MODERATOR, Letter, act, only_if

RESERVES = ["Rita", "Sven"]
# What a reserve sends, in one PM or several, and whether they mean to take the seat.
ANSWERS = {
    "yes": (["Yes, I'll take it!"], True),
    "no": (["No thanks, sorry."], False),
    "second thoughts": (["yes", "Actually no"], False),
    "hedging": (["yes, if it is a fun role"], False),
}


def open_seat_story(world, chance, unlucky):
    """`unlucky` gives a step, with any fault that it meets."""
    pick = chance.choice
    if RESERVES[0] in world.accounts:
        return
    yield "list_reserves", pick(["pm", "desk"])
    yield ("settle",)
    yield "open_seat", pick(world.ledger.players), pick(["pm", "desk", "command"])
    yield ("settle",)
    for person in RESERVES:
        if is_silent := chance.random() < 0.2:
            yield "wait", 12 * 60 + 5
        yield "answer_offer", person, "yes" if is_silent else pick([*ANSWERS, "yes"])
        yield from unlucky("look")
        yield ("settle",)
        yield "check_offer", person


@act
def list_reserves(world, route):
    _open_phase(world)
    only_if(RESERVES[0] not in world.accounts)
    for person in RESERVES:
        world.accounts[person], world.names[person] = world.forum.add_member(person), person
    if route == "desk" or not world.has_hosted:
        at_the_desk(world, "setup/details", {"reserves": "\n".join(RESERVES)})
    for person in RESERVES if route == "pm" and world.has_hosted else ():
        world.pm(MODERATOR, f"reserve {person}")


@act
def open_seat(world, person, route):
    _open_phase(world)
    only_if(person in world.ledger.players and not world.leaving & set(world.ledger.players))
    if route == "pm":
        world.pm(MODERATOR, f"replace {world.name(person)}")
    elif route == "desk":
        at_the_desk(world, "record/offer", {"player": world.name(person)})
    else:
        world.run("record", "offer", world.name(person))


def _offers(world, person):
    return [text for text in world.received(person) if "would you replace" in text.words]


@act
def answer_offer(world, person, how):
    only_if(person in world.accounts and (offers := _offers(world, person)))
    _open_phase(world)
    words, is_willing = ANSWERS[how]
    hours = int(re.search(r"within (\d+) hours", offers[-1].words)[1])
    is_in_time = (world.clock.now() - offers[-1].time).total_seconds() < hours * 3600
    for body in words:
        pm = world.pm(person, body, f"Re: {offers[-1].subject}")
    world.letters.append(Letter("request" if how != "hedging" else "note", person, pm.time, "fun role", pm))
    world.willing[person] = is_willing and is_in_time
    world.muddle()


@act
def check_offer(world, person):
    """Once all is quiet, a yes in time has given a seat, or the reserve knows why not. Nothing else has given one."""
    only_if(person in world.willing and world.setting.only in (None, "Right"))
    is_seated = world.ledger.seat_of(person) is not None
    if is_seated and not world.willing[person]:
        raise Broken("Right", "a reserve was given a seat that they had not taken", person)
    is_told = re.search("no longer on offer|not yours until", " ".join(one.words for one in world.received(person)))
    if world.willing[person] and not (is_seated or is_told):
        raise Broken("Right", "a reserve's yes gave no seat", person)
