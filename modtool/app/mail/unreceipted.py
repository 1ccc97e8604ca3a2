"""The account's posts and PMs that have no receipt, and what they show of the game."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice, takewhile
from typing import Any, Literal, NamedTuple, get_args

from modtool.app.core import outbox
from modtool.app.core.known_accounts import Register
from modtool.app.core.loader import reading_from
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind
from modtool.app.mail.shared_account import other_games
from modtool.app.texts.replies import worded
from modtool.day.edits import has_rule
from modtool.errors import ModtoolError, Outage
from modtool.game.events.night import Dawn
from modtool.game.events.phases import Day, Deadline, Night, Pause, Phase
from modtool.game.events.seats import Cause, Death
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.infer.mentions import People
from modtool.infer.mod_notices import read_notice
from modtool.infer.wording.phases import night_begun
from modtool.markup import spoken_text
from modtool.order import When, order
from modtool.posts import Post
from modtool.render.announcements import render_flips
from modtool.times import parse_moment, show_time
from modtool.venues import is_url
from modtool.venues.read_back import letters, resembles, shows
from modtool.venues.venue import SentPm, SessionExpired

MAX_SENT_PMS = 2_000  # that are listed at one look
_MARKDOWN_ADDRESS = re.compile(r"(?<=\])\(http[^\s()]*\)")
_PART_NUMBER = re.compile(r" \(\d+/\d+\)$")
# The subjects that the host's PMs have unless reworded.
_HOSTS_OWN = r"(?:(?:[^:(]+\()?your PM of \d\d:\d\d|question \d+)\b.*"
_SHOWN_TIME = re.compile(r"\d\d? \w{3} \d{4}, \d\d:\d\d")
_FORWARD = re.compile(r"(?i)(?:(.+): )?(?:asked in the thread|asked in a chat|a PM from |PMs passed on)")


class SecretPm(NamedTuple):
    """A sent PM that by its subject gave a night's result, or with no night, a role."""

    player: str
    subject: str
    link: str
    night: int | None = None


# PMs


def pms_since(opened: OpenGame, since: datetime) -> list[SentPm] | None:
    """The PMs that the account has sent since then. None if their list cannot be read."""
    try:
        newest = islice(opened.logged_in.sent_since(since), MAX_SENT_PMS)
        return list(takewhile(lambda pm: order(When.at(pm.time, pm.time_slack), since) != "before", newest))
    except (Outage, SessionExpired):
        raise
    except ModtoolError:
        return None


def shares_its_subjects(opened: OpenGame) -> bool:
    """True while the account runs another game whose PMs cannot be told from this one's."""
    if opened.by_email:  # each game lists only its own
        return False
    return any(same_name(other.title or "") == same_name(opened.game.title or "") for other in other_games(opened))


def pms_without_receipt(pms: Sequence[SentPm], known: Sequence[Receipt]) -> list[SentPm]:
    links = {link for one in known for link in (*one.links, *one.earlier_links)}
    # These may be on the forum with no link here: pasted by hand, or on their way when the connection broke.
    unlinked = [one for one in known if one.state != "sent" and (one.was_offered or one.has_left or one.tried)]
    endings = {ending(one.recipient, part.subject) for one in unlinked if one.recipient for part in one.as_sent}
    unknown = (pm for pm in pms if len(pm.to) == 1 and pm.link not in links)
    return [pm for pm in unknown if ending(pm.to[0].name, pm.subject) not in endings]


def ending(recipient: str, subject: str) -> tuple[str, str]:
    """A recipient, and the end of a subject without its part's number. A long subject is shortened in the middle."""
    return same_name(recipient), letters(_PART_NUMBER.sub("", subject))[-12:]


def is_a_hosts(pm: SentPm, opened: OpenGame) -> bool:
    """True for an answer or a question of this game's host. With no title, an earlier game's look the same."""
    game, name, title = opened.game, pm.to[0].name, same_name(opened.game.title or "")
    in_force = (worded(opened, "subject", "action-answer", time="TIME", about=about) for about in ("ABOUT", ""))
    reworded = "|".join(map(re.escape, in_force)).replace("TIME", r"\d\d:\d\d \S+").replace("ABOUT", "[^:]+")
    subject = re.fullmatch(f"(?i)(?:(.+): )?(?:{_HOSTS_OWN}|{reworded})", pm.subject)
    is_to_the_game = game.is_moderator(name) or game.state.seat_held_by(name)
    if not (subject and same_name(subject[1] or "") == title and is_to_the_game):
        return False
    begun = min((event.time for event in game.events if event.time), default=None)
    return bool(title or (begun and order(When.at(pm.time, pm.time_slack), begun) != "before"))


def forwards_among(pms: Sequence[SentPm], opened: OpenGame) -> list[SentPm]:
    """The PMs in which this game's host passed on what players had written."""
    game, subjects = opened.game, ((pm, _FORWARD.match(pm.subject)) for pm in pms)
    ours = (pm for pm, subject in subjects if subject and same_name(subject[1] or "") == same_name(game.title or ""))
    return [pm for pm in ours if game.is_moderator(pm.to[0].name)]


def secrets_among(pms: Sequence[SentPm], opened: OpenGame) -> Iterator[SecretPm]:
    register = Register(opened, opened.forum_url or "")
    for pm in pms:
        name = register.name_of(pm.to[0]) if register.accounts_with(pm.to[0].id) else pm.to[0].name
        for night in {None, *map(int, re.findall(r"\d{1,3}", pm.subject))}:
            template = "role-pm-subject" if night is None else "night-pm-subject"
            subject = opened.pm_renderer("text").render(template, title=opened.game.title, night=night, player=name)
            if letters(subject) == letters(pm.subject):
                yield SecretPm(name, pm.subject, pm.link, night)


# Posts


def thread_posts(opened: OpenGame, thread: str | None, **wanted: Any) -> Sequence[Post]:
    """A thread's posts. One that cannot be read shows none, and sending to it says why."""
    try:
        return opened.read(thread, opened.game.rules, **wanted).posts if thread and is_url(thread) else ()
    except Outage:
        raise
    except ModtoolError:
        return ()


def own_posts(opened: OpenGame) -> list[Post]:
    """The account's posts in this phase."""
    game = opened.game
    days = [day for day in game.events_of(Day) if not game.vote_thread or day.thread][-1:]
    posts = thread_posts(opened, outbox.thread_in_play(game), **(reading_from(days[0]) if days else {}))
    begun = [one.post or 0 for one in game.events_of(Phase) if not game.vote_thread][-1:]
    # The first post is edited, and holds the rules. A phase's first text may be joined to the post before.
    first = max([2, *(number - 1 for number in begun)])
    return [post for post in posts if post.number >= first and _is_the_accounts(post, opened)]


def has_post_like(opened: OpenGame, thread: str | None, first: int | None, body: str) -> bool:
    """Whether a post of the account's from that number on may be this text. The store spares reading them all again."""
    words = _MARKDOWN_ADDRESS.sub("", body)
    own = (post for post in thread_posts(opened, thread, since_number=first) if _is_the_accounts(post, opened))
    unknown = posts_without_receipt(
        [post for post in own if post.number >= (first or 0)], outbox.receipts(opened.records)
    )
    return any(has_rule(post) or resembles(post.html, words) or shows(post.html, body) for post in unknown)


def _is_the_accounts(post: Post, opened: OpenGame) -> bool:
    return same_name(post.author) == same_name(opened.logged_in.name)


def posts_without_receipt(posts: Sequence[Post], known: Sequence[Receipt]) -> list[Post]:
    """The posts that no receipt links to, and our last one if the forum has since joined more to it."""
    texts = sorted((one for one in known if one.recipient is None), key=lambda one: one.tried or 0)
    last = [one for one in texts if one.links and one.kind is not Kind.OPENING][-1:]
    by_post = {id: [one for one in texts if id in one.post_ids] for latest in last for id in latest.post_ids}
    ids = {id for one in texts for id in one.post_ids}
    return [post for post in posts if post.id not in ids or _has_grown(post, by_post.get(post.id, []))]


def _has_grown(post: Post, texts: Sequence[Receipt]) -> bool:
    """True if the forum has joined more to a post of ours, as MyBB does under a rule."""
    is_whole = bool(texts) and all(one.state == "sent" and not one.void for one in texts)
    return is_whole and has_rule(post) and not shows(post.html, texts[-1].as_sent[-1].body, after_other_text=True)


def unrecorded(post: Post, opened: OpenGame) -> Iterator[str]:
    """What a post announces that the game file lacks."""
    game = opened.game
    notice, state = read_notice(post, People(game.state.seats), game.rules, set()), game.state
    last = {kind: max((one.number for one in game.events_of(kind)), default=0) for kind in (Day, Night)}
    night = max(filter(None, (night_begun(sentence.text) for sentence in notice.sentences)), default=0)
    if (notice.opens_day or 0) > last[Day]:
        yield f"Post {post.number} opens day {notice.opens_day}."
    elif night > last[Night]:
        yield f"Post {post.number} opens night {night}."
    elif state.takes_night_actions and (notice.ends_night or 0) > max(last_dawn(game), state.number - 1):
        yield f"Post {post.number} ends night {notice.ends_night}."
    elif state.phase in ("day", "night"):
        dying = (state[death.name] for death in notice.deaths if state[death.name].alive)
        yield from (
            f"Post {post.number} tells of {one.name}'s death." for one in dying if _is_a_flip(post, one, opened)
        )
    yield from (f"Post {post.number} tells that {name} is replaced." for name in _replaced_in(post, opened))


def unrecorded_clock(posts: Sequence[Post], opened: OpenGame) -> str | None:
    """A pause or a later deadline for this phase that these posts announce last, if the game file lacks it.

    It is "pause", or the deadline in ISO form.
    """
    game, state = opened.game, opened.game.state
    if not posts or state.deadline is None or state.phase not in ("day", "night") or state.ended:
        return None
    begun = game.events_of(Phase)[-1]
    own = (post for post in posts if begun.time and order(post.when, When.at(begun.time)) != "before")
    last = _last_clock_in("\n".join(spoken_text(post.html) for post in own if post.number >= (begun.post or 0)), opened)
    if not isinstance(last, datetime):
        return None if any(pause.line > begun.line for pause in game.events_of(Pause)) else last
    known = {show_time(one.deadline) for one in game.events if isinstance(one, Phase | Deadline) and one.deadline}
    is_voted_on = state.phase == "day" and game.rules_at(state).extend_votes != "off"  # a reminder may name that one
    is_new = show_time(last) not in known and order(When.at(last), state.deadline) == "after"
    return last.isoformat() if is_new and not is_voted_on else None


def _last_clock_in(text: str, opened: OpenGame) -> datetime | Literal["pause"] | None:
    """The last pause or deadline that the text announces in our own words."""
    plain, zone, shown = opened.renderer("text"), opened.game.rules.zone, letters(text)
    notices: dict[str, datetime | Literal["pause"]] = {plain.render("host", kind="pause"): "pause"}
    for time in _SHOWN_TIME.findall(text):
        with suppress(ModtoolError):
            due = parse_moment(time, zone, opened.now(), None)
            for kind in ("deadline", "delay"):
                notices[plain.render("host", kind=kind, deadline=show_time(due, zone), left=None)] = due
    places = {shown.rfind(letters(notice)): clock for notice, clock in notices.items() if letters(notice) in shown}
    return places[max(places)] if places else None


def _replaced_in(post: Post, opened: OpenGame) -> Iterator[str]:
    """Whom a post says, in our own words, to be replaced. One who is back in another seat is left out."""
    seats, shown, plain = opened.game.state.seats, letters(spoken_text(post.html)), opened.renderer("text")
    for name in (seat.name for seat in seats if not any(seat.name in other.replaced for other in seats)):
        if letters(plain.render("replacement", player=name, substitute="")) in shown:
            yield name


def _is_a_flip(post: Post, seat: Seat, opened: OpenGame) -> bool:
    """True if the post has our own words for this death. A moderator may remark on a hammer before it is recorded."""
    shown, plain = letters(spoken_text(post.html)), opened.renderer("text")
    flips = (
        render_flips(opened.game, [Death(player=seat.name, cause=cause)], plain) for cause in (None, *get_args(Cause))
    )
    return any(letters(flip) in shown for flip in flips)


def last_dawn(game: Game) -> int:
    return max((then.number for event, then in game.replay() if isinstance(event, Dawn)), default=0)
