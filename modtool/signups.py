"""Who has signed up, and who has confirmed, from the commands in a thread."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from modtool.game.state import same_name
from modtool.markup import spoken_text
from modtool.posts import Post

Wish = Literal["in", "out", "reserve", "spectate", "confirm"]

_WORDS: dict[Wish, str] = {
    "reserve": r"reserve|replacement|replace|substitute|sub|backup|alt(?:ernate)?",
    "spectate": r"tag(?:ged)?|spectat(?:e|or|ing)|spec(?:cy)?",
    "in": r"(?:pre-?)?in+|join|sign-?up",
    "out": r"out",
    "confirm": r"confirm(?:ed|ing)?",
}
# Not the middle of a web address or of "in/out", nor a tag such as [/sub].
_COMMAND = re.compile(rf"(?<![\w/\[<])/(?:{'|'.join(f'(?P<_{w}>{p})' for w, p in _WORDS.items())})(?![\w-]|/\w)", re.I)
_AS = r"[ ,(:-]*(?:(?:but|only|just|as|to|for|an?|the) ){0,4}"
_IN_AS: dict[Wish, re.Pattern[str]] = {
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
_CONTEXT = 80  # how far from a command the words around it are read


@dataclass(frozen=True)
class Query:
    """A command that the moderator should look at."""

    post: Post
    text: str
    taken_as: Wish | None


@dataclass(frozen=True)
class Signups:
    players: tuple[str, ...]
    reserves: tuple[str, ...]
    spectators: tuple[str, ...]
    confirmed: frozenset[str]  # as `same_name` gives them
    queries: tuple[Query, ...]


def read_signups(posts: Sequence[Post], moderators: Collection[str], places: int | None = None) -> Signups:
    """Those past the last place wait among the reserves, and move up when someone leaves."""
    hosts = set(map(same_name, moderators))
    standing: dict[str, tuple[str, Wish]] = {}  # in the order that they took their places
    confirmed, queries = set(), []
    for post in posts:
        key = same_name(post.author)
        for wish, text, sure in () if key in hosts else _commands(post):
            held = standing[key][1] if key in standing else None
            if wish == "spectate" and held in ("in", "reserve"):
                wish, sure = None, False  # a tag may only be a bookmark; leaving takes /out
            if not sure:
                queries.append(Query(post, text, wish))
            if wish == "confirm":
                confirmed.add(key)
            elif wish and wish != held:
                standing.pop(key, None)
                standing[key] = (post.author, wish)
            if wish == "out":
                confirmed.discard(key)
    players = [name for name, wish in standing.values() if wish == "in"][:places]
    seated = set(players)
    return Signups(
        tuple(players),
        tuple(name for name, wish in standing.values() if wish in ("in", "reserve") and name not in seated),
        tuple(name for name, wish in standing.values() if wish == "spectate"),
        frozenset(confirmed),
        tuple(queries),
    )


def _commands(post: Post) -> Iterator[tuple[Wish | None, str, bool]]:
    """Each command's meaning, the words around it, and whether that meaning is sure."""
    for sentence in _SENTENCE.split(spoken_text(post.html)):
        for found in _COMMAND.finditer(sentence):
            before = sentence[max(0, found.start() - _CONTEXT) : found.start()]
            after = sentence[found.end() : found.end() + _CONTEXT]
            wish, sure = _meaning(next(w for w in _WORDS if found[f"_{w}"]), before, after)
            yield wish, before + found[0] + after, sure


def _meaning(wish: Wish, before: str, after: str) -> tuple[Wish | None, bool]:
    if wish == "in":
        wish = next((other for other, words in _IN_AS.items() if words.match(after)), wish)
    clause = re.split(r"[,:]| so\b| but\b", before)[-1]
    if clause.endswith(('"', "“", "'", "‘")) or _HEDGE.search(clause):
        return None, False  # talk about the command
    # "/out, I can't make it" gives a reason, not a condition.
    hedged = _HEDGE.search(re.split(r"[,:(]| - ", after)[0]) or re.search(r"(?i)\b(?:if|unless)\b", before + after)
    if clause.strip() and hedged:
        return None, False
    return wish, wish in ("reserve", "spectate") or not (hedged or _FOR_ANOTHER.match(after))
