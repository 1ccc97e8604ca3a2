"""The five promises, as checks on what the forum delivered.

`check_text` judges each text by the moment at which it arrived. `debts` is what must be settled once all is quiet.
Each yields the breaches that it finds.
"""

from collections import Counter
from datetime import timedelta
from itertools import pairwise

from tests.simulation import chats, mail
from tests.simulation.referee import Phase, winner
from tests.simulation.texts import TITLES
from tests.simulation.world import DEN, HOST, MODERATOR

PROMISES = ("Right", "Told", "Heard", "Secret", "Live")


class Broken(Exception):
    """`rule` is the same for every breach of one kind, and `detail` says what happened this time."""

    def __init__(self, promise, rule, detail=""):
        super().__init__(f"{promise}: {rule}{f' ({detail})' if detail else ''}")
        self.promise, self.kind = promise, f"{promise}: {rule}"


def unless(holds, *broken):
    if not holds:
        yield Broken(*broken)


def check_text(world, text):
    """It also keeps the world's record of what the thread has announced."""
    yield from (Broken(*breach, text.to) for breach in chats.breaches(world, text))
    lost = mail.astray(world, text)
    yield from unless(not lost, "Told", "the moderator's words went astray, or came twice", lost)
    if text.to is None:
        yield from _check_post(world, text)
    elif text.to not in (MODERATOR, HOST, DEN):
        yield from _check_pm(world, text)


# The thread


def _stated(world, text):
    facts = {("dead", text.ledger.seat_of(world.person(name))) for name, _, _ in text.deaths}
    facts |= {("replaces", world.person(new), world.person(old)) for new, old in text.replacements}
    return facts | {text.begins, text.dawn and ("dawn", text.dawn), text.winner and ("over", 0)} - {None}


def _check_post(world, text):
    ledger, stated = text.ledger, _stated(world, text)
    yield from unless(text.thread == ledger.thread, "Told", "a post went to a thread that is not the game's")
    if text.is_correction:
        world.undone |= world.announced - ledger.facts
        world.announced &= ledger.facts
        world.phases = {key: phase for key, phase in world.phases.items() if key in ledger.facts}
        stated &= ledger.facts
    else:
        yield from unless(
            stated <= ledger.facts, "Told", "a post says what the game file does not", stated - ledger.facts
        )
        again = stated & world.announced - world.undone
        yield from unless(not again, "Told", "a post went out twice", again)
    retaken = stated & world.taken_back & world.ledger.facts
    yield from unless(not retaken, "Live", "the host took a step again that was undone", stated)
    world.announced |= stated
    deaths = [(ledger.seat_of(world.person(name)), how, flip) for name, how, flip in text.deaths]
    deaths = [death for death in deaths if ("dead", death[0]) in stated]
    for seat, _, flip in deaths:
        yield from unless(flip == TITLES[ledger.seats[seat].role], "Told", "a flip is not the player's role", flip)
    if not text.is_correction and ledger.phase[0] != "over":
        shown = text.titles - {flip for _, _, flip in deaths}
        yield from unless(not shown, "Secret", "a post names a role that has not flipped", shown)
    yield from _check_outcome(world, text, stated, deaths)
    yield from _follow_phase(world, text, stated)


def _check_outcome(world, text, stated, deaths):
    ledger = text.ledger

    def died(way):
        return next((seat for seat, how, _ in deaths if how == way), None)

    def named(seats):
        return " or ".join(
            sorted(ledger.seats[seat].holder if type(seat) is int else seat or "nobody" for seat in seats)
        )

    days = [phase for key, phase in world.phases.items() if key[0] == "day" and key in ledger.facts]
    ends_day = died("lynched") is not None or (text.begins in stated and text.begins[0] == "night")
    if days and ends_day and not (day := days[-1]).is_ruled:
        fair = day.lynches(text.time, ledger.rules["at_deadline"])
        detail = f"{named([died('lynched')])} was lynched, and by the votes it is {named(fair)}"
        yield from unless(died("lynched") in fair, "Right", "the day ended otherwise than the players voted", detail)
    if ("dawn", text.dawn) in stated and not (night := world.phases["night", text.dawn]).is_ruled:
        yield from unless(text.time > night.deadline, "Right", "the night ended before its deadline")
        victim, fair = died("died in the night"), {victim for victim, _ in night.dawns()}
        detail = f"{named([victim])} died, and by the actions it is {named(fair)}"
        yield from unless(victim in fair, "Right", "the night ended otherwise than the players acted", detail)
    if text.winner:
        true = winner([ledger.seats[seat].role for seat in ledger.living])
        yield from unless(text.winner == true, "Right", "the wrong team won", text.winner)


def _follow_phase(world, text, stated):
    if text.begins in stated:
        known = world.phases.get(text.begins)
        if not known or known.living != text.ledger.living or not known.deeds:
            world.phases[text.begins] = Phase(*text.begins, text.ledger.living, is_plain=_begins_plainly(world, text))
    if phase := world.phases.get(text.begins if text.begins in stated else text.ledger.phase):
        if text.deadline and (text.begins in stated or not stated):
            phase.deadline = text.deadline
        yield from unless(phase.deadline, "Told", "a phase began with no deadline")
        is_fair = not (text.holds_the_game and phase.is_plain)
        yield from unless(is_fair, "Live", "the game was held, though all that came in time was plain")


def _begins_plainly(world, text):
    """An inbox shows only minutes, so an unclear PM from the minute in which a night began may be that night's."""
    if text.begins[0] != "night":
        return True
    began = next(event["time"] for event in reversed(text.ledger.events) if event["type"] == "night")
    return not any(time >= began.replace(second=0) for time in world.unclear_pms)


# PMs to players and outsiders


def _check_pm(world, text):
    ledger, seat = text.ledger, text.ledger.seat_of(text.to)
    earlier = [one for one in world.received(text.to) if one.time < text.time]
    if text.role:
        is_theirs = seat is not None and ledger.seats[seat].role == text.role
        yield from unless(is_theirs, "Told", "a player was sent a role that is not theirs", f"{text.to}: {text.role}")
        yield from unless(
            _partners(world, text, ledger) == _true_partners(ledger, text.to),
            "Told",
            "a role PM names the wrong partners",
        )
    if not text.is_correction and ledger.phase[0] != "over":
        own = {TITLES[one.role] for one in ledger.seats if text.to in one.holders or not one.is_alive}
        own |= {TITLES[one.role] for one in earlier if one.role}
        yield from unless(text.titles <= own, "Secret", "a PM names another's role", f"{text.to}: {text.titles - own}")
    for number, (name, is_town) in text.results.items():
        if text.is_correction and number not in ledger.results:
            continue
        target, night = _investigated(world, ledger, number, name), world.phases["night", number]
        is_recorded = ledger.results.get(number) == (seat, target, is_town)
        yield from unless(is_recorded, "Told", "a player was sent a result that is not theirs", text.to)
        is_true = is_town == (ledger.seats[target].role != "goon")
        is_fair = night.is_ruled or target in {target for _, target in night.dawns()}
        yield from unless(is_true and is_fair, "Right", "the cop's result is not for their last action", name)
    yield from _check_it_is_new(world, text, earlier)


def _investigated(world, ledger, night, name):
    """The seat that a result names. Its holder may have taken another since."""
    recorded = ledger.results[night][1] if night in ledger.results else None
    is_that = recorded is not None and world.person(name) in ledger.seats[recorded].holders
    return recorded if is_that else ledger.seat_of(world.person(name))


def _partners(world, text, ledger):
    return {text.ledger.seat_of(world.person(name)) for name in text.partners if name in world.names} - _left(ledger)


def _left(ledger):
    """The seats whose dead holders have taken another."""
    return {place for place, seat in enumerate(ledger.seats) if ledger.seat_of(seat.holder) != place}


def _true_partners(ledger, person):
    goons = {place for place, seat in enumerate(ledger.seats) if seat.role == "goon"}
    return goons - _left(ledger) - {ledger.seat_of(person)} if ledger.role_of(person) == "goon" else set()


def _check_it_is_new(world, text, earlier):
    """Two PMs of one time of day may get the same answer, and what was corrected or undone may be said again."""
    if any(one.is_correction for one in (*earlier, text)) or (world.undone and (text.role or text.results)):
        return
    name = world.name(text.to)
    written = Counter(f"{pm.time:%H:%M}" for pm in world.forum.all_pms if pm.sender == name)
    asked_for_role = sum(one.person == text.to and one.words == "role" for one in world.letters)
    allowed = asked_for_role if text.role else 0 if text.results else max(written.values(), default=1) - 1
    same = [one for one in earlier if (one.subject, one.source) == (text.subject, text.source)]
    yield from unless(len(same) <= allowed, "Told", "a PM went out twice", f"{text.to}: {text.subject}")


# Once all is quiet


def debts(world):
    yield from _told(world)
    yield from _heard(world)
    yield from _live(world)
    yield from (Broken(*debt) for debt in chats.debts(world))


def _told(world):
    ledger = world.ledger
    if not world.is_in_step:
        yield Broken("Told", "the thread does not agree with the game file", world.announced ^ ledger.facts)
    if (phase := world.running()) and phase.deadline != ledger.deadline:
        yield Broken("Told", "the thread has another deadline than the game file", ledger.deadline)
    for person in ledger.players if ledger.phase[0] != "over" else ():
        told = [text for text in world.received(person) if text.role]
        if not told and ledger.phase[0] == "setup":
            continue
        if not told or told[-1].role != ledger.role_of(person):
            yield Broken("Told", "a player's last role PM is not their role", person)
        elif _partners(world, told[-1], ledger) != _true_partners(ledger, person):
            yield Broken("Told", "a player's last role PM names the wrong partners", person)
        yield from _results_told(world, person)
    for (kind, number), night in world.phases.items():
        is_owed = kind == "night" and not night.is_ruled and all(target is not None for _, target in night.dawns())
        if is_owed and ("dawn", number) in ledger.facts and number not in ledger.results:
            yield Broken("Right", "the cop's action had no result", f"night {number}")
    deadlines = [event.get("deadline") for event in ledger.events if event["type"] in ("day", "night", "deadline")]
    moves = Counter(later - earlier for earlier, later in pairwise(filter(None, deadlines)))
    if any(moves[timedelta(hours=hours)] > world.extensions.count(hours) for hours in world.extensions):
        yield Broken("Told", "an order of the moderator's was carried out twice")


def _results_told(world, person):
    ledger, told = world.ledger, {}
    for text in world.received(person):
        if text.is_correction:
            told = {night: result for night, result in told.items() if night in text.ledger.results}
        stands = {night: one for night, one in text.results.items() if night in text.ledger.results}
        told |= {night: _investigated(world, text.ledger, night, name) for night, (name, _) in stands.items()}
    owed = {night: target for night, (seat, target, _) in ledger.results.items() if seat == ledger.seat_of(person)}
    if told != owed and ledger.role_of(person) == "cop":
        yield Broken("Told", "a player's last results are not those in the game file", person)


def _heard(world):
    for letter in world.letters:
        replies, relayed = (world.received(person, letter.time) for person in (letter.person, MODERATOR))
        # A change of mind gets one answer, which is in the den if the last word was.
        replies += [one for one in world.received(DEN, letter.time) if letter.phase and one.understood]
        detail = f"{letter.person}, {letter.time:%a %H:%M:%S}"
        is_named = any(name in one.source for one in relayed for name in (letter.person, world.name(letter.person)))
        if letter.kind == "private":
            ledgers = [world.ledger, *(text.ledger for text in world.texts)]  # an undo or an old copy may unseat them
            is_stranger = all(one.seat_of(letter.person) is None for one in ledgers) and not world.leaving
            if letter.pm.is_read and is_stranger and [one.person for one in world.letters].count(letter.person) == 1:
                yield Broken("Heard", "the moderator's other mail was opened", detail)
        elif letter.kind == "confirmation":
            if any(letter.person in one.unconfirmed for one in relayed):
                yield Broken("Heard", "a confirmation was not counted", detail)
        elif letter.kind in ("note", "post"):
            if not any(letter.words in one.source for one in relayed) and not (letter.kind == "post" and is_named):
                rule = (
                    "a PM for the moderator never reached them" if letter.pm else "a request in the thread was dropped"
                )
                if letter.pm and any(one.claims_to_pass_on for one in replies):
                    rule = "a PM was said to be passed on, and never was"
                yield Broken("Heard", rule, detail)
        elif not (replies or is_named or _met_a_full_box(world, letter)):
            yield Broken("Heard", "a PM got no answer, and no moderator saw it", detail)
    yield from _acknowledgements(world)
    yield from (Broken("Heard", "the moderator's words never arrived", word) for word in mail.unsaid(world))
    if (day := world.running("day")) and not world.is_late(day) and not day.is_ruled and world.lynches(day) == {"open"}:
        for person, deed in mail.unclear_votes(world, day):
            is_excused = person in (*world.full_boxes, *world.room_made) or world.answered
            yield from unless(
                mail.was_asked(world, person, deed) or is_excused, "Heard", "a voter was not asked", person
            )


def _met_a_full_box(world, letter):
    """The moderator hears of that once a phase. An answer is not sent again, as it may be stale by then."""
    return letter.person in world.full_boxes or letter.time < world.room_made.get(letter.person, letter.time)


def _acknowledgements(world):
    """Of a night on which every action came plainly by PM."""
    if not ((night := world.running("night")) and night.is_plain and not world.is_late(night)):
        return
    for person, letter in {one.person: one for one in world.letters if one.phase is night}.items():
        said = [text.understood for text in world.received(person, letter.time) if text.understood]
        deed = night.standing(world.ledger.seat_of(person))
        if (
            said
            and deed.post is None
            and deed.target is not None
            and world.ledger.seat_of(world.person(said[-1])) != deed.target
        ):
            yield Broken("Heard", "the last answer names an action that does not count", person)


def _live(world):
    ledger, phase = world.ledger, world.running()
    if ledger.phase[0] in ("day", "night") and winner([ledger.seats[seat].role for seat in ledger.living]):
        yield Broken("Live", "a team has won, and the game does not end")
    elif phase and (world.is_late(phase) or _is_plainly_hammered(world, phase)):
        yield Broken("Live", "the phase is over, and the game does not go on", f"{phase.kind} {phase.number}")
    elif ledger.phase[0] == "night" and ("dawn", ledger.phase[1]) in ledger.facts:
        yield Broken("Live", "the night is over, and no day begins")
    elif phase and (world.leaving - _to_be_ordered_again(world)) & set(ledger.players):
        yield Broken("Heard", "a replacement that the moderator ordered was not made")


def _to_be_ordered_again(world):
    return {world.person(text.left_unreplaced) for text in world.received(MODERATOR) if text.left_unreplaced}


def _is_plainly_hammered(world, phase):
    """An edit on an earlier page is found only when the day is read again, at its end."""
    return phase.kind == "day" and not (phase.is_ruled or phase.has_edits) and "open" not in world.lynches(phase)


# Twins


def check_twins(one, other, reader, patience=timedelta(seconds=3)):
    """What a reader got in two games that differ only in a secret, until one asked a question or showed all."""
    ends = [text.time for world in (one, other) for text in world.texts if text.is_question or text.winner]
    until = min([*ends, one.clock.now(), other.clock.now()]) - patience
    seen = [[text for text in world.texts if text.to in (None, reader)] for world in (one, other)]
    for place in range(max(sum(text.time < until for text in texts) for texts in seen)):
        yield from unless(
            all(place < len(texts) for texts in seen), "Secret", "a secret decides whether a text comes", reader
        )
        first, second = (texts[place] for texts in seen)
        detail = f"{reader}: {first.words[:60]!r} at {first.time:%X}, or {second.words[:60]!r} at {second.time:%X}"
        yield from unless(first.words == second.words, "Secret", "a secret shows in a text", detail)
        yield from unless(
            abs(first.time - second.time) <= patience, "Secret", "a secret shows in when a text comes", detail
        )
    for (time, first), (_, second) in zip(one.glances, other.glances, strict=False):
        yield from unless(
            time >= until or first == second, "Secret", "a secret shows on the desk", f"{first!r} or {second!r}"
        )
