"""A post's link in place of its number, which some forums do not show."""

from modtool.app.core.loader import reading_from
from modtool.app.core.open_game import OpenGame
from modtool.errors import ModtoolError
from modtool.game.events.phases import Day
from modtool.game.timeline import days_of, find_day
from modtool.venues import linked_post, names_a_post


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
