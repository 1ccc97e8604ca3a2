"""What is particular to keeping an e-mail: it may be forged, and it quotes the one that it answers."""

from dataclasses import replace

from modtool.app.core.kept import keep, kept_messages
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import receipts
from modtool.phrasebook import phrase
from modtool.venues.read_back import letters
from modtool.venues.venue import InboxRow
from modtool.words.agreeing import disowns


def doubt(row: InboxRow) -> str | None:
    """Why an e-mail speaks for nobody."""
    if row.is_proven and not row.is_automatic:
        return None
    code = "email.automatic" if row.is_automatic else "email.no-code-of" if row.claims else "email.no-code"
    return str(phrase("email.unopened" if row.may_be_private else code, name=row.claims))


def without_our_quoted_words(opened: OpenGame, sender: str, text: str) -> str:
    """Nearly every e-mail quotes the one that it answers. Only what was written into that quote can be an order."""
    ours = " ".join(letters(one.body) for one in receipts(opened.records) if one.recipient == sender)
    lines = text.split("\n")
    if all(line.startswith(">") for line in lines):
        return text
    return "\n".join(line for line in lines if not (line.startswith(">") and letters(line) in ours))


def set_disowned_aside(opened: OpenGame) -> None:
    """A player's "not mine" settles each earlier e-mail in their name that had no code, and is no action itself."""
    kept, aside = [one for one in kept_messages(opened) if not one.is_set_aside], []
    for word in (one for one in kept if not one.problem and disowns("\n".join(one.own_lines))):
        if opened.game.state.seat_held_by(word.sender):
            earlier = (one for one in kept if one.claims == word.sender and one.number < word.number)
            aside += [replace(one, is_set_aside=True) for one in (*earlier, replace(word, is_request=True))]
    if aside:
        keep(opened, aside)
