from dataclasses import dataclass
from datetime import time, timedelta
from typing import Literal

from modtool.settings.setting import setting


@dataclass(frozen=True)
class PhaseSettings:
    """Days, nights and the end"""

    day_length: timedelta | None = setting(None, "How long a day lasts. Unset, each deadline is given by hand.")
    vote_length: timedelta | None = setting(
        None, "A time for voting that follows the day's talk. Votes sent before it do not count.", may_be_zero=True
    )
    night_length: timedelta | None = setting(None, "How long a night lasts.")
    phase_hour: time | None = setting(
        None, "Deadlines worked out from those lengths move to the nearest such hour, UTC."
    )
    weekends_count: bool = setting(True, "The clock runs on Saturday and Sunday, for deadlines and prods.")
    shortest_phase: timedelta | None = setting(None, "The least that a day or a night may be set to.", may_be_zero=True)
    longest_phase: timedelta | None = setting(None, "The most that a day or a night may be set to.")
    confirmations: Literal["off", "private", "public"] = setting(
        "off", "A phase ends once all the living have said that they are done; public shows who has."
    )
    start: Literal["day", "night"] = setting("day", "The first phase.")
    night_start_from: int | None = setting(
        None, 'With fewer players than this the game starts by day, unless you set "start" yourself.', least=1
    )
    nights: bool = setting(True, "The game has nights. If not, it is nightless.")
    lynches_per_day: int = setting(1, "A day goes on, with the votes cleared, until this many lynches.", least=1)
    flip: Literal["role", "team", "none"] = setting("role", "What is revealed of a dead player.")
    leaver_flip: Literal["as-dead", "role", "none"] = setting(
        "as-dead", "What is revealed of a player who leaves: as much as of the dead, the role, or nothing."
    )
    last_words: Literal["none", "town", "all"] = setting("none", "Which lynched players may post one more line.")
    missed_votes: int | None = setting(None, "A player dies after this many days in a row without a vote.", least=1)
    surrender: Literal["off", "private", "public"] = setting(
        "off", "A team loses once all its living members have surrendered; public shows who has."
    )
    howls: bool = setting(False, "The mafia may have the moderator post a message without a name.")
    story: str | None = setting(None, "Narration for the announcements, from the template story-NAME.j2.")
    fixed_settings: bool = setting(False, "You are warned when a setting changes after the game has begun.")
    mafia_wins: Literal["parity", "majority"] = setting(
        "parity", "The mafia wins when it is half of the living, or more than half."
    )
