"""Telling whether a page still shows the game as it is, and saying what has happened since."""

from dataclasses import dataclass

from modtool.app.open_game import OpenGame
from modtool.app.outbox import receipts
from modtool.app.rewording import rewordable, reworded, template_text
from modtool.app.steps import ListedStep, listed_steps
from modtool.desk.state import desk
from modtool.files import read_bytes, read_text
from modtool.game.ledger import MAX_UNDONE_BYTES, undone_path


@dataclass(frozen=True)
class _Seen:
    steps: list[ListedStep]
    undone: int  # the size of the file of steps that were taken back


def version_of(opened: OpenGame) -> str:
    """A name for the game file as it is now. It never comes back, even if an undo brings the same text back."""
    text, undone = read_text(opened.path), undone_path(opened.path)
    size = undone.stat().st_size if undone.exists() else 0
    version = desk().digest(repr((text, opened.path.stat().st_mtime_ns, size)))
    desk().versions.put(version, _Seen(listed_steps(text), size))
    return version


def circumstances(opened: OpenGame) -> dict[str, str]:
    """All that a preview rests on besides its plan. Each digest is under the sentence that says it has changed."""
    own_wording = [template_text(opened, name) for name in sorted(reworded(opened) & rewordable().keys())]
    parts = {
        "The game file has changed.": version_of(opened),
        "The outbox has changed.": [(one.key, one.state, one.void, one.body) for one in receipts(opened.records)],
        "The wording has changed.": own_wording,
    }
    return {sentence: desk().digest(repr(part)) for sentence, part in parts.items()}


def steps_since(opened: OpenGame, version: str) -> list[str]:
    """A sentence for each change to the game file. None gives a role away."""
    seen: _Seen | None = desk().versions.get(version)
    if seen is None or version == version_of(opened):
        return []
    now, undone = listed_steps(read_text(opened.path)), undone_path(opened.path)
    added = read_bytes(undone, MAX_UNDONE_BYTES)[seen.undone :] if undone.exists() else b""
    fleeting = [step for step in listed_steps(added.decode(errors="replace")) if step not in seen.steps]
    lines = [
        *(f"Taken back since: {step.public_summary}." for step in seen.steps if step not in now),
        *(f"Recorded and taken back since: {step.public_summary}." for step in fleeting),
        *(f"Recorded since: {step.public_summary}." for step in now if step not in seen.steps),
    ]
    return lines or ["The game file has been edited."]
