"""From a sign-up thread to a list of players, a roster file or the game's roster."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from modtool.app.core.loader import NO_THREAD
from modtool.app.core.open_game import OpenGame
from modtool.app.core.submissions import submissions_in
from modtool.app.plans import Plan, recording, sending
from modtool.app.setup.confirmations import confirms_role, only_confirms_role, pointed_out, signups_in
from modtool.app.setup.edits import change_heading
from modtool.app.setup.side_lists import Standing, standing_in
from modtool.errors import ModtoolError, WrongUse
from modtool.files import write_file
from modtool.game.events.deal import Deal
from modtool.game.model import Player
from modtool.game.roster import parse_roster, read_roster, roster_text
from modtool.game.state import same_name
from modtool.notes import NEXT, Blank, Note, fix, info, secret, warning
from modtool.order import When, order
from modtool.phrasebook import phrase
from modtool.roles.setups import last_deal, setup_of
from modtool.signups import Signups
from modtool.submissions.lines import read_submissions
from modtool.submissions.submission import Submission
from modtool.venues import same_thread

_THREAD, _CONFIRMED = "signup-thread", "confirmed"


@dataclass(frozen=True)
class SignupList:
    opened: OpenGame
    engine: str | None
    view: dict[str, Any]  # as the JSON and the template get it
    notes: tuple[Note, ...]
    onlookers: tuple[str, ...] = ()  # they posted, and did not sign up
    standing: Standing = field(default_factory=dict)

    @property
    def players(self) -> tuple[str, ...]:
        if not self.view["players"]:
            raise ModtoolError("Nobody has signed up in that thread, so nothing was written.")
        return tuple(self.view["players"])

    def text(self, format: str | None = None) -> str:
        return self.opened.renderer(format, self.engine, self.opened.game_or_blank).render("signups", **self.view)


@dataclass(frozen=True)
class SignupThread:
    """Where sign-ups are taken. The address is in the game file, and only an older game's record has it."""

    url: str
    places: int | None = None


@dataclass(frozen=True)
class _Confirmation:
    player: str
    commitment: str  # of the deal whose role was confirmed


def signup_thread(opened: OpenGame) -> SignupThread | None:
    kept, url = next(iter(opened.records.read(_THREAD, SignupThread)), None), opened.game.signup_thread
    return SignupThread(url, kept.places if kept else None) if url else kept if kept and kept.url else None


def own_signup_thread(opened: OpenGame) -> str | None:
    """The sign-up thread, if it is another than the game's."""
    kept, thread = signup_thread(opened), opened.game.thread or ""
    return kept.url if kept and kept.url != thread and not same_thread(kept.url, thread) else None


def keep_signup_thread(opened: OpenGame, thread: SignupThread) -> None:
    """An empty address removes it."""
    change_heading(opened.reopened(), {"signup_thread": thread.url})
    with opened.records.locked():
        opened.records.write(_THREAD, [replace(thread, url="")])


def ticked_off(opened: OpenGame) -> list[str]:
    """The players whom the moderator has marked as having confirmed."""
    kept = opened.records.read(_CONFIRMED, _Confirmation)
    return [one.player for one in kept if one.commitment == _commitment(opened)]


def tick_off(opened: OpenGame, players: Iterable[str]) -> None:
    """Marks these players as having confirmed, in place of those marked before."""
    seats = map(opened.game.state.seat_named, players)
    with opened.records.locked():
        opened.records.write(_CONFIRMED, [_Confirmation(seat.name, _commitment(opened)) for seat in seats])


def tick_off_pasted(opened: OpenGame, text: str) -> list[Note]:
    """Adds those who confirm in these pasted or exported PMs."""
    confirmed, unclear = _confirmed_in(opened, read_submissions(text, "what you pasted", opened.game, opened.now()))
    names = [seat.name for seat in opened.game.state.living if same_name(seat.name) in confirmed]
    tick_off(opened, dict.fromkeys([*ticked_off(opened), *names]))
    return [info("setup.confirmed" if names else "setup.nobody-confirmed", names=names), *unclear]


def _commitment(opened: OpenGame) -> str:
    deal = last_deal(opened.game_or_blank)
    return deal.commitment if deal else ""


def signup_list(
    opened: OpenGame, *, places: int | None = None, moderators: Sequence[str] = (), pms: Path | None = None
) -> SignupList:
    """Who has signed up and confirmed. Once roles are dealt only confirmations are read, and `pms` may hold more."""
    game = opened.game_or_blank
    if not (opened.thread or opened.has_file):
        raise WrongUse("Give the sign-up thread's URL.")
    own = own_signup_thread(opened) if opened.has_file and not opened.thread else None
    if own and not (game.state.has_roles and game.thread):
        opened = replace(opened, thread=opened.located(own))
    is_by_pm_alone = (pms or opened.inbox) and not (opened.thread or game.thread)
    thread = NO_THREAD if is_by_pm_alone else opened.read(opened.source_of(game), game.rules)
    notes = [warning(text) for text in thread.notes]
    if not (moderators := (*game.moderators, *moderators)) and thread.posts:
        moderators = tuple(post.author for post in thread.posts[:1])
        notes.append(info("setup.opener-is-moderator", opener=moderators[0]))
    if places is None and (setup := setup_of(game)):
        places = game.rules.max_players if setup.fits_roster else setup.players
    found = signups_in(opened, thread.posts, moderators, places)
    found = replace(found, confirmed=found.confirmed.union(map(same_name, ticked_off(opened))))
    dealt, standing = game.state.has_roles, standing_in(found)
    if dealt or (game.players and not found.players):
        found = replace(found, players=tuple(seat.name for seat in game.state.living), reserves=(), spectators=())
    elif found.onlookers:
        notes.append(info("setup.onlookers", names=found.onlookers))
    if pms:
        confirmed, unclear = _confirmed_in(opened, submissions_in(opened, pms))
        found, notes = replace(found, confirmed=found.confirmed | confirmed), [*notes, *unclear]
    for query in found.queries:  # a PM may name a role
        notes.append((secret if query.said.id.startswith("pm/") else warning)("setup.check", what=pointed_out(query)))
    listed = set(map(same_name, (*found.players, *found.reserves, *found.spectators)))
    undecided = [query.said.author for query in found.queries if same_name(query.said.author) not in listed]
    view = _view(found, places, dealt or bool(found.confirmed))
    onlookers = tuple(dict.fromkeys([*undecided, *found.onlookers]))
    return SignupList(opened, thread.engine, view, tuple(notes), onlookers, standing)


def _confirmed_in(opened: OpenGame, sent: Iterable[Submission]) -> tuple[set[str], list[Note]]:
    """Who confirms in these PMs, and notes on the unclear. What came before the deal may be of another game."""
    dealt = next((deal.time for deal in opened.game.events_of(Deal)), None)
    messages = [one for one in sent if not (one.from_outsider or one.by_moderator)]
    messages = [one for one in messages if not (dealt and order(one.when, When.at(dealt)) == "before")]
    confirmed, notes = set(), []
    for one in messages:
        text = one.text or one.subject
        if one.seat and confirms_role(opened.game, one.seat, f"{one.subject}\n{one.text}"):
            confirmed.add(same_name(one.seat.name))
            if not only_confirms_role(opened.game, one.seat, text):
                notes.append(secret("setup.confirms-and-more", where=one.origin, text=one.origin.typed))
        else:
            notes.append(secret("setup.no-confirmation", where=one.origin, text=one.origin.typed))
    return confirmed, notes


def _view(found: Signups, places: int | None, confirming: bool) -> dict[str, Any]:
    waiting = [name for name in found.players if same_name(name) not in found.confirmed]
    lists = {"players": found.players, "reserves": found.reserves, "spectators": found.spectators}
    return {**lists, "places": places, "unconfirmed": waiting if confirming else None}


def add_players(opened: OpenGame, names: Sequence[str]) -> Plan:
    if not opened.has_file:
        raise ModtoolError(phrase("setup.no-game-for-players"), fix("Start a game", "new"))
    seats = opened.game.state.seats
    if opened.game.state.has_roles:
        raise ModtoolError("Roles are dealt, so the roster is closed.", fix("Bring in a substitute", "record replace"))
    if gone := [seat.name for seat in seats if same_name(seat.name) not in map(same_name, names)]:
        raise ModtoolError(f"{opened.path} has players who are not signed up: {', '.join(gone)}. Remove them first.")
    known = {same_name(seat.name) for seat in seats}
    added = [Player(name=name) for name in names if same_name(name) not in known]
    told = info("setup.added-players", fix(NEXT, "deal"), players=len(added), path=opened.path)
    return replace(recording(opened, added, "sign-ups") if added else sending(opened, ()), once_committed=(told,))


def write_roster(path: Path, names: Sequence[str]) -> Note:
    text = roster_text(names)
    if misread := set(names) - {player.name for player in parse_roster(text, str(path))}:
        raise ModtoolError(phrase("setup.name-unfit-for-roster", name=min(misread)), fix("Start a game", "new"))
    if path.exists() and not _is_plain_roster(path):
        raise ModtoolError(f"{path} exists and holds more than a list of names. Choose another file.")
    write_file(path, text.encode())
    start = fix("Start the game", "new", given=[path], moderators=[Blank("YOUR_NAME")])
    return info("setup.wrote-roster", start, players=len(names), path=path)


def _is_plain_roster(path: Path) -> bool:
    """Whether the file is just as `write_roster` would write it, and so may be written over."""
    try:
        return roster_text([player.name for player in read_roster(path)]).encode() == path.read_bytes()
    except ModtoolError:
        return False
