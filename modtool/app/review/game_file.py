"""Looking after the game file: its mistakes, taking a step back, and steps that have gone missing."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from modtool.app.core import outbox
from modtool.app.core.checks import another_deal
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import ROLE_PM, ROLE_PMS, Receipt
from modtool.app.plans import Stale
from modtool.app.record.taken_back import note_taken_back
from modtool.app.texts.owed import follow_ledger, follow_ledger_locked
from modtool.app.texts.pm_folders import discard_folder
from modtool.errors import FileProblems, ModtoolError, Problem
from modtool.files import read_text, unix_lines
from modtool.game.events.deal import Deal
from modtool.game.events.phases import Settings
from modtool.game.events.seats import Replace
from modtool.game.ledger import Ledger, RecordedStep, drop_steps, keep_undone, last_step, lost_steps, remove_last_step
from modtool.game.model import Game
from modtool.game.new import settings_lines
from modtool.game.reader import Lines, inspect_game, read_game
from modtool.game.rule_problems import unworkable_settings
from modtool.night.history import past_nights
from modtool.notes import Note, fix, info, warning
from modtool.phrasebook import Link, SettingKey, phrase
from modtool.render.template_checks import check_template
from modtool.render.templates import TemplateMistake
from modtool.roles.deal import setup_problems
from modtool.roles.knowledge import chat_links
from modtool.roles.problems import role_problems
from modtool.variants import mechanics_of


def check(opened: OpenGame) -> list[Note]:
    """Notes on the game file. Raises with all of its mistakes and those of its own templates."""
    opened.require_file()
    file = str(opened.path)
    game, problems = game_and_problems(read_text(opened.path), file)
    notes = list(_warnings(game))
    if problems := [*problems, *_template_problems(opened.path.parent)]:
        found = FileProblems(problems)
        found.notes = tuple(notes)
        raise found
    follow_ledger(opened)
    state = game.state
    code = {"setup": "review.sound-not-begun", "over": "review.sound-over"}.get(state.phase, "review.sound-running")
    numbers = {"number": state.number, "alive": len(state.living), "seats": len(state.seats)}
    return [*notes, info(code, file=opened.path, phase=state.phase, **numbers)]


def game_and_problems(text: str, file: str) -> tuple[Game, list[Problem]]:
    game, problems = inspect_game(text, file)
    problems += [Problem(file, line, message) for line, message in role_problems(game)]
    problems += [Problem(file, Lines(text)["setup",], message, another_deal(game)) for message in setup_problems(game)]
    return game, problems or list(_problems_in_play(game, text, file))


def _problems_in_play(game: Game, text: str, file: str) -> Iterator[Problem]:
    yield from (Problem(file, 0, message) for message in mechanics_of(game).problems(game))
    try:
        chat_links(game)
    except ModtoolError as error:
        yield Problem(file, Lines(text)["rules", "chats"], error.message)


def _template_problems(folder: Path) -> Iterator[Problem]:
    for path in (*folder.glob("templates/*.j2"), *folder.glob("*.j2")):
        try:
            check_template(path, folder)
        except TemplateMistake as mistake:
            yield Problem(mistake.file, mistake.line or 0, mistake.reason or "")


def _warnings(game: Game) -> Iterator[Note]:
    yield from map(warning, unworkable_settings(game.rules).values())
    if not game.moderators:
        yield warning("review.no-moderator")
    for name in ("howls", "dead_may_post"):
        if getattr(game.rules, name) and not game.rules.public_talk:
            yield warning("review.needs-talk", name=name, key=SettingKey(name), talk=SettingKey("public_talk"))
    for then in game.events_of(Settings)[:1]:
        before, after = set(then.lines), set(settings_lines(game.rules))
        for key in sorted({line.split(" = ")[0] for line in before ^ after}):
            was = next((line for line in before if line.startswith(f"{key} = ")), phrase("review.presets-value"))
            yield warning("review.fixed-setting", key=key, was=was)


@dataclass(frozen=True)
class UndoPreview:
    step: RecordedStep
    gone_out: tuple[Receipt, ...]  # these cannot be called back
    withdrawn: tuple[Receipt, ...]  # these will not be sent
    folders: tuple[str, ...]  # of PMs that are no longer safe to send


def undo_preview(opened: OpenGame) -> UndoPreview:
    """What `undo` would do. It changes nothing."""
    step, text = last_step(opened.path), read_text(opened.path)
    before, _, after = text.rpartition(unix_lines(step.text))
    stale = {name for name, _ in _pm_folders(text) - _pm_folders(before + after)}
    standing = [receipt for receipt in outbox.receipts(opened.records) if not receipt.void]
    own = [receipt for receipt in standing if receipt.step == step.heading or receipt.folder in stale]
    gone_out = tuple(receipt for receipt in own if receipt.has_left)
    return UndoPreview(step, gone_out, tuple(one for one in own if not one.has_left), tuple(sorted(stale)))


def undo(opened: OpenGame, previewed: UndoPreview | None = None) -> list[Note]:
    """Take back the last step that was recorded. It works on a faulty game file too."""
    opened.require_file()
    records = opened.records
    with records.locked():
        coming = undo_preview(opened)
        if previewed not in (None, coming):
            raise Stale("The game has changed since you looked, so nothing was taken back.")
        step, gone_out = coming.step, coming.gone_out
        keep_undone(opened.path, [step])
        drop_steps(records, [step])
        remove_last_step(opened.path)
        note_taken_back(opened, [step])
        outbox.store(records, outbox.receipts(records))  # without those that waited to tell of this step
        with suppress(ModtoolError):  # a faulty file is followed once it has been mended
            follow_ledger_locked(opened)
        for name in coming.folders:
            discard_folder(opened, name)
    texts = [phrase("review.text-gone", title=one.title, links=[Link(url) for url in one.links]) for one in gone_out]
    put_right = fix("Record what is right, or else see the corrections that wait", "send")
    sent = [warning("review.gone-out", put_right, texts=texts)] if texts else []
    return [info("review.taken-back", step=step.summary), info("review.lines-kept", file=opened.path), *sent]


def _pm_folders(game_text: str) -> set[tuple[str, int]]:
    """Each folder of PMs with its night, deal or replacement. Undoing that makes them unsafe to send."""
    try:
        game = read_game(game_text, "")
        bulletin = mechanics_of(game).bulletin(game)
    except ModtoolError:
        return set()
    folders = {(f"night-{night.number}", night.number) for night in past_nights(game)}
    folders |= {(bulletin.folder, 1)} if bulletin else set()
    folders |= {(ROLE_PM, -place) for place, _ in enumerate(game.events_of(Replace), 1)}
    return folders | {(name, deal.number) for deal in game.events_of(Deal) for name in (ROLE_PMS, ROLE_PM)}


def restore_lost_steps(opened: OpenGame) -> list[Note]:
    """Add the lost steps to the end of the game file again, all or none."""
    opened.require_file()
    with opened.records.locked():
        lost = lost_steps(opened.records)
        Ledger.open(opened.path).append(*lost)
    return [info("review.put-back", step=step.summary) for step in lost]


def forget_lost_steps(opened: OpenGame) -> list[Note]:
    opened.require_file()
    with opened.records.locked():
        lost = lost_steps(opened.records)
        keep_undone(opened.path, lost)
        drop_steps(opened.records, lost)
        note_taken_back(opened, lost)
    return [info("review.forgotten", step=step.summary, file=opened.path) for step in lost]
