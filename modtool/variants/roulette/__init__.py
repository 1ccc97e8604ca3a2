"""Russian Roulette: the mafia loads guns, and each townie fires or bows out."""

from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.offers import Offer
from modtool.night.report import Report
from modtool.phrasebook import Phrase, phrase
from modtool.phrasebook import SettingKey as SettingKey
from modtool.phrasebook import Words as Words
from modtool.roles.catalogue import TOWN, abilities_of, passives_of, title_of
from modtool.roles.wins import Win, declared_win
from modtool.settings.mechanics import RouletteSettings
from modtool.submissions.submission import Submission
from modtool.variants.mechanics import Mechanics, Script
from modtool.variants.roulette.night import RULINGS, resolve
from modtool.variants.roulette.orders import form, gun_offers, is_goon, to_act

_STATED = ("bullets", "bullets_traded", "bullets_per_hated", "loads_per_night", "guns_stay_loaded", "silent_townie")


class Roulette(Mechanics):
    acts_before_the_game = True
    rulings = RULINGS
    settings = RouletteSettings

    def problems(self, game: Game) -> list[Phrase]:
        unplayable = {
            title_of(game, seat)
            for seat in game.state.seats
            if passives_of(game, seat) or any(not (a.team_kill or a.has("day")) for a in abilities_of(game, seat))
        }
        return [*super().problems(game), *(phrase("night.not-in-roulette", role=title) for title in sorted(unplayable))]

    def resolve(self, game: Game, submissions: list[Submission]) -> Report:
        return resolve(game, submissions)

    def offers(self, game: Game) -> list[Offer]:
        return list(gun_offers(game))

    def prompts(self, game: Game) -> list[tuple[Seat, str]]:
        return [(seat, form(game, seat)) for seat in to_act(game)]

    def win(self, game: Game) -> Win | None:
        win = super().win(game)
        if win and not game.state.living:  # the town needs no survivor
            return Win((TOWN,), declared_win(game, [TOWN]).players, "every threat to the town is dead")
        return win

    def role_pm(self, game: Game, seat: Seat, usual: Script) -> Script:
        own = {
            "abilities": [ability for ability in usual.view["abilities"] if not ability.team_kill],
            "rules": usual.view["rules"] | {name: getattr(game.rules, name) for name in _STATED},
            "loads": is_goon(game, seat),
        }
        return Script("roulette-role-pm", {**usual.view, **own})
