"""`modtool host irc://...` as a process, on a real InspIRCd."""

import re

import pytest

from tests.venues.irc.held_channel import NAMES
from tests.venues.irc.inspircd import InspircdNetwork, needs_inspircd
from tests.venues.irc.ngircd import CHANNEL, HOST, eventually

pytestmark = needs_inspircd


@pytest.fixture
def network(modtool, tmp_path_factory):
    with InspircdNetwork(tmp_path_factory.mktemp("inspircd"), modtool.folder) as network:
        yield network


def test_a_game_of_twelve_with_players_and_a_channel_that_refuse_the_host(network):
    op, players = network.client("Op"), network.clients_named(NAMES[:12])
    players["Bob"].command("MODE Bob +R")
    players["Cat"].command("MODE Cat +g")
    network.host()
    op.expect("Say !start")
    for command in ("!nighttime 4", "!daytime 1", "!votetime 4"):
        op.chat(command)
    players["Ann"].chat("!start")
    op.expect("Ann has started")
    for name in NAMES[1:12]:
        players[name].chat("!join")

    assert set(re.findall("|".join(NAMES), op.expect("the server refuses").partition(" :")[2])) == {"Bob", "Cat"}
    players["Cat"].command(f"ACCEPT {HOST}")
    players["Cat"].send(f"PRIVMSG {HOST} :alive")
    players["Cat"].expect("Alive (12)")
    assert "Night 1" not in op.from_the_host(private=False) and players["Bob"].from_the_host(private=True) == ""
    players["Bob"].command("MODE Bob -R")
    for player in (op, *players.values()):
        player.expect("Night 1 begins")
    players["Cat"].command("MODE Cat -g")
    roles = {
        name: re.findall(r"Your role: ([\w ]+) \|", one.from_the_host(private=True)) for name, one in players.items()
    }
    (wolf, other_wolf), (seer,), villagers = (
        [name for name in players if roles[name] == [role]] for role in ("Werewolf", "Village Seer", "Villager")
    )
    assert len(villagers) == 9

    # The seer shuts the host out before dawn, and the channel does too.
    players[seer].ask(f"see {wolf}", "Understood")
    players[seer].command(f"MODE {seer} +R")
    players[seer].command(f"ACCEPT -{HOST}")
    players[wolf].ask(f"kill {villagers[0]}", "Understood")
    op.command(f"MODE {CHANNEL} +b m:{HOST}!*@*")
    eventually(lambda: "cannot speak" in network.output(), network.output)
    op.command(f"MODE {CHANNEL} -b m:{HOST}!*@*")
    op.expect(f"{villagers[0]} died in the night")

    op.expect("The vote is open")
    for name in (seer, *villagers[1:]):
        players[name].send(f"PRIVMSG {HOST} :vote {wolf}")
    assert f"{wolf} is a werewolf" not in players[seer].from_the_host(private=True)
    players[seer].command(f"MODE {seer} -R")
    players[seer].ask("alive", f"{wolf} is a werewolf")
    op.expect(f"{wolf} has been lynched")
    players[other_wolf].chat("!leave")
    op.expect(f"{other_wolf} has left the game")
    op.expect("won by the Village")

    public = op.from_the_host(private=False)
    assert public.count("refuses") == public.count("died in the night") == 1
    assert [line.split()[1] for line in op.lines if line.startswith(f":{HOST}!".encode())].count(b"JOIN") == 1


def test_a_nick_that_is_too_long_and_a_channel_that_wants_an_account(network, modtool):
    url = f"irc://127.0.0.1:{network.port}/village"
    assert "too long for this network" in modtool("host", url, "--nick", "N" * 17, status=1).stderr
    network.client("Op").command(f"MODE {CHANNEL} +R")
    assert "registered" in modtool("host", url, "--nick", HOST, status=1).stderr
