"""Who has signed up, and who has confirmed, from the commands in a thread."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from modtool.game.state import same_name
from modtool.markup import spoken_text
from modtool.posts import Post
from modtool.words.agreeing import confirms

SignupKind = Literal["in", "out", "reserve", "spectate", "confirm"]

_WORDS: dict[SignupKind, str] = {
    "reserve": r"reserve|replacement|replace|substitute|sub|backup|alt(?:ernate)?",
    "spectate": r"tag(?:ged)?|spectat(?:e|or|ing)|spec(?:cy)?",
    "in": r"(?:pre-?)?in+|join|sign-?up",
    "out": r"out",
    "confirm": r"confirm(?:ed|ing)?",
}
# Not the middle of a web address or of "in/out", nor a tag such as [/sub].
_COMMAND = re.compile(rf"(?<![\w/\[<])/(?:{'|'.join(f'(?P<_{w}>{p})' for w, p in _WORDS.items())})(?![\w-]|/\w)", re.I)
# Whole clauses that say the same without the slash.
_PLAIN: dict[SignupKind, re.Pattern[str]] = {
    "in": re.compile(
        r"(?:(?:ok(?:ay)?|yes|yeah|sure|oh|then|and|so|please) )*"
        r"(?:[\\!#]?in+|i(?:['’]?m| am) (?:so |also |totally |definitely )?(?:in|down|game)|(?:count|deal|pencil) me in"
        r"|sign(?: me|ing)? up|put me (?:in|down)|add me|joining"
        r"|i(?:['’]?ll| will|(?:['’]d| would) (?:like|love) to| want to) (?:play|join))"
        r"(?: (?:please|too|as well|again|then|for sure|(?:for )?this(?: one| game)?))*",
        re.I,
    ),
    "out": re.compile(
        r"[\\!#]out|i(?:['’]?m| am) out|count me out|take me off.*|.*\b(?:drop(?:ping)? out|withdraw)\b.*", re.I
    ),
}
_AS = r"[ ,(:-]*(?:(?:but|only|just|as|to|for|an?|the) ){0,4}"
_IN_AS: dict[SignupKind, re.Pattern[str]] = {
    "reserve": re.compile(rf"{_AS}(?:{_WORDS['reserve']})s?\b", re.I),
    "spectate": re.compile(rf"{_AS}(?:{_WORDS['spectate']}|watch)\b", re.I),
}
_HEDGE = re.compile(
    r"\b(?:not|never|cannot|might|may|maybe|would|could|should|if|unless|probably|later|next|"
    r"how|who|you|they|he|she|type|post|say|said|write)\b|n['’]t\b|\?",
    re.I,
)
_FOR_ANOTHER = re.compile(r" (?:for (?!sure|real|now|this|the|me\b|an?\b)|@)", re.I)
_SENTENCE = re.compile(r"(?<=[.!?;]) |\n")
_CLAUSE_START = re.compile(r"[,:]| so\b| but\b")
_CLAUSE_END = re.compile(r"[,:(]| - ")
_CONDITION = re.compile(r"(?i)\b(?:if|unless)\b")
_CONTEXT = 80  # how far from a command the words around it are read


@dataclass(frozen=True)
class UnclearSignup:
    """A command that the moderator should look at."""

    post: Post
    text: str
    taken_as: SignupKind | None


@dataclass(frozen=True)
class Signups:
    players: tuple[str, ...]
    reserves: tuple[str, ...]
    spectators: tuple[str, ...]
    confirmed: frozenset[str]  # as `same_name` gives them
    queries: tuple[UnclearSignup, ...]
    onlookers: tuple[str, ...]  # who posted, and neither gave a command nor is in a query


def read_signups(posts: Sequence[Post], moderators: Collection[str], places: int | None = None) -> Signups:
    """Those past the last place wait among the reserves, and move up when someone leaves."""
    hosts = set(map(same_name, moderators))
    standing: dict[str, tuple[str, SignupKind]] = {}  # in the order that they took their places
    confirmed, queries = set(), []
    for post in posts:
        key = same_name(post.author)
        for kind, text, sure in () if key in hosts else _commands(post):
            held = standing[key][1] if key in standing else None
            if kind == "spectate" and held in ("in", "reserve"):
                kind, sure = None, False  # a tag may only be a bookmark; leaving takes /out
            if not sure:
                queries.append(UnclearSignup(post, text, kind))
            if kind == "confirm":
                confirmed.add(key)
            elif kind and kind != held:
                standing.pop(key, None)
                standing[key] = (post.author, kind)
            if kind == "out":
                confirmed.discard(key)
    players = [name for name, kind in standing.values() if kind == "in"][:places]
    seated = set(players)
    known = {*hosts, *standing, *confirmed, *(same_name(query.post.author) for query in queries)}
    return Signups(
        tuple(players),
        tuple(name for name, kind in standing.values() if kind in ("in", "reserve") and name not in seated),
        tuple(name for name, kind in standing.values() if kind == "spectate"),
        frozenset(confirmed),
        tuple(queries),
        tuple(dict.fromkeys(post.author for post in posts if same_name(post.author) not in known)),
    )


def _commands(post: Post) -> Iterator[tuple[SignupKind | None, str, bool]]:
    """Each command's meaning, the words around it, and whether that meaning is sure."""
    text = spoken_text(post.html)
    if not _COMMAND.search(text):
        yield from _in_plain_words(text)
    for sentence in _SENTENCE.split(text):
        for found in _COMMAND.finditer(sentence):
            before = sentence[max(0, found.start() - _CONTEXT) : found.start()]
            after = sentence[found.end() : found.end() + _CONTEXT]
            kind, sure = _meaning(next(w for w in _WORDS if found[f"_{w}"]), before, after)
            yield kind, before + found[0] + after, sure


def _in_plain_words(text: str) -> Iterator[tuple[SignupKind | None, str, bool]]:
    """A sign-up in plain words is always pointed out. So is a withdrawal, which only the moderator can be sure of."""
    for sentence in _SENTENCE.split(text):
        clauses = [re.sub(r"^[^\w\\!#]+|\W+$", "", clause) for clause in _CLAUSE_END.split(sentence)]
        if any(map(_PLAIN["in"].fullmatch, clauses)):
            kind = next((other for other in _IN_AS if re.search(rf"(?i)\b(?:{_WORDS[other]})\b", text)), "in")
            yield None if _HEDGE.search(sentence) or kind != "in" else "in", sentence[: 2 * _CONTEXT], False
        elif any(map(_PLAIN["out"].fullmatch, clauses)):
            yield None, sentence[: 2 * _CONTEXT], False
    if len(text) < _CONTEXT and re.search(r"(?i)\bconfirm", text) and confirms(text):
        yield "confirm", text, True


def _meaning(kind: SignupKind, before: str, after: str) -> tuple[SignupKind | None, bool]:
    if kind == "in":
        kind = next((other for other, words in _IN_AS.items() if words.match(after)), kind)
    clause = _CLAUSE_START.split(before)[-1]
    if clause.endswith(('"', "“", "'", "‘")) or _HEDGE.search(clause):
        return None, False  # talk about the command
    # "/out, I can't make it" gives a reason, not a condition.
    hedged = _HEDGE.search(_CLAUSE_END.split(after)[0]) or _CONDITION.search(before + after)
    if clause.strip() and hedged:
        return None, False
    return kind, kind in ("reserve", "spectate") or not (hedged or _FOR_ANOTHER.match(after))
