"""Works a game out from its thread alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.name_lists import may_be_several
from modtool.infer.conflicts import conflicts
from modtool.infer.corrections import Corrections, corrected_days, spelled_out
from modtool.infer.days import find_days
from modtool.infer.evidence import Evidence, gather
from modtool.infer.house_rules import house_rules
from modtool.infer.inferred_game import assumptions, game_of
from modtool.infer.living import LivingFinder
from modtool.infer.player_list import FEWEST_PLAYERS
from modtool.infer.seats import find_seats
from modtool.notes import fix
from modtool.phrasebook import Phrase, phrase
from modtool.posts import Post
from modtool.settings import Rules

__all__ = ["Corrections", "Inferred", "infer_game", "listed_players"]

_INSTEAD = fix("Or start a game file", "new")


@dataclass(frozen=True)
class Inferred:
    game: Game
    assumptions: tuple[Phrase, ...]  # for the moderator: each with its evidence and how to correct it
    sure: bool  # False when the evidence conflicts in a way that could change the outcome


def infer_game(posts: Sequence[Post], rules: Rules, corrections: Corrections = Corrections()) -> Inferred:  # noqa: B008
    if not posts:
        raise ModtoolError("The thread has no posts to work the game out from.")
    if posts[0].number > 1 and not corrections.moderators:
        raise ModtoolError(phrase("infer.first-posts-missing", post=posts[0].number), _INSTEAD)
    told = spelled_out(corrections, posts, _known_names(posts, corrections))
    evidence = gather(posts, rules, told.moderators, told.players)
    evidence = replace(evidence, rules=house_rules(evidence))
    if not (evidence.counts or evidence.listed or told.alive):
        raise ModtoolError(phrase("infer.no-players", moderators=list(evidence.moderators)), _INSTEAD)
    days, chosen = corrected_days(find_days(posts, evidence.notices, evidence.vote_like), told, posts)
    if not _has_begun(evidence) and told.start is None and told.day is None:
        raise ModtoolError(phrase("infer.not-begun"), _INSTEAD)
    seating = find_seats(evidence, told.replaced, told.alive)
    told = replace(told, dead=tuple(told.known_dead(evidence.people)))
    rosters = LivingFinder(evidence, seating, days).rosters(chosen, told.alive, told.dead)
    roster = next(roster for roster in rosters if roster.day.number == chosen)
    if len(roster.living) < FEWEST_PLAYERS - 1:
        raise ModtoolError(phrase("infer.living-unknown", day=chosen), _INSTEAD)
    game = game_of(evidence, seating, rosters)
    doubts = tuple(conflicts(evidence, seating, game, roster, told))
    return Inferred(game, (*assumptions(evidence, seating, roster, game), *doubts), not doubts)


def _known_names(posts: Sequence[Post], corrections: Corrections) -> set[str]:
    """The names of those who have posted, and those in the opening post's list if a comma has to be explained."""
    authors = {post.author for post in posts}
    is_unclear = any(may_be_several(entry) for entry in {*corrections.alive, *corrections.dead} - authors)
    return authors.union(listed_players(posts)[1] if is_unclear else ())


def _has_begun(evidence: Evidence) -> bool:
    announced = any(notice.count or notice.heading or notice.opens_day is not None for notice in evidence.notices)
    return announced or any(map(evidence.votes_by, evidence.posts_by))


def listed_players(posts: Sequence[Post]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The moderators, and the names that the opening post lists."""
    if not posts:
        return (), ()
    evidence = gather(posts, Rules(), ())
    return tuple(evidence.moderators), tuple(seat.name for seat in evidence.listed)
