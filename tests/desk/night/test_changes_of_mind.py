"""A player's latest action counts and is the one answered, whichever ways the actions came."""


def test_an_entry_replaces_a_pm_that_the_desk_had_not_yet_read(client, game):
    game.file(phase="night")
    client.open("night/paste?secrets=1")
    game.write_to_mod("Bob", "protect Eve")
    game.write_to_mod("Dan", "kill Cat")
    game.clock.advance(minutes=3)
    client.fill(actions="Bob: protect Cat").press("Add to the night")
    client.press("Answers").press("Preview the answers").press("Send as Mod")
    [answer] = game.received("Bob")
    assert "you protect Cat" in answer
    client.open("night/dawn").press("Preview the dawn").press("Record and send")
    assert game.state.phase == "day" and game.state["Cat"].alive
