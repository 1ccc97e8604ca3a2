"""The desk asks about a win that rests on the moderator's own team, and only behind its secrets."""

from tests.roles.test_own_teams_wins import CAST, STALKER


def test_the_question_is_a_secret_and_its_answer_ends_the_game(client, modtool):
    modtool.thread(*(f"{name}: <b>Vote: Dan</b>" for name in ("Ann", "Bob", "Cat")))
    modtool.game(CAST, roles=[STALKER])
    assert "stalker" not in client.open("end-day").press("Preview").press("Record").html
    client.reveal().press("the win goes to town and stalker").press("Preview").press("Record")
    assert 'teams = ["town", "stalker"]' in modtool.read("game.toml")
