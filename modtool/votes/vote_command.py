"""A vote-like line, cut into its pieces."""

from dataclasses import dataclass

from modtool.markup import Style
from modtool.votes.keywords import Form, Kind

REACH = 160  # characters: how far from its keyword a command is read


@dataclass(frozen=True)
class CaughtWords:
    """A part of a line that may be meant for the moderator."""

    start: int
    end: int
    text: str
    style: Style
    is_dressed: bool  # if not, it is all that its post says
    starts_sentence: bool
    following: str  # the rest of its line, and the next lines

    @property
    def is_last_line(self) -> bool:
        return not (self.start or self.following)


@dataclass(frozen=True)
class VoteCommand:
    kind: Kind
    form: Form | None  # None for a bare name
    text: str  # as the player wrote it
    style: Style  # of the keyword
    marked: bool
    lead: str = ""  # what stands before the keyword, in its sentence and with its mark
    before: str = ""  # all that stands before the keyword on its line
    above: str = ""  # the line above, if it ends in a colon, an "or" or a "said", and the keyword starts this one
    below: str = ""  # the next lines, if nothing but the command's own words is left of this one
    separator: str = ""
    typed: str = ""  # what follows the keyword, with its mark
    rest: str = ""  # what follows that on the line; or the next line, if the keyword ends this one
    rest_is_below: bool = False
    starts_line: bool = True
    starts_sentence: bool = True
    line: int = -1  # its place among the post's lines
    phrase: CaughtWords | None = None  # as the net caught it
    in_broken_quote: bool = False
    after_open_quote: bool = False  # well below a quote tag that is never closed
