"""Teams: who shares a chat and a kill, and how each wins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from modtool.game.custom_teams import CustomTeam, WayToWin
from modtool.game.model import Game
from modtool.roles.definitions import shipped_tables, squeezed, titled

WEREWOLF_PACK, CULT = "werewolf-pack", "cult"
LIKE_NONE = "none"  # such a team takes nothing from a shipped one, even of its own name


@dataclass(frozen=True, kw_only=True)
class Team:
    name: str
    title: str
    chat: bool = False
    kill: bool = False
    wins: WayToWin = "ruling"
    plain_role: str | None = None

    @property
    def hostile(self) -> bool:
        """No other team wins while a member lives."""
        return self.wins in ("numbers", "half", "alone")


@cache
def shipped_teams() -> dict[str, Team]:
    tables = shipped_tables("teams.toml")
    return {name: Team(**{"name": name, "title": titled(name), **table}) for name, table in tables.items()}


def shipped_team(name: str) -> Team | None:
    return next((team for team in shipped_teams().values() if squeezed(team.name) == squeezed(name)), None)


def own_table(name: str, own: Sequence[CustomTeam]) -> CustomTeam | None:
    return next((team for team in own if squeezed(team.name) == squeezed(name)), None)


def declared_team(name: str, own: Sequence[CustomTeam] = ()) -> Team | None:
    """The game's own team of that name, else the shipped one."""
    written = own_table(name, own)
    return _own_team(written, name) if written else shipped_teams().get(name) or shipped_team(name)


def team_rules(name: str, own: Sequence[CustomTeam] = ()) -> Team:
    """The team of that name. One that nobody has declared has no chat and no kill, and the moderator judges its win."""
    return declared_team(name, own) or Team(name=name, title=titled(name))


def team_in(game: Game, name: str) -> Team:
    return team_rules(name, game.teams)


def _own_team(written: CustomTeam, called: str) -> Team:
    if written.like == LIKE_NONE:
        team = Team(name=called, title=titled(called))
    else:
        name = (shipped_team(written.name) or written).name.casefold()
        title = written.name.title() if written.name.islower() else written.name
        team = replace(team_rules(written.like or written.name), name=name, title=title)
    return replace(
        team,
        chat=team.chat if written.chat is None else written.chat,
        kill=team.kill if written.kill is None else written.kill,
        wins=written.wins or team.wins,
    )
