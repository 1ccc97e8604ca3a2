"""`modtool host irc://...` as a process, on a real ngircd, with clients that play."""

import re

import pytest
import trustme

from tests.venues.irc.ngircd import CHANNEL, HOST, Network, free_port, needs_ngircd

NAMES = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay"]


@pytest.fixture
def network(modtool, tmp_path_factory):
    with Network(tmp_path_factory.mktemp("ngircd"), modtool.folder) as network:
        yield network


def seated(network, op, **lengths):
    """The players by name, once the first night has begun; then the wolf's name, the seer's and the villagers'."""
    for command, seconds in lengths.items():
        op.chat(f"!{command} {seconds}")
        op.expect(f"lasts {seconds} second")
    players = {name: network.client(name) for name in NAMES}
    players["Ann"].chat("!start")
    op.expect("Ann has started a game")
    for name in NAMES[1:]:
        players[name].chat("!join")
    roles = {name: re.search(r"Your role: ([\w ]+) \|", players[name].expect("Your role"))[1] for name in NAMES}
    op.expect("Night 1 begins")
    (wolf,), (seer,), villagers = (
        [n for n in NAMES if roles[n] == r] for r in ("Werewolf", "Village Seer", "Villager")
    )
    return players, wolf, seer, villagers


@needs_ngircd
def test_a_whole_game(network, modtool):
    op = network.client("Op")
    network.host()
    op.expect("Say !start")
    op.chat("!tie")
    op.expect("tie is on")
    players, wolf, seer, (first, second, third, fourth) = seated(network, op, daytime=1, votetime=6, nighttime=6)

    players[wolf].ask("kill \x0304\x01nobody\x10n\x10rQUIT\x01 \udcff", HOST)
    players[wolf].ask(f"kill {first}", f"Understood: you kill {first}")
    players[seer].ask(f"see {wolf}", "Understood")
    # The seer takes another nick, and a thief takes the old one.
    players[seer].rename("Oracle")
    thief = network.client(seer, "thief")
    thief.ask("role", "no seat")
    assert "PRIVMSG Oracle" in players[seer].expect(f"{wolf} is a werewolf")
    op.expect(f"{first} died in the night")

    op.expect("The vote is open")
    thief.ask(f"vote {wolf}", "no seat")
    players[wolf].ask("vote Oracle", f"you vote for {seer}")
    players[wolf].ask("vote " + "ü" * 230, "does not count")
    for voter in (seer, third, fourth):
        players[voter].ask(f"vote {second}", "Understood")
    op.expect(f"{second} has been lynched")
    players[second].chat("It was not me!")
    op.expect(f"last words of {second}")
    players[second].chat("Really!")
    players[second].expect("You are dead")

    # A player quits, is impersonated, and comes back under another nick.
    players[third].quit()
    impostor = network.client(third, "impostor")
    impostor.ask("role", "no seat")
    players[third] = network.client("Returned", third.lower())
    players[third].ask("role", "Your role: Villager")

    op.expect("The vote is open")
    for voter in (seer, third, fourth):
        players[voter].ask(f"vote {wolf}", "Understood")
    op.expect("won by the Village")
    op.expect("play again")

    public = op.from_the_host(private=False)
    assert "Werewolf;" not in public.partition("The game is over")[0] and "is a werewolf" not in public
    assert all("role:" not in one.from_the_host(private=True) for one in (thief, impostor, op))
    assert "werewolf" not in thief.from_the_host(private=True)
    sent = [line for client in network.clients for line in client.lines if line.startswith(f":{HOST}!".encode())]
    assert all(len(line) <= 512 and b"[CUT]" not in line and not re.search(rb"[\0-\x1f]", line[:-2]) for line in sent)

    commitment = re.search(r"Commitment: (\w+)", public)[1]
    assert "Verified" in modtool("verify", modtool.write("log.txt", public), "--commitment", commitment).stdout
    modtool("check", "--game", "irc-village-1/game.toml")
    modtool("report", "--game", "irc-village-1/game.toml")
    assert "It was not me!" in modtool.read("irc-village-1/thread.jsonl")


@needs_ngircd
def test_a_game_outlasts_a_lost_connection_and_a_killed_host(network):
    op = network.client("Op")
    host = network.host()
    op.expect("Say !start")
    players, wolf, seer, villagers = seated(network, op, nighttime=5)
    players[wolf].ask(f"kill {villagers[0]}", "Understood")

    op.send("OPER admin admin")
    op.expect(" 381 ")
    op.send(f"KILL {HOST} :a test")
    op.expect("I was cut off")
    op.send(f"KICK {CHANNEL} {HOST} :a test")
    op.expect("I was cut off")

    host.kill()
    op.expect("QUIT")
    players[seer].rename("Oracle")
    thief = network.client(seer, "thief")
    network.host()
    op.expect("I was cut off")
    thief.ask(f"see {wolf}", "no seat")
    players[seer].ask(f"see {wolf}", "Understood")
    players[seer].expect(f"{wolf} is a werewolf")
    op.expect(f"{villagers[0]} died in the night")
    assert "werewolf" not in thief.from_the_host(private=True)
    assert op.from_the_host(private=False).count("Night 1 begins") == 1
    assert players[wolf].from_the_host(private=True).count("Your role") == 1


@needs_ngircd
def test_settings_are_for_whoever_is_an_operator_at_the_time(network, modtool):
    op, ann = network.client("Op"), network.client("Ann")
    network.host()
    op.expect("Say !start")
    ann.chat("!tie off")
    ann.expect("only channel operators")
    op.send(f"MODE {CHANNEL} +lo-o 50 Ann Op")
    ann.expect("MODE")
    ann.chat("!tie off")
    op.expect("tie is off")
    op.chat("!tie on")
    op.expect("only channel operators")

    url = f"irc://127.0.0.1:{network.port}/"
    assert "Another host" in modtool("host", f"{url}village", "--nick", "Other", status=1).stderr
    assert "already in use" in modtool("host", f"{url}elsewhere", "--nick", HOST, status=1).stderr


@needs_ngircd
def test_tls_needs_a_trusted_certificate_for_that_very_host(modtool, tmp_path_factory, monkeypatch):
    authority, folder = trustme.CA(), tmp_path_factory.mktemp("ngircd")
    authority.cert_pem.write_to_path(folder / "authority.pem")
    certificate = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.bytes()
    with Network(folder, modtool.folder, certificate) as network:
        op, url = network.client("Op"), f"ircs://127.0.0.1:{network.tls_port}/#village"
        assert "is not trusted" in modtool("host", url, "--nick", HOST, status=1).stderr

        monkeypatch.setenv("SSL_CERT_FILE", str(folder / "authority.pem"))
        assert "mismatch" in modtool("host", url.replace("127.0.0.1", "localhost"), "--nick", HOST, status=1).stderr
        assert op.from_the_host(private=False) == ""

        network.host(url)
        op.expect("Say !start")
        op.chat("!daytime")
        op.expect("90 seconds")


def test_a_server_that_is_not_there(modtool):
    assert "Cannot reach" in modtool("host", f"irc://127.0.0.1:{free_port()}/a", "--nick", HOST, status=1).stderr


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("irc://127.0.0.1:1/a", "--nick NAME"),
        ("--nick Bot", "address"),
        ("irc://127.0.0.1:1/a --nick Bot --once", "no --once"),
        ("irc://127.0.0.1:1/a --nick 9:x", "cannot be a nick"),
        ("irc://127.0.0.1:1/a --nick Bot --preset one-night", "cannot be played on IRC"),
        *(
            (f"{url} --nick Bot", "not the address of a channel")
            for url in (
                "irc://127.0.0.1:1",
                "http://127.0.0.1:1/a",
                "irc://127.0.0.1:x/a",
                "irc://127.0.0.1:1/a%0AQUIT",
            )
        ),
    ],
)
def test_wrong_use(modtool, words, said):
    assert said in modtool("host", *words.split(), status=2).stderr
