"""From sign-ups to the first phase. Before it deals or starts, the host asks about whatever may change who plays."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from modtool.activity.wishes import order_wished_for
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outgoing import Kind
from modtool.app.core.reserves import open_seats
from modtool.app.mail.inbox import is_entry
from modtool.app.plans import followed_by
from modtool.app.setup.confirmations import is_as_a_player, keep_signup_rulings, pointed_out, signups_in
from modtool.app.setup.deal import deal
from modtool.app.setup.edits import remove_player
from modtool.app.setup.pms import opening, role_pms
from modtool.app.setup.side_lists import side_lists, standing_in
from modtool.app.setup.signups import add_players, own_signup_thread, signup_thread, ticked_off
from modtool.errors import ModtoolError
from modtool.game.state import same_name
from modtool.host.core.keys import Key
from modtool.host.core.open_seats import offering_seat, telling_of
from modtool.host.core.phase_ends import next_phase_begun
from modtool.host.core.questions import as_it_stands
from modtool.host.core.situation import HostMove, NextAction, Option, Question, Situation, Waiting, final_move, moment
from modtool.host.core.ways_on import if_possible
from modtool.host.setup import game_thread, signup_list
from modtool.posts import Post
from modtool.roles.setups import last_deal, setup_of
from modtool.signups import SignupRuling, Signups, UnclearSignup
from modtool.times import show_time
from modtool.variants import mechanics_of
from modtool.words.signing_up import SignupKind, mentions_leaving

_CONFIRM = Key.CALL_TO_CONFIRM.value
_TOLD_TO_START = "told-to-start"
_MOST_SHOWN = 30  # the rest are asked about once these are settled


@dataclass(frozen=True)
class _ToldToStart:
    """The moderator has said "start", and there was something to ask them first."""

    stage: str


def next_action(situation: Situation) -> NextAction:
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
    is_asked = question and _time_asked(situation, question) and not game_thread.is_wanted(situation)
    if question is None or (is_asked and situation.game.state.has_roles):
        return _started(situation)
    if is_asked:  # "start" answers it as its first choice does
        return replace(_started(situation), job=question.options[0].move().job)

    def remember(opened: OpenGame) -> None:
        opened.records.write(_TOLD_TO_START, [_ToldToStart(_stage(situation))])

    return situation.sending(f"I will start once you answer my question, since {question.summary[:-1]}", job=remember)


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
    _, queries = if_possible(partial(_unconfirmed, situation)) or ([], [])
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
    names, standing = _table(situation)[0], standing_in(_signups(situation))
    return names, _places(situation), side_lists(situation.opened, standing, seated=names)


def _stage(situation: Situation) -> str:
    dealt = last_deal(situation.game)
    return f"{situation.game.state.has_roles}/{dealt.commitment if dealt else ''}"


def _started(situation: Situation) -> HostMove:
    if game_thread.is_wanted(situation):
        raise ModtoolError("The game has no thread yet.")
    if not situation.game.state.has_roles:
        return _dealt(situation, _table(situation)[0])
    return next_phase_begun(situation) if _CONFIRM in situation.receipts_by_key else _roles_sent(situation)


def _before_starting(situation: Situation) -> Question | None:
    """Asks about the posts and PMs that could change who plays."""
    if not situation.game.state.has_roles:
        names, queries = _table(situation)
        if queries:
            return _about_signups(situation, queries, names, if_possible(partial(_started, situation)))
        if game_thread.is_wanted(situation):
            _dealt(situation, names)  # it raises if there are too few, and then no thread is needed yet
    if game_thread.is_wanted(situation):
        return game_thread.question(situation)
    if _CONFIRM not in situation.receipts_by_key or not situation.game.state.has_roles:
        return None
    missing, queries = _unconfirmed(situation)
    return _about_the_start(situation, queries, missing) if queries else None


def _filling_the_table(situation: Situation) -> NextAction:
    game, places = situation.game, _places(situation)
    if not _has_its_players(situation):
        key, view = situation.key(Key.SIGN_UPS), {"places": places, "by_code": bool(game.rules.entry_code)}
        if key not in situation.receipts_by_key:
            notice = situation.notice(key, "sign-ups", **view)
            thread = own_signup_thread(situation.opened) or notice.thread
            return situation.sending("sign-ups are open", [replace(notice, thread=thread)])
        names, queries = _table(situation)
        possible = {*map(same_name, names), *(same_name(one.said.author) for one in queries)}
        if places is None or len(possible) < places:
            until = "It deals when the table is full, or when you say start."
            return _while_it_fills(situation) or Waiting(f"Taking sign-ups: {len(names)} so far. {until}")
    return _before_starting(situation) or _started(situation)


def _while_it_fills(situation: Situation) -> Question | None:
    """Asks about an unclear sign-up at once."""
    names, queries = _table(situation)
    return _about_signups(situation, queries, names, None) if queries else None


def _places(situation: Situation) -> int | None:
    setup = setup_of(situation.game)
    if setup is None and not situation.auto:
        return None
    if setup is None:
        raise ModtoolError(f'{situation.opened.path} names no setup to deal. Add at its top: setup = "NAME"')
    kept = signup_thread(situation.opened)
    return ((kept and kept.places) or situation.game.rules.max_players) if setup.fits_roster else setup.players


def _has_its_players(situation: Situation) -> bool:
    players, setup = situation.game.players, setup_of(situation.game)
    return bool(players and setup and (setup.fits_roster or len(players) >= setup.players))


def _signups(situation: Situation, entrants: tuple[str, ...] = ()) -> Signups:
    """The sign-ups in the thread and by PM. There are none where a lobby has taken its own."""
    opened, game = situation.opened, situation.game
    if game.rules.venue.has_lobby:
        return signups_in(replace(opened, inbox=False), (), game.moderators)
    found = signups_in(opened, _signup_posts(situation), game.moderators, entrants=entrants)
    if not (game.state.has_roles and game.thread and own_signup_thread(opened)):
        return found
    more = signups_in(opened, opened.read(opened.source_of(game), game.rules).posts, game.moderators)
    # What a player has since confirmed in the game's thread clears up no withdrawal in the other.
    queries = {one.said.key: one for one in (*found.queries, *more.queries)}
    return replace(found, confirmed=found.confirmed | more.confirmed, queries=tuple(queries.values()))


def _signup_posts(situation: Situation) -> Sequence[Post]:
    opened, own = situation.opened, own_signup_thread(situation.opened)
    return opened.read(opened.located(own) if own else opened.source_of(opened.game), opened.game.rules).posts


def _table(situation: Situation) -> tuple[list[str], list[UnclearSignup]]:
    """Who would be dealt to, with those on the roster first, and the doubts that could change that."""
    game, code = situation.game, situation.game.rules.entry_code
    by_code = tuple(one.sender for one in situation.messages if is_entry(code, one.subject))
    signups, names = _signups(situation, by_code), [player.name for player in game.players]
    setup = setup_of(game)
    takes_more = not situation.auto and setup is not None and setup.fits_roster  # until the moderator says start
    if is_open := takes_more or not _has_its_players(situation):
        entrants = [name for name in by_code if same_name(name) not in signups.taken_off] if code else signups.players
        names = list({same_name(name): name for name in (*names, *entrants) if not game.is_moderator(name)}.values())
        names = names[: _places(situation)]
    seated = set(map(same_name, names))
    return names, [one for one in signups.queries if (is_open and not code) or same_name(one.said.author) in seated]


def _dealt(situation: Situation, names: list[str]) -> HostMove:
    opened = situation.opened
    has_new_players = len(names) > len(situation.game.players)
    plan = followed_by(opened, add_players(opened, names), deal) if has_new_players else deal(opened)
    return final_move(plan, "the roles are dealt")


def _straight_to_the_game(situation: Situation) -> HostMove:
    """Sends the roles, and then starts. In a chat everyone is present, so there is nothing to confirm."""
    if situation.standing(Kind.ROLE_PM):
        return next_phase_begun(situation)
    return situation.sending("the role PMs", role_pms(situation.opened).outgoing)


def _roles_sent(situation: Situation) -> HostMove:
    opened, rules = situation.opened, situation.game.rules
    texts = [*opening(opened).outgoing, *role_pms(opened).outgoing]
    if rules.unattended or mechanics_of(situation.game).acts_before_the_game:
        begun = next_phase_begun(situation)  # the role PMs ask for an action, so there must be a night to take it
        return replace(begun, plan=replace(begun.plan, outgoing=(*texts, *begun.plan.outgoing)))
    due = show_time(situation.now + rules.confirm_within, rules.zone)
    texts.append(situation.notice(_CONFIRM, "confirm", deadline=due, requests=situation.requests))
    return situation.sending("the opening post and the role PMs", texts)


def _unconfirmed(situation: Situation) -> tuple[list[str], list[UnclearSignup]]:
    """Who has yet to confirm, and what the players have written since the deal that is not clear."""
    game, signups = situation.game, _signups(situation)
    confirmed = {*signups.confirmed, *map(same_name, ticked_off(situation.opened))}
    return (
        [seat.name for seat in game.state.living if same_name(seat.name) not in confirmed],
        [one for one in signups.queries if is_as_a_player(game, one.said.author, one.said.when)],
    )


def has_confirmed(situation: Situation, name: str) -> bool:
    """By PM or in the thread."""
    found = if_possible(partial(_unconfirmed, situation)) if situation.game.state.has_roles else None
    return found is not None and name not in found[0]


def _gathering_confirmations(situation: Situation) -> NextAction:
    missing, queries = _unconfirmed(situation)
    if on_offer := [one.seat.name for one in open_seats(situation.opened)]:
        return Waiting(f"Waiting for the reserves to answer about: {', '.join(on_offer)}.")
    if not (missing or queries):
        return next_phase_begun(situation)
    asking = [*situation.standing(Kind.ROLE_PM), situation.receipts_by_key[_CONFIRM]]
    due = moment(max(one.tried or one.made for one in asking)) + situation.game.rules.confirm_within
    is_all_in = {*map(same_name, missing)} <= {same_name(one.said.author) for one in queries}
    if situation.now <= due and not is_all_in:
        return Waiting(f"Waiting for these to confirm: {', '.join(missing)}.", due)
    return _about_the_start(situation, queries, missing)


def _about_signups(
    situation: Situation, queries: Sequence[UnclearSignup], names: Sequence[str], deal: HostMove | None
) -> Question:
    """Asks about unclear sign-ups. `names` would be dealt to, and `deal` is None while they are too few."""

    def about(shown: Sequence[UnclearSignup]) -> Question:
        so_far = f"The players so far: {', '.join(names)}.\n" if deal else ""  # or each sign-up would ask it anew
        text = so_far + _listed(shown)
        label = "Deal to these players" if deal else "Leave the list as it is"
        left = _left_as_taken(situation, shown)
        move = replace(deal, job=left.job) if deal and len(shown) == len(queries) else left
        options = (Option(label, lambda: move), *_changes(situation, shown, names))
        return Question(text, "a sign-up is not clear.", lambda: text, options, is_hold=False)

    question = _as_first_asked(situation, queries, about)
    asked = _time_asked(situation, question)
    if asked is None or situation.now <= moment(asked) + situation.game.rules.confirm_within:
        return question
    label = question.options[0].label
    return replace(question, fallback=Option(label, lambda: deal or _left_as_taken(situation, queries)))


def _about_the_start(situation: Situation, queries: Sequence[UnclearSignup], missing: Sequence[str]) -> Question:
    start = partial(next_phase_begun, situation)

    def about(shown: Sequence[UnclearSignup]) -> Question:
        lines = [f"These have not confirmed their roles: {', '.join(missing)}." if missing else "All have confirmed."]
        text = "\n".join(filter(None, [*lines, _listed(shown), 'You can wait, or write "replace NAME".']))
        doubted = dict.fromkeys([*missing, *(one.said.author for one in shown if _may_be_leaving(situation, one))])
        offering = (option for name in doubted for option in offering_seat(situation, name))
        move = start if len(shown) == len(queries) else partial(_not_started_yet, situation, shown)
        summary = "not everyone has confirmed." if missing else "a player's words are not clear."
        return Question(text, summary, lambda: text, (Option("Start all the same", move), *offering), is_hold=False)

    return _as_first_asked(situation, queries, about)


def _not_started_yet(situation: Situation, shown: Sequence[UnclearSignup]) -> HostMove:
    """Whatever was written since the question may be a withdrawal, so the moderator sees it first."""
    what = 'those are settled, but players have written more since. Read that in my next PM, and reply "start"'
    return replace(_left_as_taken(situation, shown), what=what)


def _may_be_leaving(situation: Situation, query: UnclearSignup) -> bool:
    said = query.said
    wish = order_wished_for(situation.game, said.author, said.text, situation.now)
    asks_to = wish is not None and wish.job == "record replace"
    return asks_to or query.taken_as not in (None, "in") or mentions_leaving(said.text)


def _as_first_asked(
    situation: Situation, queries: Sequence[UnclearSignup], about: Callable[[Sequence[UnclearSignup]], Question]
) -> Question:
    """The question as it was first asked. Later posts wait for the next one, so that an answer stays good."""
    most = min(len(queries), _MOST_SHOWN)
    earlier = (about(queries[:count]) for count in range(1, most))
    return next((question for question in earlier if _time_asked(situation, question)), about(queries[:most]))


def _time_asked(situation: Situation, question: Question) -> float | None:
    receipt = situation.receipts_by_key.get(as_it_stands(situation, question).key)
    return receipt.made if receipt else None


def _listed(queries: Sequence[UnclearSignup]) -> str:
    return "\n".join(f"Check {pointed_out(query)}" for query in queries)


def _changes(situation: Situation, queries: Sequence[UnclearSignup], names: Sequence[str]) -> Iterator[Option]:
    seated = set(map(same_name, names))
    for key, name in {same_name(query.said.author): query.said.author for query in queries}.items():
        theirs = [query for query in queries if same_name(query.said.author) == key]
        if key in seated:
            yield Option(f"Take {name} off the list", partial(_ruled, situation, theirs, "out"))
        else:
            yield Option(f"{name} has signed up", partial(_ruled, situation, theirs, "in"))


def _left_as_taken(situation: Situation, queries: Sequence[UnclearSignup]) -> HostMove:
    rulings = [SignupRuling(query.said.key) for query in queries]
    keeping = partial(keep_signup_rulings, rulings=rulings)
    return situation.sending("those posts and PMs stand as they were taken", job=keeping)


def _ruled(situation: Situation, queries: Sequence[UnclearSignup], kind: SignupKind) -> HostMove:
    name = queries[0].said.author

    def rule(opened: OpenGame) -> None:
        if kind == "out" and opened.game.state.seat_held_by(name):
            remove_player(opened, name)
        keep_signup_rulings(opened, [SignupRuling(query.said.key, kind) for query in queries])

    return situation.sending(f"{name} is {'on' if kind == 'in' else 'off'} the list", job=rule)
