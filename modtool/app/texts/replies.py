"""Answering players' PMs: which action counts, and what else a PM holds that a moderator must read."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, replace
from itertools import chain, zip_longest
from textwrap import shorten
from typing import Any

from modtool.app.core.chats import is_on_the_forum
from modtool.app.core.kept import KeptMessage
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import receipts
from modtool.app.core.outgoing import Kind, Outgoing
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.report import Report
from modtool.order import order
from modtool.render.dialects import safe_url
from modtool.render.marked import Marked
from modtool.render.templates import Renderer
from modtool.roles.knowledge import chats_of
from modtool.submissions.clauses import HiddenNames, beyond_courtesy
from modtool.submissions.phrases import CHANGE
from modtool.submissions.submission import Submission
from modtool.submissions.verdicts import PASSED_ON, Reply, SubmissionVerdict
from modtool.venues import is_url


class Acknowledgements:
    """What each player may be told of what they sent tonight. Every front's answers come from here."""

    def __init__(self, opened: OpenGame, report: Report, oldest_first: Sequence[Submission]) -> None:
        self.opened, self.verdicts = opened, {verdict.id: verdict for verdict in report.verdicts}
        self.accepted: dict[str, list[SubmissionVerdict]] = {}  # by player, the one that counts last
        self.is_order_known = not report.time_questions
        self.shared = {one.id for one in oldest_first if one.is_shared}
        known = (self.verdicts[one.id] for one in oldest_first if one.id in self.verdicts)
        for verdict in sorted(known, key=lambda verdict: verdict.status == "counted"):
            if verdict.status in ("counted", "replaced"):
                self.accepted.setdefault(verdict.sender, []).append(verdict)

    def counting_for(self, id: str) -> str:
        """The id of the submission that has taken this one's place, or else its own.

        A player's last always stands for itself, even if a partner's has replaced it: anything else would tell of that.
        """
        verdict = None if id in self.shared else self.verdicts.get(id)
        return self.accepted[verdict.sender][-1].id if verdict and verdict.status == "replaced" else id

    def text(self, id: str, passed_on: Reply | None = PASSED_ON) -> str:
        """The answer to a submission. `passed_on` is what to say of one that only the moderator can take further."""
        verdict = self.verdicts.get(self.counting_for(id))
        if id in self.shared:
            return self._to_a_team(verdict)
        if verdict is None or verdict.reply is None:
            said = [worded(self.opened, "no-action")]
        else:
            reply = passed_on if verdict.reply == PASSED_ON else verdict.reply
            said = [worded(self.opened, **asdict(reply))] if reply else []
        if verdict and verdict.status in ("refused", "ignored") and verdict.sender in self.accepted:
            last = self.accepted[verdict.sender][-1].reply
            said += [worded(self.opened, "last-accepted", action=last.action)] if last and last.action else []
        return " ".join(said)

    def _to_a_team(self, verdict: SubmissionVerdict | None) -> str:
        """It repeats nothing that was sent in private."""
        if verdict is None or verdict.reply is None:
            return worded(self.opened, "no-order", "chats")
        if verdict.replaced_by in self.shared and self.is_order_known:
            return worded(self.opened, "overtaken", "chats")
        return worded(self.opened, **asdict(verdict.reply))

    def no_longer(self, id: str) -> str:
        """What a team is told once an order that it has seen is replaced by one that it has not. Else empty."""
        verdict = self.verdicts.get(id)
        if verdict is None or verdict.replaced_by in (None, *self.shared) or not self.is_order_known:
            return ""
        if (private := self.verdicts.get(verdict.replaced_by or "")) and private.replaced_by in self.shared:
            return ""  # the team has seen a later one still
        return worded(self.opened, "overtaken-in-private", "chats", action=verdict.understood)

    def worth_answering(self, ids: Sequence[str], answered: Collection[str]) -> list[str]:
        """Those of the ids that need an answer of their own. A change of mind gets one, whichever ways it came."""
        named = {*answered, *ids}
        due = []
        for id in reversed([id for id in ids if id not in answered]):
            if (counting := self.counting_for(id)) == id or counting not in named:
                due.append(id)
                named.add(counting)
        return due[::-1]


def worded(opened: OpenGame, kind: str, template: str = "answer", **view: Any) -> str:
    """One of a template's sentences to a player, as plain text."""
    return opened.pm_renderer("text").render(template, kind=kind, **view).strip()


def reply_to(
    opened: OpenGame,
    key: str,
    recipient: str,
    subject: str,
    text: str,
    link: str | None = None,
    *,
    has_links: bool = False,
) -> Outgoing:
    """A PM of plain `text`, which may hold a player's words.

    Unless it `has_links`, only `link` and the addresses of the forum's threads and posts can be followed.
    """
    about = f"{opened.game.title}: {subject}" if opened.game.title else subject[:1].upper() + subject[1:]
    renderer = opened.pm_renderer()

    def is_ours(address: str) -> bool:
        return is_url(address) and is_on_the_forum(opened, address)

    def shown(line: str) -> str:
        if link and line.endswith(link):
            return renderer.link(line.removesuffix(link).rstrip(), link)
        words, _, last = line.rpartition("  ")  # as a `Link` is shown
        if words and " " not in last and is_ours(last):
            return renderer.link(words, last)
        if has_links:
            return with_links(renderer, line)
        return with_links(renderer, line, is_ours) if opened.game.is_moderator(recipient) else line

    body = renderer.render("reply", player=recipient, lines=list(map(shown, text.split("\n"))))
    return Outgoing(key=key, recipient=recipient, subject=about, body=body)


def with_links(renderer: Renderer, line: str, may_link: Callable[[str], bool] = bool) -> Marked:
    """The line as text, but each web address that stands alone is a link that shows where it leads."""
    pieces = re.split(r"(?<![^\s(<])(https?://[^\s\[\]<>\"]{0,1000}[\w/=-])(?=[.,;:!?)>]{0,5}(?!\S))", line)
    links = (
        renderer.link(Marked(safe_url(one)), one) if may_link(one) else renderer.dialect.escape(one)
        for one in pieces[1::2]
    )
    words = map(renderer.dialect.escape, pieces[::2])
    return Marked("".join(chain.from_iterable(zip_longest(words, links, fillvalue=""))))


def answer_to(opened: OpenGame, message: KeptMessage, text: str, asked_for: str | None = None) -> Outgoing:
    """The answer to a PM. Its subject gives the PM's time, since its number would tell how many the others sent."""
    subject = answer_subject(opened, _time_of(opened, message), _about(opened, message, asked_for))
    if message.claims and message.problem:  # to whoever it seems to be from. A player is spared a forger's words.
        shown = shorten(" / ".join(message.own_lines), 200) if opened.game.is_moderator(message.claims) else ""
        text = worded(opened, "no-code", "host-pm", subject=shown)
    answer = reply_to(opened, f"answer/{message.number}", message.claims or message.sender, subject, text)
    if message.chat and message.team:
        about = worded(opened, "about-a-post", "chats", player=message.sender, time=_time_of(opened, message))
        body = opened.renderer().render("chat-post", lines=[about, *text.split("\n")])
        answer = replace(answer, body=body, thread=message.chat)
    elif message.chat:
        subject = worded(opened, "post-subject", "chats", time=_time_of(opened, message))
        answer = reply_to(opened, answer.key, message.sender, subject, text)
    deadline = opened.game.state.deadline
    return replace(answer, answers_a_late_pm=deadline is not None and order(message.when, deadline) == "after")


def answer_subject(opened: OpenGame, time: str, about: str) -> str:
    """It does without `about` where the venue would shorten it, since the title tells one game's PMs from another's."""
    subject = worded(opened, "subject", "action-answer", time=time, about=about)
    room = opened.venue.limits.subject - len(f"Re: {opened.game.title}: ") if opened.venue else len(subject)
    return answer_subject(opened, time, "") if about and len(subject) > room else subject


def _about(opened: OpenGame, message: KeptMessage, asked_for: str | None) -> str:
    """What an answer is about. For a player it is a request that anyone can make, or else only the phase."""
    sender = message.claims or message.sender
    if opened.game.is_moderator(sender):
        return worded(opened, asked_for or "order", "answer-subject", number="")
    phase, number = (*message.period.split("-"), "")[:2]
    if phase == "setup":
        is_dealt = opened.game.state.has_roles and opened.game.state.seat_held_by(sender)
        phase = "confirming" if is_dealt else "joining"
    return worded(opened, asked_for or phase, "answer-subject", number=number)


def answers_to(opened: OpenGame, message: KeptMessage, text: str) -> list[Outgoing]:
    """The answer, and for a PM to a team, a copy for each of the sender's living partners."""
    answer, state = answer_to(opened, message, text), opened.game.state
    seat = state.seat_held_by(message.sender)
    if message.chat or not message.team or message.said_as == "question" or seat is None:
        return [answer]
    partners = [state[key] for chat in chats_of(opened.game, seat) if chat.kind == message.team for key in chat.seats]
    view = {"player": message.sender, "time": _time_of(opened, message)}
    subject, about = (worded(opened, kind, "chats", **view) for kind in ("copy-subject", "about-a-pm"))
    names = [partner.name for partner in partners if partner.alive]
    return [answer, *(reply_to(opened, f"{answer.key}/to/{name}", name, subject, f"{about}\n{text}") for name in names)]


def about_a_lookalike(opened: OpenGame, message: KeptMessage) -> str:
    return worded(opened, "lookalike", "chats", action=shorten(message.text, 200))


def _time_of(opened: OpenGame, message: KeptMessage) -> str:
    # In the hour that autumn repeats, one end is the time that the forum shows, and the other may be a look's.
    is_exact = message.sent.second or message.sent.microsecond
    sent = message.when.latest if is_exact and not message.chat else message.sent
    return f"{sent.astimezone(opened.game.rules.zone):%H:%M %Z}"


def answered_ids(opened: OpenGame) -> set[str]:
    """The ids of the submissions that have an answer in the outbox."""
    return {receipt.about[0] for receipt in receipts(opened.records) if receipt.kind is Kind.ANSWER}


def other_words(game: Game, seat: Seat | None, text: str, read: str = "") -> list[str]:
    """The clauses that are neither courtesy nor among the words that an order was `read` from."""
    names = HiddenNames(game, seat)
    said = (names.show(one) for one in beyond_courtesy(names.hide(text), names) if not CHANGE.fullmatch(one))
    return [words for words in said if words.casefold() not in read.replace("’", "'").casefold()]
