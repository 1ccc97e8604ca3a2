"""A vote-like line, cut into its pieces."""

from dataclasses import dataclass

from modtool.markup import Style
from modtool.votes.keywords import Form, Kind


@dataclass(frozen=True)
class VoteCommand:
    kind: Kind
    form: Form | None  # None for a bare name
    text: str  # as the player wrote it
    style: Style  # of the keyword
    marked: bool
    lead: str = ""  # what stands before the keyword, in its sentence and with its mark
    before: str = ""  # all that stands before the keyword on its line
    above: str = ""  # the line above, if it ends in a colon and the keyword starts this one
    word: str = ""  # what stands in the keyword's place, where the rules do not have it
    separator: str = ""
    typed: str = ""  # what follows the keyword, with its mark
    rest: str = ""  # what follows that on the line; or the next line, if the keyword ends this one
    rest_is_below: bool = False
    starts_line: bool = True
    starts_sentence: bool = True
    in_broken_quote: bool = False
    after_open_quote: bool = False  # well below a quote tag that is never closed
