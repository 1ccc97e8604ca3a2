"""A team's chat, as the desk shows it."""

from tests.host.test_chats import CAST


def test_the_desk_warns_of_an_open_chat_and_reads_its_orders(game, client):
    den = game.forum.start_thread("Mod")
    game.file(CAST, "night", {"chats": [f"mafia: {den}"]})
    client.open("pms").press("Preview the PMs")
    assert den not in client.html
    client.press("Send as Mod")
    assert game.received("Eve") == [] and "Anyone can read the mafia chat" in client.reveal("Show the preview").text
    game.forum.reply("Eve", den, "Dan can wait. [b]Kill: Cat[/b]")
    client.open("night").press("Show")
    assert "Kill: Cat" in client.text and "Dan can wait" not in client.text
