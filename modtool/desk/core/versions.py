"""Telling whether a page still shows the game as it is, and saying what has happened since."""

import threading

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import receipts
from modtool.app.review.steps import ListedStep, listed_steps
from modtool.app.setup.rewording import rewordable, reworded, template_text
from modtool.desk.core.forms import typed
from modtool.desk.core.state import desk
from modtool.errors import FileProblems
from modtool.files import read_bytes, read_text
from modtool.game.ledger import MAX_UNDONE_BYTES, undone_path
from modtool.settings import Rules

_LOOKING = threading.Lock()


def version_of(opened: OpenGame) -> str:
    """A name for the game file as it is now. It never comes back, even if an undo brings the same text back."""
    text, undone = read_text(opened.path), undone_path(opened.path)
    size = undone.stat().st_size if undone.exists() else 0
    version = desk().digest(repr((text, opened.path.stat().st_mtime_ns, size)))
    desk().versions.put(version, (text, size))
    return version


def note_look(opened: OpenGame) -> str:
    """The number of this look at the game file, for a page's forms. A version would tell of a secret change."""
    version = version_of(opened)
    with _LOOKING:
        number, changes = desk().next_number(), desk().changes.setdefault(opened.path, [])
        if not changes or changes[-1][1] != version:
            changes.append((number, version))
    return str(number)


def version_seen(opened: OpenGame) -> str:
    """The version of the game file on the page from which this form was sent."""
    look = typed("seen") or ""
    number = int(look) if look.isdecimal() and len(look) < 18 else -1
    return next((version for since, version in reversed(desk().changes.get(opened.path, [])) if since <= number), "")


def circumstances(opened: OpenGame) -> dict[str, str]:
    """All that a preview rests on besides its plan. Each digest is under the sentence that says it has changed."""
    own_wording = [template_text(opened, name) for name in sorted(reworded(opened) & rewordable().keys())]
    parts = {
        "The game file has changed.": version_of(opened),
        "The outbox has changed.": [(one.key, one.state, one.void, one.body) for one in receipts(opened.records)],
        "The wording has changed.": own_wording,
    }
    return {sentence: desk().digest(repr(part)) for sentence, part in parts.items()}


def steps_since(opened: OpenGame) -> list[str]:
    """A sentence for each change to the game file that the players know of."""
    version = version_seen(opened)
    seen = desk().versions.get(version)
    if seen is None or version == version_of(opened):
        return []
    text, undone_bytes = seen
    before, now, undone = listed_steps(text), listed_steps(read_text(opened.path)), undone_path(opened.path)
    added = read_bytes(undone, MAX_UNDONE_BYTES)[undone_bytes:] if undone.exists() else b""
    fleeting = [step for step in listed_steps(added.decode(errors="replace")) if step not in before]
    changes = [
        *(("Taken back since", step) for step in before if step not in now),
        *(("Recorded and taken back since", step) for step in fleeting),
        *(("Recorded since", step) for step in now if step not in before),
    ]
    lines = [f"{what}: {step.summary}." for what, step in changes if is_public(step, opened)]
    return lines or ["The game file has changed."]


def is_public(step: ListedStep, opened: OpenGame) -> bool:
    """Whether the step may be listed openly. A faulty game file's rules are taken to keep the votes secret."""
    try:
        return step.is_public(opened.game.rules)
    except FileProblems:
        return step.is_public(Rules(public_votes=False))
