"""A round: which line answers which turn, and the report and the events that close it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.deal import Draw
from modtool.game.events.night import Become, Choice, Dawn, Deed, Result, Round
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.night.actors import Offer
from modtool.night.history import with_events
from modtool.night.open_night import OpenNight
from modtool.night.report import Report, report_of
from modtool.notes import Note, fix, info, question
from modtool.phrasebook import phrase
from modtool.roles.definitions import deck_of
from modtool.submissions.submission import Submission
from modtool.submissions.verdicts import Disallowed, withdrawing
from modtool.variants.one_night.ending import final_role
from modtool.variants.one_night.play import LEFT, RIGHT, SHOWN, NightSoFar, Targets, Turn, fair_draw, night_of
from modtool.variants.one_night.steps import WakeStep
from modtool.variants.one_night.table import CENTER, CENTER_WOLF, CardTable
from modtool.variants.one_night.views import PlaceNamer
from modtool.variants.words import NOTHING, Word, wording_in_time, words_of

RULINGS = ("allow",)
_VERBS = {
    words[0]: words
    for words in map(
        str.split,
        (
            "shield protect guard", "copy", "peek", "convert", "view see look check", "inspect investigate",
            "rob steal", "place put", "swap switch exchange", "shift move rotate", "take drink", "reveal flip",
            "give curate", "show",
        ),
    )
}  # fmt: skip
_WORDS = {
    CENTER: ("center", "centre", "middle"),
    CENTER_WOLF: ("center.wolf", "center wolf", "centre wolf"),
    LEFT: ("left",),
    RIGHT: ("right",),
    SHOWN: ("shown", "face up", "face-up"),
    "me": ("me", "myself", "self", "mine"),
    "no": ("no",),
    "": ("artifact", "an artifact"),
}
# The verbs that will do for another, where the player has written nothing nearer.
_LOOSELY = {"view": ("copy", "peek", "inspect"), "peek": ("view",), "swap": ("rob", "place", "take", "convert")}


@dataclass(frozen=True)
class CardOrder:
    submission: Submission
    player: str
    verb: str | None
    targets: Targets  # none to pass

    def names(self, step: WakeStep) -> bool:
        return self.verb == step.verb or not (self.verb or self.targets)

    def suits(self, step: WakeStep) -> bool:
        return self.verb in (None, step.verb) or step.verb in _LOOSELY.get(self.verb or "", ())

    def choice_for(self, turn: Turn) -> Targets | None:
        either = turn.step.name in ("seer", "troublemaker")
        fitting = (o for o in turn.options if o == self.targets or (either and sorted(o) == sorted(self.targets)))
        return next(fitting, None) if self.targets else ()


class RoundAnswers(OpenNight):
    """The open round's submissions, each matched to a turn, kept for a later round or refused."""

    def __init__(self, game: Game, night: NightSoFar, submissions: list[Submission]) -> None:
        again = sent_again(game, submissions, {turn.player for turn in night.turns})
        unread = {one.id for one in (*not_yet_read(game, submissions), *again)}
        self._fresh = [one for one in submissions if one.id in unread]
        super().__init__(game, self._fresh, RULINGS)
        self.night = night
        self.chosen: dict[Turn, tuple[Targets, Submission]] = {}
        self._loose: list[CardOrder] = []  # those whose verb names no turn of this round
        if old := [one.origin.number for one in submissions if one.id not in unread]:
            self.notes.append(info("night.read-before", lines=old))
        self.notes += [info("night.sent-again", origin=one.origin.title) for one in again]
        to_choose = {*(turn.player for turn in night.turns), *(player for player, _ in night.later)}
        self.verdicts.take_each(self._take, lambda seat: seat.key in to_choose)
        unanswered = [turn for turn in night.turns if turn not in self.chosen]
        for order in self._loose:
            self._take_loose(order, unanswered)

    def targets_for(self, turn: Turn) -> Targets:
        return self.chosen[turn][0] if turn in self.chosen else ()

    def used_lines(self) -> tuple[str, ...]:
        """The lines that no later round may read."""
        return tuple(as_recorded(one) for one in self._fresh if one.by_moderator or one.id in self.verdicts.by_id)

    def _take(self, submission: Submission, seat: Seat) -> None:
        order = self._read(submission, seat)
        own = [turn for turn in self.night.turns if turn.player == order.player]
        named = [turn for turn in own if order.names(turn.step)]
        fitting = [turn for turn in own if order.suits(turn.step) and order.choice_for(turn) is not None]
        if not named or (fitting and not any(turn in named for turn in fitting)):
            self._loose.append(order)
            return
        comes_again = any(player == order.player and order.verb == step.verb for player, step in self.night.later)
        if comes_again and order.targets and all(map(self.targets_for, named)):
            self.ask("night.which-round", withdrawing(submission), origin=submission.origin.title)
        self._answer(order, named)

    def _read(self, submission: Submission, seat: Seat) -> CardOrder:
        read = partial(_order, submission, seat, self.game, self.night.table)
        wording = wording_in_time(self, submission, seat, read, _VERBS)
        if len(wording.orders) > 1:
            raise ModtoolError("it holds more than one choice. Give each a line of its own")
        return read(wording.orders[0])

    def _take_loose(self, order: CardOrder, unanswered: list[Turn]) -> None:
        turns = [turn for turn in unanswered if turn.player == order.player and order.suits(turn.step)]
        can_wait = any(player == order.player and order.suits(step) for player, step in self.night.later)
        if turns and not (can_wait and all(order.choice_for(turn) is None for turn in turns)):
            self._answer(order, turns)
        elif can_wait and (order.verb or not any(turn.player == order.player for turn in self.night.turns)):
            code = "night.send-later" if order.submission.names_round else "night.keep-for-later"
            self.notes.append(info(code, origin=order.submission.origin.title))
        elif order.targets:
            reason = phrase("night.no-such-choice", player=self.game.state[order.player].name)
            self.verdicts.refuse(order.submission, Disallowed(reason))

    def _answer(self, order: CardOrder, turns: list[Turn]) -> None:
        legal = [turn for turn in turns if order.choice_for(turn) is not None]
        if not legal:
            namer = PlaceNamer(self.game, self.night.table)
            allowed = "; ".join(", ".join(map(namer.words, option)) for option in turns[0].options[:12])
            more = "; ..." if len(turns[0].options) > 12 else ""
            # A card too many may be a word that was meant otherwise, so the order is not clear.
            shapes = [_shape(option) for turn in turns for option in turn.options]
            is_clear = len(order.targets) == 1 or not shapes or _shape(order.targets) in shapes
            reason = phrase("night.not-an-option", verb=turns[0].step.verb, options=allowed + more)
            self.verdicts.refuse(order.submission, Disallowed(reason) if is_clear else ModtoolError(reason))
            return
        if order.targets:  # of two cards that do the same, the one that has no choice yet
            legal = [min(legal, key=lambda turn: turn in self.chosen)]
        earlier = [self.chosen[turn][1] for turn in legal if turn in self.chosen]
        self.chosen |= {turn: (order.choice_for(turn) or (), order.submission) for turn in legal}
        standing = [submission for _, submission in self.chosen.values()]
        replaced = [one for one in earlier if one not in standing]
        self.verdicts.count(order.submission, replacing=replaced, understood=self._in_words(order))

    def _in_words(self, order: CardOrder) -> str:
        """The order in the player's own verb, since the turn's could tell what card they hold."""
        targets = " and ".join(
            PlaceNamer(self.game, self.night.table).words(target) for target in order.targets if target != SHOWN
        )
        return f"{order.verb or 'choose'} {targets}".strip() if order.targets else "take no action"


def card_offers(game: Game, night: NightSoFar) -> Iterator[Offer]:
    namer = PlaceNamer(game, night.table)
    for turn in night.turns:
        player, verb = game.state[turn.player].name, turn.step.verb or ""
        yield Offer(player, verb, (tuple(", ".join(map(namer.words, option)) for option in turn.options),))
        yield Offer(player, f"no {verb}")


def _shape(targets: Targets) -> list[bool]:
    return [place.startswith(f"{CENTER}.") for place in targets]


def form_of(turn: Turn) -> str:
    step = turn.step
    other = {"seer": " / view center N, center N", "village-idiot": " / shift right"}.get(step.name, "")
    return f"{step.verb} {step.form}".strip() + other


def _order(submission: Submission, seat: Seat, game: Game, table: CardTable, text: str) -> CardOrder:
    words = [seat if word == "me" else word for word in words_of(text, game, _VERBS, _WORDS) if word != ""]
    passes = "no" in words[:1] or NOTHING in words
    words = [word for word in words if word not in ("no", NOTHING)]
    verb = str(words.pop(0)) if words and words[0] in _VERBS else None
    targets = (SHOWN,) if verb == "show" and not passes else _targets(words, table)
    if passes == bool(targets) or any(word in _VERBS for word in words):
        raise ModtoolError('write a verb and its cards, such as "view Ann" or "view center 1", or write "no action"')
    if verb == "swap" and len(targets) == 2:  # "swap my card with Ann's" names the other card only
        targets = tuple(place for place in targets if place != seat.key) if seat.key in targets[:1] else targets
    return CardOrder(submission, seat.key, verb, targets)


def _targets(words: list[Word], table: CardTable) -> Targets:
    targets: list[str] = []
    holder = None
    for word in words:
        if isinstance(word, int):
            if holder and targets[-1:] == [holder]:
                targets.pop()
            place = f"{holder or CENTER}.{word}"
            targets.append(holder if holder and word == 1 and holder in table.owners else place)
        else:
            holder = word.key if isinstance(word, Seat) else word
            targets.append(holder)
    return tuple(targets)


def as_recorded(submission: Submission) -> str:
    """How a `round` event remembers a submission. Stored games hold this form, so it must never change."""
    seat = submission.seat
    return f"{seat.key}: {same_name(submission.text)}" if seat else same_name(submission.origin.typed)


def not_yet_read(game: Game, submissions: Sequence[Submission]) -> list[Submission]:
    return _beyond(game.events_of(Round), submissions)


def sent_again(game: Game, submissions: Sequence[Submission], choosers: Collection[str]) -> list[Submission]:
    """In a new file, the earlier words of a player who has a choice to make and has written nothing else."""
    unread = not_yet_read(game, submissions)
    awaited = set(choosers) - {one.seat.key for one in unread if one.seat}
    kept = [closed for closed in game.events_of(Round) if _is_kept(closed, submissions)]
    return [one for one in _beyond(kept, submissions) if one.seat and one.seat.key in awaited]


def _is_kept(closed: Round, submissions: Sequence[Submission]) -> bool:
    """Whether this is the file that the round was read from, or a copy. One line alike does not show a copy."""
    has_every_line = Counter(closed.lines) <= Counter(map(as_recorded, submissions))
    has_another_name = closed.file is not None and any(one.file != closed.file for one in submissions)
    return has_every_line and not (has_another_name and len(closed.lines) == 1)


def _beyond(rounds: Sequence[Round], submissions: Sequence[Submission]) -> list[Submission]:
    used = Counter(line for closed in rounds for line in closed.lines)
    fresh = []
    for submission in submissions:
        used[as_recorded(submission)] -= 1
        if submission.names_round or used[as_recorded(submission)] < 0:
            fresh.append(submission)
    return fresh


def open_round(game: Game) -> NightSoFar:
    night = night_of(game)
    if night.is_over:
        raise ModtoolError("This game has one night, and it is over.", fix("Go on with the day, or go back", "undo"))
    return night


def close_round(game: Game, submissions: list[Submission]) -> Report:
    night = open_round(game)
    answers = RoundAnswers(game, night, submissions)
    awaited = [turn for turn in night.turns if turn not in answers.chosen and game.state[turn.player].alive]
    draws: list[Draw] = []
    choices = []
    for turn in night.turns:
        if turn not in awaited and (targets := answers.targets_for(turn) or _forced(game, turn, draws)):
            choices.append(Choice(card=turn.card, step=turn.step.key, targets=targets))
    closing = Round(
        choices=tuple(choices), lines=answers.used_lines(), file=next((one.file for one in submissions), None)
    )
    after = night_of(with_events(game, [closing]))
    dawn = _account(answers, after.table)
    ending: list[Event] = [*_new_roles(game, after.table), dawn] if after.is_over else []
    events = [*draws, *after.draws[len(night.draws) :], closing, *ending]
    answers.questions += answers.verdicts.questions(anyone_silent=False)
    answers.questions += [_waiting(game, turn) for turn in awaited]
    answers.notes += [info("night.drawn", purpose=draw.purpose, result=draw.result) for draw in draws]
    answers.notes += _pace(game, after)
    return report_of(answers, dawn, events, deaths={}, silent=[game.state[turn.player] for turn in awaited])


def _forced(game: Game, turn: Turn, draws: list[Draw]) -> Targets:
    if not turn.step.must:
        return ()
    draws.append(fair_draw(game, f"{turn.step.key} of {turn.card}", [option[0] for option in turn.options]))
    return (draws[-1].result,)


def _waiting(game: Game, turn: Turn) -> Note:
    code = "night.awaited-or-drawn" if turn.step.must else "night.awaited"
    return question(code, player=game.state[turn.player].name, form=form_of(turn), verb=turn.step.verb)


def _pace(game: Game, after: NightSoFar) -> Iterator[Note]:
    yield info("night.round", round=after.closed, rounds=after.rounds)
    if after.turns:
        yield info("night.next-round", players=list(dict.fromkeys(game.state[one.player].name for one in after.turns)))
    elif not after.is_over:
        yield info("night.idle-round")


def _account(answers: RoundAnswers, table: CardTable) -> Dawn:
    """The record of the whole night so far."""
    namer = PlaceNamer(answers.game, table).code
    deeds, results = [], []
    for move in table.moves:
        targets = tuple(map(namer, move.targets))
        deeds.append(Deed(player=namer(move.player), ability=move.role, verb=move.verb, targets=targets))
    for player, sight in table.sights:
        place = sight.place and namer(sight.place)
        seen = sight.what or tuple(map(namer, sight.players))
        results.append(Result(player=namer(player), ability=sight.kind, target=place, result=seen))
    return answers.dawn({}, deeds, results)


def _new_roles(game: Game, table: CardTable) -> Iterator[Become]:
    for seat in game.state.seats:
        if (role := final_role(table, seat.key)) != seat.role:
            team = deck_of(game.rules.mechanics)[role].team
            yield Become(player=seat.name, role=role, team=team, modifiers=seat.modifiers)
