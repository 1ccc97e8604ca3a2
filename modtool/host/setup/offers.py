"""Offering an open seat to the reserves in turn. A reserve has one offer at a time, and so has a seat."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from modtool.app.core import outbox
from modtool.app.core.kept import KeptMessage
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind, Outgoing
from modtool.app.core.reserves import OpenSeat, barred, id_of, is_taking_part, open_seats, why_no_substitute
from modtool.app.record import all_jobs
from modtool.app.record.effects import changes_outcome
from modtool.errors import ModtoolError, Outage
from modtool.game.events.seats import SeatOffer
from modtool.game.state import same_name
from modtool.host.core.keys import Key
from modtool.host.core.situation import HostMove, Situation, moment
from modtool.host.core.ways_on import job_move
from modtool.host.setup import signup_list
from modtool.order import order
from modtool.times import show_duration
from modtool.words.small_talk import words_of
from modtool.words.yes_or_no import Answer, answer_in


def moves(situation: Situation, may_replace: bool) -> Iterator[HostMove]:
    """`may_replace` is false while the game waits on something that could end the seat. A yes then waits too."""
    seats, offers = open_seats(situation.opened), _open_offers(situation)
    for seat in seats:
        if why := why_no_substitute(situation.game) or (not seat.seat.alive and f"{seat.seat.name} is dead."):
            yield _ending(situation, seat, f"I have stopped offering {seat.seat.name}'s seat. {why}")
    for offer in offers:
        yield from _followed_up(situation, offer, {one.id: one for one in seats}.get(offer.about[0]), may_replace)
    for seat in seats:
        if seat.id not in (offer.about[0] for offer in offers):
            yield from _next_offer(situation, seat, busy={same_name(offer.about[1]) for offer in offers})


def is_answer(situation: Situation, message: KeptMessage) -> bool:
    """True for a PM that plainly answers an open offer in time. `moves` deals with it."""
    return any(message in _answer_to(situation, offer)[1] for offer in _open_offers(situation))


def words_for(situation: Situation, message: KeptMessage) -> str | None:
    """What to say to any other PM of somebody who has been offered a seat."""
    theirs = [one for one in situation.standing(Kind.OFFER) if one.has_left and _is_for(one, message)]
    if not theirs or is_taking_part(situation.game, message.sender):
        return None
    is_open = any(one in _open_offers(situation) and _may_answer(situation, message, one) for one in theirs)
    return situation.words("offer-unclear" if is_open else "offer-closed")


def _open_offers(situation: Situation) -> list[Receipt]:
    """Those of whose end the reserve has not been told. A role PM tells it too."""
    if not (offers := situation.standing(Kind.OFFER)):
        return []
    seated = {same_name(one.recipient or "") for one in situation.receipts if one.states == "role"}
    offers = [one for one in offers if same_name(one.about[1]) not in seated]
    return [one for one in offers if situation.key(Key.OFFER_CLOSED, *one.about) not in situation.keys]


def _is_for(offer: Receipt, message: KeptMessage) -> bool:
    return same_name(offer.about[1]) == same_name(message.sender)


def _due(situation: Situation, offer: Receipt) -> float:
    return (offer.tried or offer.made) + situation.game.rules.offer_time.total_seconds()


def _may_answer(situation: Situation, message: KeptMessage, offer: Receipt) -> bool:
    """False for a PM from before the offer or after its time, and for a reply to the offer of another seat."""
    others = {one.subject for one in situation.standing(Kind.OFFER) if _is_for(one, message)} - {offer.subject}
    return (
        offer.has_left
        and order(message.when, moment((offer.tried or offer.made) - 1)) != "before"
        and order(message.when, moment(_due(situation, offer))) != "after"
        and not any(message.subject.endswith(subject) for subject in others)
    )


def _answer_to(situation: Situation, offer: Receipt) -> tuple[Answer | None, Sequence[KeptMessage]]:
    """The reserve's last word, and the PMs that it settles. Nothing, if any of their open PMs is unclear."""
    mail = [one for one in situation.open_mail if _is_for(offer, one)]
    names = [words_of(name) for name in (offer.about[1], *situation.game.moderators)]
    said = [
        answer_in("\n".join(one.own_lines), names)
        if _may_answer(situation, one, offer) and not one.problem
        else "unclear"
        for one in mail
    ]
    answers = [one for one in said if one != "talk"]
    return (answers[-1], mail) if answers and "unclear" not in answers else (None, ())


def _followed_up(situation: Situation, offer: Receipt, seat: OpenSeat | None, may_replace: bool) -> Iterator[HostMove]:
    name, (answer, mail) = offer.about[1], _answer_to(situation, offer)
    stands = seat is not None and not barred(situation.opened, [name])

    def closing(kind: str) -> HostMove:
        leaver = next((one.player for one in situation.game.events_of(SeatOffer) if id_of(one) == offer.about[0]), None)
        told = situation.to_player(situation.key(Key.OFFER_CLOSED, *offer.about), name, kind, name=leaver)
        return _settling(situation.sending(f"the offer to {name} is closed", [told]), mail)

    if not offer.has_left:
        if offer.is_stuck or not stands:
            yield situation.sending("", job=lambda opened: outbox.update(opened, offer, void=True))
    elif answer == "no":
        yield closing("offer-declined")
    elif seat is None or not stands:
        yield closing("offer-withdrawn")
    elif answer is None and situation.now > moment(_due(situation, offer)):
        yield closing("offer-lapsed")
    elif answer == "yes" and may_replace:
        old, made = seat.seat.name, _replacement(situation, seat, name)
        if isinstance(made, str):
            how = f'To go ahead, write "replace {old} with {name}".'
            told = _told(situation, seat, f"{name} would take {old}'s seat, and I leave that to you. {made}\n{how}")
            yield closing("offer-with-the-moderator").adding(*told)
        else:
            taken = made.adding(*_told(situation, seat, f"{name} has said yes, and replaces {old}."))
            yield _settling(taken, [replace(one, answers=seat.id) for one in mail])


def _replacement(situation: Situation, seat: OpenSeat, name: str) -> HostMove | str:
    """The move that gives them the seat, or why the moderator must decide."""
    try:
        move = job_move(situation, all_jobs()["replace"], {"player": seat.seat.name, "substitute": name})
    except Outage:
        raise
    except ModtoolError as error:
        return str(error)
    if changes_outcome(move.plan):
        return "It changes how the day ends."
    # A reserve who may be offered a seat is no spectator, which is all that the other objection asks.
    objections = [str(one) for one in move.plan.objections if one.code != "record.no-spectators"]
    return " ".join(objections) or move


def _settling(move: HostMove, mail: Sequence[KeptMessage]) -> HostMove:
    settled = replace(move, settles=tuple(replace(one, outcome="answered") for one in mail))
    return settled.for_message(mail[-1]) if mail else move


def _next_offer(situation: Situation, seat: OpenSeat, busy: set[str]) -> Iterator[HostMove]:
    yield from signup_list.looking(situation, is_for_an_offer=True)
    old, left_out = seat.seat.name, barred(situation.opened, seat.reserves)
    keys = {name: situation.key(Key.OFFER, seat.id, name) for name in seat.reserves}
    asked = [name for name in keys if keys[name] in situation.keys]
    unasked = [name for name in keys if name not in asked and name not in left_out]
    for name in (name for name in unasked if same_name(name) not in busy):
        state, time = situation.game.state, show_duration(situation.game.rules.offer_time)
        view = {"name": old, "time": time, "phase": state.phase, "number": state.number}
        yield situation.sending(f"an offer to {name}", [situation.to_player(keys[name], name, "offer", **view)])
    if not unasked:
        unreached = [name for name in asked if keys[name] not in situation.receipts_by_key]
        lines = [
            f"No reserve is left for {old}'s seat.",
            *([f"Asked: {', '.join(reached)}."] if (reached := [one for one in asked if one not in unreached]) else []),
            *([f"My PM could not reach: {', '.join(unreached)}."] if unreached else []),
            *(str(why) for name, why in left_out.items() if name not in asked),
            f'If you find somebody, write "replace {old} with NAME".',
        ]
        yield _ending(situation, seat, "\n".join(lines))


def _ending(situation: Situation, seat: OpenSeat, text: str) -> HostMove:
    return situation.sending(f"the offers of {seat.seat.name}'s seat have ended", _told(situation, seat, text))


def _told(situation: Situation, seat: OpenSeat, text: str) -> list[Outgoing]:
    return situation.to_moderators(situation.key(Key.END_OF_OFFERS, seat.id), f"{seat.seat.name}'s seat", text)
