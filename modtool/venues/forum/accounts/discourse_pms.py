"""PMs on Discourse. Each is a topic, and a reply in it has no subject of its own."""

import heapq
import re
import unicodedata
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from itertools import takewhile
from urllib.parse import quote

from modtool.phrasebook import phrase
from modtool.venues import read_back
from modtool.venues.forum.accounts.discourse_requests import (
    DAILY_LIMIT_SECONDS,
    DiscourseRequests,
    Json,
    is_staff,
    time_of,
)
from modtool.venues.forum.accounts.member_account import MAX_LIST_PAGES, newest_first
from modtool.venues.forum.reading.topics import is_edited
from modtool.venues.venue import (
    CannotTell,
    InboxRow,
    Member,
    NotSent,
    PmQuota,
    PmText,
    RecipientRefused,
    SentPm,
    TooSoon,
)

# The inbox lacks what nobody else has written in, and neither of the first two has what was archived.
_INBOX, _SENT, _ARCHIVE = "private-messages", "private-messages-sent", "private-messages-archive"
_USUAL_PMS_A_DAY = 20
_TAKES_PMS = "can_send_private_message_to_user"
_HEADING = "Subject: "  # of a text that goes as a reply
_SMALL_ACTION = 3  # a line such as "Ann left", which is listed among the posts
_EXACT = timedelta(0)


class DiscoursePms(DiscourseRequests):
    def pm_form(self) -> None:
        me = self._me()
        if not me.get("can_send_private_messages", me.get("trust_level") != 0 or is_staff(me)):
            raise NotSent(phrase("account.too-new-for-pms"))

    def pm_quota(self) -> PmQuota | None:
        if is_staff(self._me()):
            return None
        since = (self._web.forum_time or self._now()) - timedelta(days=1)
        recent = takewhile(lambda topic: time_of(topic, "bumped_at") > since, self._listed(_SENT, _ARCHIVE))
        started = sorted(time_of(topic) for topic in recent if self._is_me(_starter(topic).name))
        return PmQuota(_USUAL_PMS_A_DAY, tuple(time for time in started if time > since))

    # Members

    def find_member(self, name: str, thread: str | None) -> Member:
        user = self._user(name)
        return _if_it_takes_pms(self._the_one(name, [Member(str(user["id"]), user["username"])] if user else []), user)

    def _user(self, name: str) -> Json:
        link = f"u/{quote(name, safe='').replace('.', '%2E')}.json"
        user = self._get(link).data.get("user") or {}
        if user.get(_TAKES_PMS) is False:  # a guest is told the same, and may be logged in again
            self._me()
            user = self._get(link).data.get("user") or {}
        return dict(user)

    def _member_numbered(self, member: Member) -> Member | None:
        """Looks under the old name first: only that finds a hidden profile, and says who takes PMs."""
        user = self._user(member.name)
        if user and str(user["id"]) == member.id:
            return _if_it_takes_pms(Member(member.id, user["username"]), user)
        cards = self._get(f"user-cards.json?user_ids={member.id}").data.get("users", ())
        return next((Member(member.id, card["username"]) for card in cards if str(card["id"]) == member.id), None)

    # Sending

    def _send_pm(self, to: Member, subject: str, body: str) -> None:
        name = self._name_for_sending(to)  # finding the member has also shown that the session holds
        fields = {"archetype": "private_message", "target_recipients": name, "title": _title(subject), "raw": body}
        try:
            self._write("posts.json", fields)
        except TooSoon as limit:
            earlier = self._earlier_pm(to, subject) if limit.seconds > DAILY_LIMIT_SECONDS else None
            if earlier is None:
                raise
            self._write("posts.json", {"topic_id": earlier, "raw": f"{_HEADING}{subject}\n\n{body}"})

    def _earlier_pm(self, to: Member, subject: str) -> str | None:
        """The id of an earlier PM to that member, if nobody else is in it. Another's must be of the same game."""
        game = read_back.letters(_game_named(subject))
        for listed in self._started():
            is_of_the_game = self._is_me(to.name) or read_back.letters(_game_named(listed["title"])) == game
            if is_of_the_game and [member.id for member in _recipients(listed)] == [to.id]:
                topic = self._topic(listed["id"])
                if self._is_only_with(topic, to) and topic["details"].get("can_create_post"):
                    return str(listed["id"])
        return None

    def _is_only_with(self, topic: Json, member: Member) -> bool:
        """Whether nobody but that member and this account can read the PM."""
        details = topic.get("details", {})
        readers = {str(user["id"]): user["username"] for user in details.get("allowed_users", ())}
        others = {id for id, name in readers.items() if not self._is_me(name)}
        return member.id in readers and others <= {member.id} and not details.get("allowed_groups")

    # The folders

    def _listed(self, *folders: str) -> Iterator[Json]:
        """The PM topics of these folders, latest first. One that is in two of them comes twice."""
        return heapq.merge(*map(self._folder, folders), key=lambda topic: time_of(topic, "bumped_at"), reverse=True)

    def _folder(self, folder: str) -> Iterator[Json]:
        """Each topic has its `folder`, and the `names` of the members whom its page lists by id."""
        for number in range(MAX_LIST_PAGES):
            answer = self._json(f"topics/{folder}/{quote(self._called)}.json?page={number}", "topic_list")
            names = {str(user["id"]): user["username"] for user in answer.get("users", ())}
            yield from (topic | {"names": names, "folder": folder} for topic in answer["topic_list"]["topics"])
            if not answer["topic_list"].get("more_topics_url"):
                return
        raise CannotTell(f"The list of PMs goes on past the limit of {MAX_LIST_PAGES} pages.")

    def _started(self) -> Iterator[Json]:
        return (topic for topic in self._listed(_SENT, _ARCHIVE) if self._is_me(_starter(topic).name))

    def sent(self) -> Iterator[SentPm]:
        listed = self._listed(_SENT, _ARCHIVE)
        return newest_first((time_of(topic, "bumped_at"), partial(self._sent_in, topic)) for topic in listed)

    def _sent_in(self, listed: Json) -> list[SentPm]:
        """The PM that it started, and the later ones that `_send_pm` put there as replies."""
        if not self._is_me(_starter(listed).name):
            return []
        to, opening = _recipients(listed), partial(self._opening_text, listed["id"])
        pms = [SentPm(f"{self._root}t/{listed['id']}", to, listed["title"], time_of(listed), _EXACT, opening)]
        for post in self._topic_posts(self._topic(listed["id"])) if listed["highest_post_number"] > 1 else ():
            if subject := self._is_me(post["username"]) and _heading(post):
                body = partial(str, post["raw"].partition("\n\n")[2])
                pms.append(SentPm(f"{self._root}p/{post['id']}", to, subject, time_of(post), _EXACT, body))
        return pms

    def _opening_text(self, topic_id: int) -> str:
        return str(self._topic(topic_id)["post_stream"]["posts"][0]["raw"])

    def inbox(self) -> Iterator[InboxRow]:
        seen: set[int] = set()

        def messages(topic: Json) -> list[InboxRow]:
            # Whatever another member has written is in the inbox too.
            if topic["id"] in seen or (topic["folder"] == _SENT and topic.get("participants")):
                return []
            seen.add(topic["id"])
            return self._messages(topic)

        listed = self._listed(_INBOX, _SENT, _ARCHIVE)
        return newest_first((time_of(topic, "bumped_at"), partial(messages, topic)) for topic in listed)

    def _messages(self, listed: Json) -> list[InboxRow]:
        """What others wrote in a PM, or all of one that the account has written to itself."""
        starter, is_to_itself = _starter(listed), False
        posts = [
            {"post_number": 1, "username": starter.name, "user_id": starter.id, "created_at": listed["created_at"]}
        ]
        if listed["highest_post_number"] > 1 or not listed.get("participants"):
            topic = self._topic(listed["id"])
            posts = list(self._topic_posts(topic))[::-1]
            # A player who has left their PM is no longer listed, but a line says that they left.
            is_to_itself = self._is_only_with(topic, starter) and all(
                self._is_me(post["username"]) and post.get("post_type") != _SMALL_ACTION for post in posts
            )
        ids = (str(one["user_id"]) for one in listed.get("participants") or ())
        to = {Member(id, listed["names"][id]) for id in ids if id in listed["names"]} | {Member("", self._called)}
        rows = []
        for post, subject in zip(posts, self._subjects(listed["title"], posts), strict=True):
            if post.get("post_type") != _SMALL_ACTION and (is_to_itself or not self._is_me(post["username"])):
                pm_id, sender_id = f"{listed['id']}/{post['post_number']}", str(post.get("user_id") or "")
                rows.append(InboxRow(pm_id, post["username"], subject, time_of(post), _EXACT, sender_id, tuple(to)))
        return rows

    def _subjects(self, title: str, posts: list[Json]) -> Iterator[str]:
        """Each post's subject, as other forums would have it. A reply's says which of the topic's texts it answers.

        If there are several and it was written to none in particular, it names only the game.
        """
        about: dict[int, str] = {}
        latest, has_several = title, False
        for post in posts:
            number = post["post_number"]
            own = title if number == 1 else self._is_me(post["username"]) and _heading(post)
            if own:
                about[number], latest, has_several = own, own, number > 1
            else:
                unaimed = _game_named(latest) if has_several else title
                about[number] = about.get(post.get("reply_to_post_number") or 0, unaimed)
            yield own or f"Re: {about[number]}".strip()

    def open_pm(self, row: InboxRow) -> PmText | None:
        page = self._get(f"posts/by_number/{row.id}.json")
        if "cooked" not in page.data:
            self._me()
            if page.status not in (403, 404):
                raise self._unknown_page(page, "a PM")
            page = self._get(page.url)
        if "cooked" not in page.data or page.data.get("user_deleted"):
            return None
        return PmText(page.data["cooked"], is_edited(page.data))


def _if_it_takes_pms(member: Member, user: Json) -> Member:
    if user.get(_TAKES_PMS) is False:
        raise RecipientRefused(f"{member.name} takes no PMs from this account.")
    return member


def _member(listed: Json, entry: Json) -> Member:
    return Member(str(entry["user_id"]), listed["names"].get(str(entry["user_id"]), ""))


def _starter(listed: Json) -> Member:
    return _member(listed, listed["posters"][0]) if listed.get("posters") else Member("", "")


def _recipients(listed: Json) -> tuple[Member, ...]:
    """The others in a PM. One to oneself has none, and is to its starter."""
    return tuple(_member(listed, entry) for entry in listed.get("participants") or ()) or (_starter(listed),)


def _heading(post: Json) -> str:
    found = re.match(f"{_HEADING}(.+)\n\n", post.get("raw", ""))
    return found[1] if found else ""


def _title(subject: str) -> str:
    """The subject with no emoji, since Discourse refuses a title that has two."""
    kept = (one for one in subject if unicodedata.category(one) not in ("So", "Sk", "Me") and one not in "\u200d\ufe0f")
    return " ".join("".join(kept).split()) or subject


def _game_named(subject: str) -> str:
    """The game's title, which stands before the subject's last colon."""
    return subject.rpartition(": ")[0]
