from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from modtool.settings.setting import setting

Reserved = Literal["red", "orange", "yellow", "green", "blue", "purple", "pink", "brown"]


@dataclass(frozen=True)
class ActivitySettings:
    """Activity and conduct"""

    prod_after: Literal["never"] | timedelta = setting(
        timedelta(hours=48),
        "The silence that earns a prod. Nights, pauses and recorded absences never count.",
        empty="never",
    )
    prod_on_request_after: timedelta | None = setting(None, "The silence after which players may ask for a prod.")
    prod_answer: timedelta = setting(timedelta(hours=48), "How long a prodded player has to post, or be replaced.")
    max_prods: int | None = setting(None, "After this many prods, a player may be replaced without another.", least=1)
    replace_after: timedelta | None = setting(None, "The silence that earns a replacement, prodded or not.")
    spectators_replace_until: int | None = setting(
        None, "The last day, with its night, on which a spectator may take a seat."
    )
    replace_until: int | None = setting(None, "The last day, with its night, on which anyone may take a seat.")
    show_absences: bool = setting(True, "The vote count lists who is away, and until when.")
    min_posts: int | None = setting(None, "The posts that a player owes in each game day.", least=1)
    max_posts: int | None = setting(None, "The most that a player may post in a game day.", least=1)
    twilight: Literal["all", "living", "nobody"] = setting(
        "all", 'Who may post between the end of the vote and the night. "living" leaves out whoever was voted out.'
    )
    night_posts: bool = setting(False, "Players may post at night.")
    dead_may_post: bool = setting(False, "Dead players may go on posting.")
    edits: Literal["never", "quick", "allowed"] = setting(
        "never", 'Whether players may edit or delete a post. "quick" allows a correction before anyone else posts.'
    )
    colours: Literal["free", "not-bold", "votes-only"] = setting(
        "free", "Players may use colour freely, only in text that is not bold, or only to vote."
    )
    reserved_colours: tuple[Reserved, ...] = setting((), "Colours that only the moderator may use.")
    hidden_text: bool = setting(False, "Players may use tiny or invisible text.")
