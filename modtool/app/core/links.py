"""Links to posts: where each day begins, and the number of a linked post, which some forums do not show."""

from contextlib import suppress
from dataclasses import replace

from modtool.app.core.loader import reading_from
from modtool.app.core.open_game import OpenGame
from modtool.errors import ModtoolError
from modtool.game.events.phases import Day
from modtool.game.timeline import days_of, find_day, lay_out, thread_of
from modtool.posts import Post
from modtool.venues import is_url, linked_post, names_a_post


def day_links(opened: OpenGame) -> dict[int, str | None]:
    """A link for each day's number. A day has none until its first post is up, unless it has a thread of its own."""
    game = opened.game
    threads: dict[str | None, tuple[Post, ...]] = {}
    links = {}
    for day in game.events_of(Day):
        thread = thread_of(game, day)
        if thread not in threads:
            threads[thread] = _posts_from(opened, day) if thread else ()
        own_thread = day.thread if day.thread and is_url(day.thread) else None
        links[day.number] = _first_url(opened, day, threads[thread]) or own_thread
    return links


def _posts_from(opened: OpenGame, day: Day) -> tuple[Post, ...]:
    """The posts from a day on; the stored ones if the forum is down, so that an outage takes no link away."""
    game = opened.game
    source = opened.located(thread_of(game, day) or "")
    for reader in (opened, replace(opened, offline=True)):
        with suppress(ModtoolError):
            return reader.read(source, game.rules, **reading_from(day)).posts
    return ()


def _first_url(opened: OpenGame, day: Day, posts: tuple[Post, ...]) -> str | None:
    try:
        of_the_day = lay_out(opened.game, day, posts).posts
    except ModtoolError:  # the thread as read ends before the day
        return None
    return of_the_day[0].url if of_the_day else None


def post_number(opened: OpenGame, link: str, day: int | None = None, *, opens_a_day: bool = False) -> int:
    """The number of a linked post. It is sought only in the thread that the job will read."""
    if not names_a_post(link):
        raise ModtoolError("That link leads to a page, not to one post. Copy the link on the post's title or date.")
    game = opened.game_or_blank
    its_day = find_day(game, day) if days_of(game) else Day(number=1)
    if opens_a_day and its_day.thread and (game.vote_thread or game.thread):
        its_day = Day(number=its_day.number + 1)  # a day with no thread of its own is in the game's
    source = opened.source_of(game, its_day)
    recent = reading_from(its_day) if its_day.post and not opened.thread else {}
    for start in (recent, {}) if recent else ({},):
        if post := linked_post(link, opened.read(source, game.rules, allow_gaps=True, **start)):
            return post.number
    raise ModtoolError(f"That link's post is not in {source}. Check the link, or name the day or thread that has it.")
