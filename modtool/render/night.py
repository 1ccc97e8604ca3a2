"""The dawn post and each player's message. Both come from a night's record, so they can be written again."""

from dataclasses import dataclass, replace
from typing import Any

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.history import PastNight, heard_on, past_nights, uses_left
from modtool.render.messages import Message
from modtool.render.role_pm import conditions_of
from modtool.render.templates import Marked, Renderer
from modtool.render.words import words_for
from modtool.roles.catalogue import KnownRole, known_to_holder
from modtool.roles.chat_links import chat_links, group_of
from modtool.variants import mechanics_of


@dataclass(frozen=True)
class NightTexts:
    post: str
    messages: list[Message]
    folder: str  # for the messages


def night_texts(game: Game, public: Renderer, private: Renderer, plain: Renderer) -> NightTexts:
    """Of the last night, or part of one, that was committed."""
    bulletin = mechanics_of(game).bulletin(game)
    if bulletin:
        messages = [
            _message(game, seat, game.state.number, private.render(script.template, **script.view), plain)
            for seat, script in bulletin.messages
        ]
        return NightTexts(public.render(bulletin.post.template, **bulletin.post.view), messages, bulletin.folder)
    nights = past_nights(game)
    if not nights:
        raise ModtoolError("No night has been committed yet.")
    last = nights[-1]
    messages = night_messages(game, last, private, plain)
    return NightTexts(render_dawn(game, last, public), messages, f"night-{last.number}")


def _message(game: Game, seat: Seat, night: int, body: str, plain: Renderer) -> Message:
    subject = plain.render("night-pm-subject", title=game.title, night=night, player=seat.name)
    return Message(seat.name, subject.strip(), body, seat.email)


def render_dawn(game: Game, night: PastNight, renderer: Renderer) -> Marked:
    return renderer.render("dawn", night=night.number, victims=night.dawn.victims, words=words_for(game.rules))


def night_messages(game: Game, night: PastNight, renderer: Renderer, plain: Renderer) -> list[Message]:
    """One for each player who has something to be told. `plain` renders the subjects."""
    place = next(index for index, event in enumerate(game.events) if event is night.dawn)
    then = replace(game, events=game.events[: place + 1])
    messages = []
    for seat in game.state.seats:
        heard, role = heard_on(night, seat), _new_role(then, night, night.state[seat.key])
        if heard.results or heard.notices or role:
            left = uses_left(then, night.state[seat.key]) if role else {}
            links = [chat_links(then).get(group_of(night.state[seat.key], chat)) for chat in role.chats] if role else []
            view = {"player": seat.name, "heard": heard, "role": role, "uses_left": left, "links": links}
            body = renderer.render("night-pm", **view, **_new_win(then, night, seat))
            messages.append(_message(game, seat, night.number, body, plain))
    return messages


def _new_win(game: Game, night: PastNight, seat: Seat) -> dict[str, Any]:
    """What win-condition.j2 needs, for a player who has changed teams."""
    converts = {night.state.seat_named(change.player).key for change in night.changes if change.cause == "converted"}
    return {
        "converted": seat.key in converts,
        "conditions": conditions_of(game),
        "rules": {"mafia_wins": game.rules.mafia_wins},
        "words": words_for(game.rules),
    }


def _new_role(game: Game, night: PastNight, seat: Seat) -> KnownRole | None:
    """None unless the night changed it. A miller who does not know it is not told of losing it."""
    changes = [change for change in night.changes if night.state.seat_named(change.player).key == seat.key]
    if not changes or not seat.alive:
        return None
    earlier = replace(game, events=tuple(e for e in game.events if all(e is not change for change in changes)))
    before, known = known_to_holder(earlier, earlier.state[seat.key]), known_to_holder(game, seat)
    had_nothing = before and not (before.abilities or before.modifiers)
    return None if had_nothing and all(change.cause == "enabler" for change in changes) else known
