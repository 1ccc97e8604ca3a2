"""What is kept of a post in a chat, or of a PM to a team: an order, a lookalike, or words for the moderator."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from modtool.activity.requests import words_for_the_moderator
from modtool.app.core.kept import KeptMessage
from modtool.app.core.known_accounts import Register
from modtool.app.core.open_game import OpenGame
from modtool.app.texts.replies import worded
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.night.chat_orders import ChatWords, orders_in
from modtool.posts import Post
from modtool.roles.knowledge import GROUPS, chats_of
from modtool.submissions.messages import seat_when_sent
from modtool.venues.venue import Member


def words_of(html: str, game: Game, message: KeptMessage) -> ChatWords:
    """Only a living player gives orders."""
    seat, _ = seat_when_sent(game, message.sender, message.when)
    return orders_in(html, game, seat, is_pm=not message.chat) if seat and seat.alive else ChatWords()


def as_an_order(message: KeptMessage, words: ChatWords) -> KeptMessage | None:
    if words.order:
        return replace(message, said_as="order", text=words.order, problem=message.problem or words.problem)
    return replace(message, said_as="lookalike", text=words.lookalike) if words.lookalike else None


def as_a_question(opened: OpenGame, message: KeptMessage, html: str) -> Iterator[KeptMessage]:
    """What it says to the moderator, as a message of its own."""
    requests = words_for_the_moderator(Post(0, "", message.sender, None, html), opened.game)
    if text := "\n".join(request.text for request in requests):
        subject = message.subject or worded(opened, "question-subject", "chats")
        yield replace(message, id=f"{message.id}/asks", said_as="question", subject=subject, text=text, problem=None)


def sorted_pm(opened: OpenGame, message: KeptMessage, html: str, to: Collection[Member]) -> list[KeptMessage]:
    """The PM as it is, unless it also went to the sender's partners and to no other player."""
    game = opened.game
    seat = game.state.seat_held_by(message.sender)
    is_a_ballot = game.state.phase == "day" and game.rules.voting == "private"
    if len(to) < 2 or seat is None or is_a_ballot or not game.state.has_roles:
        return [message]
    names = map(Register(opened, opened.forum_url or "").name_of, to)
    others = {same_name(name) for name in names if not game.is_moderator(name)}
    others -= {same_name(seat.name), same_name(opened.logged_in.name)}
    for chat in chats_of(game, seat) if others else ():
        if others <= {same_name(name) for key in chat.seats for name in game.state[key].names}:
            shared = replace(message, said_as="talk", team="" if chat.kind in GROUPS else chat.kind)
            return [as_an_order(shared, words_of(html, game, shared)) or shared, *as_a_question(opened, shared, html)]
    return [message]
