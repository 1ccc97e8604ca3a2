"""A night for the moderator's eyes: the account of it, the same as JSON, and a blank actions file."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from modtool.game.events.night import Become, Deed, Notice, Result
from modtool.game.model import Game
from modtool.night.actors import Actor, actors_of, living, usable
from modtool.night.report import Report, changes_in
from modtool.phrasebook import Words
from modtool.render.news import in_words
from modtool.render.templates import Renderer
from modtool.roles.knowledge import title_of
from modtool.submissions.submission import Origin
from modtool.submissions.verdicts import SubmissionVerdict, with_lines
from modtool.variants import mechanics_of

_CHANGES = {
    "backup": "steps in as",
    "enabler": "loses their role,",
    "recruited": "is recruited, and remains",
    "converted": "changes teams, and is",
    None: "is",
}

Worder = Callable[[Words], str]  # a front's phrasebook


def account(report: Report, game: Game, plain: Renderer, words: Worder = str) -> str:
    blocks = ["\n  ".join([title, *lines]) for title, lines in account_sections(report, game, plain, words).items()]
    return "\n\n".join([f"Night {report.night}, for the moderator only", *blocks]) + "\n"


def account_sections(report: Report, game: Game, plain: Renderer, words: Worder) -> dict[str, list[str]]:
    """Gives the account's sections by their titles. While a question is open there is no outcome to show."""
    dawn = in_words(report.dawn, game, plain)
    interpreted = [verdict for verdict in report.verdicts if verdict.status == "counted" and verdict.is_interpreted]
    outcome: dict[str, Iterable[str]] = {
        "Actions": [_deed(deed) for deed in dawn.actions] or ["Nobody acts."],
        "Loops that were broken": report.loops,
        "Deaths": [f"{name}: {why}." for name, why in report.deaths.items()] or ["Nobody dies."],
        "Results": map(_result, dawn.results),
        "Notices": map(_told, dawn.notices),
        "Role changes": map(_change, changes_in(report)),
        "Uses left": [f"{player}: {left} of {ability}" for player, ability, left in report.uses_left],
    }
    sections: dict[str, Iterable[str]] = {
        "Your rulings": dawn.rulings,
        **({"Actions": map(_attempt, dawn.actions)} if report.questions else outcome),
        "Read from the players' words": map(_reading, interpreted),
        "Passed over": _lines(report, "ignored", words),
        "Replaced lines": _lines(report, "replaced", words),
        "REFUSED LINES": _lines(report, "refused", words),
        "Not submitted": [", ".join(report.silent)] if report.silent else [],
        "Notes": map(words, report.notes),
        "THE NIGHT NEEDS YOUR RULING": _questions(report, words),
    }
    rows = {title: list(lines) for title, lines in sections.items()}
    return {title: lines for title, lines in rows.items() if lines}


def _questions(report: Report, words: Worder) -> list[str]:
    return [words(one) for one in (*report.other_questions, *map(with_lines, report.time_questions))]


def _lines(report: Report, status: str, words: Worder) -> list[str]:
    return [f"{_with_its_words(v.origin)}: {words(v.reason)}." for v in report.verdicts if v.status == status]


def _with_its_words(origin: Origin) -> str:
    return origin.title if origin.is_quoted else f"{origin.title} ({origin.typed})"


def _reading(verdict: SubmissionVerdict) -> str:
    return f'{verdict.origin.title}: {verdict.understood or "its action"}, from the words "{verdict.words}".'


def _attempt(deed: Deed) -> str:
    verb = f'"{deed.verb}"' if deed.ability == "manual" else deed.verb
    return f"{deed.player}'s {verb}" + (f" on {' and '.join(deed.targets)}" if deed.targets else "")


def _deed(deed: Deed) -> str:
    return f"{_attempt(deed)} {'worked' if deed.worked else 'failed'}" + (f": {deed.why}." if deed.why else ".")


def _result(result: Result) -> str:
    value = result.result if isinstance(result.result, str) else ", ".join(result.result) or "nothing seen"
    about = " ".join(filter(None, [result.ability, result.target]))
    return f"{result.player} ({about}): {value}{'' if result.sent else ' (not sent: dead)'}"


def _told(notice: Notice) -> str:
    words = notice.about if notice.kind == "message" else _notice(notice)
    return f"{notice.player}: {words}{'' if notice.sent else ' (not sent: dead)'}"


def _notice(notice: Notice) -> str:
    return f"{notice.kind}:{notice.about}" if notice.about else notice.kind


def _change(change: Become) -> str:
    return f"{change.player} {_CHANGES[change.cause]} {change.role}."


def report_json(report: Report, committed: bool, words: Worder = str) -> dict[str, Any]:
    def reasons(status: str) -> list[dict[str, Any]]:
        return [{"line": v.line, "reason": words(v.reason)} for v in report.verdicts if v.status == status]

    dawn = report.dawn
    return {
        "night": report.night,
        "committed": committed,
        "settled": not report.questions,
        "questions": _questions(report, words),
        "deaths": list(report.deaths),
        "results": [_picked(result, "player", "ability", "target", "result", "sent") for result in dawn.results],
        "notices": [{"player": n.player, "notice": _notice(n), "sent": n.sent} for n in dawn.notices],
        "rejected": reasons("refused"),
        "replaced": reasons("replaced"),
        "ignored": reasons("ignored"),
        "read": [_picked(v, "line", "sender", "understood", "words") for v in report.verdicts if v.status == "counted"],
        "not_submitted": report.silent,
        "actions": [_deed_json(deed) for deed in dawn.actions],
        "loops": report.loops,
        "rulings": dawn.rulings,
        "becomes": [_picked(change, "player", "role", "cause") for change in changes_in(report)],
        "uses_left": [{"player": player, "ability": ability, "left": n} for player, ability, n in report.uses_left],
        "notes": list(map(words, report.notes)),
    }


def _deed_json(deed: Deed) -> dict[str, Any]:
    reached = {"reached": deed.reached or deed.targets}
    return _picked(deed, "player", "ability", "targets") | reached | _picked(deed, "worked", "why")


def _picked(record: object, *names: str) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}


def blank_file(game: Game) -> str:
    lines = [
        f"# Night {game.state.number}",
        "# Finish each line, or paste the player's own. It names roles: keep it private.",
    ]
    prompts = mechanics_of(game).prompts(game)
    for seat, choices in prompts or ():
        lines += ["", f"# {seat.name}: {choices}", f"{seat.name}:"]
    for actor in living(actors_of(game)) if prompts is None else ():
        lines += ["", *_blank_lines(actor, game)]
    return "\n".join(lines) + "\n"


def _blank_lines(actor: Actor, game: Game) -> Iterator[str]:
    choices = [
        ability.verb + ability.blanks + (f" ({actor.left[ability.name]} left)" if ability.name in actor.left else "")
        for ability in usable(actor, game)
    ]
    choices += ["anything, for you to rule on"] if actor.role and actor.role.manual else []
    yield f"# {actor.name}, {title_of(game, actor.seat) or 'no role'}: {' / '.join(choices) or 'nothing tonight'}"
    if choices:
        yield f"{actor.name}:"
