"""The desk says whether a game fits the forum account."""

from tests.mail.test_engine_rules import on, table  # noqa: F401


def test_too_large_a_game_is_pointed_out_at_the_login_and_is_not_dealt_from_the_account(client, on):  # noqa: F811
    table(game := on("discourse"), 21)
    assert "needs 21 new PMs" in client.open("login").press("Check what it can do").text
    assert "needs 21 new PMs" in client.open("deal").press("Preview the deal").text
    assert "Nothing was recorded" in client.press("Record and send").text and not game.state.has_roles
    game.forum.staff.add("Mod")
    assert "This game fits" in client.open("login").press("Check what it can do").text
