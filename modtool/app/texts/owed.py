"""The outbox as the difference between what the game file owes its readers and what has gone out."""

from contextlib import suppress
from dataclasses import replace

from modtool.app.core import outbox
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind
from modtool.app.texts.corrections import Proposals
from modtool.app.texts.pm_folders import discard_folder
from modtool.app.texts.replies import reply_to, worded
from modtool.app.texts.statements import Statement, Statements, basis_of
from modtool.errors import ModtoolError
from modtool.files import read_text
from modtool.game.events.phases import Phase
from modtool.game.ledger import lost_steps
from modtool.game.state import same_name
from modtool.notes import fix
from modtool.phrasebook import phrase
from modtool.venues import is_url, same_thread


def follow_ledger(opened: OpenGame) -> None:
    """Makes anew or withdraws each waiting text that the game file has overtaken, and proposes each correction."""
    if _has_any_due(opened, outbox.receipts(opened.records)):
        with opened.records.locked():
            follow_ledger_locked(opened)


def require_followed(opened: OpenGame) -> None:
    """Raises if a mistake in the game file keeps a text that has gone out from being checked or corrected."""
    if not _has_any_due(opened, known := outbox.receipts(opened.records)):
        return
    with opened.records.locked():
        problems = follow_ledger_locked(opened)
    for problem in (problems[text.key] for text in known if text.has_left and text.key in problems):
        raise ModtoolError(phrase("texts.may-be-untrue", problem=problem.message), *problem.fixes)


def follow_ledger_locked(opened: OpenGame, *, has_just_filled: bool = False) -> dict[str, ModtoolError]:
    """Follows the ledger for whoever holds the lock. Gives, by key, why a text could not be checked."""
    known = outbox.receipts(opened.records)
    if not _has_any_due(opened, known):
        return {}
    if lost_steps(opened.records):
        old_copy = ModtoolError("Recorded steps are gone from it.", fix("See which", "check"))
        return {text.key: old_copy for text in known if text.tells_facts}
    follower = _Follower(opened.with_same_posts(), has_just_filled)
    if (after := follower.followed(known)) != known:
        outbox.store(opened.records, after)
    for folder in follower.stale_folders:
        with suppress(ModtoolError):  # a step that is recorded must still print its post
            discard_folder(opened, folder)
    return follower.problems


def followed(opened: OpenGame, known: list[Receipt], *, has_just_filled: bool = False) -> list[Receipt]:
    """What would become of these receipts with that game file. It stores nothing."""
    return _Follower(opened, has_just_filled).followed(known)


def seats_told_their_role(opened: OpenGame) -> set[str]:
    """Gives the keys of the seats whose present holder has a role PM that still stands."""
    told = (text for text in outbox.receipts(opened.records) if text.states == "role" and text.has_arrived)
    held = {(seat.key, same_name(seat.name)) for seat in opened.game.state.seats}
    return {
        key for text in told if not text.void and (key := text.seat) and (key, same_name(text.recipient or "")) in held
    }


def _has_any_due(opened: OpenGame, known: list[Receipt]) -> bool:
    basis = basis_of(read_text(opened.path)) if known else ""
    return any(_is_due_a_check(text, basis) for text in known)


def _is_due_a_check(text: Receipt, basis: str) -> bool:
    """True if the game file has changed since a text was checked. A waiting correction is always checked."""
    is_open_correction = text.is_correction and not text.has_left
    return is_open_correction or (text.basis != basis and (not text.has_left or text.tells_facts))


class _Follower:
    """One pass over the receipts, against one version of the game file."""

    def __init__(self, opened: OpenGame, has_just_filled: bool) -> None:
        self.problems: dict[str, ModtoolError] = {}
        self.stale_folders: set[str] = set()
        self._opened, self._game, self._has_just_filled = opened, opened.game, has_just_filled
        self._statements = Statements(opened)
        self._proposals = Proposals(opened, self._statements)
        self._basis, self._phase = self._statements.basis, len(opened.game.events_of(Phase))

    def followed(self, known: list[Receipt]) -> list[Receipt]:
        places: dict[int, Receipt | None] = {}
        topics: dict[str, list[int]] = {}
        for place, text in enumerate(known):
            try:
                places[place] = self._read(text)
            except ModtoolError as error:
                places[place], self.problems[text.key] = text, error
            if (read := places[place]) and read.topic:
                topics.setdefault(read.topic, []).append(place)
        added: list[Receipt] = []
        for group in topics.values():
            texts = [one for place in group if (one := places[place])]
            if any(_is_due_a_check(known[place], self._basis) for place in group):
                try:
                    settled = self._settled(texts)
                except ModtoolError as error:
                    self.problems |= {text.key: error for text in texts}
                    continue
                places |= dict(zip(group, settled, strict=False))
                added += filter(None, settled[len(group) :])
        followed = [*filter(None, places.values()), *added]
        if any(text.basis != self._basis for text in known if text.tells_facts):
            with suppress(ModtoolError):  # the texts that have been made say what is wrong with the game file
                followed += self._proposals.never_made([*followed])
        return followed

    # One text

    def _read(self, text: Receipt) -> Receipt | None:
        """Gives a text that tells facts its topic. Brings any other up to date, or gives None to withdraw it."""
        if text.topic or not _is_due_a_check(text, self._basis):
            return text
        if text.tells_facts:
            return self._with_its_topic(text)
        if text.states == "moment" and text.basis is not None:
            return None
        stays = text.is_elsewhere or text.thread in outbox.game_threads(self._game)
        return replace(text, basis=self._basis, thread=text.thread if stays else outbox.thread_in_play(self._game))

    def _with_its_topic(self, text: Receipt) -> Receipt | None:
        """Finds a text's topic. Its facts are taken as true only if it has left, or has just been made."""
        statement = None if text.void else self._statements.of(text)
        if statement is None:
            is_kept = text.has_left or self._statements.has_lost_the_heading_of(text)
            return replace(text, basis=self._basis) if is_kept else self._instead_of(text)
        known = replace(text, topic=statement.topic, seat=statement.seat)
        if text.has_left or (self._has_just_filled and text.as_of is not None):
            return self._statements.stamped(known, statement)
        if text.recipient is None and text.may_hold_a_story and statement.words:
            above, words, below = text.body.partition(statement.words().body)
            if not words:
                return self._statements.stamped(known, statement)
            known = replace(known, above=above.removesuffix("\n"), below=below.removeprefix("\n"))
        return known

    def _made_anew(self, text: Receipt) -> Receipt | None:
        """Writes a waiting text again, as the game file has it now."""
        if text.basis == self._basis or self._statements.has_lost_the_heading_of(text):
            return replace(text, basis=self._basis)
        if text.recipient and text.was_offered and text.facts and (standing := self._if_it_stands(text)):
            return standing  # most likely it has been pasted, and what has happened since makes it no less true
        statement = self._statements.of(text)
        has_changed = statement is None or not (text.facts is None or statement.bears_out(text.facts))
        if has_changed and text.folder:
            self.stale_folders.add(text.folder)
        if statement is None:
            return self._instead_of(text)
        anew = text if text.recipient else replace(text, thread=statement.thread)
        # What may have been pasted is looked for on the forum by its words, so those stay while its facts do.
        may_read_otherwise = text.recipient or tuple(text.passages) != statement.passages
        if statement.words and (has_changed or text.facts is None or (may_read_otherwise and not text.was_offered)):
            words = statement.words()
            anew = replace(anew, email=words.email).with_parts(words=words.body)
            anew = anew if text.also_states else replace(anew, subject=words.subject)
        if has_changed and anew.body != text.body and text.was_offered and not anew.preface:
            anew = replace(anew, phase=self._phase).with_parts(preface=self._proposals.preface("may-replace", text))
        return self._statements.stamped(anew, statement)

    def _instead_of(self, text: Receipt) -> Receipt | None:
        """Withdraws a text that has nothing left to tell, but still answers whoever asked for their role."""
        if text.kind is not Kind.ANSWER:
            return None
        words = reply_to(self._opened, text.key, text.recipient or "", text.subject, worded(self._opened, "no-role"))
        plain = replace(text, also_states=None, topic=None, seat=None, facts=None, basis=self._basis)
        return plain.with_parts(words=words.body, preface="")

    # All the texts on one topic

    def _settled(self, texts: list[Receipt]) -> list[Receipt | None]:
        """Gives each text as it should be now, or None to withdraw it, and then any new one."""
        told = next((text for text in reversed(texts) if text.has_left), None)
        told = None if told and told.kind is Kind.RETRACTION else told
        standing = told and self._if_it_stands(told)
        settled = {place: self._made_anew(text) for place, text in enumerate(texts) if _is_asked_for(text)}
        for place, new in settled.items():
            if new and told and standing and new.key == told.key and _tells_the_same(new, standing):
                settled[place], standing = None, replace(standing, step=new.step or standing.step)
            elif new and told and standing and new.kind is told.kind is not Kind.ANSWER and told.void:
                standing = None
        is_wrong = told is not None and standing is None
        for place, text in enumerate(texts):
            if text.has_left:
                kept = replace(text, basis=self._basis, void=text.void or is_wrong)
                settled[place] = standing if standing and text is told else kept
            elif waiting := settled.get(place):
                settled[place] = self._proposals.headed(waiting, told if is_wrong else None)
        if told and is_wrong and told.folder and not told.void:
            self.stale_folders.add(told.folder)
        owed = None
        if told and is_wrong and not any(text and not text.has_left for text in settled.values()):
            owed = self._proposals.correction(told)
        for place, text in enumerate(texts):  # a proposal that still holds keeps its place, and any approval
            if owed and place not in settled and (text.key, text.facts) == (owed.key, owed.facts):
                settled[place], owed = replace(text, basis=self._basis, thread=owed.thread), None
        return [*(settled.get(place) for place in range(len(texts))), owed]

    def _if_it_stands(self, told: Receipt) -> Receipt | None:
        """Gives back a text that has gone out, if the game file still bears it out."""
        if (told.basis == self._basis and not told.void) or self._is_beyond_correction(told):
            return replace(told, basis=self._basis)
        as_of = min(told.as_of or 0, len(self._game.events))
        statement = self._statements.of(told, as_of)
        if statement is None or self._is_in_the_wrong_thread(told, statement):
            return None
        facts = told.facts
        if not statement.bears_out(facts):
            facts = statement.facts
            reads_the_same = not statement.words or told.with_parts(words=statement.words().body).body == told.body
            if told.void or not reads_the_same or self._statements.has_a_deal_after(as_of):
                return None
        step = told.step if told.step in self._statements.headings or not told.void else None
        return replace(told, void=False, step=step, facts=facts, as_of=as_of, basis=self._basis)

    def _is_beyond_correction(self, told: Receipt) -> bool:
        """True if its recipient has left the seat, or the game file no longer shows its step."""
        seat = next((seat for seat in self._game.state.seats if seat.key == told.seat), None)
        has_left = seat is not None and same_name(told.recipient or "") in map(same_name, seat.replaced)
        return has_left or self._statements.has_lost_the_heading_of(told)

    def _is_in_the_wrong_thread(self, told: Receipt, statement: Statement) -> bool:
        """True for a post that the players still need, and that went to another thread than the game's."""
        was, now = told.thread or "", statement.thread or ""
        is_needed = told.phase == self._phase or told.kind is Kind.OPENING
        return told.state == "sent" and is_needed and is_url(was) and is_url(now) and not same_thread(was, now)


def _is_asked_for(text: Receipt) -> bool:
    """True for a waiting text that stays for as long as the game file has something to say in it."""
    return not (text.has_left or text.is_correction)


def _tells_the_same(text: Receipt, told: Receipt) -> bool:
    own_words_are_told = text.story in ("", told.story) and text.above in ("", told.above)
    return text.facts == told.facts and own_words_are_told and not text.is_repeat
