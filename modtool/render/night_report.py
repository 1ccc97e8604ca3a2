"""A night for the moderator's eyes: the account of it, the same as JSON, and a blank actions file."""

from collections.abc import Iterable, Iterator
from typing import Any

from modtool.game.events.night import Become, Deed, Notice, Result
from modtool.game.model import Game
from modtool.night.cast import Actor, cast_of, living, usable
from modtool.night.report import Report, changes_in
from modtool.roles.catalogue import title_of
from modtool.variants import mechanics_of

_CHANGES = {
    "backup": "steps in as",
    "enabler": "loses their role,",
    "recruited": "is recruited, and remains",
    None: "is",
}


def account(report: Report) -> str:
    """While a question is open there is no outcome to show."""
    dawn = report.dawn
    lines = {
        status: [f"Line {v.line} ({v.typed}): {v.reason}." for v in report.verdicts if v.status == status]
        for status in ("replaced", "refused")
    }
    outcome: dict[str, Iterable[str]] = {
        "Actions": [_deed(deed) for deed in dawn.actions] or ["Nobody acts."],
        "Loops that were broken": report.loops,
        "Deaths": [f"{name}: {why}." for name, why in report.deaths.items()] or ["Nobody dies."],
        "Results": map(_result, dawn.results),
        "Notices": [f"{n.player}: {_notice(n)}{'' if n.sent else ' (not sent: dead)'}" for n in dawn.notices],
        "Role changes": map(_change, changes_in(report)),
        "Uses left": [f"{player}: {left} of {ability}" for player, ability, left in report.uses_left],
    }
    sections: dict[str, Iterable[str]] = {
        "Your rulings": dawn.rulings,
        **({"Actions": map(_what, dawn.actions)} if report.questions else outcome),
        "Replaced lines": lines["replaced"],
        "REFUSED LINES": lines["refused"],
        "Not submitted": [", ".join(report.silent)] if report.silent else [],
        "Notes": report.notes,
        "THE NIGHT NEEDS YOUR RULING": report.questions,
    }
    blocks = ["\n  ".join([title, *rows]) for title, lazy in sections.items() if (rows := list(lazy))]
    return "\n\n".join([f"Night {report.night}, for the moderator only", *blocks]) + "\n"


def _what(deed: Deed) -> str:
    verb = f'"{deed.verb}"' if deed.ability == "manual" else deed.verb
    return f"{deed.player}'s {verb}" + (f" on {' and '.join(deed.targets)}" if deed.targets else "")


def _deed(deed: Deed) -> str:
    return f"{_what(deed)} {'worked' if deed.worked else 'failed'}" + (f": {deed.why}." if deed.why else ".")


def _result(result: Result) -> str:
    value = result.result if isinstance(result.result, str) else ", ".join(result.result) or "nothing seen"
    about = " ".join(filter(None, [result.ability, result.target]))
    return f"{result.player} ({about}): {value}{'' if result.sent else ' (not sent: dead)'}"


def _notice(notice: Notice) -> str:
    return f"{notice.kind}:{notice.about}" if notice.about else notice.kind


def _change(change: Become) -> str:
    return f"{change.player} {_CHANGES[change.cause]} {change.role}."


def report_json(report: Report, committed: bool) -> dict[str, Any]:
    dawn = report.dawn
    return {
        "night": report.night,
        "committed": committed,
        "settled": not report.questions,
        "questions": report.questions,
        "deaths": list(report.deaths),
        "results": [
            {"player": r.player, "ability": r.ability, "target": r.target, "result": r.result, "sent": r.sent}
            for r in dawn.results
        ],
        "notices": [{"player": n.player, "notice": _notice(n), "sent": n.sent} for n in dawn.notices],
        "rejected": [{"line": v.line, "reason": v.reason} for v in report.verdicts if v.status == "refused"],
        "replaced": [{"line": v.line, "reason": v.reason} for v in report.verdicts if v.status == "replaced"],
        "not_submitted": report.silent,
        "actions": [
            {
                "player": deed.player,
                "ability": deed.ability,
                "targets": deed.targets,
                "reached": deed.reached or deed.targets,
                "worked": deed.worked,
                "why": deed.why,
            }
            for deed in dawn.actions
        ],
        "loops": report.loops,
        "rulings": dawn.rulings,
        "becomes": [{"player": c.player, "role": c.role, "cause": c.cause} for c in changes_in(report)],
        "uses_left": [{"player": player, "ability": ability, "left": n} for player, ability, n in report.uses_left],
        "notes": report.notes,
    }


def blank_file(game: Game) -> str:
    lines = [
        f"# Night {game.state.number}",
        "# Finish each line, or paste the player's own. It names roles: keep it private.",
    ]
    prompts = mechanics_of(game).prompts(game)
    for seat, choices in prompts or ():
        lines += ["", f"# {seat.name}: {choices}", f"{seat.name}:"]
    for actor in living(cast_of(game)) if prompts is None else ():
        lines += ["", *_blank_lines(actor, game)]
    return "\n".join(lines) + "\n"


def _blank_lines(actor: Actor, game: Game) -> Iterator[str]:
    choices = [
        ability.verb
        + ("", " PLAYER", " PLAYER, PLAYER")[ability.targets]
        + (f" ({actor.left[ability.name]} left)" if ability.name in actor.left else "")
        for ability in usable(actor, game)
    ]
    choices += ["anything, for you to rule on"] if actor.role and actor.role.manual else []
    yield f"# {actor.name}, {title_of(game, actor.seat) or 'no role'}: {' / '.join(choices) or 'nothing tonight'}"
    if choices:
        yield f"{actor.name}:"
