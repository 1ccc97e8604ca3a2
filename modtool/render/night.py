"""The dawn post and each player's message. Both come from a night's record, so they can be written again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from modtool.errors import ModtoolError
from modtool.game.events.night import Dawn, DayAction, Round
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.history import NightMessages, PastNight, heard_on, past_nights, uses_left
from modtool.render.marked import Marked
from modtool.render.messages import Message
from modtool.render.role_pm import ChatView, ability_view, conditions_of, render_private
from modtool.render.templates import Renderer
from modtool.render.theme import Fallen, Passages, death_stories, flip_in_character, portraits, stories_of
from modtool.render.words import words_for
from modtool.roles.knowledge import KnownRole, chat_links, group_of, known_to_holder
from modtool.variants import Bulletin, Script, mechanics_of


@dataclass(frozen=True)
class NightTexts:
    post: str
    messages: list[Message]
    folder: str  # for the messages


def night_texts(game: Game, public: Renderer, private: Renderer, plain: Renderer) -> NightTexts:
    """Writes the texts of the last night, or part of one, that was committed. `plain` renders the subjects."""
    night = night_scripts(game)
    messages = [night_message(game, seat, script, night.number, private, plain) for seat, script in night.messages]
    return NightTexts(render_dawn(game, night, public), messages, night.folder)


def render_dawn(game: Game, night: Bulletin, renderer: Renderer) -> Marked:
    return dawn_passages(game, renderer).around(renderer.render(night.post.template, **night.post.view))


def dawn_passages(game: Game, renderer: Renderer) -> Passages:
    """The story of the last dawn and of its dead. There is none while that night has rounds to come."""
    closed = [event for event in game.events if isinstance(event, Dawn | Round)]
    if not (closed and isinstance(closed[-1], Dawn)):
        return Passages()
    night = past_nights(game)[-1]
    dead = _fallen(night)
    stories = [*stories_of(game, "dawn", night.number, renderer, dead), *death_stories(game, dead, renderer)]
    return Passages(stories, portraits(game, dead, renderer))


def _fallen(night: PastNight) -> list[Fallen]:
    return [Fallen(night.state.seat_named(victim.player), victim.flip or "") for victim in night.dawn.victims]


def night_scripts(game: Game) -> Bulletin:
    if bulletin := mechanics_of(game).bulletin(game):
        return bulletin
    if not (nights := past_nights(game)):
        raise ModtoolError("No night has been committed yet.")
    last = nights[-1]
    flips = (flip_in_character(game, one) or None for one in _fallen(last))
    victims = tuple(replace(victim, flip=flip) for victim, flip in zip(last.dawn.victims, flips, strict=True))
    dawn = Script("dawn", {"night": last.number, "victims": victims, "words": words_for(game.rules)})
    return Bulletin(last.number, f"night-{last.number}", dawn, list(_message_scripts(game, last)))


def night_message(game: Game, seat: Seat, script: Script, night: int, renderer: Renderer, plain: Renderer) -> Message:
    subject = plain.render("night-pm-subject", title=game.title, night=night, player=seat.name)
    view = {**script.view, "player": seat.name}
    if role := view.get("role"):
        links = zip(role.chats, view["links"], strict=True)
        view["chats"] = [ChatView(chat.kind, chat.members, chat.by_day, link, ()) for chat, link in links]
        view["abilities"] = [ability_view(ability, view["uses_left"].get(ability.name)) for ability in role.abilities]
    body = render_private(Script(script.template, view), renderer)
    return Message(seat.name, subject.strip(), body, seat.email)


def day_message(game: Game, action: DayAction, renderer: Renderer, plain: Renderer) -> Message:
    """Writes the PM that tells what an action by day has learned."""
    day, player = game.state.number, action.player
    body = renderer.render("day-pm", player=player, day=day, heard=NightMessages(day, action.results, ()))
    subject = plain.render("day-pm-subject", title=game.title, day=day, player=player)
    return Message(player, subject.strip(), body, game.state.seat_named(player).email)


def _message_scripts(game: Game, night: PastNight) -> Iterator[tuple[Seat, Script]]:
    place = next(index for index, event in enumerate(game.events) if event is night.dawn)
    then = replace(game, events=game.events[: place + 1])
    for seat in game.state.seats:
        heard, role = heard_on(night, seat), _new_role(then, night, night.state[seat.key])
        if heard.results or heard.notices or role:
            left = uses_left(then, night.state[seat.key]) if role else {}
            links = [chat_links(then).get(group_of(night.state[seat.key], chat)) for chat in role.chats] if role else []
            view = {"player": seat.name, "heard": heard, "role": role, "uses_left": left, "links": links}
            yield seat, Script("night-pm", view | _new_win(then, night, seat))


def _new_win(game: Game, night: PastNight, seat: Seat) -> dict[str, Any]:
    """Gives what win-condition.j2 needs, for a player who has changed teams."""
    converts = {night.state.seat_named(change.player).key for change in night.changes if change.cause == "converted"}
    return {
        "converted": seat.key in converts,
        "conditions": conditions_of(game),
        "rules": {"mafia_wins": game.rules.mafia_wins},
        "words": words_for(game.rules),
    }


def _new_role(game: Game, night: PastNight, seat: Seat) -> KnownRole | None:
    """Gives a seat's role if the night changed it. A miller who does not know it is not told of losing it."""
    changes = [change for change in night.changes if night.state.seat_named(change.player).key == seat.key]
    if not changes or not seat.alive:
        return None
    earlier = replace(game, events=tuple(e for e in game.events if all(e is not change for change in changes)))
    before, known = known_to_holder(earlier, earlier.state[seat.key]), known_to_holder(game, seat)
    had_nothing = before and not (before.abilities or before.modifiers)
    return None if had_nothing and all(change.cause == "enabler" for change in changes) else known
