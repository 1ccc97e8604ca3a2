"""What the words of a typed role mean in one game, where communities differ."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from modtool.game.custom_roles import CustomTeam
from modtool.game.model import Game
from modtool.phrasebook import Phrase, phrase
from modtool.roles.definitions import MAFIA, TOWN, USUAL_POWERS, WEREWOLF_PACK, team_in
from modtool.roles.facts import written_fact
from modtool.roles.seats import role_of, team_of

WOLF_WORD = re.compile(r"\b(?:were ?)?wol(?:f|ves)\b", re.IGNORECASE)
_MAFIA_WORD = re.compile(r"\bmafi(?:a|osos?)\b|(?:^|[,;+|\n])[\s\dx]*goons?\s*(?:$|[,;+|\n])", re.IGNORECASE)
_WINNING = re.compile(r"\b(?:wins?|winn(?:er|ing)s?|wincon|won|victor\w*|goal|objective)\b", re.IGNORECASE)


@dataclass(frozen=True)
class LocalWords:
    teams: tuple[CustomTeam, ...] = ()
    detective: str = "cop"  # a role, or "ask"
    joat_powers: tuple[str, ...] = USUAL_POWERS
    may_have_pack: bool = False
    wolves: str = MAFIA  # the team that "werewolf" means

    def in_setup(self, text: str) -> "LocalWords":
        """The words as this setup means them. Werewolves are a team of their own only beside a mafia."""
        both = WOLF_WORD.search(text) and _MAFIA_WORD.search(text)
        return replace(self, wolves=WEREWOLF_PACK) if both and self.may_have_pack else self


def local_words(game: Game) -> LocalWords:
    rules = game.rules
    # Under [[players]] a detective is a cop, and a setup that only describes such a roster must agree.
    is_written = bool(game.players) and all(player.role or player.team for player in game.players)
    detective = "cop" if is_written and rules.detective == "ask" else rules.detective
    return LocalWords(game.teams, detective, rules.joat_powers, rules.werewolves == "own-team")


def written_doubts(game: Game) -> Iterator[Phrase]:
    """What the roles in the game file leave unsaid, or say in words that may have been meant otherwise."""
    written = [f"{player.team or ''} {player.role or ''}" for player in game.players]
    evil = [words for words, seat in zip(written, game.state.seats, strict=True) if team_of(game, seat) == MAFIA]
    wolves = [words for words in evil if WOLF_WORD.search(words)]
    if game.rules.werewolves == "own-team" and wolves and any(map(_MAFIA_WORD.search, set(evil) - set(wolves))):
        yield phrase("setup.wolves-with-mafia", team=WEREWOLF_PACK)
    own = {role.name.casefold() for role in game.roles}
    written_roles = {(player.role or "").casefold() for player in game.players} - own
    if "detective" in written_roles and game.rules.detective != "cop":
        yield phrase("setup.detective-is-cop")
    yield from misread_modifiers(game)
    yield from _untold_wins(game)


def _untold_wins(game: Game) -> Iterator[Phrase]:
    """Finds each team that the moderator judges, and whose roles do not say how it wins."""
    untold: dict[str, dict[str, None]] = {}
    for seat in game.state.living:
        role, team = role_of(game, seat), team_in(game, team_of(game, seat) or TOWN)
        if role and not role.deck and team.name != TOWN and team.wins == "ruling":
            told = filter(None, [role.text, role.flavour, written_fact(game, seat)])
            if not any(map(_WINNING.search, told)):
                untold.setdefault(team.name, {})[role.title] = None
    for name, titles in untold.items():
        yield phrase("setup.win-untold", roles=" and the ".join(titles), team=name)


def misread_modifiers(game: Game) -> Iterator[Phrase]:
    """Modifiers that mean one thing in a setup, and another under [[players]]."""
    for seat in game.state.living:
        role, written = role_of(game, seat), game.start[seat.key].modifiers
        if role and "activated" in written and not role.abilities:
            yield phrase("setup.activated-is-backup", player=seat.name)
        if role and "paranoid" in written and role.kind == "cop":
            yield phrase("setup.paranoid-shoots", player=seat.name)
