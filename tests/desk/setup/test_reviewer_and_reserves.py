"""The reviewer's file, the sign-up thread and the reserves, at the desk."""


def test_the_reviewers_file_is_a_secret(client, game):
    game.file([], setup="goon, cop, 3 vt")
    for path in ("roles/review", "roles/review/file"):
        assert "Goon" not in client.open(path).html
    client.open("roles").press("Show the reviewer's file")
    saved = client.fetch(client.find("a.primary")["href"])
    assert "review.html" in saved.headers["Content-Disposition"] and "Mafia Goon is not town" in saved.text


def test_reserves_are_typed_in_and_offered_a_seat(client, game):
    game.file(phase="day")
    queue = game.forum.start_thread("Mod")
    client.open("setup/details").fill(reserves="Uma\nVic", spectators="Sam", signup_thread=queue).press("Save")
    file = game.opened.game
    assert (file.reserves, file.spectators, file.signup_thread) == (("Uma", "Vic"), ("Sam",), queue)
    client.open("activity").press("Offer the seat: Bob").press("Record it")
    assert "Uma, Vic" in client.text and "offer" not in game.modtool.read("game.toml")
    client.press("Record", within=".bar")
    assert game.opened.game.events[-1].reserves == ("Uma", "Vic")
