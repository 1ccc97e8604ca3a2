"""Checking the counts that the moderator posted against the thread."""

from dataclasses import dataclass
from typing import Any

from modtool.app.core.loader import Loaded, Scope, load_count
from modtool.app.core.open_game import OpenGame
from modtool.app.day.doubts import reading_notes
from modtool.day.count import count_day
from modtool.game.state import NO_LYNCH
from modtool.game.timeline import days_of
from modtool.infer.audit import AuditedCount, Difference, audit_day
from modtool.notes import Note, fix, info
from modtool.posts import Post
from modtool.render.words import words_for


@dataclass(frozen=True)
class Audit:
    loaded: Loaded
    counts: list[dict[str, Any]]  # as the JSON and the template get them
    notes: tuple[Note, ...]

    def text(self, format: str) -> str:
        words = words_for(self.loaded.game.rules)
        counts = [_in_the_games_words(count, words.no_lynch) for count in self.counts]
        view = {"counts": counts, "wrong": [count for count in counts if count["differences"]], "no_lynch": NO_LYNCH}
        return self.loaded.renderer(format).render("audit", words=words, **view)


def audit(opened: OpenGame, day: int | None = None) -> Audit:
    """Compares a day's posted counts with its votes; with no `day`, every day's."""
    loaded = load_count(opened, Scope(day=day, from_start=True, every_day=day is None))
    audited: list[AuditedCount] = []
    for number, thread in loaded.threads.items():
        is_last = number == loaded.count.day.number
        count = loaded.count if is_last else count_day(loaded.game, thread, opened.now(), number)
        audited += audit_day(count.without_secrets or count, thread.posts)  # its text is for the players
    unread = [one.number for one in days_of(loaded.game) if day is None and one.number not in loaded.threads]
    notes = [*(info("review.day-not-audited", day=number) for number in unread), *reading_notes(loaded)]
    uncounted = (one.uncounted for count in audited for one in count.differences if one.uncounted)
    if reasons := {line.post.number: line.reason for line in uncounted}:
        notes += [info("review.not-counted", post=post, reason=reason) for post, reason in reasons.items()]
        notes.append(info("core.only-fixes", fix("If a line should have counted, rule on it", "record ruling")))
    return Audit(loaded, [_count_view(count) for count in audited], tuple(notes))


def _count_view(count: AuditedCount) -> dict[str, Any]:
    return {"day": count.day, **_place(count.post), "differences": [_difference_view(d) for d in count.differences]}


def _difference_view(difference: Difference) -> dict[str, Any]:
    line = difference.uncounted
    return {
        "kind": difference.kind,
        "player": difference.player,
        "posted": difference.posted,
        "counted": difference.counted,
        "vote": _place(difference.vote) if difference.vote else None,
        "uncounted": line and {**_place(line.post), "text": line.text, "verdict": line.verdict, "reason": line.reason},
    }


def _in_the_games_words(count: dict[str, Any], no_lynch: str) -> dict[str, Any]:
    differences = [
        {key: no_lynch if value == NO_LYNCH else value for key, value in one.items()} for one in count["differences"]
    ]
    return {**count, "differences": differences}


def _place(post: Post) -> dict[str, Any]:
    return {"post": post.number, "url": post.url}
