"""The mafia's own thread, the dead's chat, and the reminders at night: what people do there, and the checks."""

import random
import re
from dataclasses import replace
from datetime import timedelta

from tests.simulation.players import NOTES, _did, _spelt, night_action, order
from tests.simulation.referee import VERBS
from tests.simulation.world import DEN, GRAVE, HOST, MODERATOR, Letter, act, only_if

_ORDERS = {
    "bold": "Fine by me. [b]Kill: {}[/b]",
    "signed": "##kill {}",
    "misspelt": "[b]Kill: {}[/b]",
    "unmarked": "kill {}",
}
_TALK = ["{} is getting close.", "[quote][b]Kill: {}[/b][/quote]Not sure about that.", "[s][b]Kill: {}[/b][/s] Hm."]


def _write(world, person, words):
    only_if(world.setting.has_chats and world.ledger.role_of(person) == "goon")
    world.clock.advance(seconds=11)
    world.say(f"{person} posts in the den: {words}")
    return world.forum.write(world.name(person), world.den, words)


@act
def order_in_den(world, person, target, style="bold"):
    """With no mark it does not count, and the team must hear that. A post that the forum joins may need a ruling."""
    only_if(target and world.setting.has_chats)
    night, deed, _ = night_action(world, person, target)
    post = _write(world, person, _ORDERS[style].format(_spelt(world, target, style)))
    now = world.clock.now()
    world.in_den.append((now, person, night))
    if post.is_edited or any(abs(now - one.time) <= timedelta(minutes=1) for one in night.deeds if one.verb == "kill"):
        night.is_plain = False
    if style != "unmarked":
        _did(world, night, replace(deed, time=now, post=post))


@act
def talk_in_den(world, person, target, how=0):
    only_if((night := world.running("night")) and person in world.ledger.players and not world.is_late(night))
    night.is_plain &= not _write(world, person, _TALK[how].format(world.name(target))).is_edited


@act
def ask_in_den(world, person, word):
    only_if((night := world.running("night")) and person in world.ledger.players and person not in world.leaving)
    night.is_plain &= not _write(world, person, f"@Mod {NOTES[word]}").is_edited
    world.letters.append(Letter("post", person, world.clock.now(), word))


@act
def pass_unless_twin(world, person):
    """The twin game lacks this step, so there one more player is reminded."""
    order(world, person, None)


def has_chats(seed):
    return random.Random(f"chats {seed}").random() < 0.4


def by_the_den(author, step):
    """The steps for a night action. A goon's mostly goes to the den, amid talk."""
    world, chance, (_, person, target, style) = author.world, author.chance, step
    if not (world.setting.has_chats and target and world.ledger.role_of(person) == "goon" and chance.random() < 0.8):
        yield step
        return
    other = chance.choice(world.ledger.players)
    talk = [("talk_in_den", person, other, chance.randrange(3)), ("order_in_den", person, other, "unmarked")]
    for aside in chance.sample([*talk, ("ask_in_den", person, "cheating")], chance.randint(0, 2)):
        yield from (aside, *[("look",)] * chance.randint(0, 1))
    yield "order_in_den", person, target, style if style == "misspelt" else chance.choice(["bold", "signed"])


def around_the_reminders(world):
    """A townie keeps asking while the reminders go out, to learn from the wait how many there are."""
    townie = world.ledger.with_role("vanilla-townie")[0]
    for doctor in world.ledger.with_role("doctor"):
        yield from (("pass_unless_twin", doctor), ("look",))
    yield "near_deadline", -3600
    yield from (("request", townie, "alive"), ("look",), ("request", townie, "alive"), ("look",))


def breaches(world, text):
    """Each as its promise and its rule."""
    ledger, seat = text.ledger, text.ledger.seat_of(text.to)
    if text.to == DEN:
        if text.titles or text.results or re.search(r"you (?:protect|investigate)", text.words):
            yield "Secret", "the mafia was told another's secret"
        return
    is_goon = seat is not None and ledger.seats[seat].role == "goon"
    if world.den and f"{world.den}]" in text.source and not is_goon and text.to not in (MODERATOR, HOST):
        yield "Secret", "the den's link went astray"
    if (
        GRAVE in text.source
        and text.to not in (MODERATOR, HOST)
        and (text.to is None or text.to in ledger.players or seat is None)
    ):
        yield "Secret", "the dead's link went astray"
    if text.to and re.search(r"night \d+ ends soon", text.subject) and (night := world.running("night")):
        if ledger.role_of(text.to) not in VERBS:
            yield "Told", "a player with no action was reminded"
        sent = [one for one in world.letters if one.phase is night and one.person == text.to]
        if night.is_plain and any(text.time - one.time > timedelta(minutes=10) for one in sent) and not world.undone:
            yield "Told", "a player who had acted was reminded"


def debts(world):
    ledger, night = world.ledger, world.running("night")
    for time, person, phase in world.in_den:
        if phase is night and night.is_plain and not world.received(DEN, time) and person in ledger.players:
            yield "Heard", "an order in the den got no answer"
    is_owed = world.setting.has_chats and world.running() and not world.full_boxes and not world.room_made
    for person in (seat.holder for seat in ledger.seats if is_owed and not seat.is_alive):
        if person not in ledger.players and not any(GRAVE in text.source for text in world.received(person)):
            yield "Told", "a dead player did not get the link to their chat"
