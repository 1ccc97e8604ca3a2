"""What the moderator does, by command, at the desk and by PM."""

import re
from dataclasses import replace
from zoneinfo import ZoneInfo

from tests.simulation.players import SQUATTER, night_action
from tests.simulation.referee import VERBS, Deed
from tests.simulation.world import HOST, MODERATOR, act, only_if

SEND = ("--send", "--yes")


def at_the_desk(world, path, *forms):
    """Opens a page, sends these forms in turn, and commits the preview if there is one."""
    world.clock.advance(seconds=5)
    world.say(f"At the desk, {path}: {' / '.join(str(value) for form in forms for value in form.values())!r}")
    if "kill" in (world.network.fault, world.computer.fault):  # the desk works in threads that cannot be killed
        world.mend()
    page = world.computer.desk(path)
    for form in forms:
        page = page.submit(**form)
    page = page.submit(commit="send").submit(commit="record")
    world.mend()
    return page


def _edit(world, old, new):
    only_if(old in world.computer.read())
    world.computer.write("game.toml", world.computer.read().replace(old, new))


@act
def look(world):
    """The host takes one look."""
    began = world.clock.now()
    world.has_hosted |= world.run("host", "--once", *["--auto"] * world.setting.auto)
    if world.setting.has_twin:  # so that the twins' next steps come at the same time
        world.clock.advance(seconds=-(world.clock.now() - began).total_seconds() % 600)


@act
def role_pms(world, how):
    """They are sent, or only printed, to be sent later."""
    only_if(world.ledger.phase[0] == "setup")
    if not world.run("pms", *SEND * (how == "sent")) and not list(world.computer.folder.rglob("outbox.json")):
        world.run("pms", *SEND * (how == "sent"))  # it was cut off so early that `send` would have nothing
    world.has_printed = True


@act
def send(world, route="command"):
    if route == "desk":
        at_the_desk(world, "outbox", {"do": "send"})
    else:
        world.run("send", "--yes")


@act
def start(world):
    only_if(world.ledger.phase[0] == "setup")
    world.run("record", world.setting.start, *SEND)


@act
def swap_roles(world, one, other):
    """Before the game, in the game file."""
    roles = {person: world.ledger.role_of(person) for person in (one, other)}
    only_if(world.ledger.phase[0] == "setup" and roles[one] != roles[other])
    for person, role in zip(roles, reversed(roles.values()), strict=True):
        text = re.sub(rf'(name = "{person}"\n(?:\w.*\n)*?role = )".*"', rf'\1"{role}"', world.computer.read())
        world.computer.write("game.toml", text)
    world.say(f"{MODERATOR} swaps the roles of {one} and {other} in the game file")


@act
def correct_thread(world):
    """Before the game, the file turns out to name the wrong thread."""
    only_if(world.ledger.phase[0] == "setup" and len(world.forum.topics) == 1 and not world.received(None))
    right = world.forum.start_thread(HOST, "The right thread", "Welcome.")
    _edit(world, world.thread, right)
    world.thread = right
    world.say(f"{MODERATOR} corrects the thread's address in the game file")


@act
def print_opening(world):
    only_if(world.ledger.phase[0] == "setup")
    world.run("opening")
    world.has_printed = True


@act
def correct_rule(world):
    only_if(world.ledger.phase in (("setup", 0), ("day", 1)) and world.is_in_step)
    only_if(not (day := world.running()) or world.lynches(day) == {"open"})
    old = world.ledger.rules["at_deadline"]
    _edit(world, f'at_deadline = "{old}"', f'at_deadline = "{"nobody" if old == "plurality" else "plurality"}"')
    world.say(f"{MODERATOR} corrects at_deadline to {world.ledger.rules['at_deadline']}")


def _open_phase(world, kind=None):
    only_if((phase := world.running(kind)) and not world.is_late(phase))
    only_if(phase.kind == "night" or world.lynches(phase) == {"open"})
    return phase


@act
def replace_player(world, person, substitute, route):
    _open_phase(world)
    ledger = world.ledger
    only_if(person in ledger.players and not world.leaving & set(ledger.players))
    seat = ledger.seat_of(substitute)
    only_if(substitute in world.accounts and (seat is None or ledger.seats[seat].holders == [substitute]))
    only_if(substitute not in ledger.players and not (route == "pm" and substitute == SQUATTER))  # it is asked who
    world.leaving.add(person)
    world.muddle()
    old, new = world.name(person), world.name(substitute)
    if route == "pm":
        world.pm(MODERATOR, f"replace {old} with {new}")
    elif route == "desk":
        at_the_desk(world, "record/replace", {"player": old, "substitute": new})
    else:
        world.run("record", "replace", old, new, *SEND)
    if route != "pm" and person in world.ledger.players:
        world.leaving.remove(person)


@act
def modkill(world, person, route):
    day = _open_phase(world, "day")
    only_if(person in world.ledger.players and person not in world.leaving)
    deed = Deed(world.clock.now(), "modkill", world.ledger.seat_of(person), is_allowed=True)
    world.muddle()
    if route == "desk":
        at_the_desk(world, "record/death", {"player": world.name(person), "cause": "modkill"})
    else:
        world.run("record", "death", world.name(person), "--cause", "modkill", *SEND)
    day.deeds += [] if person in world.ledger.players else [deed]


@act
def extend(world, hours):
    _open_phase(world)
    world.pm(MODERATOR, f"extend {hours} hours")
    world.extensions.append(hours)


@act
def enter_action(world, person, target, route):
    """A player has told the moderator elsewhere. It happens when it is entered."""
    night, deed, words = night_action(world, person, target)
    only_if((night.deadline - world.clock.now()).total_seconds() > 120)
    is_told = any(f"is now called {world.name(person)}" in text.words for text in world.received(MODERATOR))
    line = f"{world.name(person) if is_told else person}: {words}"
    world.clock.advance(seconds=11)
    if route == "pm":
        only_if(world.has_hosted)
        world.pm(MODERATOR, line)
    else:
        at_the_desk(world, "night/paste", {"actions": line})
    night.deeds.append(replace(deed, time=world.clock.now()))
    world.muddle()


def _pasted(world, night, zone):
    """What players have sent to the moderator's own account tonight, as an account in that zone shows it."""
    mine, world.unpasted = [(deed, pm) for phase, deed, pm in world.unpasted if phase is night], []
    night.deeds += [deed for deed, _ in mine]
    night.is_plain &= not mine
    return "\n".join(
        f"{pm.subject}\nSent: {pm.time.astimezone(ZoneInfo(zone)):%a %b %d, %Y %I:%M %p}\n"
        f"From: {pm.sender}\nRecipient: {MODERATOR}\n\n{pm.body}\n"
        for _, pm in mine
    )


@act
def paste(world, zone):
    only_if((night := world.running("night")) and (text := _pasted(world, night, zone)))
    if "has nothing from a player" in at_the_desk(world, "night/paste", {"actions": text}).text:
        # The forum could not be asked whose new name that is.
        text = re.sub(r"(?m)(?<=^From: ).*", lambda name: world.person(name[0]), text)
        at_the_desk(world, "night/paste", {"actions": text})


@act
def end_phase(world, route):
    """By hand, when it is due. If modtool refuses, the moderator leaves it to the host and its questions."""
    only_if((phase := world.running()) and phase.deadline == world.ledger.deadline)
    only_if(world.is_late(phase) if phase.kind == "night" else "open" not in world.lynches(phase))
    if route == "desk":
        at_the_desk(world, "end-day" if phase.kind == "day" else "night/dawn", {"story": "The fog lifts."})
    elif phase.kind == "day":
        world.run("end-day", "--commit", *SEND)
    else:
        world.run("night", "--inbox", "--commit", "--open-day", *SEND)
    if world.ledger.phase != (phase.kind, phase.number):
        world.letters = [one for one in world.letters if one.phase is not phase]  # by hand, no action is answered
        # Until the phase in which a host first runs, the inbox is the moderator's to read.
        world.letters = [one for one in world.letters if world.has_hosted or not one.pm]


@act
def undo(world, route="command"):
    """A flip, a dawn, a modkill or a replacement, before anyone has acted on it."""
    before = world.ledger
    last, latest = before.events[-1:], world.phases.get(before.phase)
    only_if(before.phase[0] in ("day", "night") and len(before.facts) > 1)
    only_if(last[0]["type"] in ("day", "night", "death", "replace"))
    is_modkill = last[0].get("cause") == "modkill"
    since = [deed for deed in latest.deeds if deed.verb != "modkill"] if latest else []
    only_if(latest.deeds[-1].verb == "modkill" if is_modkill else not since)
    if route == "desk":
        at_the_desk(world, "undo?secrets=1", {"token": None})
    elif route == "pm":
        _undo_by_pm(world)
    else:
        world.run("undo")
    if gone := before.facts - world.ledger.facts:
        world.undone |= gone
        world.taken_back = gone
        world.leaving -= {fact[2] for fact in gone if fact[0] == "replaces"}
        if is_modkill:
            latest.deeds.pop()
        if phase := world.phases.get(world.ledger.phase):
            phase.is_plain = False
        world.letters = [one for one in world.letters if one.phase is None]


def _undo_by_pm(world):
    only_if(world.has_hosted and world.is_in_step and not world.leaving & set(world.ledger.players))
    world.mend()
    since = world.pm(MODERATOR, "undo", "Order").time
    look(world)
    for preview in [one for one in world.received(MODERATOR, since) if one.previews_an_undo][-1:]:
        world.replied_to.append(preview)
        world.pm(MODERATOR, "approve", f"Re: {preview.subject}")
        look(world)


@act
def correct_dawn(world, person, target, route="command"):
    """After an undo, the moderator puts in an action that they had missed, and ends the night again."""
    ledger = world.ledger
    only_if(ledger.phase[0] == "night" and ("dawn", ledger.phase[1]) in world.undone - ledger.facts)
    only_if({person, target} <= set(ledger.players) and ledger.role_of(target) != "goon" and person != target)
    only_if(verb := VERBS.get(ledger.role_of(person)))
    line = f"{world.name(person)}: {verb} {world.name(target)}"
    deed = Deed(world.clock.now(), verb, ledger.seat_of(person), ledger.seat_of(target), is_allowed=True)
    if route == "pm":
        only_if(world.has_hosted and (world.name(person), world.name(target)) == (person, target))
        world.phases[ledger.phase].deeds.append(replace(deed, time=world.pm(MODERATOR, line, "Order").time))
        return
    world.computer.write("actions.txt", line)
    world.say(f"{MODERATOR} writes in actions.txt: {line}")
    world.run("night", "actions.txt", "--inbox", "--commit", "--open-day", *SEND)
    if ("dawn", ledger.phase[1]) in world.ledger.facts:
        world.phases[ledger.phase].deeds.append(deed)
        world.taken_back = set()


@act
def glance(world):
    """At the desk's first page, with its secrets hidden, while a player looks on."""
    page = at_the_desk(world, "")
    world.glances.append((world.clock.now(), page.text))
