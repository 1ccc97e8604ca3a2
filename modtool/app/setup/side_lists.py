"""The reserves and spectators in the game file. The thread adds only what is new, so the moderator's edits stay."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import receipts
from modtool.app.core.outgoing import Kind
from modtool.app.core.reserves import is_taking_part
from modtool.app.setup.edits import change_heading
from modtool.game.reader import MAX_PLAYERS, name_problem
from modtool.game.state import same_name
from modtool.signups import Signups
from modtool.words.signing_up import SignupKind

_SEEN = "signups-seen"
_LISTS: dict[str, SignupKind] = {"reserves": "reserve", "spectators": "spectate"}

Standing = Mapping[str, SignupKind]  # what each person who has no seat has last asked for, in the order of asking


@dataclass(frozen=True)
class Seen:
    """The sign-ups as they last went into the game file."""

    standing: Standing = field(default_factory=dict)
    time: float = 0


def last_seen(opened: OpenGame) -> Seen:
    return next(iter(opened.records.read(_SEEN, Seen)), Seen())


def standing_in(found: Signups) -> Standing:
    """Whoever wanted a place is a reserve here. `side_lists` leaves out those who have one."""
    groups: dict[SignupKind, Iterable[str]] = {
        "reserve": (*found.players, *found.reserves),
        "spectate": found.spectators,
        "out": found.withdrawn,
    }
    return {name: kind for kind, names in groups.items() for name in names if not name_problem(name)}


def side_lists(opened: OpenGame, standing: Standing, seated: Iterable[str] = ()) -> dict[str, list[str]]:
    """The game file's two lists, with what has changed in the sign-ups since they were last seen."""
    game, before = opened.game, last_seen(opened).standing
    changed = {name: standing.get(name) for name in {**standing, **before} if standing.get(name) != before.get(name)}
    invited = with_a_chats_link(opened) if changed else set()
    changed = {name: kind for name, kind in changed.items() if same_name(name) not in invited}
    return _moved(opened, changed, left_out={*map(same_name, (*seated, *game.moderators))})


def with_a_chats_link(opened: OpenGame) -> set[str]:
    """They stay spectators whatever they post, since what they have read cannot be unlearned."""
    links = (one for one in receipts(opened.records) if one.kind is Kind.CHAT_LINK and one.has_left)
    return {same_name(one.recipient or "") for one in links}


def keep_side_lists(opened: OpenGame, standing: Standing) -> None:
    opened = opened.with_same_posts()
    change_heading(opened, side_lists(opened, standing))
    with opened.records.locked():
        opened.records.write(_SEEN, [Seen(standing, opened.now().timestamp())])


def put_on_list(opened: OpenGame, name: str, kind: SignupKind) -> None:
    """On the moderator's word. "out" takes them off both lists."""
    opened = opened.with_same_posts()
    change_heading(opened, _moved(opened, {name: kind}, left_out=set()))


def _moved(opened: OpenGame, changed: Mapping[str, SignupKind | None], left_out: set[str]) -> dict[str, list[str]]:
    game, wishes = opened.game, {same_name(name): kind for name, kind in reversed(list(changed.items()))}
    lists = {}
    for key, kind in _LISTS.items():
        names: dict[str, str] = {}
        for name in (*getattr(game, key), *changed):
            if wishes.get(same_name(name), kind) == kind and same_name(name) not in left_out:
                names.setdefault(same_name(name), name)
        lists[key] = [name for name in names.values() if not is_taking_part(game, name)][:MAX_PLAYERS]
    return lists
