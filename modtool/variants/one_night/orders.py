"""Which line answers which turn of the open round."""

from collections import Counter
from dataclasses import dataclass, field

from modtool.errors import ModtoolError
from modtool.game.events.variants import Round
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.night.cast import cast_of
from modtool.night.entries import Entry
from modtool.night.rulings import Rulings, read_rulings
from modtool.variants.one_night.actions import LEFT, RIGHT, SHOWN, Targets, Turn
from modtool.variants.one_night.play import Night
from modtool.variants.one_night.steps import Step
from modtool.variants.one_night.table import CENTER, CENTER_WOLF, Table
from modtool.variants.orders import NOTHING, Disallowed, Verdicts, Word, sender, words_of

_VERBS = {
    verb: (verb, f"{verb}s", *others)
    for verb, *others in map(
        str.split,
        (
            "shield protect guard", "copy copies", "peek", "convert", "view see sees look looks check checks",
            "inspect investigate investigates", "rob steal steals", "place put puts", "swap switch switches exchange",
            "shift move moves rotate", "take drink drinks", "reveal flip flips", "give curate", "show",
        ),
    )
}  # fmt: skip
_WORDS = _VERBS | {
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
class Order:
    entry: Entry
    player: str
    verb: str | None
    targets: Targets  # none to pass

    def names(self, step: Step) -> bool:
        return self.verb == step.verb or not (self.verb or self.targets)

    def suits(self, step: Step) -> bool:
        return self.verb in (None, step.verb) or step.verb in _LOOSELY.get(self.verb or "", ())

    def choice_for(self, turn: Turn) -> Targets | None:
        either = turn.step.name in ("seer", "troublemaker")
        fitting = (o for o in turn.options if o == self.targets or (either and sorted(o) == sorted(self.targets)))
        return next(fitting, None) if self.targets else ()


@dataclass
class Answers:
    chosen: dict[Turn, tuple[Targets, Entry]] = field(default_factory=dict)
    verdicts: Verdicts = field(default_factory=Verdicts)
    rulings: Rulings = field(default_factory=Rulings)
    notes: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    used: list[str] = field(default_factory=list)  # lines that no later round may read

    def refuse(self, entry: Entry, refusal: ModtoolError) -> None:
        self.verdicts.refuse(entry, refusal)
        self.used.append(_line(entry))

    def take(self, order: Order, turns: list[Turn]) -> None:
        legal = {turn: choice for turn in turns if (choice := order.choice_for(turn)) is not None}
        if not legal:
            allowed = "; ".join(", ".join(option) for option in turns[0].options[:12])
            more = "; ..." if len(turns[0].options) > 12 else ""
            self.refuse(
                order.entry, Disallowed(f'"{turns[0].step.verb}" cannot take that. It can take: {allowed}{more}')
            )
            return
        if order.targets:  # of two cards that do the same, the one that has no choice yet
            turn = min(legal, key=lambda turn: turn in self.chosen)
            legal = {turn: legal[turn]}
        earlier = [self.chosen[turn][1] for turn in legal if turn in self.chosen]
        self.chosen |= {turn: (choice, order.entry) for turn, choice in legal.items()}
        standing = [entry for _, entry in self.chosen.values()]
        self.verdicts.count(order.entry, [entry for entry in earlier if entry not in standing])
        self.used.append(_line(order.entry))


def form_of(turn: Turn) -> str:
    step = turn.step
    other = {"seer": " / view center N, center N", "village-idiot": " / shift right"}.get(step.name, "")
    return f"{step.verb} {step.form}".strip() + other


def read_answers(game: Game, night: Night, entries: list[Entry]) -> Answers:
    answers, loose = Answers(), []
    for order in _orders(game, night.table, entries, answers):
        own = [turn for turn in night.turns if turn.player == order.player]
        turns = [turn for turn in own if order.names(turn.step)]
        fits = [turn for turn in own if order.suits(turn.step) and order.choice_for(turn) is not None]
        if turns and (not fits or any(turn in turns for turn in fits)):
            again = any(player == order.player and order.verb == step.verb for player, step in night.later)
            if again and order.targets and all(answers.chosen.get(turn, ((),))[0] for turn in turns):
                answers.questions.append(
                    f"Line {order.entry.line} may be a change of mind, or meant for a later round. "
                    "Remove the earlier line if it is the first, and this one until that round if it is the second."
                )
            answers.take(order, turns)
        else:
            loose.append(order)
    unanswered = [turn for turn in night.turns if turn not in answers.chosen]
    for order in loose:
        turns = [turn for turn in unanswered if turn.player == order.player and order.suits(turn.step)]
        can_wait = any(player == order.player and order.suits(step) for player, step in night.later)
        if turns and not (can_wait and all(order.choice_for(turn) is None for turn in turns)):
            answers.take(order, turns)
        elif can_wait and (order.verb or not any(turn.player == order.player for turn in night.turns)):
            answers.notes.append(f"Line {order.entry.line} is for a later round. Keep it in the file.")
        elif order.targets:
            answers.refuse(order.entry, Disallowed(f"{game.state[order.player].name} has no such choice to make now"))
    return answers


def _line(entry: Entry) -> str:
    return f"{entry.seat.key}: {same_name(entry.text)}" if entry.seat else same_name(entry.typed)


def _orders(game: Game, table: Table, entries: list[Entry], answers: Answers) -> list[Order]:
    entries = _fresh(game, entries, answers)
    answers.rulings, questions = read_rulings(entries, cast_of(game), game, ["allow"])
    answers.questions += questions
    orders = []
    for entry in entries:
        if entry.by_moderator:
            answers.used.append(_line(entry))
            continue
        try:
            orders.append(_order(entry, sender(entry, game, answers.rulings), game, table))
        except ModtoolError as refusal:
            answers.refuse(entry, refusal)
    return orders


def _fresh(game: Game, entries: list[Entry], answers: Answers) -> list[Entry]:
    used = Counter(line for event in game.events_of(Round) for line in event.lines)
    fresh, old = [], []
    for entry in entries:
        if used[_line(entry)]:
            used[_line(entry)] -= 1
            old.append(str(entry.line))
        else:
            fresh.append(entry)
    if old:
        answers.notes.append(f"Read in an earlier round: line {', '.join(old)}. To send the same again, add it again.")
    return fresh


def _order(entry: Entry, seat: Seat, game: Game, table: Table) -> Order:
    words = [seat if word == "me" else word for word in words_of(entry.text, game, _WORDS) if word != ""]
    passes = "no" in words[:1] or NOTHING in words
    words = [word for word in words if word not in ("no", NOTHING)]
    verb = str(words.pop(0)) if words and words[0] in _VERBS else None
    targets = (SHOWN,) if verb == "show" and not passes else _targets(words, table)
    if passes == bool(targets):
        raise ModtoolError('write a verb and its cards, such as "view Ann" or "view center 1", or write "no action"')
    if verb == "swap" and len(targets) == 2:  # "swap my card with Ann's" names the other card only
        targets = tuple(place for place in targets if place != seat.key) if seat.key in targets[:1] else targets
    return Order(entry, seat.key, verb, targets)


def _targets(words: list[Word], table: Table) -> Targets:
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
