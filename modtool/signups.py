"""Who has signed up, who has confirmed, and what of that is in doubt, from a thread and the PMs beside it."""

from collections import deque
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

from modtool.game.state import same_name
from modtool.markup import spoken_text, styled_lines
from modtool.order import When, order
from modtool.phrasebook import Phrase, phrase
from modtool.posts import Post
from modtool.words.signing_up import SignupKind, SignupReading, is_in_the_net, read_words
from modtool.words.small_talk import sentences_in, words_of

_SHOWN = 200  # characters


@dataclass(frozen=True)
class Said:
    """A post or a PM."""

    author: str
    id: str
    where: Phrase
    text: str
    when: When

    @property
    def key(self) -> str:
        """A digest of its id and its text, so an edit changes it."""
        return sha256(f"{self.id}\n{self.text}".encode(errors="replace")).hexdigest()[:16]

    @property
    def shown(self) -> str:
        line = " / ".join(self.text.split("\n"))
        return line if len(line) <= _SHOWN else f"{line[:_SHOWN]}..."


@dataclass(frozen=True)
class SignupRuling:
    """The moderator's word on one post or PM."""

    key: str
    kind: SignupKind | None = None  # None leaves it as it was taken


@dataclass(frozen=True)
class UnclearSignup:
    said: Said
    taken_as: SignupKind | None
    confirms: bool


@dataclass(frozen=True)
class Signups:
    players: tuple[str, ...]
    reserves: tuple[str, ...]
    spectators: tuple[str, ...]
    confirmed: frozenset[str]  # as `same_name` gives them
    queries: tuple[UnclearSignup, ...]
    onlookers: tuple[str, ...]  # who posted, and neither gave a command nor is in a query
    taken_off: frozenset[str]  # by the moderator's ruling, as `same_name` gives them
    withdrawn: tuple[str, ...]


@dataclass(frozen=True)
class Letter:
    """A PM. It changes no list unless the moderator says so."""

    said: Said
    only_confirms: bool
    confirms: bool = False


def read_signups(
    posts: Sequence[Post],
    moderators: Collection[str],
    places: int | None = None,
    *,
    roster: Collection[str] = (),
    dealt: When | None = None,
    letters: Iterable[Letter] = (),
    rulings: Iterable[SignupRuling] = (),
) -> Signups:
    """Makes the lists. Those past the last place wait among the reserves, and move up when someone leaves.

    `roster` has those who have a seat whatever the thread says, so that their leaving is a query.
    """
    hosts = set(map(same_name, moderators))
    names = set(map(words_of, {*moderators, *roster, *(post.author for post in posts)}))
    lists = _Lists(set(map(same_name, roster)), {ruling.key: ruling for ruling in rulings})
    unread = deque(letter for letter in letters if same_name(letter.said.author) not in hosts)
    for post in posts:
        while unread and order(unread[0].said.when, post.when) == "before":
            lists.enter(unread[0].said, _read_letter(unread.popleft(), names, lists))
        if same_name(post.author) not in hosts:
            is_dealt = dealt is not None and order(post.when, dealt) != "before"
            lists.enter(*_read_post(post, names, lists.has(post.author), is_dealt))
    for letter in unread:
        lists.enter(letter.said, _read_letter(letter, names, lists))
    standing, queries = lists.standing.values(), lists.open_queries()
    players = [name for name, kind in standing if kind == "in"][:places]
    seated = set(players)
    known = {*hosts, *lists.standing, *lists.confirmed, *(same_name(query.said.author) for query in queries)}
    return Signups(
        tuple(players),
        tuple(name for name, kind in standing if kind in ("in", "reserve") and name not in seated),
        tuple(name for name, kind in standing if kind == "spectate"),
        frozenset(lists.confirmed),
        queries,
        tuple(dict.fromkeys(post.author for post in posts if same_name(post.author) not in known)),
        frozenset(lists.taken_off),
        tuple(name for name, kind in standing if kind == "out"),
    )


@dataclass
class _Lists:
    roster: set[str]
    rulings: dict[str, SignupRuling]
    standing: dict[str, tuple[str, SignupKind]] = field(default_factory=dict)  # in the order of taking their places
    confirmed: set[str] = field(default_factory=set)
    taken_off: set[str] = field(default_factory=set)
    _queries: list[UnclearSignup] = field(default_factory=list)
    _last_sure: dict[str, list[When]] = field(default_factory=dict)

    def has(self, name: str) -> bool:
        return same_name(name) in self.roster or self._held(same_name(name)) in ("in", "reserve")

    def enter(self, said: Said, reading: SignupReading) -> None:
        key = same_name(said.author)
        kind, held, is_sure = reading.kind, self._held(key), reading.is_sure
        if kind == "spectate" and self.has(said.author):
            kind, is_sure = None, False  # a tag may only be a bookmark; leaving takes /out
        elif key in self.roster and kind in ("out", "reserve"):
            is_sure = False
        elif key in self.roster and held is None and not is_sure:
            self.standing[key], held = (said.author, "in"), "in"
        if ruling := self.rulings.get(said.key):
            kind = ruling.kind or kind
            self.taken_off |= {key} if ruling.kind == "out" else set()
        elif not is_sure:
            self._queries.append(UnclearSignup(said, kind, reading.confirms))
        if is_sure and (kind or reading.confirms):
            self._last_sure.setdefault(key, []).append(said.when)
        if kind and kind != held:
            self.standing.pop(key, None)
            self.standing[key] = (said.author, kind)
        if reading.confirms:
            self.confirmed.add(key)
        elif kind == "out":
            self.confirmed.discard(key)

    def open_queries(self) -> tuple[UnclearSignup, ...]:
        """The queries, without those whose authors have since made themselves clear."""
        return tuple(query for query in self._queries if not self._is_cleared_up(query.said))

    def _is_cleared_up(self, said: Said) -> bool:
        return any(order(said.when, later) == "before" for later in self._last_sure.get(same_name(said.author), ()))

    def _held(self, key: str) -> SignupKind | None:
        return self.standing[key][1] if key in self.standing else None


def _read_post(post: Post, names: Collection[str], is_listed: bool, is_dealt: bool) -> tuple[Said, SignupReading]:
    """Reads one post. Marked words are watched like a player's. A command quoted, in code or struck out is a doubt."""
    runs = [run for line in styled_lines(post.html) for run in line.runs if run.text.strip()]
    text = spoken_text(post.html)
    is_marked = any(run.style.spoken and (run.style.bold or run.style.colour or run.style.vote_tag) for run in runs)
    unsaid = [run for run in runs if not run.style.spoken and _has_a_command(run.text)]
    reading = read_words(text, names, is_watched=is_listed or is_marked or bool(unsaid), is_dealt=is_dealt)
    own = [run for run in unsaid if not run.style.quoted] if any(sentences_in(text)) else unsaid
    meant = [run.text for run in own if is_listed or not run.style.struck]
    if meant and not (reading.kind or reading.confirms):
        text, reading = "\n".join(filter(None, [*meant, text])), replace(reading, is_sure=False)
    when = post.when.placed("thread", post.number)
    return Said(post.author, f"post/{post.id}", phrase("setup.said-in-post", number=post.number), text, when), reading


def _read_letter(letter: Letter, names: Collection[str], lists: _Lists) -> SignupReading:
    if letter.only_confirms:
        return SignupReading(confirms=True)
    is_listed = lists.has(letter.said.author)
    reading = read_words(letter.said.text, names, is_watched=is_listed, is_dealt=False)
    is_sure = reading.is_sure and reading.kind in (None, "in" if is_listed else "out")
    return SignupReading(confirms=letter.confirms, is_sure=is_sure)


def _has_a_command(text: str) -> bool:
    return any(is_in_the_net(clause) for sentence in sentences_in(text) for clause in sentence)
