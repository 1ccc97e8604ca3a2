"""Signs that a player repeats someone else's vote by hand, without quote tags."""

import re

from modtool.votes.english import NOT_REPORTING
from modtool.votes.spelling import words_of
from modtool.votes.vote_command import VoteCommand

_ARROW = re.compile(r">+ ?(?![_.<>])")  # not a face such as ">_<"
_OPENS_QUOTE = re.compile(r"""(?:^|[\s(:])(?:["„“«‘']|« )$|(?:^|[\s(:])["“][^\s"”][^"”]*$""")
_CLOSES_QUOTE = re.compile(r"""["”“»]|['’](?!\w)""")
_REPORTS = re.compile(
    r"\b((?:\w+ )?\w+) (?:wrote|writes|said|posted|typed)(?: (?:this|earlier|in (?:post )?#?\d+))*[:,]? ?$"
    r"|originally posted by .{1,40}$",
    re.IGNORECASE,
)
_OWNER = re.compile(
    r"(?:\b(?!(?:let|it|that|here|there|he|she|what|who)['’])\w+['’]s|\b(?:his|their|your)) $", re.IGNORECASE
)
_JUDGED = re.compile(r"\s*(?:was|wasn['’]t|looked|seemed|came)\b", re.IGNORECASE)


def hearsay(command: VoteCommand) -> str | None:
    """Why the command may only be talk of a vote, if it may. Standing in mid-sentence is no sign by itself."""
    before, after = command.before, f"{command.typed} {command.rest}"
    if not (before or command.above or command.rest):
        return None
    if before.rstrip().endswith("~~") and "~~" in after:
        return "it stands between tildes, so it may be struck through"
    if _ARROW.match(before) and "<" not in after:
        return 'its line starts with ">", so these may be someone else\'s words'
    if _OPENS_QUOTE.search(before) and _CLOSES_QUOTE.search(after):
        return "it is inside quotation marks, so these may be someone else's words"
    report = _REPORTS.search(before or command.above)
    reported = report is not None and NOT_REPORTING.isdisjoint(words_of(report[1] or ""))
    if reported or _OWNER.search(before) or (command.typed and _JUDGED.match(command.rest)):
        return "it may tell of someone else's vote"
    return None
