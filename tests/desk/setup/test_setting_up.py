"""From an empty desk to the first day."""

import re

from tests.helpers import opened

NAMES = ["Ann", "Bob", "Cat", "Dan", "Eve"]


def test_a_game_goes_from_sign_ups_to_its_first_day(client, game):
    signups = game.forum.start_thread("Mod", body="Sign up here.")
    for name in [*NAMES, "Fay", "Gus"]:
        game.forum.add_member(name)
        game.forum.reply(name, signups, "Good luck!" if name == "Gus" else "/in")
    client.open().press("Start a game").fill(title="Harbour", moderators="Mod", thread="the forum", places="5")
    assert "It begins with https://" in client.press("Read the sign-ups").text
    client.fill(thread=signups).press("Read the sign-ups")
    assert "Reserves (1)" in client.text and "did not sign up (1)" in client.text
    client.press("Add those ticked").press("Edit Cat").fill(aliases="Kit\nPuss").press("Save").press("Continue")
    client.press("Choose the roles").press("Use Vengeful").press("Make it open").press("Continue")
    client.press("Give the thread").fill(thread=game.thread).press("Save")
    client.press("Deal the roles").press("Preview the deal")
    assert "godfather" not in client.html.lower()
    client.press("Record and send").press("Send the role PMs").press("Preview the PMs").press("Send as Mod")
    assert all(len(game.received(name)) == 1 for name in NAMES) and not game.received("Fay")
    client.press("Put up the opening post").press("Put it up").press("Send as Mod")
    assert any("Vengeful" in post.source for post in game.forum.posts(game.thread))

    game.say("Ann", "/confirm")
    game.write_to_mod("Bob", "Confirmed")
    client.press("See who has confirmed").press("Read the inbox").fill(pms="Cat: got it, thanks").press("Read them")
    client.tick("Dan")
    assert "4 of 5 have confirmed" in client.press("Mark those ticked").text
    client.press("Back to the checklist")
    assert "Start the game" in client.text_at("[aria-current=step]")
    client.press("Start the game").press("Continue").press("Record and send")
    begun = opened(game.modtool.folder / "harbour/game.toml").game
    assert (begun.state.phase, begun.players[2].aliases) == ("day", ("Kit", "Puss"))


def test_rules_and_a_closed_setup_are_chosen_by_forms(desk, client, modtool):
    """The browser has the pages whose script searches the rules and builds the setup."""
    client.open("/new?source=names").fill(title="Fog", moderators="Mod", names="1. Ann\n2. Bob\n3. Ann")
    assert "line 3" in client.press("Make the game").text
    client.fill(names="\n".join([*NAMES, "Zed"])).press("Make the game")
    path = modtool.folder / "fog/game.toml"
    path.write_text(path.read_text(encoding="utf-8").replace("[rules]", "[rules] # as Quill ran it"), encoding="utf-8")
    client.open("/g/fog/roster").press("Remove Zed")

    desk.open("/g/fog/rules").fill(day_length="soon", tie="random").press("Save the rules")
    assert "length of time" in desk.page.locator("#error-day_length").inner_text()
    desk.fill(day_length="3 days").page.get_by_label("Find a rule").fill("chats")
    desk.reveal("Show the links").fill(chats="mafia: https://chat.example/den").press("Save the rules")
    assert "Saved: Who dies in a tie; Day length; Links to private chats." in desk.text
    assert "chat.example" not in desk.html
    client.open("/g/fog/rules").press("Change a rule on some days")
    client.fill(when="from_alive", count="3", no_lynch="no").press("Add the change")
    assert "With 3 or fewer alive. No Lynch is allowed: no" in client.text

    client.open("/g/fog/roles/teams?secrets=1").fill(name="Smugglers", kill="no").press("Save the team")
    client.open("/g/fog/roles/own?secrets=1").fill(name="Oracle", text="Ask one question.").press("Save the role")
    desk.open(client.controls("Back to the setup")[0]["href"]).page.get_by_label("Find a role").fill("oracle")
    desk.page.get_by_role("button", name="Add Oracle").click()
    desk.page.get_by_label("Find a role").fill("")
    for team, role in [("", "vanilla-townie"), ("", "vanilla-townie"), ("smugglers", "goon"), ("mafia", "roleblocker")]:
        desk.fill(team=team).page.get_by_role("button", name=f"Add {role}", exact=True).click()
    desk.page.get_by_text("Smugglers Goon").wait_for()
    desk.press("Save the setup")
    for page in ("setup", "roles", "roles/build", "roles/own", "roles/teams", "roles/by-hand", "deal", "opening"):
        assert not re.search("(?i)smuggler|oracle", client.open(f"/g/fog/{page}").html), page
    client.open("/g/fog/roles/by-hand").press("Show it").fill(**{"role-1": "orcale"}).press("Save the roles")
    assert "Oracle" in client.text_at("#error-role-1")
    client.fill(**{"role-1": "oracle"}).press("Save the roles").press("Deal the roles").press("Preview").press("Record")
    assert not re.search("(?i)smuggler|oracle", client.html)

    game = opened(path).game
    assert (game.rules.day_length.days, game.rules.tie, game.rules.on(1, 3).no_lynch) == (3, "random", False)
    assert game.state["Bob"].role.lower() == "oracle" and len({seat.team for seat in game.state.seats}) == 3
    assert "# as Quill ran it" in path.read_text(encoding="utf-8")


def test_a_running_game_is_saved_and_its_roles_are_typed_in(client, game):
    listed = "\n".join(f"{place}. {name}" for place, name in enumerate(NAMES, 1))
    thread = game.forum.start_thread("Mod", body=f"Players:\n{listed}\n\n[b]Day 1 begins.[/b]")
    for name in NAMES:
        game.forum.add_member(name)
        game.forum.reply(name, thread, f"[b]Vote: {NAMES[NAMES.index(name) - 1]}[/b]")
    client.open(f"/new?given={thread}").fill(title="Quay").press("Save the game")
    client.open("/g/quay/roles/by-hand").press("Show it").fill(**{"role-0": "mafia 1-shot cop"}).press("Save the roles")
    state = opened(game.modtool.folder / "quay/game.toml").game.state
    assert (state.phase, state["Ann"].team, state["Ann"].modifiers) == ("day", "mafia", ("1-shot",))


def test_a_form_from_a_stale_page_saves_nothing(client, modtool):
    path = modtool.game()
    client.open("setup/details").fill(title="Mine")
    path.write_text(path.read_text(encoding="utf-8") + "# typed meanwhile\n", encoding="utf-8")
    assert "out of date" in client.press("Save").text and opened(path).game.title != "Mine"


def test_a_newcomer_settles_the_demos_doubt_ends_its_day_and_plays_its_night(desk, modtool):
    assert "Vote: Mar" in desk.open().press("Try the demo").text
    desk.press("Marlin")
    desk.press("End the day").press("Preview the day's end").press("Record")
    assert "yet to get" in desk.open("/g/demo/").text
    desk.press("Open the outbox").press("Tick off as sent")
    assert "yet to get" not in desk.open("/g/demo/").text
    desk.press("Go to the night").press("Show the actions")
    for action in ("Rook kill Quince", "Marigold investigate Rook", "Otterly protect Tamsin"):
        player, verb, target = action.split()
        desk.page.get_by_label(f"{player}: {verb}").select_option(target)
        desk.press(f"Enter for {player}")
    desk.open("/g/demo/night/dawn").press("Preview the dawn").press("Record")
    state = opened(modtool.folder / "demo/game.toml").game.state
    assert (state.phase, state.number) == ("day", 2)
    assert [seat.name for seat in state.seats if not seat.alive] == ["Marlin", "Quince"]
