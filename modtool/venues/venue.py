"""The interface of a place where a game is played. It takes values, and never the open game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import ClassVar, Literal

from modtool.errors import ModtoolError
from modtool.phrasebook import Phrase, Words
from modtool.posts import Thread
from modtool.settings.hosting import FORUM, Capabilities
from modtool.venues import Reading, ThreadReader

Writing = Literal["post", "pm"]  # an edit counts as a post
# What a board may limit. The first four are lengths in characters, and the rest are the most that one text may have.
Measure = Literal[
    "longest", "shortest", "subject", "shortest subject",
    "links", "images", "smilies", "mentions", "quote depth", "font size",
]  # fmt: skip


class NotSent(ModtoolError):
    """The venue said no, so it is certain that nothing arrived. After any other error, that is not certain."""


class TooSoon(NotSent):
    """The forum's flood limit, or another that waiting ends."""

    def __init__(self, message: Words, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class OverLimit(NotSent):
    """The text breaks one of the board's own limits. The forum may name the `limit`, and what it `counted`."""

    def __init__(self, message: Words, measure: Measure, limit: int | None = None, counted: int | None = None) -> None:
        super().__init__(message)
        self.measure, self.limit, self.counted = measure, limit, counted


class RecipientRefused(NotSent):
    """There is no such member, or they take no PMs from this account."""


class Absent(NotSent):
    """The recipient left during the sending. The text waits until they are back."""


class BoxFull(NotSent):
    """The recipient's box is full, or this account's own."""


class SessionExpired(NotSent):
    """The forum takes this account for a guest."""


class CannotTell(ModtoolError):
    """The forum does not show whether something arrived, so the moderator must look."""


class LoginRefused(ModtoolError):
    """The forum did not take the name, the password or the second factor."""


@dataclass(frozen=True)
class Member:
    id: str
    name: str  # as the forum spells it


@dataclass(frozen=True)
class SentCopy:
    """A post or a sent PM, as read back from the forum."""

    link: str  # of the post, the PM, or for a queued post the thread
    is_queued: bool = False  # it waits for the forum's staff, and players cannot see it


@dataclass(frozen=True)
class InboxRow:
    """A PM as the inbox lists it."""

    id: str
    sender: str
    subject: str
    time: datetime
    time_slack: timedelta  # the true time may be up to this much later
    sender_id: str = ""  # empty for the forum's own notices, and once the sender's account is deleted
    to: tuple[Member, ...] = ()  # all who are in its conversation, where the list shows that
    # Where a sender can be forged
    is_proven: bool = True  # if it is not, `sender` is a name that nobody in the game can have
    claims: str = ""  # and this is whose it seems to be
    is_automatic: bool = False  # such as an out-of-office reply
    may_be_private: bool = False  # nothing shows that it is about the game, so it gives no subject and no words


@dataclass(frozen=True)
class Bounce:
    """Word that a PM which the venue took has not reached its reader."""

    link: str  # as in SentCopy
    why: str


@dataclass(frozen=True)
class SentPm:
    """A PM as its sender's folder lists it."""

    link: str  # as in SentCopy
    to: tuple[Member, ...]
    subject: str
    time: datetime
    time_slack: timedelta  # the true time may be up to this much later
    text: Callable[[], str]  # may cost a request
    is_underway: bool = False  # to delete it would take it from its recipient

    def is_for(self, member: Member) -> bool:
        """True if it went to that account alone."""
        return [one.id for one in self.to] == [member.id]


@dataclass(frozen=True)
class PmText:
    html: str
    is_edited: bool = False
    to: tuple[Member, ...] = ()  # all whom it went to, where its page shows that


@dataclass(frozen=True)
class Limits:
    """The longest texts that a venue usually takes, in characters."""

    post: int
    pm: int
    subject: int


@dataclass(frozen=True)
class PmQuota:
    """A limit on the PMs that a member may start in any 24 hours."""

    usual: int  # a forum's staff can change it, and the forum does not show that
    started: tuple[datetime, ...]  # when each of the last 24 hours' was, oldest first


class Venue(ABC):
    """A member who is present at a venue. No method waits out a limit or sends twice: the caller decides that.

    The defaults are those of a venue that keeps no messages, and can neither edit nor lock.
    """

    can: ClassVar[Capabilities] = FORUM
    engine: ClassVar[str]  # its name, which chooses the markup
    is_tried: ClassVar[bool]  # it has been run against the real software
    limits: ClassVar[Limits]
    hides_full_boxes: ClassVar[bool] = False  # it takes a PM for a full inbox, holds it back, and tells no sender
    when_sent_is_full: ClassVar[Words] = ""  # what happens then, if sent copies have a limit
    name: str  # the member's, as the venue spells it

    @property
    def for_threads(self) -> "Venue | None":
        """Who reads and posts in the threads. A venue that has only PMs names another, or none if posts are pasted."""
        return self

    def checking_last(self, check: Callable[[], None]) -> AbstractContextManager[None]:
        """Have `check` called before anything in this block is sent. If it raises, nothing is.

        A venue that takes a while to get ready for sending should call it after that.
        """
        check()
        return nullcontext()

    # What this member may do

    def reply_form(self, thread: str) -> object:
        """Gets ready to post. Raises NotSent, with the reason, if we may not post there."""
        return None

    def pm_form(self) -> object:
        """Gets ready to write a PM. Raises NotSent, with the reason, if we may not send any."""
        return None

    def pm_quota(self) -> PmQuota | None:
        """None where any number of PMs may be started in a day."""
        return None

    def standing(self, thread: str | None) -> list[Phrase]:
        """Asks for our rank and its limits, for the moderator to read. `limits_on` has those of a text afterwards."""
        return []

    # Members

    @abstractmethod
    def find_member(self, name: str, thread: str | None) -> Member:
        """The one member of exactly this name, or who posted under it in `thread`. Else RecipientRefused."""

    def find_again(self, member: Member, thread: str | None) -> Member:
        """The member of that id, under the name that they have now. Else RecipientRefused."""
        return member

    def is_within_reach(self, member: Member) -> bool:
        """False while a PM to this member must wait."""
        return True

    # Reading

    def read_posts(self, thread: str, wanted: Reading, as_guest: ThreadReader) -> Thread:
        """The thread, from the post that `wanted` names or earlier. An address or a file is read as by anybody."""
        return as_guest.read(thread, wanted)

    @abstractmethod
    def inbox(self) -> Iterator[InboxRow]:
        """List the PMs that have come, newest first. It opens none, and asks only for as many as are taken."""

    def inbox_since(self, moment: datetime) -> Iterator[InboxRow]:
        """The same, for a caller who wants none from before then. It may give older ones all the same."""
        return self.inbox()

    @abstractmethod
    def open_pm(self, row: InboxRow) -> PmText | None:
        """The text of a PM, or None if its sender has withdrawn it."""

    def inbox_room(self) -> int | None:
        """How many more PMs fit, as the last listing showed. None where there is no limit or it is not shown."""
        return None

    def catch_up(self) -> None:
        """Wait until all that has been written so far can be read. Raises Outage if some may have been lost."""
        return

    # Sending

    def limits_on(self, kind: Writing) -> dict[Measure, int]:
        """The limits that a text must fit now. "longest" and "subject" are always among them."""
        return {"longest": self.limits.pm if kind == "pm" else self.limits.post, "subject": self.limits.subject}

    @abstractmethod
    def reply(self, thread: str, body: str) -> SentCopy | None:
        """Post in a thread. Gives the copy if the venue's answer shows it. Otherwise `find_post` must find it."""

    @abstractmethod
    def send_pm(self, to: Member, subject: str, body: str) -> SentCopy | None:
        """Send a PM to that member alone. Gives the copy if the answer shows it. Otherwise `find_pm` must find it."""

    def pace(self) -> float:
        """The seconds between PMs that a flood limit has been found to need. 0 if none has been met."""
        return 0

    # Where it `keeps_messages`

    def find_post(self, thread: str, body: str, since: datetime, ignore: Collection[str]) -> SentCopy | None:
        """Our post with this text, made since about then, whose link is not in `ignore`.

        None means that it may be sent again. Where that cannot be told, this raises ModtoolError.
        """
        return None

    def find_pm(self, to: Member, subject: str, body: str, since: datetime, ignore: Collection[str]) -> SentCopy | None:
        """Do as `find_post` does, among the PMs that we have sent."""
        return None

    def sent(self) -> Iterator[SentPm]:
        """List the PMs that we have sent from any computer, newest first. It asks only for as many as are taken."""
        return iter(())

    def sent_since(self, moment: datetime) -> Iterator[SentPm]:
        """The same, for a caller who wants none from before then. It may give older ones all the same."""
        return self.sent()

    def bounces(self, since: datetime) -> list[Bounce]:
        """The PMs that have come back since then."""
        return []

    def sent_share(self) -> float | None:
        """How much of the room for sent copies is used, up to 1, as the last listing showed. None with no limit."""
        return None

    def delete_sent(self, pms: Collection[SentPm]) -> None:
        """Delete our copies of these, where `sent_share` has a limit. Every recipient keeps theirs."""
        raise NotSent("Sent PMs cannot be deleted here.")

    # Where it `edits_posts`

    def first_post(self, thread: str) -> str | None:
        """The link of the thread's first post, if we wrote it."""
        return None

    def post_source(self, link: str) -> str:
        """The markup of one of our posts."""
        raise NotSent("Posts cannot be edited here.")

    def edit_post(self, link: str, body: str) -> None:
        """Replace the text of one of our posts."""
        raise NotSent("Posts cannot be edited here.")

    def set_locked(self, thread: str, locked: bool) -> bool:
        """Lock or open a thread. False, with nothing changed, where we may not do both."""
        return False
