"""What the game file has to say in each kind of text: the facts, and the words for them."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from datetime import datetime
from functools import cached_property, partial
from typing import Any

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt, pm, post, thread_in_play
from modtool.app.core.outgoing import Fact, Kind, Outgoing
from modtool.app.texts.chat_invitations import invitation, invited
from modtool.app.texts.role_texts import check_roles, first_post, role_texts
from modtool.files import unix_lines
from modtool.game.events import Event
from modtool.game.events.deal import Deal
from modtool.game.events.night import Dawn, DayAction, Round
from modtool.game.events.phases import Day, Deadline, GameOver, Pause, Phase
from modtool.game.events.seats import Death, Replace
from modtool.game.ledger import steps_in
from modtool.game.model import Game, once_per_game
from modtool.game.new import settings_lines
from modtool.game.state import Seat, same_name
from modtool.render.announcements import (
    death_passages,
    death_view,
    phase_passages,
    render_day_end,
    render_deaths,
    render_phase,
)
from modtool.render.count import day_view
from modtool.render.game_over import render_game_over
from modtool.render.marked import one_post
from modtool.render.night import dawn_passages, day_message, night_message, night_scripts, render_dawn
from modtool.render.opening import withheld_settings
from modtool.render.role_pm import role_script
from modtool.render.templates import Renderer
from modtool.render.theme import Passages, end_passages
from modtool.roles.casting import cast_of, in_character
from modtool.roles.knowledge import chat_links, title_of
from modtool.roles.seats import role_of
from modtool.roles.setups import last_deal
from modtool.roles.wins import Win
from modtool.settings.hosting import FOR_THE_HOST_ALONE
from modtool.variants import Bulletin

# These parts of a template's values say how to word a fact, or where to answer. They are no facts of the game.
_NOT_FACTS = {
    "about",
    "blanks",
    "limits",
    "line",
    "orders_go",
    "rules",
    "text",
    "thread",
    "vote_thread",
    "why",
    "words",
}
_WHERE_AND_WHEN = {"post", "post_id", "after_id", "by_time", "time"}


@dataclass(frozen=True)
class Statement:
    topic: str  # the same for every version of one piece of news to one reader
    facts: str  # a digest; and after a slash, one of the running phase if the text opens that
    words: Callable[[], Outgoing] | None  # the text, without its story. None where only its job can write it.
    thread: str | None = None
    seat: str | None = None  # the key of the seat that it is for
    passages: tuple[str, ...] = ()  # the story written ahead that its words may hold. It is no fact.

    def bears_out(self, facts: str | None) -> bool:
        """True if a text with this digest is still right. What it said of a phase that is over is not compared."""
        return facts is not None and self.facts in (facts, facts.partition("/")[0])


class Statements:
    """Reads one version of the game file."""

    def __init__(self, opened: OpenGame) -> None:
        self._opened, self._game = opened, opened.game
        self.basis = basis_of(opened.ledger.stored.text)
        self._lines = sorted(event.line for event in self._game.events)
        self._nights: dict[str, tuple[Game, Bulletin] | None] = {}

    def of(self, text: Receipt, as_of: int | None = None) -> Statement | None:
        """Says what belongs in a text, now or once `as_of` events were recorded. Gives None if nothing does."""
        readers: dict[Fact | None, Callable[[Receipt, Game], Statement | None]] = {
            "role": self._role,
            "result": self._result,
            "chat-link": self._chat_link,
            "dawn": self._dawn,
            "phase": self._phase,
            "day-end": self._day_end,
            "deaths": self._deaths,
            "day-action": self._day_action,
            "replacement": self._replacement,
            "commitment": self._commitment,
            "opening": self._opening,
            "ending": self._ending,
            "step": self._step_alone,
        }
        # A new deal is the one event that says that all before it were void.
        dealt = max((deal.line for deal in self._game.events_of(Deal)), default=0)
        line = max([0, *self._lines[:as_of][-1:], dealt])
        return readers[text.states](text, _until(self._game, line))

    def stamped(self, text: Receipt, statement: Statement) -> Receipt:
        """Notes on a text that it tells that statement's facts."""
        passages = [one for one in statement.passages if one in text.body or one in text.passages]
        return replace(text, facts=statement.facts, as_of=len(self._game.events), basis=self.basis, passages=passages)

    @property
    def headings(self) -> Collection[str]:
        return self._step_lines.keys()

    def results_of_the_last_night(self) -> Iterator[tuple[str, Seat]]:
        """Gives the last night's folder name, with each seat that it has news for."""
        closed = [event for event in self._game.events if isinstance(event, Dawn | Round)]
        if closed:
            scripts = night_scripts(_until(self._game, closed[-1].line))
            yield from ((scripts.folder, seat) for seat, _ in scripts.messages)

    def has_a_deal_after(self, events: int) -> bool:
        return any(deal.line in self._lines[events:] for deal in self._game.events_of(Deal))

    def has_lost_the_heading_of(self, text: Receipt) -> bool:
        """True if the file no longer shows which events a text was about."""
        return not text.void and text.states in ("day-end", "deaths", "day-action", "step") and not self._step(text)

    # Private

    def _role(self, text: Receipt, game: Game) -> Statement | None:
        """States a role PM. A player who is back from the dead has only their new role."""
        seat = _seat_of(text, game)
        if seat is None or seat != game.state.seat_held_by(seat.name) or (role := role_of(game, seat)) is None:
            return None
        view, deal = role_script(game, seat, chat_links(game)).view, last_deal(game)
        own = [one for one in game.roles if same_name(one.name) == same_name(role.name)]
        own_words = [(one.text, [ability.text for ability in one.abilities]) for one in own]
        told = {name: value for name, value in view.items() if name != "title"}

        def words() -> Outgoing:
            check_roles(self._opened)
            return role_texts(self._opened, game, [seat])[0]

        facts = _digest(told, own_words, game.rules.mafia_wins, deal and deal.commitment)
        return Statement(seat_topic("role", seat), facts, words, seat=seat.key)

    def _result(self, text: Receipt, game: Game) -> Statement | None:
        night, seat = self._night(text), _seat_of(text, game)
        if night is None or seat is None:
            return None
        then, scripts = night
        script = next((script for theirs, script in scripts.messages if theirs.key == seat.key), None)
        if script is None:
            return None

        def words() -> Outgoing:
            renderers = self._opened.pm_renderer(), self._opened.pm_renderer("text")
            return pm(text.key, night_message(then, seat, script, scripts.number, *renderers))

        told = {name: value for name, value in script.view.items() if name != "player"}
        notices = [notice.about for notice in getattr(told.get("heard"), "notices", ())]
        return Statement(seat_topic(scripts.folder, seat), _digest(told, notices), words, seat=seat.key)

    def _chat_link(self, text: Receipt, game: Game) -> Statement | None:
        name = text.recipient or ""
        if (link := invited(game).get(name)) is None:
            return None
        return Statement(text.key, _digest(link), partial(invitation, self._opened, name, link))

    def _day_action(self, text: Receipt, game: Game) -> Statement | None:
        step = self._step(text)
        action = next((event for event in step if isinstance(event, DayAction)), None)
        if action is None:
            return None
        if text.recipient is None:
            return self._deaths(text, game)
        if (seat := _seat_of(text, game)) is None:
            return None
        then = _until(self._game, action.line)

        def words() -> Outgoing:
            return pm(text.key, day_message(then, action, self._opened.pm_renderer(), self._opened.pm_renderer("text")))

        return Statement(seat_topic(text.key, seat), _digest(action.results), words, seat=seat.key)

    # Public

    def _dawn(self, text: Receipt, game: Game) -> Statement | None:
        if (night := self._night(text)) is None:
            return None
        then, scripts = night
        days = [day for day in self._game.events_of(Day) if day.line > then.events[-1].line]
        morning = self._with_its_deadline(days[0], game) if days and text.opens_the_day else None
        passages = self._passages(partial(dawn_passages, then), morning)
        thread, morning = morning or then, self._if_running(morning)

        def body() -> str:
            renderer = self._opened.renderer()
            dawn = render_dawn(then, scripts, renderer)
            return one_post(dawn, render_phase(morning, renderer, self._opened.now()) if morning else "")

        return _public(text, f"dawn/{scripts.folder}", scripts.post.view, body, thread, morning, passages)

    def _phase(self, text: Receipt, game: Game) -> Statement | None:
        begun = [one for one in self._game.events_of(Phase) if (one.type, str(one.number)) == text.about]
        if not begun:
            return None
        then = self._with_its_deadline(begun[-1], game)

        def body() -> str:
            return render_phase(then, self._opened.renderer(), self._opened.now())

        return _public(text, text.key, text.key, body, then, self._if_running(then), self._passages(None, then))

    def _day_end(self, text: Receipt, game: Game) -> Statement | None:
        if not (step := self._step(text)):
            return None
        before, after = _until(self._game, step[0].line - 1), self._with_its_deadline(step[-1], game)
        opens = self._if_running(after)

        def body() -> str:
            return render_day_end(before, step, opens, self._opened.renderer(), self._opened.now())

        topic = f"day-end/{before.state.number}/{len(before.state.living)}"
        passages = self._passages(
            partial(death_passages, before, step), after if any(isinstance(event, Phase) for event in step) else None
        )
        return _public(text, topic, _death_facts(before, step), body, before, opens, passages)

    def _deaths(self, text: Receipt, game: Game) -> Statement | None:
        if not (step := self._step(text)):
            return None
        before = _until(self._game, step[0].line - 1)
        facts = (_death_facts(before, step), [event for event in step if isinstance(event, DayAction)])
        passages = self._passages(partial(death_passages, before, step))

        def body() -> str:
            return render_deaths(before, step, self._opened.renderer())

        return _public(text, text.key, facts, body, before, passages=passages)

    def _replacement(self, text: Receipt, game: Game) -> Statement | None:
        if (event := replacement_in(text, self._game)) is None:
            return None
        before = _until(self._game, event.line - 1)
        view = {"player": before.state.seat_named(event.player).name, "substitute": event.by}
        return _public(text, text.key, view, lambda: self._opened.renderer().render("replacement", **view), before)

    def _commitment(self, text: Receipt, game: Game) -> Statement | None:
        """States a deal's commitment. That of a deal that was thrown away stands only if it has been posted."""
        deals = self._game.events_of(Deal)
        for deal in deals if text.has_left else deals[-1:]:
            if (str(deal.number),) == text.about:
                view = {"commitment": deal.commitment, "deal": deal.number}
                body = partial(self._opened.renderer().render, "commitment", **view)
                return _public(text, text.key, view, body, _until(self._game, deal.line))
        return None

    def _opening(self, text: Receipt, game: Game) -> Statement:
        """States the first post, but not its lists of the living and the dead, which other posts have announced."""
        game, deal = self._game, last_deal(self._game)
        unstated = {"chats", "date_order", "language", *FOR_THE_HOST_ALONE, *withheld_settings(game)}
        rules = [line for line in settings_lines(game.rules) if line.split(" = ")[0] not in unstated]
        players, theme = (
            [player.name for player in game.players],
            [game.introduction, game.own_rules, bool(game.characters)],
        )
        facts = _digest(rules, game.setup, deal and deal.commitment, players, *filter(None, theme))
        return Statement(text.key, facts, lambda: first_post(self._opened), game.thread)

    def _ending(self, text: Receipt, game: Game) -> Statement | None:
        game = self._game
        if not (ended := game.events_of(GameOver)):
            return None
        win = Win(ended[-1].teams, ended[-1].players, "it is recorded")
        titles = {seat: in_character(cast_of(game).get(seat.key), title_of(game, seat)) for seat in game.state.seats}
        facts = (win.teams, win.players, [(seat.name, seat.alive, title) for seat, title in titles.items()])
        passages = self._passages(partial(end_passages, game, win.teams))

        def body() -> str:
            return render_game_over(game, win, self._opened.renderer())

        return _public(text, text.key, facts, body, game, passages=passages)

    def _step_alone(self, text: Receipt, game: Game) -> Statement | None:
        if not (step := self._step(text)):
            return None
        return Statement(text.key, _digest(step), None, thread_in_play(_until(self._game, step[-1].line)))

    def _passages(self, own: Callable[[Renderer], Passages] | None, opens: Game | None = None) -> tuple[str, ...]:
        """Gives a post's own passages, and those of the phase that it opens."""
        if not (self._game.stories or self._game.characters):
            return ()
        renderer = self._opened.renderer()
        return (*(own(renderer) if own else ()), *(phase_passages(opens, renderer) if opens else ()))

    # Finding the place in the game file

    def _with_its_deadline(self, begun: Event, game: Game) -> Game:
        """Gives the game as a phase began, but with the deadline that `game` has given that phase since."""
        then, later = _until(self._game, begun.line), [event for event in game.events if event.line > begun.line]
        end = next((place for place, event in enumerate(later) if isinstance(event, Phase | Round)), len(later))
        moved = [event for event in later[:end] if isinstance(event, Deadline | Pause)]
        return replace(then, events=(*then.events, *moved)) if moved else then

    def _if_running(self, then: Game | None) -> Game | None:
        """Gives back the game as a phase began, unless that phase is over."""
        now = self._game.state
        is_running = then and (then.state.phase, then.state.number) == (now.phase, now.number) and not now.ended
        return then if is_running else None

    def _night(self, text: Receipt) -> tuple[Game, Bulletin] | None:
        """Gives the game and its texts as that text's night, or round, was closed."""
        folder = text.night
        if folder not in self._nights:
            closed = [
                event
                for event, state in self._game.replay()
                if isinstance(event, Dawn | Round) and (isinstance(event, Round) or str(state.number) == text.about[0])
            ]
            games = (_until(self._game, event.line) for event in reversed(closed))
            found = ((then, night_scripts(then)) for then in games)
            self._nights[folder] = next((night for night in found if night[1].folder == folder), None)
        return self._nights[folder]

    def _step(self, text: Receipt) -> list[Event]:
        lines = self._step_lines.get(text.step or "", range(0))
        return sorted((event for event in self._game.events if event.line in lines), key=lambda event: event.line)

    @cached_property
    def _step_lines(self) -> dict[str, range]:
        file, place, line, found = self._opened.ledger.content.text, 0, 1, {}
        for step in steps_in(file):
            start = file.index(step.text, place)
            line += file.count("\n", place, start)
            found[step.heading], place = range(line, line + step.text.count("\n")), start
        return found


def basis_of(game_text: str) -> str:
    return hashlib.sha256(unix_lines(game_text).encode(errors="replace")).hexdigest()[:12]


def replacement_in(text: Outgoing, game: Game) -> Replace | None:
    """Finds the replacement that a post announces. They are numbered in the order in which they were recorded."""
    if text.kind is not Kind.REPLACEMENT:
        return None
    in_file_order = sorted(game.events_of(Replace), key=lambda event: event.line)
    return dict(enumerate(in_file_order, 1)).get(int(text.about[0]))


def _seat_of(text: Receipt, game: Game) -> Seat | None:
    """Finds the seat that a PM is for, if its recipient holds that."""
    if text.seat is None:
        return game.state.seat_held_by(text.recipient or "")
    held = (seat for seat in game.state.seats if same_name(seat.name) == same_name(text.recipient or ""))
    return next((seat for seat in held if seat.key == text.seat), None)


def seat_topic(what: str, seat: Seat) -> str:
    return f"{what}/{seat.key}/{same_name(seat.name)}"


def _public(
    text: Receipt,
    topic: str,
    facts: object,
    body: Callable[[], str],
    then: Game,
    opens: Game | None = None,
    passages: tuple[str, ...] = (),
) -> Statement:
    digests = [_digest(facts), *([_digest(_phase_facts(opens))] if opens else [])]
    return Statement(
        topic, "/".join(digests), lambda: post(text.key, body(), then), thread_in_play(then), passages=passages
    )


def _phase_facts(game: Game) -> object:
    state = game.state
    view = day_view(state, game.rules, None, datetime.min)  # noqa: DTZ901
    deadline = state.deadline and int(state.deadline.timestamp())
    return (state.phase, state.number, deadline, view if state.phase == "day" else None)


def _death_facts(before: Game, events: Sequence[Event]) -> object:
    return [death_view(before, event) for event in events if isinstance(event, Death)]


@once_per_game
def _until(game: Game, line: int) -> Game:
    """Gives the game as it stood when the file ended at that line."""
    events = tuple(event for event in game.events if event.line <= line)
    return game if len(events) == len(game.events) else replace(game, events=events)


def _digest(*facts: object) -> str:
    return hashlib.sha256(json.dumps(_plain(facts), sort_keys=True).encode()).hexdigest()[:16]


def _plain(value: Any) -> Any:
    """Converts a value for JSON. What is empty is left out, so that a field added later changes no digest."""
    if is_dataclass(value):
        value = {one.name: getattr(value, one.name) for one in fields(value) if one.name not in _WHERE_AND_WHEN}
    if isinstance(value, dict):
        return {str(name): _plain(part) for name, part in value.items() if part and name not in _NOT_FACTS}
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    return value if isinstance(value, str | int | float | None) else str(value)
