"""Games of One Night with chosen cards, played through the commands."""

from modtool.game.reader import read_game
from modtool.roles.typed_roles import parse_card
from modtool.variants.one_night.play import night_of

SEED = "0123456789abcdef" * 4
NIGHT = {"type": "night", "number": 1}


def deal_event(hands, center, settings=("six_rounds = true",)):
    """`hands` gives each player's cards. The deal is written by hand, so it has no true commitment."""
    firsts = [parse_card(cards[0]) for cards in hands.values()]
    spare = [parse_card(card).code for card in (*(card for cards in hands.values() for card in cards[1:]), *center)]
    return {
        "type": "deal",
        "setup": "by hand",
        "variants": [", ".join(sorted([*(card.code for card in firsts), *spare]))],
        "settings": list(settings),
        "commitment": "0" * 64,
        "seats": [{"player": name, "role": c.role, "team": c.team} for name, c in zip(hands, firsts, strict=True)],
        "spare": spare,
    }


def lay(modtool, center="villager villager villager", rules=None, **hands):
    hands, center = {name: cards.split() for name, cards in hands.items()}, center.split()
    sizes = [f"{name}: {len(cards)}" for name, cards in hands.items() if len(cards) > 1]
    rules = {"preset": "one-night", "hands": sizes, "center_cards": len(center), **(rules or {})}
    modtool.game(list(hands), [deal_event(hands, center), NIGHT], rules, seed=SEED)


def game_of(modtool):
    return read_game(modtool.read("game.toml"), "game.toml")


def night(modtool):
    return night_of(game_of(modtool))


def close(modtool, *lines, status=0):
    """Add these lines to the one actions file, and commit the round."""
    before = modtool.read("night.txt") if (modtool.folder / "night.txt").exists() else ""
    modtool.write("night.txt", before + "".join(f"{line}\n" for line in lines))
    return modtool("night", "night.txt", "--commit", "--format", "text", status=status)


def play_night(modtool, choose):
    """`choose` gives a turn's targets, or none to pass."""
    while not (now := night(modtool)).is_over:
        lines = [
            f"{turn.player}: {turn.step.verb} {', '.join(targets)}"
            if (targets := choose(turn))
            else f"{turn.player}: no {turn.step.verb}"
            for turn in sorted(now.turns, key=lambda turn: turn.player)
        ]
        close(modtool, *lines)


def vote(modtool, votes):
    """Ends the game, and gives the dead and the winners."""
    modtool("record", "day")
    modtool.write("ballots.txt", "".join(f"{voter}: vote {target}\n" for voter, target in votes.items()))
    modtool("end-day", "ballots.txt", "--now", "--commit")
    modtool("end-game", "--commit")
    game = game_of(modtool)
    return [seat.name for seat in game.state.seats if not seat.alive], list(game.events[-1].players)
