"""Themed games: what the moderator writes, and what "Secret" and "Told" then ask of characters and story."""

import random
import re

from modtool.game.ledger import keys_text
from tests.simulation.moderator import at_the_desk
from tests.simulation.promises import Broken, unless
from tests.simulation.world import HOST, MODERATOR, PLAYERS, act, only_if

SHARE = 0.3  # of the seeds
CHARACTERS = {"Zorro": "cop", "Yseult": "doctor", "Xerxes": "goon"}
CHARACTERS |= dict.fromkeys(["Wotan", "Vesta", "Tybalt", "Sindbad"])  # at random
_CHARACTER = "|".join(CHARACTERS)
_TALE = re.compile(r"TALE-(\w+)-(\w+)")


def steps(seed, author, world):
    """The author's steps, and for some seeds a theme among them. It has its own chance, so it changes no other step."""
    chance = random.Random(f"theme {seed}")
    if is_themed := chance.random() < SHARE:
        yield "write_theme", chance.choice(["none", "name", "all"])
    keeps_receipts = "old copies" not in author.troubles  # without them, nothing says that a PM is out of date
    for step in author(world):
        if is_themed and step[0] in ("vote", "order") and chance.random() < 0.1:
            tale = "write_story", chance.choice(["day", "night", "dawn"]), chance.randint(2, 3)
            correction = "correct_character", chance.randrange(len(CHARACTERS))
            yield chance.choice([tale, correction]) if keeps_receipts else tale
        yield step


@act
def write_theme(world, shown):
    """Before the game. `shown` is what a flip shows of a character."""
    tables = [
        ("characters", {"name": name, "text": f"[i]LORE-{name}-0[/i]"} | ({"role": role} if role else {}))
        for name, role in CHARACTERS.items()
    ]
    moments = [{"when": when, "number": number} for when in ("day", "night", "dawn") for number in (1, 40)]
    moments += [{"when": "death", "character": name} for name in CHARACTERS]
    moments += [{"when": "death", "player": name} for name in PLAYERS[:2]]
    tables += [("stories", moment | {"text": "TALE-{}-{}".format(*moment.values())}) for moment in moments]
    text = world.computer.read().replace("[rules]\n", f'[rules]\ncharacter_flip = "{shown}"\n')
    world.computer.write("game.toml", text + "".join(f"\n[[{kind}]]\n{keys_text(keys)}" for kind, keys in tables))
    world.say(f"{MODERATOR} writes characters and story, with character_flip = {shown}")


@act
def write_story(world, when, number):
    only_if(world.running() and _cast(world.ledger) and (when, str(number)) not in _written(world.ledger))
    at_the_desk(world, "theme/story?secrets=1", {"when": when, "number": str(number), "text": f"TALE-{when}-{number}"})


@act
def correct_character(world, place):
    only_if(world.running() and (cast := _cast(world.ledger)))
    text = f"[i]LORE-{list(cast)[place]}-{len(world.texts)}[/i]"
    at_the_desk(world, f"theme/characters?secrets=1&edit={place}", {"text": text})


def _cast(ledger):
    return {one["name"]: one for one in ledger.file.get("characters", [])}


def _written(ledger):
    return {tale for one in ledger.file.get("stories", []) for tale in _TALE.findall(one["text"])}


def _named(text):
    return set(re.findall(rf"\b(?:{_CHARACTER})\b", text.words))


def _own(text):
    return next(iter(re.findall(r"Your character: (\w+)", text.words)), None)


def _flips(world, text):
    """The character that a post names for each seat that dies in it, if any."""
    lines = {
        name: re.search(rf"(?m)^{name} .*They were: (?:({_CHARACTER}), )?", text.words) for name, _, _ in text.deaths
    }
    return {text.ledger.seat_of(world.person(name)): line and line[1] for name, line in lines.items()}


def check_text(world, text):
    if not _cast(text.ledger) or text.to in (MODERATOR, HOST) or text.ledger.phase[0] == "over":
        return
    earlier = [one for one in world.texts[: world.checked - 1] if one.to in (None, text.to)]
    known = {name for one in earlier for name in _named(one)}
    if text.to:
        yield from unless(_named(text) <= known | {_own(text)}, "Secret", "a PM names another's character", text.to)
        yield from unless(not _TALE.search(text.words), "Secret", "a PM tells story", text.to)
        yield from _fits(_own(text), text.role)
        return
    flips, shown = _flips(world, text), text.ledger.rules["character_flip"]
    may_name = known | set(flips.values()) if shown != "none" else set()
    yield from unless(_named(text) <= may_name, "Secret", "a post names a character that has not flipped")
    yield from unless(shown == "all" or "LORE" not in text.words, "Secret", "a flip shows more of a character")
    for seat, name in flips.items() if shown != "none" else ():
        yield from _fits(name, text.ledger.seats[seat].role)
        told = [one for one in world.texts if one.role and one.ledger.seat_of(one.to) == seat][-1:]
        for pm in (one for one in told if _roles(one.ledger) == _roles(text.ledger)):
            yield from unless(name == _own(pm), "Told", "a flip is not the seat's character", name)
    yield from _check_story(world, text, flips, [tale for one in earlier for tale in _TALE.findall(one.words)])


def _roles(ledger):
    return [seat.role for seat in ledger.seats]


def _fits(character, role):
    is_right = character is None or CHARACTERS[character] in (None, role)
    yield from unless(is_right, "Told", "a character went to another role", character)


def _check_story(world, text, flips, told_before):
    moments = {text.begins, text.dawn and ("dawn", text.dawn)} - {None}
    moments |= {("death", who) for seat, name in flips.items() for who in (PLAYERS[seat], name)}
    due, told = {(when, str(what)) for when, what in moments} & _written(text.ledger), _TALE.findall(text.words)
    yield from unless(set(told) <= due, "Secret", "a story was told before its time", set(told) - due)
    yield from unless(due <= {*told, *told_before}, "Told", "a story was left out", due - set(told))
    again = len(told) > len(set(told)) or (set(told) & set(told_before) and (text.is_correction or not world.undone))
    yield from unless(not again, "Told", "a story was told twice", told)


def debts(world):
    ledger, cast = world.ledger, _cast(world.ledger)
    if not cast or ledger.phase[0] in ("setup", "over"):
        return
    last = [pm for person in ledger.players for pm in [one for one in world.received(person) if one.role][-1:]]
    names = [name for pm in last if (name := _own(pm))]
    if len(names) > len(set(names)) or len(last) - len(names) > max(0, len(ledger.seats) - len(cast)):
        yield Broken("Told", "the players' last role PMs do not give each their own character", names)
    for pm in (one for one in last if _own(one) and cast[_own(one)]["text"] not in one.source):
        yield Broken("Told", "a player's last role PM has their character as it no longer is", pm.to)
