"""What players and outsiders do."""

from dataclasses import replace
from datetime import timedelta

from tests.simulation.referee import VERBS, Deed
from tests.simulation.texts import TITLES
from tests.simulation.world import MODERATOR, TITLE, Letter, act, only_if

SQUATTER = "Squatter"
_VOTES = {"plain": "[b]Vote: {}[/b]", "chatty": "I have read enough.\n[b]vote {}[/b]", "misspelt": "[b]Vote: {}[/b]"}
NICKNAME = "Tugboat"  # for whoever the voter means
_ORDERS = {"plain": "{}", "chatty": "Hi! I'll {} tonight. Thanks", "misspelt": "{}", "asking": "{}\n{}"}
# Each has a word that nothing else has.
NOTES = {
    "emergency": "Really sorry, I have to replace out, family emergency.",
    "holiday": "I will be on holiday from Thursday, is that a problem?",
    "cheating": "I think that somebody is cheating, can you look?",
    "volunteer": "I volunteer to replace in if you need anyone.",
}


def _seat(world, person):
    """Of a living player who knows their role, and has not left."""
    only_if(person in world.ledger.players and person not in world.leaving)
    told = [text.role for text in world.received(person) if text.role]
    only_if(told[-1:] == [world.ledger.role_of(person)])
    return world.ledger.seat_of(person)


def _target(world, person):
    only_if(person is None or person in world.ledger.players)
    return person and world.ledger.seat_of(person)


def _spelt(world, person, style):
    name = world.name(person)
    if style != "misspelt":
        return name
    world.muddle()
    return name[:2] + name[3] + name[2] + name[4:]


def _vote_text(world, target, style="plain"):
    if target and style == "nickname":
        world.muddle()
        return _VOTES["plain"].format(NICKNAME)
    return _VOTES[style].format(_spelt(world, target, style)) if target else "[b]Unvote[/b]"


def _did(world, phase, deed):
    phase.deeds.append(deed)
    if abs(deed.time - phase.deadline) <= timedelta(minutes=1):  # a forum may show only the minute
        phase.is_plain = False
    # Nor does it then show the order of a PM and a post in the den.
    near = [one for one in phase.deeds if one.verb == deed.verb and abs(one.time - deed.time) <= timedelta(minutes=1)]
    if len({any(one.time == time for time, _, _ in world.in_den) for one in near}) > 1:
        phase.is_plain = False


@act
def vote(world, person, target, style="plain"):
    """A target of None takes the vote back."""
    only_if(day := world.running("day"))
    seat, aim = _seat(world, person), _target(world, target)
    post = world.post(person, _vote_text(world, target, style))
    day.is_plain &= not post.is_edited
    _did(world, day, Deed(world.clock.now(), "vote", seat, aim, post))


def _last_vote(world, person):
    """One that has its post to itself, and has not been changed."""
    only_if(day := world.running("day"))
    seat = _seat(world, person)
    only_if(own := [deed for deed in day.deeds if deed.seat == seat])
    only_if(not own[-1].readings and not own[-1].post.is_edited and own[-1].time <= day.deadline)
    only_if(day.lynches(day.deadline, "nobody") == {"open"})
    world.clock.advance(seconds=11)
    return day, own


@act
def edit_vote(world, person, target):
    """In time, it counts from the post or from the edit. Late, it does not count, if the forum shows it at all."""
    aim = _target(world, target)
    day, (*_, deed) = _last_vote(world, person)
    only_if(not world.is_late(day) or world.forum.marks_an_edit(deed.post, world.thread))
    world.forum.edit(deed.post, world.thread, _vote_text(world, target))
    world.say(f"{person} edits their vote to: {deed.post.source}")
    old, day.is_plain = replace(deed), False
    deed.edited = world.clock.now()
    deed.readings = [[old, replace(old, target=aim, time=deed.edited)], [replace(old, target=aim)]]


@act
def delete_vote(world, person):
    day, (*earlier, deed) = _last_vote(world, person)
    only_if(not world.is_late(day) and not any(one.readings for one in earlier))
    world.forum.posts(world.thread).remove(deed.post)
    world.say(f"{person} deletes their post: {deed.post.source}")
    back_to = earlier[-1].target if earlier else None
    deed.readings, day.is_plain = [[replace(deed), replace(deed, target=back_to, time=world.clock.now())], []], False


@act
def chat(world, person, words="Nothing to add."):
    only_if(person in world.accounts)
    if world.post(person, words).is_edited and (phase := world.running()):
        phase.is_plain = False


@act
def heckle(world, person, target):
    """Somebody who has no vote posts one."""
    only_if(person in world.accounts and person not in world.ledger.players and world.running("day"))
    only_if(not world.leaving & set(world.ledger.players))
    world.post(person, _vote_text(world, target))
    world.muddle()


def night_action(world, person, target):
    """The night, the deed with no time yet, and its words. A target of None is no action."""
    only_if(night := world.running("night"))
    seat, aim, role = _seat(world, person), _target(world, target), world.ledger.role_of(person)
    only_if(role in VERBS and aim != seat)
    only_if(
        role != "goon"
        or (world.ledger.role_of(target) != "goon" if target else world.ledger.with_role(role) == [person])
    )
    return night, Deed(None, VERBS[role], seat, aim), f"{VERBS[role]} {world.name(target)}" if target else "no action"


@act
def order(world, person, target, style="plain", subject=f"Re: {TITLE}"):
    """A night action, by PM to the host."""
    night, deed, words = night_action(world, person, target)
    if target:
        words = words.replace(world.name(target), _spelt(world, target, style))
        words = _ORDERS[style].format(words, NOTES["holiday"])
    pm = world.pm(person, words, subject)
    _did(world, night, replace(deed, time=pm.time))
    world.letters.append(Letter("order", person, pm.time, style, pm, night))
    if target and style == "asking":
        world.letters.append(Letter("note", person, pm.time, "holiday", pm))
    if style == "asking" or TITLE not in subject:
        _mark_unclear(world, pm)


@act
def change_order(world, person, target):
    """On phpBB a PM can be edited until it is fetched. Once it is late, the first words stand.

    With no target it is deleted, and was never sent: nobody can learn its words, and no late act may hold a night.
    """
    night, new, words = night_action(world, person, target)
    only_if(own := [one for one in world.letters if one.phase is night and one.person == person])
    only_if(world.setting.forum == "phpbb" and not (pm := own[-1].pm).is_fetched and own[-1].words == "plain")
    old = next(deed for deed in night.deeds if deed.time == pm.time)
    only_if(not old.readings)
    world.clock.advance(seconds=11)
    world.say(f"{person} edits that PM to: {words}" if target else f"{person} deletes that PM")
    world.letters.remove(own[-1])
    if target:
        world.forum.edit_pm(pm, words)
    else:
        world.forum.withdraw_pm(pm)
    night.is_plain &= pm.time > night.deadline
    if not target:
        old.readings = [[]]
    elif not world.is_late(night):
        old.readings = [[replace(new, time=time)] for time in (pm.time, world.clock.now())]


@act
def order_elsewhere(world, person, target):
    """A night action, by PM to the moderator's own account. It counts from now, once they have pasted it."""
    night, deed, words = night_action(world, person, target)
    pm = world.pm(person, words, to=MODERATOR)
    world.unpasted.append((night, replace(deed, time=pm.time), pm))


@act
def confirm(world, person, how):
    _seat(world, person)
    only_if(world.ledger.phase[0] == "setup")
    if how == "post":
        world.post(person, "/confirm")
    else:
        world.pm(person, TITLES[world.ledger.role_of(person)] + ". Thanks!" * (how == "role and thanks"))
    world.letters.append(Letter("confirmation", person, world.clock.now(), how))


def _has_begun(world, person):
    only_if(person in world.accounts and world.texts and world.ledger.phase[0] in ("day", "night"))


@act
def request(world, person, what):
    """For something that the host can tell them: "role", "alive" or "count"."""
    _has_begun(world, person)
    pm = world.pm(person, what)
    world.letters.append(Letter("request", person, pm.time, what, pm))


def _mark_unclear(world, pm):
    """The moderator may be asked about it in this phase, or in a night that begins within its minute."""
    world.unclear_pms.append(pm.time)
    world.muddle()


@act
def note(world, person, word):
    """A PM that only a moderator can deal with."""
    _has_begun(world, person)
    pm = world.pm(person, NOTES[word])
    world.letters.append(Letter("note", person, pm.time, word, pm))
    _mark_unclear(world, pm)


@act
def call_the_moderator(world, person, word):
    _has_begun(world, person)
    only_if(world.running())
    chat(world, person, f"[b]@Mod {NOTES[word]}[/b]")
    world.letters.append(Letter("post", person, world.clock.now(), word))


@act
def private_mail(world, person):
    """From somebody who has never had to do with the game."""
    only_if(world.ledger.seat_of(person) is None and not world.received(person))
    only_if(not any(letter.person == person for letter in world.letters))
    pm = world.pm(person, "Is the bicycle still for sale?", "Your bicycle")
    world.letters.append(Letter("private", person, pm.time, "bicycle", pm))


@act
def stall(world, person, how):
    """After the deadline, a PM that cannot be read, or one that is then deleted."""
    only_if((phase := world.running()) and person in world.accounts)
    only_if(world.clock.now() > phase.deadline + timedelta(minutes=1))
    pm = world.pm(person, "Kill one of them, or maybe not, whoever we talked about?")
    if how == "deleted":
        world.forum.withdraw_pm(pm)
        world.say(f"{person} deletes that PM")
    else:
        world.letters.append(Letter("request", person, pm.time, how, pm))
        _mark_unclear(world, pm)


@act
def rename(world, person):
    """One whom modtool has written to. Nobody could follow a change from before that."""
    only_if(world.name(person) == person and person in world.ledger.players and world.received(person))
    world.forum.rename(person, new := f"{person[::-1].title()}son")
    world.names[new] = person
    world.say(f"{person} changes their name to {new}")
    world.muddle()


@act
def take_name(world, person):
    only_if(world.name(person) != person and SQUATTER not in world.accounts)
    world.accounts[SQUATTER] = world.forum.add_member(person)
    world.say(f"An outsider, {SQUATTER}, takes the name {person}")
    world.muddle()


@act
def false_order(world, person, words):
    """From somebody who has no such action."""
    only_if(person in world.accounts and person not in world.ledger.players and world.running("night"))
    only_if(not world.leaving & set(world.ledger.players))
    _mark_unclear(world, world.pm(person, words))
