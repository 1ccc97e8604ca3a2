"""What has been passed on to the moderators, which of it still waits, and their own words in answer."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from modtool.activity.requests import Request
from modtool.activity.wishes import order_wished_for
from modtool.app.core import outbox
from modtool.app.core.kept import KeptMessage, period_of
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind, Outgoing, digest
from modtool.app.mail.inbox import MAX_SHOWN
from modtool.app.texts.replies import reply_to, with_links, worded
from modtool.game.events.seats import Away, Prod, Replace, SeatOffer
from modtool.game.events.votes import Ruling
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.notes import Fix
from modtool.venues.read_back import letters

_RECORD = "passed-on"
_GRANTING = {"replace": "Replace them", "away": "Record the absence", "prod": "Send the prod", "ruling": "Count it so"}
_NUMBERS = range(1000, 10_000)
_NUMBER = re.compile(r"\(no\. (\d{4})\)")
_SHORTEST_OF_OURS = 12  # letters. A shorter line, such as a role's name, may be the player's own.


@dataclass(frozen=True, kw_only=True)
class PassedOn:
    """What one person has put to the moderators, by PM or in the thread."""

    id: str  # of its first PM, or its first request in the thread
    number: int = 0  # in the subject of its forward. It follows from the id, so no old copy gives it to another.
    sender: str
    words: str
    time: float  # when they wrote
    passed_on: float = 0
    period: str = ""  # in which it was passed on
    post: int | None = None  # the number of their post, if they asked in the thread
    link: str | None = None
    thread: str | None = None  # as the game file names it
    chat: str = ""  # the team's thread, if they asked there
    job: str | None = None  # that would grant their wish
    arguments: dict[str, Any] = field(default_factory=dict)
    about: str | None = None  # set where the words are the host's own, about that player: "a silent player"
    needs_no_answer: bool = False  # the moderator has said so

    @property
    def where(self) -> str:
        """Where an answer goes."""
        return "the thread" if self.post else f"{self.sender}'s team chat" if self.chat else self.sender

    @property
    def order(self) -> Fix | None:
        return Fix(_GRANTING[self.job], f"record {self.job}", self.arguments) if self.job else None


def number_in(subject: str) -> int | None:
    """The number of the forward that a PM replies to."""
    return next(map(int, reversed(_NUMBER.findall(subject))), None)


def subject_of(one: PassedOn) -> str:
    if one.about:
        return f"{one.about}, {one.sender} (no. {one.number})"
    what = "asked in the thread by" if one.post else "asked in a chat by" if one.chat else "a PM from"
    return f"{what} {one.sender} (no. {one.number})"


def of_pms(opened: OpenGame, mail: Sequence[KeptMessage]) -> PassedOn:
    """One sender's PMs."""
    first, words = mail[0], "\n".join(words_of(opened, message) for message in mail)
    said = "\n".join([*(one.subject for one in mail if not one.subject.lower().startswith("re:")), words])
    wish = order_wished_for(opened.game, first.sender, said, mail[-1].sent)
    return with_wish(
        PassedOn(id=first.id, sender=first.sender, words=words, time=first.time, chat=chat_of(first)), wish
    )


def chat_of(message: KeptMessage) -> str:
    """The team's thread, if it is answered there."""
    return message.chat if message.team else ""


def of_requests(opened: OpenGame, requests: Sequence[Request], thread: str | None) -> PassedOn:
    """One author's requests in the thread."""
    post, words = requests[-1].post, "\n".join(request.text for request in requests)
    time = post.time or opened.now()
    one = PassedOn(id=id_of(requests[0]), sender=post.author, words=words, time=time.timestamp())
    one = replace(one, post=post.number, link=post.url, thread=thread)
    return with_wish(one, order_wished_for(opened.game, post.author, words, time))


def id_of(request: Request) -> str:
    return digest(request.post.id, request.text)


def with_wish(one: PassedOn, wish: Fix | None) -> PassedOn:
    return replace(one, job=wish.job.removeprefix("record "), arguments=dict(wish.arguments)) if wish else one


def words_of(opened: OpenGame, message: KeptMessage) -> str:
    """What its sender wrote, without any line of ours. Some write inside the quote, and some paste theirs."""
    theirs = (one for one in outbox.receipts(opened.records) if one.recipient == message.sender)
    ours = " ".join(letters(re.sub(r"\[[^\[\]]{1,300}\]", "", one.body)) for one in theirs)
    own = [line for line in message.own_lines if len(letters(line)) < _SHORTEST_OF_OURS or letters(line) not in ours]
    quoted = (line.removeprefix("> ") for line in message.text.split("\n"))
    is_ours_known = bool(ours) or not opened.game.state.seat_held_by(message.sender)
    lines = own or [line for line in quoted if is_ours_known and letters(line) not in ours]
    text = message.with_addresses("\n".join(lines))
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]} ... (the rest is in the inbox)"


def all_passed_on(opened: OpenGame) -> list[PassedOn]:
    return opened.records.read(_RECORD, PassedOn)


def numbered(opened: OpenGame, new: Iterable[PassedOn]) -> list[PassedOn]:
    taken, done = {one.number: one.id for one in all_passed_on(opened)}, []
    for one in new:
        first = int(digest(one.id, one.sender), 16)
        numbers = (_NUMBERS[(first + step) % len(_NUMBERS)] for step in range(len(_NUMBERS)))
        number = next((number for number in numbers if taken.get(number, one.id) == one.id), 0)
        taken[number] = one.id
        done.append(replace(one, number=number, passed_on=opened.now().timestamp(), period=period_of(opened.game)))
    return done


def store(opened: OpenGame, new: Iterable[PassedOn]) -> None:
    with opened.records.locked():
        opened.records.write(_RECORD, {one.id: one for one in (*all_passed_on(opened), *new)}.values())


def answers_to(one: PassedOn, receipts: Iterable[Receipt]) -> list[Receipt]:
    return [text for text in receipts if text.kind is Kind.MODERATORS_WORDS and str(one.number) in text.holds]


def still_waiting(opened: OpenGame) -> list[PassedOn]:
    """Those that are neither granted nor answered. An answer leaves a wish open until the phase ends."""
    told = (text for text in outbox.receipts(opened.records) if text.kind is Kind.MODERATORS_WORDS)
    answered = {number for text in told for number in text.holds}
    period, listed = period_of(opened.game), (one for one in all_passed_on(opened) if not one.needs_no_answer)
    unanswered = (one for one in listed if str(one.number) not in answered or (one.job and one.period == period))
    return [one for one in unanswered if not is_granted(opened.game, one)]


def is_granted(game: Game, one: PassedOn) -> bool:
    """True once a step like the one that it asks for has been recorded."""
    asked, player = datetime.fromtimestamp(one.time, UTC).replace(microsecond=0), one.arguments.get("player", "")
    if one.job == "ruling":
        return any(ruling.post == one.arguments["post"] for ruling in game.events_of(Ruling))
    granting: dict[str | None, tuple[type[Away | Prod | Replace | SeatOffer], ...]]
    granting = {"away": (Away,), "prod": (Prod,), "replace": (Replace, SeatOffer)}
    alike = (event for kind in granting.get(one.job, ()) for event in game.events_of(kind))
    return any(same_name(event.player) == same_name(player) and (event.time or asked) >= asked for event in alike)


def to_a_player(opened: OpenGame, name: str, text: str, answering: Collection[PassedOn], once: object) -> Outgoing:
    """The moderator's words as a PM. `once` tells it from the same words at another time."""
    subject = worded(opened, "answer" if answering else "told", "host-pm-subject")
    words = "\n".join([worded(opened, "from-the-moderator", "host-pm"), text])
    return reply_to(opened, _key(answering, name, text, once), name, subject, words, has_links=True)


def to_the_thread(opened: OpenGame, text: str, asked: PassedOn | None, once: object) -> Outgoing:
    """The moderator's words as a post. It quotes nothing, since a player's words would then pass for theirs."""
    renderer = opened.renderer()
    view = {"player": asked and asked.sender, "number": asked and asked.post, "link": asked and asked.link}
    body = renderer.render("moderators-words", lines=[with_links(renderer, line) for line in text.split("\n")], **view)
    post = outbox.post(_key([asked] if asked else [], None, text, once), body, opened.game)
    game = opened.game
    is_still_read = asked and asked.thread and asked.thread not in outbox.game_threads(game) - {game.thread}
    return replace(post, thread=asked.thread) if asked and is_still_read else post


def answer(opened: OpenGame, asked: PassedOn, text: str, once: object) -> Outgoing:
    """The answer goes where the question was asked."""
    if asked.post:
        return to_the_thread(opened, text, asked, once)
    pm = to_a_player(opened, asked.sender, text, [asked], once)
    return replace(pm, body=to_the_thread(opened, text, asked, once).body, thread=asked.chat) if asked.chat else pm


def _key(answering: Collection[PassedOn], *about: object) -> str:
    return f"moderator/{'+'.join(str(one.number) for one in answering)}/{digest(*about)}"
