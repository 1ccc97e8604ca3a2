"""What each player has become, whom the vote kills, and who wins."""

from dataclasses import replace

from modtool.day.count import Count
from modtool.day.outcome import at_deadline
from modtool.day.privileges import survives_lynch
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.game.state import NO_LYNCH
from modtool.phrasebook import phrase
from modtool.roles.definitions import MAFIA, TOWN
from modtool.roles.wins import Win
from modtool.settings import Rules
from modtool.variants.one_night.table import WOLVES, CardTable

TANNER, MINION = "tanner", "minion"
FEWEST_VOTES = 2

_GIVES = {
    "claw": "werewolf",
    "brand": "villager",
    "cudgel": TANNER,
    "bow": "hunter",
    "sword": "bodyguard",
    "cloak": "villager",  # a prince, whose one power is in `after_powers`
}
_RANKS = (TANNER, *WOLVES, MINION)


def roles_of(table: CardTable, player: str) -> list[str]:
    if role := _GIVES.get(table.artifacts.get(player, "")):
        return [role]
    return [table.cards[place].role for place in table.places_of(player)]


def final_role(table: CardTable, player: str) -> str:
    """The one of a player's roles that decides their team."""
    roles = roles_of(table, player)
    return next((role for role in _RANKS if role in roles), roles[0])


def final_team(table: CardTable, player: str) -> str:
    role = final_role(table, player)
    return TANNER if role == TANNER else MAFIA if role in _RANKS else TOWN


def after_powers(count: Count, table: CardTable) -> Count:
    if (plain := count.outcome) is None:
        return count
    votes = {vote.voter: wagon.target for wagon in count.wagons for vote in wagon.voters if wagon.target != NO_LYNCH}
    guarded = {target for voter, target in votes.items() if "bodyguard" in roles_of(table, voter)}
    safe = guarded | {player for player, artifact in table.artifacts.items() if artifact == "cloak"}
    wagons = tuple(wagon for wagon in count.wagons if wagon.votes >= FEWEST_VOTES and wagon.target not in safe)
    ruled = plain.targets[0] if plain.reason == "tie-ruled" else None
    outcome = plain if plain.by == "hammer" else at_deadline(count.day.game, count.state, wagons, ruled)
    dead = [target for target in outcome.targets if target not in safe]
    notes = [phrase("night.guarded", player=count.name(player)) for player in sorted(safe)]
    for player in dead:  # grows as hunters fall
        if player in votes and "hunter" in roles_of(table, player) and votes[player] not in (*dead, *guarded):
            dead.append(votes[player])
            notes.append(phrase("night.hunter", player=count.name(player), target=count.name(votes[player])))
    in_order = tuple(key for key in (*table.players, NO_LYNCH) if key in dead)
    spared = tuple(
        s.key for s in count.state.living if s.key in dead and survives_lynch(count.day.game, count.state, s)
    )
    return replace(count, outcome=replace(outcome, targets=in_order, secrets=tuple(notes), spared=spared))


def win_at(game: Game, table: CardTable) -> Win:
    """Who has won. Only the vote's dead count: a player who left is nobody's win."""
    dead = {game.state.seat_named(death.player).key for death in game.events_of(Death) if death.cause == "lynch"}
    teams = {player: final_team(table, player) for player in table.players}
    by_team = _winners({player: final_role(table, player) for player in table.players}, teams, dead, game.rules)
    winners = [player for player in table.players if player in by_team]
    for holder in (player for player, artifact in table.artifacts.items() if artifact == "dagger"):
        betrayed = teams[holder] != TANNER and any(teams[player] == teams[holder] for player in dead - {holder})
        wins = holder not in by_team if game.rules.dagger == "inverts" else betrayed
        winners = [player for player in table.players if (wins if player == holder else player in winners)]
    won = tuple(dict.fromkeys(teams[player] for player in winners if player in by_team))
    names = ", ".join(game.state[player].name for player in winners)
    return Win(won, tuple(winners), f"the vote is in, and it is won by {names or 'nobody'}")


def _winners(roles: dict[str, str], teams: dict[str, str], dead: set[str], rules: Rules) -> set[str]:
    def team(name: str) -> set[str]:
        return {player for player in teams if teams[player] == name}

    wolves = {player for player in roles if roles[player] in WOLVES}
    tanners, pack = team(TANNER) & dead, team(MAFIA)
    if wolves:
        village_wins, tanner_denies_pack = bool(wolves & dead), rules.tanner_denies_wolves
    else:
        village_wins = not dead or (rules.minion_is_prey and dead <= pack)
        tanner_denies_pack = rules.tanner_denies_minion
        pack = {minion for minion in pack if dead - {minion} and not (rules.minion_must_live and minion in dead)}
    if village_wins:
        return tanners if tanners and rules.tanner_denies_village else tanners | team(TOWN)
    return tanners if tanners and tanner_denies_pack else tanners | pack
