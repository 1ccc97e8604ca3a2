"""A post or a PM, and what kind of text it is. Only this module reads a key."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Literal

from modtool.phrasebook import Phrase, phrase

Audience = Literal["thread", "seat", "moderators"]
# The game waits for a "needed" text. A "soon" one only goes before those that may go "later".
Urgency = Literal["needed", "soon", "later"]
# What of the game a text tells. One that tells of the "moment" is worth sending only while nothing has changed.
Fact = Literal[
    "role", "result", "day-action", "deaths", "day-end", "phase", "dawn", "replacement", "commitment", "opening",
    "ending", "step", "moment", "chat-link",
]  # fmt: skip

FIRST_POST = "first-post"  # its key


@dataclass(frozen=True)
class _Traits:
    key: str  # a pattern for the start of its keys, whose groups say what a text is about
    title: str = "An announcement"  # for a post. A key itself may name who acted, so it is never shown.
    states: Fact | None = None
    urgency: Urgency = "needed"
    is_chatter: bool = False  # a post that the game could do without
    is_for_moderators: bool = False


class Kind(Enum):
    """What a text is. The first whose pattern fits a key is that key's kind."""

    RETRACTION = _Traits(r"retraction/(.*)", "A correction")
    GOING_BACK = _Traits(r"goes-back/", "A correction")
    ROLE_PM = _Traits(r"role-pm/", states="role")
    ANSWER_TO_A_POST = _Traits(r"answer/post/(.*)", urgency="later")
    UNCLEAR_VOTE = _Traits(r"unclear-vote/", urgency="later")
    ANSWER = _Traits(r"answer/(.*)", urgency="later")
    CHAT_LINK = _Traits(r"chat-link/", states="chat-link", urgency="later")  # for the dead and spectators
    CALL_TO_ACT = _Traits(r"([^/]+)/act/", states="moment", urgency="later")
    MODERATORS_WORDS = _Traits(r"moderator/([\d+]*)/", "Your own words", urgency="soon")  # with whom they answer
    PROD = _Traits(r"prod/", urgency="later")
    QUESTION = _Traits(r"question/(\w+)$", urgency="soon", is_for_moderators=True)
    COPY_OF_A_QUESTION = _Traits(r"question/(\w+)/", urgency="soon", is_for_moderators=True)
    # Each names what it holds, as in "told/pm/4+7".
    PMS_PASSED_ON = _Traits(r"told/pm/([\d+]+)", urgency="soon", is_for_moderators=True)
    REQUESTS_PASSED_ON = _Traits(r"told/post/([\w+]+)", urgency="soon", is_for_moderators=True)
    SIGN_UPS_PASSED_ON = _Traits(r"told/signups/([\w+]+)", urgency="soon", is_for_moderators=True)
    END_OF_OFFERS = _Traits(r"told/offers/(\w+)", urgency="soon", is_for_moderators=True)
    WORD_TO_MODERATORS = _Traits(r"told/(.*)", urgency="later", is_for_moderators=True)
    OPENING = _Traits(FIRST_POST, "The opening post", "opening")
    ENDING = _Traits(r"game-over", "The last post", "ending")
    COMMITMENT = _Traits(r"deal-(\d+)", "The commitment to the deal", "commitment")
    OFFER = _Traits(r"offer/(\w+)/(.*)", urgency="soon")
    OFFER_CLOSED = _Traits(r"offer-closed/", urgency="soon")
    SIGNUP_LIST = _Traits(r"setup/list/", "The list of sign-ups", urgency="soon", is_chatter=True)
    SIGN_UPS = _Traits(r"signups/|setup/sign-ups", "The sign-ups")
    HISTORY = _Traits(r"history/", "The vote history")
    OWN_POST = _Traits(r"story/", "Your own post")
    DEATH = _Traits(r"death/(.*)", "A death", "deaths")
    LEAVING = _Traits(r"left/(.*)")
    REPLACEMENT = _Traits(r"replacement/(\d+)", "A replacement", "replacement")
    SURRENDER = _Traits(r"surrender/(.*)", states="step")
    HOWL = _Traits(r"howl/", "A howl", is_chatter=True)
    COUNT = _Traits(r"day-(\d+)/count/(\w+)(?:/(\w+))?", "A vote count of day {}", "moment", is_chatter=True)
    FINAL_COUNT = _Traits(r"day-(\d+)/vote-over/(\d*)", "The final count of day {}", "moment")
    DAY_END = _Traits(r"day-(\d+)/end/", "The end of day {}", "day-end")
    PHASE_START = _Traits(r"(day|night)-(\d+)/start$", "The start of {} {}", "phase")
    DAWN = _Traits(r"night-(\d+)((?:-[^/]+)?)/dawn", "The dawn after night {}", "dawn")
    RESULT = _Traits(r"night-(\d+)((?:-[^/]+)?)/result/", states="result")
    REMINDER = _Traits(r"([^/]+)/reminder/", "A reminder of the deadline", "moment", is_chatter=True)
    DEADLINE = _Traits(r"([^/]+)/(?:clock/|delay$)", "A change of the deadline", "step")
    WHO_IS_DONE = _Traits(r"([^/]+)/done/", is_chatter=True)
    STANDS = _Traits(r"stands/", "A notice that the game goes on")
    MISTAKE = _Traits(r"([^/]+)/hold/mistake/", "A notice to wait", "moment")
    HOLD = _Traits(r"([^/]+)/(?:hold/|goes-on/|voting$)", states="moment")
    CALL_TO_SHOOT = _Traits(r"([^/]+)/shot/")
    DAY_ACTION = _Traits(r"day-(\d+)/([^/]+)/(.+)", states="day-action")
    OTHER = _Traits(r"")


NOTICES = (Kind.HOLD, Kind.DEADLINE, Kind.REMINDER, Kind.FINAL_COUNT)  # posts that only the host makes


@dataclass(frozen=True, kw_only=True)
class Outgoing:
    """A PM if it has a recipient, and otherwise a post."""

    key: str  # the same whenever the same text is made again: "role-pm/Ann", "night-2/result/Bob"
    body: str
    subject: str = ""
    recipient: str | None = None
    email: str | None = None
    thread: str | None = None  # as the game file names it
    choices: Sequence[str] = ()  # if it asks something
    question: str = ""  # its body without the choices, for a front that offers those itself
    needs_a_number: bool = False  # "approve" takes none of several choices
    also_states: Fact | None = None  # as an answer does that repeats the role PM
    answers_a_late_pm: bool = False  # by the deadline that the game had then
    # The parts of the body that the game file cannot give again. They stay when the rest is made anew.
    story: str = ""  # the moderator's own, at the very top
    above: str = ""
    below: str = ""

    @property
    def kind(self) -> Kind:
        return _read_key(self.key)[0]

    @property
    def about(self) -> tuple[str, ...]:
        """What its kind's pattern picks out of its key, such as the day's number."""
        return _read_key(self.key)[1]

    @property
    def holds(self) -> list[str]:
        """For an answer, or for what is passed on: the ids of the PMs or requests that it deals with."""
        return self.about[0].split("+")

    @property
    def night(self) -> str:
        """For a dawn or a result: the name of its night or round, which is that of its folder of PMs too."""
        return f"night-{''.join(self.about)}"

    @property
    def opens_the_day(self) -> bool:
        return self.kind is Kind.DAWN and self.key.endswith("-and-day")

    @property
    def is_for_a_chat(self) -> bool:
        """True for an answer that is posted in its recipient's private chat. In all else it is treated as a PM."""
        return bool(self.recipient and self.thread)

    @property
    def audience(self) -> Audience:
        if self.recipient is None:
            return "thread"
        return "moderators" if self.kind.value.is_for_moderators else "seat"

    @property
    def states(self) -> Fact | None:
        return self.also_states or self.kind.value.states

    @property
    def tells_facts(self) -> bool:
        """True if it is owed a correction once it is wrong."""
        return self.states not in (None, "moment")

    @property
    def urgency(self) -> Urgency:
        return self.kind.value.urgency

    @property
    def is_chatter(self) -> bool:
        return self.kind.value.is_chatter

    @property
    def title(self) -> Phrase:
        """What it is, without giving away what it says."""
        if self.is_for_a_chat:
            return phrase("mail.the-chat-post", recipient=self.recipient)
        if self.recipient:
            return phrase("mail.the-pm", subject=self.subject, recipient=self.recipient)
        return phrase("mail.the-post", key=self.key, title=self.public_title[0].lower() + self.public_title[1:])

    @property
    def public_title(self) -> str:
        """What a post is, for a list that others may see."""
        return self.kind.value.title.format(*self.about)


def question_number(subject: str) -> int | None:
    """The number of the host's question that a PM asks, or replies to."""
    found = re.search(r"(?i)\bquestion (\d{1,6})(?: \([^()]{1,80}\)){0,3}\s*$", subject)
    return int(found[1]) if found else None


def digest(*parts: object) -> str:
    """A short name for these parts, as in a key."""
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:12]


@lru_cache(maxsize=20_000)
def _read_key(key: str) -> tuple[Kind, tuple[str, ...]]:
    fits = ((kind, re.match(kind.value.key, key, re.DOTALL)) for kind in Kind)
    return next((kind, found.groups("")) for kind, found in fits if found)
