"""What the words of a typed role mean in one game, where communities differ."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from modtool.game.custom_teams import CustomTeam
from modtool.game.model import Game
from modtool.roles.definitions import MAFIA, TOWN, USUAL_POWERS
from modtool.roles.facts import facts_for
from modtool.roles.seats import role_of, team_of
from modtool.roles.teams import WEREWOLF_PACK, team_in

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
        """Werewolves are a team of their own only beside a mafia."""
        both = WOLF_WORD.search(text) and _MAFIA_WORD.search(text)
        return replace(self, wolves=WEREWOLF_PACK) if both and self.may_have_pack else self


def local_words(game: Game) -> LocalWords:
    rules = game.rules
    # Under [[players]] a detective is a cop, and a setup that only describes such a roster must agree.
    is_written = bool(game.players) and all(player.role or player.team for player in game.players)
    detective = "cop" if is_written and rules.detective == "ask" else rules.detective
    return LocalWords(game.teams, detective, rules.joat_powers, rules.werewolves == "own-team")


def written_doubts(game: Game) -> Iterator[str]:
    """What the roles in the game file leave unsaid, or say in words that may have been meant otherwise."""
    written = [f"{player.team or ''} {player.role or ''}" for player in game.players]
    evil = [words for words, seat in zip(written, game.state.seats, strict=True) if team_of(game, seat) == MAFIA]
    wolves = [words for words in evil if WOLF_WORD.search(words)]
    if game.rules.werewolves == "own-team" and wolves and any(map(_MAFIA_WORD.search, set(evil) - set(wolves))):
        yield f'the werewolves and the mafia are one team. To part them, give each wolf team = "{WEREWOLF_PACK}".'
    own = {role.name.casefold() for role in game.roles}
    written_roles = {(player.role or "").casefold() for player in game.players} - own
    if "detective" in written_roles and game.rules.detective != "cop":
        yield 'role = "detective" is a cop. For one who finds those who tried to kill, write "kill-detective".'
    yield from misread_modifiers(game)
    yield from _untold_wins(game)


def _untold_wins(game: Game) -> Iterator[str]:
    """A team that the moderator judges has only its roles' own words to say how it wins."""
    untold: dict[str, dict[str, None]] = {}
    for seat in game.state.living:
        role, team = role_of(game, seat), team_in(game, team_of(game, seat) or TOWN)
        if role and not role.deck and team.name != TOWN and team.wins == "ruling":
            told = filter(None, [role.text, role.flavour, *facts_for(game, seat)])
            if not any(map(_WINNING.search, told)):
                untold.setdefault(team.name, {})[role.title] = None
    for name, titles in untold.items():
        yield (
            f'the role PM of the {" and the ".join(titles)} would not say how the team "{name}" wins. Say so in the '
            f'role\'s text, or add [[teams]] with name = "{name}" and a way to win, such as wins = "numbers".'
        )


def misread_modifiers(game: Game) -> Iterator[str]:
    """Modifiers that mean one thing in a setup, and another under [[players]]."""
    for seat in game.state.living:
        role, written = role_of(game, seat), game.start[seat.key].modifiers
        if role and "activated" in written and not role.abilities:
            yield f'{seat.name}\'s "activated" means a woken backup. For a power to switch on, write "switched".'
        if role and "paranoid" in written and role.kind == "cop":
            yield f'{seat.name}\'s "paranoid" shoots visitors. For a cop who finds all guilty, write "suspicious".'
