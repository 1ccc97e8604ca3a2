"""Nights in a few words: a cast such as "Ann cop, Max mafia 1-shot roleblocker", and the lines of an actions file."""

from datetime import timedelta

from modtool.order import When
from modtool.roles.definitions import shipped_roles
from modtool.submissions.lines import read_submissions
from modtool.submissions.messages import submission_of_message
from modtool.variants import mechanics_of
from tests.helpers import START, make_game

SEED = "5eed" * 16


def players(cast):
    """After the name come a team, modifiers and the role, which may be left out for a vanilla townie."""
    found = []
    for name, *words in (part.split() for part in cast.split(",")):
        team = {"team": words.pop(0)} if words[:1] in (["mafia"], ["town"]) else {}
        role = (
            words.pop()
            if words and (words[-1] in shipped_roles() or "enabler" in words[-1] or words[-1].istitle())
            else "vt"
        )
        found.append({"name": name, "role": role, "modifiers": words, **team})
    return found


def night_game(cast, night=1, before=(), roles=(), deadline=None, seed=SEED, **rules):
    events = [*before, {"type": "night", "number": night, **({"deadline": deadline} if deadline else {})}]
    roster = players(cast) if isinstance(cast, str) else cast
    return make_game(roster, events, rules, roles, **({"seed": seed} if seed else {}))


def resolve(game, text, now=START):
    return mechanics_of(game).night(game, read_submissions(text, "actions.txt", game, now))


def inbox(game, sender, texts, subject="", time=None, slack=timedelta(0)):
    """One player's private messages, oldest first."""
    header, when = {"sender": sender, "time": time, "subject": subject}, When.around(time, slack)
    return [
        submission_of_message(game, id=f"{sender}-{n}", text=text, when=when.placed("inbox", n), **header)
        for n, text in enumerate(texts)
    ]


def play(cast, actions, **options):
    return resolve(night_game(cast, **options), actions.replace("; ", "\n"))


def learned(report):
    return {r.player: r.result if isinstance(r.result, str) else list(r.result) for r in report.dawn.results}


def refused(report):
    return {verdict.line: str(verdict.reason) for verdict in report.verdicts if verdict.status == "refused"}


def summary(report):
    """Such as "Bob dies; Ann learns town"."""
    parts = [f"{name} dies" for name in sorted(report.deaths)]
    parts += [
        f"{name} learns {r if isinstance(r, str) else '+'.join(r) or 'nothing'}" for name, r in learned(report).items()
    ]
    parts += [f"{n.player} hears {n.kind}" for n in report.dawn.notices if n.sent]
    parts += [f"{player} has {left}" for player, _, left in report.uses_left]
    parts += [f"{event.player} becomes {event.role}" for event in report.events if event.type == "become"]
    parts += [f"line {line} refused" for line in refused(report)]
    return "asks" if report.questions else "; ".join(parts)
