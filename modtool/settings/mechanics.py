from dataclasses import dataclass
from typing import Literal

from modtool.settings.setting import setting

MAX_CENTER = 10

Artifact = Literal["claw", "brand", "cudgel", "void", "mask", "shroud", "bow", "sword", "cloak", "dagger"]
_DAYBREAK: tuple[Artifact, ...] = ("claw", "brand", "cudgel", "void", "mask", "shroud")


@dataclass(frozen=True)
class MechanicsSettings:
    """The kind of game"""

    mechanics: Literal["standard", "roulette", "one-night"] = setting(
        "standard", "What happens at night: roles use abilities, guns are loaded and fired, or cards change hands."
    )
    center_cards: int = setting(0, "How many of the setup's cards are dealt to nobody.", most=MAX_CENTER)


@dataclass(frozen=True)
class RouletteSettings:
    """Russian Roulette"""

    bullets: int = setting(12, "The bullets that the mafia starts with.", most=1000)
    bullets_traded: int = setting(8, "The most bullets that the mafia may trade before the game.", most=1000)
    bullets_per_hated: int = setting(2, "The bullets that one Hated costs in that trade.", least=1)
    loads_per_night: int = setting(2, "The guns that may be loaded in a night. Each load not made is a Hated.", most=50)
    guns_stay_loaded: bool = setting(True, "A bullet stays in the gun of a player who bows out.")
    silent_townie: Literal["fires", "bows-out"] = setting("fires", "What a townie who sends nothing does.")


@dataclass(frozen=True)
class OneNightSettings:
    """One Night"""

    hand_size: int = setting(1, "The cards that each player is dealt.", least=1, most=9)
    hands: tuple[str, ...] = setting((), 'The players who are dealt another number: ["Ann: 2", "Bob: 3"].')
    six_rounds: bool = setting(
        False, "The night takes at most six rounds, though a player may then choose before seeing all that came first."
    )
    seer_views: int = setting(2, "The center cards that the seer may view.", most=MAX_CENTER)
    lone_wolf: bool = setting(True, "The only wolf among the players may view a center card.")
    artifacts: tuple[Artifact, ...] = setting(_DAYBREAK, "The artifacts that the curator draws from.")
    curator_shows: bool = setting(False, "The curator may also turn one unused artifact face up.")
    dagger: Literal["teammate", "inverts"] = setting(
        "teammate", "The dagger's holder wins only if a teammate dies, or only if they would otherwise lose."
    )
    tanner_denies_wolves: bool = setting(True, "The wolves cannot win if a tanner dies.")
    tanner_denies_village: bool = setting(False, "The village cannot win if a tanner dies.")
    tanner_denies_minion: bool = setting(True, "With no wolf in play, the minion cannot win if a tanner dies.")
    minion_must_live: bool = setting(False, "With no wolf in play, a minion who dies cannot win.")
    minion_is_prey: bool = setting(False, "With no wolf in play, the village wins if only minions die.")
