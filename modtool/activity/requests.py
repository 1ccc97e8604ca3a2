"""Requests to the moderator, and which of them still wait for an answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from modtool.activity.chronicle import Chronicle
from modtool.game.model import Game
from modtool.infer.posted_counts import posted_counts
from modtool.markup import Line, styled_lines, untagged
from modtool.posts import Post
from modtool.votes.commands import vote_lines
from modtool.votes.reading import MAX_COMMANDS

_MOD = r"(?:mod(?:erator)?s?|gm|hosts?)"
_COUNT = r"\b(?:vote ?counts?|vc|tally)\b"
_CHORE = rf"(?:{_COUNT}|\b(?:prods?|replace(?:ment)?|extension|extend|sub out)\b)"
_POLITE = r"\b(?:please|pls|plz|request(?:ing)?|(?:can|could|may) (?:we|i|you))\b"
_ASKS = re.compile(
    rf"(?i){_POLITE}.{{0,40}}{_CHORE}|{_CHORE}.{{0,40}}(?:{_POLITE}|\?)"
    r"|^\W*(?:prod\b(?![ -]?(?:dodg|rec|ack))|replace me|/out\b)"
)
LEAVING = r"\b(?:i|me)\b.{0,30}\b(?:replac(?:e|ed|ing)|sub(?:bed|bing)?|drop(?:ping)?) out\b|\breplace me\b"
_BOLD = re.compile(r"<(?:b|strong)\b|bold|font-weight|bbcode-b|mycode_b|text-strong")
# Every request has one of these, or a piece of a moderator's name.
_STEMS = ("mod", "gm", "host", "count", "vc", "tally", "prod", "replac", "exten", "sub", "drop", "/out")


@dataclass(frozen=True)
class Request:
    post: Post
    text: str

    @property
    def wants_count(self) -> bool:
        return bool(re.search(_COUNT, self.text, re.IGNORECASE))


def requests_in(post: Post, game: Game) -> Iterator[Request]:
    if not _BOLD.search(post.html.lower()) or not _may_ask(game.moderators).search(untagged(post.html)):
        return
    names = "|".join([_MOD, *map(re.escape, game.moderators)])
    addressed = re.compile(
        rf"(?i)@ ?(?:{names})(?!\w)"
        rf"|^\W*(?:(?:hey|hi|hello|dear|btw|to|to the),? )?(?:{names})(?![\w'’])|, (?:{names})\W*$"
    )
    lines = [line for line in styled_lines(post.html) if _spoken(line)]
    votes = vote_lines(post.html, game.rules)[:MAX_COMMANDS]
    for place, line in enumerate(lines):
        bold, text = _spoken(line, bold=True), _spoken(line)
        # The name alone is often left plain, as a mention, before a request in bold.
        is_named = bold and addressed.match(text) and not any(bold in vote for vote in votes)
        if is_named or addressed.search(bold) or _ASKS.search(bold):
            is_heading = not addressed.sub("", text).strip(" :,-") and place + 1 < len(lines)
            yield Request(post, f"{text} {_spoken(lines[place + 1])}" if is_heading else text)


def words_for_the_moderator(post: Post, game: Game) -> list[Request]:
    """The requests in bold, and any plain line that mentions or addresses a moderator, or asks to leave the game."""
    if not _may_ask(game.moderators).search(plain := untagged(post.html)):
        return []
    requests = list(requests_in(post, game))
    net = _wide_net(game.moderators)
    if not net.search(plain):
        return requests
    lines = [text for line in styled_lines(post.html) if (text := _spoken(line))]
    for place, text in enumerate(lines):
        if net.search(text) and not any(text in request.text for request in requests):
            is_heading = len(text.split()) == 1
            requests.append(Request(post, " ".join(lines[place : place + 1 + is_heading])))
    return requests


@cache
def _wide_net(moderators: tuple[str, ...]) -> re.Pattern[str]:
    names = "|".join([_MOD, *map(re.escape, moderators)])
    unpunctuated = rf"\b{_MOD} (?:can|could|may|please|pls|i)\b|(?:\bplease|,) {_MOD}\b(?!['’]| \w)"
    return re.compile(rf"(?i)@ ?(?:{names})(?!\w)|(?<![\w'’])(?:{names}) ?[:,] |(?<!the ){unpunctuated}|{LEAVING}")


@cache
def _may_ask(moderators: tuple[str, ...]) -> re.Pattern[str]:
    """Whether the post may hold a request, at a quick look. A smiley may break up a name, so a piece will do."""
    pieces = (piece for name in moderators for piece in re.split(r"\W+", name.lower()))
    return re.compile("|".join([*_STEMS, *pieces]))


def unanswered(chronicle: Chronicle) -> list[Request]:
    """The requests of the latest day and its night that no moderator has answered."""
    days = [cycle.day for cycle in chronicle.cycles[-1:]]
    counts = cache(lambda: {count.post.id for day in days for count in posted_counts(day, day.posts)})
    waiting: list[Request] = []
    for entry in chronicle.recent_posts:
        if not entry.by_moderator:
            waiting += requests_in(entry.post, chronicle.game)
        elif waiting:
            waiting = _left_waiting(waiting, entry.post, entry.post.id in counts())
    return waiting


def _left_waiting(waiting: list[Request], reply: Post, is_count: bool) -> list[Request]:
    """The requests that a reply leaves open. One that quotes or names some askers answers only those."""
    text = " ".join(line.text for line in styled_lines(reply.html)).casefold()

    def is_meant(request: Request) -> bool:
        name = ("@ ?" if is_count else r"(?<!\w)") + re.escape(request.post.author.casefold()) + r"(?!\w)"
        return request.text[:60].casefold() in text or bool(re.search(name, text))

    others = [request for request in waiting if not is_meant(request)]
    if is_count:
        return [request for request in others if not request.wants_count]
    return others if len(others) < len(waiting) else []


def _spoken(line: Line, bold: bool = False) -> str:
    runs = (run.text if run.style.spoken and (run.style.bold or not bold) else " " for run in line.runs)
    return " ".join("".join(runs).split())[:1000]
