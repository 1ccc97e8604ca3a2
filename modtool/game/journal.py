"""A second copy of each recorded step. It shows when an editor has saved an old game file over a newer one."""

import tomllib
from collections import Counter
from collections.abc import Sequence

from modtool.files import read_text
from modtool.game.ledger import RecordedStep, headings_in, summary_of
from modtool.game.records import Records

_JOURNAL = "journal"


def journal_steps(records: Records) -> list[RecordedStep]:
    return records.read(_JOURNAL, RecordedStep)


def add_step(records: Records, step: RecordedStep) -> None:
    records.write(_JOURNAL, [*journal_steps(records), step])


def drop_steps(records: Records, dropped: Sequence[RecordedStep]) -> None:
    kept = journal_steps(records)[::-1]
    for step in dropped:
        if same := next((other for other in kept if other.heading == step.heading), None):
            kept.remove(same)
    records.write(_JOURNAL, kept[::-1])


def lost_steps(records: Records) -> list[RecordedStep]:
    """The steps that have left the game file without `undo`. One that was reworded or recorded again is not lost."""
    # A commit writes the game file first, so reading the journal first never sees half of one.
    steps = journal_steps(records)
    if not steps or not records.game_path.exists():
        return []
    text = read_text(records.game_path)
    headed = Counter(map(summary_of, headings_in(text)))
    without_heading = []
    for step in steps:
        headed[step.summary] -= 1
        if headed[step.summary] < 0:
            without_heading.append(step)
    return _not_in(text, without_heading) if without_heading else []


def _not_in(text: str, steps: list[RecordedStep]) -> list[RecordedStep]:
    """The steps whose tables are not in the text. One may have lost only its comment lines."""
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError):
        return steps

    def is_there(step: RecordedStep) -> bool:
        return all(table in document.get(name, []) for name, own in tomllib.loads(step.text).items() for table in own)

    return [step for step in steps if not is_there(step)]
