"""Asking the moderator about words that may change who plays, before the deal and before the start."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from modtool.activity.wishes import order_wished_for
from modtool.app.core.open_game import OpenGame
from modtool.app.setup.confirmations import keep_signup_rulings, pointed_out
from modtool.app.setup.edits import remove_player
from modtool.game.state import same_name
from modtool.host.core.open_seats import offering_seat
from modtool.host.core.phase_ends import next_phase_begun
from modtool.host.core.questions import as_it_stands
from modtool.host.core.situation import HostMove, Option, Question, Situation, moment
from modtool.signups import SignupRuling, UnclearSignup
from modtool.words.signing_up import SignupKind, mentions_leaving

_MOST_SHOWN = 30  # the rest are asked about once these are settled


def about_signups(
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
    asked = time_asked(situation, question)
    if asked is None or situation.now <= moment(asked) + situation.game.rules.confirm_within:
        return question
    label = question.options[0].label
    return replace(question, fallback=Option(label, lambda: deal or _left_as_taken(situation, queries)))


def about_the_start(situation: Situation, queries: Sequence[UnclearSignup], missing: Sequence[str]) -> Question:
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
    return next((question for question in earlier if time_asked(situation, question)), about(queries[:most]))


def time_asked(situation: Situation, question: Question) -> float | None:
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
