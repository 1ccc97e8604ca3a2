"""The points at which a game may differ. Each default is the standard game."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from modtool.day.count import Count
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.actors import Offer, ability_offers
from modtool.night.open_night import KINDS
from modtool.night.report import Report, resolve_night, with_time_questions
from modtool.phrasebook import Phrase, SettingKey, phrase
from modtool.roles.wins import Win, unsure_win_of, win_of
from modtool.settings import setting_phrase
from modtool.submissions.submission import Submission


@dataclass(frozen=True)
class Script:
    """A template, and all that it is handed."""

    template: str
    view: Mapping[str, Any]


@dataclass(frozen=True)
class Bulletin:
    """What is posted and sent once a night, or a part of one, is committed."""

    number: int  # of the night
    folder: str
    post: Script
    messages: list[tuple[Seat, Script]]


class Mechanics:
    acts_before_the_game = False  # on night 0, whatever the first phase
    has_own_news = False  # night-news.j2 has no words for its results
    plain_role = "vanilla-townie"  # whose PM is the sample in a closed game
    dealt_with: tuple[str, ...] = ()  # the settings that a deal records, since it rests on them
    rulings: tuple[str, ...] = KINDS  # the kinds that its nights take
    settings: type | None = None  # the group of house rules that only these mechanics have

    def problems(self, game: Game) -> list[Phrase]:
        """What these mechanics cannot play."""
        if game.rules.hands or game.rules.hand_size != 1:
            keys = [SettingKey("hands"), SettingKey("hand_size")]
            return [phrase("night.needs-one-night", keys=keys, setting=setting_phrase('mechanics = "one-night"'))]
        return []

    def night(self, game: Game, submissions: list[Submission]) -> Report:
        """The night as resolved, with a question wherever its outcome rests on times that are not known."""
        return with_time_questions(game, submissions, self.resolve)

    def resolve(self, game: Game, submissions: list[Submission]) -> Report:
        """The night if the submissions came in just this order."""
        return resolve_night(game, submissions)

    def offers(self, game: Game) -> list[Offer]:
        """What each player may do now, for a moderator to pick from."""
        return list(ability_offers(game))

    def prompts(self, game: Game) -> list[tuple[Seat, str]] | None:
        """Who is to act now, and what they may write. None where their roles' abilities say that."""
        return None

    def stage(self, game: Game) -> str | None:
        """Which part of the phase is running, where it has several. Players may know it."""
        return None

    def is_last_round(self, game: Game) -> bool:
        """Whether the night ends with the round that is open. Players may know it."""
        return True

    def passes(self, game: Game) -> list[str]:
        """Lines that stand in for players who have not answered in time. None are needed where silence is a pass."""
        return []

    def bulletin(self, game: Game) -> Bulletin | None:
        """What the last night sends. None where its record gives the usual dawn post and messages."""
        return None

    def decided(self, count: Count) -> Count:
        """The count with its true outcome."""
        return count

    def win(self, game: Game) -> Win | None:
        return win_of(game)

    def unsure_win(self, game: Game) -> Win | None:
        """A win that the moderator must be asked about. Until then the game goes on."""
        return unsure_win_of(game)

    def role_pm(self, game: Game, seat: Seat, usual: Script) -> Script:
        return usual

    def opening(self, game: Game, usual: Script) -> Script:
        return usual

    def game_over(self, game: Game, usual: Script) -> Script:
        return usual
