"""Posts that seem to break the rules of conduct. The moderator judges them; nothing here changes a count."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from modtool.activity.chronicle import Chronicle, GamePost
from modtool.day.edits import edits_among
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.markup import Run, styled_lines
from modtool.posts import Post
from modtool.roles.definitions import TOWN
from modtool.roles.knowledge import flip_of
from modtool.roles.seats import team_of
from modtool.settings import Rules
from modtool.votes.commands import command_reader
from modtool.votes.holders import was_replaced
from modtool.votes.reading import MAX_COMMANDS

_QUICK_EDIT = "edited the post (allowed only as a quick correction: see when)"
_STYLED = re.compile(r"(?i)color|size|visibility|opacity")
# The markup calls white and black alike grey, since neither marks a vote.
_WHITE = re.compile(
    r"""(?i)(?<![\w-])color\s*[:=][\s"']*(?:white\b|#?(?:f{3}|(?:[ef]\w){3})\b|rgba?\((?:\s*2[3-5]\d,?){3})"""
)


@dataclass(frozen=True)
class Breach:
    post: Post
    phase: str  # "day 2"
    what: str


def breaches(chronicle: Chronicle) -> list[Breach]:
    game = chronicle.game
    revisions = [revision for thread in chronicle.threads for revision in thread.revisions]
    changed = {revision.before.id for revision in edits_among(revisions, game.rules) if revision.after}
    merged = {revision.before.id for revision in revisions if not revision.before.edited} - changed
    last_words = _with_last_words(game)
    posted: Counter[tuple[str, int]] = Counter()
    found = []
    for entry in chronicle.posts:
        # Night 0 is for confirming roles, in the thread too.
        if entry.by_moderator or (entry.phase, entry.number) == ("night", 0):
            continue
        post, seat, offences = entry.post, entry.seat, []
        if turn := _out_of_turn(entry, game):
            if seat and seat.key in last_words and (seat.key in entry.doomed or not seat.alive):
                last_words.remove(seat.key)
            else:
                offences.append(turn)
        if seat and entry.phase == "day":
            posted[seat.key, entry.number] += 1
            nth, cap = posted[seat.key, entry.number], game.rules.max_posts
            if cap and nth > cap:
                offences.append(f"post {nth} of the day, over the cap of {cap}")
        if seat and game.rules.edits != "allowed" and ((post.edited and post.id not in merged) or post.id in changed):
            offences.append(_QUICK_EDIT if game.rules.edits == "quick" else "edited the post")
        if seat:
            offences += _styles(post, game.rules)
        found += [Breach(post, f"{entry.phase} {entry.number}", what) for what in offences]
    deleted = [revision.before for revision in revisions if not revision.after]
    return [*found, *_deletions(deleted, chronicle)]


def short_of_posts(chronicle: Chronicle) -> Iterator[tuple[int, str, int]]:
    """The day, the player and their posts, for each finished day on which someone fell under the minimum."""
    least = chronicle.game.rules.min_posts or 0
    for cycle in chronicle.cycles:
        posted = Counter(entry.seat.key for entry in cycle.posts if entry.seat and entry.phase == "day")
        for seat in cycle.day.closing.living:
            if cycle.end and posted[seat.key] < least:
                yield cycle.day.number, seat.name, posted[seat.key]


def _with_last_words(game: Game) -> set[str]:
    """The seats that may post once more. One that is voted out and not recorded yet is among them."""
    deaths = [(state.seat_named(event.player), event) for event, state in game.replay() if isinstance(event, Death)]
    others = {seat.key for seat, death in deaths if death.cause not in ("lynch", None)}
    return {seat.key for seat in game.state.seats if seat.key not in others and earns_last_words(game, seat)}


def earns_last_words(game: Game, seat: Seat) -> bool:
    """Whether the seat gets a last post. That shows its team, so it can rest on the team only where flips do too."""
    setting = game.rules.last_words
    return setting == "all" or (setting == "town" and (not flip_of(game, seat).text or team_of(game, seat) == TOWN))


def _out_of_turn(entry: GamePost, game: Game) -> str | None:
    rules, seat, author = game.rules, entry.seat, same_name(entry.post.author)
    if seat is None:
        if was_replaced(entry.post.author, entry.state):
            return "posted after being replaced"
        # A substitute may say hello before the handover is recorded.
        if not any(author in map(same_name, seat.names) for seat in game.state.seats):
            return "posted, but is not a player"
    elif seat.key in entry.doomed:
        return None if rules.twilight == "all" or rules.dead_may_post else "posted after being voted out"
    elif not seat.alive and not rules.dead_may_post:
        return "posted while dead"
    if entry.phase == "night" and not rules.night_posts:
        return "posted at night"
    return "posted after the vote had ended" if entry.twilight and rules.twilight == "nobody" else None


def _deletions(deleted: list[Post], chronicle: Chronicle) -> Iterator[Breach]:
    game = chronicle.game
    for post in deleted if game.rules.edits != "allowed" else ():
        before = (s for s in reversed(chronicle.posts) if s.post.time and post.time and s.post.time <= post.time)
        if not game.is_moderator(post.author) and (entry := next(before, None)):
            yield Breach(post, f"{entry.phase} {entry.number}", "the post was deleted")


def _styles(post: Post, rules: Rules) -> Iterator[str]:
    if not _STYLED.search(post.html):
        return
    has_white = bool(_WHITE.search(post.html))
    votes = [command.text for command, _ in command_reader(rules)(post.html)[:MAX_COMMANDS] if command.form != "other"]
    found: dict[str, str] = {}
    for line in styled_lines(post.html):
        for run in line.runs:
            if run.style.spoken and not run.style.smiley and any(map(str.isalnum, run.text)):
                is_vote = any(run.text.strip() in vote or vote in run.text for vote in votes)
                if what := _hidden(run, rules, has_white) or _coloured(run, rules, is_vote):
                    found.setdefault(what, run.text.strip())
    yield from (f'{what}: "{text[:80]}"' for what, text in found.items())


def _hidden(run: Run, rules: Rules, has_white: bool) -> str | None:
    if rules.hidden_text:
        return None
    if run.style.invisible or (has_white and run.style.colour == "grey"):
        return "invisible or white text"
    return "tiny text" if run.style.tiny else None


def _coloured(run: Run, rules: Rules, is_vote: bool) -> str | None:
    """What is wrong with the text's colour, if anything. The forum itself colours mentions and vote tags."""
    style = run.style
    if style.colour in (None, "grey", "transparent") or style.mention or style.vote_tag:
        return None
    if is_vote and style.colour in rules.vote_marks and (rules.colours != "not-bold" or not style.bold):
        return None
    if style.colour in rules.reserved_colours:
        return f"{style.colour} text, which is reserved"
    if rules.colours == "not-bold" and style.bold:
        return f"bold {style.colour} text, which is reserved"
    return f"{style.colour} text that is no vote" if rules.colours == "votes-only" else None
