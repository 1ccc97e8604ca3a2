from dataclasses import dataclass
from typing import Literal

from modtool.settings.setting import setting

Mark = Literal["bold", "red", "tag", "plain", "heading", "green", "blue", "orange", "yellow", "purple"]


@dataclass(frozen=True)
class ReadingSettings:
    """What a vote looks like"""

    vote_marks: tuple[Mark, ...] = setting(
        ("bold", "red", "tag"), "What marks a vote. Any one of these is enough.", is_needed=True
    )
    vote_words: tuple[str, ...] = setting(("vote",), 'The keywords of a vote, such as "vote", "##vote" or "voto".')
    unvote_words: tuple[str, ...] = setting(("unvote",), "The keywords that take a vote back.")
    no_lynch_words: tuple[str, ...] = setting((), "More ways to write No Lynch; the common ones are always known.")
    vote_syntax: Literal["loose", "keyword", "colon"] = setting(
        "loose", 'Any clear wording; the keyword and then the name; or exactly "Vote: Name".'
    )
    vote_on_own_line: bool = setting(False, "A vote counts only at the start of a line.")
    bare_name_votes: bool = setting(False, "A marked name is a vote, with no keyword.")
