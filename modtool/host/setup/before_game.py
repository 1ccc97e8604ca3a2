"""From sign-ups to the first phase. Before it deals or starts, the host asks about whatever may change who plays."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outgoing import Kind
from modtool.app.core.reserves import open_seats
from modtool.app.mail.fit import require_fit
from modtool.app.plans import followed_by
from modtool.app.setup.confirmations import pointed_out
from modtool.app.setup.deal import deal
from modtool.app.setup.pms import opening, role_pms
from modtool.app.setup.side_lists import side_lists, standing_in
from modtool.app.setup.signups import add_players, own_signup_thread
from modtool.errors import ModtoolError
from modtool.game.state import same_name
from modtool.host.core.keys import Key
from modtool.host.core.open_seats import telling_of
from modtool.host.core.phase_ends import next_phase_begun
from modtool.host.core.situation import HostMove, NextAction, Question, Situation, Waiting, final_move, moment
from modtool.host.core.ways_on import if_possible
from modtool.host.setup import fitting, game_thread, signup_list
from modtool.host.setup.signup_questions import about_signups, about_the_start, time_asked
from modtool.host.setup.table import at_the_table, has_its_players, places_at_the_table, signups_so_far, unconfirmed
from modtool.roles.setups import last_deal
from modtool.times import show_time
from modtool.variants import mechanics_of

_CONFIRM = Key.CALL_TO_CONFIRM.value
_TOLD_TO_START = "told-to-start"


@dataclass(frozen=True)
class _ToldToStart:
    """The moderator has said "start", and there was something to ask them first."""

    stage: str


def next_action(situation: Situation) -> NextAction:
    upcoming = _next_step(situation)
    return fitting.in_place_of(situation, upcoming) or upcoming


def _next_step(situation: Situation) -> NextAction:
    is_told = _ToldToStart(_stage(situation)) in situation.opened.records.read(_TOLD_TO_START, _ToldToStart)
    if is_told and (next_step := _before_starting(situation) or if_possible(partial(_started, situation))):
        return next_step
    if not situation.auto:
        unclear = _while_it_fills(situation) if _takes_signups(situation) else None
        return unclear or Waiting("Waiting for you to start the game.")
    if not situation.game.state.has_roles:
        return _filling_the_table(situation)
    if situation.game.rules.venue.has_lobby:
        return _straight_to_the_game(situation)
    if _CONFIRM not in situation.receipts_by_key:
        return _before_starting(situation) or _roles_sent(situation)
    return _gathering_confirmations(situation)


def start_now(situation: Situation) -> HostMove:
    """On the moderator's word: deal to those who have signed up, or begin without the last confirmations."""
    question = _before_starting(situation)
    is_asked = question and time_asked(situation, question) and not game_thread.is_wanted(situation)
    if question is None or (is_asked and situation.game.state.has_roles):
        return _if_it_fits(situation, _started(situation))
    if is_asked:  # "start" answers it as its first choice does
        return replace(_if_it_fits(situation, _started(situation)), job=question.options[0].move().job)

    def remember(opened: OpenGame) -> None:
        opened.records.write(_TOLD_TO_START, [_ToldToStart(_stage(situation))])

    return situation.sending(f"I will start once you answer my question, since {question.summary[:-1]}", job=remember)


def _if_it_fits(situation: Situation, move: HostMove) -> HostMove:
    require_fit(situation.opened, move.plan)
    return move


def keeping_the_list(situation: Situation) -> Iterator[HostMove]:
    if _takes_signups(situation) and (found := if_possible(partial(_lists, situation))):
        yield from signup_list.keeping_posted(situation, *found)


def after_the_deal(situation: Situation) -> Iterator[HostMove]:
    """Keeps the reserves and spectators, and tells of a player who withdraws before the others have confirmed."""
    if not situation.game.state.has_roles:
        return
    yield from signup_list.after_the_deal(situation)
    if situation.game.state.phase != "setup" or _CONFIRM not in situation.receipts_by_key:
        return
    _, queries = if_possible(partial(unconfirmed, situation)) or ([], [])
    on_offer = {same_name(one.seat.name) for one in open_seats(situation.opened)}
    for query in queries:
        is_new = query.taken_as in ("out", "reserve") and same_name(query.said.author) not in on_offer
        if is_new and isinstance(_gathering_confirmations(situation), Waiting):
            key, why = situation.key(Key.WITHDRAWAL, query.said.key), f"Check {pointed_out(query)}"
            yield from telling_of(situation, key, "a player who withdraws", query.said.author, why)


def _takes_signups(situation: Situation) -> bool:
    game = situation.game
    if game.state.phase != "setup" or game.state.has_roles or game.rules.venue.has_lobby:
        return False
    return Key.SIGN_UPS.value in situation.keys or (not situation.auto and game.signup_thread is not None)


def _lists(situation: Situation) -> tuple[list[str], int | None, dict[str, list[str]]]:
    names, standing = at_the_table(situation)[0], standing_in(signups_so_far(situation))
    return names, places_at_the_table(situation), side_lists(situation.opened, standing, seated=names)


def _stage(situation: Situation) -> str:
    dealt = last_deal(situation.game)
    return f"{situation.game.state.has_roles}/{dealt.commitment if dealt else ''}"


def _started(situation: Situation) -> HostMove:
    if game_thread.is_wanted(situation):
        raise ModtoolError("The game has no thread yet.")
    if not situation.game.state.has_roles:
        return _dealt(situation, at_the_table(situation)[0])
    return next_phase_begun(situation) if _CONFIRM in situation.receipts_by_key else _roles_sent(situation)


def _before_starting(situation: Situation) -> Question | None:
    """Asks about the posts and PMs that could change who plays."""
    if not situation.game.state.has_roles:
        names, queries = at_the_table(situation)
        if queries:
            return about_signups(situation, queries, names, if_possible(partial(_started, situation)))
        if game_thread.is_wanted(situation):
            _dealt(situation, names)  # it raises if there are too few, and then no thread is needed yet
    if game_thread.is_wanted(situation):
        return game_thread.question(situation)
    if _CONFIRM not in situation.receipts_by_key or not situation.game.state.has_roles:
        return None
    missing, queries = unconfirmed(situation)
    return about_the_start(situation, queries, missing) if queries else None


def _filling_the_table(situation: Situation) -> NextAction:
    game, places = situation.game, places_at_the_table(situation)
    if not has_its_players(situation):
        key, view = situation.key(Key.SIGN_UPS), {"places": places, "by_code": bool(game.rules.entry_code)}
        if key not in situation.receipts_by_key:
            notice = situation.notice(key, "sign-ups", **view)
            thread = own_signup_thread(situation.opened) or notice.thread
            return situation.sending("sign-ups are open", [replace(notice, thread=thread)])
        names, queries = at_the_table(situation)
        possible = {*map(same_name, names), *(same_name(one.said.author) for one in queries)}
        if places is None or len(possible) < places:
            until = "It deals when the table is full, or when you say start."
            return _while_it_fills(situation) or Waiting(f"Taking sign-ups: {len(names)} so far. {until}")
    return _before_starting(situation) or _started(situation)


def _while_it_fills(situation: Situation) -> Question | None:
    """Asks about an unclear sign-up at once."""
    names, queries = at_the_table(situation)
    return about_signups(situation, queries, names, None) if queries else None


def _dealt(situation: Situation, names: list[str]) -> HostMove:
    opened = situation.opened
    has_new_players = len(names) > len(situation.game.players)
    plan = followed_by(opened, add_players(opened, names), deal) if has_new_players else deal(opened)
    return final_move(plan, "the roles are dealt")


def _straight_to_the_game(situation: Situation) -> NextAction:
    """Sends the roles, and starts once all have arrived. In a chat everyone is present, so nobody need confirm."""
    if not (roles := situation.standing(Kind.ROLE_PM)):
        return situation.sending("the role PMs", role_pms(situation.opened).outgoing)
    if all(role.has_arrived for role in roles):
        return next_phase_begun(situation)
    return Waiting("Waiting until every player has their role.")


def _roles_sent(situation: Situation) -> HostMove:
    opened, rules = situation.opened, situation.game.rules
    texts = [*opening(opened).outgoing, *role_pms(opened).outgoing]
    if rules.unattended or mechanics_of(situation.game).acts_before_the_game:
        begun = next_phase_begun(situation)  # the role PMs ask for an action, so there must be a night to take it
        return replace(begun, plan=replace(begun.plan, outgoing=(*texts, *begun.plan.outgoing)))
    due = show_time(situation.now + rules.confirm_within, rules.zone)
    texts.append(situation.notice(_CONFIRM, "confirm", deadline=due, requests=situation.requests))
    return situation.sending("the opening post and the role PMs", texts)


def _gathering_confirmations(situation: Situation) -> NextAction:
    missing, queries = unconfirmed(situation)
    if on_offer := [one.seat.name for one in open_seats(situation.opened)]:
        return Waiting(f"Waiting for the reserves to answer about: {', '.join(on_offer)}.")
    if not (missing or queries):
        return next_phase_begun(situation)
    asking = [*situation.standing(Kind.ROLE_PM), situation.receipts_by_key[_CONFIRM]]
    due = moment(max(one.tried or one.made for one in asking)) + situation.game.rules.confirm_within
    is_all_in = {*map(same_name, missing)} <= {same_name(one.said.author) for one in queries}
    if situation.now <= due and not is_all_in:
        return Waiting(f"Waiting for these to confirm: {', '.join(missing)}.", due)
    return about_the_start(situation, queries, missing)
