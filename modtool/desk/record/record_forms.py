"""The forms under Record, as data. A field is named as its job's argument is, so that a fix can fill it in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from modtool.app.core.open_game import OpenGame
from modtool.app.plans import Plan
from modtool.app.record import activity, day_actions, phases, players, votes, whole
from modtool.app.setup import pms
from modtool.desk.core.forms import DEADLINE_HELP

TypedKind = Literal["text", "story", "tick", "number", "post", "deadline", "date", "modifiers"]
# "living" and "seat" are players. A "target" may also be No Lynch, and a "ballot" also a motion.
ListedKind = Literal["living", "seat", "target", "ballot", "cause"]


@dataclass(frozen=True)
class RecordField:
    name: str
    label: str
    kind: TypedKind | ListedKind = "text"
    help: str = ""
    is_required: bool = False
    is_rare: bool = False  # it is folded away


@dataclass(frozen=True)
class RecordForm:
    title: str
    lead: str
    job: Callable[..., Plan]
    fields: tuple[RecordField, ...] = ()
    blamed: str | None = None  # the field that the job's own refusals are about
    thread: str | None = "Another thread"  # the label of the field for it, if the job reads one
    has_text: bool = False  # the job takes a format
    is_secret: bool = False  # what it records, or its refusal, would give a role away
    reveals: bool = False  # the form is no secret, but its texts tell a role
    then: str = ""  # the page that shows what came of it


def _replacement(opened: OpenGame, **given: Any) -> Plan:
    return pms.with_substitutes_pm(opened, players.replacement(opened, **given))


CAUSES = [
    ("modkill", "Removed by you (a modkill)"),
    ("lynch", "Voted out"),
    ("night", "Killed at night"),
    ("shot", "Shot"),
    ("left", "Left the game"),
    ("missed-votes", "Missed too many votes"),
]

_PLAYER = RecordField("player", "Player", "living", is_required=True)
_POST = RecordField("post", "From which post", "post", "Its number or its link. Leave it empty for from now on.")
_RARE_POST = RecordField(_POST.name, _POST.label, _POST.kind, _POST.help, is_rare=True)
_PHASE = (
    RecordField("deadline", "Deadline", "deadline", DEADLINE_HELP),
    RecordField("story", "Your story", "story", "Your own words, at the top of the post."),
    RecordField(
        "post", "The post that opened it", "post", "Only if you have already announced it: its number or link."
    ),
    RecordField("number", "Its number", "number", "If it is not the next.", is_rare=True),
)

_PLAYERS = {
    "death": RecordForm(
        "A death",
        "A modkill, or any death that the vote and the night did not record. It clears the votes by and on them.",
        players.death,
        (
            RecordField("player", "Who died", "seat", is_required=True),
            RecordField("cause", "How", "cause", "It decides the words of the post."),
            _POST,
        ),
        blamed="player",
        has_text=True,
        reveals=True,
    ),
    "replace": RecordForm(
        "A replacement",
        "A substitute takes over a seat, with its role and its votes.",
        _replacement,
        (
            RecordField("player", "Who leaves", "living", is_required=True),
            RecordField("substitute", "The substitute", help="Their name, exactly as the forum spells it."),
            RecordField("post", _POST.label, "post", "If it should hold from an earlier post.", is_rare=True),
        ),
        blamed="substitute",
        has_text=True,
        reveals=True,
    ),
    "prod": RecordForm(
        "A prod", "A reminder to a silent player.", activity.prod, (_PLAYER,), thread=None, has_text=True
    ),
    "away": RecordForm(
        "An absence",
        "A player who is away (V/LA) earns no prod.",
        activity.away,
        (
            _PLAYER,
            RecordField("until", "Until", help='Such as "Monday" or "3 days"; or "back" to end it.', is_required=True),
            RecordField("start", "From", "date", "If it does not begin now."),
        ),
        blamed="until",
        thread=None,
        then="activity",
    ),
    "shot": RecordForm(
        "A shot",
        "A day kill or a vengeful shot. It spends the shot.",
        players.shot,
        (
            RecordField("shooter", "Who shoots", "seat", is_required=True),
            RecordField("target", "Who dies", "living", "Leave it empty if they pass, or the shot fails."),
            _POST,
        ),
        has_text=True,
        is_secret=True,
    ),
    "action": RecordForm(
        "An action by day",
        "For a day cop, a day vigilante, a desperado, a governor, and attacks in the thread.",
        day_actions.day_action,
        (_PLAYER, RecordField("words", "Their words", help='Such as "investigate Bob".', is_required=True), _POST),
        has_text=True,
        is_secret=True,
    ),
    "modifier": RecordForm(
        "A modifier",
        "Make a player Loved or Hated, or change what their vote counts.",
        players.modifier,
        (
            _PLAYER,
            RecordField("add", "Add", "modifiers", 'Such as "hated" or "loved". Put commas between several.'),
            RecordField("remove", "Remove", "modifiers"),
            RecordField("vote_weight", "What their vote counts", "number", "0 makes them voteless."),
            _POST,
        ),
        is_secret=True,
    ),
}

_PHASES = {
    "day": RecordForm(
        "Start a day",
        "It writes the day's opening post, and the count begins afresh.",
        phases.day,
        _PHASE,
        thread="The day's own thread",
        has_text=True,
    ),
    "night": RecordForm(
        "Start a night",
        "After a vote you need not: ending the day starts the night.",
        phases.night,
        _PHASE,
        has_text=True,
    ),
    "deadline": RecordForm(
        "The deadline",
        "Set, extend, pause or remove it.",
        phases.deadline,
        (
            RecordField(
                "when",
                "The new deadline",
                help='A time such as "Friday 8pm ET"; or "+24h" to extend it; or "pause", "resume" or "none".',
                is_required=True,
            ),
            _RARE_POST,
        ),
        blamed="when",
    ),
}

_VOTES = {
    "ruling": RecordForm(
        "A ruling on a post",
        "Say how a post counts, whatever it says.",
        votes.ruling,
        (
            RecordField("post", "The post", "post", "Its number or its link.", is_required=True),
            RecordField("vote", "Count it as a vote for", "ballot"),
            RecordField("unvote", "Or count it as an unvote", "tick"),
            RecordField("ignore", "Or count nothing in it", "tick"),
            RecordField("take_back", "Or count it as taking back only the vote for", "ballot", is_rare=True),
            RecordField("also", "After that, count a further vote for", "ballot", is_rare=True),
            RecordField("day", "The day that it is in", "number", "If it is not the latest.", is_rare=True),
            RecordField("deleted", "If the post was deleted, its id", is_rare=True),
        ),
        then="day",
    ),
    "alias": RecordForm(
        "A nickname",
        "Teach the count what the players call someone. It holds for earlier posts too.",
        votes.alias,
        (
            RecordField("nickname", "The nickname", is_required=True),
            RecordField("player", "Whom it means", "seat", is_required=True),
        ),
        blamed="nickname",
        thread=None,
        then="day",
    ),
    "reset": RecordForm(
        "Clear the votes",
        "Everyone goes back to not voting.",
        votes.reset,
        (_POST, RecordField("pardon", "Also set aside a hammer, so that the day goes on", "tick")),
        then="day",
    ),
    "lock": RecordForm(
        "Lock the votes",
        "For the rest of the day, a vote can be neither moved nor taken back.",
        votes.lock,
        (_POST, RecordField("off", "Unlock them instead, so that votes may move", "tick")),
        then="day",
    ),
    "tiebreak": RecordForm(
        "Break a tie",
        "It overrides the rule for ties today, and has no effect unless your choice is one of those tied.",
        votes.tiebreak,
        (RecordField("player", "The tie falls on", "target", is_required=True),),
        thread=None,
        then="day",
    ),
    "second-vote": RecordForm(
        "A secret second vote",
        "It counts toward the hammer and at the deadline, and no count shows it.",
        votes.second_vote,
        (_PLAYER, RecordField("target", "It is on", "target", "Leave it empty to take it back."), _POST),
        is_secret=True,
        then="day",
    ),
    "whole": RecordForm(
        "No vote is missing",
        "A count is not settled while posts are hidden or saved pages stop early. Check the forum, then say so here.",
        whole.whole,
        then="day",
    ),
}

GROUPS = {"Players": _PLAYERS, "Days and nights": _PHASES, "Votes": _VOTES}
FORMS = _PLAYERS | _PHASES | _VOTES
