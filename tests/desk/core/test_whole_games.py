"""Whole games at the desk, from the first screen to the report. The deal is random, so they play whatever it gives."""

from tests.desk.moderator import NINE, Moderator
from tests.desk.nights import options, paste, pick


def cop_niner(mod):
    """Gives the goons, the cop and a townie."""
    mod.start(NINE).press("Choose the roles").press("Use Cop 9er").press("Continue")
    mod.give_thread()
    if mod.sends:
        mod.client.press("Log in").fill(user="Mod", password=mod.game.forum.users["Mod"].password).press("Log in")
        mod.go_to("Set up")
    mod.deal_and_open()
    assert all(len(mod.game.received(name)) == 1 for name in NINE)
    return mod.holders("goon"), mod.holders("cop")[0], mod.holders("vanilla-townie")[0]


def assert_the_town_won(mod, report, goon, cop, victim):
    game = mod.game
    assert goon in game.received(cop)[1] and "not town" in game.received(cop)[1]
    assert sum(len(game.received(name)) for name in NINE) == len(NINE) + 1
    [dawn] = [post for post in game.posted if "Night 1 is over" in post]
    assert victim in dawn and "Day 2" in dawn
    assert len(set(game.posted)) == len(game.posted) and "won by the Town" in game.posted[-1]
    assert all(name in report for name in NINE) and "Mafia Goon" in report


def test_a_game_by_sending(client, game):
    game("login", game.thread, "--logout")
    mod = Moderator(client, game)
    (first, second), cop, victim = cop_niner(mod)
    mod.vote_out(first)
    game.write_to_mod(second, f"I will kill {victim}.")
    game.write_to_mod(cop, f"Hi! Investigate {second}, please.")
    assert "Nobody is awaited" in mod.next_step("Go to the night").press("Show the actions").text
    mod.end_night()
    mod.vote_out(second)
    assert_the_town_won(mod, mod.finish(), second, cop, victim)


def test_a_game_by_pasting(client, game):
    game("login", game.thread, "--logout")
    mod = Moderator(client, game, sends=False)
    (first, second), cop, victim = cop_niner(mod)
    mod.vote_out(first)
    mod.next_step("Go to the night")
    paste(client, f"{second}: kill {victim}\n\nFrom: {cop}\nSent: Today\n\nHi! Investigate {second}, please.")
    mod.end_night()
    mod.vote_out(second)
    assert_the_town_won(mod, mod.finish(), second, cop, victim)


def begun(client, game, players, preset):
    mod = Moderator(client, game)
    mod.start(players, preset)
    mod.give_thread()
    return mod


def test_russian_roulette(client, game):
    mod = begun(client, game, NINE, "roulette")
    mod.deal_and_open()
    (first, second), (shot, spared, *townies) = mod.holders("goon"), mod.holders("vanilla-townie")
    mod.next_step("Go to the night").press("Show the actions")
    assert options(client, first, "")[0].startswith("hate ")
    pick(client, first, "", f"hate {spared}")
    mod.end_night()
    mod.vote_out(first)
    mod.next_step("Go to the night").press("Show the actions")
    assert f"load {second}" not in options(client, second, "")
    pick(client, second, "", f"load {shot}", f"load {spared}")
    pick(client, shot, "fire")
    pick(client, spared, "bow out")
    mod.end_night()
    assert set(mod.living) == {second, spared, *townies}
    mod.vote_out(second)
    assert second in mod.finish() and "won by the Town" in game.posted[-1]


def test_village_werewolf(client, game):
    mod = begun(client, game, NINE[:5], "village")
    mod.deal_and_open()
    [wolf], [seer], (victim, *villagers) = map(mod.holders, ["werewolf", "seer", "villager"])
    mod.next_step("Go to the night").press("Show the actions")
    pick(client, wolf, "kill", victim)
    pick(client, seer, "see", wolf)
    mod.end_night()
    assert wolf in game.received(seer)[-1] and victim not in mod.living

    game.clock.time = mod.opened.game.state.deadline
    game.clock.advance(hours=-1)
    for villager in villagers:
        game.write_to_mod(villager, f"vote {wolf}")
    mod.next_step("Enter the ballots").press("Show the ballots").fill(voter=wolf, target=seer).press("Enter the vote")
    game.clock.advance(hours=2)
    mod.next_step("End the day").press("Preview")
    mod.confirm()
    assert set(mod.living) == {seer, *villagers}
    assert wolf in mod.finish()


def test_werewolf_with_table_settings(client, game):
    mod = begun(client, game, NINE[:5], "table")
    mod.deal_and_open()
    [wolf], (victim, *_) = mod.holders("werewolf"), mod.holders("villager")
    mod.next_step("Go to the night").press("Post a howl").press("Show the form")
    assert "is no wolf" in client.fill(player=victim, message="Sleep well.").press("Continue").text
    client.fill(player=wolf).press("Continue")
    mod.confirm()
    assert "Sleep well." in game.posted[-1] and wolf not in game.posted[-1]

    game.write_to_mod(wolf, f"kill {victim}")
    for name in NINE[:4]:
        game.write_to_mod(name, "done")
    mod.go_to("Night").press("Who is done").press("Show the form").tick("Eve")
    client.press("Record it")
    assert "Everyone has said that they are done" in mod.next_step("Go to the night").text
    mod.end_night()
    assert victim not in mod.living

    mod.go_to("Record").press("A surrender").press("Show the form").fill(player=wolf).press("Continue")
    client.press("Record", within=".bar")
    assert "has surrendered" not in client.html
    assert wolf in mod.finish() and "Sleep well." in game.posted[-1]


def test_one_night_in_two_rounds(client, game):
    deck = "2 werewolf, seer, robber, troublemaker, witch, tanner, villager"
    game.file(NINE[:5], rules={"preset": "one-night"}, name="harbour/game.toml", setup=deck, seed="1" * 64)
    mod = Moderator(client, game)
    client.open()
    mod.go_to("Set up")
    mod.deal_and_open()
    for round in (1, 2):
        assert f"round {round} of 2" in mod.next_step("Go to the night").press("Show the actions").text
        assert "needs you first" in client.press("Dawn").text
        client.press("Go to the actions")
        while waiting := client.page.select_one(".seat:has(.badge.warn) .picker"):
            player, verb = (waiting.select_one(f"[name={name}]")["value"] for name in ("player", "verb"))
            pick(client, player, verb, options(client, player, verb)[0])
        mod.end_night()

    doomed = mod.holders("werewolf")[0]
    mod.next_step("Enter the ballots").press("Show the ballots").fill(
        ballots="\n".join(f"{name}: vote {doomed}" for name in NINE[:5])
    )
    client.press("Keep these ballots")
    mod.go_to("Now").press("end the day").press("Preview")
    mod.confirm()
    assert doomed not in mod.living and doomed in mod.finish()
