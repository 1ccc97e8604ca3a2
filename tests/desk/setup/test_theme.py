"""A themed game is written at the desk, and the host runs it."""

import re

from tests.played import CAST, ROLES

PICTURE = "https://pictures.example/marple.jpg"
CHARACTERS = [
    {"name": "Miss Marple", "role": "cop", "picture": PICTURE, "text": "You [b]knit[/b]. <script>"},
    {"name": "The Butler", "role": "mafia", "text": "You did it."},
    {"name": "The Vicar"},
    {"name": "The Cook"},
    {"name": "The Colonel"},
]
STORIES = [
    {"when": "day", "number": "1", "text": "[i]Snow falls.[/i]"},
    {"when": "dusk", "number": "1", "text": "{player} is locked in the cellar."},
    {"when": "dawn", "number": "1", "text": "A scream! It is {character}."},
    {"when": "The death of the character Miss Marple", "text": "The needles of {player} lie still."},
    {"when": "day", "number": "9", "text": "The thaw comes."},
    {"when": "The end, won by the town", "text": "The road is open."},
    {"when": "The end, won by the mafia", "text": "Nobody leaves."},
]


def look(game):
    game.clock.advance(seconds=30)
    game("host", "--once", "--auto")


def character_in(pm):
    return re.search(r"Your character: \[b\](.*?)\[/b\]", pm)[1]


def test_a_theme_is_written_before_anyone_joins_and_the_host_tells_it(client, game):
    for name in (*ROLES, "Uma"):
        game.forum.add_member(name)
    game.file([], rules={"night_length": "12 hours"}, setup="goon, cop, 3 vanilla-townie", seed="0123456789abcdef" * 4)
    client.open("theme").fill(introduction="[u]Styles, 1920.[/u]", own_rules="Never name your [b]character[/b].")
    assert "Special rules for this game\nNever name your character." in client.press("Preview").text
    client.press("Save").press("Characters").press("Show it")
    client.fill(**CHARACTERS[0]).press("Preview")
    assert client.text_at("#preview").endswith("Your character: Miss Marple\nOpen the picture\nYou knit. <script>")
    assert "Marple" not in game.modtool.read("game.toml")
    for character in CHARACTERS:
        client.fill(**character).press("Save the character")
    client.fill(character_flip="picture").press("Save the rule").press("Story")
    for story in STORIES:
        client.fill(**story).press("Save the story")

    for name in ROLES:
        game.say(name, "/in")
    look(game)
    played = {name: character_in(game.received(name)[0]) for name in ROLES}
    cop, goon = (next(seat.name for seat in game.state.seats if seat.role == role) for role in ("cop", "goon"))
    first, second, third = (name for name in ROLES if name not in (cop, goon))
    assert (played[cop], played[goon], len(set(played.values()))) == ("Miss Marple", "The Butler", 5)
    assert f"[img]{PICTURE}[/img]\nYou [b]knit[/b]. <script>\n\nYour role:" in game.received(cop)[0]
    for name in ROLES:
        game.write_to_mod(name, played[name])  # it confirms as well as the role does
    look(game)
    thread = "\n".join(post.source for post in game.forum.posts(game.thread))
    for words in ("[u]Styles, 1920.[/u]", "Never name your [b]character[/b].", "the name and the picture of that"):
        assert words in thread
    assert not any(name in thread for name in played.values())
    assert game.posted[-1].startswith("[i]Snow falls.[/i]\n\n[b]Day 1 begins.")

    game("record", "replace", cop, "Uma", "--send", "--yes")
    assert character_in(game.received("Uma")[0]) == "Miss Marple"
    assert "Miss Marple, Town Cop" in game("status", "--secrets").stdout and "Marple" not in game("status").stdout
    game.vote(first, second, third, goon)
    look(game)
    assert f"{first} is locked in the cellar." in game.posted[-1]
    assert f"They were: [b]{played[first]}, Vanilla Townie[/b]" in game.posted[-1]

    client.open("theme/story").press("Show it").fill(when="day", number="2", text="The lines are down.")
    client.press("Save the story").press("Hide the secrets")
    for page in ("theme", "theme/characters", "theme/story", "", "outbox", "opening", "wording/dawn"):
        assert not re.search("Marple|Butler|scream|needles|lines are down", client.open(page).html), page
    game.write_to_mod(goon, "kill Uma")
    game.clock.advance(hours=12)
    look(game)
    assert game.posted[-1].startswith(
        "A scream! It is Miss Marple.\n\nThe needles of Uma lie still.\n\n[b]Night 1 is over.[/b]\n\n"
        "[b]Uma[/b] died in the night. They were: [b]Miss Marple, Town Cop[/b].\n\n"
        f"[b]Miss Marple[/b]\n[img]{PICTURE}[/img]\n\nThe lines are down.\n\n[b]Day 2 begins."
    )
    game.vote(goon, second, third)
    look(game)
    assert game.posted[-1].startswith("The road is open.") and f"{second}: {played[second]}, Van" in game.posted[-1]
    assert not re.search("thaw|Nobody leaves|knit", "".join(game.posted))
    game("verify", game.modtool.write("reveal.txt", game.posted[-1]))


def test_a_change_to_one_character_is_corrected_and_moves_no_other(client, game):
    game.file([{"name": one["name"], "role": "goon" if one["role"] == "goon" else "townie"} for one in CAST])
    client.open("theme/characters").press("Show it")
    for name in ("One", "Two", "Three", "Four", "Five"):
        client.fill(name=name).press("Save the character")
    for field, wrong in (("picture", "javascript:alert(1)"), ("role", "coop"), ("name", "two")):
        client.fill(**{"name": "Six", "role": "", "picture": ""} | {field: wrong}).press("Save the character")
        assert client.text_at(f"#error-{field}")
    game("pms", "--send", "--yes")
    player = {character_in(game.received(name)[0]): name for name in ROLES}
    client.open("theme/story").press("Show it").fill(when="The death of the character Two", text="Gone.")
    client.press("Save the story").press("Characters").press("Remove One").press("Remove")
    client.press("Edit Two").fill(name="Deux").press("Save the character")
    assert f"No character yet: {player['One']}." in client.text
    assert "The death of Deux" in client.press("Story").text
    game("send", "--yes")
    corrected = {name: pms[1] for name in ROLES if len(pms := game.received(name)) > 1}
    assert corrected.keys() == {player["One"], player["Two"]}
    assert "Correction" in corrected[player["Two"]] and character_in(corrected[player["Two"]]) == "Deux"

    client.fill(when="day", number="1", text="Snow falls.").press("Save the story").press("Hide the secrets")
    client.open("record/day").press("Continue")
    assert "Snow" not in client.html and "Snow falls." in client.reveal("Show the preview").text


def test_a_theme_follows_a_corrected_name_and_the_host_asks_of_one_that_does_not_fit(client, game):
    game.forum.add_member("Boss")
    game.file(["Anne", "Bob", "Cat"], setup="goon, werewolf, seer", moderators=["Mod", "Boss"])
    client.open("theme/characters").press("Show it").fill(name="Zorro", player="Anne").press("Save the character")
    client.fill(name="Fang", role="werewolf").press("Save the character")
    client.fill(name="Holmes", role="cop").press("Save the character")
    client.open("roster").press("Anne").fill(name="Ann").press("Save")
    assert "Zorro played by Ann\n" in client.open("theme/characters").press("Show it").text
    look(game)
    assert "The game has no role for Holmes, so" in game.received("Boss")[-1] and not game.state.has_roles
