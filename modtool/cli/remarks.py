"""Lines for the moderator that status, activity and watch have in common."""

from collections.abc import Iterable

from modtool.activity.prods import Presence
from modtool.cli.doubts import heading
from modtool.posts import Post
from modtool.render.count import CountView, WagonView
from modtool.times import show_duration

MAX_QUOTED = 200


def quoted(post: Post, text: str) -> str:
    words = " ".join(text.split())
    return f'{heading(post)}\n  "{words if len(words) <= MAX_QUOTED else words[: MAX_QUOTED - 3] + "..."}"'


def section(title: str, entries: Iterable[str]) -> list[str]:
    """Nothing where there are no entries."""
    lines = [f"  {line}" for entry in entries for line in entry.split("\n")]
    return [f"{title}:", *lines] if lines else []


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def standing(wagon: WagonView, view: CountView) -> str:
    marks = [counted(wagon.votes, "vote")]
    marks += [f"{view.words.lynch[0].upper()}-{wagon.needs}"] if wagon.needs else []
    marks += ["may claim"] if wagon.may_claim else []
    return f"{wagon.target} ({', '.join(marks)})"


def result(view: CountView) -> str | None:
    """How the vote has ended, in no more detail than the count that players get."""
    outcome = view.outcome
    if view.under_review:
        return "NOT SETTLED: the day may be over, but that depends on a ruling"
    if outcome is None:
        return None
    if outcome.reason in ("tie-open", "awaited"):
        return "the vote is over, and the result waits for you"
    dead = " and ".join(outcome.dead)
    if outcome.post and (dead or outcome.no_lynch):
        by = f" by {outcome.voter}" if outcome.voter else ""
        link = f"  {outcome.post.url}" if outcome.post.url else ""
        return f"HAMMER on {dead or view.words.no_lynch}{by} in post {outcome.post.number}{link}"
    return f"the vote is over: {dead or 'nobody'} {'are' if len(outcome.dead) > 1 else 'is'} {view.words.lynched}"


def verdict(presence: Presence) -> str:
    """Empty where nothing is due."""
    left = show_duration(presence.answer_left) if presence.answer_left else ""
    return {
        None: "",
        "prod-on-request": "may be prodded on request",
        "prod": "due a prod",
        "answer": f"prodded, {left} left to answer",
        "replace-silent": "due a replacement",
        "replace-unanswered": "due a replacement: the prod had no answer",
        "replace-prodded": f"due a replacement: already had {counted(presence.prods, 'prod')}",
    }[presence.due]


def overdue(presence: Presence) -> str:
    silence = f" (silent for {show_duration(presence.silence)})" if presence.silence is not None else ""
    return f"{presence.seat.name} is {verdict(presence)}{silence}"
